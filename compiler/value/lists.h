// Between a list value and a C++ range, in both directions.
#pragma once

#include <span>
#include <vector>

#include "compiler/value/value.h"

namespace mantus {

/// The list of what `describe` gives for each of `things`.
template <typename Things, typename Describe>
Value list_from(Things&& things, const Describe& describe) {
  std::vector<Value> items;
  for (const auto& thing : things) items.push_back(describe(thing));
  return Value::list(items);
}

/// A list of strings, from names or texts.
template <typename Texts>
Value string_list(Texts&& texts) {
  return list_from(texts, [](const auto& text) { return Value::string(text); });
}

/// A list's items, or else `value` alone, which has to outlive the span.
inline std::span<const Value> one_or_many(const Value& value) {
  return value.is_list() ? value.items() : std::span(&value, 1);
}

}  // namespace mantus

#include "compiler/value/edit.h"

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <utility>

namespace mantus {
namespace {

// Most maps and lists are short, and their copies need no allocation.
template <typename T>
using Parts = boost::container::small_vector<T, 12>;

Parts<Entry> entries_of(const Value& map) { return {map.entries().begin(), map.entries().end()}; }

Value map_of(const Parts<Entry>& entries) {
  return Value::map(std::span(entries.data(), entries.size()));
}

// A secret map or list stays secret, even when none of its parts is marked.
Value in_place_of(const Value& original, const Value& copy) {
  return (original.is_sensitive() ? copy.as_sensitive() : copy).at(original.span());
}

}  // namespace

Value with_entry(const Value& map, const Entry& entry) {
  Parts<Entry> entries = entries_of(map);
  const auto found = std::ranges::find(entries, entry.name(), &Entry::name);
  if (found == entries.end()) {
    entries.push_back(entry);
  } else {
    *found = entry;
  }
  return map_of(entries).at(map.span());
}

Value without_key(const Value& map, Symbol key) {
  const Entry* unwanted = map.find(key);
  if (unwanted == nullptr) return map;
  Parts<Entry> entries = entries_of(map);
  entries.erase(entries.begin() + (unwanted - map.entries().data()));
  return map_of(entries).at(map.span());
}

Value merge_maps(const Value& base, const Value& overlay) {
  if (!overlay.is_set()) return base;
  if (!base.is_map() || !overlay.is_map()) return overlay;
  Parts<Entry> entries = entries_of(base);
  for (const Entry& entry : overlay.entries()) {
    if (const Entry* below = base.find(entry.name())) {
      entries[static_cast<std::size_t>(below - base.entries().data())] = {
          entry.key, merge_maps(below->value, entry.value)};
    } else {
      entries.push_back(entry);
    }
  }
  return map_of(entries).at(overlay.span());
}

Value map_children(const Value& value, const std::function<Value(const Value&)>& change) {
  bool differs = false;
  const auto replace = [&](Value& child) {
    const Value before = std::exchange(child, change(child));
    differs = differs || !child.is_same(before) || child.span() != before.span();
  };
  if (value.is_map()) {
    Parts<Entry> entries = entries_of(value);
    for (Entry& entry : entries) replace(entry.value);
    return differs ? in_place_of(value, map_of(entries)) : value;
  }
  const std::span<const Value> before = value.is_list() ? value.items() : value.arguments();
  Parts<Value> parts(before.begin(), before.end());
  for (Value& part : parts) replace(part);
  if (!differs) return value;
  const std::span<const Value> after(parts.data(), parts.size());
  return in_place_of(value,
                     value.is_list() ? Value::list(after) : Value::call(value.function(), after));
}

Value rewrite_calls(const Value& value, const std::function<Value(const Value&)>& change) {
  if (!value.is_symbolic()) return value;
  const Value inner =
      map_children(value, [&](const Value& child) { return rewrite_calls(child, change); });
  return inner.is_call() ? change(inner) : inner;
}

void visit_calls(const Value& value, const std::function<void(const Value&)>& visit) {
  if (!value.is_symbolic()) return;
  if (value.is_call()) visit(value);
  for (const Value& argument : value.arguments()) visit_calls(argument, visit);
  for (const Value& item : value.items()) visit_calls(item, visit);
  for (const Entry& entry : value.entries()) visit_calls(entry.value, visit);
}

}  // namespace mantus

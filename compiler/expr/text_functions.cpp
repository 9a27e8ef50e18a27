#include <algorithm>

#include "compiler/expr/builtins.h"
#include "compiler/expr/evaluator.h"
#include "compiler/model/calls.h"
#include "compiler/model/functions.h"
#include "compiler/model/pattern.h"
#include "compiler/support/text.h"
#include "compiler/value/lists.h"

namespace mantus {
namespace {

using Kind = Value::Kind;

std::string_view text(const Invocation& call, std::size_t place) {
  return call.arguments[place].text();
}

bool is_piece(const Value& value) { return value.is_scalar() || value.is_call(); }

Value not_text(const Invocation& call) {
  return call.fail("takes only strings, numbers and booleans", "read a property, or use name(...)");
}

Value too_long(const Invocation& call) {
  return call.fail(fmt::format("would give more than {} bytes", kLongestText), "make less text");
}

Value bad_pattern(const Invocation& call) {
  return call.fail("needs a valid pattern", "follow RE2's syntax");
}

Value string(const Invocation& call) {
  return std::ranges::all_of(call.arguments, is_piece) ? concatenate(call.arguments)
                                                       : not_text(call);
}

Value join(const Invocation& call) {
  const Value& list = call.arguments[0];
  const Value separator = call.arguments.size() > 1 ? call.arguments[1] : Value::string(Symbol());
  if (list.is_call()) return Value::call(calls::kJoin, {list, separator});
  const auto items = one_or_many(list);
  std::vector<Value> parts;
  std::size_t size = 0;
  for (const Value& item : items) {
    if (!is_piece(item)) return not_text(call);
    if (!parts.empty()) parts.push_back(separator);
    parts.push_back(item);
    size += item.text().size() + separator.text().size();
  }
  return size > kLongestText ? too_long(call) : concatenate(parts);
}

Value split_text(const Invocation& call) {
  if (text(call, 1).empty()) return call.fail("needs a separator", "give one that is not empty");
  std::vector<Value> items;
  for (const std::string_view part : split(text(call, 0), text(call, 1))) {
    const Value item = Value::scalar(Kind::kString, part);
    items.push_back(call.arguments[0].is_sensitive() ? item.as_sensitive() : item);
  }
  return Value::list(items);
}

bool could_outgrow(const Invocation& call) {
  constexpr std::size_t kRoom = 16;
  return text(call, 0).size() * text(call, 2).size() > kRoom * kLongestText;
}

Value replace(const Invocation& call) {
  if (text(call, 1).empty())
    return call.fail("needs text to look for", "give some that is not empty");
  if (could_outgrow(call)) return too_long(call);
  return Value::string(replace_all(text(call, 0), text(call, 1), text(call, 2)));
}

Value replace_pattern(const Invocation& call) {
  if (!pattern_fault(text(call, 1)).empty()) return bad_pattern(call);
  if (could_outgrow(call)) return too_long(call);
  const std::optional<std::string> result =
      pattern_replace(text(call, 1), text(call, 0), text(call, 2));
  return result ? Value::string(*result)
                : call.fail("refers to a group that the pattern lacks", "number groups from \\1");
}

// Places count characters, so that no cut falls inside one.
Value substring(const Invocation& call) {
  const std::string_view whole = text(call, 0);
  std::vector<std::size_t> starts;
  for (std::size_t i = 0; i < whole.size(); ++i) {
    if (count_characters(whole.substr(i, 1)) != 0) starts.push_back(i);
  }
  const auto [from, to] = slice_bounds(call.arguments.subspan(1), starts.size());
  starts.push_back(whole.size());
  return Value::scalar(Kind::kString, whole.substr(starts[from], starts[to] - starts[from]));
}

Value lower(const Invocation& call) { return Value::string(to_lower(text(call, 0))); }
Value upper(const Invocation& call) { return Value::string(to_upper(text(call, 0))); }
Value trimmed(const Invocation& call) { return Value::scalar(Kind::kString, trim(text(call, 0))); }
Value starts_with(const Invocation& call) {
  return Value::boolean(text(call, 0).starts_with(text(call, 1)));
}
Value ends_with(const Invocation& call) {
  return Value::boolean(text(call, 0).ends_with(text(call, 1)));
}
Value contains(const Invocation& call) {
  return Value::boolean(text(call, 0).find(text(call, 1)) != std::string_view::npos);
}

Value matches(const Invocation& call) {
  return pattern_fault(text(call, 1)).empty()
             ? Value::boolean(pattern_finds(text(call, 1), text(call, 0)))
             : bad_pattern(call);
}

constexpr Function kFunctions[] = {
    {"string", 1, 1, Kind::kString, false, true, string, "v"},
    {"concat", 1, kMostArguments, Kind::kString, false, true, string, "v"},
    {"join", 1, 2, Kind::kString, false, true, join, "ct"},
    {"split", 2, 2, Kind::kList, true, true, split_text, "t"},
    {"replace", 3, 3, Kind::kString, true, true, replace, "t"},
    {"replace_pattern", 3, 3, Kind::kString, true, true, replace_pattern, "t"},
    {"substring", 2, 3, Kind::kString, true, true, substring, "tn"},
    {"lower", 1, 1, Kind::kString, true, true, lower, "t"},
    {"upper", 1, 1, Kind::kString, true, true, upper, "t"},
    {"trim", 1, 1, Kind::kString, true, true, trimmed, "t"},
    {"starts_with", 2, 2, Kind::kBoolean, true, true, starts_with, "t"},
    {"ends_with", 2, 2, Kind::kBoolean, true, true, ends_with, "t"},
    {"contains", 2, 2, Kind::kBoolean, true, true, contains, "t"},
    // CEL's spellings.
    {"startsWith", 2, 2, Kind::kBoolean, true, true, starts_with, "t"},
    {"endsWith", 2, 2, Kind::kBoolean, true, true, ends_with, "t"},
    {"matches", 2, 2, Kind::kBoolean, true, true, matches, "t"},
    {"lowerAscii", 1, 1, Kind::kString, true, true, lower, "t"},
    {"upperAscii", 1, 1, Kind::kString, true, true, upper, "t"},
};

}  // namespace

std::span<const Function> text_builtins() { return kFunctions; }

}  // namespace mantus

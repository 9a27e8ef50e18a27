#include <algorithm>
#include <unordered_map>

#include "compiler/expr/builtins.h"
#include "compiler/expr/evaluator.h"
#include "compiler/model/fold.h"
#include "compiler/support/text.h"
#include "compiler/value/compare.h"
#include "compiler/value/lists.h"

namespace mantus {
namespace {

using Kind = Value::Kind;

constexpr std::int64_t kLongestRange = 65'536;

Value size(const Invocation& call) {
  Value whole = call.arguments[0];
  if (whole.is_call()) whole = decide(whole, call.evaluator.topology(), call.evaluator.diags());
  if (whole.is_call()) {
    report_undecided(whole, call.span(), "this size", call.evaluator.diags());
    return Value::invalid();
  }
  if (whole.is_invalid()) return whole;
  if (whole.is_scalar() && !whole.is_string())
    return call.fail("cannot measure a number or a boolean",
                     "give it a set, a list, a map or a string");
  return Value::integer(std::ssize(whole.items()) + std::ssize(whole.entries()) +
                        std::ssize(whole.members()) +
                        static_cast<std::int64_t>(count_characters(whole.text())));
}

Value list(const Invocation& call) {
  const Value& value = call.arguments[0];
  if (value.is_list()) return value;
  if (!value.is_entities()) return Value::list({value});
  std::vector<Value> items;
  for (const Entity* member : value.members()) items.push_back(Value::entity(*member));
  return Value::list(items);
}

Value flatten(const Invocation& call) {
  std::vector<Value> items;
  for (const Value& item : call.arguments[0].items()) {
    for (const Entity* member : item.members()) items.push_back(Value::entity(*member));
    items.insert(items.end(), item.items().begin(), item.items().end());
    if (!item.is_list() && !item.is_entities()) items.push_back(item);
  }
  return Value::list(items);
}

// Equal values hash alike, whatever their spelling.
std::size_t rough_hash(const Value& value) {
  if (value.is_string()) return std::hash<std::string_view>()(value.text());
  if (value.is_number()) return std::hash<double>()(value.as_number());
  std::size_t hash = 0;
  for (const Entity* member : value.members()) hash += std::hash<const Entity*>()(member);
  for (const Entry& entry : value.entries()) hash += rough_hash(entry.value);
  for (const Value& part : value.is_call() ? value.arguments() : value.items())
    hash = hash * 31 + rough_hash(part);
  return hash;
}

Value unique(const Invocation& call) {
  const auto hash = [](const Value& value) { return rough_hash(value); };
  std::unordered_set<Value, decltype(hash)> seen;
  std::vector<Value> items;
  for (const Value& item : call.arguments[0].items()) {
    if (seen.insert(item).second) items.push_back(item);
  }
  return Value::list(items);
}

// The items in order, or an invalid value.
Value sorted(const Invocation& call, std::span<const Value> given) {
  std::vector<Value> items(given.begin(), given.end());
  for (const Value& item : items) {
    if (compare(item, items.front()) == std::partial_ordering::unordered)
      return call.fail("cannot order these values", "give it only numbers, or only strings");
  }
  std::ranges::stable_sort(items, [](const Value& a, const Value& b) { return compare(a, b) < 0; });
  return Value::list(items);
}

Value sort(const Invocation& call) { return sorted(call, call.arguments[0].items()); }

template <bool kLargest>
Value extreme(const Invocation& call) {
  std::vector<Value> candidates;
  for (const Value& argument : call.arguments) {
    const auto items = one_or_many(argument);
    candidates.insert(candidates.end(), items.begin(), items.end());
  }
  if (candidates.empty()) return call.fail("has no value to choose", "test the size first");
  const Value all = sorted(call, candidates);
  if (all.is_invalid()) return all;
  return kLargest ? all.items().back() : all.items().front();
}

Value reverse(const Invocation& call) {
  const auto items = call.arguments[0].items();
  return Value::list(std::vector<Value>(items.rbegin(), items.rend()));
}

Value slice(const Invocation& call) {
  const auto items = call.arguments[0].items();
  const auto [from, to] = slice_bounds(call.arguments.subspan(1), items.size());
  return Value::list(items.subspan(from, to - from));
}

Value index_of(const Invocation& call) {
  const auto items = call.arguments[0].items();
  const auto found = std::ranges::find(items, call.arguments[1]);
  return Value::integer(found == items.end() ? -1 : found - items.begin());
}

Value range(const Invocation& call) {
  const Value& end = call.arguments.back();
  const Value begin = call.arguments.size() > 1 ? call.arguments[0] : Value::integer(0);
  if (end.as_number() - begin.as_number() > kLongestRange)
    return call.fail(fmt::format("gives at most {} numbers", kLongestRange), "use a shorter range");
  std::vector<Value> numbers;
  for (std::int64_t i = begin.as_integer(), last = end.as_integer(); i < last; ++i)
    numbers.push_back(Value::integer(i));
  return Value::list(numbers);
}

template <Value Entry::*kSide>
Value sides(const Invocation& call) {
  std::vector<Value> items;
  for (const Entry& entry : call.arguments[0].entries()) items.push_back(entry.*kSide);
  return Value::list(items);
}

Value to_map(const Invocation& call) {
  std::vector<Entry> entries;
  std::unordered_map<Symbol, std::size_t> places;
  for (const Value& pair : call.arguments[0].items()) {
    // A pair whose value is unset has lost it.
    const auto parts = pair.items();
    if (parts.empty() || parts.size() > 2 || !parts[0].is_scalar() || parts[0].is_sensitive())
      return call.fail("needs pairs of a plain key and a value",
                       "write to_map(s.map(x, [KEY, VALUE]))");
    if (parts.size() == 1) continue;
    const auto [place, is_new] = places.try_emplace(parts[0].symbol(), entries.size());
    if (is_new) entries.emplace_back(parts[0].symbol(), parts[1]);
    entries[place->second].value = parts[1];
  }
  return Value::map(entries);
}

Value is_known(const Invocation& call) { return Value::boolean(!call.arguments[0].is_symbolic()); }

Value is_secret(const Invocation& call) { return Value::boolean(call.arguments[0].is_sensitive()); }

Value itself(const Invocation& call) { return call.arguments[0]; }

constexpr Function kFunctions[] = {
    {"size", 1, 1, Kind::kInteger, false, true, size, "c"},
    {"list", 1, 1, Kind::kList, false, true, list, "c"},
    {"set", 1, 1, Kind::kEntities, false, true, itself, "s"},
    {"flatten", 1, 1, Kind::kList, false, true, flatten, "l"},
    {"unique", 1, 1, Kind::kList, false, true, unique, "l"},
    {"sort", 1, 1, Kind::kList, true, true, sort, "l"},
    {"reverse", 1, 1, Kind::kList, false, true, reverse, "l"},
    {"slice", 2, 3, Kind::kList, false, true, slice, "ln"},
    {"index_of", 2, 2, Kind::kInteger, true, true, index_of, "lv"},
    {"min", 1, kMostArguments, Kind::kUnset, true, true, extreme<false>, "c"},
    {"max", 1, kMostArguments, Kind::kUnset, true, true, extreme<true>, "c"},
    {"range", 1, 2, Kind::kList, true, true, range, "n"},
    {"keys", 1, 1, Kind::kList, false, true, sides<&Entry::key>, "m"},
    {"values", 1, 1, Kind::kList, false, true, sides<&Entry::value>, "m"},
    {"to_map", 1, 1, Kind::kMap, false, true, to_map, "l"},
    {"is_known", 1, 1, Kind::kBoolean, false, true, is_known},
    {"is_secret", 1, 1, Kind::kBoolean, false, true, is_secret},
    {"pin", 1, 1, Kind::kUnset, true, true, itself},
};

}  // namespace

std::pair<std::size_t, std::size_t> slice_bounds(std::span<const Value> bounds, std::size_t size) {
  const auto count = static_cast<std::int64_t>(size);
  const auto place = [&](const Value& bound) {
    const std::int64_t at = bound.as_integer();
    return static_cast<std::size_t>(std::clamp<std::int64_t>(at < 0 ? at + count : at, 0, count));
  };
  const std::size_t from = place(bounds[0]);
  return {from, bounds.size() > 1 ? std::max(from, place(bounds[1])) : size};
}

std::span<const Function> collection_builtins() { return kFunctions; }

}  // namespace mantus

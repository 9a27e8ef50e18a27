#include "compiler/model/functions.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <string>
#include <unordered_map>

#include "compiler/model/calls.h"
#include "compiler/model/pattern.h"
#include "compiler/model/separators.h"
#include "compiler/support/diagnostics.h"
#include "compiler/support/text.h"
#include "compiler/value/compare.h"
#include "compiler/value/scalar.h"
#include "compiler/value/stand_in.h"
#include "compiler/value/units.h"

namespace mantus {
namespace {

using Kind = Value::Kind;
using Args = std::span<const Value>;

constexpr Error<Symbol, std::string_view> kBadArguments{"function-arguments", "'{}' takes {}"};
constexpr Warning<> kEmptyToken{"empty-token",
                                "this 'token' gives the empty text between two separators"};

bool is_boolean(const Value& value) { return value.is(Kind::kBoolean); }
bool is_integer(const Value& value) { return value.is(Kind::kInteger); }
bool is_collection(const Value& value) { return value.is_list() || value.is_map(); }
bool holds(Args items, const Value& item) { return std::ranges::find(items, item) != items.end(); }

Value concat(Args parts) {
  return std::ranges::any_of(parts, is_collection) ? Value() : concatenate(parts);
}

Value concat_text_or_lists(Args parts) {
  if (!std::ranges::all_of(parts, &Value::is_list)) return concat(parts);
  std::vector<Value> items;
  for (const Value& part : parts)
    items.insert(items.end(), part.items().begin(), part.items().end());
  return Value::list(items);
}

Value join(Args args) {
  if (!args[0].is_list()) return {};
  std::vector<Value> parts;
  for (const Value& item : args[0].items()) {
    if (!parts.empty() && args.size() > 1) parts.push_back(args[1]);
    parts.push_back(item);
  }
  return concat(parts);
}

Value token(Args args) {
  if (!args[0].is_scalar() || args[1].text().empty() || !is_integer(args[2])) return {};
  if (is_stand_in(args[0])) return args[0];
  const std::vector<std::string_view> separators = separators_in(args[1].text());
  std::string text(args[0].text());
  for (const std::string_view each : separators) text = replace_all(text, each, separators.front());
  const std::vector<std::string_view> parts = split(text, separators.front());
  const auto index = static_cast<std::size_t>(args[2].as_integer());
  return index < parts.size() ? Value::string(parts[index]) : Value();
}

// Whether its constants alone rule out a call of a function on text.
bool has_unfit_constant(const Value& call) {
  const Args args = call.arguments();
  if (call.is_call(calls::kConcat)) {
    return std::ranges::any_of(args, &Value::is_map) ||
           (std::ranges::any_of(args, &Value::is_list) &&
            std::ranges::any_of(args, &Value::is_scalar));
  }
  if (call.is_call(calls::kJoin))
    return args[0].is_scalar() || args[0].is_map() || (args.size() > 1 && is_collection(args[1]));
  return call.is_call(calls::kToken) && (std::ranges::any_of(args, is_collection) ||
                                         (args[1].is_scalar() && args[1].text().empty()) ||
                                         (is_integer(args[2]) && args[2].as_integer() < 0));
}

Value length(Args args) {
  if (!args[0].is_string() && !is_collection(args[0])) return {};
  return Value::integer(static_cast<std::int64_t>(
      count_characters(args[0].text()) + args[0].items().size() + args[0].entries().size()));
}

// Of Base64 text, each digit holds six bits.
Value decoded_length(Args args) {
  const auto is_digit_of_six = [](char c) {
    return is_letter(c) || is_digit(c) || c == '+' || c == '/';
  };
  return Value::integer(std::ranges::count_if(args[0].text(), is_digit_of_six) * 3 / 4);
}

template <bool (*kHolds)(std::size_t, std::size_t)>
Value logic(Args args) {
  if (!std::ranges::all_of(args, is_boolean)) return {};
  const auto truths = static_cast<std::size_t>(std::ranges::count_if(args, &Value::is_true));
  return Value::boolean(kHolds(truths, args.size()));
}
bool all(std::size_t truths, std::size_t count) { return truths == count; }
bool some(std::size_t truths, std::size_t /*count*/) { return truths > 0; }
bool none(std::size_t truths, std::size_t /*count*/) { return truths == 0; }
bool one(std::size_t truths, std::size_t /*count*/) { return truths == 1; }

// Versions with different qualifiers can be compared, and are in no order.
template <bool kLess, bool kEqual, bool kGreater>
Value ordered(Args args) {
  const std::partial_ordering order = compare(args[0], args[1]);
  if (order == std::partial_ordering::unordered && !args[0].is(Kind::kVersion)) return {};
  return Value::boolean((kLess && order < 0) || (kEqual && order == 0) || (kGreater && order > 0));
}

// A range lies in a range when both its ends do.
Value in_range(Args args) {
  const Args bounds = args[1].items();
  if (bounds.size() != 2) return {};
  const auto inside = [&](const Value& value) {
    if (bounds[1].text() == "UNBOUNDED")
      return value == bounds[1] || compare(value, bounds[0]) >= 0;
    return compare(value, bounds[0]) >= 0 && compare(value, bounds[1]) <= 0;
  };
  return Value::boolean(
      std::ranges::all_of(args[0].is_list() ? args[0].items() : args.first(1), inside));
}

Value equal(Args args) { return Value::boolean(args[0] == args[1]); }

Value valid_values(Args args) {
  return args[1].is_list() ? Value::boolean(holds(args[1].items(), args[0])) : Value();
}

Value matches(Args args) {
  if (!args[0].is_scalar() || !args[1].is_string() || !pattern_fault(args[1].text()).empty())
    return {};
  return Value::boolean(pattern_finds(args[1].text(), args[0].text()));
}

template <bool kAtStart>
Value has_affix(Args args) {
  if (args[0].is_list() && args[1].is_list()) {
    const Args whole = args[0].items();
    const std::size_t size = std::min(whole.size(), args[1].items().size());
    return Value::boolean(
        std::ranges::equal(kAtStart ? whole.first(size) : whole.last(size), args[1].items()));
  }
  if (!args[0].is_string() || !args[1].is_string()) return {};
  const std::string_view text = args[0].text();
  return Value::boolean(kAtStart ? text.starts_with(args[1].text())
                                 : text.ends_with(args[1].text()));
}

Value contains(Args args) {
  if (args[0].is_string() && args[1].is_string()) {
    return Value::boolean(args[0].text().find(args[1].text()) != std::string_view::npos);
  }
  if (!args[0].is_list() || !args[1].is_list()) return {};
  return Value::boolean(args[1].items().empty() ||
                        !std::ranges::search(args[0].items(), args[1].items()).empty());
}

enum class Wanted : std::uint8_t { kOne, kAll, kAny };

template <bool kKeys, Wanted kWanted>
Value has(Args args) {
  if (!(kKeys ? args[0].is_map() : is_collection(args[0]))) return {};
  const auto there = [&](const Value& wanted) {
    return holds(args[0].items(), wanted) ||
           std::ranges::any_of(args[0].entries(), [&](const Entry& entry) {
             return (kKeys ? entry.key : entry.value) == wanted;
           });
  };
  if (kWanted == Wanted::kOne) return Value::boolean(there(args[1]));
  if (!args[1].is_list()) return {};
  return Value::boolean(kWanted == Wanted::kAll ? std::ranges::all_of(args[1].items(), there)
                                                : std::ranges::any_of(args[1].items(), there));
}

template <bool kInEveryList>
Value combine(Args lists) {
  if (!std::ranges::all_of(lists, &Value::is_list)) return {};
  std::vector<Value> kept;
  for (const Value& list : lists) {
    for (const Value& item : list.items()) {
      const auto has_item = [&](const Value& other) { return holds(other.items(), item); };
      if (holds(kept, item) || (kInEveryList && !std::ranges::all_of(lists, has_item))) continue;
      kept.push_back(item);
    }
  }
  return Value::list(kept);
}

Value whole_numbers(char operation, std::int64_t a, std::int64_t b) {
  std::int64_t result = 0;
  if (operation == '%') return b == 0 ? Value() : Value::integer(b == -1 ? 0 : a % b);
  const bool overflows = operation == '+'   ? __builtin_add_overflow(a, b, &result)
                         : operation == '-' ? __builtin_sub_overflow(a, b, &result)
                                            : __builtin_mul_overflow(a, b, &result);
  return overflows ? Value() : Value::integer(result);
}

Value calculate(char operation, const Value& a, const Value& b) {
  const Symbol dimension = dimension_of(a);
  const bool adds = operation == '+' || operation == '-';
  if (!a.is_number() && dimension.empty()) return {};
  if (!(adds && !dimension.empty() ? dimension_of(b) == dimension : b.is_number())) return {};
  if (is_integer(a) && is_integer(b) && operation != '/') {
    return whole_numbers(operation, a.as_integer(), b.as_integer());
  }
  const double x = a.as_number();
  const double y = operation == '-' ? -b.as_number() : b.as_number();
  double result = adds ? x + y : x * y;
  if (operation == '/' || operation == '%') result = operation == '/' ? x / y : std::fmod(x, y);
  if (!std::isfinite(result)) return {};
  return dimension.empty() ? Value::real(result) : make_quantity(result, dimension);
}

template <char kOperation>
Value arithmetic(Args args) {
  Value result = args[0];
  for (const Value& next : args.subspan(1)) result = calculate(kOperation, result, next);
  return result;
}

template <double (*kRound)(double)>
Value to_integer(Args args) {
  if (!args[0].is(Kind::kFloat)) return is_integer(args[0]) ? args[0] : Value();
  const double whole = kRound(args[0].as_number());
  return std::abs(whole) < 0x1p63 ? Value::integer(static_cast<std::int64_t>(whole)) : Value();
}
// The standard rounds a half down.
double nearest(double number) { return std::ceil(number - 0.5); }
double below(double number) { return std::floor(number); }
double above(double number) { return std::ceil(number); }

// Timestamps compare as the seconds since 1970 that they stand for.
Value instant(Args args) {
  constexpr std::string_view kParts =
      R"(^(\d+)-(\d+)-(\d+)[Tt \t]*(\d*):?(\d*):?([\d.]*)[ \tZz]*([+-]?)(\d*):?(\d*)$)";
  if (!pattern_finds(kParts, args[0].text())) return {};
  const std::string spaced =
      pattern_replace(kParts, args[0].text(), R"(\1 \2 \3 \4 \5 \6 \7\8 \7\9)").value_or("");
  std::vector<double> n;
  for (const std::string_view part : split(spaced, " ")) n.push_back(parse_float(part).value_or(0));
  const std::chrono::sys_days date =
      std::chrono::year(static_cast<int>(n[0])) / static_cast<int>(n[1]) / static_cast<int>(n[2]);
  const auto days = static_cast<double>(date.time_since_epoch().count());
  return Value::real(((days * 24 + n[3] - n[6]) * 60 + n[4] - n[7]) * 60 + n[5]);
}

constexpr std::size_t kMany = PureFunction::kMany;
constexpr std::string_view kComparable = "two values of one ordered type";
constexpr PureFunction kFunctions[] = {
    {"concat", 1, kMany, "strings, or else lists", concat_text_or_lists},
    {"join", 1, 2, "a list of strings, and perhaps a separator", join},
    {"token", 3, 3, "a string, its separators and the number of a part that it has", token},
    {"length", 1, 1, "a string, a list or a map", length},
    {"decoded_length", 1, 1, "bytes", decoded_length},
    {"and", 1, kMany, "conditions", logic<all>},
    {"or", 1, kMany, "conditions", logic<some>},
    {"not", 1, 1, "one condition", logic<none>},
    {"xor", 2, 2, "two conditions", logic<one>},
    {"equal", 2, 2, "two values of one type", equal},
    {"greater_than", 2, 2, kComparable, ordered<false, false, true>},
    {"greater_or_equal", 2, 2, kComparable, ordered<false, true, true>},
    {"less_than", 2, 2, kComparable, ordered<true, false, false>},
    {"less_or_equal", 2, 2, kComparable, ordered<true, true, false>},
    {"in_range", 2, 2, "a value and a list of two bounds", in_range},
    {"valid_values", 2, 2, "a value, and a list of such values", valid_values},
    {"matches", 2, 2, "a string and a regular expression", matches},
    {"has_prefix", 2, 2, "two strings or two lists", has_affix<true>},
    {"has_suffix", 2, 2, "two strings or two lists", has_affix<false>},
    {"contains", 2, 2, "two strings or two lists", contains},
    {"has_entry", 2, 2, "a list or a map, and a value", has<false, Wanted::kOne>},
    {"has_key", 2, 2, "a map and a key", has<true, Wanted::kOne>},
    {"has_all_entries", 2, 2, "a list or a map, and a list", has<false, Wanted::kAll>},
    {"has_all_keys", 2, 2, "a map and a list", has<true, Wanted::kAll>},
    {"has_any_entry", 2, 2, "a list or a map, and a list", has<false, Wanted::kAny>},
    {"has_any_key", 2, 2, "a map and a list", has<true, Wanted::kAny>},
    {"union", 1, kMany, "lists", combine<false>},
    {"intersection", 1, kMany, "lists", combine<true>},
    {"sum", 1, kMany, "numbers, or quantities of one kind", arithmetic<'+'>},
    {"difference", 2, 2, "two numbers, or two quantities of one kind", arithmetic<'-'>},
    {"product", 1, kMany, "numbers, of which the first may have a unit", arithmetic<'*'>},
    {"quotient", 2, 2, "a number or a quantity, and a number that is not 0", arithmetic<'/'>},
    {"remainder", 2, 2, "a number or a quantity, and a number that is not 0", arithmetic<'%'>},
    {"instant", 1, 1, "a timestamp", instant},
    {"round", 1, 1, "a number within the range of integers", to_integer<nearest>},
    {"floor", 1, 1, "a number within the range of integers", to_integer<below>},
    {"ceil", 1, 1, "a number within the range of integers", to_integer<above>},
};

}  // namespace

const PureFunction* find_pure_function(Symbol name) {
  static const auto kByName = [] {
    std::unordered_map<Symbol, const PureFunction*> by_name;
    for (const PureFunction& function : kFunctions) by_name.emplace(function.name, &function);
    return by_name;
  }();
  const auto found = kByName.find(name);
  return found == kByName.end() ? nullptr : found->second;
}

std::vector<Symbol> pure_function_names() {
  std::vector<Symbol> names;
  for (const PureFunction& function : kFunctions) names.emplace_back(function.name);
  return names;
}

void report_bad_arguments(Symbol function, std::string_view takes, Span span, Diagnostics& diags) {
  diags.report(kBadArguments, span, function, takes).help("check the arguments and their order");
}

std::vector<Value> pieces_of(const Value& call) {
  std::vector<Value> pieces;
  const std::span<const Value> arguments = call.arguments();
  for (const Value& each : call.is_call(calls::kToken) ? arguments.first(1) : arguments)
    std::ranges::copy(each.is_list() ? each.items() : std::span(&each, 1),
                      std::back_inserter(pieces));
  return pieces;
}

Value concatenate(std::span<const Value> parts) {
  if (std::ranges::any_of(parts, &Value::is_invalid)) return Value::invalid();
  std::vector<Value> pieces;
  std::string text;
  Span place;  // Of `text`, while it is one piece.
  bool sensitive = false;
  const auto flush = [&] {
    if (!text.empty()) pieces.push_back(Value::string(text).at(place));
    text.clear();
  };
  // A written secret stays a piece of its own, so that a parameter can take its place.
  const bool stays_a_call = std::ranges::any_of(parts, &Value::is_symbolic);
  for (const Value& part : parts) {
    sensitive = sensitive || part.is_sensitive();
    for (const Value& piece :
         part.is_call(calls::kConcat) ? part.arguments() : std::span(&part, 1)) {
      if (piece.is_scalar() ? !(stays_a_call && piece.is_sensitive()) : !piece.is_present()) {
        place = text.empty() ? piece.span() : Span();
        text += piece.text();
      } else {
        flush();
        pieces.push_back(piece);
      }
    }
  }
  if (!pieces.empty()) flush();
  const Value whole = pieces.empty() ? Value::string(text) : Value::call(calls::kConcat, pieces);
  return sensitive ? whole.as_sensitive() : whole;
}

Value apply_function(const Value& call, Diagnostics& diags) {
  const PureFunction* function = find_pure_function(call.function());
  const Args args = call.arguments();
  if (function == nullptr) return call;
  if (std::ranges::any_of(args, &Value::is_invalid)) return Value::invalid();
  Value result;
  if (args.size() >= function->least && args.size() <= function->most &&
      !has_unfit_constant(call)) {
    const bool joins = call.is_call(calls::kJoin) && args[0].is_list();
    const bool concatenates =
        call.is_call(calls::kConcat) && std::ranges::none_of(args, is_collection);
    if (!joins && !concatenates) {
      if (std::ranges::any_of(args, &Value::is_symbolic)) return call;
      if (!std::ranges::all_of(args, &Value::is_set)) return {};
    }
    result = function->compute(args);
  }
  if (call.is_call(calls::kToken) && result.is_set() && result.text().empty() &&
      separators_in(args[1].text()).size() > 1) {
    diags.report(kEmptyToken, call.span())
        .help("each character is a separator of its own, and empty parts count");
  }
  if (result.is_set())
    return (call.is_sensitive() ? result.as_sensitive() : result).at(call.span());
  report_bad_arguments(call.function(), function->takes, call.span(), diags);
  return Value::invalid();
}

}  // namespace mantus

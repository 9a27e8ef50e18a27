#include "compiler/types/function_types.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "compiler/model/functions.h"
#include "compiler/types/scalars.h"
#include "compiler/value/edit.h"

namespace mantus::tosca {
namespace {

using Kind = Value::Kind;
using Kinds = unsigned;

constexpr Kinds kText = 1U << 0U;
constexpr Kinds kWhole = 1U << 1U;
constexpr Kinds kFraction = 1U << 2U;
constexpr Kinds kTruth = 1U << 3U;
constexpr Kinds kList = 1U << 4U;
constexpr Kinds kMap = 1U << 5U;
constexpr Kinds kUnit = 1U << 6U;
constexpr Kinds kAny = ~0U;
constexpr Kinds kNumber = kWhole | kFraction;
constexpr Kinds kAmount = kNumber | kUnit;
constexpr Kinds kOrdered = kAmount | kText;
constexpr Kinds kSequence = kText | kList;
constexpr Kinds kCollection = kList | kMap;
constexpr Kinds kSpelt = kText | kUnit;  // A text that has not met its type yet.

struct Signature {
  std::string_view name;
  Kinds first;
  Kinds others;
  Kinds result = kTruth;
  Kinds items = kAny;  // Of a list that is written out.
};

constexpr Signature kSignatures[] = {
    {"concat", ~kMap, ~kMap, kSpelt | kList},
    {"join", kList, kText, kSpelt, kText},
    {"token", kText, kText | kWhole, kSpelt},
    {"length", kText | kCollection, 0, kWhole},
    {"and", kTruth, kTruth},
    {"or", kTruth, kTruth},
    {"not", kTruth, 0},
    {"xor", kTruth, kTruth},
    {"equal", kAny, kAny},
    {"greater_than", kOrdered, kOrdered},
    {"greater_or_equal", kOrdered, kOrdered},
    {"less_than", kOrdered, kOrdered},
    {"less_or_equal", kOrdered, kOrdered},
    {"valid_values", kAny, kList},
    {"matches", kText, kText},
    {"has_prefix", kSequence, kSequence},
    {"has_suffix", kSequence, kSequence},
    {"contains", kSequence, kSequence},
    {"has_entry", kCollection, kAny},
    {"has_key", kMap, kText},
    {"has_all_entries", kCollection, kList},
    {"has_all_keys", kMap, kList, kTruth, kText},
    {"has_any_entry", kCollection, kList},
    {"has_any_key", kMap, kList, kTruth, kText},
    {"union", kList, kList, kList},
    {"intersection", kList, kList, kList},
    {"sum", kAmount, kAmount, kAmount},
    {"difference", kAmount, kAmount, kAmount},
    {"product", kAmount, kNumber, kAmount},
    {"quotient", kAmount, kNumber, kFraction | kUnit},
    {"remainder", kWhole | kUnit, kWhole, kWhole | kUnit},
    {"round", kNumber, 0, kWhole},
    {"floor", kNumber, 0, kWhole},
    {"ceil", kNumber, 0, kWhole},
};

const Signature* signature_of(const Value& call) {
  static const auto kByName = [] {
    std::unordered_map<Symbol, const Signature*> by_name;
    for (const Signature& signature : kSignatures) by_name.emplace(signature.name, &signature);
    return by_name;
  }();
  const auto found = kByName.find(call.function());
  return found != kByName.end() ? found->second : nullptr;
}

Kinds kinds_of(Primitive primitive) {
  switch (primitive) {
    case Primitive::kInteger: return kWhole;
    case Primitive::kFloat: return kFraction;
    case Primitive::kBoolean: return kTruth;
    case Primitive::kRange:
    case Primitive::kList: return kList;
    case Primitive::kNone:
    case Primitive::kMap: return kMap;
    case Primitive::kScalar: return kUnit;
    case Primitive::kNull: return kAny;
    default: return kText;
  }
}

Kinds kinds_of(const Value& value, const SchemaOf& schema_of) {
  if (value.is_call()) {
    if (const Signature* signature = signature_of(value)) return signature->result;
    const Schema* schema = schema_of ? schema_of(value) : nullptr;
    const Type* type = schema != nullptr ? schema->type : nullptr;
    return type != nullptr && !type->is_invalid ? kinds_of(type->primitive) : kAny;
  }
  if (value.is_list() || value.is_map()) return value.is_list() ? kList : kMap;
  if (value.is_number()) return value.is(Kind::kInteger) ? kWhole : kFraction;
  if (value.is(Kind::kBoolean)) return kTruth;
  return value.is_scalar() ? kSpelt : kAny;
}

// The standard's own examples compare a scalar with a bare number.
bool are_alike(Kinds a, Kinds b) {
  const auto measures = [](Kinds kinds) { return kinds == kUnit || (kinds & kNumber) != 0; };
  return (a & b) != 0 || (measures(a) && measures(b));
}

bool takes(const Signature& signature, const Value& call, const SchemaOf& schema_of) {
  const auto kinds = [&](const Value& value) { return kinds_of(value, schema_of); };
  const auto is_of = [&](const Value& value, Kinds wanted) {
    return wanted == kAny || (!value.is_null() && (kinds(value) & wanted) != 0);
  };
  const std::span<const Value> arguments = call.arguments();
  Kinds wanted = signature.first;
  for (const Value& argument : arguments) {
    // The standard's example joins a port that is read. Its constants are all in quotes.
    if (signature.name == "concat" && !argument.is_call()) wanted = kSequence;
    const auto suits = [&](const Value& item) { return is_of(item, signature.items); };
    if (!is_of(argument, wanted) || !std::ranges::all_of(argument.items(), suits)) return false;
    wanted = signature.others;
  }
  const bool among = signature.name == "valid_values";
  if (!among && signature.name != "equal" && signature.first != kOrdered) return true;
  return arguments.size() != 2 ||
         std::ranges::all_of(
             among ? arguments[1].items() : arguments.last(1),
             [&](const Value& each) { return are_alike(kinds(arguments[0]), kinds(each)); });
}

// Only a type knows its own units, so a result has been spelt without one.
Value with_own_unit(const Value& amount, const Type& type) {
  const auto is_base = [](const Entry& unit) { return unit.value.as_number() == 1; };
  const auto base = std::ranges::find_if(type.units.entries(), is_base);
  if (!amount.is(Kind::kQuantity) || base == type.units.entries().end()) return amount;
  const double number = counts_whole(type) ? std::trunc(amount.as_number()) : amount.as_number();
  const Value spelt = Value::string(fmt::format("{} {}", number, base->name()));
  return type_scalar(spelt.at(amount.span()), type, true).value;
}

}  // namespace

bool check_operands(const Value& call, const SchemaOf& schema_of, Diagnostics& diags) {
  const Signature* signature = signature_of(call);
  if (signature == nullptr || takes(*signature, call, schema_of)) return true;
  report_bad_arguments(call.function(), find_pure_function(call.function())->takes, call.span(),
                       diags);
  return false;
}

bool may_give(const Value& call, Primitive primitive) {
  const Kinds wanted = primitive == Primitive::kFloat ? kNumber : kinds_of(primitive);
  return (kinds_of(call, {}) & wanted) != 0;
}

bool is_arithmetic(const Value& call) {
  const Signature* signature = signature_of(call);
  return signature != nullptr && (signature->result & kSpelt) == kUnit;
}

bool needs_units(const Value& call) {
  return is_arithmetic(call) && std::ranges::any_of(call.arguments(), &Value::is_string);
}

Value compute_with_units(const Value& call, const Type& type, Diagnostics& diags) {
  if (!call.is_call() || !is_arithmetic(call)) return call;
  const Value typed = map_children(call, [&](const Value& argument) {
    const Value amount = argument.is_string() ? type_scalar(argument, type, true).value : Value();
    return amount.is_set() ? amount : compute_with_units(argument, type, diags);
  });
  return with_own_unit(apply_function(typed, diags), type);
}

}  // namespace mantus::tosca

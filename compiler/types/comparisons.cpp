#include "compiler/types/comparisons.h"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "compiler/support/diagnostics.h"
#include "compiler/types/call_syntax.h"
#include "compiler/types/conditions.h"
#include "compiler/types/conform.h"
#include "compiler/types/scalars.h"
#include "compiler/types/zeros.h"
#include "compiler/value/compare.h"
#include "compiler/value/edit.h"

namespace mantus::tosca {
namespace {

using Text = std::string_view;

// What a function's second argument is, as seen from its first.
enum class Operand : std::uint8_t { kSame, kBound, kMany, kBounds, kEntry, kEntries, kText };

constexpr std::pair<Text, Operand> kComparisons[] = {
    {"equal", Operand::kSame},
    {"greater_than", Operand::kBound},
    {"greater_or_equal", Operand::kBound},
    {"less_than", Operand::kBound},
    {"less_or_equal", Operand::kBound},
    {"valid_values", Operand::kMany},
    {"in_range", Operand::kBounds},
    {"has_entry", Operand::kEntry},
    {"has_all_entries", Operand::kEntries},
    {"has_any_entry", Operand::kEntries},
    {"has_prefix", Operand::kEntries},
    {"has_suffix", Operand::kEntries},
    {"contains", Operand::kEntries},
    {"matches", Operand::kText},
    {"length", Operand::kText},
};

bool is_ordered(Primitive primitive) {
  return primitive != Primitive::kNone && primitive != Primitive::kList &&
         primitive != Primitive::kMap && primitive != Primitive::kBoolean;
}

bool has_invalid_part(const Value& value) {
  return value.is_invalid() || std::ranges::any_of(value.items(), has_invalid_part) ||
         std::ranges::any_of(value.entries(), has_invalid_part, &Entry::value);
}

class Comparison {
 public:
  Comparison(const Value& call, const Comparisons& how) : call_(call), how_(how) {}

  Value typed(Operand operand) const {
    const std::span<const Value> sides = call_.arguments();
    const bool is_symmetric = operand == Operand::kSame || operand == Operand::kBound;
    const std::size_t read = is_symmetric && !sides[0].is_call() ? 1 : 0;
    const Schema* schema = schema_of(sides[read]);
    if (schema == nullptr || schema->type == nullptr || schema->type->is_invalid) return call_;
    const Type& type = *schema->type;
    if (operand == Operand::kText) return of_text(type);
    if (!is_ordered(type.primitive) && (operand == Operand::kBound || operand == Operand::kBounds))
      return refuse(fmt::format("an ordered type, which '{}' is not", type.name), call_.span());

    if (operand == Operand::kEntry || operand == Operand::kEntries)
      schema = entry_schema_of(*schema);
    const bool is_list = !is_symmetric && operand != Operand::kEntry;
    const auto each_of = [&](const Value& side, const std::function<Value(const Value&)>& change) {
      if (!is_list) return change(side);
      return side.is_list() ? map_children(side, change) : side;
    };
    std::array<Value, 2> both{sides[0], sides[1]};
    if (type.primitive == Primitive::kScalar)
      both.at(read) = compute_with_units(sides[read], type, how_.diags);
    Value& other = both.at(1 - read);
    other = each_of(other, [&](const Value& each) { return constant(each, schema); });
    if (has_invalid_part(other)) return Value::invalid();
    if (operand == Operand::kBounds && other.items().size() == 2 &&
        other.items()[1].text() != "UNBOUNDED" && compare(other.items()[0], other.items()[1]) > 0) {
      return refuse("its lower bound first", other.span());
    }
    if (type.primitive == Primitive::kTimestamp &&
        (is_symmetric || operand == Operand::kBounds || operand == Operand::kMany)) {
      both = {instant(both[0]), each_of(both[1], instant)};
    }
    return Value::call(call_.function(), both).at(call_.span());
  }

 private:
  static Value instant(const Value& side) {
    return Value::call(kInstantCall, {side}).at(side.span());
  }

  // Arithmetic keeps the units of a scalar that it reads.
  const Schema* schema_of(const Value& side) const {
    if (!side.is_call()) return nullptr;
    if (side.arguments().empty() || !is_arithmetic(side)) return how_.schema_of(side);
    for (const Value& argument : side.arguments()) {
      const Schema* schema = schema_of(argument);
      if (schema != nullptr && schema->type != nullptr &&
          schema->type->primitive == Primitive::kScalar)
        return schema;
    }
    return nullptr;
  }

  Value of_text(const Type& type) const {
    const bool measures = call_.function() == "length";
    if (measures && type.primitive == Primitive::kBytes)
      return Value::call(Symbol("decoded_length"), call_.arguments()).at(call_.span());
    const bool fits =
        type.primitive == Primitive::kString || type.primitive == Primitive::kBytes ||
        type.primitive == Primitive::kTimestamp ||
        (measures ? !is_ordered(type.primitive) : type.primitive == Primitive::kVersion);
    return fits ? call_ : refuse(fmt::format("another type than '{}'", type.name), call_.span());
  }

  Value constant(const Value& value, const Schema* schema) const {
    if (schema == nullptr || schema->type == nullptr || schema->type->is_invalid) return value;
    const Type& type = *schema->type;
    if (value.is_call() && type.primitive == Primitive::kScalar)
      return compute_with_units(value, type, how_.diags);
    if (value.is_call() || value.is_null() || type.primitive == Primitive::kRange ||
        value.text() == "UNBOUNDED") {
      return value;
    }
    if (type.primitive == Primitive::kNone) {
      if (value.is_map()) return fields(value, type);
      return type.properties.names().empty()
                 ? value
                 : refuse(fmt::format("a map, as '{}' is one", type.name), value.span());
    }
    if (type.primitive == Primitive::kList || type.primitive == Primitive::kMap) {
      return map_children(
          value, [&](const Value& each) { return constant(each, entry_schema_of(*schema)); });
    }
    if (type.primitive == Primitive::kScalar && value.is_number())
      return Value::quantity({value.as_number(), type.dimension, value.text()});
    if (type.primitive == Primitive::kInteger && value.is_number()) {
      warn_if_octal(value, {"this"}, how_.diags);
      return value;
    }
    const TypedScalar typed = type_scalar(value, type, false);
    const bool is_bent = how_.exact && typed.bent && type.primitive != Primitive::kScalar;
    return typed.value.is_set() && !is_bent ? typed.value
                                            : refuse(describe_values(type), value.span());
  }

  // The value that this is compared with has its defaults filled in too.
  Value fields(const Value& map, const Type& type) const {
    Value typed = map;
    for (const PropertyDef* def : type.properties) {
      if (const Entry* own = map.find(def->name)) {
        typed = with_entry(typed, {own->key, constant(own->value, &def->schema)});
      } else if (def->default_value.is_set()) {
        typed = with_entry(typed, {def->name, filled_default(*def)});
      }
    }
    return typed;
  }

  static Value filled_default(const PropertyDef& def) {
    Diagnostics with_its_definition;
    const Value value = Conformer{with_its_definition}.conform(def.default_value, def.schema, {});
    return value.is_invalid() ? def.default_value : value;
  }

  Value refuse(const std::string& needs, Span span) const {
    report_bad_constraint(call_.function().text(), needs, span, how_.diags);
    return Value::invalid();
  }

  const Value& call_;
  const Comparisons& how_;
};

const Operand* operand_of(const Value& call) {
  static const std::unordered_map<Symbol, Operand> kByName(std::begin(kComparisons),
                                                           std::end(kComparisons));
  const auto found = kByName.find(call.function());
  if (found == kByName.end()) return nullptr;
  return call.arguments().size() == (call.function() == "length" ? 1 : 2) ? &found->second
                                                                          : nullptr;
}

}  // namespace

Value Comparisons::type_call(const Value& call) const {
  const Operand* operand = operand_of(call);
  if (operand == nullptr) return call;
  const Value typed = Comparison(call, *this).typed(*operand);
  return typed.is_invalid() || !exact || check_operands(call, schema_of, diags) ? typed
                                                                                : Value::invalid();
}

Value Comparisons::type_all(const Value& condition) const {
  return rewrite_calls(condition, [this](const Value& call) {
    if (std::ranges::any_of(call.arguments(), &Value::is_invalid)) return Value::invalid();
    if (operand_of(call) != nullptr) return type_call(call);
    return !exact || check_operands(call, schema_of, diags) ? call : Value::invalid();
  });
}

Value type_validation(const Value& condition, const Schema& schema, bool exact,
                      Diagnostics& diags) {
  const auto schema_of = [&](const Value& call) {
    const Schema* part = call.is_call(kValueCall) ? &schema : nullptr;
    for (const Value& step : call.arguments()) {
      bool exists = true;
      if (part != nullptr) part = step_schema(*part, step, exists);
      if (exists) continue;
      report_bad_constraint("value", fmt::format("a part that the value has, not {}", step),
                            step.span(), diags);
    }
    return part;
  };
  return Comparisons{schema_of, diags, exact}.type_all(condition);
}

}  // namespace mantus::tosca

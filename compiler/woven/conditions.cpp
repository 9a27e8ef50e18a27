#include "compiler/woven/conditions.h"

#include "compiler/support/text.h"
#include "compiler/value/edit.h"

namespace mantus {
namespace {

struct Constraint {
  std::string_view function;
  std::string_view of_value;
  std::string_view of_length;
};

constexpr Constraint kConstraints[] = {
    {"equal", "equal", "length"},
    {"greater_than", "greater_than", ""},
    {"greater_or_equal", "greater_or_equal", "min_length"},
    {"less_than", "less_than", ""},
    {"less_or_equal", "less_or_equal", "max_length"},
    {"in_range", "in_range", ""},
    {"valid_values", "valid_values", ""},
    {"matches", "pattern", ""},
};

void add_constraints(const Value& validation, std::vector<Value>& constraints) {
  const std::span<const Value> arguments = validation.arguments();
  if (validation.function() == "and") {
    for (const Value& part : arguments) add_constraints(part, constraints);
    return;
  }
  if (arguments.size() != 2 || arguments[1].is_symbolic()) return;
  const bool of_length =
      arguments[0].function() == "length" && arguments[0].arguments().size() == 1;
  const Value& subject = of_length ? arguments[0].arguments()[0] : arguments[0];
  if (subject.function() != "value" || !subject.arguments().empty()) return;
  for (const Constraint& each : kConstraints) {
    const std::string_view name = of_length ? each.of_length : each.of_value;
    if (validation.function() != each.function || name.empty()) continue;
    Value operand = arguments[1];
    if (operand.is(Value::Kind::kQuantity) && is_digit(operand.text().back())) continue;
    // A 1.3 pattern has to match the whole text, where `matches` searches.
    if (name == "pattern" && !(operand.text().starts_with('^') && operand.text().ends_with('$')))
      operand = Value::string(fmt::format(".*(?:{}).*", operand.text()));
    constraints.push_back(Value::map({{name, operand}}));
  }
}

Value all_of(const std::vector<Value>& clauses) {
  return clauses.size() == 1 ? clauses.front() : Value::call(Symbol("and"), clauses);
}

// TOSCA 2.0 has no `in_range`.
Value as_comparisons(const Value& call) {
  const std::span<const Value> sides = call.arguments();
  if (call.function() != "in_range" || sides.size() != 2 || sides[1].items().size() != 2)
    return call;
  const std::span<const Value> bounds = sides[1].items();
  std::vector<Value> clauses{Value::call(Symbol("greater_or_equal"), {sides[0], bounds[0]})};
  if (bounds[1].text() != "UNBOUNDED")
    clauses.push_back(Value::call(Symbol("less_or_equal"), {sides[0], bounds[1]}));
  return all_of(clauses);
}

// The reader wraps the timestamps of a comparison in this call.
Value without_instants(const Value& call) {
  return call.function() == "instant" ? call.arguments().front() : call;
}

}  // namespace

Value constraints_of(const Schema& schema) {
  std::vector<Value> constraints;
  for (const Value& each : schema.validations)
    add_constraints(rewrite_calls(each, without_instants), constraints);
  return Value::list(constraints);
}

Value validation_of(const Schema& schema) {
  const bool is_range = schema.type != nullptr && schema.type->primitive == Primitive::kRange;
  std::vector<Value> clauses;
  for (const Value& each : schema.validations) {
    const Value plain = rewrite_calls(each, without_instants);
    if (plain.is_call()) clauses.push_back(is_range ? plain : rewrite_calls(plain, as_comparisons));
  }
  return clauses.empty() ? Value() : all_of(clauses);
}

}  // namespace mantus

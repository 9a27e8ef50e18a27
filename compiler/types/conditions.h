// Conditions on values: the constraints of TOSCA 1.x and the validation clauses of 2.0, in one
// form.
#pragma once

#include <functional>
#include <string>

#include "compiler/types/reader.h"

namespace mantus::tosca {

/// One constraint clause, such as `min_length: 2`, as a condition on the call `subject`.
/// Unset when there is nothing to check, and after a report.
Value read_constraint(const Entry& clause, const Value& subject, const Reader& reader);

/// The conditions of a definition, from its `constraints` or its `validation`.
std::vector<Value> read_conditions(const Value& body, const Reader& reader);

/// A condition of TOSCA 2.0. Unset when `clause` is absent, and after a report.
Value read_condition(const Value& clause, const Reader& reader);

/// Reports that the operator `name` needs another operand.
void report_bad_constraint(std::string_view name, const std::string& needs, Span span,
                           Diagnostics& diags);

/// A boolean; or something else when the condition reads the graph or an unset part of `value`.
Value judge(const Value& condition, const Value& value, Diagnostics& diags);

/// `length >= 8`, for messages.
std::string describe_condition(const Value& condition);

}  // namespace mantus::tosca

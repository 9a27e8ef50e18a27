// What the built-in functions take and give (section 10.2 of TOSCA 2.0), for the calls that cannot
// be computed yet. Whatever has no known type fits everywhere.
#pragma once

#include <functional>

#include "compiler/model/types.h"

namespace mantus {
class Diagnostics;
}

namespace mantus::tosca {

/// The schema of what a call reads. Null when it is not known.
using SchemaOf = std::function<const Schema*(const Value&)>;

/// Reports an argument of `call` that is of a type which its function does not take.
bool check_operands(const Value& call, const SchemaOf& schema_of, Diagnostics& diags);

/// False when `call` is of a built-in function that never gives such a value.
bool may_give(const Value& call, Primitive primitive);

/// Whether `call` gives a number or a scalar, as its arguments are.
bool is_arithmetic(const Value& call);

/// Whether `call` is arithmetic on a text such as `2 kB`, which needs a type to have a meaning.
bool needs_units(const Value& call);

/// `call`, computed as far as it can be with its texts read in the units of the scalar `type`.
/// Invalid after a report.
Value compute_with_units(const Value& call, const Type& type, Diagnostics& diags);

}  // namespace mantus::tosca

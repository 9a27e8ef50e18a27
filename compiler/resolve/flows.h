// In TOSCA 2.0, a value that is only known later still has to be of the type that takes it.
#pragma once

#include "compiler/model/topology.h"
#include "compiler/types/conform.h"
#include "compiler/types/function_types.h"

namespace mantus::tosca {

/// Whether a value of the one schema can be a value of the other, as far as their types tell.
bool can_flow(const Schema& from, const Schema& to);

/// Reports a bound `value` whose calls take or give the wrong types.
bool check_flow(const Value& value, const Schema& wanted, const Subject& subject,
                const SchemaOf& schema_of, Diagnostics& diags);

/// Reports an `output` that the attribute, to which it is mapped at `span`, cannot hold. Either may
/// be null.
void check_output(const PropertyDef* output, const Schema* attribute, Span span,
                  Diagnostics& diags);

/// Reports a call of a file's own function, when none of its signatures gives such a value.
void check_result(const Value& call, const Schema& wanted, const Subject& subject,
                  const Reader& reader);

}  // namespace mantus::tosca

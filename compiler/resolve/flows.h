// In TOSCA 2.0, a value that is only known later still has to be of the type that takes it.
#pragma once

#include "compiler/model/topology.h"
#include "compiler/types/conform.h"

namespace mantus::tosca {

/// Whether a value of the one schema can be a value of the other, as far as their types tell.
bool can_flow(const Schema& from, const Schema& to);

/// Reports a bound `value` whose calls take or give the wrong types.
bool check_flow(const Value& value, const Schema& wanted, const Subject& subject,
                const Topology& topology, Diagnostics& diags);

/// Reports a function that gives no value of `subject`'s type.
void report_wrong_result(const Value& call, const Type& type, const Subject& subject,
                         Diagnostics& diags);

}  // namespace mantus::tosca

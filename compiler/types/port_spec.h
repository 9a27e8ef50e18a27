// What the Simple Profile says of a PortSpec in prose, since no constraint can.
#pragma once

#include "compiler/types/conform.h"

namespace mantus::tosca {

/// True for a value of any other type. False after a report.
bool keeps_port_rules(const Value& value, const Type& type, const Subject& subject,
                      Diagnostics& diags);

}  // namespace mantus::tosca

// Numbers whose zeros may mean more to their author than to YAML 1.2.
#pragma once

#include "compiler/types/conform.h"

namespace mantus::tosca {

/// YAML 1.1, which many TOSCA tools read, takes 0755 for 493. YAML 1.2 takes it for 755.
void warn_if_octal(const Value& value, const Subject& subject, Diagnostics& diags);

/// For a value with no type, which YAML alone reads: `1.10` and `007` may be meant as texts.
void warn_of_lost_zeros(const Value& value, const Subject& subject, Diagnostics& diags);

}  // namespace mantus::tosca

// A type of TOSCA 2.0 may only read from SELF what it has, even when no template is of that type.
#pragma once

#include "compiler/types/reader.h"

namespace mantus::tosca {

/// Checks the calls in the node types and relationship types that the file `root` defines.
void check_type_reads(const Value& root, const Reader& reader);

}  // namespace mantus::tosca

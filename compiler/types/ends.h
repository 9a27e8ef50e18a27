#pragma once

#include "compiler/types/reader.h"

namespace mantus::tosca {

/// Reports a requirement of `source` that nothing could ever fulfil, because its relationship and
/// its capability rule out each other or one of the two nodes. Each may still be of a derived type.
void check_ends(const RequirementDef& requirement, const Type& source, Diagnostics& diags);

}  // namespace mantus::tosca

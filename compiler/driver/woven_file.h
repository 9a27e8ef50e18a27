// From a compilation to a woven file: its graph as TOSCA, and a journal of all that it was made
// from.
#pragma once

#include <string>

#include "compiler/driver/pipeline.h"

namespace mantus {

/// The woven file of a compilation that has succeeded for one target, or for none.
std::string print_woven_file(Compilation& compilation, Diagnostics& diags);

}  // namespace mantus

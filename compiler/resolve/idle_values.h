#pragma once

#include "compiler/resolve/editing.h"

namespace mantus::tosca {

/// Checks the calls and paths that reach no target: `editing.idle_values`, the defaults and
/// conditions of inputs, and the outputs of relationships' operations. Needs all nodes and edges.
void check_idle_values(Editing& editing);

}  // namespace mantus::tosca

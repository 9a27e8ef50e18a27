#pragma once

#include "compiler/support/symbol.h"

namespace mantus {
struct Lowering;
}

namespace mantus::cloudformation {

/// The setting of the stack that holds the region which a policy names.
inline const Symbol kRegionSetting{"region"};

/// Notes in the stack's settings what the emitter has to know of the TOSCA graph: the region, and
/// the nested stack of each node that has one.
///
/// A resource that changes its stack is replaced, so only a server's own metadata `mantus.stack`
/// puts it into a nested one, and never the size of the template. What has no server stays at the
/// top.
void note_boundaries(Lowering& lowering);

}  // namespace mantus::cloudformation

#pragma once

#include "compiler/support/symbol.h"

namespace mantus {
struct Lowering;
}

namespace mantus::cloudformation {

/// Settings of the stack: the region that a policy names, and each node's nested stack by its name.
inline const Symbol kRegionSetting{"region"};
inline const Symbol kHomesSetting{"homes"};
/// For a rule between two servers, the nested stack of the one that it protects.
inline const Symbol kOtherHomesSetting{"other_homes"};

/// Notes in the stack's settings what the emitter has to know of the TOSCA graph.
///
/// A node's nested stack follows from that node alone: it is its server's TOSCA group, or else the
/// node that its server was fused into, or else that server. What has no server stays at the top.
void note_boundaries(Lowering& lowering);

}  // namespace mantus::cloudformation

// An edge ends at a capability, whose values say how to reach it. When a node is interposed, the
// anchor's reads of those values move with the edge:
//
//   app -> db.api, reading db.api.port    becomes    app -> proxy.api, reading proxy.api.port
//
// This is done once, on the woven graph, so that a chain of interposed nodes gives the nearest.
#pragma once

#include <span>

#include "compiler/model/topology.h"
#include "compiler/weave/report.h"

namespace mantus {

class Diagnostics;

/// Warns of each read of the old target's machine address, with which the anchor would pass the new
/// node by.
void follow_interposed(Topology& topology, std::span<const AspectReport> reports,
                       Diagnostics& diags);

}  // namespace mantus

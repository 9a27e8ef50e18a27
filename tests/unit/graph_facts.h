// All that weaving can change in a graph, as sorted lines, so that two graphs compare as text:
//
//   web is tosca.nodes.Compute, caused by []
//   app host -> web
#pragma once

#include <string>

#include "compiler/model/topology.h"

namespace mantus::test {

/// Each line follows a line break.
std::string facts_of(const Topology& graph);

}  // namespace mantus::test

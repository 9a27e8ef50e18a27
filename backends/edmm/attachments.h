// The files that lie beside an EDMM model: operations' scripts, and artifacts.
#pragma once

#include "backends/edmm/properties.h"

namespace mantus {

class Embedder;

namespace edmm {

/// Writes the scripts of a node or an edge, and gives their paths by operation, or an unset value.
/// What they need at deploy time joins `properties`, those of the node or of the edge's source.
Value write_operations(const Entity& owner, Properties& properties, Embedder& embedder,
                       Lowering& lowering);

/// Copies each file of the project that no script places, and gives the component's `artifacts`, or
/// an unset value. An image or a URL is only named.
Value write_artifacts(const Node& node, Embedder& embedder, Lowering& lowering);

}  // namespace edmm
}  // namespace mantus

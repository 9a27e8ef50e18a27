// TOSCA 2.0 maps a requirement to a node with the `select` directive, which stands for its target.
#pragma once

#include "compiler/model/entity.h"

namespace mantus {

struct Instance;

/// Lets the targets of the abstract node's requirements take the places of such nodes.
void fill_selected(Instance& instance);

/// The node outside is the user's, and a template only chooses it. Reports all else that the
/// template says of it. The template's other nodes have to be in the graph.
void refuse_changes_to_selected(Instance& instance);

/// The same for a value of the abstract node that a mapping leads to such a node.
void refuse_change_to_selected(const Assignment& mapped, NodeId selected, Instance& instance);

}  // namespace mantus

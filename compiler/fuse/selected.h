// TOSCA 2.0 maps a requirement to a node with the `select` directive, which stands for its target.
#pragma once

namespace mantus {

struct Instance;

/// Lets the targets of the abstract node's requirements take the places of such nodes.
void fill_selected(Instance& instance);

/// The node outside is the user's, and a template only chooses it. Reports all else that the
/// template says of it. The template's other nodes have to be in the graph.
void refuse_changes_to_selected(Instance& instance);

}  // namespace mantus

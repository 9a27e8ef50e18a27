// A property that any candidate takes for a secret is one, whichever candidate wins and even when
// none does. Otherwise one target's build, or a run with no target, would show what another hides.
#pragma once

#include <cstdint>

namespace mantus {

class Diagnostics;
class Substitutions;
class Topology;

/// Marks those of the abstract nodes from `first_node` on, and what flows into them.
void mark_secret_properties(Topology& topology, std::uint32_t first_node,
                            Substitutions& substitutions, Diagnostics& diags);

}  // namespace mantus

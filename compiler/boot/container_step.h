// Starts a container on its server. Private to this folder.
#pragma once

#include "compiler/boot/words.h"
#include "compiler/container/port_claims.h"

namespace mantus {

/// The lines that put the container's files in place and run it.
Value container_lines(const Node& node, const BootHooks& hooks, const Topology& topology,
                      Words& words, ShellHelpers& helpers, containers::PortClaims& ports,
                      Diagnostics& diags);

}  // namespace mantus

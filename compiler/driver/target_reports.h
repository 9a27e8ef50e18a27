// Joins what the passes of several targets have reported.
#pragma once

#include <span>

#include "compiler/model/target.h"

namespace mantus {

class Diagnostics;

/// Moves `reports`, one for each of `targets`, to `diags`. An error that only some of the targets
/// have says which. A property that several leave unread gets the same words from each, naming them
/// all, so that one warning is left once repeats are dropped.
void merge_target_reports(std::span<Diagnostics> reports, std::span<const TargetId> targets,
                          Diagnostics& diags);

}  // namespace mantus

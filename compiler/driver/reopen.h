// From a woven file back to the job that made it.
#pragma once

#include <span>
#include <string>

#include "compiler/driver/pipeline.h"

namespace mantus {

/// If the job's file is woven, turns the job into that of its journal, plus what it asked for
/// itself. The journal's files appear under the woven file's path. Returns whether it was woven.
bool reopen_woven(Job& job, Files& files, Diagnostics& diags);

/// Takes aspects out of a reopened job, with the settings that nothing needs any more. None stands
/// for all of them.
void take_out_aspects(Job& job, std::span<const std::string> names, Files& files,
                      Diagnostics& diags);

/// For a reopened job: reports output that holds the stand-in for a secret. That happens where no
/// type marks the place as secret, as in a native field.
void report_lost_secrets(const Compilation& compilation, Diagnostics& diags);

}  // namespace mantus

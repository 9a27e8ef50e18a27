// Tells, after a build over an earlier one, which servers and data deploying it would cost.
#pragma once

#include <span>
#include <string_view>

#include "compiler/output/output_file.h"

namespace mantus {

class Diagnostics;
class Value;

/// `earlier` has the old text of each file of `folder` that the build changed, added or removed.
/// `settings` are the target's.
void report_losses(std::string_view folder, std::span<const OutputFile> files,
                   std::span<const OutputFile> earlier, const Value& settings, Diagnostics& diags);

}  // namespace mantus

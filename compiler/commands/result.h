// What the commands that print or write a result share.
#pragma once

#include <string>

#include "compiler/driver/pipeline.h"

namespace mantus {

/// The job on `file`, cut to its first target if it has any; `others` gets the rest. Nothing after
/// a report.
std::optional<Job> make_job_for_one_target(const Options& options, std::string_view file, Run& run,
                                           std::vector<Symbol>* others = nullptr);

/// Null after a report. A result whose checks failed is still given.
const TargetResult* compile_for_one_target(Job job, Goal goal, Run& run);

/// Moves each target's files out of its result.
std::vector<OutputFolder> take_folders(Compilation& compilation);

/// Whether Mantus may write to `path`. A checkout could hold a link of that name, to anywhere.
bool expect_own_place(std::string_view path, Run& run);

/// Sends `text` to the file of `-o`, or else to standard output.
void deliver(std::string text, const Options& options, Run& run);

}  // namespace mantus

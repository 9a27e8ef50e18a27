// Writing is all or nothing, and touches only files that Mantus wrote and nobody has changed.
#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "compiler/output/output_file.h"

namespace mantus {

class Diagnostics;

/// Is shown the text that the changed and removed files of the folder with this index have now.
/// That is empty for a new file, and there are none on a first build. False stops the writing.
using Approval = std::function<bool(std::size_t folder, std::span<const OutputFile> earlier)>;

/// Brings each folder under `root` up to date, and removes the files that it no longer needs. The
/// files of `beside` have paths of their own, and are written with the others.
/// After a report of a failure, or a refusal, all is as it was. Builds into one root take turns.
bool write_output(std::string_view root, std::span<const OutputFolder> folders,
                  std::span<const OutputFile> beside, const Approval& approves, Diagnostics& diags);

/// Replaces one file that the user named, whole or not at all.
bool write_file(std::string_view path, std::string_view text, Diagnostics& diags);

/// Writes files at their own paths, making folders as needed: all of them, or none.
bool write_files(std::span<const OutputFile> files, Diagnostics& diags);

}  // namespace mantus

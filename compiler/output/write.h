// Writing is all or nothing, and touches only files that Mantus wrote and nobody has changed.
#pragma once

#include <span>
#include <string_view>

#include "compiler/output/output_file.h"

namespace mantus {

class Diagnostics;

/// Brings each folder under `root` up to date, and removes the files that it no longer needs.
/// After a report of a failure, all is as it was. Builds into one root take turns.
/// For each folder, `earlier` gets the text that its changed and removed files had.
bool write_output(std::string_view root, std::span<const OutputFolder> folders, Diagnostics& diags,
                  std::vector<std::vector<OutputFile>>* earlier = nullptr);

/// Replaces one file that the user named, whole or not at all.
bool write_file(std::string_view path, std::string_view text, Diagnostics& diags);

/// Writes files at their own paths, making folders as needed: all of them, or none.
bool write_files(std::span<const OutputFile> files, Diagnostics& diags);

}  // namespace mantus

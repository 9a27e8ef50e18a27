// Compares what an output folder holds with what it should hold.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "compiler/output/manifest.h"
#include "compiler/output/output_file.h"

namespace mantus {

class Diagnostics;

struct FolderUpdate {
  std::filesystem::path folder;
  std::vector<const OutputFile*> changed;
  std::vector<std::string> stale;  ///< Mantus's own files that this build no longer has.
  /// The old text of the changed and the stale files, empty for a new one. None on a first build.
  std::vector<OutputFile> earlier;
  Manifest before;
  Manifest during;  ///< `before` and `after` together.
  Manifest after;
};

/// Nothing, after a report, when the update would change a file that is not Mantus's own.
/// Throws `std::filesystem::filesystem_error`, as the next one does.
std::optional<FolderUpdate> plan_update(const std::filesystem::path& root,
                                        const OutputFolder& wanted, Diagnostics& diags);

void remove_with_empty_folders(const std::filesystem::path& folder,
                               const std::filesystem::path& path);

}  // namespace mantus

// Keeps a build from replacing what the last one may have deployed.
//
// It knows the last build from the output folder. CI often has none, so a project also keeps an
// inventory for each stage and target in `mantus_built/`, which is committed as a lock file is.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "compiler/output/output_file.h"

namespace mantus {

struct Compilation;
struct Options;
struct Run;

class ReplacementGuard {
 public:
  /// `folders` has the files of each of the compilation's results.
  ReplacementGuard(const Compilation& compilation, std::span<const OutputFolder> folders,
                   const Options& options, Run& run)
      : compilation_(compilation),
        folders_(folders),
        options_(options),
        run_(run),
        inventories_(folders.size()) {}

  /// Reports what the build loses against the project's inventories, and gives those to be written.
  std::vector<OutputFile> check_project();

  /// The `Approval` of `write_output`. False after a report.
  bool check_folder(std::size_t index, std::span<const OutputFile> earlier);

 private:
  bool keeps_inventories(const std::string& folder) const;
  const std::string& inventory(std::size_t index);
  /// `file` is the project's inventory, or empty for one that was taken of the output folder.
  bool compare(std::size_t index, std::string_view earlier, std::string_view file);

  const Compilation& compilation_;
  std::span<const OutputFolder> folders_;
  const Options& options_;
  Run& run_;
  std::vector<std::string> inventories_;  // Each is empty until it is needed.
};

}  // namespace mantus

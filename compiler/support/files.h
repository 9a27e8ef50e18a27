// One way to read files, whether they are on disk, in the binary or in an archive held in memory.
// Paths are plain strings with `/`, relative to the working directory or absolute.
#pragma once

#include <cstddef>
#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/support/boundary.h"
#include "compiler/support/source.h"

namespace mantus {

class Diagnostics;

/// The built-in library's root: `<mantus>/stdlib/...`, `<mantus>/aspects/...`,
/// `<mantus>/backends/...`.
inline constexpr std::string_view kBuiltinRoot = "<mantus>";
inline constexpr std::string_view kAspectExtension = ".tml";
inline constexpr std::size_t kLargestFile = std::size_t{64} * 1024 * 1024;

struct MemoryFile {
  std::string_view path;
  std::string_view bytes;
  std::string_view packed_yaml;  ///< For a built-in YAML file, its tree, made when Mantus is built.
};

/// Thread-safe.
class Files {
 public:
  /// Makes each file appear at its path. Their text has to be in the arena or in the binary.
  void mount(std::span<const MemoryFile> files);
  const MemoryFile* in_memory(std::string_view path) const;

  bool is_file(std::string_view path) const;
  bool is_folder(std::string_view path) const;

  /// The paths of all files under `folder`, at any depth, sorted. Skips hidden entries.
  std::vector<std::string> list(std::string_view folder) const;

  /// A file's bytes. A fault is reported at `wanted_at`: as an error in the input when that is
  /// known, and otherwise as an I/O failure.
  std::optional<std::string_view> read_bytes(std::string_view path, Span wanted_at,
                                             Diagnostics& diags) const;

  /// A UTF-8 file, without a byte order mark and with `\n` line ends, added to the sources.
  /// It refuses one that may not be quoted.
  const SourceFile* read_text(std::string_view path, Span wanted_at, Diagnostics& diags);

  /// Messages quote the lines of a source. So a file beyond the boundary can be one only if it is
  /// plainly meant for Mantus: a TOSCA file or an aspect, and not `~/.netrc` or a device.
  bool may_quote(std::string_view path) const;

  Boundary& boundary() { return boundary_; }
  const Boundary& boundary() const { return boundary_; }
  SourceManager& sources() { return sources_; }
  const SourceManager& sources() const { return sources_; }

 private:
  mutable std::mutex mutex_;
  std::map<std::string_view, MemoryFile> mounted_;
  Boundary boundary_;
  SourceManager sources_;
};

/// `relative` as seen from `folder`, without `.` and inner `..`. An absolute path stays itself.
std::string join_path(std::string_view folder, std::string_view relative);
/// `a/b` for `a/b/c.yaml`, and `.` for `c.yaml`.
std::string_view folder_of(std::string_view path);
std::string_view file_name_of(std::string_view path);
/// Whether a path that `join_path` has tidied starts outside the folder that it is seen from.
inline bool leaves_folder(std::string_view path) {
  return path.starts_with('/') || path.starts_with("../") || path == "..";
}
/// What follows `folder` in `path`, when both are tidied and the path is spelt as lying in it.
std::optional<std::string_view> path_below(std::string_view path, std::string_view folder);
inline bool is_yaml_file(std::string_view path) {
  return path.ends_with(".yaml") || path.ends_with(".yml");
}
inline bool is_builtin(std::string_view path) { return path.starts_with(kBuiltinRoot); }

}  // namespace mantus

// Reading files that go into the output. A template from elsewhere must not be able to copy
// `~/.ssh/id_rsa` into user data, by a path or by a link.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/boot/script_text.h"
#include "compiler/support/source.h"

namespace mantus {

class Diagnostics;
class Files;

/// The files of a function's folder, sorted. Empty when it cannot be read.
/// Hidden files, such as `.env` and `.git`, stay at home, except among installed packages. A link
/// to a folder is listed as if it were a file, so that it is refused and not lost.
std::vector<std::string> code_files(const std::string& folder, const Files& files);

class Embedder {
 public:
  /// `folders` are the template's and the libraries. The working directory counts too, and so does
  /// an aspect's folder for the files that it names. None counts beyond the boundary of `files`.
  Embedder(const Files& files, std::vector<std::string> folders)
      : files_(&files), folders_(std::move(folders)) {}

  /// The bytes of a file whose real path lies in one of the folders, or that is built in or comes
  /// from an archive. Nothing after a report at `named_at`.
  std::optional<std::string_view> read(std::string_view path, Span named_at, Diagnostics& diags);

  const Files& files() const { return *files_; }

  ScriptTexts scripts;

 private:
  bool is_allowed(std::string_view path, Span named_at) const;

  const Files* files_;
  std::vector<std::string> folders_;
  // By path, and the file that names it.
  std::map<std::pair<std::string, const SourceFile*>, std::string_view> read_;
};

}  // namespace mantus

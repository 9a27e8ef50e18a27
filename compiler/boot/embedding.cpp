#include "compiler/boot/embedding.h"

#include <algorithm>
#include <filesystem>

#include "compiler/support/diagnostics.h"
#include "compiler/support/files.h"
#include "compiler/support/real_path.h"

namespace mantus {
namespace {

namespace fs = std::filesystem;

constexpr Error<std::string_view> kOutside{
    "file-outside-project", "'{}' lies outside the project, so it is not copied into the output"};

constexpr std::array kPackageFolders{"/node_modules/", "/.python_packages/", "/.azurefunctions/"};

}  // namespace

std::vector<std::string> code_files(const std::string& folder, const Files& files) {
  std::error_code error;
  fs::recursive_directory_iterator entry(folder, error);
  if (error) return files.list(folder);  // It is built in, or in an archive.
  std::vector<std::string> paths;
  for (; !error && entry != fs::recursive_directory_iterator(); entry.increment(error)) {
    const std::string inside =
        '/' + entry->path().lexically_relative(folder).generic_string() + '/';
    const auto lies_in = [&](std::string_view packages) {
      return inside.find(packages) != std::string_view::npos;
    };
    if (entry->path().filename().string().starts_with('.') &&
        std::ranges::none_of(kPackageFolders, lies_in)) {
      entry.disable_recursion_pending();
    } else if (entry->is_symlink(error) || entry->is_regular_file(error)) {
      paths.push_back(entry->path().lexically_normal().generic_string());
    }
  }
  if (error) return {};
  std::ranges::sort(paths);
  return paths;
}

bool Embedder::is_allowed(std::string_view path, Span named_at) const {
  if (files_->in_memory(path) != nullptr) return true;
  std::error_code missing;
  // Reading a file that is not there gives the better message.
  if (!fs::exists(path, missing)) return true;
  const auto holds = [&](std::string_view folder) { return lies_under(path, folder); };
  if (holds(".")) return true;
  // A stranger's file can name an aspect or a library, but cannot widen the project by that.
  if (!files_->boundary().holds(path)) return false;
  if (std::ranges::any_of(folders_, holds)) return true;
  if (!named_at.known()) return false;
  const std::string& namer = files_->sources().file(named_at).path;
  return namer.ends_with(kAspectExtension) && holds(folder_of(namer));
}

std::optional<std::string_view> Embedder::read(std::string_view path, Span named_at,
                                               Diagnostics& diags) {
  std::pair key(std::string(path), named_at.known() ? &files_->sources().file(named_at) : nullptr);
  if (const auto found = read_.find(key); found != read_.end()) return found->second;
  if (!is_allowed(path, named_at)) {
    diags.report(kOutside, named_at, path)
        .help("move it under the template's folder, or name its folder with -L");
    return std::nullopt;
  }
  const std::optional<std::string_view> bytes = files_->read_bytes(path, named_at, diags);
  if (bytes) read_.emplace(std::move(key), *bytes);
  return bytes;
}

}  // namespace mantus

#include "compiler/output/write.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <filesystem>

#include "compiler/output/folder_update.h"
#include "compiler/output/staging.h"
#include "compiler/support/diagnostics.h"
#include "compiler/support/held_signals.h"

namespace mantus {
namespace {

namespace fs = std::filesystem;

constexpr Failure<std::string, std::string> kUnwritable{"unwritable-output",
                                                        "cannot write '{}': {}"};

// While it lives, other builds wait for the folder.
class Turn {
 public:
  explicit Turn(const fs::path& folder) : folder_(open(folder.c_str(), O_RDONLY | O_CLOEXEC)) {
    flock(folder_, LOCK_EX);
  }
  ~Turn() { close(folder_); }
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;

 private:
  int folder_;
};

bool update_folders(const fs::path& root, std::span<const OutputFolder> folders,
                    std::span<const OutputFile> beside, const Approval& approves,
                    Diagnostics& diags) {
  fs::create_directories(root);
  const Turn turn(root);
  const HeldSignals held;  // Ctrl-C can end the wait for a turn, but not the writing.
  std::vector<FolderUpdate> updates;
  for (const OutputFolder& folder : folders) {
    std::optional<FolderUpdate> update = plan_update(root, folder, diags);
    if (update) updates.push_back(std::move(*update));
  }
  if (updates.size() != folders.size()) return false;
  bool is_approved = true;
  for (std::size_t i = 0; i < updates.size(); ++i)
    is_approved = approves(i, updates[i].earlier) && is_approved;
  if (!is_approved) return false;

  Staging files;
  Staging claims;
  for (const FolderUpdate& update : updates) {
    for (const OutputFile* file : update.changed) files.add(update.folder / file->path, file->text);
    if (update.during != update.before) {
      claims.add(update.folder / kManifestName, print_manifest(update.during));
    }
  }
  for (const OutputFile& file : beside) files.add(file.path, file.text);
  // Old and new contents are both claimed first, so the next build can go on after a kill.
  claims.commit();
  files.commit();
  for (const FolderUpdate& update : updates) {
    for (const std::string& path : update.stale) remove_with_empty_folders(update.folder, path);
    if (update.after != update.during) {
      claims.add(update.folder / kManifestName, print_manifest(update.after));
    }
  }
  claims.commit();
  return true;
}

bool report_unwritable(const fs::filesystem_error& error, Diagnostics& diags) {
  const fs::path& place = error.path2().empty() ? error.path1() : error.path2();
  diags.report(kUnwritable, {}, place.string(), error.code().message())
      .help("check the permissions and the free space, or name another place with -o");
  return false;
}

}  // namespace

bool write_output(std::string_view root, std::span<const OutputFolder> folders,
                  std::span<const OutputFile> beside, const Approval& approves,
                  Diagnostics& diags) {
  try {
    return update_folders(root, folders, beside, approves, diags);
  } catch (const fs::filesystem_error& error) {
    return report_unwritable(error, diags);
  }
}

bool write_files(std::span<const OutputFile> files, Diagnostics& diags) {
  try {
    Staging staging;
    for (const OutputFile& file : files) staging.add(file.path, file.text);
    staging.commit();
    return true;
  } catch (const fs::filesystem_error& error) {
    return report_unwritable(error, diags);
  }
}

bool write_file(std::string_view path, std::string_view text, Diagnostics& diags) {
  try {
    // Renaming over a device or a folder would replace it, and not write to it.
    if (fs::exists(path) && !fs::is_regular_file(path)) {
      diags.report(kUnwritable, {}, std::string(path), "it is not a regular file")
          .help("name a file, or leave out -o to print");
      return false;
    }
    Staging staging;
    staging.add(fs::is_symlink(path) ? fs::weakly_canonical(path) : fs::path(path), text);
    staging.commit();
    return true;
  } catch (const fs::filesystem_error& error) {
    return report_unwritable(error, diags);
  }
}

}  // namespace mantus

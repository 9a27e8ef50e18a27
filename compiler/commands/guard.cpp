#include "compiler/commands/guard.h"

#include <algorithm>
#include <filesystem>

#include "compiler/commands/result.h"
#include "compiler/diff/inventory.h"
#include "compiler/diff/losses.h"
#include "compiler/diff/printed.h"
#include "compiler/driver/options.h"
#include "compiler/driver/pipeline.h"
#include "compiler/driver/run.h"
#include "compiler/support/parallel.h"
#include "compiler/support/real_path.h"
#include "compiler/support/text.h"

namespace mantus {
namespace {

constexpr Failure<std::string_view> kBadInventory{
    "unreadable-inventory", "'{}' is damaged, or comes from a later version of Mantus"};
constexpr Failure<std::string_view> kMergeConflict{"unreadable-inventory",
                                                   "'{}' holds a merge conflict"};

PrintedFiles printed(std::span<const OutputFile> files, PrintedFiles others = {}) {
  for (const OutputFile& file : files) others[file.path] = file.text;
  return others;
}

}  // namespace

// A build into a place outside the project, or one that -o names, may be a mere trial. It is held
// against the inventories, and leaves them as they are.
bool ReplacementGuard::keeps_inventories(const std::string& folder) const {
  if (options_.command != "build" || !options_.output.empty()) return false;
  if (run_.files.is_folder(folder)) return true;
  const std::string_view home = folder_of(folder);
  std::error_code absent;
  return lies_under(compilation_.job.output, home) &&
         std::filesystem::exists(join_path(Boundary().add_checkout_of(home), ".git"), absent);
}

std::vector<OutputFile> ReplacementGuard::check_project() {
  const Job& job = compilation_.job;
  std::vector<OutputFile> changed;
  if (job.project.empty()) return changed;
  const std::string folder = job.project.substr(0, job.project.rfind('.')) + "_built";
  const bool keeps = keeps_inventories(folder);
  const std::string stage = job.stage.empty() ? "" : replace_all(job.stage, "/", "%2F") + ".";
  for (std::size_t i = 0; i < folders_.size(); ++i) {
    const std::string path = join_path(folder, stage + folders_[i].name);
    const bool is_there = run_.files.is_file(path);
    if ((!is_there && !keeps) || !expect_own_place(path, run_)) continue;
    // A checkout on Windows changes the line ends.
    const std::string earlier =
        is_there
            ? replace_all(run_.files.read_bytes(path, {}, run_.diags).value_or(""), "\r\n", "\n")
            : std::string(kInventoryHeader);
    if (run_.timings.run("inventory", [&] { return earlier == inventory(i); })) continue;
    if (is_there) compare(i, earlier, path);
    if (keeps) changed.push_back({path, inventory(i)});
  }
  return changed;
}

bool ReplacementGuard::check_folder(std::size_t index, std::span<const OutputFile> earlier) {
  if (earlier.empty()) return true;
  const Value& settings = compilation_.results[index].stack.settings;
  std::string before;
  parallel_if(std::ranges::any_of(earlier, &OutputFile::is_large), 2, [&](std::size_t job) {
    if (job == 0) {
      inventory(index);
    } else {
      before = take_inventory(printed(earlier, printed(folders_[index].files)), settings);
    }
  });
  return compare(index, before, "");
}

const std::string& ReplacementGuard::inventory(std::size_t index) {
  if (inventories_[index].empty())
    inventories_[index] =
        take_inventory(printed(folders_[index].files), compilation_.results[index].stack.settings);
  return inventories_[index];
}

bool ReplacementGuard::compare(std::size_t index, std::string_view earlier, std::string_view file) {
  if (earlier == inventory(index)) return true;
  const std::size_t errors_before = run_.diags.error_count();
  const Stack& stack = compilation_.results[index].stack;
  const std::optional<Stack> before = read_inventory(earlier, stack.settings);
  const std::optional<Stack> now = read_inventory(inventory(index), stack.settings);
  if (before && now) {
    const std::string folder = join_path(compilation_.job.output, folders_[index].name);
    report_losses(*before, *now, {folder, stack, options_.replaced, !file.empty()}, run_.diags);
  } else if (earlier.find("\n<<<<<<<") != std::string_view::npos) {
    run_.diags.report(kMergeConflict, {}, file)
        .help("keep the side that is deployed, as with 'git checkout --theirs', and build again");
  } else {
    run_.diags.report(kBadInventory, {}, file)
        .help(
            "restore it from version control; or delete it, and the next build is taken for the "
            "first");
  }
  return run_.diags.error_count() == errors_before;
}

}  // namespace mantus

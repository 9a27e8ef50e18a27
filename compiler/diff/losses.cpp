#include "compiler/diff/losses.h"

#include <algorithm>

#include "compiler/diff/printed.h"
#include "compiler/diff/stacks.h"
#include "compiler/support/diagnostics.h"

namespace mantus {
namespace {

using Kind = Difference::Kind;

constexpr Warning<std::string_view, std::string> kLoses{
    "replaces-resource", "deploying {}/ over the build that it held before {}"};

constexpr std::size_t kMostShown = 10;

std::string describe(const Difference& loss) {
  if (loss.kind == Kind::kRemoved) return fmt::format("deletes {} '{}'", loss.role, loss.name);
  const FieldChange& cause = *std::ranges::find_if(loss.fields, &FieldChange::replaces);
  const bool is_passed_on = cause.before == cause.after;
  return fmt::format("replaces {} '{}': its {} changes{}", loss.role, loss.name, cause.field,
                     is_passed_on ? ", as " + cause.remark : "");
}

// The commonest surprise, since the edit names none of the servers that it moves.
bool moves_default_network(std::span<const Difference> all) {
  return std::ranges::any_of(all, [](const Difference& each) {
    const std::string_view name = each.name.text();
    return (each.kind == Kind::kAdded || each.kind == Kind::kRemoved) &&
           std::ranges::any_of(std::array{"implied.network", "implied_network", "ImpliedNetwork"},
                               [&](const char* id) { return name.find(id) != name.npos; });
  });
}

}  // namespace

void report_losses(std::string_view folder, std::span<const OutputFile> files,
                   std::span<const OutputFile> earlier, const Value& settings, Diagnostics& diags) {
  if (earlier.empty()) return;
  PrintedFiles now;
  for (const OutputFile& file : files) now[file.path] = file.text;
  PrintedFiles before = now;
  for (const OutputFile& file : earlier) before[file.path] = file.text;

  std::vector<Difference> losses =
      compare_stacks(read_printed(before, settings), read_printed(now, settings), {});
  const bool moves = moves_default_network(losses);
  std::erase_if(losses, [](const Difference& each) {
    return each.role.empty() || each.kind == Kind::kAdded || each.kind == Kind::kChanged;
  });
  if (losses.empty()) return;

  Diagnostic& warning = diags.report(
      kLoses, {}, folder,
      losses.size() == 1 ? describe(losses[0])
                         : fmt::format("replaces or deletes {} resources", losses.size()));
  for (std::size_t i = 0; losses.size() > 1 && i < std::min(losses.size(), kMostShown); ++i)
    warning.note({}, describe(losses[i]));
  if (losses.size() > kMostShown)
    warning.note({}, fmt::format("and {} more", losses.size() - kMostShown));
  const bool deletes = std::ranges::count(losses, Kind::kRemoved, &Difference::kind) != 0;
  warning.help(deletes
                   ? "to rename a node and keep it, put its old name in the metadata 'mantus.id'"
               : moves ? "if a new network moved servers that have no port, give it the metadata "
                         "'mantus.default: false'"
                       : "`mantus diff` tells what causes that");
}

}  // namespace mantus

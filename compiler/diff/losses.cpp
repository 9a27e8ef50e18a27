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

bool comes_or_goes(std::span<const Difference> all, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(all, [&](const Difference& each) {
    return (each.kind == Kind::kAdded || each.kind == Kind::kRemoved) &&
           std::ranges::any_of(words, [&](std::string_view word) {
             return each.name.text().find(word) != word.npos;
           });
  });
}

bool has_nested_stacks(const PrintedFiles& files) {
  return std::ranges::any_of(files, [](const auto& file) {
    return file.first.starts_with("stacks/") && !file.second.empty();
  });
}

// The likeliest cure, for the edits that name none of the servers that they cost.
std::string advice_on(std::span<const Difference> all, bool changes_nesting) {
  if (changes_nesting)
    return "servers move between stacks; keep them with a CloudFormation stack refactor first";
  if (std::ranges::any_of(all, [](const Difference& each) {
        return each.kind == Kind::kRemoved && !each.role.empty();
      }))
    return "to rename a node and keep it, put its old name in the metadata 'mantus.id'";
  if (comes_or_goes(all, {"implied.network", "implied_network", "ImpliedNetwork"})) {
    return "if a new network moved servers that have no port, give it the metadata "
           "'mantus.default: false'";
  }
  return "`mantus diff` tells what causes that";
}

}  // namespace

void report_losses(std::string_view folder, std::span<const OutputFile> files,
                   std::span<const OutputFile> earlier, const Value& settings, Diagnostics& diags) {
  PrintedFiles now;
  for (const OutputFile& file : files) now[file.path] = file.text;
  PrintedFiles before = now;
  for (const OutputFile& file : earlier) before[file.path] = file.text;

  std::vector<Difference> losses =
      compare_stacks(read_printed(before, settings), read_printed(now, settings), {});
  const std::string advice = advice_on(losses, has_nested_stacks(before) != has_nested_stacks(now));
  std::set<std::string_view> caveats;
  for (const Difference& each : losses) {
    const Value& caveat = settings["replacement"][each.type]["caveat"];
    if (each.kind == Kind::kReplaced && caveat.is_set()) caveats.insert(caveat.text());
  }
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
  for (const std::string_view caveat : caveats) warning.note({}, std::string(caveat));
  warning.help(advice);
}

}  // namespace mantus

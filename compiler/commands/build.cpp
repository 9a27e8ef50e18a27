#include "compiler/commands/commands.h"
#include "compiler/commands/guard.h"
#include "compiler/commands/result.h"
#include "compiler/driver/run.h"
#include "compiler/output/write.h"
#include "compiler/report/summary.h"

namespace mantus {
namespace {

constexpr Failure<> kNoTarget{"no-target", "there is no target to build for"};

}  // namespace

void run_build(const Options& options, Run& run) {
  std::optional<Job> job = make_job(options, options.file(), run);
  if (!job) return;
  Compilation& compilation = compile(std::move(*job), Goal::kFiles, run);
  // Only now is it known that the template names none either.
  if (compilation.document != nullptr && compilation.job.targets.empty())
    run.diags.report(kNoTarget, {}).help("name one with -t, such as -t hot or -t terraform-aws");
  if (run.diags.has_errors()) return;

  const std::string& root = compilation.job.output;
  if (!expect_own_place(root, run)) return;
  const std::vector<OutputFolder> folders = take_folders(compilation);
  // It comes after `--strict` has had its say: a build that a warning stopped could never get past
  // it.
  ReplacementGuard guard(compilation, folders, options, run);
  const std::vector<OutputFile> inventories = guard.check_project();
  if (run.diags.has_errors()) return;
  const auto approves = [&](std::size_t index, std::span<const OutputFile> earlier) {
    return guard.check_folder(index, earlier);
  };
  if (!run.timings.run(
          "write", [&] { return write_output(root, folders, inventories, approves, run.diags); }))
    return;
  run.summary += summarize_aspects(compilation.results);
  for (std::size_t i = 0; i < folders.size(); ++i) {
    run.summary += fmt::format("wrote {}/\n{}", join_path(root, folders[i].name),
                               compilation.results[i].summary);
  }
  if (!inventories.empty()) {
    run.summary += fmt::format("wrote {}/, to be committed\n", folder_of(inventories.front().path));
  }
}

}  // namespace mantus

#include "compiler/commands/commands.h"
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
  std::vector<OutputFolder> folders;
  for (TargetResult& result : compilation.results) {
    folders.push_back({std::string(result.target.name.text()), std::move(result.files)});
  }
  if (!run.timings.run("write", [&] { return write_output(root, folders, run.diags); })) return;
  run.summary += summarize_aspects(compilation.results);
  for (const TargetResult& result : compilation.results) {
    run.summary +=
        fmt::format("wrote {}/\n{}", join_path(root, result.target.name.text()), result.summary);
  }
}

}  // namespace mantus

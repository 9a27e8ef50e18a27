#include "compiler/commands/commands.h"
#include "compiler/commands/guard.h"
#include "compiler/commands/result.h"
#include "compiler/driver/run.h"
#include "compiler/report/summary.h"

namespace mantus {

void run_check(const Options& options, Run& run) {
  const std::vector<std::string> files =
      options.operands.empty() ? std::vector<std::string>(1) : options.operands;
  for (const std::string& file : files) {
    run.compilations.clear();  // The graphs of the files before are done with.
    const std::size_t errors_before = run.diags.error_count();
    std::optional<Job> job = make_job(options, file, run);
    if (!job) continue;
    Compilation& compilation = compile(std::move(*job), Goal::kFiles, run);
    if (run.diags.error_count() != errors_before) continue;
    const std::vector<OutputFolder> folders = take_folders(compilation);
    ReplacementGuard(compilation, folders, options, run).check_project();
    if (run.diags.error_count() == errors_before) {
      run.summary +=
          fmt::format("{}{}: ok\n", summarize_aspects(compilation.results), compilation.job.file);
    }
  }
}

}  // namespace mantus

#include "compiler/commands/commands.h"
#include "compiler/commands/result.h"
#include "compiler/driver/reopen.h"
#include "compiler/driver/run.h"
#include "compiler/driver/woven_file.h"
#include "compiler/report/summary.h"

namespace mantus {
namespace {

constexpr Error<std::string> kNotWoven{"not-woven", "'{}' is not a woven file"};
constexpr Error<std::size_t> kWovenTooLarge{
    "file-too-large", "the woven file would be larger than {} MiB, which Mantus cannot open again"};

void deliver_woven(Job job, const Options& options, Run& run) {
  // A project's targets are for `build`. Only -t makes the woven graph that of one target.
  if (options.targets.empty()) job.targets.clear();
  const bool strict = job.strict;
  Compilation& compilation = compile(std::move(job), Goal::kGraph, run);
  if (run.diags.has_errors()) return;
  std::string text =
      run.timings.run("print", [&] { return print_woven_file(compilation, run.diags); });
  if (text.size() > kLargestFile) {
    run.diags.report(kWovenTooLarge, {}, kLargestFile >> 20U)
        .help("keep the source, and build from it with -a");
  }
  if (strict) run.diags.make_strict();
  if (run.diags.has_errors()) return;
  deliver(std::move(text), options, run);
  if (!options.output.empty() && !run.diags.has_errors())
    run.summary +=
        fmt::format("{}wrote {}\n", summarize_aspects(compilation.results), options.output);
}

}  // namespace

void run_weave(const Options& options, Run& run) {
  if (std::optional<Job> job = make_job_for_one_target(options, options.file(), run))
    deliver_woven(std::move(*job), options, run);
}

void run_unweave(const Options& options, Run& run) {
  std::optional<Job> job = make_job_for_one_target(options, options.file(), run);
  if (!job) return;
  job->aspects.clear();
  if (reopen_woven(*job, run.files, run.diags)) {
    take_out_aspects(*job, options.aspects, run.files, run.diags);
  } else if (!run.diags.has_errors() && run.files.read_bytes(job->file, {}, run.diags)) {
    run.diags.report(kNotWoven, {}, job->file).help("'mantus weave' makes one");
  }
  if (!run.diags.has_errors()) deliver_woven(std::move(*job), options, run);
}

}  // namespace mantus

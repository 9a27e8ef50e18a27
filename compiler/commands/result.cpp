#include "compiler/commands/result.h"

#include "compiler/driver/options.h"
#include "compiler/driver/run.h"
#include "compiler/output/write.h"

namespace mantus {
namespace {

constexpr Failure<std::string> kManyTargets{"too-many-targets", "'{}' shows one target at a time"};
constexpr Error<std::string_view> kLinkLeaves{
    "path-outside-project", "a symbolic link leads '{}' out of the project, so nothing is written"};

}  // namespace

std::optional<Job> make_job_for_one_target(const Options& options, std::string_view file, Run& run,
                                           std::vector<Symbol>* others) {
  if (options.targets.size() > 1) {
    run.diags.report(kManyTargets, {}, options.command).help("run it once for each target");
    return std::nullopt;
  }
  std::optional<Job> job = make_job(options, file, run);
  if (!job || job->targets.empty()) return job;
  for (const Value& name : std::span(job->targets).subspan(1)) {
    if (others != nullptr) others->push_back(name.symbol());
  }
  job->targets.resize(1);
  return job;
}

const TargetResult* compile_for_one_target(Job job, Goal goal, Run& run) {
  const std::vector<TargetResult>& results = compile(std::move(job), goal, run).results;
  return !results.empty() && results.front().is_sound ? &results.front() : nullptr;
}

std::vector<OutputFolder> take_folders(Compilation& compilation) {
  std::vector<OutputFolder> folders;
  folders.reserve(compilation.results.size());
  for (TargetResult& result : compilation.results)
    folders.push_back({std::string(result.target.name.text()), std::move(result.files)});
  return folders;
}

bool expect_own_place(std::string_view path, Run& run) {
  if (!run.files.boundary().is_led_out(path)) return true;
  run.diags.report(kLinkLeaves, {}, path)
      .help("remove the link, or give the place that it leads to with -o");
  return false;
}

void deliver(std::string text, const Options& options, Run& run) {
  if (options.output.empty()) {
    run.output = std::move(text);
  } else if (expect_own_place(options.output, run)) {
    write_file(options.output, text, run.diags);
  }
}

}  // namespace mantus

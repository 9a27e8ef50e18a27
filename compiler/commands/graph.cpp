#include "compiler/commands/commands.h"
#include "compiler/commands/result.h"
#include "compiler/driver/run.h"
#include "compiler/report/graph_json.h"
#include "compiler/report/graph_page.h"
#include "compiler/report/graph_text.h"
#include "compiler/report/picture.h"

namespace mantus {
namespace {

std::optional<std::string> draw(std::string_view format, const TargetResult& result, const Job& job,
                                Run& run) {
  const auto json = [&] { return graph_as_json(result, job.waivers, run.files.sources()); };
  if (format == "json") return json();
  std::vector<Symbol> failed;
  for (const CheckFailure& failure : result.failures) failed.push_back(failure.node);
  const Picture picture = make_picture(result.topology, failed);
  if (format == "dot") return picture_as_dot(picture);
  if (format == "mermaid") return picture_as_mermaid(picture);
  std::string title(file_name_of(job.file));
  for (const std::string_view part : {std::string_view(job.stage), result.target.name.text()}) {
    if (!part.empty()) title.append(" · ").append(part);
  }
  return picture_as_page(picture, json(), title, run.files, run.diags);
}

}  // namespace

void run_graph(const Options& options, Run& run) {
  const std::optional<Job> job = make_job_for_one_target(options, options.file(), run);
  const TargetResult* result = job ? compile_for_one_target(*job, Goal::kGraph, run) : nullptr;
  if (result == nullptr) return;
  std::optional<std::string> text =
      run.timings.run("print", [&] { return draw(options.format, *result, *job, run); });
  if (text) deliver(std::move(*text), options, run);
}

}  // namespace mantus

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "compiler/aspect/catalog.h"
#include "compiler/commands/commands.h"
#include "compiler/commands/result.h"
#include "compiler/diff/stacks.h"
#include "compiler/driver/run.h"
#include "compiler/report/diff_formats.h"
#include "compiler/support/diagnostics_text.h"
#include "compiler/value/edit.h"

namespace mantus {
namespace {

constexpr Failure<> kSameSides{"nothing-to-compare", "both sides of the diff are the same call"};

struct Side {
  Options options;
  std::string file;
  std::optional<Job> job;
  std::vector<Symbol> other_targets;
};

void append(std::vector<std::string>& list, const std::vector<std::string>& more) {
  list.insert(list.end(), more.begin(), more.end());
}

std::array<Side, 2> read_sides(const Options& options) {
  std::array<Side, 2> sides{Side{options}, Side{options}};
  auto& [from, to] = sides;
  if (!options.operands.empty()) {
    from.file = options.operands.front();
    to.file = options.operands.back();
  }
  if (!options.from_stage.empty()) from.options.stage = options.from_stage;
  if (!options.to_stage.empty()) to.options.stage = options.to_stage;
  append(to.options.aspects, options.added_aspects);
  append(to.options.inputs, options.to_inputs);
  return sides;
}

bool names_two_sides(const Options& options) {
  return options.operands.size() == 2 || !options.from_stage.empty() || !options.to_stage.empty() ||
         !options.added_aspects.empty() || !options.dropped_aspects.empty() ||
         !options.to_inputs.empty();
}

auto is_named(Symbol name) {
  return [name](const Value& aspect) { return aspect_name_of(aspect.text()) == name; };
}

// An aspect that is dropped has to be on the old side, or there would be nothing to see.
void drop_aspects(const Options& options, Job& from, Job& to) {
  for (const std::string& aspect : options.dropped_aspects) {
    const auto is_it = is_named(aspect_name_of(aspect));
    std::erase_if(to.aspects, is_it);
    if (std::ranges::none_of(from.aspects, is_it)) from.aspects.push_back(Value::string(aspect));
  }
}

// `--set` goes to both sides, and may be meant for an aspect that only the other one has.
void drop_foreign_settings(Job& job, const Job& other) {
  for (const Value& aspect : other.aspects) {
    const Symbol name = aspect_name_of(aspect.text());
    if (job.settings.is_map() && std::ranges::none_of(job.aspects, is_named(name))) {
      job.settings = without_key(job.settings, name);
    }
  }
}

std::string describe(const Job& job) {
  return job.stage.empty() ? job.file : fmt::format("{}, stage {}", job.file, job.stage);
}

DiffReport start_report(const Options& options, const Job& from, const Job& to) {
  DiffReport report{describe(from), describe(to)};
  std::vector<std::string> inputs;
  for (const std::string& input : options.to_inputs) {
    inputs.push_back("another " + input.substr(0, input.find('=')));
  }
  for (const auto& [word, names] : {std::pair("with", &options.added_aspects),
                                    {"without", &options.dropped_aspects},
                                    {"with", &inputs}}) {
    if (!names->empty()) report.to += fmt::format(", {} {}", word, fmt::join(*names, " and "));
  }
  return report;
}

// The old side's warnings and failed checks are history: the change may be what mends them.
const TargetResult* compile_old_side(Job job, Run& run) {
  job.strict = false;
  const TargetResult* result = compile_for_one_target(std::move(job), Goal::kStack, run);
  if (result != nullptr) run.diags = {};
  return result;
}

}  // namespace

void run_diff(const Options& options, Run& run) {
  if (!names_two_sides(options)) {
    run.diags.report(kSameSides, {})
        .help("name two files, or use --from-stage, --to-stage, --add, --drop or --to-input");
    return;
  }
  std::array<Side, 2> sides = read_sides(options);
  for (Side& side : sides) {
    side.job = make_job_for_one_target(side.options, side.file, run, &side.other_targets);
    if (!side.job) return;
  }
  Job& from = *sides[0].job;
  Job& to = *sides[1].job;
  from.targets = to.targets;
  drop_aspects(options, from, to);
  drop_foreign_settings(from, to);
  drop_foreign_settings(to, from);
  DiffReport report = start_report(options, from, to);

  const TargetResult* before = compile_old_side(std::move(from), run);
  const TargetResult* after =
      before == nullptr ? nullptr : compile_for_one_target(std::move(to), Goal::kStack, run);
  if (after == nullptr) return;
  run.timings.run("compare", [&] {
    const Influences influences =
        compare_graphs({before->topology, before->reports}, {after->topology, after->reports},
                       run.files, report.differences);
    report.target = after->target.name;
    report.differences.resources = compare_stacks(before->stack, after->stack, influences);
  });
  const auto print = options.format == "json"       ? diff_as_json
                     : options.format == "markdown" ? diff_as_markdown
                                                    : diff_as_text;
  deliver(run.timings.run("print", [&] { return print(report); }), options, run);
  if (!sides[1].other_targets.empty()) {
    run.summary += fmt::format("compared for '{}' only; -t chooses {}\n", report.target,
                               on_one_line(quoted_list(sides[1].other_targets, "or")));
  }
}

}  // namespace mantus

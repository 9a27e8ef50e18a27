#include "compiler/driver/weaving.h"

#include <algorithm>

#include "compiler/check/addresses.h"
#include "compiler/check/paths.h"
#include "compiler/fuse/copies.h"
#include "compiler/fuse/fuse.h"
#include "compiler/fuse/secret_properties.h"
#include "compiler/project/waivers.h"
#include "compiler/resolve/resolve.h"
#include "compiler/support/diagnostics.h"
#include "compiler/support/timings.h"
#include "compiler/weave/interposed.h"
#include "compiler/weave/missing.h"
#include "compiler/weave/weave.h"

namespace mantus {
namespace {

constexpr Warning<Symbol> kNeedsTarget{
    "aspect-needs-target", "aspect '{}' works on a target's own resources, so it has not run"};

WeaveOptions options_for(Phase phase, Compilation& compilation, const ReplacedNodes* replaced,
                         const TargetId& target) {
  WeaveOptions options{phase,   target, compilation.document, nullptr, compilation.job.explained,
                       replaced};
  if (phase == Phase::kNative) return options;
  options.fuse = [&compilation, target](Topology& topology, std::uint32_t first,
                                        Diagnostics& diags) {
    mark_secret_properties(topology, first, *compilation.substitutions, diags);
    fuse_abstract_nodes(topology, first, *compilation.substitutions, target, !target.name.empty(),
                        nullptr, diags);
  };
  return options;
}

}  // namespace

void weave_and_check(Phase phase, Compilation& compilation, const ReplacedNodes* replaced,
                     TargetResult& result, Timings& timings, Diagnostics& diags) {
  const std::vector<const Aspect*> aspects = compilation.aspects.of_phase(phase);
  const bool is_native = phase == Phase::kNative;
  if (is_native && aspects.empty()) return;
  Topology& graph = is_native ? result.stack.graph : result.topology;
  timings.run("weave", [&] {
    Diagnostics faults;
    const std::vector<AspectReport> reports =
        weave(graph, aspects, options_for(phase, compilation, replaced, result.target), faults);
    const auto has_changes = [](const AspectReport& report) { return !report.changes.empty(); };
    if (!is_native && !faults.has_errors() && std::ranges::any_of(reports, has_changes)) {
      follow_interposed(graph, reports, faults);
      validate_topology(graph, faults);
      refuse_changed_counts(graph, faults);
    }
    const Diagnostics::Context context(
        diags, [&](Diagnostic& each) { explain_missing_node(each, graph, reports); });
    diags.merge(std::move(faults));
    result.reports.insert(result.reports.end(), reports.begin(), reports.end());
  });
  if (!is_native && !diags.has_errors()) {
    check_addresses(graph, diags);
    check_paths(graph, result.target, diags);
  }
  if (aspects.empty() || diags.has_errors()) return;
  const std::vector<CheckFailure> failures =
      timings.run("check", [&] { return run_checks(graph, aspects, result.target, diags); });
  result.failures.insert(result.failures.end(), failures.begin(), failures.end());
  // Lowering has made its parameters by now, so one that a native aspect pinned has to be folded
  // in.
  if (is_native && std::ranges::any_of(graph.inputs, &Input::pinned))
    fold_pinned_inputs(graph, graph, diags);
}

bool is_stopped_by_checks(const TargetResult& result, const Job& job) {
  return std::ranges::any_of(
      result.failures, [&](const CheckFailure& failure) { return is_fatal(failure, job.waivers); });
}

void report_failures(const Compilation& compilation, bool waived, Diagnostics& diags) {
  for (const TargetResult& result : compilation.results) {
    for (const CheckFailure& failure : result.failures) {
      const Waiver* waiver = find_waiver(compilation.job.waivers, failure);
      if ((waiver != nullptr) != waived) continue;
      Diagnostic& diagnostic = report_failure(failure, waived, diags);
      if (waived) {
        diagnostic.note(waiver->reason.span(), fmt::format("waived: {}", waiver->reason.text()));
      }
    }
  }
}

void report_idle_settings(const Compilation& compilation, Goal goal, Diagnostics& diags) {
  const std::vector<const Aspect*> natives = compilation.aspects.of_phase(Phase::kNative);
  const Job& job = compilation.job;
  if (goal == Goal::kFiles && job.targets.empty()) {
    for (const Aspect* aspect : natives)
      diags.report(kNeedsTarget, aspect->span, aspect->name).help("name a target with -t");
  }
  report_expired_waivers(job.waivers, diags);
  // Only a run in which every check had its turn can tell that a waiver is of no use.
  const auto ran_every_check = [&](const TargetResult& result) {
    return result.is_sound && (natives.empty() || !result.files.empty());
  };
  if (goal != Goal::kFiles || !std::ranges::all_of(compilation.results, ran_every_check)) return;
  std::vector<const CheckFailure*> failures;
  for (const TargetResult& result : compilation.results) {
    for (const CheckFailure& failure : result.failures) failures.push_back(&failure);
  }
  report_unused_waivers(job.waivers, failures, diags);
}

}  // namespace mantus

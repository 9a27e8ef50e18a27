#include "compiler/driver/pipeline.h"

#include <algorithm>

#include "backends/registry.h"
#include "compiler/check/native_edits.h"
#include "compiler/check/native_types.h"
#include "compiler/driver/library_files.h"
#include "compiler/driver/reopen.h"
#include "compiler/driver/run.h"
#include "compiler/driver/target_reports.h"
#include "compiler/driver/weaving.h"
#include "compiler/fuse/fuse.h"
#include "compiler/fuse/replaced.h"
#include "compiler/fuse/secret_properties.h"
#include "compiler/gaml/architecture.h"
#include "compiler/imply/implier.h"
#include "compiler/imply/infrastructure.h"
#include "compiler/lower/lower.h"
#include "compiler/profile/tosca_light.h"
#include "compiler/resolve/allocation.h"
#include "compiler/resolve/resolve.h"
#include "compiler/support/parallel.h"
#include "compiler/support/text.h"
#include "compiler/weave/missing.h"

namespace mantus {
namespace {

constexpr Error<std::string_view> kUnknownTarget{"unknown-target", "there is no target '{}'"};
constexpr Failure<std::string_view> kUnknownTargetFlag{kUnknownTarget.code, kUnknownTarget.format};

// One target's passes. Each has its own graph and diagnostics, and shares the compilation.
class TargetPasses {
 public:
  TargetPasses(Compilation& compilation, TargetResult& result, Timings& timings, Diagnostics& diags)
      : compilation_(compilation), result_(result), timings_(timings), diags_(diags) {}

  void run(Goal goal) {
    make_graph();
    const auto goes_on = [&] {
      return goal != Goal::kGraph && has_target() && !diags_.has_errors() &&
             (goal == Goal::kStack || !is_stopped_by_checks(result_, compilation_.job));
    };
    if (goes_on()) make_stack();
    if (goal == Goal::kFiles && goes_on()) make_files();
    result_.is_sound = !diags_.has_errors();
  }

 private:
  bool has_target() const { return !result_.target.name.empty(); }

  void make_graph() {
    timings_.run("fuse", [&] { fuse(); });
    if (diags_.has_errors()) return;
    weave_and_check(Phase::kTosca, compilation_, &replaced_, result_, timings_, diags_);
    if (has_target() && !diags_.has_errors()) require_complete(result_.topology, diags_);
  }

  void fuse() {
    const auto names_nodes = [](const Aspect& aspect) { return !aspect.named_nodes.empty(); };
    const bool keeps = std::ranges::any_of(compilation_.aspects.aspects, names_nodes);
    if (has_target()) add_described_servers(result_.topology, *compilation_.document, diags_);
    const bool allocated = allocate();
    if (allocated) retry_filtered_requirements(result_.topology, *compilation_.document, diags_);
    if (diags_.has_errors()) return;
    const bool fused =
        fuse_abstract_nodes(result_.topology, 0, *compilation_.substitutions, result_.target,
                            has_target(), keeps ? &replaced_ : nullptr, diags_);
    if (fused) allocate();
    if (!(allocated || fused) || diags_.has_errors()) return;
    Diagnostics faults;
    validate_topology(result_.topology, faults);
    const Diagnostics::Context context(
        diags_, [&](Diagnostic& each) { explain_missing_node(each, result_.topology, {}); });
    diags_.merge(std::move(faults));
  }

  bool allocate() {
    if (!has_target() || diags_.has_errors()) return false;
    std::optional<std::unordered_set<const Node*>> named;
    const auto exists = [&](const Node& node) {
      if (!named) named = existing_nodes(result_.topology, result_.target, diags_);
      return named->contains(&node) || names_existing_resource(node);
    };
    return allocate_selected(result_.topology, exists, diags_);
  }

  void make_stack() {
    const Job& job = compilation_.job;
    const Target& target = *find_target(result_.target.name.text());
    const Value& own_limits = job.limits[target.name];
    const LowerOptions options{
        .types = compilation_.document,
        .libraries = job.load.libraries,
        .trusted_folders = trusted_folders(compilation_),
        .limits = own_limits.is_set() ? own_limits : job.limits[target.alias]};
    result_.stack = timings_.run("lower", [&] {
      return lower(result_.topology, target, options, compilation_.loader.files(), diags_);
    });
    if (diags_.has_errors()) return;
    check_native_roots(
        compilation_.aspects.of_phase(Phase::kNative), result_.stack.graph,
        [&] { return native_types(target, options); }, diags_);
    weave_and_check(Phase::kNative, compilation_, nullptr, result_, timings_, diags_);
    if (!diags_.has_errors() && !compilation_.aspects.of_phase(Phase::kNative).empty())
      timings_.run("check", [&] { recheck_after_native_aspects(); });
  }

  std::vector<Symbol> native_types(const Target& target, const LowerOptions& options) {
    Diagnostics left_to_lowering;
    std::vector<Symbol> types;
    for (const MappedType& mapped :
         mapped_types(target, options, compilation_.loader.files(), left_to_lowering)) {
      if (!mapped.native.empty()) types.emplace_back(mapped.native);
    }
    return types;
  }

  void recheck_after_native_aspects() {
    const std::vector<CheckFailure> failures =
        check_native_edits(result_.topology, result_.stack.graph, *compilation_.document,
                           compilation_.aspects.of_phase(Phase::kTosca), result_.target, diags_);
    result_.failures.insert(result_.failures.end(), failures.begin(), failures.end());
  }

  void make_files() {
    const Job& job = compilation_.job;
    const Target& target = *find_target(result_.target.name.text());
    result_.files = timings_.run("emit", [&] { return emit(result_.stack, target, diags_); });
    if (diags_.has_errors() || target.deploy == nullptr) return;
    result_.summary +=
        "  deploy: " + target.deploy(result_.stack, join_path(job.output, target.name));
  }

  Compilation& compilation_;
  TargetResult& result_;
  Timings& timings_;
  Diagnostics& diags_;
  ReplacedNodes replaced_;
};

// Null after a report.
const Target* target_named(const Value& name, Diagnostics& diags) {
  const Target* target = find_target(name.text());
  if (target != nullptr) return target;
  (name.span().known() ? diags.report(kUnknownTarget, name.span(), name.text())
                       : diags.report(kUnknownTargetFlag, {}, name.text()))
      .help("'mantus list targets' shows them")
      .suggest(name.text(), target_names);
  return nullptr;
}

std::vector<TargetId> find_targets(const Job& job, Diagnostics& diags) {
  for (const Entry& limits : job.limits.entries()) target_named(limits.key, diags);
  std::vector<TargetId> targets;
  for (const Value& name : job.targets) {
    const Target* target = target_named(name, diags);
    if (target != nullptr &&
        std::ranges::count(targets, Symbol(target->name), &TargetId::name) == 0) {
      targets.push_back(target->id());
    }
  }
  if (job.targets.empty()) targets.emplace_back();
  return targets;
}

// The built-in rules map no type that a substitution could, so only a library's are worth the
// time.
std::vector<Symbol> types_with_rules(const TargetId& target, Compilation& compilation) {
  Files& files = compilation.loader.files();
  const LowerOptions options{.types = compilation.document,
                             .libraries = compilation.job.load.libraries};
  const auto has_rules = [&](const std::string& library) {
    return files.is_folder(join_path(library, "mappings"));
  };
  if (std::ranges::none_of(options.libraries, has_rules)) return {};
  Diagnostics left_to_lowering;
  std::vector<Symbol> types;
  for (const MappedType& mapped :
       mapped_types(*find_target(target.name.text()), options, files, left_to_lowering)) {
    types.push_back(mapped.type);
  }
  return types;
}

const Document* load_template(Compilation& compilation, Diagnostics& diags) {
  const Job& job = compilation.job;
  if (job.tree.is_set()) return compilation.loader.load_tree(job.tree, job.file, diags);
  return compilation.loader.load_entry(job.woven_source.empty() ? job.file : job.woven_source,
                                       diags);
}

// A graph is shown for no target unless one is named, and resources are shown for just one.
void take_default_targets(Compilation& compilation, Goal goal) {
  std::vector<Value>& targets = compilation.job.targets;
  const Value& listed = compilation.document->root["metadata"][kDefaultTargetsKey];
  if (!targets.empty() || goal == Goal::kGraph || !listed.is_string()) return;
  for (const std::string_view name : split(listed.text(), ","))
    targets.push_back(Value::string(trim(name)).at(listed.span()));
  if (goal == Goal::kStack && !targets.empty()) targets.resize(1);
}

// Another tool reads a woven file's body, and not the source that Mantus builds from.
void check_profile(Compilation& compilation, const Topology& topology, Diagnostics& diags) {
  const Job& job = compilation.job;
  if (!wants_tosca_light(*compilation.document, job.profile)) return;
  if (job.woven_source.empty() || job.profile != kToscaLight)
    return check_tosca_light(*compilation.document, topology, diags);
  Loader loader(compilation.loader.files(), job.load);
  Diagnostics told_with_the_source;
  if (const Document* body = loader.load(job.file, {}, told_with_the_source))
    check_tosca_light(*body, resolve_template(*body, {}, told_with_the_source).topology, diags);
}

// The passes that all targets share, and then a graph for each. False after a report.
bool prepare_targets(Compilation& compilation, std::span<const TargetId> targets, Timings& timings,
                     Diagnostics& diags) {
  const Job& job = compilation.job;
  check_library_files(job.load.libraries, compilation.loader.files(), diags);
  compilation.substitutions = std::make_unique<Substitutions>(
      compilation.loader, *compilation.document,
      [&compilation](const TargetId& target) { return types_with_rules(target, compilation); });
  ResolvedTemplate resolved = timings.run(
      "resolve", [&] { return resolve_template(*compilation.document, job.inputs, diags); });
  timings.run("fuse", [&] {
    mark_secret_properties(resolved.topology, 0, *compilation.substitutions, diags);
  });
  if (!diags.has_errors()) check_profile(compilation, resolved.topology, diags);
  compilation.aspects = timings.run("aspects", [&] {
    return load_aspects(job.aspects, job.settings, *compilation.document, compilation.loader,
                        diags);
  });
  if (diags.has_errors()) return false;

  std::vector<TargetResult>& results = compilation.results;
  results.resize(targets.size());
  results.front().topology = std::move(resolved.topology);
  for (std::size_t i = 0; i < targets.size(); ++i) {
    results[i].target = targets[i];
    if (i != 0) results[i].topology = results.front().topology;
  }
  return true;
}

void run_passes(Compilation& compilation, Goal goal, Timings& timings, Diagnostics& diags) {
  const Job& job = compilation.job;
  std::vector<TargetId> targets = find_targets(job, diags);
  if (diags.has_errors()) return;

  compilation.document = timings.run("load", [&] { return load_template(compilation, diags); });
  if (compilation.document == nullptr) return;
  if (job.targets.empty()) {
    take_default_targets(compilation, goal);
    targets = find_targets(job, diags);
  }
  std::vector<Diagnostics> reports(targets.size());
  parallel_after([&] { return prepare_targets(compilation, targets, timings, diags); },
                 targets.size(),
                 [&](std::size_t i) {
                   TargetPasses(compilation, compilation.results[i], timings, reports[i]).run(goal);
                 });
  if (compilation.results.empty()) return;
  merge_target_reports(reports, targets, diags);
  report_failures(compilation, false, diags);
  report_idle_settings(compilation, goal, diags);
}

}  // namespace

std::vector<std::string> trusted_folders(const Compilation& compilation) {
  std::vector<std::string> folders{std::string(folder_of(compilation.document->path))};
  for (const Aspect& aspect : compilation.aspects.aspects)
    folders.emplace_back(folder_of(aspect.path));
  return folders;
}

Compilation& compile(Job job, Goal goal, Run& run) {
  Diagnostics diags;
  const bool is_woven = reopen_woven(job, run.files, diags);
  const auto compilation = std::make_shared<Compilation>(std::move(job), run.files);
  run.compilations.push_back(compilation);
  run_passes(*compilation, goal, run.timings, diags);
  if (is_woven) report_lost_secrets(*compilation, diags);
  if (compilation->job.strict) diags.make_strict();
  report_failures(*compilation, true, diags);  // Late, so that they stay warnings.
  diags.drop_repeats();
  run.diags.merge(std::move(diags));
  return *compilation;
}

}  // namespace mantus

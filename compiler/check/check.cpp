#include "compiler/check/check.h"

#include <algorithm>

#include "compiler/aspect/filters.h"
#include "compiler/support/diagnostics.h"
#include "compiler/support/files.h"

namespace mantus {
namespace {

constexpr Error<std::string, Symbol> kFailed{"check-failed", "{} (check '{}')"};
constexpr Warning<std::string, Symbol> kAdvisory{"check-failed", "{} (check '{}')"};

constexpr std::size_t kLongestWitnessShown = 16;

// Where a node's origin has no line of the user's, the node that it is named after has one.
const Node* own_anchor_of(const Node& node, const Topology& topology) {
  const auto is_own = [&](Span span) {
    return span.known() && !is_builtin(topology.sources->file(span).path);
  };
  if (topology.sources == nullptr || is_own(node.origin.span)) return nullptr;
  for (const Step* step = node.origin.via; step != nullptr; step = step->previous) {
    if (is_own(step->span)) return nullptr;
  }
  std::string_view name = node.name.text();
  for (std::size_t dot = name.rfind('.'); dot != name.npos; dot = name.rfind('.')) {
    name = name.substr(0, dot);
    const Node* anchor = topology.find_node(Symbol(name));
    if (anchor != nullptr && is_own(anchor->origin.span)) return anchor;
  }
  return nullptr;
}

class Checker {
 public:
  Checker(const Aspect& aspect, const Topology& topology, const TargetId& target,
          std::vector<CheckFailure>& failures, Diagnostics& diags)
      : aspect_(aspect),
        topology_(topology),
        evaluator_(topology, target, diags, {}),
        failures_(failures) {
    bind_filters(aspect, &Filter::serves_checks, evaluator_);
  }

  void run(const Check& check) {
    const Node* subject = nullptr;
    const Diagnostics::Context context(evaluator_.diags(), [&](Diagnostic& diagnostic) {
      if (subject != nullptr) note_subject(diagnostic, *subject);
    });
    for (const Node* node : candidates_of(check.selection, topology_)) {
      subject = node;
      evaluator_.bind(check.selection.subject, Value::entity(*node));
      const std::optional<bool> holds = evaluator_.holds(check.selection.rule);
      if (!holds || (*holds && check.expect == Check::Expect::kSome)) return;
      if (check.expect != Check::Expect::kSome && *holds == (check.expect == Check::Expect::kNone))
        fail(check, node);
    }
    subject = nullptr;
    if (check.expect == Check::Expect::kSome) fail(check, nullptr);
  }

 private:
  void fail(const Check& check, const Node* node) {
    CheckFailure failure{aspect_.name, check.name, check.span, check.mandatory};
    failure.origin = node != nullptr ? node->origin : Origin{check.span};
    if (check.message) failure.message = evaluator_.evaluate(check.message).text();
    if (failure.message.empty()) failure.message = default_message(check, node);
    if (node != nullptr) {
      failure.node = node->name;
      if (const Node* anchor = own_anchor_of(*node, topology_)) {
        failure.anchor = anchor->name;
        failure.anchor_span = anchor->origin.span;
      }
      if (check.selection.rule) failure.witness = witness_of(check.selection.rule);
    }
    failures_.push_back(std::move(failure));
  }

  std::string default_message(const Check& check, const Node* node) {
    if (node == nullptr) {
      const Type* root = check.selection.root;
      return root != nullptr ? fmt::format("no node of type '{}' meets the rule", root->name)
                             : "no node meets the rule";
    }
    if (check.expect == Check::Expect::kNone)
      return fmt::format("'{}' matches a rule that no node may match", node->name);
    return fmt::format("'{}' does not meet `{}`", node->name,
                       evaluator_.false_clause(check.selection.rule).text);
  }

  std::vector<WitnessStep> witness_of(const Expression& rule) {
    std::vector<WitnessStep> steps;
    for (const auto& [edge, forward] : evaluator_.witness(rule)) {
      const Symbol source = topology_[edge->from].name;
      const Symbol target = topology_[edge->to].name;
      steps.push_back(
          {forward ? source : target, forward ? target : source, edge->requirement(), forward});
    }
    return steps;
  }

  const Aspect& aspect_;
  const Topology& topology_;
  Evaluator evaluator_;
  std::vector<CheckFailure>& failures_;
};

// `web <-binding- web.port -link-> net`. Paths that do not join are parted by `; `.
std::string describe_witness(std::span<const WitnessStep> witness) {
  std::string text;
  Symbol at;
  for (const WitnessStep& step : witness.first(std::min(witness.size(), kLongestWitnessShown))) {
    if (step.from != at) text += fmt::format("{}{}", text.empty() ? "" : "; ", step.from);
    text += fmt::format(" {}-{}-{} {}", step.forward ? "" : "<", step.requirement,
                        step.forward ? ">" : "", step.to);
    at = step.to;
  }
  return witness.size() > kLongestWitnessShown ? text + " ..." : text;
}

}  // namespace

std::vector<CheckFailure> run_checks(const Topology& topology,
                                     std::span<const Aspect* const> aspects, const TargetId& target,
                                     Diagnostics& diags) {
  std::vector<CheckFailure> failures;
  for (const Aspect* aspect : aspects) {
    if (aspect->checks.empty()) continue;
    Checker checker(*aspect, topology, target, failures, diags);
    for (const Check& check : aspect->checks) checker.run(check);
  }
  return failures;
}

Diagnostic& report_failure(const CheckFailure& failure, bool waived, Diagnostics& diags) {
  const Span span = failure.origin.span;
  Diagnostic& diagnostic = failure.mandatory && !waived
                               ? diags.report(kFailed, span, failure.message, failure.id())
                               : diags.report(kAdvisory, span, failure.message, failure.id());
  if (!failure.witness.empty()) diagnostic.note({}, "path: " + describe_witness(failure.witness));
  note_steps(diagnostic, failure.origin.via);
  if (!failure.anchor.empty())
    diagnostic.note(failure.anchor_span, fmt::format("it is there for '{}'", failure.anchor));
  if (span != failure.check_span) diagnostic.note(failure.check_span, "the check is defined here");
  return diagnostic;
}

}  // namespace mantus

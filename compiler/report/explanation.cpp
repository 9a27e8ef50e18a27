#include "compiler/report/explanation.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "compiler/diff/facts.h"
#include "compiler/driver/pipeline.h"
#include "compiler/imply/infrastructure.h"
#include "compiler/model/calls.h"
#include "compiler/report/columns.h"

#include "compiler/support/diagnostics_text.h"
#include "compiler/support/files.h"
#include "compiler/value/edit.h"

namespace mantus {
namespace {

using Rows = std::vector<Row>;

std::string text_of(Symbol name) { return std::string(name.text()); }

bool comes_through(const Step* via, Step::Kind kind, Symbol subject) {
  for (; via != nullptr; via = via->previous) {
    if (via->kind == kind && via->subject == subject) return true;
  }
  return false;
}

std::string describe(const Change& change) {
  using Kind = Change::Kind;
  switch (change.kind) {
    case Kind::kNodeAdded: return "added it";
    case Kind::kNodeRemoved: return "removed it";
    case Kind::kEdgeAdded:
      return fmt::format("connected {} -{}-> {}", change.subject, change.detail, change.target);
    case Kind::kEdgeRemoved:
      return fmt::format("disconnected {} -{}-> {}", change.subject, change.detail, change.target);
    case Kind::kValueChanged: return fmt::format("changed {}", change.detail);
    case Kind::kScriptAdded: return fmt::format("added a script to {}", change.detail);
    default: return "";
  }
}

std::string describe(const FilterVerdict& verdict) {
  using Outcome = FilterVerdict::Outcome;
  switch (verdict.outcome) {
    case Outcome::kSelected: return fmt::format("filter '{}' selects it", verdict.filter);
    case Outcome::kRuleIsFalse:
      return fmt::format("filter '{}' does not select it: `{}` is false", verdict.filter,
                         verdict.clause);
    case Outcome::kOtherType:
      return fmt::format("filter '{}' does not select it: it is not a {}", verdict.filter,
                         verdict.root);
    case Outcome::kOwnNode: return "";
  }
  return "";
}

class Explainer {
 public:
  Explainer(Symbol name, const TargetResult& result, const Substitutions& substitutions,
            const Files& files)
      : name_(name),
        result_(result),
        topology_(result.topology),
        substitutions_(substitutions),
        files_(files) {}

  std::string run() {
    if (const Node* node = topology_.find_node(name_)) {
      return introduce(node->type, node->origin) + titled("Values", values(*node)) +
             titled("Required by", required_by(*node)) + candidates_behind(node->origin.via) +
             rest();
    }
    if (const std::optional<MatchRecord> record = substitutions_.record_of(result_.target, name_)) {
      return introduce(record->type, record->origin) + candidates(*record) +
             titled("Fused into", fused_nodes()) + rest();
    }
    for (std::uint32_t index = topology_.node_slots(); index-- > 0;) {
      const Node& removed = topology_[NodeId{index}];
      if (removed.name == name_) return introduce(removed.type, removed.origin) + rest();
    }
    return "";
  }

 private:
  std::string place(Span span) const {
    if (!span.known()) return "";
    const Location at = files_.sources().locate(span);
    return fmt::format("{}:{}", at.path, at.line);
  }

  std::string introduce(const Type* type, const Origin& origin) const {
    Rows rows = {
        {origin.via == nullptr ? "written in the template" : "defined", place(origin.span)}};
    for (const Step* step = origin.via; step != nullptr; step = step->previous) {
      rows.push_back({describe(*step), place(step->span)});
    }
    return on_one_line(fmt::format("{} ({})", name_, type->name)) + '\n' + in_columns(rows);
  }

  std::string rest() const {
    return titled("Aspects", aspects()) + titled("Failed checks", failed_checks()) +
           titled(fmt::format("Resources on {}", result_.target.name), resources());
  }

  std::string source_of(const Fact& fact, const Node& node) const {
    if (fact.is_default) return "the type's default";
    std::vector<std::string> parts;
    if (fact.span.known()) parts.push_back(place(fact.span));
    if (fact.via != nullptr && fact.via != node.origin.via) parts.push_back(describe(*fact.via));
    visit_calls(fact.written, [&](const Value& call) {
      if (call.is_call(calls::kGetInput)) parts.push_back(describe_input(call));
    });
    return fmt::format("{}", fmt::join(parts, ", "));
  }

  std::string describe_input(const Value& call) const {
    const Input* input = topology_.inputs.find(call.arguments().front().symbol());
    if (input == nullptr) return "an input";
    if (!input->pinned) return fmt::format("input '{}', given at deployment", input->name);
    const std::string given = place(input->value.span());
    return fmt::format("input '{}', pinned from {}", input->name,
                       given.empty() ? "the command line" : given);
  }

  // A capability's defaults are left out: every server has dozens.
  Rows values(const Node& node) const {
    Rows rows;
    Facts facts(topology_, files_);
    for (const Fact& fact : std::span(facts.of(node)).subspan(1)) {
      if (fact.is_default && (!fact.path[0].empty() || fact.value.is_symbolic())) continue;
      rows.push_back({fact.field(), describe(fact.value), source_of(fact, node)});
    }
    return rows;
  }

  Rows required_by(const Node& node) const {
    Rows rows;
    for (const Edge& edge : topology_.edges_to(node.id())) {
      rows.push_back({text_of(topology_[edge.from].name), text_of(edge.requirement())});
    }
    std::ranges::sort(rows);
    return rows;
  }

  std::string candidates(const MatchRecord& record) const {
    Rows rows;
    for (const Verdict& verdict : record.verdicts) {
      rows.push_back({verdict.won ? "chosen" : "not chosen",
                      verdict.span.known() ? place(verdict.span) : std::string(verdict.path),
                      verdict.reason});
    }
    return titled(fmt::format("Candidates for '{}'", record.node), rows);
  }

  std::string candidates_behind(const Step* via) const {
    const bool fused = via != nullptr && via->kind == Step::Kind::kSubstitution;
    const auto record = substitutions_.record_of(result_.target, fused ? via->subject : name_);
    return (record ? candidates(*record) : "") + (fused ? candidates_behind(via->previous) : "");
  }

  bool is_fused_part(const Step* via) const {
    return comes_through(via, Step::Kind::kSubstitution, name_);
  }

  Rows fused_nodes() const {
    Rows rows;
    for (const Node* node : topology_.nodes()) {
      const Step* via = node->origin.via;
      while (via != nullptr && via->kind == Step::Kind::kCopy) via = via->previous;
      if (is_fused_part(via) && via->kind == Step::Kind::kSubstitution) {
        rows.push_back({text_of(node->name), text_of(node->type->name), place(node->origin.span)});
      }
    }
    std::ranges::sort(rows);
    return rows;
  }

  Rows effects_of(const AspectReport& report) const {
    Rows rows;
    const std::string prefix = fmt::format("{}.{}.", name_, report.aspect);
    for (const Change& change : report.changes) {
      const bool is_about_it = change.subject == name_ || change.target == name_;
      std::string text = is_about_it ? describe(change) : "";
      if (change.kind == Change::Kind::kNodeAdded && change.subject.text().starts_with(prefix)) {
        text = fmt::format("added {}", change.subject);
      }
      if (!text.empty()) rows.push_back({"", std::move(text), place(change.step->span)});
    }
    return rows;
  }

  Rows aspects() const {
    Rows all;
    for (const AspectReport& report : result_.reports) {
      Rows rows = effects_of(report);
      if (!report.blocking_filter.empty()) {
        rows.push_back({"", fmt::format("did {}: mandatory filter '{}' selects no node",
                                        report.changes.empty() ? "nothing" : "no more",
                                        report.blocking_filter)});
      }
      // Once an aspect has applied, its filters for other types explain nothing.
      const bool applied = !rows.empty();
      for (const FilterVerdict& verdict : report.verdicts) {
        if (applied && verdict.outcome == FilterVerdict::Outcome::kOtherType) continue;
        std::string text = describe(verdict);
        if (!text.empty()) rows.push_back({"", std::move(text), place(verdict.span)});
      }
      if (rows.empty()) rows.push_back({"", report.has_actions ? "left it alone" : "only checks"});
      rows.front().front() = report.aspect.text();
      all.insert(all.end(), rows.begin(), rows.end());
    }
    return all;
  }

  Rows failed_checks() const {
    Rows rows;
    for (const CheckFailure& failure : result_.failures) {
      if (failure.node == name_) rows.push_back({text_of(failure.id()), failure.message});
    }
    return rows;
  }

  // Those of the node itself, of what it implies apart from the shared network, and of what was
  // fused into it.
  Rows resources() const {
    Rows rows;
    for (const Node* resource : result_.stack.graph.nodes()) {
      const Step* lowered = resource->origin.via;
      if (lowered == nullptr) continue;
      const Step* before = lowered->previous;
      const bool is_implied = before != nullptr && before->kind == Step::Kind::kImplied &&
                              before->subject == name_ &&
                              !lowered->subject.text().starts_with("implied.");
      if (lowered->subject == name_ || is_implied || is_fused_part(before)) {
        rows.push_back({text_of(resource->name), text_of(resource->type->name)});
      }
    }
    std::ranges::sort(rows);
    const Node* node = topology_.find_node(name_);
    if (!rows.empty() || node == nullptr || result_.stack.graph.node_slots() == 0) return rows;
    const Node* server = server_of(*node, topology_);
    return {{server == nullptr ? "none of its own"
                               : fmt::format("none of its own: it runs on '{}'", server->name)}};
  }

  Symbol name_;
  const TargetResult& result_;
  const Topology& topology_;
  const Substitutions& substitutions_;
  const Files& files_;
};

}  // namespace

std::string explain_node(Symbol name, const TargetResult& result,
                         const Substitutions& substitutions, const Files& files) {
  return Explainer(name, result, substitutions, files).run();
}

}  // namespace mantus

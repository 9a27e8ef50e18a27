#include "compiler/match/match.h"

#include <algorithm>
#include <array>
#include <tuple>

#include "compiler/load/loader.h"
#include "compiler/match/boundary.h"
#include "compiler/model/fold.h"
#include "compiler/model/vocabulary.h"
#include "compiler/support/files.h"

namespace mantus {
namespace {

constexpr Error<Symbol, Symbol, std::string> kNoSubstitution{
    "no-substitution", "no template can stand in for '{}' of type '{}'{}"};
constexpr Error<Symbol, std::string> kAmbiguous{"ambiguous-substitution",
                                                "several templates fit '{}' equally well{}"};
constexpr Warning<Symbol> kNotMatched{
    "not-substituted",
    "'{}' has a script of its own, so no template for its type stands in for it"};

constexpr std::size_t kMostVerdictNotes = 20;
const Symbol kObjectStorage{"tosca.nodes.Storage.ObjectStorage"};

bool is_normative(const Type& type) { return type.identity.text().starts_with("tosca."); }

// Whether the targets build this very type themselves.
bool is_infrastructure(const Type& type) {
  const std::array normative{types::kCompute,      types::kNetwork,      types::kPort,
                             types::kBlockStorage, types::kLoadBalancer, kObjectStorage};
  const std::string_view name = type.identity.text();
  return std::ranges::find(normative, type.identity) != normative.end() ||
         name.starts_with("mantus.nodes.") || name.starts_with("orbits.nodes.");
}

// A script is no implementation of a built-in abstract type, which no target builds.
bool has_implementation(const Node& node) {
  return (!node.operations.empty() || !node.artifacts.empty()) && !is_infrastructure(*node.type);
}

// The node keeps its own type's defaults, and gains those of the properties that it lacked.
Node seen_as(const Node& node, const Type& type) {
  Node view = node;
  if (node.type->identity == type.identity) return view;
  for (const PropertyDef* each : node.type->properties) {
    if (each->default_value.is_set() && node.assignment({}, each->name) == nullptr)
      view.assign({{}, each->name, each->default_value, node.origin.via, true});
  }
  view.type = &type;
  return view;
}

auto rank_of(const Candidate& candidate) {
  return std::tuple(!candidate.is_builtin, candidate.priority, candidate.is_conditional());
}

std::string why_outranked(const Candidate& loser, const Candidate& winner) {
  if (loser.is_builtin != winner.is_builtin)
    return fmt::format("it fits, but it is built in and '{}' is yours", winner.name);
  if (loser.priority != winner.priority) {
    return fmt::format("it fits, but its priority is {} and that of '{}' is {}", loser.priority,
                       winner.name, winner.priority);
  }
  return fmt::format("it fits, but it has no condition and '{}' has one", winner.name);
}

}  // namespace

struct Matcher::Contest {
  struct Finalist {
    Choice choice;
    std::size_t verdict;
  };

  explicit Contest(const Node& abstract) : node(abstract) {}

  // Leaves only the best among the finalists.
  void rank() {
    if (finalists.empty()) return;
    const auto rank = [](const Finalist& each) { return rank_of(*each.choice.candidate); };
    const Candidate& best = *std::ranges::max_element(finalists, {}, rank)->choice.candidate;
    std::erase_if(finalists, [&](const Finalist& each) {
      if (rank(each) == rank_of(best)) return false;
      verdicts[each.verdict].won = false;
      verdicts[each.verdict].reason = why_outranked(*each.choice.candidate, best);
      return true;
    });
    if (finalists.size() == 1) return;
    for (const Finalist& each : finalists) {
      verdicts[each.verdict].won = false;
      verdicts[each.verdict].reason = "it fits, and ties for first place";
    }
  }

  const Node& node;
  std::vector<Verdict> verdicts;
  std::vector<Finalist> finalists;
  bool is_undecided = false;        // A candidate is faulty, or its condition has no answer.
  bool depends_on_context = false;  // A `mantus.when` failed, and may hold for some target.
};

Matcher::Matcher(const Topology& topology, Substitutions& substitutions, const TargetId& target,
                 bool must_match, Diagnostics& diags)
    : topology_(topology),
      substitutions_(substitutions),
      target_(target),
      must_match_(must_match),
      diags_(diags) {}

bool Matcher::is_abstract(const Node& node) {
  return node.substitute || (!has_implementation(node) && lacks_builder(node));
}

bool Matcher::lacks_builder(const Node& node) {
  if (node.select || node.create) return false;
  const auto [known, is_new] = needs_substitution_.try_emplace(node.type);
  if (is_new) known->second = needs_substitution(*node.type);
  if (!known->second) return false;
  for (const Edge& edge : topology_.edges_from(node.id())) {
    if (edge.type->is(types::kHostedOn)) return false;
  }
  return true;
}

Matcher::Found Matcher::find_nodes(std::uint32_t first) {
  Found found;
  for (std::uint32_t index = first; index < topology_.node_slots(); ++index) {
    const Node& node = topology_[NodeId{index}];
    if (node.removed || node.type == nullptr || node.type->is_invalid) continue;
    if (is_abstract(node)) {
      found.abstract.push_back(&node);
    } else if (has_implementation(node) && lacks_builder(node)) {
      found.scripted.push_back(&node);
    }
  }
  return found;
}

void Matcher::warn_unless_created(const Node& scripted) {
  const auto creates = [](const Operation& each) { return each.name == "create"; };
  if (scripted.operations.empty() || std::ranges::any_of(scripted.operations, creates)) return;
  note_steps(diags_.report(kNotMatched, scripted.origin.span, scripted.name)
                 .help("give it the directive 'substitute', or a 'create' operation"),
             scripted.origin.via);
}

// The nearest ancestor that has a candidate or a mapping decides. A candidate for a normative type
// such as `Root` does not make all of its subtypes abstract.
bool Matcher::needs_substitution(const Type& type) {
  std::vector<const Type*> own_types;
  for (const Type* each = &type; each != nullptr; each = each->parent) {
    if (is_normative(*each) && (each != &type || is_infrastructure(*each))) return false;
    if (!is_normative(*each)) own_types.push_back(each);
    const bool is_named =
        std::ranges::any_of(substitutions_.naming(*each, diags_), [&](const Offer& offer) {
          return !is_infrastructure(*each) || is_builtin(offer.document->path);
        });
    if (is_named) {
      return std::ranges::none_of(
          own_types, [&](const Type* own) { return substitutions_.has_mapping(*own, target_); });
    }
    if (is_infrastructure(*each)) return false;
  }
  return false;
}

std::optional<Choice> Matcher::choose(const Node& node) {
  Contest contest(node);
  for (const Offer& offer : substitutions_.naming(*node.type, diags_))
    examine(offer, true, contest);
  const bool is_exact = !contest.finalists.empty();
  if (!is_exact && !contest.is_undecided) {
    for (const Offer& offer : substitutions_.related_to(*node.type, diags_))
      examine(offer, false, contest);
  }
  if (contest.is_undecided) return std::nullopt;
  contest.rank();
  if (is_exact && contest.finalists.size() > 1) {
    for (const Offer& offer : substitutions_.related_to(*node.type, diags_)) {
      contest.verdicts.push_back({offer.document->path, offer.span, false,
                                  "it is for another type, and an exact match comes first"});
    }
  }

  MatchRecord record{node.name, node.type, node.origin, std::move(contest.verdicts)};
  const bool is_tie = contest.finalists.size() > 1;
  if (contest.finalists.size() != 1 && (must_match_ || (is_tie && !contest.depends_on_context)))
    report(contest, record, is_tie);
  substitutions_.keep(target_, std::move(record));
  if (contest.finalists.size() != 1) return std::nullopt;
  return std::move(contest.finalists.front().choice);
}

void Matcher::examine(const Offer& offer, bool is_exact, Contest& contest) {
  const std::string_view path = offer.document->path;
  if (offer.type == nullptr) {
    contest.verdicts.push_back({path, offer.span, false, "it names no known node type"});
    return;
  }
  if (!is_exact) {
    if (const std::string fault = plug_in_fault(*offer.type, *contest.node.type); !fault.empty()) {
      contest.verdicts.push_back({path, offer.span, false,
                                  fmt::format("it is for '{}', and {}", offer.type->name, fault)});
      return;
    }
  }
  const Candidate& candidate = substitutions_.resolve(offer);
  if (!candidate.faults.all().empty() && faults_shown_.insert(&candidate).second) {
    const Diagnostics::Context context(diags_, [&](Diagnostic& each) {
      each.note(contest.node.origin.span,
                fmt::format("this template is a candidate for '{}'", contest.node.name));
    });
    diags_.merge(Diagnostics(candidate.faults));
  }
  if (candidate.faults.has_errors() || candidate.mappings.node_type == nullptr) {
    contest.is_undecided = true;
    return;
  }
  Choice choice{&candidate, seen_as(contest.node, *offer.type), {}};
  Verdict verdict = judge(choice, contest);
  verdict.path = path;
  if (!verdict.span.known()) verdict.span = offer.span;
  if (verdict.won) {
    verdict.reason = is_exact ? "it names the node's type" : "it fits as a plug-in";
    if (candidate.is_conditional()) verdict.reason += ", and its conditions hold";
    contest.finalists.push_back({std::move(choice), contest.verdicts.size()});
  }
  contest.verdicts.push_back(std::move(verdict));
}

Verdict Matcher::judge(Choice& choice, Contest& contest) {
  const Node& node = contest.node;
  std::string fault = wiring_fault(*choice.candidate, node, topology_);
  if (!fault.empty()) return {{}, {}, false, std::move(fault)};
  if (!choice.candidate->is_conditional() && choice.candidate->optional_nodes.empty())
    return {{}, {}, true, ""};

  Diagnostics problems;
  Verdict verdict = judge_conditions(choice, contest, problems);
  // A property that makes a candidate lose has had its effect too.
  for (const Assignment& each : choice.boundary.properties) {
    if (each.used) node.use(each.capability, each.name);
  }
  contest.is_undecided = contest.is_undecided || problems.has_errors();
  // Without a target, an input may have no value yet.
  const auto lacks_value = [](const Diagnostic& each) { return each.code == "deploy-time-value"; };
  if (!must_match_ && std::ranges::any_of(problems.all(), lacks_value)) return verdict;
  const Diagnostics::Context context(diags_, [&](Diagnostic& each) {
    note_steps(each.note(node.origin.span, fmt::format("while matching '{}'", node.name)),
               node.origin.via);
  });
  diags_.merge(std::move(problems));
  return verdict;
}

Verdict Matcher::judge_conditions(Choice& choice, Contest& contest, Diagnostics& diags) {
  const Candidate& candidate = *choice.candidate;
  const Node& node = choice.boundary;
  Evaluator evaluator(topology_, target_, diags, {});
  evaluator.bind(candidate.subject, Value::entity(node));
  if (!evaluator.holds(candidate.when).value_or(true)) {
    contest.depends_on_context = true;
    const Evaluator::Clause clause = evaluator.false_clause(candidate.when);
    return {{}, clause.span, false, fmt::format("its condition `{}` is false", clause.text)};
  }
  const Value& filter = candidate.mappings.filter;
  if (std::string reason;
      filter.is_set() && !passes_node_filter(filter, node, topology_, reason, diags))
    return {{}, filter.span(), false, fmt::format("its substitution_filter fails: {}", reason)};
  for (const BoundaryMapping& fixed : candidate.mappings.properties) {
    if (!fixed.constant.is_set()) continue;
    const Value value = decide(node.use(fixed.capability, fixed.name), topology_, diags);
    if (value.is_symbolic()) report_undecided(value, fixed.span, "this match", diags);
    if (!value.is_present() || value == fixed.constant) continue;
    return {{},
            fixed.span,
            false,
            fmt::format("its '{}' is always {}, not {}", fixed.name, fixed.constant, value)};
  }
  for (const Candidate::OptionalNode& optional : candidate.optional_nodes) {
    if (!evaluator.holds(optional.when).value_or(true)) choice.left_out.push_back(optional.node);
  }
  return {{}, {}, true, ""};
}

void Matcher::report(const Contest& contest, const MatchRecord& record, bool is_tie) {
  const Node& node = contest.node;
  const std::string on_target = target_.name.empty() ? "" : fmt::format(" on {}", target_.name);
  Diagnostic& error =
      is_tie
          ? diags_.report(kAmbiguous, node.origin.span, node.name, on_target)
                .help("give one a higher 'mantus.priority' in its metadata, or a condition")
          : diags_.report(kNoSubstitution, node.origin.span, node.name, node.type->name, on_target)
                .help(
                    "import a template whose substitution_mappings fit, or pass its folder "
                    "with -L");
  const std::size_t shown = std::min(record.verdicts.size(), kMostVerdictNotes);
  for (const Verdict& verdict : std::span(record.verdicts).first(shown))
    error.note(verdict.span, fmt::format("'{}': {}", file_name_of(verdict.path), verdict.reason));
  if (shown < record.verdicts.size())
    error.note({}, fmt::format("{} more were tried", record.verdicts.size() - shown));
  note_steps(error, node.origin.via);
}

}  // namespace mantus

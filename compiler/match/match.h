// Matching chooses the template that stands in for an abstract node. It changes nothing in the
// graph, apart from pinning the inputs that its conditions read.
#pragma once

#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "compiler/expr/evaluator.h"
#include "compiler/match/candidate.h"
#include "compiler/match/substitutions.h"

namespace mantus {

struct Choice {
  const Candidate* candidate = nullptr;
  /// The abstract node as the candidate sees it: of the type that the candidate names.
  Node boundary;
  std::vector<NodeId> left_out;  ///< The candidate's nodes whose own `mantus.when` is false.
};

/// Serves while the graph does not change.
class Matcher {
 public:
  Matcher(const Topology& topology, Substitutions& substitutions, const TargetId& target,
          bool must_match, Diagnostics& diags);

  /// Whether the node has the `substitute` directive, or else a candidate names its type and
  /// nothing else could build it.
  bool is_abstract(const Node& node);

  struct Found {
    std::vector<const Node*> abstract;
    std::vector<const Node*> scripted;  ///< Only a script or an artifact makes these concrete.
  };

  /// Among the nodes from that index on.
  Found find_nodes(std::uint32_t first);

  /// A node whose scripts cannot create it was most likely meant to be abstract.
  void warn_unless_created(const Node& scripted);

  /// Nothing when no candidate fits or the best ones tie. Unless it must match, it reports only
  /// what no target or input could put right.
  std::optional<Choice> choose(const Node& node);

 private:
  struct Contest;

  bool lacks_builder(const Node& node);
  bool needs_substitution(const Type& type);
  void examine(const Offer& offer, bool is_exact, Contest& contest);
  Verdict judge(Choice& choice, Contest& contest);
  Verdict judge_conditions(Choice& choice, Contest& contest, Diagnostics& diags);
  void report(const Contest& contest, const MatchRecord& record, bool is_tie);

  const Topology& topology_;
  Substitutions& substitutions_;
  TargetId target_;
  bool must_match_;
  Diagnostics& diags_;
  std::unordered_map<const Type*, bool> needs_substitution_;
  std::unordered_set<const Candidate*> faults_shown_;
};

}  // namespace mantus

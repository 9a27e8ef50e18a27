#include "compiler/fuse/wishes.h"

#include <algorithm>
#include <map>

#include "compiler/resolve/filter.h"

namespace mantus {
namespace {

constexpr Error<Symbol, Symbol, Symbol> kUnmetWish{
    "unfit-mapped-requirement",
    "'{}' is not what the inner node '{}' asks of the requirement '{}'"};

// Gives `advice` when it fails, and none when it cannot be decided.
bool passes(const Wish& wish, const Node& node, Symbol capability, const Topology& topology,
            std::string& advice) {
  if (wish.type != nullptr && !node.type->is(*wish.type)) {
    advice = fmt::format("name a node of type '{}'", wish.type->name);
    return false;
  }
  std::string reason;
  Diagnostics of_a_filter_for_other_types;
  const tosca::Verdict verdict = tosca::judge_filter(wish.filter, node, capability, topology,
                                                     reason, of_a_filter_for_other_types);
  if (verdict == tosca::Verdict::kFails)
    advice = "name a node that passes its node_filter: " + reason;
  return verdict == tosca::Verdict::kPasses;
}

}  // namespace

void Wishes::add(const Wish& wish, const Edge& edge, const Topology& topology) {
  if (std::string advice; !passes(wish, topology[edge.to], edge.capability, topology, advice))
    open_.push_back({wish, &edge, std::move(advice)});
}

void Wishes::report_unmet(const Topology& topology,
                          const std::function<bool(const Node&)>& stays_abstract,
                          Diagnostics& diags) {
  if (open_.empty()) return;
  // An edge keeps its origin when fusion moves its ends.
  std::map<std::pair<Span, const Step*>, std::vector<const Edge*>> by_origin;
  for (const Edge* edge : topology.edges())
    by_origin[{edge->origin.span, edge->origin.via}].push_back(edge);
  for (Open& open : open_) {
    const Edge& edge = *open.edge;
    const auto fits = [&](const Edge* moved) {
      return stays_abstract(topology[moved->to]) ||
             passes(open.wish, topology[moved->to], moved->capability, topology, open.advice);
    };
    if (topology[edge.to].removed
            ? std::ranges::any_of(by_origin[{edge.origin.span, edge.origin.via}], fits)
            : stays_abstract(topology[edge.to]))
      continue;
    if (open.advice.empty()) continue;
    note_steps(diags
                   .report(kUnmetWish, edge.origin.span, topology[edge.to].name,
                           open.wish.asker->name, edge.name)
                   .help(open.advice)
                   .note(open.wish.asker->origin.span, "the inner node is here"),
               open.wish.step);
  }
}

}  // namespace mantus

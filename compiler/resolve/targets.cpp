#include "compiler/resolve/targets.h"

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "compiler/model/calls.h"
#include "compiler/model/fold.h"
#include "compiler/model/vocabulary.h"
#include "compiler/resolve/bind.h"
#include "compiler/resolve/filter.h"
#include "compiler/support/arena.h"
#include "compiler/support/diagnostics.h"
#include "compiler/support/files.h"
#include "compiler/types/call_syntax.h"
#include "compiler/types/node_filter.h"
#include "compiler/types/scalars.h"
#include "compiler/value/edit.h"

namespace mantus::tosca {
namespace {

constexpr Error<Symbol, Symbol, Symbol, std::string> kWrongTarget{
    "wrong-target", "requirement '{}' of '{}' cannot end at '{}': {}"};
constexpr Warning<Symbol, Symbol, Symbol, std::string> kOddTarget{
    "odd-target", "requirement '{}' of '{}' ends at '{}', although {}"};
constexpr Warning<Symbol, Symbol> kNothingToAllocate{
    "odd-target", "capability '{}' has no property '{}', so none of it is allocated"};
constexpr Error<Symbol> kNegative{"wrong-type", "the allocation of '{}' is negative"};
constexpr Error<Symbol> kNoAmount{"wrong-type", "'{}' is no number, so it cannot be allocated"};
constexpr Error<Symbol, Symbol, Symbol> kTypeLacksCapability{
    "unfulfillable-requirement",
    "requirement '{}' wants a '{}', which has no capability '{}' that fits it"};
constexpr Error<Symbol, Symbol> kOtherCapability{
    "forbidden-refinement", "an assignment of '{}' cannot name another capability than '{}'"};

// Three times 0.1 is a little more than 0.3.
constexpr double kRounding = 1e-14;

const Symbol kAnyNode{"tosca.capabilities.Node"};

const Type* wanted_type(const Need& need) {
  return need.capability_type != nullptr ? need.capability_type : need.def->capability;
}

bool relationship_allows(const Type& relationship, const CapabilityDef& capability,
                         const Type& node) {
  return is_allowed(*capability.type, relationship.valid_capabilities) ||
         is_allowed(node, relationship.valid_capabilities);
}

// The best is the one that serves the source, then the one that the relationship allows, then the
// one named like the requirement, then the one of exactly the wanted type.
const CapabilityDef* choose_capability(const Need& need, const Type& node) {
  const Table<CapabilityDef>& all = node.capabilities;
  const Symbol name =
      need.capability.is_set() ? need.capability.symbol() : need.def->capability_name;
  if (const CapabilityDef* named = all.find(name)) return named;
  if (need.capability.is_set() && need.capability_type == nullptr) return nullptr;
  const Type* wanted = wanted_type(need);
  const CapabilityDef* best = nullptr;
  int best_rank = -1;
  for (const CapabilityDef* each : all) {
    if (wanted != nullptr && !each->type->is(*wanted)) continue;
    const bool exact = each->type->identity == (wanted != nullptr ? wanted->identity : kAnyNode);
    const bool serves = wanted != nullptr &&
                        is_allowed(*need.source->type, each->valid_source_types) &&
                        is_allowed(*need.relationship, each->valid_relationship_types);
    const int rank = (serves ? 8 : 0) +
                     (relationship_allows(*need.relationship, *each, node) ? 4 : 0) +
                     (each->name == need.name ? 2 : 0) + (exact ? 1 : 0);
    if (rank > best_rank) best = each;
    best_rank = std::max(rank, best_rank);
  }
  return best;
}

// What the definitions have against the edge, or nothing.
std::string objection(const Need& need, const Node& node, const CapabilityDef& capability) {
  const Type& source = *need.source->type;
  const Type& relationship = *need.relationship;
  const Type* wanted = need.def->capability;
  if (need.def->node != nullptr && !node.type->is(*need.def->node)) {
    return fmt::format("it is no '{}'", need.def->node->name);
  }
  if (wanted != nullptr && wanted->identity != kAnyNode && !capability.type->is(*wanted)) {
    return fmt::format("its capability '{}' is no '{}'", capability.name, wanted->name);
  }
  // A server starts containers itself, with no runtime in between.
  if (!is_allowed(source, capability.valid_source_types) &&
      !(source.is(types::kContainer) && capability.name == "host" &&
        node.type->is(types::kCompute))) {
    return fmt::format("its capability '{}' does not serve a '{}'", capability.name, source.name);
  }
  if (!is_allowed(relationship, capability.valid_relationship_types) ||
      !is_allowed(source, relationship.valid_sources) ||
      !is_allowed(*node.type, relationship.valid_targets) ||
      (!relationship_allows(relationship, capability, *node.type) &&
       !std::ranges::any_of(relationship.valid_capabilities,
                            [](const Type* each) { return each->identity == kAnyNode; }))) {
    return fmt::format("a '{}' cannot join these two at capability '{}'", relationship.name,
                       capability.name);
  }
  return {};
}

void check_amount(const Entry& entry, const Type& type, Editing& editing) {
  if (type.primitive == Primitive::kInteger || type.primitive == Primitive::kFloat ||
      type.primitive == Primitive::kScalar) {
    const Value amount =
        editing.conformer.conform(entry.value, {&type}, {"the allocation of", entry.name()});
    if (amount.is_scalar() && amount.as_number() < 0)
      editing.diags.report(kNegative, entry.value.span(), entry.name()).help("ask for 0 or more");
  } else if (!type.is_invalid) {
    editing.diags.report(kNoAmount, entry.key.span(), entry.name())
        .help("ask for it in a 'node_filter'");
  }
}

// Whether the capability has enough left. With `take`, that is then used up.
bool allocate(const Need& need, const Target& target, bool take, Editing& editing) {
  return std::ranges::all_of(need.allocation.entries(), [&](const Entry& entry) {
    const PropertyDef* def = target.node->definition(target.capability, entry.name());
    if (def == nullptr && take) {
      editing.diags.report(kNothingToAllocate, entry.key.span(), target.capability, entry.name())
          .help("name one of its properties");
    }
    if (def == nullptr || def->schema.type == nullptr) return true;
    if (take) check_amount(entry, *def->schema.type, editing);
    const Value capacity = decide(bind_calls(target.node->get(target.capability, entry.name()),
                                             {target.node}, editing.topology, editing.diags),
                                  editing.topology, editing.diags);
    const Value wanted =
        type_scalar(decide(entry.value, editing.topology, editing.diags), *def->schema.type, false)
            .value;
    if (!capacity.is_scalar()) return true;
    double& taken = editing.allocated[{target.node->id(), target.capability, entry.name()}];
    if (take) taken += wanted.as_number();
    return take || taken + wanted.as_number() <= capacity.as_number() * (1 + kRounding);
  });
}

Verdict judge(const Need& need, const Target& target, std::string& reason, Editing& editing) {
  const Node& node = *target.node;
  const auto less_allocated = [&](const Value& call) {
    if (!call.is_call(kAvailableCall)) return call;
    const Value& whole = call.arguments().front();
    const Value read = read_of(whole, node, target.capability);
    if (!read.is_call(calls::kGetProperty)) return call;
    const Symbol capability = read.arguments()[1].symbol();
    const Symbol name = read.arguments()[2].symbol();
    const auto taken = editing.allocated.find({node.id(), capability, name});
    if (taken == editing.allocated.end()) return call;
    const Type& type = *node.definition(capability, name)->schema.type;
    const Value amount =
        type.primitive == Primitive::kScalar ? Value::quantity({taken->second, type.dimension, {}})
        : type.primitive == Primitive::kInteger ? Value::integer(std::llround(taken->second))
                                                : Value::real(taken->second);
    return Value::call(Symbol("difference"), {whole, amount}).at(call.span());
  };
  const Value filter =
      editing.allocated.empty() ? need.filter : rewrite_calls(need.filter, less_allocated);
  return judge_filter(filter, node, target.capability, editing.topology, reason, editing.diags);
}

std::optional<Target> fitting_target(const Need& need, const Node& node, Editing& editing) {
  if (&node == need.source || node.type->is_invalid ||
      (need.node_type != nullptr && !node.type->is(*need.node_type)))
    return {};
  const auto fits = [&](const CapabilityDef& capability) {
    std::string reason;
    return objection(need, node, capability).empty() &&
           judge(need, {&node, capability.name}, reason, editing) == Verdict::kPasses &&
           allocate(need, {&node, capability.name}, false, editing);
  };
  const CapabilityDef* best = choose_capability(need, *node.type);
  if (best == nullptr) return {};
  if (fits(*best)) return Target{&node, best->name};
  // In TOSCA 2.0, a filter or an allocation may tell two capabilities of one type apart.
  const bool is_named =
      need.capability.symbol() == best->name || !need.def->capability_name.empty();
  if (!editing.reader.strict() || is_named || wanted_type(need) == nullptr) return {};
  for (const CapabilityDef* other : node.type->capabilities) {
    if (other != best && other->type->is(*wanted_type(need)) && fits(*other))
      return Target{&node, other->name};
  }
  return {};
}

std::vector<const Node*> possible_nodes(const Need& need, const Topology& topology) {
  std::vector<const Node*> nodes;
  const Type* wanted = need.node_type != nullptr ? need.node_type : need.def->node;
  if (wanted != nullptr) return topology.nodes_of(wanted->identity);
  for (const Type* type : topology.node_types()) {
    const auto offers = [&](const CapabilityDef* each) {
      return wanted_type(need) == nullptr || each->type->is(*wanted_type(need));
    };
    if (!std::ranges::any_of(type->capabilities, offers)) continue;
    std::ranges::copy_if(topology.nodes_of(type->identity), std::back_inserter(nodes),
                         [&](const Node* node) { return node->type == type; });
  }
  return nodes;
}

// A second assignment of one requirement asks for another node, where there is one.
void prefer_new_targets(const Need& need, std::vector<const Node*>& pool, std::uint32_t count,
                        Editing& editing) {
  std::vector<bool> reached;
  for (const Edge& edge : editing.topology.edges_from(need.source->id(), need.name)) {
    if (edge.requirement() != need.name) continue;
    reached.resize(editing.topology.node_slots());
    reached[edge.to.index] = true;
  }
  if (reached.empty()) return;
  std::vector<const Node*> others = pool;
  std::erase_if(others, [&](const Node* node) { return reached[node->index]; });
  std::uint32_t fitting = 0;
  const auto completes = [&](const Node* node) {
    return fitting_target(need, *node, editing) && ++fitting == count;
  };
  if (std::ranges::any_of(others, completes)) pool = std::move(others);
}

// The node that is selected has to pass this filter too.
void add_to_own_filter(const Value& filter, const Target& target, Topology& topology) {
  const auto name_capability = [&](const Value& call) {
    if (!call.is_call(kCandidateCall) || call.arguments().front().symbol() != kWantedCapability)
      return call;
    std::vector<Value> path(call.arguments().begin(), call.arguments().end());
    path.front() = Value::string(target.capability);
    return Value::call(kCandidateCall, path).at(call.span());
  };
  Value& own = topology[target.node->id()].filter;
  own = both_filters(own, rewrite_calls(filter, name_capability));
}

// A slip in a filter passes no node. One type that has all its names shows that there is none.
void check_names_against(const Need& need, std::span<const Node* const> pool, Diagnostics& diags) {
  if (!need.filter.is_set()) return;
  std::unordered_set<const Type*> seen;
  std::optional<Diagnostics> fewest;
  for (const Node* node : pool) {
    if (node == need.source || !seen.insert(node->type).second) continue;
    const CapabilityDef* capability = choose_capability(need, *node->type);
    if (capability == nullptr) continue;
    Diagnostics slips;
    check_filter_names(need.filter, *node, capability->name, slips);
    if (slips.all().empty()) return;
    if (!fewest || slips.all().size() < fewest->all().size()) fewest = std::move(slips);
  }
  if (fewest) diags.merge(std::move(*fewest));
}

Symbol template_of(const Node& node) {
  return copy_index(node) == 0 ? node.name : node.origin.via->subject;
}

}  // namespace

void check_wanted_capability(const Need& need, Diagnostics& diags) {
  const Symbol fixed = need.def->capability_name;
  if (need.capability.is_set() && need.capability_type == nullptr && !fixed.empty() &&
      need.capability.symbol() != fixed) {
    diags.report(kOtherCapability, need.capability.span(), need.name, fixed)
        .help("remove 'capability'");
    return;
  }
  const Type* wanted = need.def->capability;
  if (need.node_type == nullptr || need.node_type->is_invalid || wanted == nullptr) return;
  const CapabilityDef* offered = choose_capability(need, *need.node_type);
  if (offered != nullptr && offered->type->is(*wanted)) return;
  // The target may be of a derived type, which narrows one of these capabilities.
  const auto may_narrow = [&](const CapabilityDef* each) {
    return need.capability_type != nullptr && need.capability_type->is(*each->type);
  };
  if (std::ranges::any_of(need.node_type->capabilities, may_narrow)) return;
  diags
      .report(kTypeLacksCapability, need.span, need.name, need.node_type->name,
              need.capability.is_set() ? need.capability.symbol() : wanted->name)
      .help("name another node type, or another capability");
}

std::optional<Target> named_target(const Need& need, const Node& node, Editing& editing) {
  if (node.type->is_invalid) return std::nullopt;
  const CapabilityDef* capability = choose_capability(need, *node.type);
  const Type* wanted = wanted_type(need);
  // `dependency` takes any node, whatever its relationship would like.
  const bool node_fits =
      need.def->node != nullptr ? node.type->is(*need.def->node) : capability != nullptr;
  const bool tells = capability != nullptr && (wanted == nullptr || wanted->identity != kAnyNode);
  std::string fault;
  if (capability != nullptr) {
    fault = objection(need, node, *capability);
  } else if (need.capability.is_set() || wanted != nullptr) {
    fault = fmt::format("it has no capability '{}'",
                        need.capability.is_set() ? need.capability.symbol() : wanted->name);
  }
  // Files of TOSCA 1.x are taken at their word, unless Mantus gives the requirement a meaning
  // that neither the node's type nor its capability can bear.
  const auto has_meaning = [&] {
    return need.def->span.known() &&
           is_builtin(editing.topology.sources->file(need.def->span).path);
  };
  const bool misnamed =
      capability == nullptr && need.capability.is_set() && need.capability_type == nullptr;
  const bool fatal = !fault.empty() && (editing.reader.exact() ||
                                        (!node_fits && !tells && (misnamed || has_meaning())));
  const Target target{&node, capability != nullptr ? capability->name : Symbol()};
  std::string reason = "it has too little left to allocate";
  if (fault.empty() && (!allocate(need, target, false, editing) ||
                        judge(need, target, reason, editing) == Verdict::kFails)) {
    if (const std::optional<Target> other = fitting_target(need, node, editing)) {
      allocate(need, *other, true, editing);
      return other;
    }
    editing.diags.report(kWrongTarget, need.span, need.name, need.source->name, node.name, reason)
        .help("name another node, or ask for less");
    check_filter_names(need.filter, node, target.capability, editing.diags);
    return std::nullopt;
  }
  if (!fault.empty()) {
    (fatal ? editing.diags.report(kWrongTarget, need.span, need.name, need.source->name, node.name,
                                  fault)
           : editing.diags.report(kOddTarget, need.span, need.name, need.source->name, node.name,
                                  fault))
        .help("name another node, or change the requirement's definition")
        .note(node.origin.span, fmt::format("'{}' is a '{}'", node.name, node.type->name));
  }
  if (fatal) return std::nullopt;
  if (node.select && need.filter.is_set()) add_to_own_filter(need.filter, target, editing.topology);
  allocate(need, target, true, editing);
  return target;
}

std::vector<Target> select_targets(const Need& need, std::vector<const Node*> pool,
                                   std::uint32_t count, std::string_view& reason,
                                   Editing& editing) {
  const bool is_one_template = !pool.empty();
  if (!is_one_template) pool = possible_nodes(need, editing.topology);
  if (editing.reader.strict()) prefer_new_targets(need, pool, count, editing);
  std::vector<Target> targets;
  // The copies of one template are alike, so taking the first of them is no guess.
  bool alike = true;
  for (const Node* node : pool) {
    if (is_one_template && targets.size() == count) break;
    if (targets.size() >= count && !targets.empty() && alike &&
        template_of(*node) == template_of(*targets.front().node))
      continue;
    const std::optional<Target> target = fitting_target(need, *node, editing);
    if (!target) continue;
    targets.push_back(*target);
    alike = alike && template_of(*node) == template_of(*targets.front().node);
    if (alike || targets.size() <= count) continue;
    reason = arena_text(
        fmt::format("both '{}' and '{}' would do", targets.front().node->name, node->name));
    return {};
  }
  if (targets.size() < count && (targets.empty() || !need.is_optional)) {
    reason = targets.empty() ? "no node fits it" : "too few nodes fit it";
    if (targets.empty()) check_names_against(need, pool, editing.diags);
    return {};
  }
  targets.resize(std::min<std::size_t>(count, targets.size()));
  for (const Target& target : targets) allocate(need, target, true, editing);
  return targets;
}

}  // namespace mantus::tosca

#include "compiler/resolve/filter.h"

#include <algorithm>

#include "compiler/model/calls.h"
#include "compiler/model/fold.h"
#include "compiler/resolve/bind.h"
#include "compiler/resolve/resolve.h"
#include "compiler/support/diagnostics.h"
#include "compiler/support/text.h"
#include "compiler/types/call_syntax.h"
#include "compiler/types/comparisons.h"
#include "compiler/types/conditions.h"
#include "compiler/types/conform.h"
#include "compiler/types/node_filter.h"
#include "compiler/value/edit.h"

namespace mantus::tosca {
namespace {

constexpr Warning<std::string_view, Symbol, Symbol> kUnknownName{
    "unknown-filter-name", "the filter reads {} '{}', which type '{}' does not have"};

const Symbol kOperatingSystem{"tosca.capabilities.OperatingSystem"};

// The capability that `name` means on `node`: by its name, or by its type's identity.
Symbol capability_of(const Type& node, Symbol name, Symbol wanted) {
  if (name == kWantedCapability) return wanted;
  if (name.empty() || node.capabilities.find(name) != nullptr) return name;
  // A capability's name comes first, even when it is also a type's short name.
  const Symbol short_name(name.text().substr(name.text().rfind('.') + 1));
  if (node.capabilities.find(short_name) != nullptr) return short_name;
  for (const CapabilityDef* def : node.capabilities) {
    if (def->type->is(name)) return def->name;
  }
  return name;
}

Value in_lower_case(const Value& value) {
  if (value.is_list()) return map_children(value, in_lower_case);
  return value.is_string() ? Value::string(to_lower(value.text())).at(value.span()) : value;
}

// The Simple Profile matches an operating system's names in any case.
Value without_case(const Value& call, const Node& node, const Topology& topology,
                   Diagnostics& diags) {
  const std::span<const Value> sides = call.arguments();
  if ((call.function() != "equal" && call.function() != "valid_values") || sides.size() != 2 ||
      !sides[0].is_call(calls::kGetProperty))
    return call;
  const std::span<const Value> path = sides[0].arguments();
  const CapabilityDef* owner = node.type->capabilities.find(path[1].symbol());
  const std::string_view name = path[2].text();
  if (owner == nullptr || !owner->type->is(kOperatingSystem) ||
      (name != "architecture" && name != "type" && name != "distribution"))
    return call;
  return map_children(
      call, [&](const Value& side) { return in_lower_case(decide(side, topology, diags)); });
}

// Empty for a function whose sides cannot change places.
Symbol turned_round(Symbol comparison) {
  constexpr std::string_view kMirrored[] = {"less_than", "less_or_equal", "equal",
                                            "greater_or_equal", "greater_than"};
  const auto* found = std::ranges::find(kMirrored, comparison.text());
  return found == std::end(kMirrored) ? Symbol()
                                      : Symbol(std::rbegin(kMirrored)[found - kMirrored]);
}

bool follows_edge(const Value& call) {
  return call.is_call(kCandidateCall) && call.arguments().size() > 2 &&
         call.arguments()[1].text() == "RELATIONSHIP";
}

// Unset when the path leads nowhere from this candidate.
Value read_through_edge(const Value& call, const Node& node, Symbol wanted,
                        const Topology& topology) {
  std::vector<Value> path{Value::entity(node)};
  if (const Symbol capability = capability_of(*node.type, call.arguments()[0].symbol(), wanted);
      !capability.empty())
    path.insert(path.end(), {Value::string("CAPABILITY"), Value::string(capability)});
  path.insert(path.end(), call.arguments().begin() + 1, call.arguments().end());
  Diagnostics of_this_candidate;
  const Value read = bind_calls(Value::call(unbound::kGetAttribute, path).at(call.span()), {},
                                topology, of_this_candidate);
  return read.is_invalid() ? Value() : read;
}

// What a secret is compared with is as good as one.
std::string described(const Value& clause, const Topology& topology) {
  bool reads_secret = false;
  visit_calls(clause, [&](const Value& call) {
    reads_secret = reads_secret ||
                   (call.is_call(kCandidateCall) && looks_secret(call.arguments().back().text()));
  });
  if (!reads_secret) return describe_condition(clause);
  visit_calls(clause, [&](const Value& call) {
    if (call.is_call(kCandidateCall) || topology.sources == nullptr) return;
    for (const Value& operand : call.arguments()) conceal_value(operand, *topology.sources);
  });
  return "a condition on a secret";
}

// A plug-in sees `node` as one of its own type, with properties that the graph's node lacks.
Value typed_for(const Value& clause, const Node& node, const Topology& topology,
                Diagnostics& diags) {
  const Node* own = topology.find_node(node.name);
  if (own == nullptr || own->type == node.type)
    return Comparisons{schemas_in(topology), diags}.type_all(clause);
  const auto gained = [&](const Value& call) -> const PropertyDef* {
    const std::span<const Value> path = call.arguments();
    if (!call.is_call(calls::kGetProperty) || path[0].symbol() != node.name ||
        own->get(path[1].symbol(), path[2].symbol()).is_set())
      return nullptr;
    return node.definition(path[1].symbol(), path[2].symbol());
  };
  const auto schema_of = [&](const Value& call) {
    const PropertyDef* def = call.arguments().size() == 3 ? gained(call) : nullptr;
    return def != nullptr ? &def->schema : schema_of_read(call, topology);
  };
  return rewrite_calls(Comparisons{schema_of, diags}.type_all(clause), [&](const Value& call) {
    const std::span<const Value> path = call.arguments();
    if (gained(call) == nullptr) return call;
    return follow_path(node.get(path[1].symbol(), path[2].symbol()), path.subspan(3));
  });
}

// A boolean, or what is left of a clause that cannot be decided. Unset when one reads no value.
Value filter_outcome(const Value& filter, const Node& node, Symbol wanted, const Topology& topology,
                     std::string& reason, Diagnostics& diags) {
  Value outcome = Value::boolean(true);
  for (const Value& clause : clauses_of(filter)) {
    const Value reads = rewrite_calls(clause, [&](const Value& call) {
      if (call.is_call(kAvailableCall)) return call.arguments().front();
      if (follows_edge(call)) return read_through_edge(call, node, wanted, topology);
      return without_case(read_of(call, node, wanted), node, topology, diags);
    });
    const Value verdict = decide(typed_for(reads, node, topology, diags), topology, diags);
    if (verdict.is_true() || (verdict.is_symbolic() && outcome.is_symbolic())) continue;

    reason =
        fmt::format(fmt::runtime(verdict.is_symbolic() ? "{} cannot be decided before deployment"
                                                       : "{} does not hold"),
                    described(clause, topology));
    outcome = verdict;
    if (!outcome.is_symbolic()) break;  // After one that is open, another may still fail.
  }
  return outcome;
}

}  // namespace

std::span<const Value> clauses_of(const Value& filter) {
  if (!filter.is_set()) return {};
  return filter.is_call(Symbol("and")) ? filter.arguments() : std::span(&filter, 1);
}

Value read_of(const Value& call, const Node& node, Symbol wanted) {
  if (!call.is_call(kCandidateCall)) return call;
  std::vector<Value> arguments{Value::string(node.name)};
  arguments.insert(arguments.end(), call.arguments().begin(), call.arguments().end());
  Symbol capability = capability_of(*node.type, arguments[1].symbol(), wanted);
  // A path that ends at the capability asks whether it is there.
  if (arguments.size() == 2)
    return Value::boolean(node.type->capabilities.find(capability) != nullptr);
  const Symbol name = arguments[2].symbol();
  if (capability.empty() && node.definition({}, name) == nullptr &&
      node.definition(wanted, name) != nullptr)
    capability = wanted;
  arguments[1] = Value::string(capability);
  const bool is_attribute = node.definition(capability, name) == nullptr &&
                            node.attribute_definition(capability, name) != nullptr;
  return Value::call(is_attribute ? calls::kGetAttribute : calls::kGetProperty, arguments)
      .at(call.span());
}

std::vector<ComparedProperty> compared_properties(std::span<const Value> clauses,
                                                  const Node& node) {
  std::vector<ComparedProperty> found;
  for (const Value& clause : clauses) {
    const std::span<const Value> sides = clause.arguments();
    if (sides.size() != 2) continue;
    const bool is_turned = !sides[0].is_call(kCandidateCall);
    const Symbol comparison = is_turned ? turned_round(clause.function()) : clause.function();
    const Value read = read_of(sides[is_turned ? 1 : 0], node, {});
    const std::span<const Value> path = read.arguments();
    if (comparison.empty() || !read.is_call(calls::kGetProperty) || path.size() != 3 ||
        path[0].symbol() != node.name)
      continue;
    if (const PropertyDef* def = node.definition(path[1].symbol(), path[2].symbol()))
      found.push_back({path[1].symbol(), def, clause, comparison, sides[is_turned ? 0 : 1]});
  }
  return found;
}

std::vector<ComparedProperty> equated_properties(const Node& node) {
  std::vector<Value> clauses;
  visit_calls(node.filter, [&](const Value& call) {
    if (call.function() == "equal" || call.function() == "valid_values") clauses.push_back(call);
  });
  return compared_properties(clauses, node);
}

bool check_filter_operands(const Value& filter, const Type* node, const Type* wanted,
                           const Reader& reader) {
  const auto schema_of = [&](const Value& call) -> const Schema* {
    const std::span<const Value> path = call.arguments();
    if (!call.is_call(kCandidateCall) || path.size() != 2) return nullptr;
    const Type* owner = path[0].text() == kWantedCapability ? wanted : node;
    if (node != nullptr && !path[0].text().empty() && path[0].text() != kWantedCapability) {
      const CapabilityDef* named =
          node->capabilities.find(capability_of(*node, path[0].symbol(), {}));
      owner = named != nullptr ? named->type : nullptr;
    }
    const PropertyDef* def = owner != nullptr ? owner->properties.find(path[1].symbol()) : nullptr;
    return def != nullptr ? &def->schema : nullptr;
  };
  return !filter.is_symbolic() ||
         !Comparisons{schema_of, reader.diags, reader.exact()}.type_all(filter).is_invalid();
}

void check_filter_names(const Value& filter, const Node& node, Symbol wanted, Diagnostics& diags) {
  if (!filter.is_symbolic() || node.type->is_invalid) return;
  visit_calls(filter, [&](const Value& call) {
    if (!call.is_call(kCandidateCall)) return;
    const bool has_property = call.arguments().size() > 1;
    const Value& name = has_property ? call.arguments()[1] : kUnsetValue;
    if (has_property && (!name.is_string() || name.text() == "RELATIONSHIP")) return;
    const Symbol capability = capability_of(*node.type, call.arguments()[0].symbol(), wanted);
    const CapabilityDef* owner = node.type->capabilities.find(capability);
    if (!capability.empty() && owner == nullptr) {
      diags.report(kUnknownName, call.span(), "capability", capability, node.type->name)
          .suggest(capability.text(), [&] { return node.type->capabilities.names(); });
    } else if (has_property && node.definition(capability, name.symbol()) == nullptr &&
               node.attribute_definition(capability, name.symbol()) == nullptr &&
               !(capability.empty() && node.definition(wanted, name.symbol()) != nullptr)) {
      const Type& type = owner != nullptr ? *owner->type : *node.type;
      diags.report(kUnknownName, call.span(), "property", name.symbol(), type.name)
          .suggest(name.text(), [&] { return type.properties.names(); });
    }
  });
}

Verdict judge_filter(const Value& filter, const Node& node, Symbol wanted, const Topology& topology,
                     std::string& reason, Diagnostics& diags) {
  const Value outcome = filter_outcome(filter, node, wanted, topology, reason, diags);
  if (!outcome.is(Value::Kind::kBoolean)) return Verdict::kUnknown;
  return outcome.is_true() ? Verdict::kPasses : Verdict::kFails;
}

}  // namespace mantus::tosca

namespace mantus {

bool passes_node_filter(const Value& filter, const Node& node, const Topology& topology,
                        std::string& reason, Diagnostics& diags) {
  const Value outcome = tosca::filter_outcome(filter, node, {}, topology, reason, diags);
  if (outcome.is_symbolic()) report_undecided(outcome, filter.span(), "this filter", diags);
  return outcome.is_true();
}

}  // namespace mantus

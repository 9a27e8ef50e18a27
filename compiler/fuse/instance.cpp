#include "compiler/fuse/instance.h"

#include <algorithm>
#include <array>

#include "compiler/fuse/values.h"
#include "compiler/load/loader.h"
#include "compiler/model/calls.h"
#include "compiler/model/fold.h"
#include "compiler/model/vocabulary.h"
#include "compiler/support/digraph.h"
#include "compiler/types/call_syntax.h"
#include "compiler/types/conform.h"
#include "compiler/value/secret.h"

namespace mantus {
namespace {

constexpr Error<Symbol, Symbol> kUnboundInput{"unbound-input",
                                              "nothing gives the input '{}' a value for '{}'"};

// The added nodes that are not the `end` of an arc between two of them. Those on a circle count as
// one, or else a circle would leave none.
std::vector<NodeId> not_at(std::uint32_t Digraph::Arc::*end, const Instance& instance) {
  const auto is_added = [&](NodeId id) {
    return instance.parts[id.index].node && !instance.parts[id.index].is_outer;
  };
  Digraph graph{instance.inner().node_slots()};
  for (const Edge* edge : instance.inner().edges()) {
    if (is_added(edge->from) && is_added(edge->to))
      graph.arcs.push_back({edge->from.index, edge->to.index});
  }
  const std::vector<std::uint32_t> circle = strong_components_of(graph);
  std::vector<bool> is_end(circle.size());
  for (const Digraph::Arc& arc : graph.arcs) {
    if (circle[arc.from] != circle[arc.to]) is_end[circle[arc.*end]] = true;
  }
  std::vector<NodeId> found;
  for (std::uint32_t index = 0; index < circle.size(); ++index) {
    if (!is_end[circle[index]] && is_added({index}))
      found.push_back(instance.node_for({index})->id());
  }
  std::ranges::sort(found, {}, [&](NodeId id) { return instance.topology[id].name; });
  return found;
}

// A node that an aspect wove is named after its anchor, which may keep an earlier name.
Symbol id_of(const Node& node, const Topology& topology) {
  const std::string_view name = node.name.text();
  if (stable_name(node) != node.name) return stable_name(node);
  for (std::size_t end = name.rfind('.'); end != 0 && end != std::string_view::npos;
       end = name.rfind('.', end - 1)) {
    if (const Node* anchor = topology.find_node(Symbol(name.substr(0, end))))
      return dotted(id_of(*anchor, topology), Symbol(name.substr(end + 1)));
  }
  return node.name;
}

bool is_accessory(const Node& node, const Topology& topology) {
  for (const Edge& edge : topology.edges_from(node.id())) {
    if (edge.type->is(types::kHostedOn)) return true;
  }
  const std::array kinds{types::kNetwork,         types::kPort,       types::kRouter,
                         types::kRouterInterface, types::kFloatingIp, types::kFirewallRule,
                         types::kBlockStorage};
  return std::ranges::any_of(kinds, [&](Symbol kind) { return node.type->is(kind); });
}

}  // namespace

Instance::Instance(Choice choice, Topology& graph, Diagnostics& diagnostics)
    : candidate(choice.candidate),
      outer(std::move(choice.boundary)),
      left_out(std::move(choice.left_out)),
      topology(graph),
      diags(diagnostics),
      step(add_step(outer.origin.via, Step::Kind::kSubstitution, outer.name, candidate->name,
                    outer.origin.span)) {}

Instance::Instance(const Instance& fused, Topology& graph, Diagnostics& diagnostics)
    : candidate(fused.candidate),
      outer(fused.outer),
      topology(graph),
      diags(diagnostics),
      step(fused.step),
      bindings(fused.bindings),
      bound_outputs(fused.bound_outputs),
      artifact_holder(fused.artifact_holder),
      parts(fused.parts) {}

const Value& Instance::written(NodeId inner_node) const {
  return candidate->document->service_template["node_templates"][inner()[inner_node].name];
}

Value Instance::translate(const Value& value) {
  return change_calls(value, [this](const Value& call) { return translate_call(call); });
}

void Instance::translate(Entity& entity) {
  change_calls(entity, [this](const Value& call) { return translate_call(call); });
  mark_made_by(entity, step);
}

void Instance::conform(Assignment& given, const Entity& entity) const {
  const PropertyDef* definition = entity.definition(given.capability, given.name);
  if (definition == nullptr || given.value.is_call() || !given.value.is_present()) return;
  const Diagnostics::Context context(diags, [&](Diagnostic& each) {
    note_steps(each.note(entity.origin.span, fmt::format("the value goes to '{}'", entity.name)),
               step);
  });
  const tosca::Conformer conformer{.diags = diags, .sources = topology.sources};
  given.value = conformer.conform(
      given.value, definition->schema,
      {"property", given.name, definition->secret || is_wholly_secret(given.value)});
}

Value Instance::translate_call(const Value& call) {
  if (call.is_call(calls::kGetInput) || call.is_call(tosca::unbound::kGetInput))
    return read_input(call);
  const Node* named = inner().find_node(node_named_by(call));
  if (named == nullptr) return call;
  const Symbol name = parts[named->index].name;
  return name.empty() ? Value() : with_node(call, name);
}

Value Instance::read_input(const Value& call) {
  const Symbol name = call.arguments().front().symbol();
  const auto binding =
      std::ranges::find(bindings, name, [](const Binding& each) { return each.input->name; });
  if (binding == bindings.end()) return Value::invalid();  // Reported when it was resolved.
  const Input& input = *binding->input;
  if (!binding->value.is_set() && input.definition.required) {
    if (input.sensitive) {
      // A secret that nobody names is asked for at deploy time.
      Input parameter = input;
      parameter.name = parameter.definition.name = dotted(id_of(outer, topology), name);
      parameter.origin.via = step;
      binding->value = calls::get_input(parameter.name).at(call.span()).as_sensitive();
      if (topology.inputs.find(parameter.name) == nullptr) topology.inputs.add(parameter);
    } else {
      note_steps(diags.report(kUnboundInput, call.span(), name, outer.name)
                     .help("set the property that maps to it, or give the input a default"),
                 step);
      binding->value = Value::invalid();
    }
  }
  std::vector<Value> path(call.arguments().begin() + 1, call.arguments().end());
  for (Value& key : path) {
    key = decide(key, topology, diags);
    if (key.is_symbolic()) report_undecided(key, call.span(), "this path", diags);
  }
  return follow_path(binding->value, path);
}

Node* Instance::node_for(NodeId inner_node) const {
  const std::optional<NodeId> node = parts[inner_node.index].node;
  return node ? &topology[*node] : nullptr;
}

std::vector<NodeId> Instance::nodes() const {
  std::vector<NodeId> added;
  for (const Part& part : parts) {
    if (part.node && !part.is_outer) added.push_back(*part.node);
  }
  return added;
}

Node* Instance::behind_capability() const {
  for (const BoundaryMapping& mapping : mappings().capabilities) {
    for (const BoundaryMapping::Inner& place : mapping.inner) {
      if (Node* node = node_for(place.node)) return node;
    }
  }
  return nullptr;
}

Node* Instance::principal() const {
  if (Node* node = behind_capability()) return node;
  const std::vector<NodeId> first = tops();
  return first.empty() ? nullptr : &topology[first.front()];
}

Node* Instance::sole_resource() const {
  if (Node* node = behind_capability()) return node;
  std::vector<NodeId> found = nodes();
  if (found.size() > 1)
    std::erase_if(found, [&](NodeId id) { return is_accessory(topology[id], topology); });
  return found.size() == 1 ? &topology[found.front()] : nullptr;
}

std::vector<NodeId> Instance::tops() const { return not_at(&Digraph::Arc::to, *this); }

std::vector<NodeId> Instance::bottoms() const { return not_at(&Digraph::Arc::from, *this); }

}  // namespace mantus

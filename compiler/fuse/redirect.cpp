#include "compiler/fuse/redirect.h"

#include <algorithm>

#include "compiler/fuse/values.h"
#include "compiler/match/boundary.h"
#include "compiler/model/calls.h"
#include "compiler/model/fold.h"
#include "compiler/model/output_mapping.h"
#include "compiler/model/vocabulary.h"
#include "compiler/resolve/bind.h"

namespace mantus {
namespace {

constexpr Error<Symbol, std::string_view, Symbol, Symbol> kUnmappedRead{
    "unmapped-read", "'{}' does not map the {} '{}' of '{}'"};
constexpr Error<Symbol, Symbol> kEndlessRead{"value-cycle",
                                             "'{}' of '{}' depends on itself once it is fused"};
constexpr Warning<Symbol, Symbol, Symbol> kUnmappedProperty{
    "ineffective-property", "the property '{}' of '{}' has no effect, since '{}' does not map it"};
constexpr Warning<Symbol, Symbol, Symbol> kLeftOutProperty{
    "ineffective-property",
    "the property '{}' of '{}' has no effect, since '{}' maps it to a node that is left out"};
constexpr Warning<Symbol, Symbol, Symbol> kOverruledAttribute{
    "ineffective-property",
    "the attribute '{}' of '{}' has no effect, since '{}' gives it a value"};
constexpr Error<Symbol, Symbol, Symbol> kNoPrincipal{
    "ambiguous-policy-target",
    "policy '{}' is for one resource, and '{}' becomes several from '{}'"};

constexpr std::size_t kLongestChain = 500;
const Symbol kToscaName{"tosca_name"};

Value read_of(const Value& call, const Node& node, Symbol scope, Symbol name) {
  return Value::call(call.function(),
                     {Value::string(node.name), Value::string(scope), Value::string(name)})
      .at(call.span());
}

// The same read of the first of `places` that is there. Unset when none is.
Value read_inside(const Value& call, const Instance& instance,
                  const std::vector<BoundaryMapping::Inner>& places) {
  for (const BoundaryMapping::Inner& place : places) {
    if (const Node* node = instance.node_for(place.node))
      return read_of(call, *node, place.capability, place.name);
  }
  return {};
}

Value read_in_capability(const Value& call, const Instance& instance, Symbol capability,
                         Symbol name) {
  const BoundaryMapping* mapping = find_mapping(instance.mappings().capabilities, {}, capability);
  if (mapping == nullptr) return {};
  if (mapping->constant.is_set() && instance.outer.assignment(capability, name) == nullptr)
    return mapping->constant[call.is_call(calls::kGetProperty) ? "properties" : "attributes"][name];
  std::vector<BoundaryMapping::Inner> places = mapping->inner;
  for (BoundaryMapping::Inner& place : places) place = {place.node, place.name, name};
  return read_inside(call, instance, places);
}

// What the node assigns, or else what the template makes of the property.
Value read_property(const Value& call, const Instance& instance, Symbol capability, Symbol name) {
  if (const Value inside = read_in_capability(call, instance, capability, name); inside.is_set())
    return inside;
  const BoundaryMapping* mapping = find_mapping(instance.mappings().properties, capability, name);
  // Inside, another of the node's values may have taken its place.
  if (mapping != nullptr) {
    if (const Value inside = read_inside(call, instance, mapping->inner); inside.is_set())
      return inside;
  }
  if (const Value& own = instance.outer.use(capability, name); own.is_present()) return own;
  if (mapping == nullptr) return {};
  if (mapping->constant.is_set()) return mapping->constant;
  for (const Instance::Binding& binding : instance.bindings) {
    if (binding.input->name == mapping->parameter) return binding.value;
  }
  return {};
}

// A template that holds just one node of the type that it stands in for wraps that node.
const Node* inner_self(const Instance& instance) {
  std::vector<NodeId> alike = instance.nodes();
  std::erase_if(alike,
                [&](NodeId id) { return !instance.topology[id].type->is(*instance.outer.type); });
  return alike.size() == 1 ? &instance.topology[alike.front()] : nullptr;
}

// What a script of the node's own puts into the attribute, read where that script runs now.
Value read_script_output(const Value& call, const Instance& instance, Symbol capability,
                         Symbol name) {
  const Operation* setter = last_setter(instance.outer, capability, name);
  if (setter == nullptr || !is_own(*setter, instance.outer)) return {};
  const Entry* output = output_into(*setter, capability, name);
  for (const BoundaryMapping::Inner& place : places_of(*setter, instance.mappings())) {
    const Node* node = instance.node_for(place.node);
    if (node == nullptr || output == nullptr) continue;
    return Value::call(calls::kGetOperationOutput,
                       {Value::string(node->name), Value::string(place.capability),
                        Value::string(place.name), output->key})
        .at(call.span());
  }
  return {};
}

// Nothing when the template has no answer.
std::optional<Value> read_attribute(const Value& call, Instance& instance, Symbol capability,
                                    Symbol name) {
  if (const Value output = read_script_output(call, instance, capability, name); output.is_set())
    return output;
  const BoundaryMapping* mapping = find_mapping(instance.mappings().attributes, capability, name);
  if (mapping != nullptr && mapping->parameter.empty())
    return read_inside(call, instance, mapping->inner);
  if (const Output* output =
          mapping ? instance.inner().outputs.find(mapping->parameter) : nullptr) {
    const auto bound = std::ranges::find(instance.bound_outputs, output->name, &Entry::name);
    return bound != instance.bound_outputs.end() ? bound->value : instance.translate(output->value);
  }
  if (const Value inside = read_in_capability(call, instance, capability, name); inside.is_set())
    return inside;
  for (const Assignment& each : instance.outer.attributes) {
    if (each.capability == capability && each.name == name) return each.value;
  }
  if (instance.outer.definition(capability, name) != nullptr) {
    const Value property = read_property(call, instance, capability, name);
    if (property.is_set()) return property;
  }
  if (name == kToscaName) return Value::string(instance.outer.name).at(call.span());
  if (const Node* self = inner_self(instance)) return read_of(call, *self, capability, name);
  const PropertyDef* definition = instance.outer.attribute_definition(capability, name);
  if (definition != nullptr && definition->default_value.is_set()) return definition->default_value;
  return std::nullopt;
}

class Redirection {
 public:
  Redirection(std::span<Instance* const> instances, Diagnostics& diags) : diags_(diags) {
    for (Instance* instance : instances) by_name_.emplace(instance->outer.name, instance);
  }

  Value redirect(const Value& call) {
    if (!calls::names_node(call)) return call;
    const auto found = by_name_.find(call.arguments().front().symbol());
    if (found == by_name_.end()) return call;
    Instance& instance = *found->second;
    if (call.is_call(calls::kGetArtifact)) return redirect_artifact(call, instance);
    const Value read = Value::call(call.function(), call.arguments().first(3));
    if (reading_.size() == kLongestChain || std::ranges::count(reading_, read) != 0) {
      note_steps(
          diags_
              .report(kEndlessRead, call.span(), call.arguments()[2].symbol(), instance.outer.name)
              .help("give one of the values on the way a value of its own"),
          instance.step);
      return Value::invalid();
    }
    reading_.push_back(read);
    const Value answer = change_calls(answer_to(call, instance),
                                      [this](const Value& next) { return redirect(next); });
    reading_.pop_back();
    return follow_path(answer, call.arguments().subspan(3));
  }

  void redirect_members(Collective& collective, const Topology& topology) const {
    const auto is_gone = [&](NodeId id) { return topology[id].removed; };
    if (std::ranges::none_of(collective.nodes, is_gone)) return;
    std::vector<NodeId> members;
    for (const NodeId id : collective.nodes) {
      const auto found = by_name_.find(topology[id].name);
      if (found == by_name_.end() || found->second->outer.id() != id) {
        members.push_back(id);
        continue;
      }
      const std::vector<NodeId> inside = members_for(collective, *found->second);
      members.insert(members.end(), inside.begin(), inside.end());
    }
    collective.nodes = std::move(members);
  }

 private:
  Value answer_to(const Value& call, Instance& instance) {
    const Symbol scope = call.arguments()[1].symbol();
    const Symbol name = call.arguments()[2].symbol();
    if (call.is_call(calls::kGetProperty)) return read_property(call, instance, scope, name);
    if (call.is_call(calls::kGetAttribute)) {
      const std::optional<Value> value = read_attribute(call, instance, scope, name);
      return value ? *value : report_unmapped(call, instance, "attribute", name);
    }
    Operation operation;
    operation.interface = scope;
    operation.name = name;
    const Value inside = read_inside(call, instance, places_of(operation, instance.mappings()));
    return inside.is_set() ? inside : report_unmapped(call, instance, "operation", name);
  }

  Value redirect_artifact(const Value& call, const Instance& instance) {
    return instance.artifact_holder
               ? with_node(call, instance.topology[*instance.artifact_holder].name)
               : report_unmapped(call, instance, "artifact", call.arguments()[1].symbol());
  }

  Value report_unmapped(const Value& call, const Instance& instance, std::string_view kind,
                        Symbol name) {
    Diagnostic& error = diags_.report(kUnmappedRead, call.span(), instance.candidate->name, kind,
                                      name, instance.outer.name);
    error.help("add it to the template's substitution_mappings");
    note_steps(error.note(instance.mappings().span, "the mappings are here"), instance.step);
    return Value::invalid();
  }

  // A policy about one resource goes to the machine or service behind the boundary. Anything else
  // covers the whole.
  static std::vector<NodeId> members_for(const Collective& collective, const Instance& instance) {
    const Type* type = collective.type;
    const bool takes_one =
        type != nullptr &&
        (type->is(types::kScaling) || type->is(types::kOverride) || type->is(types::kExisting));
    std::vector<NodeId> all = instance.nodes();
    if (!takes_one || all.empty()) return all;
    const Node* node = instance.sole_resource();
    if (node == nullptr) {
      note_steps(instance.diags
                     .report(kNoPrincipal, collective.origin.span, collective.name,
                             instance.outer.name, instance.candidate->name)
                     .help("put the policy in the template, or add it for an inner node with an "
                           "aspect's add_policy"),
                 instance.step);
      return {};
    }
    for (std::size_t steps = 0; steps < all.size(); ++steps) {
      for (const Edge& edge : instance.topology.edges_from(node->id())) {
        if (edge.type->is(types::kHostedOn) && std::ranges::count(all, edge.to) != 0)
          node = &instance.topology[edge.to];
      }
    }
    return {node->id()};
  }

  Diagnostics& diags_;
  std::unordered_map<Symbol, Instance*> by_name_;
  std::vector<Value> reading_;
};

void report_unmapped_properties(const Instance& instance) {
  const Node& abstract = instance.topology[instance.outer.id()];
  for (const Assignment& each : instance.outer.properties) {
    if (each.used || each.is_default || abstract.assignment(each.capability, each.name)->used)
      continue;
    const BoundaryMapping* mapping =
        find_mapping(instance.mappings().properties, each.capability, each.name);
    const bool is_left_out =
        mapping != nullptr && !mapping->inner.empty() && !instance.left_out.empty();
    Diagnostic& warning =
        instance.diags.report(is_left_out ? kLeftOutProperty : kUnmappedProperty, each.value.span(),
                              full_name(each), abstract.name, instance.candidate->name);
    warning.help(is_left_out ? "remove it, or see that node's 'mantus.when'"
                             : "remove it, or map it to an input of the template");
    note_steps(warning.note(instance.mappings().span, "the mappings are here"), each.via);
  }
}

void report_overruled_attributes(const Instance& instance) {
  for (const Assignment& each : instance.outer.attributes) {
    const BoundaryMapping* mapping =
        find_mapping(instance.mappings().attributes, each.capability, each.name);
    if (each.is_default || mapping == nullptr) continue;
    note_steps(instance.diags
                   .report(kOverruledAttribute, each.value.span(), each.name, instance.outer.name,
                           instance.candidate->name)
                   .help("remove it")
                   .note(mapping->span, "it is mapped here"),
               each.via);
  }
}

}  // namespace

void redirect_references(std::span<Instance* const> instances, Topology& topology,
                         Diagnostics& diags) {
  Redirection redirection(instances, diags);
  const CallChange change = [&](const Value& call) { return redirection.redirect(call); };
  tosca::for_each_entity(topology, [&](Entity& entity) { change_calls(entity, change); });
  for (Output& output : topology.outputs) output.value = change_calls(output.value, change);
  for (ByName<Collective>* collectives : {&topology.groups, &topology.policies}) {
    for (Collective& collective : *collectives) redirection.redirect_members(collective, topology);
  }
  for (const Instance* instance : instances) {
    report_unmapped_properties(*instance);
    report_overruled_attributes(*instance);
  }
}

}  // namespace mantus

#include "compiler/resolve/secret_values.h"

#include <algorithm>
#include <unordered_map>

#include "compiler/resolve/bind.h"
#include "compiler/value/edit.h"

namespace mantus::tosca {
namespace {

void fill_in(std::vector<Assignment>& assigned, std::span<const Assignment> defaults) {
  for (const Assignment& fallback : defaults) {
    const auto is_same = [&](const Assignment& each) {
      return each.capability == fallback.capability && each.name == fallback.name;
    };
    if (std::ranges::none_of(assigned, is_same)) assigned.push_back(fallback);
  }
}

}  // namespace

void SecretValues::add(const Value& scalar) {
  if (!scalar.is(Value::Kind::kBoolean) && !scalar.text().empty())
    values_.emplace(scalar.span().begin, scalar.text());
}

bool SecretValues::is_unmarked_in(const Value& value) const {
  if (value.is_scalar())
    return !value.is_sensitive() && (values_.contains({value.span().begin, value.text()}) ||
                                     places_.contains(value.span().begin));
  const auto is_in = [this](const Value& part) { return is_unmarked_in(part); };
  return std::ranges::any_of(value.is_call() ? value.arguments() : value.items(), is_in) ||
         std::ranges::any_of(value.entries(), is_in, &Entry::value);
}

Value SecretValues::marked(const Value& value) const {
  if (!is_unmarked_in(value)) return value;
  return value.is_scalar()
             ? value.as_sensitive()
             : map_children(value, [this](const Value& part) { return marked(part); });
}

std::vector<Assignment> SecretValues::marked_defaults(const Type& type, bool of_attributes) const {
  std::vector<Assignment> found;
  const auto take = [&](Symbol capability, const auto& owner) {
    for (const PropertyDef* each : of_attributes ? owner.attributes : owner.properties) {
      if (!each->default_value.is_symbolic() && is_unmarked_in(each->default_value))
        found.push_back({capability, each->name, marked(each->default_value), nullptr, true});
    }
  };
  take({}, type);
  for (const CapabilityDef* capability : type.capabilities) take(capability->name, *capability);
  return found;
}

void SecretValues::mark_in(Topology& topology) const {
  if (values_.empty()) return;
  const auto mark = [this](Value& value) { value = marked(value); };
  std::unordered_map<const Type*, std::pair<std::vector<Assignment>, std::vector<Assignment>>>
      defaults;
  for_each_entity(topology, [&](Entity& entity) {
    for (Assignment& each : entity.properties) mark(each.value);
    for (Assignment& each : entity.attributes) mark(each.value);
    for (Operation& each : entity.operations) mark(each.inputs);
    mark(entity.metadata);
    if (entity.type == nullptr) return;
    const auto [place, is_new] = defaults.try_emplace(entity.type);
    if (is_new)
      place->second = {marked_defaults(*entity.type, false), marked_defaults(*entity.type, true)};
    fill_in(entity.properties, place->second.first);
    fill_in(entity.attributes, place->second.second);
  });
  for (const Node* node : topology.nodes()) mark(topology[node->id()].filter);
  for (Output& output : topology.outputs) mark(output.value);
  for (Input& input : topology.inputs) mark(input.value);
}

}  // namespace mantus::tosca

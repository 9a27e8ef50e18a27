// Facts about nodes, edges, groups and policies that are not their properties.
#include "compiler/expr/builtins.h"
#include "compiler/expr/evaluator.h"
#include "compiler/model/calls.h"
#include "compiler/model/fold.h"

namespace mantus {
namespace {

using Kind = Value::Kind;

// The union of what `gather` adds for each member of the first argument.
template <typename Gather>
Value union_over(const Invocation& call, Gather gather) {
  std::vector<const Entity*> found;
  for (const Entity* member : call.arguments[0].members()) gather(*member, found);
  return make_set(std::move(found));
}

void add_members(const Value& set, std::vector<const Entity*>& found) {
  found.insert(found.end(), set.members().begin(), set.members().end());
}

Value name(const Invocation& call) { return Value::string(subject(call).name); }

Value names(const Invocation& call) {
  std::vector<Value> all;
  for (const Entity* member : call.arguments[0].members())
    all.push_back(Value::string(member->name));
  return Value::list(all);
}

Value type(const Invocation& call) { return Value::string(subject(call).type->name); }

Value description(const Invocation& call) {
  const Node* node = subject(call).as_node();
  return Value::scalar(Kind::kString, node != nullptr ? node->description : "");
}

Value metadata(const Invocation& call) {
  const Value& all = subject(call).metadata;
  return all.is_map() ? fold(all, call.evaluator.topology(), call.evaluator.diags())
                      : Value::map({});
}

Value causes(const Invocation& call) {
  std::vector<Value> aspects;
  for (const Symbol cause : subject(call).origin.causes()) aspects.push_back(Value::string(cause));
  return Value::list(aspects);
}

Value policies(const Invocation& call) {
  return union_over(call, [&](const Entity& node, auto& found) {
    add_members(call.evaluator.policies_of(node), found);
  });
}

Value groups(const Invocation& call) {
  return union_over(call, [&](const Entity& node, auto& found) {
    add_members(call.evaluator.groups_of(node), found);
  });
}

Value members(const Invocation& call) {
  return union_over(call, [&](const Entity& entity, auto& found) {
    if (entity.role != Entity::Role::kGroup && entity.role != Entity::Role::kPolicy) return;
    const auto nodes = nodes_in(static_cast<const Collective&>(entity), call.evaluator.topology());
    found.insert(found.end(), nodes.begin(), nodes.end());
  });
}

template <bool kOutgoing>
Value edges(const Invocation& call) {
  const Topology& topology = call.evaluator.topology();
  const Symbol label = call.arguments.size() > 1 ? call.arguments[1].symbol() : Symbol();
  return union_over(call, [&](const Entity& entity, auto& found) {
    if (entity.as_node() == nullptr) return;
    const NodeId id = entity.as_node()->id();
    for (const Edge& edge :
         kOutgoing ? topology.edges_from(id, label) : topology.edges_to(id, label))
      found.push_back(&edge);
  });
}

Value attribute(const Invocation& call) {
  const Entity& node = subject(call);
  const Symbol capability = call.arguments.size() > 2 ? call.arguments[1].symbol() : Symbol();
  const Symbol wanted = call.arguments.back().symbol();
  // A target's own types have no definitions, and no parent either.
  const bool is_unknown = node.type->parent != nullptr &&
                          node.attribute_definition(capability, wanted) == nullptr &&
                          node.definition(capability, wanted) == nullptr;
  if (node.as_node() == nullptr || is_unknown) {
    return call.fail(fmt::format("finds no attribute '{}' on '{}'", wanted, node.name),
                     fmt::format("name an attribute of type '{}'", node.type->name));
  }
  return calls::get_attribute(node.name, capability, wanted);
}

constexpr Function kFunctions[] = {
    {"name", 1, 1, Kind::kString, false, true, name, "e"},
    {"names", 1, 1, Kind::kList, false, true, names, "s"},
    {"type", 1, 1, Kind::kString, false, true, type, "e"},
    {"description", 1, 1, Kind::kString, false, true, description, "e"},
    {"metadata", 1, 1, Kind::kMap, false, true, metadata, "e"},
    {"causes", 1, 1, Kind::kList, false, true, causes, "e"},
    {"policies", 1, 1, Kind::kEntities, false, true, policies, "s"},
    {"groups", 1, 1, Kind::kEntities, false, true, groups, "s"},
    {"members", 1, 1, Kind::kEntities, false, true, members, "s"},
    {"edges_from", 1, 2, Kind::kEntities, false, true, edges<true>, "st"},
    {"edges_to", 1, 2, Kind::kEntities, false, true, edges<false>, "st"},
    {"attribute", 2, 3, Kind::kUnset, false, true, attribute, "et"},
};

}  // namespace

std::span<const Function> graph_builtins() { return kFunctions; }

}  // namespace mantus

#include "compiler/imply/implier.h"

#include "compiler/imply/infrastructure.h"
#include "compiler/model/fold.h"
#include "compiler/model/vocabulary.h"
#include "compiler/support/diagnostics.h"

namespace mantus {
namespace {

constexpr Error<Symbol, Symbol> kNameTaken{
    "implied-name-taken", "'{}' implies a node named '{}', but another node has that name"};

const Symbol kTarget{"target"};

Symbol capability_for(const RequirementDef& requirement, const Type& target) {
  if (requirement.capability == nullptr) return requirement.capability_name;
  for (const CapabilityDef* capability : target.capabilities) {
    if (capability->type != nullptr && capability->type->is(*requirement.capability))
      return capability->name;
  }
  return {};
}

}  // namespace

std::unordered_set<const Node*> existing_nodes(const Topology& topology, const TargetId& target,
                                               Diagnostics& diags) {
  std::unordered_set<const Node*> existing;
  for (const Collective& policy : topology.policies) {
    if (!policy.type->is(types::kExisting)) continue;
    const Value only_on = decide(policy.get(kTarget), topology, diags);
    if (only_on.is_present() && !names_target(only_on.text(), target)) continue;
    for (const Node* node : nodes_in(policy, topology)) existing.insert(node);
  }
  return existing;
}

Implier::Implier(Topology& topology, const TypeScope& types, const TargetId& target,
                 Diagnostics& diags)
    : topology_(topology),
      types_(types),
      diags_(diags),
      existing_(existing_nodes(topology, target, diags)) {}

Origin Implier::implied_by(const Entity& subject, std::span<const Entity* const> also) {
  std::vector<Symbol> causes;
  for (const Entity* other : also) {
    causes.insert(causes.end(), other->origin.causes().begin(), other->origin.causes().end());
  }
  const Span span = subject.origin.span;
  return {span, add_step(subject.origin.via, Step::Kind::kImplied, subject.name, {}, span, causes)};
}

Node* Implier::add_node(Symbol name, Symbol type, const Origin& origin) {
  if (const Node* other = topology_.find_node(name)) {
    diags_.report(kNameTaken, other->origin.span, origin.via->subject, name)
        .help("rename this node");
    return nullptr;
  }
  Node node;
  node.name = name;
  node.type = find_type(TypeKind::kNode, type);
  node.origin = origin;
  return &topology_.add_node(std::move(node));
}

void Implier::connect(const Node& from, Symbol requirement, const Node& to, const Origin& origin) {
  Edge edge;
  edge.name = requirement;
  edge.origin = origin;
  edge.from = from.id();
  edge.to = to.id();
  // A template may carry its own copy of a built-in type, with other requirements.
  if (const RequirementDef* definition = from.type->requirements.find(requirement)) {
    edge.type = definition->relationship;
    edge.capability = capability_for(*definition, *to.type);
  }
  if (edge.type == nullptr) edge.type = find_type(TypeKind::kRelationship, types::kDependsOn);
  topology_.add_edge(std::move(edge));
}

const Type* Implier::find_type(TypeKind kind, Symbol name) {
  const Type*& type = found_types_[name];
  if (type == nullptr) type = types_.find(kind, name);
  return type;
}

}  // namespace mantus

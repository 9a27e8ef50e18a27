// Makes a rule function of a fact about one entity, and remembers its recent results.
#pragma once

#include "compiler/lower/mapper.h"

namespace mantus {

/// It gives an unset value for the empty set.
template <Value (*kFact)(Mapper&, const Entity&)>
Value of_entity(const Invocation& call) {
  const Value& subject = call.arguments[0];
  if (!subject.is_set() || (subject.is_entities() && subject.members().empty())) return {};
  if (subject.members().size() != 1) return call.fail("needs one node", "");
  Mapper& mapper = mapper_of(call);
  const Entity& entity = *subject.members()[0];
  return mapper.recent.get(&call.function(), call.arguments, [&] { return kFact(mapper, entity); });
}

template <Value (*kFact)(Mapper&, const Node&)>
Value as_node(Mapper& mapper, const Entity& entity) {
  const Node* node = entity.as_node();
  return node != nullptr ? kFact(mapper, *node) : Value();
}

template <Value (*kFact)(Mapper&, const Node&)>
constexpr auto kOfNode = of_entity<as_node<kFact>>;

}  // namespace mantus

#include "compiler/imply/machines.h"

#include "compiler/imply/infrastructure.h"
#include "compiler/model/vocabulary.h"

namespace mantus {
namespace {

// Goes down from `node` until a layer `answers`, and notes that answer for each layer on the way.
// Where none does, it is `T()`.
template <typename T, typename Answers>
T from_below(const Node& node, const Topology& topology, std::vector<std::optional<T>>& known,
             const Answers& answers) {
  known.resize(topology.node_slots());
  std::vector<const Node*> guests;
  const Node* at = &node;
  while (!known[at->index]) {
    const std::optional<T> answer = answers(*at);
    // A guest has none until its chain ends, which also ends a walk round a cycle of hosts.
    known[at->index] = answer.value_or(T());
    if (const Node* host = answer ? nullptr : host_of(*at, topology)) {
      guests.push_back(at);
      at = host;
    }
  }
  for (const Node* guest : guests) known[guest->index] = known[at->index];
  return known[at->index].value_or(T());
}

}  // namespace

const Node* Machines::of(const Node& node) {
  return from_below(node, topology_, known_, [](const Node& layer) {
    return is_machine(layer) ? std::optional(&layer) : std::nullopt;
  });
}

const Node* Machines::server_of(const Node& node) {
  const Node* machine = of(node);
  return machine != nullptr && machine->type->is(types::kCompute) ? machine : nullptr;
}

bool AnyLayer::operator()(const Node& node) {
  return from_below(node, topology_, known_, [&](const Node& layer) {
    const bool holds = test_(layer);
    return holds || is_machine(layer) ? std::optional(holds) : std::nullopt;
  });
}

}  // namespace mantus

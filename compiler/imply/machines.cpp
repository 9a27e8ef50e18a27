#include "compiler/imply/machines.h"

#include "compiler/imply/infrastructure.h"
#include "compiler/model/vocabulary.h"

namespace mantus {

const Node* Machines::of(const Node& node) {
  known_.resize(topology_.node_slots());
  std::vector<const Node*> guests;
  const Node* at = &node;
  while (!known_[at->index]) {
    const bool is_one = is_machine(*at);
    // A guest has none until its chain ends, which also ends a walk round a cycle of hosts.
    known_[at->index] = is_one ? at : nullptr;
    if (const Node* host = is_one ? nullptr : host_of(*at, topology_)) {
      guests.push_back(at);
      at = host;
    }
  }
  for (const Node* guest : guests) known_[guest->index] = known_[at->index];
  return *known_[at->index];
}

const Node* Machines::server_of(const Node& node) {
  const Node* machine = of(node);
  return machine != nullptr && machine->type->is(types::kCompute) ? machine : nullptr;
}

}  // namespace mantus

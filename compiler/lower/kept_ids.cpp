#include "compiler/lower/kept_ids.h"

#include "compiler/imply/imply.h"
#include "compiler/imply/infrastructure.h"
#include "compiler/support/diagnostics.h"
#include "compiler/yaml/fields.h"

namespace mantus {
namespace {

const Symbol kKeptId{"mantus.id"};

/// The source of an implied firewall rule, or the network of an implied port, if its name ends so.
const Node* named_last_by(const Entity& implied, const Topology& topology) {
  const Node* node = implied.as_node();
  if (node == nullptr) return nullptr;
  for (const auto& [label, word] : {std::pair(labels::kSource, "from"), {labels::kLink, "port"}}) {
    const Node* other = topology.required_by(node->id(), label);
    if (other != nullptr && node->name.text().ends_with(fmt::format(".{}.{}", word, other->name)))
      return other;
  }
  return nullptr;
}

}  // namespace

KeptIds::KeptIds(const Topology& topology, Diagnostics& diags) : topology_(topology) {
  // Removed nodes count: what was fused into an abstract node carries its name.
  for (std::uint32_t index = 0; index < topology_.node_slots(); ++index) {
    const Node& node = topology_[NodeId{index}];
    const std::string_view id = expect_text(node.metadata[kKeptId], "'mantus.id'", diags);
    if (!id.empty()) kept_.insert_or_assign(node.name.text(), Symbol(id));
  }
}

Symbol KeptIds::of(const Entity& entity) const {
  if (const Edge* edge = entity.as_edge()) {
    return dotted(dotted(of(topology_[edge->from]), edge->name), of(topology_[edge->to]));
  }
  if (entity.role != Entity::Role::kNode && entity.metadata[kKeptId].is_scalar()) {
    return entity.metadata[kKeptId].symbol();
  }
  if (kept_.empty()) return entity.name;
  std::string_view name = entity.name.text();
  // An implied node may end in a second node's name: `db.allow.tcp_5432.from.web`.
  const Node* second = is_implied(entity) ? named_last_by(entity, topology_) : nullptr;
  if (second != nullptr) name.remove_suffix(second->name.text().size() + 1);
  Symbol id(name);
  for (std::size_t end = name.size(); end != 0 && end != std::string_view::npos;
       end = name.rfind('.', end - 1)) {
    const auto kept = kept_.find(name.substr(0, end));
    if (kept == kept_.end()) continue;
    id = Symbol(fmt::format("{}{}", kept->second, name.substr(end)));
    break;
  }
  return second != nullptr ? dotted(id, of(*second)) : id;
}

}  // namespace mantus

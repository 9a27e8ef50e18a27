#include "compiler/fuse/secret_properties.h"

#include <algorithm>
#include <unordered_map>

#include "compiler/match/boundary.h"
#include "compiler/match/match.h"
#include "compiler/resolve/secrets.h"

namespace mantus {
namespace {

using Mappings = std::vector<const BoundaryMapping*>;

bool leads_to_secret(const BoundaryMapping& mapping, const Topology& inner) {
  if (const Input* input = inner.inputs.find(mapping.parameter)) return input->sensitive;
  return std::ranges::any_of(mapping.inner, [&](const BoundaryMapping::Inner& place) {
    const PropertyDef* def = inner[place.node].definition(place.capability, place.name);
    return def != nullptr && def->secret;
  });
}

class Marker {
 public:
  Marker(Substitutions& substitutions, Diagnostics& diags)
      : substitutions_(substitutions), diags_(diags) {}

  void mark(Topology& topology, std::uint32_t first_node, Diagnostics& diags) {
    bool is_changed = false;
    const auto mark_property = [&](Entity& owner, const BoundaryMapping& mapping) {
      const Value value = owner.get(mapping.capability, mapping.name);
      if (!(value.is_present() || value.is_invalid()) || value.is_sensitive()) return;
      const Assignment* own = owner.assignment(mapping.capability, mapping.name);
      Assignment marked =
          own != nullptr ? *own
                         : Assignment{mapping.capability, mapping.name, {}, owner.origin.via, true};
      marked.value = tosca::as_secret(value, topology, diags);
      owner.assign(marked);
      is_changed = true;
    };
    for (const Node* node : abstract_nodes(topology, first_node)) {
      for (const BoundaryMapping* mapping : secrets_of(*node->type)) {
        if (mapping->requirement.empty()) {
          mark_property(topology[node->id()], *mapping);
          continue;
        }
        for (const Edge& edge : topology.edges_from(node->id(), mapping->requirement))
          mark_property(topology[edge.id()], *mapping);
      }
    }
    if (is_changed) tosca::mark_secret_flows(topology, diags);
  }

 private:
  std::vector<const Node*> abstract_nodes(const Topology& topology, std::uint32_t first_node) {
    return Matcher(topology, substitutions_, no_target_, false, diags_).abstract_nodes(first_node);
  }

  // A type that its own candidates hold again finds what is known so far.
  Mappings secrets_of(const Type& type) {
    const auto [place, is_new] = secrets_.try_emplace(&type);
    Mappings& found = place->second;
    if (!is_new) return found;
    const std::vector<Offer>& exact = substitutions_.naming(type, diags_);
    for (const Offer& offer : exact) add_secrets(substitutions_.resolve(offer), found);
    for (const Offer& offer : substitutions_.related_to(type, diags_)) {
      if (offer.type != nullptr && plug_in_fault(*offer.type, type).empty())
        add_secrets(substitutions_.resolve(offer), found);
    }
    return found;
  }

  void add_secrets(const Candidate& candidate, Mappings& found) {
    const auto has_secrets = [this](const Node* node) { return !secrets_of(*node->type).empty(); };
    std::optional<Topology> marked;
    if (std::ranges::any_of(abstract_nodes(candidate.topology, 0), has_secrets)) {
      Diagnostics left_to_fusion;
      mark(marked.emplace(candidate.topology), 0, left_to_fusion);
    }
    for (const BoundaryMapping& mapping : candidate.mappings.properties) {
      if (leads_to_secret(mapping, marked ? *marked : candidate.topology))
        found.push_back(&mapping);
    }
  }

  Substitutions& substitutions_;
  Diagnostics& diags_;
  TargetId no_target_;
  std::unordered_map<const Type*, Mappings> secrets_;
};

}  // namespace

void mark_secret_properties(Topology& topology, std::uint32_t first_node,
                            Substitutions& substitutions, Diagnostics& diags) {
  Marker(substitutions, diags).mark(topology, first_node, diags);
}

}  // namespace mantus

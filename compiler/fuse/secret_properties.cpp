#include "compiler/fuse/secret_properties.h"

#include <algorithm>
#include <unordered_map>

#include "compiler/match/boundary.h"
#include "compiler/match/match.h"
#include "compiler/resolve/secrets.h"

namespace mantus {
namespace {

// Of an abstract node, or else of the edges of its `requirement`.
struct Property {
  Symbol capability;
  Symbol name;
  Symbol requirement;
  bool operator==(const Property&) const = default;
};
using Properties = std::vector<Property>;

struct Secrets {
  Properties exact;
  Properties of_plug_ins;
};

class Marker {
 public:
  Marker(Substitutions& substitutions, Diagnostics& diags)
      : substitutions_(substitutions), diags_(diags) {}

  void mark(Topology& topology, std::uint32_t first_node, Diagnostics& diags) {
    bool is_changed = false;
    const auto mark_property = [&](Entity& owner, const Property& property) {
      const Value value = owner.get(property.capability, property.name);
      if (!(value.is_present() || value.is_invalid()) || value.is_sensitive()) return;
      const Assignment* own = owner.assignment(property.capability, property.name);
      Assignment marked =
          own != nullptr
              ? *own
              : Assignment{property.capability, property.name, {}, owner.origin.via, true};
      marked.value = tosca::as_secret(value, topology, diags);
      owner.assign(marked);
      is_changed = true;
    };
    for (const Node* node : abstract_nodes(topology, first_node)) {
      for (const Property& property : secrets_of(*node, topology)) {
        if (property.requirement.empty()) {
          mark_property(topology[node->id()], property);
          continue;
        }
        for (const Edge& edge : topology.edges_from(node->id(), property.requirement))
          mark_property(topology[edge.id()], property);
      }
    }
    if (is_changed) tosca::mark_secret_flows(topology, diags);
  }

 private:
  // Adding a script to a node must not lay its secrets open.
  std::vector<const Node*> abstract_nodes(const Topology& topology, std::uint32_t first_node) {
    Matcher::Found found =
        Matcher(topology, substitutions_, no_target_, false, diags_).find_nodes(first_node);
    std::ranges::copy(found.scripted, std::back_inserter(found.abstract));
    return std::move(found.abstract);
  }

  // Plug-ins are never tried where an exact candidate fits on every target.
  Properties secrets_of(const Node& node, const Topology& topology) {
    const Secrets& secrets = secrets_of(*node.type);
    const auto always_fits = [&](const Offer& offer) {
      const Candidate& candidate = substitutions_.resolve(offer);
      return !candidate.is_conditional() && wiring_fault(candidate, node, topology).empty();
    };
    Properties found = secrets.exact;
    if (!secrets.of_plug_ins.empty() &&
        std::ranges::none_of(substitutions_.naming(*node.type, diags_), always_fits))
      std::ranges::copy(secrets.of_plug_ins, std::back_inserter(found));
    return found;
  }

  // A type that its own candidates hold again finds what is known so far.
  const Secrets& secrets_of(const Type& type) {
    const auto [place, is_new] = secrets_.try_emplace(&type);
    Secrets& found = place->second;
    if (!is_new) return found;
    for (const Offer& offer : substitutions_.naming(type, diags_))
      add_secrets(substitutions_.resolve(offer), type, found.exact);
    for (const Offer& offer : substitutions_.related_to(type, diags_)) {
      if (offer.type != nullptr && plug_in_fault(*offer.type, type).empty())
        add_secrets(substitutions_.resolve(offer), type, found.of_plug_ins);
    }
    return found;
  }

  void add_secrets(const Candidate& candidate, const Type& type, Properties& found) {
    Topology inner = candidate.topology;
    Diagnostics left_to_fusion;
    mark(inner, 0, left_to_fusion);
    const std::vector<Value> reads = tosca::secret_reads(inner, left_to_fusion);
    const std::vector<const Node*> abstract = abstract_nodes(inner, 0);
    const auto is_secret = [&](const BoundaryMapping::Inner& place) {
      const Node& node = inner[place.node];
      const PropertyDef* def = node.definition(place.capability, place.name);
      const auto reads_it = [&](const Value& read) {
        const std::span<const Value> path = read.arguments();
        return path[0].symbol() == node.name && path[1].symbol() == place.capability &&
               path[2].symbol() == place.name;
      };
      return (def != nullptr && def->secret) || std::ranges::any_of(reads, reads_it) ||
             (std::ranges::count(abstract, &node) != 0 &&
              std::ranges::count(secrets_of(node, inner), Property{place.capability, place.name}) !=
                  0);
    };
    for (const BoundaryMapping& mapping : candidate.mappings.properties) {
      const Input* input = inner.inputs.find(mapping.parameter);
      if (input != nullptr ? input->sensitive : std::ranges::any_of(mapping.inner, is_secret))
        found.push_back({mapping.capability, mapping.name, mapping.requirement});
    }
    for (const BoundaryMapping& mapping : candidate.mappings.capabilities) {
      const CapabilityDef* capability = type.capabilities.find(mapping.name);
      if (capability == nullptr) continue;
      for (const BoundaryMapping::Inner& place : mapping.inner) {
        for (const PropertyDef* each : capability->properties) {
          if (is_secret({place.node, place.name, each->name}))
            found.push_back({mapping.name, each->name});
        }
      }
    }
  }

  Substitutions& substitutions_;
  Diagnostics& diags_;
  TargetId no_target_;
  std::unordered_map<const Type*, Secrets> secrets_;
};

}  // namespace

void mark_secret_properties(Topology& topology, std::uint32_t first_node,
                            Substitutions& substitutions, Diagnostics& diags) {
  Marker(substitutions, diags).mark(topology, first_node, diags);
}

}  // namespace mantus

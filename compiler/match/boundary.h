// Whether a template's boundary fits a node. Each test gives the reason why not, as a clause about
// the template, or else an empty string.
#pragma once

#include <string>
#include <vector>

#include "compiler/match/candidate.h"

namespace mantus {

/// The plug-in test of Brogi and Soldani: `offered` has at least the capabilities, properties and
/// operations of `wanted`, and needs no more requirements.
std::string plug_in_fault(const Type& offered, const Type& wanted);

/// Whether each edge and each script of `node` has a place to go in `candidate`.
std::string wiring_fault(const Candidate& candidate, const Node& node, const Topology& topology);

/// Whether the template gives the node this script. One that comes from its type is what a
/// substitution is meant to replace.
bool is_own(const Operation& operation, const Node& node);

/// The inner operations that an outer one maps to.
std::vector<BoundaryMapping::Inner> places_of(const Operation& operation,
                                              const SubstitutionMappings& mappings);

/// Deals a node's edges out to the mappings of their requirement. Each mapping takes as many as its
/// count says, or else one; the last takes the rest unless it has a count.
class EdgeDealer {
 public:
  explicit EdgeDealer(const SubstitutionMappings& mappings)
      : mappings_(mappings.requirements), taken_(mappings_.size()) {}

  /// Null when none is left for it.
  const BoundaryMapping* mapping_for(const Edge& edge);

 private:
  std::span<const BoundaryMapping> mappings_;
  std::vector<std::int64_t> taken_;
};

/// Whether the edge only orders two nodes, so that a template need not map it.
bool is_plain_dependency(const Edge& edge);

}  // namespace mantus

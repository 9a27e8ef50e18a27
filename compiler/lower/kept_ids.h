// A node that is renamed keeps its resources and its parameters through the metadata `mantus.id`.
#pragma once

#include <string_view>
#include <unordered_map>

#include "compiler/model/topology.h"

namespace mantus {

class Diagnostics;

class KeptIds {
 public:
  /// Reports a `mantus.id` that is no text. The topology has to outlive this.
  KeptIds(const Topology& topology, Diagnostics& diags);

  /// The name that ids are made from: its own, unless `mantus.id` keeps an earlier one for it or
  /// for the node that it was made for. An edge's is `SOURCE.REQUIREMENT.TARGET`.
  Symbol of(const Entity& entity) const;

 private:
  const Topology& topology_;
  std::unordered_map<std::string_view, Symbol> kept_;
};

}  // namespace mantus

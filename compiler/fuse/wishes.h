// What a template asks of a node outside it: the type and the filter of a mapped requirement, or
// of a node with the `select` directive. That node may be abstract itself, so it passes when it
// fits as it is written, or as it is fused.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "compiler/model/topology.h"

namespace mantus {

class Diagnostics;

struct Wish {
  const Node* asker = nullptr;  ///< In the template.
  const Step* step = nullptr;
  const Type* type = nullptr;  ///< May be null.
  Value filter;                ///< May be unset.
};

class Wishes {
 public:
  /// `edge` leads from the abstract node to the one outside, which has not been fused yet.
  void add(const Wish& wish, const Edge& edge, const Topology& topology);

  /// Call it when no abstract node is left to fuse. One that `stays_abstract` may yet fit.
  void report_unmet(const Topology& topology,
                    const std::function<bool(const Node&)>& stays_abstract, Diagnostics& diags);

 private:
  struct Open {
    Wish wish;
    const Edge* edge;
    std::string advice;  ///< Empty until a node has failed.
  };
  std::vector<Open> open_;
};

}  // namespace mantus

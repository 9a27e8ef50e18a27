// The order of the calls that run a topology's operations, each of which is a resource of the
// stack.
#pragma once

#include <functional>
#include <unordered_map>
#include <vector>

#include "compiler/imply/machines.h"
#include "compiler/lower/lowering.h"

namespace mantus::occi {

class Calls {
 public:
  /// References to what has to be there before a node's software can use it.
  using PartsOf = std::function<Value(const Node&)>;

  explicit Calls(Lowering& lowering)
      : lowering_(lowering), source_(lowering.source), machines_(source_) {}

  /// An edge's operations run among those of its source.
  void add(const Entity& owner, Symbol operation, Node& action);

  /// Makes a node's calls run one after another, when all that it requires is ready.
  void order(const PartsOf& parts_of);

 private:
  struct Call {
    std::size_t rank;
    Node* action;
  };

  void chain(const Node& node, std::vector<Call>& calls, const PartsOf& parts_of,
             std::vector<Value>& waits);
  void join(const Node& node, std::vector<Value>& waits);

  Lowering& lowering_;
  const Topology& source_;
  Machines machines_;
  std::unordered_map<std::uint32_t, std::vector<Call>> calls_;  // By node.
};

}  // namespace mantus::occi

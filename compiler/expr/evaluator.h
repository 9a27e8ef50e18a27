#pragma once

#include <map>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "compiler/expr/expression.h"
#include "compiler/model/target.h"
#include "compiler/model/topology.h"

namespace mantus {

/// Evaluates expressions on a graph that does not change meanwhile: it remembers results that
/// depend on no variable. Make a new one, which is cheap, after a change.
///
/// Property reads are folded and marked as used, and so are the edges that a step follows. A value
/// that a condition needs is pinned.
class Evaluator {
 public:
  struct Options {
    /// Whether `R.x` of an unset property is an unset value, which flows on through lists, text
    /// and `?:`, and is false as a condition. Comparing one is an error either way.
    bool allows_unset = false;
    void* host = nullptr;  ///< For the caller's own functions.
  };

  Evaluator(const Topology& topology, const TargetId& target, Diagnostics& diags, Options options);

  /// Constants have to be bound before the first expression that reads them.
  void bind(Slot slot, const Value& value) {
    if (slot.index >= slots_.size()) slots_.resize(slot.index + 1);
    slots_[slot.index] = value;
  }
  /// A function that evaluates for another node reads the old value here, and binds it again after.
  Value bound(Slot slot) const { return slot.index < slots_.size() ? slots_[slot.index] : Value(); }

  /// Invalid after a report.
  Value evaluate(const Expression& expression);

  /// Nothing, after a report, when it cannot be decided. The empty expression holds.
  std::optional<bool> holds(const Expression& condition);

  /// The edges that made `condition` come out as it did, in the order in which they were followed.
  /// `forward` tells whether the step went from the edge's `from` to its `to`.
  struct Hop {
    const Edge* edge;
    bool forward;
  };
  std::vector<Hop> witness(const Expression& condition);

  /// The first false clause of a false condition: the whole of it, unless it is a chain of `&&`.
  struct Clause {
    Span span;
    std::string_view text;
  };
  Clause false_clause(const Expression& condition);

  /// The policies that apply to a node, or the groups that hold it.
  Value policies_of(const Entity& node);
  Value groups_of(const Entity& node);

  const Topology& topology() const { return topology_; }
  Diagnostics& diags() const { return *diags_; }
  template <typename Host>
  Host& host() const {
    return *static_cast<Host*>(options_.host);
  }

 private:
  friend class Interpreter;
  /// A step or a type filter, and the set that it started from.
  using Walk = std::pair<const Term*, const void*>;
  using Memberships = std::unordered_map<const Entity*, std::vector<const Entity*>>;

  const Topology& topology_;
  Diagnostics* diags_;
  Options options_;
  std::vector<Value> slots_;
  std::vector<Value> locals_;  // The variables of `filter` and its like, by depth.
  // Stacks, which spare each list, map and set an allocation.
  std::vector<Value> items_;
  std::vector<Entry> entries_;
  std::vector<const Entity*> members_;
  std::unordered_map<const Term*, Value> remembered_;
  std::map<Walk, Value> long_walks_;
  std::unordered_map<const Value*, std::unordered_set<std::string_view>> string_sets_;
  std::size_t iterations_ = 0;
  std::optional<Memberships> policies_;
  std::optional<Memberships> groups_;
};

/// A set from entities in any order, perhaps with repeats.
Value make_set(std::vector<const Entity*> entities);
Value make_set(const std::vector<const Node*>& nodes);

}  // namespace mantus

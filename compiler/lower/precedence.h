// Which of several policies has its way: the higher `priority` wins, and equal priorities that
// contradict each other are an error.
#pragma once

#include <vector>

#include "compiler/model/entity.h"

namespace mantus {

struct Lowering;

/// The highest priority first, then by name.
void sort_by_precedence(std::vector<const Collective*>& policies, const Lowering& lowering);

/// Whether its `stage` is one that a deployment reaches.
bool is_in_force(const Collective& policy, const Lowering& lowering);

/// How many instances the policy's budget pays for. Unset when it has none.
Value affordable_count(const Collective& policy, const Lowering& lowering);

/// One setting, which policies offer in the order of `sort_by_precedence`.
struct Agreed {
  Symbol name;
  Value value;
  const Collective* source = nullptr;

  void take(const Value& offered, const Collective& policy, const Lowering& lowering);
};

/// Where the bounds of a count cross, that of the lower priority gives way. The caller takes the
/// lower of `most` and `budget`, and refuses a `least` above that, which equal priorities leave.
void reconcile_bounds(Agreed& least, Agreed& most, Agreed& budget, const Lowering& lowering);

}  // namespace mantus

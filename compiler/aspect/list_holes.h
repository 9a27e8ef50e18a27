#pragma once

#include <set>

#include "compiler/aspect/aspect.h"

namespace mantus {

/// Whether `value` is `{ sel_cur: EXPRESSION }`.
bool is_hole(const Value& value);

/// The places of the action's `sel_cur` holes that stand for a list. `servers.private_address` has
/// to be a list there even when there is one server. `type` is that of the action's nodes, or null;
/// a property that it lacks is looked for in all `types`.
std::set<Span> find_list_holes(const Action& action, const Type* type, const TypeScope& types);

}  // namespace mantus

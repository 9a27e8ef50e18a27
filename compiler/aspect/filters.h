// Evaluates filters and checks' rules on one graph.
#pragma once

#include <vector>

#include "compiler/aspect/aspect.h"
#include "compiler/expr/evaluator.h"

namespace mantus {

/// The nodes that a selection's rule is asked about, in name order.
std::vector<const Node*> candidates_of(const Selection& selection, const Topology& topology);

/// Binds the aspect's inputs, and then each filter that `serves` marks. Gives each filter's nodes,
/// in the order of `aspect.filters`; the others' are unset.
std::vector<Value> bind_filters(const Aspect& aspect, bool Filter::*serves, Evaluator& evaluator);

/// Adds "for node 'web'" to a diagnostic, with the steps that lead to a line of the user's own.
void note_subject(Diagnostic& diagnostic, const Node& node);

}  // namespace mantus

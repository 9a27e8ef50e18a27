// Folding reads a value against the graph as it is now.
#pragma once

#include "compiler/value/value.h"

namespace mantus {

class Diagnostics;
class Topology;

/// Replaces `get_property`, attributes whose value the template gives, pinned inputs and the pure
/// functions of constants. What is left is known only at deploy time, and is marked sensitive when
/// it reads a sensitive input. Unset when it reads an unset property; invalid after a report.
Value fold(const Value& value, const Topology& topology, Diagnostics& diags);

/// Folds a value that decides something: a condition, a match, a size. It pins each input that it
/// meets and that has a value. The result is still symbolic when it cannot be decided.
Value decide(const Value& value, const Topology& topology, Diagnostics& diags);

/// How many inputs this thread has pinned by `decide`. A folded value is good until it changes.
std::uint32_t pins_made();

/// How much the functions that this thread has folded were given to copy.
std::size_t bytes_folded();

/// The part of `value` that constant keys and indices lead to; unset when one is not there. A path
/// into a value that is itself read from somewhere becomes a longer read.
Value follow_path(Value value, std::span<const Value> path);

/// Reports that `what` (such as "this condition") needs the symbolic `value` before deployment,
/// naming the input or attribute and the remedy.
void report_undecided(const Value& value, Span span, std::string_view what, Diagnostics& diags);

}  // namespace mantus

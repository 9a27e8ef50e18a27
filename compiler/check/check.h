// Runs aspects' checks on a final graph. Failures are data first, so that waivers and reports can
// use them, and diagnostics second.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "compiler/aspect/aspect.h"
#include "compiler/model/target.h"

namespace mantus {

class Diagnostics;
struct Diagnostic;

/// One edge on the path that made a rule come out as it did.
struct WitnessStep {
  Symbol from;  ///< Where the step starts, whichever way the edge points.
  Symbol to;
  Symbol requirement;
  bool forward = true;  ///< Whether `from` requires `to`.
};

struct CheckFailure {
  Symbol aspect;
  Symbol check;
  Span check_span;
  bool mandatory = true;
  Symbol node;  ///< Empty when `expect: some` found none.
  Origin origin;
  std::string message;
  std::vector<WitnessStep> witness;
  Symbol anchor;  ///< For a node from a built-in file, the user's node that it is there for.
  Span anchor_span;

  /// `ASPECT.CHECK`.
  Symbol id() const { return dotted(aspect, check); }
};

/// A check that cannot be decided is no failure in this list: it is an error in `diags`, which
/// nothing waives.
std::vector<CheckFailure> run_checks(const Topology& topology,
                                     std::span<const Aspect* const> aspects, const TargetId& target,
                                     Diagnostics& diags);

/// Reports an error, or a warning for a check that is not mandatory or is `waived`.
Diagnostic& report_failure(const CheckFailure& failure, bool waived, Diagnostics& diags);

}  // namespace mantus

#pragma once

#include <span>

#include "compiler/weave/report.h"

namespace mantus {

struct Diagnostic;
class Topology;

/// If `diagnostic` says that there is no node of some name, and the template has one, adds where
/// it went: fusion replaced it, its count is 0, or one of the `reports` removed it.
void explain_missing_node(Diagnostic& diagnostic, const Topology& graph,
                          std::span<const AspectReport> reports);

}  // namespace mantus

// Splits a stack along the boundaries of `boundaries.h`. A reference
// that crosses one becomes an output on one side and a parameter on the other.
#pragma once

#include <string>
#include <vector>

#include "compiler/lower/stack.h"

namespace mantus::cloudformation {

/// The parameter that says where the files under `stacks/` were uploaded.
inline const Symbol kTemplatesUrl{"templates_url"};

struct NestedStack {
  std::string path;
  Stack stack;
};

/// The top stack and those in it. Empty after a report, when they would wait for each other.
std::vector<NestedStack> nest(const Stack& whole, Diagnostics& diags);

}  // namespace mantus::cloudformation

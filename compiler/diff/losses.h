// Tells which servers and data it would cost to deploy a build over an earlier one.
//
// Whoever deletes a server or a volume, or changes a server's script or image, asks for what
// follows, and gets a warning. Any other replacement, or loss of data, is an error until it is
// accepted by name. The rule files say which is which, beside the keys of `stacks.h`:
//
//   OS::Nova::Server: { role: server, fields: [user_data, key_name], expected: [user_data] }
//
// Any replacement of a `disposable` type is expected. A `caveat` is a note on replacing that type.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace mantus {

class Diagnostics;
struct Stack;

struct LossContext {
  std::string_view folder;  ///< Where the build goes.
  const Stack& stack;       ///< What it was printed from, which knows the nodes and their places.
  std::span<const std::string> accepted;  ///< Globs over the names of nodes that may be replaced.
  bool is_same_project = false;  ///< False when the last build may have been of another template.
};

/// `before` and `now` are what `read_inventory` gives.
void report_losses(const Stack& before, const Stack& now, const LossContext& context,
                   Diagnostics& diags);

}  // namespace mantus

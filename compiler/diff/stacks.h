// Compares two stacks of one target, and finds what deploying the second over the first would
// replace. The target's rule files say which fields force that:
//
//   settings:
//     replacement:
//       OS::Nova::Server: { role: server, fields: [user_data, key_name] }
//       AWS::EC2::LaunchTemplate: { passes_on: true }
//
// Those under `only_grows` count when they shrink, and those under `once_set` when both sides have
// a value.
//
// A field that refers to a replaced resource changes too, and so does one that refers to a changed
// resource that passes its changes on. A resource that moves to another nested stack is replaced.
#pragma once

#include <vector>

#include "compiler/diff/graphs.h"

namespace mantus {

struct Stack;

std::vector<Difference> compare_stacks(const Stack& before, const Stack& after,
                                       const Influences& influences);

}  // namespace mantus

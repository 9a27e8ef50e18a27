// Mapping rules take most of a large build, so two mappers share the graph, one on each core.
//
// Rules may run in any order, except that pinning an input changes what later rules read. So the
// attempt counts only if nothing is pinned meanwhile. It is made on one core too, so that the
// messages do not depend on the machine.
#pragma once

#include <span>

namespace mantus {

class Mapper;
struct Entity;

/// As `mapper.apply(work)`. When it gives false, the mapper, its reports, the graph's marks and
/// its pins are spoilt, and one mapper has to start again.
bool apply_in_halves(Mapper& mapper, std::span<const Entity* const> work);

}  // namespace mantus

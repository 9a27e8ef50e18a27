#pragma once

#include <span>
#include <vector>

#include "compiler/model/entity.h"

namespace mantus {

/// Sorts by `comes_before`, without visiting an entity for each comparison.
void sort_by_name(std::span<const Entity*> entities);
std::vector<const Node*> sorted_by_name(std::vector<const Node*> nodes);

}  // namespace mantus

// What a template itself says of a requirement that it maps.
#pragma once

#include "compiler/fuse/instance.h"

namespace mantus {

/// `requirement` may be null.
bool has_wanted_type(const Type& target, const RequirementDef* requirement);

/// Null when the template does not mention it, or names its target.
const OpenRequirement* open_inside(const Instance& instance, const BoundaryMapping::Inner& place);

/// A place with no name is a node with the `select` directive.
Wish wish_at(Instance& instance, const BoundaryMapping::Inner& place);

/// Gives `edge` the relationship type, properties and scripts that the template asks for. Its own
/// properties win, and its own scripts run second.
void add_inner_relationship(Edge& edge, Instance& instance, const BoundaryMapping::Inner& place,
                            const RequirementDef& requirement);

}  // namespace mantus

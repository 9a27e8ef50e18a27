// An attribute has a first value, until an operation's output goes into it. `capability` is empty
// for an attribute of the entity itself.
#pragma once

#include "compiler/model/entity.h"

namespace mantus {

/// What the template assigns to the attribute, or else the property of its name. May be unset.
Value first_value(const Entity& entity, Symbol capability, Symbol attribute);

/// The output of `operation` that goes into the whole attribute, or null.
const Entry* output_into(const Operation& operation, Symbol capability, Symbol attribute);

/// The last operation of a deployment that sets the attribute or a part of it, or null.
const Operation* last_setter(const Entity& entity, Symbol capability, Symbol attribute);

}  // namespace mantus

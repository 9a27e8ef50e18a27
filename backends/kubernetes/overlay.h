// Lays a user's fields over those of an object, much as a strategic merge patch does.
#pragma once

#include "compiler/value/value.h"

namespace mantus::containers {

/// `over` on top of `base`. Maps merge, and so do the items of two lists that share a `name`. A
/// field drops those that it excludes, as `valueFrom` does `value`.
Value overlaid(const Value& base, const Value& over);

/// The same, but an empty list takes the place of the one below it.
Value overridden(const Value& base, const Value& over);

}  // namespace mantus::containers

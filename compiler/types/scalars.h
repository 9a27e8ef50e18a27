// How one scalar reads as a value of a primitive type.
#pragma once

#include <string>

#include "compiler/model/types.h"

namespace mantus::tosca {

struct TypedScalar {
  Value value;        ///< Unset when the scalar is no value of the type.
  bool bent = false;  ///< Its meaning is plain, but the standard wants another spelling.
};

/// The spelling is kept: the number `1.10` as a version or a string is `1.10`.
TypedScalar type_scalar(const Value& scalar, const Type& type, bool strict);

/// Whether the number of a scalar `type` is an integer.
bool counts_whole(const Type& type);

/// What the values of `type` look like: "a whole number".
std::string describe_values(const Type& type);

}  // namespace mantus::tosca

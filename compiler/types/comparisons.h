// A constant has no type of its own: `1 GB` is a text, and `1.10` a number. Where it is compared
// with what a call reads, it takes the type of that.
#pragma once

#include "compiler/types/function_types.h"

namespace mantus::tosca {

/// Stands around both sides of a comparison of timestamps.
inline const Symbol kInstantCall{"instant"};

struct Comparisons {
  SchemaOf schema_of;
  Diagnostics& diags;
  bool exact = false;  ///< As in TOSCA 2.0, no spelling is bent and the operands have to agree.

  /// `call` with its constants typed, if it compares. Invalid after a report.
  Value type_call(const Value& call) const;

  /// The same for each call of `condition`, whose other functions are checked too.
  Value type_all(const Value& condition) const;
};

/// `type_all` for a condition on `value()`, which has `schema`.
Value type_validation(const Value& condition, const Schema& schema, bool exact, Diagnostics& diags);

}  // namespace mantus::tosca

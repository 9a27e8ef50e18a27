// Writes a schema's validations in the woven file's version of TOSCA.
#pragma once

#include "compiler/model/types.h"

namespace mantus {

/// The `constraints` of 1.x. A validation of 2.0 that they have no words for is left out, and
/// still holds through the journal.
Value constraints_of(const Schema& schema);

/// The `validation` of 2.0, as one call. Unset when there is none.
Value validation_of(const Schema& schema);

}  // namespace mantus

// The activities of workflow steps, and the triggers of policies, which hold activities too.
#pragma once

#include "compiler/types/reader.h"

namespace mantus::tosca {

/// Checks an activity's form, and gives the name that it calls, if any.
Value check_activity(const Entry& activity, const Reader& reader);

/// Checks the condition clauses of TOSCA 1.x, which join constraints on attributes.
void check_assertions(const Value& clauses, const Reader& reader);

void check_triggers(const Value& section, const Reader& reader);

}  // namespace mantus::tosca

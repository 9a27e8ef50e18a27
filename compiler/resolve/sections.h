// The sections of a service template besides its nodes. Each of these reads one entry, with its
// calls bound unless it says otherwise. Null after a report.
#pragma once

#include "compiler/resolve/editing.h"
#include "compiler/resolve/resolve.h"

namespace mantus::tosca {

PropertyDef read_parameter_definition(const Entry& entry, const Reader& reader);

/// `supplied` is unset when the user gives it no value.
const Input* read_input(const Entry& entry, const Value& supplied, const Origin& origin,
                        Editing& editing);
const Output* read_output(const Entry& entry, const Origin& origin, Editing& editing);

/// These leave their calls unbound.
Collective* read_policy(const Entry& entry, const Origin& origin, Editing& editing);
/// The whole section, each group after those among its members.
void read_groups(const Value& section, Editing& editing);

/// No target runs a workflow, so they are only checked and listed.
void read_workflows(const Value& section, Editing& editing);

/// Needs the nodes and the inputs. Fills `editing.exposed`.
std::optional<SubstitutionMappings> read_mappings(const Value& service_template, Editing& editing);

}  // namespace mantus::tosca

// Which inputs are sensitive.
#pragma once

#include "compiler/model/topology.h"
#include "compiler/support/diagnostics.h"

namespace mantus::tosca {

/// By its metadata, its name or its type.
bool is_declared_sensitive(const PropertyDef& input);

/// Leaves its value out, with a warning, and keeps that value's text out of excerpts.
void make_sensitive(Input& input, const Topology& topology, Diagnostics& diags);

/// Makes each input sensitive that `secret` reads, and keeps its text out of excerpts.
void mark_secret(const Value& secret, Topology& topology, Diagnostics& diags);

/// Makes each input sensitive that flows into a credential of `readers`, or into something of
/// theirs that is named like a secret.
void mark_secret_flows(std::span<const Entity* const> readers, Topology& topology,
                       Diagnostics& diags);

}  // namespace mantus::tosca

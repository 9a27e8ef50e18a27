// Which inputs and written values are sensitive: whatever flows into a secret is one.
#pragma once

#include "compiler/model/topology.h"
#include "compiler/support/diagnostics.h"

namespace mantus::tosca {

/// By its metadata, its name or its type.
bool is_declared_sensitive(const PropertyDef& input);

/// Leaves its value out, with a warning, and keeps that value's text out of excerpts.
void make_sensitive(Input& input, const Topology& topology, Diagnostics& diags);

/// `value` as a secret. Each input that it reads becomes sensitive. What else it is made of does
/// at the next `mark_secret_flows`.
Value as_secret(const Value& value, Topology& topology, Diagnostics& diags);

/// Finds the inputs and the written values that flow into a secret, and makes them sensitive
/// wherever they stand. It has to come before binding, which joins texts, and gives the entities
/// that hold a call. `unread` is a part of the template that is not in the graph yet.
std::vector<Entity*> mark_secret_flows(Topology& topology, Diagnostics& diags,
                                       Value* unread = nullptr);

/// The reads of a node's property or attribute that flow into a secret, set or not.
std::vector<Value> secret_reads(Topology& topology, Diagnostics& diags);

}  // namespace mantus::tosca

// Artifacts, implementations and interface definitions.
#pragma once

#include "compiler/types/reader.h"

namespace mantus::tosca {

/// An artifact in the short or the long notation, which refines `inherited` when that is not null.
/// Its properties are only checked once `check_artifact` is called.
Artifact read_artifact(Symbol name, const Value& body, const Artifact* inherited,
                       const Reader& reader);
void check_artifact(Artifact& artifact, const Reader& reader);

/// Unset after a report.
Value repository_url(const Value& name, const Reader& reader);

/// Empty when `host` is absent.
Symbol read_operation_host(const Value& host, const Reader& reader);

/// The artifacts that an implementation may name instead of a file.
using ArtifactFinder = std::function<const Artifact*(Symbol)>;

Implementation read_implementation(const Value& body, const ArtifactFinder& find,
                                   const Reader& reader);

/// Checks the keynames of an interface's body, and gives its operations: those under `operations`,
/// and those that stand directly in it, as they do before TOSCA 1.3.
std::vector<Entry> operations_in(const Value& body, const Grammar& grammar, const Reader& reader);

/// An operation's `outputs` as a map from names to attributes' paths, without those that have none,
/// added to the `inherited` ones. Those in the long notation are also put among the `definitions`.
Value read_output_mappings(const Value& section, const Value& inherited,
                           Table<PropertyDef>& definitions, const Reader& reader);

/// An operation's `implementation`, which its short notation gives alone. Checks its keynames.
const Value& implementation_in(const Entry& operation, const Reader& reader);

/// The interface that `key` names: by its own name or, before TOSCA 2.0, by its type's.
const InterfaceDef* find_interface(const Type& owner, Symbol key, const Reader& reader);

/// Makes `def` an interface of `type`, which is named at `span`. The caller holds the builder's
/// mutex.
void retype_interface(InterfaceDef& def, const Type& type, Span span, const Reader& reader);

/// Fills `type.interface` from the body of an interface type.
void read_interface_type(Type& type, const Value& body, const Reader& reader);

/// Adds or refines the interfaces of a node, relationship or group type.
void read_interface_definitions(Type& owner, const Value& section, const Reader& reader);

}  // namespace mantus::tosca

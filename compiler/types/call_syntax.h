// Finds the functions in a value: `{get_input: x}` in TOSCA 1.x, `{$get_input: x}` in 2.0.
//
// Pure functions become the calls of `model/calls.h`, and are computed when their arguments are
// constants. Those that read the graph become *unbound* calls, named with a `$`, whose arguments
// are as written: what SELF or HOST stands for is settled once the graph is there.
#pragma once

#include "compiler/types/reader.h"

namespace mantus::tosca {

namespace unbound {
inline const Symbol kGetInput{"$get_input"};
inline const Symbol kGetProperty{"$get_property"};
inline const Symbol kGetAttribute{"$get_attribute"};
inline const Symbol kGetOperationOutput{"$get_operation_output"};
inline const Symbol kGetArtifact{"$get_artifact"};
inline const Symbol kGetNodesOfType{"$get_nodes_of_type"};  ///< Its argument is an identity.
inline const Symbol kNodeIndex{"$node_index"};
inline const Symbol kRelationshipIndex{"$relationship_index"};
}  // namespace unbound

/// `value(path...)`: what a validation judges.
inline const Symbol kValueCall{"value"};

/// `candidate(CAPABILITY, PROPERTY, path...)`: what a node filter judges. CAPABILITY is empty, a
/// name, the identity of a type, or `kWantedCapability`.
inline const Symbol kCandidateCall{"candidate"};
inline constexpr std::string_view kWantedCapability = "*";

inline bool is_unbound(const Value& call) { return call.function().text().starts_with('$'); }

/// `value` itself when it holds no function. Calls that it already holds are kept.
Value read_calls(const Value& value, const Reader& reader);

/// `merge_maps` for maps as they are written, where a call is one value.
Value merge_written(const Value& base, const Value& overlay, const Reader& reader);

/// Whether `value` is a map that spells a function.
bool spells_call(const Value& value, const Reader& reader);

/// Whether it names, without a `$`, one of the functions that make a text from pieces.
bool is_text_function(std::string_view name);

}  // namespace mantus::tosca

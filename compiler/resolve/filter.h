#pragma once

#include <string>

#include "compiler/model/topology.h"
#include "compiler/support/diagnostics.h"
#include "compiler/types/reader.h"

namespace mantus::tosca {

enum class Verdict : std::uint8_t { kPasses, kFails, kUnknown };

/// `passes_node_filter`, for a filter whose other calls are bound. `wanted` is the capability that
/// the requirement would end at.
Verdict judge_filter(const Value& filter, const Node& node, Symbol wanted, const Topology& topology,
                     std::string& reason, Diagnostics& diags);

/// The clauses that all have to hold.
std::span<const Value> clauses_of(const Value& filter);

/// A `candidate` call as a read of `node`. Any other value stays as it is.
Value read_of(const Value& call, const Node& node, Symbol wanted);

/// A clause of a node's own filter that compares one of its properties with an operand.
struct ComparedProperty {
  Symbol capability;
  const PropertyDef* def;
  Value clause;
  Symbol comparison;  ///< As if the property stood on the left.
  Value operand;
};
std::vector<ComparedProperty> compared_properties(std::span<const Value> clauses, const Node& node);

/// Each value that some part of the filter holds a property equal to.
std::vector<ComparedProperty> equated_properties(const Node& node);

/// Reports a clause that no node could pass, by the types of `node` and of the `wanted` capability.
/// Either may be null.
bool check_filter_operands(const Value& filter, const Type* node, const Type* wanted,
                           const Reader& reader);

/// Warns of each name in the filter that the node lacks, also in its capability `wanted`. It is no
/// error, since the node that is found may be of a derived type.
void check_filter_names(const Value& filter, const Node& node, Symbol wanted, Diagnostics& diags);

}  // namespace mantus::tosca

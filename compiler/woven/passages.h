// The parts of the source that mean nothing to Mantus's targets, and pass through for the tools
// that use them. They stay as written, except that types and functions get the woven file's names.
#pragma once

#include "compiler/model/topology.h"
#include "compiler/woven/type_writer.h"

namespace mantus {

class Diagnostics;

class Passages {
 public:
  Passages(const Topology& topology, Spelling& spelling, TypeWriter& types, Diagnostics& diags);

  /// These two leave out, with a warning, what names a node that was fused or removed.
  Value substitution_mappings();
  Value workflows();
  /// Whether one of those may name the input, which then has to stay even when it is pinned.
  bool mention(Symbol input) const;

  Value node_filter(const Node& node);
  Value assignment(const OpenRequirement& open);

  /// The custom functions that have been spelt so far.
  Value functions();

 private:
  bool is_whole(const Value& part, const Value& key);
  Value with_type(const Value& body, std::string_view key, TypeKind kind);
  Value schema(const Value& written);
  Value signature(const Value& written);

  const Topology& topology_;
  Spelling& spelling_;
  TypeWriter& types_;
  Diagnostics& diags_;
  const Value& service_;
};

}  // namespace mantus

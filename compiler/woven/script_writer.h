// Writes operations and artifacts as TOSCA.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "compiler/model/entity.h"

namespace mantus {

class Diagnostics;
class Embedder;
class Spelling;
class TypeWriter;

struct ScriptWriter {
  /// An entity's `interfaces`. TOSCA has one implementation for an operation, so one that has
  /// advice becomes a script that runs the parts in turn.
  Value interfaces(const Entity& entity);
  Value artifacts(const Node& node);
  /// The `repositories` of the files that have been written so far.
  Value repositories() const;

  /// A file's path from the source template's folder. Empty for a file that belongs to an aspect or
  /// a library: such a script is written out in place.
  std::function<std::string(const Artifact&)> path_in_source;
  std::function<Value(const Value&)> write_value;
  const Spelling& spelling;
  TypeWriter& types;
  Embedder& embedder;
  Diagnostics& diags;
  std::map<std::string_view, Symbol> repository_names{};  ///< By URL.
};

}  // namespace mantus

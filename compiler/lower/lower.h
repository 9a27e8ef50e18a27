// Lowering turns the final graph into a target's own resources, and emitting prints them.
// Requires: the graph is complete, and its implied infrastructure is explicit.
// Ensures: whatever did not reach the stack has a diagnostic.
#pragma once

#include <string>
#include <vector>

#include "compiler/lower/stack.h"
#include "compiler/lower/target.h"

namespace mantus {

class Files;

struct LowerOptions {
  const TypeScope* types = nullptr;    ///< The template's.
  std::vector<std::string> libraries;  ///< Their `mappings/` and `catalogs/` folders count.
  /// Folders whose files may be embedded, beside the working directory and the libraries.
  std::vector<std::string> trusted_folders;
  Value limits;  ///< This target's, from the project file: a map of integers, or unset.
  /// Compiles and checks all of the built-in rules. Builds count on a test that does.
  bool proves_builtin_rules = false;
};

/// Changes `topology` only by turning each secret that is written out into an input.
Stack lower(Topology& topology, const Target& target, const LowerOptions& options, Files& files,
            Diagnostics& diags);

/// Checks the stack, which aspects may have changed, and prints it. Paths are relative to the
/// target's folder.
std::vector<OutputFile> emit(Stack& stack, const Target& target, Diagnostics& diags);

struct MappedType {
  Symbol type;
  std::string_view native;  ///< The main resource's type. Empty when that depends on the node.
};

/// The types for which a target's rules make resources.
std::vector<MappedType> mapped_types(const Target& target, const LowerOptions& options,
                                     Files& files, Diagnostics& diags);

}  // namespace mantus

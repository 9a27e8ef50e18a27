// The state of lowering one graph for one target. Mapping rules work through it, and so does a
// target that lowers in C++.
#pragma once

#include <unordered_map>

#include "compiler/lower/kept_ids.h"
#include "compiler/lower/stack.h"
#include "compiler/lower/target.h"

namespace mantus {

class Files;
struct LowerOptions;

struct Lowering {
  Lowering(const Topology& graph, const Target& for_target, const LowerOptions& chosen,
           Files& all_files, Diagnostics& reports);

  const Topology& source;
  const Target& target;
  const LowerOptions& options;
  Files& files;
  Diagnostics& diags;
  Stack stack;  ///< It starts with the template's description, and its inputs as parameters.

  /// The property, folded and marked as read. `decided` also pins inputs, and gives an invalid
  /// value after a report when it is not known before deployment.
  Value read(const Entity& entity, Symbol capability, Symbol property) const;
  Value decided(const Entity& entity, Symbol capability, Symbol property) const;

  Symbol id_of(const Entity& entity) const { return ids_.of(entity); }

  /// Adds a resource that `owner`, which may be null, became. Null after a report when the name is
  /// taken.
  Node* add_resource(Symbol name, Symbol type, std::span<const Entry> properties,
                     const Entity* owner);

  /// Adds an output file. The same path twice has to have the same text.
  void add_file(std::string_view path, std::string text, Span span);

  /// Takes the resources, parameters and files of another lowering of the same graph. Both may have
  /// made a shared one. False when the two disagree.
  bool absorb(Lowering& other);

 private:
  KeptIds ids_;
  std::unordered_map<Symbol, std::size_t> file_places_;
  const Entity* last_owner_ = nullptr;
  const Step* last_step_ = nullptr;
};

/// The metadata that is not Mantus's own, as a map of strings. Unset when there is none.
Value tags_of(const Entity& entity);

}  // namespace mantus

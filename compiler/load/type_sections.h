// The types that one file defines, by kind and name. None is built before it is declared.
#pragma once

#include <array>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "compiler/types/type_builder.h"

namespace mantus::tosca {

/// In the order of `TypeKind`.
inline constexpr std::array<std::string_view, 8> kTypeSections = {
    "artifact_types",     "data_types", "capability_types", "interface_types",
    "relationship_types", "node_types", "group_types",      "policy_types"};

/// A map for each kind of type.
template <typename T>
class ByKind {
 public:
  using Map = std::unordered_map<Symbol, T>;
  Map& operator[](TypeKind kind) { return maps_.at(static_cast<std::size_t>(kind)); }
  const Map& operator[](TypeKind kind) const { return maps_.at(static_cast<std::size_t>(kind)); }

 private:
  std::array<Map, kTypeSections.size()> maps_;
};

/// Calls `visit(kind, entry)` for each type definition of a file's tree.
template <typename Visit>
void for_each_definition(const Value& root, const Visit& visit) {
  for (std::size_t i = 0; i < kTypeSections.size(); ++i) {
    const Value& section = root[kTypeSections.at(i)];
    // TOSCA 1.3 calls `policy_types` a list in one place.
    const bool is_listed = section.is_list() && static_cast<TypeKind>(i) == TypeKind::kPolicy;
    for (const Value& part : is_listed ? section.items() : std::span(&section, 1)) {
      for (const Entry& entry : part.entries()) visit(static_cast<TypeKind>(i), entry);
    }
  }
}

inline TypeSlot& add_slot(TypeKind kind, const Entry& entry, const FileScope& scope) {
  TypeSlot& slot = scope.builder->keep(TypeSlot{});
  slot.kind = kind;
  slot.name = slot.identity = entry.name();
  slot.span = entry.key.span();
  slot.scope = &scope;
  slot.body = entry.value;
  return slot;
}

}  // namespace mantus::tosca

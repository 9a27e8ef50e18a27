// Writes types in the woven file's version of TOSCA, whichever version and file defined them, so
// that it needs no import but the normative types. Implementations and artifacts are left to the
// node templates, which spell them all out.
#pragma once

#include <array>
#include <map>

#include "compiler/model/types.h"
#include "compiler/woven/map_builder.h"
#include "compiler/woven/spelling.h"

namespace mantus {

class TypeWriter {
 public:
  enum class Role : std::uint8_t { kProperty, kAttribute, kParameter };

  /// `common` holds the built-in types.
  TypeWriter(Spelling& spelling, const TypeScope& common, const SourceManager& sources)
      : spelling_(spelling), common_(common), sources_(sources) {}

  /// Adds an interface's operations, which have a key of their own from TOSCA 1.3 on.
  MapBuilder& add_operations(MapBuilder& interface, const Value& operations) const;

  /// The type's name in the woven file. From now on that file defines it, and all that it uses.
  Value use(const Type* type);
  Value use(TypeKind kind, std::string_view built_in);

  Value define(const PropertyDef& property, Role role, const PropertyDef* refined = nullptr);

  /// Writes the definitions of the types in use. False when there was none left to write.
  bool define_used();
  /// Adds the imports and the type sections.
  void add_sections(MapBuilder& document) const;
  /// Whether it has defined a type that is built into Mantus.
  bool has_copies() const { return has_copies_; }

 private:
  bool is_normative(const Type& type) const;
  bool lacks_units(const Type* type) const;
  const Type* original_of(const Type* type) const;
  Value use_all(const std::vector<const Type*>& types);

  void add_schema(MapBuilder& out, const Schema& schema);
  void add_units(MapBuilder& out, const Type& type);
  void add_valid_types(MapBuilder& out, const Type& type);
  Value define(const Type& type);
  Value define(const Table<PropertyDef>& own, const Table<PropertyDef>* inherited, Role role);
  Value define(const CapabilityDef& capability);
  Value define(const RequirementDef& requirement);
  Value define_relationship(const Type* type);
  Value define_interfaces(const Type& type, const Type* parent);

  Value declare_inputs(const Table<PropertyDef>& inputs, const Table<PropertyDef>* known);
  Value declare(const Table<OperationDef>& operations, const Table<OperationDef>* known);
  MapBuilder& declare(MapBuilder& out, const InterfaceDef& interface, const InterfaceDef* known);

  Spelling& spelling_;
  const TypeScope& common_;
  const SourceManager& sources_;
  std::map<const Type*, Value> names_;
  std::vector<const Type*> unwritten_;
  std::array<std::map<Symbol, Value>, 8> sections_;  // By `TypeKind`.
  bool needs_profile_ = false;
  bool has_copies_ = false;
};

}  // namespace mantus

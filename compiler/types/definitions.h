// Definitions of properties, attributes and parameters, and their refinement.
// These keep what they make in the scope's builder, whose mutex the caller holds.
#pragma once

#include "compiler/types/reader.h"

namespace mantus::tosca {

enum class Role : std::uint8_t {
  kProperty,
  kAttribute,
  kParameter,  ///< Of an operation, where a map may be its value.
  kInput,      ///< Of a template or a workflow, or a template's output.
};

/// Applies the `type`, conditions, `key_schema` and `entry_schema` of `body` to `schema`, whose
/// address has to last.
void refine_schema(Schema& schema, const Value& body, const Reader& reader);

/// A schema in the short or the long notation, which refines `inherited` when that is not null.
const Schema* read_schema(const Value& body, const Schema* inherited, const Reader& reader);

const PropertyDef& read_definition(const Entry& entry, const PropertyDef* inherited, Role role,
                                   const Reader& reader);

/// Adds the definitions of `section` to `table`, or refines those that it has.
void read_definitions(Table<PropertyDef>& table, const Value& section, Role role,
                      const Reader& reader);

/// Bases the refinements in `table` on a type that takes the place of another.
void retype_definitions(Table<PropertyDef>& table, const Table<PropertyDef>& old_type,
                        const Table<PropertyDef>& new_type, const Reader& reader);

/// Whether `body` defines a parameter. Where one may stand, anything else is a value for it.
bool spells_definition(const Value& body, bool refines, const Reader& reader);

/// Warns when an input's default breaks `schema`. The tools of TOSCA 1.x never held values with a
/// unit against their constraints, so real files have such defaults, and users override them.
bool default_fits(Symbol input, const Value& value, const Schema& schema, Diagnostics& diags);

/// Reports `refined` when it does not derive from `inherited`. Either may be null.
void check_refinement(const Type* refined, const Type* inherited, Span span, const Reader& reader);

}  // namespace mantus::tosca

#pragma once

#include "compiler/types/reader.h"

namespace mantus::tosca {

/// Fills the tables of `type`, whose parent is complete, with what it inherits and what `body`
/// says.
void read_type_body(Type& type, const Value& body, const Reader& reader);

/// These add one definition to a node type, or refine the one that it inherits.
void read_capability(Type& owner, const Entry& entry, const Reader& reader);
void read_requirement(Type& owner, const Entry& entry, const Reader& reader);

/// Gives an inherited list of valid types the ones that `written` names, if that is there.
void narrow(std::vector<const Type*>& list, std::vector<const Type*> wanted, const Value& written,
            const Reader& reader);
void narrow(std::vector<const Type*>& list, TypeKind kind, const Value& names,
            const Reader& reader);

/// Applies the keynames of a scalar type of TOSCA 2.0, and reports them on any other data type.
void read_scalar_type(Type& type, const Value& body, const Reader& reader);

/// The relationship type `named`, with what a requirement's definition has refined in `declared`.
/// Either may be null.
const Type* with_refinements_of(const Type* declared, const Type* named, const Reader& reader);

}  // namespace mantus::tosca

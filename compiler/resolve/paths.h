// The paths of `get_property`, `get_attribute` and their like, in the grammars of 1.x and of 2.0.
#pragma once

#include <functional>

#include "compiler/resolve/bind.h"

namespace mantus::tosca {

/// The attribute in which an edge keeps the name of the relationship template that it came from.
inline const Symbol kTemplateName{"tosca_name"};

/// `SELF`, `HOST`, `SOURCE` or `TARGET`.
bool is_keyword(const Value& start);

/// The bound form of `call`, whose own arguments are bound. `inline_value` binds a value that no
/// call can name, such as a relationship's property.
Value bind_path(const Value& call, const Site& site, const Topology& topology,
                const std::function<Value(const Value&, const Entity&)>& inline_value,
                Diagnostics& diags);

/// Whether `entity` has that operation. In TOSCA 1.x, a template may add an interface to its
/// type's.
bool implements(const Entity& entity, const Value& interface, const Value& operation);

/// Reports the first step of `path` that a value of `schema` cannot have.
bool check_steps(const Schema& schema, std::span<const Value> path, Diagnostics& diags);

}  // namespace mantus::tosca

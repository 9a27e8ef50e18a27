#include "compiler/expr/vocabulary.h"

#include <algorithm>
#include <mutex>

#include "compiler/support/diagnostics.h"

namespace mantus {
namespace {

using Kind = Value::Kind;

constexpr Error<Symbol> kUnknownType{"unknown-type", "there is no type '{}'"};
constexpr Error<std::string, Symbol> kUnknownMember{"unknown-property",
                                                    "{} has no property or attribute '{}'"};
constexpr Error<Symbol> kUnknownLabel{"unknown-label",
                                      "no type has a requirement or capability '{}'"};
constexpr Error<std::string_view, Symbol> kUnknownKey{"unknown-key", "'{}' has no key '{}'"};

constexpr TypeKind kEntityKinds[] = {TypeKind::kNode, TypeKind::kRelationship, TypeKind::kPolicy,
                                     TypeKind::kGroup};

// The built-in types that the common labels usually join. Asking one of them first spares a small
// build the listing and building of every type; a name that is not found there is searched for.
struct UsualEnds {
  std::string_view label;
  std::string_view source;
  std::string_view target;
};
constexpr UsualEnds kUsualEnds[] = {
    {"host", "tosca.nodes.SoftwareComponent", "tosca.nodes.Compute"},
    {"local_storage", "tosca.nodes.Compute", "tosca.nodes.Storage.BlockStorage"},
    {"binding", "tosca.nodes.network.Port", "tosca.nodes.Compute"},
    {"link", "tosca.nodes.network.Port", "tosca.nodes.network.Network"},
    {"routable", "mantus.nodes.RouterInterface", "tosca.nodes.network.Network"},
    {"router", "mantus.nodes.RouterInterface", "mantus.nodes.Router"},
    {"rou_int", "mantus.nodes.RouterInterface", "mantus.nodes.Router"},
    {"floatable", "mantus.nodes.FloatingIP", "tosca.nodes.network.Port"},
    {"protects", "mantus.nodes.FirewallRule", "tosca.nodes.Compute"},
    {"source", "mantus.nodes.FirewallRule", "tosca.nodes.Compute"},
    {"authorizes", "mantus.nodes.KeyPair", "tosca.nodes.Compute"}};

const Type* usual_end(const Term& step, const Declarations& names) {
  const auto* ends = std::ranges::find(kUsualEnds, step.name.text(), &UsualEnds::label);
  if (ends == std::end(kUsualEnds)) return nullptr;
  return names.types->find(TypeKind::kNode, Symbol(step.forward ? ends->target : ends->source));
}

std::vector<const TypeScope*> scopes_of(const Declarations& names) {
  std::vector<const TypeScope*> scopes{names.types};
  scopes.insert(scopes.end(), names.other_types.begin(), names.other_types.end());
  return scopes;
}

template <typename Def>
void add_names(const Table<Def>& table, std::vector<Symbol>& found) {
  for (const Def* def : table) found.push_back(def->name);
}

// What may follow the dot after an entity of this type, or after its capability.
void add_members(const Type& type, Symbol capability, std::vector<Symbol>& found) {
  if (capability.empty()) {
    add_names(type.properties, found);
    add_names(type.attributes, found);
    add_names(type.capabilities, found);
    if (type.kind == TypeKind::kRelationship)
      found.insert(found.end(), {Symbol("source"), Symbol("target")});
  } else if (const CapabilityDef* owner = type.capabilities.find(capability)) {
    add_names(owner->properties, found);
    add_names(owner->attributes, found);
  }
}

bool supplies(const Type& type, Symbol capability, Symbol name) {
  // Any key may follow a property: its value is checked when it is read.
  if (type.is_invalid || type.properties.find(capability) != nullptr ||
      type.attributes.find(capability) != nullptr) {
    return true;
  }
  std::vector<Symbol> members;
  add_members(type, capability, members);
  return std::ranges::find(members, name) != members.end();
}

bool has_label(const Type& type, Symbol label) {
  return type.requirements.find(label) != nullptr || type.capabilities.find(label) != nullptr;
}

std::vector<Symbol> distinct(std::vector<Symbol> names) {
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

Kind kind_of(const PropertyDef* definition) {
  const Type* type = definition != nullptr ? definition->schema.type : nullptr;
  switch (type != nullptr ? type->primitive : Primitive::kNone) {
    case Primitive::kString: return Kind::kString;
    case Primitive::kInteger:
    case Primitive::kFloat: return Kind::kFloat;
    case Primitive::kBoolean: return Kind::kBoolean;
    case Primitive::kList: return Kind::kList;
    case Primitive::kMap: return Kind::kMap;
    case Primitive::kScalar: return Kind::kQuantity;
    default: return Kind::kUnset;
  }
}

void give_shape(Term& read, Symbol capability, Symbol name) {
  const Term& owner = read.operand(0);
  const Type* type = owner.shape.type;
  if (type == nullptr || owner.plural) return;
  const CapabilityDef* holder = type->capabilities.find(capability);
  if (!capability.empty() && holder == nullptr) return;
  read.shape.kind = kind_of((holder != nullptr ? holder->properties : type->properties).find(name));
}

bool check_key(const Term& read, std::string_view token, Diagnostics& diags) {
  const Term& owner = read.operand(0);
  const Symbol key = read.path.front();
  if (!owner.shape.keys || read.path.size() > 1) return true;
  if (std::ranges::find(*owner.shape.keys, key) != owner.shape.keys->end()) return true;
  diags.report(kUnknownKey, read.span_of(token), owner.text, key).suggest(key.text(), [&] {
    return std::vector(owner.shape.keys->begin(), owner.shape.keys->end());
  });
  return false;
}

bool is_end_of_edge(const Term& owner, Symbol name) {
  const Type* type = owner.shape.type;
  return (type == nullptr || type->kind == TypeKind::kRelationship) &&
         (name == "source" || name == "target");
}

// Types that exist only as a name. They live as long as names do.
const Type* bare_type(Symbol name) {
  static std::mutex mutex;
  static std::unordered_map<Symbol, Type> types;
  const std::scoped_lock lock(mutex);
  return &types.try_emplace(name, Type{TypeKind::kNode, name, name}).first->second;
}

std::string subject_for(const Type* type, std::string otherwise) {
  return type != nullptr ? fmt::format("type '{}', with its subtypes,", type->name)
                         : std::move(otherwise);
}

void report_unknown_label(Symbol label, Span span, const Declarations& names, Diagnostics& diags) {
  diags.report(kUnknownLabel, span, label).suggest(label.text(), [&] {
    std::vector<Symbol> labels;
    any_type(nullptr, names, [&](const Type& type) {
      add_names(type.requirements, labels);
      add_names(type.capabilities, labels);
      return false;
    });
    return distinct(labels);
  });
}

}  // namespace

bool any_type(const Type* ancestor, const Declarations& names,
              const std::function<bool(const Type&)>& passes) {
  if (ancestor != nullptr && passes(*ancestor)) return true;
  for (const TypeKind kind : kEntityKinds) {
    if (ancestor != nullptr && ancestor->kind != kind) continue;
    for (const TypeScope* scope : scopes_of(names)) {
      for (const Symbol name : scope->names(kind)) {
        const Type* type = scope->find(kind, name);
        if (type == nullptr || (ancestor != nullptr && !type->is(*ancestor))) continue;
        if (passes(*type)) return true;
      }
    }
  }
  return false;
}

bool check_read(Term& read, std::string_view token, const Declarations& names, Diagnostics& diags) {
  const Term& owner = read.operand(0);
  if (owner.shape.kind != Kind::kEntities) return check_key(read, token, diags);
  const Symbol name = read.path.back();
  const Symbol capability = read.path.size() == 2 ? read.path.front() : Symbol();
  if (!names.checks_names || read.path.size() > 2) return true;
  if (is_end_of_edge(owner, read.path.front())) {
    if (capability.empty() && owner.shape.type != nullptr) read.shape = Shape::entities();
    return true;
  }
  const auto passes = [&](const Type& type) { return supplies(type, capability, name); };
  if (names.is_proven || (owner.likely != nullptr && passes(*owner.likely)) ||
      any_type(owner.shape.type, names, passes)) {
    give_shape(read, capability, name);
    return true;
  }
  std::string subject =
      subject_for(owner.shape.type, fmt::format("whatever '{}' holds", owner.text));
  if (!capability.empty()) subject = fmt::format("capability '{}'", capability);
  Diagnostic& error = diags.report(kUnknownMember, read.span_of(token), subject, name);
  std::vector<Symbol> members;
  any_type(owner.shape.type, names, [&](const Type& type) {
    add_members(type, capability, members);
    if (!capability.empty()) return false;
    if (type.requirements.find(name) != nullptr)
      error.help(fmt::format("to follow the requirement, write '{}[]'", name));
    for (const CapabilityDef* each : type.capabilities) {
      if (each->properties.find(name) != nullptr && error.advice.empty())
        error.help(fmt::format("it belongs to a capability: write '{}.{}'", each->name, name));
    }
    return false;
  });
  if (error.advice.empty()) error.suggest(name.text(), [&] { return distinct(members); });
  return false;
}

bool check_label(Term& step, std::string_view token, const Declarations& names,
                 Diagnostics& diags) {
  if (!names.checks_names || names.is_proven || step.name.empty()) return true;
  step.likely = usual_end(step, names);
  if (step.likely != nullptr && has_label(*step.likely, step.name)) return true;
  const Type* near = step.operand(0).likely;
  if (near != nullptr && has_label(*near, step.name)) {
    const RequirementDef* requirement = near->requirements.find(step.name);
    if (requirement != nullptr && step.forward && step.likely == nullptr)
      step.likely = requirement->node;
    return true;
  }
  if (any_type(nullptr, names, [&](const Type& type) { return has_label(type, step.name); }))
    return true;
  report_unknown_label(step.name, step.span_of(token), names, diags);
  return false;
}

void check_label_name(const Value& label, const Declarations& names, Diagnostics& diags) {
  const Symbol name = label.symbol();
  if (std::ranges::count(kUsualEnds, name.text(), &UsualEnds::label) == 0 &&
      !any_type(nullptr, names, [&](const Type& type) { return has_label(type, name); }))
    report_unknown_label(name, label.span(), names, diags);
}

void check_property_name(const Type* owner, Symbol capability, const Value& property,
                         const Declarations& names, Diagnostics& diags) {
  std::vector<Symbol> members;
  const auto passes = [&](const Type& type) {
    add_members(type, capability, members);
    return supplies(type, capability, property.symbol());
  };
  if (any_type(owner, names, passes)) return;
  const std::string subject = capability.empty() ? subject_for(owner, "a node")
                                                 : fmt::format("capability '{}'", capability);
  diags.report(kUnknownMember, property.span(), subject, property.symbol())
      .suggest(property.text(), [&] { return distinct(members); });
}

const Type* look_up_entity_type(Symbol name, const Declarations& names) {
  for (const TypeScope* scope : scopes_of(names)) {
    for (const TypeKind kind : kEntityKinds) {
      if (const Type* type = scope->find(kind, name)) return type;
    }
  }
  return names.checks_names ? nullptr : bare_type(name);
}

void report_unknown_type(Symbol name, Span span, const Declarations& names, Diagnostics& diags) {
  diags.report(kUnknownType, span, name).suggest(name.text(), [&] {
    std::vector<Symbol> all;
    for (const TypeScope* scope : scopes_of(names)) {
      for (const TypeKind kind : kEntityKinds)
        std::ranges::copy(scope->names(kind), std::back_inserter(all));
    }
    return distinct(all);
  });
}

}  // namespace mantus

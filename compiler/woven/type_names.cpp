// The part of `TypeWriter` that says which types a woven file defines or imports, and by what
// names.
#include "compiler/support/files.h"
#include "compiler/support/text.h"
#include "compiler/woven/type_writer.h"

namespace mantus {
namespace {

// By `TypeKind`.
constexpr std::array<std::string_view, 8> kSections{
    "artifact_types",     "data_types", "capability_types", "interface_types",
    "relationship_types", "node_types", "group_types",      "policy_types"};

// The normative types that the Simple Profile's port to 2.0 lacks (no name), or names in its own
// way.
constexpr std::pair<std::string_view, std::string_view> kPortedNames[] = {
    {"tosca.artifacts.template", ""},
    {"tosca.capabilities.Root", ""},
    {"tosca.capabilities.Storage", ""},
    {"tosca.datatypes.Root", ""},
    {"tosca.interfaces.Root", ""},
    {"tosca.policies.Root", ""},
    {"tosca.interfaces.node.lifecycle.Standard", "Lifecycle.Standard"},
    {"tosca.interfaces.relationship.Configure", "Relationship.Configure"},
    {"scalar-unit.size", "Size"},
    {"scalar-unit.time", "Time"},
    {"scalar-unit.frequency", "Frequency"},
    {"scalar-unit.bitrate", "Bitrate"},
};

constexpr std::string_view kProfile = "org.oasis-open.simple:2.0";
constexpr std::string_view kNamespace = "tosca";

// `tosca.nodes.network.Port` is `Port` there.
std::string_view ported_name(std::string_view name) {
  for (const auto& [full, ported] : kPortedNames) {
    if (name == full) return ported;
  }
  name.remove_prefix(name.find('.', name.find('.') + 1) + 1);
  constexpr std::string_view kNetwork = "network.";
  return name.starts_with(kNetwork) ? name.substr(kNetwork.size()) : name;
}

bool is_primitive(const Type& type) { return !type.span.known(); }

}  // namespace

// Whether every reader has the type, so that the woven file need not define it.
bool TypeWriter::is_normative(const Type& type) const {
  const std::string_view name = type.identity.text();
  if (is_primitive(type) || name.starts_with("scalar-unit.")) return true;
  const Type* common =
      name.starts_with("tosca.") ? common_.find(type.kind, type.identity) : nullptr;
  if (common == nullptr ||
      !sources_.file(common->span).path.ends_with("/stdlib/types/normative.yaml") ||
      (spelling_.is_2_0() && ported_name(name).empty()))
    return false;
  // A file's own version of it may have more in it. The port's, under its short name, has not.
  const Value& section =
      spelling_.file_of(type.span).root[kSections.at(static_cast<std::size_t>(type.kind))];
  return common == &type || type.parent == nullptr ||
         (spelling_.version_at(type.span) == Dialect::k20 && section.find(type.name) == nullptr);
}

// TOSCA 1.x cannot define units, so such values are text there.
bool TypeWriter::lacks_units(const Type* type) const {
  return !spelling_.is_2_0() && type != nullptr && type->units.is_set() && !is_normative(*type);
}

Value TypeWriter::use(const Type* type) {
  if (type == nullptr) return {};
  type = original_of(type);
  const auto [place, is_new] = names_.try_emplace(type);
  if (!is_new) return place->second;
  const std::string_view name = type->identity.text();
  if (lacks_units(type) || (type->name == "bytes" && is_primitive(*type) && !spelling_.is_2_0()))
    return place->second = Value::string("string");
  if (!is_normative(*type)) {
    unwritten_.push_back(type);
    has_copies_ = has_copies_ || (type->span.known() && is_builtin(sources_.file(type->span).path));
  } else if (type->primitive == Primitive::kNull && is_primitive(*type)) {
    return place->second = Value::string(spelling_.either("null", "nil"));
  } else if (spelling_.is_2_0() && (name.find('.') != std::string_view::npos || name == "range")) {
    needs_profile_ = true;
    if (name != "range")
      return place->second = Value::string(fmt::format("{}:{}", kNamespace, ported_name(name)));
  }
  return place->second = Value::string(spelling_.name(Symbol(replace_all(name, "#", "_"))));
}

Value TypeWriter::use(TypeKind kind, std::string_view built_in) {
  return use(common_.find(kind, Symbol(built_in)));
}

void TypeWriter::add_sections(MapBuilder& document) const {
  // A source that builds on the port may have kept habits of 1.3, in the parts that pass through.
  if (spelling_.is_2_0() && (needs_profile_ || spelling_.source().has_simple_profile())) {
    const Value import =
        MapBuilder().text("profile", kProfile).text("namespace", kNamespace).build();
    document.section("imports", Value::list({import}));
  }
  for (std::size_t kind = 0; kind < kSections.size(); ++kind) {
    MapBuilder section;
    for (const auto& [name, definition] : sections_.at(kind)) section.value_of(name, definition);
    document.section(kSections.at(kind), section.build());
  }
}

}  // namespace mantus

#include "compiler/resolve/type_reads.h"

#include "compiler/resolve/flows.h"
#include "compiler/resolve/paths.h"
#include "compiler/types/call_syntax.h"
#include "compiler/types/members.h"
#include "compiler/types/type_builder.h"
#include "compiler/value/edit.h"

namespace mantus::tosca {
namespace {

using Path = std::span<const Value>;

class TypeReads {
 public:
  TypeReads(const Type& type, const Reader& reader) : type_(type), reader_(reader) {}

  // What it inherits was checked with its parent.
  void check(const Value& body) const {
    for (const Entry& entry : body["properties"].entries())
      check(type_.properties.find(entry.name()), "property");
    for (const Entry& entry : body["attributes"].entries())
      check(type_.attributes.find(entry.name()), "attribute");
    for (const Entry& entry : body["interfaces"].entries()) {
      if (const InterfaceDef* interface = type_.interfaces.find(entry.name())) check(*interface);
    }
  }

 private:
  void check(const InterfaceDef& interface) const {
    for (const PropertyDef* input : interface.inputs) check(input, "input");
    for (const Table<OperationDef>* table : {&interface.operations, &interface.notifications}) {
      for (const OperationDef* operation : *table) {
        for (const PropertyDef* input : operation->inputs) check(input, "input");
        for (const Entry& output : operation->outputs.entries()) {
          check_output(slot_of(*operation).output_definitions.find(output.name()),
                       follow(output.value.items(), true), output.value.span(), reader_.diags);
        }
      }
    }
  }

  void check(const PropertyDef* def, std::string_view noun) const {
    if (def == nullptr) return;
    for (const Value& condition : def->schema.validations)
      visit_calls(condition, [this](const Value& call) { schema_of(call); });
    const Value& value = def->default_value;
    if (!value.is_symbolic()) return;
    visit_calls(value, [this](const Value& call) { schema_of(call); });
    check_flow(
        value, def->schema, {noun, def->name},
        [this](const Value& call) { return schema_of(call); }, reader_.diags);
    if (value.is_call()) check_result(value, def->schema, {noun, def->name}, reader_);
  }

  const Schema* schema_of(const Value& call) const {
    const bool is_attribute = call.is_call(unbound::kGetAttribute);
    return is_attribute || call.is_call(unbound::kGetProperty)
               ? follow(call.arguments(), is_attribute)
               : nullptr;
  }

  // Null when the path leaves the type, since what it reaches may be of a derived type.
  const Schema* follow(Path path, bool is_attribute) const {
    if (path.size() < 2 || path[0].text() != "SELF" || path[1].is_call()) return nullptr;
    const Symbol step = path[1].symbol();
    if (type_.kind == TypeKind::kRelationship) {
      if (step == "SOURCE" || step == "TARGET" || step == "CAPABILITY") return nullptr;
    } else if (path.size() > 3 && step == "RELATIONSHIP") {
      find_member(type_, type_.requirements, "requirement", path[2], reader_.diags);
      return nullptr;
    } else if (path.size() > 3 && step == "CAPABILITY") {
      const CapabilityDef* def =
          find_member(type_, type_.capabilities, "capability", path[2], reader_.diags);
      if (def == nullptr || path[3].text() == "RELATIONSHIP") return nullptr;
      return member(*def->type, *def, path.subspan(3), is_attribute);
    } else if (path.size() > 2 && (type_.capabilities.find(step) != nullptr ||
                                   type_.requirements.find(step) != nullptr)) {
      return nullptr;
    }
    return member(type_, type_, path.subspan(1), is_attribute);
  }

  template <typename Tables>
  const Schema* member(const Type& owner, const Tables& tables, Path path,
                       bool is_attribute) const {
    const PropertyDef* def = is_attribute ? tables.attributes.find(path[0].symbol()) : nullptr;
    if (def == nullptr) def = tables.properties.find(path[0].symbol());
    if (def == nullptr) {
      report_not_among(owner, is_attribute ? tables.attributes : tables.properties,
                       is_attribute ? "attribute" : "property", path[0], reader_.diags);
      return nullptr;
    }
    return check_steps(def->schema, path.subspan(1), reader_.diags) && path.size() == 1
               ? &def->schema
               : nullptr;
  }

  const Type& type_;
  const Reader& reader_;
};

}  // namespace

void check_type_reads(const Value& root, const Reader& reader) {
  const auto check_all = [&](std::string_view section, TypeKind kind) {
    for (const Entry& entry : root[section].entries()) {
      const Type* type = reader.scope.find(kind, entry.name());
      if (type != nullptr && !type->is_invalid) TypeReads(*type, reader).check(entry.value);
    }
  };
  check_all("node_types", TypeKind::kNode);
  check_all("relationship_types", TypeKind::kRelationship);
}

}  // namespace mantus::tosca

#include "compiler/profile/tosca_light.h"

#include <algorithm>
#include <unordered_set>

#include "compiler/load/loader.h"
#include "compiler/model/calls.h"
#include "compiler/model/topology.h"
#include "compiler/model/vocabulary.h"
#include "compiler/support/diagnostics.h"
#include "compiler/support/files.h"
#include "compiler/types/reader.h"
#include "compiler/value/edit.h"

namespace mantus {
namespace {

using Text = std::string_view;
using Condition = Error<std::string>;

constexpr Condition kTemplate{"light-template", "TOSCA Light, condition 1: {}"};
constexpr Condition kTypes{"light-types", "TOSCA Light, condition 2: {}"};
constexpr Condition kTopology{"light-topology", "TOSCA Light, condition 3: {}"};

const Symbol kLifecycle{"tosca.interfaces.node.lifecycle.Standard"};
const Symbol kDeployment{"tosca.artifacts.Deployment"};
const Symbol kImplementation{"tosca.artifacts.Implementation"};

constexpr Text kUseLifecycle =
    "do the work in create, configure, start, stop or delete of a node's Standard interface";
constexpr Text kUseRelationship = "use DependsOn, HostedOn or ConnectsTo, or derive from one";
constexpr Text kNameTarget = "name the node template that fulfils it";

struct Remedy {
  Text key;
  Text help;
};
constexpr Remedy kRemedies[] = {
    {"imports", "copy the node and relationship types that it needs into this file"},
    {"repositories", "give each artifact's whole URL"},
    {"dsl_definitions", "put each anchor on its first use"},
    {"data_types", "give each field a property of its own"},
    {"capability_types", "use a normative capability type, or properties of the node type"},
    {"artifact_types", "use a normative artifact type"},
    {"constraints", "take it out, and check the value in the script that reads it"},
    {"validation", "take it out, and check the value in the script that reads it"},
    {"groups", "take it out, and give its members the values that they share"},
    {"workflows", "let requirements order the nodes' Standard operations"},
    {"substitution_mappings", "take it out, and copy its nodes into the templates that use it"},
    {"directives", "write out the nodes that it stands for, which 'mantus weave' shows"},
    {"node_filter", kNameTarget},
    {"count", "write a node template for each copy"},
};

bool is_among(Text word, std::initializer_list<Text> words) {
  return std::ranges::find(words, word) != words.end();
}

bool is_light(const Type& relationship) {
  return relationship.is(types::kDependsOn) || relationship.is(types::kHostedOn) ||
         relationship.is(types::kConnectsTo);
}

bool names(const Implementation& implementation, const Artifact& artifact) {
  return implementation.primary.name == artifact.name ||
         std::ranges::count(implementation.dependencies, artifact.name, &Artifact::name) != 0;
}

bool implements_something(const Artifact& artifact, const Type& owner) {
  if (artifact.type == nullptr || artifact.type->is(kDeployment) ||
      artifact.type->is(kImplementation) || artifact.deploy_path.is_present()) {
    return true;
  }
  return std::ranges::any_of(owner.interfaces, [&](const InterfaceDef* interface) {
    return std::ranges::any_of(interface->operations, [&](const OperationDef* operation) {
      return names(operation->implementation, artifact);
    });
  });
}

class LightCheck {
 public:
  LightCheck(const Document& document, const Topology& topology, Diagnostics& diags)
      : document_(document), topology_(topology), diags_(diags) {}

  void run() {
    const Value& root = document_.root;
    only(root, "a service template", kTemplate,
         {"tosca_definitions_version", "description", "metadata", "node_types",
          "relationship_types", "interface_types", "topology_template", "service_template"});
    flat_metadata(root, kTemplate);
    for (const Entry& entry : root["interface_types"].entries()) {
      if (entry.name() == kLifecycle) {
        lifecycle(entry.value, kTypes);
        continue;
      }
      report(kTypes, entry.key.span(), kUseLifecycle, "'{}' is a custom interface type",
             entry.name());
    }
    for (const Entry& entry : root["node_types"].entries()) type(TypeKind::kNode, entry);
    for (const Entry& entry : root["relationship_types"].entries()) {
      type(TypeKind::kRelationship, entry);
    }
    topology(document_.service_template);
  }

 private:
  template <typename... Args>
  void report(const Condition& condition, Span span, Text help,
              fmt::format_string<const Args&...> what, const Args&... args) {
    diags_.report(condition, span, fmt::format(what, args...)).help(std::string(help));
  }

  void only(const Value& body, Text what, const Condition& condition,
            std::initializer_list<Text> keys) {
    for (const Entry& entry : body.entries()) {
      const Text key = entry.key.text();
      if (is_among(key, keys)) continue;
      const auto* remedy = std::ranges::find(kRemedies, key, &Remedy::key);
      report(condition, entry.key.span(),
             remedy != std::end(kRemedies) ? remedy->help : "take it out: EDMM has no form for it",
             "{} cannot have '{}'", what, key);
    }
  }

  void flat_metadata(const Value& body, const Condition& condition) {
    for (const Entry& entry : body["metadata"].entries()) {
      if (!entry.value.is_list() && !entry.value.is_map()) continue;
      report(condition, entry.key.span(), "give each part a key of its own",
             "metadata are pairs of a key and a value, and '{}' holds {}", entry.name(),
             describe(entry.value.kind()));
    }
  }

  void definition(const Entry& entry, Text what, const Condition& condition) {
    only(entry.value, what, condition,
         {"type", "description", "metadata", "default", "value", "required"});
    const Value& name = entry.value["type"];
    if (name.is_set() && !is_among(name.text(), {"string", "integer", "float", "boolean",
                                                 "timestamp", "null", "list", "map"})) {
      report(condition, name.span(), "use string, integer, float or boolean",
             "the type of '{}' is not one of YAML's", entry.name());
    }
  }

  void definitions(const Value& section, Text what, const Condition& condition) {
    for (const Entry& entry : section.entries()) definition(entry, what, condition);
  }

  bool is_normative(const Type& type) const {
    const Text name = type.name.text();
    return name.starts_with("tosca.") && type.identity == type.name &&
           (!type.span.known() || is_builtin(document_.files->sources().file(type.span).path));
  }

  /// An import has its own report, which covers all that it brings.
  void self_contained(const Type* type, Span used_at) {
    if (type == nullptr || is_normative(*type) || !seen_.insert(type).second ||
        document_.root["imports"].is_set()) {
      return;
    }
    if (type->span.known() && document_.files->sources().file(type->span).path == document_.path) {
      return;
    }
    report(kTemplate, used_at, "define it in this file, from a normative type",
           "type '{}' is neither normative nor defined here", type->name);
  }

  void interfaces(const Value& body, const Type& owner, const Condition& condition) {
    for (const Entry& entry : body["interfaces"].entries()) {
      const InterfaceDef* known = owner.interfaces.find(entry.name());
      const bool is_lifecycle = known != nullptr && known->type != nullptr
                                    ? known->type->identity == kLifecycle
                                    : is_among(entry.key.text(), {"Standard", kLifecycle.text()});
      if (!is_lifecycle) {
        report(condition, entry.key.span(), kUseLifecycle,
               "'{}' is not the standard lifecycle interface", entry.name());
        continue;
      }
      lifecycle(entry.value, condition);
    }
  }

  void lifecycle(const Value& body, const Condition& condition) {
    const auto inputs = [&](const Value& holder) {
      for (const Entry& input : holder["inputs"].entries()) {
        // A template only assigns them.
        const Value& written = input.value;
        if (&condition == &kTypes && (written["type"].is_set() || written["constraints"].is_set() ||
                                      written["validation"].is_set()))
          definition(input, "an input", condition);
      }
    };
    inputs(body);
    for (const Value* section : {&body, &body["operations"]}) {
      for (const Entry& entry : section->entries()) {
        const Text key = entry.key.text();
        if (is_among(key, {"create", "configure", "start", "stop", "delete"})) {
          inputs(entry.value);
        } else if (!is_among(key, {"type", "derived_from", "version", "metadata", "description",
                                   "inputs", "operations"})) {
          report(condition, entry.key.span(), kUseLifecycle,
                 "'{}' is no operation of the standard lifecycle", entry.name());
        }
      }
    }
  }

  void normative_capability(const Type* capability, const Value& key, const Condition& condition) {
    if (capability == nullptr || is_normative(*capability)) return;
    report(condition, key.span(), "use a normative capability type, or properties of the node",
           "'{}' has the capability type '{}', which is not normative", key.symbol(),
           capability->name);
  }

  void type(TypeKind kind, const Entry& entry) {
    const Value& body = entry.value;
    only(body, fmt::format("a {}", tosca::describe(kind)), kTypes,
         {"derived_from", "description", "metadata", "properties", "attributes", "interfaces",
          "artifacts", "capabilities", "requirements", "valid_target_types"});
    flat_metadata(body, kTypes);
    definitions(body["properties"], "a property", kTypes);
    definitions(body["attributes"], "an attribute", kTypes);
    const Type* own = document_.find(kind, entry.name());
    if (own == nullptr || own->is_invalid) return;
    self_contained(own->parent, body["derived_from"].span());
    interfaces(body, *own, kTypes);
    if (kind == TypeKind::kRelationship) light_relationship(own, entry.key.span());
    for (const Entry& each : body["capabilities"].entries()) {
      const CapabilityDef* capability = own->capabilities.find(each.name());
      if (capability != nullptr) normative_capability(capability->type, each.key, kTypes);
    }
    for (const Entry& each : tosca::named_items(body["requirements"])) {
      const RequirementDef* requirement = own->requirements.find(each.name());
      if (requirement == nullptr) continue;
      normative_capability(requirement->capability, each.key, kTypes);
      light_relationship(requirement->relationship, each.key.span());
      no_filter(each, kTypes);
    }
    for (const Entry& each : body["artifacts"].entries()) {
      const Artifact* artifact = own->artifacts.find(each.name());
      if (artifact == nullptr || implements_something(*artifact, *own)) continue;
      report(kTypes, each.key.span(),
             "name it in an operation, or give it a deploy_path or a Deployment type",
             "artifact '{}' implements no node, relationship or operation", each.name());
    }
  }

  void light_relationship(const Type* type, Span span) {
    if (type == nullptr || is_light(*type)) return;
    report(kTypes, span, kUseRelationship,
           "relationship type '{}' is not DependsOn, HostedOn or ConnectsTo", type->name);
  }

  bool no_filter(const Entry& requirement, const Condition& condition) {
    if (!requirement.value["node_filter"].is_set()) return true;
    report(condition, requirement.key.span(), kNameTarget,
           "requirement '{}' is left open, with a node_filter", requirement.name());
    return false;
  }

  void concrete(const Value& value) {
    if (!value.is_symbolic()) return;
    visit_calls(value, [&](const Value& call) {
      if (is_among(call.function().text(),
                   {"get_input", "get_property", "get_attribute", "concat", "join"})) {
        return;
      }
      report(kTopology, call.span(), "write the value, or read it from an input or a property",
             "'{}' gives neither a concrete value nor one composed of properties", call.function());
    });
  }

  void concrete(const Entity& entity) {
    self_contained(entity.type, entity.origin.span);
    for (const Assignment& assigned : entity.properties) concrete(assigned.value);
    for (const Assignment& assigned : entity.attributes) concrete(assigned.value);
    for (const Operation& operation : entity.operations) concrete(operation.inputs);
  }

  void relationship(const Value& body) {
    const Type* own = document_.find(TypeKind::kRelationship, body["type"].symbol());
    interfaces(body, own != nullptr ? *own : Type(), kTopology);
  }

  void node_template(const Entry& entry) {
    const Value& body = entry.value;
    only(body, "a node template", kTopology,
         {"type", "description", "metadata", "properties", "attributes", "requirements",
          "capabilities", "interfaces", "artifacts", "copy"});
    const Node* node = topology_.find_node(entry.name());
    if (node == nullptr) return;
    concrete(*node);
    interfaces(body, *node->type, kTopology);
    for (const Entry& each : body["capabilities"].entries()) {
      const CapabilityDef* capability = node->type->capabilities.find(each.name());
      if (capability != nullptr) normative_capability(capability->type, each.key, kTopology);
    }
    const std::vector<Entry> requirements = tosca::named_items(body["requirements"]);
    for (const RequirementDef* needed : node->type->requirements) {
      if (needed->occurrences.least > 0 && topology_.edges_from(node->id(), needed->name).empty() &&
          std::ranges::count(requirements, needed->name, &Entry::name) == 0) {
        report(kTopology, entry.key.span(), kNameTarget, "requirement '{}' of '{}' is left open",
               needed->name, node->name);
      }
    }
    for (const Entry& each : requirements) {
      if (no_filter(each, kTopology) &&
          topology_.find_node(tosca::main_key(each.value, "node").symbol()) == nullptr) {
        report(kTopology, each.key.span(), kNameTarget, "requirement '{}' is left open",
               each.name());
      }
      if (each.value["relationship"].is_map()) relationship(each.value["relationship"]);
    }
  }

  void topology(const Value& body) {
    only(body, "a topology template", kTopology,
         {"description", "inputs", "outputs", "node_templates", "relationship_templates"});
    definitions(body["inputs"], "an input", kTopology);
    definitions(body["outputs"], "an output", kTopology);
    for (const Output& output : topology_.outputs) concrete(output.value);
    for (const Entry& entry : body["node_templates"].entries()) node_template(entry);
    for (const Entry& entry : body["relationship_templates"].entries()) relationship(entry.value);
    for (const Edge* edge : topology_.edges()) {
      // One that names no type takes the root, which only says that there is a dependency.
      if (edge->type->parent != nullptr || !is_normative(*edge->type)) {
        light_relationship(edge->type, edge->origin.span);
      }
      concrete(*edge);
    }
  }

  const Document& document_;
  const Topology& topology_;
  Diagnostics& diags_;
  std::unordered_set<const Type*> seen_;
};

}  // namespace

bool wants_tosca_light(const Document& document, std::string_view profile) {
  return profile == kToscaLight ||
         document.root["tosca_definitions_version"].text() == "tosca_light_yaml_1_0";
}

void check_tosca_light(const Document& document, const Topology& topology, Diagnostics& diags) {
  LightCheck(document, topology, diags).run();
}

}  // namespace mantus

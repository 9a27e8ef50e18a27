// Turns nodes into components, and edges into relations.
#include <algorithm>

#include "backends/edmm/attachments.h"
#include "backends/edmm/edmm.h"
#include "backends/standards.h"
#include "compiler/imply/imply.h"
#include "compiler/imply/infrastructure.h"
#include "compiler/lower/functions.h"
#include "compiler/lower/policies.h"
#include "compiler/model/fold.h"
#include "compiler/model/vocabulary.h"
#include "compiler/support/diagnostics.h"
#include "compiler/value/edit.h"

namespace mantus::edmm {
namespace {

constexpr Warning<Symbol, Symbol, std::string> kInert{
    "edmm-inert", "EDMM has no type like {}, so its tools will not create '{}'{}"};
constexpr Error<Symbol, Symbol> kService{"unmapped-node",
                                         "target 'edmm' has nothing for '{}' of type {}"};
constexpr Error<Symbol> kExisting{
    "unmapped-policy", "'{}' exists already, and EDMM cannot keep a tool from creating it"};
constexpr Warning<Symbol> kLostOutput{
    "unused-output", "output '{}' is left out: EDMM can give only a constant or one address"};

const Symbol kNative{"mantus.nodes.Native"};
const Symbol kKeyPair{"mantus.nodes.KeyPair"};
const Symbol kRelations{"relations"};
const Symbol kDefaultValue{"default_value"};
const Symbol kExistingId{"existing_id"};

enum class Role : std::uint8_t {
  kComponent,
  kInertPart,    ///< Networks and disks, which a tool arranges as it sees fit.
  kServicePart,  ///< What others would miss, if nothing made it.
  kKey,
  kNativePart
};

class Components {
 public:
  explicit Components(Lowering& lowering)
      : lowering_(lowering),
        source_(lowering.source),
        diags_(lowering.diags),
        policies_(lowering),
        attachments_(lowering),
        components_(TypeKind::kNode, diags_),
        relations_(TypeKind::kRelationship, diags_),
        values_(lowering, components_) {}

  void lower() {
    for (const Node* node : source_.nodes()) take(*node);
    report_inert();
    for (Output output : source_.outputs) {
      const Value value = fold(output.value, source_, diags_);
      const bool has_form = values_.has_form(value);
      if (!has_form) diags_.report(kLostOutput, output.origin.span, output.name);
      output.value = has_form ? values_.property(value, nullptr) : Value();
      lowering_.stack.graph.outputs.add(output);
    }
    components_.type_for(nullptr);
    relations_.type_for(nullptr);
    lowering_.stack.settings =
        merge_maps(lowering_.stack.settings, Value::map({{"component_types", components_.as_map()},
                                                         {"relation_types", relations_.as_map()}}));
  }

 private:
  static void mark(const Entity& entity) {
    entity.used = true;
    for (const Assignment& assigned : entity.properties) assigned.used = true;
  }

  Role role_of(const Type& type) {
    const auto [place, is_new] = roles_.try_emplace(&type, Role::kComponent);
    if (!is_new) return place->second;
    const auto is_any = [&](std::initializer_list<Symbol> names) {
      return std::ranges::any_of(names, [&](Symbol name) { return type.is(name); });
    };
    if (type.is(kNative)) return place->second = Role::kNativePart;
    if (type.is(kKeyPair)) return place->second = Role::kKey;
    if (is_any({types::kNetwork, types::kPort, types::kBlockStorage, types::kRouter,
                types::kRouterInterface, types::kFloatingIp, types::kFirewallRule})) {
      return place->second = Role::kInertPart;
    }
    return place->second = type.is(types::kCompute) ? Role::kComponent : Role::kServicePart;
  }

  void take(const Node& node) {
    const Role role = role_of(*node.type);
    mark(node);
    if (role == Role::kNativePart) return add_native(node);
    // What is implied follows from the relations and ports that the model has.
    if (role == Role::kKey || (is_implied(node) && role == Role::kInertPart)) {
      for (const Edge& edge : source_.edges_from(node.id())) mark(edge);
      return;
    }
    if (role == Role::kServicePart && is_bare_service(node, lowering_)) {
      note_steps(diags_.report(kService, node.origin.span, node.name, node.type->name),
                 node.origin.via)
          .help("host it on a server, or implement its 'create' operation");
    } else if (role != Role::kInertPart && policies_.exists(node)) {
      diags_.report(kExisting, node.origin.span, node.name)
          .help("give the Existing policy another 'target'");
    } else if (node.operations.empty() &&
               (role == Role::kInertPart || node.type->is(types::kContainer))) {
      inert_[node.type->name].push_back(&node);
    }
    add_component(node, role);
  }

  void report_inert() {
    for (const auto& [type, nodes] : inert_) {
      const Node& first = *std::ranges::min(nodes, comes_before);
      const std::string more =
          nodes.size() > 1 ? fmt::format(" and {} more of that type", nodes.size() - 1) : "";
      note_steps(diags_.report(kInert, first.origin.span, type, first.name, more), first.origin.via)
          .help("the model describes it; create it yourself, or implement its 'create' operation");
    }
  }

  /// The component that stands for a node. A server stands for its implied port.
  const Node* component_for(const Node& node) {
    const Role role = role_of(*node.type);
    if (role == Role::kKey) return nullptr;
    if (role == Role::kNativePart) {
      const Value target = lowering_.decided(node, {}, Symbol("target"));
      return lowering_.target.answers_to(target.text()) ? &node : nullptr;
    }
    return is_implied(node) && role == Role::kInertPart
               ? source_.required_by(node.id(), labels::kBinding)
               : &node;
  }

  Symbol relation_type(const Edge& edge, Properties& reader_properties) {
    const DeclaredType& general = relations_.type_for(edge.type);
    const Value operations = attachments_.write_operations(edge, reader_properties);
    Properties properties(edge, source_[edge.from], values_, lowering_);
    properties.add_stated();
    if (!operations.is_set() && properties.entries().empty()) return general.name;
    DeclaredType& own = relations_.derive(lowering_.id_of(edge), general, edge.origin);
    own.operations = operations;
    for (const Entry& property : properties.entries()) {
      own.declare(property.name(), property.value);
      Value& definition = own.properties[property.name()];
      definition = with_entry(definition, {kDefaultValue, property.value});
    }
    return own.name;
  }

  Value relations_of(const Node& node, Properties& properties) {
    std::vector<std::pair<Symbol, Symbol>> found;
    for (const Edge& edge : source_.edges_from(node.id())) {
      mark(edge);
      const Node* target = component_for(source_[edge.to]);
      if (target == nullptr || target == &node) continue;
      found.emplace_back(relation_type(edge, properties), lowering_.id_of(*target));
    }
    std::ranges::sort(found);
    found.erase(std::ranges::unique(found).begin(), found.end());
    std::vector<Value> relations;
    relations.reserve(found.size());
    for (const auto& [type, to] : found) relations.push_back(Value::map({{type, native::ref(to)}}));
    return relations.empty() ? Value() : Value::list(relations);
  }

  Value metadata_of(const Node& node) {
    return map_children(tags_of(node),
                        [&](const Value& tag) { return values_.property(tag, &node); });
  }

  void add_component(const Node& node, Role role) {
    DeclaredType& type = components_.type_for(node.type);
    Properties properties(node, node, values_, lowering_);
    properties.add_stated();
    if (role == Role::kInertPart) {
      properties.put(kExistingId, policies_.existing_id(node));
    } else {
      properties.add_well_known();
    }
    const Value options[] = {
        description_of(node.description), node.metadata.is_set() ? metadata_of(node) : Value(),
        attachments_.write_artifacts(node), attachments_.write_operations(node, properties),
        relations_of(node, properties)};
    for (const Entry& property : properties.entries())
      type.declare(property.name(), property.value);
    Node* made =
        lowering_.add_resource(lowering_.id_of(node), type.name, properties.entries(), &node);
    static const Symbol kKeys[] = {Symbol("description"), Symbol("metadata"), Symbol("artifacts"),
                                   Symbol("operations"), kRelations};
    for (std::size_t i = 0; made != nullptr && i < std::size(kKeys); ++i) {
      if (options[i].is_set()) made->properties.push_back({native::kOptions, kKeys[i], options[i]});
    }
  }

  void add_native(const Node& node) {
    if (component_for(node) == nullptr) return;
    const Value written = lowering_.read(node, {}, Symbol("properties"));
    Properties properties(node, node, values_, lowering_);
    for (const Entry& each : written.entries()) properties.add_parts(each.name(), each.value);
    const Value relations = relations_of(node, properties);
    const Symbol type = lowering_.decided(node, {}, Symbol("type")).symbol();
    Node* made = lowering_.add_resource(lowering_.id_of(node), type, properties.entries(), &node);
    if (made != nullptr && relations.is_set())
      made->assign({native::kOptions, kRelations, relations});
  }

  Lowering& lowering_;
  const Topology& source_;
  Diagnostics& diags_;
  Policies policies_;
  Attachments attachments_;
  TypeTable components_;
  TypeTable relations_;
  Values values_;
  std::unordered_map<const Type*, Role> roles_;
  std::map<Symbol, std::vector<const Node*>> inert_;  // By type.
};

}  // namespace
}  // namespace mantus::edmm

namespace mantus {

void lower_edmm(Lowering& lowering) {
  pin_known_inputs(lowering);
  edmm::Components(lowering).lower();
}

}  // namespace mantus

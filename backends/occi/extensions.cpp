// What the mapping rules leave goes by Table 1 of Glaser and others: a type becomes a kind, a
// capability a mixin, an operation an action, a node a resource and a relationship a link.
#include <algorithm>
#include <array>

#include "backends/occi/calls.h"
#include "backends/occi/categories.h"
#include "backends/occi/occi.h"
#include "backends/standards.h"
#include "compiler/boot/outputs.h"
#include "compiler/boot/standalone.h"
#include "compiler/boot/steps.h"
#include "compiler/imply/infrastructure.h"
#include "compiler/imply/ordering.h"
#include "compiler/lower/entity_function.h"
#include "compiler/lower/functions.h"
#include "compiler/lower/mapper.h"
#include "compiler/lower/unread.h"
#include "compiler/model/fold.h"
#include "compiler/model/functions.h"
#include "compiler/support/diagnostics.h"
#include "compiler/support/text.h"
#include "compiler/value/edit.h"

namespace mantus::occi {
namespace {

constexpr Error<std::string_view> kBadMixin{
    "bad-catalog", "'{}' needs a 'mixin', the provider's identifier for it: SCHEME#TERM"};
constexpr Error<Symbol, Symbol> kSameAttribute{"name-collision",
                                               "two values of '{}' would both be attribute '{}'"};
constexpr Warning<Symbol> kExtended{
    "occi-extension", "'{}' needs a provider that offers the kinds and mixins in main.json"};

const Symbol kComponent{"component"};
const Symbol kLink{"link"};
const Symbol kEnvironment{"tosca.environment"};

// The standard's terms are in lower case, but a provider's own need only fit into a URI.
bool is_identifier(std::string_view id) {
  const std::size_t mark = id.find('#');
  if (mark == std::string_view::npos || mark + 1 == id.size()) return false;
  const std::string_view scheme = id.substr(0, mark);
  const auto fits_term = [](char c) {
    return is_letter(c) || is_digit(c) || c == '-' || c == '_' || c == '.';
  };
  return scheme.find(':') != std::string_view::npos &&
         scheme.find_first_of(" \t\r\n\"<>") == std::string_view::npos &&
         std::ranges::all_of(id.substr(mark + 1), fits_term);
}

class Extensions {
 public:
  explicit Extensions(Mapper& mapper)
      : mapper_(mapper),
        lowering_(mapper.lowering),
        source_(lowering_.source),
        diags_(lowering_.diags),
        embedder_(embedder_for(lowering_)),
        categories_(diags_) {}

  Value provider_mixin(const Value& id, std::string_view base, const Value& title) {
    if (!is_identifier(id.text())) {
      diags_.report(kBadMixin, id.is_set() ? id.span() : title.span(), title.text());
      return Value::invalid();
    }
    Category& mixin = categories_.foreign(Class::kOfMixin, id.symbol());
    if (mixin.base.empty()) {
      mixin.title = title.text();
      mixin.base = Symbol(fmt::format("http://schemas.ogf.org/occi/infrastructure#{}", base));
      mixin.applies.insert(standard_kind(Symbol("compute")));
    }
    return id;
  }

  bool absorb(Extensions& other) { return categories_.absorb(other.categories_); }

  void carry() {
    resources_.resize(source_.node_slots());
    for (const Node* node : source_.nodes()) add_node(*node);
    for (const Edge* edge : source_.edges()) add_edge(*edge);
    calls_.order([this](const Node& node) { return Value::list(parts_of(node)); });
    if (first_extended_ != nullptr) {
      diags_.report(kExtended, first_extended_->origin.span, name_of(*first_extended_, source_))
          .help("the standard's own kinds cover servers, networks and volumes");
    }
    lowering_.stack.settings =
        with_entry(lowering_.stack.settings, {"categories", categories_.as_map()});
  }

 private:
  Node* made_for(const Entity& entity) {
    Topology& graph = lowering_.stack.graph;
    const Node* found = entity.used ? graph.find_node(lowering_.id_of(entity)) : nullptr;
    return found != nullptr ? &graph[found->id()] : nullptr;
  }

  void add_node(const Node& node) {
    const bool is_own =
        !node.used && !mapper_.policies.exists(node) && !is_bare_service(node, lowering_);
    Node* made = is_own ? lowering_.add_resource(lowering_.id_of(node), kComponent, {}, &node)
                        : made_for(node);
    resources_[node.index] = made;
    if (made == nullptr) return;
    extend(node, *made, is_own);
    summarize(node, *made);
    for (const Artifact& artifact : node.artifacts) {
      if (!is_own || !is_image(artifact)) continue;
      put(node, *made, holder_for(node, *made, true), dotted(Symbol("image"), artifact.name),
          artifact.file);
    }
  }

  /// A reference, the location of what exists already, or unset.
  Value end_of(NodeId id) {
    const Node* made = resources_[id.index];
    if (made == nullptr) return mapper_.reference(source_[id], kMainRole);
    // A link cannot end at a link, so its source stands for it.
    const Value& owner = made->get(kSource);
    return owner.is_set() ? owner : native::ref(made->name);
  }

  bool is_own_resource(NodeId id) const {
    return resources_[id.index] != nullptr && resources_[id.index]->type->name == kComponent;
  }

  void add_edge(const Edge& edge) {
    const bool touches_component = is_own_resource(edge.from) || is_own_resource(edge.to);
    const bool needs_no_link =
        !touches_component && edge.operations.empty() && (edge.used || edge.properties.empty());
    if (needs_no_link && !is_users_own(edge.type->span, lowering_)) return;
    if (Node* made = made_for(edge)) return extend(edge, *made, false);
    if (needs_no_link) return;
    const Value from = end_of(edge.from);
    const Value to = end_of(edge.to);
    if (!from.is_set() || !to.is_set()) return;
    const Value ends = Value::map({{kSource, from}, {kTarget, to}});
    if (Node* made = lowering_.add_resource(lowering_.id_of(edge), kLink, ends.entries(), &edge)) {
      extend(edge, *made, true);
    }
  }

  void summarize(const Node& node, Node& made) {
    if (node.description.empty() && !node.metadata.is_set()) return;
    std::vector<Value> parts;
    if (const Value text = description_of(node.description); text.is_set()) parts.push_back(text);
    for (const Entry& tag : tags_of(node).entries()) {
      parts.push_back(Value::string(fmt::format("{}{}=", parts.empty() ? "" : "; ", tag.name())));
      parts.push_back(mapper_.lowered(fold(tag.value, source_, diags_)));
    }
    if (parts.empty()) return;
    const bool is_link = made.get(kSource).is_set();  // A link has no summary.
    if (is_link) parts.insert(parts.begin(), Value::string(fmt::format("{}: ", made.name)));
    made.assign({{}, is_link ? kTitle : kSummary, concatenate(parts)});
  }

  Category& kind_for(const Type& type, Symbol standard) {
    Category& kind =
        categories_.own(Class::kOfKind, type.kind == TypeKind::kNode ? "node" : "relationship",
                        type.name, type.span);
    if (kind.base.empty()) {
      const bool extends_own = type.parent != nullptr && is_users_own(type.parent->span, lowering_);
      kind.base = extends_own ? kind_for(*type.parent, standard).id : standard_kind(standard);
    }
    return kind;
  }

  static void add_to(Node& made, Symbol field, Symbol id) {
    const std::span<const Value> before = made.get(field).items();
    if (std::ranges::count(before, id.text(), &Value::text) != 0) return;
    std::vector<Value> all(before.begin(), before.end());
    all.push_back(Value::string(id));
    made.assign({{}, field, Value::list(all)});
  }

  void note_extended(const Entity& entity) {
    // Nodes come first, and among them the first by name.
    const auto key = [](const Entity* each) { return std::pair(each->role, each->name); };
    if (first_extended_ == nullptr || key(&entity) < key(first_extended_))
      first_extended_ = &entity;
  }

  Category& mixin_for(const Entity& entity, Node& made, std::string_view family, const Type& type) {
    note_extended(entity);
    Category& mixin = categories_.own(Class::kOfMixin, family, type.name, type.span);
    add_to(made, kMixins, mixin.id);
    return mixin;
  }

  /// What declares the entity's own attributes and actions: its kind, or else a mixin on top of a
  /// standard kind.
  Category& holder_for(const Entity& entity, Node& made, bool has_own_kind) {
    if (!has_own_kind) return mixin_for(entity, made, "template", *entity.type);
    note_extended(entity);
    Category& kind = kind_for(*entity.type, made.type->name);
    made.assign({{}, kKind, Value::string(kind.id)});
    return kind;
  }

  void put(const Entity& entity, Node& made, Category& holder, Symbol name, const Value& written) {
    const Value value = mapper_.lowered(fold(written, source_, diags_));
    if (!value.is_present() || value.is_invalid()) return;
    Symbol& attribute = attribute_names_[name];
    if (attribute.empty()) {
      attribute = Symbol("tosca");
      for (const std::string_view part : split(name.text(), ".")) {
        attribute = dotted(attribute, Symbol(term_for(Symbol(part))));
      }
    }
    if (made.assignment({}, attribute) != nullptr) {
      diags_.report(kSameAttribute, entity.origin.span, name_of(entity, source_), attribute)
          .help("rename one of them");
    }
    holder.declare(attribute, value);
    made.assign({{}, attribute, value});
  }

  /// `is_own` tells that no rule made the resource, so that all of the entity is still to carry.
  void extend(const Entity& entity, Node& made, bool is_own) {
    entity.used = true;
    const bool has_own_kind = is_own || (is_users_own(entity.type->span, lowering_) &&
                                         standard_kind(made.type->name) != made.type->name);
    if (has_own_kind) {
      Category& kind = holder_for(entity, made, true);
      for (const Assignment& stated : stated_properties(entity)) {
        const PropertyDef* definition = entity.definition(stated.capability, stated.name);
        const Assignment* assigned = entity.assignment(stated.capability, stated.name);
        if (!is_own && (definition == nullptr || !is_users_own(definition->span, lowering_) ||
                        (assigned != nullptr && assigned->used))) {
          continue;
        }
        if (assigned != nullptr) assigned->used = true;
        const CapabilityDef* capability = entity.type->capabilities.find(stated.capability);
        put(entity, made,
            capability != nullptr ? mixin_for(entity, made, "capability", *capability->type) : kind,
            full_name(stated), stated.value);
      }
    }
    if (has_scripts(entity)) add_actions(entity, made, has_own_kind);
  }

  void add_actions(const Entity& entity, Node& made, bool has_own_kind) {
    const StandaloneOptions options{.folder = folder_name(made.name), .places_all = true};
    for (const StandaloneScript& script :
         standalone_scripts(entity, options, source_, embedder_, diags_)) {
      const bool deploys = script.parts.empty() || runs_at_boot(*script.parts.front());
      // Whoever calls a later action would not know what to pass.
      if (!deploys && !script.variables.empty()) continue;
      for (const Operation* part : script.parts) part->used = true;
      const Symbol name = dotted(script.interface, script.name);
      Category& action = categories_.own(Class::kOfAction, "action", name, entity.origin.span);
      action.attributes.emplace(kEnvironment, "object");
      Category& holder = holder_for(entity, made, has_own_kind);
      holder.actions.insert(action.id);
      add_to(made, kActions, action.id);
      put(entity, made, holder, dotted(Symbol("script"), name), Value::string(script.text));
      if (deploys) add_call(entity, made, script, action);
    }
  }

  void add_call(const Entity& entity, const Node& made, const StandaloneScript& script,
                const Category& action) {
    std::vector<Entry> variables;
    for (const Entry& variable : script.variables) {
      variables.emplace_back(to_upper(variable.key.text()), mapper_.lowered(variable.value));
    }
    const Value fields =
        map_of_set({{kAction, Value::string(action.id)},
                    {kOn, native::ref(made.name)},
                    {kEnvironment, variables.empty() ? Value() : Value::map(variables)}});
    Node* call =
        lowering_.add_resource(dotted(made.name, script.name), kAction, fields.entries(), &entity);
    if (call != nullptr) calls_.add(entity, script.name, *call);
  }

  /// What has to be there before a node's software can use it: the node and its links.
  std::vector<Value> parts_of(const Node& node) {
    std::vector<Value> parts;
    const auto add = [&](const Node* made) {
      if (made != nullptr) parts.push_back(native::ref(made->name));
    };
    add(resources_[node.index]);
    for (const Edge& edge : source_.edges_from(node.id())) add(made_for(edge));
    for (const Edge& edge : source_.edges_to(node.id(), labels::kBinding)) {
      add(resources_[edge.from.index]);
    }
    return parts;
  }

  Mapper& mapper_;
  Lowering& lowering_;
  const Topology& source_;
  Diagnostics& diags_;
  Embedder embedder_;
  Categories categories_;
  std::vector<Node*> resources_;  // By node.
  Calls calls_{lowering_};
  std::unordered_map<Symbol, Symbol> attribute_names_;
  const Entity* first_extended_ = nullptr;
};

Extensions& extensions_of(const Invocation& call) { return mapper_of(call).state<Extensions>(); }

Value provider_mixin(const Invocation& call) {
  return extensions_of(call).provider_mixin(call.arguments[0], call.arguments[1].text(),
                                            call.arguments[2]);
}

Value carry_the_rest(const Invocation& call) {
  // A rule that failed has left its node unmade, which would pass for a component here.
  if (!mapper_of(call).lowering.diags.has_errors()) extensions_of(call).carry();
  return {};
}

Value is_for_waiting(Mapper& /*mapper*/, const Node& rule) {
  return Value::boolean(opens_ready_port(rule));
}

constexpr std::array kFunctions{
    Function{"opens_ready_port", 1, 1, Value::Kind::kBoolean, false, true, kOfNode<is_for_waiting>},
    Function{"provider_mixin", 3, 3, Value::Kind::kString, false, true, provider_mixin},
    Function{"carry_the_rest", 0, 0, Value::Kind::kUnset, false, false, carry_the_rest},
};

}  // namespace

std::span<const Function> functions() { return kFunctions; }

}  // namespace mantus::occi

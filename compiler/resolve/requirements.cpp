#include "compiler/resolve/requirements.h"

#include <algorithm>

#include "compiler/model/fold.h"
#include "compiler/model/vocabulary.h"
#include "compiler/resolve/assignments.h"
#include "compiler/resolve/bind.h"
#include "compiler/resolve/checks.h"
#include "compiler/resolve/counts.h"
#include "compiler/resolve/filter.h"
#include "compiler/resolve/paths.h"
#include "compiler/resolve/targets.h"
#include "compiler/support/diagnostics.h"
#include "compiler/types/call_syntax.h"
#include "compiler/types/definitions.h"
#include "compiler/types/ends.h"
#include "compiler/types/grammar.h"
#include "compiler/types/node_filter.h"
#include "compiler/types/type_body.h"
#include "compiler/value/edit.h"

namespace mantus::tosca {
namespace {

constexpr Warning<Symbol, Symbol> kUndeclaredRequirement{
    "undeclared-requirement", "node type '{}' does not declare the requirement '{}'"};
constexpr Warning<std::string_view> kOddCapability{
    "odd-target", "'{}' is no capability type, and no capability of a wanted node type"};
constexpr Warning<Symbol> kInnerTarget{
    "odd-target", "this asks for a target outside the template, and names '{}'"};
constexpr Error<Symbol> kNoRoom{"too-many-relationships",
                                "requirement '{}' names a target, and allows none"};
constexpr Error<Value, Value> kNoSuchCopy{"unknown-node", "{} has no copy with the index {}"};
constexpr Error<std::size_t> kTooManyEdges{"too-many-edges", "the counts make more than {} edges"};

constexpr std::size_t kMostEdges = 1'000'000;

constexpr Occurrences kAnyNumber{0, Occurrences::kUnbounded};

const RequirementDef kUndeclared;

// Its reads wait until all the nodes are there.
void check_unused(const Entity& edge, Editing& editing) {
  for_each_symbolic(edge, [&](const Value& value) { editing.idle_values.push_back({{}, value}); });
}

class RequirementReader {
 public:
  RequirementReader(const Node& source, const Entry& entry, const Origin& origin, Editing& editing)
      : body_(entry.value),
        key_(entry.key),
        origin_(origin),
        editing_(editing),
        reader_(editing.reader) {
    need_.source = &source;
    need_.name = entry.name();
    const Value& node = main_key(body_, "node");
    need_.span = node.span().known() ? node.span() : origin.span;
    is_named_ = find_pool(spells_call(body_, reader_) ? body_ : node);
  }

  std::uint32_t read() {
    if (body_.is_map() && !spells_call(body_, reader_))
      reader_.check(body_, grammar::kRequirementAssignment);
    if (failed_ || !find_definition() || !read_relationship() || !read_wishes()) return 1;
    const Value& written_count = body_["count"];
    const Occurrences wanted = reader_.assigned_occurrences(
        body_["occurrences"], need_.def != &kUndeclared ? need_.def->occurrences : kAnyNumber);
    if (wanted.most == 0 && is_named_) {
      editing_.diags.report(kNoRoom, body_["occurrences"].span(), need_.name)
          .help("raise the upper bound, or remove the requirement");
      return 1;
    }
    // One named node is one target, however many there may be.
    const bool takes_several = wanted.least > 1 && !(is_named_ && pool_.size() <= 1);
    const std::uint32_t count =
        takes_several ? wanted.least : read_count(written_count, need_.source, editing_);
    if (count == 0) editing_.emptied.emplace(need_.source->id(), need_.name);
    // The first copy of a node speaks for the others, before their edges are made.
    const auto copies = editing_.counted.find(need_.source->name);
    const std::size_t sources = copies != editing_.counted.end() ? copies->second.size() : 1;
    if (editing_.topology.edge_slots() + sources * count > kMostEdges) {
      editing_.diags.report(kTooManyEdges, need_.span, kMostEdges).help("lower the counts");
      editing_.past_limit = true;
      return count;
    }
    std::string_view reason = "the substitution mappings hand it on";
    const bool may_do_without =
        (need_.filter.is_set() || need_.allocation.is_set()) && is_optional();
    const std::span<const Value> scopes = body_["directives"].items();
    const bool is_external = scopes.size() == 1 && scopes.front().text() == "external";
    if (is_named_ && pool_.size() == 1 && count == 1 && !may_do_without) {
      if (is_external && reader_.exact())
        editing_.diags.report(kInnerTarget, scopes.front().span(), pool_.front()->name)
            .help("remove one of the two");
      if (const std::optional<Target> target = named_target(need_, *pool_.front(), editing_))
        add_edge(*target);
      return count;
    }
    std::vector<Target> targets;
    if (is_external) reason = "its directive asks for a node outside the template";
    if (!is_external && !editing_.exposed.contains({need_.source->id(), need_.name}) &&
        !(is_named_ && pool_.empty()) && !undecided_) {
      targets = select_targets(need_, pool_, count, reason, editing_);
    }
    for (const Target& target : targets) add_edge(target);
    if (targets.empty() && !is_named_) check_capability_name();
    if (targets.empty()) check_unused(make_edge(), editing_);
    if (targets.size() < count && !is_optional() && wanted.least > 0 &&
        !(is_named_ && pool_.empty())) {
      leave_open(undecided_ ? "its target is not known before deployment" : reason);
    }
    return count;
  }

 private:
  bool is_optional() const { return body_["optional"].is_true(); }

  Value decided(const Value& written) const {
    return decide_now(with_index(read_calls(written, reader_)), need_.source, editing_);
  }

  std::uint32_t edges_so_far() const {
    return count_edges(editing_.topology.edges_from(need_.source->id(), need_.name), need_.name,
                       true);
  }

  // `$relationship_index` is that of the edge which is about to be made.
  Value with_index(const Value& value) const {
    return rewrite_calls(value, [&](const Value& call) {
      return call.is_call(unbound::kRelationshipIndex)
                 ? Value::integer(edges_so_far()).at(call.span())
                 : call;
    });
  }

  // `node` names a template, one copy of a template, or a type.
  bool find_pool(const Value& written) {
    if (!written.is_present()) return false;
    const bool has_index = written.items().size() == 2;
    Value name = has_index ? written.items()[0] : written;
    if (!name.is_scalar()) name = decided(name).at(name.span());
    undecided_ = name.is_symbolic();
    if (undecided_) return false;
    if (!editing_.nodes_named(name, pool_)) {
      need_.node_type = has_index ? nullptr : reader_.scope.find(TypeKind::kNode, name.symbol());
      failed_ = need_.node_type == nullptr;
      if (failed_ && !reader_.scope.lacks_imports)
        report_unknown_node(name, editing_.topology, editing_.diags);
      return false;
    }
    if (has_index) choose_copy(name, written.items()[1]);
    return true;
  }

  void choose_copy(const Value& name, const Value& written) {
    const Value index = decided(written);
    undecided_ = index.is_symbolic();
    if (undecided_) return;
    const auto place = static_cast<std::size_t>(index.as_integer());
    failed_ = !index.is(Value::Kind::kInteger) || place >= pool_.size();
    if (!failed_) {
      pool_ = {pool_[place]};
    } else if (is_optional() && index.is(Value::Kind::kInteger) && index.as_integer() >= 0) {
      failed_ = false;
      pool_.clear();
    } else if (!index.is_invalid() && editing_.topology.undecided_counts.empty()) {
      editing_.diags.report(kNoSuchCopy, written.span(), name, index).help("indices count from 0");
    }
  }

  // The Simple Profile's examples put a server on a network under any name.
  bool links_server() const {
    return need_.source->type->is(types::kCompute) && !pool_.empty() &&
           pool_.front()->type->is(types::kNetwork);
  }

  bool find_definition() {
    const Type& type = *need_.source->type;
    need_.def = type.requirements.find(need_.name);
    if (need_.def != nullptr) return true;
    need_.def = &kUndeclared;
    const auto names = [&] { return type.requirements.names(); };
    // The long notation says all that a definition would.
    const bool is_spelt_out = body_["relationship"].is_set() || body_["capability"].is_set();
    if (reader_.strict() || type.is_invalid || !(is_spelt_out || links_server())) {
      report_unknown_member(type, "requirement", key_, names, editing_.diags);
      return false;
    }
    editing_.diags.report(kUndeclaredRequirement, key_.span(), type.name, need_.name)
        .help("declare it in a type of your own")
        .suggest(key_.text(), names);
    return true;
  }

  bool read_relationship() {
    relationship_ = body_["relationship"];
    if (relationship_.is_map()) reader_.check(relationship_, grammar::kRelationship);
    if (!relationship_.is_map()) reader_.check_shape(relationship_, Shape::kText, "relationship");
    Value name = main_key(relationship_, "type");
    if (const auto found = editing_.relationship_templates.find(name.symbol());
        found != editing_.relationship_templates.end() &&
        !(reader_.exact() &&
          reader_.scope.find(TypeKind::kRelationship, name.symbol()) != nullptr)) {
      template_name_ = name;
      name = found->second["type"];
      relationship_ = relationship_.is_map() ? merge_written(found->second, relationship_, reader_)
                                             : found->second;
    }
    const Type* declared = need_.def->relationship;
    if (need_.def == &kUndeclared && !name.is_present() && links_server())
      name = Value::string(types::kLinksTo).at(origin_.span);
    const Type* named = reader_.type_named(TypeKind::kRelationship, name);
    if (named == nullptr && name.is_present()) return false;
    if (reader_.strict() || need_.name != "dependency")
      check_refinement(named, declared, name.span(), reader_);
    need_.relationship =
        named != nullptr ? with_refinements_of(declared, named, reader_) : declared;
    if (need_.relationship == nullptr) {
      need_.relationship =
          reader_.scope.find(TypeKind::kRelationship, Symbol("tosca.relationships.Root"));
    }
    if (need_.relationship->is_invalid)
      reader_.usable_type(TypeKind::kRelationship,
                          Value::string(need_.relationship->name).at(origin_.span));
    return true;
  }

  bool read_wishes() {
    if (body_["capability"].is_scalar()) {
      need_.capability = body_["capability"];
      need_.capability_type = reader_.scope.find(TypeKind::kCapability, need_.capability.symbol());
    }
    const Value own =
        read_node_filter(body_["node_filter"], FilterOf::kRequirement, reader_, need_.relationship);
    if (own.is_invalid()) return false;
    // A filter's other reads start at the relationship, which has only its source so far.
    Edge stand_in = reader_.strict() && own.is_set() ? make_edge() : Edge();
    stand_in.role = Entity::Role::kEdge;
    stand_in.type = need_.relationship;
    stand_in.from = stand_in.to = need_.source->id();
    const Site site{reader_.strict() ? &stand_in : static_cast<const Entity*>(need_.source)};
    const auto bound = [&](const Value& value) {
      return value.is_symbolic()
                 ? bind_calls(with_index(value), site, editing_.topology, editing_.diags)
                 : value;
    };
    need_.filter = bound(both_filters(need_.def->node_filter, own));
    need_.is_optional = is_optional();
    need_.allocation = bound(read_calls(body_["allocation"], reader_));
    if (reader_.exact()) check_wanted_capability(need_, editing_.diags);
    if (reader_.exact() && !is_named_) check_open_ends();
    if (reader_.exact() || !reader_.strict())
      check_refinement(need_.node_type, need_.def->node, need_.span, reader_);
    if ((reader_.exact() || (!reader_.strict() && need_.name != "dependency")) && !is_named_) {
      check_refinement(need_.capability_type, need_.def->capability, need_.capability.span(),
                       reader_);
    }
    check_scopes(body_["directives"], editing_.diags);
    if (!need_.filter.is_set()) return true;
    return !need_.filter.is_invalid() &&
           check_filter_operands(
               need_.filter, need_.node_type != nullptr ? need_.node_type : need_.def->node,
               need_.capability_type != nullptr ? need_.capability_type : need_.def->capability,
               reader_);
  }

  // With no target to judge it by. A subtype of the wanted node may have more capabilities.
  void check_capability_name() const {
    const Value& name = need_.capability;
    const Type* node = need_.node_type != nullptr ? need_.node_type : need_.def->node;
    if (name.text().empty() || need_.capability_type != nullptr || reader_.scope.lacks_imports ||
        (node != nullptr &&
         (node->is_invalid || node->capabilities.find(name.symbol()) != nullptr)))
      return;
    if (name.text().find_first_of(".:") != std::string_view::npos) {
      reader_.type_named(TypeKind::kCapability, name);
    } else {
      editing_.diags.report(kOddCapability, name.span(), name.text())
          .help("name a capability type, or a capability of the node that is wanted");
    }
  }

  // An assignment that names its target is judged against that node.
  void check_open_ends() const {
    check_ends({need_.name,
                need_.span,
                need_.capability_type != nullptr ? need_.capability_type : need_.def->capability,
                {},
                need_.node_type != nullptr ? need_.node_type : need_.def->node,
                need_.relationship},
               *need_.source->type, editing_.diags);
  }

  Edge make_edge() const {
    Edge edge;
    edge.role = Entity::Role::kEdge;
    edge.name = need_.name;
    edge.type = need_.relationship;
    edge.origin = origin_;
    edge.from = need_.source->id();
    read_assignments(edge, relationship_, editing_);
    if (template_name_.is_set())
      edge.attributes.push_back({{}, kTemplateName, template_name_, origin_.via, true});
    return edge;
  }

  void add_edge(const Target& target) const {
    Edge edge = make_edge();
    edge.to = target.node->id();
    edge.capability = target.capability;
    editing_.topology.add_edge(std::move(edge));
  }

  void leave_open(std::string_view reason) const {
    editing_.topology.open_requirements.push_back(
        {need_.source->id(), need_.name, origin_, body_, edges_so_far(), reason});
  }

  const Value& body_;
  const Value& key_;
  const Origin& origin_;
  Editing& editing_;
  const Reader& reader_;
  Need need_;
  std::vector<const Node*> pool_;
  Value relationship_;
  Value template_name_;
  bool failed_ = false;
  bool undecided_ = false;
  bool is_named_ = false;
};

// Whether an assignment with a count chooses each edge's target by that edge's index.
bool differs_by_edge(const Value& body, const Reader& reader) {
  if (!reader.strict() || !body["count"].is_set()) return false;
  bool differs = false;
  for (const std::string_view key : {"node", "node_filter", "allocation"}) {
    visit_calls(read_calls(body[key], reader), [&](const Value& call) {
      differs = differs || call.is_call(unbound::kRelationshipIndex);
    });
  }
  return differs;
}

}  // namespace

std::uint32_t read_requirement(const Node& source, const Entry& assignment, const Origin& origin,
                               Editing& editing) {
  if (!differs_by_edge(assignment.value, editing.reader))
    return RequirementReader(source, assignment, origin, editing).read();
  const std::uint32_t count = read_count(assignment.value["count"], &source, editing);
  const Entry single(assignment.key, without_key(assignment.value, Symbol("count")));
  const std::uint32_t first = editing.topology.edge_slots();
  for (std::uint32_t i = 0; i < count && editing.topology.edge_slots() == first + i; ++i)
    RequirementReader(source, single, origin, editing).read();
  return count;
}

std::vector<Value> reads_of_missing_edges(const Node& source, const Entry& assignment,
                                          Editing& editing) {
  Diagnostics left_to_reading;
  const Reader reader{editing.reader.scope, left_to_reading};
  const RequirementDef* def = source.type->requirements.find(assignment.name());
  const Value wishes = Value::list(
      {read_node_filter(assignment.value["node_filter"], FilterOf::kRequirement, reader),
       read_calls(assignment.value["allocation"], reader),
       def != nullptr ? def->node_filter : Value()});
  std::vector<Value> reads;
  visit_calls(wishes, [&](const Value& call) {
    if (!call.is_call(unbound::kGetProperty) && !call.is_call(unbound::kGetAttribute)) return;
    const Value read = bind_calls(from_source(call), {&source}, editing.topology, left_to_reading);
    if (has_unbound(read)) reads.push_back(from_source(call));
  });
  return reads;
}

void check_target_names(const Value& section, const Editing& editing) {
  for (const Entry& each : named_items(section)) {
    const Value& name = main_key(each.value, "node");
    std::vector<const Node*> nodes;
    if (name.is_string() && !editing.nodes_named(name, nodes) &&
        !editing.reader.scope.lacks_imports &&
        editing.reader.scope.find(TypeKind::kNode, name.symbol()) == nullptr)
      report_unknown_node(name, editing.topology, editing.diags);
  }
}

void check_relationship_template(const Entry& entry, Editing& editing) {
  const Reader& reader = editing.reader;
  if (!reader.check(entry.value, grammar::kRelationshipTemplate)) return;
  Edge edge;
  edge.role = Entity::Role::kEdge;
  edge.type = reader.type_named(
      TypeKind::kRelationship,
      reader.require(entry.value, "type", grammar::kRelationshipTemplate, entry.key.span()));
  if (edge.type == nullptr) return;
  read_assignments(edge, entry.value, editing);
  check_unused(edge, editing);
  if (editing.topology.relationship_templates.find(entry.name()) != nullptr) return;
  Collective values{edge};
  values.role = Entity::Role::kGroup;  // It has no ends.
  values.name = entry.name();
  editing.topology.relationship_templates.add(std::move(values));
}

}  // namespace mantus::tosca

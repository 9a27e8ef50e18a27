#include "compiler/resolve/checks.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "compiler/model/calls.h"
#include "compiler/model/fold.h"
#include "compiler/model/vocabulary.h"
#include "compiler/resolve/bind.h"
#include "compiler/resolve/editing.h"
#include "compiler/resolve/flows.h"
#include "compiler/resolve/prose_rules.h"
#include "compiler/resolve/secrets.h"
#include "compiler/support/diagnostics.h"
#include "compiler/support/digraph.h"
#include "compiler/support/files.h"
#include "compiler/support/parallel.h"
#include "compiler/types/call_syntax.h"
#include "compiler/types/conditions.h"
#include "compiler/types/definitions.h"
#include "compiler/value/edit.h"
#include "compiler/value/stand_in.h"

namespace mantus::tosca {
namespace {

using Text = std::string_view;

constexpr Error<std::string> kDependencyCycle{"dependency-cycle",
                                              "nodes need each other in a circle: {}"};
constexpr Error<Text, Symbol, Symbol, std::uint32_t, std::uint32_t> kTooMany{
    "too-many-relationships", "{} '{}' of '{}' has {} relationships, and allows {}"};
constexpr Warning<Text, Symbol, Symbol, std::uint32_t, std::uint32_t> kMoreThanDeclared{
    "extra-relationships", "{} '{}' of '{}' has {} relationships, and declares {}"};
constexpr Warning<std::string, Symbol> kUnsetProperty{"unset-property",
                                                      "{} leaves the required property '{}' unset"};
constexpr Warning<Symbol> kReadsNothing{"unset-property",
                                        "the required property '{}' reads no value"};
constexpr Error<std::size_t> kTooMuchText{"value-too-large",
                                          "the functions compute more than {} MiB in all"};

constexpr std::size_t kMostFoldedMebibytes = 256;
// Each value on a circle or a long chain would cost as much as the first, and say the same.
constexpr std::size_t kMostUnfoldable = 5;

std::string name_of(const Entity& entity) {
  constexpr Text kRoles[] = {"node", "the relationship of", "group", "policy"};
  return fmt::format("{} '{}'", kRoles[static_cast<std::size_t>(entity.role)], entity.name);
}

bool has_reads(const Value& condition) {
  bool found = false;
  visit_calls(condition, [&](const Value& call) { found = found || is_unbound(call); });
  return found;
}

bool is_subtype(const Schema* given, const Schema* wanted) {
  return given != nullptr && wanted != nullptr && given->type != nullptr &&
         wanted->type != nullptr && given->type->primitive == Primitive::kNone &&
         given->type->is(*wanted->type);
}

// What is read may be of a derived data type, which has more properties.
Schema narrowed(Schema wanted, const Schema* source) {
  if (source == nullptr) return wanted;
  if (is_subtype(source, &wanted)) wanted.type = source->type;
  const Schema* entry = entry_schema_of(*source);
  if (is_subtype(entry, entry_schema_of(wanted)) && entry->type != entry_schema_of(wanted)->type)
    wanted.entry = entry;
  return wanted;
}

class Checker {
 public:
  Checker(Topology& topology, const CheckOptions& options, Diagnostics& diags)
      : topology_(topology), options_(options), diags_(diags) {}

  void check_all() {
    for_each_entity(std::as_const(topology_), [this](const Entity& entity) { check(entity); });
    for (const Output& output : topology_.outputs) check_calls(output.value);
  }

 private:
  void check(const Entity& entity) {
    if (entity.type->is_invalid) return;
    const Diagnostics::Context context(
        diags_, [&](Diagnostic& report) { note_steps(report, entity.origin.via); });
    for (const Assignment& each : entity.properties) {
      if ((each.value.is_symbolic() || options_.strict) && unfoldable_ < kMostUnfoldable)
        check_value(entity, each);
    }
    if (options_.strict) check_defaults(entity);
    for (const Assignment& each : entity.attributes) {
      if (!each.value.is_symbolic()) continue;
      const Value known =
          !each.is_default && unfoldable_ < kMostUnfoldable ? folded(each.value) : Value();
      const PropertyDef* def =
          options_.strict ? entity.attribute_definition(each.capability, each.name) : nullptr;
      if (def != nullptr) check_computed(each.value, known, *def, "attribute", topology_, diags_);
    }
    for_each_symbolic(entity, [this](const Value& value) { check_calls(value); });
    const Node* node = entity.as_node();
    if (node == nullptr || !(node->substitute || node->select)) check_required(entity);
    if (node != nullptr) check_occurrences(*node);
  }

  void check_calls(const Value& value) const {
    visit_calls(value, [&](const Value& call) {
      if (!options_.strict) check_call_of_1x(call, topology_, diags_);
      if (!calls::names_node(call) ||
          topology_.find_node(call.arguments().front().symbol()) != nullptr)
        return;
      report_unknown_node(call.arguments().front().at(call.span()), topology_, diags_);
    });
  }

  // Folding finds a value that depends on itself.
  Value folded(const Value& written) {
    const std::size_t errors = diags_.error_count();
    const Value value = fold(written, topology_, diags_);
    if (value.is_invalid() && diags_.error_count() != errors) ++unfoldable_;
    if ((bytes_folded() - folded_before_) >> 20 < kMostFoldedMebibytes) return value;
    diags_.report(kTooMuchText, written.span(), kMostFoldedMebibytes)
        .help("put long texts in files, as artifacts");
    unfoldable_ = kMostUnfoldable;
    return Value::invalid();
  }

  // Such a read has been checked where it comes from, and may be of a derived type with more
  // fields.
  Value with_reads_of_records(const Value& written, const Value& known) const {
    if (!written.is_symbolic()) return known;
    if (written.is_call()) {
      const Schema* source = options_.strict ? schema_of_read(written, topology_) : nullptr;
      return is_subtype(source, source) ? written : known;
    }
    std::size_t place = 0;
    if (known.items().size() != written.items().size() ||
        known.entries().size() != written.entries().size())
      return known;
    return map_children(known, [&](const Value& part) {
      return with_reads_of_records(
          written.is_list() ? written.items()[place++] : written.entries()[place++].value, part);
    });
  }

  void check_defaults(const Entity& entity) {
    for (const Slot& slot : conditional_.of(*entity.type)) {
      if (entity.assignment(slot.capability, slot.definition->name) == nullptr)
        check_conditions(entity, slot, slot.definition->default_value);
    }
  }

  void check_required(const Entity& entity) {
    for (const Slot& slot : required_.of(*entity.type)) {
      if (entity.assignment(slot.capability, slot.definition->name) != nullptr ||
          is_excused(entity, slot))
        continue;
      const std::string owner = slot.capability.empty() ? name_of(entity)
                                                        : fmt::format("capability '{}' of '{}'",
                                                                      slot.capability, entity.name);
      if (is_customary(entity, slot)) {
        diags_.report(kUnsetProperty, entity.origin.span, owner, slot.definition->name)
            .help("give it a value");
        continue;
      }
      report_missing_property(owner, *slot.definition, entity.origin.span, diags_);
    }
  }

  // Files of TOSCA 1.x leave out the capabilities that they do not use, and no tool of theirs
  // checked groups and policies. Mantus reads only its own.
  bool is_customary(const Entity& entity, const Slot& slot) const {
    if (options_.strict) return false;
    if (slot.definition == blank_of_examples(entity, topology_)) return true;
    if (entity.role >= Entity::Role::kGroup)
      return !is_builtin(topology_.sources->file(slot.definition->span).path);
    return !slot.capability.empty() &&
           std::ranges::find(entity.properties, slot.capability, &Assignment::capability) ==
               entity.properties.end();
  }

  bool is_excused(const Entity& entity, const Slot& slot) const {
    // One misspelt name is not also a missing one.
    if (std::ranges::any_of(entity.properties,
                            [](const Assignment& each) { return each.value.is_invalid(); }))
      return true;

    return entity.as_node() != nullptr &&
           std::ranges::any_of(options_.mapped, [&](const BoundaryMapping& mapping) {
             return std::ranges::any_of(mapping.inner, [&](const BoundaryMapping::Inner& inner) {
               return inner.node.index == entity.index && inner.capability == slot.capability &&
                      inner.name == slot.definition->name;
             });
           });
  }

  void check_value(const Entity& entity, const Assignment& assignment) {
    const PropertyDef* def = entity.definition(assignment.capability, assignment.name);
    if (def == nullptr) return;
    const Value& written = assignment.value;
    const Subject subject{"property", def->name};
    if (options_.strict &&
        !check_flow(written, def->schema, subject, schemas_in(topology_), diags_))
      return;
    Input* input = written.is_call(calls::kGetInput)
                       ? topology_.inputs.find(written.arguments().front().symbol())
                       : nullptr;
    Value value = input != nullptr ? follow_path(input->value, written.arguments().subspan(1))
                                   : folded(written);
    if (!written.is_call() && value.is_present() && !value.is_invalid())
      value = with_reads_of_records(written, value);
    if (!options_.strict && (!value.is_present() || value.is_call()))
      check_shape_of_read(written, *def, topology_, diags_);
    if (options_.strict && def->required && input == nullptr && written.is_call() &&
        !value.is_set())
      diags_.report(kReadsNothing, written.span(), def->name).help("give a value to what it reads");
    if (!value.is_present() || value.is_invalid()) return;
    const Diagnostics::Context context(diags_, [input](Diagnostic& report) {
      if (input != nullptr && report.severity != Severity::kWarning)
        report.note(input->origin.span, "the value is this input's");
    });
    // In TOSCA 1.x, a default of 0 GB or of {} is how people say "none".
    const bool may_mean_none =
        value.is(Value::Kind::kQuantity) ||
        ((value.is_map() || value.is_list()) && value.entries().empty() && value.items().empty());
    if (input != nullptr && !input->pinned && !options_.strict && may_mean_none &&
        !default_fits(input->name, value, def->schema, diags_)) {
      input->value = input->definition.default_value = {};
      return;
    }
    if (written.is_symbolic()) {
      const Schema* source = written.is_call() ? schema_of_read(written, topology_) : nullptr;
      value = Conformer{diags_}.conform(value.at(written.span()), narrowed(def->schema, source),
                                        subject);
    }
    // An input that is only a string has to reach a size as a size.
    const bool has_unit = value.is(Value::Kind::kQuantity) || value.is(Value::Kind::kVersion);
    if (input != nullptr && has_unit && written.arguments().size() == 1)
      input->value = value.at(input->value.span());
    if (options_.strict && !value.is_symbolic() && !value.is_invalid() && !is_stand_in(value))
      check_conditions(entity, {assignment.capability, def}, value);
  }

  // The conditions that read other properties could not be judged while the value was read.
  void check_conditions(const Entity& entity, const Slot& slot, const Value& value) const {
    const PropertyDef& def = *slot.definition;
    for (const Value& condition : def.schema.validations) {
      const Value rest = judge(condition, value, diags_);
      if (!rest.is_symbolic()) continue;
      const Value verdict = fold(
          bind_calls(rest, {.self = &entity, .capability = slot.capability}, topology_, diags_),
          topology_, diags_);
      if (verdict.is(Value::Kind::kBoolean) && !verdict.is_true()) {
        report_constraint(condition, value.span(), {"property", def.name}, diags_);
      }
    }
  }

  void check_occurrences(const Node& node) const {
    for (const RequirementDef* def : node.type->requirements) {
      if (def->occurrences.most == Occurrences::kUnbounded || options_.strict) continue;
      check_most(node, topology_.edges_from(node.id(), def->name), def->name, def->occurrences.most,
                 true);
    }
    for (const CapabilityDef* def : node.type->capabilities) {
      if (def->occurrences.most == Occurrences::kUnbounded) continue;
      check_most(node, topology_.edges_to(node.id(), def->name), def->name, def->occurrences.most,
                 false);
    }
  }

  // Real files of TOSCA 1.x go past the default of one. An aspect may not.
  void check_most(const Node& node, const Topology::Edges& edges, Symbol name, std::uint32_t most,
                  bool is_requirement) const {
    const std::uint32_t count = count_edges(edges, name, is_requirement);
    if (count <= most) return;
    const Edge* woven = nullptr;
    for (const Edge& edge : edges) {
      if (!edge.origin.causes().empty()) woven = &edge;
    }
    const Text noun = is_requirement ? "requirement" : "capability";
    (woven != nullptr
         ? diags_.report(kTooMany, woven->origin.span, noun, name, node.name, count, most)
         : diags_.report(kMoreThanDeclared, node.origin.span, noun, name, node.name, count, most))
        .help("remove one, or raise the definition's 'occurrences'");
  }

  Topology& topology_;
  const CheckOptions& options_;
  Diagnostics& diags_;
  SlotsWhere required_{
      [](const PropertyDef& def) { return def.required && !def.default_value.is_set(); }};
  SlotsWhere conditional_{[](const PropertyDef& def) {
    return def.default_value.is_set() && std::ranges::any_of(def.schema.validations, has_reads);
  }};
  std::size_t unfoldable_ = 0;
  std::size_t folded_before_ = bytes_folded();
};

// Two nodes may connect to each other. They cannot each wait for the other.
bool orders_its_ends(const Edge& edge) {
  return edge.type->is(types::kHostedOn) || edge.type->is(types::kDependsOn) ||
         edge.type->is(types::kAttachesTo);
}

void check_cycles(const Topology& topology, Diagnostics& diags) {
  Digraph graph{topology.node_slots()};
  for (std::uint32_t index = 0; index < topology.edge_slots(); ++index) {
    const Edge& edge = topology[EdgeId{index}];
    if (!edge.removed && orders_its_ends(edge))
      graph.arcs.push_back({edge.from.index, edge.to.index});
  }
  for (const std::vector<std::uint32_t>& cycle : order_by_need(graph).cycles) {
    std::vector<Symbol> names;
    for (const std::uint32_t index : cycle) names.push_back(topology[NodeId{index}].name);
    names.push_back(names.front());
    const Node& first = topology[NodeId{cycle.front()}];
    Diagnostic& error = diags.report(kDependencyCycle, first.origin.span,
                                     fmt::format("{}", fmt::join(names, " -> ")));
    error.help("remove one of these requirements");
    constexpr std::size_t kMostNotes = 10;
    for (std::size_t i = 0; i < std::min(cycle.size(), kMostNotes); ++i) {
      for (const Edge& edge : topology.edges_from({cycle[i]})) {
        if (topology[edge.to].name != names[i + 1] || !orders_its_ends(edge)) continue;
        error.note(edge.origin.span, fmt::format("'{}' needs '{}' here", names[i], names[i + 1]));
      }
    }
  }
}

}  // namespace

std::uint32_t count_edges(const Topology::Edges& edges, Symbol name, bool as_requirement) {
  std::uint32_t count = 0;
  for (const Edge& edge : edges)
    count += (as_requirement ? edge.requirement() : edge.capability) == name ? 1 : 0;
  return count;
}

void check_computed(const Value& bound, const Value& known, const PropertyDef& def, Text noun,
                    const Topology& topology, Diagnostics& diags) {
  const Subject subject{noun, def.name};
  if (check_flow(bound, def.schema, subject, schemas_in(topology), diags) && known.is_scalar())
    Conformer{diags}.conform(known.at(bound.span()), def.schema, subject);
}

void check_capability_limits(const Editing& editing) {
  for (const auto& [id, name, most] : editing.capability_limits) {
    const std::uint32_t count = count_edges(editing.topology.edges_to(id, name), name, false);
    if (count <= most) continue;
    const Node& node = editing.topology[id];
    editing.diags
        .report(kMoreThanDeclared, node.origin.span, "capability", name, node.name, count, most)
        .help("remove one, or raise the assignment's 'occurrences'");
  }
}

const PropertyDef* blank_of_examples(const Entity& entity, const Topology& topology) {
  static const Symbol kMySql{"tosca.nodes.DBMS.MySQL"};
  static const Symbol kRootPassword{"root_password"};
  const PropertyDef* def = entity.type->is(kMySql) ? entity.definition({}, kRootPassword) : nullptr;
  return def != nullptr && is_builtin(topology.sources->file(def->span).path) ? def : nullptr;
}

void check_graph(Topology& topology, const CheckOptions& options, Diagnostics& diags) {
  for (Entity* reader : mark_secret_flows(topology, diags)) bind_entity(*reader, topology, diags);
  constexpr std::uint32_t kManyNodes = 8000;
  Diagnostics of_structure;
  // The checker changes only inputs, which the second job does not read.
  parallel_if(topology.node_slots() > kManyNodes, 2, [&](std::size_t job) {
    if (job == 0) return Checker(topology, options, diags).check_all();
    check_cycles(topology, of_structure);
    check_normative_nodes(topology, of_structure);
  });
  diags.merge(std::move(of_structure));
}

}  // namespace mantus::tosca

#include "compiler/resolve/bind.h"

#include <algorithm>

#include "compiler/model/calls.h"
#include "compiler/model/fold.h"
#include "compiler/model/functions.h"
#include "compiler/resolve/paths.h"
#include "compiler/support/diagnostics.h"
#include "compiler/types/call_syntax.h"
#include "compiler/types/comparisons.h"
#include "compiler/types/conform.h"
#include "compiler/value/edit.h"
#include "compiler/value/scalar.h"

namespace mantus::tosca {
namespace {

constexpr Error<std::string_view> kUnknownInput{"unknown-input", "there is no input '{}'"};
constexpr Error<> kEndlessValue{"value-cycle",
                                "this value depends on itself, or on too many others"};
constexpr Error<std::string_view, std::string_view> kMisplacedCall{"misplaced-keyword",
                                                                   "${} has a meaning only in {}"};

constexpr int kMostInlined = 200;

class Binder {
 public:
  Binder(const Topology& topology, Diagnostics& diags) : topology_(topology), diags_(diags) {}

  Value bind(const Value& value, const Site& site) {
    return rewrite_calls(value, [&](const Value& call) { return bind_call(call, site); });
  }

 private:
  Value bind_call(const Value& call, const Site& site) {
    if (std::ranges::any_of(call.arguments(), &Value::is_invalid)) return Value::invalid();
    if (call.is_call(kValueCall)) {
      diags_.report(kMisplacedCall, call.span(), "value", "a validation clause")
          .help("write '$$value' for the text itself");
      return Value::invalid();
    }
    if (!is_unbound(call)) return compute(call);
    if (call.is_call(unbound::kGetInput)) return bind_input(call, site);
    if (call.is_call(unbound::kNodeIndex) || call.is_call(unbound::kRelationshipIndex))
      return bind_index(call, site.self);
    if (call.is_call(unbound::kGetNodesOfType)) return names_of_type(call);

    const auto inline_value = [this](const Value& value, const Entity& owner) {
      return inlined(value, {&owner});
    };
    return bind_path(call, site, topology_, inline_value, diags_);
  }

  Value compute(const Value& call) const {
    const Value typed = Comparisons{schemas_in(topology_), diags_, true}.type_call(call);
    return typed.is_call() ? apply_function(typed, diags_) : typed;
  }

  Value inlined(const Value& value, const Site& site) {
    if (!value.is_symbolic()) return value;
    if (++inlined_ == kMostInlined)
      diags_.report(kEndlessValue, value.span()).help("give it a value of its own");
    return inlined_ < kMostInlined ? bind(value, site) : Value::invalid();
  }

  Value bind_input(const Value& call, const Site& site) {
    std::vector<Value> arguments(call.arguments().begin(), call.arguments().end());
    const std::span<Value> path = std::span(arguments).subspan(1);
    for (Value& step : path) {
      if (step.text() == "INDEX") step = index_of(site.self);
    }
    const Symbol name = arguments[0].symbol();
    const Input* input = topology_.inputs.find(name);
    const PropertyDef* def = site.local_inputs != nullptr ? site.local_inputs->find(name) : nullptr;
    if (def == nullptr && input != nullptr) def = &input->definition;
    if (def == nullptr) {
      diags_.report(kUnknownInput, arguments[0].span(), name.text())
          .help("declare it under 'inputs'")
          .suggest(name.text(), [&] { return topology_.inputs.names(); });
      return Value::invalid();
    }
    if (!check_steps(def->schema, path, diags_)) return Value::invalid();
    // No target has a parameter whose default is computed.
    if (def->default_value.is_symbolic() && (input == nullptr || !input->pinned)) {
      // So a substitution is resolved again when the abstract node gives the input a value.
      if (input != nullptr) input->decides = true;
      return follow_path(inlined(def->default_value, {}), path);
    }
    arguments[0] = arguments[0].interned();
    return Value::call(calls::kGetInput, arguments).at(call.span());
  }

  Value index_of(const Entity* self) const {
    const Edge* edge = self != nullptr ? self->as_edge() : nullptr;
    const Node* node = edge != nullptr   ? &topology_[edge->from]
                       : self != nullptr ? self->as_node()
                                         : nullptr;
    return Value::integer(node != nullptr ? copy_index(*node) : 0);
  }

  Value bind_index(const Value& call, const Entity* self) const {
    const bool of_node = call.is_call(unbound::kNodeIndex);
    const Edge* edge = self != nullptr ? self->as_edge() : nullptr;
    if (of_node ? self == nullptr : edge == nullptr) {
      diags_
          .report(kMisplacedCall, call.span(), call.function().text().substr(1),
                  of_node ? "a node" : "a requirement")
          .help("write the number");
      return Value::invalid();
    }
    if (of_node) return index_of(self).at(call.span());
    std::int64_t earlier = 0;
    for (const Edge& other : topology_.edges_from(edge->from, edge->requirement())) {
      if (other.name == edge->name && other.index < edge->index) ++earlier;
    }
    return Value::integer(earlier).at(call.span());
  }

  Value names_of_type(const Value& call) const {
    std::vector<const Node*> nodes = topology_.nodes_of(call.arguments().front().symbol());
    std::ranges::sort(nodes, comes_before);
    std::vector<Value> names;
    for (const Node* node : nodes) names.push_back(Value::string(node->name));
    return Value::list(names).at(call.span());
  }

  const Topology& topology_;
  Diagnostics& diags_;
  int inlined_ = 0;
};

}  // namespace

Value bind_calls(const Value& value, const Site& site, const Topology& topology,
                 Diagnostics& diags) {
  return value.is_symbolic() ? Binder(topology, diags).bind(value, site) : value;
}

void check_named_reads(const Value& value, const Site& site, const Topology& topology,
                       Diagnostics& diags) {
  const Value bound = rewrite_calls(value, [&](const Value& call) {
    const std::span<const Value> path = call.arguments();
    const bool is_named = is_unbound(call) && !path.empty() && !is_keyword(path.front()) &&
                          std::ranges::all_of(path, &Value::is_scalar);
    return is_named ? bind_calls(call, site, topology, diags) : call;
  });
  rewrite_calls(bound, [&](const Value& call) {
    return Comparisons{schemas_in(topology), diags, true}.type_call(call);
  });
}

void bind_property(Assignment& property, const Entity& entity, const Topology& topology,
                   Diagnostics& diags) {
  Value& value = property.value;
  if (!has_unbound(value)) return;
  value = bind_calls(value, {.self = &entity, .capability = property.capability}, topology, diags);
  // What binding makes constant has not met its schema yet.
  const PropertyDef* def = entity.definition(property.capability, property.name);
  if (def == nullptr || value.is_call() || !value.is_present()) return;
  value = Conformer{diags}.conform(value, def->schema, {"property", property.name});
}

void bind_entity(Entity& entity, const Topology& topology, Diagnostics& diags) {
  for (Assignment& each : entity.properties) bind_property(each, entity, topology, diags);
  for_each_symbolic(entity, [&](Value& value) {
    if (has_unbound(value)) value = bind_calls(value, {&entity}, topology, diags);
  });
}

bool has_unbound(const Value& value) {
  bool found = false;
  visit_calls(value, [&](const Value& call) {
    found = found || is_unbound(call) || call.is_call(kValueCall);
  });
  return found;
}

const Schema* schema_of_read(const Value& call, const Topology& topology) {
  const std::span<const Value> arguments = call.arguments();
  const PropertyDef* def = nullptr;
  std::size_t named = 1;
  if (call.is_call(calls::kGetInput)) {
    const Input* input = topology.inputs.find(arguments[0].symbol());
    def = input != nullptr ? &input->definition : nullptr;
  } else if (call.is_call(calls::kGetProperty) || call.is_call(calls::kGetAttribute)) {
    const Node* node = topology.find_node(arguments[0].symbol());
    if (node == nullptr) return nullptr;
    named = 3;
    if (call.is_call(calls::kGetAttribute))
      def = node->attribute_definition(arguments[1].symbol(), arguments[2].symbol());
    if (def == nullptr) def = node->definition(arguments[1].symbol(), arguments[2].symbol());
  }
  if (def == nullptr) return nullptr;
  const Schema* schema = &def->schema;
  bool exists = true;
  for (const Value& step : arguments.subspan(named)) {
    if (schema != nullptr) schema = step_schema(*schema, step, exists);
  }
  return schema;
}

SchemaOf schemas_in(const Topology& topology) {
  return [&topology](const Value& call) { return schema_of_read(call, topology); };
}

Symbol copy_name(Symbol name, std::uint32_t index) {
  return index == 0 ? name : Symbol(fmt::format("{}.{}", name, index + 1));
}

std::uint32_t copy_index(const Node& node) {
  if (node.origin.via == nullptr || node.origin.via->kind != Step::Kind::kCopy) return 0;
  const std::string_view name = node.name.text();
  return static_cast<std::uint32_t>(parse_integer(name.substr(name.rfind('.') + 1)).value_or(1) -
                                    1);
}

}  // namespace mantus::tosca

#include "compiler/lower/stack.h"

#include <algorithm>
#include <mutex>
#include <unordered_map>
#include <unordered_set>

#include "compiler/model/calls.h"
#include "compiler/model/fold.h"
#include "compiler/support/diagnostics.h"
#include "compiler/support/digraph.h"
#include "compiler/value/edit.h"

namespace mantus {
namespace {

constexpr Error<std::string_view, Symbol> kDangling{"dangling-reference",
                                                    "this refers to {} '{}', which is not made"};
constexpr Error<std::string> kCycle{"resource-cycle", "resources wait for each other: {}"};
constexpr Error<Symbol> kExposed{"exposed-secret", "a secret would be written out in '{}'"};
constexpr Error<Symbol, Symbol> kForeignCall{"unmapped-function",
                                             "'{}' cannot stand in native resource '{}'"};

const Symbol kReference{"reference"};

bool is_printable(const Value& call) {
  return call.is_call(native::kFn) || call.is_call(native::kRaw) || call.is_call(calls::kConcat) ||
         call.is_call(calls::kJoin) || call.is_call(calls::kToken);
}

class Survey {
 public:
  Survey(const Topology& graph, Diagnostics& diags) : graph_(graph), diags_(diags) {
    needs.vertex_count = graph.node_slots();
  }

  /// `resource` is null for an output.
  void scan(const Value& value, Symbol holder, const Origin& origin, const Node* resource) {
    if (value.is_sensitive() && !value.is_symbolic()) {
      note_steps(diags_.report(kExposed, origin.span, holder), origin.via)
          .help("pass it as an input with metadata: {sensitive: \"true\"}");
    }
    if (!value.is_symbolic()) return;
    if (value.is_call()) scan_call(value, holder, origin, resource);
    for (const Value& item : value.items()) scan(item, holder, origin, resource);
    for (const Value& argument : value.arguments()) scan(argument, holder, origin, resource);
    for (const Entry& entry : value.entries()) scan(entry.value, holder, origin, resource);
  }

  Digraph needs;
  std::unordered_set<Symbol> parameters;

 private:
  void scan_call(const Value& call, Symbol holder, const Origin& origin, const Node* resource) {
    if (native::names_resource(call)) {
      const Node* other = graph_.find_node(native::named_by(call));
      if (other == nullptr) {
        note_steps(diags_.report(kDangling, origin.span, "resource", native::named_by(call)),
                   origin.via);
      } else if (resource != nullptr) {
        needs.arcs.push_back({resource->index, other->index});
      }
    } else if (call.is_call(calls::kGetInput)) {
      const Symbol name = native::named_by(call);
      if (parameters.insert(name).second && graph_.inputs.find(name) == nullptr) {
        diags_.report(kDangling, origin.span, "parameter", name);
      }
    } else if (!is_printable(call)) {
      diags_.report(kForeignCall, call.span().known() ? call.span() : origin.span, call.function(),
                    holder);
    }
  }

  const Topology& graph_;
  Diagnostics& diags_;
};

void report_cycles(const Digraph& needs, const Topology& graph, Diagnostics& diags) {
  for (const std::vector<std::uint32_t>& cycle : order_by_need(needs).cycles) {
    const Node& first = graph[NodeId{cycle.front()}];
    std::string path;
    for (const std::uint32_t index : cycle)
      path += fmt::format("{} -> ", graph[NodeId{index}].name);
    diags.report(kCycle, first.origin.span, path.append(first.name.text()))
        .help("take out one of the requirements or attribute reads between their nodes");
  }
}

}  // namespace

const Type* native::type(Symbol name) {
  thread_local std::unordered_map<Symbol, const Type*> seen;
  const Type*& known = seen[name];
  if (known != nullptr) return known;
  static std::mutex mutex;
  static std::unordered_map<Symbol, Type> types;
  const std::scoped_lock lock(mutex);
  const auto [place, is_new] = types.try_emplace(name);
  if (is_new) place->second.name = place->second.identity = name;
  known = &place->second;
  return known;
}

std::optional<std::int64_t> Stack::limit(std::string_view name) const {
  const Value& value = settings["limits"][name];
  return value.is_number() ? std::optional(value.as_integer()) : std::nullopt;
}

void link_references(Topology& graph) {
  for (const Node* resource : graph.nodes()) {
    std::unordered_set<std::uint32_t> linked;
    for (const Assignment& field : resource->properties) {
      if (!field.value.is_symbolic()) continue;
      linked.clear();
      for (const Edge& edge : graph.edges_from(resource->id(), field.name)) {
        linked.insert(edge.to.index);
      }
      visit_calls(field.value, [&](const Value& call) {
        const Node* other =
            native::names_resource(call) ? graph.find_node(native::named_by(call)) : nullptr;
        if (other == nullptr || !linked.insert(other->index).second) return;
        Edge edge;
        edge.name = field.name;
        edge.type = native::type(kReference);
        edge.origin = resource->origin;
        edge.from = resource->id();
        edge.to = other->id();
        graph.add_edge(std::move(edge));
      });
    }
  }
}

void fold_pinned_inputs(Topology& graph, const Topology& pins, Diagnostics& diags) {
  for (const Node* resource : graph.nodes()) {
    for (Assignment& field : graph[resource->id()].properties)
      field.value = fold(field.value, pins, diags);
  }
  for (Output& output : graph.outputs) output.value = fold(output.value, pins, diags);
}

void finish_stack(Stack& stack, Diagnostics& diags) {
  Topology& graph = stack.graph;
  Survey survey(graph, diags);
  for (const Node* resource : graph.nodes()) {
    for (const Assignment& field : resource->properties) {
      survey.scan(field.value, resource->name, resource->origin, resource);
    }
  }
  for (const Output& output : graph.outputs) {
    survey.scan(output.value, output.name, output.origin, nullptr);
  }
  report_cycles(survey.needs, graph, diags);
  for (const Symbol name : graph.inputs.names()) {
    if (!survey.parameters.contains(name)) graph.inputs.erase(name);
  }
}

}  // namespace mantus

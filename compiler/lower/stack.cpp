#include "compiler/lower/stack.h"

#include <algorithm>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <unordered_set>

#include "compiler/model/calls.h"
#include "compiler/model/fetch_ahead.h"
#include "compiler/model/fold.h"
#include "compiler/support/diagnostics.h"
#include "compiler/support/digraph.h"
#include "compiler/support/parallel.h"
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
  explicit Survey(const Topology& graph) : graph_(graph) {}

  void scan(const Node& resource) {
    for (const Assignment& field : resource.properties)
      scan(field.value, resource.name, resource.origin, &resource);
  }

  /// `resource` is null for an output.
  void scan(const Value& value, Symbol holder, const Origin& origin, const Node* resource) {
    if (value.is_sensitive() && !value.is_symbolic()) {
      note_steps(diags.report(kExposed, origin.span, holder), origin.via)
          .help("pass it as an input with metadata: {sensitive: \"true\"}");
    }
    if (!value.is_symbolic()) return;
    if (value.is_call()) scan_call(value, holder, origin, resource);
    for (const Value& item : value.items()) scan(item, holder, origin, resource);
    for (const Value& argument : value.arguments()) scan(argument, holder, origin, resource);
    for (const Entry& entry : value.entries()) scan(entry.value, holder, origin, resource);
  }

  Diagnostics diags;
  std::vector<Digraph::Arc> needs;
  std::unordered_set<Symbol> parameters;

 private:
  void scan_call(const Value& call, Symbol holder, const Origin& origin, const Node* resource) {
    if (native::names_resource(call)) {
      const Node* other = graph_.find_node(native::named_by(call));
      if (other == nullptr) {
        note_steps(diags.report(kDangling, origin.span, "resource", native::named_by(call)),
                   origin.via);
      } else if (resource != nullptr) {
        needs.push_back({resource->index, other->index});
      }
    } else if (call.is_call(calls::kGetInput)) {
      const Symbol name = native::named_by(call);
      if (parameters.insert(name).second && graph_.inputs.find(name) == nullptr) {
        diags.report(kDangling, origin.span, "parameter", name);
      }
    } else if (!is_printable(call)) {
      diags.report(kForeignCall, call.span().known() ? call.span() : origin.span, call.function(),
                   holder);
    }
  }

  const Topology& graph_;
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

NestedHomes::NestedHomes(const Stack& stack) {
  for (const Entry& home : stack.settings[native::kHomes].entries())
    by_node_.emplace(home.name(), home.value.symbol());
}

Symbol NestedHomes::of(const Node& resource) const {
  const Step* step = resource.origin.via;
  const auto found = step != nullptr ? by_node_.find(step->subject) : by_node_.end();
  return found != by_node_.end() ? found->second : Symbol();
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
  constexpr std::uint32_t kResourcesInPart = 1024;
  Topology& graph = stack.graph;
  std::vector<std::unique_ptr<Survey>> parts((graph.node_slots() / kResourcesInPart) + 1);
  parallel_for(parts.size(), [&](std::size_t part) {
    parts[part] = std::make_unique<Survey>(graph);
    const auto first = static_cast<std::uint32_t>(part) * kResourcesInPart;
    for (std::uint32_t i = first; i < std::min(first + kResourcesInPart, graph.node_slots()); ++i) {
      fetch_ahead(graph, NodeId{i});
      if (const Node& resource = graph[NodeId{i}]; !resource.removed) parts[part]->scan(resource);
    }
  });
  for (const Output& output : graph.outputs)
    parts.back()->scan(output.value, output.name, output.origin, nullptr);

  Digraph needs{graph.node_slots()};
  std::unordered_set<Symbol> read;
  for (const std::unique_ptr<Survey>& part : parts) {
    diags.merge(std::move(part->diags));
    needs.arcs.insert(needs.arcs.end(), part->needs.begin(), part->needs.end());
    read.merge(part->parameters);
  }
  report_cycles(needs, graph, diags);
  for (const Symbol name : graph.inputs.names()) {
    if (!read.contains(name)) graph.inputs.erase(name);
  }
}

}  // namespace mantus

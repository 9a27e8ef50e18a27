// The typed graph that runs through every pass. Copying it gives a target a graph of its own.
#pragma once

#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "compiler/model/adjacency.h"
#include "compiler/model/by_name.h"
#include "compiler/model/entity.h"
#include "compiler/support/symbol_table.h"

namespace mantus {

struct Input {
  Symbol name;
  PropertyDef definition;
  Origin origin;
  Value value;  ///< What the user supplied, or else the default. Always unset when sensitive.
  bool sensitive = false;
  /// Folded in, and not offered as a parameter: it was supplied, or `decide` needed it.
  mutable Mark pinned;
  mutable Mark decides;  ///< `decide` met it, with or without a value.
  Value left_out;        ///< The default that a sensitive one had, for finding its copies.
};

struct Output {
  Symbol name;
  Origin origin;
  std::string_view description;
  Value value;
};

/// A requirement that needs a target and has none.
struct OpenRequirement {
  NodeId node;
  Symbol name;
  Origin origin;
  Value assignment;  ///< As written; unset when the template does not mention the requirement.
  std::uint32_t edges = 0;  ///< How many edges of that name the node had. One more closes it.
  std::string_view reason;  ///< Why no node was chosen for it.
};

struct Workflow {
  Symbol name;
  Span span;
};

class Topology {
 public:
  using Edges = Adjacency::Range;

  /// The name has to be free.
  Node& add_node(Node node);
  Edge& add_edge(Edge edge);

  /// Ids of removed things stay valid. Removing a node removes its edges and frees its name;
  /// restoring it does not bring the edges back.
  void remove_node(NodeId id);
  void restore_node(NodeId id);
  void remove_edge(EdgeId id) { edges_[id].removed = true; }
  void restore_edge(EdgeId id) { edges_[id].removed = false; }

  /// Leave a node's name and type, and an edge's ends and labels, as they are: they are indexed.
  Node& operator[](NodeId id) { return nodes_[id]; }
  const Node& operator[](NodeId id) const { return nodes_[id]; }
  Edge& operator[](EdgeId id) { return edges_[id]; }
  const Edge& operator[](EdgeId id) const { return edges_[id]; }

  /// One more than the highest index so far, removed ones included.
  std::uint32_t node_slots() const { return nodes_.size(); }
  std::uint32_t edge_slots() const { return edges_.size(); }

  const Node* find_node(Symbol name) const {
    const std::uint32_t place = node_by_name_.get(name);
    return place == 0 ? nullptr : &nodes_[NodeId{place - 1}];
  }

  /// In the order in which they were added. Sort with `comes_before` where the order shows.
  std::vector<const Node*> nodes() const;
  std::vector<const Edge*> edges() const;
  std::vector<Symbol> node_names() const;
  /// Those of that type or a subtype, from the index, grouped by type.
  std::vector<const Node*> nodes_of(Symbol type_identity) const;
  /// Each type that a node has, or once had.
  const std::vector<const Type*>& node_types() const { return node_types_; }

  /// A label is a requirement's or a capability's name. The empty one matches every edge.
  Edges edges_from(NodeId node, Symbol label = {}) const {
    return {outgoing_, edges_, node, label};
  }
  Edges edges_to(NodeId node, Symbol label = {}) const { return {incoming_, edges_, node, label}; }
  /// The far end of the first such edge, or null.
  const Node* required_by(NodeId node, Symbol label) const;

  std::string_view description;
  Span span;
  SourceManager* sources = nullptr;  ///< For concealing what turns out to be a secret.
  ByName<Input> inputs;
  ByName<Output> outputs;
  ByName<Collective> groups;
  ByName<Collective> policies;
  ByName<Collective> relationship_templates;  ///< Only their values, for paths that find no edge.
  std::vector<OpenRequirement> open_requirements;
  std::vector<Workflow> workflows;
  std::vector<Value> undecided_counts;  ///< Each needs an input's value, and was taken to be 1.

 private:
  Store<Node> nodes_;
  Store<Edge> edges_;
  Adjacency outgoing_;
  Adjacency incoming_;
  SymbolTable<std::uint32_t> node_by_name_;  // One more than its index.
  std::unordered_map<const Type*, std::vector<NodeId>> nodes_by_type_;
  std::vector<const Type*> node_types_;
};

/// A group's members, or a policy's targets with its groups spelt out: distinct and sorted.
std::vector<const Node*> nodes_in(const Collective& collective, const Topology& topology);

/// The nodes that any policy of this type covers.
std::unordered_set<const Node*> targets_of(Symbol policy_type, const Topology& topology);

}  // namespace mantus

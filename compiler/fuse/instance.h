// One use of a template, for one abstract node. The functions at the end are its steps, in
// order. References to the node are redirected afterwards.
#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "compiler/fuse/wishes.h"
#include "compiler/match/match.h"

namespace mantus {

struct Instance {
  /// What stands in the graph for one of the template's nodes.
  struct Part {
    Symbol name;  ///< Empty when it was left out.
    std::optional<NodeId> node;
    bool is_outer = false;  ///< It has the `select` directive, and a requirement's target fills it.
  };
  struct Binding {
    const Input* input;
    Value value;  ///< Unset when nothing gives one.
  };

  Instance(Choice choice, Topology& graph, Diagnostics& diagnostics);
  /// The same, once it is fused, in a copy of the graph.
  Instance(const Instance& fused, Topology& graph, Diagnostics& diagnostics);

  const Topology& inner() const { return candidate->topology; }
  const SubstitutionMappings& mappings() const { return candidate->mappings; }

  /// One of the template's nodes, as its file has it.
  const Value& written(NodeId inner_node) const;

  /// A value of the template, in terms of the graph.
  Value translate(const Value& value);
  void translate(Entity& entity);
  /// Types and checks a value of `entity` that came from outside: the template was checked without
  /// it.
  void conform(Assignment& given, const Entity& entity) const;

  /// The node that one of the template's became, unless it was left out.
  Node* node_for(NodeId inner_node) const;
  /// The nodes that this instance added.
  std::vector<NodeId> nodes() const;
  /// The node that best stands for the whole: the one behind the first mapped capability, or else
  /// the first that no other requires. Null when the template is empty.
  Node* principal() const;
  /// The node behind the first mapped capability, or else the only one that is hosted on nothing
  /// and is no part of a server or a network. Null when that leaves a choice.
  Node* sole_resource() const;
  /// Those of `nodes()` that no other of them requires, or that require no other. Requirements
  /// that form a circle do not count.
  std::vector<NodeId> tops() const;
  std::vector<NodeId> bottoms() const;

  const Candidate* candidate;
  Node outer;  ///< The abstract node, as the candidate sees it.
  std::vector<NodeId> left_out;
  Topology& topology;
  Diagnostics& diags;
  const Step* step;
  std::vector<Binding> bindings;
  bool has_open_paths = false;            ///< Whether `bind_paths` has anything to do.
  std::vector<Entry> bound_outputs;       ///< Those that `bind_paths` had to translate.
  std::optional<NodeId> artifact_holder;  ///< It got the abstract node's artifacts.
  std::vector<Part> parts;                ///< By the template's node index.

 private:
  Node* behind_capability() const;
  Value translate_call(const Value& call);
  Value read_input(const Value& call);
};

/// Gives each input of the template the node's property, its own default, or nothing.
void bind_inputs(Instance& instance);

/// The bound values of the inputs that decided something when the template was resolved. Unset
/// when there is none; otherwise the template has to be resolved again with them.
Value deciding_inputs(Instance& instance);

/// Adds the template's nodes, edges, groups and policies, with what the node assigns across the
/// boundary. False after a report when it could not.
bool copy_contents(Instance& instance);

/// Gives the node's requirements to the inner nodes. `open` are those that have no target.
void move_requirements(Instance& instance, std::span<const OpenRequirement> open, Wishes& wishes);

/// Follows the paths that lead through a mapped requirement. This has to happen while their far
/// ends still have the types that the template was written against.
void bind_paths(Instance& instance);

/// Leads the edges that end at the node to the inner nodes, and removes it.
void move_dependents(Instance& instance);

}  // namespace mantus

// An aspect, read and type-checked: its inputs have their values and its expressions are compiled.
// It never changes afterwards, so all targets share it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "compiler/expr/expression.h"
#include "compiler/model/topology.h"

namespace mantus {

class Document;

/// Which graph an aspect works on: the template's, or the target's own resources.
enum class Phase : std::uint8_t { kTosca, kNative };

/// The nodes of a type for which a rule holds. Filters and checks each have one.
struct Selection {
  const Type* root = nullptr;  ///< Null: every node.
  Expression rule;
  Slot subject;  ///< `R`.
};

struct Filter {
  Symbol name;
  Span span;
  Selection selection;
  bool mandatory = false;
  Slot slot;  ///< Where expressions find its nodes.
  bool serves_actions = false;
  bool serves_checks = false;
};

struct Check {
  enum class Expect : std::uint8_t { kNone, kAll, kSome };
  Symbol name;
  Span span;
  Selection selection;
  Expect expect = Expect::kNone;
  bool mandatory = true;
  Expression message;
};

enum class ActionType : std::uint8_t {
  kCreate,
  kCreateAndConnect,
  kInterpose,
  kConnect,
  kDisconnect,
  kSet,
  kSetDefault,
  kAppend,
  kAdvise,
  kRemove,
  kAddPolicy,
  kAddInput,
  kAddOutput,
};

struct ForEach {
  Slot filter;
  Slot anchor;
  Expression
      partners;  ///< With it, the action repeats for each pair of an anchor and one of these.
  Slot partner;
};

struct Action {
  Symbol name;
  Span span;
  ActionType type = ActionType::kCreate;
  Value written;  ///< Its `args`.
  std::optional<ForEach> for_each;
  Expression controls;  ///< A map of the arguments that steer it: `name`, `node`, `from`, ...
  Expression body;      ///< A map of the others, which are TOSCA's own keys.
  const Type* node_type = nullptr;  ///< Of what it creates.
  std::vector<Operation> advice;    ///< What `advise` adds, without inputs and origin.
  Slot created;                     ///< Where its expressions find `created`.
  std::vector<Symbol> needs;        ///< Each `created.ACTION` that it reads.
  std::uint32_t level = 0;          ///< One more than the highest of those that it needs.
  bool walks_graph = false;         ///< Its own expressions follow edges or list nodes.
  bool always = false;              ///< It runs even when a mandatory filter selects nothing.

  bool creates_node() const { return type <= ActionType::kInterpose; }
};

struct Aspect {
  Symbol name;
  std::string path;
  Span span;
  std::string_view description;
  Phase phase = Phase::kTosca;
  const Document* document = nullptr;  ///< Its types, and behind them the template's.
  /// Every aspect that it comes after, directly or not.
  std::vector<Symbol> follows;

  Slot inputs_slot;
  Value inputs;  ///< A map of values. A sensitive one is a `get_input` of one of `secrets`.
  std::vector<Input> secrets;

  std::vector<Filter> filters;  ///< Each after those that it reads.
  std::vector<Action> actions;  ///< By level, and then by name.
  std::vector<Check> checks;

  /// What its actions, and the filters that serve them, may look at.
  Footprint footprint;
  std::vector<Symbol> named_nodes;  ///< The nodes that its actions name outright.

  bool comes_after(const Aspect& other) const {
    return std::ranges::find(follows, other.name) != follows.end();
  }
};

}  // namespace mantus

// The expressions and trees of mapping rules, and the frames that evaluate them.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "compiler/expr/evaluator.h"

namespace mantus {

/// Every scope starts with `target` and `unset`. Then comes `R`, `key` or the first argument.
inline constexpr Slot kUnsetSlot{1};
inline constexpr Slot kSubjectSlot{2};

/// An expression with the variables that it reads, so that a frame computes and binds only those.
struct Formula {
  Formula() = default;
  Formula(Expression compiled, const Declarations& names);
  explicit operator bool() const { return static_cast<bool>(expression); }

  Expression expression;
  std::vector<Slot> reads;
};

/// `[VAR, EXPRESSION]`.
struct Loop {
  explicit operator bool() const { return static_cast<bool>(over); }

  Slot variable;
  Formula over;
};

struct Tree {
  enum class Kind : std::uint8_t { kConstant, kFormula, kList, kMap, kCall, kNested };
  explicit operator bool() const { return kind != Kind::kConstant || constant.is_set(); }

  bool is_plain_map() const { return kind == Kind::kMap && !each && !condition; }

  Kind kind = Kind::kConstant;
  Value constant;
  Formula formula;
  std::vector<Tree> keys;  ///< Of a map. An unset one stands for `$merge`.
  std::vector<Tree> children;
  Loop each;
  Formula condition;
};

Formula compile_guard(const Value& source, const Declarations& names, Diagnostics& diags);
/// Declares the loop's variable in `names`.
Loop compile_loop(const Value& source, Declarations& names, Diagnostics& diags);
/// Text in it is text, with `${...}` parts.
Tree compile_template(const Value& source, const Declarations& names, Diagnostics& diags);
/// The same, except that a lone scalar is an expression.
Tree compile_definition(const Value& source, const Declarations& names, Diagnostics& diags);

/// A function such as `ref` evaluates another node's rule in the middle of an expression, so each
/// depth of such calls has an evaluator of its own.
class Evaluators {
 public:
  Evaluators(const Topology& topology, const TargetId& target, void* host, Diagnostics& diags)
      : topology_(topology), target_(target), host_(host), diags_(diags) {}

 private:
  friend class Frame;
  const Topology& topology_;
  TargetId target_;
  void* host_;
  Diagnostics& diags_;
  std::vector<std::unique_ptr<Evaluator>> by_depth_;
  // Stacks that all frames share, which spares each frame, list and map an allocation.
  std::vector<std::optional<Value>> variables_;
  std::vector<Value> items_;
  std::vector<Entry> entries_;
  std::size_t depth_ = 0;
  bool too_deep_ = false;
};

/// The variables of one use of a rule or a function. Only the newest frame may be used.
class Frame {
 public:
  /// `lets` have the slots that follow the subject's.
  Frame(Evaluators& evaluators, const Value& subject, std::span<const Tree> lets = {});
  ~Frame() { evaluators_.variables_.resize(base_); }
  Frame(const Frame&) = delete;
  Frame& operator=(const Frame&) = delete;

  void set(Slot slot, const Value& value);
  Value evaluate(const Formula& formula);
  Value evaluate(const Tree& tree);
  /// The empty condition holds. One that cannot be decided does not, after a report.
  bool holds(const Formula& condition) { return !condition || is_true(condition); }

  /// The entries of a tree that `is_plain_map`. Unlike its value, they leave nothing in the arena.
  std::vector<Entry> entries_of(const Tree& map);

  /// What a loop's variable takes: each node, item, or `{key, value}` of a map.
  std::vector<Value> items_of(const Loop& loop);

 private:
  template <typename Work>
  Value run(const Formula& formula, Work work);
  bool is_true(const Formula& condition);
  Value content_of(const Tree& tree);
  Value map_of(const Tree& tree);
  void push_entries(const Tree& tree);
  void push_items(const Tree& tree);
  Value take_items(std::size_t start, bool as_call);
  std::size_t place_of(Slot slot) const;
  std::optional<Value>& variable(Slot slot);

  Evaluators& evaluators_;
  std::span<const Tree> lets_;
  std::size_t base_;  // Where the subject lies among the shared variables.
};

}  // namespace mantus

// TML expressions, parsed and type-checked once. Aspects, mapping rules and `mantus.when` share
// them.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "compiler/model/types.h"

namespace mantus {

class Diagnostics;
class Evaluator;
struct Function;
struct Term;

/// What is known about a value before it is computed.
struct Shape {
  /// Integers count as floats here. Unset: it may be anything.
  Value::Kind kind = Value::Kind::kUnset;
  const Type* type = nullptr;  ///< For entities: each one is of this type, if it is known.
  /// For a map whose keys are known: those keys. Any other is an error.
  std::optional<std::span<const Symbol>> keys = std::nullopt;

  static Shape entities(const Type* type = nullptr) { return {Value::Kind::kEntities, type}; }
  static Shape record(const std::vector<Symbol>& keys);
};

/// A variable's place in an evaluator.
struct Slot {
  std::uint32_t index = 0;
  friend bool operator==(Slot, Slot) = default;
};

/// One call of a function, with its arguments evaluated. None is invalid.
struct Invocation {
  std::span<const Value> arguments;
  Evaluator& evaluator;
  const Term& term;

  const Function& function() const;
  /// Where the call is written. It costs time: ask only to report.
  Span span() const;
  /// Reports "the call's function `problem`" there, and gives an invalid value.
  Value fail(std::string_view problem, std::string advice) const;
};

struct Function {
  std::string_view name;
  std::uint8_t least_arguments = 0;
  std::uint8_t most_arguments = 0;
  Value::Kind result = Value::Kind::kUnset;
  /// Whether arguments go through `decide` first, and have to be known before deployment.
  bool decides = false;
  /// Whether the same arguments give the same result, so that one call can serve many nodes.
  bool pure = true;
  Value (*call)(const Invocation&) = nullptr;  ///< `Evaluator::host` leads to the caller's state.
  /// A letter for each argument, checked before the call; the last one repeats. `t` is constant
  /// text, `n` a number, `l` a list, `m` a map, `s` a set of entities, `e` exactly one, `v` one
  /// value of any kind, and `c` a collection or text. An unset argument makes the result unset
  /// without a call. Empty: the arguments arrive as they are, unset ones too.
  std::string_view takes = {};
};

/// The names that expressions may use, besides the built-in functions. `target` is always declared.
class Declarations {
 public:
  Declarations(const TypeScope& types, const SourceManager& sources);

  /// A constant keeps its value for an evaluator's whole life, as `inputs` and filters do. What
  /// depends on constants alone is computed once. A later declaration hides an earlier one.
  Slot add_constant(Symbol name, const Shape& shape) { return add({name, shape, true}); }
  Slot add_variable(Symbol name, const Shape& shape) { return add({name, shape, false}); }
  void add_functions(std::span<const Function> more) { functions.push_back(more); }

  struct Variable {
    Symbol name;
    Shape shape;
    bool constant = false;
  };
  static constexpr Slot kTarget{0};

  const TypeScope* types;
  const SourceManager* sources;
  /// Types beyond `types` whose labels and properties count as known, such as other aspects'.
  std::vector<const TypeScope*> other_types;
  /// False where types have no definitions, as a target's native types do: then any type, label and
  /// property is accepted, and types compare by name.
  bool checks_names = true;
  /// True for the built-in rules, whose labels and properties the tests have checked. Checking them
  /// again would build types that the template does not have.
  bool is_proven = false;
  std::vector<Variable> variables;
  std::vector<std::span<const Function>> functions;

 private:
  Slot add(const Variable& variable);
};

/// What an expression may look at, so that weaving can tell whether a change matters to it.
struct Footprint {
  std::vector<Symbol> node_types;  ///< Identities, from `nodes(TYPE)`.
  std::vector<Symbol> labels;      ///< The empty label stands for `_`.
  std::vector<Symbol> properties;  ///< Property, attribute and capability names.
  std::vector<Symbol> functions;
  std::vector<Slot> variables;
  /// Each `VARIABLE.KEY` that it reads, as in `created.hub`.
  std::vector<std::pair<Slot, Symbol>> keys;
};

/// A handle into the arena. One that failed to compile evaluates to an invalid value.
class Expression {
 public:
  /// Evaluates to an unset value.
  Expression() = default;
  explicit Expression(const Term* root) : root_(root) {}

  const Term* root() const { return root_; }
  explicit operator bool() const { return root_ != nullptr; }
  Span span() const;
  Shape shape() const;
  void add_footprint_to(Footprint& footprint) const;

 private:
  const Term* root_ = nullptr;
};

/// Compiles the text of a YAML scalar. An absent one gives the empty expression.
Expression compile_expression(const Value& source, const Declarations& names, Diagnostics& diags);

/// The same, and reports an expression that cannot be true or false.
Expression compile_condition(const Value& source, const Declarations& names, Diagnostics& diags);

enum class Interpolation : std::uint8_t {
  kValue,    ///< Text that is one `${e}` is the value of `e`. An unset part makes the whole unset.
  kMessage,  ///< Always a constant string: nodes show as their names, secrets as `<sensitive>`.
};

/// Compiles text that holds `${expression}` parts. `$${` is a literal `${`.
Expression compile_text(const Value& source, Interpolation mode, const Declarations& names,
                        Diagnostics& diags);

/// Compiles a YAML tree with holes. `hole` is asked about each value, outermost first, and gives
/// the expression that replaces it, or the empty one to go on inside it. A hole that comes out
/// unset is left out of its map or list, and so is a map or list of holes that this leaves empty.
Expression compile_tree(const Value& tree, const std::function<Expression(const Value&)>& hole);

/// The nodes of type `root` for which `rule` holds with the node in `R`, a variable of its own.
/// Either may be absent. This is a filter, and `{select: ...}`.
Expression compile_selection(const Value& root, const Value& rule, const Declarations& names,
                             Diagnostics& diags);

/// `s.prop` gives one value when all of the set's are equal, and otherwise their list. Where a list
/// is wanted, this makes it the list in both cases, and for an empty set. Others stay as they are.
Expression as_list(const Expression& expression);

/// An expression that reads a variable.
Expression variable_expression(Slot slot, const Declarations& names, Span span);

/// The type that `name` spells, of any kind that an entity can have. Reports an unknown one.
const Type* find_entity_type(const Value& name, const Declarations& names, Diagnostics& diags);

}  // namespace mantus

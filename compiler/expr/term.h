// A compiled expression: names are resolved, and the shorthands are gone. Private to this folder.
#pragma once

#include <limits>

#include "compiler/expr/expression.h"

namespace mantus {

enum class Op : std::uint8_t {
  kLiteral,   // `value`
  kVariable,  // Slot `index`.
  kLocal,     // The loop variable at depth `index`.
  kList,
  kMap,      // Keys and values alternate.
  kTree,     // The list or map `value`, with an operand for each item or entry.
  kText,     // Its operands, joined.
  kMessage,  // The same, for people.
  kMember,   // Reads `path`.
  kIndex,
  kStep,   // Along the label `name`.
  kNodes,  // These three have a type's identity in `name`.
  kIs,
  kOf,
  kFilter,  // These four bind the loop variable `index` for their second operand.
  kExists,
  kAll,
  kEach,
  kHas,
  kCoalesce,
  kCall,
  kNot,
  kAnd,
  kOr,
  kConditional,
  kEqual,
  kNotEqual,
  kLess,
  kLessOrEqual,
  kGreater,
  kGreaterOrEqual,
  kIn,
  kSearch,
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,
  kRemainder,
  kNegate,
};

/// What the place of `s.prop` needs, when `s` is a set.
enum class Want : std::uint8_t {
  kAny,    ///< One value if all are equal, and otherwise the list.
  kOne,    ///< One value, or an error.
  kList,   ///< The list. Values that are lists give their items.
  kEvery,  ///< Only whether each member has it, for `has`.
};

/// It lives in the arena, and so does all that it points to.
struct Term {
  static constexpr std::uint32_t kClosed = std::numeric_limits<std::uint32_t>::max();

  Op op = Op::kLiteral;
  Want want = Want::kAny;
  bool remembered = false;  ///< It reads no variable, and is worth computing only once.
  bool plural = false;      ///< A set by nature, even when it has one member.
  bool lenient = false;     ///< Unset is an answer here, as in `has`.
  bool forward = true;
  bool repeats = false;  ///< `[*]` or `<*>`.
  bool masked = false;   ///< A read of something named like a secret, within a message.
  std::uint32_t index = 0;
  /// The outermost variable that it reads: 0 for the caller's, and one more than its depth for a
  /// loop's.
  std::uint32_t reach = kClosed;
  Symbol name;
  std::span<const Symbol> path;
  std::span<const Term* const> operands;
  Value value;
  const Function* function = nullptr;

  Shape shape;
  /// What its members probably are. Most names are found there, without building any other type.
  const Type* likely = nullptr;

  Value source;  ///< The YAML scalar, of whose text `text` is a part.
  std::string_view text;
  const SourceManager* sources = nullptr;

  const Term& operand(std::size_t place) const { return *operands[place]; }
  bool is_invalid() const { return op == Op::kLiteral && value.is_invalid(); }
  Span span_of(std::string_view part) const {
    return sources == nullptr ? source.span() : sources->narrow(source.span(), source.text(), part);
  }
  Span span() const { return span_of(text); }

  /// Of a term and its copies, only one may gain operands.
  void add_operand(const Term* part);
  void add_operand(const Term& part) { add_operand(part.kept()); }
  void replace_operand(std::size_t place, const Term& part);
  /// Call it last: it decides whether the result is remembered.
  const Term* kept() const;
  /// Tells the reads that give this term's value what is needed of them.
  void set_want(Want wanted);
};

}  // namespace mantus

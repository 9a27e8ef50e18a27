// Turns the syntax of one YAML scalar into terms, and reports what cannot work on any graph.
#pragma once

#include "compiler/expr/term.h"
#include "grammar/expression_syntax.h"

namespace mantus {

/// A term that failed is an invalid literal, and nothing more is reported about what holds it.
class Checker {
 public:
  Checker(const Value& source, const Declarations& names, Diagnostics& diags)
      : source_(source), names_(names), diags_(diags) {}

  /// Parses and checks the start of `text`, a part of the source, and takes that off.
  Term read(std::string_view& text, ExpressionEnd end);

  /// Declares the variable of a loop over `collection`, for all that is read from now on.
  void enter_loop(Symbol variable, const Term& collection);
  /// Makes reads of what is named like a password count as secret.
  void mask_secrets() { masks_secrets_ = true; }

  Term start(Op op, std::string_view text, Value::Kind kind = Value::Kind::kUnset) const;
  Term literal(const Value& value, std::string_view text) const;
  Term variable(Slot slot, std::string_view text) const;
  Term all_of_type(const Type& type, std::string_view text) const;
  /// Ends the innermost loop.
  Term loop(Op op, std::string_view text, const Term& collection, const Term& body);
  Term as_condition(Term term);

 private:
  struct Local {
    Symbol name;
    Shape shape;
    const Type* likely;
  };

  Term check(const Syntax& syntax);
  Term check(const Syntax& syntax, Want want);
  Term number(const Syntax& syntax);
  Term name(const Syntax& syntax);
  Term collection(const Syntax& syntax);
  Term member(const Syntax& syntax, Term owner, std::string_view token);
  Term step(const Syntax& syntax);
  Term index(const Syntax& syntax);
  Term type_test(Op op, const Syntax& syntax);
  Term conditional(const Syntax& syntax);

  // In checker_operators.cpp.
  Term unary(const Syntax& syntax);
  Term binary(const Syntax& syntax);
  Term comparison(Op op, const Syntax& syntax);
  Term search(const Syntax& syntax);
  Term arithmetic(Op op, const Syntax& syntax);

  // In checker_calls.cpp.
  Term call(const Syntax& syntax);
  Term loop_call(Op op, const Syntax& syntax);
  Term presence_call(Op op, const Syntax& syntax);
  Term function_call(const Function& function, const Syntax& syntax);
  bool has_arguments(const Syntax& syntax, std::size_t least, std::size_t most);

  const Type* type_named_by(const Syntax& syntax);
  Term invalid() const { return literal(Value::invalid(), source_.text()); }
  /// `term` itself, or the invalid term if an operand is.
  Term finish(const Term& term) const;
  /// `term` itself, or the invalid term after a report when it cannot be of one of `kinds`.
  Term expect(const Term& term, std::initializer_list<Value::Kind> kinds, std::string_view wanted);
  Span span_of(std::string_view part) const { return start(Op::kLiteral, part).span(); }

  Value source_;
  const Declarations& names_;
  Diagnostics& diags_;
  std::vector<Local> locals_;
  bool masks_secrets_ = false;
};

}  // namespace mantus

#include <algorithm>

#include "compiler/expr/checker.h"
#include "compiler/expr/faults.h"
#include "compiler/model/pattern.h"

namespace mantus {
namespace {

using Kind = Value::Kind;

constexpr std::pair<std::string_view, Op> kOperators[] = {
    {"&&", Op::kAnd},     {"||", Op::kOr},
    {"==", Op::kEqual},   {"!=", Op::kNotEqual},
    {"<", Op::kLess},     {"<=", Op::kLessOrEqual},
    {">", Op::kGreater},  {">=", Op::kGreaterOrEqual},
    {"in", Op::kIn},      {"=~", Op::kSearch},
    {"+", Op::kAdd},      {"-", Op::kSubtract},
    {"*", Op::kMultiply}, {"/", Op::kDivide},
    {"%", Op::kRemainder}};

bool is_collection(Kind kind) { return kind == Kind::kList || kind == Kind::kEntities; }

Kind result_kind(Op op, Kind left, Kind right) {
  if (op == Op::kAdd && (left == Kind::kString || right == Kind::kString)) return Kind::kString;
  if (left != right) return Kind::kUnset;
  return op == Op::kDivide ? Kind::kFloat : left;
}

}  // namespace

Term Checker::unary(const Syntax& syntax) {
  const bool is_not = syntax.token == "!";
  Term term = start(is_not ? Op::kNot : Op::kNegate, syntax.text);
  Term operand = check(syntax.parts[0], Want::kOne);
  term.shape.kind = is_not ? Kind::kBoolean : operand.shape.kind;
  term.add_operand(is_not ? as_condition(operand)
                          : expect(operand, {Kind::kFloat, Kind::kQuantity}, "a number"));
  return finish(term);
}

Term Checker::binary(const Syntax& syntax) {
  const Op op =
      std::ranges::find(kOperators, syntax.token, &std::pair<std::string_view, Op>::first)->second;
  if (op == Op::kSearch) return search(syntax);
  if (op >= Op::kAdd) return arithmetic(op, syntax);
  if (op >= Op::kEqual) return comparison(op, syntax);
  Term term = start(op, syntax.text, Kind::kBoolean);
  for (const Syntax& part : syntax.parts) term.add_operand(as_condition(check(part)));
  return finish(term);
}

Term Checker::comparison(Op op, const Syntax& syntax) {
  Term left = check(syntax.parts[0]);
  Term right = check(syntax.parts[1]);
  const Kind a = left.shape.kind;
  const Kind b = right.shape.kind;
  const Want want =
      op != Op::kIn && (a == Kind::kList || b == Kind::kList) ? Want::kList : Want::kOne;
  left.set_want(want);
  right.set_want(op == Op::kIn ? Want::kList : want);
  if (op == Op::kIn) {
    right = expect(right, {Kind::kList, Kind::kMap, Kind::kEntities, Kind::kString},
                   "a list, a map, a set or a string");
  } else if (a != Kind::kUnset && b != Kind::kUnset && a != b) {
    diags_.report(kMismatch, span_of(syntax.text), "compare", kind_name(a), kind_name(b))
        .help(mismatch_advice(a, b));
    return invalid();
  } else if (op >= Op::kLess) {
    left = expect(left, {Kind::kFloat, Kind::kQuantity, Kind::kString}, "a number or a string");
  }
  Term term = start(op, syntax.text, Kind::kBoolean);
  term.add_operand(left);
  term.add_operand(right);
  return finish(term);
}

Term Checker::search(const Syntax& syntax) {
  Term term = start(Op::kSearch, syntax.text, Kind::kBoolean);
  for (const Syntax& part : syntax.parts)
    term.add_operand(expect(check(part, Want::kOne), {Kind::kString}, "a string"));
  const Term& pattern = term.operand(1);
  if (pattern.op == Op::kLiteral && pattern.value.is_string()) {
    const std::string fault = pattern_fault(pattern.value.text());
    if (!fault.empty()) {
      diags_.report(kBadPattern, pattern.span(), fault).help(std::string(kPatternAdvice));
      return invalid();
    }
  }
  return finish(term);
}

Term Checker::arithmetic(Op op, const Syntax& syntax) {
  Term left = check(syntax.parts[0]);
  Term right = check(syntax.parts[1]);
  const Kind a = left.shape.kind;
  const Kind b = right.shape.kind;
  Term term = start(op, syntax.text, result_kind(op, a, b));
  term.plural = term.shape.kind == Kind::kEntities;
  for (Term* side : {&left, &right}) {
    side->set_want(is_collection(a) || is_collection(b) ? Want::kList : Want::kOne);
    if (op > Op::kSubtract) *side = expect(*side, {Kind::kFloat, Kind::kQuantity}, "a number");
    term.add_operand(*side);
  }
  return finish(term);
}

}  // namespace mantus

#include "compiler/expr/interpreter.h"

#include <algorithm>
#include <boost/container/small_vector.hpp>

#include "compiler/expr/builtins.h"
#include "compiler/expr/faults.h"
#include "compiler/model/fold.h"

namespace mantus {
namespace {

using Kind = Value::Kind;

constexpr Error<std::string_view> kUnsetOperand{"unset-value", "'{}' has no value to compare"};
constexpr Error<std::string_view, std::size_t> kNotOneNode{
    "not-one-value", "'{}' has {} members, but exactly one is needed here"};
constexpr Error<std::string_view, std::string_view> kCallFailed{"bad-argument", "'{}' {}"};

bool is_there(const Value& value) {
  return value.is_entities() ? !value.members().empty() : value.is_present();
}

Value from_truth(std::optional<bool> truth) {
  return truth ? Value::boolean(*truth) : Value::invalid();
}

}  // namespace

const Function& Invocation::function() const { return *term.function; }

Span Invocation::span() const { return term.span(); }

Value Invocation::fail(std::string_view problem, std::string advice) const {
  evaluator.diags().report(kCallFailed, span(), term.name.text(), problem).help(std::move(advice));
  return Value::invalid();
}

Interpreter::Binding::Binding(Interpreter& interpreter, const Term& loop)
    : locals_(interpreter.state_.locals_), depth_(loop.index) {
  if (locals_.size() <= depth_) locals_.resize(depth_ + 1);
  old_ = locals_[depth_];
}

Value Interpreter::recall(const Term& term) {
  const auto found = state_.remembered_.find(&term);
  if (found != state_.remembered_.end()) return found->second;
  const Value value = compute(term);
  state_.remembered_[&term] = value;
  return value;
}

Value Interpreter::compute(const Term& term) {
  switch (term.op) {
    case Op::kLiteral:
    case Op::kVariable: return run(term);
    case Op::kLocal: return state_.locals_[term.index];
    case Op::kList: return list(term);
    case Op::kMap: return map(term);
    case Op::kTree: return tree(term);
    case Op::kText: return text(term);
    case Op::kMessage: return message(term);
    case Op::kMember: return read(term);
    case Op::kIndex: return index(term);
    case Op::kStep:
    case Op::kOf: return walk(term);
    case Op::kNodes: return all_of_type(term);
    case Op::kIs: return type_test(term);
    case Op::kFilter:
    case Op::kExists:
    case Op::kAll:
    case Op::kEach: return loop(term);
    case Op::kHas: {
      const Value value = run(term.operand(0));
      return value.is_invalid() ? value : Value::boolean(is_there(value));
    }
    case Op::kCoalesce: return coalesce(term);
    case Op::kCall: return call(term);
    case Op::kNot: {
      const std::optional<bool> truth = test(term.operand(0));
      return truth ? Value::boolean(!*truth) : Value::invalid();
    }
    case Op::kAnd:
    case Op::kOr: return connective(term);
    case Op::kConditional: {
      const std::optional<bool> truth = test(term.operand(0));
      return truth ? run(term.operand(*truth ? 1 : 2)) : Value::invalid();
    }
    case Op::kIn: return membership(term);
    case Op::kSearch: return search(term);
    default: return term.op >= Op::kAdd ? arithmetic(term) : comparison(term);
  }
}

Value Interpreter::make_known(const Value& value, const Term& term) {
  if (!value.is_symbolic()) return value;
  Value decided = decide(value, topology(), diags());
  if (decided.is_symbolic()) {
    report_undecided(decided, term.span(), fmt::format("'{}'", term.text), diags());
    return Value::invalid();
  }
  if (value.is_sensitive()) decided = decided.as_sensitive();

  return decided;
}

Value Interpreter::known(const Term& term) {
  Value value = run(term);
  if (value.is_symbolic()) {
    value = make_known(value, term);
    if (term.remembered) state_.remembered_[&term] = value;
  }
  return value;
}

Value Interpreter::comparable(const Term& term) {
  const Value value = known(term);
  if (value.is_set()) return value;
  diags()
      .report(kUnsetOperand, term.span(), term.text)
      .help(fmt::format("guard it: has({}) && ...", term.text));
  return Value::invalid();
}

Value Interpreter::wrong_kind(const Term& term, const Value& value, std::string_view wanted) {
  if (!value.is_invalid())
    diags().report(kWrongKind, term.span(), term.text, kind_name(value.kind()), wanted);
  return Value::invalid();
}

std::optional<bool> Interpreter::test(const Term& term) {
  const Value value = known(term);
  if (value.is(Kind::kBoolean)) return value.is_true();
  if (value.is_entities() || !value.is_present()) return is_there(value);
  if (!value.is_invalid()) {
    diags()
        .report(kWrongKind, term.span(), term.text, kind_name(value.kind()), "a condition")
        .help(std::string(kConditionAdvice));
  }
  return std::nullopt;
}

Value Interpreter::connective(const Term& term) {
  const bool goes_on = term.op == Op::kAnd;
  for (const auto& operand : term.operands) {
    const std::optional<bool> truth = test(*operand);
    if (truth != goes_on) return from_truth(truth);
  }
  return Value::boolean(goes_on);
}

Value Interpreter::coalesce(const Term& term) {
  Value value;
  for (const auto& operand : term.operands) {
    value = run(*operand);
    if (is_there(value)) break;
  }
  return value;
}

Value Interpreter::argument(const Term& term, char letter, bool decides) {
  Value value = decides ? known(term) : run(term);
  if (letter == '\0' || value.is_invalid() || !value.is_set()) return value;
  if (letter == 'e' && value.members().size() == 1) return value;
  if (value.is_call() && !parameter_takes(letter, Kind::kCall)) value = make_known(value, term);
  if (!parameter_takes(letter, value.kind()))
    return value.is_present() ? wrong_kind(term, value, parameter_name(letter)) : Value();
  if (letter == 'l' && value.is_entities()) {
    const std::size_t base = state_.items_.size();
    for (const Entity* member : value.members()) state_.items_.push_back(Value::entity(*member));
    return take_items(base);
  }
  if (letter == 's' || letter == 'e') value = as_set(value, term);
  if (letter != 'e' || value.is_invalid() || value.members().size() == 1) return value;
  if (value.members().empty() && state_.options_.allows_unset) return {};
  diags()
      .report(kNotOneNode, term.span(), term.text, value.members().size())
      .help("pick one with [0], or go through them with map(x, ...)");
  return Value::invalid();
}

Value Interpreter::call(const Term& term) {
  // Not on the shared stack: a function may evaluate more, which would move its arguments.
  boost::container::small_vector<Value, 4> arguments;
  const Function& function = *term.function;
  const bool is_typed = !function.takes.empty();
  bool sensitive = false;
  for (std::size_t i = 0; i < term.operands.size(); ++i) {
    const Term& operand = term.operand(i);
    const Value value = is_typed || function.decides
                            ? argument(operand, parameter_letter(function, i), function.decides)
                            : run(operand);
    arguments.push_back(value);
    if (value.is_invalid() || (is_typed && !value.is_set())) return value;
    sensitive = sensitive || value.is_sensitive();
  }
  const Value result = function.call({{arguments.data(), arguments.size()}, state_, term});
  // A list or map already tells by its parts whether it holds a secret.
  return sensitive && is_typed && (result.is_scalar() || result.is_call()) ? result.as_sensitive()
                                                                           : result;
}

}  // namespace mantus

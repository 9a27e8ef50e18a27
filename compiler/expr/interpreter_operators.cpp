// Comparison, membership and arithmetic.
#include <algorithm>
#include <cmath>

#include "compiler/expr/faults.h"
#include "compiler/expr/interpreter.h"
#include "compiler/model/calls.h"
#include "compiler/model/functions.h"
#include "compiler/model/pattern.h"
#include "compiler/value/compare.h"
#include "compiler/value/edit.h"
#include "compiler/value/units.h"

namespace mantus {
namespace {

using Kind = Value::Kind;

constexpr Error<std::string_view, std::string_view> kArithmetic{"bad-arithmetic", "'{}' {}"};
constexpr std::size_t kShortList = 16;

bool is_amount(const Value& value) { return value.is_number() || value.is(Kind::kQuantity); }

bool can_be_equal(const Value& a, const Value& b) {
  if (a.is_null() || b.is_null() || a.is(Kind::kVersion) || b.is(Kind::kVersion)) return true;
  return (a.is_number() && b.is_number()) ||
         (a.kind() == b.kind() && dimension_of(a) == dimension_of(b));
}

Value report_mismatch(const Term& term, std::string_view verb, const Value& a, const Value& b,
                      Diagnostics& diags) {
  diags.report(kMismatch, term.span(), verb, kind_name(a.kind()), kind_name(b.kind()))
      .help(mismatch_advice(a.kind(), b.kind()));
  return Value::invalid();
}

// Unset when the result is too large. A division that leaves a rest gives a float.
Value on_integers(Op op, std::int64_t a, std::int64_t b) {
  std::int64_t result = 0;
  bool overflows = false;
  if (op == Op::kAdd) {
    overflows = __builtin_add_overflow(a, b, &result);
  } else if (op == Op::kSubtract) {
    overflows = __builtin_sub_overflow(a, b, &result);
  } else if (op == Op::kMultiply || (op == Op::kDivide && b == -1)) {
    overflows = __builtin_mul_overflow(a, b, &result);
  } else if (op == Op::kRemainder) {
    result = b == -1 ? 0 : a % b;
  } else if (a % b != 0) {
    return Value::real(static_cast<double>(a) / static_cast<double>(b));
  } else {
    result = a / b;
  }
  return overflows ? Value() : Value::integer(result);
}

double on_floats(Op op, double a, double b) {
  switch (op) {
    case Op::kAdd: return a + b;
    case Op::kSubtract: return a - b;
    case Op::kMultiply: return a * b;
    case Op::kDivide: return a / b;
    default: return std::fmod(a, b);
  }
}

// Nothing when the two dimensions do not go together.
std::optional<Symbol> result_dimension(Op op, Symbol a, Symbol b) {
  if (op == Op::kMultiply && (a.empty() || b.empty())) return a.empty() ? b : a;
  if (op == Op::kDivide && b.empty()) return a;
  if (op == Op::kMultiply || a != b) return std::nullopt;
  return op == Op::kDivide ? Symbol() : a;
}

Value on_amounts(Op op, const Value& a, const Value& b, const Term& term, Diagnostics& diags) {
  const std::optional<Symbol> dimension = result_dimension(op, dimension_of(a), dimension_of(b));
  if (!is_amount(a) || !is_amount(b) || !dimension)
    return report_mismatch(term, "calculate with", a, b, diags);
  if ((op == Op::kDivide || op == Op::kRemainder) && b.as_number() == 0) {
    diags.report(kArithmetic, term.span(), term.text, "divides by zero")
        .help("test the divisor first, with ?:");
    return Value::invalid();
  }
  Value result;
  if (a.is(Kind::kInteger) && b.is(Kind::kInteger)) {
    result = on_integers(op, a.as_integer(), b.as_integer());
  } else if (const double amount = on_floats(op, a.as_number(), b.as_number());
             std::isfinite(amount)) {
    constexpr double kExactLimit = 9e15;
    const bool is_count =
        a.is(Kind::kQuantity) && amount == std::floor(amount) && std::abs(amount) < kExactLimit;
    result = !dimension->empty() ? make_quantity(amount, *dimension)
             : is_count          ? Value::integer(static_cast<std::int64_t>(amount))
                                 : Value::real(amount);
  }
  if (result.is_set()) return a.is_sensitive() || b.is_sensitive() ? result.as_sensitive() : result;
  diags.report(kArithmetic, term.span(), term.text, "is too large").help("use smaller numbers");
  return Value::invalid();
}

Value on_sets(Op op, const Value& a, const Value& b) {
  std::vector<const Entity*> result;
  if (op == Op::kAdd) {
    std::ranges::set_union(a.members(), b.members(), std::back_inserter(result), comes_before);
  } else {
    std::ranges::copy_if(a.members(), std::back_inserter(result),
                         [&](const Entity* member) { return !set_holds(b, member); });
  }
  return Value::entities(result);
}

Value on_lists(Op op, const Value& a, const Value& b) {
  std::vector<Value> result(a.items().begin(), a.items().end());
  if (op == Op::kAdd) {
    result.insert(result.end(), b.items().begin(), b.items().end());
  } else {
    std::erase_if(result,
                  [&](const Value& item) { return std::ranges::count(b.items(), item) != 0; });
  }
  return Value::list(result);
}

}  // namespace

Value Interpreter::comparison(const Term& term) {
  const Value a = comparable(term.operand(0));
  const Value b = a.is_invalid() ? a : comparable(term.operand(1));
  if (b.is_invalid()) return b;
  if (term.op == Op::kEqual || term.op == Op::kNotEqual) {
    if (!can_be_equal(a, b)) return report_mismatch(term, "compare", a, b, diags());
    return Value::boolean((a == b) == (term.op == Op::kEqual));
  }
  const std::partial_ordering order = compare(a, b);
  if (order == std::partial_ordering::unordered)
    return report_mismatch(term, "order", a, b, diags());
  if (order == 0)
    return Value::boolean(term.op == Op::kLessOrEqual || term.op == Op::kGreaterOrEqual);
  return Value::boolean((order < 0) == (term.op == Op::kLess || term.op == Op::kLessOrEqual));
}

bool Interpreter::list_holds(const Value& list, const Value& item, bool worth_an_index) {
  const std::span<const Value> items = list.items();
  if (worth_an_index && items.size() > kShortList && item.is_string()) {
    const auto [place, is_new] = state_.string_sets_.try_emplace(items.data());
    if (is_new && std::ranges::all_of(items, &Value::is_string)) {
      for (const Value& each : items) place->second.insert(each.text());
    }
    if (!place->second.empty()) return place->second.contains(item.text());
  }
  return std::ranges::find(items, item) != items.end();
}

Value Interpreter::membership(const Term& term) {
  const Term& right = term.operand(1);
  const Value item = comparable(term.operand(0));
  if (item.is_invalid()) return item;
  Value whole = run(right);
  // A map's keys are known even when its values are not.
  if (!whole.is_map() && whole.is_symbolic()) whole = known(right);
  if (item.is_entities()) whole = as_set(whole, right);
  if (whole.is_invalid()) return whole;
  if (!whole.is_present()) return Value::boolean(false);
  if (whole.is_list()) return Value::boolean(list_holds(whole, item, right.reach == Term::kClosed));
  if (item.is_entities()) {
    return Value::boolean(std::ranges::any_of(
        item.members(), [&](const Entity* member) { return set_holds(whole, member); }));
  }
  if (whole.is_map() && item.is_scalar()) return Value::boolean(whole[item.text()].is_set());
  if (whole.is_string() && item.is_string())
    return Value::boolean(whole.text().find(item.text()) != std::string_view::npos);
  return report_mismatch(term, "use 'in' on", item, whole, diags());
}

Value Interpreter::search(const Term& term) {
  const Value subject = comparable(term.operand(0));
  if (!subject.is_scalar()) return wrong_kind(term.operand(0), subject, "a string");
  const Value source = comparable(term.operand(1));
  if (!source.is_scalar()) return wrong_kind(term.operand(1), source, "a string");
  const std::string fault = pattern_fault(source.text());
  if (fault.empty()) return Value::boolean(pattern_finds(source.text(), subject.text()));
  diags()
      .report(kBadPattern, term.operand(1).span(), source.is_sensitive() ? "<sensitive>" : fault)
      .help(std::string(kPatternAdvice));
  return Value::invalid();
}

std::optional<Primitive> Interpreter::input_primitive(const Value& value) const {
  if (!value.is_call(calls::kGetInput) || value.arguments().size() != 1) return std::nullopt;
  const Input* input = topology().inputs.find(value.arguments().front().symbol());
  const Type* type = input != nullptr ? input->definition.schema.type : nullptr;
  return type != nullptr ? std::optional(type->primitive) : std::nullopt;
}

// Whether `+` can join it as text at deploy time, with no need to know it now.
bool Interpreter::is_deferred_text(const Value& value) const {
  if (!value.is_call(calls::kGetInput)) return value.is_call();
  // An aspect's secret joins the graph's inputs only once an action has been evaluated.
  const std::optional<Primitive> primitive = input_primitive(value);
  return primitive ? primitive == Primitive::kString : value.is_sensitive();
}

Value Interpreter::arithmetic(const Term& term) {
  const bool negates = term.op == Op::kNegate;
  const Op op = negates ? Op::kMultiply : term.op;
  Value a = run(term.operand(0));
  Value b = negates ? Value::scalar(Kind::kInteger, "-1") : run(term.operand(1));
  if (a.is_invalid() || b.is_invalid()) return Value::invalid();
  if (op == Op::kAdd) {
    const auto is_piece = [](const Value& value) { return value.is_scalar() || value.is_call(); };
    const bool is_text =
        a.is_string() || b.is_string() || (is_deferred_text(a) && is_deferred_text(b));
    if (is_text && is_piece(a) && is_piece(b)) return concatenate(std::array{a, b});
  }
  if (op != Op::kAdd || a.is_call()) a = make_known(a, term.operand(0));
  if (!negates && (op != Op::kAdd || b.is_call())) b = make_known(b, term.operand(1));
  if (a.is_invalid() || b.is_invalid()) return Value::invalid();
  if (!a.is_set() || !b.is_set()) {
    // An unset list or map adds nothing; any other unset operand makes the result unset.
    const Value& other = a.is_set() ? a : b;
    const bool stays =
        !other.is_scalar() && (op == Op::kAdd || (op == Op::kSubtract && a.is_set()));
    return stays ? other : Value();
  }
  if (op == Op::kAdd || op == Op::kSubtract) {
    if (a.is_entities() && b.is_entities()) return on_sets(op, a, b);
    if (a.is_list() && b.is_list()) return on_lists(op, a, b);
    if (a.is_map() && b.is_map() && op == Op::kAdd) return merge_maps(a, b);
  }
  return on_amounts(op, a, b, term, diags());
}

}  // namespace mantus

#include <algorithm>

#include "compiler/expr/builtins.h"
#include "compiler/expr/checker.h"
#include "compiler/expr/faults.h"

namespace mantus {
namespace {

using Kind = Value::Kind;

constexpr Error<std::string_view> kUnknownFunction{"unknown-function", "there is no function '{}'"};
constexpr Error<std::string_view, std::string, std::size_t> kArgumentCount{
    "argument-count", "'{}' takes {}, but has {}"};
constexpr Error<std::string_view> kLoopVariable{"expression-syntax",
                                                "'{}' needs a variable's name here"};

// What looks like a function, but does not evaluate its arguments first.
constexpr std::pair<std::string_view, Op> kForms[] = {
    {"filter", Op::kFilter}, {"exists", Op::kExists},
    {"all", Op::kAll},       {"map", Op::kEach},
    {"of", Op::kOf},         {"nodes", Op::kNodes},
    {"has", Op::kHas},       {"coalesce", Op::kCoalesce}};

const Function* find_in(std::span<const std::span<const Function>> families,
                        std::string_view name) {
  for (const std::span<const Function> family : families) {
    const auto found = std::ranges::find(family, name, &Function::name);
    if (found != family.end()) return &*found;
  }
  return nullptr;
}

const Function* find_function(std::string_view name, const Declarations& names) {
  const Function* declared = find_in(names.functions, name);
  return declared != nullptr ? declared : find_in(builtin_functions(), name);
}

std::vector<Symbol> function_names(const Declarations& names) {
  std::vector<Symbol> all;
  for (const auto& form : kForms) all.emplace_back(form.first);
  const auto add = [&](std::span<const Function> family) {
    for (const Function& function : family) all.emplace_back(function.name);
  };
  std::ranges::for_each(names.functions, add);
  std::ranges::for_each(builtin_functions(), add);
  return all;
}

// `has(a.b[0].c)` is false, and no error, wherever the chain breaks.
void make_lenient(Term& term) {
  if (term.op != Op::kMember && term.op != Op::kIndex) return;
  term.lenient = true;
  Term owner = term.operand(0);
  make_lenient(owner);
  term.replace_operand(0, owner);
}

}  // namespace

bool Checker::has_arguments(const Syntax& syntax, std::size_t least, std::size_t most) {
  const std::size_t count = syntax.parts.size();
  if (count >= least && count <= most) return true;
  const std::size_t bound = count < least ? least : most;
  const std::string_view limit = count < least ? "at least " : "at most ";
  diags_
      .report(
          kArgumentCount, span_of(syntax.token), syntax.token,
          fmt::format("{}{} argument{}", least == most ? "" : limit, bound, bound == 1 ? "" : "s"),
          count)
      .help("what stands before the dot counts as the first");
  return false;
}

Term Checker::call(const Syntax& syntax) {
  const auto* form =
      std::ranges::find(kForms, syntax.token, &std::pair<std::string_view, Op>::first);
  if (form == std::end(kForms)) {
    if (const Function* function = find_function(syntax.token, names_))
      return function_call(*function, syntax);
    diags_.report(kUnknownFunction, span_of(syntax.token), syntax.token).suggest(syntax.token, [&] {
      return function_names(names_);
    });
    return invalid();
  }
  const Op op = form->second;
  if (op == Op::kHas || op == Op::kCoalesce) return presence_call(op, syntax);
  if (op == Op::kOf) return has_arguments(syntax, 2, 2) ? type_test(op, syntax) : invalid();
  if (op != Op::kNodes) return loop_call(op, syntax);
  const Type* type = has_arguments(syntax, 1, 1) ? type_named_by(syntax.parts[0]) : nullptr;
  return type != nullptr ? all_of_type(*type, syntax.text) : invalid();
}

void Checker::enter_loop(Symbol variable, const Term& collection) {
  const bool of_entities = collection.shape.kind == Kind::kEntities;
  locals_.push_back({variable, of_entities ? collection.shape : Shape(), collection.likely});
}

Term Checker::loop(Op op, std::string_view text, const Term& collection, const Term& body) {
  locals_.pop_back();
  Term term = start(op, text, op == Op::kEach ? Kind::kList : Kind::kBoolean);
  term.index = static_cast<std::uint32_t>(locals_.size());
  if (op == Op::kFilter) {
    term.shape = collection.shape.kind == Kind::kEntities ? collection.shape : Shape();
    term.likely = collection.likely;
    term.plural = true;
  }
  term.add_operand(collection);
  term.add_operand(op == Op::kEach ? body : as_condition(body));
  if (term.reach > term.index) term.reach = Term::kClosed;
  return finish(term);
}

Term Checker::loop_call(Op op, const Syntax& syntax) {
  if (!has_arguments(syntax, 3, 3)) return invalid();
  const Syntax& variable = syntax.parts[1];
  if (variable.kind != Syntax::Kind::kName) {
    diags_.report(kLoopVariable, span_of(variable.text), syntax.token)
        .help(fmt::format("write {}(x, ...), and use x in the rest", syntax.token));
    return invalid();
  }
  Term collection = expect(check(syntax.parts[0], Want::kList),
                           {Kind::kEntities, Kind::kList, Kind::kMap}, "a set, a list or a map");
  enter_loop(Symbol(variable.token), collection);
  Term body = check(syntax.parts[2]);
  return loop(op, syntax.text, collection, body);
}

Term Checker::presence_call(Op op, const Syntax& syntax) {
  const bool is_has = op == Op::kHas;
  if (!has_arguments(syntax, is_has ? 1 : 2, is_has ? 1 : kMostArguments)) return invalid();
  Term term = start(op, syntax.text, is_has ? Kind::kBoolean : Kind::kUnset);
  for (const Syntax& part : syntax.parts) {
    Term operand = check(part, is_has ? Want::kEvery : Want::kAny);
    if (is_has || &part != &syntax.parts.back()) make_lenient(operand);
    term.add_operand(operand);
  }
  return finish(term);
}

Term Checker::function_call(const Function& function, const Syntax& syntax) {
  if (!has_arguments(syntax, function.least_arguments, function.most_arguments)) return invalid();
  Term term = start(Op::kCall, syntax.text,
                    function.result == Kind::kInteger ? Kind::kFloat : function.result);
  term.function = &function;
  term.name = Symbol(function.name);
  term.plural = function.result == Kind::kEntities;
  if (!function.pure) term.reach = 0;
  for (const Syntax& part : syntax.parts) {
    const char letter = parameter_letter(function, term.operands.size());
    Term argument = check(part, Want::kAny);
    if (letter == 'l' || letter == 'c' || letter == 's') {
      argument.set_want(Want::kList);
    } else if (letter != '\0') {
      argument.set_want(Want::kOne);
    }
    const Kind kind = argument.shape.kind;
    if (kind != Kind::kUnset && !parameter_takes(letter, kind))
      argument = expect(argument, {Kind::kUnset}, parameter_name(letter));
    term.add_operand(argument);
  }
  return finish(term);
}

}  // namespace mantus

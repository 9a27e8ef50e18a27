#include "compiler/expr/checker.h"

#include <algorithm>

#include "compiler/expr/faults.h"
#include "compiler/expr/vocabulary.h"
#include "compiler/support/arena.h"
#include "compiler/support/text.h"
#include "compiler/value/scalar.h"
#include "compiler/value/units.h"

namespace mantus {
namespace {

using Kind = Value::Kind;

constexpr Error<std::string_view, std::string> kSyntax{"expression-syntax", "expected {}, but {}"};
constexpr Error<std::uint32_t> kTooDeep{"expression-too-deep",
                                        "this expression nests more than {} levels deep"};
constexpr Error<std::string_view> kUnknownUnit{"unknown-unit", "'{}' has no known unit"};
constexpr Error<Symbol> kUnknownName{"unknown-name", "the name '{}' means nothing here"};

std::string_view first_word(std::string_view text) {
  std::size_t size = 0;
  while (size < text.size() &&
         (is_letter(text[size]) || static_cast<unsigned char>(text[size]) > 127))
    ++size;
  return text.substr(0, std::max<std::size_t>(size, 1));
}

std::string syntax_advice(std::string_view found) {
  if (found == "and" || found == "&") return "write '&&'";
  if (found == "or" || found == "|") return "write '||'";
  if (found == "=") return "write '==' to compare";
  if (found == "]" || found == ">") return "a step needs a label, as in R.host[] or R.host<>";
  if (found == "<") return "join comparisons with '&&'";
  return "docs/expressions.md lists the forms of an expression";
}

Kind shape_kind(const Value& value) {
  if (value.is_number()) return Kind::kFloat;
  return value.is_invalid() || value.is_null() ? Kind::kUnset : value.kind();
}

}  // namespace

Term Checker::read(std::string_view& text, ExpressionEnd end) {
  const ParsedExpression parsed = parse_expression(text, end);
  const std::string_view whole = text;
  text.remove_prefix(parsed.length);
  if (!parsed.fault) return check(parsed.tree);
  if (parsed.fault->expected.empty()) {
    diags_.report(kTooDeep, source_.span(), kDeepestExpression).help("split it into filters");
    return invalid();
  }
  const std::string_view found = first_word(parsed.fault->rest);
  const std::string_view written = trim(whole);
  const std::string_view last = written.empty() ? whole : written.substr(written.size() - 1);
  diags_
      .report(kSyntax, span_of(found.empty() ? last : found), parsed.fault->expected,
              found.empty() ? "the expression ends" : fmt::format("found '{}'", found))
      .help(written.starts_with("not ") ? "write '!'" : syntax_advice(found));
  return invalid();
}

Term Checker::start(Op op, std::string_view text, Kind kind) const {
  Term term;
  term.op = op;
  term.shape.kind = kind;
  term.source = source_;
  term.text = text;
  term.sources = names_.sources;
  return term;
}

Term Checker::literal(const Value& value, std::string_view text) const {
  Term term = start(Op::kLiteral, text, shape_kind(value));
  term.value = value;
  return term;
}

Term Checker::variable(Slot slot, std::string_view text) const {
  const Declarations::Variable& declared = names_.variables[slot.index];
  Term term = start(Op::kVariable, text);
  term.index = slot.index;
  term.shape = declared.shape;
  if (term.shape.kind == Kind::kInteger) term.shape.kind = Kind::kFloat;
  term.likely = declared.shape.type;
  term.plural = declared.constant && declared.shape.kind == Kind::kEntities;
  if (!declared.constant) term.reach = 0;
  return term;
}

Term Checker::finish(const Term& term) const {
  const bool failed = std::ranges::any_of(term.operands, &Term::is_invalid);
  return failed ? invalid() : term;
}

Term Checker::expect(const Term& term, std::initializer_list<Kind> kinds, std::string_view wanted) {
  const Kind kind = term.shape.kind;
  if (kind == Kind::kUnset || std::ranges::find(kinds, kind) != kinds.end()) return term;
  Diagnostic& error = diags_.report(kWrongKind, term.span(), term.text, kind_name(kind), wanted);
  if (*kinds.begin() == Kind::kBoolean) error.help(std::string(kConditionAdvice));
  return invalid();
}

Term Checker::as_condition(Term term) {
  term.set_want(Want::kOne);
  return expect(term, {Kind::kBoolean, Kind::kEntities}, "a condition");
}

Term Checker::check(const Syntax& syntax, Want want) {
  Term term = check(syntax);
  term.set_want(want);
  return term;
}

Term Checker::check(const Syntax& syntax) {
  switch (syntax.kind) {
    case Syntax::Kind::kNumber: return number(syntax);
    case Syntax::Kind::kString:
      return literal(Value::string(Symbol(unquote(syntax.token))), syntax.text);
    case Syntax::Kind::kName: return name(syntax);
    case Syntax::Kind::kList:
    case Syntax::Kind::kMap: return collection(syntax);
    case Syntax::Kind::kMember: return member(syntax, check(syntax.parts[0]), syntax.token);
    case Syntax::Kind::kStep: return step(syntax);
    case Syntax::Kind::kIndex: return index(syntax);
    case Syntax::Kind::kCall: return call(syntax);
    case Syntax::Kind::kUnary: return unary(syntax);
    case Syntax::Kind::kBinary: return binary(syntax);
    case Syntax::Kind::kIs: return type_test(Op::kIs, syntax);
    case Syntax::Kind::kConditional: return conditional(syntax);
  }
  return invalid();
}

Term Checker::number(const Syntax& syntax) {
  const std::string_view text = syntax.token;
  const Kind kind = plain_scalar_kind(text);
  if (kind != Kind::kString) return literal(Value::scalar(kind, text), syntax.text);
  if (const auto quantity = parse_quantity(text))
    return literal(Value::quantity(*quantity), syntax.text);
  diags_.report(kUnknownUnit, span_of(text), text)
      .help("use one of TOSCA's, such as MB, GiB, s, m, h, GHz or Mbps");
  return invalid();
}

Term Checker::name(const Syntax& syntax) {
  const Symbol name(syntax.token);
  if (name == "true" || name == "false")
    return literal(Value::boolean(name == "true"), syntax.text);
  if (name == "null") return literal(Value::null(), syntax.text);
  for (auto depth = static_cast<std::uint32_t>(locals_.size()); depth-- > 0;) {
    if (locals_[depth].name != name) continue;
    Term term = start(Op::kLocal, syntax.text);
    term.index = depth;
    term.reach = depth + 1;
    term.shape = locals_[depth].shape;
    term.likely = locals_[depth].likely;
    return term;
  }
  for (auto slot = static_cast<std::uint32_t>(names_.variables.size()); slot-- > 0;) {
    if (names_.variables[slot].name == name) return variable({slot}, syntax.text);
  }
  diags_.report(kUnknownName, span_of(syntax.token), name)
      .help("put text in quotes")
      .suggest(name.text(), [&] {
        std::vector<Symbol> known;
        for (const Local& local : locals_) known.push_back(local.name);
        for (const auto& each : names_.variables) known.push_back(each.name);
        return known;
      });
  return invalid();
}

Term Checker::collection(const Syntax& syntax) {
  const bool is_map = syntax.kind == Syntax::Kind::kMap;
  Term term = start(is_map ? Op::kMap : Op::kList, syntax.text, is_map ? Kind::kMap : Kind::kList);
  for (const Syntax& part : syntax.parts) {
    if (!is_map || term.operands.size() % 2 == 1) {
      term.add_operand(check(part));
    } else if (part.kind == Syntax::Kind::kName && part.text == part.token) {
      term.add_operand(literal(Value::string(Symbol(part.token)), part.text));
    } else {
      term.add_operand(expect(check(part, Want::kOne), {Kind::kString, Kind::kFloat}, "a key"));
    }
  }
  return finish(term);
}

// `a.b.c` is one term, so that a capability's property is read without building the capability.
Term Checker::member(const Syntax& syntax, Term owner, std::string_view token) {
  owner = expect(owner, {Kind::kEntities, Kind::kMap, Kind::kList}, "a node or a map");
  if (owner.is_invalid()) return owner;
  Term term = start(Op::kMember, syntax.text);
  std::vector<Symbol> path;
  if (owner.op == Op::kMember && owner.shape.kind != Kind::kEntities) {
    path.assign(owner.path.begin(), owner.path.end());
    term.masked = owner.masked;
    term.add_operand(owner.operands[0]);
  } else {
    term.add_operand(owner);
  }
  path.emplace_back(unquote(token));
  term.path = arena_copy<Symbol>(path);
  term.plural = term.operand(0).plural;
  term.masked = term.masked || (masks_secrets_ && looks_secret(term.path.back().text()));
  return check_read(term, token, names_, diags_) ? term : invalid();
}

Term Checker::step(const Syntax& syntax) {
  const Syntax& label = syntax.parts[0];
  Term term = start(Op::kStep, syntax.text, Kind::kEntities);
  term.plural = true;
  term.forward = syntax.token.starts_with('[');
  term.repeats = syntax.token.find('*') != std::string_view::npos;
  if (label.token != "_") term.name = Symbol(unquote(label.token));
  term.add_operand(
      expect(check(label.parts[0], Want::kList), {Kind::kEntities, Kind::kList}, "a node"));
  if (!check_label(term, label.token, names_, diags_)) return invalid();
  check_direction(term, names_, diags_);
  return finish(term);
}

Term Checker::index(const Syntax& syntax) {
  const Syntax& key = syntax.parts[1];
  if (key.kind == Syntax::Kind::kString) return member(syntax, check(syntax.parts[0]), key.token);
  Term place = expect(check(key, Want::kOne), {Kind::kString, Kind::kFloat}, "a key or an index");
  Term owner =
      expect(check(syntax.parts[0], place.shape.kind == Kind::kFloat ? Want::kList : Want::kAny),
             {Kind::kList, Kind::kMap, Kind::kEntities}, "a list, a map or a set");
  Term term = start(Op::kIndex, syntax.text);
  if (owner.shape.kind == Kind::kEntities && place.shape.kind == Kind::kFloat) {
    term.shape = owner.shape;
    term.likely = owner.likely;
  }
  term.add_operand(owner);
  term.add_operand(place);
  return finish(term);
}

const Type* Checker::type_named_by(const Syntax& syntax) {
  const Symbol name(unquote(syntax.text));
  const Type* type = look_up_entity_type(name, names_);
  if (type == nullptr) report_unknown_type(name, span_of(syntax.text), names_, diags_);
  return type;
}

Term Checker::type_test(Op op, const Syntax& syntax) {
  Term term = start(op, syntax.text, Kind::kBoolean);
  term.add_operand(
      expect(check(syntax.parts[0], Want::kList), {Kind::kEntities, Kind::kList}, "a node"));
  const Type* type = type_named_by(syntax.parts[1]);
  if (type == nullptr) return invalid();
  term.name = type->identity;
  if (op == Op::kOf) {
    term.shape = Shape::entities(type);
    term.likely = type;
    term.plural = true;
  }
  return finish(term);
}

Term Checker::all_of_type(const Type& type, std::string_view text) const {
  Term term = start(Op::kNodes, text);
  term.name = type.identity;
  term.shape = Shape::entities(&type);
  term.likely = &type;
  term.plural = true;
  return term;
}

Term Checker::conditional(const Syntax& syntax) {
  Term term = start(Op::kConditional, syntax.text);
  term.add_operand(as_condition(check(syntax.parts[0])));
  term.add_operand(check(syntax.parts[1]));
  term.add_operand(check(syntax.parts[2]));
  const Kind kind = term.operand(1).shape.kind;
  if (kind == term.operand(2).shape.kind) term.shape.kind = kind;
  term.plural = term.operand(1).plural || term.operand(2).plural;
  return finish(term);
}

}  // namespace mantus

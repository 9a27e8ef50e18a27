#include "compiler/expr/expression.h"

#include <algorithm>

#include "compiler/expr/checker.h"
#include "compiler/expr/vocabulary.h"
#include "compiler/support/arena.h"
#include "compiler/support/diagnostics.h"
#include "compiler/yaml/fields.h"

namespace mantus {
namespace {

using Kind = Value::Kind;

constexpr Error<std::string_view> kNotAnExpression{"expression-syntax",
                                                   "an expression has to be text, but this is {}"};

Expression expression_of(const Term& term) { return Expression(term.kept()); }

Term literal_term(const Value& value) {
  Term term;
  term.value = value;
  term.source = value;
  return term;
}

Term read_whole(const Value& source, Checker& checker, Diagnostics& diags) {
  std::string_view text = source.text();
  if (source.is_scalar()) return checker.read(text, ExpressionEnd::kEndOfText);
  if (!source.is_invalid()) {
    diags.report(kNotAnExpression, source.span(), describe(source.kind())).help("put it in quotes");
  }
  return literal_term(Value::invalid());
}

// Null when the tree has no hole.
const Term* fill_holes(const Value& tree, const std::function<Expression(const Value&)>& hole) {
  if (const Expression filled = hole(tree)) return filled.root();
  if (!tree.is_list() && !tree.is_map()) return nullptr;
  std::vector<Value> children(tree.items().begin(), tree.items().end());
  for (const Entry& entry : tree.entries()) children.push_back(entry.value);
  std::vector<const Term*> parts;
  for (const Value& child : children) parts.push_back(fill_holes(child, hole));
  if (std::ranges::count(parts, nullptr) == std::ssize(parts)) return nullptr;
  Term term = literal_term(tree);
  term.op = Op::kTree;
  term.shape.kind = tree.kind();
  for (std::size_t i = 0; i < parts.size(); ++i)
    term.add_operand(parts[i] != nullptr ? parts[i] : literal_term(children[i]).kept());
  return term.kept();
}

}  // namespace

Shape Shape::record(const std::vector<Symbol>& keys) {
  return {Kind::kMap, nullptr, arena_copy(std::span(keys))};
}

Declarations::Declarations(const TypeScope& type_scope, const SourceManager& source_manager)
    : types(&type_scope), sources(&source_manager) {
  add_constant(Symbol("target"), Shape::record({Symbol("name"), Symbol("provider")}));
}

Slot Declarations::add(const Variable& variable) {
  variables.push_back(variable);
  return {static_cast<std::uint32_t>(variables.size() - 1)};
}

Expression compile_expression(const Value& source, const Declarations& names, Diagnostics& diags) {
  if (!source.is_present()) return {};
  Checker checker(source, names, diags);
  return expression_of(read_whole(source, checker, diags));
}

Expression compile_condition(const Value& source, const Declarations& names, Diagnostics& diags) {
  if (!source.is_present()) return {};
  Checker checker(source, names, diags);
  return expression_of(checker.as_condition(read_whole(source, checker, diags)));
}

Expression compile_text(const Value& source, Interpolation mode, const Declarations& names,
                        Diagnostics& diags) {
  if (!source.is_present()) return {};
  std::string_view rest = source.text();
  if (rest.find("${") == std::string_view::npos) return expression_of(literal_term(source));
  const bool is_message = mode == Interpolation::kMessage;
  Checker checker(source, names, diags);
  if (is_message) checker.mask_secrets();
  Term whole = checker.start(is_message ? Op::kMessage : Op::kText, rest, Kind::kString);
  const auto take_literal = [&](std::size_t size) {
    const std::string_view part = rest.substr(0, size);
    if (!part.empty()) whole.add_operand(checker.literal(Value::scalar(Kind::kString, part), part));
    rest.remove_prefix(part.size());
  };
  for (std::size_t at = 0; (at = rest.find("${")) != std::string_view::npos;) {
    const bool escaped = at > 0 && rest[at - 1] == '$';
    take_literal(at);
    rest.remove_prefix(escaped ? 1 : 2);
    if (escaped) continue;
    Term part = checker.read(rest, ExpressionEnd::kClosingBrace);
    if (!is_message && whole.operands.empty() && rest.empty()) return expression_of(part);
    part.set_want(is_message ? Want::kAny : Want::kOne);
    whole.add_operand(part);
  }
  take_literal(rest.size());
  return expression_of(whole);
}

Expression compile_tree(const Value& tree, const std::function<Expression(const Value&)>& hole) {
  const Term* root = fill_holes(tree, hole);
  return root != nullptr ? Expression(root) : expression_of(literal_term(tree));
}

Expression compile_selection(const Value& root, const Value& rule, const Declarations& names,
                             Diagnostics& diags) {
  const Type* type = root.is_present() ? find_entity_type(root, names, diags) : nullptr;
  if (type == nullptr && root.is_present()) return expression_of(literal_term(Value::invalid()));
  Checker checker(rule.is_present() ? rule : root, names, diags);
  const std::string_view text = (rule.is_present() ? rule : root).text();
  Term all = type != nullptr ? checker.all_of_type(*type, text)
                             : checker.start(Op::kNodes, text, Kind::kEntities);
  all.plural = true;
  if (!rule.is_present()) return expression_of(all);
  checker.enter_loop(Symbol("R"), all);
  Term condition = read_whole(rule, checker, diags);
  return expression_of(checker.loop(Op::kFilter, text, all, condition));
}

Expression variable_expression(Slot slot, const Declarations& names, Span span) {
  Diagnostics none;
  Term term = Checker(Value().at(span), names, none)
                  .variable(slot, names.variables[slot.index].name.text());
  term.sources = nullptr;  // Its text is not a part of any scalar.
  return expression_of(term);
}

const Type* find_entity_type(const Value& name, const Declarations& names, Diagnostics& diags) {
  if (!expect_kind(name, Kind::kString, "a type's name", diags)) return nullptr;
  const Type* type = look_up_entity_type(name.symbol(), names);
  if (type == nullptr) report_unknown_type(name.symbol(), name.span(), names, diags);
  return type;
}

}  // namespace mantus

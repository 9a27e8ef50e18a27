#include "compiler/lower/tree.h"

#include <algorithm>
#include <utility>

#include "compiler/lower/stack.h"
#include "compiler/model/fold.h"
#include "compiler/support/diagnostics.h"
#include "compiler/value/edit.h"
#include "compiler/yaml/fields.h"

namespace mantus {
namespace {

constexpr Error<std::string_view> kBadLoop{"bad-rule", "a loop {}"};
constexpr Error<Symbol> kUnknownDirective{"bad-rule", "there is no directive '{}'"};
constexpr Error<std::size_t> kTooDeep{"rule-recursion", "rules call each other over {} times deep"};

constexpr std::size_t kDeepestCall = 64;

const Symbol kIf{"$if"};
const Symbol kEach{"$each"};
const Symbol kValue{"$value"};
const Symbol kMerge{"$merge"};
const Symbol kCall{"$call"};
const Symbol kKeyField{"key"};
const Symbol kValueField{"value"};

bool is_constant(const Tree& tree) {
  return tree.kind == Tree::Kind::kConstant && !tree.each && !tree.condition;
}

Tree constant_tree(const Value& value) {
  Tree tree;
  tree.constant = value;
  return tree;
}

Tree formula_tree(Expression expression, const Declarations& names) {
  Tree tree;
  tree.kind = Tree::Kind::kFormula;
  tree.formula = Formula(expression, names);
  return tree;
}

Tree compile_items(std::span<const Value> items, Tree::Kind kind, const Declarations& names,
                   Diagnostics& diags) {
  Tree tree;
  tree.kind = kind;
  for (const Value& item : items) tree.children.push_back(compile_template(item, names, diags));
  return tree;
}

Tree compile_entries(const Value& map, const Declarations& names, Diagnostics& diags) {
  if (const Entry* value = map.find(kValue)) {
    expect_keys(map, {"$value", "$if", "$each"}, "a map with $value", diags);
    return compile_template(value->value, names, diags);
  }
  if (const Entry* call = map.find(kCall)) {
    expect_keys(map, {"$call", "$if", "$each"}, "a map with $call", diags);
    return compile_items(expect_items(call->value, "$call", diags), Tree::Kind::kCall, names,
                         diags);
  }
  Tree tree;
  tree.kind = Tree::Kind::kMap;
  for (const Entry& entry : map.entries()) {
    const Symbol key = entry.name();
    if (key == kMerge) {
      tree.keys.emplace_back();
      tree.children.push_back(compile_definition(entry.value, names, diags));
    } else if (!key.text().starts_with('$') || key.text().find('{') != std::string_view::npos) {
      tree.keys.push_back(compile_template(entry.key, names, diags));
      tree.children.push_back(compile_template(entry.value, names, diags));
    } else if (key != kIf && key != kEach) {
      diags.report(kUnknownDirective, entry.key.span(), key).suggest(key.text(), [] {
        return std::vector{kIf, kEach, kValue, kMerge, kCall};
      });
    }
  }
  return tree;
}

Tree compile_map(const Value& map, const Declarations& outer, Diagnostics& diags) {
  std::optional<Declarations> inner;
  Loop each;
  if (const Entry* loop = map.find(kEach)) {
    each = compile_loop(loop->value, inner.emplace(outer), diags);
  }
  const Declarations& names = inner ? *inner : outer;
  Tree tree = compile_entries(map, names, diags);
  if (!each && map.find(kIf) == nullptr) return tree;
  if (tree.each || tree.condition) {
    Tree outer_tree;
    outer_tree.kind = Tree::Kind::kNested;
    outer_tree.children.push_back(std::exchange(tree, {}));
    tree = std::move(outer_tree);
  }
  tree.each = std::move(each);
  tree.condition = compile_guard(map[kIf], names, diags);
  return tree;
}

}  // namespace

Formula::Formula(Expression compiled, const Declarations& names) : expression(compiled) {
  if (!expression) return;
  Footprint footprint;
  expression.add_footprint_to(footprint);
  for (const Slot slot : footprint.variables) {
    const bool is_ours = slot.index >= kSubjectSlot.index && slot.index < names.variables.size();
    if (is_ours && std::ranges::find(reads, slot) == reads.end()) reads.push_back(slot);
  }
}

Formula compile_guard(const Value& source, const Declarations& names, Diagnostics& diags) {
  return {compile_condition(source, names, diags), names};
}

Loop compile_loop(const Value& source, Declarations& names, Diagnostics& diags) {
  if (!source.is_present()) return {};
  if (source.items().size() != 2 || !source.items()[0].is_string()) {
    diags.report(kBadLoop, source.span(), "is written [VARIABLE, EXPRESSION]");
    return {};
  }
  Formula over(as_list(compile_expression(source.items()[1], names, diags)), names);
  const Shape whole = over.expression.shape();
  const Shape part = whole.kind == Value::Kind::kEntities ? whole : Shape();
  return {names.add_variable(source.items()[0].symbol(), part), std::move(over)};
}

Tree compile_template(const Value& source, const Declarations& names, Diagnostics& diags) {
  if (source.is_string() && source.text().find("${") != std::string_view::npos) {
    return formula_tree(compile_text(source, Interpolation::kValue, names, diags), names);
  }
  if (!source.is_list() && !source.is_map()) return constant_tree(source);
  Tree tree = source.is_map() ? compile_map(source, names, diags)
                              : compile_items(source.items(), Tree::Kind::kList, names, diags);
  const bool is_plain = tree.kind == (source.is_map() ? Tree::Kind::kMap : Tree::Kind::kList) &&
                        tree.children.size() == source.items().size() + source.entries().size();
  const bool has_holes = tree.each || tree.condition || source.find(kValue) != nullptr ||
                         source.find(kMerge) != nullptr ||
                         !std::ranges::all_of(tree.keys, is_constant) ||
                         !std::ranges::all_of(tree.children, is_constant);
  return is_plain && !has_holes ? constant_tree(source) : std::move(tree);
}

Tree compile_definition(const Value& source, const Declarations& names, Diagnostics& diags) {
  if (!source.is_string()) return compile_template(source, names, diags);
  return formula_tree(compile_expression(source, names, diags), names);
}

Frame::Frame(Evaluators& evaluators, const Value& subject, std::span<const Tree> lets)
    : evaluators_(evaluators), lets_(lets), base_(evaluators.variables_.size()) {
  evaluators.variables_.emplace_back(subject);
}

std::size_t Frame::place_of(Slot slot) const { return base_ + slot.index - kSubjectSlot.index; }

inline std::optional<Value>& Frame::variable(Slot slot) {
  std::vector<std::optional<Value>>& variables = evaluators_.variables_;
  while (place_of(slot) >= variables.size()) variables.emplace_back();
  return variables[place_of(slot)];
}

void Frame::set(Slot slot, const Value& value) { variable(slot) = value; }

template <typename Work>
Value Frame::run(const Formula& formula, Work work) {
  Evaluators& pool = evaluators_;
  if (pool.depth_ == kDeepestCall && !pool.too_deep_) {
    pool.too_deep_ = true;
    pool.diags_.report(kTooDeep, formula.expression.span(), kDeepestCall)
        .help("a condition, a function or an attribute depends on itself");
  }
  if (pool.too_deep_) return Value::invalid();
  for (const Slot slot : formula.reads) {
    if (!variable(slot)) set(slot, evaluate(lets_[slot.index - kSubjectSlot.index - 1]));
  }
  if (pool.depth_ == pool.by_depth_.size()) {
    const Evaluator::Options options{.allows_unset = true, .host = pool.host_};
    pool.by_depth_.push_back(
        std::make_unique<Evaluator>(pool.topology_, pool.target_, pool.diags_, options));
    pool.by_depth_.back()->bind(kUnsetSlot, {});
  }
  Evaluator& evaluator = *pool.by_depth_[pool.depth_];
  for (const Slot slot : formula.reads) {
    evaluator.bind(slot, pool.variables_[place_of(slot)].value_or(Value()));
  }
  ++pool.depth_;
  Value result = work(evaluator);
  --pool.depth_;
  return result;
}

Value Frame::evaluate(const Formula& formula) {
  if (!formula) return {};
  return run(formula, [&](Evaluator& evaluator) { return evaluator.evaluate(formula.expression); });
}

bool Frame::is_true(const Formula& condition) {
  const auto test = [&](Evaluator& evaluator) {
    return Value::boolean(evaluator.holds(condition.expression) == true);
  };
  return run(condition, test).is_true();
}

std::vector<Value> Frame::items_of(const Loop& loop) {
  Value whole = evaluate(loop.over);
  Diagnostics& diags = evaluators_.diags_;
  const Expression& source = loop.over.expression;
  if (whole.is_call()) whole = decide(whole, evaluators_.topology_, diags);
  if (whole.is_call()) report_undecided(whole, source.span(), "this loop", diags);
  if (whole.is_scalar()) diags.report(kBadLoop, source.span(), "needs nodes, a list or a map");
  std::vector<Value> items(whole.items().begin(), whole.items().end());
  for (const Entity* member : whole.members()) items.push_back(Value::entity(*member));
  for (const Entry& entry : whole.entries()) {
    items.push_back(Value::map({{kKeyField, entry.key}, {kValueField, entry.value}}));
  }
  return items;
}

Value Frame::evaluate(const Tree& tree) {
  if (!tree.each) return holds(tree.condition) ? content_of(tree) : Value();
  const std::size_t start = evaluators_.items_.size();
  push_items(tree);
  return take_items(start, false);
}

void Frame::push_items(const Tree& tree) {
  const auto once = [&] {
    if (!holds(tree.condition)) return;
    if (const Value item = content_of(tree); item.is_set()) evaluators_.items_.push_back(item);
  };
  if (!tree.each) return once();
  // A loop within a `let` borrows the slot of a later one.
  const std::optional<Value> borrowed = variable(tree.each.variable);
  for (const Value& item : items_of(tree.each)) {
    set(tree.each.variable, item);
    once();
    variable(tree.each.variable) = borrowed;
  }
}

Value Frame::take_items(std::size_t start, bool as_call) {
  const std::span<const Value> items = std::span(evaluators_.items_).subspan(start);
  if (items.empty()) return {};
  const Value whole = as_call ? Value::call(native::kFn, items) : Value::list(items);
  evaluators_.items_.resize(start);
  return whole;
}

Value Frame::content_of(const Tree& tree) {
  if (tree.kind == Tree::Kind::kConstant) return tree.constant;
  if (tree.kind == Tree::Kind::kFormula) return evaluate(tree.formula);
  if (tree.kind == Tree::Kind::kMap) return map_of(tree);
  if (tree.kind == Tree::Kind::kNested) return evaluate(tree.children.front());
  std::vector<Value>& items = evaluators_.items_;
  const std::size_t start = items.size();
  const bool is_call = tree.kind == Tree::Kind::kCall;
  for (const Tree& child : tree.children) {
    const std::size_t before = items.size();
    push_items(child);
    if (!is_call || child.each || items.size() != before) continue;
    items.resize(start);
    return {};
  }
  return take_items(start, is_call);
}

void Frame::push_entries(const Tree& tree) {
  std::vector<Entry>& entries = evaluators_.entries_;
  const std::ptrdiff_t start = std::ssize(entries);
  bool may_repeat = false;
  const auto put = [&](const Entry& entry) {
    const auto first = may_repeat ? entries.begin() + start : entries.end();
    const auto old = std::ranges::find(first, entries.end(), entry.name(), &Entry::name);
    if (old == entries.end()) {
      entries.push_back(entry);
    } else {
      old->value = merge_maps(old->value, entry.value);
    }
  };
  for (std::size_t i = 0; i < tree.keys.size(); ++i) {
    const Value value = evaluate(tree.children[i]);
    if (!value.is_set()) continue;
    may_repeat = may_repeat || !tree.keys[i].constant.is_set();
    if (!tree.keys[i]) {
      std::ranges::for_each(value.entries(), put);
    } else if (const Value key = content_of(tree.keys[i]); key.is_scalar()) {
      put({key, value});
    }
  }
}

std::vector<Entry> Frame::entries_of(const Tree& map) {
  std::vector<Entry>& entries = evaluators_.entries_;
  const std::ptrdiff_t start = std::ssize(entries);
  push_entries(map);
  std::vector<Entry> own(entries.begin() + start, entries.end());
  entries.erase(entries.begin() + start, entries.end());
  return own;
}

Value Frame::map_of(const Tree& tree) {
  std::vector<Entry>& entries = evaluators_.entries_;
  const std::ptrdiff_t start = std::ssize(entries);
  push_entries(tree);
  if (std::ssize(entries) == start) return {};
  const Value map = Value::map(std::span<const Entry>(entries.begin() + start, entries.end()));
  entries.erase(entries.begin() + start, entries.end());
  return map;
}

}  // namespace mantus

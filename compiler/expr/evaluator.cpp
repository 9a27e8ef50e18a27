#include "compiler/expr/evaluator.h"

#include <algorithm>

#include "compiler/expr/interpreter.h"
#include "compiler/expr/witness.h"
#include "compiler/model/name_order.h"
#include "compiler/support/diagnostics.h"

namespace mantus {
namespace {

using Memberships = std::unordered_map<const Entity*, std::vector<const Entity*>>;

Value collectives_of(const Entity& node, const ByName<Collective>& all, const Topology& topology,
                     std::optional<Memberships>& index) {
  if (!index) {
    index.emplace();
    for (const Collective& collective : all) {
      for (const Node* member : nodes_in(collective, topology))
        (*index)[member].push_back(&collective);
    }
  }
  const auto found = index->find(&node);
  return found == index->end() ? Value::entities({}) : make_set(found->second);
}

}  // namespace

Evaluator::Evaluator(const Topology& topology, const TargetId& target, Diagnostics& diags,
                     Options options)
    : topology_(topology), diags_(&diags), options_(options) {
  static const Symbol kName{"name"};
  static const Symbol kProvider{"provider"};
  bind(Declarations::kTarget, Value::map({{kName, Value::string(target.name)},
                                          {kProvider, Value::string(target.provider)}}));
}

Value Evaluator::evaluate(const Expression& expression) {
  return expression ? Interpreter(*this).run(*expression.root()) : Value();
}

std::optional<bool> Evaluator::holds(const Expression& condition) {
  return condition ? Interpreter(*this).test(*condition.root()) : true;
}

std::vector<Evaluator::Hop> Evaluator::witness(const Expression& condition) {
  if (!condition) return {};
  Diagnostics ignored;
  Diagnostics* const real = std::exchange(diags_, &ignored);
  std::vector<Hop> hops = find_witness(*condition.root(), *this);
  diags_ = real;
  return hops;
}

Evaluator::Clause Evaluator::false_clause(const Expression& condition) {
  const Term* clause = condition.root();
  if (clause == nullptr) return {};
  Diagnostics ignored;
  Diagnostics* const real = std::exchange(diags_, &ignored);
  while (clause->op == Op::kAnd) {
    const auto found = std::ranges::find_if(clause->operands, [&](const auto& operand) {
      return !Interpreter(*this).test(*operand).value_or(false);
    });
    if (found == clause->operands.end()) break;
    clause = *found;
  }
  diags_ = real;
  return {clause->span(), clause->text};
}

Value Evaluator::policies_of(const Entity& node) {
  return collectives_of(node, topology_.policies, topology_, policies_);
}

Value Evaluator::groups_of(const Entity& node) {
  return collectives_of(node, topology_.groups, topology_, groups_);
}

Value make_set(std::vector<const Entity*> entities) {
  sort_by_name(entities);
  entities.erase(std::unique(entities.begin(), entities.end()), entities.end());
  return Value::entities(entities);
}

Value make_set(const std::vector<const Node*>& nodes) {
  return make_set(std::vector<const Entity*>(nodes.begin(), nodes.end()));
}

}  // namespace mantus

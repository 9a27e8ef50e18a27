// Sets of entities: the type index, steps along edges, and type tests.
#include <algorithm>

#include "compiler/expr/interpreter.h"

#include "compiler/model/name_order.h"

namespace mantus {
namespace {

// A walk that touches more is remembered, so that ten thousand ports can each ask about their one
// network's ports.
constexpr std::size_t kLongWalk = 32;

}  // namespace

bool set_holds(const Value& set, const Entity* entity) {
  return std::ranges::binary_search(set.members(), entity, comes_before);
}

Value Interpreter::take_members(std::size_t base, bool sorted) {
  std::vector<const Entity*>& stack = state_.members_;
  if (!sorted && stack.size() > base + 1) {
    const auto first = stack.begin() + static_cast<std::ptrdiff_t>(base);
    std::sort(first, stack.end());
    stack.erase(std::unique(first, stack.end()), stack.end());
    sort_by_name(std::span(stack).subspan(base));
  }
  const Value set = Value::entities(std::span(stack).subspan(base));
  stack.resize(base);
  return set;
}

Value Interpreter::as_set(const Value& value, const Term& term) {
  if (value.is_entities() || value.is_invalid()) return value;
  const bool is_list_of_sets =
      value.is_list() && std::ranges::all_of(value.items(), &Value::is_entities);
  if (value.is_present() && !is_list_of_sets) return wrong_kind(term, value, "a set of nodes");
  const std::size_t base = state_.members_.size();
  for (const Value& item : value.items())
    std::ranges::copy(item.members(), std::back_inserter(state_.members_));
  return take_members(base, false);
}

Value Interpreter::all_of_type(const Term& term) {
  const Type* type = term.shape.type;
  if (type == nullptr) return make_set(topology().nodes());
  if (type->kind == TypeKind::kNode) return make_set(topology().nodes_of(term.name));
  std::vector<const Entity*> found;
  if (type->kind == TypeKind::kRelationship) {
    for (const Edge* edge : topology().edges()) found.push_back(edge);
  } else {
    const bool of_groups = type->kind == TypeKind::kGroup;
    for (const Collective& each : of_groups ? topology().groups : topology().policies)
      found.push_back(&each);
  }
  std::erase_if(found, [&](const Entity* entity) { return !entity->type->is(term.name); });
  return make_set(std::move(found));
}

void Interpreter::gather_step(const Term& term, std::span<const Entity* const> starts) {
  std::vector<const Entity*>& found = state_.members_;
  std::unordered_set<const Entity*> seen;
  const auto step_from = [&](const Entity* start) {
    if (start->as_node() == nullptr) return;
    for (const Edge& edge : edges_of_step(topology(), term, start->as_node()->id())) {
      edge.used = true;
      const Entity* end = &topology()[end_of_step(term, edge)];
      if (!term.repeats || seen.insert(end).second) found.push_back(end);
    }
  };
  std::size_t next = found.size();
  for (const Entity* start : starts) step_from(start);
  while (term.repeats && next < found.size()) step_from(found[next++]);
}

Value Interpreter::walk(const Term& term) {
  const Value starts = set_of(term.operand(0));
  const std::span<const Entity* const> members = starts.members();
  if (members.empty()) return starts;
  // The arena never reuses memory, so a larger set is known by its address.
  const Evaluator::Walk key{&term, members.size() == 1 ? static_cast<const void*>(members.front())
                                                       : static_cast<const void*>(members.data())};
  if (const auto found = state_.long_walks_.find(key); found != state_.long_walks_.end())
    return found->second;
  const std::size_t base = state_.members_.size();
  if (term.op == Op::kStep) {
    gather_step(term, members);
  } else {
    std::ranges::copy_if(members, std::back_inserter(state_.members_),
                         [&](const Entity* member) { return member->type->is(term.name); });
  }
  const bool is_long = members.size() + state_.members_.size() - base > kLongWalk;
  const Value ends = take_members(base, term.op == Op::kOf);
  if (is_long) state_.long_walks_[key] = ends;
  return ends;
}

Value Interpreter::type_test(const Term& term) {
  const Value set = set_of(term.operand(0));
  if (set.is_invalid()) return set;
  return Value::boolean(std::ranges::any_of(
      set.members(), [&](const Entity* member) { return member->type->is(term.name); }));
}

}  // namespace mantus

#include "compiler/expr/term.h"

#include <algorithm>
#include <bit>

#include "compiler/support/arena.h"

namespace mantus {
namespace {

template <typename T>
void add_once(std::vector<T>& list, const T& item) {
  if (std::ranges::find(list, item) == list.end()) list.push_back(item);
}

void add_footprint(const Term& term, Footprint& footprint) {
  if (term.op == Op::kNodes) add_once(footprint.node_types, term.name);
  if (term.op == Op::kStep) add_once(footprint.labels, term.name);
  if (term.op == Op::kVariable) add_once(footprint.variables, Slot{term.index});
  if (term.op == Op::kCall) {
    add_once(footprint.functions, term.name);
    if (term.name == "edges_from" || term.name == "edges_to") add_once(footprint.labels, Symbol());
  }
  if (term.op == Op::kMember) {
    const Term& owner = term.operand(0);
    if (owner.op == Op::kVariable) add_once(footprint.keys, {Slot{owner.index}, term.path.front()});
    const bool of_record = owner.shape.keys.has_value();
    for (const Symbol name : term.path.subspan(of_record ? 1 : 0)) {
      add_once(footprint.properties, name);
    }
  }
  for (const auto& operand : term.operands) add_footprint(*operand, footprint);
}

const Term** copy_with_room(std::span<const Term* const> operands, std::size_t count) {
  auto* room =
      static_cast<const Term**>(Arena::current().allocate(std::bit_ceil(count) * sizeof(void*)));
  std::ranges::copy(operands, room);
  return room;
}

}  // namespace

// The room for operands is always a power of two.
void Term::add_operand(const Term* part) {
  reach = std::min(reach, part->reach);
  const std::size_t count = operands.size();
  auto* room = const_cast<const Term**>(operands.data());
  if (count == 0 || std::has_single_bit(count)) room = copy_with_room(operands, count + 1);
  room[count] = part;
  operands = {room, count + 1};
}

void Term::replace_operand(std::size_t place, const Term& part) {
  const Term** room = copy_with_room(operands, operands.size());
  room[place] = part.kept();
  operands = {room, operands.size()};
}

const Term* Term::kept() const {
  Term copy = *this;
  copy.remembered = reach == kClosed && op != Op::kLiteral && op != Op::kVariable;
  return arena_new(copy);
}

void Term::set_want(Want wanted) {
  want = wanted;
  if (op != Op::kConditional && op != Op::kCoalesce) return;
  for (std::size_t place = op == Op::kConditional ? 1 : 0; place < operands.size(); ++place) {
    Term branch = operand(place);
    branch.set_want(wanted);
    replace_operand(place, branch);
  }
}

Span Expression::span() const { return root_ ? root_->span() : Span(); }

Shape Expression::shape() const { return root_ ? root_->shape : Shape(); }

void Expression::add_footprint_to(Footprint& footprint) const {
  if (root_) add_footprint(*root_, footprint);
}

Expression as_list(const Expression& expression) {
  if (!expression) return expression;
  Term copy = *expression.root();
  copy.set_want(Want::kList);
  return Expression(copy.kept());
}

}  // namespace mantus

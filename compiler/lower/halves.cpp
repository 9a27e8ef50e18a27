#include "compiler/lower/halves.h"

#include <algorithm>
#include <optional>
#include <unordered_set>

#include "compiler/lower/mapper.h"
#include "compiler/model/calls.h"
#include "compiler/support/diagnostics.h"
#include "compiler/support/parallel.h"
#include "compiler/value/edit.h"

namespace mantus {
namespace {

// Below this, compiling the rules a second time costs more than it gains.
constexpr std::size_t kLeastWork = 512;
// The mappers take such runs in turn, since some kinds of node cost far more than others.
constexpr std::size_t kRun = 128;

using Work = std::span<const Entity* const>;

/// Up to the last entity that is the first to read an input. If any rule pins one, theirs will.
std::size_t count_likely_to_pin(Work work, const Topology& graph) {
  std::unordered_set<Symbol> unread;
  for (const Input& input : graph.inputs) {
    if (!input.pinned && input.value.is_set()) unread.insert(input.name);
  }
  std::size_t count = 0;
  for (std::size_t i = 0; i < work.size() && !unread.empty(); ++i) {
    for (const Assignment& assigned : work[i]->properties) {
      visit_calls(assigned.value, [&](const Value& call) {
        if (call.is_call(calls::kGetInput) && unread.erase(native::named_by(call)) != 0)
          count = i + 1;
      });
    }
  }
  return count;
}

std::ptrdiff_t count_pinned(const Topology& graph) {
  return std::ranges::count_if(graph.inputs, &Input::pinned);
}

void apply_half(Mapper& mapper, Work work, std::size_t half) {
  for (std::size_t start = half * kRun; start < work.size(); start += 2 * kRun)
    mapper.apply(work.subspan(start, std::min(kRun, work.size() - start)));
}

struct SecondMapper {
  explicit SecondMapper(const Lowering& first)
      : lowering(first.source, first.target, first.options, first.files, diags), mapper(lowering) {
    lowering.stack.settings = first.stack.settings;
  }

  Diagnostics diags;
  Lowering lowering;
  Mapper mapper;
};

}  // namespace

bool apply_in_halves(Mapper& mapper, Work work) {
  const Lowering& lowering = mapper.lowering;
  const std::size_t alone = count_likely_to_pin(work, lowering.source);
  if (work.size() - alone < kLeastWork) {
    mapper.apply(work);
    return true;
  }
  mapper.apply(work.first(alone));
  const std::ptrdiff_t pinned = count_pinned(lowering.source);
  std::optional<SecondMapper> second;
  parallel_for(2, [&](std::size_t half) {
    apply_half(half == 0 ? mapper : second.emplace(lowering).mapper, work.subspan(alone), half);
  });
  // One mapper tells of faults in the template's order.
  return count_pinned(lowering.source) == pinned && second && mapper.absorb(second->mapper) &&
         !lowering.diags.has_errors();
}

}  // namespace mantus

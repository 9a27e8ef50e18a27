#include "compiler/model/name_order.h"

#include <algorithm>

namespace mantus {
namespace {

constexpr std::size_t kFew = 16;

template <typename T>
void sort_pointers(std::span<const T*> entities) {
  if (entities.size() <= kFew) {
    std::ranges::sort(entities, comes_before);
    return;
  }
  struct Keyed {
    std::string_view name;
    const T* entity;
  };
  std::vector<Keyed> keyed;
  keyed.reserve(entities.size());
  for (const T* each : entities) keyed.push_back({each->name.text(), each});
  // A merge sort, since what was made together is mostly in order already and near in memory.
  std::ranges::stable_sort(keyed, [](const Keyed& a, const Keyed& b) {
    const int order = a.name.compare(b.name);
    return order != 0 ? order < 0 : comes_before(a.entity, b.entity);
  });
  std::ranges::transform(keyed, entities.begin(), &Keyed::entity);
}

}  // namespace

void sort_by_name(std::span<const Entity*> entities) { sort_pointers(entities); }

std::vector<const Node*> sorted_by_name(std::vector<const Node*> nodes) {
  sort_pointers(std::span(nodes));
  return nodes;
}

}  // namespace mantus

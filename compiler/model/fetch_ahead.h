// A large graph does not fit the processor's cache, so a pass over it would wait for memory at each
// entity, then at its properties, and then at their values. Asking early lets those waits overlap.
#pragma once

#include <cstddef>
#include <span>
#include <type_traits>

#include "compiler/model/topology.h"

namespace mantus {

void fetch_entity(const Entity& entity);
void fetch_properties(const Entity& entity);
void fetch_values(const Entity& entity);

/// For a pass that is at `place` among `count` entities, which `at(place)` gives.
template <typename At>
void fetch_ahead(const At& at, std::size_t count, std::size_t place) {
  constexpr std::size_t kLead = 4;
  if (place + (3 * kLead) >= count) return;
  fetch_entity(at(place + (3 * kLead)));
  fetch_properties(at(place + (2 * kLead)));
  fetch_values(at(place + kLead));
}

template <typename T>
void fetch_ahead(std::span<const T* const> entities, std::size_t place) {
  fetch_ahead([&](std::size_t i) -> const T& { return *entities[i]; }, entities.size(), place);
}

/// For a pass over a graph in the order of its ids, where values lie in that order too.
template <typename T>
void fetch_ahead(const Topology& graph, Id<T> id) {
  constexpr std::uint32_t kLead = 8;
  const std::uint32_t count = std::is_same_v<T, Node> ? graph.node_slots() : graph.edge_slots();
  if (id.index + (2 * kLead) >= count) return;
  fetch_entity(graph[Id<T>{id.index + (2 * kLead)}]);
  fetch_properties(graph[Id<T>{id.index + kLead}]);
}

}  // namespace mantus

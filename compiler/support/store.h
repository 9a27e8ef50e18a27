#pragma once

#include <compare>
#include <cstdint>
#include <utility>
#include <vector>

namespace mantus {

/// A place in a `Store<T>`. Absence is `std::optional<Id<T>>`.
template <typename T>
struct Id {
  std::uint32_t index = 0;
  friend auto operator<=>(Id, Id) = default;
};

/// Append-only: ids and references stay valid while passes add to it. `std::deque` would do, but
/// its blocks hold two nodes each, which scatters a graph over the heap.
template <typename T>
class Store {
 public:
  Store() = default;
  Store(const Store& other) {
    for (const std::vector<T>& block : other.blocks_)
      add_block().assign(block.begin(), block.end());
  }
  Store(Store&&) noexcept = default;
  Store& operator=(Store other) noexcept {
    blocks_.swap(other.blocks_);
    return *this;
  }
  ~Store() = default;

  Id<T> add(T&& value) {
    const std::uint32_t index = size();
    (index % kBlockSize == 0 ? add_block() : blocks_.back()).push_back(std::move(value));
    return {index};
  }
  T& operator[](Id<T> id) { return blocks_[id.index / kBlockSize][id.index % kBlockSize]; }
  const T& operator[](Id<T> id) const {
    return blocks_[id.index / kBlockSize][id.index % kBlockSize];
  }
  std::uint32_t size() const {
    if (blocks_.empty()) return 0;
    return static_cast<std::uint32_t>((blocks_.size() - 1) * kBlockSize + blocks_.back().size());
  }

 private:
  static constexpr std::size_t kBlockSize = 128;

  std::vector<T>& add_block() {
    blocks_.emplace_back().reserve(kBlockSize);
    return blocks_.back();
  }

  std::vector<std::vector<T>> blocks_;
};

}  // namespace mantus

#pragma once

#include <vector>

#include "compiler/support/symbol.h"

namespace mantus {

/// A value for every name, which is `T()` until it is set. Use it where the names are a graph's.
///
/// It is indexed by serial number, so names that were made together lie together, and a pass over
/// a large graph reads it in order. A hash table misses the cache on each look-up there.
template <typename T>
class SymbolTable {
 public:
  T get(Symbol name) const {
    const std::size_t page = name.serial() / kPageSize;
    const bool is_there = page < pages_.size() && !pages_[page].empty();
    return is_there ? pages_[page][name.serial() % kPageSize] : T();
  }

  /// The reference stays valid.
  T& operator[](Symbol name) {
    const std::size_t page = name.serial() / kPageSize;
    if (page >= pages_.size()) pages_.resize(page + 1);
    if (pages_[page].empty()) pages_[page].resize(kPageSize);
    return pages_[page][name.serial() % kPageSize];
  }

 private:
  static constexpr std::size_t kPageSize = 256;
  std::vector<std::vector<T>> pages_;
};

}  // namespace mantus

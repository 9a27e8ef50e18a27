#pragma once

#include <atomic>

namespace mantus {

/// A flag that reading a graph sets. Threads that read one graph may set it at once.
class Mark {
 public:
  Mark& operator=(bool value) {
    // Writing what is there already would take the cache line from the other thread.
    if (*this != value) std::atomic_ref(value_).store(value, std::memory_order_relaxed);
    return *this;
  }
  operator bool() const { return std::atomic_ref(value_).load(std::memory_order_relaxed); }

 private:
  mutable bool value_ = false;
};

}  // namespace mantus

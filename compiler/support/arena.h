// The arena owns the immutable data of one run: text, lists, maps and origin chains. Handles to
// that data copy as plain bytes and need no destructor, so nothing is allocated per scalar.
#pragma once

#include <cstddef>
#include <memory>
#include <new>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

namespace mantus {

/// While an Arena lives, it serves the `arena_*` calls of the thread that made it. Arenas nest.
class Arena {
 public:
  Arena();
  ~Arena();
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;

  /// The calling thread's innermost arena. There has to be one.
  static Arena& current() { return *innermost_; }

  /// Takes over what a worker thread's arena holds, so that it outlives the thread. Thread-safe.
  void adopt(Arena& worker);

  /// Memory that is aligned for pointers and doubles.
  void* allocate(std::size_t bytes) {
    bytes = (bytes + alignof(double) - 1) / alignof(double) * alignof(double);
    if (bytes > left_) return allocate_in_new_block(bytes);
    left_ -= bytes;
    return std::exchange(next_, next_ + bytes);
  }

 private:
  void* allocate_in_new_block(std::size_t bytes);

  static inline thread_local Arena* innermost_ = nullptr;
  struct Blocks;
  std::unique_ptr<Blocks> blocks_;
  std::byte* next_ = nullptr;
  std::size_t left_ = 0;
  Arena* outer_;
};

template <typename T>
std::span<T> arena_copy(std::span<const T> items) {
  static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= alignof(double));
  T* copy = static_cast<T*>(Arena::current().allocate(items.size_bytes()));
  std::uninitialized_copy(items.begin(), items.end(), copy);
  return {copy, items.size()};
}

template <typename T>
const T* arena_new(const T& item) {
  return arena_copy(std::span<const T>(&item, 1)).data();
}

inline std::string_view arena_text(std::string_view text) {
  return {arena_copy(std::span<const char>(text)).data(), text.size()};
}

}  // namespace mantus

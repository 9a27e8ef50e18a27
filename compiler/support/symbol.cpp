#include "compiler/support/symbol.h"

#include <array>
#include <memory_resource>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

namespace mantus {
namespace {

// An open table with the hashes inline: a new name costs one cache miss, where a chained table's
// misses made large graphs slower than linear.
class Interner {
 public:
  std::string_view intern(std::string_view text, std::uint32_t hash) {
    const std::scoped_lock lock(mutex_);
    Slot& slot = slot_for(text, hash);
    if (slot.text != nullptr) return {slot.text, slot.size};
    const auto size = static_cast<std::uint32_t>(text.size());
    const Symbol::Header header{++count_, size};
    char* record = static_cast<char*>(memory_.allocate(sizeof header + size, 1));
    std::memcpy(record, &header, sizeof header);
    text.copy(record + sizeof header, size);
    slot = {record + sizeof header, size, hash};
    if (std::size_t{count_} * 3 > slots_.size() * 2) grow();
    return {record + sizeof header, size};
  }

 private:
  struct Slot {
    const char* text = nullptr;
    std::uint32_t size = 0;
    std::uint32_t hash = 0;
  };

  // The slot that holds `text`, or else the free one where it belongs.
  Slot& slot_for(std::string_view text, std::uint32_t hash) {
    for (std::size_t place = hash;; ++place) {
      Slot& slot = slots_[place & (slots_.size() - 1)];
      if (slot.text == nullptr ||
          (slot.hash == hash && std::string_view(slot.text, slot.size) == text))
        return slot;
    }
  }

  void grow() {
    for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(slots_.size() * 2))) {
      if (slot.text != nullptr) slot_for({slot.text, slot.size}, slot.hash) = slot;
    }
  }

  std::mutex mutex_;
  std::pmr::monotonic_buffer_resource memory_;
  std::vector<Slot> slots_ = std::vector<Slot>(2048);  // A power of two.
  std::uint32_t count_ = 0;
};

// Never destroyed: symbols in other files' constants may outlive any static object here.
Interner& interner() {
  static Interner& instance = *new Interner;
  return instance;
}

// Most names repeat, and this cache answers for them without the lock.
thread_local std::array<std::string_view, 1024> recent;

}  // namespace

Symbol::Symbol(std::string_view text) noexcept {
  if (text.empty()) return;
  const auto hash = static_cast<std::uint32_t>(std::hash<std::string_view>()(text));
  std::string_view& slot = recent[hash % recent.size()];
  if (slot != text) slot = interner().intern(text, hash);
  text_ = slot.data();
}

Symbol dotted(Symbol outer, Symbol inner) {
  struct Joined {
    Symbol outer;
    Symbol inner;
    Symbol name;
  };
  // A resource's name is asked for by each reference to it, mostly soon after it was made.
  thread_local std::array<Joined, 512> lately;
  constexpr std::uint32_t kSpread = 37;
  Joined& known = lately[(outer.serial() + (inner.serial() * kSpread)) % lately.size()];
  if (known.outer != outer || known.inner != inner || known.name.empty()) {
    thread_local std::string text;
    known = {outer, inner, Symbol(text.assign(outer.text()).append(1, '.').append(inner.text()))};
  }
  return known.name;
}

}  // namespace mantus

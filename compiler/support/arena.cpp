#include "compiler/support/arena.h"

#include <algorithm>
#include <iterator>
#include <mutex>
#include <vector>

namespace mantus {
namespace {

constexpr std::size_t kBlockBytes = std::size_t{256} * 1024;

}  // namespace

struct Arena::Blocks {
  std::mutex mutex;
  std::vector<std::unique_ptr<std::byte[]>> owned;

  std::byte* add(std::size_t bytes) {
    const std::scoped_lock lock(mutex);
    return owned.emplace_back(std::make_unique_for_overwrite<std::byte[]>(bytes)).get();
  }
};

Arena::Arena() : blocks_(std::make_unique<Blocks>()), outer_(innermost_) { innermost_ = this; }

Arena::~Arena() { innermost_ = outer_; }

void Arena::adopt(Arena& worker) {
  const std::scoped_lock lock(blocks_->mutex);
  std::ranges::move(worker.blocks_->owned, std::back_inserter(blocks_->owned));
  worker.blocks_->owned.clear();
}

void* Arena::allocate_in_new_block(std::size_t bytes) {
  if (bytes > kBlockBytes / 4) return blocks_->add(bytes);
  next_ = blocks_->add(kBlockBytes);
  left_ = kBlockBytes;
  return allocate(bytes);
}

}  // namespace mantus

#include "backends/in_parallel.h"

#include <algorithm>
#include <atomic>

#include "compiler/support/arena.h"
#include "compiler/support/diagnostics.h"
#include "compiler/support/parallel.h"

namespace mantus {
namespace {

constexpr std::size_t kItemsInPart = 128;

// Growing copies the text, so it is done early, while the text is short. Room that is never
// written costs nothing, but the first items may be far larger than the rest.
void make_room(std::string& text, std::size_t needed, std::size_t expected) {
  constexpr std::size_t kMostAhead = 32;
  const std::size_t wanted = std::min(expected, needed * kMostAhead);
  if (wanted > text.capacity()) text.reserve(2 * wanted);
}

}  // namespace

// Each part joins `out` as soon as those before it have, so the text is never held twice.
void append_in_parallel(std::string& out, std::size_t count, Diagnostics& diags,
                        const std::function<void(std::string&, std::size_t, Diagnostics&)>& print) {
  const std::size_t start = out.size();
  std::atomic<std::size_t> turn = 0;
  parallel_for((count + kItemsInPart - 1) / kItemsInPart, [&](std::size_t part) {
    const Arena scratch;
    thread_local std::string text;
    text.clear();
    Diagnostics reports;
    const std::size_t end = std::min(count, (part + 1) * kItemsInPart);
    for (std::size_t i = part * kItemsInPart; i < end; ++i) print(text, i, reports);

    for (std::size_t now = turn; now != part; now = turn) turn.wait(now);
    const std::size_t size = out.size() + text.size();
    make_room(out, size, size + ((size - start) / end * (count - end)));
    out += text;
    diags.merge(std::move(reports));
    ++turn;
    turn.notify_all();
  });
}

}  // namespace mantus

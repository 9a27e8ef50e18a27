#include "compiler/cli/progress.h"

#include <fmt/format.h>
#include <unistd.h>

#include <condition_variable>
#include <cstdlib>

#include "compiler/support/held_signals.h"
#include "compiler/support/timings.h"

namespace mantus {
namespace {

using namespace std::chrono_literals;

constexpr const char* kWipeLine = "\r\x1b[K";

bool can_repaint() {
  const char* terminal = std::getenv("TERM");
  return isatty(STDERR_FILENO) != 0 && terminal != nullptr && std::string_view(terminal) != "dumb";
}

void paint(const std::stop_token& stop, Timings& timings) {
  const auto start = Timings::Clock::now();
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any alarm;
  const auto ends_within = [&](std::chrono::milliseconds time) {
    return alarm.wait_for(lock, stop, time, [&] { return stop.stop_requested(); });
  };
  if (ends_within(1s)) return;
  for (bool ended = false; !ended; ended = ends_within(100ms)) {
    const std::chrono::duration<double> time = Timings::Clock::now() - start;
    const std::string line =
        fmt::format("{}mantus: {:.1f} s, {}", kWipeLine, time.count(), timings.latest_pass());
    (void)std::fputs(line.c_str(), stderr);
  }
  (void)std::fputs(kWipeLine, stderr);
}

}  // namespace

Progress::Progress(Timings& timings) {
  if (!can_repaint()) return;
  // Ctrl-C must not reach the painter while the main thread, which is writing files, holds it back.
  const HeldSignals held;
  painter_ = std::jthread(paint, std::ref(timings));
}

}  // namespace mantus

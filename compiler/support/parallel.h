#pragma once

#include <cstddef>
#include <functional>

namespace mantus {

/// Limits the threads that `parallel_for` uses. 0, the default, means one for each core.
void set_thread_limit(unsigned threads);

/// Calls `work(0)` to `work(count - 1)`, in any order and on several threads. What they put in the
/// arena stays valid afterwards. A call from inside `work` runs on its own thread alone.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work);

/// The same when the work is worth starting a thread for, and otherwise a plain loop.
void parallel_if(bool is_large, std::size_t count, const std::function<void(std::size_t)>& work);

}  // namespace mantus

#pragma once

#include <cstddef>
#include <functional>
#include <string>

namespace mantus {

class Diagnostics;

/// Appends what `print(text, 0, diags)` to `print(text, count - 1, diags)` append and report, in
/// that order, on all cores. The values that a call makes are gone once it returns.
void append_in_parallel(std::string& out, std::size_t count, Diagnostics& diags,
                        const std::function<void(std::string&, std::size_t, Diagnostics&)>& print);

}  // namespace mantus

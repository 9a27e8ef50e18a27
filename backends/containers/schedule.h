// The cron schedules that Kubernetes takes.
#pragma once

#include <string>
#include <string_view>

namespace mantus::containers {

/// What is wrong with it, in words that follow "a schedule". Empty when nothing is.
std::string fault_in_schedule(std::string_view schedule);

}  // namespace mantus::containers

#pragma once

#include <string_view>

namespace mantus {

/// The metadata key of a file that defines built-in types on purpose, for tools that lack them.
inline constexpr std::string_view kCopiedTypesKey = "mantus.types";

}  // namespace mantus

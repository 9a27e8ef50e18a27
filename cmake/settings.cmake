# How every target is compiled.

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, Debug, ..." FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC 12 raises these inside its own std::string and std::optional (GCC bugs 105329 and 80635).
  add_compile_options(-Wno-restrict -Wno-maybe-uninitialized)
else()
  # Clang 19 raises this inside the stable sorts of GCC 12's library.
  add_compile_options(-Wno-deprecated-declarations)
endif()
if(MANTUS_WERROR)
  add_compile_options(-Werror)
endif()

# The headers that nearly every file reads take most of its compile time.
function(mantus_precompile_headers target)
  target_precompile_headers(${target} PRIVATE
    <algorithm> <array> <deque> <functional> <list> <map> <memory> <mutex> <optional> <set> <span>
    <string> <string_view> <unordered_map> <unordered_set> <vector> <fmt/format.h>)
endfunction()

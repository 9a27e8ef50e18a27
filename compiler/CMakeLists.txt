# What the embedding tool needs, too.
file(GLOB base_sources CONFIGURE_DEPENDS support/*.cpp value/*.cpp yaml/*.cpp)
add_library(mantus-base STATIC ${base_sources})
target_include_directories(mantus-base PUBLIC "${PROJECT_SOURCE_DIR}")
target_include_directories(mantus-base SYSTEM PRIVATE
  "${YAML_CPP_INCLUDE_DIR}" "${UTFCPP_INCLUDE_DIR}" "${RAPIDJSON_INCLUDE_DIR}")
target_link_libraries(mantus-base
  PUBLIC fmt::fmt Threads::Threads
  PRIVATE ${CMAKE_DL_LIBS} "${YAML_CPP_LIBRARY}" "${NETTLE_LIBRARY}" Boost::headers)
mantus_precompile_headers(mantus-base)
# RapidJSON 1.1.0 adds to a null pointer to see that its empty buffer has no room, and reads nothing there.
set_source_files_properties(value/json.cpp PROPERTIES
  COMPILE_OPTIONS -fno-sanitize=pointer-overflow SKIP_PRECOMPILE_HEADERS ON)

# The built-in library. Aspects' tests stay out of the binary.
add_executable(mantus-embed embed/main.cpp)
target_link_libraries(mantus-embed PRIVATE mantus-base)
file(GLOB_RECURSE library_files CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}"
  "${PROJECT_SOURCE_DIR}/stdlib/*" "${PROJECT_SOURCE_DIR}/aspects/*" "${PROJECT_SOURCE_DIR}/backends/*"
  "${PROJECT_SOURCE_DIR}/compiler/report/page/*")
file(GLOB starter_files CONFIGURE_DEPENDS LIST_DIRECTORIES false RELATIVE "${PROJECT_SOURCE_DIR}"
  "${PROJECT_SOURCE_DIR}/examples/starter/*")
list(APPEND library_files ${starter_files})
list(FILTER library_files EXCLUDE REGEX "\\.(cpp|h|md)$|/tests/|/\\.|~$")
list(TRANSFORM library_files PREPEND "${PROJECT_SOURCE_DIR}/" OUTPUT_VARIABLE library_paths)
add_custom_command(OUTPUT builtin_library.cpp
  COMMAND mantus-embed builtin_library.cpp "${PROJECT_SOURCE_DIR}" ${library_files}
  DEPENDS mantus-embed ${library_paths}
  COMMENT "Embedding the built-in library"
  VERBATIM)
add_library(mantus-library STATIC builtin_library.cpp)
target_compile_options(mantus-library PRIVATE -Wno-overlength-strings)
target_link_libraries(mantus-library PUBLIC mantus-base)

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS
  *.cpp "${PROJECT_SOURCE_DIR}/grammar/*.cpp" "${PROJECT_SOURCE_DIR}/backends/*.cpp")
list(FILTER core_sources EXCLUDE REGEX "/compiler/(support|value|yaml|embed|cli)/[^/]*$")
add_library(mantus-core STATIC ${core_sources})
target_include_directories(mantus-core SYSTEM PRIVATE "${UTFCPP_INCLUDE_DIR}")
target_link_libraries(mantus-core
  PUBLIC mantus-base
  PRIVATE mantus-library taocpp::pegtl range-v3::range-v3 "${RE2_LIBRARY}")
mantus_precompile_headers(mantus-core)
set_source_files_properties(report/version.cpp PROPERTIES
  COMPILE_DEFINITIONS MANTUS_VERSION="${PROJECT_VERSION}" SKIP_PRECOMPILE_HEADERS ON)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
list(FILTER cli_sources EXCLUDE REGEX "/fmt_code\\.cpp$")
add_executable(mantus ${cli_sources})
target_link_libraries(mantus PRIVATE mantus-core CLI11::CLI11)
# Loading libstdc++ takes a sixth of a small build's time. A shared C++ library would still load it.
if(CMAKE_BUILD_TYPE STREQUAL "Release" AND YAML_CPP_LIBRARY MATCHES "\\.a$" AND RE2_LIBRARY MATCHES "\\.a$")
  target_sources(mantus PRIVATE cli/fmt_code.cpp)
  target_link_options(mantus PRIVATE -static-libstdc++ -static-libgcc LINKER:--as-needed)
endif()

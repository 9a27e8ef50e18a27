find_package(doctest REQUIRED)
find_package(rapidcheck REQUIRED)

# Tests of the real binary need none of the compiler's code, so they build apart from it.
file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(mantus-test-support STATIC EXCLUDE_FROM_ALL ${support_sources})
target_compile_definitions(mantus-test-support PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
target_link_libraries(mantus-test-support PUBLIC doctest::doctest mantus-base)

add_custom_target(mantus-tests)

# Each folder is one program, and one test for CTest.
foreach(folder IN ITEMS unit golden)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${folder}-tests EXCLUDE_FROM_ALL ${sources})
  target_link_libraries(${folder}-tests PRIVATE mantus-test-support)
  add_dependencies(mantus-tests ${folder}-tests)
  add_test(NAME ${folder} COMMAND ${folder}-tests WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
endforeach()
target_link_libraries(unit-tests PRIVATE mantus-core rapidcheck)
add_dependencies(mantus-tests mantus)

# Without libFuzzer it is still defined, so that it can be compiled and linted.
if(MANTUS_FUZZER)
  add_executable(mantus-fuzz EXCLUDE_FROM_ALL fuzz/fuzz.cpp)
  target_link_options(mantus-fuzz PRIVATE -fsanitize=fuzzer)
else()
  add_library(mantus-fuzz OBJECT EXCLUDE_FROM_ALL fuzz/fuzz.cpp)
endif()
target_link_libraries(mantus-fuzz PRIVATE mantus-core)

# Scripts that test the binary. Those in judged/ need the judges, which 'scripts/test --all' sets up.
file(GLOB scripts CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" system/test_*.py judged/test_*.py)
foreach(script IN LISTS scripts)
  string(REGEX REPLACE "^(.*)/test_(.*)\\.py$" "\\1.\\2" name "${script}")
  add_test(NAME ${name} COMMAND /usr/bin/python3 -B -m unittest "tests/${script}"
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
endforeach()

get_directory_property(all_tests TESTS)
# A test that links the library needs its compiler and its sanitizers.
string(TOUPPER "CMAKE_CXX_FLAGS_${CMAKE_BUILD_TYPE}" flags)
set_tests_properties(${all_tests} PROPERTIES TIMEOUT 900
  ENVIRONMENT "MANTUS=$<TARGET_FILE:mantus>;CXX=${CMAKE_CXX_COMPILER};CXXFLAGS=${${flags}}")

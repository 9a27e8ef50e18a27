# The libraries. scripts/packages names their Debian packages.

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(fmt REQUIRED)
find_package(Boost REQUIRED)
find_package(pegtl REQUIRED)
find_package(range-v3 REQUIRED)
find_package(CLI11 REQUIRED)
find_path(RAPIDJSON_INCLUDE_DIR rapidjson/writer.h REQUIRED)
find_path(UTFCPP_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)

# Loading a shared library takes longer than a small build, so the archive comes first. It does so
# folder by folder: a prefix's headers must not be paired with the system's archive.
find_library(YAML_CPP_LIBRARY NAMES libyaml-cpp.a yaml-cpp NAMES_PER_DIR REQUIRED)
find_path(YAML_CPP_INCLUDE_DIR yaml-cpp/parser.h REQUIRED)
find_library(RE2_LIBRARY NAMES libre2.a re2 NAMES_PER_DIR REQUIRED)
find_library(NETTLE_LIBRARY NAMES libnettle.a nettle NAMES_PER_DIR REQUIRED)

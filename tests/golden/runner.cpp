// Each `.txtar` file below this folder holds input files and a transcript:
//
//   What the case shows.
//   -- site.yaml --
//   ...
//   -- transcript --
//   $ mantus check site.yaml
//   [exit 1]
//   site.yaml:3:1: error: ...
//
// The `$ ` lines run in a folder that holds the files. MANTUS_UPDATE=1 rewrites what follows each,
// but never its `[exit N]` line, so that an update cannot bless a new failure.
// MANTUS_GOLDEN=TEXT runs only the cases whose path holds TEXT.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include <cstdlib>
#include <string>

#include "compiler/support/files.h"
#include "compiler/support/text.h"
#include "tests/support/scratch.h"

namespace mantus::test {
namespace {

constexpr std::string_view kTranscript = "-- transcript --\n";
constexpr std::string_view kExit = "[exit ";

std::string_view setting(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

void write_inputs(std::string_view archive, const Scratch& folder) {
  const std::string text = "\n" + std::string(archive);
  const std::vector<std::string_view> sections = split(text, "\n-- ");
  for (std::size_t i = 1; i < sections.size(); ++i) {
    const std::string section = std::string(sections[i]) + (i + 1 < sections.size() ? "\n" : "");
    const std::size_t header_end = section.find(" --\n");
    REQUIRE(header_end != std::string::npos);
    folder.write(section.substr(0, header_end), section.substr(header_end + 4));
  }
}

// Output that looks like a command is indented, so that it is not run next time.
std::string as_transcript(const std::string& output) {
  const std::string text = replace_all("\n" + output, "\n$ ", "\n $ ").substr(1);
  return text.empty() || text.ends_with('\n') ? text : text + '\n';
}

std::string replay(std::string_view transcript, const Scratch& folder) {
  std::string replayed;
  const std::vector<std::string_view> lines = split(transcript, "\n");
  for (std::size_t i = 0; i + 1 < lines.size(); ++i) {
    if (!lines[i].starts_with("$ ")) continue;
    const std::string command(lines[i].substr(2));
    const bool fails = lines[i + 1].starts_with(kExit);
    const int status = fails ? std::stoi(std::string(lines[i + 1].substr(kExit.size()))) : 0;
    const Scratch::Result result = folder.run(command);
    INFO(command, "\n", result.output);
    CHECK(result.status == status);
    replayed +=
        fmt::format("$ {}\n{}{}", command, fails ? fmt::format("{}{}]\n", kExit, status) : "",
                    as_transcript(replace_all(result.output, folder.path(), "$PWD")));
  }
  return replayed;
}

void run_case(const std::string& path) {
  const std::string archive = read_file(path);
  const std::size_t start = archive.find(kTranscript);
  REQUIRE(start != std::string::npos);
  const Scratch folder;
  write_inputs(archive.substr(0, start), folder);
  const std::string expected = archive.substr(start + kTranscript.size());
  const std::string got = replay(expected, folder);
  CHECK_FALSE(got.empty());
  if (got == expected) return;
  if (setting("MANTUS_UPDATE") == "1") {
    write_file(path, archive.substr(0, start + kTranscript.size()) + got);
    return;
  }
  folder.write("expected", expected);
  folder.write("got", got);
  FAIL_CHECK(folder.run("diff -u expected got").output);
}

TEST_CASE("golden files") {
  int cases = 0;
  for (const std::string& path : Files().list("tests/golden")) {
    if (!path.ends_with(".txtar") || path.find(setting("MANTUS_GOLDEN")) == std::string::npos)
      continue;
    INFO(path);
    run_case(path);
    ++cases;
  }
  CHECK(cases > 0);
}

}  // namespace
}  // namespace mantus::test

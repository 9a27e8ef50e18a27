#include "tests/support/scratch.h"

#include <fmt/format.h>
#include <sys/wait.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>

#include "compiler/support/text.h"

namespace mantus::test {
namespace {

namespace fs = std::filesystem;

std::string shell_word(std::string_view text) {
  return "'" + replace_all(text, "'", "'\\''") + "'";
}

fs::path binary_folder() {
  const char* binary = std::getenv("MANTUS");
  return fs::absolute(binary != nullptr ? fs::path(binary) : fs::read_symlink("/proc/self/exe"))
      .parent_path();
}

}  // namespace

Scratch::Scratch() : path_(fs::temp_directory_path() / "mantus-test-XXXXXX") {
  if (mkdtemp(path_.data()) == nullptr) throw std::runtime_error("no temporary folder");
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::string Scratch::write(std::string_view name, std::string_view text) const {
  const fs::path file = fs::path(path_) / name;
  fs::create_directories(file.parent_path());
  write_file(file, text);
  return file;
}

Scratch::Result Scratch::run(std::string_view command) const {
  const std::string script = fmt::format(
      "export PATH={}:\"$PATH\" SOURCE={} LC_ALL=C; cd {} && timeout 60 bash -c {} 2>&1 </dev/null",
      shell_word(binary_folder().string()), shell_word(fs::current_path().string()),
      shell_word(path_), shell_word(command));
  std::FILE* pipe = popen(script.c_str(), "r");
  if (pipe == nullptr) throw std::runtime_error("no shell");
  Result result;
  for (int c = std::fgetc(pipe); c != EOF; c = std::fgetc(pipe))
    result.output += static_cast<char>(c);
  const int status = pclose(pipe);
  result.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  return result;
}

std::string read_file(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

void write_file(const std::string& path, std::string_view text) {
  std::ofstream(path, std::ios::binary) << text;
}

}  // namespace mantus::test

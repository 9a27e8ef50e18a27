// One libFuzzer program for everything that Mantus parses. MANTUS_FUZZ names the subject; `run`
// beside this file builds it and seeds it. Each input is a file in memory, and nothing is written.
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <vector>

#include "compiler/commands/commands.h"
#include "compiler/driver/run.h"
#include "compiler/support/arena.h"
#include "compiler/support/diagnostics_text.h"
#include "compiler/support/parallel.h"
#include "compiler/value/json.h"

namespace mantus {
namespace {

struct Subject {
  std::string_view name;
  std::string path;  ///< Where the input appears.
  Options options;
};

// The input lies among the shop's files, so that its imports and scripts are found.
const Subject& subject() {
  const std::string site = "examples/site/site.yaml";
  const std::string file = "examples/shop/input.yaml";
  const std::string aspect = "examples/shop/input.tml";
  const std::string project = "examples/shop/mantus.yaml";
  const std::string archive = "examples/shop/input.csar";
  static const std::vector<Subject> subjects{
      {"expression", aspect, {.command = "check", .operands = {site}, .aspects = {aspect}}},
      {"tml", aspect, {.command = "check", .operands = {site}, .aspects = {aspect}}},
      {"tosca", file, {.command = "check", .operands = {file}}},
      {"gaml", file, {.command = "check", .operands = {file}}},
      {"project", project, {.command = "check", .operands = {project}}},
      {"journal", file, {.command = "weave", .operands = {file}, .aspects = {"floating-ip"}}},
      {"csar", archive, {.command = "check", .operands = {archive}}},
      {"inventory",
       "examples/shop/mantus_built/cloudformation",
       {.command = "check", .operands = {project}, .targets = {"cloudformation"}}},
      {"build",
       file,
       {.command = "check",
        .operands = {file},
        .targets = {"hot", "cloudformation", "terraform-azure", "kubernetes", "edmm", "occi"},
        .aspects = {"floating-ip"}}}};
  const char* name = std::getenv("MANTUS_FUZZ");
  const auto found = std::ranges::find(subjects, name != nullptr ? name : "", &Subject::name);
  if (found == subjects.end()) std::abort();
  return *found;
}

std::string as_aspect(std::string_view expression) {
  return fmt::format("checks:\n  c:\n    root: tosca.nodes.Root\n    rule: {}\n",
                     print_json(Value::string(expression)));
}

void try_input(std::string_view input) {
  static const Subject& chosen = subject();
  set_thread_limit(1);
  const Arena arena;
  Run run;
  const std::string text = chosen.name == "expression" ? as_aspect(input) : std::string(input);
  const MemoryFile file{chosen.path, text, {}};
  run.files.mount({&file, 1});
  std::ranges::find(commands(), chosen.options.command, &Command::name)->run(chosen.options, run);
  render_as_text(run.diags, run.files.sources(), false);
}

}  // namespace
}  // namespace mantus

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  mantus::try_input({reinterpret_cast<const char*>(data), size});
  return 0;
}

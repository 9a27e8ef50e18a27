#include "compiler/commands/commands.h"
#include "compiler/driver/run.h"
#include "compiler/testing/test_case.h"

namespace mantus {
namespace {

constexpr Failure<std::string> kNoTests{"no-tests", "there is no test in '{}'"};

constexpr std::string_view kSuffix = ".test.yaml";

std::vector<std::string> test_files(const std::string& operand, const Files& files) {
  if (files.is_file(operand)) return {operand};
  std::vector<std::string> paths = files.list(operand);
  std::erase_if(paths, [](const std::string& path) { return !path.ends_with(kSuffix); });
  return paths;
}

}  // namespace

void run_test(const Options& options, Run& run) {
  LoadOptions given;
  add_load_options(given, options, run);
  std::size_t passed = 0;
  std::size_t failed = 0;
  for (const std::string& operand :
       options.operands.empty() ? std::vector<std::string>{"."} : options.operands) {
    run.files.boundary().add_checkout_of(run.files.is_folder(operand) ? operand
                                                                      : folder_of(operand));
    const std::vector<std::string> paths = test_files(operand, run.files);
    if (paths.empty())
      run.diags.report(kNoTests, {}, operand)
          .help(fmt::format("a test's file ends in {}", kSuffix));
    for (const std::string& path : paths) {
      const std::vector<TestCase> cases =
          read_test_cases(path, given.libraries, run.files, run.diags);
      if (cases.empty()) ++failed;
      for (const TestCase& each : cases) {
        const bool passes = run_test_case(each, run);
        ++(passes ? passed : failed);
        run.summary += fmt::format("{} {}\n", passes ? "ok  " : "FAIL", each.name);
      }
    }
  }
  if (passed + failed != 0) run.summary += fmt::format("{} passed, {} failed\n", passed, failed);
}

}  // namespace mantus

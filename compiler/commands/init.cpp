// `init` copies `examples/starter`, which is built into the binary.
#include <filesystem>

#include "compiler/commands/commands.h"
#include "compiler/driver/run.h"
#include "compiler/output/write.h"

namespace mantus {
namespace {

constexpr Failure<std::string> kInTheWay{"file-in-the-way", "'{}' exists already"};

}  // namespace

void run_init(const Options& options, Run& run) {
  const std::string folder = join_path(".", options.file());
  const std::string starter = fmt::format("{}/examples/starter", kBuiltinRoot);
  std::vector<OutputFile> files;
  for (const std::string& source : run.files.list(starter)) {
    std::string path = join_path(folder, source.substr(starter.size() + 1));
    std::error_code absent;
    if (std::filesystem::exists(std::filesystem::symlink_status(path, absent))) {
      run.diags.report(kInTheWay, {}, path).help("name a new folder: mantus init DIR");
    }
    files.push_back({std::move(path), std::string(run.files.in_memory(source)->bytes)});
  }
  if (run.diags.has_errors() || !write_files(files, run.diags)) return;
  for (const OutputFile& file : files) run.summary += fmt::format("wrote {}\n", file.path);
  run.summary += fmt::format(
      "\nNext{}:\n"
      "  mantus build                              compile it into out/\n"
      "  mantus diff --to-stage ci                 see what the ci stage adds\n"
      "  mantus graph --format html -o graph.html  draw it\n",
      folder == "." ? "" : fmt::format(", in {}/", folder));
}

}  // namespace mantus

#include "compiler/commands/commands.h"

namespace mantus {
namespace {

constexpr Flag kTarget{
    "-t", "--target", "TARGET", "A target; repeat it, or give a comma list", &Options::targets,
    "",   true};
constexpr Flag kDiagnostics{"",
                            "--diagnostics",
                            "FORMAT",
                            "How to print errors and warnings",
                            &Options::diagnostics,
                            "text|json|sarif|junit|github"};

constexpr Flag kLibrary{"-L", "--library", "DIR",
                        "More types, substitutions, aspects, mappings and catalogs",
                        &Options::libraries};

constexpr Flag kJobFlags[] = {
    {"-s", "--stage", "STAGE", "A stage of the project file", &Options::stage},
    {"-a", "--aspect", "NAME|FILE", "An aspect to weave; repeat it, or give a comma list",
     &Options::aspects, "", true},
    {"", "--set", "ASPECT.INPUT=VALUE", "A value for an aspect's input", &Options::settings},
    {"-i", "--input", "NAME=VALUE", "A value for an input, which pins it", &Options::inputs},
    {"", "--inputs", "FILE", "A YAML file of values for inputs", &Options::input_files},
    kLibrary,
    {"", "--import-map", "URL_PREFIX=DIR", "Read these URL imports from a folder",
     &Options::import_map},
    {"", "--profile", "PROFILE", "The part of TOSCA that the template has to keep to",
     &Options::profile, "full|tosca-light"},
    {"", "--strict", "", "Make warnings errors", &Options::strict},
    {"", "--timings", "", "Show the time of each pass", &Options::timings},
    {"", "--threads", "N", "Use at most this many threads", &Options::threads},
    kDiagnostics,
};

constexpr Flag output_flag(std::string_view value_name, std::string_view help) {
  return {"-o", "--output", value_name, help, &Options::output};
}

constexpr Flag kOutputFile = output_flag("FILE", "Write to this file, not to standard output");

constexpr Flag format_flag(std::string_view choices) {
  return {"", "--format", "FORMAT", "The format of the result", &Options::format, choices};
}

constexpr Flag kFromStage{"", "--from-stage", "STAGE", "The old side's stage",
                          &Options::from_stage};
constexpr Flag kToStage{"", "--to-stage", "STAGE", "The new side's stage", &Options::to_stage};
constexpr Flag kAdd{
    "", "--add", "NAME|FILE", "An aspect that only the new side has", &Options::added_aspects,
    "", true};
constexpr Flag kDrop{
    "", "--drop", "NAME|FILE", "An aspect that only the old side has", &Options::dropped_aspects,
    "", true};
constexpr Flag kToInput{"", "--to-input", "NAME=VALUE", "An input's value on the new side",
                        &Options::to_inputs};

constexpr Flag kReplace{"",
                        "--replace",
                        "NODE",
                        "Accept that deploying replaces this node; a glob or a comma list",
                        &Options::replaced,
                        "",
                        true};

std::vector<Flag> job_flags_and(std::initializer_list<Flag> own) {
  std::vector<Flag> flags(own);
  flags.insert(flags.end(), std::begin(kJobFlags), std::end(kJobFlags));
  return flags;
}

}  // namespace

std::string Flag::names(std::string_view separator) const {
  return std::string(short_name).append(short_name.empty() ? "" : separator).append(long_name);
}

std::span<const Flag> job_flags() { return kJobFlags; }

std::span<const Command> commands() {
  static const Command table[] = {
      {"build", "[FILE]", 0, 1, "Compile a template for each target",
       job_flags_and(
           {kTarget, output_flag("DIR", "Write DIR/TARGET/; the default is out"), kReplace}),
       run_build},
      {"check", "[FILE...]", 0, Command::kMany, "Check templates, and write nothing",
       job_flags_and({kTarget, kReplace}), run_check},
      {"fetch", "[FILE]", 0, 1, "Download URL imports into the project, and lock their sums",
       job_flags_and({{"", "--update", "", "Take imports that have changed since they were locked",
                       &Options::update}}),
       run_fetch},
      {"graph", "[FILE]", 0, 1, "Print the woven graph",
       job_flags_and({kTarget, format_flag("json|dot|mermaid|html"), kOutputFile}), run_graph},
      {"plan", "[FILE]", 0, 1, "Print what can be created in parallel, wave by wave",
       job_flags_and({kTarget, format_flag("text|json|mermaid"), kOutputFile}), run_plan},
      {"weave", "[FILE]", 0, 1, "Print the template as TOSCA, with aspects woven in",
       job_flags_and({kTarget, kOutputFile}), run_weave},
      {"unweave", "FILE", 1, 1, "Print a woven file with aspects taken out",
       job_flags_and({kTarget, kOutputFile}), run_unweave},
      {"test",
       "[DIR...]",
       0,
       Command::kMany,
       "Run aspects' tests",
       {kLibrary, kDiagnostics},
       run_test},
      {"explain", "[FILE] NODE", 1, 2, "Tell where a node came from, and what it became",
       job_flags_and({kTarget, kOutputFile}), run_explain},
      {"diff", "[FILE [NEW_FILE]]", 0, 2, "Compare two stages, aspect lists or templates",
       job_flags_and({kFromStage, kToStage, kAdd, kDrop, kToInput, kTarget,
                      format_flag("text|json|markdown"), kOutputFile}),
       run_diff},
      {"list",
       "[aspects|types|targets|stages] [NAME]",
       0,
       2,
       "Describe aspects, types, targets and stages",
       {format_flag("text|json|names"), kLibrary},
       run_list},
      {"init", "[DIR]", 0, 1, "Start a project that builds at once", {}, run_init},
      {"completions", "bash|zsh|fish", 1, 1, "Print a shell's completions", {}, run_completions},
      {"man", "", 0, 0, "Print the man page", {}, run_man},
  };
  return table;
}

}  // namespace mantus

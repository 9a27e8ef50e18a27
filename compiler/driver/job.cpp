#include "compiler/driver/job.h"

#include <algorithm>
#include <filesystem>
#include <set>

#include "compiler/aspect/catalog.h"
#include "compiler/driver/options.h"
#include "compiler/driver/run.h"
#include "compiler/project/overlay.h"
#include "compiler/project/project.h"
#include "compiler/value/edit.h"
#include "compiler/yaml/fields.h"
#include "compiler/yaml/read.h"

namespace mantus {
namespace {

constexpr Failure<> kNoFile{"no-template", "there is no template to read"};
// It leaves the argument out, which may be a secret.
constexpr Failure<std::string_view, std::string_view> kBadArgument{"bad-argument",
                                                                   "{} takes the form {}"};
constexpr Failure<std::string_view> kNoLibrary{"missing-library", "there is no folder '{}'"};
constexpr Failure<std::string> kNoProject{"no-project",
                                          "the stage '{}' needs a project file, and there is none"};
constexpr Warning<Symbol, Symbol, std::string> kSharedState{
    "stages-share-state", "the stages '{}' and '{}' share '{}', so applying one undoes the other"};
constexpr Error<Symbol, Symbol, std::string> kSharedByDefault{kSharedState.code,
                                                              kSharedState.format};

struct Halves {
  std::string_view before;
  std::string_view after;
};

std::optional<Halves> cut(std::string_view text, std::size_t at) {
  if (at == 0 || at == std::string_view::npos) return std::nullopt;
  return Halves{text.substr(0, at), text.substr(at + 1)};
}

std::optional<Halves> cut_assignment(std::string_view text) { return cut(text, text.find('=')); }

void add_aspect(Job& job, const Value& aspect) {
  if (std::ranges::count(job.aspects, aspect) == 0) job.aspects.push_back(aspect);
}

void add_layer(Job& job, const Layer& layer) {
  if (!layer.targets.empty()) job.targets = layer.targets;
  for (const Value& aspect : layer.aspects) add_aspect(job, aspect);
  job.settings = overlay_groups(job.settings, layer.settings);
  job.inputs = overlay_entries(job.inputs, layer.inputs);
  job.limits = overlay_groups(job.limits, layer.limits);
  job.waivers.insert(job.waivers.end(), layer.waivers.begin(), layer.waivers.end());
  if (!layer.output.empty()) job.output = layer.output;
  job.strict = layer.strict.value_or(job.strict);
}

// A template that is named is compiled on its own, unless a stage asks for a project.
std::string find_project(std::string_view file, std::string_view stage, const Files& files) {
  std::string path = project_file_at(file.empty() ? "." : file, files);
  if (!path.empty() || stage.empty()) return path;
  path = project_file_at(folder_of(file), files);
  return path.empty() ? project_file_at(".", files) : path;
}

void report_shared_state(const Project& project, const Layer& stage, const Job& job, Run& run) {
  const std::string usual = project.top.output.empty() ? Job().output : project.top.output;
  const auto other = std::ranges::find_if(project.stages, [&](const Layer& each) {
    return &each != &stage && (each.output.empty() ? usual : each.output) == job.output;
  });
  if (other == project.stages.end()) return;
  std::error_code absent;
  std::set<std::string> states;
  for (const auto& folder : std::filesystem::directory_iterator(job.output, absent))
    states.insert((folder.path() / "terraform.tfstate").string());
  for (const std::string& state : states) {
    if (!run.files.is_file(state)) continue;
    // Only a stage that names the folder itself may be meant to take over what is deployed.
    if (stage.output.empty()) {
      run.diags.report(kSharedByDefault, {}, stage.stage, other->stage, state)
          .help(fmt::format("give each stage but the deployed one an 'output' of its own in {}; "
                            "or, to change that deployment, pass -o {}",
                            project.path, job.output));
    } else {
      run.diags.report(kSharedState, {}, stage.stage, other->stage, state)
          .help(fmt::format("give each stage an 'output' of its own in {}", project.path));
    }
  }
}

void add_project(Job& job, const Options& options, Run& run) {
  const std::string path = find_project(job.file, job.stage, run.files);
  if (path.empty()) {
    if (job.file.empty()) {
      run.diags.report(kNoFile, {})
          .help("name a TOSCA file or a CSAR, or write a mantus.yaml with 'mantus init'");
    } else if (!job.stage.empty()) {
      run.diags.report(kNoProject, {}, job.stage).help("stages are defined in mantus.yaml");
    } else if (options.command == "build" && folder_of(job.file) == "." &&
               run.files.is_file(kProjectFile)) {
      run.summary +=
          "mantus.yaml is not read when a template is named, so its aspects are left out\n";
    }
    return;
  }
  const std::optional<Project> project = read_project(path, run.files, run.diags);
  if (!project) return;
  if (job.file.empty() || project_file_at(job.file, run.files) == path) {
    job.file = project->template_file;
  }
  job.project = path;
  job.load = project->load;
  add_layer(job, project->top);
  if (job.stage.empty()) return;
  const Layer* stage = find_stage(*project, job.stage, run.diags);
  if (stage == nullptr) return;
  add_layer(job, *stage);
  if (options.command == "build" && options.output.empty())
    report_shared_state(*project, *stage, job, run);
}

void add_named_places(std::string_view file, const Options& options, Files& files) {
  if (files.is_folder(file)) {
    files.boundary().add(file);
  } else {
    files.boundary().add_folder_of(file);
  }
  for (const std::string& aspect : options.aspects) {
    if (is_aspect_path(aspect)) files.boundary().add_folder_of(aspect);
  }
}

void add_inputs(Job& job, const Options& options, Run& run) {
  for (const std::string& path : options.input_files) {
    run.files.boundary().add_file(path);
    const Value file = read_yaml(path, {}, run.files, run.diags);
    if (expect_kind(file, Value::Kind::kMap, "a file of inputs", run.diags)) {
      job.inputs = overlay_entries(job.inputs, file);
    }
  }
  for (const std::string& argument : options.inputs) {
    if (const std::optional<Halves> input = cut_assignment(argument)) {
      job.inputs =
          with_entry(job.inputs, {input->before, read_yaml_argument(input->after, run.diags)});
    } else {
      run.diags.report(kBadArgument, {}, "--input", "NAME=VALUE").help("as in -i port=8080");
    }
  }
}

void add_settings(Job& job, const Options& options, Diagnostics& diags) {
  for (const std::string& argument : options.settings) {
    const std::optional<Halves> setting = cut_assignment(argument);
    const std::optional<Halves> name =
        setting ? cut(setting->before, setting->before.rfind('.')) : std::nullopt;
    if (!setting || !name) {
      diags.report(kBadArgument, {}, "--set", "ASPECT.INPUT=VALUE")
          .help("as in --set debug.admin_cidr=203.0.113.0/24");
      continue;
    }
    const Entry input(name->after, read_yaml_argument(setting->after, diags));
    job.settings =
        with_entry(job.settings, {name->before, with_entry(job.settings[name->before], input)});
  }
}

}  // namespace

void add_load_options(LoadOptions& load, const Options& options, Run& run) {
  for (const std::string& folder : options.libraries) {
    if (!run.files.is_folder(folder)) {
      run.diags.report(kNoLibrary, {}, folder).help("-L names a folder of TOSCA and TML files");
    }
    const std::string path = join_path(".", folder);
    run.files.boundary().add(path);
    if (std::ranges::count(load.libraries, path) == 0) load.libraries.push_back(path);
  }
  for (const std::string& argument : options.import_map) {
    if (const std::optional<Halves> mapping = cut_assignment(argument)) {
      std::erase_if(load.import_map,
                    [&](const ImportMapping& old) { return old.url_prefix == mapping->before; });
      load.import_map.push_back({std::string(mapping->before), std::string(mapping->after)});
      run.files.boundary().add(mapping->after);
    } else {
      run.diags.report(kBadArgument, {}, "--import-map", "URL_PREFIX=DIR")
          .help("as in --import-map https://example.com/types=vendor/types");
    }
  }
}

std::optional<Job> make_job(const Options& options, std::string_view file, Run& run) {
  const std::size_t errors_before = run.diags.error_count();
  Job job{.file = std::string(file), .stage = options.stage, .profile = options.profile};
  add_named_places(file, options, run.files);
  add_project(job, options, run);
  if (!options.targets.empty()) job.targets.clear();
  for (const std::string& target : options.targets) job.targets.push_back(Value::string(target));
  for (const std::string& aspect : options.aspects) add_aspect(job, Value::string(aspect));
  if (!options.output.empty()) job.output = options.output;
  job.strict = job.strict || options.strict;
  add_inputs(job, options, run);
  add_settings(job, options, run.diags);
  add_load_options(job.load, options, run);
  if (run.diags.error_count() != errors_before) return std::nullopt;
  return job;
}

}  // namespace mantus

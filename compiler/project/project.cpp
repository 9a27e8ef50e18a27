#include "compiler/project/project.h"

#include <algorithm>

#include "compiler/aspect/catalog.h"
#include "compiler/aspect/sources.h"
#include "compiler/project/overlay.h"
#include "compiler/support/diagnostics.h"
#include "compiler/support/files.h"
#include "compiler/support/real_path.h"
#include "compiler/support/text.h"
#include "compiler/yaml/fields.h"
#include "compiler/yaml/read.h"

namespace mantus {
namespace {

using Text = std::string_view;
constexpr Error<Value> kNewerProject{"project-version",
                                     "this project file has version {}, and Mantus reads 1"};
constexpr Error<Text> kNoSuchPath{"missing-project-path", "there is nothing at '{}'"};
constexpr Error<Text> kOutside{"path-outside-project", "'{}' lies outside the project"};
constexpr Error<Text> kBadLimit{"bad-limit", "the limit '{}' has to be a whole number above 0"};
constexpr Failure<std::string, Text> kUnknownStage{"unknown-stage", "{} has no stage '{}'"};

constexpr Text kLayerKeys[] = {"description", "targets", "aspects", "inputs",
                               "limits",      "waivers", "output",  "strict"};
constexpr Text kTopKeys[] = {"version", "template", "libraries", "import_map", "stages"};

class ProjectReader {
 public:
  ProjectReader(Text path, Text checkout, Files& files, Diagnostics& diags)
      : path_(path), folder_(folder_of(path)), checkout_(checkout), files_(files), diags_(diags) {}

  Project read(const Value& root) {
    conceal_secrets(root);
    std::vector<Text> keys(std::begin(kTopKeys), std::end(kTopKeys));
    keys.insert(keys.end(), std::begin(kLayerKeys), std::end(kLayerKeys));
    expect_keys(root, keys, "a project file", diags_);

    Project project{.path = std::string(path_)};
    project.template_file =
        existing_path(require_key(root, "template", "a project file", diags_), "'template'");
    project.load.project_folder = folder_;
    for (const Value& folder : expect_items(root["libraries"], "'libraries'", diags_)) {
      project.load.libraries.push_back(existing_path(folder, "a library"));
    }
    for (const Entry& entry : expect_entries(root["import_map"], "'import_map'", diags_)) {
      project.load.import_map.push_back(
          {std::string(entry.key.text()), existing_path(entry.value, "a folder")});
    }
    project.top = read_layer(root);
    for (const Entry& stage : expect_entries(root["stages"], "'stages'", diags_)) {
      expect_keys(stage.value, kLayerKeys, "a stage", diags_);
      project.stages.push_back(read_layer(stage.value));
      project.stages.back().stage = stage.name();
    }
    return project;
  }

 private:
  // Before the template is read, only its name tells that a value is a secret.
  void conceal_secrets(const Value& value) {
    for (const Value& item : value.items()) conceal_secrets(item);
    for (const Entry& entry : value.entries()) {
      if (entry.value.is_scalar() && looks_secret(entry.key.text())) {
        files_.sources().conceal(entry.value.span());
      }
      conceal_secrets(entry.value);
    }
  }

  // A project may come from a stranger, and its paths decide what is embedded and where it goes.
  bool expect_inside(Text path, Span span) {
    if (lies_under(path, checkout_) || lies_under(path, ".")) return true;
    diags_.report(kOutside, span, path)
        .help("give it on the command line instead, or run Mantus in a folder that holds it");
    return false;
  }

  std::string existing_path(const Value& value, Text what) {
    std::string path = join_path(folder_, expect_text(value, what, diags_));
    if (value.is_scalar() && expect_inside(path, value.span()) && !files_.is_file(path) &&
        !files_.is_folder(path)) {
      diags_.report(kNoSuchPath, value.span(), path)
          .help("a path in a project file starts from the file's folder");
    }
    return path;
  }

  Layer read_layer(const Value& map) {
    Layer layer{.description = expect_text(map["description"], "'description'", diags_)};
    for (const Value& target : expect_items(map["targets"], "'targets'", diags_)) {
      if (!expect_text(target, "a target", diags_).empty()) layer.targets.push_back(target);
    }
    for (const Value& item : expect_items(map["aspects"], "'aspects'", diags_)) {
      read_aspect(item, layer);
    }
    if (expect_kind(map["inputs"], Value::Kind::kMap, "'inputs'", diags_)) {
      layer.inputs = map["inputs"];
    }
    layer.limits = read_limits(map["limits"]);
    for (const Value& item : expect_items(map["waivers"], "'waivers'", diags_)) {
      layer.waivers.push_back(read_waiver(item, diags_));
    }
    if (const Text output = expect_text(map["output"], "'output'", diags_); !output.empty()) {
      layer.output = join_path(folder_, output);
      expect_inside(layer.output, map["output"].span());
    }
    if (map["strict"].is_present()) {
      layer.strict = expect_boolean(map["strict"], false, "'strict'", diags_);
    }
    return layer;
  }

  void read_aspect(const Value& item, Layer& layer) {
    const auto [written, given] = read_aspect_item(item, diags_);
    if (written.is_invalid()) return;
    layer.aspects.push_back(
        is_aspect_path(written.text())
            ? Value::string(existing_path(written, "an aspect")).at(written.span())
            : written);
    const Value name = Value::string(aspect_name_of(written.text())).at(written.span());
    if (!given.entries().empty())
      layer.settings = overlay_groups(layer.settings, Value::map({{name, given}}));
  }

  Value read_limits(const Value& limits) {
    for (const Entry& target : expect_entries(limits, "'limits'", diags_)) {
      for (const Entry& limit : expect_entries(target.value, "a target's limits", diags_)) {
        if (limit.value.is(Value::Kind::kInteger) && limit.value.as_integer() > 0) continue;
        diags_.report(kBadLimit, limit.key.span(), limit.key.text())
            .help("as in 'resources: 2000'");
      }
    }
    return limits.is_map() ? limits : Value();
  }

  Text path_;
  Text folder_;
  Text checkout_;
  Files& files_;
  Diagnostics& diags_;
};

}  // namespace

std::string project_file_at(Text path, const Files& files) {
  if (file_name_of(path) == kProjectFile || path.ends_with(".mantus.yaml")) {
    return join_path(".", path);
  }
  const std::string inside = join_path(path, kProjectFile);
  return files.is_file(inside) ? inside : "";
}

std::optional<Project> read_project(Text path, Files& files, Diagnostics& diags) {
  const std::size_t errors_before = diags.error_count();
  const std::string checkout = files.boundary().add_checkout_of(folder_of(path));
  const Value root = read_yaml(path, {}, files, diags);
  if (root.is_invalid()) return std::nullopt;
  if (const Value& version = root["version"]; version.is_set() && version.text() != "1") {
    diags.report(kNewerProject, version.span(), version).help("use a newer Mantus");
    return std::nullopt;
  }
  Project project = ProjectReader(path, checkout, files, diags).read(root);
  if (diags.error_count() != errors_before) return std::nullopt;
  return project;
}

const Layer* find_stage(const Project& project, Text name, Diagnostics& diags) {
  const auto stage = std::ranges::find(project.stages, Symbol(name), &Layer::stage);
  if (stage != project.stages.end()) return &*stage;
  diags.report(kUnknownStage, {}, project.path, name)
      .help("add it under 'stages'")
      .suggest(name, [&] {
        std::vector<Symbol> names;
        for (const Layer& known : project.stages) names.push_back(known.stage);
        return names;
      });
  return nullptr;
}

}  // namespace mantus

// The project file, `mantus.yaml`. Reading it checks every stage, and makes its paths relative to
// the working directory.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/load/loader.h"
#include "compiler/project/waivers.h"

namespace mantus {

class Diagnostics;
class Files;

inline constexpr std::string_view kProjectFile = "mantus.yaml";

/// What the top of the file, or one stage, says. What it leaves out is empty or unset.
struct Layer {
  Symbol stage;  ///< Empty for the top.
  std::string_view description;
  std::vector<Value> targets;
  std::vector<Value> aspects;  ///< Names, or paths.
  Value settings;              ///< A map from an aspect's name to a map of its inputs.
  Value inputs;
  Value limits;  ///< A map from a target's name to a map of integers.
  std::vector<Waiver> waivers;
  std::string output;
  std::optional<bool> strict;
};

struct Project {
  std::string path;
  std::string template_file;
  LoadOptions load;
  Layer top;
  std::vector<Layer> stages;
};

/// The project file that `path` is (`mantus.yaml`, `NAME.mantus.yaml`) or, as a folder, holds.
/// Empty when it is neither.
std::string project_file_at(std::string_view path, const Files& files);

/// It widens the boundary of `files` by the project's checkout. Nothing after a report.
std::optional<Project> read_project(std::string_view path, Files& files, Diagnostics& diags);

/// Null after a report.
const Layer* find_stage(const Project& project, std::string_view name, Diagnostics& diags);

}  // namespace mantus

// A job says what to compile. The command line makes one; so can a program that links Mantus.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/load/loader.h"
#include "compiler/project/waivers.h"
#include "compiler/value/value.h"

namespace mantus {

struct Options;
struct Run;

struct Job {
  std::string file;
  Value tree;                ///< If set, the template itself, read as if it were `file`.
  std::string woven_source;  ///< Once a woven `file` is reopened, the path of its journal's source.
  std::vector<Value> targets;  ///< Names, with their places when a file gives them.
  std::vector<Value> aspects;  ///< Names or paths, likewise.
  Value settings;              ///< A map from an aspect's name to a map of its inputs.
  Value inputs;                ///< A map of the template's inputs.
  Value limits;                ///< A map from a target's name to a map of integers.
  std::vector<Waiver> waivers;
  LoadOptions load;
  std::string project;  ///< The path of the project file, if one is read.
  std::string stage;
  std::string output = "out";  ///< The folder that `build` writes.
  Symbol explained;  ///< A node for which the aspects' reports say how each filter dealt with it.
  std::string profile;
  bool strict = false;
};

/// Adds what `-L` and `--import-map` say, and widens the boundary by their folders.
void add_load_options(LoadOptions& load, const Options& options, Run& run);

/// The job that `options` ask for on `file`: a template, a project file, or empty for the project
/// in the working directory. Flags win over the stage, and the stage over the top of the project
/// file. What the user named widens the boundary of the run's files. Nothing after a report.
std::optional<Job> make_job(const Options& options, std::string_view file, Run& run);

}  // namespace mantus

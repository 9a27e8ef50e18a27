#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace mantus {

/// A call of `mantus`, as it was typed.
struct Options {
  std::string command;
  std::vector<std::string> operands;
  std::vector<std::string> targets;
  std::vector<std::string> aspects;
  std::vector<std::string> settings;  ///< `ASPECT.INPUT=VALUE`.
  std::vector<std::string> inputs;    ///< `NAME=VALUE`.
  std::vector<std::string> input_files;
  std::vector<std::string> libraries;
  std::vector<std::string> import_map;  ///< `URL_PREFIX=DIR`.
  /// What only one side of a `diff` has.
  std::vector<std::string> added_aspects;
  std::vector<std::string> dropped_aspects;
  std::vector<std::string> to_inputs;
  std::vector<std::string> replaced;  ///< Globs over the nodes that a build may replace.
  std::string from_stage;
  std::string to_stage;
  std::string stage;
  std::string profile;
  std::string output;
  std::string format;
  std::string diagnostics;
  unsigned threads = 0;  ///< 0: one for each core.
  bool strict = false;
  bool update = false;
  bool timings = false;

  /// The first operand. Empty stands for the project in the working directory.
  std::string_view file() const { return operands.empty() ? std::string_view() : operands.front(); }
};

}  // namespace mantus

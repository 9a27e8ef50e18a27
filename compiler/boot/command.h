// The command that runs one operation, with its inputs. Private to this folder.
#pragma once

#include "compiler/boot/script_files.h"

namespace mantus {

struct OperationCommand {
  std::string_view needs;  ///< The arguments of `need`, when its interpreter may be missing.
  Value environment;       ///< Assignments, a line each. Invalid after a report.
  std::string words;

  /// Adds the line that installs its interpreter, if that may be missing.
  void add_needs(ShellText& script, ShellHelpers& helpers) const;
  /// Adds the command, to be run in `folder`. `timeout` is a shell word, or unset.
  void add_run(ShellText& script, ShellHelpers& helpers, std::string_view folder,
               std::string_view title, const Value& timeout) const;
};

/// `inputs` is a folded map, or unset. `captures` asks for a shell script's variables as outputs.
OperationCommand command_for(const Program& program, const Value& inputs, bool captures,
                             Words& words, Diagnostics& diags);

}  // namespace mantus

#include "compiler/boot/command.h"

#include <algorithm>

#include "compiler/support/diagnostics.h"
#include "compiler/support/text.h"

namespace mantus {
namespace {

constexpr Error<Symbol, std::string_view> kBadVariable{
    "bad-input-name", "input '{}' cannot be an environment variable: {}"};

constexpr std::string_view kBashOwn[] = {
    "UID", "EUID", "PPID",      "GROUPS",   "RANDOM",  "SECONDS",       "LINENO",
    "IFS", "PWD",  "SHELLOPTS", "BASHOPTS", "BASHPID", "BASH_VERSINFO", "_"};

// Nothing after a report.
std::optional<std::string> claim_variable(const Entry& input, std::string_view prefix,
                                          std::set<std::string>& taken, Diagnostics& diags) {
  const std::string_view written = input.key.text();
  std::string name(prefix.empty() && (written.empty() || is_digit(written.front())) ? "_" : prefix);
  for (const char c : written) name += is_letter(c) || is_digit(c) ? c : '_';
  const bool is_own = std::ranges::count(kBashOwn, name) != 0 || name.starts_with("mantus_");
  if (!is_own && taken.insert(name).second) return name;
  diags
      .report(
          kBadVariable, input.key.span(), input.name(),
          is_own ? "the shell keeps that name for itself" : "another input has the same variable")
      .help("rename it");
  return std::nullopt;
}

}  // namespace

void OperationCommand::add_needs(ShellText& script, ShellHelpers& helpers) const {
  if (needs.empty()) return;
  helpers.add({ShellHelper::kPackages, ShellHelper::kNeed});
  script << "need " << needs << "\n";
}

void OperationCommand::add_run(ShellText& script, ShellHelpers& helpers, std::string_view folder,
                               std::string_view title, const Value& timeout) const {
  helpers.add({ShellHelper::kRun});
  script << environment << "run " << folder << " " << shell_word(title) << " ";
  if (timeout.is_set()) script << "timeout " << timeout << " ";
  script << words << "\n";
}

OperationCommand command_for(const Program& program, const Value& inputs, bool captures,
                             Words& words, Diagnostics& diags) {
  const Language language = program.language;
  ShellText environment;
  if (inputs.is_invalid()) environment << inputs;
  std::set<std::string> taken;
  // Ansible reads them from the environment: that keeps them off its command line, and it does not
  // take what a look-up gives for a template.
  std::string lookups;
  for (const Entry& input : inputs.entries()) {
    const Value& value = input.value;
    if (!value.is_present()) continue;
    const auto name =
        claim_variable(input, language == Language::kPuppet ? "FACTER_" : "", taken, diags);
    if (!name) {
      environment << Value::invalid();
      continue;
    }
    const bool as_json = language == Language::kAnsible && !value.is_string() && !value.is_call();
    environment << *name << "=" << (as_json ? words.json(value) : words.text(value)) << " \\\n";
    lookups += fmt::format(R"({0}"{1}": "{{{{ lookup(\"env\", \"{1}\"){2} }}}}")",
                           lookups.empty() ? "" : ", ", *name, as_json ? " | from_json" : "");
  }

  const std::string file = shell_word("./" + program.name);
  const Value lines = environment.value();
  if (program.is_shell && captures) return {"", lines, "bash -c \"$mantus_exporting\" " + file};
  switch (language) {
    case Language::kShell: return {"", lines, "bash " + file};
    case Language::kPython: return {"python3 python3", lines, "python3 " + file};
    case Language::kAnsible:
      return {"ansible-playbook ansible ansible-core", lines,
              fmt::format("ansible-playbook -c local -i localhost, -e {} {}",
                          shell_word("{" + lookups + "}"), file)};
    case Language::kPuppet:
      // Without the flag Puppet reports no failure. With it, 2 means that it changed something.
      return {"puppet puppet", lines,
              R"(sh -c 'puppet apply --detailed-exitcodes "$0" || [ $? = 2 ]' )" + file};
    case Language::kOwn: break;
  }
  return {"", lines, file};
}

}  // namespace mantus

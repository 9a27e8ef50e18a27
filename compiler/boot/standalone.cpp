#include "compiler/boot/standalone.h"

#include <algorithm>
#include <map>

#include "compiler/boot/checksum.h"
#include "compiler/boot/command.h"
#include "compiler/model/calls.h"
#include "compiler/model/fold.h"
#include "compiler/support/diagnostics.h"
#include "compiler/support/text.h"

namespace mantus {
namespace {

const Symbol kStandard{"Standard"};
const Symbol kCreate{"create"};

constexpr std::string_view kOpening =
    "#!/bin/bash\n# Written by Mantus.\nset -euo pipefail\n"
    "export HOME=${HOME:-/root} DEBIAN_FRONTEND=noninteractive\n"
    "mkdir -p \"$HOME/.mantus\"\ncd \"$HOME/.mantus\"\nstep() { echo \"mantus: $*\"; }\n";

/// The calls behind the variables of one entity's scripts.
using Variables = std::map<std::string, Value>;

class StandaloneWriter {
 public:
  StandaloneWriter(const StandaloneOptions& options, Variables& variables, const Topology& topology,
                   Embedder& embedder, Diagnostics& diags)
      : options_(options),
        variables_(variables),
        topology_(topology),
        embedder_(embedder),
        diags_(diags),
        words_(
            topology, hooks_, helpers_, [this](const Value& call) { return word_for(call); },
            diags),
        files_(topology, embedder, helpers_, body_, diags) {}

  /// False after a report.
  bool write(StandaloneScript& script, std::span<const Artifact* const> artifacts) {
    if (artifacts.empty() && script.parts.size() == 1 && is_plain(*script.parts.front())) {
      const Artifact& file = script.parts.front()->implementation.primary;
      const auto bytes = files_.content_of(file);
      if (!bytes) return false;
      if (bytes->starts_with("#!") && bytes->find('\r') == std::string_view::npos) {
        script.text = *bytes;
        script.copy_of = file.path;
        return true;
      }
    }
    for (const Artifact* artifact : artifacts) place(*artifact, folded(artifact->deploy_path));
    for (const Operation* part : script.parts) run(*part);
    const Value body = body_.value();
    if (body.is_invalid()) return false;
    // The first helper runs a boot script only once, which is not for a script to decide here.
    const std::size_t first_helper = ShellHelpers().text(embedder_.files()).size();
    script.text = fmt::format("{}{}\n{}", kOpening,
                              helpers_.text(embedder_.files()).substr(first_helper), body.text());
    for (const std::string& name : read_) script.variables.emplace_back(name, variables_.at(name));
    return true;
  }

 private:
  Value folded(const Value& value) const { return fold(value, topology_, diags_); }

  static bool is_plain(const Operation& operation) {
    const Implementation& how = operation.implementation;
    return operation.inputs.entries().empty() && how.dependencies.empty() &&
           !how.timeout.is_present() && how.primary.file.is_string() &&
           how.primary.path.ends_with(".sh") &&
           how.primary.file.text().find('\n') == std::string_view::npos;
  }

  void run(const Operation& operation) {
    const std::optional<Program> program = files_.put_program(operation, options_.folder);
    if (!program) {
      body_ << Value::invalid();
      return;
    }
    const OperationCommand command =
        command_for(*program, folded(operation.inputs), false, words_, diags_);
    command.add_needs(body_, helpers_);
    const Value limit = folded(operation.implementation.timeout);
    command.add_run(body_, helpers_, options_.folder, operation.name.text(),
                    limit.is_present() ? words_.text(limit) : Value());
  }

  /// Gives the word for the file's whole path.
  Value place(const Artifact& artifact, const Value& wanted) {
    const std::optional<Artifact> file = files_.settled(artifact);
    const std::string name = file ? ScriptFiles::name_of(*file) : "";
    const Value path = wanted.is_present() ? wanted : Value::string(name);
    ShellText word;
    if (!path.is_call() && !path.text().starts_with('/')) {
      word << "\"$HOME\"/.mantus/" << options_.folder << "/";
    }
    word << words_.text(path) << (path.text().ends_with('/') ? shell_word(name) : "");
    if (!file || !files_.put(*file, word.value())) body_ << Value::invalid();
    return word.value();
  }

  Value word_for(const Value& call) {
    if (const std::optional<ArtifactRead> read = find_artifact(call, topology_)) {
      return is_image(*read->artifact) ? words_.text(folded(read->artifact->file))
                                       : place(*read->artifact, folded(read->place));
    }
    const std::string name = to_upper(variable_for(call));
    return Value::string(options_.prefix.empty()
                             ? fmt::format("\"${{{}?}}\"", name)
                             : fmt::format("\"${{{0}{1}-${{{1}?}}}}\"", options_.prefix, name));
  }

  std::string variable_for(const Value& call) {
    std::string name = call.is_call(calls::kGetInput) ? "input" : "from";
    for (const Value& argument : call.arguments()) {
      if (argument.text().empty() || argument.is_sensitive()) continue;
      name += '_';
      for (const char c : argument.text()) name += is_letter(c) || is_digit(c) ? to_lower(c) : '_';
    }
    while (variables_.emplace(name, call).first->second != call) name += '_';
    read_.insert(name);
    return name;
  }

  const StandaloneOptions& options_;
  Variables& variables_;
  const Topology& topology_;
  Embedder& embedder_;
  Diagnostics& diags_;
  BootHooks hooks_;  // None is called: `word_for` answers every call.
  ShellHelpers helpers_;
  ShellText body_;
  Words words_;
  ScriptFiles files_;
  std::set<std::string> read_;
};

std::vector<const Artifact*> artifacts_to_place(const Entity& owner, bool places_all) {
  std::vector<const Artifact*> artifacts;
  const Node* node = owner.as_node();
  if (node == nullptr) return artifacts;
  for (const Artifact& artifact : node->artifacts) {
    if (!is_image(artifact) && (artifact.deploy_path.is_present() ||
                                (places_all && !is_part_of_operation(artifact, *node)))) {
      artifacts.push_back(&artifact);
    }
  }
  return artifacts;
}

}  // namespace

bool has_scripts(const Entity& owner) {
  const Node* node = owner.as_node();
  return !owner.operations.empty() || (node != nullptr && !node->artifacts.empty());
}

std::optional<ArtifactSource> source_of(const Artifact& artifact, const Topology& topology,
                                        Embedder& embedder, Diagnostics& diags) {
  ShellHelpers helpers;
  ShellText script;
  ScriptFiles files(topology, embedder, helpers, script, diags);
  const std::optional<Artifact> file = files.settled(artifact);
  if (!file) return std::nullopt;
  if (is_image(*file)) return ArtifactSource{std::string(file->file.text()), {}};
  if (is_remote(*file)) {
    report_unverified(*file, diags);
    return ArtifactSource{url_of(*file), {}};
  }
  const std::optional<std::string_view> bytes = files.content_of(*file);
  return bytes ? std::optional(ArtifactSource{ScriptFiles::name_of(*file), bytes}) : std::nullopt;
}

bool is_part_of_operation(const Artifact& artifact, const Node& node) {
  return std::ranges::any_of(node.operations, [&](const Operation& operation) {
    const Implementation& how = operation.implementation;
    return how.primary.name == artifact.name ||
           std::ranges::count(how.dependencies, artifact.name, &Artifact::name) != 0;
  });
}

std::vector<StandaloneScript> standalone_scripts(const Entity& owner,
                                                 const StandaloneOptions& options,
                                                 const Topology& topology, Embedder& embedder,
                                                 Diagnostics& diags) {
  const std::vector<const Artifact*> artifacts = artifacts_to_place(owner, options.places_all);
  const std::pair create(kStandard, kCreate);
  std::map<std::pair<Symbol, Symbol>, std::vector<const Operation*>> parts;
  if (!artifacts.empty()) parts[create];
  for (const Operation& operation : owner.operations) {
    if (operation.implementation.host == "ORCHESTRATOR") continue;
    parts[{operation.interface, operation.name}].push_back(&operation);
  }
  std::vector<StandaloneScript> scripts;
  Variables variables;
  for (auto& [key, operations] : parts) {
    std::ranges::stable_sort(operations, {}, &Operation::when);
    StandaloneScript script{.interface = key.first, .name = key.second, .parts = operations};
    if (StandaloneWriter(options, variables, topology, embedder, diags)
            .write(script, key == create ? artifacts : std::span<const Artifact* const>())) {
      scripts.push_back(std::move(script));
    }
  }
  return scripts;
}

}  // namespace mantus

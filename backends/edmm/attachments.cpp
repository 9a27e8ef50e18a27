#include "backends/edmm/attachments.h"

#include "compiler/boot/outputs.h"
#include "compiler/boot/steps.h"
#include "compiler/lower/functions.h"
#include "compiler/support/files.h"
#include "compiler/support/hashes.h"
#include "compiler/support/text.h"

namespace mantus::edmm {

Attachments::Attachments(Lowering& lowering)
    : lowering_(lowering), embedder_(embedder_for(lowering)) {}

Value Attachments::write_file(const std::string& path, std::string text, Span span) {
  lowering_.add_file(path, std::move(text), span);
  return Value::string("./" + path);
}

Value Attachments::write_script(StandaloneScript& script, Symbol owner, Span span) {
  if (script.copy_of.empty()) {
    return write_file(fmt::format("scripts/{}.{}.sh", owner, name_for(script.name)),
                      std::move(script.text), span);
  }
  Value& path = copies_[script.copy_of];
  if (path.is_set()) return path;
  const std::string_view file = file_name_of(script.copy_of);
  // The sum tells namesakes apart, wherever the project lies and whatever else it holds.
  const std::string name =
      fmt::format("scripts/{}-{:.12}.sh", name_for(Symbol(file.substr(0, file.rfind('.')))),
                  sha256(script.text));
  return path = write_file(name, std::move(script.text), span);
}

Value Attachments::shipped(const Artifact& written, const Node& node) {
  const std::optional<ArtifactSource> file =
      source_of(written, lowering_.source, embedder_, lowering_.diags);
  if (!file) return {};
  if (!file->bytes) return Value::string(file->name);
  return write_file(fmt::format("files/{}/{}/{}", name_for(lowering_.id_of(node)),
                                name_for(written.name), file->name),
                    std::string(*file->bytes), written.span);
}

Value Attachments::write_operations(const Entity& owner, Properties& properties) {
  if (!has_scripts(owner)) return {};
  const Symbol id = name_for(lowering_.id_of(owner));
  const Symbol reader_id = name_for(lowering_.id_of(properties.reader()));
  const StandaloneOptions options{
      .folder = folder_name(id), .prefix = to_upper(replace_all(reader_id.text(), "-", "_")) + '_'};
  std::vector<Entry> operations;
  for (StandaloneScript& script :
       standalone_scripts(owner, options, lowering_.source, embedder_, lowering_.diags)) {
    if (script.interface != (owner.as_edge() != nullptr ? "Configure" : "Standard")) continue;
    for (const Operation* part : script.parts) part->used = true;
    for (const Entry& variable : script.variables) properties.add(variable.name(), variable.value);
    operations.emplace_back(script.name, write_script(script, id, owner.origin.span));
  }
  return operations.empty() ? Value() : Value::map(operations);
}

Value Attachments::write_artifacts(const Node& node) {
  std::vector<Value> artifacts;
  for (const Artifact& artifact : node.artifacts) {
    const bool is_placed = artifact.deploy_path.is_present() && !is_image(artifact);
    if (is_placed || is_part_of_operation(artifact, node)) continue;
    if (const Value file = shipped(artifact, node); file.is_string())
      artifacts.push_back(Value::map({{name_for(artifact.name), file}}));
  }
  return artifacts.empty() ? Value() : Value::list(artifacts);
}

}  // namespace mantus::edmm

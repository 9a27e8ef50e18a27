#include "backends/edmm/attachments.h"

#include "compiler/boot/outputs.h"
#include "compiler/boot/standalone.h"
#include "compiler/boot/steps.h"
#include "compiler/support/text.h"

namespace mantus::edmm {
namespace {

Value shipped(const Artifact& written, const Node& node, Embedder& embedder, Lowering& lowering) {
  const std::optional<ArtifactSource> file =
      source_of(written, lowering.source, embedder, lowering.diags);
  if (!file) return {};
  if (!file->bytes) return Value::string(file->name);
  const std::string path = fmt::format("files/{}/{}/{}", name_for(lowering.id_of(node)),
                                       name_for(written.name), file->name);
  lowering.add_file(path, std::string(*file->bytes), written.span);
  return Value::string("./" + path);
}

}  // namespace

Value write_operations(const Entity& owner, Properties& properties, Embedder& embedder,
                       Lowering& lowering) {
  if (!has_scripts(owner)) return {};
  const Symbol id = name_for(lowering.id_of(owner));
  const Symbol reader_id = name_for(lowering.id_of(properties.reader()));
  const StandaloneOptions options{
      .folder = folder_name(id), .prefix = to_upper(replace_all(reader_id.text(), "-", "_")) + '_'};
  std::vector<Entry> operations;
  for (StandaloneScript& script :
       standalone_scripts(owner, options, lowering.source, embedder, lowering.diags)) {
    if (script.interface != (owner.as_edge() != nullptr ? "Configure" : "Standard")) continue;
    for (const Operation* part : script.parts) part->used = true;
    for (const Entry& variable : script.variables) properties.add(variable.name(), variable.value);
    const std::string path = fmt::format("scripts/{}/{}.sh", id, name_for(script.name));
    lowering.add_file(path, std::move(script.text), owner.origin.span);
    operations.emplace_back(script.name, Value::string("./" + path));
  }
  return operations.empty() ? Value() : Value::map(operations);
}

Value write_artifacts(const Node& node, Embedder& embedder, Lowering& lowering) {
  std::vector<Value> artifacts;
  for (const Artifact& artifact : node.artifacts) {
    const bool is_placed = artifact.deploy_path.is_present() && !is_image(artifact);
    if (is_placed || is_part_of_operation(artifact, node)) continue;
    if (const Value file = shipped(artifact, node, embedder, lowering); file.is_string())
      artifacts.push_back(Value::map({{name_for(artifact.name), file}}));
  }
  return artifacts.empty() ? Value() : Value::list(artifacts);
}

}  // namespace mantus::edmm

// The files that lie beside an EDMM model: operations' scripts, and artifacts.
#pragma once

#include <string_view>
#include <unordered_map>

#include "backends/edmm/properties.h"
#include "compiler/boot/embedding.h"
#include "compiler/boot/standalone.h"

namespace mantus::edmm {

class Attachments {
 public:
  explicit Attachments(Lowering& lowering);

  /// Writes the scripts of a node or an edge, and gives their paths by operation, or an unset
  /// value. What they need at deploy time joins `properties`, those of the node or of the edge's
  /// source.
  Value write_operations(const Entity& owner, Properties& properties);

  /// Copies each file of the project that no script places, and gives the component's `artifacts`,
  /// or an unset value. An image or a URL is only named.
  Value write_artifacts(const Node& node);

 private:
  Value write_file(const std::string& path, std::string text, Span span);
  Value write_script(StandaloneScript& script, Symbol owner, Span span);
  Value shipped(const Artifact& written, const Node& node);

  Lowering& lowering_;
  Embedder embedder_;
  std::unordered_map<std::string_view, Value> copies_;  // By the path of the original.
};

}  // namespace mantus::edmm

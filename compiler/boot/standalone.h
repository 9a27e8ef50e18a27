// Each operation as one Bash script that needs no other file, for targets whose own tools run it.
// The script holds its advice, its files and its constant inputs. What is known only at deploy time
// reaches it in the environment.
#pragma once

#include <string>
#include <vector>

#include "compiler/boot/embedding.h"
#include "compiler/model/topology.h"

namespace mantus {

struct StandaloneScript {
  Symbol interface;
  Symbol name;
  std::string text;
  std::string_view copy_of;      ///< The path of the file, if `text` is one as the user wrote it.
  std::vector<Entry> variables;  ///< Lower-case names, and the calls that they stand for.
  std::vector<const Operation*> parts;  ///< The operation and its advice. None is marked as used.
};

struct StandaloneOptions {
  std::string folder;  ///< Where its files go on the server, below `~/.mantus`.
  /// Variables are read in upper case, first with this before them if it is not empty.
  std::string prefix;
  /// Whether `create` also puts in place the artifacts that have no `deploy_path`.
  bool places_all = false;
};

/// Whether the target has to ask for the node's scripts.
bool has_scripts(const Entity& owner);

/// By interface, then by name. One that cannot be written is missing, after a report.
std::vector<StandaloneScript> standalone_scripts(const Entity& owner,
                                                 const StandaloneOptions& options,
                                                 const Topology& topology, Embedder& embedder,
                                                 Diagnostics& diags);

struct ArtifactSource {
  std::string name;  ///< A file's own name, or the whole name of an image or a download.
  std::optional<std::string_view> bytes;  ///< Of a file of the project.
};

/// Nothing after a report.
std::optional<ArtifactSource> source_of(const Artifact& artifact, const Topology& topology,
                                        Embedder& embedder, Diagnostics& diags);

/// Whether an operation of the node runs the artifact, or needs it beside its program.
bool is_part_of_operation(const Artifact& artifact, const Node& node);

}  // namespace mantus

#include "compiler/driver/library_files.h"

#include <algorithm>

#include "backends/registry.h"
#include "compiler/support/diagnostics.h"
#include "compiler/support/files.h"
#include "compiler/yaml/read.h"

namespace mantus {
namespace {

using Text = std::string_view;

constexpr Error<Text> kNoSuchCloud{"unknown-target", "there is no target or provider '{}'"};
constexpr Warning<Text> kMisplaced{"misplaced-library-file",
                                   "this file is not read, since it is not in the folder '{}'"};

struct Kind {
  Text version_key;
  Text folder;
  Text cloud_key;
};
constexpr Kind kKinds[] = {{"mantus_mappings", "mappings", "targets"},
                           {"mantus_catalog", "catalogs", "provider"}};

void check_cloud(const Value& name, Diagnostics& diags) {
  const auto answers = [&](const Target& target) { return target.answers_to(name.text()); };
  if (!name.is_string() || std::ranges::any_of(all_targets(), answers)) return;
  diags.report(kNoSuchCloud, name.span(), name.text())
      .help("'mantus list targets' shows them")
      .suggest(name.text(), [] {
        std::vector<Symbol> names = target_names();
        for (const Target& target : all_targets()) names.emplace_back(target.provider);
        return names;
      });
}

void check_file(const std::string& path, const std::string& library, Files& files,
                Diagnostics& diags) {
  Diagnostics left_to_its_reader;
  const Text text = files.read_bytes(path, {}, left_to_its_reader).value_or("");
  for (const Kind& kind : kKinds) {
    if (text.find(kind.version_key) == Text::npos) continue;
    const Value root = read_yaml(path, {}, files, left_to_its_reader);
    const Entry* version = root.find(Symbol(kind.version_key));
    if (version == nullptr) continue;
    const std::string home = join_path(library, kind.folder);
    if (path_below(path, home)) {
      check_cloud(root[kind.cloud_key], diags);
      for (const Value& name : root[kind.cloud_key].items()) check_cloud(name, diags);
    } else if (folder_of(path) == library || file_name_of(folder_of(path)) != kind.folder) {
      // The other case is a library that lies inside this one.
      diags.report(kMisplaced, version->key.span(), home).help("move it there");
    }
  }
}

}  // namespace

void check_library_files(std::span<const std::string> libraries, Files& files, Diagnostics& diags) {
  for (const std::string& library : libraries) {
    for (const std::string& path : files.list(library)) {
      if (is_yaml_file(path)) check_file(path, library, files, diags);
    }
  }
}

}  // namespace mantus

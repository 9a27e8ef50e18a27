#include "compiler/lower/data_files.h"

#include "compiler/support/diagnostics.h"
#include "compiler/support/files.h"
#include "compiler/yaml/read.h"

namespace mantus {
namespace {

constexpr Error<std::string_view, std::string_view> kWrongFormat{
    "unknown-format-version", "'{}' has to start with '{}: 1', the version that this Mantus reads"};

}  // namespace

std::vector<std::string> yaml_files_in(std::span<const std::string> folders, const Files& files) {
  std::vector<std::string> paths;
  for (const std::string& folder : folders) {
    if (!files.is_folder(folder)) continue;
    for (std::string& path : files.list(folder)) {
      if (is_yaml_file(path)) paths.push_back(std::move(path));
    }
  }
  return paths;
}

Value read_versioned_file(std::string_view path, std::string_view version_key, Files& files,
                          Diagnostics& diags) {
  const Value root = read_yaml(path, {}, files, diags);
  const Value& version = root[version_key];
  if (root.is_invalid() || version.text() == "1") return root;
  diags.report(kWrongFormat, version.is_set() ? version.span() : root.span(), path, version_key);
  return Value::invalid();
}

}  // namespace mantus

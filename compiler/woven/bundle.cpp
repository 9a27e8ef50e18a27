#include "compiler/woven/bundle.h"

#include <algorithm>
#include <filesystem>

#include "compiler/aspect/catalog.h"
#include "compiler/boot/embedding.h"
#include "compiler/support/arena.h"
#include "compiler/support/diagnostics.h"
#include "compiler/support/files.h"
#include "compiler/yaml/print.h"
#include "compiler/yaml/read.h"

namespace mantus {
namespace {

namespace fs = std::filesystem;

// Only under these keys does a text name a file. Elsewhere, one that looks like a path is a value.
const Symbol kImports{"imports"};
const Symbol kInclude{"include"};
const Symbol kAfter{"after"};
const Symbol kProperties{"properties"};
const Symbol kSections[] = {kImports,
                            kInclude,
                            kAfter,
                            Symbol("before"),
                            Symbol("interfaces"),
                            Symbol("interface_types"),
                            Symbol("artifacts")};
const Symbol kValueKeys[] = {Symbol("inputs"),     Symbol("outputs"),     Symbol("properties"),
                             Symbol("metadata"),   Symbol("description"), Symbol("deploy_path"),
                             Symbol("attributes"), Symbol("type")};

bool is_among(Symbol key, std::span<const Symbol> keys) {
  return std::ranges::find(keys, key) != keys.end();
}

fs::path absolute_path(const std::string& path) {
  const fs::path whole = fs::absolute(path).lexically_normal();
  return whole.has_filename() ? whole : whole.parent_path();
}

fs::path common_folder(const fs::path& a, const fs::path& b) {
  fs::path common;
  const auto end = std::ranges::mismatch(a, b).in1;
  for (auto part = a.begin(); part != end; ++part) common /= *part;
  return common;
}

}  // namespace

std::string Bundler::add(const std::string& folder, const std::string& anchor,
                         const std::vector<std::string>& roots) {
  found_.clear();
  for (const std::string& root : roots) {
    if (embedder_.read(root, {}, diags_)) add_document(root);
  }
  const fs::path start = absolute_path(anchor);
  fs::path top = found_.contains(anchor) ? start.parent_path() : start;
  for (const auto& [path, bytes] : found_) top = common_folder(top, absolute_path(path));
  const auto place_of = [&](const fs::path& path) {
    return join_path(folder, path.lexically_relative(top).string());
  };
  for (const auto& [path, bytes] : found_) journal_.files[place_of(absolute_path(path))] = bytes;
  return place_of(start);
}

void Bundler::add_document(const std::string& path) {
  if (found_.contains(path)) return;
  Diagnostics unused;  // What is wrong with a file that counts has been reported.
  const SourceFile* file = files_.read_text(path, {}, unused);
  if (file == nullptr) return;
  const auto [known, is_new] = parsed_.try_emplace(path);
  if (is_new) known->second = parse_yaml(*file, unused).value_or(YamlDocument()).root;
  const Value& root = known->second;
  if (!root.is_set()) return;
  // Printing it anew also drops its comments, which may repeat the secret.
  const std::optional<Value> scrubbed = without_secrets(root, secrets_);
  found_.emplace(path, scrubbed ? arena_text(print_yaml(*scrubbed)) : file->text);
  add_named_files(root, folder_of(path), {});
}

void Bundler::add_named_files(const Value& tree, std::string_view folder, Symbol section) {
  if (tree.is_string() && !section.empty()) add_named_file(tree, folder, section);
  for (const Value& item : tree.items()) add_named_files(item, folder, section);
  for (const Entry& entry : tree.entries()) {
    if (section == kInclude) {
      add_named_file(entry.key, folder, section);
    } else if (entry.name() == kProperties) {
      add_application_files(entry.value, folder);
    } else if (!is_among(entry.name(), kValueKeys)) {
      const bool opens = section.empty() && is_among(entry.name(), kSections);
      add_named_files(entry.value, folder, opens ? entry.name() : section);
    }
  }
}

// A function's code and a gateway's description, as TOSCA and as GAML name them.
void Bundler::add_application_files(const Value& properties, std::string_view folder) {
  for (const std::string_view key : {"openapi", "swagger", "openapiFile", "swaggerFile"}) {
    if (properties[key].is_string()) add_named_file(properties[key], folder, kProperties);
  }
  const Value& code = (properties["source"].is_map() ? properties["source"] : properties)["folder"];
  if (!code.is_string() || code.text().starts_with('/') || !properties["language"].is_set()) return;
  add_named_file(code, folder, kProperties);
  for (const std::string& path : code_files(join_path(folder, code.text()), files_)) {
    if (const auto bytes = embedder_.read(path, code.span(), diags_)) found_.emplace(path, *bytes);
  }
}

void Bundler::add_named_file(const Value& name, std::string_view folder, Symbol section) {
  // An absolute path means the same wherever the woven file goes.
  if (name.text().starts_with('/') || name.text().find('\n') != std::string_view::npos) return;
  const std::string path = join_path(folder, name.text());
  const std::string sibling = path + std::string(kAspectExtension);
  if ((section == kInclude || section == kAfter) && files_.is_file(sibling)) {
    if (embedder_.read(sibling, name.span(), diags_)) add_document(sibling);
  } else if (!files_.is_file(path) || is_builtin(path)) {
    return;
  } else if (section == kImports || section == kInclude) {
    if (embedder_.read(path, name.span(), diags_)) add_document(path);
  } else if (const auto bytes = embedder_.read(path, name.span(), diags_)) {
    found_.emplace(path, *bytes);
  }
}

}  // namespace mantus

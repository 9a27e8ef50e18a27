#include "compiler/load/imports.h"

#include <algorithm>
#include <filesystem>

#include "compiler/load/uri.h"
#include "compiler/support/diagnostics.h"
#include "compiler/support/files.h"
#include "compiler/support/text.h"
#include "compiler/types/grammar.h"
#include "compiler/types/operations.h"

namespace mantus::tosca {
namespace {

using Text = std::string_view;

constexpr Error<std::string> kUrlNotHere{"url-import",
                                         "'{}' is a URL, and a build never uses the network"};
constexpr Error<Text> kUnknownProfile{"unknown-profile", "no file here defines the profile '{}'"};
constexpr Error<> kNoFile{"import-form", "this import has a name, and no file"};
constexpr Error<> kFileAndProfile{"import-form",
                                  "an import names a profile, or else a URL and its repository"};
constexpr Error<> kSchemeAndRepository{"import-form",
                                       "an import from a repository cannot have a URL scheme"};
constexpr Error<Text, Text> kImportEscapes{"import-escapes", "'{}' lies outside {}"};
constexpr Warning<> kReservedPrefix{"bent-value", "the prefix 'tosca' is for the standard's types"};
constexpr Error<Text> kForeignImport{"import-escapes",
                                     "'{}' lies outside the project, and is no TOSCA file"};

// A template may lie in a home folder, which takes long to search.
constexpr std::size_t kMostFolders = 1000;

// Before TOSCA 1.2, each import stands under a name that means nothing.
const Value& without_name(const Value& item, const Reader& reader) {
  if (reader.strict() || item.entries().size() != 1) return item;
  const Entry& only = item.entries().front();
  const bool is_keyname = grammar::kImport.find(only.key.text()) != nullptr && !only.value.is_map();
  return is_keyname ? item : only.value;
}

bool defines_profile(Text text, Text name) {
  return std::ranges::any_of(split(text, "\n"), [&](Text line) {
    constexpr Text kKey = "profile:";
    if (!line.starts_with(kKey)) return false;
    const Text value = trim(line.substr(kKey.size(), line.find(" #") - kKey.size()));
    return value == name || (value.size() == name.size() + 2 && value.substr(1).starts_with(name) &&
                             (value[0] == '"' || value[0] == '\''));
  });
}

// What lies directly in a folder on disk, sorted.
std::vector<std::string> entries_of(Text folder) {
  std::vector<std::string> paths;
  std::error_code error;
  for (std::filesystem::directory_iterator it(folder, error), end; !error && it != end;
       it.increment(error))
    paths.push_back(join_path(folder, it->path().filename().string()));
  std::ranges::sort(paths);
  return paths;
}

// The files beside `path`, and the `profile.yaml` of each folder beside it.
std::vector<std::string> neighbours(Text path, const Files& files) {
  if (files.in_memory(path) != nullptr) return files.list(folder_of(path));
  std::vector<std::string> paths;
  for (const std::string& entry : entries_of(folder_of(path)))
    paths.insert(paths.end(), {entry, entry + "/profile.yaml"});
  std::ranges::sort(paths);
  return paths;
}

// The root of the importer's package, for which the template's folder may stand.
Text root_of(const FileDocument& importer) {
  const Text package = importer.around->package_of(importer.path);
  return !package.empty()
             ? package
             : folder_of((importer.entry != nullptr ? *importer.entry : importer).path);
}

// The files under that root. On disk, the least deep come first, and no link to a folder is
// followed.
std::vector<std::string> project_files(const FileDocument& importer, const Files& files) {
  if (files.in_memory(importer.path) != nullptr) return files.list(root_of(importer));
  std::vector<std::string> folders{std::string(root_of(importer))};
  std::vector<std::string> paths;
  for (std::size_t i = 0; i < std::min(folders.size(), kMostFolders); ++i) {
    for (std::string& entry : entries_of(folders[i])) {
      if (file_name_of(entry).starts_with('.')) continue;
      std::error_code error;
      const bool is_folder =
          std::filesystem::is_directory(std::filesystem::symlink_status(entry, error));
      (is_folder ? folders : paths).push_back(std::move(entry));
    }
  }
  return paths;
}

std::optional<std::string> profile_among(const std::vector<std::string>& paths, Text name,
                                         const Files& files) {
  for (const std::string& path : paths) {
    // A file may bear the profile's own name, with no ending.
    const bool is_namesake = name.substr(0, name.find(':')) == file_name_of(path);
    if (!(is_yaml_file(path) || is_namesake) || !files.is_file(path)) continue;
    Diagnostics of_other_files;
    if (defines_profile(files.read_bytes(path, {}, of_other_files).value_or(""), name)) return path;
  }
  return std::nullopt;
}

std::optional<ImportTarget> find_path(ImportTarget target, const std::string& location,
                                      Text written, const FileDocument& importer, Files& files,
                                      Diagnostics& diags) {
  const Text package = importer.around->package_of(importer.path);
  const auto path_of = [&](Text name) {
    std::string beside = join_path(folder_of(importer.path), name);
    if (!name.starts_with('/')) return beside;
    std::string from_root = join_path(root_of(importer), name.substr(1));
    return !package.empty() || (!files.is_file(name) && files.is_file(from_root)) ? from_root
                                                                                  : beside;
  };
  target.path = path_of(location);
  if (location.find('%') != Text::npos && !files.is_file(target.path))
    target.path = path_of(percent_decoded(location));
  if (!package.empty() && importer.around->package_of(target.path) != package) {
    diags.report(kImportEscapes, target.span, written, "the CSAR").help("add the file to the CSAR");
    return std::nullopt;
  }
  if (!files.may_quote(target.path)) {
    diags.report(kForeignImport, target.span, written)
        .help("start it with 'tosca_definitions_version', or name its folder with -L");
    return std::nullopt;
  }
  return target;
}

}  // namespace

bool names_simple_profile(Text profile) {
  return profile.starts_with("org.oasis-open.simple") ||
         profile.starts_with("org.oasis-open.tosca.simple");
}

std::optional<ImportTarget> ImportFinder::find(const Value& item, const FileDocument& importer,
                                               Diagnostics& diags) {
  const Reader reader{importer, diags};
  const Value& body = without_name(item, reader);
  if (body.is_null() && item.is_map()) {
    diags.report(kNoFile, item.span()).help("write the file's path after the colon");
    return std::nullopt;
  }
  if (!(body.is_map() ? reader.check(body, grammar::kImport)
                      : reader.check_shape(body, Shape::kText, "import"))) {
    return std::nullopt;
  }
  ImportTarget target;
  const Text prefix = either_key(body, "namespace", "namespace_prefix").text();
  if (!prefix.empty()) target.prefix = std::string(prefix) + ':';
  target.space = body["namespace_uri"];
  if (const Value& profile = body["profile"]; profile.is_set()) {
    target.span = profile.span();
    if (body["url"].is_set() || body["repository"].is_set()) {
      diags.report(kFileAndProfile, profile.span()).help("remove 'profile', or the other two");
      return std::nullopt;
    }
    const std::optional<std::string> path = find_profile(profile, importer, diags);
    target.path = path.value_or("");
    return path ? std::optional(target) : std::nullopt;
  }
  const Value file = body.is_map() ? reader.require(body, reader.strict() ? "url" : "file",
                                                    grammar::kImport, body.span())
                                   : body;
  if (!file.is_scalar()) return std::nullopt;
  target.span = file.span();
  if (!reader.strict() && parse_dialect(file.text()).has_value()) {
    // The alias or the URI of the standard's namespace stands for the built-in types.
    if (prefix.empty()) target.prefix = "tosca:";
    return target;
  }
  if (!reader.strict() && prefix == "tosca")
    diags.report(kReservedPrefix, body["namespace_prefix"].span()).help("choose another prefix");
  std::string location(without_file_scheme(file.text()));
  if (body["repository"].is_set() && reader.strict() &&
      (is_url(location) || location != file.text())) {
    diags.report(kSchemeAndRepository, file.span())
        .help("remove 'repository', or give a relative path");
    return std::nullopt;
  }
  if (body["repository"].is_scalar() && !is_url(location)) {
    const Value base = repository_url(body["repository"], reader);
    if (!base.is_scalar()) return std::nullopt;
    const Text inside = Text(location).substr(location.starts_with('/') ? 1 : 0);
    location = is_url(base.text()) ? join_url(base.text(), inside)
                                   : join_path(without_file_scheme(base.text()), inside);
  }
  if (is_url(location) || !importer.url.empty()) {
    target.url = is_url(location) ? location : join_url(folder_of(importer.url), location);
    const std::optional<std::string> path = find_url(target.url, target.span, diags);
    target.path = path.value_or("");
    return path ? std::optional(target) : std::nullopt;
  }
  return find_path(target, location, file.text(), importer, files_, diags);
}

std::optional<std::string> ImportFinder::find_profile(const Value& name,
                                                      const FileDocument& importer,
                                                      Diagnostics& diags) {
  std::vector<std::string> paths = neighbours(importer.path, files_);
  for (const std::string& library : options_.libraries)
    std::ranges::copy(files_.list(library), std::back_inserter(paths));
  if (auto path = profile_among(paths, name.text(), files_)) return path;
  if (names_simple_profile(name.text())) return "";
  if (auto path = profile_among(project_files(importer, files_), name.text(), files_)) return path;
  diags.report(kUnknownProfile, name.span(), name.text())
      .help("put its file in the template's folder, or name its folder with -L");
  return std::nullopt;
}

std::optional<std::string> ImportFinder::find_url(const std::string& url, Span span,
                                                  Diagnostics& diags) {
  const ImportMapping* best = nullptr;
  for (const ImportMapping& mapping : options_.import_map) {
    if (url.starts_with(mapping.url_prefix) &&
        (best == nullptr || mapping.url_prefix.size() >= best->url_prefix.size())) {
      best = &mapping;
    }
  }
  if (best != nullptr) {
    const std::string written = "./" + url.substr(best->url_prefix.size());
    std::string rest = join_path(".", written);
    if (!files_.is_file(join_path(best->folder, rest)))
      rest = join_path(".", percent_decoded(written));
    if (!leaves_folder(rest)) return join_path(best->folder, rest);
    diags.report(kImportEscapes, span, url, "the folder that it is mapped to")
        .help("write the URL without '..'");
    return std::nullopt;
  }
  if (options_.download) return options_.download(url, span);
  if (!lock_) lock_ = LockFile::read(options_.project_folder, files_, diags);
  if (lock_->has(url)) return lock_->verified_path(url, span, files_, diags);
  diags.report(kUrlNotHere, span, url)
      .help(fmt::format("run 'mantus fetch' to download it, or pass --import-map {}/=FOLDER",
                        folder_of(url)));
  return std::nullopt;
}

}  // namespace mantus::tosca

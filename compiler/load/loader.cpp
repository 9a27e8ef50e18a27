#include "compiler/load/loader.h"

#include <algorithm>
#include <deque>
#include <filesystem>
#include <map>
#include <utility>

#include "compiler/gaml/architecture.h"
#include "compiler/load/copied_types.h"
#include "compiler/load/csar.h"
#include "compiler/load/file_document.h"
#include "compiler/load/file_header.h"
#include "compiler/load/imports.h"
#include "compiler/support/diagnostics.h"
#include "compiler/support/files.h"
#include "compiler/types/operations.h"
#include "compiler/types/signatures.h"
#include "compiler/yaml/read.h"

namespace mantus {

using namespace tosca;

namespace {

constexpr Error<std::size_t> kImportsTooDeep{"imports-too-deep",
                                             "imports nest more than {} files deep"};
constexpr Error<std::string_view> kCsarWithoutMeta{"bad-csar",
                                                   "'{}' is no valid CSAR: it has no TOSCA.meta"};
constexpr Warning<> kNamelessCsar{"bent-value", "nothing gives this CSAR a name and a version"};
constexpr Warning<> kIdlePrefix{
    "bent-value", "this import's types are read without its prefix, which the file never writes"};
constexpr Warning<> kLostNodes{
    "imported-topology", "an import gives only types, so this file's node templates are left out"};
constexpr Failure<std::string> kNoLibrary{"unreadable-file", "cannot read the library folder '{}'"};
constexpr Error<std::string> kMissingInImport{kMissingInPackage.code, "{}"};
constexpr Error<Symbol> kReservedType{"reserved-name", "'{}' is the name of a built-in data type"};
constexpr Warning<Symbol> kRedefinedType{"redefined-type",
                                         "'{}' takes the place of the built-in type"};

constexpr std::size_t kDeepestImport = 100;

bool writes_prefix(const Value& tree, std::string_view prefix) {
  const std::string_view text = tree.is_scalar() ? tree.text() : "";
  const auto in_part = [&](const Value& part) { return writes_prefix(part, prefix); };
  return text.starts_with(prefix) || std::ranges::any_of(tree.items(), in_part) ||
         std::ranges::any_of(tree.entries(), in_part, &Entry::value);
}

bool has_lost_nodes(const FileDocument& imported) {
  const Value& body = imported.service_template;
  return imported.entry != nullptr && !body["node_templates"].entries().empty() &&
         !body["substitution_mappings"].is_set();
}

// Winery gives each import a prefix, puts the namespace into each type's own name, and then writes
// only those names.
bool has_idle_prefix(const ImportTarget& target, const FileDocument& imported,
                     const FileDocument& importer) {
  if (target.prefix.empty() || !target.space.is_string() || importer.version == Dialect::k20)
    return false;
  const std::string start = fmt::format("{}.", target.space.text());
  std::size_t inside = 0;
  std::size_t all = 0;
  for_each_definition(imported.root, [&](TypeKind /*kind*/, const Entry& entry) {
    ++all;
    if (entry.key.text().starts_with(start)) ++inside;
  });
  return all != 0 && inside == all && !writes_prefix(importer.root, target.prefix);
}

}  // namespace

// Loading has two steps. The first reads a file with all that it imports, and notes their types.
// The second builds the types, when every name that they could use is known.
struct Loader::State {
  State(Files& all_files, LoadOptions given) : files(all_files), options(std::move(given)) {}

  Files& files;
  LoadOptions options;
  TypeBuilder builder;
  Surroundings around{{files, builder}};
  ImportFinder finder{files, options};
  std::deque<FileDocument> documents;
  std::map<std::string, FileDocument*> by_path;  // Null for a file that could not be read.
  ByKind<const TypeSlot*> first_of_name;
  std::vector<FileDocument*> unbuilt;
  FileDocument* common = nullptr;  // It defines nothing, and so sees just the surroundings.
  std::size_t depth = 0;
  std::size_t namesakes = 0;

  FileDocument& add_document(const Value& root, std::string_view path, Dialect version) {
    FileDocument& document = documents.emplace_back();
    document.path = path;
    document.root = root;
    document.version = version;
    document.files = &files;
    document.builder = &builder;
    document.around = &around;
    return *unbuilt.emplace_back(&document);
  }

  FileDocument* add_tree(const Value& root, std::string_view path, const FileDocument* importer,
                         Diagnostics& diags) {
    if (importer == nullptr && gaml::is_architecture(root)) {
      const Value rewritten = gaml::to_tosca(root, diags);
      return rewritten.is_invalid() ? nullptr : add_tree(rewritten, path, nullptr, diags);
    }
    const std::optional<Dialect> version = read_dialect(root, importer, diags);
    if (!version) return nullptr;
    FileDocument& document = add_document(root, path, *version);
    document.service_template =
        root[*version == Dialect::k20 ? "service_template" : "topology_template"];
    document.in_simple_profile = names_simple_profile(root["profile"].text());
    if (importer != nullptr) {
      document.entry = importer->entry != nullptr ? importer->entry : importer;
      document.in_simple_profile |= importer->in_simple_profile;
    }
    check_header(root, {document, diags});
    return &document;
  }

  std::string key_of(const std::string& path) const {
    if (files.in_memory(path) != nullptr) return path;
    std::error_code error;
    const std::filesystem::path real = std::filesystem::canonical(path, error);
    return error ? path : real.string();
  }

  FileDocument* read(const ImportTarget& target, const FileDocument* importer, Diagnostics& diags) {
    const auto [place, is_new] = by_path.try_emplace(key_of(target.path));
    if (!is_new) return place->second;
    const std::optional<YamlDocument> yaml =
        read_yaml_document(target.path, target.span, files, diags);
    FileDocument* document = yaml ? add_tree(yaml->root, target.path, importer, diags) : nullptr;
    if (document == nullptr) return nullptr;
    place->second = document;
    document->url = target.url;
    judge_repeated_keys(yaml->repeated_keys, {*document, diags});
    read_definitions(*document, diags);
    return document;
  }

  void read_definitions(FileDocument& document, Diagnostics& diags) {
    for_each_definition(document.root, [&](TypeKind kind, const Entry& entry) {
      TypeSlot& slot = add_slot(kind, entry, document);
      document.own_types[kind].emplace(Reader{document, diags}.name_of(entry), &slot);
      slot.is_excused = document.entry != nullptr && document.version != Dialect::k20 &&
                        !is_builtin(document.path);
      identify(slot, document, diags);
    });
    ++depth;
    for (const Value& item : document.root["imports"].items()) {
      if (!import(item, document, diags)) document.lacks_imports = true;
    }
    --depth;
    if (document.root["imports"].is_present() && !document.root["imports"].is_list())
      document.lacks_imports = true;
  }

  bool import(const Value& item, FileDocument& importer, Diagnostics& diags) {
    if (depth > kDeepestImport) {
      diags.report(kImportsTooDeep, item.span(), kDeepestImport)
          .help("import the deeper files directly");
      return false;
    }
    const std::optional<ImportTarget> target = finder.find(item, importer, diags);
    if (!target) return false;
    const FileDocument* document = nullptr;
    if (!target->path.empty()) {
      document = read(*target, &importer, diags);
      if (document == nullptr) return false;
      importer.imports.push_back(document);
    }
    if (document != nullptr && has_lost_nodes(*document)) {
      diags.report(kLostNodes, target->span)
          .help("move its nodes here, or give it 'substitution_mappings' and add an abstract node");
    }
    const bool is_idle = document != nullptr && has_idle_prefix(*target, *document, importer);
    if (is_idle && !std::exchange(importer.has_idle_prefix, true)) {
      diags.report(kIdlePrefix, target->span).help("remove 'namespace_prefix' from such imports");
    }
    importer.direct.push_back({is_idle ? "" : target->prefix, document, target->span});
    return true;
  }

  // A copy of a built-in type is that type, so that mappings and aspects still apply. So is a
  // second file's word-for-word copy of a user's type; in TOSCA 2.0, a copy of its whole file.
  void identify(TypeSlot& slot, const FileDocument& document, Diagnostics& diags) {
    const std::string_view name = slot.name.text();
    if (slot.kind == TypeKind::kData && document.version == Dialect::k20 &&
        !document.in_simple_profile && TypeBuilder::is_reserved(slot.name)) {
      diags.report(kReservedType, slot.span, slot.name).help("give it another name");
    }
    if (document.in_simple_profile || name.starts_with("tosca.") || name.starts_with("mantus.") ||
        name.starts_with("orbits.")) {
      if (const Symbol full = around.builtin.full_name(slot.kind, slot.name); !full.empty()) {
        slot.name = slot.identity = full;
        if (document.in_simple_profile || is_builtin(document.path) ||
            around.builtin.is_optional(slot.kind, full) ||
            document.root["metadata"][kCopiedTypesKey].is_set())
          return;
        diags.report(kRedefinedType, slot.span, full)
            .help("derive a type of your own from it instead");
        return;
      }
    }
    if (document.in_simple_profile) slot.identity = simple_profile_name(slot.name);
    const TypeSlot& first = *first_of_name[slot.kind].try_emplace(slot.name, &slot).first->second;
    if (&first == &slot) return;
    // A woven file holds a file twice when its source imports one of a library's.
    const SourceManager& sources = files.sources();
    const bool is_same = document.version == Dialect::k20
                             ? sources.file(first.span).text == sources.file(slot.span).text
                             : first.body == slot.body;
    if (!is_same) slot.identity = Symbol(fmt::format("{}#{}", slot.name, ++namesakes));
  }

  void build(Diagnostics& diags) {
    const std::vector<FileDocument*> batch = std::exchange(unbuilt, {});
    for (FileDocument* document : batch) document->gather_imports(diags);
    const TypeBuilder::Batch building(builder, diags);
    for (FileDocument* document : batch) {
      if (document->entry != nullptr && document->entry->lacks_imports)
        document->lacks_imports = true;
      for_each_definition(document->root, [&](TypeKind kind, const Entry& entry) {
        const auto own = document->own_types[kind].find(entry.name());
        if (own != document->own_types[kind].end()) builder.declare(*own->second);
      });
      if (document->version != Dialect::k20) continue;
      check_profile(document->root, {*document, diags});
      check_functions(document->root["functions"], {*document, diags});
      check_functions(document->service_template["functions"], {*document, diags});
      for (const Entry& local : document->service_template["functions"].entries())
        check_function_refinement(document->root["functions"][local.name()], local, diags);
    }
  }

  void add_to_package(const Csar& csar, Diagnostics& diags) {
    FileDocument& entry = *by_path.at(key_of(csar.entry));
    for (const std::string& path : csar.others) {
      const FileDocument* other = read({.path = path}, &entry, diags);
      if (other != nullptr && other != &entry) entry.imports.push_back(other);
    }
    build(diags);
  }

  // An imported template is resolved only when a node needs it, but a package has to be whole.
  void check_imported_artifacts(Diagnostics& diags) {
    Diagnostics faults;
    for (const FileDocument& document : documents) {
      if (document.entry == nullptr || around.package_of(document.path).empty()) continue;
      for (const Entry& node : document.service_template["node_templates"].entries()) {
        for (const Entry& artifact : named_items(node.value["artifacts"]))
          read_artifact(artifact.name(), artifact.value, nullptr, {document, faults});
      }
    }
    for (const Diagnostic& fault : faults.all()) {
      if (fault.code == kMissingInPackage.code)
        diags.report(kMissingInImport, fault.span, fault.message).help(fault.advice);
    }
  }

  void open_libraries(Diagnostics& diags) {
    if (common != nullptr) return;
    common = &add_document({}, "", Dialect::k13);
    for (const std::string& folder : options.libraries) {
      if (!files.is_folder(folder))
        diags.report(kNoLibrary, {}, folder).help("check the path after -L");
      for (const std::string& path : files.list(folder)) {
        // Libraries also hold mapping rules and catalogs.
        const std::string_view text =
            is_yaml_file(path) ? files.read_bytes(path, {}, diags).value_or("") : "";
        const std::size_t key = text.find("tosca_definitions_version");
        if (key == std::string_view::npos || (key > 3 && text[key - 1] == ' ')) continue;
        if (const FileDocument* document = read({.path = path}, nullptr, diags))
          around.libraries.push_back(document);
      }
    }
    build(diags);
  }
};

Loader::Loader(Files& files, LoadOptions options)
    : state_(std::make_unique<State>(files, std::move(options))) {}

Loader::~Loader() = default;

const Document* Loader::load_entry(std::string_view path, Diagnostics& diags) {
  if (!is_csar(path, files())) return load(path, {}, diags);
  const std::scoped_lock lock(state_->builder.mutex);
  const std::string root = join_path(".", path);
  const std::optional<Csar> csar = open_csar(root, files(), diags);
  if (!csar) return nullptr;
  state_->around.packages.push_back(root);
  const Document* document = load(csar->entry, {}, diags);
  if (document == nullptr) return nullptr;
  state_->add_to_package(*csar, diags);
  state_->check_imported_artifacts(diags);
  if (csar->meta != nullptr) check_versions(*csar->meta, document->version == Dialect::k20, diags);
  if (csar->meta != nullptr || document->version == Dialect::k20) return document;
  const Value& metadata = document->root["metadata"];
  if (document->version == Dialect::k10) {
    diags.report(kCsarWithoutMeta, document->root.span(), path)
        .help("add TOSCA-Metadata/TOSCA.meta");
  } else if (!metadata["template_name"].is_set() || !metadata["template_version"].is_set()) {
    diags.report(kNamelessCsar, document->root.span())
        .help(
            "add the metadata 'template_name' and 'template_version', or "
            "TOSCA-Metadata/TOSCA.meta");
  }
  return document;
}

const Document* Loader::load(std::string_view path, Span wanted_at, Diagnostics& diags) {
  const std::scoped_lock lock(state_->builder.mutex);
  state_->open_libraries(diags);
  const Document* document =
      state_->read({.path = std::string(path), .span = wanted_at}, nullptr, diags);
  state_->build(diags);
  return document;
}

const Document* Loader::load_tree(const Value& root, std::string_view path, Diagnostics& diags) {
  const std::scoped_lock lock(state_->builder.mutex);
  state_->open_libraries(diags);
  FileDocument* document = state_->add_tree(root, path, nullptr, diags);
  if (document != nullptr) state_->read_definitions(*document, diags);
  state_->build(diags);
  return document;
}

const Document* Loader::load_types_of(const Value& root, std::string_view path,
                                      const TypeScope& outer, Diagnostics& diags) {
  const std::scoped_lock lock(state_->builder.mutex);
  state_->open_libraries(diags);
  FileDocument& document = state_->add_document(root, path, Dialect::k13);
  document.outer = &outer;
  const Reader reader{document, diags};
  reader.check_shape(root["imports"], Shape::kList, "imports");
  for (const std::string_view section : kTypeSections)
    reader.check_shape(root[section], Shape::kMap, section);
  state_->read_definitions(document, diags);
  state_->build(diags);
  return &document;
}

const TypeScope& Loader::common_types(Diagnostics& diags) {
  const std::scoped_lock lock(state_->builder.mutex);
  state_->open_libraries(diags);
  return *state_->common;
}

std::vector<const Document*> Loader::library_documents(Diagnostics& diags) {
  const std::scoped_lock lock(state_->builder.mutex);
  state_->open_libraries(diags);
  return {state_->around.libraries.begin(), state_->around.libraries.end()};
}

Files& Loader::files() { return state_->files; }

const LoadOptions& Loader::options() const { return state_->options; }

}  // namespace mantus

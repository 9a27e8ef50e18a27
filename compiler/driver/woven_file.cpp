#include "compiler/driver/woven_file.h"

#include <algorithm>
#include <map>

#include "compiler/aspect/catalog.h"
#include "compiler/aspect/sources.h"
#include "compiler/boot/embedding.h"
#include "compiler/lower/secrets.h"
#include "compiler/support/arena.h"
#include "compiler/support/diagnostics.h"
#include "compiler/support/files.h"
#include "compiler/value/edit.h"
#include "compiler/woven/body.h"
#include "compiler/woven/bundle.h"

namespace mantus {
namespace {

constexpr Error<Symbol> kNotWoven{"aspect-not-woven", "aspect '{}' is not woven into this file"};
constexpr Error<Symbol, Symbol> kIncluded{"aspect-still-included",
                                          "aspect '{}' cannot come out, since '{}' includes it"};
constexpr Warning<std::string, std::string> kStaleCopy{
    "stale-woven-file", "'{}' has changed since '{}' was woven, and the journal's copy counts"};

constexpr Error<std::string> kSecretLost{"secret-not-in-journal",
                                         "{} needs a secret that was left out of the woven file"};

constexpr std::string_view kSourceFolder = "source";

Symbol name_of(const Value& aspect) { return aspect_name_of(aspect.text()); }

// The woven body names the source's scripts by their paths, so one might take those for the real
// ones.
void report_stale_scripts(const Journal& journal, const std::string& path, const Files& files,
                          Diagnostics& diags) {
  const std::string home = std::string(folder_of(journal.source)) + '/';
  for (const auto& [name, bytes] : journal.files) {
    if (!name.starts_with(home) || name.ends_with(".yaml") || name.ends_with(".yml")) continue;
    const std::string beside = join_path(folder_of(path), name.substr(home.size()));
    if (files.is_file(beside) && files.read_bytes(beside, {}, diags) != bytes)
      diags.report(kStaleCopy, {}, beside, path).help("weave the source again");
  }
}

// The bundler follows plain paths. This finds what a profile's or a repository's name leads to.
void add_local_imports(const Document& document, std::set<const Document*>& seen,
                       std::vector<std::string>& paths) {
  if (!seen.insert(&document).second) return;
  const std::string_view folder = folder_of(document.path);
  for (const Document* imported : document.imports) {
    const std::string& path = imported->path;
    const bool is_below = folder == "." ? !path.starts_with('/') && !path.starts_with("../")
                                        : path.starts_with(std::string(folder) + '/');
    if (!imported->url.empty()) continue;
    if (is_below) paths.push_back(path);
    add_local_imports(*imported, seen, paths);
  }
}

void add_url_imports(const Document& document, std::set<const Document*>& seen,
                     std::map<std::string, std::string>& paths_by_url) {
  if (!seen.insert(&document).second) return;
  if (!document.url.empty()) paths_by_url.emplace(document.url, document.path);
  for (const Document* imported : document.imports) add_url_imports(*imported, seen, paths_by_url);
}

class JournalMaker {
 public:
  JournalMaker(Compilation& compilation, const Topology& topology, Embedder& embedder,
               Diagnostics& diags)
      : compilation_(compilation),
        topology_(topology),
        files_(compilation.loader.files()),
        diags_(diags),
        secrets_(topology, files_.sources()),
        embedder_(embedder),
        bundler_(journal_, secrets_, embedder, files_, diags) {}

  // Adds to `source_files` the path of the template, and of each import that it takes in.
  Journal make(std::set<std::string>& source_files) {
    const std::string& source = compilation_.document->path;
    std::set<const Document*> documents;
    std::vector<std::string> roots{source};
    add_local_imports(*compilation_.document, documents, roots);
    journal_.source = bundler_.add(std::string(kSourceFolder), source, roots);
    for (const Document* document : documents) {
      if (bundler_.holds(document->path)) source_files.insert(document->path);
    }
    for (const std::string& library : compilation_.job.load.libraries) add_library(library);
    std::map<Symbol, const Aspect*> aspects;
    for (const Aspect& aspect : compilation_.aspects.aspects) aspects.emplace(aspect.name, &aspect);
    for (const auto& [name, aspect] : aspects) add_aspect(*aspect);
    std::map<Symbol, Value> inputs;
    for (const Entry& given : compilation_.job.inputs.entries()) {
      const Input* input = topology_.inputs.find(given.name());
      if (input != nullptr && !input->sensitive)
        inputs.emplace(input->name, without_secret_parts(input->value));
    }
    journal_.inputs = map_of(inputs);
    journal_.waivers = write_waivers(compilation_.job.waivers, checks_);
    add_urls();
    return std::move(journal_);
  }

 private:
  static Value map_of(const std::map<Symbol, Value>& sorted) {
    std::vector<Entry> entries;
    for (const auto& [name, value] : sorted) entries.emplace_back(name, value);
    return Value::map(entries);
  }

  // Only what a library is read for: it may also be the folder of templates and of their output.
  void add_library(const std::string& library) {
    std::vector<std::string> roots;
    const std::vector<const Document*> documents = compilation_.loader.library_documents(diags_);
    for (const std::string& path : files_.list(library)) {
      const auto document = std::ranges::find(documents, path, &Document::path);
      const auto lies_in = [&](std::string_view part) {
        return path.starts_with(join_path(library, part) + '/');
      };
      const bool counts =
          document != documents.end()
              ? !(*document)->service_template.is_set() ||
                    (*document)->service_template["substitution_mappings"].is_set()
              : path.ends_with(kAspectExtension) || lies_in("mappings") || lies_in("catalogs");
      if (counts) roots.push_back(path);
      if (counts && document != documents.end()) importers_.push_back(*document);
    }
    if (roots.empty()) return;
    const std::string folder = fmt::format("libraries/{}", journal_.libraries.size() + 1);
    journal_.libraries.push_back(bundler_.add(folder, library, roots));
  }

  void add_urls() {
    std::set<const Document*> seen;
    std::map<std::string, std::string> paths;
    add_url_imports(*compilation_.document, seen, paths);
    for (const Document* importer : importers_) add_url_imports(*importer, seen, paths);
    // Such a file may name scripts that were never vendored. A build that needs one says so.
    Diagnostics unused;
    Bundler bundler(journal_, secrets_, embedder_, files_, unused);
    std::vector<Entry> urls;
    for (const auto& [url, path] : paths) {
      if (is_builtin(path)) continue;
      const std::string folder = fmt::format("urls/{}", urls.size() + 1);
      urls.emplace_back(url, Value::string(bundler.add(folder, path, {path})));
    }
    journal_.urls = Value::map(urls);
  }

  void add_aspect(const Aspect& aspect) {
    importers_.push_back(aspect.document);
    for (const Check& check : aspect.checks) checks_.push_back(dotted(aspect.name, check.name));
    const std::vector<Value>& asked = compilation_.job.aspects;
    if (std::ranges::find(asked, aspect.name, name_of) != asked.end()) {
      journal_.aspects.push_back(
          is_builtin(aspect.path)
              ? std::string(aspect.name.text())
              : bundler_.add(fmt::format("aspects/{}", aspect.name), aspect.path, {aspect.path}));
    }
    std::map<Symbol, Value> settings;
    for (const Entry& given : compilation_.job.settings[aspect.name].entries()) {
      const Value& value = aspect.inputs[given.name()];
      if (value.is_set()) settings.emplace(given.name(), without_secret_parts(value));
    }
    if (!settings.empty())
      journal_.settings = with_entry(journal_.settings, {aspect.name, map_of(settings)});
  }

  Compilation& compilation_;
  const Topology& topology_;
  Files& files_;
  Diagnostics& diags_;
  Journal journal_;
  Secrets secrets_;
  Embedder& embedder_;
  Bundler bundler_;
  std::vector<const Document*> importers_;
  std::vector<Symbol> checks_;
};

// What the caller maps itself may be a newer copy.
void map_urls(const Journal& journal, const std::string& root, LoadOptions& load) {
  const std::vector<ImportMapping> given = load.import_map;
  for (const Entry& url : journal.urls.entries()) {
    const std::string copy = join_path(root, url.value.text());
    const auto covers = [&](const ImportMapping& each) {
      return url.key.text().starts_with(each.url_prefix);
    };
    if (copy.starts_with(root + '/') && std::ranges::none_of(given, covers))
      load.import_map.push_back({std::string(url.key.text()), copy});
  }
}

}  // namespace

bool reopen_woven(Job& job, Files& files, Diagnostics& diags) {
  if (!job.woven_source.empty()) return true;
  const std::optional<Journal> journal = read_journal(job.file, files, diags);
  if (!journal) return false;
  report_stale_scripts(*journal, job.file, files, diags);
  const std::string root = join_path(".", job.file);
  std::vector<MemoryFile> mounted;
  for (const auto& [name, bytes] : journal->files) {
    const std::string path = join_path(root, name);
    if (path.starts_with(root + '/')) mounted.push_back({arena_text(path), bytes, {}});
  }
  files.mount(mounted);

  job.woven_source = join_path(root, journal->source);
  if (job.load.libraries.empty()) {
    for (const std::string& library : journal->libraries)
      job.load.libraries.push_back(join_path(root, library));
  }
  map_urls(*journal, root, job.load);
  for (const Value& waiver : journal->waivers.items())
    job.waivers.push_back(read_waiver(waiver, diags));
  // A file that is given again may be a newer version. A bare name is what is woven already.
  const std::vector<Value> asked = job.aspects;
  for (const std::string& aspect : journal->aspects) {
    const auto again = std::ranges::find(asked, aspect_name_of(aspect), name_of);
    if (again == asked.end() || !is_aspect_path(again->text()))
      job.aspects.push_back(
          Value::string(is_aspect_path(aspect) ? join_path(root, aspect) : aspect));
  }
  Value settings = journal->settings;
  for (const Entry& aspect : job.settings.entries()) {
    for (const Entry& setting : aspect.value.entries())
      settings = with_entry(settings, {aspect.key, with_entry(settings[aspect.name()], setting)});
  }
  job.settings = settings;
  for (const Entry& input : journal->inputs.entries()) {
    if (job.inputs.find(input.name()) == nullptr) job.inputs = with_entry(job.inputs, input);
  }
  return true;
}

void take_out_aspects(Job& job, std::span<const std::string> names, Files& files,
                      Diagnostics& diags) {
  const std::vector<Value> woven = job.aspects;
  std::vector<Symbol> leaving;
  for (const std::string& name : names) leaving.push_back(aspect_name_of(name));
  std::erase_if(job.aspects, [&](const Value& aspect) {
    return names.empty() || std::ranges::count(leaving, name_of(aspect)) != 0;
  });
  const std::vector<AspectSource> staying =
      read_aspect_sources(job.aspects, aspect_folders(job.load.libraries), files, diags);
  for (const Symbol name : leaving) {
    if (std::ranges::find(woven, name, name_of) != woven.end()) continue;
    const auto includer = std::ranges::find_if(staying, [&](const AspectSource& source) {
      return std::ranges::count(source.includes, name, &AspectSource::Include::aspect) != 0;
    });
    if (includer != staying.end()) {
      diags.report(kIncluded, {}, name, includer->name)
          .help(fmt::format("unweave '{}'", includer->name));
      continue;
    }
    diags.report(kNotWoven, {}, name).help("it has no aspects").suggest(name.text(), [&] {
      std::vector<Symbol> known;
      for (const Value& aspect : woven) known.push_back(name_of(aspect));
      return known;
    });
  }
  const Value settings = job.settings;
  for (const Entry& entry : settings.entries()) {
    if (std::ranges::count(staying, entry.name(), &AspectSource::name) == 0)
      job.settings = without_key(job.settings, entry.name());
  }
}

void report_lost_secrets(const Compilation& compilation, Diagnostics& diags) {
  for (const TargetResult& result : compilation.results) {
    for (const OutputFile& file : result.files) {
      if (file.text.find(kLeftOut) == std::string::npos) continue;
      diags.report(kSecretLost, {}, join_path(result.target.name.text(), file.path))
          .help("in the source, read the secret from a sensitive input, and weave again");
    }
  }
}

std::string print_woven_file(Compilation& compilation, Diagnostics& diags) {
  Topology& topology = compilation.results.front().topology;
  hide_written_secrets(topology, diags);
  std::vector<std::string> folders = trusted_folders(compilation);
  const LoadOptions& load = compilation.job.load;
  folders.insert(folders.end(), load.libraries.begin(), load.libraries.end());
  // The journal also holds the source, which may be a link, and the copies of URL imports.
  folders.push_back(compilation.document->path);
  folders.push_back(load.project_folder);
  for (const ImportMapping& mapping : load.import_map) folders.push_back(mapping.folder);
  Embedder embedder(compilation.loader.files(), std::move(folders));
  const Document& source = *compilation.document;
  std::set<std::string> source_files;
  const Journal journal = JournalMaker(compilation, topology, embedder, diags).make(source_files);
  return print_woven(
      woven_body(topology, source, source_files, compilation.loader, embedder, diags), journal);
}

std::vector<std::string> trusted_folders(const Compilation& compilation) {
  std::vector<std::string> folders{std::string(folder_of(compilation.document->path))};
  for (const Aspect& aspect : compilation.aspects.aspects)
    folders.emplace_back(folder_of(aspect.path));
  return folders;
}

}  // namespace mantus

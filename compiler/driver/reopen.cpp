#include "compiler/driver/reopen.h"

#include <algorithm>

#include "compiler/aspect/catalog.h"
#include "compiler/aspect/sources.h"
#include "compiler/project/overlay.h"
#include "compiler/support/arena.h"
#include "compiler/support/diagnostics.h"
#include "compiler/support/files.h"
#include "compiler/value/edit.h"
#include "compiler/value/stand_in.h"
#include "compiler/woven/journal.h"

namespace mantus {
namespace {

constexpr Error<Symbol> kNotWoven{"aspect-not-woven", "aspect '{}' is not woven into this file"};
constexpr Error<Symbol, Symbol> kIncluded{"aspect-still-included",
                                          "aspect '{}' cannot come out, since '{}' includes it"};
constexpr Warning<std::string, std::string> kStaleCopy{
    "stale-woven-file", "'{}' has changed since '{}' was woven, and the journal's copy counts"};

constexpr Error<std::string> kSecretLost{"secret-not-in-journal",
                                         "{} needs a secret that was left out of the woven file"};

Symbol name_of(const Value& aspect) { return aspect_name_of(aspect.text()); }

// The woven body names the source's scripts by their paths, so one might take those for the real
// ones.
void report_stale_scripts(const Journal& journal, const std::string& path, const Files& files,
                          Diagnostics& diags) {
  for (const auto& [name, bytes] : journal.files) {
    const auto inner = path_below(name, folder_of(journal.source));
    if (!inner || is_yaml_file(name)) continue;
    const std::string beside = join_path(folder_of(path), *inner);
    if (files.is_file(beside) && files.read_bytes(beside, {}, diags) != bytes)
      diags.report(kStaleCopy, {}, beside, path).help("weave the source again");
  }
}

// What the caller maps itself may be a newer copy.
void map_urls(const Journal& journal, const std::string& root, LoadOptions& load) {
  const std::vector<ImportMapping> given = load.import_map;
  for (const Entry& url : journal.urls.entries()) {
    const std::string copy = join_path(root, url.value.text());
    const auto covers = [&](const ImportMapping& each) {
      return url.key.text().starts_with(each.url_prefix);
    };
    if (path_below(copy, root) && std::ranges::none_of(given, covers))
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
    if (path_below(path, root)) mounted.push_back({arena_text(path), bytes, {}});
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
  job.settings = overlay_groups(journal->settings, job.settings);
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
      if (file.text.find(kStandInText) == std::string::npos) continue;
      diags.report(kSecretLost, {}, join_path(result.target.name.text(), file.path))
          .help("in the source, read the secret from a sensitive input, and weave again");
    }
  }
}

}  // namespace mantus

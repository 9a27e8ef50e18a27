#include "compiler/aspect/sources.h"

#include <algorithm>
#include <unordered_map>

#include "compiler/aspect/catalog.h"
#include "compiler/support/diagnostics.h"
#include "compiler/support/files.h"
#include "compiler/support/text.h"
#include "compiler/yaml/fields.h"
#include "compiler/yaml/read.h"

namespace mantus {
namespace {

constexpr Error<std::string_view> kUnknownAspect{"unknown-aspect", "there is no aspect '{}'"};
constexpr Failure<std::string_view> kUnknownArgument{"unknown-aspect", "there is no aspect '{}'"};
constexpr Error<Symbol, std::string, std::string> kTwoFiles{
    "aspect-name-clash", "two aspects are named '{}': {} and {}"};
constexpr Error<Symbol> kBadName{"bad-aspect-name", "'{}' cannot be an aspect's name"};
constexpr Error<> kBadItem{"bad-aspect-item",
                           "an item of this list has to name one aspect, with or without inputs"};
constexpr Error<std::size_t> kTooDeep{"includes-too-deep", "aspects include others over {} deep"};
constexpr Error<std::string> kForeignAspect{"path-outside-project",
                                            "'{}' lies outside the project, and is no .tml file"};

constexpr std::size_t kDeepestInclude = 100;

bool is_valid_name(std::string_view name) {
  return !name.empty() && std::ranges::all_of(name, [](char c) {
    return is_letter(c) || is_digit(c) || c == '_' || c == '-' || c == '.';
  });
}

class SourceReader {
 public:
  SourceReader(std::span<const std::string> folders, Files& files, Diagnostics& diags)
      : folders_(folders), files_(files), diags_(diags) {}

  // `includer` is empty for an aspect that the user asks for. Gives the empty name after a report.
  Symbol read(const Value& asked, std::string_view includer, std::size_t depth) {
    const Symbol name = aspect_name_of(asked.text());
    // A bare name means the aspect of that name that the build has anyway.
    const auto chosen = chosen_.find(name);
    const bool is_chosen = chosen != chosen_.end() && !is_aspect_path(asked.text());
    const std::optional<std::string> path = is_chosen ? chosen->second : locate(asked, includer);
    if (!path) return {};
    if (const auto [earlier, is_new] = seen_.emplace(name, *path); !is_new) {
      if (!is_same_file(earlier->second, *path))
        diags_.report(kTwoFiles, asked.span(), name, earlier->second, *path).help("rename one");
      return name;
    }
    if (depth > kDeepestInclude) {
      diags_.report(kTooDeep, asked.span(), kDeepestInclude).help("include them side by side");
      return {};
    }
    if (!files_.may_quote(*path)) {
      diags_.report(kForeignAspect, asked.span(), *path).help("copy the aspect into the project");
      return {};
    }
    AspectSource source{name, *path, read_yaml(*path, asked.span(), files_, diags_), asked.span()};
    if (source.root.is_invalid()) return {};
    if (!is_valid_name(name.text())) {
      diags_.report(kBadName, source.root.span(), name)
          .help("name the file with letters, digits, '-', '_' and '.'");
    }
    for (const Value& item : expect_items(source.root["include"], "'include'", diags_)) {
      const Entry included = read_aspect_item(item, diags_);
      if (included.key.is_invalid()) continue;
      const Symbol other = read(included.key, source.path, depth + 1);
      if (!other.empty()) source.includes.push_back({other, included.value});
    }
    sources_.push_back(std::move(source));
    return name;
  }

  void choose(const Value& asked) {
    if (is_aspect_path(asked.text()))
      chosen_.emplace(aspect_name_of(asked.text()), join_path(".", asked.text()));
  }

  std::vector<AspectSource> take() { return std::move(sources_); }

 private:
  std::optional<std::string> locate(const Value& asked, std::string_view includer) {
    const std::string_view text = asked.text();
    if (is_aspect_path(text)) return join_path(includer.empty() ? "." : folder_of(includer), text);
    const std::vector<std::string> folders = includer.empty()
                                                 ? std::vector(folders_.begin(), folders_.end())
                                                 : folders_seen_from(includer, folders_);
    std::optional<std::string> path = find_aspect(text, folders, files_);
    if (path) return path;
    Diagnostic& error = asked.span().known() ? diags_.report(kUnknownAspect, asked.span(), text)
                                             : diags_.report(kUnknownArgument, {}, text);
    error.help(fmt::format("a file of your own goes by its path, such as {}.tml", text));
    if (!files_.is_file(std::string(text).append(kAspectExtension)))
      error.suggest(text, [&] { return aspect_names(folders, files_); });
    return std::nullopt;
  }

  bool is_same_file(const std::string& a, const std::string& b) const {
    if (a == b) return true;
    Diagnostics unused;
    return files_.read_bytes(a, {}, unused) == files_.read_bytes(b, {}, unused);
  }

  std::span<const std::string> folders_;
  Files& files_;
  Diagnostics& diags_;
  std::unordered_map<Symbol, std::string> chosen_;
  std::unordered_map<Symbol, std::string> seen_;
  std::vector<AspectSource> sources_;
};

}  // namespace

std::vector<AspectSource> read_aspect_sources(std::span<const Value> asked,
                                              std::span<const std::string> folders, Files& files,
                                              Diagnostics& diags) {
  // By name, so that the order of -a flags cannot change even the order of messages.
  std::vector<Value> sorted(asked.begin(), asked.end());
  std::ranges::sort(sorted, {}, [](const Value& each) {
    return std::pair(aspect_name_of(each.text()), each.text());
  });
  SourceReader reader(folders, files, diags);
  for (const Value& each : sorted) reader.choose(each);
  for (const Value& each : sorted) reader.read(each, {}, 0);
  return reader.take();
}

Entry read_aspect_item(const Value& item, Diagnostics& diags) {
  if (item.is_string()) return {item, {}};
  if (item.entries().size() == 1) {
    const Entry& entry = item.entries().front();
    expect_kind(entry.value, Value::Kind::kMap, "an aspect's inputs", diags);
    return entry;
  }
  diags.report(kBadItem, item.span()).help("write 'NAME', or 'NAME: { INPUT: VALUE }'");
  Entry invalid(Symbol(), {});
  invalid.key = Value::invalid();
  return invalid;
}

std::vector<std::string> folders_seen_from(std::string_view path,
                                           std::span<const std::string> folders) {
  std::vector<std::string> all(folders.begin(), folders.end());
  // The libraries win over the built-in aspects, also where one of those names another.
  if (!is_builtin(path)) all.emplace(all.begin(), folder_of(path));
  return all;
}

}  // namespace mantus

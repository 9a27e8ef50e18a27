#include "compiler/yaml/halves.h"

#include <algorithm>
#include <array>
#include <string>
#include <unordered_set>
#include <vector>

#include "compiler/support/arena.h"
#include "compiler/support/diagnostics.h"
#include "compiler/support/parallel.h"
#include "compiler/support/text.h"
#include "compiler/yaml/parse.h"

namespace mantus {
namespace {

constexpr std::size_t kLinesSearched = 200;
constexpr auto kNone = std::string_view::npos;

struct Line {
  std::size_t begin;
  std::string_view text;

  std::size_t indent() const { return text.find_first_not_of(' '); }
  bool is_blank() const { return indent() == kNone || text[indent()] == '#'; }
  bool is_item() const { return text.substr(indent()).starts_with("- "); }
  std::size_t key_column() const { return indent() + (is_item() ? 2 : 0); }
  bool has_key() const {
    return !is_blank() && text.find(':') != kNone && is_letter(text[key_column()]);
  }
  /// An item lies between a key that is indented as its dash is, and the keys within it.
  std::size_t depth() const { return indent() + (is_item() ? 1 : 0); }
};

Line line_at(std::string_view text, std::size_t offset) {
  const std::size_t begin = offset == 0 ? 0 : text.rfind('\n', offset - 1) + 1;
  return {begin, text.substr(begin, text.find('\n', begin) - begin)};
}

// The outermost key, or item that starts with one, among the lines after the middle.
std::optional<Line> choose_cut(std::string_view text) {
  std::optional<Line> best;
  std::size_t offset = text.size() / 2;
  for (std::size_t i = 0; i < kLinesSearched && offset < text.size(); ++i) {
    const Line line = line_at(text, offset);
    if (line.has_key() && (!best || line.depth() < best->depth())) best = line;
    offset = line.begin + line.text.size() + 1;
  }
  return best;
}

// The bare `key:` lines that the cut lies under, outermost first.
std::optional<std::vector<Line>> headings_above(std::string_view text, const Line& cut) {
  std::vector<Line> headings;
  std::size_t depth = cut.depth();
  for (Line line = cut; depth != 0;) {
    if (line.begin == 0) return std::nullopt;
    line = line_at(text, line.begin - 1);
    if (line.is_blank() || line.depth() >= depth) continue;
    if (!line.has_key() || line.is_item() || line.text.find(':') + 1 != line.text.size())
      return std::nullopt;
    headings.insert(headings.begin(), line);
    depth = line.depth();
  }
  return headings;
}

bool starts_at(const Value& map, std::uint32_t place) {
  return !map.entries().empty() && map.entries().front().key.span().begin == place;
}

std::optional<Value> join_items(const Value& first, const Value& second, std::uint32_t cut) {
  const std::span<const Value> before = first.items();
  if (before.empty() || second.items().empty() || !starts_at(before.back(), cut)) return {};
  std::vector<Value> items(before.begin(), before.end() - 1);
  items.insert(items.end(), second.items().begin(), second.items().end());
  return Value::list(items).at(first.span());
}

// `keys` holds the place of each heading, and then that of the cut.
std::optional<Value> join(const Value& first, const Value& second,
                          std::span<const std::uint32_t> keys) {
  if (first.is_list() && keys.size() == 1) return join_items(first, second, keys.front());
  const std::span<const Entry> before = first.entries();
  const std::span<const Entry> after = second.entries();
  if (before.empty() || after.empty() || before.back().key.span().begin != keys.front()) return {};

  std::vector<Entry> entries(before.begin(), before.end());
  if (keys.size() == 1) {
    entries.back() = after.front();
  } else if (auto inner = join(before.back().value, after.front().value, keys.subspan(1))) {
    entries.back().value = *inner;
  } else {
    return std::nullopt;
  }
  entries.insert(entries.end(), after.begin() + 1, after.end());
  std::unordered_set<Symbol> names(entries.size());
  for (const Entry& entry : entries) names.insert(entry.name());
  if (names.size() != entries.size()) return std::nullopt;
  return Value::map(entries).at(first.span());
}

}  // namespace

std::optional<Value> parse_in_halves(const SourceFile& file) {
  const std::string_view text = file.text;
  // A merge key reorders its map, and an alias would most likely need the other half.
  if (text.find("<<:") != kNone || text.find(": *") != kNone) return std::nullopt;
  const std::optional<Line> cut = choose_cut(text);
  const std::optional<std::vector<Line>> headings = cut ? headings_above(text, *cut) : std::nullopt;
  if (!cut || !headings) return std::nullopt;

  const auto place = [&](std::size_t offset) {
    return file.begin + static_cast<std::uint32_t>(offset);
  };
  std::string second;
  std::vector<std::uint32_t> keys;
  for (const Line& heading : *headings) {
    second.append(heading.text).push_back('\n');
    keys.push_back(place(heading.begin + heading.indent()));
  }
  keys.push_back(place(cut->begin + cut->key_column()));
  const std::uint32_t second_begin = place(cut->begin - second.size());
  const std::array<SourceFile, 2> halves{
      SourceFile{file.path, text.substr(0, cut->begin + cut->text.find(':') + 1), file.begin},
      SourceFile{file.path, arena_text(second.append(text.substr(cut->begin))), second_begin}};

  const bool is_gaml = text.starts_with("kind:") || text.find("\nkind:") != kNone;
  std::array<Value, 2> trees;
  parallel_for(halves.size(), [&](std::size_t i) {
    Diagnostics left_to_the_whole_parse;
    const std::optional<YamlDocument> half =
        parse_yaml(halves[i], left_to_the_whole_parse, is_gaml);
    if (half && half->repeated_keys.empty()) trees[i] = half->root;
  });
  const std::optional<Value> whole = join(trees[0], trees[1], keys);
  return whole && is_gaml && !(*whole)["kind"].is_set() ? std::nullopt : whole;
}

}  // namespace mantus

#include "compiler/yaml/tree_builder.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "compiler/support/diagnostics.h"
#include "compiler/value/lists.h"

namespace mantus {
namespace {

constexpr Error<std::size_t> kTooDeep{"nesting-too-deep", "values nest more than {} levels deep"};
constexpr Error<std::size_t> kAliasExpansion{"alias-expansion",
                                             "aliases expand to more than {} values"};
constexpr Error<> kAliasCycle{"alias-cycle", "this alias is inside the value that it names"};
constexpr Error<std::string_view> kBadMerge{"yaml-merge", "'<<' merges maps, and this is {}"};

constexpr std::size_t kSearchedOneByOne = 16;
constexpr std::size_t kTextPerWeight = 1024;

}  // namespace

void TreeBuilder::add(const Value& scalar, std::size_t anchor) {
  place({scalar, 1 + scalar.text().size() / kTextPerWeight, 0}, anchor);
}

void TreeBuilder::add_alias(std::size_t anchor, Span span) {
  if (anchor >= anchors_.size() || !anchors_[anchor].value.is_set()) {
    diags_.report(kAliasCycle, span).help("move the alias out of its anchor's value");
    throw PastLimit();
  }
  const Measured item = anchors_[anchor];
  alias_weight_ += item.weight;
  if (alias_weight_ > kLargestAliasExpansion) {
    diags_.report(kAliasExpansion, span, kLargestAliasExpansion)
        .help("share these values through a type's defaults instead");
    throw PastLimit();
  }
  check_depth(open_.size() + item.height, span);
  place(item, 0);
}

void TreeBuilder::open(Value::Kind kind, Span span, std::size_t anchor) {
  check_depth(open_.size() + 1, span);
  open_.push_back({kind, span, anchor, pending_.size()});
}

void TreeBuilder::close() {
  const Collection done = open_.back();
  const auto children = std::span(pending_).subspan(done.first);
  const Value value = done.kind == Value::Kind::kList ? Value::list(children) : make_map(children);
  // A block map starts at its first key, which marks it better than one character does.
  const bool at_child = !children.empty() && children.front().span().begin == done.span.begin;
  const Span span = at_child ? children.front().span() : done.span;
  open_.pop_back();
  pending_.resize(done.first);
  place({value.at(span), done.weight, done.height + 1}, done.anchor);
}

bool TreeBuilder::wants_key() const {
  return !open_.empty() && open_.back().kind == Value::Kind::kMap &&
         (pending_.size() - open_.back().first) % 2 == 0;
}

Span TreeBuilder::key_span() const {
  const bool in_map = !open_.empty() && open_.back().kind == Value::Kind::kMap;
  return in_map && !wants_key() ? pending_.back().span() : Span();
}

YamlDocument TreeBuilder::take_document() { return std::exchange(document_, {}); }

void TreeBuilder::place(const Measured& item, std::size_t anchor) {
  if (anchor != 0) {
    anchors_.resize(std::max(anchors_.size(), anchor + 1));
    anchors_[anchor] = item;
  }
  if (open_.empty()) {
    document_.root = item.value;
    return;
  }
  open_.back().weight += item.weight;
  open_.back().height = std::max(open_.back().height, item.height);
  pending_.push_back(item.value);
}

void TreeBuilder::check_depth(std::size_t depth, Span span) {
  if (depth <= kDeepestNesting) return;
  diags_.report(kTooDeep, span, kDeepestNesting).help("flatten this value");
  throw PastLimit();
}

Value TreeBuilder::make_map(std::span<const Value> keys_and_values) {
  const bool large = keys_and_values.size() > 2 * kSearchedOneByOne;
  std::unordered_map<Symbol, std::size_t> places;
  if (large) places.reserve(keys_and_values.size() / 2);
  std::vector<Value> merges;
  entries_.clear();
  for (std::size_t i = 0; i + 1 < keys_and_values.size(); i += 2) {
    const Entry entry(keys_and_values[i], keys_and_values[i + 1]);
    if (entry.key.text() == "<<" && entry.key.span().length == 2) {
      merges.push_back(entry.value);
      continue;
    }
    std::size_t place = entries_.size();
    if (entry.key.is_scalar() && large) {
      place = places.try_emplace(entry.name(), place).first->second;
    } else if (entry.key.is_scalar()) {
      place = static_cast<std::size_t>(std::ranges::find(entries_, entry.name(), &Entry::name) -
                                       entries_.begin());
    }
    if (place == entries_.size()) {
      entries_.push_back(entry);
    } else {
      document_.repeated_keys.push_back({std::exchange(entries_[place], entry), entry, path()});
    }
  }
  if (!merges.empty()) merge_into_entries(Value::list(merges));
  return Value::map(entries_);
}

// The map's own keys win, and then the earlier source.
void TreeBuilder::merge_into_entries(const Value& source) {
  std::unordered_set<Symbol> taken;
  for (const Entry& entry : entries_) taken.insert(entry.name());
  for (const Value& merge : source.items()) {
    for (const Value& map : one_or_many(merge)) {
      if (!map.is_map()) {
        diags_.report(kBadMerge, map.span(), describe(map.kind()))
            .help("give '<<' an alias of a map, or a list of such aliases");
      }
      for (const Entry& entry : map.entries()) {
        if (taken.insert(entry.name()).second) entries_.push_back(entry);
      }
    }
  }
}

std::vector<Symbol> TreeBuilder::path() const {
  std::vector<Symbol> keys;
  for (std::size_t i = 1; i < open_.size(); ++i) {
    const bool under_key =
        open_[i - 1].kind == Value::Kind::kMap && (open_[i].first - open_[i - 1].first) % 2 == 1;
    if (under_key) keys.push_back(pending_[open_[i].first - 1].symbol());
  }
  return keys;
}

}  // namespace mantus

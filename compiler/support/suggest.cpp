#include "compiler/support/suggest.h"

#include <algorithm>
#include <numeric>
#include <vector>

#include "compiler/support/text.h"

namespace mantus {
namespace {

constexpr std::size_t kLongestName = 200;
constexpr std::size_t kShortestStem = 4;
constexpr std::size_t kMostSlips = 4;

// Counts insertions, deletions, changes and swaps of neighbours. Gives up above `limit`.
std::size_t edit_distance(std::string_view a, std::string_view b, std::size_t limit) {
  if (std::max(a.size(), b.size()) - std::min(a.size(), b.size()) > limit) return limit + 1;
  thread_local std::vector<std::size_t> older;
  thread_local std::vector<std::size_t> old;
  thread_local std::vector<std::size_t> row;
  for (auto* each : {&older, &old, &row}) each->resize(b.size() + 1);
  std::iota(old.begin(), old.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t change = to_lower(a[i - 1]) == to_lower(b[j - 1]) ? 0 : 1;
      row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + change});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
    if (std::ranges::min(row) > limit) return limit + 1;
    older.swap(old);
    old.swap(row);
  }
  return old.back();
}

// `control_net` for `control_network`, or `tosca.nodes.Compute` for `Compute`.
bool shares_stem(std::string_view a, std::string_view b) {
  if (a.size() > b.size()) std::swap(a, b);
  if (a.size() < kShortestStem || a.size() == b.size()) return false;
  return (b.starts_with(a) && a.size() * 2 >= b.size()) ||
         (b.ends_with(a) && b[b.size() - a.size() - 1] == '.');
}

// What names share up to a dot says nothing: `mantus.nodes.Redis` is no slip for
// `mantus.nodes.Cdn`.
std::size_t slips_allowed(std::string_view name, std::string_view candidate) {
  const std::string_view shared(name.begin(), std::ranges::mismatch(name, candidate).in1);
  const std::size_t own = name.size() - (shared.rfind('.') + 1);
  return std::clamp<std::size_t>((own + 1) / 3, 1, kMostSlips);
}

}  // namespace

std::optional<Symbol> closest_name(std::string_view name, std::span<const Symbol> candidates) {
  if (name.size() > kLongestName) return std::nullopt;
  std::size_t best_distance = kMostSlips;
  std::optional<Symbol> best;
  for (const Symbol candidate : candidates) {
    if (candidate == name) continue;
    const std::size_t limit = slips_allowed(name, candidate.text());
    std::size_t distance = edit_distance(name, candidate.text(), std::min(limit, best_distance));
    if (shares_stem(name, candidate.text())) distance = std::min({distance, limit, std::size_t{2}});
    if (distance > limit) continue;
    if (distance < best_distance || (distance == best_distance && (!best || candidate < *best))) {
      best = candidate;
      best_distance = distance;
    }
  }
  return best;
}

}  // namespace mantus

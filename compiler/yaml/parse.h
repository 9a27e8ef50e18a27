// YAML text to a Value tree, through yaml-cpp's events. Aliases and merge keys are resolved.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "compiler/value/value.h"

namespace mantus {

class Diagnostics;

inline constexpr std::size_t kDeepestNesting = 200;
/// How many values, and kilobytes of text, aliases may add to a file.
inline constexpr std::size_t kLargestAliasExpansion = 2'000'000;

/// A key that stands twice in one map. The tree holds the later entry, in the earlier one's place.
struct RepeatedKey {
  Entry earlier;
  Entry later;
  std::vector<Symbol> path;  ///< The keys that lead to the map.
};

struct YamlDocument {
  Value root;  ///< Null for an empty file.
  std::vector<RepeatedKey> repeated_keys;
};

/// Nothing, after a report, when the text is not one YAML document within the limits. The one tag
/// that it reads, besides YAML's own, is GAML's `!ref x`, as the call `!ref(x)`, and only in a file
/// that has a `kind`.
/// `takes_references` is for a part of a GAML file, which may lack the `kind`.
std::optional<YamlDocument> parse_yaml(const SourceFile& file, Diagnostics& diags,
                                       bool takes_references = false);

}  // namespace mantus

// The journal is the last entry of a woven file's metadata. It holds all that the file was made
// from, so Mantus never reads the woven body: it starts again from the source. That is why weaving
// in steps gives the same bytes as weaving at once, and why unweaving restores.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/value/value.h"

namespace mantus {

class Diagnostics;
class Files;

/// Its paths are keys of `files`, or folders of those.
struct Journal {
  std::string source;
  std::vector<std::string> libraries;
  std::vector<std::string> aspects;  ///< A built-in one goes by its name.
  Value settings;
  Value inputs;
  Value waivers;  ///< A list, as in the project file.
  Value urls;     ///< A map from each imported URL to the path of its copy.
  std::map<std::string, std::string_view> files;
};

/// A woven file: `body`, a map, with its `metadata` and the journal at its end.
std::string print_woven(const Value& body, const Journal& journal);

/// Nothing for a file that has no journal, and after a report for one that was edited.
std::optional<Journal> read_journal(std::string_view path, Files& files, Diagnostics& diags);

}  // namespace mantus

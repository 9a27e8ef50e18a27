// The lines of printed YAML or HCL, as a tree of keys that follows their indentation.
#pragma once

#include <string_view>
#include <vector>

namespace mantus {

struct Section {
  std::string_view key;   ///< The first word of its line, without quotes.
  std::string_view text;  ///< All that follows the key: the rest of the line, and the lines below.

  /// The rest of its line, without `:`, `=` and quotes around it.
  std::string_view value() const;
};

/// The least indented lines of `text`, past its first. Comments between them belong to none.
std::vector<Section> sections_of(std::string_view text, bool has_heredocs);

}  // namespace mantus

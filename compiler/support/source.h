// All text that a run reads shares one space of offsets, so a span is eight bytes and names its
// file, line and column only when a message needs them.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace mantus {

struct Span {
  std::uint32_t begin = 0;  ///< 0 means no place, as for a value from the command line.
  std::uint32_t length = 0;

  bool known() const { return begin != 0; }
  friend auto operator<=>(Span, Span) = default;
};

struct SourceFile {
  std::string path;
  std::string_view text;
  std::uint32_t begin = 0;  ///< The offset of `text[0]`.
};

/// Lines and columns count from 1, columns in characters.
struct Location {
  std::string_view path;
  std::uint32_t line = 0;
  std::uint32_t column = 0;
};

/// The first line of a span, with secrets masked, cut into the span and what surrounds it.
struct Excerpt {
  std::string before;
  std::string marked;
  std::string after;
};

/// Thread-safe.
class SourceManager {
 public:
  /// `text` has to outlive the manager: it is in the arena or in the binary.
  const SourceFile& add(std::string path, std::string_view text);

  /// These three need a known span.
  const SourceFile& file(Span span) const;
  Location locate(Span span) const;
  Excerpt excerpt(Span span) const;

  /// Keeps the text of `span`, and its pieces, out of every excerpt.
  void conceal(Span span);

  /// Notes that the text at `whole` is computed from the one at `piece`, and so from its pieces.
  void add_piece(Span whole, Span piece);
  std::vector<Span> pieces_at(Span whole) const;

  /// The span of `part`, a piece of `decoded`, which is the YAML scalar at `scalar` once quotes,
  /// escapes and line folding are taken out.
  Span narrow(Span scalar, std::string_view decoded, std::string_view part) const;

 private:
  struct Entry {
    SourceFile file;
    mutable std::vector<std::uint32_t> line_starts;  // Empty until a message needs it.
    mutable std::vector<bool> concealed;             // By byte; empty while nothing is.
  };
  const Entry& entry(Span span) const;

  mutable std::recursive_mutex mutex_;
  std::deque<Entry> entries_;
  std::map<std::uint32_t, std::set<Span>> pieces_;  // By where the whole begins.
  std::uint32_t next_offset_ = 1;
};

}  // namespace mantus

// Prints values as HCL, laid out as `terraform fmt` would leave it.
#pragma once

#include <functional>
#include <string>

#include "compiler/value/value.h"

namespace mantus {

class HclPrinter {
 public:
  /// Appends the traversal that a `ref`, `attr` or `get_input` starts with, and gives the
  /// arguments that are left to follow it as a path.
  using Namer = std::function<std::span<const Value>(std::string& out, const Value& call)>;

  HclPrinter(std::string& out, Namer namer) : out_(out), namer_(std::move(namer)) {}

  /// `head { ... }`. A map among `fields` is a nested block, and a list of maps several, unless its
  /// key says that it is an argument: see `docs/mappings.md`.
  void block(std::string_view head, std::span<const Entry> fields, std::size_t indent = 0);

  /// `value` on one line.
  void expression(const Value& value);

 private:
  /// What a value may spread over.
  enum class Room : std::uint8_t { kOneLine, kLines, kHeredoc };

  void body(std::span<const Entry> fields, std::size_t indent, bool has_blocks);
  void value(const Value& value, std::size_t indent, Room room);
  void call(const Value& call, std::size_t indent, Room room);
  void items(std::span<const Value> items, char open, char close, std::size_t indent, Room room);
  void object(const Value& map, std::size_t indent, Room room);
  void text(std::span<const Value> parts, Room room);
  void key(std::string_view name, bool is_bare);
  /// Gives its width.
  std::size_t quoted_key(std::string_view name);
  void pieces(std::span<const Value> parts, bool quoted);

  std::string& out_;
  Namer namer_;
};

}  // namespace mantus

#pragma once

#include <fmt/format.h>

#include <compare>
#include <cstdint>
#include <cstring>
#include <functional>
#include <string_view>

namespace mantus {

/// An interned name. Equality is one comparison; order is by text, so it is the same in every run.
/// Making one costs a hash look-up: keep fixed names in constants, `const Symbol kHost{"host"}`.
class Symbol {
 public:
  /// The empty name.
  constexpr Symbol() = default;
  explicit Symbol(std::string_view text) noexcept;

  std::string_view text() const { return {text_, header().size}; }
  bool empty() const { return text_ == nullptr; }
  /// Rises as a thread makes new names. It differs among runs: never let it show.
  std::uint32_t serial() const { return header().serial; }

  /// What is stored just before a name's text.
  struct Header {
    std::uint32_t serial = 0;
    std::uint32_t size = 0;
  };

  friend bool operator==(Symbol a, Symbol b) { return a.text_ == b.text_; }
  friend bool operator==(Symbol a, std::string_view b) { return a.text() == b; }
  friend std::strong_ordering operator<=>(Symbol a, Symbol b) { return a.text() <=> b.text(); }

 private:
  friend class Value;
  friend struct std::hash<Symbol>;
  Header header() const {
    Header found;
    if (text_ != nullptr) std::memcpy(&found, text_ - sizeof found, sizeof found);
    return found;
  }

  const char* text_ = nullptr;
};

/// `outer.inner`, the form of every name that fusion and weaving make.
Symbol dotted(Symbol outer, Symbol inner);

}  // namespace mantus

template <>
struct std::hash<mantus::Symbol> {
  std::size_t operator()(mantus::Symbol name) const noexcept {
    return std::hash<const char*>()(name.text_);
  }
};

template <>
struct fmt::formatter<mantus::Symbol> : fmt::formatter<fmt::string_view> {
  auto format(mantus::Symbol name, format_context& context) const {
    return formatter<fmt::string_view>::format(name.text(), context);
  }
};

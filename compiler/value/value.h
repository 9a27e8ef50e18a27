// One immutable tree serves as the YAML document, the TOSCA value, the result of a TML expression
// and the body of a native resource, so no pass converts between them.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

#include "compiler/support/source.h"
#include "compiler/support/symbol.h"

namespace mantus {

struct Entity;
struct Entry;

/// A number with a unit.
struct Quantity {
  double amount = 0;  ///< In the dimension's base unit: bytes, seconds, hertz or bits a second.
  Symbol dimension;   ///< The scalar type's name, such as `scalar-unit.size`.
  std::string_view text;
};

/// A 24-byte handle to data in the arena or in a source file. Pass it by reference or by value.
/// Each accessor answers for every kind: `items()` of a string is empty, and so on.
class Value {
 public:
  enum class Kind : std::uint8_t {
    kUnset,    ///< No value at all: what a failed look-up gives.
    kInvalid,  ///< Stands for something already reported. Report nothing more about it.
    kNull,
    kBoolean,  ///< Scalars keep their spelling: `1.10` is a float whose text is `1.10`.
    kInteger,
    kFloat,
    kString,
    kVersion,
    kQuantity,
    kList,
    kMap,
    kCall,      ///< A function and its arguments, not known before deployment.
    kEntities,  ///< A set of nodes, edges, groups or policies. Only expressions make these.
  };

  constexpr Value() = default;
  static Value invalid() { return {Kind::kInvalid, nullptr, 0}; }
  static Value null() { return {Kind::kNull, nullptr, 0}; }
  static Value boolean(bool value) {
    return value ? scalar(Kind::kBoolean, "true") : scalar(Kind::kBoolean, "false");
  }
  static Value integer(std::int64_t value);
  static Value real(double value);
  static Value string(std::string_view text);  ///< Copies `text`.
  static Value string(Symbol text);
  /// Does not copy: `text` has to be a literal, in the arena or in a source file.
  static Value scalar(Kind kind, std::string_view text) { return {kind, text.data(), text.size()}; }
  static Value quantity(const Quantity& quantity);
  static Value list(std::span<const Value> items);
  static Value list(std::initializer_list<Value> items) { return list(std::span(items)); }
  static Value map(std::span<const Entry> entries);  ///< Keeps their order. Keys have to differ.
  static Value map(std::initializer_list<Entry> entries);
  static Value call(Symbol function, std::span<const Value> arguments);
  static Value call(Symbol function, std::initializer_list<Value> arguments) {
    return call(function, std::span(arguments));
  }
  static Value entity(const Entity& entity) { return {Kind::kEntities, &entity, 1}; }
  /// `members` have to be distinct, and in the order of `comes_before` in `model/entity.h`.
  static Value entities(std::span<const Entity* const> members);

  Kind kind() const { return static_cast<Kind>(static_cast<std::uint8_t>(bits_ >> kKindShift)); }
  bool is(Kind wanted) const { return kind() == wanted; }
  bool is_set() const { return kind() != Kind::kUnset; }
  bool is_invalid() const { return kind() == Kind::kInvalid; }
  bool is_null() const { return kind() == Kind::kNull; }
  /// Neither unset nor null.
  bool is_present() const { return is_set() && !is_null(); }
  bool is_string() const { return kind() == Kind::kString; }
  bool is_number() const { return kind() == Kind::kInteger || kind() == Kind::kFloat; }
  bool is_scalar() const { return kind() >= Kind::kBoolean && kind() <= Kind::kQuantity; }
  bool is_list() const { return kind() == Kind::kList; }
  bool is_map() const { return kind() == Kind::kMap; }
  bool is_call() const { return kind() == Kind::kCall; }
  bool is_call(Symbol name) const { return is_call() && function() == name; }
  bool is_entities() const { return kind() == Kind::kEntities; }
  /// Whether it is, or holds, a call.
  bool is_symbolic() const { return (bits_ & kSymbolic) != 0; }
  /// Whether it is, or holds, a secret. Messages print such a value as `<sensitive>`.
  bool is_sensitive() const { return (bits_ & kSensitive) != 0; }

  /// A scalar's spelling.
  std::string_view text() const {
    if (kind() == Kind::kQuantity) return as_quantity().text;
    return is_scalar() ? std::string_view(static_cast<const char*>(data_), size()) : "";
  }
  /// `text()`, interned. It costs nothing for a map's key or a value made from a symbol.
  Symbol symbol() const {
    if ((bits_ & kInterned) == 0) return Symbol(text());
    Symbol name;
    name.text_ = static_cast<const char*>(data_);
    return name;
  }
  bool is_true() const { return is(Kind::kBoolean) && size() == 4; }
  std::int64_t as_integer() const;  ///< A float is cut toward zero.
  double as_number() const;         ///< A quantity gives its amount.
  /// Needs a quantity.
  const Quantity& as_quantity() const { return *static_cast<const Quantity*>(data_); }

  std::span<const Value> items() const {
    return {static_cast<const Value*>(data_), is_list() ? size() : 0};
  }
  std::span<const Entry> entries() const;
  /// These search the entries one by one: index a large map before asking it many times.
  const Entry* find(Symbol key) const;
  const Value& operator[](Symbol key) const;
  const Value& operator[](std::string_view key) const;

  Symbol function() const {
    return is_call() ? static_cast<const Value*>(data_)->symbol() : Symbol();
  }
  std::span<const Value> arguments() const {
    if (!is_call()) return {};
    return {static_cast<const Value*>(data_) + 1, size() - 1};
  }
  /// The span may point into this very handle, so keep the Value alive while using it.
  std::span<const Entity* const> members() const& {
    if (!is_entities()) return {};
    return {size() == 1 ? reinterpret_cast<const Entity* const*>(&data_)
                        : static_cast<const Entity* const*>(data_),
            size()};
  }
  void members() && = delete;

  Span span() const { return span_; }
  /// Copies with one thing changed.
  Value at(Span span) const;
  Value as_sensitive() const;
  Value as_kind(Kind scalar_kind) const;  ///< The same spelling: the float `1.10` as a version.
  Value interned() const { return (bits_ & kInterned) != 0 ? *this : newly_interned(); }

  /// Whether it is a copy of this very handle, apart from its place.
  bool is_same(const Value& other) const { return data_ == other.data_ && bits_ == other.bits_; }
  /// Compares meaning, not place: `1` equals `1.0`, `1 GB` equals `1000 MB`, maps have no order.
  friend bool operator==(const Value& a, const Value& b);

 private:
  static constexpr unsigned kKindShift = 32;
  static constexpr std::uint64_t kSymbolic = std::uint64_t{1} << 40U;
  static constexpr std::uint64_t kSensitive = kSymbolic << 1U;
  static constexpr std::uint64_t kInterned = kSymbolic << 2U;

  Value(Kind kind, const void* data, std::size_t size)
      : data_(data), bits_(size | (static_cast<std::uint64_t>(kind) << kKindShift)) {}
  std::uint32_t size() const { return static_cast<std::uint32_t>(bits_); }
  Value newly_interned() const;
  void inherit_flags(const Value& part) { bits_ |= part.bits_ & (kSymbolic | kSensitive); }

  const void* data_ = nullptr;
  // Size, kind and flags. As fields of their own they are written in parts and copied whole, and
  // the processor then waits at nearly every copy.
  std::uint64_t bits_ = 0;
  Span span_;
};

/// What look-ups that return a reference give when there is nothing.
inline constexpr Value kUnsetValue;

struct Entry {
  Value key;  ///< A scalar, except in TOSCA 2.0's requirement mappings. Its span is the key's own.
  Value value;

  Entry(const Value& any_key, const Value& content) : key(any_key.interned()), value(content) {}
  Entry(Symbol name, const Value& content) : key(Value::string(name)), value(content) {}
  Entry(std::string_view name, const Value& content) : Entry(Symbol(name), content) {}
  Symbol name() const { return key.symbol(); }
};

inline std::span<const Entry> Value::entries() const {
  return {static_cast<const Entry*>(data_), is_map() ? size() : 0};
}

inline const Entry* Value::find(Symbol key) const {
  for (const Entry& entry : entries()) {
    if (entry.key.data_ == key.text_) return &entry;
  }
  return nullptr;
}

inline const Value& Value::operator[](Symbol key) const {
  const Entry* entry = find(key);
  return entry != nullptr ? entry->value : kUnsetValue;
}

inline Value Value::at(Span span) const {
  Value copy = *this;
  copy.span_ = span;
  return copy;
}

inline Value Value::string(Symbol text) {
  Value value = scalar(Kind::kString, text.text());
  value.bits_ |= kInterned;
  return value;
}

/// Flow-style text for messages, with `<sensitive>` for each secret. Long values are cut.
std::string describe(const Value& value);
/// "a string", "a list": for messages.
std::string_view describe(Value::Kind kind);

}  // namespace mantus

template <>
struct fmt::formatter<mantus::Value> : fmt::formatter<fmt::string_view> {
  auto format(const mantus::Value& value, format_context& context) const {
    return formatter<fmt::string_view>::format(describe(value), context);
  }
};

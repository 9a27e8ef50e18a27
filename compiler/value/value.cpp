#include "compiler/value/value.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <type_traits>

#include "compiler/support/arena.h"
#include "compiler/value/compare.h"
#include "compiler/value/scalar.h"

namespace mantus {

static_assert(sizeof(Value) <= 24 && std::is_trivially_copyable_v<Value>);

Value Value::integer(std::int64_t value) {
  // Small numbers are most of those that rules compute.
  static constexpr auto kPairs = [] {
    std::array<char, 200> pairs{};
    for (std::size_t i = 0; i < pairs.size(); ++i)
      pairs.at(i) = static_cast<char>('0' + (i % 2 == 0 ? i / 20 : i / 2 % 10));
    return pairs;
  }();
  if (value >= 0 && value < 100) {
    const std::string_view pair(kPairs.data() + (2 * value), 2);
    return scalar(Kind::kInteger, pair.substr(value < 10 ? 1 : 0));
  }
  std::array<char, 24> digits{};
  const char* end = std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr;
  return scalar(Kind::kInteger, arena_text({digits.data(), end}));
}

Value Value::real(double value) {
  if (std::isnan(value)) return scalar(Kind::kFloat, ".nan");
  if (std::isinf(value)) return scalar(Kind::kFloat, value > 0 ? ".inf" : "-.inf");
  // YAML 1.1 reads a number as a float only when it has a point.
  std::string text = fmt::format("{}", value);
  if (text.find('.') == std::string::npos) text.insert(std::min(text.find('e'), text.size()), ".0");
  return scalar(Kind::kFloat, arena_text(text));
}

Value Value::string(std::string_view text) { return scalar(Kind::kString, arena_text(text)); }

Value Value::quantity(const Quantity& quantity) {
  return {Kind::kQuantity, arena_new(quantity), 1};
}

Value Value::list(std::span<const Value> items) {
  Value value(Kind::kList, arena_copy(items).data(), items.size());
  for (const Value& item : items) value.inherit_flags(item);
  return value;
}

Value Value::map(std::span<const Entry> entries) {
  Value value(Kind::kMap, arena_copy(entries).data(), entries.size());
  for (const Entry& entry : entries) value.inherit_flags(entry.value);
  return value;
}

Value Value::map(std::initializer_list<Entry> entries) { return map(std::span(entries)); }

Value Value::call(Symbol function, std::span<const Value> arguments) {
  auto* parts =
      static_cast<Value*>(Arena::current().allocate(sizeof(Value) + arguments.size_bytes()));
  std::construct_at(parts, string(function));
  std::uninitialized_copy(arguments.begin(), arguments.end(), parts + 1);
  Value value(Kind::kCall, parts, arguments.size() + 1);
  value.bits_ |= kSymbolic;
  for (const Value& argument : arguments) value.inherit_flags(argument);
  return value;
}

Value Value::entities(std::span<const Entity* const> members) {
  if (members.size() == 1) return entity(*members.front());
  return {Kind::kEntities, arena_copy(members).data(), members.size()};
}

std::int64_t Value::as_integer() const {
  if (is(Kind::kInteger) && size() == 1) return text().front() - '0';
  if (is(Kind::kInteger)) return parse_integer(text()).value_or(0);
  constexpr double kLimit = 9.2e18;
  const double number = as_number();
  return std::isnan(number) ? 0 : static_cast<std::int64_t>(std::clamp(number, -kLimit, kLimit));
}

double Value::as_number() const {
  if (is(Kind::kQuantity)) return as_quantity().amount;
  if (is(Kind::kInteger)) return static_cast<double>(as_integer());
  return is(Kind::kFloat) ? parse_float(text()).value_or(0) : 0;
}

const Value& Value::operator[](std::string_view key) const {
  for (const Entry& entry : entries()) {
    if (entry.key.text() == key) return entry.value;
  }
  return kUnsetValue;
}

Value Value::as_sensitive() const {
  Value copy = *this;
  copy.bits_ |= kSensitive;
  return copy;
}

Value Value::as_kind(Kind scalar_kind) const {
  Value copy = scalar(scalar_kind, text()).at(span_);
  copy.bits_ |= bits_ & (kSymbolic | kSensitive | kInterned);
  return copy;
}

Value Value::newly_interned() const {
  if (!is_scalar() || is(Kind::kQuantity)) return *this;
  Value copy = *this;
  copy.data_ = Symbol(text()).text_;
  copy.bits_ |= kInterned;
  return copy;
}

bool operator==(const Value& a, const Value& b) {
  using Kind = Value::Kind;
  if (a.kind() == b.kind() && a.data_ == b.data_ && a.size() == b.size()) return true;
  if (a.is_string() && b.is_string()) return a.text() == b.text();
  if (a.is(Kind::kBoolean) && b.is(Kind::kBoolean)) return a.is_true() == b.is_true();
  if (a.is_scalar() && b.is_scalar()) return compare(a, b) == 0;
  if (a.kind() != b.kind() || a.size() != b.size()) return false;
  if (a.is_map()) {
    const Entry* twin = b.entries().data();
    return std::ranges::all_of(a.entries(), [&](const Entry& entry) {
      const Entry& beside = *twin++;
      return entry.value == (entry.key == beside.key ? beside.value : b[entry.name()]);
    });
  }
  return a.function() == b.function() && std::ranges::equal(a.arguments(), b.arguments()) &&
         std::ranges::equal(a.items(), b.items()) && std::ranges::equal(a.members(), b.members());
}

}  // namespace mantus

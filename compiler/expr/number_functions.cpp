// Numbers, amounts and address ranges.
#include <cmath>

#include "compiler/expr/builtins.h"
#include "compiler/support/cidr.h"
#include "compiler/value/scalar.h"
#include "compiler/value/units.h"

namespace mantus {
namespace {

using Kind = Value::Kind;

Value whole_number(const Invocation& call, double number) {
  constexpr double kLimit = 9e18;
  if (std::abs(number) < kLimit) return Value::integer(static_cast<std::int64_t>(number));
  return call.fail("has a number that is too large", "use a smaller one");
}

Value ceil(const Invocation& call) {
  return whole_number(call, std::ceil(call.arguments[0].as_number()));
}
Value floor(const Invocation& call) {
  return whole_number(call, std::floor(call.arguments[0].as_number()));
}
Value round(const Invocation& call) {
  return whole_number(call, std::round(call.arguments[0].as_number()));
}

Value abs(const Invocation& call) {
  const Value& number = call.arguments[0];
  const double size = std::abs(number.as_number());
  return number.is(Kind::kInteger) ? whole_number(call, size) : Value::real(size);
}

Value number(const Invocation& call) {
  const std::string_view text = call.arguments[0].text();
  if (const auto integer = parse_integer(text)) return Value::integer(*integer);
  if (const auto real = parse_float(text)) return Value::real(*real);
  return call.fail(fmt::format("cannot read {} as a number", call.arguments[0]),
                   "to drop a unit, divide by it: size / 1 GB");
}

Value integer(const Invocation& call) {
  const Value read = number(call);
  return read.is(Kind::kFloat) ? whole_number(call, std::trunc(read.as_number())) : read;
}

Value amount(const Invocation& call) {
  if (const auto quantity = parse_quantity(call.arguments[0].text()))
    return Value::quantity(*quantity);
  return call.fail(fmt::format("cannot read {} as a number with a unit", call.arguments[0]),
                   "write it like '4 GB'");
}

Value sum(const Invocation& call) {
  const auto items = call.arguments[0].items();
  double total = 0;
  for (const Value& item : items) {
    if ((!item.is_number() && !item.is(Kind::kQuantity)) ||
        dimension_of(item) != dimension_of(items[0]))
      return call.fail("cannot add these values", "give it only numbers, or amounts of one kind");
    total += item.as_number();
  }
  if (!items.empty() && !dimension_of(items[0]).empty())
    return make_quantity(total, dimension_of(items[0]));
  return total == std::floor(total) ? whole_number(call, total) : Value::real(total);
}

using Ranges = std::span<const Cidr>;

// Reads the first `kCount` arguments as ranges, and calls `kCall` with them.
template <std::size_t kCount, Value (*kCall)(Ranges, const Invocation&)>
Value on_ranges(const Invocation& call) {
  std::array<Cidr, kCount> ranges;
  for (std::size_t i = 0; i < kCount; ++i) {
    const std::optional<Cidr> range = Cidr::parse(call.arguments[i].text());
    if (!range) {
      return call.fail(fmt::format("cannot read {} as an address range", call.arguments[i]),
                       "write it like '10.0.0.0/24'");
    }
    ranges[i] = *range;
  }
  return kCall(ranges, call);
}

Value contains(Ranges ranges, const Invocation& /*call*/) {
  return Value::boolean(ranges[0].contains(ranges[1]));
}
Value overlaps(Ranges ranges, const Invocation& /*call*/) {
  return Value::boolean(ranges[0].overlaps(ranges[1]));
}
Value is_private(Ranges ranges, const Invocation& /*call*/) {
  return Value::boolean(ranges[0].is_private());
}
Value is_ipv6(Ranges ranges, const Invocation& /*call*/) {
  return Value::boolean(ranges[0].is_ipv6());
}
Value prefix(Ranges ranges, const Invocation& /*call*/) {
  return Value::integer(ranges[0].prefix());
}

Value host(Ranges ranges, const Invocation& call) {
  if (const auto found = ranges[0].host(call.arguments[1].as_integer()))
    return Value::string(found->address());
  return call.fail(fmt::format("finds no address {} in {}", call.arguments[1], call.arguments[0]),
                   "use a lower number or a wider range");
}

Value subnet(Ranges ranges, const Invocation& call) {
  constexpr std::int64_t kMostBits = 128;
  const std::int64_t bits = call.arguments[1].as_integer();
  const std::int64_t part = call.arguments[2].as_integer();
  if (bits >= 0 && bits <= kMostBits && part >= 0) {
    if (const auto found =
            ranges[0].subnet(static_cast<unsigned>(bits), static_cast<std::uint64_t>(part)))
      return Value::string(found->text());
  }
  return call.fail(fmt::format("finds no part {} in {}", call.arguments[2], call.arguments[0]),
                   "with N more bits, the parts are numbered from 0 to 2^N - 1");
}

Value is_cidr(const Invocation& call) {
  return Value::boolean(Cidr::parse(call.arguments[0].text()).has_value());
}

constexpr Function kFunctions[] = {
    {"ceil", 1, 1, Kind::kInteger, true, true, ceil, "n"},
    {"floor", 1, 1, Kind::kInteger, true, true, floor, "n"},
    {"round", 1, 1, Kind::kInteger, true, true, round, "n"},
    {"abs", 1, 1, Kind::kFloat, true, true, abs, "n"},
    {"number", 1, 1, Kind::kFloat, true, true, number, "t"},
    {"int", 1, 1, Kind::kInteger, true, true, integer, "t"},
    {"amount", 1, 1, Kind::kQuantity, true, true, amount, "t"},
    {"sum", 1, 1, Kind::kUnset, true, true, sum, "l"},
    {"is_cidr", 1, 1, Kind::kBoolean, true, true, is_cidr, "t"},
    {"cidr_contains", 2, 2, Kind::kBoolean, true, true, on_ranges<2, contains>, "t"},
    {"cidr_overlaps", 2, 2, Kind::kBoolean, true, true, on_ranges<2, overlaps>, "t"},
    {"cidr_is_private", 1, 1, Kind::kBoolean, true, true, on_ranges<1, is_private>, "t"},
    {"cidr_is_ipv6", 1, 1, Kind::kBoolean, true, true, on_ranges<1, is_ipv6>, "t"},
    {"cidr_prefix", 1, 1, Kind::kInteger, true, true, on_ranges<1, prefix>, "t"},
    {"cidr_host", 2, 2, Kind::kString, true, true, on_ranges<1, host>, "tn"},
    {"cidr_subnet", 3, 3, Kind::kString, true, true, on_ranges<1, subnet>, "tn"},
};

}  // namespace

std::span<const Function> number_builtins() { return kFunctions; }

}  // namespace mantus

#include <algorithm>
#include <array>
#include <cmath>

#include "compiler/expr/builtins.h"
#include "compiler/lower/functions.h"
#include "compiler/lower/names.h"
#include "compiler/lower/stack.h"
#include "compiler/model/calls.h"
#include "compiler/value/edit.h"

namespace mantus {
namespace {

using Kind = Value::Kind;

constexpr std::int64_t kMebibyte = std::int64_t{1024} * 1024;
constexpr std::int64_t kBytesOfUnknownText = 64;
constexpr std::int64_t kBytesOfIpv4Address = 15;

Value slug_of(const Invocation& call) {
  if (!call.arguments[0].is_set()) return {};
  const auto length =
      static_cast<std::size_t>(std::max<std::int64_t>(call.arguments[1].as_integer(), 1));
  return Value::string(slug(call.arguments[0].text(), length));
}

Value digest_of(const Invocation& call) {
  std::string text;
  const auto spell = [&](const auto& self, const Value& value) -> void {
    text.append(value.text()).append(value.function().text());
    for (const Value& item : value.is_call() ? value.arguments() : value.items()) {
      self(self, item);
      text += '\0';
    }
    for (const Entry& entry : value.entries()) {
      text.append(entry.key.text()).append(1, '\0');
      self(self, entry.value);
    }
  };
  spell(spell, call.arguments[0]);
  return Value::string(digest(text));
}

Value merge(const Invocation& call) {
  Value merged;
  for (const Value& map : call.arguments) {
    if (map.is_present() && !map.is_map()) return call.fail("needs maps", "");
    if (map.is_map()) merged = merged.is_set() ? merge_maps(merged, map) : map;
  }
  return merged;
}

template <std::int64_t kUnit>
Value whole_units(const Invocation& call) {
  const Value& size = call.arguments[0];
  if (!size.is_present()) return {};
  if (!size.is(Kind::kQuantity)) return call.fail("needs a size with a unit", "write it as 10 GB");
  return Value::integer(std::llround(std::ceil(size.as_number() / static_cast<double>(kUnit))));
}

std::int64_t bytes_of(const Value& text, std::span<const Value> ipv4_attributes) {
  if (!text.is_call()) return static_cast<std::int64_t>(text.text().size());
  if (text.is_call(native::kAttr) &&
      std::ranges::count(ipv4_attributes, text.arguments().back().text(), &Value::text) != 0)
    return kBytesOfIpv4Address;
  if (!text.is_call(calls::kConcat)) return kBytesOfUnknownText;
  std::int64_t sum = 0;
  for (const Value& part : text.arguments()) sum += bytes_of(part, ipv4_attributes);
  return sum;
}

Value text_size(const Invocation& call) {
  const Value& ipv4_attributes = call.arguments.size() > 1 ? call.arguments[1] : kUnsetValue;
  return Value::integer(bytes_of(call.arguments[0], ipv4_attributes.items()));
}

constexpr std::array kFunctions{
    Function{"slug", 2, 2, Kind::kString, true, true, slug_of},
    Function{"digest", 1, 1, Kind::kString, false, true, digest_of},
    Function{"merge", 1, kMostArguments, Kind::kUnset, false, true, merge},
    Function{"gib", 1, 1, Kind::kInteger, true, true, whole_units<kMebibyte * 1024>},
    Function{"mib", 1, 1, Kind::kInteger, true, true, whole_units<kMebibyte>},
    Function{"text_size", 1, 2, Kind::kInteger, false, true, text_size},
};

}  // namespace

std::span<const Function> value_functions() { return kFunctions; }

}  // namespace mantus

#include "compiler/types/scalars.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "compiler/model/pattern.h"
#include "compiler/support/text.h"
#include "compiler/types/reader.h"
#include "compiler/value/scalar.h"
#include "compiler/value/units.h"
#include "compiler/value/version.h"

namespace mantus::tosca {
namespace {

using Kind = Value::Kind;
using Text = std::string_view;

constexpr Text kRfc3339 =
    R"(^\d{4}-\d\d-\d\d([Tt]([01]\d|2[0-3]):[0-5]\d:([0-5]\d|60)(\.\d+)?([Zz]|[+-]([01]\d|2[0-3]):[0-5]\d))?$)";
constexpr Text kYamlTimestamp =
    R"(^\d{4}-\d\d?-\d\d?(([Tt]|[ \t]+)\d\d?:\d\d:\d\d(\.\d*)?[ \t]*(Z|[+-]\d\d?(:\d\d)?)?)?$)";
constexpr Text kExponential = R"(^[-+]?\d+(\.\d*)?[eE][-+]?\d+$)";
constexpr Text kBase64 =
    R"(^\s*(([[:alnum:]+/]\s*){4})*(([[:alnum:]+/]\s*){2}==|([[:alnum:]+/]\s*){3}=)?\s*$)";

bool is_timestamp(Text text, bool strict) {
  if (!pattern_finds(strict ? kRfc3339 : kYamlTimestamp, text)) return false;
  const std::vector<Text> date = split(text.substr(0, text.find_first_of("Tt \t")), "-");
  const auto part = [&](std::size_t i) { return parse_integer(date[i]).value_or(0); };
  const bool leap = part(0) % 4 == 0 && (part(0) % 100 != 0 || part(0) % 400 == 0);
  const std::int64_t days[] = {31, leap ? 29 : 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
  return part(1) >= 1 && part(1) <= 12 && part(2) >= 1 && part(2) <= days[part(1) - 1];
}

std::optional<double> multiplier(const Type& type, Text unit) {
  for (const Entry& base : type.units.entries()) {
    if (!unit.ends_with(base.key.text())) continue;
    const Text prefix = unit.substr(0, unit.size() - base.key.text().size());
    if (prefix.empty()) return base.value.as_number();
    const Value& factor = type.prefixes[prefix];
    if (factor.is_set()) return base.value.as_number() * factor.as_number();
  }
  return std::nullopt;
}

TypedScalar type_own_scalar(const Value& scalar, const Type& type) {
  const Text text = trim(scalar.text());
  const std::size_t gap = text.find_first_of(" \t");
  std::size_t end = std::min(gap, text.size());
  while (gap == Text::npos && end > 0 && !parse_float(text.substr(0, end))) {
    end = std::min(end - 1, text.find_first_not_of("0123456789+-.eE"));
  }
  const std::optional<std::int64_t> integer = parse_integer(text.substr(0, end));
  const std::optional<double> number =
      integer ? std::optional(static_cast<double>(*integer)) : parse_float(text.substr(0, end));
  const std::optional<double> factor = multiplier(type, trim(text.substr(end)));
  if (!number || !factor) return {};
  return {Value::quantity({*number * *factor, type.dimension, text}),
          gap == Text::npos || (counts_whole(type) && *number != std::floor(*number))};
}

TypedScalar type_quantity(const Value& scalar, const Type& type) {
  if (scalar.is(Kind::kQuantity) && scalar.as_quantity().dimension == type.dimension)
    return {scalar};
  if (type.units.is_set()) return type_own_scalar(scalar, type);
  const std::optional<Quantity> quantity = parse_quantity(scalar.text(), type.dimension);
  return quantity ? TypedScalar{Value::quantity(*quantity)} : TypedScalar{};
}

TypedScalar type_number(const Value& scalar, bool whole) {
  const Kind kind = scalar.is_string() ? plain_scalar_kind(scalar.text()) : scalar.kind();
  // A float past the range of 64 bits is rounded, as IEEE 754 says, to infinity or to zero.
  if (kind == Kind::kString && !whole && pattern_finds(kExponential, scalar.text())) {
    const bool is_tiny = scalar.text().find('-', 1) != Text::npos;
    return {Value::real(
        std::copysign(is_tiny ? 0.0 : HUGE_VAL, scalar.text().starts_with('-') ? -1.0 : 1.0))};
  }
  if (kind != Kind::kInteger && (whole || kind != Kind::kFloat)) return {};
  return {scalar.as_kind(kind), scalar.is_string()};
}

TypedScalar typed(const Value& scalar, const Type& type, bool strict) {
  const Text text = scalar.text();
  const auto text_if = [&](bool fits) {
    return TypedScalar{fits ? scalar.as_kind(Kind::kString) : Value()};
  };
  switch (type.primitive) {
    case Primitive::kString:
      return {scalar.as_kind(Kind::kString), scalar.is_number() || scalar.is(Kind::kBoolean)};
    case Primitive::kInteger: return type_number(scalar, true);
    case Primitive::kFloat: return type_number(scalar, false);
    case Primitive::kBoolean: {
      const std::optional<bool> flag = read_flag(scalar);
      if (!flag) return {};
      return {Value::boolean(*flag), scalar.is_string() || (strict && is_upper(text[0]))};
    }
    case Primitive::kTimestamp: {
      TypedScalar result = text_if(is_timestamp(text, false) || is_timestamp(text, true));
      result.bent = strict && !is_timestamp(text, true);
      return result;
    }
    case Primitive::kBytes: return text_if(scalar.is_string() && pattern_finds(kBase64, text));
    case Primitive::kVersion: {
      // Ubuntu's own name for a release, which templates copy.
      if (constexpr std::string_view kSuffix = " LTS"; !strict && text.ends_with(kSuffix)) {
        const Value number = Value::string(text.substr(0, text.size() - kSuffix.size()));
        return {type_scalar(number.at(scalar.span()), type, strict).value, true};
      }
      const std::optional<Version> version = parse_version(text);
      if (!version) return {};
      // In TOSCA 1.x, zero means that there is no version, so nothing can qualify it.
      const bool is_bent =
          strict ? !version->has_minor
                 : version->numbers == Version().numbers && !version->qualifier.empty();
      return {scalar.as_kind(Kind::kVersion), scalar.is_number() || is_bent};
    }
    case Primitive::kScalar: return type_quantity(scalar, type);
    default: return {};
  }
}

}  // namespace

TypedScalar type_scalar(const Value& scalar, const Type& type, bool strict) {
  if (!scalar.is_scalar()) return {};
  TypedScalar result = typed(scalar, type, strict);
  if (!result.value.is_set()) return {};
  result.value =
      (scalar.is_sensitive() ? result.value.as_sensitive() : result.value).at(scalar.span());
  return result;
}

bool counts_whole(const Type& type) {
  return type.number_type != nullptr && type.number_type->primitive == Primitive::kInteger;
}

std::string describe_values(const Type& type) {
  switch (type.primitive) {
    case Primitive::kString: return "a string";
    case Primitive::kInteger: return "a whole number";
    case Primitive::kFloat: return "a number";
    case Primitive::kBoolean: return "true or false";
    case Primitive::kTimestamp: return "a timestamp, such as 2024-05-01T12:00:00Z";
    case Primitive::kBytes: return "Base64 text";
    case Primitive::kNull: return "null";
    case Primitive::kVersion: return "a version, such as \"1.10\" or 2.0.1";
    case Primitive::kRange: return "a range, such as [1, 4] or [1, UNBOUNDED]";
    case Primitive::kList: return "a list";
    case Primitive::kMap: return "a map";
    case Primitive::kNone: return fmt::format("a map with the properties of '{}'", type.name);
    case Primitive::kScalar: break;
  }
  std::vector<Symbol> units =
      type.units.is_set() ? std::vector<Symbol>() : unit_names(type.dimension);
  for (const Entry& unit : type.units.entries()) units.push_back(unit.name());
  std::string text =
      fmt::format("a {}number, {}and then a unit ({})", counts_whole(type) ? "whole " : "",
                  type.units.is_set() ? "a space, " : "", fmt::join(units, ", "));
  std::vector<Symbol> prefixes;
  for (const Entry& prefix : type.prefixes.entries()) {
    if (!prefix.name().empty()) prefixes.push_back(prefix.name());
  }
  if (!prefixes.empty())
    text += fmt::format(" with or without a prefix ({})", fmt::join(prefixes, ", "));
  return text;
}

}  // namespace mantus::tosca

// The scalar units of the Simple Profile: size, time, frequency and bitrate.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "compiler/value/value.h"

namespace mantus {

/// Reads `4 GB` or `4GB`. With a `dimension`, such as `scalar-unit.size`, only its units count.
/// Case matters only among bitrates. The result refers to `text`.
std::optional<Quantity> parse_quantity(std::string_view text, Symbol dimension = {});

/// `amount` base units, spelt in the largest unit that keeps the number whole.
Value make_quantity(double amount, Symbol dimension);

std::vector<Symbol> unit_names(Symbol dimension);

/// Empty for what is no quantity.
inline Symbol dimension_of(const Value& value) {
  return value.is(Value::Kind::kQuantity) ? value.as_quantity().dimension : Symbol();
}

}  // namespace mantus

// The functions whose result depends on their arguments alone, by their names in TOSCA 2.0:
//
//   concat join token length    and or not xor    union intersection
//   equal greater_than greater_or_equal less_than less_or_equal in_range valid_values matches
//   has_prefix has_suffix contains has_entry has_key has_all_entries has_all_keys has_any_entry
//   has_any_key    sum difference product quotient remainder round floor ceil
#pragma once

#include <cstddef>
#include <limits>
#include <span>
#include <vector>

#include "compiler/value/value.h"

namespace mantus {

class Diagnostics;

struct PureFunction {
  static constexpr std::size_t kMany = std::numeric_limits<std::size_t>::max();
  std::string_view name;
  std::size_t least;
  std::size_t most;
  std::string_view takes;  ///< For messages: "two numbers".
  /// Needs `least` to `most` constants. Unset when they are not what the function takes.
  Value (*compute)(std::span<const Value>);
};

/// Null when there is none of that name.
const PureFunction* find_pure_function(Symbol name);
std::vector<Symbol> pure_function_names();

/// The result of `call`, whose arguments are already folded. It stays a call, perhaps a simpler
/// one, when it is not a pure function or needs a deploy-time value. Invalid after a report.
Value apply_function(const Value& call, Diagnostics& diags);

void report_bad_arguments(Symbol function, std::string_view takes, Span span, Diagnostics& diags);

/// The parts' text, joined. With deploy-time parts, a flat `concat` call of the fewest pieces.
Value concatenate(std::span<const Value> parts);

/// What a function works on, with the items of a `join` in place of their list.
std::vector<Value> pieces_of(const Value& call);

}  // namespace mantus

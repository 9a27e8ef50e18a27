// The functions that every expression can call. docs/expressions.md describes them.
#pragma once

#include <array>

#include "compiler/expr/expression.h"

namespace mantus {

/// For a function that takes any number of arguments.
inline constexpr std::uint8_t kMostArguments = 255;
inline constexpr std::size_t kLongestText = std::size_t{16} * 1024 * 1024;

std::span<const Function> text_builtins();
std::span<const Function> collection_builtins();
std::span<const Function> number_builtins();
std::span<const Function> graph_builtins();

inline std::array<std::span<const Function>, 4> builtin_functions() {
  return {graph_builtins(), collection_builtins(), text_builtins(), number_builtins()};
}

/// The first argument of a function whose `takes` starts with `e`.
inline const Entity& subject(const Invocation& call) {
  return *call.arguments[0].members().front();
}

/// A start and perhaps an end, as places in something of that size. Negative ones count from the
/// end.
std::pair<std::size_t, std::size_t> slice_bounds(std::span<const Value> bounds, std::size_t size);

/// The letter in `Function::takes` for that argument, or `\0`.
inline char parameter_letter(const Function& function, std::size_t place) {
  const std::string_view takes = function.takes;
  return takes.empty() ? '\0' : takes[std::min(place, takes.size() - 1)];
}

inline bool parameter_takes(char letter, Value::Kind kind) {
  using Kind = Value::Kind;
  switch (letter) {
    case 't': return kind >= Kind::kBoolean && kind <= Kind::kQuantity;
    case 'n': return kind == Kind::kInteger || kind == Kind::kFloat;
    case 'l': return kind == Kind::kList || kind == Kind::kEntities;
    case 'm': return kind == Kind::kMap;
    case 's':
    case 'e': return kind == Kind::kEntities || kind == Kind::kList;
    default: return true;
  }
}

inline std::string_view parameter_name(char letter) {
  switch (letter) {
    case 't': return "a string";
    case 'n': return "a number";
    case 'l': return "a list";
    case 'm': return "a map";
    case 'e': return "one node";
    default: return "a set of nodes";
  }
}

}  // namespace mantus

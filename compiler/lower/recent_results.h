#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "compiler/model/fold.h"

namespace mantus {

/// What functions gave lately. Rules ask the same about a node and its neighbours many times in a
/// row, and the same about one image or subnet for all its servers. So a small table in which a
/// new result evicts an old one is enough.
///
/// Values never change and the arena never reuses memory, so an argument is known by its address.
class RecentResults {
 public:
  /// `function` only tells one function from another. `compute` may use this table too.
  template <typename Compute>
  Value get(const void* function, std::span<const Value> arguments, Compute compute) {
    if (arguments.size() > kMostArguments) return compute();
    constexpr std::uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
    std::uint64_t key = std::bit_cast<std::uintptr_t>(function) * kGoldenRatio;
    for (const Value& argument : arguments) key = (key + address_of(argument)) * kGoldenRatio;
    Result& place = results_[key >> (64U - kBits)];
    const std::uint32_t pins = pins_made();
    if (place.function == function && place.pins == pins && place.is_for(arguments))
      return place.value;
    const Value value = compute();
    place.function = function;
    place.pins = pins;
    place.value = value;
    for (std::size_t i = 0; i < arguments.size(); ++i) place.arguments[i] = arguments[i];
    return value;
  }

 private:
  static constexpr unsigned kBits = 9;
  static constexpr std::size_t kMostArguments = 2;

  struct Result {
    // A result may carry its argument's place, for a message.
    bool is_for(std::span<const Value> given) const {
      for (std::size_t i = 0; i < given.size(); ++i) {
        if (!given[i].is_same(arguments[i]) || given[i].span() != arguments[i].span()) return false;
      }
      return true;
    }

    const void* function = nullptr;
    std::uint32_t pins = 0;  // Pinning an input changes what reading it gives.
    std::array<Value, kMostArguments> arguments;
    Value value;
  };

  static std::uintptr_t address_of(const Value& value) {
    const void* address = value.text().data();
    if (value.members().size() == 1) address = value.members().front();
    if (value.is_map()) address = value.entries().data();
    if (value.is_list()) address = value.items().data();
    return std::bit_cast<std::uintptr_t>(address);
  }

  std::vector<Result> results_ = std::vector<Result>(std::size_t{1} << kBits);
};

}  // namespace mantus

#include "backends/containers/schedule.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>

#include "compiler/model/pattern.h"
#include "compiler/support/text.h"

namespace mantus::containers {
namespace {

using Text = std::string_view;

struct Field {
  Text title;
  int first;
  int last;
  Text names;  ///< Of its values from `first` on.
};

constexpr std::array<Field, 5> kFields{
    {{"minute", 0, 59, ""},
     {"hour", 0, 23, ""},
     {"day of the month", 1, 31, ""},
     {"month", 1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"},
     {"day of the week", 0, 6, "sun mon tue wed thu fri sat"}}};

constexpr Text kShorthand =
    R"(^@(yearly|annually|monthly|weekly|daily|midnight|hourly|every (\d+(\.\d+)?(ms|s|m|h))+)$)";

std::optional<int> number_in(Text text) {
  int number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

std::optional<int> value_in(Text text, const Field& field) {
  const std::vector<Text> names = split(field.names, " ");
  const auto named = std::ranges::find(names, to_lower(text));
  if (text.empty() || named == names.end()) return number_in(text);
  return field.first + static_cast<int>(named - names.begin());
}

// `*`, `A` or `A-B`, and perhaps `/STEP`.
bool fits(Text range, const Field& field) {
  const std::vector<Text> parts = split(range, "/");
  if (parts.size() > 2 || (parts.size() == 2 && number_in(parts[1]).value_or(0) < 1)) return false;
  if (parts[0] == "*" || parts[0] == "?") return true;
  const std::vector<Text> ends = split(parts[0], "-");
  const std::optional<int> low = value_in(ends.front(), field);
  const std::optional<int> high = value_in(ends.back(), field);
  return ends.size() <= 2 && low && high && field.first <= *low && *low <= *high &&
         *high <= field.last;
}

}  // namespace

std::string fault_in_schedule(Text schedule) {
  if (schedule.starts_with('@'))
    return pattern_finds(kShorthand, schedule) ? "" : "that is no shorthand like @daily";
  if (schedule.find("TZ=") != Text::npos) return "with a time zone in it";
  const std::string spaced = replace_all(trim(schedule), "\t", " ");
  std::vector<Text> words = split(spaced, " ");
  std::erase(words, Text());
  if (words.size() != kFields.size())
    return fmt::format("with {} fields in place of {}", words.size(), kFields.size());
  for (std::size_t i = 0; i < words.size(); ++i) {
    const Field& field = kFields.at(i);
    for (const Text range : split(words[i], ",")) {
      if (!fits(range, field)) {
        return fmt::format("with '{}' for the {}, which goes from {} to {}", range, field.title,
                           field.first, field.last);
      }
    }
  }
  return {};
}

}  // namespace mantus::containers

#include "compiler/output/manifest.h"

#include <fmt/format.h>

#include <algorithm>
#include <range/v3/view/tail.hpp>
#include <range/v3/view/transform.hpp>

#include "compiler/support/files.h"
#include "compiler/support/text.h"

namespace mantus {
namespace {

constexpr std::string_view kHeader = "mantus-output 1";
constexpr std::string_view kGap = "  ";

}  // namespace

std::optional<Manifest> parse_manifest(std::string_view text) {
  const std::vector<std::string_view> lines = split(trim(text), "\n");
  if (lines.empty() || trim(lines.front()) != kHeader) return std::nullopt;
  Manifest manifest;
  for (const std::string_view line : lines | ranges::views::tail | ranges::views::transform(trim)) {
    const std::size_t gap = line.find(kGap);
    if (gap == std::string_view::npos) return std::nullopt;
    const std::string_view path = line.substr(gap + kGap.size());
    if (!stays_below(path)) return std::nullopt;
    manifest[std::string(path)].emplace(line.substr(0, gap));
  }
  return manifest;
}

std::string print_manifest(const Manifest& manifest) {
  std::string text = fmt::format("{}\n", kHeader);
  for (const auto& [path, sums] : manifest) {
    for (const std::string& sum : sums) text += fmt::format("{}{}{}\n", sum, kGap, path);
  }
  return text;
}

bool stays_below(std::string_view path) {
  return path == join_path(".", path) && path != "." && !leaves_folder(path) &&
         std::ranges::none_of(path, [](unsigned char c) { return c < ' '; });
}

}  // namespace mantus

#include "compiler/support/boundary.h"

#include <algorithm>
#include <filesystem>

#include "compiler/support/real_path.h"

namespace mantus {
namespace {

namespace fs = std::filesystem;

// `/dev/stdin`, and what a shell gives for `<(...)`, are links that the system made.
bool is_stream(std::string_view path) {
  return path == "/dev/stdin" || path.starts_with("/dev/fd/") || path.starts_with("/proc/self/fd/");
}

fs::path folder_around(std::string_view path) { return (fs::path(".") / path).parent_path(); }

// Most paths have none, and this is far cheaper than finding out where one leads.
bool has_link(fs::path path) {
  std::error_code absent;
  for (; path.has_relative_path(); path = path.parent_path()) {
    if (fs::is_symlink(path, absent)) return true;
  }
  return false;
}

bool is_plainly_here(const fs::path& path) {
  return path.is_relative() && std::ranges::count(path, "..") == 0 && !has_link(path);
}

bool passes_through(const fs::path& path, std::string_view folder) {
  std::error_code absent;
  for (fs::path above = path; above.has_relative_path();) {
    above = above.parent_path();
    if (fs::equivalent(above, folder, absent)) return true;
  }
  return false;
}

}  // namespace

void Boundary::add(std::string_view path) {
  if (std::ranges::count(places_, path) == 0) places_.emplace_back(path);
}

void Boundary::add_file(std::string_view path) {
  if (is_stream(path) || lies_under(path, folder_around(path).string())) add(path);
}

void Boundary::add_folder_of(std::string_view path) {
  add(is_stream(path) ? std::string(path) : folder_around(path).string());
}

std::string Boundary::add_checkout_of(std::string_view folder) {
  std::error_code absent;
  fs::path above = fs::canonical(folder, absent);
  while (above.has_relative_path() && !fs::exists(above / ".git", absent))
    above = above.parent_path();
  std::string top = above.has_relative_path() ? above.string() : std::string(folder);
  add(top);
  return top;
}

bool Boundary::holds(std::string_view path) const {
  if (is_plainly_here(path)) return true;
  return std::ranges::any_of(
      places_, [&](const std::string& place) { return path == place || lies_under(path, place); });
}

bool Boundary::is_led_out(std::string_view path) const {
  if (!has_link(path)) return false;
  std::error_code no_folder;
  const fs::path written = fs::absolute(path, no_folder).lexically_normal();
  bool starts_inside = false;
  for (const std::string& place : places_) {
    if (!passes_through(written, place)) continue;
    if (lies_under(path, place)) return false;
    starts_inside = true;
  }
  return starts_inside;
}

}  // namespace mantus

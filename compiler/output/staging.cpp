#include "compiler/output/staging.h"

#include <cerrno>
#include <cstdio>
#include <range/v3/view/reverse.hpp>
#include <system_error>

namespace mantus {
namespace {

namespace fs = std::filesystem;

fs::path staged(const fs::path& place) {
  return place.parent_path() / ("." + place.filename().string() + ".mantus-new");
}

// For one long write, Linux takes whole huge pages for its cache. On a virtual machine the host has
// often taken those back, and writing in pieces is then ten times as fast.
bool write_in_pieces(std::FILE* file, std::string_view text) {
  constexpr std::size_t kPieceBytes = std::size_t{256} * 1024;
  for (std::size_t at = 0; at < text.size(); at += kPieceBytes) {
    const std::string_view piece = text.substr(at, kPieceBytes);
    if (std::fwrite(piece.data(), 1, piece.size(), file) != piece.size()) return false;
  }
  return true;
}

}  // namespace

Staging::~Staging() {
  for (const fs::path& place : places_) discard(place);
  std::error_code not_empty;
  for (const fs::path& folder : ranges::views::reverse(new_folders_)) fs::remove(folder, not_empty);
}

void Staging::make_folder(const fs::path& folder) {
  if (folder.empty() || fs::is_directory(folder)) return;
  make_folder(folder.parent_path());
  if (fs::create_directory(folder)) new_folders_.push_back(folder);
}

void Staging::add(const fs::path& place, std::string_view text) {
  make_folder(place.parent_path());
  discard(place);
  places_.push_back(place);
  // Exclusive, so that a link under the hidden name is never followed.
  std::FILE* file = std::fopen(staged(place).c_str(), "wbxe");
  bool whole = file != nullptr && write_in_pieces(file, text);
  if (file != nullptr && std::fclose(file) != 0) whole = false;
  if (!whole) throw fs::filesystem_error("write", place, {errno, std::generic_category()});
}

void Staging::commit() {
  for (const fs::path& place : places_) fs::rename(staged(place), place);
  places_.clear();
  new_folders_.clear();
}

void Staging::discard(const fs::path& place) {
  std::error_code absent;
  fs::remove(staged(place), absent);
}

}  // namespace mantus

#include "compiler/support/source.h"

#include <algorithm>
#include <cassert>

#include "compiler/support/text.h"

namespace mantus {
namespace {

constexpr std::size_t kExcerptReach = 120;  // Bytes shown on each side of a span's start.

// Masks the value of each `password: value` in a line. It goes by the look of the text, because
// the line may belong to a file that does not parse.
void mask_secret_entries(std::string_view line, std::vector<bool>& masked) {
  for (std::size_t colon = line.find(':'); colon != std::string_view::npos;
       colon = line.find(':', colon + 1)) {
    const std::string_view head = line.substr(0, colon);
    const std::size_t value = line.find_first_not_of(' ', colon + 1);
    if (!looks_secret(head.substr(head.find_last_of(" {,") + 1))) continue;
    if (value == std::string_view::npos || line[value] == '{') continue;
    std::fill(masked.begin() + static_cast<std::ptrdiff_t>(value), masked.end(), true);
    return;
  }
}

// A run of masked bytes becomes three stars, which hides the secret's length too.
std::string show(std::string_view line, const std::vector<bool>& masked, std::size_t from,
                 std::size_t to) {
  std::string shown;
  for (std::size_t i = from; i < to; ++i) {
    if (!masked[i]) {
      shown += static_cast<unsigned char>(line[i]) < ' ' ? ' ' : line[i];
    } else if (i == from || !masked[i - 1]) {
      shown += "***";
    }
  }
  return shown;
}

}  // namespace

const SourceFile& SourceManager::add(std::string path, std::string_view text) {
  const std::scoped_lock lock(mutex_);
  entries_.push_back({{std::move(path), text, next_offset_}, {}, {}});
  next_offset_ += static_cast<std::uint32_t>(text.size()) + 1;  // The end of a file is a place too.
  return entries_.back().file;
}

const SourceManager::Entry& SourceManager::entry(Span span) const {
  assert(span.known());
  const std::scoped_lock lock(mutex_);
  return *std::prev(std::ranges::upper_bound(entries_, span.begin, {},
                                             [](const Entry& each) { return each.file.begin; }));
}

const SourceFile& SourceManager::file(Span span) const { return entry(span).file; }

Location SourceManager::locate(Span span) const {
  const std::scoped_lock lock(mutex_);
  const Entry& found = entry(span);
  const std::string_view text = found.file.text;
  std::vector<std::uint32_t>& starts = found.line_starts;
  if (starts.empty()) {
    starts.push_back(0);
    for (std::uint32_t i = 0; i < text.size(); ++i) {
      if (text[i] == '\n') starts.push_back(i + 1);
    }
  }
  const std::uint32_t offset = span.begin - found.file.begin;
  const auto next_line = std::ranges::upper_bound(starts, offset);
  const std::uint32_t start = *std::prev(next_line);
  return {found.file.path, static_cast<std::uint32_t>(next_line - starts.begin()),
          static_cast<std::uint32_t>(count_characters(text.substr(start, offset - start))) + 1};
}

Excerpt SourceManager::excerpt(Span span) const {
  const std::scoped_lock lock(mutex_);
  const Entry& found = entry(span);
  const std::string_view text = found.file.text;
  const std::size_t offset = span.begin - found.file.begin;
  const std::size_t start = text.substr(0, offset).rfind('\n') + 1;
  const std::string_view line = text.substr(start, text.find('\n', offset) - start);

  std::vector<bool> masked(line.size());
  if (!found.concealed.empty()) {
    for (std::size_t i = 0; i < line.size(); ++i) masked[i] = found.concealed[start + i];
  }
  mask_secret_entries(line, masked);

  const std::size_t mark = offset - start;
  const std::size_t first = cut_to_bytes(line, mark - std::min(mark, kExcerptReach)).size();
  const std::size_t last = std::max(mark, cut_to_bytes(line, mark + kExcerptReach).size());
  const std::size_t mark_end = std::min(mark + span.length, last);
  return {show(line, masked, first, mark), show(line, masked, mark, mark_end),
          show(line, masked, mark_end, last)};
}

void SourceManager::conceal(Span span) {
  if (!span.known()) return;
  const std::scoped_lock lock(mutex_);
  const auto mask = [this](Span part) {
    const Entry& found = entry(part);
    found.concealed.resize(found.file.text.size());
    const std::size_t offset = part.begin - found.file.begin;
    const std::size_t end = std::min(offset + part.length, found.concealed.size());
    for (std::size_t i = offset; i < end; ++i) found.concealed[i] = true;
  };
  mask(span);
  std::ranges::for_each(pieces_at(span), mask);
}

void SourceManager::add_piece(Span whole, Span piece) {
  if (!whole.known() || !piece.known()) return;
  const std::scoped_lock lock(mutex_);
  const std::vector<Span> inner = pieces_at(piece);
  pieces_[whole.begin].insert(inner.begin(), inner.end());
  pieces_[whole.begin].insert(piece);
}

std::vector<Span> SourceManager::pieces_at(Span whole) const {
  const std::scoped_lock lock(mutex_);
  const auto found = pieces_.find(whole.begin);
  return found == pieces_.end() ? std::vector<Span>()
                                : std::vector(found->second.begin(), found->second.end());
}

Span SourceManager::narrow(Span scalar, std::string_view decoded, std::string_view part) const {
  if (!scalar.known()) return scalar;
  const SourceFile& source = file(scalar);
  const std::string_view written = source.text.substr(scalar.begin - source.begin, scalar.length);
  const auto from = static_cast<std::size_t>(part.data() - decoded.data());
  std::size_t at = written.starts_with('"') || written.starts_with('\'') ? 1 : 0;
  const std::size_t start = at + align_with_source(written.substr(at), decoded.substr(0, from));
  at = std::min(written.find_first_not_of(" \n", start), written.size());
  return {scalar.begin + static_cast<std::uint32_t>(at),
          static_cast<std::uint32_t>(align_with_source(written.substr(at), part))};
}

}  // namespace mantus

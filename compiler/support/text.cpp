#include "compiler/support/text.h"

#include <algorithm>
#include <array>

namespace mantus {
namespace {

constexpr std::string_view kSpace = " \t\r\n";
constexpr std::array<std::string_view, 16> kSecretEndings = {
    "password",    "passwd",     "passphrase",   "token",
    "secret",      "secret_key", "secretkey",    "secret_access_key",
    "private_key", "privatekey", "api_key",      "apikey",
    "_pwd",        "_pass",      "text_secrets", "file_secrets"};

bool continues_character(char c) { return (static_cast<unsigned char>(c) & 0xC0U) == 0x80U; }

}  // namespace

std::string to_lower(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = to_lower(c);
  return lower;
}

std::string to_upper(std::string_view text) {
  std::string upper(text);
  for (char& c : upper) c = to_upper(c);
  return upper;
}

bool equal_ignoring_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, [](char x, char y) { return to_lower(x) == to_lower(y); });
}

std::string_view trim(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

std::vector<std::string_view> split(std::string_view text, std::string_view separator) {
  std::vector<std::string_view> parts;
  for (std::size_t at = text.find(separator); at != std::string_view::npos && !separator.empty();
       at = text.find(separator)) {
    parts.push_back(text.substr(0, at));
    text.remove_prefix(at + separator.size());
  }
  parts.push_back(text);
  return parts;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (const std::string_view part : split(text, from)) result.append(part).append(to);
  result.resize(result.size() - to.size());
  return result;
}

std::size_t count_characters(std::string_view text) {
  return text.size() - static_cast<std::size_t>(std::ranges::count_if(text, continues_character));
}

std::string_view cut_to_bytes(std::string_view text, std::size_t bytes) {
  while (bytes > 0 && bytes < text.size() && continues_character(text[bytes])) --bytes;
  return text.substr(0, bytes);
}

std::size_t align_with_source(std::string_view written, std::string_view decoded) {
  constexpr std::size_t kLongestSkip = 4096;  // Keeps a scalar full of escapes linear.
  std::size_t at = 0;
  for (const char c : decoded) {
    if (static_cast<unsigned char>(c) <= ' ') continue;
    const std::size_t skip = written.substr(at, kLongestSkip).find(c);
    if (skip == std::string_view::npos) break;
    at += skip + 1;
  }
  return at;
}

bool looks_secret(std::string_view name) {
  if (name.ends_with('"') || name.ends_with('\'')) name.remove_suffix(1);
  return std::ranges::any_of(kSecretEndings, [&](std::string_view ending) {
    return name.size() >= ending.size() &&
           std::ranges::equal(
               name.substr(name.size() - ending.size()), ending,
               [](char c, char wanted) { return (c == '-' ? '_' : to_lower(c)) == wanted; });
  });
}

bool is_plain_ascii(std::string_view text) {
  const auto is_odd = [](char c) {
    return static_cast<unsigned char>(static_cast<unsigned char>(c - ' ') > '~' - ' ' && c != '\n');
  };
  // Runs of a fixed length with no early exit are what the compiler vectorises.
  constexpr std::size_t kRun = 16;
  for (; text.size() >= kRun; text.remove_prefix(kRun)) {
    unsigned char odd = 0;
    for (std::size_t i = 0; i < kRun; ++i) odd |= is_odd(text[i]);
    if (odd != 0) return false;
  }
  return std::ranges::none_of(text, is_odd);
}

}  // namespace mantus

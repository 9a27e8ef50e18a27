// Small questions about UTF-8 text. None depends on the locale.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace mantus {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
constexpr bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
constexpr bool is_letter(char c) { return is_upper(c) || is_lower(c); }
constexpr char to_lower(char c) { return is_upper(c) ? static_cast<char>(c - 'A' + 'a') : c; }
constexpr char to_upper(char c) { return is_lower(c) ? static_cast<char>(c - 'a' + 'A') : c; }

/// These change ASCII letters only.
std::string to_lower(std::string_view text);
std::string to_upper(std::string_view text);
bool equal_ignoring_case(std::string_view a, std::string_view b);

std::string_view trim(std::string_view text);
std::vector<std::string_view> split(std::string_view text, std::string_view separator);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

std::size_t count_characters(std::string_view text);

/// The longest start of `text` that has at most `bytes` bytes and ends between characters.
std::string_view cut_to_bytes(std::string_view text, std::size_t bytes);

/// How many bytes of `written` spell `decoded`, when quoting and folding only added or changed
/// white space, quotes and backslashes.
std::size_t align_with_source(std::string_view written, std::string_view decoded);

/// Whether a property or input of this name holds a password, token, secret or private key.
/// `db_password` and `apiToken` do; `token_type` and `secret_name` only describe one.
bool looks_secret(std::string_view name);

/// Whether it has only printable ASCII and line feeds.
bool is_plain_ascii(std::string_view text);

}  // namespace mantus

#include "compiler/report/escape.h"

#include <fmt/format.h>
#include <utf8.h>

#include <iterator>

#include "compiler/support/text.h"

namespace mantus {

std::string escape_markup(std::string_view text) {
  constexpr char32_t kReplacement = 0xFFFD;
  std::string escaped;
  for (const char32_t c : utf8::utf8to32(utf8::replace_invalid(std::string(text)))) {
    if (std::u32string_view(U"<>&\"'\t\n\r").find(c) != std::u32string_view::npos) {
      escaped += fmt::format("&#{};", static_cast<unsigned>(c));
    } else {
      const bool forbidden = c < ' ' || c == 0xFFFE || c == 0xFFFF;
      utf8::append(forbidden ? kReplacement : c, std::back_inserter(escaped));
    }
  }
  return escaped;
}

std::string escape_mermaid(std::string_view text) {
  std::string label;
  for (const char c : text) {
    const bool plain = is_letter(c) || is_digit(c) || c == '.' || c == '_' || c == '-' ||
                       static_cast<unsigned char>(c) > 0x7F;
    label += plain ? std::string(1, c) : fmt::format("#{};", static_cast<int>(c));
  }
  return label;
}

std::string percent_encode(std::string_view text, bool (*keeps)(char)) {
  std::string encoded;
  for (const char c : text) {
    encoded += keeps(c) ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return encoded;
}

}  // namespace mantus

#include "compiler/load/uri.h"

#include <algorithm>
#include <charconv>

#include "compiler/support/files.h"

namespace mantus::tosca {

using Text = std::string_view;

bool is_url(Text text) { return text.find("://") != Text::npos && !text.starts_with("file:"); }

Text without_file_scheme(Text text) {
  for (const Text scheme : {"file://localhost", "file://", "file:"}) {
    if (text.starts_with(scheme)) return text.substr(scheme.size());
  }
  return text;
}

std::string join_url(Text base, Text relative) {
  const std::size_t path = std::min(base.find('/', base.find("://") + 3), base.size());
  return std::string(base.substr(0, path)) +
         join_path(std::string(base.substr(path)) + '/', relative);
}

std::string percent_decoded(Text text) {
  constexpr int kHexadecimal = 16;
  std::string decoded;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const Text code = text[i] == '%' ? text.substr(i + 1, 2) : Text();
    unsigned char byte = 0;
    const bool is_code =
        code.size() == 2 &&
        std::from_chars(code.data(), code.data() + 2, byte, kHexadecimal).ptr == code.data() + 2 &&
        byte != 0;
    decoded += is_code ? static_cast<char>(byte) : text[i];
    if (is_code) i += 2;
  }
  return decoded;
}

}  // namespace mantus::tosca

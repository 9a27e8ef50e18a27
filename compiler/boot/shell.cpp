#include "compiler/boot/shell.h"

#include <utf8.h>

#include <algorithm>

#include "compiler/model/calls.h"
#include "compiler/support/base64.h"
#include "compiler/support/text.h"

namespace mantus {
namespace {

bool is_bare(char c) {
  return is_letter(c) || is_digit(c) ||
         std::string_view("_-./:,+@").find(c) != std::string_view::npos;
}

// Terraform recomposes accents, YAML readers fold the rarer line ends, and CloudFormation acts on
// `{{resolve:` wherever it stands.
bool survives_templates(std::string_view text) {
  if (text.find("{{resolve:") != std::string_view::npos) return false;
  if (is_plain_ascii(text)) return true;
  if (!utf8::is_valid(text.begin(), text.end())) return false;
  for (auto at = text.begin(); at != text.end();) {
    const std::uint32_t c = utf8::unchecked::next(at);
    const bool is_ascii = (c >= ' ' && c <= '~') || c == '\n' || c == '\t';
    const bool is_latin = c >= 0xA1 && c < 0x300;
    const bool is_punctuation = c >= 0x2010 && c <= 0x2027;
    if (!is_ascii && !is_latin && !is_punctuation) return false;
  }
  return true;
}

std::string escaped_word(std::string_view text) {
  std::string word = "$'";
  for (const char c : text) {
    if (c == '\n') {
      word += "\\n";
    } else if (c == '\'' || c == '\\') {
      word += {'\\', c};
    } else if (c >= ' ' && c <= '~' && !(c == '{' && word.back() == '{')) {
      word += c;
    } else {
      word += fmt::format("\\x{:02x}", static_cast<unsigned char>(c));
    }
  }
  return word + '\'';
}

}  // namespace

std::string shell_word(std::string_view text) {
  if (!text.empty() && std::ranges::all_of(text, is_bare)) return std::string(text);
  if (text.find('\n') != std::string_view::npos || !survives_templates(text))
    return escaped_word(text);
  return fmt::format("'{}'", replace_all(text, "'", "'\\''"));
}

std::string shell_feed(std::string_view consumer, std::string_view bytes) {
  if (!survives_templates(bytes)) {
    constexpr std::size_t kLine = 76;
    const std::string encoded = base64(bytes);
    std::string command = fmt::format("base64 -d <<'EOF' | {}\n", consumer);
    for (std::size_t at = 0; at < encoded.size(); at += kLine)
      command += encoded.substr(at, kLine) + '\n';
    return command + "EOF\n";
  }
  if (!bytes.ends_with('\n'))
    return fmt::format("printf %s {} | {}\n", shell_word(bytes), consumer);
  std::string end = "EOF";
  for (int i = 2; bytes.find(end) != std::string_view::npos; ++i) end = fmt::format("EOF_{}", i);
  return fmt::format("{0} <<'{1}'\n{2}{1}\n", consumer, end, bytes);
}

ShellText& ShellText::operator<<(const Value& code) {
  if (code.is_call(calls::kConcat)) {
    for (const Value& part : code.arguments()) *this << part;
  } else if (code.is_call()) {
    if (!tail_.empty()) parts_.push_back(tail());
    parts_.push_back(code);
    tail_.clear();
  } else {
    tail_ += code.text();
    failed_ = failed_ || code.is_invalid();
  }
  return *this;
}

ShellText& ShellText::operator<<(const ShellText& code) {
  for (const Value& part : code.parts_) *this << part;
  failed_ = failed_ || code.failed_;
  return *this << code.tail_;
}

// A script, or its long opening, is the same on many servers, and interned it is held once.
Value ShellText::tail() const {
  // One that is longer than the helpers holds a server's own files.
  constexpr std::size_t kLongestShared = 6000;
  const bool is_opening =
      parts_.empty() && tail_.starts_with("#!") && tail_.size() <= kLongestShared;
  return is_opening ? Value::string(Symbol(tail_)) : Value::string(tail_);
}

Value ShellText::value() const {
  if (failed_) return Value::invalid();
  if (parts_.empty()) return tail();
  std::vector<Value> all = parts_;
  if (!tail_.empty()) all.push_back(tail());
  return Value::call(calls::kConcat, all);
}

}  // namespace mantus

// Text that stays text in Bash, and in every template language that carries the script.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/value/value.h"

namespace mantus {

/// One word that spells exactly `text`, which has no NUL.
std::string shell_word(std::string_view text);

/// A command that hands exactly `bytes` to `consumer`, with its line end.
std::string shell_feed(std::string_view consumer, std::string_view bytes);

/// Shell text with deploy-time parts.
class ShellText {
 public:
  ShellText& operator<<(std::string_view code) {
    tail_ += code;
    return *this;
  }
  /// Constant or symbolic code, as it is.
  ShellText& operator<<(const Value& code);
  ShellText& operator<<(const ShellText& code);

  bool empty() const { return parts_.empty() && tail_.empty() && !failed_; }
  Value value() const;

 private:
  Value tail() const;

  std::vector<Value> parts_;
  std::string tail_;
  bool failed_ = false;
};

}  // namespace mantus

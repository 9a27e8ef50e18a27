#include "compiler/model/pattern.h"

#include <re2/re2.h>

#include <map>

namespace mantus {
namespace {

const RE2& compiled(std::string_view pattern) {
  thread_local std::map<std::string, RE2, std::less<>> known;
  if (const auto found = known.find(pattern); found != known.end()) return found->second;
  return known.try_emplace(std::string(pattern), std::string(pattern), RE2::Quiet).first->second;
}

}  // namespace

std::string pattern_fault(std::string_view pattern) { return compiled(pattern).error(); }

bool pattern_needs_perl(std::string_view pattern) {
  const RE2::ErrorCode code = compiled(pattern).error_code();
  return code == RE2::ErrorBadPerlOp || code == RE2::ErrorBadEscape ||
         code == RE2::ErrorBadNamedCapture || code == RE2::ErrorRepeatOp ||
         code == RE2::ErrorRepeatSize ||
         (code == RE2::ErrorBadCharRange && compiled(pattern).error_arg().starts_with("\\p"));
}

bool pattern_finds(std::string_view pattern, std::string_view text) {
  return RE2::PartialMatch({text.data(), text.size()}, compiled(pattern));
}

std::optional<std::string> pattern_replace(std::string_view pattern, std::string_view text,
                                           std::string_view replacement) {
  std::string fault;
  if (!compiled(pattern).CheckRewriteString(replacement, &fault)) return std::nullopt;
  std::string result(text);
  RE2::GlobalReplace(&result, compiled(pattern), replacement);
  return result;
}

}  // namespace mantus

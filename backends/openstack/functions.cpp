#include "backends/openstack/functions.h"

#include <algorithm>
#include <array>

#include "compiler/lower/mapper.h"
#include "compiler/model/fold.h"
#include "compiler/support/diagnostics.h"
#include "compiler/support/text.h"

namespace mantus::openstack {
namespace {

constexpr Error<Symbol, Symbol, std::string_view> kBadTag{"bad-tag",
                                                          "OpenStack refuses tag '{}' of '{}': {}"};
constexpr Warning<Symbol, Symbol, Symbol> kRespelt{
    "respelt-tag", "tag '{}' of '{}' becomes '{}', which OpenStack takes"};

constexpr std::size_t kLongest = 255;

Symbol respelt(std::string key, std::string_view punctuation) {
  std::ranges::replace_if(
      key,
      [&](char c) {
        return !is_letter(c) && !is_digit(c) && punctuation.find(c) == std::string_view::npos;
      },
      '_');
  return Symbol(key);
}

Value checked_tags(const Invocation& call, std::string_view punctuation) {
  const Entity& owner = *call.arguments[0].members().front();
  const Value written = tags_of(owner);
  if (!written.is_set()) return written;
  const Lowering& lowering = mapper_of(call).lowering;
  const Value own = fold(written, lowering.source, lowering.diags);
  std::vector<Entry> tags;
  for (const Entry& tag : own.entries()) {
    const Span span = tag.key.span().known() ? tag.key.span() : owner.origin.span;
    const Symbol key = respelt(std::string(tag.key.text()), punctuation);
    const auto refuse = [&](std::string_view fault) {
      lowering.diags.report(kBadTag, span, tag.name(), owner.name, fault)
          .help("change the node's metadata");
    };
    if (key.empty() || key.text().size() > kLongest ||
        count_characters(tag.value.text()) > kLongest) {
      refuse("a key and a value have at most 255 characters");
    } else if (std::ranges::find(tags, key, &Entry::name) != tags.end()) {
      refuse("it differs from another only in characters that a key cannot hold");
    } else {
      if (key != tag.name()) lowering.diags.report(kRespelt, span, tag.name(), owner.name, key);
      tags.emplace_back(key, tag.value);
    }
  }
  return Value::map(tags);
}

Value metadata_of(const Invocation& call) { return checked_tags(call, "-_:. "); }
Value headers_of(const Invocation& call) { return checked_tags(call, "-_."); }

constexpr std::array kFunctions{
    Function{"metadata_of", 1, 1, Value::Kind::kUnset, false, true, metadata_of, "e"},
    Function{"headers_of", 1, 1, Value::Kind::kUnset, false, true, headers_of, "e"},
};

}  // namespace

std::span<const Function> functions() { return kFunctions; }

}  // namespace mantus::openstack

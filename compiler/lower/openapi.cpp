#include "compiler/lower/openapi.h"

#include <algorithm>
#include <array>

#include "compiler/support/arena.h"
#include "compiler/support/diagnostics.h"
#include "compiler/support/text.h"
#include "compiler/yaml/fields.h"
#include "compiler/yaml/parse.h"

namespace mantus {
namespace {

using Text = std::string_view;

constexpr Error<Text> kNoOperations{"bad-api", "'{}' describes no operation"};
constexpr Error<Text, Text> kNotCarried{"unsupported-api", "the gateway would not {} '{}'"};

constexpr std::array<Text, 7> kMethods{"get", "put", "post", "delete", "options", "head", "patch"};
constexpr std::array<Text, 4> kRemarks{"summary", "description", "parameters", "servers"};
constexpr Text kAnyMethod = "x-amazon-apigateway-any-method";

/// Multiform's files are templates, with a line that stands for each cloud's own fields. Blanks
/// in its place keep all other text where it was.
Text without_placeholders(Text bytes) {
  constexpr Text kPlaceholder = "${INTEGRATION}";
  return arena_text(replace_all(bytes, kPlaceholder, std::string(kPlaceholder.size(), ' ')));
}

/// What stands before every path: Swagger's `basePath`, or the path of OpenAPI's first server.
std::string base_path(const Value& api) {
  std::string base(api["basePath"].text());
  if (const std::span<const Value> servers = api["servers"].items(); !servers.empty()) {
    base = servers[0]["url"].text();
    for (const Entry& variable : servers[0]["variables"].entries()) {
      base = replace_all(base, fmt::format("{{{}}}", variable.key.text()),
                         variable.value["default"].text());
    }
    if (const std::size_t host = base.find("//"); host != Text::npos)
      base.erase(0, base.find('/', host + 2));
  }
  if (base.ends_with('/')) base.pop_back();
  return base;
}

/// Leaving it out would open to everyone what its author meant to guard.
void refuse_security(const Value& security, Diagnostics& diags) {
  if (security.items().empty()) return;
  diags.report(kNotCarried, security.span(), "enforce", "security")
      .help("check callers in the function, and take 'security' out of this file");
}

void refuse_lost_operation(const Value& key, Diagnostics& diags) {
  const Text name = key.text();
  if (name == "$ref") {
    diags.report(kNotCarried, key.span(), "follow", name).help("write the path out");
  } else if (name == kAnyMethod ||
             !(name.starts_with("x-") || std::ranges::count(kRemarks, name) != 0)) {
    diags.report(kNotCarried, key.span(), "pass on", name)
        .help("its methods are get, put, post, delete, options, head and patch");
  }
}

}  // namespace

Value openapi_routes(const SourceFile& file, Span named_at, SourceManager& sources,
                     Diagnostics& diags) {
  const std::optional<YamlDocument> document =
      parse_yaml(sources.add(file.path, without_placeholders(file.text)), diags);
  if (!document) return Value::invalid();
  const Value& api = document->root;
  const std::string base = base_path(api);
  std::vector<Value> routes;
  for (const Entry& item : expect_entries(api["paths"], "'paths'", diags)) {
    const Text path = item.key.text();
    if (path.starts_with("x-")) continue;
    for (const Entry& operation : item.value.entries()) {
      if (std::ranges::count(kMethods, operation.key.text()) == 0) {
        refuse_lost_operation(operation.key, diags);
        continue;
      }
      const Value& own = operation.value["security"];
      refuse_security(own.is_set() ? own : api["security"], diags);
      const std::string route = fmt::format("{} {}{}", to_upper(operation.key.text()), base,
                                            path == "/" && !base.empty() ? "" : path);
      routes.push_back(Value::string(route).at(item.key.span()));
    }
  }
  if (!routes.empty()) return Value::list(routes);
  diags.report(kNoOperations, named_at, file.path).help("list them under 'paths'");
  return Value::invalid();
}

}  // namespace mantus

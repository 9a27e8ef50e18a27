#include "compiler/load/file_header.h"

#include <algorithm>

#include "compiler/model/pattern.h"
#include "compiler/support/diagnostics.h"
#include "compiler/support/files.h"
#include "compiler/support/text.h"
#include "compiler/types/call_syntax.h"
#include "compiler/types/conform.h"
#include "compiler/types/definitions.h"
#include "compiler/types/grammar.h"
#include "compiler/types/operations.h"
#include "compiler/yaml/read.h"

namespace mantus::tosca {
namespace {

using Text = std::string_view;

constexpr Error<> kMissingVersion{"missing-version", "the file has no 'tosca_definitions_version'"};
constexpr Warning<Text> kAssumedVersion{
    "assumed-version", "the file has no 'tosca_definitions_version', and is read as TOSCA {}"};
constexpr Error<Value> kUnknownVersion{"unknown-version", "{} is no version of TOSCA"};
constexpr Error<> kVersionNotFirst{"version-not-first",
                                   "'tosca_definitions_version' has to be the first keyname"};
constexpr Warning<Symbol> kHarmlessRepeat{"repeated-definition",
                                          "the key '{}' stands twice, and the later one is used"};
constexpr Error<> kTemplateInProfile{
    "template-in-profile", "a file that defines a profile cannot have a service template"};
constexpr Warning<> kProfileOfTemplate{
    "template-in-profile", "a file that defines a profile should have no service template"};
constexpr Error<Symbol> kNoSignature{"missing-keyname", "function '{}' needs a signature"};
constexpr Error<> kDollarInName{"bad-name", "a function's name cannot hold a dollar sign"};
constexpr Error<Symbol> kNoAnchor{"dsl-without-anchor", "'{}' defines no YAML anchor"};

constexpr Warning<> kReservedNamespace{"reserved-name",
                                       "this namespace is reserved for the standard's own types"};

constexpr Text kVersionKey = "tosca_definitions_version";

void check_dsl_definitions(const Value& section, const Reader& reader) {
  for (const Entry& entry : section.entries()) {
    const Span key = entry.key.span();
    if (!key.known()) continue;
    const SourceFile& file = reader.scope.files->sources().file(key);
    const Text rest = file.text.substr(
        std::min<std::size_t>(key.begin - file.begin + key.length, file.text.size()));
    // Comments and a tag may stand before the anchor.
    if (pattern_finds(R"(^["']?\s*:(\s|#.*\n|!\S*)*&)", rest)) continue;
    reader.diags.report(kNoAnchor, key, entry.name())
        .help(fmt::format("write '{0}: &{0}', and use it as '*{0}'", entry.name()));
  }
}

}  // namespace

std::optional<Dialect> read_dialect(const Value& root, const FileScope* importer,
                                    Diagnostics& diags) {
  const Entry* entry = root.find(Symbol(kVersionKey));
  const std::string advice =
      fmt::format("start the file with '{}: tosca_simple_yaml_1_3'", kVersionKey);
  if (entry == nullptr) {
    if (importer != nullptr && importer->version != Dialect::k20 && root.is_map()) {
      diags.report(kAssumedVersion, root.span(), number_of(importer->version)).help(advice);
      return importer->version;
    }
    diags.report(kMissingVersion, root.span()).help(advice);
    return std::nullopt;
  }
  const std::optional<Dialect> dialect = parse_dialect(entry->value.text());
  if (!dialect) {
    // Reading such a file as TOSCA would take its functions for plain maps.
    const Text name = entry->value.text();
    const bool is_extended = name.starts_with("alien_dsl_") || name.starts_with("cloudify_dsl_") ||
                             name.starts_with("tosca_simple_unfurl_");
    Diagnostic& error = diags.report(kUnknownVersion, entry->value.span(), entry->value);
    if (is_extended) {
      error.help(
          "this is one orchestrator's language; if the file uses none of its types and functions, "
          "write 'tosca_simple_yaml_1_3'");
    } else {
      error.help(advice).suggest(name, dialect_names);
    }
  } else if (entry != root.entries().data() && importer == nullptr &&
             (dialect == Dialect::k10 || dialect == Dialect::k20)) {
    diags.report(kVersionNotFirst, entry->key.span()).help("move it to the top");
  }
  return dialect;
}

void judge_repeated_keys(std::span<const RepeatedKey> keys, const Reader& reader) {
  for (const RepeatedKey& key : keys) {
    const Symbol name = key.later.name();
    const bool is_prose =
        name == "description" || std::ranges::find(key.path, Symbol("metadata")) != key.path.end();
    // A section or a whole type that stands twice would lose all that the first one holds.
    // What a type loses with these keys changes its nodes, and no later error would tell.
    const bool loses_much = key.path.size() < 2 || key.path.front() == "topology_template" ||
                            (key.path.size() == 2 && (name == "derived_from" ||
                                                      name == "interfaces" || name == "artifacts"));
    if (reader.strict() || (loses_much && !is_prose && !key.earlier.value.is_null() &&
                            key.earlier.value != key.later.value)) {
      report_repeated_key(key, reader.diags);
      continue;
    }
    reader.diags.report(kHarmlessRepeat, key.later.key.span(), name)
        .help("remove one of the two")
        .note(key.earlier.key.span(), "it first stands here");
  }
}

void check_header(const Value& root, const Reader& reader) {
  reader.check(root, grammar::kFile);
  for (const Entry& entry : root["repositories"].entries()) {
    reader.name_of(entry);
    if (entry.value.is_string()) continue;
    if (reader.check(entry.value, grammar::kRepository)) {
      reader.require(entry.value, "url", grammar::kRepository, entry.key.span());
    }
    const Value& credential = entry.value["credential"];
    conceal_value(credential, reader.scope.files->sources());
    if (credential.is_map() && !spells_call(credential, reader))
      tolerate(reader, [&](const Reader& kind) { kind.check(credential, grammar::kCredential); });
  }
  if (!reader.strict()) {
    // A copy of the standard's types has the namespace of its version.
    const Text space = root["namespace"].text();
    if (space.starts_with("http://docs.oasis-open.org/tosca") && !parse_dialect(space))
      reader.diags.report(kReservedNamespace, root["namespace"].span()).help("use one of your own");
    const Value& metadata = root["metadata"];
    reader.check_shape(metadata["template_name"], Shape::kText, "template_name");
    reader.check_shape(metadata["template_author"], Shape::kText, "template_author");
    // Real versions, such as 1.0.0-SNAPSHOT, bend the standard's form. Words are no version at all.
    const Value& version = metadata["template_version"];
    if (std::ranges::none_of(version.text(), is_digit))
      reader.check_shape(version, Shape::kVersion, "template_version");
    return;
  }
  check_dsl_definitions(root["dsl_definitions"], reader);
}

void check_profile(const Value& root, const Reader& reader) {
  const Entry* service = root.find(Symbol("service_template"));
  if (service == nullptr || !root["profile"].is_set()) return;
  (reader.exact() ? reader.diags.report(kTemplateInProfile, service->key.span())
                  : reader.diags.report(kProfileOfTemplate, service->key.span()))
      .help("move it to a file that imports the profile");
}

void check_functions(const Value& section, const Reader& reader) {
  for (const Entry& function : section.entries()) {
    reader.name_of(function);
    if (function.key.text().find('$', 1) != Text::npos)
      reader.diags.report(kDollarInName, function.key.span()).help("remove it");
    if (!reader.check(function.value, grammar::kFunction)) continue;
    const Value signatures =
        reader.require(function.value, "signatures", grammar::kFunction, function.key.span());
    if (signatures.is_list() && signatures.items().empty()) {
      reader.diags.report(kNoSignature, signatures.span(), function.name()).help("add one");
    }
    for (const Value& signature : signatures.items()) {
      reader.check(signature, grammar::kSignature);
      for (const Text key : {"arguments", "optional_arguments"}) {
        for (const Value& argument : signature[key].items()) read_schema(argument, nullptr, reader);
      }
      if (signature["result"].is_set()) read_schema(signature["result"], nullptr, reader);
      if (signature["implementation"].is_present()) {
        read_implementation(
            signature["implementation"], [](Symbol) { return nullptr; }, reader);
      }
    }
  }
}

}  // namespace mantus::tosca

#include "compiler/aspect/inputs.h"

#include <algorithm>

#include "compiler/aspect/keys.h"
#include "compiler/aspect/sources.h"
#include "compiler/model/calls.h"
#include "compiler/model/fold.h"
#include "compiler/resolve/graph_editor.h"
#include "compiler/support/diagnostics.h"
#include "compiler/support/text.h"
#include "compiler/value/edit.h"
#include "compiler/yaml/fields.h"

namespace mantus {
namespace {

constexpr Error<Symbol, Symbol> kUnknownInput{"unknown-aspect-input",
                                              "aspect '{}' has no input '{}'"};
constexpr Error<Symbol, Symbol> kMissingInput{"missing-aspect-input",
                                              "aspect '{}' needs a value for its input '{}'"};
constexpr Warning<Symbol> kSecretLeftOut{"secret-left-out",
                                         "input '{}' is sensitive, so its value is left out"};

const Symbol kString{"string"};

// The input that `{get_input: x}` or `{get_input: [x, path...]}` names, with the path after it.
std::span<const Value> input_and_path(const Value& written) {
  if (written.entries().size() != 1) return {};
  const Value& argument = written[calls::kGetInput];
  return argument.is_string() ? std::span(&argument, 1) : argument.items();
}

bool mentions_input(std::string_view expression, Symbol input) {
  const std::string read = fmt::format("inputs.{}", input);
  for (std::size_t at = expression.find(read); at != std::string_view::npos;
       at = expression.find(read, at + 1)) {
    const char next = at + read.size() < expression.size() ? expression[at + read.size()] : ' ';
    if (!is_letter(next) && !is_digit(next) && next != '_') return true;
  }
  return false;
}

bool flows_into_secret(const Value& written, Symbol input, bool is_secret) {
  if (const auto read = input_and_path(written); !read.empty())
    return is_secret && input == read.front().text();
  if (const Value& expression = written[tml::kSelCur]; expression.is_set())
    return is_secret && mentions_input(expression.text(), input);
  const auto flows_into_entry = [&](const Entry& entry) {
    return flows_into_secret(entry.value, input, is_secret || looks_secret(entry.key.text()));
  };
  return std::ranges::any_of(written.entries(), flows_into_entry) ||
         std::ranges::any_of(written.items(), [&](const Value& item) {
           return flows_into_secret(item, input, is_secret);
         });
}

Value make_secret(const PropertyDef& definition, const Value& given, Aspect& aspect,
                  SourceManager& sources, Diagnostics& diags) {
  // An includer may hand on a secret of its own.
  if (given.is_call()) return given;
  const Symbol name = dotted(aspect.name, definition.name);
  const bool has_value = given.is_present() || definition.default_value.is_present();
  if (!has_value && !definition.required) return {};
  for (const Value& value : {given, definition.default_value}) {
    if (value.span().known()) sources.conceal(value.span());
  }
  if (has_value) {
    diags.report(kSecretLeftOut, definition.span, name)
        .help("give it to the target's parameter of that name when you deploy");
  }
  Input input{.name = name, .definition = definition, .sensitive = true};
  input.definition.name = name;
  input.definition.default_value = {};
  input.definition.required = true;
  input.origin = {definition.span, add_step(nullptr, Step::Kind::kAction, aspect.name, tml::kInputs,
                                            definition.span)};
  aspect.secrets.push_back(std::move(input));
  return calls::get_input(name).as_sensitive();
}

Value plain_value(const PropertyDef& definition, Value given, const AspectSource& source,
                  const Aspect& aspect, Diagnostics& diags) {
  if (given.is_call() || given.is_invalid()) return given;
  if (!given.is_present()) {
    if (definition.default_value.is_present()) return definition.default_value;
    if (!definition.required) return {};
    Diagnostic& error = diags.report(kMissingInput, definition.span, aspect.name, definition.name);
    error.help(fmt::format("pass --set {}.{}=VALUE", aspect.name, definition.name));
    if (source.asked_at.known())
      error.note(source.asked_at,
                 fmt::format("or write '{}: {{ {}: VALUE }}' here, where the aspect is asked for",
                             aspect.name, definition.name));
    return Value::invalid();
  }
  if (!given.span().known()) {
    // A command line has no quotes to tell 8080 from "8080", and no place for a message.
    const Type* type = definition.schema.type;
    if (given.is_scalar() && type != nullptr && type->is(kString))
      given = given.as_kind(Value::Kind::kString);
    given = given.at(definition.span);
  }
  const std::string what = fmt::format("input '{}.{}'", aspect.name, definition.name);
  return conform_constant(given, definition.schema, what, *aspect.document, diags);
}

}  // namespace

std::vector<Symbol> sensitive_inputs(const Value& root) {
  std::vector<Symbol> names;
  for (const Entry& input : root[tml::kInputs].entries()) {
    const auto receives_it = [&](const Entry& action) {
      return flows_into_secret(action.value, input.name(), false);
    };
    const std::string_view type = input.value[tml::kType].text();
    const std::string_view said = input.value[tml::kMetadata]["sensitive"].text();
    const bool is_text = type.empty() || kString == type;
    const bool is_declared =
        said.empty() ? type.ends_with("Credential") || (is_text && looks_secret(input.key.text()))
                     : equal_ignoring_case(said, "true");
    if (is_declared || (is_text && std::ranges::any_of(root["actions"].entries(), receives_it)))
      names.push_back(input.name());
  }
  return names;
}

void bind_aspect_inputs(const AspectSource& source, const Value& supplied, Aspect& aspect,
                        SourceManager& sources, Diagnostics& diags) {
  const std::vector<Symbol> sensitive = sensitive_inputs(source.root);
  std::vector<Entry> values;
  std::vector<Symbol> names;
  for (const Entry& entry : expect_entries(source.root[tml::kInputs], "'inputs'", diags)) {
    const PropertyDef definition = read_parameter(entry, *aspect.document, diags);
    const Value& given = supplied[entry.name()];
    const bool is_secret = std::ranges::find(sensitive, entry.name()) != sensitive.end();
    values.emplace_back(entry.key, is_secret
                                       ? make_secret(definition, given, aspect, sources, diags)
                                       : plain_value(definition, given, source, aspect, diags));
    names.push_back(entry.name());
  }
  aspect.inputs = Value::map(values);
  for (const Entry& entry : supplied.entries()) {
    if (aspect.inputs.find(entry.name()) != nullptr) continue;
    if (entry.value.span().known() && looks_secret(entry.key.text()))
      sources.conceal(entry.value.span());
    const Span span = entry.key.span().known() ? entry.key.span() : aspect.span;
    diags.report(kUnknownInput, span, aspect.name, entry.name())
        .help("it takes no inputs")
        .suggest(entry.key.text(), [&] { return names; });
  }
}

std::optional<Value> read_of_input(const Value& written, const Aspect& aspect) {
  const std::span<const Value> read = input_and_path(written);
  const Entry* input = read.empty() ? nullptr : aspect.inputs.find(read.front().symbol());
  if (input == nullptr) return std::nullopt;
  return follow_path(input->value, read.subspan(1)).at(written.span());
}

Value with_input_values(const Value& written, const Aspect& aspect) {
  if (const std::optional<Value> value = read_of_input(written, aspect)) return *value;
  return map_children(written,
                      [&](const Value& child) { return with_input_values(child, aspect); });
}

}  // namespace mantus

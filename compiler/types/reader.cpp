#include "compiler/types/reader.h"

#include <algorithm>

#include "compiler/support/diagnostics.h"
#include "compiler/support/text.h"
#include "compiler/types/type_builder.h"
#include "compiler/value/version.h"
#include "compiler/yaml/fields.h"

namespace mantus::tosca {
namespace {

using Kind = Value::Kind;
using Text = std::string_view;

constexpr Error<Text, Text> kUnknownKeyname{"unknown-keyname", "{} has no keyname '{}'"};
constexpr Error<Text, Text, Text> kOtherVersion{"keyname-version",
                                                "in TOSCA {}, {} has no keyname '{}'"};
constexpr Warning<Text, Text, Text> kBorrowedKeyname{
    "borrowed-keyname", "'{}' belongs to TOSCA {}, and this file is of TOSCA {}"};
constexpr Error<Text, Text> kMissingKeyname{"missing-keyname", "{} needs the keyname '{}'"};
constexpr Error<Text> kEmptyKeyname{"empty-keyname", "'{}' has no value"};
constexpr Warning<Text> kEmptyValue{"empty-value", "'{}' has no value, and is ignored"};
constexpr Error<Text, Text> kWrongForm{"wrong-form", "'{}' has to be {}"};
constexpr Warning<> kOddMetadata{"empty-value", "this metadata is not a map, and is ignored"};
constexpr Error<Symbol> kFaultyType{
    "faulty-type", "'{}' cannot be used: it derives from a type that is missing or wrong"};
constexpr Warning<std::string> kToleratedFault{"tolerated-fault", "{}"};
constexpr Warning<Text, Text> kBentForm{"bent-value", "'{}' should be {}"};
constexpr Warning<Text> kIdleLabel{"bent-value",
                                   "'{}' is no keyname of TOSCA here, and is ignored"};
constexpr Warning<> kWiderRange{"loose-refinement",
                                "these occurrences are not within those that they refine"};
constexpr Error<> kBadName{"bad-name", "a name has to be a string that is not empty"};
constexpr Error<Text, Text> kUnknownType{"unknown-type", "there is no {} '{}'"};
constexpr Error<Text, Symbol, Text, Text> kUnknownMember{"unknown-member",
                                                         "{} '{}' has no {} '{}'"};

constexpr Text kKindNames[] = {"artifact type",  "data type",         "capability type",
                               "interface type", "relationship type", "node type",
                               "group type",     "policy type"};

std::vector<Symbol> names_in(const Grammar& grammar, Dialect version) {
  std::vector<Symbol> names;
  for (const Grammar* part = &grammar; part != nullptr; part = part->base) {
    for (const Keyname& row : part->keynames) {
      if (row.first <= version && version <= row.last) names.emplace_back(row.name);
    }
  }
  return names;
}

bool is_count(const Value& value) { return value.is(Kind::kInteger) && value.as_integer() >= 0; }

// What `value` has to be and is not; nothing when it has the shape.
Text lacking_form(const Value& value, Shape shape, bool strict) {
  const auto is_text = [&](const Value& each) {
    return strict ? each.is_string() : each.is_scalar() || each.is_entities();
  };
  const auto is_named = [&](const Value& each) {
    return each.entries().size() == 1 || (!strict && each.is_map());
  };
  switch (shape) {
    case Shape::kAny: return {};
    case Shape::kText: return is_text(value) ? "" : "a string";
    case Shape::kBoolean:
      return (strict ? value.is(Kind::kBoolean) : read_flag(value).has_value()) ? ""
                                                                                : "true or false";
    case Shape::kCount: return is_count(value) ? "" : "a whole number that is not negative";
    case Shape::kVersion: {
      const std::optional<Version> version = parse_version(value.text());
      return version && (version->has_minor || !strict) ? "" : "a version, such as 1.0.2";
    }
    case Shape::kMap: return value.is_map() ? "" : "a map";
    case Shape::kList: return value.is_list() ? "" : "a list";
    case Shape::kTexts:
      if (!strict && value.is_entities()) return {};
      return value.is_list() && std::ranges::all_of(value.items(), is_text) ? ""
                                                                            : "a list of strings";
    case Shape::kNamedList:
      return value.is_list() && std::ranges::all_of(value.items(), is_named)
                 ? ""
                 : "a list of '- name: ...' items";
  }
  return {};
}

// Forms that the examples of TOSCA 1.0, or widely used editors, have made common.
bool is_common_slip(Text key, const Value& value, Shape shape) {
  if (shape == Shape::kVersion) return value.is_scalar() && !parse_version(value.text());
  if (key == "artifacts" || key == "policy_types")
    return value.is_list() && lacking_form(value, Shape::kNamedList, true).empty();
  return (key == "policies" || key == "constraints") && value.is_map();
}

// ONAP repeats a name, and the versions of a policy and of its type, inside the definition.
bool is_label(const Entry& entry, const Grammar& grammar) {
  const Text key = entry.key.text();
  const bool is_policy = grammar.find("triggers") != nullptr;
  if (!entry.value.is_scalar()) return false;
  if (key == "name") return is_policy || grammar.find("derived_from") != nullptr;
  return key == "type_version" ? grammar.find("type") != nullptr : key == "version" && is_policy;
}

// Advice on a keyname that TOSCA 2.0 renamed, if the new one is among `allowed`.
std::string successor_of(Text key, const std::vector<Symbol>& allowed) {
  constexpr std::pair<Text, Text> kRenamed[] = {{"constraints", "validation"},
                                                {"file", "url"},
                                                {"instance_count", "count"},
                                                {"namespace_prefix", "namespace"},
                                                {"occurrences", "count_range"},
                                                {"topology_template", "service_template"},
                                                {"valid_source_types", "valid_source_node_types"},
                                                {"valid_target_types", "valid_capability_types"}};
  for (const auto& [old, now] : kRenamed) {
    if (key == old && std::ranges::count(allowed, now, &Symbol::text) != 0)
      return fmt::format("; 2.0 has '{}'", now);
  }
  return "";
}

}  // namespace

std::optional<bool> read_flag(const Value& value) {
  for (const Text word : {"true", "yes", "on"}) {
    if (equal_ignoring_case(value.text(), word)) return true;
  }
  for (const Text word : {"false", "no", "off"}) {
    if (equal_ignoring_case(value.text(), word)) return false;
  }
  return std::nullopt;
}

const Keyname* Grammar::find(Text name) const {
  for (const Grammar* part = this; part != nullptr; part = part->base) {
    for (const Keyname& row : part->keynames) {
      if (row.name == name) return &row;
    }
  }
  return nullptr;
}

bool Reader::check(const Value& body, const Grammar& grammar) const {
  if (!expect_kind(body, Kind::kMap, grammar.what, diags)) return !body.is_present();
  for (const Entry& entry : body.entries()) check_keyname(entry, grammar);
  return true;
}

void Reader::check_keyname(const Entry& entry, const Grammar& grammar) const {
  const Text key = entry.key.text();
  const Span span = entry.key.span();
  const Keyname* row = grammar.find(key);
  const auto names = [&] { return names_in(grammar, scope.version); };
  if (row == nullptr && !strict() && is_label(entry, grammar)) {
    diags.report(kIdleLabel, span, key).help("move it to 'metadata'");
    return;
  }
  if (row == nullptr) {
    diags.report(kUnknownKeyname, span, grammar.what, key)
        .help("remove it, or check its indentation")
        .suggest(key, names);
    return;
  }
  if (scope.version < row->first || scope.version > row->last) {
    const Text home = number_of(scope.version < row->first ? row->first : row->last);
    if (exact() || row->first == Dialect::k20) {
      diags.report(kOtherVersion, span, number_of(scope.version), grammar.what, key)
          .help(fmt::format("it belongs to TOSCA {}{}", home, successor_of(key, names())));
      return;
    }
    diags.report(kBorrowedKeyname, span, key, home, number_of(scope.version))
        .help("it is read all the same; change tosca_definitions_version to be exact");
  }
  if (key == "metadata" && !strict() && !entry.value.is_map()) {
    diags.report(kOddMetadata, span).help("write it as 'name: value' lines");
    return;
  }
  if (key == "metadata" && !strict()) {
    for (const Entry& each : entry.value.entries()) {
      if (each.value.is_map() || each.value.is_list())
        diags.report(kBentForm, each.key.span(), each.key.text(), "a string").help("it is kept");
    }
  }
  if (!strict() && is_common_slip(key, entry.value, row->shape)) {
    diags.report(kBentForm, span, key, lacking_form(entry.value, row->shape, false))
        .help("it is read all the same");
    return;
  }
  check_shape(entry.value, row->shape, key);
}

bool Reader::check_shape(const Value& value, Shape shape, Text key) const {
  if (shape == Shape::kAny || !value.is_set() || value.is_invalid()) return !value.is_invalid();
  if (value.is_null()) {
    (strict() ? diags.report(kEmptyKeyname, value.span(), key)
              : diags.report(kEmptyValue, value.span(), key))
        .help("remove it, or indent what belongs to it");
    return false;
  }
  const Text form = lacking_form(value, shape, strict());
  if (!form.empty()) {
    diags.report(kWrongForm, value.span(), key, form)
        .help(fmt::format("this is {}", describe(value.kind())));
  }
  return form.empty();
}

Value Reader::require(const Value& body, Text key, const Grammar& grammar, Span owner) const {
  const Value& value = body[key];
  if (value.is_present()) return value;
  // The check of its keynames has reported a null, where it knows the shape.
  const Keyname* row = grammar.find(key);
  if (!(strict() && value.is_null() && row != nullptr && row->shape != Shape::kAny)) {
    diags.report(kMissingKeyname, owner, grammar.what, key).help(fmt::format("add '{}: ...'", key));
  }
  return Value::invalid();
}

Symbol Reader::name_of(const Entry& entry) const {
  const Text text = entry.key.text();
  if (text.empty() || (strict() && !entry.key.is_string())) {
    diags.report(kBadName, entry.key.span()).help("write a name, in quotes if it is a number");
  }
  return strict() && text.starts_with("$$") ? Symbol(text.substr(1)) : entry.name();
}

const Type* Reader::type_named(TypeKind kind, const Value& name) const {
  if (!name.is_scalar()) return nullptr;
  if (const Type* type = scope.find(kind, name.symbol())) return type;
  if (scope.lacks_imports) return nullptr;
  diags.report(kUnknownType, name.span(), describe(kind), name.text())
      .help("define it, or import the file that does")
      .suggest(name.text(), [&] { return scope.names(kind); });
  return nullptr;
}

const Type* Reader::usable_type(TypeKind kind, const Value& name) const {
  const Type* type = type_named(kind, name);
  if (type == nullptr || !type->is_invalid) return type;
  if (const Type* faulty = TypeBuilder::excused_fault(*type)) {
    diags.report(kFaultyType, name.span(), type->name)
        .help("correct what the warning about its definition says")
        .note(faulty->span, "the fault is in this definition");
  }
  return type;
}

std::vector<const Type*> Reader::types_named(TypeKind kind, const Value& names) const {
  std::vector<const Type*> types;
  for (const Value& name : names.items()) {
    if (const Type* type = type_named(kind, name)) types.push_back(type);
  }
  return types;
}

Occurrences Reader::occurrences(const Value& range, Occurrences fallback) const {
  if (!range.is_list()) return fallback;
  const std::span<const Value> ends = range.items();
  const auto number = [](const Value& end) {
    if (!end.is_number()) return Occurrences::kUnbounded;
    return static_cast<std::uint32_t>(
        std::min<std::int64_t>(end.as_integer(), Occurrences::kUnbounded));
  };
  if (ends.size() == 2 && is_count(ends[0]) &&
      (is_count(ends[1]) || ends[1].text() == "UNBOUNDED" ||
       (!strict() && ends[1].text() == "unbounded")) &&
      number(ends[0]) <= number(ends[1])) {
    return {number(ends[0]), number(ends[1])};
  }
  diags.report(kWrongForm, range.span(), describe(range), "two counts, the lower one first")
      .help("write it as [1, 3] or [0, UNBOUNDED]");
  return fallback;
}

void Reader::check_within(Occurrences inner, Occurrences outer, Span span) const {
  if (inner.least < outer.least || inner.most > outer.most)
    diags.report(kWiderRange, span).help("narrow them, or widen the definition's");
}

Occurrences Reader::assigned_occurrences(const Value& written, Occurrences declared) const {
  if (written.is_list()) {
    const Occurrences range = occurrences(written, declared);
    check_within(range, declared, written.span());
    return range;
  }
  if (written.is_set() && !written.is_map() && written.text() != "UNBOUNDED") {
    check_shape(written, Shape::kCount, "occurrences");
  }
  return {1, 1};
}

std::vector<Entry> named_items(const Value& section) {
  std::vector<Entry> entries(section.entries().begin(), section.entries().end());
  for (const Value& item : section.items()) {
    entries.insert(entries.end(), item.entries().begin(), item.entries().end());
  }
  return entries;
}

bool is_allowed(const Type& type, std::span<const Type* const> allowed) {
  return allowed.empty() || type.is_invalid ||
         std::ranges::any_of(allowed, [&](const Type* each) { return type.is(*each); });
}

Text describe(TypeKind kind) { return kKindNames[static_cast<std::size_t>(kind)]; }

void report_as_warnings(const Diagnostics& faults, Diagnostics& diags) {
  for (const Diagnostic& fault : faults.all()) {
    Diagnostic& warning =
        diags.report(kToleratedFault, fault.span, fault.message).help(fault.advice);
    warning.notes = fault.notes;
    if (fault.severity == Severity::kWarning) warning.code = fault.code;
  }
}

void tolerate(const Reader& reader, const std::function<void(const Reader&)>& check) {
  Diagnostics faults;
  check({reader.scope, reader.strict() ? reader.diags : faults});
  report_as_warnings(faults, reader.diags);
}

void expect_keyname(const Value& body, Text key, const Grammar& grammar, Span owner,
                    const Reader& reader) {
  if (body[key].is_present()) return;
  tolerate(reader, [&](const Reader& kind) { kind.require(body, key, grammar, owner); });
}

void report_unknown_member(const Type& owner, Text noun, const Value& key,
                           const std::function<std::vector<Symbol>()>& known, Diagnostics& diags) {
  if (owner.is_invalid) return;
  diags.report(kUnknownMember, key.span(), describe(owner.kind), owner.name, noun, key.text())
      .help(fmt::format("remove it, or derive a type that has this {}", noun))
      .suggest(key.text(), known);
}

}  // namespace mantus::tosca

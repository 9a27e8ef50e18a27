#include "compiler/types/conform.h"

#include <algorithm>

#include "compiler/model/calls.h"
#include "compiler/support/diagnostics.h"
#include "compiler/support/files.h"
#include "compiler/support/text.h"
#include "compiler/types/call_syntax.h"
#include "compiler/types/conditions.h"
#include "compiler/types/function_types.h"
#include "compiler/types/members.h"
#include "compiler/types/port_spec.h"
#include "compiler/types/scalars.h"
#include "compiler/types/zeros.h"
#include "compiler/value/edit.h"
#include "compiler/value/extent.h"
#include "compiler/value/json.h"
#include "compiler/value/scalar.h"
#include "compiler/value/secret_entry.h"
#include "compiler/value/stand_in.h"

namespace mantus::tosca {
namespace {

using Kind = Value::Kind;
using Mode = Conformer::Mode;

constexpr Error<std::string, std::string> kWrongType{"wrong-type", "{} has to be {}"};
constexpr Warning<std::string, std::string> kBentValue{"bent-value", "{} is read as {}"};
constexpr Error<std::string, std::string> kConstraint{"constraint", "{} has to satisfy {}"};
constexpr Error<std::string_view, Symbol> kMissingProperty{"missing-property",
                                                           "{} needs the property '{}'"};

constexpr Error<Symbol> kFixedValue{"fixed-value", "the value of '{}' is fixed"};
constexpr Warning<std::string> kNoJson{"bent-value", "{} is not JSON"};

const Symbol kJson{"tosca.datatypes.json"};

// Defaults that fill one another in have no other end.
constexpr int kDeepestValue = 250;
constexpr int kMostDefaults = 100'000;

bool can_be_secret(const Value& value) {
  return value.is_present() && !value.is(Kind::kBoolean) &&
         !(value.is_string() && value.text().empty());
}

const Schema* key_schema_of(const Schema& schema) {
  return schema.key != nullptr || schema.type == nullptr ? schema.key : schema.type->schema.key;
}

// No list equals a scalar, so the tools of TOSCA 1.x hold such `valid_values` against its entries.
bool lists_entries(const Value& condition) {
  const std::span<const Value> sides = condition.arguments();
  return condition.function() == "valid_values" && sides.size() == 2 &&
         sides[0].is_call(kValueCall) && sides[0].arguments().empty() && sides[1].is_list() &&
         std::ranges::all_of(sides[1].items(), &Value::is_scalar);
}

class Walk {
 public:
  explicit Walk(const Conformer& conformer) : how_(conformer) {}

  Value conform(const Value& value, const Schema& schema, const Subject& subject) {
    if (subject.secret && how_.sources != nullptr) conceal_value(value, *how_.sources);
    if (value.is_invalid() || !value.is_set()) return value;
    if (value.is_call() && schema.type != nullptr && schema.type->primitive == Primitive::kScalar) {
      const Value amount = compute_with_units(value, *schema.type, how_.diags);
      return amount.is_call() ? amount : conform(amount, schema, subject);
    }
    // Text that is joined into a secret is a part of it. A plain read says for itself what it is.
    if (value.is_call())
      return subject.secret && value.is_call(calls::kConcat) ? value.as_sensitive() : value;
    const bool takes_maps = schema.type == nullptr || schema.type->primitive == Primitive::kMap;
    if (subject.secret && takes_maps && is_text_in_braces(value)) {
      how_.diags.report(kWrongType, value.span(), subject.text(), "a string, or keys with values")
          .help("put it in quotes");
      return refused(value, subject);
    }
    Value typed = schema.type == nullptr ? mark_secrets(value) : value;
    if (schema.type != nullptr && !schema.type->is_invalid) {
      ++depth_;
      typed = give_type(value, schema, subject);
      --depth_;
    }
    if (typed.is_invalid()) return refused(value, subject);
    if (typed.is_symbolic()) return typed;
    if (value.is_sensitive() || (subject.secret && can_be_secret(typed)))
      typed = typed.as_sensitive();
    const bool valid = (schema.type == nullptr || satisfies(typed, schema.type->schema, subject)) &&
                       satisfies(typed, schema, subject);
    return valid ? typed : refused(value, subject);
  }

 private:
  // A secret that lacks its quotes may have been read as a map, so its keys are concealed too.
  Value refused(const Value& value, const Subject& subject) const {
    const Value refusal = Value::invalid().at(extent_of(value));
    if (subject.secret && how_.sources != nullptr) conceal_value(refusal, *how_.sources);
    return refusal;
  }

  // The rest of its file.
  std::string_view written_from(const Value& value) const {
    const SourceFile& file = how_.sources->file(value.span());
    return file.text.substr(value.span().begin - file.begin);
  }

  // YAML reads `{word}` as a map, and keys are never hidden.
  bool is_text_in_braces(const Value& value) const {
    return how_.sources != nullptr && std::ranges::any_of(value.entries(), [&](const Entry& entry) {
             if (!entry.value.is_null() || !entry.key.span().known()) return false;
             const std::string_view rest = written_from(entry.key);
             const std::size_t next = rest.find_first_not_of(" \t", entry.key.span().length);
             return next != std::string_view::npos && (rest[next] == ',' || rest[next] == '}');
           });
  }

  // In a value without a schema, only the keys tell what is secret.
  Value mark_secrets(const Value& value) {
    if (value.is_map()) return conform_entries(value, {}, {}, false);
    if (!value.is_list()) return value;
    return map_children(value, [this](const Value& item) {
      if (how_.mode != Mode::kSilent) warn_of_lost_zeros(item, {"this entry"}, how_.diags);
      return mark_secrets(item);
    });
  }

  Value give_type(const Value& value, const Schema& schema, const Subject& subject) {
    const Type& type = *schema.type;
    switch (type.primitive) {
      case Primitive::kNone:
        if (value.is_map()) return conform_fields(value, type, subject);
        return type.properties.empty() ? value : refuse(value, type, subject);
      case Primitive::kList:
        return value.is_list() ? conform_items(value, schema, subject)
                               : refuse(value, type, subject);
      case Primitive::kMap:
        return value.is_map() ? conform_entries(value, schema, subject)
                              : refuse(value, type, subject);
      case Primitive::kRange: return is_range(value) ? value : refuse(value, type, subject);
      case Primitive::kNull: return value.is_null() ? value : refuse(value, type, subject);
      default: return conform_scalar(value, type, subject);
    }
  }

  static Value number_in(const Value& quantity) {
    const std::string_view text = quantity.text().substr(0, quantity.text().find_first_of(" \t"));
    const Kind kind = plain_scalar_kind(text);
    return (kind == Kind::kString ? Value::real(quantity.as_number()) : Value::scalar(kind, text))
        .at(quantity.span());
  }

  static bool is_range(const Value& value) {
    const std::span<const Value> ends = value.items();
    if (ends.size() != 2 || value.is_symbolic()) return ends.size() == 2;
    return ends[0].is(Kind::kInteger) &&
           (ends[1].text() == "UNBOUNDED" ||
            (ends[1].is(Kind::kInteger) && ends[0].as_integer() <= ends[1].as_integer()));
  }

  // TOSCA 2.0 forbids YAML's own types for these two.
  bool has_own_tag(const Value& value, const Type& type) const {
    if ((type.primitive != Primitive::kBytes && type.primitive != Primitive::kTimestamp) ||
        how_.sources == nullptr || !value.span().known())
      return false;
    const std::string_view written = written_from(value);
    return written.starts_with("!!binary") || written.starts_with("!!timestamp");
  }

  Value conform_scalar(const Value& value, const Type& type, const Subject& subject) const {
    const TypedScalar typed = type_scalar(value, type, how_.mode == Mode::kStrict);
    if (!typed.value.is_set()) return refuse(value, type, subject);
    if (how_.mode == Mode::kStrict && has_own_tag(value, type)) {
      how_.diags.report(kWrongType, value.span(), subject.text(), "a plain string")
          .help("remove the tag");
      return Value::invalid();
    }
    if (type.number_type != nullptr &&
        !satisfies(number_in(typed.value), type.number_type->schema, subject))
      return Value::invalid();
    if (type.parent != nullptr && how_.mode != Mode::kSilent && type.is(kJson) &&
        !is_json(value.text()))
      how_.diags.report(kNoJson, value.span(), subject.text()).help("it is passed on as it is");
    if (how_.mode != Mode::kSilent && typed.value.is_number())
      warn_if_octal(value, subject, how_.diags);
    if (!typed.bent || how_.mode == Mode::kSilent || !value.span().known()) return typed.value;
    const bool needs_quotes = !value.is_string() && type.primitive != Primitive::kBoolean;
    const char* advice = needs_quotes ? "put it in quotes" : "write it as the standard does";
    const bool is_exact_field =
        how_.exact_fields && subject.is_field && type.primitive == Primitive::kString;
    if (how_.mode == Mode::kStrict || is_exact_field) {
      how_.diags.report(kWrongType, value.span(), subject.text(), describe_values(type))
          .help(advice);
      return Value::invalid();
    }
    how_.diags.report(kBentValue, value.span(), subject.text(), describe_values(type)).help(advice);
    return typed.value;
  }

  // A definition and its data type may each have conditions for a key or an entry, and both hold.
  Value conform_part(const Value& part, const Schema& chosen, const Schema& whole,
                     const Schema* Schema::*which, const Subject& subject) {
    const Value typed = conform(part, chosen, subject);
    if (whole.type == nullptr || typed.is_invalid() || typed.is_symbolic()) return typed;
    for (const Schema* other : {whole.*which, whole.type->schema.*which}) {
      if (other != nullptr && other != &chosen && how_.mode == Mode::kStrict &&
          !satisfies(typed, *other, subject))
        return Value::invalid().at(part.span());
    }
    return typed;
  }

  Value conform_items(const Value& list, const Schema& schema, const Subject& subject) {
    const Schema* entry = entry_schema_of(schema);
    if (entry == nullptr) return mark_secrets(list);
    std::vector<Value> items;
    for (const Value& item : list.items()) {
      items.push_back(conform_part(item, *entry, schema, &Schema::entry,
                                   {"an entry of", subject.name, subject.secret}));
    }
    if (std::ranges::any_of(items, &Value::is_invalid)) return Value::invalid();
    return Value::list(items).at(list.span());
  }

  Value conform_entries(const Value& map, const Schema& schema, const Subject& subject,
                        bool is_typed = true) {
    const Schema* key = key_schema_of(schema);
    const Schema* content = entry_schema_of(schema);
    std::vector<Entry> entries(map.entries().begin(), map.entries().end());
    bool valid = true;
    for (Entry& entry : entries) {
      if (key != nullptr)
        valid &= !conform_part(entry.key, *key, schema, &Schema::key, {"a key of", subject.name})
                      .is_invalid();
      if (is_typed && key == nullptr && how_.mode == Mode::kStrict && !entry.key.is_string()) {
        how_.diags
            .report(kWrongType, entry.key.span(), Subject{"a key of", subject.name}.text(),
                    "a string")
            .help("put it in quotes");
        valid = false;
      }
      if (entry.value.is_null() && how_.mode != Mode::kStrict) continue;
      if (content == nullptr && how_.mode != Mode::kSilent)
        warn_of_lost_zeros(entry.value, {"entry", entry.name()}, how_.diags);
      entry.value = conform_part(
          entry.value, content != nullptr ? *content : Schema{}, schema, &Schema::entry,
          {"entry", entry.name(), subject.secret || holds_secret(entry, map)});
      valid &= !entry.value.is_invalid();
    }
    return valid ? Value::map(entries).at(map.span()) : Value::invalid();
  }

  Value conform_fields(const Value& map, const Type& type, const Subject& subject) {
    if (type.properties.empty()) return map;
    std::vector<Entry> fields;
    bool valid = true;
    for (const Entry& entry : map.entries()) {
      const PropertyDef* def =
          find_member(type, type.properties, "property", entry.key, how_.diags);
      if (def == nullptr) {
        valid = false;
      } else if (!entry.value.is_null() || how_.mode == Mode::kStrict) {
        const Subject field{"property", def->name, subject.secret || def->secret, true};
        fields.emplace_back(entry.key, conform(entry.value, def->schema, field));
        valid &= !fields.back().value.is_invalid() &&
                 keeps_fixed_value(*def, fields.back().value, how_.diags);
      }
    }
    for (const PropertyDef* def : type.properties) {
      if (!valid || std::ranges::find(fields, def->name, &Entry::name) != fields.end()) continue;
      if (def->default_value.is_set()) {
        if (depth_ < kDeepestValue && ++defaults_ < kMostDefaults)
          fields.emplace_back(def->name, fill(*def));
      } else if (def->required) {
        report_missing_property(subject.text(), *def, map.span(), how_.diags);
        valid = false;
      }
    }
    if (!valid) return Value::invalid();
    const Value typed = Value::map(fields).at(map.span());
    return keeps_port_rules(typed, type, subject, how_.diags) ? typed : Value::invalid();
  }

  // The definition may not have had its own turn yet. Its faults are reported then.
  Value fill(const PropertyDef& def) {
    Diagnostics elsewhere;
    const Conformer quiet{elsewhere};
    Walk inner(quiet);
    inner.depth_ = depth_;
    inner.defaults_ = defaults_;
    const Value value = inner.conform(def.default_value, def.schema, {});
    defaults_ = inner.defaults_;
    return value;
  }

  bool satisfies(const Value& value, const Schema& schema, const Subject& subject) const {
    if (schema.validations.empty() || is_stand_in(value)) return true;
    return std::ranges::all_of(schema.validations, [&](const Value& condition) {
      const auto holds = [&](const Value& judged) {
        const Value verdict = judge(condition, judged, how_.diags);
        if (!verdict.is(Kind::kBoolean) || verdict.is_true()) return !verdict.is_invalid();
        report_constraint(condition, judged.span(), subject, how_.diags);
        return false;
      };
      return value.is_list() && how_.mode != Mode::kStrict && lists_entries(condition)
                 ? std::ranges::all_of(value.items(), holds)
                 : holds(value);
    });
  }

  Value refuse(const Value& value, const Type& type, const Subject& subject) const {
    Diagnostic& error =
        how_.diags.report(kWrongType, value.span(), subject.text(), describe_values(type));
    error.help(fmt::format("this is {}", describe(value.kind())));
    // The key is not named: it may be a part of a secret that lacks its quotes.
    if (value.entries().size() == 1 && value.entries().front().value.is_present() &&
        type.primitive != Primitive::kList) {
      error.help("this is a map: its key is no function in this version of TOSCA");
    }
    return Value::invalid();
  }

  const Conformer& how_;
  int depth_ = 0;
  int defaults_ = 0;
};

}  // namespace

std::string Subject::text() const {
  if (name.empty())
    return noun.ends_with(" of") ? fmt::format("{} this value", noun) : std::string(noun);
  return fmt::format("{} '{}'", noun, name);
}

Conformer Conformer::of(const Reader& reader) {
  return {reader.diags, reader.exact() ? Mode::kStrict : Mode::kLenient,
          &reader.scope.files->sources()};
}

Value Conformer::conform(const Value& value, const Schema& schema, const Subject& subject) const {
  return Walk(*this).conform(value, schema, subject);
}

Value conform_kindly(const Value& value, const Schema& schema, const Subject& subject,
                     const Reader& reader) {
  if (reader.strict() || schema.type == nullptr)
    return Conformer::of(reader).conform(value, schema, subject);
  Diagnostics faults;
  const Value typed = Conformer::of({reader.scope, faults}).conform(value, schema, subject);
  report_as_warnings(faults, reader.diags);
  return faults.has_errors() ? Conformer::of(reader).conform(value, {}, subject) : typed;
}

void conceal_value(const Value& value, SourceManager& sources) {
  if ((value.is_scalar() || value.is_invalid()) && value.span().known())
    sources.conceal(value.span());
  for (const Value& item : value.items()) conceal_value(item, sources);
  for (const Entry& entry : value.entries())
    conceal_value(entry.value.is_null() ? entry.key : entry.value, sources);
}

const Schema* entry_schema_of(const Schema& schema) {
  const Schema* of_type = schema.type != nullptr ? schema.type->schema.entry : nullptr;
  if (schema.entry == nullptr || of_type == nullptr)
    return of_type != nullptr ? of_type : schema.entry;
  // A refinement may have named a collection type with narrower entries than it inherits.
  const Type* own = schema.entry->type;
  return own != nullptr && of_type->type != nullptr && of_type->type != own &&
                 of_type->type->is(*own)
             ? of_type
             : schema.entry;
}

const Schema* step_schema(const Schema& schema, const Value& step, bool& exists) {
  exists = true;
  const Type* type = schema.type;
  if (type == nullptr || type->is_invalid) return nullptr;
  if (type->primitive == Primitive::kMap) return entry_schema_of(schema);
  if (type->primitive == Primitive::kList || type->primitive == Primitive::kRange) {
    exists = step.is_call() || (step.is(Kind::kInteger) && step.as_integer() >= 0);
    return entry_schema_of(schema);
  }
  if (type->primitive == Primitive::kNone && (type->properties.empty() || step.is_call()))
    return nullptr;
  const PropertyDef* field = type->properties.find(step.symbol());
  exists = field != nullptr;
  return exists ? &field->schema : nullptr;
}

bool keeps_fixed_value(const PropertyDef& def, const Value& value, Diagnostics& diags, bool exact) {
  if (!def.fixed || (!exact && value == def.default_value)) return true;
  diags.report(kFixedValue, value.span(), def.name)
      .help("leave it out")
      .note(def.span, "its value is fixed here");
  return false;
}

void report_constraint(const Value& condition, Span span, const Subject& subject,
                       Diagnostics& diags) {
  diags.report(kConstraint, span, subject.text(), describe_condition(condition))
      .help("change the value")
      .note(condition.span(), "the constraint is here");
}

void report_missing_property(std::string_view owner, const PropertyDef& property, Span span,
                             Diagnostics& diags) {
  diags.report(kMissingProperty, span, owner, property.name)
      .help(fmt::format("give '{}' a value", property.name))
      .note(property.span, "it is required here");
}

}  // namespace mantus::tosca

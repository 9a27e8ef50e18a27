#include "compiler/resolve/flows.h"

#include <algorithm>

#include "compiler/support/diagnostics.h"
#include "compiler/types/function_types.h"
#include "compiler/types/signatures.h"
#include "compiler/value/edit.h"

namespace mantus::tosca {
namespace {

constexpr Error<std::string, std::string, std::string> kWrongSource{
    "wrong-type", "{} is of type {}, and reads a value of type {}"};
constexpr Error<std::string, Symbol, Symbol> kWrongResult{
    "wrong-type", "{} is of type '{}', which '{}' never gives"};
constexpr Error<Symbol, std::string, std::string> kWrongAttribute{
    "wrong-type", "output '{}' is of type {}, and goes into an attribute of type {}"};

// A collection type may hold itself.
constexpr int kDeepestEntry = 8;

bool flows(const Schema& from, const Schema& to, int depth) {
  if (from.type == nullptr || to.type == nullptr || from.type->is_invalid || to.type->is_invalid)
    return true;
  const Primitive a = from.type->primitive;
  const Primitive b = to.type->primitive;
  if (a != b) return a == Primitive::kInteger && b == Primitive::kFloat;
  if (a == Primitive::kNone) return from.type->is(*to.type) || to.type->is(*from.type);
  const Schema* given = entry_schema_of(from);
  const Schema* wanted = entry_schema_of(to);
  if (given != nullptr && wanted != nullptr && depth < kDeepestEntry)
    return flows(*given, *wanted, depth + 1);
  // Two files may each have a type for the same units.
  return !from.type->units.is_set() || !to.type->units.is_set() ||
         from.type->dimension == to.type->dimension || from.type->units == to.type->units;
}

void report_wrong_result(const Value& call, const Type& type, const Subject& subject,
                         Diagnostics& diags) {
  diags.report(kWrongResult, call.span(), subject.text(), type.name, call.function())
      .help("make the two types agree");
}

std::string type_name(const Schema& schema) {
  const Schema* entry = schema.entry;
  return entry != nullptr && entry->type != nullptr
             ? fmt::format("'{}' of {}", schema.type->name, type_name(*entry))
             : fmt::format("'{}'", schema.type->name);
}

}  // namespace

bool can_flow(const Schema& from, const Schema& to) { return flows(from, to, 0); }

bool check_flow(const Value& value, const Schema& wanted, const Subject& subject,
                const SchemaOf& schema_of, Diagnostics& diags) {
  if (!value.is_symbolic()) return true;
  bool fits = true;
  if (!value.is_call()) {
    const auto check_part = [&](const Value& step, const Value& part) {
      bool exists = true;
      const Schema* schema = step_schema(wanted, step, exists);
      fits &= check_flow(part, schema != nullptr ? *schema : Schema{}, {"a part of", subject.name},
                         schema_of, diags);
    };
    for (const Value& item : value.items()) check_part(Value::integer(0), item);
    for (const Entry& entry : value.entries()) check_part(entry.key, entry.value);
    return fits;
  }
  visit_calls(value,
              [&](const Value& call) { fits = fits && check_operands(call, schema_of, diags); });
  if (!fits || wanted.type == nullptr || wanted.type->is_invalid) return fits;
  if (const Schema* source = schema_of(value); source != nullptr && !can_flow(*source, wanted)) {
    diags.report(kWrongSource, value.span(), subject.text(), type_name(wanted), type_name(*source))
        .help("make the two types agree");
    return false;
  }
  if (may_give(value, wanted.type->primitive)) return true;
  report_wrong_result(value, *wanted.type, subject, diags);
  return false;
}

void check_output(const PropertyDef* output, const Schema* attribute, Span span,
                  Diagnostics& diags) {
  if (output == nullptr || attribute == nullptr || can_flow(output->schema, *attribute)) return;
  diags
      .report(kWrongAttribute, span, output->name, type_name(output->schema), type_name(*attribute))
      .help("make the two types agree");
}

void check_result(const Value& call, const Schema& wanted, const Subject& subject,
                  const Reader& reader) {
  const std::vector<const Type*> results = result_types(call, reader);
  const auto fits = [&](const Type* each) { return can_flow({each}, wanted); };
  if (!results.empty() && std::ranges::none_of(results, fits))
    report_wrong_result(call, *wanted.type, subject, reader.diags);
}

}  // namespace mantus::tosca

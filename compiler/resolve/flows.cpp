#include "compiler/resolve/flows.h"

#include "compiler/resolve/bind.h"
#include "compiler/support/diagnostics.h"
#include "compiler/types/function_types.h"
#include "compiler/value/edit.h"

namespace mantus::tosca {
namespace {

constexpr Error<std::string, std::string, std::string> kWrongSource{
    "wrong-type", "{} is of type {}, and reads a value of type {}"};
constexpr Error<std::string, Symbol, Symbol> kWrongResult{
    "wrong-type", "{} is of type '{}', which '{}' never gives"};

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

std::string type_name(const Schema& schema) {
  const Schema* entry = schema.entry;
  return entry != nullptr && entry->type != nullptr
             ? fmt::format("'{}' of {}", schema.type->name, type_name(*entry))
             : fmt::format("'{}'", schema.type->name);
}

}  // namespace

bool can_flow(const Schema& from, const Schema& to) { return flows(from, to, 0); }

bool check_flow(const Value& value, const Schema& wanted, const Subject& subject,
                const Topology& topology, Diagnostics& diags) {
  if (!value.is_symbolic()) return true;
  const SchemaOf schema_of = [&](const Value& call) { return schema_of_read(call, topology); };
  bool fits = true;
  visit_calls(value,
              [&](const Value& call) { fits = fits && check_operands(call, schema_of, diags); });
  if (!fits || !value.is_call() || wanted.type == nullptr || wanted.type->is_invalid) return fits;
  if (const Schema* source = schema_of(value); source != nullptr && !can_flow(*source, wanted)) {
    diags.report(kWrongSource, value.span(), subject.text(), type_name(wanted), type_name(*source))
        .help("make the two types agree");
    return false;
  }
  if (may_give(value, wanted.type->primitive)) return true;
  report_wrong_result(value, *wanted.type, subject, diags);
  return false;
}

void report_wrong_result(const Value& call, const Type& type, const Subject& subject,
                         Diagnostics& diags) {
  diags.report(kWrongResult, call.span(), subject.text(), type.name, call.function())
      .help("make the two types agree");
}

}  // namespace mantus::tosca

// Checks a value against its schema, and gives it the schema's types.
#pragma once

#include <string>
#include <string_view>

#include "compiler/model/types.h"
#include "compiler/types/reader.h"

namespace mantus::tosca {

/// What a value belongs to, for messages: "property 'port'".
struct Subject {
  std::string_view noun;
  Symbol name;
  bool secret = false;    ///< Its text is kept out of messages and excerpts.
  bool is_field = false;  ///< Of a data type.

  std::string text() const;
};

struct Conformer {
  enum class Mode : std::uint8_t {
    kStrict,   ///< A bent spelling is an error,
    kLenient,  ///< or gets a warning,
    kSilent,   ///< or is taken as it is meant: the value was computed, or is no part of a template.
  };
  Diagnostics& diags;
  Mode mode = Mode::kSilent;
  SourceManager* sources = nullptr;  ///< For concealing secrets.
  /// Even when lenient, a data type's field that is a string takes no number or boolean.
  bool exact_fields = false;

  static Conformer of(const Reader& reader);

  /// `4 GB` becomes a quantity, and a data type's defaults are filled in. Calls are passed over.
  /// Invalid after a report.
  Value conform(const Value& value, const Schema& schema, const Subject& subject) const;
};

/// The same, except that before TOSCA 2.0 a value that does not conform gets warnings and stays.
Value conform_kindly(const Value& value, const Schema& schema, const Subject& subject,
                     const Reader& reader);

/// Keeps each scalar of `value` out of excerpts.
void conceal_value(const Value& value, SourceManager& sources);

/// The schema of a list's or a map's entries, be it the definition's or its type's. May be null.
const Schema* entry_schema_of(const Schema& schema);

/// The schema of the part that one key or index leads to. `exists` says whether there can be one.
const Schema* step_schema(const Schema& schema, const Value& step, bool& exists);

/// Reports a value other than the one that `def` fixes. When `exact`, it may not even be repeated.
bool keeps_fixed_value(const PropertyDef& def, const Value& value, Diagnostics& diags,
                       bool exact = false);

void report_constraint(const Value& condition, Span span, const Subject& subject,
                       Diagnostics& diags);
void report_missing_property(std::string_view owner, const PropertyDef& property, Span span,
                             Diagnostics& diags);

}  // namespace mantus::tosca

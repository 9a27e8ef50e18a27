// The scalar types that a file of TOSCA 2.0 defines: section 9.1.2.2 of the standard.
#include <algorithm>

#include "compiler/support/diagnostics.h"
#include "compiler/types/conform.h"
#include "compiler/types/scalars.h"
#include "compiler/types/type_body.h"
#include "compiler/types/type_builder.h"
#include "compiler/value/edit.h"

namespace mantus::tosca {
namespace {

constexpr Error<Symbol, std::string_view> kBadScalarType{"bad-scalar-type", "scalar type '{}' {}"};

bool is_one(const Entry& entry) { return entry.value.as_number() == 1; }

class ScalarReader {
 public:
  ScalarReader(Type& type, const Value& body, const Reader& reader)
      : type_(type), body_(body), reader_(reader) {}

  void read() {
    const bool is_first = type_.dimension.empty();
    if (is_first) type_.dimension = type_.identity;
    read_number_type(is_first);
    type_.units = add_multipliers(type_.units, body_["units"]);
    type_.prefixes = add_multipliers(type_.prefixes, body_["prefixes"]);
    if (type_.is_invalid || (!is_first && !type_.units.is_set())) return;
    const auto ones = std::ranges::count_if(type_.units.entries(), is_one);
    const Value& canonical = body_["canonical_unit"];
    if (ones == 0) {
      refuse(type_.span, "needs a unit whose multiplier is 1", "add one under 'units'");
    } else if (type_.prefixes.is_set() && std::ranges::none_of(type_.prefixes.entries(), is_one)) {
      refuse(body_["prefixes"].span(), "needs a prefix whose multiplier is 1", "add '\"\": 1'");
    } else if (canonical.is_set() && !is_canonical(canonical.text())) {
      refuse(canonical.span(), "needs a canonical unit whose multiplier is 1", "name such a unit");
    } else if (canonical.is_set() && !is_first) {
      refuse(canonical.span(), "cannot change the canonical unit that it inherits", "remove it");
    } else if (ones > 1 && is_first && !canonical.is_set()) {
      refuse(type_.span, "has several units whose multiplier is 1",
             "choose one as 'canonical_unit'");
    }
  }

  void refuse(Span span, std::string_view fault, const char* advice) {
    reader_.diags.report(kBadScalarType, span, type_.name, fault).help(advice);
    type_.is_invalid = true;
  }

 private:
  void read_number_type(bool is_first) {
    const Value& name = body_["data_type"];
    const Type* number = reader_.type_named(TypeKind::kData, name);
    if (number == nullptr) return;
    if (number->primitive != Primitive::kInteger && number->primitive != Primitive::kFloat) {
      refuse(name.span(), "needs a number as its data type",
             "use integer, float or a type derived from one");
    } else if (!is_first &&
               (type_.number_type != nullptr ? !number->is(*type_.number_type)
                                             : number->primitive == Primitive::kInteger)) {
      refuse(name.span(), "cannot change the data type that it inherits", "remove 'data_type'");
    } else {
      type_.number_type = number;
    }
  }

  Value add_multipliers(const Value& inherited, const Value& own) {
    for (const Entry& entry : own.entries()) {
      const Value& before = inherited[entry.name()];
      if (!entry.key.is_string() || entry.key.text().find_first_of(" \t") != std::string::npos) {
        refuse(entry.key.span(), "needs a word as each unit and prefix", "write it without spaces");
      } else if (!entry.value.is_number()) {
        refuse(entry.value.span(), "needs a number as each multiplier", "write a number");
      } else if (before.is_set() && before != entry.value) {
        refuse(entry.value.span(), "cannot change a multiplier that it inherits",
               "remove this entry");
      } else if (type_.number_type != nullptr) {
        reader_.scope.builder->later(TypeBuilder::Stage::kDefaults, [entry,
                                                                     number = type_.number_type,
                                                                     reader = reader_] {
          Conformer::of(reader).conform(entry.value, {number}, {"the multiplier of", entry.name()});
        });
      }
    }
    return own.is_map() ? merge_maps(inherited, own) : inherited;
  }

  bool is_canonical(std::string_view name) const {
    return std::ranges::any_of(type_.units.entries(), [&](const Entry& unit) {
      if (!name.ends_with(unit.key.text())) return false;
      const std::string_view prefix = name.substr(0, name.size() - unit.key.text().size());
      return unit.value.as_number() * (prefix.empty() ? 1 : type_.prefixes[prefix].as_number()) ==
             1;
    });
  }

  Type& type_;
  const Value& body_;
  const Reader& reader_;
};

}  // namespace

void read_scalar_type(Type& type, const Value& body, const Reader& reader) {
  if (!reader.strict() || type.is_invalid) return;
  ScalarReader scalar(type, body, reader);
  if (type.primitive == Primitive::kScalar) {
    scalar.read();
    return;
  }
  for (const std::string_view key : {"units", "prefixes", "canonical_unit", "data_type"}) {
    if (!body[key].is_set()) continue;
    scalar.refuse(body[key].span(), "has to derive from 'scalar'", "add 'derived_from: scalar'");
    return;
  }
}

}  // namespace mantus::tosca

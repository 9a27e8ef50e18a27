#include "compiler/types/zeros.h"

#include "compiler/support/diagnostics.h"

namespace mantus::tosca {
namespace {

using Text = std::string_view;

constexpr Warning<std::string> kDecimal{"bent-value", "{} is read as a decimal number"};
constexpr Warning<std::string, Text> kLostZero{
    "bent-value", "{} has no type, so it is a number and may lose its {} zero"};

bool has_only(Text text, Text characters) {
  return text.find_first_not_of(characters) == Text::npos;
}

bool looks_octal(const Value& value) {
  return value.is(Value::Kind::kInteger) && value.as_integer() > 7 &&
         value.text().starts_with('0') && has_only(value.text(), "01234567");
}

}  // namespace

void warn_if_octal(const Value& value, const Subject& subject, Diagnostics& diags) {
  if (!looks_octal(value)) return;
  diags.report(kDecimal, value.span(), subject.text())
      .help("drop the leading zero, or write 0o in its place for an octal one");
}

void warn_of_lost_zeros(const Value& value, const Subject& subject, Diagnostics& diags) {
  const Text text = value.text();
  if (!value.is_number() || !value.span().known() || !has_only(text, "0123456789.")) return;
  if (looks_octal(value)) return warn_if_octal(value, subject, diags);
  const bool is_whole = value.is(Value::Kind::kInteger);
  if (is_whole ? text.size() > 1 && text.starts_with('0')
               : text.ends_with('0') && !text.ends_with(".0")) {
    diags.report(kLostZero, value.span(), subject.text(), is_whole ? "leading" : "last")
        .help("put it in quotes, or drop the zero");
  }
}

}  // namespace mantus::tosca

#include "compiler/lower/rulebook.h"
#include "compiler/support/diagnostics.h"
#include "compiler/yaml/fields.h"

namespace mantus {
namespace {

constexpr Error<std::string_view, std::string_view, std::string_view> kNeedsOne{
    "bad-rule", "{} needs either '{}' or '{}'"};

const Symbol kSubject{"R"};

void expect_one_of(const Value& map, std::string_view one, std::string_view other,
                   std::string_view what, Span span, Diagnostics& diags) {
  if (map[one].is_set() == map[other].is_set()) diags.report(kNeedsOne, span, what, one, other);
}

ReportRule::Wording compile_wording(const Value& body, const Declarations& names,
                                    Diagnostics& diags) {
  const auto message = [&](const Value& text) {
    return Formula(compile_text(text, Interpolation::kMessage, names, diags), names);
  };
  const bool is_error = body["error"].is_set();
  return {is_error, message(body[is_error ? "error" : "warning"]), message(body["help"]),
          Formula(compile_expression(body["at"], names, diags), names)};
}

ReportRule compile_report(const Value& body, Declarations names, Diagnostics& diags) {
  expect_keys(body, {"error", "warning", "when", "for_each", "help", "at"}, "a report", diags);
  expect_one_of(body, "error", "warning", "a report", body.span(), diags);
  ReportRule report;
  report.each = compile_loop(body["for_each"], names, diags);
  report.when = compile_guard(body["when"], names, diags);
  report.wording = {compile_wording, body, names, diags};
  return report;
}

std::vector<ReportRule> compile_reports(const Value& list, const Declarations& names,
                                        Diagnostics& diags) {
  std::vector<ReportRule> reports;
  for (const Value& report : expect_items(list, "'report'", diags))
    reports.push_back(compile_report(report, names, diags));
  return reports;
}

ResourceRule::Fields compile_fields(const Value& body, const Declarations& names,
                                    Diagnostics& diags) {
  return {compile_template(body["properties"], names, diags),
          compile_template(body["depends_on"], names, diags),
          compile_template(body["options"], names, diags)};
}

}  // namespace

ResourceRule compile_resource(const Entry& source, Declarations names, Diagnostics& diags) {
  const Value& body = source.value;
  expect_keys(body,
              {"type", "value", "when", "for_each", "key", "properties", "depends_on", "needed_by",
               "options", "always"},
              "a resource", diags);
  expect_one_of(body, "type", "value", "a resource", source.key.span(), diags);
  ResourceRule resource;
  resource.name = source.name();
  resource.span = source.key.span();
  resource.each = compile_loop(body["for_each"], names, diags);
  resource.when = compile_guard(body["when"], names, diags);
  resource.key = compile_template(body["key"], names, diags);
  resource.type = compile_template(body["type"], names, diags);
  resource.type.constant = resource.type.constant.interned();
  resource.value = compile_template(body["value"], names, diags);
  resource.needed_by = body["needed_by"].interned();
  resource.fields = {compile_fields, body, names, diags};
  return resource;
}

Rule compile_rule(const Entry& source, Declarations names, Diagnostics& diags) {
  const Value& body = source.value;
  expect_keys(body,
              {"for", "when", "existing", "replaces", "let", "resources", "attributes", "reads",
               "ignores", "report"},
              "a rule", diags);
  Rule rule;
  rule.name = source.name();
  rule.existing = expect_boolean(body["existing"], false, "'existing'", diags);
  for (const Value& name : expect_items(body["replaces"], "'replaces'", diags)) {
    rule.replaces.push_back(name.symbol());
  }
  names.add_variable(kSubject, Shape::entities(find_entity_type(body["for"], names, diags)));
  for (const Entry& let : expect_entries(body["let"], "'let'", diags)) {
    const Tree& tree = rule.lets.emplace_back(compile_definition(let.value, names, diags));
    names.add_variable(let.name(),
                       let.value.is_string() ? tree.formula.expression.shape() : Shape());
  }
  rule.when = compile_guard(body["when"], names, diags);
  for (const Entry& resource : expect_entries(body["resources"], "'resources'", diags)) {
    rule.resources.push_back(compile_resource(resource, names, diags));
  }
  for (const Entry& attribute : expect_entries(body["attributes"], "'attributes'", diags)) {
    rule.attributes.push_back(
        {attribute.name(), {compile_template, attribute.value, names, diags}});
  }
  for (const Value& read : expect_items(body["reads"], "'reads'", diags)) {
    rule.reads.emplace_back(compile_expression(read, names, diags), names);
  }
  if (expect_kind(body["ignores"], Value::Kind::kMap, "'ignores'", diags)) {
    rule.ignores = body["ignores"];
  }
  rule.reports = {compile_reports, body["report"], names, diags};
  return rule;
}

}  // namespace mantus

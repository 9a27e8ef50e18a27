#include "compiler/report/listing.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "compiler/aspect/inputs.h"
#include "compiler/aspect/sources.h"
#include "compiler/lower/target.h"
#include "compiler/model/types.h"
#include "compiler/project/project.h"
#include "compiler/report/columns.h"
#include "compiler/support/diagnostics_text.h"
#include "compiler/support/text.h"
#include "compiler/value/lists.h"

namespace mantus {
namespace {

using Text = std::string_view;

Value item(Text name, Text description, std::initializer_list<Entry> more = {}) {
  std::vector<Entry> entries = {{"name", Value::string(name)},
                                {"description", Value::string(trim(description))}};
  for (const Entry& entry : more) {
    if (entry.value.is_set()) entries.push_back(entry);
  }
  return Value::map(entries);
}

Value name_of(const Type* type) { return type != nullptr ? Value::string(type->name) : Value(); }

Value listed_input(const Entry& input, bool secret) {
  const Value& def = input.value;
  const bool required = !def["default"].is_set() && def["required"].text() != "false";
  return item(input.key.text(), def["description"].text(),
              {{"type", def["type"]},
               {"required", Value::boolean(required)},
               {"default", secret ? Value() : def["default"]}});
}

Value listed_property(const PropertyDef* def) {
  return item(def->name.text(), def->description,
              {{"type", name_of(def->schema.type)},
               {"required", Value::boolean(def->required && !def->default_value.is_set())},
               {"default", def->secret ? Value() : def->default_value}});
}

std::string first_sentence(const Value& description) {
  const std::string text = on_one_line(description.text());
  const std::size_t end = text.find(". ");
  return end == std::string::npos ? text : text.substr(0, end + 1);
}

std::string kind_of(const Value& part) {
  std::string text(part["type"].text());
  if (part["required"].is_true()) text += ", required";
  if (part["default"].is_set()) text += fmt::format(" = {}", part["default"]);
  return text;
}

std::string as_heading(Text key) {
  std::string text = replace_all(key, "_", " ");
  text[0] = to_upper(text[0]);
  return text;
}

}  // namespace

Value listed(const AspectSource& aspect) {
  const std::vector<Symbol> sensitive = sensitive_inputs(aspect.root);
  const auto input = [&](const Entry& entry) {
    return listed_input(
        entry, std::ranges::count(sensitive, entry.name()) != 0 || looks_secret(entry.key.text()));
  };
  const auto include = [](const AspectSource::Include& other) {
    return item(other.aspect.text(), "");
  };
  const auto action = [](const Entry& entry) {
    return item(entry.key.text(), entry.value["description"].text(),
                {{"type", entry.value["type"]}});
  };
  const auto check = [](const Entry& entry) {
    const Value& description = entry.value["description"];
    return item(entry.key.text(),
                (description.is_set() ? description : entry.value["message"]).text());
  };
  return item(aspect.name.text(), aspect.root["description"].text(),
              {{"file", Value::string(aspect.path)},
               {"inputs", list_from(aspect.root["inputs"].entries(), input)},
               {"includes", list_from(aspect.includes, include)},
               {"actions", list_from(aspect.root["actions"].entries(), action)},
               {"checks", list_from(aspect.root["checks"].entries(), check)}});
}

Value listed(const Type& type) {
  const auto attribute = [](const PropertyDef* def) {
    return item(def->name.text(), def->description, {{"type", name_of(def->schema.type)}});
  };
  const auto capability = [](const CapabilityDef* def) {
    return item(def->name.text(), "", {{"type", name_of(def->type)}});
  };
  const auto requirement = [](const RequirementDef* def) {
    return item(def->name.text(), "",
                {{"type", name_of(def->node != nullptr ? def->node : def->capability)},
                 {"required", Value::boolean(def->occurrences.least > 0)}});
  };
  return item(type.name.text(), type.description,
              {{"derived_from", name_of(type.parent)},
               {"properties", list_from(type.properties, listed_property)},
               {"attributes", list_from(type.attributes, attribute)},
               {"capabilities", list_from(type.capabilities, capability)},
               {"requirements", list_from(type.requirements, requirement)}});
}

Value listed(const Target& target) {
  return item(target.name, target.summary,
              {{"provider", Value::string(target.provider)},
               {"alias", target.alias.empty() ? Value() : Value::string(target.alias)}});
}

Value listed(const Layer& stage) {
  std::vector<Text> names;
  for (const Value& aspect : stage.aspects) names.push_back(aspect.text());
  const std::string adds = names.empty() ? "" : fmt::format("Adds {}.", fmt::join(names, ", "));
  const auto named = [](const Value& name) { return item(name.text(), ""); };
  return item(
      stage.stage.text(), stage.description.empty() ? adds : stage.description,
      {{"aspects", list_from(stage.aspects, named)}, {"targets", list_from(stage.targets, named)}});
}

std::string listing_as_text(std::span<const Value> items) {
  std::vector<Row> rows;
  for (const Value& one : items) {
    rows.push_back({std::string(one["name"].text()), first_sentence(one["description"])});
    for (const Value& input : one["inputs"].items()) {
      rows.push_back({"", fmt::format("  {}: {}", input["name"].text(), kind_of(input))});
    }
  }
  return in_columns(rows);
}

std::string item_as_text(const Value& one) {
  std::vector<Row> facts;
  std::string lists;
  for (const Entry& entry : one.entries().subspan(2)) {
    const std::string heading = as_heading(entry.key.text());
    if (!entry.value.is_list()) facts.push_back({heading + ":", std::string(entry.value.text())});
    std::vector<Row> rows;
    for (const Value& part : entry.value.items()) {
      rows.push_back({std::string(part["name"].text()), kind_of(part),
                      std::string(part["description"].text())});
    }
    lists += titled(heading, rows);
  }
  std::string text = on_one_line(one["name"].text()) + '\n';
  for (const Text line : split(one["description"].text(), "\n")) {
    if (!line.empty()) text += fmt::format("  {}\n", on_one_line(line));
  }
  return text + in_columns(facts) + lists;
}

}  // namespace mantus

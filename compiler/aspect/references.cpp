#include "compiler/aspect/references.h"

#include <algorithm>

#include "compiler/aspect/keys.h"
#include "compiler/value/edit.h"
#include "compiler/value/lists.h"

namespace mantus {
namespace {

bool is_created(std::string_view text, std::span<const Creator> creators) {
  constexpr std::string_view kPrefix = "created.";
  if (!text.starts_with(kPrefix)) return false;
  text.remove_prefix(kPrefix.size());
  text = text.substr(0, text.find('.'));
  return std::ranges::any_of(creators, [&](const Creator& each) { return each.action == text; });
}

void add_names(const Value& given, std::vector<Symbol>& names) {
  for (const Value& each : one_or_many(given)) {
    if (each.is_string()) names.push_back(each.symbol());
  }
}

bool is_keyword(std::string_view name) {
  return name == "SELF" || name == "HOST" || name == "SOURCE" || name == "TARGET";
}

void add_names_read(const Value& value, std::vector<Symbol>& names) {
  for (const Value& item : value.items()) add_names_read(item, names);
  for (const Entry& entry : value.entries()) {
    const bool reads = entry.name() == "get_attribute" || entry.name() == "get_property";
    const std::span<const Value> path = entry.value.items();
    if (reads && !path.empty() && !is_keyword(path.front().text())) add_names(path.front(), names);
    add_names_read(entry.value, names);
  }
}

}  // namespace

Value with_created_as_expressions(const Value& arguments, std::span<const Creator> creators) {
  if (arguments.is_string() && is_created(arguments.text(), creators))
    return Value::map({{tml::kSelCur, arguments}}).at(arguments.span());
  const auto rewrite = [&](const Value& part) {
    return with_created_as_expressions(part, creators);
  };
  if (arguments.is_list()) return map_children(arguments, rewrite);
  if (!arguments.is_map()) return arguments;
  std::vector<Entry> entries(arguments.entries().begin(), arguments.entries().end());
  for (Entry& entry : entries) {
    const Symbol key = entry.name();
    if (key != tml::kSelCur && key != tml::kSelect && key != "for_each")
      entry.value = rewrite(entry.value);
  }
  return Value::map(entries).at(arguments.span());
}

std::vector<Symbol> nodes_named_in(const Value& arguments) {
  std::vector<Symbol> names;
  add_names_read(arguments, names);
  for (const std::string_view key : {"node", "from", "to", "targets"})
    add_names(arguments[key], names);
  for (const Value& requirement : arguments[tml::kRequirements].items()) {
    for (const Entry& entry : requirement.entries())
      add_names(node_of_assignment(entry.value), names);
  }
  return names;
}

}  // namespace mantus

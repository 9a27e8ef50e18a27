#include "backends/occi/categories.h"

#include <algorithm>

#include "compiler/support/text.h"
#include "compiler/value/lists.h"

namespace mantus::occi {
namespace {

Value list_of(const std::set<Symbol>& ids) { return ids.empty() ? Value() : string_list(ids); }

Value definition_of(const Category& category) {
  const std::string_view id = category.id.text();
  const std::string_view term = id.substr(id.rfind('#') + 1);
  const Value base = category.base.empty() ? Value() : Value::string(category.base);
  const bool is_kind = category.of == Class::kOfKind;
  std::vector<Entry> attributes;
  for (const auto& [name, type] : category.attributes) {
    attributes.emplace_back(name, map_of_set({{"type", description_of(type)},
                                              {"mutable", Value::boolean(true)},
                                              {"required", Value::boolean(false)}}));
  }
  return map_of_set(
      {{"term", Value::string(term)},
       {"scheme", Value::string(id.substr(0, id.size() - term.size()))},
       {"title", description_of(category.title)},
       {"parent", is_kind ? base : Value()},
       {"depends", !is_kind && base.is_set() ? Value::list({base}) : Value()},
       {"applies", list_of(category.applies)},
       {"attributes", attributes.empty() ? Value() : Value::map(attributes)},
       {"actions", list_of(category.actions)},
       {"location", category.of == Class::kOfAction
                        ? Value()
                        : Value::string(fmt::format("{}/{}/", is_kind ? "" : "/mixins", term))}});
}

}  // namespace

void Category::declare(Symbol attribute, const Value& value) {
  const std::string_view type = value.is_call()                   ? ""
                                : value.is_number()               ? "number"
                                : value.is(Value::Kind::kBoolean) ? "boolean"
                                : value.is_list()                 ? "array"
                                : value.is_map()                  ? "object"
                                                                  : "string";
  std::string_view& known = attributes.emplace(attribute, type).first->second;
  if (known != type) known = "";
}

Category& Categories::own(Class of, std::string_view family, Symbol name, Span span) {
  Category*& known = by_name_[{family, name}];
  if (known != nullptr) return *known;
  std::string term = term_for(name);
  // A kind's term is also its collection's path, which the standard's kinds have too.
  if (of == Class::kOfKind && standard_kind(Symbol(term)) != term) term.insert(0, "tosca_");
  const std::string id = fmt::format("urn:mantus:occi:{}#{}", family, term);
  ids_.claim(id, name, {span});
  known = &foreign(of, Symbol(id));
  known->title = name.text();
  return *known;
}

Category& Categories::foreign(Class of, Symbol id) {
  const auto [place, is_new] = by_id_.try_emplace(id);
  if (is_new) place->second = {.of = of, .id = id};
  return place->second;
}

bool Categories::absorb(Categories& other) {
  by_id_.merge(other.by_id_);
  return std::ranges::all_of(other.by_id_, [this](const auto& left) {
    return by_id_.at(left.first).title == left.second.title;
  });
}

Value Categories::as_map() const {
  const auto all = [&](Class of) {
    std::vector<Value> definitions;
    for (const auto& [id, category] : by_id_) {
      if (category.of == of) definitions.push_back(definition_of(category));
    }
    return Value::list(definitions);
  };
  return Value::map({{"kinds", all(Class::kOfKind)},
                     {"mixins", all(Class::kOfMixin)},
                     {"actions", all(Class::kOfAction)}});
}

std::string term_for(Symbol name) {
  const std::string term = to_lower(snake_id(name));
  return is_letter(term.front()) ? term : 'x' + term;
}

Symbol standard_kind(Symbol term) {
  for (const std::string_view own :
       {"compute", "network", "storage", "networkinterface", "storagelink"}) {
    if (term == own)
      return Symbol(fmt::format("http://schemas.ogf.org/occi/infrastructure#{}", own));
  }
  if (term == "component") return Symbol("http://schemas.ogf.org/occi/platform#component");
  return term == "link" ? Symbol("http://schemas.ogf.org/occi/core#link") : term;
}

}  // namespace mantus::occi

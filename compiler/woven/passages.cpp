#include "compiler/woven/passages.h"

#include <algorithm>

#include "compiler/support/diagnostics.h"
#include "compiler/value/edit.h"

namespace mantus {
namespace {

constexpr Warning<Symbol, Symbol> kLeftOut{
    "woven-part-left-out", "'{}' is only in the woven file's journal, since node '{}' is gone"};

// The first scalar that `fits`, among the values at any depth. `leads` says whether it stands where
// a node's name does: first in a list, or as a `target`.
template <typename Fits>
const Value* find_scalar(const Value& tree, bool leads, const Fits& fits) {
  if (tree.is_scalar()) return fits(tree, leads) ? &tree : nullptr;
  for (const Value& item : tree.items()) {
    if (const Value* found = find_scalar(item, &item == tree.items().data(), fits)) return found;
  }
  for (const Entry& each : tree.entries()) {
    if (each.name() == "on_success" || each.name() == "on_failure") continue;
    if (const Value* found = find_scalar(each.value, each.name() == "target", fits)) return found;
  }
  return nullptr;
}

template <typename Change>
Value with_changed(const Value& body, std::string_view key, const Change& change) {
  return body[key].is_set() ? with_entry(body, {key, change(body[key])}) : body;
}

}  // namespace

Passages::Passages(const Topology& topology, Spelling& spelling, TypeWriter& types,
                   Diagnostics& diags)
    : topology_(topology),
      spelling_(spelling),
      types_(types),
      diags_(diags),
      service_(spelling.source().service_template) {}

bool Passages::is_whole(const Value& part, const Value& key) {
  const Value* lost = find_scalar(part, false, [&](const Value& name, bool leads) {
    return leads && topology_.find_node(name.symbol()) == nullptr &&
           service_["node_templates"].find(name.symbol()) != nullptr;
  });
  if (lost == nullptr) return true;
  diags_.report(kLeftOut, lost->span(), key.symbol(), lost->symbol())
      .help("give the source to the tools that need this part");
  return false;
}

// `body[key]`, or `body` in the short notation, may name a type.
Value Passages::with_type(const Value& body, std::string_view key, TypeKind kind) {
  const auto rename = [&](const Value& name) {
    const Type* type =
        name.is_string() ? spelling_.file_of(name.span()).find(kind, name.symbol()) : nullptr;
    return type != nullptr ? types_.use(type) : name;
  };
  return body.is_map() ? with_changed(body, key, rename) : rename(body);
}

Value Passages::schema(const Value& written) {
  Value body = with_type(written, "type", TypeKind::kData);
  for (const std::string_view key : {"key_schema", "entry_schema"})
    body = with_changed(body, key, [this](const Value& part) { return schema(part); });
  return body;
}

Value Passages::substitution_mappings() {
  const Entry* mappings = service_.find(Symbol("substitution_mappings"));
  if (mappings == nullptr || !is_whole(mappings->value, mappings->key)) return {};
  for (const Entry& workflow : service_["workflows"].entries()) {
    const auto names_it = [&](const Value& name, bool) { return name == workflow.key; };
    if (find_scalar(mappings->value["interfaces"], false, names_it) != nullptr &&
        !is_whole(workflow.value, mappings->key))
      return {};
  }
  return spelling_.unread(with_type(mappings->value, "node_type", TypeKind::kNode));
}

// One may run another, so they stay or go together.
Value Passages::workflows() {
  const Entry* all = service_.find(Symbol("workflows"));
  if (all == nullptr || !is_whole(all->value, all->key)) return {};
  const auto parameters = [this](const Value& section) {
    return map_children(section,
                        [this](const Value& each) { return each.is_map() ? schema(each) : each; });
  };
  return spelling_.unread(map_children(all->value, [&](const Value& workflow) {
    return with_changed(with_changed(workflow, "inputs", parameters), "outputs", parameters);
  }));
}

bool Passages::mention(Symbol input) const {
  const auto names_it = [&](const Value& name, bool) { return input == name.text(); };
  const auto in_assignment = [&](const OpenRequirement& open) {
    return find_scalar(open.assignment, false, names_it) != nullptr;
  };
  return find_scalar(service_["substitution_mappings"], false, names_it) != nullptr ||
         find_scalar(service_["workflows"], false, names_it) != nullptr ||
         std::ranges::any_of(topology_.open_requirements, in_assignment);
}

Value Passages::node_filter(const Node& node) {
  if (!node.select) return {};
  return spelling_.unread(service_["node_templates"][node.name]["node_filter"]);
}

Value Passages::assignment(const OpenRequirement& open) {
  Value body = open.assignment;
  // An aspect or a library may be of the other generation, whose filters would not do here.
  if (body.is_map() && spelling_.is_2_0() != (spelling_.version_at(body.span()) == Dialect::k20)) {
    for (const char* key :
         {"node_filter", "occurrences", "allocation", "count", "directives", "optional"})
      body = without_key(body, Symbol(key));
  }
  const Value& node = body.is_map() ? body["node"] : body;
  if (topology_.find_node(node.symbol()) == nullptr)
    body = with_type(body, "node", TypeKind::kNode);
  if (!body.is_map()) return body;
  body = with_changed(body, "relationship", [this](const Value& written) {
    const Value& shared = service_["relationship_templates"][written.text()];
    return with_type(shared.is_set() ? shared : written, "type", TypeKind::kRelationship);
  });
  return spelling_.unread(with_type(body, "capability", TypeKind::kCapability));
}

Value Passages::signature(const Value& written) {
  const auto one = [this](const Value& each) { return schema(each); };
  const auto all = [&](const Value& list) { return map_children(list, one); };
  const auto file = [this](const Value& each) {
    return each.is_map() ? with_type(each, "type", TypeKind::kArtifact) : each;
  };
  Value body = with_changed(written, "result", one);
  body = with_changed(with_changed(body, "arguments", all), "optional_arguments", all);
  return with_changed(body, "implementation", [&](const Value& implementation) {
    return with_changed(with_changed(file(implementation), "primary", file), "dependencies",
                        [&](const Value& list) { return map_children(list, file); });
  });
}

Value Passages::functions() {
  MapBuilder out;
  for (const auto& [name, definition] : spelling_.functions()) {
    out.value_of(name, with_changed(spelling_.without_secrets(definition), "signatures",
                                    [this](const Value& list) {
                                      return map_children(list, [this](const Value& each) {
                                        return signature(each);
                                      });
                                    }));
  }
  return out.build();
}

}  // namespace mantus

#include "compiler/lower/lowering.h"

#include "compiler/model/fold.h"
#include "compiler/support/diagnostics.h"
#include "compiler/support/files.h"

#include <algorithm>

namespace mantus {
namespace {

constexpr Error<Symbol> kNameTaken{"name-collision", "two resources would be named '{}'"};
constexpr Error<std::string_view, std::string_view> kBadFile{"bad-output-file",
                                                             "output file '{}' {}"};

bool are_one_shared_resource(const Node& a, const Node& b) {
  const auto agree = [](const Assignment& x, const Assignment& y) {
    return x.capability == y.capability && x.name == y.name && x.value == y.value;
  };
  return a.origin.via == nullptr && b.origin.via == nullptr && a.type == b.type &&
         std::ranges::equal(a.properties, b.properties, agree);
}

}  // namespace

Lowering::Lowering(const Topology& graph, const Target& for_target, const LowerOptions& chosen,
                   Files& all_files, Diagnostics& reports)
    : source(graph),
      target(for_target),
      options(chosen),
      files(all_files),
      diags(reports),
      ids_(graph, reports) {
  stack.graph.description = source.description;
  stack.graph.span = source.span;
  stack.graph.inputs = source.inputs;
}

Value Lowering::read(const Entity& entity, Symbol capability, Symbol property) const {
  return fold(entity.use(capability, property), source, diags);
}

Value Lowering::decided(const Entity& entity, Symbol capability, Symbol property) const {
  const Value& written = entity.use(capability, property);
  const Value value = decide(written, source, diags);
  if (!value.is_symbolic()) return value;
  report_undecided(value, written.span(), fmt::format("'{}' of '{}'", property, entity.name),
                   diags);
  return Value::invalid();
}

Node* Lowering::add_resource(Symbol name, Symbol type, std::span<const Entry> properties,
                             const Entity* owner) {
  Node resource;
  resource.name = name;
  resource.type = native::type(type);
  if (owner != nullptr) {
    if (owner != last_owner_) {
      const Edge* edge = owner->as_edge();
      const Entity& subject = edge != nullptr ? source[edge->from] : *owner;
      last_step_ = add_step(owner->origin.via, Step::Kind::kMapping, subject.name,
                            subject.type->name, owner->origin.span);
      last_owner_ = owner;
    }
    resource.origin = {owner->origin.span, last_step_};
  }
  if (const Node* taken = stack.graph.find_node(name)) {
    const bool is_ours = owner == nullptr;
    diags.report(kNameTaken, (is_ours ? taken : &resource)->origin.span, name)
        .note((is_ours ? &resource : taken)->origin.span, "the other one comes from here")
        .help("rename a node, or give it another id with the metadata key 'mantus.id'");
    return nullptr;
  }
  resource.properties.reserve(properties.size());
  for (const Entry& field : properties) {
    resource.properties.push_back({{}, field.name(), field.value});
  }
  return &stack.graph.add_node(std::move(resource));
}

void Lowering::add_file(std::string_view path, std::string text, Span span) {
  const std::string plain = join_path(".", path);
  if (leaves_folder(plain) || plain == ".") {
    diags.report(kBadFile, span, path, "would lie outside the target's folder");
    return;
  }
  const auto [place, is_new] = file_places_.emplace(Symbol(plain), stack.files.size());
  if (is_new) {
    stack.files.push_back({plain, std::move(text)});
  } else if (stack.files[place->second].text != text) {
    diags.report(kBadFile, span, path, "is written twice, with different contents");
  }
}

bool Lowering::absorb(Lowering& other) {
  Topology& theirs = other.stack.graph;
  for (std::uint32_t index = 0; index < theirs.node_slots(); ++index) {
    Node& resource = theirs[NodeId{index}];
    const Node* ours = stack.graph.find_node(resource.name);
    if (ours != nullptr && !are_one_shared_resource(*ours, resource)) return false;
    if (ours == nullptr) stack.graph.add_node(std::move(resource));
  }
  for (const Input& parameter : theirs.inputs) {
    const Input* ours = stack.graph.inputs.find(parameter.name);
    if (ours == nullptr) ours = &stack.graph.inputs.add(parameter);
    if (ours->value != parameter.value || ours->sensitive != parameter.sensitive ||
        ours->definition.schema.type != parameter.definition.schema.type ||
        ours->definition.schema.validations != parameter.definition.schema.validations ||
        ours->definition.description != parameter.definition.description)
      return false;
  }
  for (OutputFile& file : other.stack.files) add_file(file.path, std::move(file.text), {});
  return true;
}

Value tags_of(const Entity& entity) {
  std::vector<Entry> tags;
  for (const Entry& entry : entity.metadata.entries()) {
    if (entry.key.text().starts_with("mantus.") || !entry.value.is_present()) continue;
    const Value& value = entry.value;
    if (value.is_call() || value.is_string()) {
      tags.push_back(entry);
    } else {
      tags.emplace_back(entry.key, Value::string(value.is_scalar() ? std::string(value.text())
                                                                   : describe(value)));
    }
  }
  return tags.empty() ? Value() : Value::map(tags);
}

}  // namespace mantus

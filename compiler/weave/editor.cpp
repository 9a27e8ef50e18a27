#include "compiler/weave/editor.h"

#include <algorithm>

#include "compiler/aspect/keys.h"
#include "compiler/lower/stack.h"
#include "compiler/model/calls.h"
#include "compiler/support/diagnostics.h"
#include "compiler/value/edit.h"
#include "compiler/value/lists.h"

namespace mantus {
namespace {

constexpr Error<Symbol> kBadCall{"bad-native-call", "'{}' does not take these arguments"};
constexpr Error<Symbol> kNotAField{"action-not-native",
                                   "a target's own resource has no '{}' section"};

struct CallForm {
  Symbol function;
  std::size_t least;
  std::size_t most;
  bool starts_with_name;
};

const CallForm* find_call_form(const Value& value) {
  constexpr std::size_t kAny = 1000;
  static const CallForm forms[] = {
      {native::kRef, 1, 1, true},        {native::kAttr, 2, kAny, true},
      {native::kFn, 1, kAny, true},      {native::kRaw, 1, 1, true},
      {calls::kGetInput, 1, kAny, true}, {calls::kConcat, 1, kAny, false},
      {calls::kJoin, 2, 2, false}};
  if (value.entries().size() != 1) return nullptr;
  const auto* const form = std::ranges::find(forms, value.entries()[0].name(), &CallForm::function);
  return form != std::end(forms) ? form : nullptr;
}

Value read_native(const Value& value, Diagnostics& diags);

Value read_native_call(const CallForm& form, const Value& written, Diagnostics& diags) {
  const Value& given = written.entries().front().value;
  std::vector<Value> arguments;
  for (const Value& each : one_or_many(given)) {
    const bool is_name = form.starts_with_name && arguments.empty() && each.members().size() == 1;
    arguments.push_back(is_name ? Value::string(each.members()[0]->name)
                                : read_native(each, diags));
  }
  if (arguments.size() < form.least || arguments.size() > form.most ||
      (form.starts_with_name && !arguments.front().is_string())) {
    diags.report(kBadCall, written.span(), form.function)
        .help("as in { ref: RESOURCE } or { attr: [RESOURCE, ATTRIBUTE] }");
    return Value::invalid();
  }
  return Value::call(form.function, arguments).at(written.span());
}

Value read_native(const Value& value, Diagnostics& diags) {
  if (value.is_entities()) {
    std::vector<Value> references;
    for (const Entity* member : value.members()) references.push_back(native::ref(member->name));
    return references.size() == 1 ? references.front() : Value::list(references);
  }
  if (const CallForm* form = find_call_form(value)) return read_native_call(*form, value, diags);
  if (value.is_call()) return value;
  return map_children(value, [&](const Value& child) { return read_native(child, diags); });
}

}  // namespace

Editor::Editor(const Aspect& aspect, Topology& topology, Diagnostics& diags)
    : aspect_(aspect), topology_(topology), diags_(diags) {
  if (aspect.phase == Phase::kTosca) tosca_.emplace(topology, *aspect.document, diags);
}

const Node* Editor::add_node(Symbol name, const Type& type, const Value& body,
                             const Origin& origin) {
  if (tosca_) return tosca_->add_node(name, body, origin);
  Node node;
  node.name = name;
  node.type = &type;
  node.origin = origin;
  const auto assign = [&](Symbol capability, const Value& fields) {
    for (const Entry& field : fields.entries())
      node.assign({capability, field.name(), read_native(field.value, diags_), origin.via});
  };
  for (const Entry& section : body.entries()) {
    if (section.name() == tml::kProperties) {
      assign({}, section.value);
    } else if (section.name() == tml::kCapabilities) {
      for (const Entry& each : section.value.entries()) assign(each.name(), properties_in(each));
    } else if (section.name() != tml::kType) {
      diags_.report(kNotAField, section.key.span(), section.name())
          .help("its fields go under 'properties'");
    }
  }
  return &topology_.add_node(std::move(node));
}

Value Editor::read_property(const Node& node, Symbol capability, const Entry& property) {
  if (!tosca_) return read_native(property.value, diags_);
  return tosca_->read_property(node, capability, property.name(), property.key.span(),
                               property.value);
}

Value Editor::read_value(const Value& value, const Node& self) {
  return tosca_ ? tosca_->read_value(value, &self) : read_native(value, diags_);
}

void Editor::add_input(Symbol name, const Value& body, const Origin& origin) {
  if (tosca_) {
    tosca_->add_input(name, body, origin);
  } else {
    GraphEditor(topology_, *aspect_.document, diags_).add_input(name, body, origin);
  }
}

void Editor::add_output(Symbol name, const Value& body, const Origin& origin) {
  if (tosca_) {
    tosca_->add_output(name, body, origin);
  } else {
    topology_.outputs.add(
        {name, origin, body["description"].text(), read_native(body["value"], diags_)});
  }
}

}  // namespace mantus

#include "backends/printing.h"

#include <algorithm>

#include "backends/in_parallel.h"
#include "compiler/lower/names.h"
#include "compiler/model/fetch_ahead.h"
#include "compiler/model/name_order.h"
#include "compiler/support/arena.h"
#include "compiler/support/diagnostics.h"
#include "compiler/support/text.h"
#include "compiler/yaml/print.h"

namespace mantus {
namespace {

constexpr Error<Symbol, Symbol, std::string_view> kCollision{
    "name-collision", "'{}' and '{}' would both have the id '{}'"};

bool is_alphanumeric(char c) { return is_letter(c) || is_digit(c); }

/// Letters beyond ASCII cannot stand in an id, so a digest keeps such names apart.
std::string with_digest(std::string id, Symbol name, std::string_view separator) {
  if (std::ranges::any_of(name.text(), [](char c) { return static_cast<signed char>(c) < 0; })) {
    id.append(separator).append(digest(name.text()));
  }
  return id;
}

}  // namespace

std::vector<const Node*> in_print_order(const Topology& graph) {
  return sorted_by_name(graph.nodes());
}

std::vector<const Output*> outputs_of(const Stack& stack) {
  std::vector<const Output*> outputs;
  for (const Output& output : stack.graph.outputs) outputs.push_back(&output);
  std::ranges::sort(outputs, {}, &Output::name);
  return outputs;
}

std::string_view IdSpace::claim(std::string_view id, Symbol name, const Origin& origin) {
  const auto [place, is_new] = owners_.try_emplace(arena_text(id), Owner{name, origin.span});
  const Owner& owner = place->second;
  // Two nodes' resources tend to collide in pairs, and one report tells all.
  if (!is_new && reported_.emplace(owner.span, origin.span).second) {
    diags_.report(kCollision, origin.span, owner.name, name, id)
        .note(owner.span, fmt::format("'{}' comes from here", owner.name))
        .help("rename one, or give a node another id with the metadata key 'mantus.id'");
  }
  return place->first;
}

std::string snake_id(Symbol name) {
  std::string id(name.text());
  std::ranges::replace_if(
      id, [](char c) { return !is_alphanumeric(c) && c != '-'; }, '_');
  if (id.empty() || is_digit(id.front()) || id.front() == '-') id.insert(0, "_");
  return with_digest(std::move(id), name, "_");
}

std::string camel_id(Symbol name) {
  // Each `x` takes a separator's place, so the id is never longer than the name.
  std::string id(name.text());
  std::size_t size = 0;
  bool starts_word = true;
  for (const char c : name.text()) {
    if (is_alphanumeric(c)) {
      // `web1.2` and `web.12` have to stay apart.
      if (starts_word && is_digit(c) && size > 0 && is_digit(id[size - 1])) id[size++] = 'x';
      id[size++] = starts_word ? to_upper(c) : c;
    }
    starts_word = !is_alphanumeric(c);
  }
  id.resize(size);
  return id.empty() ? "X" + digest(name.text()) : with_digest(std::move(id), name, "");
}

void append_banner(std::string& out) {
  out += "# Written by Mantus. To change it, edit the TOSCA template and build again.\n";
}

void append_source_comment(std::string& out, const Node& resource, const Node* previous,
                           std::size_t indent) {
  const Step* step = resource.origin.via;
  const Step* before = previous != nullptr ? previous->origin.via : nullptr;
  if (step == nullptr || (before != nullptr && before->subject == step->subject)) return;
  thread_local std::string text;
  text.clear();
  if (step->kind == Step::Kind::kMapping) {
    text.append(step->subject.text()).append(" (").append(step->detail.text()).append(")");
    step = step->previous;
  }
  if (step != nullptr && step->kind == Step::Kind::kAction) {
    text.append(text.empty() ? "Woven" : ", woven").append(" by ").append(step->subject.text());
  } else if (step != nullptr && step->kind == Step::Kind::kImplied) {
    text += ", implied";
  }
  append_comment(out, text, indent);
}

void append_resources(std::string& out, std::span<const Node* const> resources, std::size_t indent,
                      Diagnostics& diags,
                      const std::function<void(std::string&, const Node&, Diagnostics&)>& print) {
  append_in_parallel(
      out, resources.size(), diags, [&](std::string& text, std::size_t i, Diagnostics& reports) {
        fetch_ahead(resources, i);
        if (i != 0) text += '\n';
        append_source_comment(text, *resources[i], i != 0 ? resources[i - 1] : nullptr, indent);
        print(text, *resources[i], reports);
      });
}

Value fields_of(const Node& resource, Symbol capability) {
  thread_local std::vector<Entry> fields;
  fields.clear();
  for (const Assignment& field : resource.properties) {
    if (field.capability == capability && field.value.is_set()) {
      fields.emplace_back(field.name, field.value);
    }
  }
  return fields.empty() ? Value() : Value::map(fields);
}

Value map_of_set(std::initializer_list<Entry> entries) {
  thread_local std::vector<Entry> kept;
  kept.clear();
  std::ranges::copy_if(entries, std::back_inserter(kept), &Value::is_set, &Entry::value);
  return kept.empty() ? Value() : Value::map(kept);
}

Value description_of(std::string_view text) {
  return trim(text).empty() ? Value() : Value::string(trim(text));
}

}  // namespace mantus

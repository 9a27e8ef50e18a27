#include "compiler/woven/scrub.h"

#include <algorithm>
#include <map>
#include <utility>

#include "compiler/aspect/inputs.h"
#include "compiler/model/pattern.h"
#include "compiler/model/topology.h"
#include "compiler/support/text.h"
#include "compiler/types/call_syntax.h"
#include "compiler/value/edit.h"
#include "compiler/value/secret.h"
#include "compiler/value/secret_entry.h"
#include "compiler/value/stand_in.h"

namespace mantus {
namespace {

const Symbol kInputs{"inputs"};
const Symbol kProperties{"properties"};
const Symbol kDefault{"default"};
const Symbol kValue{"value"};
const Symbol kRequired{"required"};
const Symbol kAttributes{"attributes"};
const Symbol kCredential{"credential"};
const Symbol kMetadata{"metadata"};
const Symbol kEqual{"equal"};
const Symbol kAnchors{"dsl_definitions"};
const Symbol kActions{"actions"};
const Symbol kArguments{"args"};

bool is_constant(const Value& value) {
  return value.is_scalar() || (value.is_list() && std::ranges::all_of(value.items(), is_constant));
}

bool joins_texts(const Entry& call) {
  const std::string_view function =
      call.key.text().substr(call.key.text().starts_with('$') ? 1 : 0);
  return tosca::is_text_function(function);
}

// A text or a number, a function that joins texts, or an expression that is one text in quotes.
bool is_written_text(const Value& value) {
  if (value.entries().size() != 1)
    return value.is_number() || (value.is_string() && !value.text().empty());
  const Entry& call = value.entries().front();
  if (call.name() == "sel_cur")
    return pattern_finds(R"(^\s*('[^']+'|"[^"]+")\s*$)", call.value.text());
  return joins_texts(call) && is_constant(call.value);
}

bool opens_values(Symbol key) {
  return key == kProperties || key == kInputs || key == kAttributes || key == kCredential;
}

// The text that an assignment, a definition or a filter gives for a secret, or null. A function
// counts as a whole, so that what takes its place is still a text.
const Value* named_secret(const Entry& entry, const Value& map) {
  if (!holds_secret(entry, map) &&
      !equal_ignoring_case(entry.value[kMetadata]["sensitive"].text(), "true"))
    return nullptr;
  const Value* written = &entry.value;
  for (const Symbol key : {kEqual, kValue, kDefault}) {
    if (entry.value[key].is_set()) written = &entry.value[key];
  }
  return is_written_text(*written) && written->span().known() ? written : nullptr;
}

// Whether it is TOSCA 2.0's read of a property or attribute that is named like a secret.
bool reads_secret(const Value& operand) {
  if (operand.entries().size() != 1) return false;
  const Entry& call = operand.entries().front();
  const std::span<const Value> path = call.value.items();
  return (call.name() == "$get_property" || call.name() == "$get_attribute") && !path.empty() &&
         looks_secret(path.back().text());
}

bool names_secret(const Value& tree) {
  return std::ranges::any_of(tree.items(), names_secret) ||
         std::ranges::any_of(tree.entries(), [&](const Entry& entry) {
           return named_secret(entry, tree) != nullptr || names_secret(entry.value);
         });
}

class Scrubber {
 public:
  explicit Scrubber(Secrets& secrets) : secrets_(secrets) {}

  std::optional<Value> scrub(Value root) {
    count_places(without_key(root, kAnchors));
    root = drop_defaults_of_added_inputs(drop_defaults(root));
    for (const std::string_view key : {"topology_template", "service_template", "spec"}) {
      if (!root[key].is_map()) continue;
      root = with_entry(root, {key, drop_defaults(root[key])});
      find_mapped_secrets(root[key]);
    }
    // Anchors are spelt out where they are used, so a file that is printed anew needs none.
    const bool has_spare_secret = names_secret(root[kAnchors]);
    root = without_key(root, kAnchors);
    // Only names tell in what is in no graph, such as a workflow or an action that did not run.
    find_named_secrets(root, false);
    find_compared_secrets(root, false);
    find_joined_secrets(root);
    if (!drops_a_value_ && !has_spare_secret && secrets_.find_in(root) == nullptr)
      return std::nullopt;
    return struck_from(root);
  }

 private:
  void count_places(const Value& tree) {
    if (tree.is_scalar() && tree.span().known()) places_.push_back(tree.span().begin);
    for (const Value& item : tree.items()) count_places(item);
    for (const Entry& entry : tree.entries()) count_places(entry.value);
  }

  bool is_aliased(const Value& value) {
    if (!std::exchange(is_sorted_, true)) std::ranges::sort(places_);
    return value.is_scalar() && std::ranges::equal_range(places_, value.span().begin).size() > 1;
  }

  bool has_aliased_part(const Value& tree) {
    const auto has_one = [this](const Value& part) { return has_aliased_part(part); };
    return is_aliased(tree) || std::ranges::any_of(tree.items(), has_one) ||
           std::ranges::any_of(tree.entries(), has_one, &Entry::value);
  }

  // The copies of a secret stay aliases, so that they are one secret when the file is read again.
  Value struck_from(const Value& tree) {
    if (!secrets_.holds(tree) || (tree.is_map() && has_aliased_part(tree)))
      return map_children(tree, [this](const Value& part) { return struck_from(part); });
    if (!is_aliased(tree)) return stand_in_for(tree);
    const auto [anchor, is_new] = anchors_.emplace(tree.span().begin, anchors_.size() + 1);
    const Symbol mark(fmt::format("{}secret{}", is_new ? '&' : '*', anchor->second));
    return is_new ? Value::call(mark, {stand_in_for(tree)}) : Value::call(mark, {});
  }

  // Mantus leaves the value of a sensitive input out anyway.
  Value without_default(Value definition) {
    for (const Symbol key : {kDefault, kValue}) {
      if (!definition[key].is_present()) continue;
      doom(definition[key]);
      if (is_aliased(definition[key])) continue;  // Its copies are secrets by it.
      definition = without_key(without_key(definition, key), kRequired);
      drops_a_value_ = true;
    }
    return definition;
  }

  Value drop_defaults(Value owner) {
    const std::vector<Symbol> sensitive = sensitive_inputs(owner);
    std::vector<Entry> inputs(owner[kInputs].entries().begin(), owner[kInputs].entries().end());
    for (Entry& input : inputs) {
      if (std::ranges::count(sensitive, input.name()) != 0 || secrets_.starts_at(input.key.span()))
        input.value = without_default(input.value);
    }
    return inputs.empty() ? owner : with_entry(owner, {kInputs, Value::map(inputs)});
  }

  Value drop_defaults_of_added_inputs(const Value& aspect) {
    std::vector<Entry> actions(aspect[kActions].entries().begin(),
                               aspect[kActions].entries().end());
    for (Entry& action : actions) {
      if (action.value["type"].text() != "add_input") continue;
      const Value& arguments = action.value[kArguments];
      const Value declared = Value::map({{arguments["name"].text(), arguments}});
      if (!sensitive_inputs(Value::map({{kInputs, declared}})).empty() ||
          secrets_.starts_at(action.key.span()))
        action.value = with_entry(action.value, {kArguments, without_default(arguments)});
    }
    return actions.empty() ? aspect : with_entry(aspect, {kActions, Value::map(actions)});
  }

  // An alias has its anchor's span, so this finds the anchor too.
  void doom(const Value& value) {
    if (value.is_scalar() && value.span().known()) secrets_.add(value.span());
    for (const Value& item : value.items()) doom(item);
    for (const Entry& entry : value.entries()) doom(entry.value);
  }

  // Here a text may also name an input.
  void find_mapped_secrets(const Value& service) {
    const Value& mapped = service["substitution_mappings"][kProperties];
    for (const Entry& entry : mapped.entries()) {
      const Value* secret = named_secret(entry, mapped);
      if (secret != nullptr && service[kInputs].find(secret->symbol()) == nullptr)
        secrets_.add(secret->span());
    }
  }

  void find_named_secrets(const Value& tree, bool among_values) {
    for (const Value& item : tree.items()) find_named_secrets(item, among_values);
    for (const Entry& entry : tree.entries()) {
      // There a text names an input, or says something about one.
      if (entry.name() == "substitution_mappings" || entry.name() == kMetadata) continue;
      if (const Value* secret = among_values ? named_secret(entry, tree) : nullptr)
        secrets_.add(secret->span());
      find_named_secrets(entry.value, among_values || opens_values(entry.name()));
    }
    // The settings of an included aspect.
    for (const Value& item : tree["include"].items()) {
      for (const Entry& included : item.entries()) {
        for (const Entry& setting : included.value.entries()) {
          if (setting.value.is_scalar() && looks_secret(setting.key.text())) doom(setting.value);
        }
      }
    }
  }

  // Where a function gave a secret, its own texts were a part of it.
  void find_joined_secrets(const Value& tree) {
    for (const Value& item : tree.items()) find_joined_secrets(item);
    for (const Entry& entry : tree.entries()) {
      if (joins_texts(entry) && secrets_.starts_at(entry.key.span())) {
        doom_pieces(entry.value);
        if (is_written_text(tree)) secrets_.add(tree.span());
      }
      find_joined_secrets(entry.value);
    }
  }

  void doom_pieces(const Value& pieces) {
    if (pieces.text().size() > 1) doom(pieces);
    for (const Value& item : pieces.items()) doom_pieces(item);
  }

  // What a secret has to equal is that secret. `of_secret` tells that `tree` lies in the
  // definition of such a property.
  void find_compared_secrets(const Value& tree, bool of_secret) {
    for (const Value& item : tree.items()) find_compared_secrets(item, of_secret);
    for (const Entry& entry : tree.entries()) {
      const Symbol key = entry.name();
      const std::span<const Value> operands = entry.value.items();
      if (of_secret && (key == kEqual || key == "valid_values")) doom(entry.value);
      if ((key == "$equal" || key == "$valid_values") &&
          (of_secret || std::ranges::any_of(operands, reads_secret))) {
        for (const Value& operand : operands) {
          if (is_constant(operand) && operand.text() != "$value") doom(operand);
        }
      }
      if (key != kProperties) {
        find_compared_secrets(entry.value, of_secret);
        continue;
      }
      for (const Entry& property : entry.value.entries())
        find_compared_secrets(property.value, looks_secret(property.key.text()) &&
                                                  property.value["type"].text() != "boolean");
    }
  }

  Secrets& secrets_;
  std::vector<std::uint32_t> places_;  // Of all scalars. An alias has its anchor's.
  std::map<std::uint32_t, std::size_t> anchors_;
  bool is_sorted_ = false;
  bool drops_a_value_ = false;
};

}  // namespace

Secrets::Secrets(const Topology& topology, SourceManager& sources) : sources_(sources) {
  for (const Input& input : topology.inputs) {
    for (const Span span : {input.origin.span, input.definition.span}) {
      if (input.sensitive && span.known()) add(span);
    }
  }
}

Secrets::Place Secrets::place_of(Span span) const {
  const SourceFile& file = sources_.file(span);
  return {span.begin - file.begin, file.text};
}

bool Secrets::holds(const Value& value) const {
  return !places_.empty() && (value.is_scalar() || is_written_text(value)) &&
         starts_at(value.span());
}

const Value* Secrets::find_in(const Value& tree) const {
  if (places_.empty()) return nullptr;
  if (holds(tree)) return &tree;
  for (const Value& item : tree.is_call() ? tree.arguments() : tree.items()) {
    if (const Value* found = find_in(item)) return found;
  }
  for (const Entry& entry : tree.entries()) {
    if (const Value* found = find_in(entry.value)) return found;
  }
  return nullptr;
}

void Secrets::conceal_in(const Value& tree) const {
  if (holds(tree)) sources_.conceal(tree.span());
  for (const Value& item : tree.is_call() ? tree.arguments() : tree.items()) conceal_in(item);
  for (const Entry& entry : tree.entries()) conceal_in(entry.value);
}

Value Secrets::struck_from(const Value& tree) const {
  if (holds(tree)) return stand_in_for(tree);
  return map_children(tree, [this](const Value& part) { return struck_from(part); });
}

Value without_secret_parts(const Value& value) {
  if (!value.is_list() && !value.is_map())
    return value.is_sensitive() ? stand_in_for(value) : value;
  const bool is_secret = is_wholly_secret(value);
  std::size_t place = 0;
  return map_children(value, [&](const Value& part) {
    const bool is_named =
        value.is_map() && holds_secret(value.entries()[place++], value) && part.is_string();
    return without_secret_parts(is_secret || is_named ? part.as_sensitive() : part);
  });
}

std::optional<Value> without_secrets(const Value& root, Secrets& secrets) {
  return Scrubber(secrets).scrub(root);
}

}  // namespace mantus

#include "compiler/lower/secrets.h"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "compiler/lower/kept_ids.h"
#include "compiler/model/calls.h"
#include "compiler/model/fold.h"
#include "compiler/resolve/filter.h"
#include "compiler/support/diagnostics.h"
#include "compiler/support/text.h"
#include "compiler/value/edit.h"
#include "compiler/value/secret.h"
#include "compiler/value/secret_entry.h"

namespace mantus {
namespace {

constexpr Warning<Symbol> kWrittenSecret{
    "written-secret", "this secret is left out of the output, which has a parameter '{}' for it"};

bool may_hold_secret(const Value& value) {
  return value.is_sensitive() || std::ranges::any_of(value.items(), may_hold_secret) ||
         std::ranges::any_of(value.entries(), [&](const Entry& entry) {
           return holds_secret(entry, value) || may_hold_secret(entry.value);
         });
}

class Hider {
 public:
  Hider(Topology& topology, Diagnostics& diags) : topology_(topology), diags_(diags) {}

  void hide_in(Entity& entity) {
    const Facts& facts = facts_of(*entity.type);
    for (const Assignment& fallback : facts.defaults) {
      if (entity.assignment(fallback.capability, fallback.name) == nullptr) entity.assign(fallback);
    }
    for (Assignment& assigned : entity.properties) {
      const bool is_secret =
          std::ranges::count(facts.secrets, std::pair(assigned.capability, assigned.name)) > 0;
      if (!is_secret && !may_hold_secret(assigned.value)) continue;
      hide(assigned.value, is_secret, dotted(id_of(entity), full_name(assigned)), entity.origin);
    }
    for (Assignment& assigned : entity.attributes) {
      if (!assigned.value.is_sensitive()) continue;
      hide(assigned.value, false, dotted(id_of(entity), full_name(assigned)), entity.origin);
    }
    if (entity.metadata.is_sensitive()) {
      hide(entity.metadata, false, id_of(entity), entity.origin);
    }
    for (Operation& operation : entity.operations) {
      if (!may_hold_secret(operation.inputs)) continue;
      hide(operation.inputs, false, dotted(id_of(entity), operation.name), entity.origin);
    }
  }

  void hide_in(Node& node) {
    hide_in(static_cast<Entity&>(node));
    if (!node.select || !node.filter.is_sensitive()) return;
    // A woven file takes the filter from the source, less what has become a parameter.
    const bool waited = std::exchange(may_wait_, false);
    for (const tosca::ComparedProperty& each : tosca::equated_properties(node))
      hidden(each.operand, false, dotted(id_of(node), each.def->name), node.origin);
    may_wait_ = waited;
  }

  void hide_in(Output& output) {
    if (output.value.is_sensitive()) hide(output.value, false, output.name, output.origin);
  }

  /// A map with a secret in it cannot be a parameter's default, so it is folded in without it.
  void hide_in_inputs() {
    std::vector<Input*> holders;
    for (Input& input : topology_.inputs) {
      if (!input.sensitive && may_hold_secret(input.value)) holders.push_back(&input);
    }
    for (Input* input : holders) {
      input->value = hidden(input->value, false, input->name, input->origin);
      input->pinned = input->pinned || input->value.is_symbolic();
    }
    may_wait_ = true;
  }

  /// A secret that is read from a property of another name shows only once the others are hidden.
  /// A copy of one waits too, until its own node has named it.
  void hide_derived() {
    follows_reads_ = true;
    may_wait_ = false;
    for (const Place& place : std::exchange(derived_, {})) {
      *place.value = hidden(*place.value, place.is_secret, place.name, place.origin);
    }
  }

  /// A description keeps no place, so an alias of a secret there is known by its text.
  void hide_descriptions() {
    if (texts_.empty()) return;
    const auto hide_in = [this](auto& owner) {
      if (texts_.contains(owner.description)) owner.description = {};
    };
    hide_in(topology_);
    for (const Node* node : topology_.nodes()) hide_in(topology_[node->id()]);
    for (Input& input : topology_.inputs) hide_in(input.definition);
    std::ranges::for_each(topology_.groups, hide_in);
    std::ranges::for_each(topology_.policies, hide_in);
    std::ranges::for_each(topology_.outputs, hide_in);
  }

 private:
  struct Facts {
    std::vector<std::pair<Symbol, Symbol>> secrets;  // Capability and property.
    std::vector<Assignment> defaults;
  };
  struct Place {
    Value* value;
    bool is_secret;
    Symbol name;
    Origin origin;
  };

  // A parameter's name stands in user data, so a new one would replace the server.
  Symbol id_of(const Entity& entity) {
    Diagnostics left_to_lowering;
    if (!ids_) ids_.emplace(topology_, left_to_lowering);
    return ids_->of(entity);
  }

  const Facts& facts_of(const Type& type) {
    const auto [place, is_new] = facts_.try_emplace(&type);
    Facts& facts = place->second;
    if (!is_new) return facts;
    const auto take = [&](Symbol capability, const Table<PropertyDef>& properties) {
      for (const PropertyDef* property : properties) {
        const Value& fallback = property->default_value;
        if (property->secret) facts.secrets.emplace_back(capability, property->name);
        if (fallback.is_present() && (property->secret || may_hold_secret(fallback))) {
          facts.defaults.push_back({capability, property->name, fallback, nullptr, true});
        }
      }
    };
    take({}, type.properties);
    for (const CapabilityDef* each : type.capabilities) take(each->name, each->properties);
    return facts;
  }

  void hide(Value& value, bool is_secret, Symbol name, const Origin& origin) {
    waits_ = value.is_symbolic();
    value = hidden(value, is_secret, name, origin);
    if (waits_) derived_.push_back({&value, is_secret, name, origin});
  }

  Value hidden(const Value& value, bool is_secret, Symbol name, const Origin& origin) {
    is_secret = is_secret || (is_wholly_secret(value) && !value.is_symbolic());
    if (value.is_scalar()) {
      const bool is_text = value.is_string() && !value.text().empty();
      return value.is_sensitive() || (is_secret && is_text) ? parameter(value, name, origin)
                                                            : value;
    }
    if (value.is_call()) {
      const Value known = is_secret && follows_reads_ ? fold(value, topology_, diags_) : value;
      if (!known.is_symbolic()) return hidden(known, true, name, origin);
    }
    std::size_t count = 0;
    return map_children(value, [&](const Value& part) {
      // An item goes by its name where it has one, so that a new item renames no other.
      const Symbol step = value.is_map() ? value.entries()[count].name()
                          : part["name"].is_string() && !part["name"].is_sensitive()
                              ? part["name"].symbol()
                              : Symbol(std::to_string(count));
      ++count;
      const bool part_is_secret =
          !value.is_call() &&
          (is_secret || (value.is_map() && holds_secret(value.entries()[count - 1], value)));
      const Symbol whole = step == "value" && value["name"].is_set() ? name : dotted(name, step);
      // Texts that were joined have no place but their function's.
      if (!value.is_call() || !value.span().known() || part.span().known())
        return hidden(part, part_is_secret, whole, origin);
      if (part.is_scalar() && part.is_sensitive()) conceal(part.at(value.span()));
      return hidden(part, false, whole, {value.span(), origin.via});
    });
  }

  // Whether the entity of that origin is, or came from, the node in whose text `secret` stands.
  bool is_written_in(const Origin& origin, Span secret) {
    const auto for_each_start = [](const Origin& of, const auto& visit) {
      visit(of.span.begin);
      for (const Step* step = of.via; step != nullptr; step = step->previous)
        visit(step->span.begin);
    };
    if (starts_.empty()) {
      for (const Node* node : topology_.nodes())
        for_each_start(node->origin, [&](std::uint32_t start) { starts_.insert(start); });
    }
    // An entity that is no node counts up to the next node.
    const auto next = starts_.upper_bound(secret.begin);
    const std::uint32_t nearest = next == starts_.begin() ? 0 : *std::prev(next);
    bool found = false;
    for_each_start(origin, [&](std::uint32_t start) {
      found = found || (nearest <= start && start <= secret.begin);
    });
    return found;
  }

  Value parameter(const Value& secret, Symbol name, const Origin& origin) {
    const Span span = secret.span().known() ? secret.span() : origin.span;
    if (may_wait_ && !names_.contains(span.begin) && !is_written_in(origin, span)) {
      waits_ = true;
      return secret;
    }
    // Copies of a node share a secret that was written once.
    if (secret.span().known()) name = names_.emplace(span.begin, name).first->second;
    if (topology_.inputs.find(name) == nullptr) {
      Input input;
      input.name = input.definition.name = name;
      input.definition.required = true;
      input.origin = {span, origin.via};
      input.sensitive = true;
      topology_.inputs.add(std::move(input));
      if (secret.span().known()) conceal(secret);
      texts_.insert(secret.text());
      diags_.report(kWrittenSecret, span, name)
          .help("pass it when you deploy, and read it from a sensitive input here");
    }
    return calls::get_input(name).as_sensitive().at(span);
  }

  // One that a function or an expression gives has the place where that starts.
  void conceal(const Value& secret) {
    if (topology_.sources == nullptr) return;
    Span span = secret.span();
    const SourceFile& file = topology_.sources->file(span);
    const std::string_view rest = file.text.substr(span.begin - file.begin);
    const std::size_t line = std::min(rest.find('\n'), rest.size());
    if (rest.substr(0, span.length).find(secret.text()) == std::string_view::npos)
      span.length = std::max(span.length, static_cast<std::uint32_t>(line));
    topology_.sources->conceal(span);
  }

  Topology& topology_;
  Diagnostics& diags_;
  std::optional<KeptIds> ids_;
  std::unordered_map<const Type*, Facts> facts_;
  std::unordered_map<std::uint32_t, Symbol> names_;  // By where the secret is written.
  std::set<std::string_view> texts_;
  std::vector<Place> derived_;
  std::set<std::uint32_t> starts_;  // Of the texts of nodes, and of what they came from.
  bool follows_reads_ = false;
  bool may_wait_ = false;
  bool waits_ = false;
};

}  // namespace

void hide_written_secrets(Topology& topology, Diagnostics& diags) {
  Hider hider(topology, diags);
  hider.hide_in_inputs();
  for (const Node* node : topology.nodes()) hider.hide_in(topology[node->id()]);
  for (const Edge* edge : topology.edges()) hider.hide_in(topology[edge->id()]);
  for (Collective& group : topology.groups) hider.hide_in(group);
  for (Collective& policy : topology.policies) hider.hide_in(policy);
  for (Output& output : topology.outputs) hider.hide_in(output);
  hider.hide_derived();
  hider.hide_descriptions();
}

}  // namespace mantus

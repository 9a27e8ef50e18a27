#include "compiler/resolve/secrets.h"

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include "compiler/model/calls.h"
#include "compiler/model/fold.h"
#include "compiler/model/functions.h"
#include "compiler/model/output_mapping.h"
#include "compiler/resolve/filter.h"
#include "compiler/resolve/paths.h"
#include "compiler/resolve/secret_values.h"
#include "compiler/support/arena.h"
#include "compiler/support/diagnostics.h"
#include "compiler/types/call_syntax.h"
#include "compiler/types/conform.h"
#include "compiler/value/edit.h"
#include "compiler/value/json.h"
#include "compiler/value/secret.h"
#include "compiler/value/secret_entry.h"

namespace mantus::tosca {
namespace {

constexpr Warning<Symbol, std::string_view> kSecretLeftOut{
    "secret-left-out", "input '{}' is sensitive, so {} is left out"};

const Symbol kCredential{"tosca.datatypes.Credential"};
const Symbol kToken{"token"};
constexpr std::size_t kLongestPath = 16;

bool is_credential(const Schema& schema) {
  return schema.type != nullptr && schema.type->is(kCredential);
}

// A switch such as `use_token` holds no secret.
bool can_be_secret(const PropertyDef& def) {
  return def.schema.type == nullptr || def.schema.type->primitive != Primitive::kBoolean;
}

std::span<const Value> parts_of(const Value& value) {
  return value.is_call() ? value.arguments() : value.items();
}

bool reads_node(const Value& value) {
  return value.is_call(calls::kGetProperty) || value.is_call(calls::kGetAttribute);
}

class FlowFinder {
 public:
  FlowFinder(Topology& topology, Diagnostics& diags) : topology_(topology), diags_(diags) {}

  /// Whether it holds a call.
  bool search(const Entity& entity) {
    for (const Assignment& each : entity.properties) {
      if (!each.value.is_symbolic() && !each.value.is_sensitive()) continue;
      const Site site{.self = &entity, .capability = each.capability};
      const PropertyDef* def =
          each.value.is_symbolic() ? entity.definition(each.capability, each.name) : nullptr;
      if (def != nullptr && (def->secret || (is_credential(def->schema) && each.value.is_call())))
        add({each.value, site});
      // Only here may SELF mean a capability.
      if (!each.value.is_symbolic() || !each.capability.empty()) search(each.value, site);
    }
    for (const Assignment& each : entity.attributes) {
      if (each.value.is_symbolic() && looks_secret(each.name.text())) add({each.value, {&entity}});
      if (!each.value.is_symbolic()) search(each.value, {&entity});
    }
    for (const Operation& each : entity.operations) {
      if (!each.inputs.is_symbolic()) search(each.inputs, {&entity});
    }
    if (const Node* node = entity.as_node(); node != nullptr && node->select)
      add_operands(
          *node, [](const ComparedProperty& each) { return each.def->secret; }, true);
    bool reads = false;
    for_each_symbolic(entity, [&](const Value& value) {
      reads = true;
      search(value, {&entity});
    });
    return reads;
  }

  /// A value that goes into a secret, and where it stands.
  struct Flow {
    Value value;
    Site site;
    bool is_secret = true;  ///< False for what only goes with one, such as a user's name.
  };
  void add(const Flow& flow) { pending_.push_back(flow); }

  const SecretValues& finish() {
    while (!pending_.empty()) {
      const Flow flow = pending_.back();
      pending_.pop_back();
      follow(flow);
    }
    for (const Flow& flow : std::exchange(joined_, {})) take_own_pieces(flow);
    for (const Input& input : topology_.inputs) take_all(input.left_out);
    for (Input& input : topology_.inputs) {
      if (input.value.is_scalar() && found_.marked(input.value).is_sensitive())
        make_sensitive(input, topology_, diags_);
    }
    return found_;
  }

  const std::vector<Value>& reads() const { return reads_; }

 private:
  void search(const Value& value, const Site& site) {
    if (!value.is_symbolic() && !value.is_sensitive()) return;
    if (is_wholly_secret(value) && std::ranges::none_of(value.arguments(), &Value::is_sensitive))
      return add({value, site});
    for (const Value& part : parts_of(value)) search(part, site);
    for (const Entry& entry : value.entries()) {
      if (entry.value.is_symbolic() && holds_secret(entry, value)) add({entry.value, site});
      search(entry.value, site);
    }
  }

  // A node that is selected has the values of its filter.
  void add_operands(const Node& node, const std::function<bool(const ComparedProperty&)>& flows,
                    bool is_secret) {
    for (const ComparedProperty& each : equated_properties(node)) {
      if (flows(each)) add({each.operand, {&node}, is_secret});
    }
  }

  // An alias may have put a piece of a computed text elsewhere too.
  void add_with_pieces(const Value& scalar) {
    found_.add(scalar);
    if (topology_.sources == nullptr) return;
    for (const Span piece : topology_.sources->pieces_at(scalar.span())) found_.add(piece);
  }

  void take(const Value& written) {
    if (written.is_scalar()) add_with_pieces(written);
    if (topology_.sources != nullptr) conceal_value(written, *topology_.sources);
  }

  void take_all(const Value& constant) {
    if (constant.is_scalar() && constant.span().known()) add_with_pieces(constant);
    for (const Value& item : constant.items()) take_all(item);
    for (const Entry& entry : constant.entries()) {
      if (!constant[kToken].is_set() || holds_secret(entry, constant)) take_all(entry.value);
    }
  }

  void follow(const Flow& flow) {
    const auto& [value, site, is_secret] = flow;
    if ((value.is_scalar() || value.is_invalid()) && is_secret) take(value);
    for (const Value& item : value.items()) add({item, site, is_secret});
    const bool has_token = value[kToken].is_set();
    for (const Entry& entry : value.entries())
      add({entry.value, site, is_secret && (!has_token || holds_secret(entry, value))});
    if (!value.is_call()) return;
    if (value.is_call(calls::kGetInput) || value.is_call(unbound::kGetInput)) {
      follow_input(flow);
    } else if (is_unbound(value)) {
      follow_unbound(flow);
    } else if (reads_node(value)) {
      follow_read(flow);
    } else if (!calls::names_node(value)) {
      follow_pieces(flow);
    }
  }

  void follow_input(const Flow& flow) {
    Input* input = topology_.inputs.find(flow.value.arguments()[0].symbol());
    if (input == nullptr || !can_be_secret(input->definition)) return;
    // Binding puts a computed default in the place of the read.
    const Value& fallback = input->definition.default_value;
    if (!fallback.is_symbolic() || input->pinned) return make_sensitive(*input, topology_, diags_);
    if (is_new(flow, nullptr)) add({fallback, {}, flow.is_secret});
  }

  void follow_unbound(const Flow& flow) {
    if (!is_new(flow, flow.site.self)) return;
    Diagnostics left_to_binding;
    const Value call = map_children(flow.value, [&](const Value& step) {
      return bind_calls(step, flow.site, topology_, left_to_binding);
    });
    if (call.arguments().size() < 2) return;
    Site site = flow.site;
    const auto as_written = [&](const Value& value, const Entity& owner) {
      site = {&owner};
      return value;
    };
    const Value read = bind_path(call, flow.site, topology_, as_written, left_to_binding);
    if (!read.is_same(call)) add({read, site, flow.is_secret});
  }

  void follow_read(const Flow& flow) {
    const std::span<const Value> arguments = flow.value.arguments();
    const Node* node = topology_.find_node(arguments[0].symbol());
    if (node == nullptr || !is_new(flow, nullptr)) return;
    if (flow.is_secret) reads_.push_back(flow.value);
    const Symbol capability = arguments[1].symbol();
    const Symbol name = arguments[2].symbol();
    const auto is_read = [&](const ComparedProperty& each) {
      return each.capability == capability && each.def->name == name;
    };
    if (node->select) add_operands(*node, is_read, flow.is_secret);
    Value source = node->get(capability, name);
    if (flow.value.is_call(calls::kGetAttribute)) {
      source = first_value(*node, capability, name);
      const PropertyDef* def = node->attribute_definition(capability, name);
      if (!source.is_set() && def != nullptr) source = def->default_value;
    }
    // A step that is not known yet may lead to any part.
    const std::span<const Value> path = arguments.subspan(3);
    const Value part =
        follow_path(source, {path.begin(), std::ranges::find_if(path, &Value::is_symbolic)});
    add({part, {.self = node, .capability = capability}, flow.is_secret});
  }

  // A substitution may have put another file's value among the function's own texts.
  void follow_pieces(const Flow& flow) {
    for (const Value& piece : pieces_of(flow.value)) {
      if (!piece.is_scalar() || piece.is_sensitive() || are_in_two_files(piece, flow.value))
        add({piece, flow.site, flow.is_secret});
    }
    if (flow.is_secret) joined_.push_back(flow);
  }

  // Beside a secret or a deploy-time value, a text is only a frame, as is a separator anywhere.
  void take_own_pieces(const Flow& flow) {
    Diagnostics left_to_checks;
    const std::vector<Value> pieces = pieces_of(flow.value);
    for (const Value& piece : pieces) {
      const Value bound = bind_calls(piece, flow.site, topology_, left_to_checks);
      const Arena scratch;
      const Value known = fold(bound, topology_, left_to_checks);
      if (known.is_symbolic() || known.is_sensitive()) return;
    }
    for (const Value& piece : pieces) {
      if (piece.text().size() > 1) take(piece);
    }
  }

  bool are_in_two_files(const Value& a, const Value& b) const {
    return topology_.sources != nullptr && a.span().known() && b.span().known() &&
           topology_.sources->file(a.span()).begin != topology_.sources->file(b.span()).begin;
  }

  // A value that reads a part of itself has a longer path each time.
  bool is_new(const Flow& read, const Entity* reader) {
    std::string path(read.value.function().text());
    for (const Value& step : read.value.arguments())
      path.append("/").append(step.is_scalar() ? std::string(step.text()) : print_json(step));
    return read.value.arguments().size() <= kLongestPath &&
           seen_.emplace(reader, read.is_secret, std::move(path)).second;
  }

  Topology& topology_;
  Diagnostics& diags_;
  std::vector<Flow> pending_;
  std::vector<Flow> joined_;
  std::vector<Value> reads_;
  std::set<std::tuple<const Entity*, bool, std::string>> seen_;
  SecretValues found_;
};

}  // namespace

bool is_declared_sensitive(const PropertyDef& input) {
  if (const std::optional<bool> said = read_flag(input.metadata["sensitive"])) return *said;
  return (input.secret && can_be_secret(input)) || is_credential(input.schema);
}

void make_sensitive(Input& input, const Topology& topology, Diagnostics& diags) {
  if (input.sensitive) return;
  if (topology.sources != nullptr) {
    conceal_value(input.value, *topology.sources);
    conceal_value(input.definition.default_value, *topology.sources);
    for (const Value& condition : input.definition.schema.validations) {
      if (condition.function() == "equal" || condition.function() == "valid_values")
        conceal_value(condition.arguments().back(), *topology.sources);
    }
  }
  if (input.value.is_present() && !input.value.is_invalid() &&
      !(input.value.is_string() && input.value.text().empty())) {
    const bool is_default = input.value.span() == input.definition.default_value.span() &&
                            input.value == input.definition.default_value;
    diags
        .report(kSecretLeftOut, input.origin.span, input.name,
                is_default ? "its default" : "the value given for it")
        .help("pass it when you deploy, as the parameter or variable of that name");
  }
  input.sensitive = true;
  if (!input.definition.default_value.is_symbolic())
    input.left_out = input.definition.default_value;
  input.pinned = false;
  input.value = {};
  input.definition.default_value = {};
}

Value as_secret(const Value& value, Topology& topology, Diagnostics& diags) {
  FlowFinder finder(topology, diags);
  finder.add({value});
  const Value marked = finder.finish().marked(value);
  const auto mark_read = [&](const Value& call) {
    // An address that is joined into a secret is not one.
    Diagnostics left_to_checks;
    const bool is_written =
        reads_node(call) && !fold(call, topology, left_to_checks).is_call(calls::kGetAttribute);
    return is_written ? call.as_sensitive() : call;
  };
  return rewrite_calls(marked, mark_read).as_sensitive();
}

std::vector<Entity*> mark_secret_flows(Topology& topology, Diagnostics& diags, Value* unread) {
  FlowFinder finder(topology, diags);
  std::vector<Entity*> readers;
  for_each_entity(topology, [&](Entity& entity) {
    if (finder.search(entity)) readers.push_back(&entity);
  });
  const SecretValues& found = finder.finish();
  found.mark_in(topology);
  if (unread != nullptr) *unread = found.marked(*unread);
  return readers;
}

std::vector<Value> secret_reads(Topology& topology, Diagnostics& diags) {
  FlowFinder finder(topology, diags);
  for_each_entity(topology, [&](const Entity& entity) { finder.search(entity); });
  finder.finish();
  return finder.reads();
}

}  // namespace mantus::tosca

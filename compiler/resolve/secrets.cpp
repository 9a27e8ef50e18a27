#include "compiler/resolve/secrets.h"

#include <set>

#include <utility>

#include "compiler/model/calls.h"
#include "compiler/resolve/bind.h"
#include "compiler/support/diagnostics.h"
#include "compiler/types/conform.h"
#include "compiler/value/edit.h"
#include "compiler/value/secret_entry.h"

namespace mantus::tosca {
namespace {

constexpr Warning<Symbol, std::string_view> kSecretLeftOut{
    "secret-left-out", "input '{}' is sensitive, so {} is left out"};

const Symbol kCredential{"tosca.datatypes.Credential"};

bool is_credential(const Schema& schema) {
  return schema.type != nullptr && schema.type->is(kCredential);
}

// A switch such as `use_token` holds no secret.
bool can_be_secret(const PropertyDef& def) {
  return def.schema.type == nullptr || def.schema.type->primitive != Primitive::kBoolean;
}

class FlowFinder {
 public:
  FlowFinder(Topology& topology, Diagnostics& diags) : topology_(topology), diags_(diags) {}

  void search(const Entity& entity) {
    for (const Assignment& each : entity.properties) {
      if (!each.value.is_symbolic()) continue;
      const PropertyDef* def = entity.definition(each.capability, each.name);
      if (def != nullptr && (def->secret || (is_credential(def->schema) && each.value.is_call())))
        mark(each.value);
    }
    for_each_symbolic(entity, [this](const Value& value) { search(value); });
  }

  void search(const Value& value) {
    if (!value.is_symbolic()) return;
    for (const Value& item : value.is_call() ? value.arguments() : value.items()) search(item);
    for (const Entry& entry : value.entries()) {
      if (entry.value.is_symbolic() && holds_secret(entry, value)) mark(entry.value);
      search(entry.value);
    }
  }

  void mark(const Value& secret) {
    std::vector<Value> pending{secret};
    while (!pending.empty()) {
      const Value value = pending.back();
      pending.pop_back();
      visit_calls(value, [&](const Value& call) { follow(call, pending); });
    }
  }

 private:
  void follow(const Value& call, std::vector<Value>& pending) {
    const std::span<const Value> arguments = call.arguments();
    if (call.is_call(calls::kGetInput)) {
      Input* input = topology_.inputs.find(arguments[0].symbol());
      if (input != nullptr && can_be_secret(input->definition))
        make_sensitive(*input, topology_, diags_);
    } else if (call.is_call(calls::kGetProperty) || call.is_call(calls::kGetAttribute)) {
      const Node* node = topology_.find_node(arguments[0].symbol());
      const Assignment* source =
          node != nullptr ? node->assignment(arguments[1].symbol(), arguments[2].symbol())
                          : nullptr;
      if (source == nullptr || !seen_.insert(source).second) return;
      pending.push_back(source->value);
      if (topology_.sources != nullptr) conceal_value(source->value, *topology_.sources);
    }
  }

  Topology& topology_;
  Diagnostics& diags_;
  std::set<const Assignment*> seen_;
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
  input.pinned = false;
  input.value = {};
  input.definition.default_value = {};
}

void mark_secret(const Value& secret, Topology& topology, Diagnostics& diags) {
  if (topology.sources != nullptr) conceal_value(secret, *topology.sources);
  FlowFinder(topology, diags).mark(secret);
}

void mark_secret_flows(std::span<const Entity* const> readers, Topology& topology,
                       Diagnostics& diags) {
  FlowFinder finder(topology, diags);
  for (const Entity* reader : readers) finder.search(*reader);
}

}  // namespace mantus::tosca

#include "compiler/check/native_edits.h"

#include <algorithm>
#include <set>

#include "compiler/model/topology.h"
#include "compiler/model/types.h"
#include "compiler/model/vocabulary.h"
#include "compiler/support/diagnostics.h"

namespace mantus {
namespace {

const Symbol kNative{"mantus.nodes.Native"};
const Symbol kTarget{"target"};
const Symbol kType{"type"};
const Symbol kProperties{"properties"};
const Symbol kNativeCall{"native"};

struct Edit {
  const Node* resource;
  const Node* source;  // Null for a resource that an aspect made.
  Value fields;
};

bool is_action(const Step* step) { return step != nullptr && step->kind == Step::Kind::kAction; }

// A native call means nothing in the TOSCA graph, so it becomes one that cannot be decided. On
// Terraform, a key's final `=` only tells how it is printed.
Value restated(const Value& value) {
  if (value.is_call()) return Value::call(kNativeCall, {});
  if (value.is_list()) {
    std::vector<Value> items;
    for (const Value& item : value.items()) items.push_back(restated(item));
    return Value::list(items);
  }
  if (!value.is_map()) return value;
  std::vector<Entry> entries;
  for (const Entry& entry : value.entries()) {
    const std::string_view key = entry.key.text();
    entries.emplace_back(Symbol(key.substr(0, key.find('='))), restated(entry.value));
  }
  return Value::map(entries);
}

std::vector<Edit> find_edits(const Topology& topology, const Topology& resources) {
  std::vector<Edit> edits;
  for (const Node* resource : resources.nodes()) {
    const Step* via = resource->origin.via;
    std::vector<Entry> fields;
    for (const Assignment& field : resource->properties) {
      if (is_action(via) || is_action(field.via)) fields.emplace_back(field.name, field.value);
    }
    if (fields.empty()) continue;
    const bool is_mapped = via != nullptr && via->kind == Step::Kind::kMapping;
    edits.push_back({resource, is_mapped ? topology.find_node(via->subject) : nullptr,
                     restated(Value::map(fields))});
  }
  return edits;
}

Topology with_edits(Topology topology, std::span<const Edit> edits, const TypeScope& types,
                    const TargetId& target) {
  for (const Edit& edit : edits) {
    const auto fill = [&](Entity& entity, TypeKind kind, Symbol type) {
      entity.name = edit.resource->name;
      entity.type = types.find(kind, type);
      entity.origin = edit.resource->origin;
      entity.assign({{}, kTarget, Value::string(target.name)});
      entity.assign({{}, kType, Value::string(edit.resource->type->name)});
      entity.assign({{}, kProperties, edit.fields});
    };
    if (edit.source != nullptr) {
      Collective policy;
      fill(policy, TypeKind::kPolicy, types::kOverride);
      policy.role = Entity::Role::kPolicy;
      policy.nodes = {edit.source->id()};
      while (topology.policies.find(policy.name) != nullptr)
        policy.name = dotted(policy.name, kNativeCall);
      topology.policies.add(std::move(policy));
    } else {
      Node node;
      fill(node, TypeKind::kNode, kNative);
      while (topology.find_node(node.name) != nullptr) node.name = dotted(node.name, kNativeCall);
      topology.add_node(std::move(node));
    }
  }
  return topology;
}

}  // namespace

std::vector<CheckFailure> check_native_edits(const Topology& topology, const Topology& resources,
                                             const TypeScope& types,
                                             std::span<const Aspect* const> aspects,
                                             const TargetId& target, Diagnostics& diags) {
  std::vector<Edit> edits = find_edits(topology, resources);
  if (edits.empty()) return {};
  Diagnostics faults;
  std::vector<CheckFailure> failures =
      run_checks(with_edits(topology, edits, types, target), aspects, target, faults);
  if (failures.empty() && !faults.has_errors()) return {};

  // What goes wrong with empty edits too is known already, or is only about their stand-ins.
  for (Edit& edit : edits) edit.fields = Value::map({});
  Diagnostics known_faults;
  std::set<std::pair<Symbol, Symbol>> known;
  for (const CheckFailure& failure :
       run_checks(with_edits(topology, edits, types, target), aspects, target, known_faults)) {
    known.emplace(failure.id(), failure.node);
  }
  if (faults.error_count() > known_faults.error_count()) diags.merge(std::move(faults));
  std::erase_if(failures, [&](const CheckFailure& failure) {
    return known.contains({failure.id(), failure.node});
  });
  return failures;
}

}  // namespace mantus

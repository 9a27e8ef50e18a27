#include "compiler/lower/lower.h"

#include <algorithm>
#include <unordered_map>
#include <vector>

#include "compiler/imply/infrastructure.h"
#include "compiler/lower/halves.h"
#include "compiler/lower/mapper.h"
#include "compiler/lower/repeats.h"
#include "compiler/lower/secrets.h"
#include "compiler/lower/unread.h"
#include "compiler/model/calls.h"
#include "compiler/model/fold.h"
#include "compiler/model/vocabulary.h"
#include "compiler/support/diagnostics.h"
#include "compiler/support/parallel.h"
#include "compiler/value/edit.h"
#include "compiler/value/json.h"
#include "compiler/yaml/fields.h"

namespace mantus {
namespace {

constexpr Error<std::string_view, Symbol> kUnknownLimit{"unknown-limit",
                                                        "target '{}' has no limit '{}'"};
constexpr Error<Symbol, std::string_view, Symbol> kNothingToOverride{
    "nothing-to-override", "'{}' has no {} for policy '{}' to change"};
constexpr Error<Symbol, Symbol> kSameVolume{"same-volume",
                                            "'{}' and '{}' name one volume that exists already"};
constexpr Warning<Symbol, std::string_view> kSecretOutput{
    "secret-output", "output '{}' is left out: it holds a secret, and {} shows outputs in clear"};
constexpr Warning<Symbol> kEmptyOutput{"empty-value",
                                       "output '{}' reads a property that has no value"};
constexpr Error<std::string_view, Symbol> kSecretTag{
    "secret-tag", "metadata '{}' of '{}' holds a secret, which its tags would show"};
constexpr Error<std::string_view> kFileTaken{"bad-output-file",
                                             "a rule writes '{}', which the target writes too"};

const Symbol kScalable{"scalable"};
const Symbol kLimits{"limits"};
const Symbol kType{"type"};
const Symbol kProperties{"properties"};

Value settings_with_limits(const Value& settings, const Lowering& lowering) {
  const Value& raised = lowering.options.limits;
  for (const Entry& limit : expect_entries(raised, "'limits'", lowering.diags)) {
    expect_kind(limit.value, Value::Kind::kInteger, "a limit", lowering.diags);
    if (settings[kLimits].find(limit.name()) != nullptr) continue;
    lowering.diags.report(kUnknownLimit, limit.key.span(), lowering.target.name, limit.name())
        .suggest(limit.key.text(), [&] {
          std::vector<Symbol> names;
          for (const Entry& known : settings[kLimits].entries()) names.push_back(known.name());
          return names;
        });
  }
  return raised.is_map() ? merge_maps(settings, Value::map({{kLimits, raised}})) : settings;
}

void refuse_secret_tags(const Topology& source, Diagnostics& diags) {
  for (const Node* node : source.nodes()) {
    if (!node->metadata.is_sensitive()) continue;
    const Value tags = tags_of(*node);
    for (const Entry& tag : tags.entries()) {
      if (!tag.value.is_sensitive()) continue;
      const Span span = tag.key.span().known() ? tag.key.span() : node->origin.span;
      diags.report(kSecretTag, span, tag.key.text(), node->name).help("give it another value");
    }
  }
}

Node* main_resource(Mapper& mapper, const Node* node) {
  if (node == nullptr) return nullptr;
  Value reference = mapper.reference(*node, kMainRole);
  // What a target lowered in C++ has no rule.
  if (!reference.is_set()) reference = native::ref(mapper.lowering.id_of(*node));
  Topology& graph = mapper.lowering.stack.graph;
  const Node* found =
      reference.is_call(native::kRef) ? graph.find_node(native::named_by(reference)) : nullptr;
  return found != nullptr ? &graph[found->id()] : nullptr;
}

/// An edge that no rule read still orders the resources at its ends. Software stands for its server
/// at the near end only: between two servers, the boot scripts do the waiting.
void order_by_requirements(Mapper& mapper) {
  const Topology& source = mapper.lowering.source;
  for (const Edge* edge : source.edges()) {
    if (edge->used && edge->name != "dependency") continue;
    const Node* needed = main_resource(mapper, &source[edge->to]);
    if (needed == nullptr) continue;
    Node* waiting = main_resource(mapper, &source[edge->from]);
    if (waiting == nullptr && !source[edge->to].type->is(types::kCompute)) {
      waiting = main_resource(mapper, server_of(source[edge->from], source));
    }
    if (waiting != nullptr) mapper.dependencies.add(waiting->name, needed->name);
  }
}

/// Nothing more is asked of a node that exists already: its properties only describe it.
void accept_existing(Mapper& mapper) {
  const Topology& source = mapper.lowering.source;
  std::unordered_map<std::string, const Node*> volumes;
  for (const Node* node : source.nodes()) {
    if (!mapper.policies.exists(*node)) continue;
    // The rules for a volume that several share know it by its one node.
    if (node->type->is(types::kBlockStorage)) {
      const Value id = fold(mapper.policies.existing_id(*node), source, mapper.lowering.diags);
      const auto [other, is_new] = volumes.emplace(print_json(id), node);
      if (!is_new && !id.is_sensitive() && !id.is_invalid()) {
        mapper.lowering.diags
            .report(kSameVolume, node->origin.span, other->second->name, node->name)
            .help("give each an id of its own, or let those that share it name one node");
      }
    }
    node->used = true;
    for (const Assignment& assigned : node->properties) assigned.used = true;
  }
}

/// One server meets a count of one, whatever its upper bound. Fusion has made the other counts.
void accept_counts_of_one(const Lowering& lowering) {
  for (const Node* server : lowering.source.nodes_of(types::kCompute)) {
    for (const Assignment& assigned : server->properties) {
      if (assigned.used || assigned.capability != kScalable) continue;
      const Value count = fold(assigned.value, lowering.source, lowering.diags);
      assigned.used = assigned.name == "max_instances" || count == Value::integer(1) ||
                      (assigned.name == "min_instances" && count == Value::integer(0));
    }
  }
}

void override_fields(Node& resource, const Value& fields, const Target& target) {
  for (const Entry& field : fields.entries()) {
    if (field.value.is_null()) {
      std::erase_if(resource.properties, [&](const Assignment& each) {
        return each.capability.empty() && each.name == field.name();
      });
    } else {
      resource.assign({{}, field.name(), target.merge(resource.get(field.name()), field.value)});
    }
  }
}

void apply_overrides(Mapper& mapper) {
  Lowering& lowering = mapper.lowering;
  Topology& graph = lowering.stack.graph;
  std::unordered_multimap<Symbol, NodeId> by_subject;
  for (const Collective& policy : lowering.source.policies) {
    if (!policy.type->is(types::kOverride) || !mapper.policies.is_for_this_target(policy)) continue;
    policy.used = true;
    if (by_subject.empty()) {
      for (const Node* made : graph.nodes()) {
        if (made->origin.via != nullptr) by_subject.emplace(made->origin.via->subject, made->id());
      }
    }
    const Value type = lowering.decided(policy, {}, kType);
    const Value fields = mapper.lowered(lowering.read(policy, {}, kProperties));
    for (const Node* node : nodes_in(policy, lowering.source)) {
      const Node* main = main_resource(mapper, node);
      std::vector<Symbol> types;
      bool changed = false;
      for (auto [each, end] = by_subject.equal_range(node->name); each != end; ++each) {
        Node& resource = graph[each->second];
        types.push_back(resource.type->name);
        if (type.is_present() ? resource.type->name != type.text() : &resource != main) continue;
        override_fields(resource, fields, lowering.target);
        changed = true;
      }
      if (changed || lowering.diags.has_errors()) continue;
      lowering.diags
          .report(kNothingToOverride, policy.origin.span, node->name,
                  type.is_present() ? type.text() : "resource", policy.name)
          .suggest(type.text(), [&] { return types; });
    }
  }
}

void lower_outputs(Mapper& mapper) {
  Lowering& lowering = mapper.lowering;
  for (Output output : lowering.source.outputs) {
    if (lowering.stack.graph.outputs.find(output.name) != nullptr) continue;
    const Value known = fold(output.value, lowering.source, lowering.diags);
    if (output.value.is_call(calls::kGetProperty) && !known.is_set()) {
      lowering.diags.report(kEmptyOutput, output.value.span(), output.name)
          .help("assign the property, or read what the deployment gives with get_attribute");
    }
    output.value = mapper.lowered(known);
    lowering.stack.graph.outputs.add(output);
  }
}

/// False when the attempt in halves has failed.
bool lower_all(Lowering& lowering, std::span<const Input* const> open_inputs, bool in_halves) {
  Mapper mapper(lowering);
  lowering.stack.settings = settings_with_limits(mapper.rulebook.settings(), lowering);
  if (lowering.diags.has_errors()) return true;

  if (lowering.target.lower != nullptr) {
    constexpr std::size_t kUsualBytesPerNode = 1500;
    const HeapWarmer warmer(lowering.source.node_slots() * kUsualBytesPerNode);
    lowering.target.lower(lowering);
  }
  if (!in_halves) {
    mapper.apply(mapper.work());
  } else if (!apply_in_halves(mapper, mapper.work())) {
    return false;
  }
  mapper.finish();
  accept_existing(mapper);
  accept_counts_of_one(lowering);
  order_by_requirements(mapper);
  apply_overrides(mapper);
  lower_outputs(mapper);
  mapper.dependencies.store_in(lowering.stack.graph);
  // An input that was read as a parameter may have been pinned by a later rule.
  if (std::ranges::any_of(open_inputs, &Input::pinned))
    fold_pinned_inputs(lowering.stack.graph, lowering.source, lowering.diags);
  merge_repeats(lowering.stack);
  // A rule that failed has not read all that it would have.
  if (!lowering.diags.has_errors()) report_unread(lowering, mapper.policies);
  return true;
}

void withhold_secret_outputs(Stack& stack, const Target& target, Diagnostics& diags) {
  if (!stack.settings["shows_outputs"].is_true()) return;
  for (const Symbol name : stack.graph.outputs.names()) {
    const Output& output = *stack.graph.outputs.find(name);
    if (!output.value.is_sensitive()) continue;
    diags.report(kSecretOutput, output.origin.span, name, target.name);
    stack.graph.outputs.erase(name);
  }
}

}  // namespace

Stack lower(Topology& topology, const Target& target, const LowerOptions& options, Files& files,
            Diagnostics& diags) {
  const std::size_t errors = diags.error_count();
  hide_written_secrets(topology, diags);
  refuse_secret_tags(topology, diags);
  if (diags.error_count() != errors) return {};
  std::vector<const Input*> open_inputs;
  for (const Input& input : topology.inputs) {
    if (!input.pinned) open_inputs.push_back(&input);
  }
  for (bool in_halves = true;; in_halves = false) {
    clear_marks(topology);
    for (const Input* input : open_inputs) input->pinned = false;
    Diagnostics reports;
    Lowering lowering(topology, target, options, files, reports);
    if (!lower_all(lowering, open_inputs, in_halves)) continue;
    diags.merge(std::move(reports));
    return std::move(lowering.stack);
  }
}

std::vector<OutputFile> emit(Stack& stack, const Target& target, Diagnostics& diags) {
  const std::size_t errors = diags.error_count();
  withhold_secret_outputs(stack, target, diags);
  finish_stack(stack, diags);
  if (diags.error_count() != errors) return {};
  std::vector<OutputFile> files = target.emit(stack, diags);
  const auto own = static_cast<std::ptrdiff_t>(files.size());
  for (const OutputFile& file : stack.files) {
    const auto is_same = [&](const OutputFile& other) { return other.path == file.path; };
    if (std::any_of(files.begin(), files.begin() + own, is_same)) {
      diags.report(kFileTaken, {}, file.path);
    }
    files.push_back(file);
  }
  return files;
}

std::vector<MappedType> mapped_types(const Target& target, const LowerOptions& options,
                                     Files& files, Diagnostics& diags) {
  const Topology empty;
  Lowering lowering(empty, target, options, files, diags);
  return Mapper(lowering).rulebook.mapped_types();
}

}  // namespace mantus

#include "compiler/report/graph_json.h"

#include <algorithm>
#include <unordered_map>

#include "compiler/driver/pipeline.h"
#include "compiler/model/fold.h"
#include "compiler/report/picture.h"
#include "compiler/support/diagnostics.h"
#include "compiler/support/files.h"
#include "compiler/value/json.h"
#include "compiler/value/lists.h"

namespace mantus {
namespace {

const Symbol kName{"name"};
const Symbol kType{"type"};
const Symbol kProperties{"properties"};
const Symbol kCapabilities{"capabilities"};
const Symbol kMetadata{"metadata"};
const Symbol kOrigin{"origin"};

std::string_view kind_name(Step::Kind kind) {
  switch (kind) {
    case Step::Kind::kSubstitution: return "substitution";
    case Step::Kind::kAction: return "action";
    case Step::Kind::kImplied: return "implied";
    case Step::Kind::kCopy: return "copy";
    case Step::Kind::kMapping: return "mapping";
  }
  return "";
}

class GraphPrinter {
 public:
  GraphPrinter(const TargetResult& result, std::span<const Waiver> waivers,
               const SourceManager& sources)
      : topology_(result.topology),
        failures_(result.failures),
        waivers_(waivers),
        sources_(sources) {}

  std::string print() {
    std::vector<const CheckFailure*> failures;
    for (const CheckFailure& failure : failures_) failures.push_back(&failure);
    std::string text = "{\n";
    append_array(text, "nodes", sorted_nodes(topology_));
    append_array(text, "edges", sorted_edges(topology_));
    append_array(text, "failed_checks", failures);
    return text + fmt::format("  \"outputs\": {}\n}}\n", print_json(outputs()));
  }

 private:
  template <typename Item>
  void append_array(std::string& text, std::string_view key, const std::vector<Item>& items) {
    text += fmt::format("  \"{}\": [", key);
    for (const Item& item : items) {
      text += &item == items.data() ? "\n    " : ",\n    ";
      text += print_json(describe(*item));
    }
    text += items.empty() ? "],\n" : "\n  ],\n";
  }

  Value describe(const Node& node) {
    return Value::map({{kName, Value::string(node.name)},
                       {kType, Value::string(node.type->name)},
                       {kProperties, properties(node, {}, node.type->properties)},
                       {kCapabilities, capabilities(node)},
                       {kMetadata, node.metadata.is_map() ? folded(node.metadata) : Value::map({})},
                       {kOrigin, describe(node.origin)}});
  }

  Value describe(const Edge& edge) {
    return Value::map({{"from", Value::string(topology_[edge.from].name)},
                       {"to", Value::string(topology_[edge.to].name)},
                       {"requirement", Value::string(edge.requirement())},
                       {"capability", Value::string(edge.capability)},
                       {kType, Value::string(edge.type->name)},
                       {kProperties, properties(edge, {}, edge.type->properties)},
                       {kOrigin, describe(edge.origin)}});
  }

  Value describe(const CheckFailure& failure) const {
    return Value::map(
        {{"check", Value::string(failure.id())},
         {"node", failure.node.empty() ? Value::null() : Value::string(failure.node)},
         {"severity", Value::string(is_fatal(failure, waivers_) ? "error" : "warning")},
         {"message", Value::string(failure.message)}});
  }

  Value describe(const Origin& origin) const {
    std::vector<Entry> entries = place(origin.span);
    std::vector<Value> steps;
    for (const Step* step = origin.via; step != nullptr; step = step->previous) {
      std::vector<Entry> fields = place(step->span);
      fields.emplace_back("kind", Value::string(kind_name(step->kind)));
      fields.emplace_back("subject", Value::string(step->subject));
      if (!step->detail.empty()) fields.emplace_back("detail", Value::string(step->detail));
      fields.emplace_back("text", Value::string(mantus::describe(*step)));
      steps.push_back(Value::map(fields));
    }
    entries.emplace_back("via", Value::list(steps));
    entries.emplace_back("causes", string_list(origin.causes()));
    return Value::map(entries);
  }

  std::vector<Entry> place(Span span) const {
    if (!span.known()) return {};
    const Location at = sources_.locate(span);
    return {{"file", Value::scalar(Value::Kind::kString, at.path)},
            {"line", Value::integer(at.line)}};
  }

  Value properties(const Entity& entity, Symbol capability, const Table<PropertyDef>& defs) {
    std::vector<Entry> entries;
    for (const PropertyDef* def : defs) {
      const Value value = folded(entity.get(capability, def->name));
      if (value.is_set()) entries.emplace_back(def->name, value);
    }
    return Value::map(entries);
  }

  bool has_own_default(const CapabilityDef& capability) {
    const auto [known, is_new] = has_own_default_.try_emplace(&capability);
    if (!is_new) return known->second;
    return known->second = std::ranges::any_of(capability.properties, [&](const PropertyDef* def) {
             const Span span = def->default_value.span();
             return span.known() && !is_builtin(sources_.file(span).path);
           });
  }

  // Every server has half a dozen that hold nothing but built-in defaults, which are left out.
  Value capabilities(const Node& node) {
    std::vector<Entry> entries;
    for (const CapabilityDef* def : node.type->capabilities) {
      if (std::ranges::count(node.properties, def->name, &Assignment::capability) == 0 &&
          !has_own_default(*def))
        continue;
      entries.emplace_back(def->name, properties(node, def->name, def->properties));
    }
    return Value::map(entries);
  }

  Value outputs() {
    std::vector<Entry> entries;
    for (const Output& output : topology_.outputs) {
      entries.emplace_back(output.name, folded(output.value));
    }
    std::ranges::sort(entries, {}, &Entry::name);
    return Value::map(entries);
  }

  Value folded(const Value& value) { return fold(value, topology_, already_reported_); }

  const Topology& topology_;
  std::span<const CheckFailure> failures_;
  std::span<const Waiver> waivers_;
  const SourceManager& sources_;
  Diagnostics already_reported_;
  std::unordered_map<const CapabilityDef*, bool> has_own_default_;
};

}  // namespace

std::string graph_as_json(const TargetResult& result, std::span<const Waiver> waivers,
                          const SourceManager& sources) {
  return GraphPrinter(result, waivers, sources).print();
}

}  // namespace mantus

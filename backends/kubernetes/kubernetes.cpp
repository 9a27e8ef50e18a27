#include "backends/kubernetes/kubernetes.h"

#include <algorithm>

#include "backends/containers/alerts.h"
#include "backends/containers/printing.h"
#include "backends/in_parallel.h"
#include "backends/kubernetes/cluster.h"
#include "backends/printing.h"
#include "compiler/lower/names.h"
#include "compiler/model/fold.h"
#include "compiler/support/diagnostics.h"
#include "compiler/value/edit.h"
#include "compiler/yaml/print.h"

namespace mantus {
namespace {

constexpr Error<Symbol, Symbol> kNoVersion{"bad-container", "'{}' of kind {} has no apiVersion"};
constexpr Error<Symbol> kExposed{"exposed-secret", "a secret would be written out in '{}'"};

const Symbol kApiVersion{"apiVersion"};
const Symbol kKind{"kind"};
const Symbol kMetadata{"metadata"};
const Symbol kName{"name"};
const Symbol kNamespace{"namespace"};
const Symbol kStatefulSet{"stateful_set"};

class Printer {
 public:
  explicit Printer(const Stack& stack) : stack_(stack) {}

  void append(std::string& out, std::span<const Node* const> objects, Diagnostics& diags) const {
    IdSpace ids(diags);
    std::vector<Value> metadata;
    for (const Node* object : objects) {
      const Value& own = metadata.emplace_back(metadata_of(*object, diags));
      ids.claim(
          fmt::format("{}/{}/{}", own[kNamespace].text(), object->type->name, own[kName].text()),
          object->name, object->origin);
    }
    append_in_parallel(out, objects.size(), diags,
                       [&](std::string& text, std::size_t i, Diagnostics& reports) {
                         append_object(text, *objects[i], metadata[i], reports);
                       });
  }

 private:
  Value metadata_of(const Node& object, Diagnostics& diags) const {
    const Value& own = object.get(kMetadata);
    return constant(own[kName].is_set() ? own : with_entry(own, {kName, name_of(object)}), object,
                    diags);
  }

  void append_object(std::string& out, const Node& object, const Value& metadata,
                     Diagnostics& diags) const {
    const Symbol kind = object.type->name;
    const Value version =
        containers::first_present({object.get(kApiVersion), stack_.settings["versions"][kind]});
    if (!version.is_set()) {
      diags.report(kNoVersion, object.origin.span, object.name, kind)
          .help("give it one, such as example.org/v1");
      return;
    }
    out += "---\n";
    append_source_comment(out, object, nullptr, 0);
    append_yaml_entry(out, {kApiVersion, constant(version, object, diags)}, 0);
    append_yaml_entry(out, {kKind, Value::string(kind)}, 0);
    append_yaml_entry(out, {kMetadata, metadata}, 0);
    for (const Assignment& field : object.properties) {
      if (field.capability.empty() && field.name != kApiVersion && field.name != kKind &&
          field.name != kMetadata)
        append_yaml_entry(out, {field.name, constant(field.value, object, diags)}, 0);
    }
  }

  static Value name_of(const Node& object) {
    const Value& own = object.get(kMetadata)[kName];
    return own.is_set() ? own : Value::string(slug(object.name.text(), containers::kLongestLabel));
  }

  // A manifest has no functions: objects know each other by name, and inputs are folded in.
  Value constant(const Value& value, const Node& object, Diagnostics& diags) const {
    if (!value.is_symbolic()) return value;
    const Value named = rewrite_calls(value, [&](const Value& call) {
      if (!call.is_call(native::kRef)) return call;
      const Node& other = *stack_.graph.find_node(native::named_by(call));
      return other.type->name == containers::kClaimTemplate
                 ? constant(without_key(fields_of(other), kStatefulSet), other, diags)
                 : name_of(other);
    });
    const Value known = decide(named, stack_.graph, diags);
    if (known.is_sensitive()) {
      diags.report(kExposed, object.origin.span, object.name)
          .help("hand it to a container in its environment, its arguments or a secret's file");
    } else if (known.is_symbolic()) {
      report_undecided(known, object.origin.span, "a Kubernetes object", diags);
    }
    return known;
  }

  const Stack& stack_;
};

}  // namespace

std::vector<OutputFile> emit_kubernetes(const Stack& stack, Diagnostics& diags) {
  std::vector<const Node*> objects = in_print_order(stack.graph);
  // The server refuses an object that comes before these.
  std::ranges::stable_partition(objects, [](const Node* object) {
    const Symbol kind = object->type->name;
    return kind == "Namespace" || kind == "CustomResourceDefinition";
  });
  std::erase_if(objects, [](const Node* object) {
    const Symbol kind = object->type->name;
    return kind == containers::kAlertGroup || kind == containers::kClaimTemplate;
  });
  std::string out = containers::heading(stack);
  Printer(stack).append(out, objects, diags);
  return containers::with_alerts({"main.yaml", std::move(out)}, stack);
}

std::string deploy_kubernetes(const Stack& stack, std::string_view folder) {
  return fmt::format("{}kubectl apply -f {}/main.yaml\n", containers::preparations(stack),
                     shell_word(folder));
}

}  // namespace mantus

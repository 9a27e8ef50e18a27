#include "backends/edmm/edmm.h"

#include <algorithm>
#include <mutex>
#include <unordered_set>

#include "backends/edmm/types.h"
#include "compiler/model/calls.h"
#include "compiler/support/diagnostics.h"
#include "compiler/value/edit.h"
#include "compiler/yaml/print.h"

namespace mantus {
namespace {

constexpr Error<std::string_view> kNotText{"edmm-text", "EDMM would read this text as {}"};
constexpr Error<Symbol> kNoFunction{"unmapped-function",
                                    "target 'edmm' cannot compute '{}' here at deployment"};
constexpr Error<Symbol> kNamesakes{
    "name-collision", "the output and the open input '{}' would be one property in EDMM"};
constexpr Warning<Symbol> kOpenInput{
    "edmm-input", "input '{}' is left open, and the reference EDMM tool takes no inputs"};

const Symbol kType{"type"};
const Symbol kProperties{"properties"};
const Symbol kRelations{"relations"};

/// Every relation orders its ends, so a dependency adds one only where there is none.
Value relations_of(const Node& resource) {
  const Value& own = resource.get(native::kOptions, kRelations);
  const Value& dependencies = resource.get(native::kOptions, native::kDependsOn);
  if (!dependencies.is_set()) return own;
  std::unordered_set<Symbol> targets;
  visit_calls(own, [&](const Value& reference) { targets.insert(native::named_by(reference)); });
  std::vector<Value> all(own.items().begin(), own.items().end());
  for (const Value& reference : dependencies.items()) {
    if (targets.insert(native::named_by(reference)).second) {
      all.push_back(Value::map({{native::kDependsOn, reference}}));
    }
  }
  return Value::list(all);
}

Value type_of(const Input* input) {
  const Type* type = input != nullptr ? input->definition.schema.type : nullptr;
  const Primitive primitive = type != nullptr ? type->primitive : Primitive::kString;
  return Value::string(primitive == Primitive::kInteger   ? "integer"
                       : primitive == Primitive::kFloat   ? "float"
                       : primitive == Primitive::kBoolean ? "boolean"
                                                          : "string");
}

class Model {
 public:
  Model(const Stack& stack, Diagnostics& diags) : stack_(stack), diags_(diags), ids_(diags) {}

  std::string print() {
    const Topology& graph = stack_.graph;
    for (const Entry& type : stack_.settings["component_types"].entries()) {
      declared_.insert(type.name());
      types_.push_back(type);
    }
    const std::vector<const Node*> resources = in_print_order(graph);
    for (const Node* resource : resources) declare(*resource);
    std::string out = resources.empty() ? "\ncomponents: {}\n" : "\ncomponents:\n";
    append_resources(out, resources, 2, diags_,
                     [this](std::string& text, const Node& resource, Diagnostics& diags) {
                       append_yaml_entry(text, component(resource, diags), 2);
                     });
    const Value relation_types = printable(stack_.settings["relation_types"], graph.span, diags_);

    // Only now is it known which inputs the components read.
    std::string top;
    append_banner(top);
    const Value head = map_of_set({{"version", Value::string("edm_1_0")},
                                   {"description", description_of(graph.description)},
                                   {kProperties, globals()}});
    for (const Entry& entry : head.entries()) append_yaml_entry(top, entry, 0);
    out.insert(0, top);
    append_yaml_entry(out += '\n', {"component_types", Value::map(types_)}, 0);
    append_yaml_entry(out += '\n', {"relation_types", relation_types}, 0);
    return out;
  }

 private:
  Value printable(const Value& value, Span owner, Diagnostics& diags) {
    const Span span = value.span().known() ? value.span() : owner;
    if (value.is_string()) check_text(value.text(), span, diags);
    if (value.is_scalar()) return value;
    if (!value.is_call()) {
      return map_children(value, [&](const Value& part) { return printable(part, span, diags); });
    }
    if (value.is_call(native::kRef)) return Value::string(edmm::name_for(native::named_by(value)));
    if (value.is_call(native::kRaw)) return value.arguments().front();
    if (value.is_call(calls::kGetInput) && value.arguments().size() == 1) {
      const Symbol name = native::named_by(value);
      const std::scoped_lock lock(inputs_mutex_);
      Span& first_read = inputs_.emplace(name, span).first->second;
      first_read = std::min(first_read, span);
      return Value::string(fmt::format("${{GLOBAL.{}}}", edmm::name_for(name)));
    }
    diags.report(kNoFunction, span, value.function())
        .help("give it values that are known when the template is built");
    return Value::null();
  }

  static void check_text(std::string_view text, Span span, Diagnostics& diags) {
    const bool is_null = text == "null" || text == "~";
    if (!is_null && text.find("${") == std::string_view::npos) return;
    diags.report(kNotText, span, is_null ? "no value" : "a reference, and has no escape")
        .help("pass it as the input of an operation, where it stays text");
  }

  void declare(const Node& resource) {
    const Symbol type = resource.type->name;
    ids_.claim(edmm::name_for(resource.name).text(), resource.name, resource.origin);
    if (declared_.insert(type).second)
      types_.emplace_back(type, Value::map({{"extends", Value::string("base")}}));
  }

  Entry component(const Node& resource, Diagnostics& diags) {
    std::vector<Entry> fields{{kType, Value::string(resource.type->name)}};
    if (const Value properties = fields_of(resource); properties.is_set()) {
      fields.emplace_back(kProperties, printable(properties, resource.origin.span, diags));
    }
    for (const Assignment& option : resource.properties) {
      if (option.capability != native::kOptions || option.name == native::kDependsOn ||
          option.name == kRelations) {
        continue;
      }
      fields.emplace_back(option.name, option.name == "description"
                                           ? option.value
                                           : printable(option.value, resource.origin.span, diags));
    }
    if (const Value relations = relations_of(resource); !relations.items().empty()) {
      fields.emplace_back(kRelations, printable(relations, resource.origin.span, diags));
    }
    return {edmm::name_for(resource.name), Value::map(fields)};
  }

  /// The open inputs, and the outputs: both are properties of the model.
  Value globals() {
    IdSpace ids(diags_);
    std::vector<Entry> outputs;
    for (const Output* output : outputs_of(stack_)) {
      if (!output->value.is_present()) continue;
      const Symbol name = edmm::name_for(output->name);
      edmm::DeclaredType model;
      model.declare(name, output->value);
      ids.claim(name.text(), output->name, output->origin);
      outputs.emplace_back(
          name,
          map_of_set({{kType, model.properties[name][kType]},
                      {"description", description_of(output->description)},
                      {"default_value", printable(output->value, output->origin.span, diags_)}}));
    }
    std::vector<Entry> all;
    for (const auto& [name, read_at] : inputs_) {
      const Input* input = stack_.graph.inputs.find(name);
      const Origin origin = input != nullptr ? input->origin : Origin{read_at};
      const bool is_secret = input == nullptr || input->sensitive;
      const Symbol id = edmm::name_for(name);
      diags_.report(kOpenInput, origin.span, name)
          .help(is_secret ? fmt::format("put it in the place of ${{GLOBAL.{}}} when you deploy", id)
                          : fmt::format("give it with -i {}=VALUE", name));
      if (const Output* namesake = stack_.graph.outputs.find(name)) {
        diags_.report(kNamesakes, namesake->origin.span, name)
            .help("rename the output")
            .note(origin.span, "the input is here");
        continue;
      }
      ids.claim(id.text(), name, origin);
      all.emplace_back(id,
                       Value::map({{kType, type_of(input)}, {"required", Value::boolean(true)}}));
    }
    all.insert(all.end(), outputs.begin(), outputs.end());
    return all.empty() || diags_.has_errors() ? Value() : Value::map(all);
  }

  const Stack& stack_;
  Diagnostics& diags_;
  IdSpace ids_;
  std::vector<Entry> types_;
  std::unordered_set<Symbol> declared_;
  std::mutex inputs_mutex_;
  std::map<Symbol, Span> inputs_;
};

}  // namespace

std::vector<OutputFile> emit_edmm(const Stack& stack, Diagnostics& diags) {
  std::vector<OutputFile> files;
  files.push_back({"main.yaml", Model(stack, diags).print()});
  return files;
}

std::string deploy_edmm(const Stack& /*stack*/, std::string_view folder) {
  return fmt::format("edmm transform TECHNOLOGY {}\n",
                     shell_word(fmt::format("{}/main.yaml", folder)));
}

}  // namespace mantus

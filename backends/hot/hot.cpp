#include "backends/hot/hot.h"

#include <algorithm>
#include <array>
#include <utility>

#include "backends/parameters.h"
#include "backends/printing.h"
#include "compiler/model/calls.h"
#include "compiler/support/diagnostics.h"
#include "compiler/support/text.h"
#include "compiler/value/edit.h"
#include "compiler/yaml/print.h"

namespace mantus {
namespace {

constexpr Warning<std::size_t, std::string_view, std::int64_t> kOverLimit{
    "target-limit", "the template has {} {}, and Heat takes {} unless its operator allows more"};

const Symbol kGetResource{"get_resource"};
const Symbol kGetAttr{"get_attr"};
const Symbol kGetParam{"get_param"};
const Symbol kListJoin{"list_join"};
const Symbol kStrReplace{"str_replace"};
const Symbol kStrSplit{"str_split"};
const Symbol kTemplate{"template"};
const Symbol kParams{"params"};
const Symbol kType{"type"};
const Symbol kProperties{"properties"};

Symbol resource_id(Symbol name) {
  if (name.text().find('/') == std::string_view::npos) return name;
  return Symbol(replace_all(name.text(), "/", "_"));
}

/// Heat refuses a parameter that has a resource's name, which TOSCA allows.
Symbol parameter_id(Symbol name, const Topology& graph) {
  return graph.find_node(name) != nullptr ? Symbol(fmt::format("{}_input", name)) : name;
}

Value text_of(const char* word) { return Value::scalar(Value::Kind::kString, word); }

std::string label_of(const Value& part) {
  std::string label;
  visit_calls(part, [&](const Value& call) {
    if (label.empty() && (native::names_resource(call) || call.is_call(calls::kGetInput)))
      label = snake_id(native::named_by(call));
  });
  if (label.empty() && part.is_call(native::kFn) && part.arguments().back().is_string())
    label = snake_id(part.arguments().back().symbol());
  return label.empty() ? "value" : label;
}

class Printer {
 public:
  Printer(const Stack& stack, Diagnostics& diags) : stack_(stack), diags_(diags), ids_(diags) {}

  std::string print() {
    append_banner(out_);
    out_ += "heat_template_version: \"2018-08-31\"\n";
    if (const std::string_view about = trim(stack_.graph.description); !about.empty()) {
      append_yaml_entry(out_, {"description", Value::string(about)}, 0);
    }
    print_parameters();
    print_resources();
    print_outputs();
    check_limit("template_bytes", "bytes", out_.size());
    return std::move(out_);
  }

 private:
  Value native(const Value& value) const {
    if (!value.is_symbolic()) return value;
    if (value.is_call(calls::kConcat)) return template_of(value.arguments());
    if (value.is_call(native::kRef)) {
      return Value::call(kGetResource, {Value::string(resource_id(native::named_by(value)))});
    }
    const Value inner = map_children(value, [this](const Value& part) { return native(part); });
    if (!value.is_call()) return inner;
    std::vector<Value> arguments(inner.arguments().begin(), inner.arguments().end());
    if (value.is_call(calls::kJoin)) {
      return Value::call(kListJoin,
                         {arguments.size() > 1 ? arguments[1] : text_of(""), arguments[0]});
    }
    if (value.is_call(calls::kToken)) {
      return Value::call(kStrSplit, {arguments[1], arguments[0], arguments[2]});
    }
    const Symbol name = arguments[0].symbol();
    if (value.is_call(native::kFn)) return Value::call(name, inner.arguments().subspan(1));
    if (value.is_call(native::kRaw)) return arguments[0];
    const bool is_attribute = value.is_call(native::kAttr);
    arguments[0] =
        Value::string(is_attribute ? resource_id(name) : parameter_id(name, stack_.graph));
    return Value::call(is_attribute ? kGetAttr : kGetParam, arguments);
  }

  /// `str_replace` has no escape, so each key is one that the text lacks. A key has `<` only at its
  /// start and `>` only at its end, so text beside it cannot help to form another.
  Value template_of(std::span<const Value> parts) const {
    std::string text;
    std::vector<Entry> params;
    for (const Value& part : parts) {
      if (!part.is_symbolic()) {
        text += part.text();
        continue;
      }
      const Value value = native(part);
      auto known = std::ranges::find(params, value, &Entry::value);
      std::string key = fmt::format("<{}>", label_of(part));
      const auto holds_key = [&](const Value& other) {
        return other.text().find(key) != std::string_view::npos;
      };
      for (int count = 2; known == params.end(); ++count) {
        if (std::ranges::none_of(parts, holds_key) &&
            std::ranges::none_of(params, holds_key, &Entry::key)) {
          known = params.insert(params.end(), {key, value});
        }
        key = fmt::format("<{}_{}>", label_of(part), count);
      }
      text += known->key.text();
    }
    return Value::call(
        kStrReplace,
        {Value::map({{kTemplate, Value::string(text)}, {kParams, Value::map(params)}})});
  }

  static Value constraints_of(const Parameter& parameter) {
    std::vector<Value> constraints;
    const auto add = [&](std::string_view name, const Value& rule) {
      if (rule.is_set()) constraints.push_back(Value::map({{name, rule}}));
    };
    add("allowed_values", parameter.allowed);
    add("range", map_of_set({{"min", parameter.least}, {"max", parameter.most}}));
    add("length", map_of_set({{"min", parameter.shortest}, {"max", parameter.longest}}));
    for (const std::string_view pattern : parameter.patterns) {
      add("allowed_pattern", Value::string(whole_pattern(pattern)));
    }
    return constraints.empty() ? Value() : Value::list(constraints);
  }

  void print_parameters() {
    constexpr std::array kTypes{"string", "number", "boolean", "comma_delimited_list", "json"};
    const std::vector<Parameter> parameters = parameters_of(stack_);
    if (!parameters.empty()) out_ += "\nparameters:\n";
    for (const Parameter& parameter : parameters) {
      const Input& input = *parameter.input;
      const Symbol id = parameter_id(input.name, stack_.graph);
      ids_.claim(id.text(), input.name, input.origin);
      report_other_constraints(parameter, "Heat", diags_);
      const Value body =
          map_of_set({{kType, text_of(kTypes.at(static_cast<std::size_t>(parameter.kind)))},
                      {"description", description_of(input.definition.description)},
                      {"default", parameter.fallback},
                      {"hidden", input.sensitive ? Value::boolean(true) : Value()},
                      {"constraints", constraints_of(parameter)}});
      append_yaml_entry(out_, {id, body}, 2);
    }
  }

  void print_resources() {
    const std::vector<const Node*> resources = in_print_order(stack_.graph);
    out_ += resources.empty() ? "\nresources: {}\n" : "\nresources:\n";
    for (const Node* resource : resources) {
      const Symbol id = resource_id(resource->name);
      if (id != resource->name) claim_changed_id(id, *resource);
    }
    append_resources(out_, resources, 2, diags_,
                     [this](std::string& text, const Node& resource, Diagnostics&) {
                       append_resource(text, resource);
                     });
    check_limit("resources", "resources", resources.size());
  }

  void append_resource(std::string& text, const Node& resource) const {
    append_yaml_heading(text, resource_id(resource.name).text(), 2);
    append_yaml_entry(text, {kType, Value::string(resource.type->name)}, 4);
    for (const Entry& option : fields_of(resource, native::kOptions).entries()) {
      const bool lists_ids = option.name() == native::kDependsOn;
      const Value value =
          !lists_ids ? native(option.value) : map_children(option.value, [](const Value& ref) {
            return Value::string(resource_id(native::named_by(ref)));
          });
      append_yaml_entry(text, {option.key, value}, 4);
    }
    if (const Value fields = fields_of(resource); fields.is_set()) {
      append_yaml_entry(text, {kProperties, native(fields)}, 4);
    }
  }

  void claim_changed_id(Symbol id, const Node& resource) {
    const Node* other = stack_.graph.find_node(id);
    const std::string_view text = id.text();
    if (other != nullptr && !ids_.has(text)) ids_.claim(text, other->name, other->origin);
    ids_.claim(text, resource.name, resource.origin);
  }

  void print_outputs() {
    bool is_first = true;
    for (const Output* output : outputs_of(stack_)) {
      if (std::exchange(is_first, false)) out_ += "\noutputs:\n";
      const Value value = output->value.is_set() ? native(output->value) : Value::null();
      const Value body =
          map_of_set({{"description", description_of(output->description)}, {"value", value}});
      append_yaml_entry(out_, {output->name, body}, 2);
    }
  }

  void check_limit(std::string_view name, std::string_view unit, std::size_t amount) {
    const std::optional<std::int64_t> most = stack_.limit(name);
    if (!most || std::cmp_less_equal(amount, *most)) return;
    diags_.report(kOverLimit, stack_.graph.span, amount, unit, *most)
        .help(fmt::format("if yours does, raise limits.hot.{} in mantus.yaml", name));
  }

  const Stack& stack_;
  Diagnostics& diags_;
  IdSpace ids_;
  std::string out_;
};

}  // namespace

std::vector<OutputFile> emit_hot(const Stack& stack, Diagnostics& diags) {
  std::vector<OutputFile> files;
  files.push_back({"main.yaml", Printer(stack, diags).print()});
  return files;
}

std::string deploy_hot(const Stack& stack, std::string_view folder) {
  std::string command =
      fmt::format("openstack stack create --wait -t {}/main.yaml", shell_word(folder));
  for (const Parameter& parameter : parameters_of(stack)) {
    if (parameter.fallback.is_set()) continue;
    const Symbol id = parameter_id(parameter.input->name, stack.graph);
    // A file keeps a secret out of the shell's history and the list of processes.
    command += fmt::format(parameter.input->sensitive ? fmt::runtime(" --parameter-file {}=FILE")
                                                      : fmt::runtime(" --parameter {}=VALUE"),
                           shell_word(id.text()));
  }
  return command + " STACK\n";
}

}  // namespace mantus

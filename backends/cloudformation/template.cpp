#include "backends/cloudformation/template.h"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "backends/cloudformation/intrinsics.h"
#include "backends/cloudformation/output_text.h"
#include "backends/parameters.h"
#include "compiler/model/calls.h"
#include "compiler/support/diagnostics.h"
#include "compiler/support/text.h"
#include "compiler/value/edit.h"
#include "compiler/yaml/print.h"

namespace mantus::cloudformation {
namespace {

using Text = std::string_view;

constexpr Error<Text, std::size_t, Text, std::int64_t> kOverLimit{
    "target-limit", "{} has {} {}, and CloudFormation takes {}"};
constexpr Error<> kNoResources{"empty-stack", "CloudFormation needs at least one resource"};

constexpr std::size_t kLongestDescription = 1024;

constexpr std::string_view kNestServers =
    "to move nothing that is deployed, give the new servers a nested stack with the metadata "
    "'mantus.stack: NAME'; the aspect nested-stacks moves every server into one, which replaces "
    "those that are deployed, with their volumes";
constexpr std::string_view kShareStacks =
    "most of them are nested stacks, so let the new servers share one: put them in one group, or "
    "give them the same metadata 'mantus.stack: NAME'";

const Symbol kType{"Type"};
const Symbol kProperties{"Properties"};
const Symbol kDependsOn{"DependsOn"};
const Symbol kImageId{"ImageId"};
const Symbol kTemplateData{"LaunchTemplateData"};

/// That of an instance, or of a launch template.
const Value& image_of(const Node& resource) {
  const Value& own = resource.get(kImageId);
  return own.is_set() ? own : resource.get(kTemplateData)[kImageId];
}

/// The ids among `needs` that no property refers to, which would make it wait as well.
Value unspoken_needs(const Node& resource, const Value& needs, const Intrinsics& intrinsics) {
  std::vector<Value> left(needs.items().begin(), needs.items().end());
  visit_calls(fields_of(resource), [&](const Value& call) {
    if (!native::names_resource(call)) return;
    std::erase_if(
        left, [&](const Value& need) { return native::named_by(need) == native::named_by(call); });
  });
  for (Value& need : left) need = intrinsics.resource_id(native::named_by(need));
  return left.empty() ? Value() : Value::list(left);
}

Value body_of(Parameter& parameter, bool is_image) {
  using enum Parameter::Kind;
  const Input& input = *parameter.input;
  const bool is_list = parameter.kind == kList;
  Value fallback = parameter.fallback;
  if (fallback.is_list()) {
    std::string joined;
    for (const Value& item : fallback.items()) {
      joined.append(joined.empty() ? "" : ",").append(item.text());
    }
    fallback = Value::string(joined);
  }
  if (parameter.kind == kBoolean) {
    parameter.allowed = Value::list({Value::string("true"), Value::string("false")});
    if (fallback.is_set()) fallback = Value::string(fallback.is_true() ? "true" : "false");
  }
  const char* type = parameter.kind == kNumber ? "Number" : "String";
  if (is_image && !fallback.is_set()) type = "AWS::EC2::Image::Id";
  const Value pattern =
      parameter.patterns.empty() ? Value() : Value::string(whole_pattern(parameter.patterns[0]));
  return map_of_set({{kType, Value::string(is_list ? "CommaDelimitedList" : type)},
                     {"Description", description_of(input.definition.description)},
                     {"Default", fallback},
                     {"NoEcho", input.sensitive ? Value::boolean(true) : Value()},
                     {"AllowedValues", parameter.allowed},
                     {"AllowedPattern", pattern},
                     {"MinValue", parameter.least},
                     {"MaxValue", parameter.most},
                     {"MinLength", is_list ? Value() : parameter.shortest},
                     {"MaxLength", is_list ? Value() : parameter.longest}});
}

class Printer {
 public:
  Printer(const Stack& stack, Text title, Diagnostics& diags)
      : stack_(stack),
        title_(title),
        diags_(diags),
        intrinsics_(stack.graph, diags),
        nodes_(in_print_order(stack.graph)) {}

  std::string print() {
    append_banner(out_);
    out_ += "AWSTemplateFormatVersion: \"2010-09-09\"\n";
    const Value about = description_of(cut_to_bytes(stack_.graph.description, kLongestDescription));
    if (about.is_set()) append_yaml_entry(out_, {"Description", about}, 0);
    print_lint_settings();
    print_parameters();
    print_section("Rules", kRule);
    print_section("Conditions", kCondition);
    print_resources();
    print_outputs();
    intrinsics_.report_faults();
    check_limit("template_bytes", "bytes", out_.size());
    return std::move(out_);
  }

 private:
  void check_limit(Text name, Text unit, std::size_t amount,
                   Text advice = "build its parts from templates of their own") {
    const std::optional<std::int64_t> most = stack_.limit(name);
    if (!most || std::cmp_less_equal(amount, *most)) return;
    diags_.report(kOverLimit, stack_.graph.span, title_, amount, unit, *most)
        .help(fmt::format("{}; or raise limits.cloudformation.{} in mantus.yaml", advice, name));
  }

  // Only a false alarm is turned off, and only where it would sound.
  void print_lint_settings() {
    const auto looks_up = [](const Node* resource) {
      const std::span<const Value> choices = resource->get(kImageId).arguments();
      return !choices.empty() && choices.back().text().starts_with("resolve:ssm:");
    };
    if (std::ranges::none_of(nodes_, looks_up)) return;
    out_ +=
        "\nMetadata:\n"
        "  # EC2 takes `resolve:ssm:` in place of an image's id, which cfn-lint does not know.\n"
        "  cfn-lint: { config: { ignore_checks: [E1152] } }\n";
  }

  void print_parameters() {
    std::vector<Parameter> parameters = parameters_of(stack_);
    if (parameters.empty()) return;
    check_limit("parameters", "parameters", parameters.size());
    std::unordered_set<Symbol> images;
    for (const Node* resource : nodes_) {
      const Value& image = image_of(*resource);
      if (image.is_call(calls::kGetInput)) images.insert(native::named_by(image));
    }
    out_ += "\nParameters:\n";
    IdSpace taken(diags_);
    for (Parameter& parameter : parameters) {
      const Input& input = *parameter.input;
      const std::string id = intrinsics_.parameter_id(input.name);
      taken.claim(id, input.name, input.origin);
      if (parameter.kind == Parameter::Kind::kStructure)
        report_structured(input.name, input.origin.span, diags_);
      if (parameter.kind == Parameter::Kind::kList) lists_.insert(input.name);
      report_other_constraints(parameter, "CloudFormation", diags_);
      append_yaml_entry(out_, {id, body_of(parameter, images.contains(input.name))}, 2);
    }
  }

  void print_section(Text heading, Symbol type) {
    bool is_first = true;
    for (const Node* node : nodes_) {
      if (node->type->name != type) continue;
      if (std::exchange(is_first, false)) out_.append("\n").append(heading).append(":\n");
      const Value fields = fields_of(*node);
      const Value& body = type == kCondition ? fields["value"] : fields;
      append_yaml_entry(out_, {camel_id(node->name), intrinsics_(body)}, 2);
    }
  }

  void print_resources() {
    const std::size_t count = resource_count(stack_.graph);
    if (count == 0) {
      diags_.report(kNoResources, stack_.graph.span).help("add a node that this target creates");
    }
    const auto stacks =
        std::ranges::count(nodes_, kStackType, [](const Node* each) { return each->type->name; });
    check_limit("resources", "resources", count,
                static_cast<std::size_t>(stacks) * 2 > count ? kShareStacks : kNestServers);
    out_ += "\nResources:\n";
    std::vector<const Node*> printed = nodes_;
    std::erase_if(printed, [](const Node* each) {
      return each->type->name == kCondition || each->type->name == kRule;
    });
    append_resources(out_, printed, 2, diags_,
                     [this](std::string& text, const Node& resource, Diagnostics&) {
                       append_resource(text, resource);
                     });
  }

  void append_resource(std::string& text, const Node& resource) const {
    append_yaml_heading(text, intrinsics_.resource_id(resource.name).text(), 2);
    append_yaml_entry(text, {kType, Value::string(resource.type->name)}, 4);
    for (const Entry& option : fields_of(resource, native::kOptions).entries()) {
      const Entry entry =
          option.name() == native::kDependsOn
              ? Entry(kDependsOn, unspoken_needs(resource, option.value, intrinsics_))
              : Entry(option.key, intrinsics_(option.value));
      if (entry.value.is_set()) append_yaml_entry(text, entry, 4);
    }
    if (const Value fields = fields_of(resource); fields.is_set()) {
      append_yaml_entry(text, {kProperties, intrinsics_(fields)}, 4);
    }
  }

  void print_outputs() {
    IdSpace taken(diags_);
    std::size_t count = 0;
    for (const Output* output : outputs_of(stack_)) {
      if (count++ == 0) out_ += "\nOutputs:\n";
      taken.claim(camel_id(output->name), output->name, output->origin);
      const Value value = intrinsics_(output_text(output->value, lists_));
      const Value body =
          map_of_set({{"Description", description_of(output->description)}, {"Value", value}});
      append_yaml_entry(out_, {camel_id(output->name), body}, 2);
    }
    check_limit("outputs", "outputs", count);
  }

  const Stack& stack_;
  Text title_;
  Diagnostics& diags_;
  Intrinsics intrinsics_;
  std::vector<const Node*> nodes_;
  std::unordered_set<Symbol> lists_;  // The parameters that are lists.
  std::string out_;
};

}  // namespace

std::size_t resource_count(const Topology& graph) {
  return graph.nodes().size() - graph.nodes_of(kCondition).size() - graph.nodes_of(kRule).size();
}

std::string print_template(const Stack& stack, std::string_view title, Diagnostics& diags) {
  return Printer(stack, title, diags).print();
}

}  // namespace mantus::cloudformation

#include "backends/cloudformation/cloudformation.h"

#include <algorithm>
#include <utility>

#include "backends/cloudformation/boundaries.h"
#include "backends/cloudformation/intrinsics.h"
#include "backends/cloudformation/nesting.h"
#include "backends/cloudformation/template.h"
#include "backends/parameters.h"
#include "compiler/support/diagnostics.h"

namespace mantus {
namespace {

using cloudformation::Intrinsics;
using cloudformation::kRegionSetting;
using cloudformation::kTemplatesUrl;
using cloudformation::NestedStack;
using cloudformation::print_template;

bool needs_nesting(const Stack& stack) { return !stack.settings[native::kHomes].entries().empty(); }

/// No less than the bytes that `value` takes when printed, without the cost of printing it.
std::size_t size_bound(const Value& value) {
  constexpr std::size_t kLine = 20;
  const std::string_view text = value.text();
  std::size_t bytes =
      text.size() + (kLine * static_cast<std::size_t>(1 + std::ranges::count(text, '\n')));
  for (const Value& part : value.is_call() ? value.arguments() : value.items())
    bytes += size_bound(part);
  for (const Entry& entry : value.entries())
    bytes += entry.key.text().size() + size_bound(entry.value);
  return bytes;
}

bool may_be_too_large_to_send(const Stack& stack) {
  constexpr std::size_t kHeading = 200;
  const std::int64_t most = stack.limit("inline_template_bytes").value_or(0);
  std::size_t bytes = stack.graph.description.size();
  for (const Node* resource : stack.graph.nodes()) {
    if (std::cmp_greater(bytes, most)) break;
    bytes += kHeading;
    for (const Assignment& field : resource->properties)
      bytes += field.name.text().size() + size_bound(field.value);
  }
  for (const Input& input : stack.graph.inputs)
    bytes += kHeading + input.definition.description.size() + size_bound(input.value);
  for (const Output& output : stack.graph.outputs) bytes += kHeading + size_bound(output.value);
  return std::cmp_greater(bytes, most);
}

std::string_view capabilities_flag(const Stack& stack) {
  std::string_view flag;
  const auto is_name = [](const Assignment& field) { return field.name.text().ends_with("Name"); };
  for (const Type* type : stack.graph.node_types()) {
    if (!type->name.text().starts_with("AWS::IAM::")) continue;
    for (const Node* resource : stack.graph.nodes_of(type->identity)) {
      if (std::ranges::any_of(resource->properties, is_name))
        return " --capabilities CAPABILITY_NAMED_IAM";
      flag = " --capabilities CAPABILITY_IAM";
    }
  }
  return flag;
}

std::string region_flag(const Stack& stack) {
  const Value& region = stack.settings[kRegionSetting];
  return region.is_string() ? " --region " + shell_word(region.text()) : "";
}

}  // namespace

std::vector<OutputFile> emit_cloudformation(const Stack& stack, Diagnostics& diags) {
  std::vector<OutputFile> files;
  if (!needs_nesting(stack)) {
    files.push_back({"main.yaml", print_template(stack, "the template", diags)});
    return files;
  }
  for (const NestedStack& part : cloudformation::nest(stack, diags)) {
    files.push_back({part.path, print_template(part.stack, part.path, diags)});
  }
  return files;
}

std::string deploy_cloudformation(const Stack& stack, std::string_view folder) {
  const bool is_nested = needs_nesting(stack);
  std::string command;
  if (is_nested) {
    command = fmt::format("aws s3 sync {}/stacks s3://BUCKET/STACK && ", shell_word(folder));
  }
  const auto is_code = [](const OutputFile& file) { return file.path.starts_with("functions/"); };
  if (std::ranges::any_of(stack.files, is_code)) {
    command += fmt::format("aws s3 sync {}/functions s3://BUCKET/functions  # CodeBucket=BUCKET\n",
                           shell_word(folder));
  }
  command +=
      fmt::format("aws cloudformation deploy --stack-name STACK --template-file {}/main.yaml{}",
                  shell_word(folder), region_flag(stack));
  if (is_nested || may_be_too_large_to_send(stack)) command += " --s3-bucket BUCKET";
  command += capabilities_flag(stack);
  Diagnostics reported_before;
  std::optional<Intrinsics> intrinsics;
  std::string values;
  for (const Parameter& parameter : parameters_of(stack)) {
    if (parameter.fallback.is_set()) continue;
    if (!intrinsics) intrinsics.emplace(stack.graph, reported_before);
    values += fmt::format(" {}=VALUE", intrinsics->parameter_id(parameter.input->name));
  }
  if (is_nested)
    values += fmt::format(" {}=https://BUCKET.s3.amazonaws.com/STACK", camel_id(kTemplatesUrl));
  return command + (values.empty() ? "" : " --parameter-overrides") + values + "\n";
}

}  // namespace mantus

#include "compiler/gaml/architecture.h"

#include <algorithm>

#include "compiler/gaml/components.h"
#include "compiler/support/diagnostics.h"
#include "compiler/yaml/fields.h"

namespace mantus::gaml {
namespace {

using Text = std::string_view;

constexpr Error<Text> kOtherKind{"unknown-kind", "Mantus reads no file of kind '{}'"};
constexpr Error<Text> kUnknownPlatform{"unknown-platform", "there is no platform '{}'"};
constexpr Error<Text> kRepeatedPlatform{"repeated-platform", "platform '{}' stands twice"};

struct Platform {
  Text name;
  Text provider;
};

constexpr Platform kPlatforms[] = {{"aws", "aws"}, {"gcp", "google"}, {"azure", "azure"}};

/// Leaves out the entries whose value is absent.
Value map_of(std::initializer_list<Entry> entries, Span span) {
  std::vector<Entry> present(entries);
  std::erase_if(present, [](const Entry& entry) { return !entry.value.is_present(); });
  return Value::map(present).at(span);
}

class Rewriter {
 public:
  Rewriter(const Value& spec, Diagnostics& diags)
      : spec_(spec), diags_(diags), components_(required_list("components"), diags) {}

  Value topology(const Value& labels) {
    for (const Value& platform : required_list("platforms")) add_platform(platform);
    for (const Value& component : spec_["components"].items()) add_policies_of(component);
    return map_of({{"inputs", components_.plain(spec_["inputs"])},
                   {"node_templates", components_.node_templates(labels)},
                   {"policies", Value::list(policies_)},
                   {"outputs", outputs()}},
                  spec_.span());
  }

  Value targets() const {
    return targets_.empty() ? Value() : Value::string(targets_).at(spec_["platforms"].span());
  }

 private:
  std::span<const Value> required_list(Text key) {
    return expect_items(require_key(spec_, key, "'spec'", diags_), fmt::format("'{}'", key),
                        diags_);
  }

  void add_policy(const std::string& name, Text type, const Value& properties, const Value& node) {
    const Span span = properties.span();
    const Value targets =
        node.is_set() ? Value::list({Value::string(node.text()).at(node.span())}) : Value();
    const Value body = map_of({{"type", Value::string(Symbol(type)).at(span)},
                               {"targets", targets},
                               {"properties", components_.plain(properties)}},
                              span);
    policies_.push_back(Value::map({{Value::string(name).at(span), body}}).at(span));
  }

  /// Unset after a report.
  Value provider_of(const Value& name) {
    if (name.is_invalid()) return {};
    const auto* found = std::ranges::find(kPlatforms, name.text(), &Platform::name);
    if (found != std::end(kPlatforms))
      return Value::string(Symbol(found->provider)).at(name.span());
    diags_.report(kUnknownPlatform, name.span(), name.text())
        .help("the platforms are 'aws', 'gcp' and 'azure'");
    return {};
  }

  void add_platform(const Value& platform) {
    expect_keys(platform, {"name", "properties"}, "a platform", diags_);
    if (platform.is_present() && !platform.is_map()) return;
    const Value name = require_key(platform, "name", "a platform", diags_);
    const Value provider = provider_of(name);
    if (!provider.is_set()) return;
    if (targets_.find(provider.text()) != std::string::npos)
      diags_.report(kRepeatedPlatform, name.span(), name.text()).help("a build has one region");
    targets_ += fmt::format("{}terraform-{}", targets_.empty() ? "" : ",", provider.text());

    const Value& given = platform["properties"];
    if (provider.text() == "google") {
      expect_keys(given, {"region", "project", "location"}, "this platform", diags_);
    } else {
      expect_keys(given, {"region"}, "this platform", diags_);
    }
    if (given["region"].is_present()) {
      add_policy(fmt::format("{}.region", name.text()), "mantus.policies.Placement",
                 map_of({{"provider", provider}, {"region", given["region"]}}, name.span()), {});
    }
    const Value project =
        map_of({{"project", given["project"]}, {"location", given["location"]}}, name.span());
    if (!project.entries().empty())
      add_policy("gcp.project", "mantus.policies.GoogleProject", project, {});
  }

  /// `overrides` and `existing` are maps by platform. `cloudformation` names its fields otherwise
  /// than Terraform does, so it has overrides of its own.
  void add_policies_of(const Value& component) {
    const Value& node = component["name"];
    const auto add = [&](Text kind, Text type, const Entry& entry, const Value& target, Text key) {
      add_policy(fmt::format("{}.{}.{}", node.text(), kind, entry.name()), type,
                 map_of({{"target", target}, {key, entry.value}}, entry.key.span()), node);
    };
    for (const Entry& entry : expect_entries(component["overrides"], "'overrides'", diags_)) {
      const Value target =
          entry.name() == "cloudformation"
              ? entry.key
              : Value::string(fmt::format("terraform-{}", provider_of(entry.key).text()));
      add("override", "mantus.policies.Override", entry, target, "properties");
    }
    for (const Entry& entry : expect_entries(component["existing"], "'existing'", diags_))
      add("existing", "mantus.policies.Existing", entry, provider_of(entry.key), "id");
  }

  Value outputs() {
    if (!spec_["outputs"].is_set()) return components_.usual_outputs();
    std::vector<Entry> all;
    for (const Entry& output : expect_entries(spec_["outputs"], "'outputs'", diags_)) {
      all.emplace_back(output.key,
                       map_of({{"value", components_.plain(output.value)}}, output.key.span()));
    }
    return Value::map(all);
  }

  Value spec_;
  Diagnostics& diags_;
  Components components_;
  std::vector<Value> policies_;
  std::string targets_;
};

}  // namespace

bool is_architecture(const Value& root) {
  return root["kind"].is_set() && !root["tosca_definitions_version"].is_set() &&
         !root["apiVersion"].is_set();
}

Value to_tosca(const Value& root, Diagnostics& diags) {
  if (root["kind"].text() != "Architecture") {
    diags.report(kOtherKind, root["kind"].span(), root["kind"].text())
        .help("a GAML file starts with 'kind: Architecture'");
    return Value::invalid();
  }
  const std::size_t errors = diags.error_count();
  expect_keys(root, {"kind", "metadata", "spec"}, "an architecture", diags);
  const Value metadata = require_key(root, "metadata", "an architecture", diags);
  expect_keys(metadata, {"name", "version", "description", "labels"}, "'metadata'", diags);
  const Value name =
      metadata.is_map() ? require_key(metadata, "name", "'metadata'", diags) : Value();
  expect_text(name, "'name'", diags);
  check_labels(metadata["labels"], diags);
  const Value spec = require_key(root, "spec", "an architecture", diags);
  expect_keys(spec, {"platforms", "components", "inputs", "outputs", "imports"}, "'spec'", diags);
  if (!spec.is_map()) return Value::invalid();

  Rewriter rewriter(spec, diags);
  const Value topology = rewriter.topology(metadata["labels"]);
  if (diags.error_count() != errors) return Value::invalid();
  const Value title = Value::string(name.text()).at(name.span());
  return map_of(
      {{"tosca_definitions_version", Value::string(Symbol("tosca_simple_yaml_1_3"))},
       {"description", metadata["description"].is_present() ? metadata["description"] : title},
       {"metadata", map_of({{"template_name", title}, {kDefaultTargetsKey, rewriter.targets()}},
                           metadata.span())},
       {"imports", spec["imports"]},
       {"topology_template", topology}},
      root.span());
}

}  // namespace mantus::gaml

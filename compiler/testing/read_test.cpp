#include "compiler/yaml/read.h"
#include "compiler/aspect/catalog.h"
#include "compiler/aspect/sources.h"
#include "compiler/project/overlay.h"
#include "compiler/support/diagnostics.h"
#include "compiler/support/files.h"
#include "compiler/testing/test_case.h"
#include "compiler/value/edit.h"
#include "compiler/value/lists.h"
#include "compiler/yaml/fields.h"

namespace mantus {
namespace {

constexpr Error<std::string> kExpectsNothing{"test-expects-nothing", "test '{}' expects nothing"};
constexpr Error<> kNativeWithoutTarget{"test-needs-target", "'expect_native' needs a 'target'"};

constexpr std::string_view kKeys[] = {"cases",         "description", "template",  "aspects",
                                      "inputs",        "target",      "libraries", "expect",
                                      "expect_native", "diagnostics"};
const Symbol kCases{"cases"};
const Symbol kVersion{"tosca_definitions_version"};

// A template that is written in place may leave out its version, and `topology_template` too.
Value complete_template(const Value& written) {
  if (written[kVersion].is_set()) return written;
  Value root = Value::map({{kVersion, Value::string("tosca_simple_yaml_1_3").at(written.span())}});
  Value service;
  for (const Entry& entry : written.entries()) {
    const std::string_view key = entry.key.text();
    const bool is_outer = key.ends_with("_types") || key == "imports" || key == "topology_template";
    Value& owner = is_outer ? root : service;
    owner = with_entry(owner, entry);
  }
  if (service.is_set()) root = with_entry(root, {"topology_template", service.at(written.span())});
  return root.at(written.span());
}

std::vector<Value> items_given(const Value& value) {
  if (!value.is_present()) return {};
  const std::span<const Value> items = one_or_many(value);
  return {items.begin(), items.end()};
}

Job read_job(const Value& body, const std::string& path, Diagnostics& diags) {
  const std::string_view folder = folder_of(path);
  Job job{.file = path, .targets = items_given(body["target"]), .inputs = body["inputs"]};
  const Value source = require_key(body, "template", "a test", diags);
  if (source.is_map()) {
    job.tree = complete_template(source);
  } else {
    job.file = join_path(folder, expect_text(source, "'template'", diags));
  }
  for (const Value& item : items_given(body["aspects"])) {
    const Entry aspect = read_aspect_item(item, diags);
    const std::string_view name = aspect.key.text();
    job.aspects.push_back(is_aspect_path(name)
                              ? Value::string(join_path(folder, name)).at(aspect.key.span())
                              : aspect.key);
    if (aspect.value.is_map())
      job.settings = with_entry(job.settings, {aspect_name_of(name), aspect.value});
  }
  for (const Value& library : items_given(body["libraries"]))
    job.load.libraries.push_back(join_path(folder, expect_text(library, "a library", diags)));
  expect_kind(job.inputs, Value::Kind::kMap, "'inputs'", diags);
  return job;
}

TestCase read_case(std::string name, const Value& body, const std::string& path,
                   Diagnostics& diags) {
  TestCase test{std::move(name), body.span(), read_job(body, path, diags),
                items_given(body["expect"]), items_given(body["expect_native"])};
  for (const Value& item : items_given(body["diagnostics"])) {
    if (item.is_scalar()) {
      test.diagnostics.push_back({item, {}});
      continue;
    }
    expect_keys(item, {"code", "message"}, "an expected diagnostic", diags);
    test.diagnostics.push_back(
        {require_key(item, "code", "an expected diagnostic", diags), item["message"]});
  }
  if (!test.native_conditions.empty() && test.job.targets.empty())
    diags.report(kNativeWithoutTarget, body["expect_native"].span())
        .help("add one, such as 'target: hot'");
  // `diagnostics: []` says that the checks pass.
  if (test.conditions.empty() && test.native_conditions.empty() &&
      !body["diagnostics"].is_present())
    diags.report(kExpectsNothing, test.span, test.name).help("give it 'expect' or 'diagnostics'");
  return test;
}

}  // namespace

std::vector<TestCase> read_test_cases(const std::string& path,
                                      std::span<const std::string> libraries, Files& files,
                                      Diagnostics& diags) {
  const std::size_t errors_before = diags.error_count();
  const Value root = read_yaml(path, {}, files, diags);
  expect_keys(root, kKeys, "a test", diags);
  const std::span<const Entry> cases = expect_entries(root[kCases], "'cases'", diags);
  if (diags.error_count() != errors_before) return {};
  std::vector<TestCase> tests;
  if (cases.empty()) tests.push_back(read_case(path, root, path, diags));
  for (const Entry& each : cases) {
    expect_keys(each.value, std::span(kKeys).subspan(1), "a case", diags);
    const Value body = overlay_entries(root, each.value);
    tests.push_back(
        read_case(fmt::format("{}: {}", path, each.name()), body.at(each.key.span()), path, diags));
  }
  if (diags.error_count() != errors_before) return {};
  for (TestCase& test : tests) {
    std::vector<std::string>& own = test.job.load.libraries;
    own.insert(own.end(), libraries.begin(), libraries.end());
  }
  return tests;
}

}  // namespace mantus

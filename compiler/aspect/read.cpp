#include "compiler/aspect/read.h"

#include <algorithm>
#include <array>
#include <range/v3/view/reverse.hpp>

#include "compiler/aspect/functions.h"
#include "compiler/aspect/read_actions.h"
#include "compiler/aspect/sources.h"
#include "compiler/aspect/syntax.h"
#include "compiler/support/diagnostics.h"
#include "compiler/support/files.h"
#include "compiler/yaml/fields.h"

namespace mantus {
namespace {

constexpr Error<Symbol> kReservedName{"reserved-name",
                                      "'{}' already means something in expressions"};
constexpr Error<Symbol> kRootIsNoNode{"root-not-a-node", "'{}' is not a node type"};

constexpr std::array<std::string_view, 9> kTypeSections{
    "imports",    "artifact_types",     "data_types",  "capability_types", "interface_types",
    "node_types", "relationship_types", "group_types", "policy_types"};
constexpr std::array<std::string_view, 12> kOwnSections{
    "description", "metadata", "dsl_definitions", "repositories", "tosca_definitions_version",
    "inputs",      "include",  "after",           "phase",        "filters",
    "actions",     "checks"};

const Symbol kSubject{"R"};

const Type* read_root(const Value& root, const Declarations& names, Diagnostics& diags) {
  if (expect_text(root, "'root'", diags).empty()) return nullptr;
  if (const Type* type = names.types->find(TypeKind::kNode, root.symbol())) return type;
  if (const Type* other = find_entity_type(root, names, diags))
    diags.report(kRootIsNoNode, root.span(), other->name)
        .help("select nodes, and reach this from them in the rule");
  return nullptr;
}

Symbol root_identity(const Selection& selection) {
  return selection.root != nullptr ? selection.root->identity : Symbol();
}

class RuleReader {
 public:
  RuleReader(const TypeScope& types, Aspect& aspect, Files& files, Diagnostics& diags)
      : aspect_(aspect), files_(files), diags_(diags), names_(types, files.sources()) {
    names_.checks_names = aspect.phase == Phase::kTosca;
    if (aspect.phase == Phase::kTosca) names_.add_functions(aspect_functions());
    std::vector<Symbol> inputs;
    for (const Entry& input : aspect.inputs.entries()) inputs.push_back(input.name());
    aspect.inputs_slot = names_.add_constant(Symbol("inputs"), Shape::record(inputs));
  }

  void read(const Value& root) {
    read_filters(expect_entries(root["filters"], "'filters'", diags_));
    read_actions(expect_entries(root["actions"], "'actions'", diags_), names_, aspect_, files_,
                 diags_);
    Footprint of_checks;
    for (const Entry& entry : expect_entries(root["checks"], "'checks'", diags_)) {
      const Check& check = aspect_.checks.emplace_back(read_check(entry));
      check.selection.rule.add_footprint_to(of_checks);
      check.message.add_footprint_to(of_checks);
    }
    mark_served(&Filter::serves_checks, of_checks);
    for (const Filter& filter : aspect_.filters) {
      if (filter.mandatory) aspect_.footprint.variables.push_back(filter.slot);
    }
    mark_served(&Filter::serves_actions, aspect_.footprint);
  }

 private:
  void read_filters(std::span<const Entry> entries) {
    std::vector<Filter> filters;
    for (const Entry& entry : entries) {
      expect_keys(entry.value, {"root", "rule", "mandatory", "description"}, "a filter", diags_);
      Filter& filter = filters.emplace_back(Filter{entry.name(), entry.key.span()});
      filter.selection.root = read_root(entry.value["root"], names_, diags_);
      filter.mandatory = expect_boolean(entry.value["mandatory"], false, "'mandatory'", diags_);
      if (is_reserved_name(filter.name) || filter.name == kSubject)
        diags_.report(kReservedName, filter.span, filter.name).help("rename the filter");
      filter.slot = names_.add_constant(filter.name, Shape::entities(filter.selection.root));
    }
    std::vector<Dependent> dependents;
    for (std::size_t i = 0; i < filters.size(); ++i) {
      Selection& selection = filters[i].selection;
      selection.rule = compile_condition(entries[i].value["rule"], with_subject(selection), diags_);
      Footprint footprint;
      selection.rule.add_footprint_to(footprint);
      Dependent& dependent = dependents.emplace_back(Dependent{filters[i].name, filters[i].span});
      for (const Filter& other : filters) {
        if (std::ranges::find(footprint.variables, other.slot) != footprint.variables.end())
          dependent.needs.push_back(other.name);
      }
    }
    for (const std::uint32_t place : order_by_references(dependents, "filters", diags_))
      aspect_.filters.push_back(filters[place]);
  }

  Declarations with_subject(Selection& selection) const {
    Declarations names = names_;
    selection.subject = names.add_variable(kSubject, Shape::entities(selection.root));
    return names;
  }

  Check read_check(const Entry& entry) {
    const Value& body = entry.value;
    expect_keys(body, {"root", "rule", "expect", "mandatory", "message", "description"}, "a check",
                diags_);
    Check check{entry.name(), entry.key.span()};
    check.selection.root = read_root(body["root"], names_, diags_);
    const Declarations names = with_subject(check.selection);
    check.selection.rule = compile_condition(body["rule"], names, diags_);
    check.expect = static_cast<Check::Expect>(
        read_choice(body["expect"], {"none", "all", "some"}, "'expect'", diags_));
    check.mandatory = expect_boolean(body["mandatory"], true, "'mandatory'", diags_);
    // When `some` fails, there is no node for the message to speak of.
    if (body["message"].is_present()) {
      check.message = compile_text(body["message"], Interpolation::kMessage,
                                   check.expect == Check::Expect::kSome ? names_ : names, diags_);
    }
    return check;
  }

  // Marks the filters that `footprint` reads, directly or not, and adds to it what they read.
  void mark_served(bool Filter::*serves, Footprint& footprint) {
    for (Filter& filter : ranges::views::reverse(aspect_.filters)) {
      if (std::ranges::find(footprint.variables, filter.slot) == footprint.variables.end())
        continue;
      filter.*serves = true;
      filter.selection.rule.add_footprint_to(footprint);
      footprint.node_types.push_back(root_identity(filter.selection));
    }
  }

  Aspect& aspect_;
  Files& files_;
  Diagnostics& diags_;
  Declarations names_;
};

}  // namespace

void read_heading(const AspectSource& source, Aspect& aspect, Diagnostics& diags) {
  std::vector<std::string_view> sections(kOwnSections.begin(), kOwnSections.end());
  sections.insert(sections.end(), kTypeSections.begin(), kTypeSections.end());
  expect_keys(source.root, sections, "an aspect", diags);
  aspect.name = source.name;
  aspect.path = source.path;
  const std::span<const Entry> entries = source.root.entries();
  aspect.span = entries.empty() ? source.root.span() : entries.front().key.span();
  aspect.description = expect_text(source.root["description"], "'description'", diags);
  aspect.phase =
      static_cast<Phase>(read_choice(source.root["phase"], {"tosca", "native"}, "'phase'", diags));
}

bool defines_types(const Value& root) {
  return std::ranges::any_of(kTypeSections,
                             [&](std::string_view section) { return root[section].is_present(); });
}

void read_rules(const Value& root, const TypeScope& types, Aspect& aspect, Files& files,
                Diagnostics& diags) {
  RuleReader(types, aspect, files, diags).read(root);
}

}  // namespace mantus

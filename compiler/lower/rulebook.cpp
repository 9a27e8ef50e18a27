#include "compiler/lower/rulebook.h"

#include <algorithm>

#include "compiler/lower/data_files.h"
#include "compiler/lower/lower.h"
#include "compiler/lower/lowering.h"
#include "compiler/support/diagnostics.h"
#include "compiler/support/files.h"
#include "compiler/support/text.h"
#include "compiler/value/edit.h"
#include "compiler/yaml/fields.h"

namespace mantus {
namespace {

constexpr Error<Symbol> kBadSignature{"bad-rule", "'{}' is not of the form name(a, b)"};
constexpr Error<std::string_view, Symbol> kUndefined{"bad-rule", "the rules define no {} '{}'"};

const Symbol kFor{"for"};
const Symbol kKey{"key"};
const Symbol kUnset{"unset"};
const Symbol kServerless{"mantus.nodes.Serverless"};
const Symbol kGoogleProject{"mantus.policies.GoogleProject"};

struct Signature {
  std::string_view name;
  std::vector<std::string_view> parameters;
};

std::optional<Signature> parse_signature(std::string_view text) {
  const std::size_t open = text.find('(');
  if (open == std::string_view::npos || !text.ends_with(')')) return std::nullopt;
  const std::string_view inside = trim(text.substr(open + 1, text.size() - open - 2));
  Signature signature{trim(text.substr(0, open)), {}};
  if (!inside.empty()) signature.parameters = split(inside, ",");
  return signature;
}

// Other builds do not pay for reading the serverless rules. An empty graph is that of a listing,
// and a library's rules may build on them.
bool needs_serverless_rules(const Lowering& lowering) {
  const Topology& graph = lowering.source;
  const auto is_serverless = [](const Type* type) { return type->is(kServerless); };
  const auto is_project = [](const Collective& policy) { return policy.type->is(kGoogleProject); };
  const auto has_rules = [&](const std::string& library) {
    return lowering.files.is_folder(join_path(library, "mappings"));
  };
  return graph.node_types().empty() || std::ranges::any_of(lowering.options.libraries, has_rules) ||
         std::ranges::any_of(graph.node_types(), is_serverless) ||
         std::any_of(graph.policies.begin(), graph.policies.end(), is_project);
}

std::vector<std::string> rule_files(const Lowering& lowering) {
  const Target& target = lowering.target;
  const auto builtin = [](std::string_view name) {
    return fmt::format("{}/backends/{}", kBuiltinRoot, name);
  };
  std::vector<std::string> folders{builtin("common"), builtin(target.provider)};
  if (target.name != target.provider) folders.push_back(builtin(target.name));
  if (needs_serverless_rules(lowering)) {
    for (const std::string_view name : {std::string_view("common"), target.provider, target.name})
      folders.push_back(builtin(fmt::format("serverless/{}", name)));
  }
  for (const std::string& library : lowering.options.libraries) {
    folders.push_back(join_path(library, "mappings"));
  }
  return yaml_files_in(folders, lowering.files);
}

template <typename Item>
void put(ByName<Item>& table, Symbol name, const Entry& source) {
  table.erase(name);
  table.add({name, source, std::nullopt});
}

bool is_builtin_rule(const Entry& source, const Lowering& lowering) {
  return is_builtin(lowering.files.sources().file(source.key.span()).path);
}

Declarations with_key(Declarations names) {
  names.add_variable(kKey, {});
  return names;
}

}  // namespace

Rulebook::Rulebook(Lowering& lowering, std::span<const std::span<const Function>> builtins,
                   Value (*call_defined)(const Invocation&))
    : lowering_(lowering), names_(*lowering.options.types, lowering.files.sources()) {
  for (const std::string& path : rule_files(lowering)) read_file(path);
  for (Lazy<Tree>& function : functions_) {
    const auto count = static_cast<std::uint8_t>(
        parse_signature(function.source.key.text()).value_or(Signature()).parameters.size());
    defined_.push_back({.name = function.name.text(),
                        .least_arguments = count,
                        .most_arguments = count,
                        .call = call_defined});
    bodies_.push_back(&function);
  }
  names_.add_constant(kUnset, {});
  for (const std::span<const Function> functions : builtins) names_.add_functions(functions);
  names_.add_functions(defined_);

  if (lowering.options.proves_builtin_rules) compile_all();
  // A misspelt type in a user's rule would otherwise make it miss in silence.
  for (Lazy<Rule>& rule : rules_) {
    if (!is_builtin_rule(rule.source, lowering)) compiled(rule);
  }
}

void Rulebook::read_file(const std::string& path) {
  Diagnostics& diags = lowering_.diags;
  const Value root = read_versioned_file(path, "mantus_mappings", lowering_.files, diags);
  expect_keys(root,
              {"mantus_mappings", "description", "targets", "rules", "functions", "shared",
               "parameters", "settings"},
              "a file of mapping rules", diags);
  const auto targets = expect_items(root["targets"], "'targets'", diags);
  const auto is_ours = [&](const Value& name) { return lowering_.target.answers_to(name.text()); };
  if (!targets.empty() && std::ranges::none_of(targets, is_ours)) return;

  for (const Entry& rule : expect_entries(root["rules"], "'rules'", diags)) {
    if (require_key(rule.value, "for", "a rule", diags).is_scalar()) put(rules_, rule.name(), rule);
  }
  for (const Entry& entry : expect_entries(root["shared"], "'shared'", diags)) {
    put(shared_, entry.name(), entry);
  }
  for (const Entry& entry : expect_entries(root["parameters"], "'parameters'", diags)) {
    put(parameters_, entry.name(), entry);
  }
  for (const Entry& entry : expect_entries(root["functions"], "'functions'", diags)) {
    if (const auto signature = parse_signature(entry.key.text())) {
      put(functions_, Symbol(signature->name), entry);
    } else {
      diags.report(kBadSignature, entry.key.span(), entry.name());
    }
  }
  if (expect_kind(root["settings"], Value::Kind::kMap, "'settings'", diags)) {
    settings_ = merge_maps(settings_, root["settings"]);
  }
}

Declarations Rulebook::names_for(const Entry& source) const {
  Declarations names = names_;
  names.is_proven = !lowering_.options.proves_builtin_rules && is_builtin_rule(source, lowering_);
  return names;
}

const Rule& Rulebook::compiled(Lazy<Rule>& rule) {
  if (rule.compiled) return *rule.compiled;
  return rule.compiled.emplace(compile_rule(rule.source, names_for(rule.source), lowering_.diags));
}

const Tree& Rulebook::compiled(Lazy<Tree>& function) {
  if (function.compiled) return *function.compiled;
  Declarations names = names_for(function.source);
  const Signature signature = parse_signature(function.source.key.text()).value_or(Signature());
  for (const std::string_view name : signature.parameters) {
    names.add_variable(Symbol(trim(name)), {});
  }
  if (signature.parameters.empty()) names.add_variable({}, {});
  return function.compiled.emplace(
      compile_definition(function.source.value, names, lowering_.diags));
}

const std::vector<const Rule*>& Rulebook::rules_for(const Type& type) {
  if (const auto found = by_type_.find(&type); found != by_type_.end()) return found->second;
  std::vector<const Rule*> rules;
  if (type.parent != nullptr) rules = rules_for(*type.parent);
  for (Lazy<Rule>& rule : rules_) {
    const Symbol name = rule.source.value[kFor].symbol();
    const bool matches = name == type.name || name == type.identity ||
                         (rule.compiled && lowering_.options.types->find(type.kind, name) == &type);
    if (matches) rules.push_back(&compiled(rule));
  }
  return by_type_.emplace(&type, std::move(rules)).first->second;
}

const ResourceRule* Rulebook::shared(Symbol name) {
  Lazy<ResourceRule>* found = shared_.find(name);
  if (found == nullptr) return nullptr;
  if (found->compiled) return &*found->compiled;
  return &found->compiled.emplace(
      compile_resource(found->source, with_key(names_for(found->source)), lowering_.diags));
}

const ParameterRule* Rulebook::parameter(Symbol name) {
  Lazy<ParameterRule>* found = parameters_.find(name);
  if (found == nullptr) return nullptr;
  if (found->compiled) return &*found->compiled;
  Diagnostics& diags = lowering_.diags;
  const Value& body = found->source.value;
  expect_keys(body, {"type", "description", "default", "pattern", "sensitive", "when"},
              "a parameter", diags);
  const Declarations names = with_key(names_for(found->source));
  return &found->compiled.emplace(
      ParameterRule{found->source.key.span(), compile_guard(body["when"], names, diags),
                    compile_template(without_key(body, Symbol("when")), names, diags)});
}

void Rulebook::report_no_shared(Symbol name, Span span) const {
  lowering_.diags.report(kUndefined, span, "shared resource", name).suggest(name.text(), [&] {
    return shared_.names();
  });
}

void Rulebook::report_no_parameter(Symbol name, Span span) const {
  lowering_.diags.report(kUndefined, span, "parameter", name).suggest(name.text(), [&] {
    return parameters_.names();
  });
}

const Tree* Rulebook::function(Symbol name) {
  Lazy<Tree>* found = functions_.find(name);
  return found != nullptr ? &compiled(*found) : nullptr;
}

const Tree& Rulebook::body_of(const Function& defined) {
  return compiled(*bodies_[static_cast<std::size_t>(&defined - defined_.data())]);
}

std::vector<Symbol> Rulebook::always_shared() const {
  std::vector<Symbol> names;
  for (const Lazy<ResourceRule>& each : shared_) {
    if (each.source.value["always"].is_true()) names.push_back(each.name);
  }
  return names;
}

std::vector<MappedType> Rulebook::mapped_types() {
  std::vector<MappedType> types;
  for (Lazy<Rule>& each : rules_) {
    const Rule& rule = compiled(each);
    // A rule may only read a node that others' resources carry, as a server does its key pair.
    const bool only_reads = !rule.reads.empty() && !rule.when;
    if (rule.existing || (rule.resources.empty() && !only_reads)) continue;
    MappedType& mapped = types.emplace_back(MappedType{each.source.value[kFor].symbol(), {}});
    for (const ResourceRule& resource : rule.resources) {
      if (resource.name == "main") mapped.native = resource.type.constant.text();
    }
  }
  return types;
}

void Rulebook::compile_all() {
  for (Lazy<Rule>& rule : rules_) compiled(rule);
  for (Lazy<Tree>& function : functions_) compiled(function);
  for (const Symbol name : shared_.names()) shared(name);
  for (const Symbol name : parameters_.names()) parameter(name);
}

}  // namespace mantus

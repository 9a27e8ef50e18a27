// The mapping rules of one target. Reading the files only indexes them: a rule, a function or a
// shared resource is compiled when it is first needed.
#pragma once

#include <deque>
#include <unordered_map>

#include "compiler/lower/deferred.h"
#include "compiler/lower/tree.h"
#include "compiler/model/by_name.h"

namespace mantus {

struct Lowering;
struct MappedType;

struct ResourceRule {
  struct Fields {
    Tree properties;
    Tree depends_on;
    Tree options;
  };
  Symbol name;  ///< The role.
  Span span;
  Loop each;
  Formula when;
  Tree key;
  Tree type;
  Tree value;
  Value needed_by;
  Deferred<Fields> fields;
};

struct ReportRule {
  struct Wording {
    bool is_error = true;
    Formula message;
    Formula help;
    Formula at;
  };
  Loop each;
  Formula when;
  Deferred<Wording> wording;
};

struct AttributeRule {
  Symbol name;  ///< `address`, or `endpoint.ip_address`.
  Deferred<Tree> value;
};

struct Rule {
  Symbol name;
  bool existing = false;
  std::vector<Symbol> replaces;
  std::vector<Tree> lets;
  Formula when;
  std::vector<ResourceRule> resources;
  std::vector<AttributeRule> attributes;
  std::vector<Formula> reads;
  Value ignores;
  Deferred<std::vector<ReportRule>> reports;
};

struct ParameterRule {
  Span span;
  Formula when;
  Tree body;
};

class Rulebook {
 public:
  /// `builtins` have to outlive it. `call_defined` runs a function that a rule file defines.
  Rulebook(Lowering& lowering, std::span<const std::span<const Function>> builtins,
           Value (*call_defined)(const Invocation&));

  /// The rules for a type and its ancestors. Where two disagree, the later one wins.
  const std::vector<const Rule*>& rules_for(const Type& type);

  /// These give null when there is none.
  const ResourceRule* shared(Symbol name);
  const ParameterRule* parameter(Symbol name);
  const Tree* function(Symbol name);
  const Tree& body_of(const Function& defined);

  void report_no_shared(Symbol name, Span span) const;
  void report_no_parameter(Symbol name, Span span) const;
  /// The shared resources that are made without being asked for.
  std::vector<Symbol> always_shared() const;
  std::vector<MappedType> mapped_types();
  const Value& settings() const { return settings_; }

 private:
  template <typename Compiled>
  struct Lazy {
    Symbol name;
    Entry source;
    std::optional<Compiled> compiled;
  };

  void read_file(const std::string& path);
  Declarations names_for(const Entry& source) const;
  void compile_all();
  const Rule& compiled(Lazy<Rule>& rule);
  const Tree& compiled(Lazy<Tree>& function);

  Lowering& lowering_;
  Declarations names_;
  ByName<Lazy<Rule>> rules_;
  ByName<Lazy<ResourceRule>> shared_;
  ByName<Lazy<ParameterRule>> parameters_;
  ByName<Lazy<Tree>> functions_;
  std::vector<Function> defined_;
  std::vector<Lazy<Tree>*> bodies_;  // Beside `defined_`.
  std::unordered_map<const Type*, std::vector<const Rule*>> by_type_;
  Value settings_;
};

Rule compile_rule(const Entry& source, Declarations names, Diagnostics& diags);
ResourceRule compile_resource(const Entry& source, Declarations names, Diagnostics& diags);

}  // namespace mantus

#include <algorithm>
#include <array>

#include "compiler/expr/builtins.h"
#include "compiler/lower/functions.h"
#include "compiler/lower/mapper.h"
#include "compiler/model/calls.h"
#include "compiler/model/fold.h"
#include "compiler/yaml/print.h"

namespace mantus {
namespace {

using Kind = Value::Kind;

const Value& argument(const Invocation& call, std::size_t index) {
  return index < call.arguments.size() ? call.arguments[index] : kUnsetValue;
}

Symbol role_in(const Invocation& call) {
  return call.arguments.size() > 1 ? call.arguments[1].symbol() : kMainRole;
}

Value reference_to(const Invocation& call, Symbol role, const Value& key) {
  const Value& owner = call.arguments[0];
  if (owner.is_set() && !owner.is_entities()) return call.fail("needs a node", "");
  if (owner.members().empty()) return {};
  if (owner.members().size() > 1) return call.fail("got several nodes", "use refs() for a list");
  return mapper_of(call).reference(*owner.members()[0], role, key);
}

Value ref(const Invocation& call) { return reference_to(call, role_in(call), argument(call, 2)); }

void add_references(Mapper& mapper, const Value& owners, Symbol role, std::vector<Value>& found) {
  for (const Entity* owner : owners.members()) mapper.add_references(*owner, role, found);
  for (const Value& item : owners.items()) add_references(mapper, item, role, found);
}

Value refs(const Invocation& call) {
  std::vector<Value> found;
  add_references(mapper_of(call), call.arguments[0], role_in(call), found);
  return Value::list(found);
}

Value shared(const Invocation& call) {
  Mapper& mapper = mapper_of(call);
  const Symbol name = call.arguments[0].symbol();
  const ResourceRule* rule = mapper.rulebook.shared(name);
  if (rule != nullptr) return mapper.shared(*rule, argument(call, 1));
  mapper.rulebook.report_no_shared(name, call.span());
  return Value::invalid();
}

Value parameter(const Invocation& call) {
  Mapper& mapper = mapper_of(call);
  const Symbol name = call.arguments[0].symbol();
  const ParameterRule* rule = mapper.rulebook.parameter(name);
  if (rule != nullptr) return mapper.parameter(name, *rule, argument(call, 1));
  mapper.rulebook.report_no_parameter(name, call.span());
  return Value::invalid();
}

Value attr(const Invocation& call) {
  Value resource = call.arguments[0];
  if (resource.is_entities()) resource = reference_to(call, kMainRole, {});
  if (!resource.is_set() || resource.is_invalid()) return resource;
  if (!native::names_resource(resource)) {
    return call.fail("needs a resource that this build makes", "guard it with !existing(NODE)");
  }
  std::vector<Value> arguments(resource.arguments().begin(), resource.arguments().end());
  arguments.insert(arguments.end(), call.arguments.begin() + 1, call.arguments.end());
  return Value::call(native::kAttr, arguments);
}

Value input(const Invocation& call) {
  return fold(calls::get_input(call.arguments[0].symbol()), call.evaluator.topology(),
              call.evaluator.diags());
}

Value fn(const Invocation& call) {
  if (!std::ranges::all_of(call.arguments, &Value::is_set)) return {};
  return Value::call(native::kFn, call.arguments);
}

Value raw(const Invocation& call) { return Value::call(native::kRaw, call.arguments); }

Value file(const Invocation& call) {
  const Value& content = call.arguments[1];
  if (content.is_sensitive()) return call.fail("would write a secret", "pass it as a parameter");
  mapper_of(call).lowering.add_file(
      call.arguments[0].text(),
      content.is_string() ? std::string(content.text()) : print_yaml(content), call.span());
  return call.arguments[0];
}

Value limit(const Invocation& call) {
  const auto most = mapper_of(call).lowering.stack.limit(call.arguments[0].text());
  return most ? Value::integer(*most) : call.fail("names no limit", "add it to settings.limits");
}

Value is_target(const Invocation& call) {
  return Value::boolean(mapper_of(call).lowering.target.answers_to(call.arguments[0].text()));
}

constexpr std::array kFunctions{
    Function{"ref", 1, 3, Kind::kUnset, false, true, ref},
    Function{"refs", 1, 2, Kind::kList, false, true, refs},
    Function{"shared", 1, 2, Kind::kUnset, false, true, shared},
    Function{"parameter", 1, 2, Kind::kUnset, false, true, parameter},
    Function{"attr", 2, kMostArguments, Kind::kUnset, false, true, attr},
    Function{"input", 1, 1, Kind::kUnset, true, true, input},
    Function{"fn", 1, kMostArguments, Kind::kUnset, false, true, fn},
    Function{"raw", 1, 1, Kind::kUnset, true, true, raw},
    Function{"file", 2, 2, Kind::kString, true, true, file},
    Function{"limit", 1, 1, Kind::kInteger, true, true, limit},
    Function{"is_target", 1, 1, Kind::kBoolean, true, true, is_target},
};

}  // namespace

std::span<const Function> reference_functions() { return kFunctions; }

}  // namespace mantus

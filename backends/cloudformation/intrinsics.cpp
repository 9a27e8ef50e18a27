#include "backends/cloudformation/intrinsics.h"

#include "compiler/model/calls.h"
#include "compiler/support/diagnostics.h"
#include "compiler/support/text.h"
#include "compiler/value/edit.h"

namespace mantus::cloudformation {
namespace {

constexpr Error<Symbol> kStructuredParameter{
    "structured-parameter", "CloudFormation cannot take input '{}' apart at deployment"};

const Symbol kRef{"Ref"};
const Symbol kGetAtt{"Fn::GetAtt"};
const Symbol kSub{"Fn::Sub"};
const Symbol kJoin{"Fn::Join"};
const Symbol kSelect{"Fn::Select"};
const Symbol kSplit{"Fn::Split"};

/// Names in the path join the attribute's, as in `Endpoint.Address`. Numbers select from a list.
Value attribute_of(const Value& id, const Value& call) {
  std::string name;
  std::span<const Value> path = call.arguments().subspan(1);
  for (; !path.empty() && path.front().is_string(); path = path.subspan(1)) {
    name.append(name.empty() ? "" : ".").append(path.front().text());
  }
  Value value = Value::call(kGetAtt, {id, Value::string(name)});
  for (const Value& index : path) value = Value::call(kSelect, {index, value});
  return value;
}

/// `Fn::Join` takes only text.
Value joined(const Value& separator, const Value& list) {
  const auto as_text = [](const Value& item) {
    return item.is_scalar() && !item.is_string() ? Value::string(item.text()) : item;
  };
  return Value::call(kJoin, {separator, list.is_list() ? map_children(list, as_text) : list});
}

/// `Fn::Sub` reads best, but its escape cannot say all that a shell script may hold.
Value text_of(std::span<const Value> parts) {
  std::string text;
  for (const Value& part : parts) {
    const std::span<const Value> arguments = part.arguments();
    if (part.is_call(kRef)) {
      text += fmt::format("${{{}}}", arguments[0].text());
    } else if (part.is_call(kGetAtt)) {
      text += fmt::format("${{{}.{}}}", arguments[0].text(), arguments[1].text());
    } else if (part.is_scalar() && part.text().find("${!") == std::string_view::npos &&
               !part.text().ends_with('$')) {
      text += replace_all(part.text(), "${", "${!");
    } else {
      return joined(Value::string(Symbol()), Value::list(parts));
    }
  }
  return Value::call(kSub, {Value::string(text)});
}

}  // namespace

void report_structured(Symbol input, Span span, Diagnostics& diags) {
  diags.report(kStructuredParameter, span, input)
      .help(fmt::format("pass -i {}=VALUE, or split it into simple inputs", input));
}

Intrinsics::Intrinsics(const Topology& graph, Diagnostics& diags)
    : diags_(diags), resources_(diags) {
  resources_.reserve(graph.node_slots());
  for (const Node* resource : graph.nodes()) {
    const Symbol name = resource->name;
    named_[name] = {resources_.claim(camel_id(name), name, resource->origin),
                    resource->type->name == kCondition};
  }
}

std::string Intrinsics::parameter_id(Symbol name) const {
  const std::string id = camel_id(name);
  return resources_.has(id) ? id + "Input" : id;
}

Value Intrinsics::operator()(const Value& value) const {
  if (!value.is_symbolic()) return value;
  if (native::names_resource(value)) {
    const Symbol name = native::named_by(value);
    const Value id = resource_id(name);
    if (value.is_call(native::kAttr)) return attribute_of(id, value);
    return named_.get(name).is_condition ? id : Value::call(kRef, {id});
  }
  const Value inner = map_children(value, [this](const Value& part) { return (*this)(part); });
  if (!value.is_call()) return inner;
  const std::span<const Value> arguments = inner.arguments();
  if (value.is_call(calls::kConcat)) return text_of(arguments);
  if (value.is_call(native::kFn)) return Value::call(arguments[0].symbol(), arguments.subspan(1));
  if (value.is_call(native::kRaw)) return arguments[0];
  if (value.is_call(calls::kJoin)) {
    return joined(arguments.size() > 1 ? arguments[1] : Value::string(Symbol()), arguments[0]);
  }
  if (value.is_call(calls::kToken)) {
    return Value::call(kSelect, {arguments[2], Value::call(kSplit, {arguments[1], arguments[0]})});
  }
  const Value parameter = Value::call(kRef, {Value::string(parameter_id(native::named_by(value)))});
  if (arguments.size() == 1) return parameter;
  if (arguments.size() == 2 && arguments[1].is(Value::Kind::kInteger)) {
    return Value::call(kSelect, {arguments[1], parameter});
  }
  const std::scoped_lock lock(mutex_);
  paths_into_inputs_.emplace(value.span(), native::named_by(value));
  return parameter;
}

void Intrinsics::report_faults() const {
  for (const auto& [span, input] : paths_into_inputs_) report_structured(input, span, diags_);
}

}  // namespace mantus::cloudformation

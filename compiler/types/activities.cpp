#include "compiler/types/activities.h"

#include "compiler/types/call_syntax.h"
#include "compiler/types/conditions.h"
#include "compiler/types/grammar.h"

namespace mantus::tosca {

Value check_activity(const Entry& activity, const Reader& reader) {
  reader.check_keyname(activity, grammar::kActivity);
  const std::string_view kind = activity.key.text();
  if (kind == "set_state" || grammar::kActivity.find(kind) == nullptr) return {};
  if (!activity.value.is_map())
    return reader.check_shape(activity.value, Shape::kText, kind) ? activity.value : Value();
  const bool calls_operation = kind == "call_operation";
  const Grammar& grammar = calls_operation ? grammar::kOperationCall : grammar::kWorkflowCall;
  reader.check(activity.value, grammar);
  return reader.require(activity.value, calls_operation ? "operation" : "workflow", grammar,
                        activity.key.span());
}

void check_assertions(const Value& clauses, const Reader& reader) {
  if (reader.strict()) return;
  if (!clauses.is_map()) reader.check_shape(clauses, Shape::kNamedList, "condition");
  for (const Entry& clause : named_items(clauses)) {
    const std::string_view key = clause.key.text();
    if (key == "and" || key == "or" || key == "not" || key == "assert") {
      check_assertions(clause.value, reader);
      continue;
    }
    for (const Entry& constraint : named_items(clause.value))
      read_constraint(constraint, Value::call(kValueCall, {}), reader);
  }
}

void check_triggers(const Value& section, const Reader& reader) {
  // Before TOSCA 1.3, each orchestrator had triggers of its own form, and some keep theirs.
  if (reader.scope.version < Dialect::k13) return;
  for (const Entry& trigger : section.entries()) {
    const bool is_older = trigger.value["event_type"].is_set() || trigger.value["event"].is_map();
    if ((is_older && !reader.strict()) || !reader.check(trigger.value, grammar::kTrigger)) continue;
    if (const Value& filter = trigger.value["target_filter"]; filter.is_map()) {
      reader.check(filter, grammar::kEventFilter);
      reader.require(filter, "node", grammar::kEventFilter, filter.span());
    }
    const Value& condition = trigger.value["condition"];
    if (reader.exact()) read_condition(condition, reader);
    // Orchestrators give other forms of a condition their own meaning.
    if (const Value& clauses = main_key(condition, "constraint"); clauses.is_list())
      check_assertions(clauses, reader);
    reader.check_shape(
        reader.require(trigger.value, "event", grammar::kTrigger, trigger.key.span()), Shape::kText,
        "event");
    const Value action =
        reader.require(trigger.value, "action", grammar::kTrigger, trigger.key.span());
    if (!reader.check_shape(action, Shape::kNamedList, "action")) continue;
    for (const Entry& activity : named_items(action)) check_activity(activity, reader);
  }
}

}  // namespace mantus::tosca

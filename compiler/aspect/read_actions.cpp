#include "compiler/aspect/read_actions.h"

#include <algorithm>
#include <unordered_map>

#include "compiler/aspect/action_forms.h"
#include "compiler/aspect/argument_names.h"
#include "compiler/aspect/inputs.h"
#include "compiler/aspect/keys.h"
#include "compiler/aspect/list_holes.h"
#include "compiler/aspect/read_advice.h"
#include "compiler/aspect/references.h"
#include "compiler/aspect/syntax.h"
#include "compiler/load/loader.h"
#include "compiler/support/diagnostics.h"
#include "compiler/yaml/fields.h"

namespace mantus {
namespace {

constexpr Error<std::string_view> kUnknownAction{"unknown-action",
                                                 "there is no type of action '{}'"};
constexpr Error<std::string_view> kNotNative{"action-not-native",
                                             "'{}' does not work on a target's own resources"};
constexpr Error<> kBadForEach{
    "bad-for-each",
    "'for_each' has to be [FILTER, VARIABLE] or [FILTER, VARIABLE, NODES, VARIABLE]"};
constexpr Error<Symbol> kUnknownFilter{"unknown-filter", "there is no filter '{}'"};
constexpr Error<Symbol> kUnknownType{"unknown-type", "there is no node type '{}'"};
constexpr Error<Symbol, Symbol> kUnknownProperty{"unknown-property",
                                                 "node type '{}' has no property '{}'"};
constexpr Error<Symbol, std::string_view> kNoSubject{"action-without-node",
                                                     "action '{}' does not say which node {}"};
constexpr Error<Symbol> kInputReadsNode{"input-reads-created",
                                        "input '{}' is added before any node is created"};

const Symbol kToscaType{"tosca_type"};
const Symbol kCreated{"created"};

bool has(const ActionForm::Keys& keys, std::string_view key) {
  return std::ranges::find(keys, key) != keys.end();
}

const ActionForm* find_form(std::string_view name) {
  const auto found = std::ranges::find(action_forms(), name, &ActionForm::name);
  return found != action_forms().end() ? &*found : nullptr;
}

class ActionReader {
 public:
  ActionReader(std::span<const Entry> entries, const Declarations& names, Aspect& aspect,
               const Files& files, Diagnostics& diags)
      : names_(names), aspect_(aspect), files_(files), diags_(diags) {
    std::vector<Symbol> creators;
    for (const Entry& entry : entries) {
      const ActionForm* form = find_form(entry.value[tml::kType].text());
      if (form != nullptr && form->type > ActionType::kInterpose) continue;
      creators.push_back(entry.name());
      const Value& name = entry.value["args"][tml::kName];
      const bool is_single = name.is_string() && !entry.value["args"]["for_each"].is_set();
      creators_.push_back(
          {entry.name(), is_single ? dotted(aspect.name, name.symbol()) : Symbol()});
    }
    created_ = names_.add_variable(kCreated, Shape::record(creators));
  }

  std::optional<Action> read(const Entry& entry) {
    const ActionForm* form = read_form(entry);
    if (form == nullptr) return std::nullopt;
    Action action{entry.name(), entry.key.span(), form->type,
                  with_created_as_expressions(entry.value["args"], creators_)};
    action.created = created_;
    if (!action.written.is_present()) action.written = Value::map({}).at(action.span);
    if (!check_keys(action, *form)) return std::nullopt;
    Declarations names = names_;
    if (!read_for_each(action, names)) return std::nullopt;
    check_subject(action);
    if (action.creates_node()) read_node_type(action);
    if (action.type == ActionType::kAdvise)
      action.advice = read_advice(action, aspect_, files_, diags_);
    read_choice(action.written[tml::kDirection], {"to_anchor", tml::kFromAnchor}, "'direction'",
                diags_);
    check_argument_names(action, root_of(action), names, diags_);
    compile_arguments(action, *form, names);
    note_reads(action);
    action.always = expect_boolean(entry.value["always"], false, "'always'", diags_);
    return action;
  }

 private:
  const ActionForm* read_form(const Entry& entry) {
    expect_keys(entry.value, {"type", "args", "always", "description"}, "an action", diags_);
    if (entry.value.is_present() && !entry.value.is_map()) return nullptr;
    const Value body = entry.value.is_map() ? entry.value : Value::map({}).at(entry.key.span());
    const Value type = require_key(body, "type", "an action", diags_);
    if (type.is_invalid()) return nullptr;
    const ActionForm* form = find_form(type.text());
    if (form == nullptr) {
      diags_.report(kUnknownAction, type.span(), type.text()).suggest(type.text(), [] {
        std::vector<Symbol> names;
        for (const ActionForm& each : action_forms()) names.emplace_back(each.name);
        return names;
      });
    } else if (aspect_.phase == Phase::kNative && !form->works_natively) {
      diags_.report(kNotNative, type.span(), form->name)
          .help("resources are joined by their fields: use 'set' or 'append'");
      return nullptr;
    }
    return form;
  }

  bool check_keys(const Action& action, const ActionForm& form) {
    const std::size_t errors_before = diags_.error_count();
    ActionForm::Keys keys{"for_each"};
    keys.insert(keys.end(), form.controls.begin(), form.controls.end());
    keys.insert(keys.end(), form.body.begin(), form.body.end());
    const std::string what = fmt::format("'{}'", form.name);
    expect_keys(action.written, keys, what, diags_);
    if (diags_.error_count() != errors_before) return false;
    for (const std::string_view key : form.required) require_key(action.written, key, what, diags_);
    return diags_.error_count() == errors_before;
  }

  bool read_for_each(Action& action, Declarations& names) {
    const Value& written = action.written["for_each"];
    if (!written.is_set()) return true;
    const std::span<const Value> parts = written.items();
    const auto is_variable = [&](std::size_t at) {
      return at >= parts.size() || !is_reserved_name(parts[at].symbol());
    };
    if ((parts.size() != 2 && parts.size() != 4) ||
        !std::ranges::all_of(parts, &Value::is_string) || !is_variable(1) || !is_variable(3)) {
      diags_.report(kBadForEach, written.span()).help("as in for_each: [servers, R]");
      return false;
    }
    const auto filter = std::ranges::find(aspect_.filters, parts[0].symbol(), &Filter::name);
    if (filter == aspect_.filters.end()) {
      diags_.report(kUnknownFilter, parts[0].span(), parts[0].symbol())
          .help("define it under 'filters'")
          .suggest(parts[0].text(), [&] {
            std::vector<Symbol> known;
            for (const Filter& each : aspect_.filters) known.push_back(each.name);
            return known;
          });
      return false;
    }
    ForEach& each = action.for_each.emplace(ForEach{filter->slot});
    each.anchor = names.add_variable(parts[1].symbol(), Shape::entities(filter->selection.root));
    if (parts.size() == 4) {
      each.partners = compile_expression(parts[2], names, diags_);
      each.partner =
          names.add_variable(parts[3].symbol(), Shape::entities(each.partners.shape().type));
    }
    return true;
  }

  void check_subject(const Action& action) {
    using enum ActionType;
    const auto lacks = [&](Symbol key) { return !action.written[key].is_set(); };
    const auto report = [&](std::string_view role, std::string_view keys) {
      diags_.report(kNoSubject, action.span, action.name, role)
          .help(fmt::format("give it {}", keys));
    };
    const bool anchored = action.for_each.has_value();
    if (action.type == kConnect) {
      const int ends = (lacks(tml::kFrom) ? 0 : 1) + (lacks(tml::kTo) ? 0 : 1) + (anchored ? 1 : 0);
      if (ends < 2) report("each end is", "two of 'for_each', 'from' and 'to'");
    } else if (action.type == kDisconnect) {
      if (!anchored && lacks(tml::kFrom)) report("the edges start at", "'for_each' or 'from'");
    } else if (action.type >= kSet && action.type <= kRemove && !anchored && lacks(tml::kNode)) {
      report("it works on", "'for_each' or 'node'");
    }
  }

  void read_node_type(Action& action) {
    const Value& name = action.written[kToscaType];
    if (!expect_kind(name, Value::Kind::kString, "'tosca_type'", diags_)) return;
    const bool is_native = aspect_.phase == Phase::kNative;
    const TypeScope& types = is_native ? *names_.types : *aspect_.document;
    const Type* type = action.node_type = types.find(TypeKind::kNode, name.symbol());
    if (type == nullptr) {
      diags_.report(kUnknownType, name.span(), name.symbol())
          .help("define it under 'node_types', or import or include it")
          .suggest(name.text(), [&] { return types.names(TypeKind::kNode); });
      return;
    }
    const Value& properties = action.written[tml::kProperties];
    if (is_native || type->is_invalid || is_hole(properties) || read_of_input(properties, aspect_))
      return;
    for (const Entry& property : properties.entries()) {
      if (type->properties.find(property.name()) != nullptr) continue;
      diags_.report(kUnknownProperty, property.key.span(), type->name, property.name())
          .suggest(property.key.text(), [&] { return type->properties.names(); });
    }
  }

  Expression compile_hole(const Value& value, const Declarations& names) {
    if (value.entries().size() != 1) return {};
    if (const std::optional<Value> input = read_of_input(value, aspect_))
      return compile_tree(*input, [](const Value& /*part*/) { return Expression(); });
    const Entry& entry = value.entries().front();
    if (entry.name() == tml::kSelCur) {
      const Expression expression =
          compile_expression(require_key(value, "sel_cur", "this", diags_), names, diags_);
      return lists_.contains(value.span()) ? as_list(expression) : expression;
    }
    const bool is_selection = entry.value["root"].is_set() || entry.value["rule"].is_set();
    if (entry.name() != tml::kSelect || !is_selection) return {};
    expect_keys(entry.value, {"root", "rule"}, "'select'", diags_);
    return compile_selection(entry.value["root"], entry.value["rule"], names, diags_);
  }

  // The type of the nodes whose properties the action gives, as far as it is known.
  const Type* root_of(const Action& action) const {
    if (action.creates_node() || !action.for_each || action.written[tml::kNode].is_set())
      return action.node_type;
    return names_.variables[action.for_each->filter.index].shape.type;
  }

  void compile_arguments(Action& action, const ActionForm& form, const Declarations& names) {
    std::vector<Entry> controls;
    std::vector<Entry> body;
    for (const Entry& entry : action.written.entries()) {
      if (entry.name() == kToscaType) {
        body.emplace_back(Value::string(tml::kType).at(entry.key.span()), entry.value);
      } else if (has(form.body, entry.key.text())) {
        body.push_back(entry);
      } else if (has(form.controls, entry.key.text())) {
        controls.push_back(entry);
      }
    }
    lists_ = find_list_holes(action, root_of(action), *names_.types);
    const auto hole = [&](const Value& value) { return compile_hole(value, names); };
    action.controls = compile_tree(Value::map(controls).at(action.span), hole);
    action.body = compile_tree(Value::map(body).at(action.span), hole);
  }

  void note_reads(Action& action) {
    Footprint own;
    for (Footprint* footprint : {&own, &aspect_.footprint}) {
      action.controls.add_footprint_to(*footprint);
      action.body.add_footprint_to(*footprint);
      if (action.for_each) action.for_each->partners.add_footprint_to(*footprint);
    }
    action.walks_graph = !own.labels.empty() || !own.node_types.empty();
    note_named_nodes(action);
    for (const auto& [slot, key] : own.keys) {
      if (slot == created_ && std::ranges::find(action.needs, key) == action.needs.end())
        action.needs.push_back(key);
    }
    if (action.type == ActionType::kAddInput && !action.needs.empty())
      diags_.report(kInputReadsNode, action.span, action.name).help("do not use 'created' here");
    if (action.for_each) aspect_.footprint.variables.push_back(action.for_each->filter);
    if (action.type == ActionType::kDisconnect || action.type == ActionType::kInterpose)
      aspect_.footprint.labels.push_back(action.written[tml::kRequirement].symbol());
  }

  // To name a node that the aspect creates is to need the action that creates it.
  void note_named_nodes(Action& action) {
    const std::vector<Symbol> named = nodes_named_in(with_input_values(action.written, aspect_));
    aspect_.named_nodes.insert(aspect_.named_nodes.end(), named.begin(), named.end());
    if (!action.creates_node()) return;
    for (const Creator& creator : creators_) {
      if (creator.action != action.name && std::ranges::count(named, creator.node) != 0)
        action.needs.push_back(creator.action);
    }
  }

  Declarations names_;
  Aspect& aspect_;
  const Files& files_;
  Diagnostics& diags_;
  Slot created_;
  std::vector<Creator> creators_;
  std::set<Span> lists_;
};

}  // namespace

void read_actions(std::span<const Entry> entries, const Declarations& names, Aspect& aspect,
                  const Files& files, Diagnostics& diags) {
  ActionReader reader(entries, names, aspect, files, diags);
  std::vector<Dependent> dependents;
  for (const Entry& entry : entries) {
    std::optional<Action> action = reader.read(entry);
    if (!action) continue;
    dependents.push_back({action->name, action->span, action->needs});
    aspect.actions.push_back(std::move(*action));
  }
  std::unordered_map<Symbol, std::uint32_t> levels;
  for (const std::uint32_t place : order_by_references(dependents, "actions", diags)) {
    Action& action = aspect.actions[place];
    for (const Symbol needed : action.needs)
      action.level = std::max(action.level, levels[needed] + 1);
    levels[action.name] = action.level;
  }
  std::ranges::sort(aspect.actions, {},
                    [](const Action& action) { return std::pair(action.level, action.name); });
}

}  // namespace mantus

#include "compiler/weave/fields.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <unordered_map>

#include "compiler/aspect/keys.h"
#include "compiler/model/fold.h"
#include "compiler/resolve/graph_editor.h"
#include "compiler/support/diagnostics.h"
#include "compiler/value/lists.h"
#include "compiler/weave/conflicts.h"

namespace mantus {
namespace {

constexpr Error<std::string, Value> kCannotAppend{"cannot-append",
                                                  "'append' cannot add to '{}', which is {}"};

// What one write has to say about a field, or about a key inside it.
struct Part {
  const Write* write;
  Value value;
};
using Parts = std::vector<Part>;

bool all_are(const Parts& parts, Value::Kind kind) {
  return std::ranges::all_of(parts, [&](const Part& part) { return part.value.is(kind); });
}

Symbol field_name(const Write& write) {
  if (write.property.empty()) return tml::kMetadata;
  return write.capability.empty() ? write.property : dotted(write.capability, write.property);
}

class FieldWriter {
 public:
  FieldWriter(Topology& topology, std::vector<Change>& changes, Diagnostics& diags)
      : topology_(topology), changes_(changes), diags_(diags), conflicts_(diags) {}

  // All of `writes` are to one field of `node`.
  void write(Node& node, std::span<const Write* const> writes) {
    const Write& field = *writes.front();
    field_ = &field;
    const bool is_metadata = field.property.empty();
    const Assignment* assigned = node.assignment(field.capability, field.property);
    Value value = is_metadata ? node.metadata : Value();
    if (assigned != nullptr && !assigned->is_default) value = assigned->value;

    const Write* last = nullptr;
    for (const ActionType mode : {ActionType::kSet, ActionType::kSetDefault, ActionType::kAppend}) {
      Parts parts;
      for (const Write* each : writes) {
        if (each->mode == mode) parts.push_back({each, each->value});
      }
      if (parts.empty()) continue;
      mode_ = mode;
      if (mode == ActionType::kAppend && !value.is_set() && !is_metadata)
        value = node.get(field.capability, field.property);
      const Value combined =
          is_metadata && mode == ActionType::kSet ? by_key(value, parts) : combine(value, parts);
      if (combined.is_invalid()) return;
      if (value.is_set() && combined == value) continue;
      value = combined;
      last = parts.back().write;
      for (const Part& part : parts)
        changes_.push_back(
            {Change::Kind::kValueChanged, part.write->step, node.name, field_name(field)});
    }
    if (last != nullptr) store(node, *last, value);
  }

 private:
  void store(Node& node, const Write& last, Value value) {
    if (last.property.empty()) {
      node.metadata = value;
      return;
    }
    // A part may break a constraint that the whole keeps, so only the whole is checked.
    if (last.mode != ActionType::kSet && last.aspect->phase == Phase::kTosca) {
      GraphEditor& editor =
          editors_.try_emplace(last.aspect, topology_, *last.aspect->document, diags_)
              .first->second;
      value = editor.read_property(node, last.capability, last.property, last.key,
                                   value.at(last.value.span()));
    }
    if (!value.is_invalid()) node.assign({last.capability, last.property, value, last.step});
  }

  Value combine(Value current, const Parts& parts) {
    if (mode_ == ActionType::kSet) return choose(parts);
    const bool maps = all_are(parts, Value::Kind::kMap);
    if (current.is_call() && (maps || mode_ == ActionType::kAppend)) {
      current = decide(current, topology_, diags_);
      if (current.is_call() && mode_ == ActionType::kAppend) {
        report_undecided(current, parts.front().write->step->span, "this 'append'", diags_);
        return Value::invalid();
      }
    }
    if (maps && (current.is_map() || !current.is_present())) return by_key(current, parts);
    if (mode_ == ActionType::kSetDefault) return current.is_present() ? current : choose(parts);
    if (current.is_list() || (!current.is_present() && all_are(parts, Value::Kind::kList)))
      return concatenate(current, parts);
    const Value added = choose(parts);
    if (!current.is_present() || current == added || current.is_invalid()) return added;
    diags_.report(kCannotAppend, parts.front().write->key, place(), current)
        .help("use 'set' to replace a value, or 'set_default' to leave it");
    return Value::invalid();
  }

  Value concatenate(const Value& current, const Parts& parts) {
    std::vector<Value> items(current.items().begin(), current.items().end());
    for (const Part& part : parts) {
      const auto more = one_or_many(part.value);
      items.insert(items.end(), more.begin(), more.end());
    }
    return Value::list(items);
  }

  Value by_key(const Value& current, const Parts& parts) {
    std::vector<Entry> entries(current.entries().begin(), current.entries().end());
    std::unordered_map<Symbol, std::size_t> places;
    for (std::size_t i = 0; i < entries.size(); ++i) places.emplace(entries[i].name(), i);
    std::map<std::size_t, Parts> parts_at;
    for (const Part& part : parts) {
      for (const Entry& entry : part.value.entries()) {
        const auto [place, is_new] = places.emplace(entry.name(), entries.size());
        if (is_new) entries.emplace_back(entry.key, Value());
        parts_at[place->second].push_back({part.write, entry.value});
      }
    }
    for (const auto& [place, inner] : parts_at) {
      keys_.push_back(entries[place].name());
      entries[place].value = combine(entries[place].value, inner);
      keys_.pop_back();
      if (entries[place].value.is_invalid()) return Value::invalid();
    }
    return Value::map(entries);
  }

  // The last value wins, if each other one equals it or is overruled through `after:`.
  Value choose(const Parts& parts) {
    const Part& last = parts.back();
    for (auto part = parts.begin(); part + 1 != parts.end(); ++part) {
      const auto overrules = [&](const Part& later) {
        return later.write->aspect->comes_after(*part->write->aspect);
      };
      if (part->value == last.value || overrules(last) ||
          std::any_of(part + 1, parts.end(), overrules))
        continue;
      conflicts_.report(fmt::format("'{}'", place()), side(*part), side(last));
      break;
    }
    return last.value;
  }

  static Conflicts::Side side(const Part& part) {
    return {part.write->step, fmt::format("makes it {}", part.value)};
  }

  std::string place() const {
    std::string text = fmt::format("{}.{}", field_->node, field_name(*field_));
    for (const Symbol key : keys_) text.append(".").append(key.text());
    return text;
  }

  Topology& topology_;
  std::vector<Change>& changes_;
  Diagnostics& diags_;
  Conflicts conflicts_;
  std::map<const Aspect*, GraphEditor> editors_;
  const Write* field_ = nullptr;
  ActionType mode_ = ActionType::kSet;
  std::vector<Symbol> keys_;
};

}  // namespace

void apply_writes(const std::vector<const Write*>& writes, Topology& topology,
                  std::vector<Change>& changes, Diagnostics& diags) {
  using Field = std::tuple<std::uint32_t, Symbol, Symbol>;
  std::vector<std::pair<Field, const Write*>> sorted;
  sorted.reserve(writes.size());
  for (const Write* write : writes) {
    const std::uint32_t node = topology.find_node(write->node)->index;
    sorted.emplace_back(Field(node, write->capability, write->property), write);
  }
  std::ranges::stable_sort(sorted, {}, &decltype(sorted)::value_type::first);

  FieldWriter writer(topology, changes, diags);
  std::vector<const Write*> of_field;
  for (auto each = sorted.begin(); each != sorted.end(); ++each) {
    of_field.push_back(each->second);
    if (each + 1 != sorted.end() && each[1].first == each->first) continue;
    writer.write(topology[NodeId{std::get<0>(each->first)}], of_field);
    of_field.clear();
  }
}

}  // namespace mantus

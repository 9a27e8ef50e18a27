#include "backends/kubernetes/overlay.h"

#include <algorithm>
#include <vector>

#include "compiler/value/edit.h"

namespace mantus::containers {
namespace {

const Symbol kName{"name"};

// Fields with the same number exclude each other. Zero for any other field.
int choice_of(const Entry& field) {
  constexpr std::pair<std::string_view, int> kChoices[] = {{"value", 1},
                                                           {"valueFrom", 1},
                                                           {"exec", 2},
                                                           {"grpc", 2},
                                                           {"httpGet", 2},
                                                           {"tcpSocket", 2},
                                                           {"configMap", 3},
                                                           {"csi", 3},
                                                           {"emptyDir", 3},
                                                           {"ephemeral", 3},
                                                           {"hostPath", 3},
                                                           {"nfs", 3},
                                                           {"persistentVolumeClaim", 3},
                                                           {"projected", 3},
                                                           {"secret", 3}};
  const auto* found =
      std::ranges::find(kChoices, field.key.text(), [](const auto& each) { return each.first; });
  return found != std::end(kChoices) ? found->second : 0;
}

// Labels and data may have such keys too, but hold only texts.
Value without_rivals(const Value& base, const Entry& field) {
  Value result = base;
  for (const Entry& other : base.entries()) {
    if (choice_of(field) != 0 && choice_of(other) == choice_of(field) &&
        other.name() != field.name() && field.value.is_present() &&
        (other.value.is_map() || field.value.is_map()))
      result = without_key(result, other.name());
  }
  return result;
}

Value merged(const Value& base, const Value& over, bool empty_list_clears) {
  if (!over.is_set()) return base;
  if (base.is_map() && over.is_map()) {
    Value result = base;
    for (const Entry& entry : over.entries()) result = without_rivals(result, entry);
    for (const Entry& entry : over.entries()) {
      result = with_entry(result,
                          {entry.key, merged(base[entry.name()], entry.value, empty_list_clears)});
    }
    return result;
  }
  const auto is_named = [](const Value& item) { return item[kName].is_set(); };
  if (!base.is_list() || !over.is_list() || !std::ranges::all_of(over.items(), is_named) ||
      (empty_list_clears && over.items().empty()))
    return over;
  std::vector<Value> items(base.items().begin(), base.items().end());
  for (const Value& item : over.items()) {
    const auto same =
        std::ranges::find(items, item[kName], [](const Value& v) { return v[kName]; });
    if (same == items.end()) {
      items.push_back(item);
    } else {
      *same = merged(*same, item, empty_list_clears);
    }
  }
  return Value::list(items);
}

}  // namespace

Value overlaid(const Value& base, const Value& over) { return merged(base, over, false); }

Value overridden(const Value& base, const Value& over) { return merged(base, over, true); }

}  // namespace mantus::containers

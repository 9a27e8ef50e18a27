#include "backends/kubernetes/overlay.h"

#include <algorithm>
#include <vector>

#include "compiler/value/edit.h"

namespace mantus::containers {
namespace {

const Symbol kName{"name"};

constexpr std::string_view kValueSources[] = {"value", "valueFrom"};
constexpr std::string_view kHandlers[] = {"exec", "grpc", "httpGet", "sleep", "tcpSocket"};
constexpr std::string_view kVolumeSources[] = {"awsElasticBlockStore",
                                               "azureDisk",
                                               "azureFile",
                                               "cephfs",
                                               "cinder",
                                               "configMap",
                                               "csi",
                                               "downwardAPI",
                                               "emptyDir",
                                               "ephemeral",
                                               "fc",
                                               "flexVolume",
                                               "flocker",
                                               "gcePersistentDisk",
                                               "gitRepo",
                                               "glusterfs",
                                               "hostPath",
                                               "image",
                                               "iscsi",
                                               "local",
                                               "nfs",
                                               "persistentVolumeClaim",
                                               "photonPersistentDisk",
                                               "portworxVolume",
                                               "projected",
                                               "quobyte",
                                               "rbd",
                                               "scaleIO",
                                               "secret",
                                               "storageos",
                                               "vsphereVolume"};

bool exclude_each_other(const Entry& a, const Entry& b) {
  const auto holds_both = [&](std::span<const std::string_view> choice) {
    return std::ranges::count(choice, a.key.text()) != 0 &&
           std::ranges::count(choice, b.key.text()) != 0;
  };
  return a.name() != b.name() &&
         (holds_both(kValueSources) || holds_both(kHandlers) || holds_both(kVolumeSources));
}

// Labels and data may have such keys too, but hold only texts.
Value without_rivals(const Value& base, const Entry& field) {
  Value result = base;
  for (const Entry& other : base.entries()) {
    if (field.value.is_present() && (other.value.is_map() || field.value.is_map()) &&
        exclude_each_other(field, other))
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

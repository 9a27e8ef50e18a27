// Placements that no machine can satisfy. The cluster takes them, and the pods then wait for ever.
#include <algorithm>

#include "backends/kubernetes/cluster.h"

namespace mantus::containers {
namespace {

const Symbol kScalable{"scalable"};

// A server that scales, as all of MiCADO's do, stands for any number of machines.
bool is_one_machine(const Node& host) {
  return !is_named_like(*host.type, "nodes.MiCADO") &&
         std::ranges::none_of(host.properties,
                              [](const Assignment& each) { return each.capability == kScalable; });
}

// What the members of one affinity policy have settled so far.
class Group {
 public:
  /// Why the workload cannot be with the others. Empty when it can.
  std::string join(const Workload& workload) {
    if (const Value& zone = workload.placement["zone"]; zone.is_set()) {
      if (zone_.is_set() && zone != zone_) return "they are in different zones";
      zone_ = zone;
    }
    if (workload.hosts.empty()) return {};
    if (hosts_.empty()) hosts_ = workload.hosts;
    std::erase_if(hosts_,
                  [&](const Node* each) { return std::ranges::count(workload.hosts, each) == 0; });
    return hosts_.empty() ? "they have no host in common" : "";
  }

  /// Why it cannot be away from them.
  std::string avoid(const Workload& workload) {
    if (workload.kind == Workload::Kind::kJob) return {};  // It can wait for its turn.
    if (workload.hosts.empty() || !std::ranges::all_of(workload.hosts, [](const Node* each) {
          return is_one_machine(*each);
        })) {
      return {};
    }
    if (workload.kind != Workload::Kind::kDaemon && workload.count > std::ssize(workload.hosts))
      return "it has more copies than hosts";
    if (workload.hosts.size() > 1 || taken_.insert(workload.hosts[0]).second) return {};
    return fmt::format("two of them have only the host '{}'", workload.hosts[0]->name);
  }

 private:
  Value zone_;
  std::vector<const Node*> hosts_;
  std::set<const Node*> taken_;
};

}  // namespace

std::string only_machine_of(const Workload& workload) {
  if (workload.hosts.size() == 1 && is_one_machine(*workload.hosts[0]))
    return fmt::format("on '{}'", workload.hosts[0]->name);
  if (workload.placement["affinity"].text() != "together") return {};
  return fmt::format("on the machine of '{}'", workload.placement["policy"].members()[0]->name);
}

void Cluster::check_placements() const {
  std::unordered_map<const Entity*, Group> groups;
  for (const Workload& workload : application_.workloads) {
    for (const std::string_view key : {"region", "zone"}) {
      const Value name = application_.text(workload.placement[key]);
      if (!name.is_string() || is_label(name.text())) continue;
      application_.reader.refuse(workload.placement[key], *workload.node,
                                 fmt::format("has the {} {}, which is no label's value", key, name),
                                 "use at most 63 letters, digits, '-', '_' and '.'");
    }
    if (!workload.placement["policy"].is_set()) continue;
    const Entity& policy = *workload.placement["policy"].members().front();
    const bool is_apart = workload.placement["affinity"].text() == "apart";
    const std::string fault =
        is_apart ? groups[&policy].avoid(workload) : groups[&policy].join(workload);
    if (fault.empty()) continue;
    application_.reader.refuse({}, *workload.node,
                               fmt::format("cannot run {} the other targets of '{}': {}",
                                           is_apart ? "apart from" : "with", policy.name, fault),
                               "change its hosts or its zone, or take it off the policy");
  }
}

}  // namespace mantus::containers

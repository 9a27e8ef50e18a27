#include "backends/cloudformation/boundaries.h"

#include <algorithm>

#include "compiler/imply/infrastructure.h"
#include "compiler/lower/lowering.h"
#include "compiler/lower/policies.h"
#include "compiler/model/fold.h"
#include "compiler/model/vocabulary.h"
#include "compiler/support/diagnostics.h"
#include "compiler/value/edit.h"

namespace mantus::cloudformation {
namespace {

const Symbol kAttachment{"attachment"};

class Homes {
 public:
  explicit Homes(const Lowering& lowering) : lowering_(lowering), source_(lowering.source) {
    for (const Collective& group : source_.groups) {
      const Symbol id = lowering.id_of(group);
      for (const Node* member : nodes_in(group, source_)) {
        Symbol& first = groups_.try_emplace(member, id).first->second;
        first = std::min(first, id);
      }
    }
  }

  Symbol of(const Node& node) const {
    const Node* server = server_for(&node);
    if (server == nullptr) return {};
    if (const auto group = groups_.find(server); group != groups_.end()) return group->second;
    const Symbol id = lowering_.id_of(*server);
    const Step* step = server->origin.via;
    if (step == nullptr || step->kind != Step::Kind::kSubstitution) return id;
    return Symbol(id.text().substr(0, id.text().rfind('.')));
  }

 private:
  const Node* server_for(const Node* node) const {
    if (node == nullptr) return nullptr;
    const auto behind = [&](Symbol label) {
      return server_for(source_.required_by(node->id(), label));
    };
    if (node->type->is(types::kCompute)) return node;
    if (node->type->is(types::kPort)) return behind(labels::kBinding);
    if (node->type->is(types::kFloatingIp)) return behind(labels::kFloatable);
    if (node->type->is(types::kBlockStorage)) {
      const Topology::Edges servers = source_.edges_to(node->id(), kAttachment);
      return servers.empty() ? nullptr : &source_[(*servers).from];
    }
    if (!node->type->is(types::kFirewallRule)) return nullptr;
    // A client waits for its server's address already, so the rule between them goes with it.
    for (const Symbol label : {labels::kSource, labels::kProtects}) {
      const Node* end = source_.required_by(node->id(), label);
      if (end != nullptr && end->type->is(types::kCompute)) return end;
    }
    return nullptr;
  }

  const Lowering& lowering_;
  const Topology& source_;
  std::unordered_map<const Node*, Symbol> groups_;
};

}  // namespace

void note_boundaries(Lowering& lowering) {
  const Homes homes(lowering);
  std::vector<Entry> by_node;
  std::vector<Entry> others;
  for (const Node* node : lowering.source.nodes()) {
    if (const Symbol home = homes.of(*node); !home.empty())
      by_node.emplace_back(node->name, Value::string(home));
    const Node* end = node->type->is(types::kFirewallRule)
                          ? lowering.source.required_by(node->id(), labels::kProtects)
                          : nullptr;
    if (end != nullptr) others.emplace_back(node->name, Value::string(homes.of(*end)));
  }
  Value& settings = lowering.stack.settings;
  settings = with_entry(settings, {kHomesSetting, Value::map(by_node)});
  settings = with_entry(settings, {kOtherHomesSetting, Value::map(others)});
  const Value region = decide(Policies(lowering).region(), lowering.source, lowering.diags);
  settings = with_entry(settings, {kRegionSetting, region});
}

}  // namespace mantus::cloudformation

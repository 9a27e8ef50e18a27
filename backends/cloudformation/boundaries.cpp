#include "backends/cloudformation/boundaries.h"

#include <algorithm>

#include "compiler/imply/infrastructure.h"
#include "compiler/lower/lowering.h"
#include "compiler/lower/policies.h"
#include "compiler/model/fold.h"
#include "compiler/model/vocabulary.h"
#include "compiler/support/diagnostics.h"
#include "compiler/value/edit.h"
#include "compiler/yaml/fields.h"

namespace mantus::cloudformation {
namespace {

const Symbol kAttachment{"attachment"};
const Symbol kStackKey{"mantus.stack"};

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

  /// Empty for the top stack.
  Symbol of(const Node* node) const {
    if (node == nullptr) return {};
    const auto behind = [&](Symbol label) { return of(source_.required_by(node->id(), label)); };
    if (node->type->is(types::kCompute)) return of_server(*node);
    if (node->type->is(types::kPort)) return behind(labels::kBinding);
    if (node->type->is(types::kFloatingIp)) return behind(labels::kFloatable);
    if (node->type->is(types::kBlockStorage)) {
      const Topology::Edges servers = source_.edges_to(node->id(), kAttachment);
      return servers.empty() ? Symbol() : of(&source_[(*servers).from]);
    }
    if (!node->type->is(types::kFirewallRule)) return {};
    // A client waits for its server's address already, so the rule between them goes with it. The
    // top stack has no room for a rule for each server, so a client there leaves it to the other
    // end.
    for (const Symbol label : {labels::kSource, labels::kProtects}) {
      const Node* end = source_.required_by(node->id(), label);
      if (end == nullptr || !end->type->is(types::kCompute)) continue;
      if (const Symbol home = of_server(*end); !home.empty()) return home;
    }
    return {};
  }

 private:
  // `true` leaves the name to Mantus: that of its TOSCA group, or else of the node that it was
  // fused into, or else its own.
  Symbol of_server(const Node& server) const {
    const Value& wish = server.metadata[kStackKey];
    if (!wish.is_present() || wish.text() == "false") return {};
    if (wish.text() != "true") return Symbol(expect_text(wish, "'mantus.stack'", lowering_.diags));
    if (const auto group = groups_.find(&server); group != groups_.end()) return group->second;
    const Symbol id = lowering_.id_of(server);
    const Step* step = server.origin.via;
    if (step == nullptr || step->kind != Step::Kind::kSubstitution) return id;
    return Symbol(id.text().substr(0, id.text().rfind('.')));
  }

  const Lowering& lowering_;
  const Topology& source_;
  std::unordered_map<const Node*, Symbol> groups_;
};

Value homes_in(const Lowering& lowering) {
  const auto has_wish = [](const Node* server) { return server->metadata[kStackKey].is_set(); };
  std::vector<Entry> by_node;
  if (std::ranges::any_of(lowering.source.nodes_of(types::kCompute), has_wish)) {
    const Homes homes(lowering);
    for (const Node* node : lowering.source.nodes()) {
      if (const Symbol home = homes.of(node); !home.empty())
        by_node.emplace_back(node->name, Value::string(home));
    }
  }
  return Value::map(by_node);
}

}  // namespace

void note_boundaries(Lowering& lowering) {
  Value& settings = lowering.stack.settings;
  settings = with_entry(settings, {native::kHomes, homes_in(lowering)});
  const Value region = decide(Policies(lowering).region(), lowering.source, lowering.diags);
  settings = with_entry(settings, {kRegionSetting, region});
}

}  // namespace mantus::cloudformation

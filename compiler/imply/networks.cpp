#include <algorithm>

#include "compiler/imply/implier.h"
#include "compiler/imply/imply.h"
#include "compiler/imply/infrastructure.h"
#include "compiler/model/vocabulary.h"
#include "compiler/support/diagnostics.h"

namespace mantus {
namespace {

constexpr Error<Symbol, Symbol> kTwoDefaults{"two-default-networks",
                                             "'{}' and '{}' are both the default network"};
constexpr Error<Symbol> kBadDefault{"bad-default-network",
                                    "'mantus.default' of '{}' has to be true or false"};

const Symbol kDefaultKey{"mantus.default"};
const Symbol kDefaultNetwork{"implied.network"};
const Symbol kDefaultRouter{"implied.router"};
const Symbol kDefaultInterface{"implied.router_interface"};
const Symbol kPortSuffix{"port"};
const Symbol kOrder{"order"};

std::vector<const Node*> sorted_nodes_of(Symbol type, const Topology& topology) {
  std::vector<const Node*> nodes = topology.nodes_of(type);
  std::ranges::sort(nodes, comes_before);
  return nodes;
}

// Whether the template itself routes it, and not an aspect or a substitution.
bool is_routed_as_written(const Node& network, const Topology& topology) {
  for (const Edge& edge : topology.edges_to(network.id(), labels::kRoutable)) {
    if (network.origin.via == nullptr && topology[edge.from].origin.via == nullptr) return true;
  }
  return false;
}

// The network that servers with no port join, or null if it has to be implied. Another answer moves
// them all, so a network that comes with an aspect or a substitution does not displace the
// template's own, and the author can settle it.
const Node* find_home(const Topology& topology, Diagnostics& diags) {
  const Node* chosen = nullptr;
  std::vector<const Node*> routed;
  for (const Node* network : sorted_nodes_of(types::kNetwork, topology)) {
    const Value& mark = network->metadata[kDefaultKey];
    if (!mark.is_set()) {
      if (is_routed(*network, topology)) routed.push_back(network);
    } else if (mark.text() != "true") {
      if (mark.text() != "false") diags.report(kBadDefault, mark.span(), network->name);
    } else if (chosen != nullptr) {
      diags.report(kTwoDefaults, mark.span(), chosen->name, network->name)
          .help("keep 'mantus.default' on one of them");
    } else {
      chosen = network;
    }
  }
  if (chosen != nullptr) return chosen;
  if (routed.size() > 1)
    std::erase_if(routed, [&](const Node* each) { return !is_routed_as_written(*each, topology); });
  return routed.size() == 1 ? routed.front() : nullptr;
}

class NetworkLayer {
 public:
  NetworkLayer(Topology& topology, Implier& implier, const std::unordered_set<Symbol>& wanted,
               const Node* home)
      : topology_(topology), implier_(implier), wanted_(wanted), home_(home) {}

  void imply() {
    for (const Node* server : topology_.nodes_of(types::kCompute)) {
      if (!implier_.exists_already(*server)) equip_server(*server);
    }
    for (const Node* database : sorted_nodes_of(types::kManagedSql, topology_)) {
      if (!implier_.exists_already(*database)) place_database(*database);
    }
    const auto is_wanted = [&](Symbol name) { return wanted_.contains(name); };
    if (std::ranges::any_of(std::array{kDefaultNetwork, kDefaultRouter, kDefaultInterface},
                            is_wanted))
      default_network(topology_.span, kDefaultNetwork);
  }

 private:
  void equip_server(const Node& server) {
    if (replace_direct_links(server)) return;
    const bool has_port = !topology_.edges_to(server.id(), labels::kBinding).empty();
    if (has_port && wanted_.empty()) return;
    const Symbol name = dotted(server.name, kPortSuffix);
    if (has_port && !wanted_.contains(name)) return;
    const Node* network =
        home_ != nullptr ? home_ : default_network(server.origin.span, server.name);
    if (network != nullptr) add_port(name, server, *network);
  }

  // A server type may require a network itself, with no port in between.
  bool replace_direct_links(const Node& server) {
    std::vector<const Edge*> links;
    for (const Edge& edge : topology_.edges_from(server.id())) {
      if (edge.type->is(types::kLinksTo) && topology_[edge.to].type->is(types::kNetwork))
        links.push_back(&edge);
    }
    if (links.empty()) return false;
    std::ranges::sort(links, {}, &Edge::index);
    std::int64_t order = 0;
    for (const Node* port : ports_of(server, topology_)) order = port->get(kOrder).as_integer() + 1;
    for (const Edge* link : links) {
      const Node& network = topology_[link->to];
      const Symbol name = dotted(dotted(server.name, kPortSuffix), network.name);
      if (Node* port = add_port(name, server, network))
        port->assign({{}, kOrder, Value::integer(order++), port->origin.via});
      topology_.remove_edge(link->id());
    }
    return true;
  }

  Node* add_port(Symbol name, const Node& server, const Node& network) {
    const Origin origin = Implier::implied_by(server);
    Node* port = implier_.add_node(name, types::kPort, origin);
    if (port == nullptr) return nullptr;
    implier_.connect(*port, labels::kBinding, server, origin);
    implier_.connect(*port, labels::kLink, network, origin);
    return port;
  }

  void place_database(const Node& database) {
    if (topology_.required_by(database.id(), labels::kNetwork) != nullptr) return;
    const Node* network = home_ != nullptr ? home_ : network_of_clients(database);
    if (network == nullptr) network = default_network(database.origin.span, database.name);
    if (network != nullptr)
      implier_.connect(database, labels::kNetwork, *network, Implier::implied_by(database));
  }

  // The network of the clients' first ports, if they agree on one.
  const Node* network_of_clients(const Node& database) const {
    const Node* common = nullptr;
    for (const Edge& edge : topology_.edges_to(database.id())) {
      if (!edge.type->is(types::kConnectsTo)) continue;
      const Node* machine = machine_of(topology_[edge.from], topology_);
      if (machine == nullptr) continue;
      const std::vector<const Node*> ports = ports_of(*machine, topology_);
      if (ports.empty()) continue;
      const Node* network = topology_.required_by(ports.front()->id(), labels::kLink);
      if (common != nullptr && common != network) return nullptr;
      common = network;
    }
    return common;
  }

  // It is shared, so it has no cause, whichever node asks for it first.
  const Node* default_network(Span span, Symbol asker) {
    if (made_default_) return default_;
    made_default_ = true;
    const Origin origin{span, add_step(nullptr, Step::Kind::kImplied, asker, {}, span)};
    default_ = implier_.add_node(kDefaultNetwork, types::kNetwork, origin);
    const Node* router = implier_.add_node(kDefaultRouter, types::kRouter, origin);
    const Node* leg = implier_.add_node(kDefaultInterface, types::kRouterInterface, origin);
    if (default_ != nullptr && router != nullptr && leg != nullptr) {
      implier_.connect(*leg, labels::kRoutable, *default_, origin);
      implier_.connect(*leg, labels::kRouter, *router, origin);
    }
    return default_;
  }

  Topology& topology_;
  Implier& implier_;
  const std::unordered_set<Symbol>& wanted_;
  const Node* home_;
  const Node* default_ = nullptr;
  bool made_default_ = false;
};

}  // namespace

void imply_networks(Topology& topology, const TypeScope& types, const TargetId& target,
                    const std::unordered_set<Symbol>& wanted, Diagnostics& diags) {
  Implier implier(topology, types, target, diags);
  NetworkLayer(topology, implier, wanted, find_home(topology, diags)).imply();
}

}  // namespace mantus

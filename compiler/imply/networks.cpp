#include <algorithm>
#include <utility>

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

constexpr Error<Symbol, Symbol> kUnclearDefault{
    "unclear-default-network",
    "'{}' names no network, and routed network '{}' does not say whether it is the default"};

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

// The networks that a machine may join when it names none.
struct Candidates {
  const Node* chosen = nullptr;      ///< It has `mantus.default: true`.
  std::vector<const Node*> written;  ///< Those with no mark that the template itself routes.
  std::vector<const Node*> brought;  ///< The other routed ones with no mark.
};

Candidates find_candidates(const Topology& topology, Diagnostics& diags) {
  Candidates found;
  for (const Node* network : sorted_nodes_of(types::kNetwork, topology)) {
    const Value& mark = network->metadata[kDefaultKey];
    if (!mark.is_set()) {
      if (is_routed(*network, topology))
        (is_routed_as_written(*network, topology) ? found.written : found.brought)
            .push_back(network);
    } else if (mark.text() != "true") {
      if (mark.text() != "false") diags.report(kBadDefault, mark.span(), network->name);
    } else if (found.chosen != nullptr) {
      diags.report(kTwoDefaults, mark.span(), found.chosen->name, network->name)
          .help("keep 'mantus.default' on one of them");
    } else {
      found.chosen = network;
    }
  }
  return found;
}

class NetworkLayer {
 public:
  NetworkLayer(Topology& topology, Implier& implier, const std::unordered_set<Symbol>& wanted,
               Diagnostics& diags)
      : topology_(topology),
        implier_(implier),
        wanted_(wanted),
        diags_(diags),
        candidates_(find_candidates(topology, diags)) {}

  void imply() {
    // The template's own servers come first, since those of aspects follow them.
    for (const bool is_own : {true, false}) {
      for (const Node* server : topology_.nodes_of(types::kCompute)) {
        if (server->origin.causes().empty() == is_own && !implier_.exists_already(*server))
          equip_server(*server);
      }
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
    if (const Node* network = home_of(server)) add_port(name, server, *network);
  }

  // Another answer replaces a live server, so a new routed network never takes in the template's
  // own machines unasked. What an aspect adds is there to reach the others, and has nobody to ask.
  const Node* home_of(const Node& machine) {
    if (candidates_.chosen != nullptr) return candidates_.chosen;
    const std::vector<const Node*>& written = candidates_.written;
    const bool is_woven = !machine.origin.causes().empty();
    if (!written.empty()) {
      if (!is_woven || written.size() > 1) report_unclear(machine);
      return written.front();
    }
    if (is_woven && default_ == nullptr && candidates_.brought.size() == 1)
      return candidates_.brought.front();
    return default_network(machine.origin.span, machine.name);
  }

  void report_unclear(const Node& machine) {
    if (std::exchange(is_reported_, true)) return;
    const Node& network = *candidates_.written.front();
    diags_.report(kUnclearDefault, network.origin.span, machine.name, network.name)
        .note(machine.origin.span,
              "if it is deployed on another network, joining this one replaces it")
        .help(
            "the metadata 'mantus.default: true' takes in all that name no network, and "
            "'mantus.default: false' leaves them where they are");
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
    const Node* network = candidates_.chosen == nullptr ? network_of_clients(database) : nullptr;
    if (network == nullptr) network = home_of(database);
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
  Diagnostics& diags_;
  Candidates candidates_;
  const Node* default_ = nullptr;
  bool made_default_ = false;
  bool is_reported_ = false;
};

}  // namespace

void imply_networks(Topology& topology, const TypeScope& types, const TargetId& target,
                    const std::unordered_set<Symbol>& wanted, Diagnostics& diags) {
  Implier implier(topology, types, target, diags);
  NetworkLayer(topology, implier, wanted, diags).imply();
}

}  // namespace mantus

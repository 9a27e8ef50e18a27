#include <algorithm>
#include <array>
#include <map>

#include "compiler/imply/endpoint.h"
#include "compiler/imply/imply.h"
#include "compiler/imply/infrastructure.h"
#include "compiler/lower/entity_function.h"
#include "compiler/lower/functions.h"
#include "compiler/lower/mapper.h"
#include "compiler/lower/names.h"
#include "compiler/model/fold.h"
#include "compiler/model/vocabulary.h"
#include "compiler/support/cidr.h"

namespace mantus {
namespace {

using Kind = Value::Kind;

const Symbol kRoutesTo{"tosca.relationships.RoutesTo"};
const Symbol kListenerPort{"listener_port"};
const Symbol kCidr{"cidr"};
const Symbol kIpVersion{"ip_version"};
const Symbol kOrder{"order"};
const Symbol kIsDefault{"is_default"};
const Symbol kRegion{"region"};

Value machine(Mapper& mapper, const Node& server) { return mapper.catalog.machine(server); }
Value image(Mapper& mapper, const Node& server) { return mapper.catalog.image(server); }
Value scaling(Mapper& mapper, const Node& server) { return mapper.policies.scaling(server); }
Value existing(Mapper& mapper, const Node& node) { return mapper.policies.existing_id(node); }
Value placement_of(Mapper& mapper, const Node& node) { return mapper.policies.placement(node); }

Value exists(Mapper& mapper, const Node& node) {
  return Value::boolean(mapper.policies.exists(node));
}

Value implied(Mapper& /*mapper*/, const Entity& entity) {
  return Value::boolean(is_implied(entity));
}

Value id(Mapper& mapper, const Entity& entity) {
  return Value::string(mapper.lowering.id_of(entity));
}

Value tags(Mapper& mapper, const Entity& entity) {
  return fold(tags_of(entity), mapper.lowering.source, mapper.lowering.diags);
}

Value cidr_of(Mapper& mapper, const Node& network) {
  const Lowering& lowering = mapper.lowering;
  const Value written = lowering.read(network, {}, kCidr);
  if (written.is_present()) return written;
  for (const char* hint : {"gateway_ip", "start_ip"}) {
    const auto address = Cidr::parse(lowering.decided(network, {}, Symbol(hint)).text());
    if (address) return Value::string(address->widened(address->is_ipv6() ? 64 : 24).text());
  }
  return Value::string(default_range(lowering.id_of(network).text(),
                                     lowering.decided(network, {}, kIpVersion).as_integer() == 6));
}

// A port's own type may name its network and its server again, under other requirements.
void carry_repeated_edges(const Node& port, const Node& server, const Topology& graph) {
  const Node* network = graph.required_by(port.id(), labels::kLink);
  for (const Edge& edge : graph.edges_from(port.id())) {
    const Node* end = &graph[edge.to];
    if (edge.type->is(types::kBindsTo) ? end == &server
                                       : edge.type->is(types::kLinksTo) && end == network)
      edge.used = true;
  }
}

Value ranked_ports(const Lowering& lowering, const Node& server) {
  std::vector<std::tuple<bool, std::int64_t, Symbol, const Node*>> ranked;
  for (const Edge& edge : lowering.source.edges_to(server.id(), labels::kBinding)) {
    const Node& port = lowering.source[edge.from];
    if (!edge.type->is(types::kBindsTo) || !port.type->is(types::kPort)) continue;
    carry_repeated_edges(port, server, lowering.source);
    ranked.emplace_back(!lowering.decided(port, {}, kIsDefault).is_true(),
                        lowering.decided(port, {}, kOrder).as_integer(), port.name, &port);
  }
  std::ranges::sort(ranked);
  ranked.erase(std::ranges::unique(ranked).begin(), ranked.end());
  std::vector<Value> list;
  list.reserve(ranked.size());
  for (const auto& each : ranked) list.push_back(Value::entity(*std::get<const Node*>(each)));
  return Value::list(list);
}

/// Each firewall rule of a server asks for its ports, which takes a walk over all those rules.
struct KnownPorts {
  explicit KnownPorts(const Mapper& mapper) : of(mapper.lowering.source.node_slots()) {}
  std::vector<Value> of;
};

Value ports(Mapper& mapper, const Node& server) {
  Value& known = mapper.state<KnownPorts>().of[server.index];
  if (!known.is_set()) known = ranked_ports(mapper.lowering, server);
  return known;
}

Value backends(Mapper& mapper, const Node& balancer) {
  const Lowering& lowering = mapper.lowering;
  std::map<Symbol, Value> by_key;
  for (const Edge& edge : lowering.source.edges_from(balancer.id())) {
    const Node& service = lowering.source[edge.to];
    const Node* server = server_of(service, lowering.source);
    if (server == nullptr || !edge.type->is(kRoutesTo)) continue;
    edge.used = true;
    const std::vector<Opening> openings =
        openings_of(service, edge.capability, lowering.source, lowering.diags);
    const Value port = openings.empty()
                           ? mapper.call(kListenerPort, std::array{Value::entity(balancer)})
                           : openings.front().port;
    const Symbol key = lowering.id_of(service);
    by_key[key] = Value::map({{"key", Value::string(key)},
                              {"server", Value::entity(*server)},
                              {"port", port},
                              {"is_admitted", Value::boolean(!openings.empty())}});
  }
  std::vector<Value> list;
  list.reserve(by_key.size());
  for (const auto& [key, backend] : by_key) list.push_back(backend);
  return Value::list(list);
}

/// The load balancers in front of each server.
struct Fronts {
  explicit Fronts(const Mapper& mapper) {
    const Topology& graph = mapper.lowering.source;
    for (const Node* balancer : graph.nodes_of(types::kLoadBalancer)) {
      for (const Edge& edge : graph.edges_from(balancer->id())) {
        if (edge.type->is(kRoutesTo)) of[server_of(graph[edge.to], graph)].push_back(balancer);
      }
    }
  }
  std::unordered_map<const Node*, std::vector<const Node*>> of;
};

Value balancers_of(Mapper& mapper, const Node& server) {
  const auto& fronts = mapper.state<Fronts>().of;
  const auto found = fronts.find(&server);
  return found != fronts.end() ? make_set(found->second) : Value::entities({});
}

Value placement(const Invocation& call) {
  if (!call.arguments.empty()) return kOfNode<placement_of>(call);
  const Value region = mapper_of(call).policies.region();
  return region.is_set() ? Value::map({{kRegion, region}}) : Value();
}

Value size_for(const Invocation& call) {
  const Catalog::Need need{call.arguments[1].as_number(), call.arguments[2].as_number(), 0, {}};
  const Span span = call.arguments[2].span();
  return mapper_of(call).catalog.smallest(call.arguments[0].symbol(), need,
                                          span.known() ? span : call.span());
}

/// Makes a function from a set of nodes to the set of all that `kAdd` finds for them.
template <void (*kAdd)(const Invocation&, const Node&, std::vector<const Entity*>&)>
Value gather(const Invocation& call) {
  std::vector<const Entity*> found;
  for (const Entity* member : call.arguments[0].members()) {
    if (const Node* node = member->as_node()) kAdd(call, *node, found);
  }
  return make_set(std::move(found));
}

void add_host(const Invocation& call, const Node& node, std::vector<const Entity*>& found) {
  if (const Node* server = server_of(node, call.evaluator.topology())) found.push_back(server);
}

void add_policies(const Invocation& call, const Node& node, std::vector<const Entity*>& found) {
  for (const Collective* policy : mapper_of(call).policies.of(node, call.arguments[1].symbol())) {
    policy->used = true;
    found.push_back(policy);
  }
}

constexpr std::array kFunctions{
    Function{"machine", 1, 1, Kind::kMap, false, true, kOfNode<machine>},
    Function{"size_for", 3, 3, Kind::kMap, true, true, size_for},
    Function{"image", 1, 1, Kind::kMap, false, true, kOfNode<image>},
    Function{"cidr_of", 1, 1, Kind::kUnset, false, true, kOfNode<cidr_of>},
    Function{"backends", 1, 1, Kind::kList, false, true, kOfNode<backends>},
    Function{"balancers_of", 1, 1, Kind::kEntities, false, true, kOfNode<balancers_of>},
    Function{"ports", 1, 1, Kind::kList, false, true, kOfNode<ports>},
    Function{"host_of", 1, 1, Kind::kEntities, false, true, gather<add_host>},
    Function{"policy", 2, 2, Kind::kEntities, true, true, gather<add_policies>},
    Function{"placement", 0, 1, Kind::kUnset, false, true, placement},
    Function{"scaling", 1, 1, Kind::kUnset, false, true, kOfNode<scaling>},
    Function{"existing", 1, 1, Kind::kUnset, false, true, kOfNode<existing>},
    Function{"is_existing", 1, 1, Kind::kBoolean, false, true, kOfNode<exists>},
    Function{"is_implied", 1, 1, Kind::kBoolean, false, true, of_entity<implied>},
    Function{"id", 1, 1, Kind::kString, false, true, of_entity<id>},
    Function{"tags", 1, 1, Kind::kUnset, false, true, of_entity<tags>},
};

}  // namespace

std::span<const Function> graph_functions() { return kFunctions; }

}  // namespace mantus

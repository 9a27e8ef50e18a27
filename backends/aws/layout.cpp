#include "backends/aws/layout.h"

#include <algorithm>

#include "compiler/imply/infrastructure.h"
#include "compiler/lower/mapper.h"
#include "compiler/model/fold.h"
#include "compiler/model/vocabulary.h"
#include "compiler/support/text.h"

namespace mantus::aws {
namespace {

constexpr unsigned kVpcPrefix = 16;
// Private servers with no floating IP lose their way to these ranges, so they have to be small.
constexpr unsigned kWidestVisitors = 16;
constexpr unsigned kFirstTwoZones = 0b11;
// A load balancer is refused where fewer are free.
constexpr std::int64_t kBalancerAddresses = 8;

const Symbol kCidr{"cidr"};
const Symbol kIpAddress{"ip_address"};

// Zones a and b have subnets of their own, and one more zone shares the third place.
unsigned zone_number(std::string_view name) {
  return name.ends_with('a') ? 0 : name.ends_with('b') ? 1 : 2;
}

const Node* node_in(const Value& one) {
  return one.members().empty() ? nullptr : one.members().front()->as_node();
}

const Node* floating_ip_of(const Node& port, const Topology& topology) {
  const Topology::Edges edges = topology.edges_to(port.id(), labels::kFloatable);
  return edges.empty() ? nullptr : &topology[(*edges).from];
}

// Whether an aspect gives the address to a port that is there without it too.
bool is_woven_onto(const Node& address, const Node& port) {
  const Step* step = address.origin.via;
  return step != nullptr && step->kind == Step::Kind::kAction &&
         !port.origin.is_caused_by(step->subject);
}

// The last /20 of a VPC has a /28 for each of its /24s, and so for a network that starts one.
std::optional<Cidr> spare_subnet_for(const Cidr& network) {
  constexpr unsigned kFirstSpare = 4096 - 256;
  const std::string address = network.address();
  const std::vector<std::string_view> bytes = split(address, ".");
  if (bytes[3] != "0") return std::nullopt;
  return network.widened(kVpcPrefix)
      .subnet(kLongestPrefix - kVpcPrefix, kFirstSpare + std::stoul(std::string(bytes[2])));
}

void carve_network(NetworkPlan& plan) {
  if (!plan.range) return;
  const Seat* gateway = plan.needs_nat ? &plan.seats.emplace_back(Seat{&plan, kNatKind}) : nullptr;
  std::bitset<kKindCount> wanted;
  std::bitset<kKindCount> pooled;
  std::vector<FixedAddress> fixed;
  for (const Seat& seat : plan.seats) {
    wanted.set(seat.kind.index());
    if (seat.address) fixed.push_back({*seat.address, seat.kind});
    if (!seat.address && &seat != gateway) pooled.set(seat.kind.index());
  }
  if (!fixed.empty()) plan.undisturbed = carve(*plan.range, {}, pooled);
  if (wanted.none()) wanted.set(0);
  plan.subnets = carve(*plan.range, fixed, wanted);
}

}  // namespace

const Subnet* Seat::subnet() const {
  const auto found = std::ranges::find_if(plan->subnets, [&](const Subnet& each) {
    return address ? each.range.contains(*address) : each.is_pool && each.kind == kind;
  });
  return found != plan->subnets.end() ? &*found : nullptr;
}

std::optional<Cidr> NetworkPlan::vpc() const {
  if (!range) return std::nullopt;
  return range->widened(kVpcPrefix);
}

bool NetworkPlan::reaches(const NetworkPlan& other) const {
  const std::optional<Cidr> here = vpc();
  const std::optional<Cidr> there = other.vpc();
  return here == there || (here && there && peers.contains(*there) && other.peers.contains(*here));
}

std::optional<NetworkPlan::Shortage> NetworkPlan::shortage() const {
  std::unordered_map<const Subnet*, std::int64_t> demand;
  for (const Seat& seat : seats) demand[seat.subnet()] += seat.count;
  std::optional<Shortage> first;
  for (const Seat& seat : seats) {
    const Subnet* subnet = seat.subnet();
    const auto room = static_cast<std::int64_t>(subnet != nullptr ? subnet->capacity() : 0);
    if (seat.address || demand[subnet] <= room) continue;
    if (!first || seat.kind.index() < first->kind.index())
      first = {seat.kind, demand[subnet], room};
  }
  return first;
}

Layout::Layout(Mapper& mapper)
    : mapper_(mapper),
      topology_(mapper.lowering.source),
      seats_(topology_.node_slots()),
      interfaces_(topology_.node_slots()) {
  for (const Node* network : topology_.nodes_of(types::kNetwork)) add_network(*network);
  find_overlaps();
  find_peers();
  name_zones();
  const auto seat_each = [&](Symbol type, void (Layout::*seat)(const Node&)) {
    for (const Node* node : topology_.nodes_of(type)) {
      if (!mapper_.policies.exists(*node)) (this->*seat)(*node);
    }
  };
  seat_each(types::kCompute, &Layout::seat_server);
  seat_each(types::kManagedSql, &Layout::seat_database);
  seat_each(types::kLoadBalancer, &Layout::seat_balancer);
  for (auto& [network, plan] : plans_) {
    carve_network(plan);
    if (const std::optional<Cidr> range = plan.range; range && plan.shortage())
      fill_range(plan, *range);
  }
}

// Ports that are all of one kind may take the whole range.
void Layout::fill_range(NetworkPlan& plan, const Cidr& range) {
  const auto users = std::span(plan.seats).first(plan.seats.size() - (plan.needs_nat ? 1 : 0));
  const SubnetKind kind = users.front().kind;
  if (!std::ranges::all_of(users, [&](const Seat& seat) { return seat.kind == kind; })) return;
  std::vector<Subnet> subnets{{range, kind, true}};
  if (plan.needs_nat) {
    const std::optional<Cidr> spare = spare_subnet_for(range);
    if (!spare) return;
    for (const auto& [network, other] : plans_) {
      if (const std::optional<Cidr>& taken = other.range; taken && taken->overlaps(*spare)) return;
    }
    subnets.push_back({*spare, kNatKind, true});
  }
  plan.subnets = std::move(subnets);
}

Value Layout::ask(std::string_view function, const Node& node) const {
  return mapper_.call(Symbol(function), std::array{Value::entity(node)});
}

NetworkPlan* Layout::plan_behind(const Node& node, Symbol label) {
  const auto found = plans_.find(topology_.required_by(node.id(), label));
  return found != plans_.end() ? &found->second : nullptr;
}

void Layout::add_network(const Node& network) {
  NetworkPlan& plan = plans_[&network];
  plan.network = &network;
  plan.exists = mapper_.policies.exists(network);
  if (plan.exists) return;
  plan.is_routed = is_routed(network, topology_);
  plan.is_open = plan.is_routed && is_open(network);
  const std::optional<Cidr> range = Cidr::parse(ask("range_of", network).text());
  if (!range || range->is_ipv6() || range->prefix() > kLongestPrefix) return;
  plan.range = range->widened(range->prefix());
  if (range->prefix() < kVpcPrefix)
    plan.range = plan.range->subnet(kVpcPrefix - range->prefix(), 0);
}

bool Layout::is_open(const Node& network) const {
  bool is_woven = false;
  for (const Edge& link : topology_.edges_to(network.id(), labels::kLink)) {
    const Node& port = topology_[link.from];
    const Node* address = floating_ip_of(port, topology_);
    if (address == nullptr) return false;
    is_woven = is_woven || (is_woven_onto(*address, port) && !mapper_.policies.exists(port));
  }
  return is_woven;
}

void Layout::find_overlaps() {
  std::vector<std::tuple<Cidr, Symbol, NetworkPlan*>> sorted;
  for (auto& [network, plan] : plans_) {
    if (plan.range) sorted.emplace_back(*plan.range, network->name, &plan);
  }
  std::ranges::sort(sorted);
  std::optional<Cidr> widest;
  const Node* holder = nullptr;
  for (const auto& [range, name, plan] : sorted) {
    if (widest && widest->contains(range)) {
      plan->overlaps = holder;
    } else {
      widest = range;
      holder = plan->network;
    }
  }
}

void Layout::find_peers() {
  for (const Node* router : topology_.nodes_of(types::kRouter)) {
    std::vector<std::pair<NetworkPlan*, Cidr>> behind;
    std::set<Cidr> vpcs;
    for (const Edge& leg : topology_.edges_to(router->id(), labels::kRouter)) {
      NetworkPlan* plan = plan_behind(topology_[leg.from], labels::kRoutable);
      if (const std::optional<Cidr> vpc = plan != nullptr ? plan->vpc() : std::nullopt)
        vpcs.insert(behind.emplace_back(plan, *vpc).second);
    }
    for (const auto& [plan, own] : behind) {
      plan->peers.insert(vpcs.begin(), vpcs.end());
      plan->peers.erase(own);
    }
  }
}

Value Layout::zone_asked_by(const Node& node) const {
  const Value zone = mapper_.policies.placement(node)["zone"];
  if (!zone.is_symbolic()) return zone;
  const Value known = decide(zone, topology_, mapper_.lowering.diags);
  if (known.is_symbolic()) report_undecided(known, zone.span(), "a zone", mapper_.lowering.diags);
  return known;
}

std::optional<unsigned> Layout::placed_zone(const Node& node) const {
  const Value zone = zone_asked_by(node);
  if (!zone.is_string()) return std::nullopt;
  return zone_number(zone.text());
}

void Layout::name_zones() {
  for (const Symbol type : {types::kCompute, types::kManagedSql, types::kBlockStorage}) {
    for (const Node* node : topology_.nodes_of(type)) {
      const Value zone = zone_asked_by(*node);
      if (!zone.is_string()) continue;
      Value& name = zone_names_.at(zone_number(zone.text()));
      if (!name.is_set() || zone.text() < name.text()) name = zone;
    }
  }
}

void Layout::add_seats(const Node& node, Seat seat, Zones zones) {
  if (seat.plan == nullptr) return;
  for (unsigned zone = 0; zone < kZoneCount; ++zone) {
    if (!zones.test(zone)) continue;
    seat.kind.zone = zone;
    seat.plan->seats.push_back(seat);
    seats_[node.index].push_back(seat);
  }
}

// A server cannot change its subnet, so switching on an aspect such as `debug` would replace it.
// Where the aspect that adds the floating IP also says who may use it, and only small ranges may,
// answers to those go through the internet gateway, and the port stays private.
bool Layout::admit_visitors(const Node& server, const Node& port, NetworkPlan& plan) {
  const Node& address = *floating_ip_of(port, topology_);
  const auto came_with_address = [&](const Node& rule) {
    return std::ranges::any_of(address.origin.causes(), [&](Symbol aspect) {
      return rule.origin.is_caused_by(aspect) && !port.origin.is_caused_by(aspect);
    });
  };
  if (address.origin.causes().empty() || !plan.is_routed) return false;
  std::vector<Cidr> ranges;
  bool is_for_them = false;
  for (const Edge& edge : topology_.edges_to(server.id(), labels::kProtects)) {
    const Node& rule = topology_[edge.from];
    const Value written = mapper_.lowering.read(rule, {}, kCidr);
    if (!written.is_present()) continue;
    is_for_them = is_for_them || came_with_address(rule);
    const std::optional<Cidr> range = Cidr::parse(written.text());
    if (range && (range->is_ipv6() || range->is_private())) continue;
    if (!range || range->prefix() < kWidestVisitors) return false;
    ranges.push_back(range->widened(range->prefix()));
  }
  if (is_for_them) plan.visitors.insert(ranges.begin(), ranges.end());
  return is_for_them;
}

void Layout::seat_server(const Node& server) {
  const Value scaling = mapper_.policies.scaling(server);
  const std::optional<unsigned> placed = placed_zone(server);
  const bool spreads = scaling.is_set() && !placed &&
                       mapper_.policies.placement(server)["affinity"].text() != "together";
  const Zones zones(spreads ? kFirstTwoZones : 1U << placed.value_or(0));

  std::vector<const Node*>& ports = interfaces_[server.index];
  for (const Value& item : ask("ports_of", server).items()) {
    const Node& port = *node_in(item);
    Seat seat{plan_behind(port, labels::kLink), {}};
    if (seat.plan == nullptr) continue;
    const Node* address = floating_ip_of(port, topology_);
    seat.kind.is_public = address != nullptr &&
                          !(seat.plan->is_open && is_woven_onto(*address, port)) &&
                          !(ports.empty() && admit_visitors(server, port, *seat.plan));
    if (!seat.plan->exists)
      seat.address = Cidr::parse(mapper_.lowering.decided(port, {}, kIpAddress).text());
    if (scaling.is_set())
      seat.count = scaling["max"].as_integer() / static_cast<std::int64_t>(zones.count());
    add_seats(port, seat, zones);
    ports.push_back(&port);
  }
  // Every subnet offers a default route, and the guest takes that of its first interface.
  const auto way_out = std::ranges::find_if(ports, [&](const Node* port) {
    const NetworkPlan& plan = *seats_[port->index].front().plan;
    return plan.is_routed || plan.exists;
  });
  if (way_out == ports.end()) return;
  std::rotate(ports.begin(), way_out, way_out + 1);
  const Seat& first = seats_[ports.front()->index].front();
  if (!first.kind.is_public && first.plan->is_routed && !first.plan->is_open)
    first.plan->needs_nat = true;
}

void Layout::seat_database(const Node& database) {
  add_seats(database, {plan_behind(database, labels::kNetwork), {}},
            Zones(kFirstTwoZones).set(placed_zone(database).value_or(0)));
}

void Layout::seat_balancer(const Node& balancer) {
  Seat seat{nullptr, {.is_public = true}, std::nullopt, kBalancerAddresses};
  Zones zones(kFirstTwoZones);
  for (const Value& server : ask("servers_behind", balancer).items()) {
    for (const Seat& behind : seats_of(*node_in(server))) {
      if (seat.plan == nullptr) seat.plan = behind.plan;
      zones.set(behind.kind.zone);
    }
  }
  add_seats(balancer, seat, zones);
}

const NetworkPlan* Layout::plan_of(const Node& network) const {
  const auto found = plans_.find(&network);
  return found != plans_.end() ? &found->second : nullptr;
}

std::span<const Node* const> Layout::interfaces_of(const Node& server) const {
  return interfaces_[server.index];
}

std::span<const Seat> Layout::seats_of(const Node& node) const {
  const std::span<const Node* const> ports = interfaces_of(node);
  return seats_[ports.empty() ? node.index : ports.front()->index];
}

std::vector<const NetworkPlan*> Layout::homes_of(const Node& machine) const {
  std::vector<const NetworkPlan*> homes;
  const auto add = [&](const Node& seated) {
    for (const Seat& seat : seats_of(seated)) {
      if (std::ranges::find(homes, seat.plan->vpc(), &NetworkPlan::vpc) == homes.end())
        homes.push_back(seat.plan);
    }
  };
  add(machine);
  for (const Node* port : interfaces_of(machine)) add(*port);
  return homes;
}

}  // namespace mantus::aws

// The layout as values that rules can read.
#include <algorithm>

#include "backends/aws/functions.h"
#include "backends/aws/layout.h"
#include "backends/printing.h"
#include "compiler/imply/infrastructure.h"
#include "compiler/lower/mapper.h"
#include "compiler/model/vocabulary.h"
#include "compiler/support/text.h"

namespace mantus::aws {
namespace {

const Symbol kKey{"key"};

Value text(std::string_view words) { return Value::string(words); }
Value text_if(bool holds, std::string_view words) { return holds ? text(words) : Value(); }
std::string_view table_of(SubnetKind kind) { return kind.is_public ? "public" : "private"; }

/// `10_20` for 10.20.0.0/16.
std::string vpc_key(const Cidr& vpc) {
  const std::string address = replace_all(vpc.address(), ".", "_");
  return address.substr(0, address.size() - std::string_view("_0_0").size());
}

Value vpc_value(const Cidr& vpc) {
  return Value::map({{"key", text(vpc_key(vpc))}, {"cidr", text(vpc.text())}});
}

Value zone_value(const Layout& layout, unsigned zone) {
  return map_of_set({{"key", text(std::string(1, SubnetKind{zone}.zone_letter()))},
                     {"index", Value::integer(zone)},
                     {"name", layout.zone_name(zone)}});
}

Value peer_routes(const NetworkPlan& plan, const Cidr& own, std::span<const Value> tables) {
  std::vector<Value> routes;
  for (const Cidr& peer : plan.peers) {
    const auto [low, high] = std::minmax(own, peer);
    const Value peering = Value::map({{"key", text(vpc_key(low) + ".to." + vpc_key(high))},
                                      {"from", vpc_value(low)},
                                      {"to", vpc_value(high)}});
    for (const Value& table : tables) {
      routes.push_back(Value::map({{"key", text(fmt::format("{}.{}", table.text(), vpc_key(peer)))},
                                   {"table", table},
                                   {"cidr", text(peer.text())},
                                   {"peering", peering}}));
    }
  }
  return Value::list(routes);
}

Value shortage_in(const NetworkPlan& plan) {
  const std::optional<NetworkPlan::Shortage> shortage = plan.shortage();
  if (!shortage) return {};
  return Value::map({{"subnet", text(shortage->kind.name())},
                     {"needed", Value::integer(shortage->needed)},
                     {"room", Value::integer(shortage->room)}});
}

Value describe_plan(const Layout& layout, const NetworkPlan& plan) {
  std::vector<Value> subnets;
  std::vector<Value> tables;
  for (const Subnet& subnet : plan.subnets) {
    const Value table = text(table_of(subnet.kind));
    if (plan.is_routed && std::ranges::count(tables, table) == 0) tables.push_back(table);
    subnets.push_back(Value::map({{"key", text(subnet.name())},
                                  {"cidr", text(subnet.range.text())},
                                  {"table", table},
                                  {"zone", zone_value(layout, subnet.kind.zone)}}));
  }
  std::vector<Value> visitors;
  for (const Cidr& range : plan.visitors) visitors.push_back(text(range.text()));
  const std::optional<Cidr> vpc = plan.vpc();
  return map_of_set(
      {{"vpc", vpc ? vpc_value(*vpc) : Value()},
       {"subnets", Value::list(subnets)},
       {"tables", Value::list(tables)},
       {"visitors", Value::list(visitors)},
       {"is_open", Value::boolean(plan.is_open && vpc && !plan.subnets.empty())},
       {"nat", text_if(plan.needs_nat && vpc, kNatKind.name())},
       {"peer_routes", vpc ? peer_routes(plan, *vpc, tables) : Value()},
       {"overlaps", plan.overlaps != nullptr ? Value::entity(*plan.overlaps) : Value()},
       {"shortage", vpc ? shortage_in(plan) : Value()}});
}

std::string_view fault_of(const Seat& seat, const Subnet* subnet) {
  if (!seat.address || !seat.plan->range) return {};
  if (subnet == nullptr) return "outside";
  if (subnet->kind != seat.kind) return "mixed";
  if (subnet->reserves(*seat.address)) return "reserved";
  const auto is_displaced = [&](const Subnet& other) {
    return other.kind != seat.kind && other.range.contains(*seat.address);
  };
  return std::ranges::any_of(seat.plan->undisturbed, is_displaced) ? "displaces" : "";
}

Value describe_seat(const Layout& layout, const Seat& seat, const Value& firewall) {
  const Subnet* subnet = seat.subnet();
  const std::string_view fault = fault_of(seat, subnet);
  return map_of_set({{"network", Value::entity(*seat.plan->network)},
                     {"subnet", text(subnet != nullptr ? subnet->name() : seat.kind.name())},
                     {"cidr", subnet != nullptr ? text(subnet->range.text()) : Value()},
                     {"zone", zone_value(layout, seat.kind.zone)},
                     {"public", Value::boolean(seat.kind.is_public)},
                     {"routed", Value::boolean(seat.plan->is_routed)},
                     {"firewall", firewall},
                     {"fault", text_if(!fault.empty(), fault)}});
}

// Rules ask about a node many times. Seats that are alike are one value, so that what a rule
// function makes of one is remembered for all.
struct Described {
  explicit Described(const Mapper& mapper) : by_node(mapper.lowering.source.node_slots()) {}
  std::vector<Value> by_node;
  std::unordered_map<const Subnet*, Value> plain_seats;
};

}  // namespace

Value firewall_key(Mapper& mapper, const Node& machine, const NetworkPlan& plan) {
  const std::span<const Seat> first = mapper.state<Layout>().seats_of(machine);
  const std::optional<Cidr> vpc = plan.vpc();
  if (first.empty() || first.front().plan->vpc() == vpc) return {};
  return text(vpc ? vpc_key(*vpc) : "existing");
}

Value layout_of(Mapper& mapper, const Node& network) {
  const Layout& layout = mapper.state<Layout>();
  const NetworkPlan* plan = layout.plan_of(network);
  if (plan == nullptr) return {};
  Value& known = mapper.state<Described>().by_node[network.index];
  if (!known.is_set()) known = describe_plan(layout, *plan);
  return known;
}

Value seats_of(Mapper& mapper, const Node& node) {
  const Layout& layout = mapper.state<Layout>();
  if (layout.seats_of(node).empty()) return Value::list({});
  Value& known = mapper.state<Described>().by_node[node.index];
  if (known.is_set()) return known;
  const Node* server = node.type->is(types::kPort)
                           ? mapper.lowering.source.required_by(node.id(), labels::kBinding)
                           : nullptr;
  std::vector<Value> seats;
  for (const Seat& seat : layout.seats_of(node)) {
    const Value firewall = server != nullptr ? firewall_key(mapper, *server, *seat.plan) : Value();
    const Subnet* subnet = seat.address || firewall.is_set() ? nullptr : seat.subnet();
    Value own;
    Value& described = subnet != nullptr ? mapper.state<Described>().plain_seats[subnet] : own;
    if (!described.is_set()) described = describe_seat(layout, seat, firewall);
    seats.push_back(described);
  }
  return known = Value::list(seats);
}

Value firewalls_of(Mapper& mapper, const Node& machine) {
  std::vector<Value> firewalls;
  for (const NetworkPlan* home : mapper.state<Layout>().homes_of(machine)) {
    firewalls.push_back(map_of_set({{kKey, firewall_key(mapper, machine, *home)},
                                    {labels::kNetwork, Value::entity(*home->network)}}));
  }
  return Value::list(firewalls);
}

Value placed_zone(Mapper& mapper, const Node& node) {
  const Layout& layout = mapper.state<Layout>();
  return zone_value(layout, layout.placed_zone(node).value_or(0));
}

}  // namespace mantus::aws

// Where each node lives on AWS. Networks whose ranges share a /16 share a VPC, and a router peers
// the VPCs of its networks. A port with a floating IP lies in a public subnet, and every other one
// in a private subnet, which reaches out through its network's NAT gateway. A floating IP that an
// aspect adds for a few address ranges moves nothing: the private subnet gets routes to those. Nor
// do those that an aspect gives to every port: the internet gateway takes the NAT gateway's place.
//
// It reports nothing: what cannot be laid out is left for the rules in `networks.yaml` to see.
#pragma once

#include <set>
#include <unordered_map>
#include <vector>

#include "backends/aws/carving.h"
#include "compiler/model/entity.h"

namespace mantus {
class Mapper;
class Topology;
}  // namespace mantus

namespace mantus::aws {

inline constexpr SubnetKind kNatKind{.is_public = true};

struct NetworkPlan;

/// A place in one subnet.
struct Seat {
  NetworkPlan* plan = nullptr;
  SubnetKind kind;
  std::optional<Cidr> address = std::nullopt;
  std::int64_t count = 1;  ///< How many addresses it may take.

  /// Null when the network exists already, or has no room.
  const Subnet* subnet() const;
};

struct NetworkPlan {
  const Node* network = nullptr;
  std::optional<Cidr> range;  ///< Absent when the network exists already, or cannot be on AWS.
  bool exists = false;
  bool is_routed = false;
  bool needs_nat = false;
  bool is_open = false;  ///< Every port has a floating IP, those in its private subnets too.
  const Node* overlaps = nullptr;
  std::vector<Seat> seats;
  std::vector<Subnet> subnets;
  std::set<Cidr> peers;     ///< The other VPCs behind its routers.
  std::set<Cidr> visitors;  ///< The ranges that reach floating IPs in its private subnets.
  /// Where ports with no fixed address would lie if no port had one. Empty when none has.
  std::vector<Subnet> undisturbed;

  /// Absent for networks that exist already, which are taken to share one.
  std::optional<Cidr> vpc() const;
  /// Whether a security group of this network can be a source in `other`.
  bool reaches(const NetworkPlan& other) const;

  struct Shortage {
    SubnetKind kind;
    std::int64_t needed;
    std::int64_t room;
  };
  /// The first kind of subnet that is missing or too small.
  std::optional<Shortage> shortage() const;
};

class Layout {
 public:
  explicit Layout(Mapper& mapper);

  const NetworkPlan* plan_of(const Node& network) const;

  /// A port has one seat. That of a server group has one in each of its zones, as load balancers
  /// and databases do. A server has those of its first interface.
  std::span<const Seat> seats_of(const Node& node) const;

  /// A server's ports in the order of its interfaces, which puts one with a way out first.
  std::span<const Node* const> interfaces_of(const Node& server) const;

  /// For a server, a load balancer or a database: its first network in each VPC that it is in.
  std::vector<const NetworkPlan*> homes_of(const Node& machine) const;

  /// The zone that a placement policy asks for, where there is one.
  std::optional<unsigned> placed_zone(const Node& node) const;
  /// What the first policy that asks for the zone calls it. Unset when none does.
  const Value& zone_name(unsigned zone) const { return zone_names_.at(zone); }

 private:
  using Zones = std::bitset<kZoneCount>;

  Value ask(std::string_view function, const Node& node) const;
  Value zone_asked_by(const Node& node) const;
  NetworkPlan* plan_behind(const Node& node, Symbol label);
  void add_network(const Node& network);
  void fill_range(NetworkPlan& plan, const Cidr& range);
  void find_overlaps();
  void find_peers();
  void name_zones();
  bool is_open(const Node& network) const;
  bool admit_visitors(const Node& server, const Node& port, NetworkPlan& plan);
  void seat_server(const Node& server);
  void seat_database(const Node& database);
  void seat_balancer(const Node& balancer);
  void add_seats(const Node& node, Seat seat, Zones zones);

  Mapper& mapper_;
  const Topology& topology_;
  std::unordered_map<const Node*, NetworkPlan> plans_;
  std::vector<std::vector<Seat>> seats_;              // By node.
  std::vector<std::vector<const Node*>> interfaces_;  // By node.
  std::array<Value, kZoneCount> zone_names_;
};

}  // namespace mantus::aws

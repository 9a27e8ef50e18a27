#include "compiler/check/addresses.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "compiler/imply/infrastructure.h"
#include "compiler/model/fold.h"
#include "compiler/model/vocabulary.h"
#include "compiler/support/cidr.h"
#include "compiler/support/diagnostics.h"

namespace mantus {
namespace {

using Text = std::string_view;

constexpr Error<Text, Symbol, Symbol, std::string> kImpossible{"impossible-address",
                                                               "'{}', the {} of '{}', {}"};
constexpr Error<Symbol, Symbol, Symbol> kOverlap{
    "overlapping-networks", "networks '{}' and '{}' overlap, and '{}' is on both"};
constexpr Warning<Symbol, std::int64_t, std::string> kFull{
    "full-network", "network '{}' has {} ports, which do not fit in {}"};

const Symbol kCidr{"cidr"};
const Symbol kIpVersion{"ip_version"};
const Symbol kStartIp{"start_ip"};
const Symbol kEndIp{"end_ip"};
const Symbol kGatewayIp{"gateway_ip"};
const Symbol kIpAddress{"ip_address"};

constexpr int kIpv6 = 6;
// A /31 or a /32 has no network address and no broadcast address.
constexpr unsigned kPointToPoint = 31;

/// Where a network meets a router or a server.
struct Leg {
  NodeId joint;
  Cidr range;
  Symbol network;
};

class AddressChecker {
 public:
  AddressChecker(const Topology& topology, Diagnostics& diags)
      : topology_(topology), diags_(diags) {}

  void check() {
    std::vector<const Node*> networks = topology_.nodes_of(types::kNetwork);
    std::ranges::sort(networks, comes_before);
    for (const Node* network : networks) check_network(*network);
    std::vector<const Node*> fixed = topology_.nodes_of(types::kPort);
    std::erase_if(fixed, [](const Node* port) { return !port->get(kIpAddress).is_present(); });
    std::ranges::sort(fixed, comes_before);
    for (const Node* port : fixed) check_port(*port);
    if (ranges_.size() > 1) check_overlaps();
  }

 private:
  Value known(const Node& node, Symbol property) const {
    const Value value = fold(node.get(property), topology_, diags_);
    return value.is_scalar() && !value.is_sensitive() ? value : Value();
  }

  Span place_of(const Node& node, Symbol property) const {
    const Span span = node.get(property).span();
    return span.known() ? span : node.origin.span;
  }

  Diagnostic& refuse(const Node& node, Symbol property, const std::string& problem) {
    return note_steps(diags_.report(kImpossible, place_of(node, property),
                                    known(node, property).text(), property, node.name, problem),
                      node.origin.via);
  }

  // Nothing when it is not known, or after a report.
  std::optional<Cidr> address_in(const Node& network, const Node& node, Symbol property) {
    const Value text = known(node, property);
    if (!text.is_set()) return std::nullopt;
    const std::optional<Cidr> address = Cidr::parse(text.text());
    if (!address || text.text().find('/') != Text::npos) {
      refuse(node, property, "is not an IP address").help("write it as 10.0.0.7");
      return std::nullopt;
    }
    const auto found = ranges_.find(&network);
    if (found == ranges_.end()) return address;
    const Cidr& range = found->second;
    const bool is_end = !range.is_ipv6() && range.prefix() < kPointToPoint &&
                        (address == range.host(0) || address == range.host(-1));
    if (range.contains(*address) && !is_end) return address;
    refuse(node, property,
           fmt::format("{} {}", is_end ? "is the first or last address of" : "lies outside",
                       range.text()))
        .help(fmt::format("choose an address inside network '{}'", network.name));
    return std::nullopt;
  }

  void read_range(const Node& network) {
    const Value text = known(network, kCidr);
    if (!text.is_set()) return;
    const std::optional<Cidr> range = Cidr::parse(text.text());
    if (!range || text.text().find('/') == Text::npos) {
      refuse(network, kCidr, "is not an address range").help("write it as 10.0.0.0/24");
      return;
    }
    const Value version = known(network, kIpVersion);
    if (version.is_set() && range->is_ipv6() != (version.as_integer() == kIpv6)) {
      refuse(network, kCidr, fmt::format("is not an IPv{} range", version.text()))
          .help(fmt::format("set 'ip_version: {}'", range->is_ipv6() ? "6" : "4"));
      return;
    }
    ranges_.emplace(&network, range->widened(range->prefix()));
  }

  void check_network(const Node& network) {
    read_range(network);
    const std::optional<Cidr> start = address_in(network, network, kStartIp);
    const std::optional<Cidr> end = address_in(network, network, kEndIp);
    if (start && end && *end < *start)
      refuse(network, kEndIp, "comes before its start_ip").help("swap the two");
    if (const std::optional<Cidr> gateway = address_in(network, network, kGatewayIp))
      holders_.emplace(std::pair(&network, *gateway), &network);
    check_room(network);
  }

  // A warning, since an operator can give a network more ranges.
  void check_room(const Node& network) {
    constexpr std::int64_t kNotForPorts = 3;  // The first and last addresses, and the gateway's.
    const auto range = ranges_.find(&network);
    if (range == ranges_.end() || range->second.prefix() >= kPointToPoint) return;
    std::int64_t ports = 0;
    for (const Edge& edge : topology_.edges_to(network.id(), labels::kLink))
      ports += topology_[edge.from].type->is(types::kPort) ? 1 : 0;
    if (range->second.host(ports + kNotForPorts - 1)) return;
    note_steps(
        diags_.report(kFull, place_of(network, kCidr), network.name, ports, range->second.text())
            .help("give it a wider 'cidr'"),
        network.origin.via);
  }

  void check_port(const Node& port) {
    const Node* network = topology_.required_by(port.id(), labels::kLink);
    const auto address = network != nullptr ? address_in(*network, port, kIpAddress) : std::nullopt;
    if (!address) return;
    const auto [place, is_new] = holders_.emplace(std::pair(network, *address), &port);
    if (is_new) return;
    const Node& holder = *place->second;
    refuse(port, kIpAddress, fmt::format("is taken by '{}'", holder.name))
        .help("give each port an address of its own")
        .note(place_of(holder, &holder == network ? kGatewayIp : kIpAddress), "it is taken here");
  }

  void check_overlaps() {
    std::vector<Leg> legs;
    const auto join = [&](Symbol type, Symbol to_network, Symbol to_joint) {
      for (const Node* leg : topology_.nodes_of(type)) {
        const auto range = ranges_.find(topology_.required_by(leg->id(), to_network));
        const Node* joint = topology_.required_by(leg->id(), to_joint);
        if (joint != nullptr && range != ranges_.end())
          legs.push_back({joint->id(), range->second, range->first->name});
      }
    };
    join(types::kRouterInterface, labels::kRoutable, labels::kRouter);
    join(types::kPort, labels::kLink, labels::kBinding);
    // Ranges nest or lie apart, so in this order each overlaps the last outermost one, or none.
    std::ranges::sort(legs, {},
                      [](const Leg& leg) { return std::tie(leg.joint, leg.range, leg.network); });
    std::map<std::pair<Symbol, Symbol>, Symbol> first_joints;
    const Leg* outer = legs.data();
    for (const Leg& leg : legs) {
      if (outer->joint != leg.joint || !outer->range.contains(leg.range)) outer = &leg;
      if (outer->network == leg.network) continue;
      const Symbol joint = topology_[leg.joint].name;
      Symbol& first = first_joints.try_emplace({outer->network, leg.network}, joint).first->second;
      first = std::min(first, joint);
    }
    for (const auto& [networks, joint] : first_joints)
      report_overlap(networks.first, networks.second, joint);
  }

  void report_overlap(Symbol outer, Symbol inner, Symbol joint) {
    const Node& network = *topology_.find_node(inner);
    note_steps(diags_.report(kOverlap, place_of(network, kCidr), outer, inner, joint),
               network.origin.via)
        .help("give them ranges that lie apart")
        .note(place_of(*topology_.find_node(outer), kCidr), "the other range is here");
  }

  const Topology& topology_;
  Diagnostics& diags_;
  std::unordered_map<const Node*, Cidr> ranges_;
  std::map<std::pair<const Node*, Cidr>, const Node*> holders_;
};

}  // namespace

void check_addresses(const Topology& topology, Diagnostics& diags) {
  AddressChecker(topology, diags).check();
}

}  // namespace mantus

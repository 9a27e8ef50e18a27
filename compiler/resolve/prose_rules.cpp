#include "compiler/resolve/prose_rules.h"

#include <algorithm>
#include <tuple>

#include "compiler/model/calls.h"
#include "compiler/model/fetch_ahead.h"
#include "compiler/model/fold.h"
#include "compiler/model/functions.h"
#include "compiler/model/vocabulary.h"
#include "compiler/resolve/bind.h"
#include "compiler/support/diagnostics.h"

namespace mantus::tosca {
namespace {

using Text = std::string_view;

constexpr Warning<Symbol, Symbol> kBesideId{
    "network-rule", "'{}' of '{}' has no effect, since 'network_id' names a network that exists"};
constexpr Warning<Text, Symbol> kNoPhysicalNetwork{
    "network-rule", "the {} network '{}' needs a 'physical_network'"};
constexpr Warning<Symbol, Symbol, Symbol, Symbol> kRivalPorts{
    "network-rule", "ports '{}' and '{}' of '{}' have the same '{}'"};
constexpr Warning<Value, Symbol> kAbsentPart{"bad-path", "the value of '{1}' has no part {0}"};
constexpr Warning<Text, Symbol> kUnfitRead{"unfit-read", "{} reads a value of type '{}'"};

const Symbol kNetworkId{"network_id"};
const Symbol kNetworkType{"network_type"};
const Symbol kPhysicalNetwork{"physical_network"};
const Symbol kIsDefault{"is_default"};
const Symbol kBinding{"binding"};
const Symbol kOrder{"order"};

// Inputs are left out: they are often there so that either way can be chosen.
const Value& written(const Node& node, Symbol property) {
  const Assignment* own = node.assignment({}, property);
  return own != nullptr && !own->is_default && own->value.is_scalar() ? own->value : kUnsetValue;
}

void check_network(const Node& network, Diagnostics& diags) {
  if (!written(network, kNetworkId).text().empty()) {
    // Firewall rules still go by a 'cidr' and an 'ip_version'.
    for (const char* name : {"start_ip", "end_ip", "gateway_ip", "segmentation_id", "network_type",
                             "physical_network", "dhcp_enabled"}) {
      if (const Value& value = written(network, Symbol(name)); value.is_set())
        diags.report(kBesideId, value.span(), Symbol(name), network.name).help("remove it");
    }
    return;
  }
  const Value& kind = written(network, kNetworkType);
  if ((kind.text() == "flat" || kind.text() == "vlan") &&
      !network.get(kPhysicalNetwork).is_present()) {
    diags.report(kNoPhysicalNetwork, kind.span(), kind.text(), network.name)
        .help("name the one that carries it");
  }
}

// What only one of a server's ports may have: a number, or being the default.
struct PortClaim {
  NodeId server;
  bool is_order;
  std::int64_t number;
  const Node* port;

  auto subject() const { return std::tuple(server, is_order, number); }
};

std::vector<PortClaim> port_claims(const Topology& topology) {
  const std::vector<const Node*> ports = topology.nodes_of(types::kPort);
  std::vector<PortClaim> claims;
  for (std::size_t place = 0; place < ports.size(); ++place) {
    fetch_ahead(std::span(ports), place);
    const Node& port = *ports[place];
    const bool is_default = written(port, kIsDefault).is_true();
    const Value& order = written(port, kOrder);
    if (!is_default && !order.is_number()) continue;
    const Topology::Edges binding = topology.edges_from(port.id(), kBinding);
    if (binding.empty()) continue;
    if (is_default) claims.push_back({(*binding).to, false, 0, &port});
    if (order.is_number()) claims.push_back({(*binding).to, true, order.as_integer(), &port});
  }
  return claims;
}

void check_ports(const Topology& topology, Diagnostics& diags) {
  std::vector<PortClaim> claims = port_claims(topology);
  std::ranges::stable_sort(claims, {}, &PortClaim::subject);
  const PortClaim* holder = nullptr;
  for (const PortClaim& claim : claims) {
    if (holder == nullptr || holder->subject() != claim.subject()) {
      holder = &claim;
      continue;
    }
    const Symbol property = claim.is_order ? kOrder : kIsDefault;
    diags
        .report(kRivalPorts, written(*claim.port, property).span(), holder->port->name,
                claim.port->name, topology[claim.server].name, property)
        .help(claim.is_order ? "number a server's ports from 0" : "keep it on one of them");
  }
}

// Null when it is not known.
const Type* type_in(const Schema* schema) {
  const Type* type = schema != nullptr ? schema->type : nullptr;
  return type != nullptr && !type->is_invalid && type->primitive != Primitive::kNull ? type
                                                                                     : nullptr;
}

const Type* type_read_by(const Value& value, const Topology& topology) {
  return value.is_call() ? type_in(schema_of_read(value, topology)) : nullptr;
}

bool is_sequence(const Type& type) {
  return type.primitive == Primitive::kList || type.primitive == Primitive::kRange;
}

bool has_parts(const Type& type) {
  return is_sequence(type) || type.primitive == Primitive::kMap ||
         (type.primitive == Primitive::kNone && !type.properties.names().empty());
}

bool gives_text(const Value& value) {
  return value.is_call(calls::kJoin) || value.is_call(calls::kToken) ||
         (value.is_call(calls::kConcat) &&
          std::ranges::any_of(value.arguments(), &Value::is_scalar));
}

// A data type's optional field may be absent.
void check_parts(const Value& call, const Topology& topology, Diagnostics& diags) {
  const std::span<const Value> path = call.arguments();
  const Node* node = topology.find_node(path[0].symbol());
  if (node == nullptr) return;
  Value whole = node->get(path[1].symbol(), path[2].symbol());
  for (std::size_t at = 3; at < path.size() && path[at].is_scalar(); ++at) {
    if (!whole.is_list() && !whole.is_map()) return;
    const Value part = follow_path(whole, path.subspan(at, 1));
    const Type* type = type_read_by(Value::call(call.function(), path.first(at)), topology);
    if (!part.is_set() && type != nullptr && type->primitive != Primitive::kNone) {
      diags.report(kAbsentPart, call.span(), path[at], path[2].symbol())
          .help("correct the path; indices count from 0");
    }
    whole = part;
  }
}

void check_concat(const Value& call, const Topology& topology, Diagnostics& diags) {
  const std::span<const Value> parts = call.arguments();
  const bool of_text = std::ranges::any_of(parts, &Value::is_scalar);
  for (const Value& part : parts) {
    const Type* type = type_read_by(part, topology);
    if (type == nullptr) continue;
    if (!has_parts(*type) && std::ranges::any_of(parts, &Value::is_list)) {
      report_bad_arguments(call.function(), "strings, or else lists", call.span(), diags);
      return;
    }
    if (has_parts(*type) && of_text) {
      diags.report(kUnfitRead, part.span(), "'concat' takes strings, and", type->name)
          .help("read one part of it, or use 'join'");
    }
  }
}

}  // namespace

void check_normative_nodes(const Topology& topology, Diagnostics& diags) {
  for (const Node* network : topology.nodes_of(types::kNetwork)) check_network(*network, diags);
  check_ports(topology, diags);
}

void check_call_of_1x(const Value& call, const Topology& topology, Diagnostics& diags) {
  const bool joins = call.is_call(calls::kJoin);
  if (call.is_call(calls::kGetProperty)) {
    if (call.arguments().size() > 3) check_parts(call, topology, diags);
  } else if (call.is_call(calls::kConcat)) {
    check_concat(call, topology, diags);
  } else if (joins || call.is_call(calls::kToken)) {
    const Type* type = type_read_by(call.arguments().front(), topology);
    if (type == nullptr || (joins ? is_sequence(*type) : !has_parts(*type))) return;
    report_bad_arguments(call.function(), find_pure_function(call.function())->takes, call.span(),
                         diags);
  }
}

void check_shape_of_read(const Value& value, const PropertyDef& property, const Topology& topology,
                         Diagnostics& diags) {
  const Type* wanted = type_in(&property.schema);
  const Type* given = type_read_by(value, topology);
  const auto is_single = [](const Type* type) {
    return type != nullptr && type->primitive != Primitive::kNone && !has_parts(*type);
  };
  if (wanted == nullptr) return;
  const bool is_unfit = has_parts(*wanted)
                            ? is_single(given) || gives_text(value)
                            : is_single(wanted) && given != nullptr && has_parts(*given);
  if (!is_unfit) return;
  diags
      .report(kUnfitRead, value.span(),
              fmt::format("property '{}' is of type '{}', and", property.name, wanted->name),
              given != nullptr ? given->name : Symbol("string"))
      .help("make the two types agree");
}

}  // namespace mantus::tosca

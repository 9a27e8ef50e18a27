mantus_mappings: 1
description: Networks, ports and firewall rules, as far as CloudFormation and Terraform agree.

settings:
  limits:
    rules_per_group: 60

functions:
  # What layout.cpp asks.
  range_of(network): >-
    has(network.cidr) || has(network.gateway_ip) || has(network.start_ip) ? pin(cidr_of(network))
    : id(network) == 'implied.network' ? '10.128.0.0/17'
    : cidr_subnet('10.128.128.0/17', 7, int(number(split(cidr_of(network), '.')[2])) % 128)
  ports_of(server): ports(server)
  servers_behind(balancer): unique(backends(balancer).map(backend, backend.server))

  seat(n): seats(n)[0]
  vpc_key(network): coalesce(layout(network).vpc.key, 'existing')
  subnet_id(seat): "is_existing(seat.network) ? ref(seat.network) : ref(seat.network, 'subnet', seat.subnet)"
  # Mantus knows one subnet of a network that exists already.
  subnet_ids(n): unique(seats(n).map(each, subnet_id(each)))
  two_subnet_ids(n): >-
    is_existing(seat(n).network) ? [ref(seat(n).network), spare_subnet(seat(n).network)] : subnet_ids(n)
  way_out(seat): >-
    seat.routed
    ? [ref(seat.network, 'routing', seat.subnet), ref(seat.network, seat.public ? 'public_route' : 'private_route')]
    : []
  ways_out(n): seats(n).map(each, way_out(each))
  router_extras(router): router.net_name
  address_of(port): "is_existing(port) ? existing_address(port) : attribute(port, 'ip_address')"
  traffic_of(rule):
    protocol: ${rule.protocol}
    from: "${rule.protocol == 'icmp' ? -1 : coalesce(rule.port, 0)}"
    to: "${rule.protocol == 'icmp' ? -1 : coalesce(rule.last_port, rule.port, 65535)}"
  # ICMP for IPv6 is a protocol of its own, which needs no range of types.
  is_icmpv6(traffic, entry): traffic.protocol == 'icmp' && is_ipv6(entry.cidr)
  is_ipv6(cidr): has(cidr) && is_known(cidr) && cidr_is_ipv6(cidr)
  ipv4_range(cidr): "has(cidr) && !is_ipv6(cidr) ? aligned(cidr) : unset"
  ipv6_range(cidr): "is_ipv6(cidr) ? aligned(cidr) : unset"

rules:
  check_aws_network:
    for: tosca.nodes.network.Network
    let:
      plan: layout(R)
    reads: [R.ip_version]
    ignores:
      gateway_ip: AWS puts a router at the second address of each subnet
      start_ip: AWS takes addresses from the whole of a subnet
      end_ip: AWS takes addresses from the whole of a subnet
      dhcp_enabled: AWS always offers DHCP
      segmentation_id: a VPC has no segments to choose
      network_type: a VPC has no segments to choose
      physical_network: a VPC has no segments to choose
    report:
      - when: R.ip_version == 6 || is_ipv6(range_of(R))
        error: AWS chooses IPv6 ranges itself, so it cannot make network '${R}'
        help: give it an IPv4 range
      - when: R.ip_version != 6 && !is_ipv6(range_of(R)) && !has(plan.vpc)
        at: R.cidr
        error: "'${range_of(R)}' cannot be a subnet on AWS"
        help: give '${R}' an IPv4 range of at least a /28, such as 10.0.0.0/24
      - when: has(plan.vpc) && cidr_prefix(range_of(R)) < 16
        at: R.cidr
        warning: a VPC holds a /16 at most, so '${R}' gets ${plan.vpc.cidr}
      - when: has(plan.overlaps)
        at: R.cidr
        error: networks '${plan.overlaps}' and '${R}' overlap at ${range_of(R)}, and they share a VPC
        help: give them ranges that do not
      - when: has(plan.shortage)
        at: R.cidr
        error: >-
          subnet ${plan.shortage.subnet} of network '${R}' has room for ${plan.shortage.room} addresses,
          and needs ${plan.shortage.needed}
        help: >-
          put the new servers on a second network, which moves nothing; or widen 'cidr', which replaces each server that is
          deployed there (private servers get half of it, and each other subnet an eighth or less)

  check_aws_port:
    for: tosca.nodes.network.Port
    ignores:
      ip_range_start: AWS takes addresses from the whole of a subnet
      ip_range_end: AWS takes addresses from the whole of a subnet
    let:
      place: "size(seats(R)) > 0 ? seat(R) : {}"
      fault: coalesce(place.fault, '')
    report:
      - when: size(R.floatable<>) > 1
        error: AWS gives a port one public address, and '${R}' has several
      - when: R.floatable<> && !coalesce(place.routed, true) && !is_existing(place.network)
        error: "'${R}' has a floating IP, and its network '${place.network}' has no router"
        help: join the network to a router with a mantus.nodes.RouterInterface
      - when: fault == 'outside'
        at: R.ip_address
        error: ${R.ip_address} lies outside network '${place.network}'
      - when: fault == 'reserved'
        at: R.ip_address
        error: AWS keeps ${R.ip_address} for itself
        help: it keeps the first four addresses and the last of each subnet, and this one is ${place.cidr}
      - when: fault == 'displaces'
        at: R.ip_address
        warning: >-
          ${R.ip_address} makes ${place.cidr} a ${place.public ? 'public' : 'private'} subnet in zone ${place.zone.key},
          so other ports of '${place.network}' move out of it
        help: that replaces their servers if they are deployed; an address in its own part of the range moves nothing
      - when: fault == 'mixed'
        at: R.ip_address
        error: >-
          ${R.ip_address} shares the subnet ${place.cidr} with an address that differs from it in zone, or in
          having a floating IP
        help: a subnet has one zone and one way out, and is a /28 at least; move one of them 16 addresses on

  # The gateways belong to the VPC and to each network, since that is where AWS attaches them.
  router:
    for: mantus.nodes.Router
    reads: [R.external_network_name, router_extras(R)]

  existing_router:
    for: mantus.nodes.Router
    existing: true
    report:
      - error: AWS has no router that '${R}' could stand for
        help: mark its networks as existing, and take the router out

  router_interface:
    for: mantus.nodes.RouterInterface
    report:
      - when: is_existing(R.routable[])
        warning: "'${R.routable[]}' exists already, so Mantus leaves its routes as they are"

  check_aws_firewall_rule:
    for: mantus.nodes.FirewallRule
    reads: [R.protocol, R.port, R.last_port, R.cidr]
    report:
      - for_each: [end, "R.protects[] + R.source[]"]
        when: "!is_existing(end) && size(seats(end)) == 0 && !(end is tosca.nodes.LoadBalancer)"
        error: firewall rule '${R}' names '${end}', which is no server, load balancer or managed database
        help: name the server that it runs on
      - for_each: [source, unreachable_sources(R)]
        error: nothing leads from '${source}' to '${R.protects[]}', which are in different VPCs
        help: give their networks ranges in one /16, or join them to one router

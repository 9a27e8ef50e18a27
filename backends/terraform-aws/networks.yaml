mantus_mappings: 1
description: Networks and their ways out, ports, floating IPs and firewall rules.

settings:
  providers:
    aws: { source: hashicorp/aws, version: "~> 6.0" }
  unrepeatable:
    aws_vpc_security_group_ingress_rule:
      [security_group_id, ip_protocol, from_port, to_port, cidr_ipv4, cidr_ipv6, referenced_security_group_id]

functions:
  zone_name(zone): "has(zone.name) ? zone.name : attr(shared('zones'), 'names', zone.index)"
  seat_zone(seat): >-
    attr(is_existing(seat.network) ? ref(seat.network, 'found') : subnet_id(seat), 'availability_zone')
  vpc_id(network): >-
    is_existing(network) ? attr(ref(network, 'found'), 'vpc_id') : shared('vpc', layout(network).vpc)
  spare_subnet(network): parameter('second_subnet', network)
  interface_of(port): coalesce(ref(port), attr(port.binding[], 'primary_network_interface_id'))
  association(allocation, port):
    allocation_id: ${allocation}
    network_interface_id: ${interface_of(port)}
  security_group(machine, home):
    name_prefix: ${slug(id(machine), 60)}-
    description: Who may reach ${slug(id(machine), 200)}
    vpc_id: ${vpc_id(home.network)}
    tags: ${ec2_tags(machine, name(machine))}
  # The provider deletes the rule that AWS gives a new group.
  egress_rule(machine, home):
    security_group_id: ${ref(machine, 'firewall', home.key)}
    ip_protocol: "-1"
    cidr_ipv4: 0.0.0.0/0
    description: Everything may leave
    tags: ${ec2_tags(machine)}

parameters:
  second_subnet:
    description: The id of a subnet like ${name(key)}, which exists already, but in another zone.

shared:
  provider:
    always: true
    type: provider.aws
    properties:
      region: ${placement().region}
  zones:
    type: data.aws_availability_zones
    properties:
      filter: { name: opt-in-status, values: [opt-in-not-required] }
  vpc:
    type: aws_vpc
    properties:
      cidr_block: ${key.cidr}
      enable_dns_hostnames: true
  internet_gateway:
    type: aws_internet_gateway
    properties:
      vpc_id: ${shared('vpc', key)}
  peering:
    type: aws_vpc_peering_connection
    properties:
      vpc_id: ${shared('vpc', key.from)}
      peer_vpc_id: ${shared('vpc', key.to)}
      auto_accept: true

rules:
  network:
    for: tosca.nodes.network.Network
    let:
      plan: layout(R)
      title: coalesce(R.network_name, name(R))
    resources:
      main:
        value: ${ref(R, 'subnet', plan.subnets[0].key)}
      subnet:
        for_each: [subnet, plan.subnets]
        type: aws_subnet
        properties:
          vpc_id: ${vpc_id(R)}
          cidr_block: ${subnet.cidr}
          availability_zone: ${zone_name(subnet.zone)}
          tags: ${ec2_tags(R, title + '.' + subnet.key)}
          # Unplaced servers live in the first two zones. Neither a zone that opens later and shifts
          # the list, nor a policy that names one for another server, may replace them.
          lifecycle:
            $if: subnet.zone.index < 2
            ignore_changes: ["${raw('availability_zone')}"]
            postcondition:
              $if: has(subnet.zone.name)
              condition: ${fn('contains', [subnet.zone.name], raw('self.availability_zone'))}
              error_message: >-
                A placement policy asks for ${subnet.zone.name}, and this subnet lies elsewhere.
                Move it with -replace, which replaces all that is in it.
      routes:
        for_each: [table, plan.tables]
        type: aws_route_table
        properties:
          vpc_id: ${vpc_id(R)}
          tags: ${ec2_tags(R, title + '.' + table)}
      routing:
        for_each: [subnet, "size(plan.tables) > 0 ? plan.subnets : []"]
        type: aws_route_table_association
        properties:
          subnet_id: ${ref(R, 'subnet', subnet.key)}
          route_table_id: ${ref(R, 'routes', subnet.table)}
      public_route:
        when: "'public' in plan.tables"
        type: aws_route
        properties:
          route_table_id: ${ref(R, 'routes', 'public')}
          destination_cidr_block: 0.0.0.0/0
          gateway_id: ${shared('internet_gateway', plan.vpc)}
      nat_address:
        when: has(plan.nat)
        type: aws_eip
        properties:
          domain: vpc
          tags: ${ec2_tags(R, title + '.nat')}
      nat:
        when: has(plan.nat)
        type: aws_nat_gateway
        properties:
          allocation_id: ${ref(R, 'nat_address')}
          subnet_id: ${ref(R, 'subnet', plan.nat)}
          tags: ${ec2_tags(R, title + '.nat')}
        depends_on: ["${ref(R, 'public_route')}", "${ref(R, 'routing', plan.nat)}"]
      private_route:
        when: has(plan.nat) || plan.is_open
        type: aws_route
        properties:
          route_table_id: ${ref(R, 'routes', 'private')}
          destination_cidr_block: 0.0.0.0/0
          nat_gateway_id: ${ref(R, 'nat')}
          gateway_id: "${plan.is_open ? shared('internet_gateway', plan.vpc) : unset}"
      visitor_route:
        for_each: [visitor, plan.visitors]
        key: ${slug(visitor, 40)}
        type: aws_route
        properties:
          route_table_id: ${ref(R, 'routes', 'private')}
          destination_cidr_block: ${visitor}
          gateway_id: ${shared('internet_gateway', plan.vpc)}
      peer_route:
        for_each: [route, plan.peer_routes]
        type: aws_route
        properties:
          route_table_id: ${ref(R, 'routes', route.table)}
          destination_cidr_block: ${route.cidr}
          vpc_peering_connection_id: ${shared('peering', route.peering)}

  existing_network:
    for: tosca.nodes.network.Network
    existing: true
    resources:
      main:
        value: ${ref(R, 'found')}
      found:
        type: data.aws_subnet
        properties:
          id: ${existing(R)}
          tags: { $if: "!has(existing(R))", Name: "${R.network_name}" }

  # An instance brings its only interface along, unless the address is needed before the launch.
  # A fixed address is written out, so that its readers stay as they are when its server is replaced.
  port:
    for: tosca.nodes.network.Port
    let:
      server: R.binding[]
    reads: ["R.link[]"]
    resources:
      main:
        when: has_own_interfaces(server)
        type: aws_network_interface
        properties:
          subnet_id: ${subnet_id(seat(R))}
          private_ips: ["${R.ip_address}"]
          security_groups: ["${ref(server, 'firewall', seat(R).firewall)}"]
          tags: ${ec2_tags(R, name(R))}
    attributes:
      ip_address: >-
        ${has(R.ip_address) ? R.ip_address
        : has(scaling(server)) ? unset : attr(has_own_interfaces(server) ? R : server, 'private_ip')}

  floating_ip:
    for: mantus.nodes.FloatingIP
    reads: [R.net_name]
    resources:
      main:
        type: aws_eip
        properties:
          domain: vpc
          tags: ${ec2_tags(R, name(R))}
      association:
        type: aws_eip_association
        properties: ${association(ref(R), R.floatable[])}
        depends_on: ${ways_out(R.floatable[])}
    attributes:
      address: ${attr(R, 'public_ip')}

  existing_floating_ip:
    for: mantus.nodes.FloatingIP
    existing: true
    resources:
      association:
        type: aws_eip_association
        properties: ${association(existing(R), R.floatable[])}
        depends_on: ${ways_out(R.floatable[])}
    attributes:
      address: ${attr(found('aws_eip', 'id', R), 'public_ip')}

  # Each entry is a resource of its own, so that two groups may admit each other.
  firewall_rule:
    for: mantus.nodes.FirewallRule
    let:
      traffic: traffic_of(R)
    resources:
      main:
        for_each: [entry, permissions(R)]
        key: ${entry.key}
        type: aws_vpc_security_group_ingress_rule
        properties:
          security_group_id: ${ref(R.protects[], 'firewall', entry.firewall)}
          ip_protocol: "${is_icmpv6(traffic, entry) ? 'icmpv6' : traffic.protocol}"
          from_port: "${is_icmpv6(traffic, entry) ? unset : traffic.from}"
          to_port: "${is_icmpv6(traffic, entry) ? unset : traffic.to}"
          cidr_ipv4: ${ipv4_range(entry.cidr)}
          cidr_ipv6: ${ipv6_range(entry.cidr)}
          referenced_security_group_id: ${ref(entry.source, 'firewall', entry.source_firewall)}
          description: "${has(entry.cidr) ? slug(name(R), 200) : unset}"
          tags: ${ec2_tags(R)}

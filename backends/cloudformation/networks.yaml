mantus_mappings: 1
description: Networks and their ways out, ports, floating IPs and firewall rules.

settings:
  unrepeatable:
    AWS::EC2::SecurityGroupIngress: [GroupId, IpProtocol, FromPort, ToPort, CidrIp, CidrIpv6, SourceSecurityGroupId]

functions:
  zone_name(zone): >-
    has(zone.name) ? parameter('zone', zone) : fn('Fn::Select', zone.index, fn('Fn::GetAZs', ''))
  seat_zone(seat): "is_existing(seat.network) ? existing_zone(seat.network) : zone_name(seat.zone)"
  vpc_id(network): "is_existing(network) ? fact(network, 'vpc_id') : shared('vpc', layout(network).vpc)"
  spare_subnet(network): fact(network, 'second_subnet_id')
  association(allocation, port):
    AllocationId: ${allocation}
    NetworkInterfaceId: ${ref(port)}
    InstanceId: "${has(ref(port)) ? unset : ref(port.binding[])}"
  security_group(machine, home):
    GroupDescription: Who may reach ${slug(id(machine), 200)}
    VpcId: ${vpc_id(home.network)}
    SecurityGroupEgress:
      - { IpProtocol: "-1", CidrIp: 0.0.0.0/0, Description: Everything may leave }
    Tags: ${tagged(machine, name(machine))}

parameters:
  zone:
    description: The zone that a placement policy names.
    default: ${key.name}

shared:
  vpc:
    type: AWS::EC2::VPC
    properties:
      CidrBlock: ${key.cidr}
      EnableDnsHostnames: true
      Tags: "${tag_list({Name: pseudo('StackName')})}"
  internet_gateway:
    type: AWS::EC2::InternetGateway
    properties:
      Tags: "${tag_list({Name: pseudo('StackName')})}"
  internet_access:
    type: AWS::EC2::VPCGatewayAttachment
    properties:
      VpcId: ${shared('vpc', key)}
      InternetGatewayId: ${shared('internet_gateway', key)}
  peering:
    type: AWS::EC2::VPCPeeringConnection
    properties:
      VpcId: ${shared('vpc', key.from)}
      PeerVpcId: ${shared('vpc', key.to)}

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
        type: AWS::EC2::Subnet
        for_each: [subnet, plan.subnets]
        properties:
          VpcId: ${vpc_id(R)}
          CidrBlock: ${subnet.cidr}
          AvailabilityZone: ${zone_name(subnet.zone)}
          Tags: ${tagged(R, title + '.' + subnet.key)}
      routes:
        type: AWS::EC2::RouteTable
        for_each: [table, plan.tables]
        properties:
          VpcId: ${vpc_id(R)}
          Tags: ${tagged(R, title + '.' + table)}
      routing:
        type: AWS::EC2::SubnetRouteTableAssociation
        for_each: [subnet, "size(plan.tables) > 0 ? plan.subnets : []"]
        properties:
          SubnetId: ${ref(R, 'subnet', subnet.key)}
          RouteTableId: ${ref(R, 'routes', subnet.table)}
      public_route:
        type: AWS::EC2::Route
        when: "'public' in plan.tables"
        properties:
          RouteTableId: ${ref(R, 'routes', 'public')}
          DestinationCidrBlock: 0.0.0.0/0
          GatewayId: ${shared('internet_gateway', plan.vpc)}
        depends_on: ${shared('internet_access', plan.vpc)}
      nat_address:
        type: AWS::EC2::EIP
        when: has(plan.nat)
        properties:
          Domain: vpc
          Tags: ${tagged(R, title + '.nat')}
        depends_on: ${shared('internet_access', plan.vpc)}
      nat:
        type: AWS::EC2::NatGateway
        when: has(plan.nat)
        properties:
          AllocationId: ${attr(ref(R, 'nat_address'), 'AllocationId')}
          SubnetId: ${ref(R, 'subnet', plan.nat)}
          Tags: ${tagged(R, title + '.nat')}
        depends_on: ["${ref(R, 'public_route')}", "${ref(R, 'routing', plan.nat)}"]
      private_route:
        type: AWS::EC2::Route
        when: has(plan.nat) || plan.is_open
        properties:
          RouteTableId: ${ref(R, 'routes', 'private')}
          DestinationCidrBlock: 0.0.0.0/0
          NatGatewayId: ${ref(R, 'nat')}
          GatewayId: "${plan.is_open ? shared('internet_gateway', plan.vpc) : unset}"
        depends_on: "${plan.is_open ? shared('internet_access', plan.vpc) : unset}"
      visitor_route:
        type: AWS::EC2::Route
        for_each: [visitor, plan.visitors]
        key: ${slug(visitor, 40)}
        properties:
          RouteTableId: ${ref(R, 'routes', 'private')}
          DestinationCidrBlock: ${visitor}
          GatewayId: ${shared('internet_gateway', plan.vpc)}
        depends_on: ${shared('internet_access', plan.vpc)}
      peer_route:
        type: AWS::EC2::Route
        for_each: [route, plan.peer_routes]
        properties:
          RouteTableId: ${ref(R, 'routes', route.table)}
          DestinationCidrBlock: ${route.cidr}
          VpcPeeringConnectionId: ${shared('peering', route.peering)}

  existing_network:
    for: tosca.nodes.network.Network
    existing: true
    resources:
      main:
        value: "${has(existing(R)) ? existing(R) : fact(R, 'subnet_id')}"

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
        type: AWS::EC2::NetworkInterface
        properties:
          SubnetId: ${subnet_id(seat(R))}
          PrivateIpAddress: ${R.ip_address}
          GroupSet: ["${ref(server, 'firewall', seat(R).firewall)}"]
          Tags: ${tagged(R, name(R))}
    attributes:
      ip_address: >-
        ${has(R.ip_address) ? R.ip_address : has_own_interfaces(server) ? attr(R, 'PrimaryPrivateIpAddress')
        : has(scaling(server)) ? unset : attr(server, 'PrivateIp')}

  floating_ip:
    for: mantus.nodes.FloatingIP
    reads: [R.net_name]
    resources:
      main:
        type: AWS::EC2::EIP
        properties:
          Domain: vpc
          Tags: ${tagged(R, name(R))}
      association:
        type: AWS::EC2::EIPAssociation
        properties: ${association(attr(R, 'AllocationId'), R.floatable[])}
        depends_on: ${ways_out(R.floatable[])}
    attributes:
      address: ${ref(R)}

  existing_floating_ip:
    for: mantus.nodes.FloatingIP
    existing: true
    resources:
      association:
        type: AWS::EC2::EIPAssociation
        properties: ${association(existing(R), R.floatable[])}
        depends_on: ${ways_out(R.floatable[])}
    attributes:
      address: ${existing_address(R)}

  # Each entry is a resource of its own, so that two groups may admit each other.
  firewall_rule:
    for: mantus.nodes.FirewallRule
    let:
      traffic: traffic_of(R)
    resources:
      main:
        for_each: [entry, permissions(R)]
        key: ${entry.key}
        type: AWS::EC2::SecurityGroupIngress
        properties:
          GroupId: ${ref(R.protects[], 'firewall', entry.firewall)}
          IpProtocol: "${is_icmpv6(traffic, entry) ? 'icmpv6' : traffic.protocol}"
          FromPort: "${is_icmpv6(traffic, entry) ? unset : traffic.from}"
          ToPort: "${is_icmpv6(traffic, entry) ? unset : traffic.to}"
          CidrIp: ${ipv4_range(entry.cidr)}
          CidrIpv6: ${ipv6_range(entry.cidr)}
          SourceSecurityGroupId: ${ref(entry.source, 'firewall', entry.source_firewall)}
          Description: ${slug(name(R), 200)}

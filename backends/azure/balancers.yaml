mantus_mappings: 1
description: Public load balancers, which pass TCP or UDP through.

shared:
  # An interface may be behind only one public load balancer of Azure's. So a virtual network has
  # one, and each load balancer of the template is a front end of it.
  azure.balancer:
    type: azurerm_lb
    properties:
      name: ${cloud_name(key.key)}
      resource_group_name: ${group_name()}
      location: ${location()}
      sku: Standard
      frontend_ip_configuration:
        - $each: [balancer, "nodes(tosca.nodes.LoadBalancer).filter(b, !is_existing(b) && reach_of(b) == key.key)"]
          name: ${front_of(balancer)}
          public_ip_address_id: ${ref(balancer, 'address')}

functions:
  reach_of(balancer): reach_from(ports(servers_behind(balancer)[0])[0].link[])
  reach_from(network): "is_existing(network) ? 'fronts.' + id(network) : 'fronts'"
  front_of(balancer): unique_slug(id(balancer), 63)
  rival(balancer, server): >-
    balancers_of(server).filter(b, balanced_protocol(b) == balanced_protocol(balancer)
    && string(backends(b)[0].port) == string(backends(balancer)[0].port))[0]
  balanced_protocol(balancer): "lower(balancer.client.protocol) == 'udp' ? 'Udp' : 'Tcp'"

rules:
  load_balancer:
    for: tosca.nodes.LoadBalancer
    when: size(backends(R)) > 0
    let:
      served: unique(backends(R).map(b, b.port))
      host: "shared('azure.balancer', {key: reach_of(R)})"
    report:
      - when: size(served) > 1
        error: the servers of load balancer '${R}' listen on different ports, and Azure takes one
      - for_each: [server, servers_behind(R)]
        when: rival(R, server) != R
        error: >-
          '${R}' and '${rival(R, server)}' both lead to port ${served[0]} of '${server}', and Azure allows one
        help: let the server listen on a port for each
    resources:
      address:
        type: azurerm_public_ip
        properties: ${public_ip(id(R) + '.address', R)}
        options: ${released_first()}
      pool:
        type: azurerm_lb_backend_address_pool
        properties:
          name: ${front_of(R)}
          loadbalancer_id: ${host}
      # Nothing can probe a UDP port.
      health:
        when: balanced_protocol(R) == 'Tcp'
        type: azurerm_lb_probe
        properties:
          name: ${front_of(R)}
          loadbalancer_id: ${host}
          protocol: Tcp
          port: ${served[0]}
      main:
        type: azurerm_lb_rule
        properties:
          name: ${front_of(R)}
          loadbalancer_id: ${host}
          frontend_ip_configuration_name: ${front_of(R)}
          protocol: ${balanced_protocol(R)}
          frontend_port: ${listener_port(R)}
          backend_port: ${served[0]}
          backend_address_pool_ids: ["${ref(R, 'pool')}"]
          probe_id: ${ref(R, 'health')}
          load_distribution: "${keeps_clients(R) ? 'SourceIP' : unset}"
          # The only way out is a router's.
          disable_outbound_snat: true
      member:
        for_each: [server, "servers_behind(R).filter(s, !is_group(s))"]
        type: azurerm_network_interface_backend_address_pool_association
        properties:
          network_interface_id: ${ref(ports(server)[0])}
          ip_configuration_name: primary
          backend_address_pool_id: ${ref(R, 'pool')}
    attributes:
      client.ip_address: ${attr(ref(R, 'address'), 'ip_address')}

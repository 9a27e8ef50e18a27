tosca_definitions_version: tosca_simple_yaml_1_3
description: HAProxy on a server, passing TCP connections on to each application.

topology_template:
  inputs:
    algorithm:
      type: string
      default: round_robin
      constraints: [{ valid_values: [round_robin, least_connections, source_ip] }]

  substitution_mappings:
    node_type: mantus.nodes.Balancer
    properties:
      port: [haproxy, client, port]
    attributes:
      address: [server, public_address]
    capabilities:
      client: [haproxy, client]
    requirements:
      application: [haproxy, application]

  node_templates:
    server:
      type: tosca.nodes.Compute
      capabilities:
        host:
          properties: { num_cpus: 2, mem_size: 2 GB }
        os:
          properties: { type: linux, distribution: ubuntu, version: "24.04" }
    haproxy:
      type: mantus.nodes.Proxy
      requirements:
        - host: server
        - application:
            relationship:
              type: tosca.relationships.RoutesTo
              interfaces:
                Configure:
                  operations:
                    add_target:
                      implementation: add-member.sh
                      inputs:
                        ADDRESS: { get_attribute: [SELF, CAPABILITY, ip_address] }
                        PORT: { get_property: [SELF, CAPABILITY, port] }
      interfaces:
        Standard:
          operations:
            create:
              implementation: install-haproxy.sh
              inputs:
                PORT: { get_property: [SELF, client, port] }
                ALGORITHM: { get_input: algorithm }

tosca_definitions_version: tosca_simple_yaml_1_3
description: The cloud's own load balancer.

metadata:
  mantus.when: R.managed && !(target.name in ['edmm', 'occi'])

topology_template:
  inputs:
    algorithm: { type: string, required: false }

  substitution_mappings:
    node_type: mantus.nodes.Balancer
    properties:
      port: [service, client, port]
    attributes:
      address: [address]
    capabilities:
      client: [service, client]
    requirements:
      application: [service, application]

  node_templates:
    service:
      type: tosca.nodes.LoadBalancer
      properties: { algorithm: { get_input: algorithm } }

  outputs:
    address:
      value: { get_attribute: [service, client, ip_address] }

tosca_definitions_version: tosca_simple_yaml_1_3
description: Servers that differ in who may reach them, and in whether they can reach out.

node_types:
  tiers.Service:
    derived_from: tosca.nodes.SoftwareComponent
    capabilities:
      api: tosca.capabilities.Endpoint
    requirements:
      - peer:
          capability: tosca.capabilities.Endpoint
          relationship: tosca.relationships.ConnectsTo
          occurrences: [0, UNBOUNDED]

topology_template:
  node_templates:
    front: { type: tosca.nodes.network.Network, properties: { cidr: 10.1.0.0/24 } }
    back: { type: tosca.nodes.network.Network, properties: { cidr: 10.1.1.0/24 } }
    gateway: { type: mantus.nodes.Router }
    leg:
      type: mantus.nodes.RouterInterface
      requirements: [{ routable: front }, { router: gateway }]

    web: { type: tosca.nodes.Compute }
    quiet: { type: tosca.nodes.Compute }
    app:
      type: tosca.nodes.Compute
      requirements: [{ local_storage: cache }]
    app_front:
      type: tosca.nodes.network.Port
      requirements: [{ binding: app }, { link: front }]
    app_back:
      type: tosca.nodes.network.Port
      properties: { order: 1 }
      requirements: [{ binding: app }, { link: back }]
    vault:
      type: tosca.nodes.Compute
      requirements: [{ local_storage: records }, { local_storage: journal }]
    vault_back:
      type: tosca.nodes.network.Port
      requirements: [{ binding: vault }, { link: back }]

    cache: { type: tosca.nodes.Storage.BlockStorage, properties: { size: 16 GiB } }
    records: { type: tosca.nodes.Storage.BlockStorage, properties: { size: 100 GB } }
    journal: { type: tosca.nodes.Storage.BlockStorage, properties: { size: 32 GiB } }

    # Each admits the other.
    site:
      type: tiers.Service
      capabilities: { api: { properties: { port: 8443 } } }
      requirements: [{ host: web }]
    logic:
      type: tiers.Service
      capabilities: { api: { properties: { port: 9000 } } }
      requirements: [{ host: app }, { peer: { node: site, capability: api } }]
    calls:
      type: mantus.nodes.FirewallRule
      properties: { port: 9000 }
      requirements: [{ protects: app }, { source: web }, { source: quiet }]

    https:
      type: mantus.nodes.FirewallRule
      properties: { port: 443, cidr: 0.0.0.0/0 }
      requirements: [{ protects: web }]
    media:
      type: mantus.nodes.FirewallRule
      properties: { protocol: udp, port: 5000, last_port: 5100, cidr: 203.0.113.0/24 }
      requirements: [{ protects: web }]
    ping:
      type: mantus.nodes.FirewallRule
      properties: { protocol: icmp, cidr: 10.1.0.0/24 }
      requirements: [{ protects: app }]
    trusted:
      type: mantus.nodes.FirewallRule
      requirements: [{ protects: vault }, { source: app }]

  outputs:
    address: { value: { get_attribute: [web, public_address] } }

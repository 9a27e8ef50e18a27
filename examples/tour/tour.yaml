tosca_definitions_version: tosca_simple_yaml_1_3
description: Every type for machines, once. It builds for each of the six cloud targets.

node_types:
  tour.Site:
    derived_from: tosca.nodes.SoftwareComponent
    capabilities:
      http: tosca.capabilities.Endpoint
    requirements:
      - database:
          capability: tosca.capabilities.Endpoint.Database
          relationship: tosca.relationships.ConnectsTo

topology_template:
  inputs:
    office:
      description: The address range that may log in to the bastion.
      type: string
      default: 203.0.113.0/24
      constraints: [{ pattern: "[0-9.]+/[0-9]+" }]
    greeting:
      type: string
      default: Welcome
      constraints: [{ max_length: 80 }]
    public_key:
      description: An OpenSSH public key.
      type: string
    db_password:
      type: string
      metadata: { sensitive: "true" }

  node_templates:
    # A network with a way out.
    front:
      type: tosca.nodes.network.Network
      properties: { cidr: 10.10.0.0/20 }
    gateway:
      type: mantus.nodes.Router
    front_leg:
      type: mantus.nodes.RouterInterface
      requirements:
        - routable: front
        - router: gateway

    # One server, with its port, address, key, firewall rule and volume spelt out.
    bastion:
      type: tosca.nodes.Compute
      metadata: { team: operations }
      capabilities:
        host:
          properties: { num_cpus: 1, mem_size: 2 GB, disk_size: 16 GB }
        os:
          properties: { type: linux, distribution: debian, version: "12" }
      requirements:
        - local_storage:
            node: audit_logs
            relationship:
              type: tosca.relationships.AttachesTo
              properties: { location: /var/log/audit }
    bastion_port:
      type: tosca.nodes.network.Port
      requirements:
        - binding: bastion
        - link: front
    bastion_address:
      type: mantus.nodes.FloatingIP
      requirements:
        - floatable: bastion_port
    office_ssh:
      type: mantus.nodes.FirewallRule
      properties: { port: 22, cidr: { get_input: office } }
      requirements:
        - protects: bastion
    admin_key:
      type: mantus.nodes.KeyPair
      properties: { public_key: { get_input: public_key } }
      requirements:
        - authorizes: bastion
        - authorizes: workers
    audit_logs:
      type: tosca.nodes.Storage.BlockStorage
      properties: { name: audit-logs, size: 20 GB }

    # Two like servers, which only the bastion may log in to.
    workers:
      type: tosca.nodes.Compute
      capabilities:
        scalable:
          properties: { min_instances: 2, max_instances: 2 }
    bastion_ssh:
      type: mantus.nodes.FirewallRule
      properties: { port: 22 }
      requirements:
        - protects: workers
        - source: bastion

    # A site that scales behind a load balancer. Its ports and firewall rules are implied.
    web:
      type: mantus.nodes.ServerGroup
      properties: { min_servers: 2, max_servers: 6, target_cpu: 50 }
      capabilities:
        host:
          properties: { num_cpus: 2, mem_size: 4 GB }
    site:
      type: tour.Site
      capabilities:
        http:
          properties: { port: 80, protocol: http }
      requirements:
        - host: web
        - database: orders
      interfaces:
        Standard:
          operations:
            create:
              implementation: serve.sh
              inputs:
                GREETING: { get_input: greeting }
                DB_HOST: { get_attribute: [orders, address] }
    entrance:
      type: mantus.nodes.Balancer
      requirements:
        - application: { node: site, capability: http }
    orders:
      type: mantus.nodes.SqlDatabase
      properties: { password: { get_input: db_password } }
    pictures:
      type: tosca.nodes.Storage.ObjectStorage
      properties: { name: tour-pictures }

    # What only one target has.
    alerts:
      type: mantus.nodes.Native
      properties:
        target: cloudformation
        type: AWS::SNS::Topic
        properties: { DisplayName: Alerts }

  policies:
    - spread:
        type: mantus.policies.Placement
        targets: [workers]
        properties: { affinity: apart }
    - config_drive:
        type: mantus.policies.Override
        targets: [bastion]
        properties:
          target: hot
          properties: { config_drive: true }

  outputs:
    url:
      value: { concat: ["http://", { get_attribute: [entrance, address] }] }
    bastion_address:
      description: Where to log in.
      value: { get_attribute: [bastion, public_address] }

tosca_definitions_version: tosca_simple_yaml_1_3
description: Servers that the cloud adds and removes by their CPU load.

metadata:
  mantus.when: "!(target.name in ['terraform-openstack', 'compose', 'edmm', 'occi'])"

topology_template:
  inputs:
    min_servers: { type: integer }
    max_servers: { type: integer }
    target_cpu: { type: integer }

  substitution_mappings:
    node_type: mantus.nodes.ServerGroup
    attributes:
      private_address: [server, private_address]
      public_address: [server, public_address]
    capabilities:
      host: [server, host]
      os: [server, os]
      endpoint: [server, endpoint]
      binding: [server, binding]
    requirements:
      local_storage: [server, local_storage]
    interfaces:
      Standard: [server, Standard]

  node_templates:
    server:
      type: tosca.nodes.Compute
      capabilities:
        scalable:
          properties:
            min_instances: { get_input: min_servers }
            max_instances: { get_input: max_servers }
            default_instances: { get_input: min_servers }

  policies:
    - scaling:
        type: mantus.policies.CpuScaling
        targets: [server]
        properties: { target_cpu: { get_input: target_cpu } }

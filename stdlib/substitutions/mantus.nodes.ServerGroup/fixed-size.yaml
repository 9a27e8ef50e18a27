tosca_definitions_version: tosca_simple_yaml_1_3
description: The least number of servers, for a target that cannot scale them.

topology_template:
  inputs:
    min_servers: { type: integer }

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
            max_instances: { get_input: min_servers }

tosca_definitions_version: tosca_simple_yaml_1_3
description: MySQL from Ubuntu's packages, with its data on a volume that outlives the server.

topology_template:
  inputs:
    name: { type: string }
    user: { type: string }
    password: { type: string, metadata: { sensitive: "true" } }
    size: { type: scalar-unit.size }
    num_cpus: { type: integer }
    mem_size: { type: scalar-unit.size }

  substitution_mappings:
    node_type: mantus.nodes.SqlDatabase
    substitution_filter:
      properties:
        - engine: { equal: mysql }
    properties:
      port: [mysql, sql, port]
    attributes:
      address: [address]
    capabilities:
      database_endpoint: [mysql, sql]
    requirements:
      network: [port, link]

  node_templates:
    server:
      type: tosca.nodes.Compute
      capabilities:
        host:
          properties: { num_cpus: { get_input: num_cpus }, mem_size: { get_input: mem_size } }
        os:
          properties: { type: linux, distribution: ubuntu, version: "24.04" }
      requirements:
        - local_storage:
            node: data
            relationship:
              type: tosca.relationships.AttachesTo
              properties: { location: /var/lib/mysql }
    data:
      type: tosca.nodes.Storage.BlockStorage
      properties: { name: { get_input: name }, size: { get_input: size } }
    port:
      type: tosca.nodes.network.Port
      metadata:
        mantus.when: R.network[]
      requirements:
        - binding: server
    mysql:
      type: mantus.nodes.SqlServer
      capabilities:
        sql:
          properties: { port: 3306 }
      requirements:
        - host: server
      interfaces:
        Standard:
          operations:
            create:
              implementation: install-mysql.sh
              inputs:
                DB_NAME: { get_input: name }
                DB_USER: { get_input: user }
                DB_PASSWORD: { get_input: password }
                DB_PORT: { get_property: [SELF, sql, port] }

  outputs:
    address:
      value: { get_attribute: [server, private_address] }

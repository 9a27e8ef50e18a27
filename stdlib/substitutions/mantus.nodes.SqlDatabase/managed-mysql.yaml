tosca_definitions_version: tosca_simple_yaml_1_3
description: The cloud's own MySQL service.

metadata:
  mantus.when: R.managed && R.engine == 'mysql' && target.provider in ['aws', 'google', 'azure']
  mantus.priority: "10"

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
    properties:
      port: [service, sql, port]
    attributes:
      address: [address]
    capabilities:
      database_endpoint: [service, sql]
    requirements:
      network: [service, network]

  node_templates:
    service:
      type: mantus.nodes.ManagedSql
      properties:
        engine: mysql
        name: { get_input: name }
        user: { get_input: user }
        password: { get_input: password }
        size: { get_input: size }
        num_cpus: { get_input: num_cpus }
        mem_size: { get_input: mem_size }
      capabilities:
        sql:
          properties: { port: 3306 }

  outputs:
    address:
      value: { get_attribute: [service, address] }

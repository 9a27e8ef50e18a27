tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  Server:
    derived_from: tosca.nodes.Compute
    properties:
      name: { type: string, default: one }
      port: { type: integer, required: false }

tosca_definitions_version: tosca_simple_yaml_1_3
description: Two containers with one port on different servers, and a job that reads the disk of one.
topology_template:
  node_templates:
    left: { type: tosca.nodes.Compute }
    right: { type: tosca.nodes.Compute }
    wiki:
      type: mantus.nodes.Container
      properties: { image: example.org/wiki:1, kind: stateful }
      capabilities:
        public_endpoint: { properties: { port: 80 } }
      requirements:
        - host: left
        - volume: { node: pages, relationship: { properties: { location: /pages } } }
    blog:
      type: mantus.nodes.Container
      properties: { image: example.org/blog:1 }
      capabilities:
        public_endpoint: { properties: { port: 80 } }
      requirements:
        - host: right
    backup:
      type: mantus.nodes.Container
      properties: { image: example.org/backup:1, kind: job }
      requirements:
        - host: left
        - volume: { node: pages, relationship: { properties: { location: /in, read_only: true } } }
    pages: { type: tosca.nodes.BlockStorage, properties: { size: 1 GiB } }

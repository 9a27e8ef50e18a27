aspects: [nested-stacks]

cases:
  a server keeps the stack that it names:
    template:
      node_templates:
        web: { type: tosca.nodes.Compute }
        old: { type: tosca.nodes.Compute, metadata: { mantus.stack: "false" } }
    expect:
      - metadata(node('web'))['mantus.stack'] == 'true'
      - metadata(node('old'))['mantus.stack'] == 'false'

  the server that reads all others stays at the top:
    aspects: [nested-stacks, monitoring]
    template: fleet.yaml
    expect:
      - metadata(node('monitoring.server'))['mantus.stack'] == 'false'

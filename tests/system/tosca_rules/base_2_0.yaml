tosca_definitions_version: tosca_2_0
data_types:
  Port: { derived_from: integer, validation: { $greater_than: [$value, 0] } }
  Pair: { properties: { low: { type: integer }, high: { type: integer, default: 9 } } }
  Size: { derived_from: scalar, data_type: integer, units: { B: 1, kB: 1000 } }
  Time: { derived_from: scalar, units: { s: 1, h: 3600 } }
artifact_types:
  Script: {}
  Image: { properties: { format: { type: string } } }
capability_types:
  Host:
    properties: { cpus: { type: integer, default: 4 }, label: { type: string, default: any } }
    attributes: { load: { type: float } }
  BigHost: { derived_from: Host }
  Feed: {}
interface_types:
  Life:
    operations:
      start: { inputs: { speed: { type: integer, default: 1 } }, outputs: { pid: { type: integer } } }
      stop: {}
    notifications: { down: { inputs: { delay: { type: integer, default: 1 } } } }
  LongLife: { derived_from: Life }
  Care: { operations: { mend: {} } }
relationship_types:
  On:
    properties: { weight: { type: integer, default: 1 } }
    attributes: { state: { type: string } }
    interfaces: { life: { type: Life } }
  Near: { derived_from: On }
  Reads: {}
node_types:
  Server:
    properties:
      name: { type: string, default: one }
      port: { type: integer, required: false }
      tags: { type: list, entry_schema: string, required: false }
    attributes: { address: { type: string }, pid: { type: integer } }
    capabilities: { host: Host, feed: Feed }
    interfaces: { life: { type: Life } }
  BigServer: { derived_from: Server, capabilities: { host: BigHost } }
  App:
    properties: { port: { type: integer, required: false } }
    requirements: [{ host: { capability: Host, relationship: On, count_range: [0, 2] } }]
group_types: { Any: {}, Servers: { members: [Server] } }
policy_types: { Rule: {}, ServerRule: { targets: [Server] } }

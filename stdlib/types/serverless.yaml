tosca_definitions_version: tosca_simple_yaml_1_3
description: Services that the cloud runs and scales. Buckets are tosca.nodes.Storage.ObjectStorage.

node_types:
  mantus.nodes.Serverless:
    description: What the serverless types share.
    derived_from: tosca.nodes.Root
    properties:
      name:
        description: What its name in the cloud is made from. Left out, it is the node's.
        type: string
        required: false

  mantus.nodes.Watchable:
    description: A function, a gateway or a queue, which can fail by its own fault.
    derived_from: mantus.nodes.Serverless
    properties:
      alarm:
        description: Whether an alarm watches it for failures.
        type: boolean
        required: false
      alarm_email:
        description: Who hears of the alarm.
        type: string
        required: false
        constraints: [{ pattern: "[^@ ,]+@[^@ ,]+" }]

  mantus.nodes.Function:
    description: Code that runs on demand. It may use exactly what its requirements name.
    derived_from: mantus.nodes.Watchable
    properties:
      language:
        type: string
        constraints: [{ valid_values: [javascript, python, java, go] }]
      version:
        description: The language's version. Left out, it is a current one.
        type: string
        required: false
      handler:
        description: Its entry point. Left out, it is index.handler, or main.handler in Python.
        type: string
        required: false
      folder:
        description: The folder of its code, as seen from this file, or a zip file of it.
        type: string
        required: false
      object:
        description: The zip file of its code, in the bucket that the requirement 'code' names.
        type: string
        required: false
      memory: { type: scalar-unit.size, default: 512 MiB }
      timeout: { type: scalar-unit.time, default: 30 s, constraints: [{ greater_or_equal: 1 s }] }
      environment: { type: map, entry_schema: { type: string }, required: false }
      log_days: &log_days
        description: How long its logs are kept, at least.
        type: integer
        required: false
        constraints: [{ in_range: [1, 730] }]
    capabilities:
      invocable: mantus.capabilities.Invocable
    requirements:
      - code:
          capability: tosca.capabilities.Node
          node: tosca.nodes.Storage.ObjectStorage
          relationship: tosca.relationships.DependsOn
          occurrences: [0, 1]
      # Each of these two names a bucket or a table. A queue that it uses is one that it sends to.
      - uses: &data
          capability: tosca.capabilities.Node
          relationship: tosca.relationships.DependsOn
          occurrences: [0, UNBOUNDED]
      - reads: *data
      - trigger:
          capability: tosca.capabilities.Node
          node: mantus.nodes.Queue
          relationship: tosca.relationships.DependsOn
          occurrences: [0, 1]

  mantus.nodes.ApiGateway:
    description: A public HTTPS address for a function. With no routes given, it passes on all.
    derived_from: mantus.nodes.Watchable
    properties:
      routes:
        description: Such as 'GET /items/{id}'.
        type: list
        entry_schema: { type: string }
        required: false
        # An empty list would read as none given, which opens every path.
        constraints: [{ min_length: 1 }]
      openapi: { description: An OpenAPI file that gives the routes., type: string, required: false }
      swagger: { description: The file that Google Cloud takes in its place., type: string, required: false }
      log_days: *log_days
    attributes:
      url: { type: string }
    requirements:
      - function:
          capability: mantus.capabilities.Invocable
          node: mantus.nodes.Function
          relationship: tosca.relationships.DependsOn

  mantus.nodes.Cdn:
    description: Serves the objects of a bucket, which stays private, to everyone.
    derived_from: mantus.nodes.Serverless
    properties:
      index:
        description: The object that '/' gives.
        type: string
        default: index.html
        constraints: [{ pattern: "[^/].*" }]
      domain:
        description: On Google Cloud, which gives a CDN no name of its own, the name for HTTPS.
        type: string
        required: false
        constraints: [{ pattern: "([a-z0-9-]+[.])+[a-z0-9-]+" }]
    attributes:
      url: { type: string }
      address: { description: What a DNS record points to., type: string }
    requirements:
      - origin:
          capability: tosca.capabilities.Node
          node: tosca.nodes.Storage.ObjectStorage
          relationship: tosca.relationships.DependsOn

  mantus.nodes.Queue:
    description: Messages that wait for the function that it triggers.
    derived_from: mantus.nodes.Watchable

  mantus.nodes.Table:
    description: Items by a key, paid for by use.
    derived_from: mantus.nodes.Serverless
    properties:
      key:
        description: The text field that tells items apart.
        type: string
        default: id
        constraints: [{ pattern: "[A-Za-z_][A-Za-z0-9_]*" }]

capability_types:
  mantus.capabilities.Invocable:
    derived_from: tosca.capabilities.Node

policy_types:
  mantus.policies.GoogleProject:
    description: Where a build for Google Cloud deploys. Other clouds ignore it.
    derived_from: tosca.policies.Root
    properties:
      project: { type: string, required: false }
      location: { description: "Where buckets lie, such as US or EU.", type: string, required: false }

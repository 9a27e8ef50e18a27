"""A small library of types, and builds of one abstract node with a candidate for it."""

import yaml

from tests.support.mantus import Case

VERSION = {"tosca_definitions_version": "tosca_simple_yaml_1_3"}
SERVER = {"type": "tosca.nodes.Compute"}
PEER = {"capability": "tosca.capabilities.Endpoint", "relationship": "t.Calls", "occurrences": [0, 1]}
TYPES_SCRIPT = {"implementation": "inner.sh",
                "inputs": {"LOAD": {"type": "integer", "default": {"get_property": ["SELF", "weight"]}}}}
TYPES = {
    "relationship_types": {"t.Calls": {"derived_from": "tosca.relationships.ConnectsTo",
                                       "properties": {"weight": {"type": "integer", "default": 1}},
                                       "interfaces": {"Configure": {"add_source": TYPES_SCRIPT}}},
                           "t.Light": {"derived_from": "t.Calls", "properties": {
                               "weight": {"type": "integer", "default": 1, "constraints": [{"less_than": 5}]}}},
                           "t.Tagged": {"derived_from": "t.Calls", "properties": {"tag": {"type": "string"}}}},
    "data_types": {"t.Conf": {"derived_from": "tosca.datatypes.Root",
                              "properties": {"a": {"type": "string"}, "b": {"type": "string", "default": "bee"}}}},
    "node_types": {
        "t.Box": {"derived_from": "tosca.nodes.Root",
                  "properties": {"count": {"type": "integer", "default": 1},
                                 "word": {"type": "string", "default": "small"},
                                 "table": {"type": "map", "entry_schema": "string", "required": False}},
                  "attributes": {"note": {"type": "string"}},
                  "capabilities": {"front": "tosca.capabilities.Endpoint.Public"},
                  "requirements": [{"peer": PEER}]},
        "t.Crate": {"derived_from": "t.Box"},
        "t.App": {"derived_from": "tosca.nodes.SoftwareComponent",
                  "properties": {"size": {"type": "string", "default": "small",
                                          "constraints": [{"valid_values": ["small", "large"]}]},
                                 "conf": {"type": "t.Conf", "required": False},
                                 "password": {"type": "string", "required": False, "constraints": [{"max_length": 3}]}},
                  "capabilities": {"api": "tosca.capabilities.Endpoint"},
                  "requirements": [{"peer": PEER}]}}}


def app(host="server", **more):
    return {"type": "t.App", **more, "requirements": [{"host": host}, *more.get("requirements", [])]}


CALLER = {"requirements": [{"peer": "other"}]}
CALLED = {"machine": SERVER, "other": app("machine", capabilities={"api": {"properties": {"port": 81}}})}


def script(name, **inputs):
    return {"implementation": name, "inputs": inputs}


class FusionCase(Case):
    def setUp(self):
        super().setUp()
        self.write("lib/types.yaml", yaml.safe_dump(VERSION | TYPES))
        for name in ("lib/inner.sh", "outer.sh"):
            self.write(name, f"echo {name}\n")

    def candidate(self, nodes, mappings=None, name="box", **sections):
        template = {"substitution_mappings": {"node_type": "t.Box", **(mappings or {})},
                    "node_templates": nodes, **sections}
        self.write(f"lib/{name}.yaml", yaml.safe_dump(VERSION | {"topology_template": template}))

    def build(self, box=None, others=None, status=0, **sections):
        nodes = {"box": {"type": "t.Box", "directives": ["substitute"], **(box or {})}, **(others or {})}
        self.write("main.yaml", yaml.safe_dump(VERSION | {"topology_template": {"node_templates": nodes, **sections}}))
        return self.mantus("build", "main.yaml", "-L", "lib", "-t", "hot", "--replace", "*", status=status).stderr

    def resources(self):
        return yaml.safe_load((self.folder / "out/hot/main.yaml").read_text())["resources"]

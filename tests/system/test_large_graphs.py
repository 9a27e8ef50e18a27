"""A large graph is lowered by two mappers, which has to make no difference."""

import re
import unittest

import yaml

from tests.support.mantus import Case, snapshot

TARGETS = ("hot", "cloudformation", "terraform-aws", "terraform-google", "terraform-azure",
           "terraform-openstack", "occi")
SERVERS = 400


def fleet(count):
    """Servers of several sizes on networks of their own, each with a mounted volume."""
    nodes = {"gateway": {"type": "mantus.nodes.Router"}}
    for number in range(count):
        network = f"net{number // 50}"
        nodes[network] = {"type": "tosca.nodes.network.Network",
                          "properties": {"cidr": f"10.0.{number // 50}.0/24"}}
        nodes[f"{network}_leg"] = {"type": "mantus.nodes.RouterInterface",
                                   "requirements": [{"routable": network}, {"router": "gateway"}]}
        mount = {"type": "tosca.relationships.AttachesTo", "properties": {"location": "/srv"}}
        nodes[f"web{number}"] = {
            "type": "tosca.nodes.Compute",
            "capabilities": {"host": {"properties": {"num_cpus": 1 + number // 140}}},
            "requirements": [{"local_storage": {"node": f"disk{number}", "relationship": mount}}]}
        nodes[f"port{number}"] = {"type": "tosca.nodes.network.Port",
                                  "requirements": [{"binding": f"web{number}"}, {"link": network}]}
        nodes[f"disk{number}"] = {"type": "tosca.nodes.Storage.BlockStorage",
                                  "properties": {"name": f"disk{number}", "size": "10 GB"}}
    return nodes


class LargeGraphs(Case):
    def build(self, name, nodes, *words, status=0, **sections):
        template = {"tosca_definitions_version": "tosca_simple_yaml_1_3",
                    "topology_template": {**sections, "node_templates": nodes}}
        self.write(f"{name}.yaml", yaml.safe_dump(template, sort_keys=False))
        self.write("mantus.yaml", f"template: {name}.yaml\n"
                   "limits: { cloudformation: { resources: 9000, template_bytes: 9000000 } }\n")
        done = self.mantus("build", "-o", name, *words, status=status)
        return done.stdout + done.stderr

    def resources(self, name):
        return yaml.load((self.folder / name / "hot/main.yaml").read_text(), yaml.CSafeLoader)["resources"]

    def test_the_output_depends_on_neither_the_order_of_nodes_nor_the_threads(self):
        nodes = fleet(SERVERS)
        for target in TARGETS:
            self.build("forward", nodes, "-t", target, "--threads", 2)
        self.build("backward", dict(reversed(nodes.items())), "--threads", 1,
                   *(word for target in TARGETS for word in ("-t", target)))
        forward, backward = snapshot(self.folder / "forward"), snapshot(self.folder / "backward")
        self.assertEqual([path for path in forward | backward if forward.get(path) != backward.get(path)], [])

    def test_a_small_graph_keeps_its_resources_when_it_grows_large(self):
        self.build("small", fleet(60), "-t", "hot")
        self.build("large", fleet(SERVERS), "-t", "hot")
        small, large = self.resources("small"), self.resources("large")
        self.assertEqual({name: large.get(name) for name in small}, small)
        self.assertEqual(sum(each["type"] == "OS::Nova::Server" for each in large.values()), SERVERS)

    def test_an_input_that_one_rule_pins_is_folded_into_every_resource(self):
        nodes = fleet(SERVERS)
        for number in range(SERVERS):
            nodes[f"disk{number}"]["properties"]["name"] = {"get_input": "system"}
        # The first disk reads it long before this server's rule decides by it.
        nodes["web300"]["capabilities"]["os"] = {"properties": {"distribution": {"get_input": "system"}}}
        self.build("pinned", nodes, "-t", "hot", inputs={"system": {"type": "string", "default": "debian"}})
        resources = self.resources("pinned")
        self.assertEqual({resources[f"disk{number}"]["properties"]["name"] for number in range(SERVERS)},
                         {"debian"})

    def with_disk_rule(self, rule, sections=""):
        self.write("lib/mappings/disks.yaml", f"mantus_mappings: 1\n{sections}\n"
                   f"rules:\n  disk: {{ for: tosca.nodes.Storage.BlockStorage, {rule} }}\n")
        return "-L", "lib", "-t", "hot"

    def test_warnings_come_once_and_in_the_order_of_the_template(self):
        nodes = fleet(SERVERS)
        for number in range(SERVERS):
            nodes[f"web{number}"]["capabilities"]["os"] = {"properties": {"distribution": "plan9"}}
        words = self.with_disk_rule("""reads: ["R.attachment[]"], report: [{ warning: "saw ${R}" }]""")
        said = self.build("warned", nodes, *words, "--diagnostics", "json")
        found = re.findall(r"saw disk(\d+)", said)
        self.assertEqual(list(map(int, found)), list(range(SERVERS)))
        self.assertEqual([said.count(code) for code in ('"unknown-image"', '"wrong-direction"')], [1, 1])

    def test_the_first_to_ask_decides_a_shared_value_for_all(self):
        words = self.with_disk_rule(
            """resources: { note: { type: "OS::Heat::Value", properties: {"""
            """ value: "${shared('first', {'key': 'all', 'name': R.name})}" } } }""",
            """shared: { first: { value: "${key.name}" } }""")
        self.build("shared", fleet(SERVERS), *words)
        self.assertEqual([each["properties"]["value"] for each in self.resources("shared").values()
                          if each["type"] == "OS::Heat::Value"], ["disk0"] * SERVERS)

    def test_names_that_collide_are_found_wherever_they_stand(self):
        # Whichever mapper takes the first, one of these places gives the second to the other.
        for place in (100, 228):
            for target, twin in (("hot", "web0.local_storage.disk0"), ("terraform-google", "Disk0")):
                nodes = list(fleet(SERVERS).items())
                nodes.insert(place, (twin, {"type": "tosca.nodes.Storage.BlockStorage",
                                            "properties": {"name": "twin", "size": "1 GB"}}))
                with self.subTest(target=target, place=place):
                    self.assertIn("[name-collision]", self.build("twins", dict(nodes), "-t", target, status=1))


if __name__ == "__main__":
    unittest.main()

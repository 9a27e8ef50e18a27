"""Edges and reads that cross a substitution's boundary keep their meaning."""

import yaml

from tests.support.fusion_case import CALLED, SERVER, VERSION, FusionCase, app, script


class Edges(FusionCase):
    def edges(self, requirement, *words):
        graph = self.graph("main.yaml", "-L", "lib", *words)
        return {(edge["from"], edge["to"]) for edge in graph["edges"] if edge["requirement"] == requirement}

    def test_a_dependency_reaches_inner_nodes_that_connect_to_each_other(self):
        def peer(host, other):
            return app(host, capabilities=CALLED["other"]["capabilities"], requirements=[{"peer": other}])
        self.candidate({"left": SERVER, "right": SERVER, "a": peer("left", "b"), "b": peer("right", "a")})
        self.build({"requirements": [{"dependency": "first"}]},
                   {"first": SERVER, "last": SERVER | {"requirements": [{"dependency": "box"}]}})
        self.assertEqual(self.edges("dependency"), {("last", "box.a"), ("last", "box.b"),
                                                    ("box.left", "first"), ("box.right", "first")})

    def host_and_guest(self, inner_host, **metadata):
        hosted = {"capability": "tosca.capabilities.Compute", "relationship": "tosca.relationships.HostedOn"}
        self.write("lib/more.yaml", yaml.safe_dump(VERSION | {"node_types": {
            "t.Host": {"derived_from": "tosca.nodes.Root", "capabilities": {"host": "tosca.capabilities.Compute"}},
            "t.Guest": {"derived_from": "tosca.nodes.Root", "requirements": [{"host": hosted}]},
            "t.Shelf": {"derived_from": "tosca.nodes.Root", "capabilities": {"host": "tosca.capabilities.Compute"}}}}))
        self.write("lib/host.yaml", yaml.safe_dump(VERSION | {"metadata": metadata, "topology_template": {
            "substitution_mappings": {"node_type": "t.Host", "capabilities": {"host": ["inner", "host"]}},
            "node_templates": {"inner": {"type": inner_host}}}}))
        self.candidate({"app": {"type": "t.App"}}, {"node_type": "t.Guest", "requirements": {"host": ["app", "host"]}})
        return {"type": "t.Guest", "requirements": [{"host": "under"}]}, {"under": {"type": "t.Host"}}

    def test_an_abstract_target_fits_as_it_is_fused(self):
        self.build(*self.host_and_guest("tosca.nodes.Compute", **{"mantus.when": "target.name == 'hot'"}))
        self.assertEqual(self.edges("host", "-t", "hot"), {("box.app", "under.inner")})
        self.assertEqual(self.edges("host"), {("box.app", "under")})
        self.assertIn("[unfit-mapped-requirement]", self.build(*self.host_and_guest("t.Shelf"), status=1))

    def test_a_read_of_the_host_waits_for_an_abstract_one(self):
        guest, others = self.host_and_guest("tosca.nodes.Compute")
        create = script("inner.sh", ADDRESS={"get_attribute": ["HOST", "private_address"]})
        self.candidate({"app": {"type": "t.App", "interfaces": {"Standard": {"create": create}}}},
                       {"node_type": "t.Guest", "requirements": {"host": ["app", "host"]}})
        self.build(guest, others)
        self.assertIn("fixed_ips", str(self.resources()["under.inner"]))

    def test_a_template_cannot_change_the_node_that_it_selects(self):
        def check(status, cpus=2, **more):
            self.write("lib/guest.yaml", yaml.safe_dump({"tosca_definitions_version": "tosca_2_0", "service_template": {
                "inputs": {"cpus": {"type": "integer", "default": 2}},
                "substitution_mappings": {"node_type": "t.App", "requirements": [{"host": "vm"}]},
                "node_templates": {"vm": SERVER | {"directives": ["select"], **more}, "extra": SERVER}}}, sort_keys=False))
            outside = SERVER | sized(cpus) | {"metadata": {"team": "a"}}
            return self.build(app(), {"server": outside}, status=status, inputs={"n": {"type": "integer", "default": 2}})

        def sized(cpus):
            return {"capabilities": {"host": {"properties": {"num_cpus": cpus}}}}
        check(0, **sized(2), metadata={"team": "a"})
        check(0, **sized({"$get_input": "cpus"}))
        check(0, {"get_input": "n"}, **sized(2))
        for lost, more in (("property 'host.num_cpus'", sized(8)),
                           ("operation 'create'", {"interfaces": {"Standard": {"operations": {"create": "inner.sh"}}}}),
                           ("interface 'Standard'", {"interfaces": {"Standard": {"inputs": {"A": "a"}}}}),
                           ("metadata 'team'", {"metadata": {"team": "b"}}),
                           ("attribute 'private_address'", {"attributes": {"private_address": "10.0.0.9"}}),
                           ("artifact 'a'", {"artifacts": {"a": {"type": "tosca.artifacts.File", "file": "inner.sh"}}}),
                           ("requirement 'dependency'", {"requirements": [{"dependency": "extra"}]})):
            self.assertIn(f"the {lost} of 'vm' would be lost", check(1, **more))

    def test_a_mapping_cannot_change_the_node_that_it_selects(self):
        self.write("lib/guest.yaml", yaml.safe_dump({"tosca_definitions_version": "tosca_2_0", "service_template": {
            "substitution_mappings": {"node_type": "t.App", "requirements": [{"host": "vm"}],
                                      "properties": {"size": ["vm", "os", "distribution"]}},
            "node_templates": {"vm": SERVER | {"directives": ["select"], "interfaces": {"Standard": {}}},
                               "extra": SERVER}}}, sort_keys=False))
        outside = {"server": SERVER | {"capabilities": {"os": {"properties": {"distribution": "small"}}}}}
        self.build(app(properties={"size": "small"}), outside)
        self.assertIn("the property 'os.distribution' of 'vm' would be lost",
                      self.build(app(properties={"size": "large"}), outside, status=1))

    def test_a_property_for_a_node_that_is_left_out_says_so(self):
        self.candidate({"server": SERVER, "app": app() | {"metadata": {"mantus.when": "R.count > 1"}}},
                       {"properties": {"word": ["app", "size"]}})
        self.assertIn("maps it to a node that is left out", self.build({"properties": {"word": "large"}}))


class Reads(FusionCase):
    def test_a_plug_ins_filter_sees_its_own_defaults(self):
        self.build({"type": "tosca.nodes.Database", "properties": {"name": "d"}})
        self.assertIn("box.server", self.resources())

    def test_a_port_reads_as_what_the_node_listens_on(self):
        for kind, endpoint, usual in (("SqlDatabase", "database_endpoint", 5432), ("Balancer", "client", 80)):
            for given, port in (({}, usual), ({"properties": {"port": 7000}}, 7000),
                                ({"capabilities": {endpoint: {"properties": {"port": 6000}}}}, 6000),
                                ({"properties": {"port": 7000}, "capabilities": {endpoint: {"properties": {"port": 6000}}}}, 6000)):
                served = {"requirements": [{"application": "other"}]} if kind == "Balancer" else {}
                self.build({"type": f"mantus.nodes.{kind}", **given, **served}, CALLED,
                           outputs={"port": {"value": {"get_property": ["box", "port"]}}})
                stack = yaml.safe_load((self.folder / "out/hot/main.yaml").read_text())
                self.assertEqual(stack["outputs"]["port"]["value"], port)

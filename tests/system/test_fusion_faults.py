"""What would be a fault in a topology that is written out is one across a substitution too."""

import re

import yaml

from tests.support.fusion_case import CALLED, CALLER, SERVER, FusionCase, app, script


class Values(FusionCase):
    def test_a_constant_meets_the_constraints_of_the_inner_property(self):
        through_input = app(properties={"size": {"get_input": "word"}})
        for nodes, mappings, sections in (
                ({"app": through_input}, {}, {"inputs": {"word": {"type": "string"}}}),
                ({"app": app()}, {"properties": {"word": ["app", "size"]}}, {})):
            self.candidate({"server": SERVER, **nodes}, mappings, **sections)
            self.build({"properties": {"word": "large"}})
            self.assertRegex(self.build({"properties": {"word": "huge"}}, status=1),
                             r"(?s)main\.yaml:\d+:\d+: error: .*\[constraint\].*box\.yaml:\d+:\d+: note: the value goes to 'box\.app'")

    def test_a_constant_takes_the_type_of_the_inner_property(self):
        memory = {"host": {"properties": {"mem_size": {"get_input": "word"}}}}
        self.candidate({"server": SERVER | {"capabilities": memory}}, inputs={"word": {"type": "string"}})
        self.build({"properties": {"word": "16 GB"}})
        self.assertEqual(self.resources()["box.server"]["properties"]["flavor"], {"get_param": "flavor.m1_xlarge"})
        self.assertIn("[wrong-type]", self.build(status=1))

    def test_a_refused_secret_is_not_shown(self):
        self.candidate({"server": SERVER, "app": app()}, {"properties": {"word": ["app", "password"]}})
        said = self.build({"properties": {"word": "canary"}}, status=1)
        self.assertIn("[constraint]", said)
        self.assertNotIn("canary", said)

    def test_a_map_with_a_deploy_time_part_gains_its_types_defaults(self):
        create = script("inner.sh", CONF={"get_property": ["SELF", "conf"]})
        self.candidate({"server": SERVER, "app": app(interfaces={"Standard": {"create": create}})},
                       {"properties": {"table": ["app", "conf"]}})
        self.build({"properties": {"table": {"a": {"get_input": "late"}}}}, inputs={"late": {"type": "string"}})
        self.assertIn('"b": "bee"', str(self.resources()))

    def test_of_two_properties_with_one_place_the_loser_is_named(self):
        database = {"type": "mantus.nodes.SqlDatabase", "properties": {"port": 6000},
                    "capabilities": {"database_endpoint": {"properties": {"port": 7000}}}}
        self.assertIn("'port' of 'box' has no effect, since 'database_endpoint.port'", self.build(database))


class Matching(FusionCase):
    def test_a_filter_on_an_open_input_is_an_error_and_not_a_loss(self):
        wanted = [{"count": {"greater_than": 5}}, {"word": {"equal": "large"}}]
        self.candidate({"big": SERVER}, {"substitution_filter": {"properties": wanted}})
        self.candidate({"usual": SERVER}, name="usual")
        inputs = {"n": {"type": "integer"}}
        said = self.build({"properties": {"count": {"get_input": "n"}, "word": "large"}}, inputs=inputs, status=1)
        self.assertIn("depends on input 'n'", said)
        self.build({"properties": {"count": {"get_input": "n"}}}, inputs=inputs)
        self.assertIn("box.usual", self.resources())

    def test_a_tie_lists_the_plug_in_too(self):
        self.candidate({"server": SERVER})
        self.candidate({"server": SERVER}, name="twin")
        self.candidate({"server": SERVER}, {"node_type": "t.Crate"}, name="crate")
        self.assertIn("'crate.yaml': it is for another type", self.build(status=1))

    def test_a_node_that_becomes_nothing(self):
        self.candidate({"server": SERVER | {"metadata": {"mantus.when": "R.count > 1"}}})
        self.assertIn("[empty-substitution]", self.build())
        self.assertNotIn("[empty-substitution]", self.build({"properties": {"count": 2}}))


class Boundary(FusionCase):
    def test_a_policy_for_one_resource_goes_to_the_only_server(self):
        port = {"type": "tosca.nodes.network.Port", "requirements": [{"binding": "server"}, {"link": "net"}]}
        nodes = {"server": SERVER, "a_port": port,
                 "net": {"type": "tosca.nodes.network.Network", "properties": {"cidr": "10.0.0.0/24"}}}
        policies = [{"zone": {"type": "mantus.policies.Override", "targets": ["box"],
                              "properties": {"target": "hot", "properties": {"availability_zone": "z"}}}}]
        self.candidate(nodes)
        self.build(policies=policies)
        self.assertEqual([name for name, each in self.resources().items()
                          if "availability_zone" in each.get("properties", {})], ["box.server"])
        for second in (SERVER, {"type": "mantus.nodes.SqlDatabase"}):
            self.candidate(nodes | {"second": second})
            self.assertIn("[ambiguous-policy-target]", self.build(policies=policies, status=1))

    def test_artifacts_and_outputs_follow_the_nodes_script(self):
        nodes = {"server": SERVER, "app": app(), "second": SERVER, "another": app("second")}
        self.candidate(nodes, {"interfaces": {"Standard": ["app", "Standard"]}})
        files = {"artifacts": {"conf": {"type": "tosca.artifacts.File", "file": "outer.sh", "deploy_path": "/etc/conf"}}}
        create = {"implementation": "outer.sh", "outputs": {"RESULT": ["SELF", "note"]}}
        reader = app("machine", interfaces={"Standard": {"create": script("outer.sh", NOTE={"get_attribute": ["box", "note"]})}})
        self.build(files | {"interfaces": {"Standard": {"create": create}}}, {"machine": SERVER, "reader": reader})
        holders = {name for name, each in self.resources().items() if "/etc/conf" in str(each)}
        self.assertEqual({name.removesuffix(".boot") for name in holders}, {"box.server"})
        self.assertRegex(str([each for name, each in self.resources().items() if name.startswith("machine")]), "box.server")
        self.assertIn("no one place for the artifact 'conf'", self.build(files, status=1))
        self.candidate({"server": SERVER | {"artifacts": {"conf": "inner.sh"}}})
        self.assertIn("'box.server' has one of that name", self.build(files, status=1))

    def test_a_script_follows_a_workflow_that_calls_one_operation(self):
        steps = {"only": {"target": "app", "activities": [{"call_operation": "Standard.create"}]}}
        self.candidate({"server": SERVER, "app": app(interfaces={"Standard": {"create": "inner.sh"}})},
                       {"interfaces": {"Standard": {"create": "install"}}}, workflows={"install": {"steps": steps}})
        self.build({"interfaces": {"Standard": {"create": "outer.sh"}}})
        self.assertRegex(str(self.resources()), r"echo lib/inner\.sh.*echo outer\.sh")

    def test_the_outer_target_has_to_pass_the_inner_filter(self):
        wanted = {"capabilities": [{"api": {"properties": [{"port": {"equal": {"get_input": "count"}}}]}}]}
        self.candidate({"server": SERVER, "app": app(requirements=[{"peer": {"node_filter": wanted}}])},
                       {"requirements": {"peer": ["app", "peer"]}}, inputs={"count": {"type": "integer"}})
        self.build(CALLER | {"properties": {"count": 81}}, CALLED)
        self.assertRegex(self.build(CALLER, CALLED, status=1), r"(?s)\[unfit-mapped-requirement\].*node_filter")

    def test_an_abstract_target_may_pass_once_it_is_fused(self):
        def ask(**assignment):
            self.candidate({"server": SERVER, "app": app(requirements=[{"peer": assignment}])},
                           {"requirements": {"peer": ["app", "peer"]}})
        crate = {"other": {"type": "t.Crate", "directives": ["substitute"]}}
        self.candidate({"server": SERVER, "app": app(capabilities={"api": {"properties": {"port": 81}}})},
                       {"node_type": "t.Crate", "capabilities": {"front": ["app", "api"]}}, name="crate")
        for port, status in ((81, 0), (82, 1)):
            ask(node="t.App", node_filter={"capabilities": [{"api": {"properties": [{"port": {"equal": port}}]}}]})
            self.build(CALLER, crate, status=status)
        ask(node="tosca.nodes.WebServer")
        self.assertIn("of type 'tosca.nodes.WebServer'", self.build(CALLER, crate, status=1))

    def test_the_relationships_of_both_sides_become_one(self):
        def peer(kind, **properties):
            return [{"peer": {"node": "other", "relationship": {"type": kind, "properties": properties}}}]
        self.candidate({"server": SERVER, "other": app(), "app": app(requirements=peer("t.Light", weight=3))},
                       {"requirements": {"peer": ["app", "peer"]}})
        self.build({"requirements": peer("t.Calls")}, CALLED)
        self.assertEqual(re.findall(r"LOAD=\W*(\d)", str(self.resources())), ["3"])
        self.assertIn("[constraint]", self.build({"requirements": peer("t.Calls", weight=9)}, CALLED, status=1))
        self.assertIn("has no property 'tag'", self.build({"requirements": peer("t.Tagged", tag="x")}, CALLED, status=1))

    def test_a_selected_node_has_to_be_what_the_template_selects(self):
        chosen = {"type": "t.App", "directives": ["select"]}
        text = {"tosca_definitions_version": "tosca_2_0", "service_template": {
            "substitution_mappings": {"node_type": "t.Box", "requirements": [{"peer": "chosen"}]},
            "node_templates": {"chosen": chosen | {"node_filter": {"$equal": [{"$get_property": ["SELF", "size"]}, "large"]}},
                               "server": SERVER | {"requirements": [{"dependency": "chosen"}]}}}}
        self.write("lib/box.yaml", yaml.safe_dump(text, sort_keys=False))
        self.build(CALLER, CALLED | {"other": CALLED["other"] | {"properties": {"size": "large"}}})
        self.assertIn("inner node 'chosen'", self.build(CALLER, CALLED, status=1))

    def test_a_relationship_has_one_value_for_the_scripts_of_both_sides(self):
        def relationship(weight, name):
            hook = script(name, WEIGHT={"get_property": ["SELF", "weight"]}, WORD={"get_input": "word"})
            return {"relationship": {"type": "t.Calls", "properties": {"weight": weight},
                                     "interfaces": {"Configure": {"add_target": hook}}}}
        self.candidate({"server": SERVER, "app": app(requirements=[{"peer": relationship(5, "inner.sh")}])},
                       {"requirements": {"peer": ["app", "peer"]}}, inputs={"word": {"type": "string"}})
        self.build({"requirements": [{"peer": {"node": "other", **relationship(9, "outer.sh")}}]}, CALLED,
                   inputs={"word": {"type": "string", "default": "outside"}})
        boot = str(self.resources())
        self.assertEqual(re.findall(r"WEIGHT=\W*(\d)", boot), ["9", "9"])
        self.assertEqual(len(re.findall(r"WORD=\W*small", boot)), 1)
        self.assertRegex(boot, r"echo lib/inner\.sh.*echo outer\.sh")

    def test_a_public_endpoint_that_is_private_inside(self):
        self.candidate({"server": SERVER, "app": app()}, {"capabilities": {"front": ["app", "api"]}})
        said = self.build({"capabilities": {"front": {"properties": {"port": 443}}}})
        self.assertIn("'front' of 'box' is not opened to the world", said)

    def test_a_balancer_on_a_server_cannot_follow_a_scaled_group(self):
        member = app("group", capabilities={"api": {"properties": {"port": 80}}})
        balancer = {"type": "mantus.nodes.Balancer", "properties": {"managed": False},
                    "requirements": [{"application": "member"}]}
        group = {"type": "mantus.nodes.ServerGroup", "properties": {"max_servers": 3}}
        said = self.build(balancer, {"group": group, "member": member}, status=1)
        self.assertIn("through a managed load balancer", said)

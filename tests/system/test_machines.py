"""What would pass a validator and then fail, or do harm, on a cloud."""

import json
import unittest

import yaml

from tests.support import native, samples, sandbox, user_data
from tests.support.machines import (
    ADMINS, AWS, DEBUG, ENTRIES, GATEWAYS, INSTANCES, OPENSTACK, ROUTED, ROUTES, SERVER, SUBNETS, MachineCase, leaves,
    node, rule, software)


class Firewalls(MachineCase):
    def test_rules_for_the_same_traffic_become_one(self):
        nodes = {"a": SERVER, "b": SERVER,
                 "one": rule("a", port=22, cidr=ADMINS),
                 "both": rule("a", {"source": "b"}, port=22, last_port=22, cidr=ADMINS),
                 "other": rule("a", {"source": "b"}, port=22),
                 "late": node("tosca.nodes.Compute", {"dependency": "one"})}
        for stack in self.stacks(AWS + OPENSTACK, self.template(nodes)):
            self.assertEqual(sorted(ADMINS in leaves(each) for each in stack.of(*ENTRIES)), [False, True])
            [late] = [each for each in stack.resources.values() if each.name.lower() == "late"]
            [awaited] = stack.named_in(late.depends_on, *ENTRIES)
            self.assertIn(ADMINS, leaves(awaited))

    def test_two_balancers_open_their_servers_subnet_once(self):
        balancer = node("tosca.nodes.LoadBalancer", {"application": {"node": "web", "capability": "data_endpoint"}})
        nodes = {"a": SERVER, "web": software("a"), "one": balancer, "two": balancer}
        for stack in self.stacks(OPENSTACK, self.template(nodes)):
            [entry] = stack.of(*ENTRIES)
            self.assertEqual(entry["port_range_min"], 8080)

    def test_one_address_is_a_range_on_every_cloud(self):
        nodes = {"a": SERVER, "r": rule("a", port=22, cidr="203.0.113.7")}
        for stack in self.stacks(native.MACHINE_TARGETS, self.template(nodes)):
            found = {leaf for each in stack.resources.values() for leaf in leaves(each) if "203.0" in str(leaf)}
            self.assertEqual(found, {"203.0.113.7/32"})

    def test_aws_has_another_icmp_for_ipv6(self):
        nodes = {"a": SERVER, "ping": rule("a", protocol="icmp", cidr="::/0")}
        for stack in self.stacks(AWS, self.template(nodes)):
            self.assertIn("icmpv6", leaves(stack.of(*ENTRIES)[0]))

    def test_a_range_of_ports_cannot_run_backwards(self):
        nodes = {"a": SERVER, "r": rule("a", port=90, last_port=80, cidr=ADMINS)}
        for target in native.MACHINE_TARGETS:
            self.assertIn("'last_port' below its 'port'", self.said(target, nodes, 1))


class Addresses(MachineCase):
    def test_debug_on_aws_only_adds(self):
        for old, new in zip(self.stacks(AWS, *samples.SHOP), self.stacks(AWS, *samples.SHOP, *DEBUG)):
            for address, resource in old.resources.items():
                self.assertEqual(new.resources[address].properties, resource.properties, address)
            [route] = [each for each in new.of(*ROUTES) if ADMINS in leaves(each)]
            self.assertTrue(new.named_in(route.properties, *GATEWAYS))
            self.assertTrue(any("private" in each.name.lower() for each in new.named_in(route.properties)))

    def test_a_server_that_admits_everyone_goes_public_under_debug(self):
        nodes = {"a": SERVER, "web": rule("a", port=80, cidr="0.0.0.0/0")}
        for stack in self.stacks(AWS, self.template(nodes), *DEBUG):
            [subnet] = stack.named_in(stack.of(*INSTANCES)[0].properties, *SUBNETS)
            self.assertIn("public", subnet.name.lower())

    def test_a_zone_on_aws_brings_its_region(self):
        def template(**properties):
            return self.template({"a": SERVER}, policies=[
                {"p": {"type": "mantus.policies.Placement", "targets": ["a"], "properties": properties}}])
        said = self.mantus("build", template(zone="us-west-2-lax-1a"), "-t", ",".join(AWS))
        self.assertIn("--region us-west-2 ", (said.stdout + said.stderr).replace("\n", " "))
        self.assertIn('region = "us-west-2"', (self.folder / "out/terraform-aws/versions.tf").read_text("utf-8"))
        self.assertIn("is not in the region", self.mantus(
            "check", template(zone="us-west-2a", region="eu-west-1"), "-t", "terraform", status=1).stderr)
        self.assertIn("not how AWS names", self.mantus("check", template(zone="nova"), "-t", "terraform").stderr)

    def test_a_fixed_address_that_moves_other_ports_is_reported(self):
        def said(address, **more):
            return self.said("terraform-aws", {
                **ROUTED, **more, "a": SERVER, "f": node("mantus.nodes.FloatingIP", {"floatable": "p"}),
                "p": node("tosca.nodes.network.Port", {"binding": "a"}, {"link": "net"}, ip_address=address)})
        self.assertIn("other ports of 'net' move", said("10.0.0.10", b=SERVER))
        self.assertNotIn("warning", said("10.0.0.10") + said("10.0.0.140", b=SERVER))

    def test_an_existing_floating_ip_is_joined_to_its_port_on_openstack(self):
        nodes = {**ROUTED, "a": SERVER, "old": SERVER, "f": node("mantus.nodes.FloatingIP", {"floatable": "p"}),
                 "p": node("tosca.nodes.network.Port", {"binding": "a"}, {"link": "net"})}
        template = self.template(
            nodes, policies=[{name: {"type": "mantus.policies.Existing", "targets": [name], "properties": {"id": "x"}}}
                             for name in ("f", "old")],
            outputs={"new": {"value": {"get_attribute": ["a", "public_address"]}},
                     "old": {"value": {"get_attribute": ["old", "private_address"]}}})
        for stack in self.stacks(OPENSTACK, template):
            [joint] = [each for each in stack.resources.values() if "floatingip" in each.type.lower()]
            self.assertIn("associat", joint.type.lower())
            self.assertEqual([each.name for each in stack.named_in(joint.properties)], ["p"])
            self.assertEqual([each.name for each in stack.named_in(joint.depends_on)], ["leg"])
            self.assertEqual({value.name.replace(".", "_") for value in stack.outputs.values()},
                             {"existing_f_address", "existing_old_address"})


class Scripts(MachineCase):
    @unittest.skipUnless(sandbox.is_available(), "needs user namespaces")
    def test_a_server_of_a_group_knows_its_own_address(self):
        web = software("a")
        web["interfaces"]["Standard"]["operations"]["create"] = {
            "implementation": 'true\necho "$BIND" >/srv/bind\n',
            "inputs": {"BIND": {"concat": [{"get_attribute": ["HOST", "private_address"]}, ":80"]}}}
        group = {**SERVER, "capabilities": {"scalable": {"properties": {"max_instances": 3}}}}
        template = self.template({"a": group, "web": web},
                                 policies=[{"p": {"type": "mantus.policies.CpuScaling", "targets": ["a"]}}])
        for target in ("hot", *AWS, "terraform-google", "terraform-azure"):
            self.stacks([target], template)
            [script] = user_data.scripts(self.folder / "out" / target, {}, lambda _: "id")
            self.write(f"{target}/bin/hostname", "#!/bin/sh\necho 10.1.2.3 172.17.0.1\n").chmod(0o755)
            self.command(*sandbox.command(self.folder / target, script))
            self.assertEqual((self.folder / target / "srv/bind").read_text("utf-8"), "10.1.2.3:80\n")

    def test_windows_gets_no_bash_script(self):
        windows = {**SERVER, "capabilities": {"os": {"properties": {"type": "Windows"}}}}
        for target in AWS + OPENSTACK:
            self.said(target, {"a": windows})
            self.assertIn("runs Windows", self.said(target, {"a": windows, "web": software("a")}, 1))


class OpenStackText(MachineCase):
    def test_keys_are_spelt_as_each_service_takes_them(self):
        tagged = {"metadata": {"example.org/cost center": "a/b"}}
        template = self.template({"a": {**SERVER, **tagged},
                                  "b": {**node("tosca.nodes.Storage.ObjectStorage", name="b"), **tagged}})
        for stack in self.stacks(OPENSTACK, template):
            self.assertEqual({(each.name, path[-1]) for each in stack.resources.values()
                              for path, leaf in native.walk(each.properties) if leaf == "a/b"},
                             {("a", "example.org_cost center"), ("b", "example.org_cost_center")})

    def test_what_cannot_be_respelt_is_refused(self):
        for metadata in ({"a/b": "1", "a_b": "2"}, {"a": "x" * 256}):
            self.assertIn("[bad-tag]", self.said("hot", {"a": {**SERVER, "metadata": metadata}}, 1))
        self.assertIn("Swift", self.said("hot", {"b": node("tosca.nodes.Storage.ObjectStorage", name="a/b")}, 1))


class CloudFormationText(MachineCase):
    def test_a_tag_cannot_look_a_secret_up(self):
        nodes = {"a": {**SERVER, "metadata": {"note": "{{resolve:secretsmanager:x}}"}}}
        self.assertIn("[bad-tag]", self.said("cloudformation", nodes, 1))
        self.said("terraform-aws", nodes)

    def test_only_text_is_joined(self):
        self.stacks(AWS, self.template({"a": SERVER}, outputs={
            "pair": {"value": [{"get_attribute": ["a", "private_address"]}, 3]}}))
        written = yaml.safe_load((self.folder / "out/cloudformation/main.yaml").read_text("utf-8"))
        self.assertEqual(written["Outputs"]["Pair"]["Value"]["Fn::Join"][1][1], "3")

    def test_a_map_is_output_as_json(self):
        value = {"at": [{"get_attribute": ["a", "private_address"]}, 3], 'a "key"': {"get_input": "word"}}
        [stack] = self.stacks(["cloudformation"], self.template(
            {"a": SERVER}, inputs={"word": {"type": "string"}}, outputs={"all": {"value": value}}))
        text = user_data.evaluate(stack.outputs["All"], {"word": 'x"\\y'}, lambda _: "10.0.0.9")
        self.assertEqual(json.loads(text), {"at": ["10.0.0.9", 3], 'a "key"': 'x"\\y'})

"""An edit replaces only what it has to, and the build says what that is."""

import json
import re

from tests.support import meaning, native, samples
from tests.support.machines import (
    ADMINS, AWS, DEBUG, GATEWAYS, ROUTED, SERVER, MachineCase, leaves, node, software)

VOLUME = node("tosca.nodes.Storage.BlockStorage", size="20 GB")
SECOND = {"net2": node("tosca.nodes.network.Network", cidr="10.0.1.0/24"),
          "leg2": node("mantus.nodes.RouterInterface", {"routable": "net2"}, {"router": "router"})}


def marked(network, value):
    return {**network, "metadata": {"mantus.default": value}}


def scripted(server, text, **inputs):
    create = {"implementation": f"true\n{text}\n", "inputs": inputs}
    return {**node("tosca.nodes.SoftwareComponent", {"host": server}),
            "interfaces": {"Standard": {"operations": {"create": create}}}}


class EditCase(MachineCase):
    def lost(self, target, *words):
        """Builds over the last build, and gives what that replaces or deletes."""
        said = self.mantus("build", *words, "-t", target).stderr
        found = re.findall(r"(replaces|deletes) ([a-z ]+) '(?:\w+_\w+\.)?(.*?)'", said)
        self.assertEqual(bool(found), "[replaces-resource]" in said)
        return {f"{verb} {role} {name.lower()}" for verb, role, name in found}

    def edit(self, before, after, targets=native.MACHINE_TARGETS, **sections):
        """What the edit costs, which has to be the same on each target."""
        self.stacks(targets, self.template(before))
        [cost] = {frozenset(self.lost(each, self.template(after, **sections))) for each in targets}
        return cost


class Warnings(EditCase):
    def test_a_first_build_and_a_harmless_edit_say_nothing(self):
        nodes = {"a": SERVER, "app": scripted("a", "echo")}
        self.assertEqual(self.lost("hot", self.template(nodes)), set())
        more = {**nodes, "a": {**SERVER, "metadata": {"team": "web"}}, "b": SERVER}
        self.assertEqual(self.edit(nodes, more), set())

    def test_a_changed_script_replaces_its_server(self):
        # The lines look like the ends of blocks and heredocs.
        text = 'cat <<EOT\n}\nresource "aws_instance" "b" {\nEOT\n# '
        nodes = {"a": SERVER, "b": SERVER, "app": scripted("a", text)}
        self.assertEqual(self.edit(nodes, {**nodes, "app": scripted("a", text + "x")}), {"replaces server a"})

    def test_a_new_default_of_a_parameter_counts(self):
        nodes = {"a": SERVER, "app": scripted("a", "echo", WORD={"get_input": "word"})}
        for target in native.MACHINE_TARGETS:
            for word, cost in (("one", set()), ("two", {"replaces server a"})):
                inputs = {"word": {"type": "string", "default": word}}
                self.assertEqual(self.lost(target, self.template(nodes, inputs=inputs)), cost, target)

    def test_a_rename_deletes_unless_it_keeps_its_id(self):
        self.assertEqual(self.edit({"v": VOLUME}, {"w": VOLUME}), {"deletes volume v"})
        self.assertEqual(self.edit({"w": VOLUME}, {"x": {**VOLUME, "metadata": {"mantus.id": "w"}}}), set())

    def test_a_volume_may_grow_but_not_shrink(self):
        large = node("tosca.nodes.Storage.BlockStorage", size="100 GB")
        self.assertEqual(self.edit({"v": VOLUME}, {"v": large}), set())
        self.assertEqual(self.edit({"v": large}, {"v": VOLUME}), {"replaces volume v"})

    def test_it_agrees_with_diff(self):
        for target in native.MACHINE_TARGETS:
            self.lost(target, *samples.TOUR)
            told = self.lost(target, *samples.TOUR, "-a", "hardening")
            report = self.mantus("diff", *samples.TOUR, "--add", "hardening", "-t", target, "--format", "json")
            listed = [each for each in json.loads(report.stdout)["resources"]
                      if each["change"] == "replaced" and each.get("role")]
            self.assertTrue(told)
            self.assertEqual(len(told), len(listed), target)

    def test_strict_does_not_keep_the_folder_from_changing(self):
        self.lost("hot", self.template({"a": SERVER}))
        self.assertEqual(self.lost("hot", self.template({"b": SERVER}), "--strict"), {"deletes server a"})


class DefaultNetwork(EditCase):
    def network_of_a(self, nodes, *words):
        [link] = [each["to"] for each in self.graph(self.template({**nodes, "a": SERVER}), *words)["edges"]
                  if each["from"] == "a.port" and each["requirement"] == "link"]
        return link

    def test_a_marked_network_moves_nobody(self):
        first = {**ROUTED, "net": marked(ROUTED["net"], "false"), "a": SERVER}
        self.assertEqual(self.edit({"a": SERVER}, first), set())
        for mark in ({"net": marked(ROUTED["net"], True)}, {"net2": marked(SECOND["net2"], False)}):
            self.assertEqual(self.network_of_a({**ROUTED, **SECOND, **mark}), "net")

    def test_a_move_is_told_with_its_cure(self):
        for target in (*AWS, "terraform-openstack"):
            self.stacks([target], self.template({**ROUTED, "a": SERVER}))
            said = self.mantus("build", self.template({**ROUTED, **SECOND, "a": SERVER}), "-t", target).stderr
            self.assertRegex(said, r"(?s)replaces server.*'mantus.default: false'")

    def test_the_networks_of_a_substitution_move_nobody(self):
        self.write("library/annex.yaml", json.dumps({
            "tosca_definitions_version": "tosca_simple_yaml_1_3",
            "node_types": {"acme.Annex": {"derived_from": "tosca.nodes.Root"}},
            "topology_template": {"substitution_mappings": {"node_type": "acme.Annex"},
                                  "node_templates": {"router": ROUTED["router"], **SECOND}}}))
        self.assertEqual(self.network_of_a({**ROUTED, "annex": node("acme.Annex")}, "-L", "library"), "net")

    def test_an_existing_network_can_be_the_default(self):
        self.assertEqual(self.network_of_a({"old": marked(node("tosca.nodes.network.Network", network_id="x"), "true")}),
                         "old")

    def test_marks_that_say_nothing_clear_are_refused(self):
        both = {**ROUTED, **SECOND, "net": marked(ROUTED["net"], "true"), "net2": marked(SECOND["net2"], "true")}
        self.assertIn("[two-default-networks]", self.said("hot", both, 1))
        self.assertIn("[bad-default-network]", self.said("hot", {"net": marked(ROUTED["net"], "sure")}, 1))


class Aspects(EditCase):
    def test_switching_access_on_and_off_replaces_nothing(self):
        bastion = ("-a", "bastion", "--set", f"bastion.admin_cidr={ADMINS}")
        floating = ("-a", "floating-ip")
        for target in native.MACHINE_TARGETS:
            self.lost(target, *samples.SHOP)
            for words in (DEBUG, floating, bastion, DEBUG + floating + bastion):
                self.assertEqual(self.lost(target, *samples.SHOP, *words), set(), (target, words))
                self.assertEqual({each for each in self.lost(target, *samples.SHOP) if "bastion" not in each}, set())

    def test_floating_ip_opens_the_private_subnet_on_aws(self):
        for target, stack in zip(AWS, self.stacks(AWS, *samples.SHOP, "-a", "floating-ip")):
            cloud = meaning.Aws(stack)
            self.assertEqual(len(cloud.all), 2)
            for server in cloud.all:
                self.assertTrue(cloud.is_public(server))
                self.assertEqual([each.type in GATEWAYS for each in cloud.gateways(server)], [True])
            self.assertEqual(stack.of("AWS::EC2::NatGateway", "aws_nat_gateway"), [], target)


class OnAws(EditCase):
    def test_a_fixed_address_shields_its_readers(self):
        def nodes(text):
            return {**ROUTED, "a": SERVER, "b": SERVER,
                    "p": node("tosca.nodes.network.Port", {"binding": "a"}, {"link": "net"}, ip_address="10.0.0.9"),
                    "on_a": scripted("a", text, PEER={"get_attribute": ["b", "private_address"]} if text else "x"),
                    "on_b": scripted("b", "echo", PEER={"get_attribute": ["a", "private_address"]})}
        for target in AWS:
            self.lost(target, self.template(nodes("")))
            self.assertLessEqual(self.lost(target, self.template(nodes("echo"))), {"replaces server a"})
            stack = native.load(self.folder / "out" / target)
            self.assertEqual(stack.of("AWS::EC2::NetworkInterface", "aws_network_interface"), [])

    def test_without_one_the_readers_are_told_too(self):
        nodes = {"a": SERVER, "b": SERVER, "on_a": software("a"),
                 "on_b": scripted("b", "echo", PEER={"get_attribute": ["a", "private_address"]})}
        self.assertEqual(self.edit(nodes, {**nodes, "on_a": scripted("a", "echo")}, AWS),
                         {"replaces server a", "replaces server b"})

    def test_an_update_that_cloudformation_cannot_make_is_told(self):
        nodes = {"a": node("tosca.nodes.Compute", {"local_storage": "v"}), "v": VOLUME}
        self.stacks(AWS, self.template(nodes))
        key = node("mantus.nodes.KeyPair", {"authorizes": "a"}, public_key="ssh-ed25519 AAAA")
        said = self.mantus("build", self.template({**nodes, "key": key}), "-t", ",".join(AWS)).stderr
        self.assertEqual((said.count("replaces server"), said.count("would roll back")), (2, 1))

    def test_another_region_replaces_everything(self):
        def lost(zone):
            return self.lost("terraform-aws", self.template({"a": SERVER}, policies=[
                {"p": {"type": "mantus.policies.Placement", "targets": ["a"], "properties": {"zone": zone}}}]))
        self.assertEqual(lost("eu-west-1a"), set())
        self.assertEqual(lost("eu-west-2a"), {"replaces whole deployment provider.aws"})

    def test_a_zone_for_one_server_leaves_the_others_on_terraform(self):
        policies = [{"there": {"type": "mantus.policies.Placement", "targets": ["b"],
                               "properties": {"zone": "eu-west-1a"}}}]
        self.assertEqual(self.edit({"a": SERVER}, {"a": SERVER, "b": SERVER}, ["terraform-aws"], policies=policies),
                         set())
        subnet = native.load(self.folder / "out/terraform-aws").resources["aws_subnet.implied_network_subnet_private_a"]
        self.assertEqual(subnet["availability_zone"], "eu-west-1a")
        self.assertIn("postcondition", subnet["lifecycle"][0])
        self.assertTrue(any("-replace" in str(each) for each in leaves(subnet)))

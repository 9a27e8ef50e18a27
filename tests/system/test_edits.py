"""An edit replaces only what it has to, and the build says what that is, or refuses."""

import json
import re
import shutil

import yaml

from tests.support import meaning, native, samples
from tests.support.machines import (
    ADMINS, AWS, DEBUG, GATEWAYS, NETWORK, ROUTED, SERVER, MachineCase, leaves, marked, node, software)
from tests.support.mantus import EXAMPLES, ROOT, snapshot

KEY = node("mantus.nodes.KeyPair", {"authorizes": "a"}, public_key="ssh-ed25519 AAAA")
VOLUME = node("tosca.nodes.Storage.BlockStorage", size="20 GB")
SECOND = {"net2": node("tosca.nodes.network.Network", cidr="10.0.1.0/24"),
          "leg2": node("mantus.nodes.RouterInterface", {"routable": "net2"}, {"router": "router"})}


def scripted(server, text, **inputs):
    create = {"implementation": f"true\n{text}\n", "inputs": inputs}
    return {**node("tosca.nodes.SoftwareComponent", {"host": server}),
            "interfaces": {"Standard": {"operations": {"create": create}}}}


class EditCase(MachineCase):
    def lost(self, target, *words):
        """Builds over the last build, and gives what that replaces or deletes."""
        said = self.mantus("build", *words, "-t", target, "--replace", "*").stderr
        found = re.findall(r"(replaces|deletes) ([a-z ]+) '(?:\w+_\w+\.)?(.*?)'", said)
        self.assertEqual(bool(found), "[replaces-resource]" in said)
        return {f"{verb} {role} {name.lower()}" for verb, role, name in found}

    def edit(self, before, after, targets=native.MACHINE_TARGETS, **sections):
        """What the edit costs, which has to be the same on each target."""
        self.stacks(targets, self.template(before), "--replace", "*")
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

    def test_a_list_with_a_default_stays_a_parameter_unless_an_item_holds_a_comma(self):
        nodes = {"a": SERVER, "app": scripted("a", "echo", WORDS={"get_input": "words"})}
        for default, is_offered in ((["one", "two"], True), (["one, two"], False)):
            inputs = {"words": {"type": "list", "entry_schema": {"type": "string"}, "default": default}}
            self.stacks(["hot"], self.template(nodes, inputs=inputs))
            printed = yaml.safe_load((self.folder / "out/hot/main.yaml").read_text("utf-8"))
            self.assertEqual("words" in printed["parameters"], is_offered)

    def test_a_rename_deletes_unless_it_keeps_its_id(self):
        self.assertEqual(self.edit({"v": VOLUME}, {"w": VOLUME}), {"deletes volume v"})
        self.assertEqual(self.edit({"w": VOLUME}, {"x": {**VOLUME, "metadata": {"mantus.id": "w"}}}), set())

    def test_a_rename_keeps_the_parameters_of_its_secrets(self):
        self.write("own.tml", """
            filters: {kept: {root: Compute, rule: "name(R) in ['old', 'new']"}}
            actions:
              store:
                type: create
                args: {for_each: [kept, server], name: db, tosca_type: mantus.nodes.SqlDatabase, properties: {managed: false}}
            """)
        for body, aspects in ((node("mantus.nodes.SqlDatabase", managed=False), ()),
                              (node("mantus.nodes.SqlDatabase", managed=False, password="written"), ()),
                              (scripted("a", "echo", DB_PASSWORD="written"), ()), (SERVER, ("-a", "own.tml"))):
            for target in ("hot", "terraform-aws"):
                self.lost(target, self.template({"a": SERVER, "old": body}), *aspects)
                renamed = self.template({"a": SERVER, "new": {**body, "metadata": {"mantus.id": "old"}}})
                self.assertEqual(self.lost(target, renamed, *aspects), set(), (body, target))

    def test_renamed_files_of_a_container_keep_its_server(self):
        def nodes(name):
            mount = {"node": name, "relationship": {"type": "mantus.relationships.Mounts", "properties": {"location": "/etc/x"}}}
            return {"a": SERVER, name: {**node("mantus.nodes.Config", data={"x": "y"}), "metadata": {"mantus.id": "old"}},
                    "app": node("mantus.nodes.Container", {"host": "a"}, {"volume": mount}, image="nginx:1.27")}
        self.assertEqual(self.edit(nodes("old"), nodes("new"), ["hot"]), set())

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


class Refusals(EditCase):
    def refused(self, before, after, targets, **sections):
        """The nodes that the build wants accepted. It has to leave the folder alone until they are."""
        asked = set()
        for target in targets:
            shutil.rmtree(self.folder / "out", ignore_errors=True)
            self.stacks([target], self.template(before))
            was = snapshot(self.folder / "out")
            call = ("build", self.template(after, **sections), "-t", target)
            said = self.mantus(*call, status=1).stderr
            self.assertRegex(said, r"t\.yaml:\d+:\d+: error: ")
            self.assertIn("[refused-replacement]", said)
            self.mantus(*call, "--replace", "another", status=1)
            self.assertEqual(snapshot(self.folder / "out"), was)
            names = re.search(r"--replace (\S+)", said)[1]
            self.assertIn("[replaces-resource]", self.mantus(*call, "--replace", names).stderr)
            self.assertNotIn("replace", self.mantus(*call).stderr)
            asked.add(names)
        [names] = asked
        return names

    def test_a_key_pair(self):
        nodes = {"a": SERVER, "b": SERVER}
        targets = [each for each in native.MACHINE_TARGETS if each != "terraform-google"]
        self.assertEqual(self.refused(nodes, {**nodes, "key": KEY}, targets), "a")
        self.assertEqual(self.edit(nodes, {**nodes, "key": KEY}, ["terraform-google"]), set())

    def test_a_public_address_on_aws(self):
        nodes = {**ROUTED, "a": SERVER, "b": SERVER,
                 "p": node("tosca.nodes.network.Port", {"binding": "a"}, {"link": "net"})}
        public = {**nodes, "f": node("mantus.nodes.FloatingIP", {"floatable": "p"})}
        self.assertEqual(self.refused(nodes, public, AWS), "a")
        self.assertEqual(self.refused(public, nodes, AWS), "a")
        read = {"where": {"value": {"get_attribute": ["b", "public_address"]}}}
        self.assertEqual(self.refused(nodes, nodes, AWS, outputs=read), "b")

    def test_a_loop_of_addresses_on_aws(self):
        nodes = {"a": SERVER, "b": SERVER, "on_a": scripted("a", "echo", PEER={"get_attribute": ["b", "private_address"]})}
        loop = {**nodes, "on_b": scripted("b", "echo", PEER={"get_attribute": ["a", "private_address"]})}
        self.assertEqual(self.refused(nodes, loop, AWS), "a,b")

    def test_a_server_that_only_reads_the_address_of_a_replaced_one(self):
        for more in ({}, {"metadata": {"mantus.stack": "true"}}):
            nodes = {"a": {**SERVER, **more}, "web-2": {**SERVER, **more}, "on_a": software("a"),
                     "on_web": scripted("web-2", "echo", PEER={"get_attribute": ["a", "private_address"]})}
            self.assertEqual(self.refused(nodes, {**nodes, "on_a": scripted("a", "echo")}, AWS), "web-2")

    def test_the_first_dependency_on_software_of_a_live_server(self):
        nodes = {"a": SERVER, "first": software("a")}
        more = {**nodes, "b": SERVER, "then": software("b", {"dependency": "first"})}
        self.assertEqual(self.refused(nodes, more, native.MACHINE_TARGETS), "a")

    def test_a_larger_root_disk_on_aws(self):
        large = {**SERVER, "capabilities": {"host": {"properties": {"disk_size": "50 GB"}}}}
        self.assertEqual(self.refused({"a": SERVER}, {"a": large}, AWS), "a")

    def test_a_smaller_volume(self):
        large = node("tosca.nodes.Storage.BlockStorage", size="100 GB")
        self.assertEqual(self.refused({"v": large}, {"v": VOLUME}, native.MACHINE_TARGETS), "v")

    def test_a_renamed_volume(self):
        self.assertEqual(self.refused({"v": VOLUME}, {"w": VOLUME}, ["hot"]), "v")

    def test_a_deleted_bucket(self):
        nodes = {"a": SERVER, "files": node("tosca.nodes.Storage.ObjectStorage", name="files")}
        self.assertEqual(self.refused(nodes, {"a": SERVER}, ["hot"]), "files")

    def test_a_lost_database_or_bucket_that_is_most_of_a_small_project(self):
        def nodes(node_name, name):
            return {"a": SERVER, node_name: node("mantus.nodes.SqlDatabase", name=name, user="shop")}
        self.refused(nodes("db", "shop"), nodes("other", "shop"), ["hot"])
        self.refused(nodes("db", "shop"), nodes("other", "shop"), ["terraform-google"])
        for target in ("terraform-aws", "terraform-google", "terraform-azure"):
            self.assertEqual(self.refused(nodes("db", "shop"), nodes("db", "shop2"), [target]), "db.service")
        bucket = {"a": SERVER, "files": node("tosca.nodes.Storage.ObjectStorage", name="files")}
        self.refused(bucket, {"a": SERVER}, ["terraform-azure"])

    def test_a_new_volume_that_takes_the_device_of_an_old_one(self):
        def nodes(*names):
            attached = [{"local_storage": name} for name in names]
            return {"a": {**SERVER, "requirements": attached}, **dict.fromkeys(names, VOLUME)}
        # Each name has the device of 'tmp' on that target, and comes first.
        for target, name in (("cloudformation", "data169"), ("terraform-aws", "data169"),
                             ("terraform-azure", "data122")):
            self.refused(nodes("tmp"), nodes(name, "tmp"), [target])
        said = self.mantus("check", self.template(nodes("data44", "tmp")), "-t", "occi", status=1).stderr
        self.assertIn("give the newer of the two a 'device'", said)

    def test_another_database_engine(self):
        def nodes(engine):
            return {"a": SERVER, "db": node("mantus.nodes.SqlDatabase", name="shop", user="shop", engine=engine)}
        for target in ("terraform-aws", "terraform-google", "terraform-azure"):
            self.assertEqual(self.refused(nodes("mysql"), nodes("postgresql"), [target]), "db.service")

    def test_another_existing_network(self):
        def nodes(subnet):
            return {"a": SERVER, "net": node("tosca.nodes.network.Network", network_id=subnet),
                    "p": node("tosca.nodes.network.Port", {"binding": "a"}, {"link": "net"})}
        self.assertEqual(self.refused(nodes("subnet-0123abcd"), nodes("subnet-4567abcd"), AWS), "a")

    def test_a_field_is_not_changed_by_one_that_comes_after_it(self):
        def tagged(each):
            return {**each, "metadata": {"team": "web"}}
        bucket = node("tosca.nodes.Storage.ObjectStorage", name="files")
        large = {**SERVER, "capabilities": {"host": {"properties": {"disk_size": "50 GB"}}}}
        for target, before, after in (("terraform-aws", {"a": SERVER, "key": KEY}, {"a": SERVER, "key": tagged(KEY)}),
                                      ("terraform-openstack", {"files": bucket}, {"files": tagged(bucket)}),
                                      ("terraform-azure", {"a": SERVER}, {"a": large})):
            self.assertEqual(self.edit(before, after, [target]), set(), target)

    def test_another_template_is_no_rename(self):
        self.stacks(["hot"], self.template({"a": SERVER, "v": VOLUME}))
        self.assertIn("deletes volume", self.mantus("build", self.template({"w": VOLUME}), "-t", "hot").stderr)

    def test_a_resource_that_changes_its_type(self):
        policies = [{"p": {"type": "mantus.policies.CpuScaling", "targets": ["a"]}}]
        nodes = {"a": {**SERVER, "capabilities": {"scalable": {"properties": {"max_instances": 3}}}}}
        self.assertEqual(self.refused(nodes, nodes, ("hot", *AWS), policies=policies), "a")

    def test_a_move_to_a_nested_stack(self):
        nodes = {"a": node("tosca.nodes.Compute", {"local_storage": "v"}), "v": VOLUME}
        nested = {**nodes, "a": {**nodes["a"], "metadata": {"mantus.stack": "front"}}}
        self.assertEqual(self.refused(nodes, nested, ["cloudformation"]), "a,v")
        report = self.mantus("diff", self.template(nodes), "--add", "nested-stacks", "-t", "cloudformation", "--format", "json")
        self.assertEqual(json.loads(report.stdout)["lost"], ["a", "v"])

    def test_what_an_edit_asks_for_is_only_told(self):
        def nodes(text, version):
            system = {"os": {"properties": {"type": "linux", "distribution": "ubuntu", "version": version}}}
            return {"a": {**SERVER, "capabilities": system}, "app": scripted("a", text)}
        for target in native.MACHINE_TARGETS:
            self.stacks([target], self.template(nodes("echo", "22.04")))
            for edited in (nodes("date", "22.04"), nodes("date", "24.04"), {"b": SERVER}):
                self.assertIn("[replaces-resource]", self.mantus("build", self.template(edited), "-t", target).stderr)

    def test_the_stages_of_the_shop_follow_each_other_into_one_folder(self):
        self.mantus("build", EXAMPLES / "shop", "-s", "ci")
        said = self.mantus("build", EXAMPLES / "shop", "-s", "production", "-t", "terraform-aws").stderr
        self.assertIn("replaces server 'aws_instance.monitoring_server'", said)
        self.mantus("build", EXAMPLES / "shop")

    def test_one_target_holds_back_all(self):
        targets = ("terraform-google", "hot")
        self.stacks(targets, self.template({"a": SERVER}))
        was = snapshot(self.folder / "out")
        self.mantus("build", self.template({"a": SERVER, "key": KEY}), "-t", ",".join(targets), status=1)
        self.assertEqual(snapshot(self.folder / "out"), was)


class Inventories(EditCase):
    """A project in a checkout, whose output folder is gone before each build, as in CI."""

    def setUp(self):
        super().setUp()
        (self.folder / ".git").mkdir()
        self.write("mantus.yaml", "template: t.yaml\ntargets: [cloudformation]\nstages: { ci: {} }\n")

    def build(self, nodes, *words, status=0):
        shutil.rmtree(self.folder / "out", ignore_errors=True)
        self.template(nodes)
        return self.mantus("build", *words, status=status).stderr

    def test_a_refusal_needs_no_output_folder(self):
        self.assertIn("mantus_built/", self.build({"a": SERVER}))
        was = snapshot(self.folder / "mantus_built")
        for words in ((), ("-o", "out")):
            self.assertIn("--replace a", self.build({"a": SERVER, "key": KEY}, *words, status=1))
            self.assertFalse((self.folder / "out").exists())
        self.build({"a": SERVER, "key": KEY}, "-o", "out", "--replace", "a")
        self.assertEqual(snapshot(self.folder / "mantus_built"), was)
        self.build({"a": SERVER, "key": KEY}, "--replace", "a")
        self.assertNotIn("replace", self.build({"a": SERVER, "key": KEY}))

    def test_a_loss_is_told_once_when_the_folder_is_there_too(self):
        self.build({"a": SERVER})
        self.template({"b": SERVER})
        self.assertEqual(self.mantus("build").stderr.count("deletes server"), 1)

    def test_each_stage_has_its_own(self):
        self.build({"a": SERVER})
        self.build({"a": SERVER, "key": KEY}, "-s", "ci")
        self.assertEqual(sorted(snapshot(self.folder / "mantus_built")), ["ci.cloudformation", "cloudformation"])

    def test_none_is_started_outside_a_checkout(self):
        (self.folder / ".git").rmdir()
        self.build({"a": SERVER})
        self.assertFalse((self.folder / "mantus_built").exists())

    def test_other_line_ends_are_no_change(self):
        self.build({"a": SERVER})
        path = self.folder / "mantus_built/cloudformation"
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
        self.assertNotIn("mantus_built", self.build({"a": SERVER}))

    def test_a_damaged_or_foreign_file_stays(self):
        for text in ("mine\n", "mantus-inventory 2\n", "mantus-inventory 1\n<<<<<<< HEAD\n", "mantus-inventory 1\n a b\n"):
            path = self.write("mantus_built/cloudformation", text)
            self.assertIn("[unreadable-inventory]", self.build({"a": SERVER}, status=2))
            self.assertEqual(path.read_text("utf-8"), text)

    def test_a_merge_conflict_is_named(self):
        self.write("mantus_built/cloudformation", "mantus-inventory 1\n<<<<<<< HEAD\n")
        self.assertIn("merge conflict", self.build({"a": SERVER}, status=2))

    def test_a_project_is_never_taken_for_another_template(self):
        self.build({"a": SERVER, "files": node("tosca.nodes.Storage.ObjectStorage", name="files")})
        self.assertIn("deletes bucket", self.build({"b": SERVER}, status=1))

    def test_a_link_out_of_the_project_is_not_followed(self):
        self.write("project/mantus.yaml", "template: t.yaml\ntargets: [hot]\n")
        self.template({"a": SERVER}).rename(self.folder / "project/t.yaml")
        (self.folder / ".git").rename(self.folder / "project/.git")
        (self.folder / "elsewhere").mkdir()
        (self.folder / "project/mantus_built").symlink_to("../elsewhere")
        self.assertIn("[path-outside-project]", self.mantus("build", cwd=self.folder / "project", status=1).stderr)
        self.assertEqual(snapshot(self.folder / "elsewhere"), {})

    def test_check_is_a_gate_that_writes_nothing(self):
        self.build({"a": SERVER})
        self.template({"a": SERVER, "key": KEY})
        was = snapshot(self.folder)
        self.assertIn("[refused-replacement]", self.mantus("check", status=1).stderr)
        self.mantus("check", "--replace", "a")
        self.mantus("check", "-s", "ci")
        self.assertEqual(snapshot(self.folder), was)

    def test_a_frozen_one_is_read(self):
        shutil.copytree(ROOT / "tests/frozen/inventory-1", self.folder / "mantus_built")
        self.assertNotIn("replace", self.build({"a": SERVER, "v": VOLUME}))
        shutil.copytree(ROOT / "tests/frozen/inventory-1", self.folder / "mantus_built", dirs_exist_ok=True)
        self.assertIn("--replace a\n", self.build({"a": SERVER, "v": VOLUME, "key": KEY}, status=1))

    def test_they_hold_what_real_parsers_find(self):
        """Mantus reads its own output by its layout. This fails when a printer leaves that."""
        shutil.copytree(EXAMPLES, self.folder / "examples")
        for sample in ("tour/tour.yaml", "shop/shop.yaml"):
            self.write("mantus.yaml", f"template: examples/{sample}\nlibraries: [examples/shop/library]\n")
            for target, stack in zip(native.MACHINE_TARGETS, self.stacks(native.MACHINE_TARGETS, "--replace", "*")):
                with self.subTest(sample=sample, target=target):
                    self.assertEqual(self.listed(target, stack), self.parsed(target, stack))

    def listed(self, target, stack):
        found = {}
        for line in (self.folder / "mantus_built" / target).read_text("utf-8").splitlines():
            kind, name, *rest = line.split(" ")
            if kind == "resource":
                fields = {}
                if name in stack.resources:
                    found[name] = fields
            elif not kind and not name.endswith(".list_for_dependents"):
                fields[name] = {each for each in rest[1:] if each in stack.resources}
        return found

    def parsed(self, target, stack):
        text = (ROOT / "backends" / target / "replacement.yaml").read_text("utf-8")
        rules = yaml.safe_load(text)["settings"]["replacement"]
        found = {}
        for resource in stack.of(*rules):
            rule, fields = rules[resource.type], found.setdefault(resource.address, {})
            ignored = str([each.get("ignore_changes") for each in resource.get("lifecycle", [])])
            paths = [path for key in (["expected"] if rule.get("passes_on") else ["fields", "only_grows"])
                     for path in rule.get(key, []) if path not in ignored]
            for keys, leaf in native.walk(resource.properties):
                inside = [path for path in paths if f"{'.'.join(map(str, keys))}.".startswith(f"{path}.")]
                for path in inside or ["content"] * bool(rule.get("passes_on")):
                    fields.setdefault(path, set()).update(each.address for each in stack.named_in(leaf, *rules))
        return found


class DefaultNetwork(EditCase):
    def network_of_a(self, nodes, *words):
        [link] = [each["to"] for each in self.graph(self.template({**nodes, "a": SERVER}), *words)["edges"]
                  if each["from"] == "a.port" and each["requirement"] == "link"]
        return link

    def test_a_marked_network_moves_nobody(self):
        first = {**ROUTED, "net": marked(NETWORK, "false"), "a": SERVER}
        self.assertEqual(self.edit({"a": SERVER}, first), set())
        for mark in ({"net": marked(NETWORK, True)}, {"net2": marked(SECOND["net2"], False)}):
            self.assertEqual(self.network_of_a({**ROUTED, **SECOND, **mark}), "net")

    def test_a_move_is_refused_with_its_cure(self):
        for target in (*AWS, "terraform-openstack"):
            self.stacks([target], self.template({**ROUTED, "a": SERVER}))
            said = self.mantus("build", self.template({**ROUTED, **SECOND, "a": SERVER}), "-t", target, status=1).stderr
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
        both = {**ROUTED, **SECOND, "net": marked(NETWORK, "true"), "net2": marked(SECOND["net2"], "true")}
        self.assertIn("[two-default-networks]", self.said("hot", both, 1))
        self.assertIn("[bad-default-network]", self.said("hot", {"net": marked(NETWORK, "sure")}, 1))


class Aspects(EditCase):
    def test_switching_access_on_and_off_replaces_nothing(self):
        bastion = ("-a", "bastion", "--set", f"bastion.admin_cidr={ADMINS}")
        floating = ("-a", "floating-ip")
        for target in native.MACHINE_TARGETS:
            self.lost(target, *samples.SHOP)
            for words in (DEBUG, floating, bastion, DEBUG + floating + bastion):
                self.assertEqual(self.lost(target, *samples.SHOP, *words), set(), (target, words))
                self.assertEqual({each for each in self.lost(target, *samples.SHOP) if "bastion" not in each}, set())

    def test_the_aspect_of_the_paper_replaces_nothing(self):
        for words in ((EXAMPLES / "site/site.yaml",), samples.OVERCLOUD):
            for target in AWS:
                self.lost(target, *words)
                self.assertEqual(self.lost(target, *words, "-a", EXAMPLES / "site/expose.tml"), set())
                self.assertEqual(self.lost(target, *words), set())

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

    def test_an_update_that_cloudformation_cannot_make_is_told(self):
        nodes = {"a": node("tosca.nodes.Compute", {"local_storage": "v"}), "v": VOLUME}
        self.stacks(AWS, self.template(nodes))
        said = self.mantus("build", self.template({**nodes, "key": KEY}), "-t", ",".join(AWS), status=1).stderr
        self.assertEqual((said.count("replaces server"), said.count("would roll back")), (2, 1))

    def test_another_region_replaces_everything(self):
        def lost(zone):
            return self.lost("terraform-aws", self.template({"a": SERVER}, policies=[
                {"p": {"type": "mantus.policies.Placement", "targets": ["a"], "properties": {"zone": zone}}}]))
        self.assertEqual(lost("eu-west-1a"), set())
        self.assertEqual(lost("eu-west-2a"), {"replaces whole deployment provider.aws"})

    def test_so_does_another_project_or_region_of_a_provider(self):
        for cloud, kind, key in (("google", "GoogleProject", "project"), ("openstack", "Placement", "region")):
            lost = [self.lost(f"terraform-{cloud}", self.template({"a": SERVER}, policies=[
                {"p": {"type": f"mantus.policies.{kind}", "properties": {key: name}}}])) for name in ("first", "second")]
            self.assertEqual(lost, [set(), {f"replaces whole deployment provider.{cloud}"}])

    def test_a_zone_for_one_server_leaves_the_others_on_terraform(self):
        policies = [{"there": {"type": "mantus.policies.Placement", "targets": ["b"],
                               "properties": {"zone": "eu-west-1a"}}}]
        self.assertEqual(self.edit({"a": SERVER}, {"a": SERVER, "b": SERVER}, ["terraform-aws"], policies=policies),
                         set())
        subnet = native.load(self.folder / "out/terraform-aws").resources["aws_subnet.implied_network_subnet_private_a"]
        self.assertEqual(subnet["availability_zone"], "eu-west-1a")
        self.assertIn("postcondition", subnet["lifecycle"][0])
        self.assertTrue(any("-replace" in str(each) for each in leaves(subnet)))

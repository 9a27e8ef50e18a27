"""What waits for a boot script: the servers that depend on it, and Azure."""

import re
import sys
import unittest

from tests.support import meaning, native, sandbox, user_data
from tests.support.machines import ROUTED, SERVER, MachineCase, node, software

# Stands for systemd: it serves the socket unit that it is asked to start, as the unit files say.
SYSTEMCTL = """
import configparser, os, socket, subprocess, sys
units = configparser.ConfigParser()
units.read([f"/opt/{sys.argv[-1]}", f"/opt/{sys.argv[-1].replace('.socket', '@.service')}"])
server = socket.create_server(("127.0.0.1", int(units["Socket"]["ListenStream"])))
if os.fork() == 0:
    os.closerange(0, 3)
    with open("/opt/pid", "a") as file:
        print(os.getpid(), file=file)
    server.settimeout(30)
    while True:
        with server.accept()[0] as client:
            subprocess.run(units["Service"]["ExecStart"].lstrip("-").split(), stdout=client)
"""


def noting(server, word, *more, pause=0):
    create = f"sleep {pause}\necho {word} >>/srv/order\n"
    return {**node("tosca.nodes.SoftwareComponent", {"host": server}, *more),
            "interfaces": {"Standard": {"operations": {"create": create}}}}


PAIR = {"a": SERVER, "b": SERVER, "first": software("a"), "then": software("b", {"dependency": "first"})}


class Dependencies(MachineCase):
    def test_only_the_dependent_may_ask(self):
        template = self.template({**PAIR, "c": SERVER})
        for target, stack in zip(native.MACHINE_TARGETS, self.stacks(native.MACHINE_TARGETS, template)):
            self.assertEqual({name: each.admits for name, each in meaning.servers_of(target, stack).items()},
                             {"a": {("tcp/61780", "b")}, "b": set(), "c": set()}, target)

    def test_nothing_is_opened_where_there_is_nothing_to_wait_for(self):
        idle = node("tosca.nodes.SoftwareComponent", {"host": "a"})
        for nodes in ({**PAIR, "first": idle}, {**PAIR, "then": software("a", {"dependency": "first"})},
                      {**PAIR, "then": software("b", {"dependency": "a"})}):
            self.assertNotIn("61780", str(self.graph(self.template(nodes))))

    def test_a_second_dependency_leaves_the_awaited_script_alone(self):
        nodes = {**PAIR, "other": software("a"), "c": SERVER}
        [before] = self.stacks(["hot"], self.template(nodes))
        [after] = self.stacks(["hot"], self.template({**nodes, "last": software("c", {"dependency": "other"})}))
        self.assertEqual(before.resources["a"].properties, after.resources["a"].properties)

    def test_a_client_waits_for_the_port_of_a_databases_host(self):
        connects = {"dependency": {"node": "db", "capability": "database_endpoint",
                                   "relationship": "tosca.relationships.ConnectsTo"}}
        template = self.template({
            "a": SERVER, "b": SERVER, "app": noting("b", "app", connects),
            "dbms": {**noting("a", "dbms"), "type": "tosca.nodes.DBMS", "properties": {"port": 3307}},
            "db": node("tosca.nodes.Database", {"host": "dbms"}, name="db")})
        self.assertNotIn("'port'", self.mantus("build", template, "-t", "hot").stderr)
        scripts = user_data.scripts(self.folder / "out/hot", {}, lambda ref: "peer")
        self.assertRegex("".join(scripts), r"(?s)\nwait_for 'peer' 3307\n.*run app create")

    def test_a_client_does_not_wait_for_a_port_that_no_script_opens(self):
        connects = {"dependency": {"node": "idle", "capability": "data_endpoint",
                                   "relationship": "tosca.relationships.ConnectsTo"}}
        for operation, waits in (("start", True), ("stop", False)):
            idle = {**software("a"), "interfaces": {"Standard": {"operations": {operation: "true\ntrue\n"}}}}
            self.stacks(["hot"], self.template({"a": SERVER, "b": SERVER, "idle": idle, "app": software("b", connects)}))
            scripts = user_data.scripts(self.folder / "out/hot", {}, lambda ref: "peer")
            self.assertEqual("\nwait_for 'peer' 8080" in "".join(scripts), waits)

    def test_software_that_starts_from_an_image_is_awaited(self):
        image = {"type": "tosca.artifacts.Deployment.Image.Container.Docker", "file": "nginx:1.27"}
        first = {**node("tosca.nodes.SoftwareComponent", {"host": "a"}), "artifacts": {"image": image}}
        self.stacks(["hot"], self.template({**PAIR, "first": first}))
        scripts = "".join(user_data.scripts(self.folder / "out/hot", {}, lambda ref: "peer"))
        self.assertRegex(scripts, r"(?s)\ncontainer first .*\nready first\n.*\nawait 'peer' 61780 first\n")

    def test_one_that_cannot_be_kept_is_reported(self):
        self.assertNotIn("warning", self.said("cloudformation", PAIR))
        island = {"island": node("tosca.nodes.network.Network", cidr="10.0.9.0/24"),
                  "p": node("tosca.nodes.network.Port", {"binding": "a"}, {"link": "island"})}
        self.assertEqual(self.said("hot", {**PAIR, **ROUTED, **island}).count("[unordered-dependency]"), 1)
        group = {**SERVER, "capabilities": {"scalable": {"properties": {"max_instances": 3}}}}
        template = self.template({**PAIR, "a": group},
                                 policies=[{"p": {"type": "mantus.policies.CpuScaling", "targets": ["a"]}}])
        self.assertIn("a group has no one server", self.mantus("check", template, "-t", "hot").stderr)

    @unittest.skipUnless(sandbox.is_available(), "needs user namespaces")
    def test_two_servers_take_turns(self):
        template = self.template({
            "a": SERVER, "b": SERVER, "one": noting("a", "one", pause=1),
            "two": noting("b", "two", {"dependency": "one"}, pause=1), "three": noting("a", "three", {"dependency": "two"})})
        self.stacks(native.MACHINE_TARGETS, template)
        for target in ("cloudformation", "terraform-google"):
            lines = []
            for number, script in enumerate(user_data.scripts(self.folder / "out" / target, {}, lambda _: "127.0.0.1")):
                self.command("shellcheck", "-", input=script)
                # The two share one address and one disk here, so each gets a port and folders of its own.
                script = re.sub("/(etc|run)/systemd/system", "/opt", script)
                script = script.replace("/var/lib/mantus", f"/var/lib/{number}").replace("mantus-ready", f"ready{number}")
                script = script.replace("announce 61780", f"announce 6178{number}").replace(" 61780 t", " 61781 t")
                lines.append(f"bash {self.write(f'{target}/{number}.sh', script)} &")
            self.write(f"{target}/bin/systemctl", f"#!{sys.executable}\n{SYSTEMCTL}").chmod(0o755)
            self.command(*sandbox.command(self.folder / target, "\n".join([*lines, "wait", "kill $(cat /opt/pid)"])))
            self.assertEqual((self.folder / target / "srv/order").read_text("utf-8").split(), ["one", "two", "three"])


class Azure(MachineCase):
    def test_the_check_comes_after_all_that_a_script_may_wait_for(self):
        mounted = {"local_storage": {"node": "v", "relationship": {
            "type": "tosca.relationships.AttachesTo", "properties": {"location": "/srv"}}}}
        [stack] = self.stacks(["terraform-azure"], self.template({
            **PAIR, "a": node("tosca.nodes.Compute", mounted), "idle": SERVER,
            "v": node("tosca.nodes.Storage.BlockStorage", size="1 GB")}))
        checks = stack.of("azurerm_virtual_machine_extension")
        self.assertEqual([each.name for each in checks], ["a_boot", "b_boot"])
        for check in checks:
            self.assertLessEqual(
                set(stack.of("azurerm_linux_virtual_machine", "azurerm_virtual_machine_data_disk_attachment")),
                stack.before(check))

    @unittest.skipUnless(sandbox.is_available(), "needs user namespaces")
    def test_the_check_fails_when_the_script_did(self):
        for code in (0, 1):
            app = software("a")
            app["interfaces"]["Standard"]["operations"]["create"] = f"true\nexit {code}\n"
            [stack] = self.stacks(["terraform-azure"], self.template({"a": SERVER, "app": app}))
            [script] = user_data.scripts(self.folder / "out/terraform-azure", {}, lambda _: "id")
            [check] = stack.of("azurerm_virtual_machine_extension")
            server = self.folder / f"server{code}"
            self.write(f"server{code}/bin/cloud-init", "#!/bin/sh\n").chmod(0o755)
            self.command(*sandbox.command(server, script), status=code)
            done = self.command(*sandbox.command(server, check["settings"].arguments[0]["commandToExecute"]), status=code)
            self.assertEqual(done.stderr, "failed: app create\n" * code)

    def test_two_balancers_of_one_server_are_front_ends_of_one(self):
        def balancer(application):
            return node("tosca.nodes.LoadBalancer", {"application": {"node": application, "capability": "data_endpoint"}})
        api = {**software("a"), "capabilities": {"data_endpoint": {"properties": {"port": 9090}}}}
        nodes = {"a": SERVER, "web": software("a"), "api": api, "one": balancer("web"), "two": balancer("api")}
        [stack] = self.stacks(["terraform-azure"], self.template(nodes))
        [shared] = stack.of("azurerm_lb")
        addresses = {each["name"]: stack.named_in(each["public_ip_address_id"])[0].name
                     for each in shared["frontend_ip_configuration"]}
        self.assertEqual({addresses[each["frontend_ip_configuration_name"]]: each["backend_port"]
                          for each in stack.of("azurerm_lb_rule")}, {"one_address": 8080, "two_address": 9090})
        self.assertIn("both lead to port 8080", self.said("terraform-azure", {**nodes, "two": balancer("web")}, 1))

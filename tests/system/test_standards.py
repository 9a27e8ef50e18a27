"""The targets edmm and occi, and plans, against rules from the specifications."""

import http.server
import itertools
import json
import os
import sys
import threading

import yaml

from tests.support import native
from tests.support.mantus import EXAMPLES, Case, snapshot
from tests.support.standards import INFRASTRUCTURE, OcciRules, read_edmm, read_occi

PAIR = EXAMPLES / "occi" / "pair.yaml"
CATALOG = EXAMPLES / "light" / "catalog.yaml"
SAMPLES = [PAIR, CATALOG, EXAMPLES / "site" / "site.yaml", EXAMPLES / "shop"]
AWKWARD = "it's ${HOME} \"$(false)\"\n`two`"

SERVICE = """
    tosca_definitions_version: tosca_simple_yaml_1_3
    node_types:
      acme.Box:
        derived_from: tosca.nodes.Compute
        properties: { rack: { type: integer, default: 7 } }
      acme.App:
        derived_from: tosca.nodes.SoftwareComponent
        properties: { zones: { type: list, entry_schema: string } }
        capabilities: { api: tosca.capabilities.Endpoint }
        requirements:
          - peer:
              capability: tosca.capabilities.Endpoint
              relationship: tosca.relationships.ConnectsTo
              occurrences: [0, 1]
    topology_template:
      inputs:
        text: { type: string, default: AWKWARD }
        key: { type: string, metadata: { sensitive: "true" } }
      node_templates:
        key_pair: { type: mantus.nodes.KeyPair, properties: { public_key: ssh-ed25519 AAAA }, requirements: [authorizes: one] }
        one: { type: tosca.nodes.Compute, interfaces: { Standard: { operations: { create: plain.sh } } } }
        two: { type: acme.Box }
        store:
          type: acme.App
          properties: { zones: [a, b] }
          capabilities: { api: { properties: { port: 81 } } }
          requirements: [host: two]
          artifacts: { seed: { type: tosca.artifacts.File, file: plain.sh, deploy_path: data/seed } }
          interfaces: { Standard: { operations: { start: plain.sh, stop: plain.sh } } }
        app:
          type: acme.App
          properties: { zones: [c] }
          artifacts: { war: { type: tosca.artifacts.Deployment, file: show.sh } }
          requirements:
            - host: one
            - peer:
                node: store
                relationship:
                  type: tosca.relationships.ConnectsTo
                  interfaces: { Configure: { operations: { post_configure_source: plain.sh } } }
          interfaces:
            Standard:
              operations:
                configure:
                  implementation: show.sh
                  inputs:
                    TEXT: { get_input: text }
                    URL: { concat: [{ get_input: key }, "@", { get_attribute: [two, public_address] }] }
                start: plain.sh
      outputs:
        address: { value: { get_attribute: [two, public_address] } }
    """.replace("AWKWARD", json.dumps(AWKWARD))

# SERVICE and CATALOG have a private port on a server with a public address, which OCCI cannot guard.
FILTERED = """
    mantus_mappings: 1
    targets: [occi]
    rules:
      firewall_rule: { for: mantus.nodes.FirewallRule, reads: [R.cidr, R.protocol, R.port, R.last_port] }
    """


class Standards(Case):
    def setUp(self):
        super().setUp()
        self.write("main.yaml", SERVICE)
        self.write("plain.sh", "#!/bin/sh\necho plain\n")
        self.write("show.sh", 'printf "%s|%s" "$TEXT" "$URL" >"$HOME/shown"\n')

    def build(self, template, target, *more):
        if target == "occi" and (template == CATALOG or template not in SAMPLES):
            self.write("filtered/mappings/firewall.yaml", FILTERED)
            more = (*more, "-L", "filtered")
        self.mantus("build", template, "-t", target, *more)
        return self.folder / "out" / target

    def run_script(self, text, variables, status=0):
        self.command("bash", "-c", text, status=status,
                     env={"PATH": os.environ["PATH"], "HOME": str(self.folder), **variables})

    def shown(self):
        return (self.folder / "shown").read_text()


class Models(Standards):
    def test_the_examples_keep_the_rules(self):
        for sample in [*SAMPLES, "main.yaml"]:
            with self.subTest(str(sample)):
                self.assertTrue(read_edmm(self.build(sample, "edmm"))["components"])
                self.assertTrue(read_occi(self.build(sample, "occi"))[0]["resources"])

    def test_the_order_of_nodes_changes_no_byte(self):
        template = yaml.safe_load((self.folder / "main.yaml").read_text())
        nodes = template["topology_template"]["node_templates"]
        template["topology_template"]["node_templates"] = dict(reversed(nodes.items()))
        self.write("turned.yaml", yaml.safe_dump(template, sort_keys=False))
        for target in ("edmm", "occi"):
            self.assertEqual(snapshot(self.build("main.yaml", target)), snapshot(self.build("turned.yaml", target)))

    def test_a_renamed_node_keeps_its_id(self):
        text = PAIR.read_text().replace("    back:\n", "    rear:\n      metadata: { mantus.id: back }\n")
        self.write("renamed.yaml", text.replace("binding: back", "binding: rear"))
        self.assertEqual(read_edmm(self.build(PAIR, "edmm")), read_edmm(self.build("renamed.yaml", "edmm")))
        self.assertEqual(read_occi(self.build(PAIR, "occi")), read_occi(self.build("renamed.yaml", "occi")))

    def test_diff_tells_of_a_replaced_server(self):
        self.write("new.yaml", PAIR.read_text().replace('debian, version: "13"', 'rocky, version: "9"'))
        for target in ("edmm", "occi"):
            self.assertRegex(self.mantus("diff", PAIR, "new.yaml", "-t", target).stdout, r"(?i)replace.*back|back.*replace")


class Edmm(Standards):
    def test_reduction(self):
        model = read_edmm(self.build("main.yaml", "edmm"))
        components = model["components"]
        self.assertEqual(set(components), {"one", "two", "store", "app"})
        self.assertEqual(components["one"]["properties"], {"public_key": "ssh-ed25519 AAAA"})
        self.assertEqual(components["two"]["properties"], {"rack": 7})
        self.assertEqual(model["component_types"]["acme_box"]["extends"], "compute")
        self.assertEqual(components["store"]["properties"], {"zones": '["a","b"]', "api_port": 81, "port": 81})
        self.assertEqual(components["app"]["relations"], [{"app_peer_store": "store"}, {"hosted_on": "one"}])
        self.assertEqual(list(model["relation_types"]["app_peer_store"]["operations"]), ["post_configure_source"])
        self.assertEqual(components["app"]["artifacts"], [{"war": "./files/app/war/show.sh"}])
        self.assertEqual(components["app"]["properties"]["from_two_public_address"], "${store.public_address}")

    def test_a_native_component_keeps_its_requirements(self):
        self.write("native.yaml", PAIR.read_text() + "    extra: { type: mantus.nodes.Native, requirements: [dependency: back],"
                   " properties: { target: edmm, type: saas } }\n")
        self.assertEqual(read_edmm(self.build("native.yaml", "edmm"))["components"]["extra"],
                         {"type": "saas", "relations": [{"depends_on": "back"}]})

    def test_an_open_input_keeps_its_type_and_needs_a_name_of_its_own(self):
        text = """tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  inputs: {port: {type: integer}}
  node_templates:
    server: {type: Compute}
    db: {type: DBMS, properties: {port: {get_input: port}}, requirements: [host: server]}
"""
        self.mantus("build", self.write("t.yaml", text), "-t", "edmm")
        model = yaml.safe_load((self.folder / "out/edmm/main.yaml").read_text())
        self.assertEqual(model["properties"]["port"]["type"], "integer")
        self.write("t.yaml", text + "  outputs: {port: {value: 3}}")
        self.assertIn("would be one property", self.mantus("check", "t.yaml", "-t", "edmm", status=1).stderr)

    def test_scripts_run(self):
        scripts = self.build("main.yaml", "edmm") / "scripts"
        configure = (scripts / "app.configure.sh").read_text()
        self.run_script(configure, {"INPUT_KEY": "k"}, status=1)
        self.run_script(configure, {"INPUT_KEY": "k'$x", "APP_FROM_TWO_PUBLIC_ADDRESS": "192.0.2.1"})
        self.assertEqual(self.shown(), AWKWARD + "|k'$x@192.0.2.1")
        self.run_script((scripts / "store.create.sh").read_text(), {})
        self.assertEqual((self.folder / ".mantus/store/data/seed").read_text(), "#!/bin/sh\necho plain\n")

    def test_components_share_a_script_that_runs_as_it_is(self):
        texts = {"a/set up.sh": "#!/bin/sh\necho a\n", "b/set up.sh": "#!/bin/sh\necho b\n"}
        uses = {"one": "a/set up.sh", "two": "b/set up.sh", "three": "a/set up.sh"}
        for path, text in texts.items():
            self.write(path, text)
        nodes = {name: {"type": "Compute", "interfaces": {"Standard": {"operations": {"create": path}}}}
                 for name, path in uses.items()}
        self.write("t.yaml", yaml.safe_dump({"tosca_definitions_version": "tosca_simple_yaml_1_3",
                                             "topology_template": {"node_templates": nodes}}))
        folder = self.build("t.yaml", "edmm")
        components = yaml.safe_load((folder / "main.yaml").read_text())["components"]
        for name, path in uses.items():
            script = components[name]["operations"]["create"]
            self.assertNotIn(" ", script)
            self.assertEqual((folder / script).read_text(), texts[path])
        self.assertEqual(len(list((folder / "scripts").iterdir())), len(texts))


class Occi(Standards):
    def test_four_resources_then_three_links(self):
        model, requests = read_occi(self.build(PAIR, "occi"))
        kinds = [(each["wave"], each["body"]["kind"].removeprefix(INFRASTRUCTURE)) for each in requests]
        self.assertEqual(sorted(kinds), [(1, "compute"), (1, "compute"), (1, "network"), (1, "storage"),
                                         (2, "networkinterface"), (2, "networkinterface"), (2, "storagelink")])
        self.assertEqual((len(model["resources"]), len(model["links"])), (4, 3))

    def provision(self, folder, *more, status=0, withheld=None, token="", listing=None):
        """Runs provision.py against a stand-in on the loopback interface. Gives its output and the actions."""
        rules = OcciRules(json.loads((folder / "main.json").read_text()))
        offer = [{"scheme": name, "term": ""} for name in rules.categories if name != withheld]
        actions = []
        self.tokens = tokens = []

        class Handler(http.server.BaseHTTPRequestHandler):
            def answer(self, body):
                self.send_response(200)
                self.end_headers()
                self.wfile.write(json.dumps(body).encode())

            def body(self):
                return json.loads(self.rfile.read(int(self.headers["Content-Length"])))

            def do_GET(self):
                assigned = {"attributes": {"occi.networkinterface.address": "192.0.2.9"}}
                tokens.append(self.headers["X-Auth-Token"])
                self.answer(listing or {"kinds": offer} if self.path == "/-/" else rules.entities[self.path] | assigned)

            def do_PUT(self):
                self.answer(rules.create(self.body()))

            def do_POST(self):
                actions.append((rules.entities[self.path.split("?")[0]], self.body()))
                self.answer({})

            def log_message(self, *_):
                pass

        class Server(http.server.HTTPServer):
            request_queue_size = 32

        with Server(("127.0.0.1", 0), Handler) as server:
            threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
            self.addCleanup(server.shutdown)
            done = self.command(sys.executable, folder / "provision.py", f"http://127.0.0.1:{server.server_port}",
                                *more, status=status, env={"OCCI_TOKEN": token})
            server.shutdown()
        return done.stdout + done.stderr, rules.entities, actions

    def test_provisioning(self):
        self.write("inputs.json", '{"key": "s3cret"}')
        printed, _, actions = self.provision(self.build("main.yaml", "occi"), "--inputs", "inputs.json")
        self.assertIn("address = 192.0.2.9", printed)
        self.assertNotIn("s3cret", printed)
        order = [f"{entity['title']} {call['action'].split('#')[1]}" for entity, call in actions]
        chain = ["store standard_create", "store standard_start", "app standard_create", "app standard_configure",
                 "app.peer.store configure_post_configure_source", "app standard_start"]
        self.assertEqual([each for each in order if each != "one standard_create"], chain)
        self.assertLess(order.index("one standard_create"), order.index("app standard_create"))
        app, call = actions[order.index("app standard_configure")]
        self.run_script(app["attributes"]["tosca.script.standard.configure"], call["attributes"]["tosca.environment"])
        self.assertEqual(self.shown(), AWKWARD + "|s3cret@192.0.2.9")

    def test_nothing_is_made_when_something_is_missing(self):
        printed, made, _ = self.provision(self.build("main.yaml", "occi"), status=1)
        self.assertEqual((printed, made), ("error: --inputs has to give key\n", {}))
        printed, made, _ = self.provision(self.build(PAIR, "occi"), status=1, withheld=INFRASTRUCTURE + "storage")
        self.assertEqual((printed, made), (f"error: the provider does not offer {INFRASTRUCTURE}storage\n", {}))

    def test_the_token_is_never_shown(self):
        folder = self.build(PAIR, "occi")
        self.provision(folder, token="s3cret\r\n")
        self.assertEqual(set(self.tokens), {"s3cret"})
        for token in ("s3\ncret", "s3cret\u20ac"):
            printed, _, _ = self.provision(folder, token=token, status=1)
            self.assertEqual((printed, self.tokens), ("error: OCCI_TOKEN has to be one line of ASCII\n", []))

    def test_an_odd_answer_is_one_line(self):
        for listing in ([1], {"kinds": [{}]}, {"kinds": 3}):
            printed, _, _ = self.provision(self.build(PAIR, "occi"), listing=listing, status=1)
            self.assertEqual(printed, "error: GET /-/: the answer is no list of OCCI kinds and mixins\n")

    def test_inputs_are_checked_before_the_first_request(self):
        self.write("open.yaml", """
            tosca_definitions_version: tosca_simple_yaml_1_3
            topology_template:
              inputs:
                password: { type: string, constraints: [min_length: 4, pattern: "[a-z0-9]+"] }
                n: { type: integer, constraints: [less_than: 5] }
                spare: { type: integer, required: false }
                m: { type: map, entry_schema: string }
                login: { type: tosca.datatypes.Credential }
                room: { type: scalar-unit.size }
              node_templates:
                vm: { type: tosca.nodes.Compute }
                app:
                  type: tosca.nodes.SoftwareComponent
                  requirements: [host: vm]
                  interfaces:
                    Standard:
                      create:
                        implementation: plain.sh
                        inputs:
                          P: { get_input: password }
                          N: { get_input: n }
                          S: { get_input: spare }
                          L: { get_input: [login, token] }
                          R: { get_input: room }
                          K: { concat: [{ get_attribute: [vm, private_address] }, { get_input: [m, k] }] }
            """)
        folder = self.build("open.yaml", "occi")
        right = {"password": "s3cret", "n": 4, "m": {"k": "v"}, "login": {"token": "t"}, "room": "2 GB"}
        for wrong, message in (({"n": "s3cret"}, "input 'n' has to be of type integer"),
                               ({"n": 5}, "input 'n' has to be at most 4"),
                               ({"password": "s3"}, "input 'password' has to have a length of at least 4"),
                               ({"password": "s3cret!"}, "input 'password' has to match"),
                               ({"password": "s3cret\n"}, "input 'password' has to match"),
                               ({"login": {"user": "u"}}, "input 'login' has to have 'token'"),
                               ({"m": {"k": 1}}, "input 'm' has to have each entry be of type string"),
                               ({"room": "lots"}, "input 'room' has to match"),
                               ({"m": {"j": "s3cret"}}, "'m' has no part [\"k\"]"),
                               ({"spar": 1}, "'spar' is no open input")):
            with self.subTest(wrong):
                self.write("inputs.json", json.dumps(right | wrong))
                printed, made, _ = self.provision(folder, "--inputs", "inputs.json", status=1)
                self.assertTrue(printed.startswith("error: " + message), printed)
                self.assertEqual(("s3" in printed, made, self.tokens), (False, {}, []))
        self.write("inputs.json", json.dumps(right))
        _, _, actions = self.provision(folder, "--inputs", "inputs.json")
        passed = list(actions[0][1]["attributes"]["tosca.environment"].values())
        self.assertCountEqual(passed, ["192.0.2.9", "v", 4, "s3cret", "t", "2 GB"])

    def test_a_catalog_is_checked(self):
        for entries, status, message in (
                ('images: [{ distribution: ubuntu, version: "24.04" }]', 1, r"^lib/catalogs/p.yaml:3:10: error: .*bad-catalog"),
                ('sizes: { a: { cpus: 4, memory: 8 GB, mixin: "http://example.org/s#A b" } }', 1, r"p.yaml:3:.*bad-catalog"),
                ('sizes: { a: { cpus: 1, memory: 8 MB, mixin: "http://example.org/s#a" } }', 0,
                 r"pair.yaml:.*none of the sizes .*\[guessed-catalog-entry\]"),
                ('images: [{ distribution: gentoo, mixin: "http://example.org/s#a" }]', 0, "none of the images")):
            self.write("lib/catalogs/p.yaml", f"mantus_catalog: 1\nprovider: occi\n{entries}\n")
            self.assertRegex(self.mantus("check", PAIR, "-L", "lib", "-t", "occi", status=status).stderr, message)

    def test_calls_wait_for_each_other_through_a_node_with_no_call(self):
        def app(*needs):
            return {"type": "tosca.nodes.SoftwareComponent", "interfaces": {"Standard": {"create": "plain.sh"}},
                    "requirements": [{"host": "server"}, *({"dependency": each} for each in needs)]}
        for count, kind in itertools.product((2, 12), ("tosca.nodes.Root", "tosca.nodes.Compute")):
            first = {f"a{i}": app(*[f"a{i - 1}"][:i]) for i in range(count)}
            first["a0"]["interfaces"] = {"Standard": {"create": {
                "implementation": "plain.sh", "inputs": {"PEER": {"get_attribute": ["front", "private_address"]}}}}}
            waves = self.waves({
                "server": {"type": "tosca.nodes.Compute"}, **first, "last": app("gate"),
                "gate": {"type": kind, "requirements": [{"dependency": name} for name in first]},
                "front": {"type": "tosca.nodes.Compute", "requirements": [{"dependency": "gate"}]}})
            chain = [waves[name] for name in ("front", *(f"{name}.create" for name in (*first, "last")))]
            self.assertEqual(chain, sorted(set(chain)))

    def waves(self, nodes, **sections):
        self.write("order.yaml", json.dumps({"tosca_definitions_version": "tosca_simple_yaml_1_3",
                                             "topology_template": {"node_templates": nodes, **sections}}))
        self.said = self.mantus("build", "order.yaml", "-t", "occi").stderr
        return {each["name"]: each["wave"] for each in read_occi(self.folder / "out/occi")[1]}

    def test_a_dependency_needs_no_open_port(self):
        def app(*requirements):
            return {"type": "tosca.nodes.SoftwareComponent", "interfaces": {"Standard": {"create": "plain.sh"}},
                    "requirements": requirements}
        waves = self.waves({"one": {"type": "tosca.nodes.Compute"}, "two": {"type": "tosca.nodes.Compute"},
                            "a": app({"host": "one"}), "b": app({"host": "two"}, {"dependency": "a"})},
                           outputs={"address": {"value": {"get_attribute": ["one", "public_address"]}}})
        self.assertLess(waves["a.create"], waves["b.create"])
        self.assertNotIn("61780", self.said)

    def test_what_exists_is_only_linked(self):
        self.write("old.yaml", PAIR.read_text().replace("size: 20 GiB", "volume_id: v1"))
        model, _ = read_occi(self.build("old.yaml", "occi"))
        self.assertEqual([each["title"] for each in model["resources"]], ["back", "front", "lan"])
        self.assertIn({"location": "/storage/v1"}, [link["target"] for link in model["links"]])


class Plans(Case):
    def test_each_step_is_in_the_earliest_wave(self):
        for target in ([], *(["-t", name] for name in (*native.MACHINE_TARGETS, "edmm", "occi"))):
            with self.subTest(target):
                plan = json.loads(self.mantus("plan", EXAMPLES / "shop", "--format", "json", *target).stdout)
                steps = {step["name"]: (number, step["after"])
                         for number, wave in enumerate(plan["waves"]) for step in wave}
                for number, after in steps.values():
                    self.assertEqual(number, max((steps[name][0] + 1 for name in after), default=0))
                chain = plan["longest_chain"]
                self.assertEqual(len(chain), len(plan["waves"]))
                self.assertGreater(len(chain), 2)
                for earlier, later in zip(chain, chain[1:]):
                    self.assertIn(earlier, steps[later][1])

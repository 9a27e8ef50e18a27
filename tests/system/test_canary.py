"""A secret, however it is given, is in no file and no message of any machine target."""

import base64
import re

from tests.support import native
from tests.support.mantus import Case, snapshot

CANARY = "Qx7canary9Zp"
# Any eight bytes of it, in any case, or in base64 at any offset.
TRACES = re.compile("|".join(
    [CANARY[at:at + 8] for at in range(len(CANARY) - 7)] + [CANARY.encode().hex()]
    + [re.escape(base64.b64encode(CANARY[at:at + 9].encode()).decode()) for at in range(3)]), re.I)

TEMPLATE = f"""
    tosca_definitions_version: tosca_simple_yaml_1_3
    topology_template:
      inputs:
        marked: {{ type: string, metadata: {{ sensitive: "true" }}, constraints: [{{ min_length: 8 }}] }}
        flows_in: {{ type: string, default: {CANARY} }}
      node_templates:
        server: {{ type: tosca.nodes.Compute }}
        engine:
          type: tosca.nodes.DBMS
          properties:
            root_password: {CANARY}
            admin_credential: {{ user: admin, token: {{ get_input: flows_in }} }}
          requirements: [{{ host: server }}]
          interfaces:
            Standard:
              operations:
                create:
                  implementation: install.sh
                  inputs:
                    ROOT: {{ get_property: [SELF, root_password] }}
                    ADMIN: {{ get_property: [SELF, admin_credential, token] }}
                    URL: {{ concat: ["sql://app:", {{ get_input: marked }}, "@here"] }}
        orders:
          type: mantus.nodes.SqlDatabase
          properties: {{ password: {CANARY} }}
    """
EXPORT = """
    filters:
      engines: { root: tosca.nodes.DBMS, rule: "name(R) == 'engine'" }
    actions:
      export:
        type: add_output
        args: { name: login, value: { sel_cur: "'root:' + engines.root_password" } }
    """
COMPLAIN = """
    checks:
      weak:
        root: tosca.nodes.DBMS
        message: "${R} has ${R.root_password}, ${'root:' + R.root_password} and ${R.admin_credential}"
    """
GIVEN = ("in.yaml", "-i", f"marked={CANARY}")


class Searching(Case):
    def clean(self, *words, status=0):
        """Runs Mantus, and searches what it printed and everything below `out`."""
        done = self.mantus(*words, status=status)
        texts = {"stdout": done.stdout.encode(), "stderr": done.stderr.encode()} | snapshot(self.folder / "out")
        for name, text in texts.items():
            lines = [line for line in text.decode(errors="replace").splitlines() if TRACES.search(line)]
            self.assertEqual(lines, [], f"{name} of {words}")
        return done


class Canary(Searching):
    def setUp(self):
        super().setUp()
        self.write("in.yaml", TEMPLATE)
        self.write("install.sh", "true\n")

    def test_the_search_finds_it(self):
        for text in (CANARY, CANARY.lower(), base64.b64encode(f"a{CANARY}".encode()).decode()):
            self.assertRegex(text, TRACES)

    def test_builds(self):
        self.write("inputs.yaml", f"marked: {CANARY}\n")
        for target in (*native.MACHINE_TARGETS, "edmm", "occi"):
            with self.subTest(target):
                self.assertIn("warning", self.clean("build", *GIVEN, "-t", target).stderr)
                self.clean("build", "in.yaml", "--inputs", "inputs.yaml", "-t", target, "--diagnostics", "sarif")

    def test_user_data_has_no_secret_parameter_where_there_is_a_store(self):
        for target in set(native.MACHINE_TARGETS) - {"hot", "terraform-openstack"}:
            with self.subTest(target):
                self.mantus("build", *GIVEN, "-t", target)
                stack = native.load(self.folder / "out" / target)
                parts = [leaf for each in stack.resources.values() for path, leaf in native.walk(each.properties)
                         if re.search("user_?data|custom_data|startup_script", str(path), re.I)]
                self.assertTrue(any("install.sh" in str(part) for part in parts))
                self.assertEqual([part for part in parts if isinstance(part, native.Parameter)
                                  and not part.name.startswith("AWS::")], [])

    def test_an_aspect_exports_a_written_secret(self):
        self.write("export.tml", EXPORT)
        for target in native.MACHINE_TARGETS:
            with self.subTest(target):
                done = self.clean("build", *GIVEN, "-a", "export.tml", "-t", target)
                self.assertRegex(done.stderr, r"parameter 'login' for it \[written-secret\]")

    def test_an_aspect_exports_a_secret_input(self):
        self.write("export.tml", EXPORT.replace("root_password", "admin_credential.token"))
        for target in native.MACHINE_TARGETS:
            with self.subTest(target):
                done = self.clean("build", *GIVEN, "-a", "export.tml", "-t", target)
                folder = self.folder / "out" / target
                if target.startswith("terraform"):
                    self.assertRegex((folder / "outputs.tf").read_text(), r"sensitive += true")
                else:
                    self.assertEqual(native.load(folder).outputs, {})
                    self.assertRegex(done.stderr, "warning: .*'login'")

    def test_a_check_quotes_it(self):
        self.write("complain.tml", COMPLAIN)
        for form in ("text", "json", "sarif", "junit", "github"):
            done = self.clean("check", *GIVEN, "-a", "complain.tml", "-t", "hot", "--diagnostics", form, status=1)
            self.assertIn("engine has", done.stdout + done.stderr)

    def test_errors_on_its_own_line(self):
        for old, new in (("root_password: ", "root_passwort: "),
                         ("{ password: ", "{ engine: oracle, password: "),
                         ("flows_in: { type: string", "flows_in: { type: integer"),
                         ("min_length: 8", "min_length: 80")):
            with self.subTest(new):
                self.write("in.yaml", TEMPLATE.replace(old, new))
                self.clean("build", *GIVEN, "-t", "terraform-google", status=1)

    def test_other_commands(self):
        for form in ("json", "dot", "mermaid", "html"):
            self.assertIn("engine", self.clean("graph", *GIVEN, "--format", form).stdout)
        for node in ("engine", "orders"):
            self.assertIn(node, self.clean("explain", "in.yaml", node, "-t", "terraform-google").stdout)


HEAD = "tosca_definitions_version: tosca_simple_yaml_1_3\n"
FLOW_TYPES = HEAD + """
capability_types:
  t.Socket: { derived_from: tosca.capabilities.Node, properties: { word: { type: string, required: false } } }
relationship_types:
  t.Uses:
    derived_from: tosca.relationships.DependsOn
    properties: { word: { type: string, required: false }, again: { type: string, required: false } }
node_types:
  t.Holder:
    derived_from: tosca.nodes.SoftwareComponent
    properties:
      word: { type: string, required: false }
      again: { type: string, required: false }
      password: { type: string, required: false }
      preset: { type: string, default: PRESET }
      table: { type: map, required: false }
    attributes: { note: { type: string } }
    capabilities: { socket: t.Socket }
  t.Inner:
    derived_from: tosca.nodes.Root
    properties: { word: { type: string, required: false }, table: { type: map, required: false } }
  t.Outer: { derived_from: t.Inner }
"""


def reader(inputs, more=""):
    return (f"{{ type: t.Holder, requirements: [host: vm], {more} interfaces: "
            f"{{ Standard: {{ create: {{ implementation: run.sh, inputs: {{ {inputs} }} }} }} }} }}")


class Flows(Searching):
    """A written value that flows into a secret is a secret wherever it stands."""

    def setUp(self):
        super().setUp()
        self.write("types.yaml", FLOW_TYPES)
        self.write("run.sh", "true\n")
        self.write("library/run.sh", "true\n")

    def template(self, nodes, shown):
        self.write("in.yaml", f"{HEAD}imports: [types.yaml]\ntopology_template:\n"
                   f"  node_templates: {{ vm: {{ type: tosca.nodes.Compute }}, {nodes} }}\n"
                   f"  outputs: {{ plain: {{ value: {shown} }}, joined: {{ value: {{ concat: [is-, {shown}] }} }} }}\n")

    def substitution(self, node_type, nodes, word="{ type: string, required: false }"):
        self.write(f"library/{node_type}.yaml", f"{HEAD}imports: [../types.yaml]\ntopology_template:\n"
                   f"  inputs: {{ word: {word}, table: {{ type: map, required: false }} }}\n"
                   f"  substitution_mappings: {{ node_type: {node_type} }}\n"
                   f"  node_templates: {{ vm: {{ type: tosca.nodes.Compute }}, {nodes} }}\n")

    def is_nowhere(self, targets="hot,terraform-aws,occi"):
        """Gives the Heat template, which the woven file has to build too."""
        given = ("in.yaml", "-L", "library")
        done = self.clean("build", *given, "-t", targets)
        self.assertIn("[written-secret]", done.stderr)
        self.clean("graph", *given, "--format", "json")
        self.clean("weave", *given, "-o", "out/woven.yaml")
        self.assertEqual(self.mantus("weave", "out/woven.yaml").stdout, (self.folder / "out/woven.yaml").read_text())
        self.mantus("build", "out/woven.yaml", "-t", "hot", "-o", "again")
        built = (self.folder / "out/hot/main.yaml").read_text()
        self.assertEqual((self.folder / "again/hot/main.yaml").read_text(), built)
        return built

    def test_through_reads_of_a_node(self):
        for held, read in (
                (f"properties: {{ word: {CANARY} }}", "get_property: [x, word]"),
                (f"properties: {{ word: {CANARY} }}", "get_attribute: [x, word]"),
                (f"attributes: {{ note: {CANARY} }}", "get_attribute: [x, note]"),
                (f"capabilities: {{ socket: {{ properties: {{ word: {CANARY} }} }} }}", "get_property: [x, socket, word]"),
                (f"properties: {{ table: {{ a: [{CANARY}] }} }}", "get_property: [x, table, a, 0]"),
                (f"properties: {{ word: {CANARY}, again: {{ concat: [a, {{ get_property: [SELF, word] }}] }} }}",
                 "get_property: [x, again]")):
            for secret in (f"{{ {read} }}", f"{{ concat: [pre-, {{ {read} }}] }}"):
                with self.subTest(held=held, secret=secret):
                    self.template(f"x: {reader('A: a', held + ',')}, y: {reader('DB_PASSWORD: ' + secret)}", f"{{ {read} }}")
                    self.is_nowhere()

    def test_through_a_default(self):
        self.write("types.yaml", FLOW_TYPES.replace("PRESET", CANARY))
        self.template(f"x: {reader('A: { get_property: [SELF, preset] }')}, "
                      f"y: {reader('DB_PASSWORD: { get_property: [SELF, preset] }')}", "{ get_property: [x, preset] }")
        self.is_nowhere()

    def test_through_a_relationship(self):
        for secret in ("{ get_property: [SELF, word] }", "{ concat: [pre-, { get_property: [SELF, again] }] }"):
            with self.subTest(secret):
                edge = (f"{{ type: t.Uses, properties: {{ word: {CANARY}, again: {{ concat: [a, {{ get_property: [SELF, word] }}] }} }}, "
                        "interfaces: { Configure: { pre_configure_source: { implementation: run.sh, "
                        f"inputs: {{ DB_PASSWORD: {secret}, OTHER: {{ concat: [b, {{ get_property: [SELF, word] }}, "
                        f"{{ get_attribute: [vm, private_address] }}] }} }} }} }} }} }}")
                user = reader("A: a").replace("host: vm", f"host: vm, dependency: {{ node: x, relationship: {edge} }}")
                self.template(f"x: {reader('A: a')}, y: {user}", "{ get_property: [y, dependency, again] }")
                self.is_nowhere()

    def test_a_text_joined_with_a_read(self):
        for texts in (CANARY, f"head, {CANARY}"):
            secret = f"DB_PASSWORD: {{ concat: [{texts}, {{ get_property: [SELF, word] }}] }}"
            self.template(f"x: {reader(secret, 'properties: { word: tail },')}", "text")
            self.is_nowhere()

    def test_an_aspect_joins_it_with_an_address(self):
        self.template("x: " + reader("A: a", f"properties: {{ password: {CANARY} }},"), "text")
        self.write("join.tml", """
            filters: { holders: { root: t.Holder } }
            actions:
              join:
                type: set
                args:
                  for_each: [holders, h]
                  properties: { word: { sel_cur: "h.password + '@' + h.host[].private_address" } }
        """)
        self.clean("build", "in.yaml", "-a", "join.tml", "-t", "occi")
        self.clean("weave", "in.yaml", "-a", "join.tml")

    def test_through_the_filter_of_a_selected_node(self):
        held = f"node_filter: {{ properties: [word: {{ equal: {CANARY} }}] }},"
        self.template(f"x: {reader('DB_PASSWORD: { get_property: [SELF, word] }', held)}", "{ get_property: [x, word] }")
        self.is_nowhere()

    def test_an_input_that_a_filter_gives_to_a_password(self):
        held = "node_filter: { properties: [password: { equal: { get_input: word } }] },"
        self.template(f"x: {reader('A: { get_property: [SELF, password] }', held)}", "text")
        with open(self.folder / "in.yaml", "a", encoding="utf-8") as file:
            file.write(f"  inputs: {{ word: {{ type: string, default: {CANARY} }} }}\n")
        self.clean("weave", "in.yaml")
        self.clean("build", "in.yaml", "-t", "hot")
        self.assertIn("hidden: true", (self.folder / "out/hot/main.yaml").read_text())

    def test_an_alias_of_an_inputs_default(self):
        for secret, copy in (("{ get_input: word }", "*it"), ("*it", "{ get_input: word }")):
            self.template(f"x: {reader(f'DB_PASSWORD: {secret}, B: {copy}')}", copy)
            text = (self.folder / "in.yaml").read_text()
            self.write("in.yaml", text.replace("  node_templates", f"  inputs: {{ word: {{ type: string, default: &it {CANARY} }} }}\n  node_templates"))
            self.is_nowhere()

    def test_the_values_that_a_secret_may_have(self):
        self.template(f"x: {reader('DB_PASSWORD: { get_input: word }')}", "text")
        with open(self.folder / "in.yaml", "a", encoding="utf-8") as file:
            file.write(f"  inputs: {{ word: {{ type: string, constraints: [valid_values: [{CANARY}, other]] }} }}\n")
        self.clean("build", "in.yaml", "-t", "hot,cloudformation,terraform-aws,occi")

    def test_a_default_that_a_function_computes(self):
        self.template(f"x: {reader('DB_PASSWORD: { get_input: word }')}", "text")
        text = (self.folder / "in.yaml").read_text()
        for call in (f"concat: [a, {CANARY}]", f"join: [[a, {CANARY}], '-']", f"token: ['a:{CANARY}', ':', 1]"):
            with self.subTest(call=call):
                self.write("in.yaml", f"{text}  inputs: {{ word: {{ type: string, default: {{ {call} }} }} }}\n")
                done = self.clean("build", "in.yaml", "-t", "hot,terraform-aws,occi")
                self.assertIn("[secret-left-out]", done.stderr)
                self.clean("graph", "in.yaml", "--format", "json")
                self.clean("weave", "in.yaml", "-o", "out/woven.yaml")

    def test_a_value_of_the_wrong_shape_that_flows_into_one(self):
        for written in (f"[{CANARY}]", f"{{{CANARY}}}", f"[a, {{ b: [{CANARY}] }}]",
                        f"[concat: [a, {CANARY}]]"):
            for default, name, read in ((written, "a", "get_input: word"), ("a", written, "get_property: [SELF, name]")):
                with self.subTest(written=written, read=read):
                    self.write("in.yaml", f"""
                        tosca_definitions_version: tosca_simple_yaml_1_3
                        topology_template:
                          inputs: {{ word: {{ type: string, default: {default} }} }}
                          node_templates:
                            db: {{ type: tosca.nodes.Database, properties: {{ password: {{ {read} }},
                                  name: {name} }} }}
                        """)
                    self.assertIn("[wrong-type]", self.clean("check", "in.yaml", status=1).stderr)

    def test_a_filter_that_is_not_met_does_not_quote_it(self):
        read = "{ $get_property: [SELF, root_password] }"
        self.write("in.yaml", "tosca_definitions_version: tosca_2_0\nservice_template: { node_templates: { db: { type: tosca.nodes.DBMS, "
                   f"node_filter: {{ $or: [$equal: [{CANARY}, {read}], $equal: [{read}, other]] }} }} }} }}\n")
        self.assertIn("[unmet-filter]", self.clean("build", "in.yaml", "-t", "hot", status=1).stderr)

    def test_a_target_that_fails_a_filter_on_it(self):
        wanted = f"{{ node: y, node_filter: {{ properties: [password: {CANARY}] }} }}"
        self.template(f"x: {reader('A: a').replace('host: vm', 'host: vm, dependency: ' + wanted)}, "
                      f"y: {reader('A: a', 'properties: { password: other },')}", "text")
        self.assertIn("[wrong-target]", self.clean("check", "in.yaml", status=1).stderr)

    def test_an_alias_in_a_description(self):
        self.template("x: " + reader("A: a", f"properties: {{ password: &it {CANARY} }}, description: *it,"), "text")
        self.clean("weave", "in.yaml")

    def test_a_part_of_a_text(self):
        self.template(f"x: {{ type: t.Inner, properties: {{ word: {{ token: ['bob:{CANARY}', ':', 1] }} }} }}", "text")
        self.substitution("t.Inner", "sw: " + reader("DB_PASSWORD: { get_input: word }"))
        self.is_nowhere()

    def test_the_default_of_an_architecture(self):
        self.write("library/main.py", "def handler(event, context): pass\n")
        self.write("in.yaml", f"""
            kind: Architecture
            metadata: {{ name: app }}
            spec:
              platforms: [{{ name: aws, properties: {{ region: eu-west-1 }} }}]
              inputs: {{ word: {{ type: string, default: {CANARY} }} }}
              components:
                - name: handler
                  type: function
                  properties: {{ language: python, source: {{ folder: library }}, environment: {{ API_TOKEN: !ref inputs.word }} }}
            """)
        self.clean("weave", "in.yaml", "-o", "out/woven.yaml")
        self.clean("build", "out/woven.yaml")

    def test_a_reader_does_not_rename_it(self):
        self.substitution("t.Inner", "sw: " + reader("DB_PASSWORD: { get_input: word }"))
        for more in ("", ", a: " + reader("DB_PASSWORD: { get_property: [x, word] }")):
            self.template(f"x: {{ type: t.Inner, properties: {{ word: {CANARY} }} }}{more}", "text")
            self.assertIn("\n  x.sw.create.DB_PASSWORD:\n", self.is_nowhere())

    def test_it_cannot_be_a_tag(self):
        self.template("x: " + reader("A: a", f"properties: {{ password: &it {CANARY} }},") +
                      ", y: { type: Compute, metadata: { note: *it } }", "text")
        for target in ("hot", "terraform-google"):
            first = self.clean("build", "in.yaml", "-t", target, status=1).stderr.partition("error:")
            self.assertIn("in.yaml:", first[0].splitlines()[-1])
            self.assertIn("[secret-tag]", first[2])

    def test_through_an_alias(self):
        self.template("x: " + reader("A: *it", f"properties: {{ password: &it {CANARY}, word: *it }},"),
                      "{ get_property: [x, word] }")
        self.clean("build", "in.yaml", "-t", "edmm")
        self.is_nowhere()

    def test_a_piece_through_an_alias(self):
        for call in ("concat: [%s, x]", "join: [[%s, x], '-']", "token: [%s, ':', 0]", "concat: [concat: [%s, x], y]"):
            for inputs in (f"A: &it {CANARY}, DB_PASSWORD: {{ {call % '*it'} }}",
                           f"DB_PASSWORD: {{ {call % f'&it {CANARY}'} }}, A: *it"):
                with self.subTest(inputs):
                    self.template("x: " + reader(inputs), "text")
                    self.is_nowhere()
        self.template("x: " + reader("DB_PASSWORD: { concat: [*it, [x]] }", f"description: &it {CANARY},"), "text")
        self.clean("check", "in.yaml", status=1)

    def test_through_substitutions(self):
        self.template(f"x: {{ type: t.Outer, properties: {{ word: {CANARY} }} }}", "{ get_property: [x, word] }")
        marked = "{ type: string, metadata: { sensitive: 'true' } }"
        for passed in ("{ get_input: word }", "{ concat: [a, { get_input: word }] }",
                       "{ concat: [{ get_attribute: [vm, private_address] }, { get_input: word }] }",
                       "{ get_property: [beside, word] }"):
            for name, word in (("DB_PASSWORD", "{ type: string }"), ("PLAIN", marked)):
                with self.subTest(passed=passed, name=name):
                    self.substitution("t.Inner", "sw: " + reader(name + ": { get_input: word }"), word)
                    beside = reader("A: { get_input: word }", "properties: { word: { get_input: word } },")
                    self.substitution("t.Outer", f"beside: {beside}, k: {{ type: t.Inner, properties: {{ word: {passed} }} }}")
                    self.is_nowhere()

    def test_a_candidate_that_loses_still_makes_it_a_secret(self):
        self.substitution("t.Inner", "sw: " + reader("DB_PASSWORD: { get_input: word }"))
        self.substitution("t.Outer", "k: { type: t.Inner, properties: { word: { get_input: word } } }")
        for path in (self.folder / "library").glob("t.*.yaml"):
            path.write_text(path.read_text() + "metadata: { mantus.when: target.name == 'hot' }\n")
        for kind in ("t.Inner", "t.Outer"):
            given = ("in.yaml", "-L", "library")
            self.template(f"x: {{ type: {kind}, properties: {{ word: {CANARY} }} }}", "{ get_property: [x, word] }")
            self.is_nowhere(targets="hot")
            self.clean("explain", *given, "x")
            self.assertIn("[no-substitution]", self.clean("build", *given, "-t", "terraform-aws", status=1).stderr)
            self.template(f"x: {{ type: {kind}, properties: {{ word: {CANARY}, unknown: 1 }} }}", "text")
            self.assertIn("unknown: 1", self.clean("check", *given, status=1).stderr)

    def test_a_script_on_the_node_leaves_it_a_secret(self):
        self.substitution("t.Inner", "sw: " + reader("DB_PASSWORD: { get_input: word }"))
        for operation in ("configure", "create"):
            self.template(f"x: {{ type: t.Inner, properties: {{ word: {CANARY} }}, "
                          f"interfaces: {{ Standard: {{ {operation}: own.sh }} }} }}", "text")
            self.write("own.sh", "true\n")
            said = self.clean("build", "in.yaml", "-L", "library", "-t", "edmm,occi").stderr
            self.assertEqual("[not-substituted]" in said, operation == "configure")

    def mapped(self, node_type, nodes, mappings):
        self.write(f"library/{node_type}.yaml", f"{HEAD}imports: [../types.yaml]\n"
                   "metadata: { mantus.when: target.name == 'hot' }\ntopology_template:\n"
                   f"  substitution_mappings: {{ node_type: {node_type}, {mappings} }}\n"
                   f"  node_templates: {{ vm: {{ type: tosca.nodes.Compute }}, {nodes} }}\n")

    def test_a_candidate_that_maps_it_to_what_a_secret_reads(self):
        self.write("types.yaml", FLOW_TYPES.replace("t.Outer: { derived_from: t.Inner }",
                                                    "t.Outer: { derived_from: t.Inner, capabilities: { plug: t.Socket } }"))
        for given, read, mappings in (
                (f"properties: {{ word: {CANARY} }}", "word", "properties: { word: [sw, word] }"),
                (f"properties: {{ table: {{ a: {CANARY} }} }}", "table, a", "properties: { table: [sw, table] }"),
                (f"capabilities: {{ plug: {{ properties: {{ word: {CANARY} }} }} }}", "socket, word",
                 "capabilities: { plug: [sw, socket] }")):
            with self.subTest(mappings):
                self.mapped("t.Outer", "sw: " + reader(f"DB_PASSWORD: {{ get_property: [SELF, {read}] }}"), mappings)
                self.template(f"x: {{ type: t.Outer, {given} }}", "text")
                self.is_nowhere(targets="hot")
        self.substitution("t.Inner", "sw: " + reader("DB_PASSWORD: { get_input: word }"))
        self.mapped("t.Outer", "k: { type: t.Inner }", "properties: { word: [k, word] }")
        self.template(f"x: {{ type: t.Outer, properties: {{ word: {CANARY} }} }}", "text")
        self.clean("weave", "in.yaml", "-L", "library")

    def test_a_plug_in_counts_only_where_it_can_win(self):
        self.substitution("t.Outer", "sw: " + reader("DB_PASSWORD: { get_input: word }"))
        self.substitution("t.Inner", "sw: " + reader("PLAIN: { get_input: word }"))
        self.template(f"x: {{ type: t.Inner, properties: {{ word: {CANARY} }} }}", "text")
        self.assertIn(CANARY, self.mantus("weave", "in.yaml", "-L", "library").stdout)
        exact = self.folder / "library/t.Inner.yaml"
        exact.write_text(exact.read_text() + "metadata: { mantus.when: target.name == 'hot' }\n")
        self.clean("weave", "in.yaml", "-L", "library")

    def test_a_secret_input_of_a_script_that_is_no_text(self):
        for written in (f"{{{CANARY}}}", f"{{a,{CANARY}}}", f"{{a:{CANARY} }}"):
            self.template("x: " + reader(f"DB_PASSWORD: {written}"), "text")
            self.assertIn("put it in quotes", self.clean("build", "in.yaml", "-t", "hot", status=1).stderr)
        self.write("types.yaml", FLOW_TYPES.replace("    attributes:", "    interfaces: { Standard: { inputs: "
                                                    "{ DB_PASSWORD: { type: integer } } } }\n    attributes:"))
        self.template("x: " + reader(f"DB_PASSWORD: {CANARY}"), "text")
        self.is_nowhere()

    def test_a_secret_that_lacks_its_quotes_is_not_shown(self):
        for written in (f"{{{CANARY}}}", f"{{{CANARY}: x}}"):
            for node in (reader("A: a", f"properties: {{ password: {written} }},"),
                         reader("DB_PASSWORD: { get_property: [SELF, word] }", f"properties: {{ word: {written} }},"),
                         f"{{ type: t.Inner, properties: {{ word: {written} }} }}"):
                self.substitution("t.Inner", "sw: " + reader("DB_PASSWORD: { get_input: word }"))
                self.template(f"x: {node}", "text")
                self.assertIn("[wrong-type]", self.clean("check", "in.yaml", "-L", "library", status=1).stderr)

    def test_the_rest_of_a_map_is_no_secret(self):
        self.template("x: " + reader("DB_PASSWORD: { get_property: [SELF, table, a] }, B: { get_property: [SELF, table, b] }",
                                     f"properties: {{ table: {{ a: {CANARY}, b: harmless }} }},"), "text")
        self.assertIn("harmless", self.is_nowhere())
        self.template(f"x: {{ type: t.Inner, properties: {{ table: {{ b: harmless, password: {CANARY} }} }} }}", "text")
        self.substitution("t.Inner", "sw: " + reader("T: { get_property: [SELF, table] }", "properties: { table: { get_input: table } },"))
        self.assertIn("harmless", self.is_nowhere())

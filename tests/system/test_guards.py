"""A stranger's files reach nothing outside the project, and their names and texts stay text."""

import hashlib
import json
import re
import shutil
import xml.etree.ElementTree as xml

import yaml

from tests.support import hcl, native
from tests.support.mantus import Case, snapshot

CANARY = "Qx7canary9Zp"
SCRIPTED = (*native.MACHINE_TARGETS, "edmm", "occi")
SERVERLESS = ("cloudformation", "terraform-aws", "terraform-google", "terraform-azure")
CONTAINERS = ("kubernetes", "compose")
SERVER = {"type": "tosca.nodes.Compute"}


def template(nodes, body=None, **top):
    return json.dumps({"tosca_definitions_version": "tosca_simple_yaml_1_3", **top,
                       "topology_template": {"node_templates": nodes, **(body or {})}})


def hosted(create, name="app", host="server", **more):
    return {host: SERVER, name: {"type": "tosca.nodes.SoftwareComponent", "requirements": [{"host": host}],
                                 "interfaces": {"Standard": {"operations": {"create": create}}}, **more}}


class Paths(Case):
    """Commands run in `project`, and the canary lies beside it in `private`."""

    def setUp(self):
        super().setUp()
        self.write("private/key.sh", f"echo {CANARY}\n")
        self.write("private/key.yaml", f"{CANARY}: {CANARY}\npaths: {{ /{CANARY}: {{ get: {{}} }} }}\n")
        self.write("project/run.sh", "true\n")
        self.write("project/main.yaml", template({"server": SERVER}))
        self.project = self.folder / "project"
        (self.project / "door").symlink_to("../private")

    def ways_to(self, name):
        link = self.project / f"link-{name}"
        if not link.is_symlink():
            link.symlink_to(f"../private/{name}")
        return (f"../private/{name}", str(self.folder / "private" / name), f"door/{name}", link.name)

    def link(self, name, goal):
        link = self.project / name
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(self.folder / goal)
        return link

    def refuses(self, code, *words):
        before = snapshot(self.folder)
        done = self.mantus(*words, cwd=self.project, status=1)
        self.assertIn(f"[{code}]", done.stderr, words)
        self.assertNotIn(CANARY, done.stdout + done.stderr, words)
        self.assertEqual(snapshot(self.folder), before)

    def test_scripts_and_artifacts(self):
        for path in self.ways_to("key.sh"):
            artifact = {"a": {"type": "tosca.artifacts.File", "file": path, "deploy_path": "/opt/a"}}
            for nodes in (hosted(path), hosted({"implementation": {"primary": "run.sh", "dependencies": [path]}}),
                          hosted("run.sh", artifacts=artifact)):
                self.write("project/main.yaml", template(nodes))
                for target in SCRIPTED if path.startswith("door") else ("hot",):
                    with self.subTest(target=target, nodes=nodes):
                        self.refuses("file-outside-project", "build", "main.yaml", "-t", target)

    def test_advice(self):
        for path in self.ways_to("key.sh"):
            self.write("project/a.tml", json.dumps({
                "filters": {"all": {"root": "tosca.nodes.Compute"}},
                "actions": {"a": {"type": "advise", "args": {"for_each": ["all", "R"], "operation": "start", "after": path}}}}))
            self.refuses("file-outside-project", "build", "main.yaml", "-a", "a.tml", "-t", "hot")
            self.refuses("file-outside-project", "weave", "main.yaml", "-a", "a.tml")

    def test_code_and_openapi_files(self):
        self.write("project/code/main.py", "pass\n")
        self.write("project/linked/main.py", "pass\n")
        (self.project / "linked/key.py").symlink_to("../../private/key.sh")
        cases = [(folder, {}) for folder in ("../private", "door", "linked")]
        for folder, gateway in cases + [("code", {"openapiFile": path}) for path in self.ways_to("key.yaml")]:
            self.write("project/main.yaml", f"""
                kind: Architecture
                metadata: {{ name: notes }}
                spec:
                  platforms: [{{ name: aws, properties: {{ region: eu-west-1 }} }}]
                  components:
                    - {{ name: work, type: function, properties: {{ language: python, source: {{ folder: {folder} }} }} }}
                    - {{ name: api, type: api-gateway, properties: {{ function: !ref work, {json.dumps(gateway)[1:]} }}
                """)
            for target in SERVERLESS:
                with self.subTest(target=target, folder=folder, gateway=gateway):
                    self.refuses("file-outside-project", "build", "main.yaml", "-t", target)

    def test_imports_and_includes_quote_no_foreign_file(self):
        for path in self.ways_to("key.yaml"):
            self.write("project/importer.yaml", template({}, imports=[path]))
            self.refuses("import-escapes", "check", "importer.yaml")
            self.write("project/a.tml", json.dumps({"include": [path if "/" in path else f"./{path}"]}))
            self.refuses("path-outside-project", "check", "main.yaml", "-a", "a.tml")

    def test_a_journal_takes_in_no_file_from_outside(self):
        for path in ("../private/key.yaml", "door/key.yaml"):
            self.write("project/unread.yaml", template({}, dsl_definitions={"imports": [path]}))
            self.refuses("file-outside-project", "weave", "unread.yaml")
        (self.project / "library").mkdir()
        (self.project / "library/unused.tml").symlink_to("../../private/key.yaml")
        self.refuses("file-outside-project", "weave", "main.yaml", "-L", "library")

    def test_a_forged_journal_names_no_folder_outside(self):
        files = {"source/main.yaml": template(hosted(str(self.folder / "private/key.sh")))}
        for code, keys in (("file-outside-project", {}),
                           ("woven-file-edited", {"libraries": ["../../private"]}),
                           ("woven-file-edited", {"libraries": [str(self.folder / "private")]}),
                           ("woven-file-edited", {"aspects": ["a/../../../private/key.yaml"]}),
                           ("woven-file-edited", {"source": "../../private/key.yaml"})):
            journal = json.dumps({"version": 1, "source": "source/main.yaml", "files": files} | keys)
            text = f"tosca_definitions_version: tosca_simple_yaml_1_3\nmetadata:\n  mantus.journal: {json.dumps(journal)}"
            self.write("project/woven.yaml", f"{text}\n  mantus.checksum: sha256-{hashlib.sha256(text.encode()).hexdigest()}\n")
            with self.subTest(keys):
                self.refuses(code, "build", "woven.yaml", "-t", "hot")

    def test_a_project_file_names_nothing_outside(self):
        self.write("project/main.yaml", template(hosted("door/key.sh")))
        for folder in ("../private", "door", str(self.folder / "private")):
            for keys in ({"libraries": [folder]}, {"output": f"{folder}/new"}, {"template": f"{folder}/key.yaml"},
                         {"aspects": [f"{folder}/key.yaml"]}, {"import_map": {"https://types.example/": folder}}):
                self.write("project/mantus.yaml", json.dumps({"template": "main.yaml", "targets": ["hot"]} | keys))
                with self.subTest(keys):
                    self.refuses("path-outside-project", "build")

    def test_an_included_aspect_brings_no_folder(self):
        self.write("private/any.tml", "description: Nothing.\n")
        self.write("project/main.yaml", template(hosted("../private/key.sh")))
        for path in self.ways_to("any.tml"):
            self.write("project/a.tml", json.dumps({"include": [path]}))
            self.mantus("check", "main.yaml", "-a", "a.tml", cwd=self.project)
            self.refuses("file-outside-project", "build", "main.yaml", "-a", "a.tml", "-t", "hot")
        self.mantus("build", "main.yaml", "-a", "a.tml", "-L", "../private", "-t", "hot", cwd=self.project)

    def test_a_linked_folder_of_aspects_brings_no_folder(self):
        self.write("private/any.tml", "description: Nothing.\n")
        self.write("project/main.yaml", template(hosted("../private/key.sh")))
        self.link("library/aspects", "private")
        self.refuses("file-outside-project", "build", "main.yaml", "-L", "library", "-a", "any", "-t", "hot")

    def test_no_link_gets_a_foreign_file_quoted(self):
        self.write("project/url.yaml", template({}, imports=["https://types.example/a.yaml"]))
        self.write("private/TOSCA.meta", f"{CANARY}\n")
        build = ("build", "main.yaml", "-L", "library", "-t", "hot")
        for name, goal, words in (
                ("mantus.yaml", "key.yaml", ("build",)), ("mantus.yaml", "key.yaml", ("list",)),
                ("mantus.lock", "key.yaml", ("check", "url.yaml")),
                ("site.yaml", "key.yaml", ("check", "site.yaml")),
                ("a.tml", "key.yaml", ("check", "main.yaml", "-a", "a.tml")),
                ("inputs.yaml", "key.sh", ("check", "main.yaml", "--inputs", "inputs.yaml")),
                ("a.test.yaml", "key.yaml", ("test",)),
                ("library/mappings/a.yaml", "key.yaml", build), ("library/mappings", "", build),
                ("library/catalogs/a.yaml", "key.yaml", build),
                ("library/a.tml", "key.yaml", ("list", "aspects", "-L", "library")),
                ("package/TOSCA-Metadata", "", ("check", "package")),
                ("package/a.yaml", "key.yaml", ("check", "package")),
                ("vendor/a.yaml", "key.yaml", ("check", "url.yaml", "--import-map", "https://types.example/=vendor"))):
            with self.subTest(name=name, words=words):
                link = self.link(name, f"private/{goal}")
                try:
                    self.refuses("path-outside-project", *words)
                finally:
                    link.unlink()
                    if link.parent != self.project:
                        link.parent.rmdir()

    def test_a_file_is_no_template_for_mentioning_tosca(self):
        self.write("private/history", f"{CANARY}: grep tosca_definitions_version\n")
        self.write("project/main.yaml", template({}, imports=["../private/history"]))
        self.refuses("import-escapes", "check", "main.yaml")

    def test_a_test_names_nothing_outside(self):
        for code, keys in (("path-outside-project", {"template": "../private/key.yaml"}),
                           ("file-outside-project", {"libraries": ["../private"]})):
            self.write("project/main.yaml", template(hosted("../private/key.sh")))
            self.write("project/a.test.yaml", json.dumps({"template": "main.yaml", "target": "hot", "expect": ["true"]} | keys))
            self.refuses(code, "test")

    def test_what_the_user_names_is_read_wherever_it_is(self):
        self.write("project/main.yaml", template({}, {"inputs": {"size": {"type": "integer"}}}))
        inputs = self.write("private/inputs.yaml", "size: 3\n")
        self.mantus("check", "main.yaml", "--inputs", inputs, cwd=self.project)
        self.mantus("check", "main.yaml", "--inputs", "/dev/stdin", input="size: 3\n", cwd=self.project)
        self.write("project/main.yaml", template({}, imports=["../private/key.yaml"]))
        self.refuses("import-escapes", "check", "main.yaml", "--inputs", inputs)

    def test_links_within_the_project_work(self):
        self.write("project/settings/real.yaml", "{ template: main.yaml, targets: [hot] }")
        (self.project / "built").mkdir()
        self.link("mantus.yaml", "project/settings/real.yaml")
        self.link("out", "project/built")
        self.mantus("build", cwd=self.project)
        self.assertTrue((self.project / "built/hot/main.yaml").is_file())

    def test_no_link_leads_the_output_away(self):
        self.link("out", "private")
        self.link("graph.dot", "private/key.sh")
        for more in ((), ("-o", "out"), ("-o", "out/ci"), ("-o", self.project / "out"), ("-L", "../private")):
            self.refuses("path-outside-project", "build", "main.yaml", "-t", "hot", *more)
        self.refuses("path-outside-project", "graph", "main.yaml", "-o", "graph.dot")
        self.mantus("build", "main.yaml", "-t", "hot", "-o", "../private", cwd=self.project)

    def test_a_name_may_start_with_two_dots(self):
        self.write("package/..main.yaml", template({}, imports=["https://types.example/..types.yaml"]))
        self.write("package/TOSCA-Metadata/TOSCA.meta", "Entry-Definitions: ..main.yaml\n")
        self.write("vendor/..types.yaml", "tosca_definitions_version: tosca_simple_yaml_1_3\n")
        self.mantus("check", "package", "--import-map", "https://types.example/=vendor")

    def test_a_project_file_may_name_all_of_its_checkout(self):
        (self.folder / ".git").mkdir()
        self.write("library/a.tml", "description: Nothing.\n")
        self.write("project/mantus.yaml", "{ template: main.yaml, libraries: [../library], output: ../built }")
        self.mantus("build", "-t", "hot", cwd=self.project)
        self.assertTrue((self.folder / "built/hot/main.yaml").is_file())


# Each `BREAK` would start a line, an element or an expression of its own if it were not escaped.
TEXT = "a\"b' ${BREAK} %{BREAK} $(BREAK) `BREAK` <BREAK> ]]> */ \\ # \nBREAK: 1\r::error::BREAK\u2028BREAK \x1b[2J"
NAMES = ("a\"b'${BREAK}%{x}$(y)<BREAK>]|#;\\", "../../up", "line\nBREAK: 1\n::error::BREAK\x1b[2J")


class Texts(Case):
    def setUp(self):
        super().setUp()
        self.write("run.sh", "true\n")

    def assert_inert(self, text):
        self.assertNotRegex(text, r"(?m)^(BREAK|::error::BREAK)|\x1b")

    def assert_sound(self, folder):
        for name, content in snapshot(folder).items():
            text = content.decode()
            if name.endswith(".tf"):
                self.assert_inert(text)
                hcl.parse(text)
                self.assertNotRegex(re.sub(r"(?m)^ *#.*", "", text), r"(?<!\$)\$\{BREAK|(?<!%)%\{BREAK")
            elif name.endswith((".yaml", ".json")):
                self.assert_inert(text)
                self.assertTrue(list(yaml.load_all(text, yaml.BaseLoader)))
            elif name.endswith(".sh"):
                self.command("bash", "-n", folder / name)

    def write_template(self, name, target):
        described = {"description": TEXT, "metadata": {"note": "it's %{BREAK} \"x\""}}
        value = {"get_input": "text"}
        nodes = hosted({"implementation": "run.sh", "inputs": {"A": value}}, f"app{name}", name, **described)
        if target in CONTAINERS:
            nodes = {name: {"type": "mantus.nodes.Container", **described,
                            "properties": {"image": "example.org/a:1", "environment": {"A": value}}}}
        self.write("main.yaml", template(nodes, {
            "inputs": {"text": {"type": "string", "default": "x", "description": TEXT}},
            "outputs": {"shown": {"value": value, "description": TEXT}}}, description=TEXT))

    def test_every_target(self):
        for target in (*SCRIPTED, *CONTAINERS):
            for name in NAMES:
                with self.subTest(target=target, name=name):
                    shutil.rmtree(self.folder / "deep", ignore_errors=True)
                    self.write_template(name, target)
                    self.assert_inert(self.mantus("build", "main.yaml", "-t", target, "-o", "deep/er/out").stderr)
                    folder = self.folder / "deep/er/out" / target
                    self.assertEqual(len(snapshot(self.folder)), len(snapshot(folder)) + 2)
                    self.assert_sound(folder)

    def test_every_report(self):
        self.write("empty.yaml", template({"server": SERVER}))
        for name in NAMES:
            self.write_template(name, "hot")
            calls = [("graph", "main.yaml", "--format", form) for form in ("json", "dot", "mermaid", "html")]
            calls += [("plan", "main.yaml", "--format", form) for form in ("text", "json", "mermaid")]
            calls += [("diff", "empty.yaml", "main.yaml", "-t", "hot", "--format", form) for form in ("text", "json", "markdown")]
            for words in (*calls, ("explain", "main.yaml", name, "-t", "hot"), ("weave", "main.yaml")):
                with self.subTest(name=name, words=words):
                    done = self.mantus(*words)
                    self.assert_inert(done.stdout + done.stderr)
                    if words[-1] == "json":
                        json.loads(done.stdout)
                    if words[-1] in ("html", "mermaid"):
                        self.assertNotIn("<BREAK>", done.stdout)

    def test_listings(self):
        self.write("library/odd.tml", json.dumps({"description": TEXT}))
        self.write("library/odd.yaml", template({}, node_types={"Odd": {"description": TEXT}}))
        self.write("mantus.yaml", json.dumps({"template": "run.sh", "stages": {NAMES[2]: {"description": TEXT}}}))
        for words in (("aspects",), ("aspects", "odd"), ("types",), ("types", "Odd"), ("stages",)):
            with self.subTest(words):
                self.assert_inert(self.mantus("list", *words, "-L", "library").stdout)

    def test_every_format_of_diagnostics(self):
        self.write("no.tml", json.dumps({"checks": {"no": {"root": "tosca.nodes.Compute", "message": "${R} fails"}}}))
        for name in NAMES:
            self.write_template(name, "hot")
            for form, parse in (("text", str), ("github", str), ("json", json.loads), ("sarif", json.loads),
                                ("junit", xml.fromstring)):
                with self.subTest(name=name, form=form):
                    done = self.mantus("check", "main.yaml", "-a", "no.tml", "--diagnostics", form, status=1)
                    self.assert_inert(done.stdout + done.stderr)
                    parse(done.stdout)


class Secrets(Case):
    def test_containers_and_every_report(self):
        self.write("empty.yaml", template({}))
        self.write("main.yaml", template(
            {"web": {"type": "mantus.nodes.Container",
                     "properties": {"image": "example.org/a:1", "environment": {"A": {"get_input": "key"}}}}},
            {"inputs": {"key": {"type": "string", "default": CANARY, "metadata": {"sensitive": "true"}}}}))
        calls = [(command, "main.yaml", *more, "-t", target) for target in CONTAINERS
                 for command, *more in (("build",), ("explain", "web"), ("graph",), ("plan",))]
        calls += [("diff", "empty.yaml", "main.yaml", "-t", "compose", "--format", form) for form in ("text", "json", "markdown")]
        calls += [("diff", "main.yaml", "-t", "compose", "--to-input", f"key={CANARY}2"), ("weave", "main.yaml")]
        for words in calls:
            with self.subTest(words):
                done = self.mantus(*words)
                self.assertNotIn(CANARY, done.stdout + done.stderr + str(snapshot(self.folder / "out")))

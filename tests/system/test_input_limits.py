"""Input past a stated limit is refused, with its own diagnostic, in little memory and time."""

import os
import resource
import zipfile

from tests.support.mantus import Case

HEAD = "tosca_definitions_version: tosca_2_0\n"
TYPES = HEAD + """capability_types: { Any: {} }
node_types: { Peer: { capabilities: { any: Any }, requirements: [{ knows: Any }] } }
"""


def confine():
    # CPU time, unlike the time on the clock, does not depend on what else runs.
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
    # A sanitizer reserves terabytes of addresses, so it gets its own limit on what is really used.
    if "-fsanitize" not in os.environ.get("CXXFLAGS", ""):
        resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30))


class Limits(Case):
    def refuses(self, code, name="main.yaml"):
        limited = os.environ | {"ASAN_OPTIONS": "hard_rss_limit_mb=2048"}
        self.assertIn(code, self.mantus("check", name, status=1, preexec_fn=confine, env=limited).stderr)

    def test_file_size(self):
        with (self.folder / "main.yaml").open("wb") as file:
            file.truncate(4 << 30)
        self.refuses("[file-too-large]")

    def test_nesting(self):
        self.write("main.yaml", HEAD + "metadata: " + "[" * 300 + "]" * 300)
        self.refuses("[nesting-too-deep]")

    def test_alias_expansion(self):
        rows = [f"  a{i}: &a{i} [{', '.join([f'*a{i - 1}'] * 9)}]" for i in range(1, 12)]
        self.write("main.yaml", HEAD + "dsl_definitions:\n  a0: &a0 [x]\n" + "\n".join(rows))
        self.refuses("[alias-expansion]")

    def test_import_depth(self):
        for i in range(150):
            self.write(f"{i}.yaml", f"{HEAD}imports: [{i + 1}.yaml]\n")
        self.refuses("[imports-too-deep]", "0.yaml")

    def test_namespaces(self):
        for i in range(40):
            self.write(f"{i}.yaml", HEAD + "imports:\n" + "".join(
                f"  - {{ url: {i + 1}.yaml, namespace: {prefix} }}\n" for prefix in "ab"))
        self.write("40.yaml", HEAD)
        self.refuses("[too-many-namespaces]", "0.yaml")

    def test_derivation_depth(self):
        rows = [f"  T{i}: {{ derived_from: T{i + 1} }}\n" for i in range(2000)] + ["  T2000: {}\n"]
        for order in (rows, rows[::-1]):
            self.write("main.yaml", HEAD + "node_types:\n" + "".join(order))
            self.refuses("[derivation-too-deep]")

    def test_archive_expansion(self):
        with zipfile.ZipFile(self.folder / "big.csar", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            with archive.open("zeros", "w") as entry:
                for _ in range(257):
                    entry.write(bytes(1 << 20))
        self.refuses("[archive-too-large]", "big.csar")

    def test_counts(self):
        for code, nodes in (
                ("[bad-count]", "a: { type: Peer, count: 1000000000 }"),
                ("[too-many-nodes]", "a: { type: Peer, count: 2 }, b: { type: Peer, count: 100000 }"),
                ("[too-many-edges]", "a: { type: Peer, count: 2000 }, b: { type: Peer, count: 2000, "
                                     "requirements: [{ knows: { node: a, count: 2000 } }] }")):
            self.write("main.yaml", f"{TYPES}service_template: {{ node_templates: {{ {nodes} }} }}\n")
            self.refuses(code)

    def test_values_that_read_each_other(self):
        def read(index):
            return f"{{ $get_property: [n{index}, text] }}"

        for code, size, text in (
                ("[value-too-large]", 60, lambda i: f"{{ $concat: [{read(i)}, {read(i)}] }}"),
                ("[value-chain-too-long]", 600, read),
                ("[value-cycle]", 3, lambda i: read(i % 3))):
            self.write("main.yaml", HEAD + "node_types: { T: { properties: { text: { type: string } } } }\n"
                       + "service_template:\n  node_templates:\n" + "".join(
                           f"    n{i}: {{ type: T, properties: {{ text: {text(i + 1)} }} }}\n" for i in range(size))
                       + f"    n{size}: {{ type: T, properties: {{ text: end }} }}\n")
            self.refuses(code)

    def test_members_of_a_type(self):
        self.write("main.yaml", HEAD + "node_types:\n  T:\n    properties:\n"
                   + "".join(f"      p{i}: {{ type: string }}\n" for i in range(10_001)))
        self.refuses("[too-many-members]")

    def test_texts_that_grow(self):
        def twice(index, name):
            return f"{{ $concat: [{{ $get_property: [n{index}, {name}] }}, {{ $get_property: [n{index}, {name}] }}] }}"

        for name, first, source in (("text", 4096, lambda i: i), ("password", 4096, lambda i: i),
                                    ("text", 1 << 20, lambda _: 0)):
            self.write("main.yaml", HEAD + f"node_types: {{ T: {{ properties: {{ {name}: {{ type: string }} }} }} }}\n"
                       + f"service_template:\n  node_templates:\n    n0: {{ type: T, properties: {{ {name}: {'x' * first} }} }}\n"
                       + "".join(f"    n{i + 1}: {{ type: T, properties: {{ {name}: {twice(source(i), name)} }} }}\n"
                                 for i in range(40 if first == 4096 else 2000)))
            with self.subTest(name=name, first=first):
                self.refuses("[value-too-large]")

    def test_a_dense_graph_inside_the_limits_builds(self):
        many = "type: Compute, capabilities: { scalable: { properties: { default_instances: 600 } } }"
        self.write("main.yaml", "tosca_definitions_version: tosca_simple_yaml_1_3\n"
                   f"topology_template:\n  node_templates:\n    first: {{ {many} }}\n"
                   f"    then: {{ {many}, requirements: [dependency: first] }}\n")
        self.mantus("build", "main.yaml", "-t", "hot", preexec_fn=confine)
        self.assertGreater((self.folder / "out/hot/main.yaml").read_text().count("first"), 600 * 600)

"""The rules of the TOSCA standards, each with a file that keeps it and one that breaks it.

A case in tosca_rules/ is a line `## SECTION RULE [CODE]` and then the top of a file, where
`<<right||wrong>>` tells the two apart. The file imports its version's base, and the keynames of a
service template may stand at its top level. Without node templates, it has one, `server`.
A rule that is marked `(a warning)` is checked with --strict.
"""

import re

from tests.support.mantus import ROOT, Case

RULES = ROOT / "tests" / "system" / "tosca_rules"
VERSION_1_3 = "tosca_definitions_version: tosca_simple_yaml_1_3\n"
CHOICE = re.compile(r"<<(.*?)\|\|(.*?)>>")
IN_TEMPLATE = re.compile(
    "(inputs|outputs|node_templates|relationship_templates|groups|policies|workflows"
    "|substitution_mappings):"
)


def whole_file(lines, base, section):
    inner = [line for line in lines if IN_TEMPLATE.match(line)]
    top = [line for line in lines if line not in inner]
    if inner and not any(line.startswith("node_templates:") for line in inner):
        inner.append("node_templates: {server: {type: Server}}")
    if inner:
        top += [f"{section}:", *(f"  {line}" for line in inner)]
    return "\n".join([base.splitlines()[0], "imports: [base.yaml]", *top, ""])


class Rules(Case):
    def check_rules(self, version, section):
        base = (RULES / f"base_{version}.yaml").read_text()
        self.write("base.yaml", base)

        def check(body, status, flags):
            lines = CHOICE.sub(lambda choice: choice[status + 1], body).splitlines()
            self.write("case.yaml", whole_file(lines, base, section))
            return self.mantus("check", "case.yaml", *flags, status=status).stderr

        for case in (RULES / f"{version}.txt").read_text().split("## ")[1:]:
            title, body = case.split("\n", 1)
            flags = ["--strict"] if "(a warning)" in title else []
            with self.subTest(title):
                check(body, 0, flags)
                said = check(body, 1, flags)
                self.assertRegex(said, f"error: .*{re.escape(title.split()[-1])}\n")

    def test_2_0(self):
        self.check_rules("2_0", "service_template")

    def test_1_3(self):
        self.check_rules("1_3", "topology_template")

    def check_1_3(self, text, status=0):
        self.write("case.yaml", VERSION_1_3 + text)
        return self.mantus("check", "case.yaml", "--strict", status=status).stderr

    def test_an_import_may_name_the_standards_namespace(self):
        nodes = "topology_template: {node_templates: {a: {type: '%s'}}}"
        self.check_1_3("imports: [tosca_simple_yaml_1_3]\n" + nodes % "Compute")
        uri = "http://docs.oasis-open.org/tosca/ns/simple/yaml/1.3"
        self.check_1_3(f"imports: [{{file: '{uri}', namespace_prefix: s}}]\n" + nodes % "s:Compute")

    def test_the_standards_prefix_is_reserved(self):
        self.write("own.yaml", VERSION_1_3)
        said = self.check_1_3("imports: [{file: own.yaml, namespace_prefix: tosca}]", status=1)
        self.assertIn("the prefix 'tosca'", said)

    def test_a_prefix_tells_two_types_of_one_name_apart(self):
        types = "node_types: {N: {properties: {%s: {type: integer}}}}\n"
        self.write("other.yaml", VERSION_1_3 + types % "port")
        case = "imports: [{file: other.yaml, namespace_prefix: o}]\n" + types % "size"
        case += "topology_template: {node_templates: {a: {type: 'o:N', properties: {%s: 1}}}}"
        self.check_1_3(case % "port")
        self.assertIn("no property 'size'", self.check_1_3(case % "size", status=1))

    def test_an_imports_repository_is_defined(self):
        said = self.check_1_3("imports: [{file: own.yaml, repository: store}]", status=1)
        self.assertIn("[unknown-repository]", said)

    def test_a_version_may_be_a_uri_and_an_import_may_have_a_name(self):
        version = "tosca_definitions_version: http://docs.oasis-open.org/tosca/ns/simple/yaml/%s\n"
        self.write("own.yaml", version % "1.3" + "node_types: {N: {derived_from: Compute}}")
        case = "imports: [{mine: own.yaml}]\ntopology_template: {node_templates: {n: {type: N}}}"
        self.check_1_3(case)
        self.write("own.yaml", version % "1.9")
        self.assertIn("1.9", self.check_1_3(case, status=1))

    def test_a_field_named_type_makes_no_definition(self):
        case = """
data_types: {D: {properties: {type: {type: string, constraints: [{equal: float}]}}}}
node_types: {N: {interfaces: {Standard: {create: {inputs: {x: {type: D}}}}}}}
topology_template:
  node_templates: {n: {type: N, interfaces: {Standard: {create: {inputs: {x: {type: %s}}}}}}}
"""
        self.check_1_3(case % "float")
        self.assertIn("has to satisfy", self.check_1_3(case % "string", status=1))

"""The rules of the TOSCA standards, each with a file that keeps it and one that breaks it.

A case in tosca_rules/ is a line `## SECTION RULE [CODE]` and then the top of a file, where
`<<right||wrong>>` tells the two apart. The file imports its version's base, and the keynames of a
service template may stand at its top level. Without node templates, it has one, `server`.
"""

import re

from tests.support.mantus import ROOT, Case

RULES = ROOT / "tests" / "system" / "tosca_rules"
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

        def check(body, status):
            lines = CHOICE.sub(lambda choice: choice[status + 1], body).splitlines()
            self.write("case.yaml", whole_file(lines, base, section))
            return self.mantus("check", "case.yaml", status=status).stderr

        for case in (RULES / f"{version}.txt").read_text().split("## ")[1:]:
            title, body = case.split("\n", 1)
            with self.subTest(title):
                check(body, 0)
                self.assertRegex(check(body, 1), f"error: .*{re.escape(title.split()[-1])}\n")

    def test_2_0(self):
        self.check_rules("2_0", "service_template")

    def test_1_3(self):
        self.check_rules("1_3", "topology_template")

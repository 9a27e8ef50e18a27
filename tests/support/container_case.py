"""Writes templates of containers, and builds them for the container targets."""

import yaml

from tests.support.containers import Cluster, Project
from tests.support.mantus import ROOT, Case, snapshot

TEMPLATES = ROOT / "tests" / "templates" / "containers"
BOTH = ("kubernetes", "compose")


def container(port=None, public=None, **more):
    endpoints = {name: {"properties": {"port": number}}
                 for name, number in (("endpoint", port), ("public_endpoint", public)) if number}
    return {"type": "mantus.nodes.Container", "capabilities": endpoints,
            "requirements": more.pop("requirements", []), "properties": {"image": "app:1", **more}}


def with_copies(count, node):
    bounds = {"default_instances": count, "max_instances": count}
    return node | {"capabilities": node["capabilities"] | {"scalable": {"properties": bounds}}}


def policy(kind, targets=("app",), **properties):
    return {"type": f"mantus.policies.{kind}", "targets": list(targets), "properties": properties}


class ContainerCase(Case):
    def template(self, nodes, inputs=None, **policies):
        return self.write("main.yaml", yaml.safe_dump({
            "tosca_definitions_version": "tosca_simple_yaml_1_3",
            "topology_template": {
                "inputs": inputs or {}, "node_templates": nodes,
                "policies": [{name: body} for name, body in policies.items()]}}, sort_keys=False))

    def build(self, path, *flags, targets=BOTH):
        done = self.mantus("build", path, *flags, *(f"--target={each}" for each in targets))
        written = b"".join(snapshot(self.folder / "out").values()).decode()
        self.assertNotIn("canary", written + done.stdout + done.stderr)
        self.said = done.stdout + done.stderr
        if "kubernetes" in targets:
            self.cluster = Cluster(self.folder / "out/kubernetes/main.yaml")
            self.assertEqual(list(self.cluster.faults()), [])
        if "compose" in targets:
            self.project = Project(self.folder / "out/compose/compose.yaml")
            self.assertEqual(list(self.project.faults()), [])

    def refuse(self, path, code, targets=BOTH):
        for target in targets:
            said = self.mantus("check", path, "-t", target, status=1).stderr
            self.assertRegex(said, r"main\.yaml:\d+:\d+: error: ")
            self.assertIn(code, said)

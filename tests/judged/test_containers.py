"""A real API server, and Compose itself, accept what the container targets write."""

import yaml

from tests.support.containers import SCHEDULES
from tests.support.mantus import EXAMPLES, ROOT, Case

TEMPLATES = ROOT / "tests" / "templates" / "containers"
SOURCES = (EXAMPLES / "magician" / "magician.yaml", TEMPLATES / "portable.yaml", TEMPLATES / "micado.yaml",
           TEMPLATES / "neighbours.yaml")


class Containers(Case):
    def built(self, target, name, sources=SOURCES):
        for source in sources:
            self.mantus("build", source, "-t", target, "-o", source.stem)
        return [self.folder / source.stem / target / name for source in sources]

    def test_kubernetes(self):
        jobs = {f"job{i}": {"type": "mantus.nodes.Container",
                            "properties": {"image": "job", "kind": "job", "schedule": each}}
                for i, each in enumerate(SCHEDULES)}
        schedules = self.write("schedules.yaml", yaml.safe_dump({
            "tosca_definitions_version": "tosca_simple_yaml_1_3", "topology_template": {"node_templates": jobs}},
            sort_keys=False))
        self.judge("judge-k8s",
                   *self.built("kubernetes", "main.yaml", (*SOURCES, TEMPLATES / "cluster.yaml", schedules)))

    def test_compose(self):
        self.judge("judge-compose", *self.built("compose", "compose.yaml"))

"""A container's data stays where it is through an edit, or the build says that it does not."""

from tests.support.container_case import BOTH, ContainerCase, container, policy, with_copies


def disk(size="1 GiB", **more):
    return {"type": "tosca.nodes.BlockStorage", "properties": {"size": size}, **more}


def mounting(*volumes, read_only=False, **properties):
    return container(requirements=[
        {"volume": {"node": each, "relationship": {"properties": {"location": f"/{each}", "read_only": read_only}}}}
        for each in volumes], **properties)


class Claims(ContainerCase):
    def claims(self):
        templates = [claim for each in self.cluster.all("StatefulSet").values()
                     for claim in each["spec"].get("volumeClaimTemplates", [])]
        return templates, list(self.cluster.all("PersistentVolumeClaim").values())

    def test_a_job_visits_the_claim_that_is_there(self):
        for kind, claim in (("stateful", "data-app-0"), ("service", "data")):
            nodes = {"app": mounting("data", kind=kind), "data": disk()}
            self.build(self.template(nodes), "--replace", "*")
            before = self.claims()
            self.build(self.template(nodes | {"a_backup": mounting("data", kind="job")}))
            self.assertEqual(self.claims(), before)
            job = self.cluster.pod("a-backup")["spec"]
            self.assertEqual(job["volumes"][0]["persistentVolumeClaim"], {"claimName": claim})
            [near] = job["affinity"]["podAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"]
            self.assertEqual(self.cluster.selected(near["labelSelector"]["matchLabels"]), ["app"])

    def test_a_job_that_cannot_run_beside_its_volumes_gets_shared_ones(self):
        self.build(self.template({"a": mounting("x"), "b": mounting("y"), "x": disk(), "y": disk(),
                                  "job": mounting("x", "y", kind="job")}))
        self.assertEqual([each["spec"]["accessModes"] for each in self.claims()[1]],
                         [["ReadWriteOnce"], ["ReadWriteMany"]])

    def test_an_override_reaches_a_claim_template(self):
        self.build(self.template(
            {"app": mounting("data", kind="stateful"), "data": disk()},
            a=policy("Override", ["data"], target="kubernetes", properties={"spec": {"storageClassName": "fast"}})))
        self.assertEqual(self.claims()[0][0]["spec"]["storageClassName"], "fast")

    def test_stateful_copies_never_write_to_one_volume(self):
        nodes = {"app": with_copies(3, mounting("data", kind="stateful")), "data": disk()}
        self.build(self.template(nodes), targets=["kubernetes"])
        self.assertEqual(len(self.claims()[0]), 1)
        fault = "its 3 copies would all write to the one volume 'data'"
        self.refuse(self.template(nodes), fault, ["compose"])
        self.refuse(self.template(nodes | {"backup": mounting("data", kind="job")}), fault)
        self.refuse(self.template(nodes | {"data": disk(properties={"volume_id": "kept"})}), fault)
        self.refuse(self.template(nodes | {"app": mounting("data", kind="stateful")},
                                  a=policy("ConsumptionScaling", max_instances=3)), fault, ["compose"])

    def test_stateful_copies_may_read_one(self):
        self.build(self.template({"app": with_copies(3, mounting("data", kind="stateful", read_only=True)),
                                  "fill": mounting("data", kind="job"), "data": disk()}))
        self.assertEqual(self.claims()[1][0]["spec"]["accessModes"], ["ReadWriteMany"])


class Losses(ContainerCase):
    def lost(self, before, after, target):
        """What `diff` and the build agree on."""
        old = self.template(before).rename(self.folder / "old.yaml")
        self.build(old, "--replace", "*", targets=[target])
        new = self.template(after)
        is_told = "The volume 'data'" in self.mantus("diff", old, new, "-t", target).stdout
        said = self.mantus("build", new, "-t", target, status=int(is_told)).stderr
        self.assertEqual("[refused-replacement]" in said, is_told, said)
        if is_told:
            self.build(new, "--replace", "data,logs", targets=[target])
        return is_told

    def test_each_edit(self):
        kept = {"metadata": {"mantus.id": "data"}}
        for kind, other in (("stateful", "service"), ("service", "stateful")):
            before = {"app": mounting("data", kind=kind), "data": disk()}
            for title, targets, after in (
                    ("a new name", BOTH, {"app": mounting("moved", kind=kind), "moved": disk()}),
                    ("a kept id", [], {"app": mounting("moved", kind=kind), "moved": disk(**kept)}),
                    ("a job", [], before | {"backup": mounting("data", kind="job")}),
                    ("a service", ["kubernetes"], before | {"viewer": mounting("data")}),
                    ("another kind", ["kubernetes"], before | {"app": mounting("data", kind=other)}),
                    ("smaller", ["kubernetes"], before | {"data": disk("900 MiB")}),
                    ("larger", [], before | {"data": disk("1100 MiB")}),
                    ("a new name of its user", ["kubernetes"] if kind == "stateful" else [],
                     {"db": before["app"], "data": disk()})):
                for target in BOTH:
                    with self.subTest(title, kind=kind, target=target):
                        self.assertEqual(self.lost(before, after, target), target in targets)

    def test_a_renamed_set_that_has_all_the_volumes_is_no_other_template(self):
        app, disks = mounting("data", "logs", kind="stateful"), {"data": disk(), "logs": disk()}
        self.assertTrue(self.lost({"app": app} | disks, {"db": app} | disks, "kubernetes"))

"""Containers beside the ways out, abstract nodes and the gates."""

from tests.support.container_case import BOTH, ContainerCase, container, policy

DISK = {"type": "tosca.nodes.BlockStorage", "properties": {"size": "1 GB"}}
MOUNT = {"volume": {"node": "disk", "relationship": {"properties": {"location": "/data"}}}}


def override(target, kind=None, **fields):
    return policy("Override", target=target, properties=fields, **({"type": kind} if kind else {}))


class Overrides(ContainerCase):
    def test_a_field_of_a_container_joins_its_others(self):
        change = {"template": {"spec": {"containers": [{"name": "app", "imagePullPolicy": "Always"}]}}}
        self.build(self.template({"app": container(port=80)}, pull=override("kubernetes", spec=change)))
        found = self.cluster.container("app")
        self.assertEqual((found["image"], found["imagePullPolicy"]), ("app:1", "Always"))

    def test_an_empty_list_clears_one(self):
        change = {"template": {"spec": {"containers": [{"name": "app", "args": []}]}}}
        self.build(self.template({"app": container(port=80, args=["a"]), "user": container(requirements=[{"connects_to": "app"}])},
                                 bare=policy("Override", ["app"], target="kubernetes", properties={"spec": change}),
                                 shut=policy("Override", ["app"], target="kubernetes", type="NetworkPolicy",
                                             properties={"spec": {"ingress": []}})))
        self.assertEqual(self.cluster.container("app")["args"], [])
        self.assertEqual(self.cluster.all("NetworkPolicy")["app"]["spec"]["ingress"], [])

    def test_a_field_drops_those_that_it_excludes(self):
        variable = {"name": "A", "valueFrom": {"fieldRef": {"fieldPath": "metadata.name"}}}
        probe = {"httpGet": {"port": 80}}
        change = {"template": {"spec": {"containers": [{"name": "app", "env": [variable], "readinessProbe": probe}]}}}
        self.build(self.template({"app": container(port=80, environment={"A": "b"})}, own=override("kubernetes", spec=change)))
        found = self.cluster.container("app")
        self.assertEqual((found["env"], found["readinessProbe"]), ([variable], probe))

    def test_a_volume_has_one_source(self):
        disk = {"name": "scratch", "iscsi": {"targetPortal": "10.0.0.2:3260", "iqn": "iqn.2001-04.com.example:disk", "lun": 0}}
        mounting = [{"name": "app", "volumeMounts": [{"name": "scratch", "mountPath": "/scratch"}]}]
        pod = self.template({"app": container(port=80)}, **{
            name: override("kubernetes", spec={"template": {"spec": {"volumes": [volume], "containers": mounting}}})
            for name, volume in (("a", {"name": "scratch", "emptyDir": {}}), ("b", disk))})
        self.build(pod)
        self.assertEqual(self.cluster.all("Deployment")["app"]["spec"]["template"]["spec"]["volumes"], [disk])

    def test_one_object_cannot_change_its_namespace(self):
        path = self.template({"app": container(port=80)}, move=override("kubernetes", metadata={"namespace": "prod"}))
        self.refuse(path, "kubectl apply --namespace", ["kubernetes"])


class Existing(ContainerCase):
    NODES = {"app": container(requirements=[{"connects_to": "db"}], environment={"DB": {"get_attribute": ["db", "address"]}}),
             "db": container(port=5432)}
    OLD = policy("Existing", ["db"], id="old-db")

    def test_its_id_is_its_address_and_the_connection_is_told_of(self):
        self.build(self.template(self.NODES, old=self.OLD))
        self.assertEqual(self.cluster.container("app")["env"], [{"name": "DB", "value": "old-db"}])
        self.assertEqual(self.said.count("leaves out the connection from 'app' to 'db'"), 2)

    def test_a_firewall_cannot_admit_it(self):
        self.refuse(self.template(self.NODES, old=self.OLD, wall=policy("Firewall", egress=False)),
                    "[unenforceable-policy]")

    def test_two_nodes_are_never_one_volume(self):
        nodes = {"app": container(requirements=[MOUNT]), "disk": DISK, "other": dict(DISK)}
        self.refuse(self.template(nodes, old=policy("Existing", ["disk", "other"], id="data")), "[same-volume]")

    def test_long_ids_that_differ_at_the_end_are_two_volumes(self):
        nodes = {name: DISK | {"properties": {"volume_id": "d" * 200 + name}} for name in ("one", "two")}
        self.assertIn(": ok", self.mantus("check", self.template(nodes), "-t", "hot").stderr)

    def test_compose_has_no_config_that_exists(self):
        nodes = {"app": container(requirements=[MOUNT]),
                 "disk": {"type": "mantus.nodes.Config", "properties": {"data": {"a": "b"}}}}
        self.refuse(self.template(nodes, old=policy("Existing", ["disk"], id="settings")), "no set of files", ["compose"])


class Policies(ContainerCase):
    def test_a_volume_goes_with_the_container_that_mounts_it(self):
        nodes = {"app": container(requirements=[MOUNT]), "disk": DISK}
        self.build(self.template(nodes, wall=policy("Firewall", ["app", "disk"], egress=False)))
        self.assertIn("Egress", self.cluster.all("NetworkPolicy")["app"]["spec"]["policyTypes"])
        self.refuse(self.template(nodes, wall=policy("Firewall", ["disk"], egress=False)), "is no container")

    def test_a_region_holds_for_every_container(self):
        self.build(self.template({"app": container(), "db": container()}, home=policy("Placement", region="north")))
        self.assertEqual(self.cluster.pod("db")["spec"]["nodeSelector"], {"topology.kubernetes.io/region": "north"})
        self.assertIn("north", str(self.project.services["db"]["deploy"]["placement"]))


class Secure(ContainerCase):
    def judge(self, fails, node, targets=BOTH, **policies):
        path = self.template({"app": node}, **policies)
        for target in targets:
            with self.subTest(node=node, target=target, policies=policies):
                said = self.mantus("check", path, "-a", "secure", *(["-t", target] if target else []),
                                   status=int(fails)).stderr
                self.assertEqual("[check-failed]" in said, fails)

    def test_a_published_database_or_admin_port_fails(self):
        for fails, node in ((True, container(public=5432)), (True, container(public=22)),
                            (False, container(public=80, ports=[22])), (False, container(port=5432))):
            self.judge(fails, node, (*BOTH, None))

    def test_unless_a_firewall_keeps_the_internet_out(self):
        for fails, settings in ((False, {"ports": [80]}), (False, {"cidrs": ["203.0.113.0/24"]}),
                                (True, {"ports": [5432]}), (True, {"cidrs": ["10.0.0.0/8", "0.0.0.0/0"]})):
            for targets in (["app"], []):
                self.judge(fails, container(public=5432), ["kubernetes"], wall=policy("Firewall", targets, **settings))

    def test_a_native_field_that_publishes_one_fails(self):
        for fails, port, change in ((True, 5432, override("compose", ports=["5432:5432"])),
                                    (True, 80, override("compose", ports=["2222:22/tcp"])),
                                    (True, 5432, override("compose", network_mode="host")),
                                    (False, 5432, override("compose", ports=["127.0.0.1:5432:5432"])),
                                    (False, 80, override("compose", ports=["8080:80"])),
                                    (True, 5432, override("kubernetes", "Service", spec={"type": "LoadBalancer"})),
                                    (False, 80, override("kubernetes", "Service", spec={"type": "LoadBalancer"}))):
            self.judge(fails, container(port=port), [change["properties"]["target"]], change=change)

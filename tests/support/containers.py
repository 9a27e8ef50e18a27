"""Reads the output of the container targets, and checks the references that their tools do not."""

import yaml

CONTROLLERS = ("Deployment", "StatefulSet", "DaemonSet", "Job", "CronJob", "Pod")
SCHEDULES = ("59 23 31 12 6", "*/15 0-6/2 ? JAN,jul mon-fri", "5/10  3 1,15 * 0", "@daily", "@every 1h30m")
BAD_SCHEDULES = ("61 * * * *", "0 24 * * *", "0 0 0 * *", "0 0 * 13 *", "0 0 * * 7", "0 0 * * fri-mon", "*/0 * * * *",
                 "0 0 L * *", "0 0 * *", "0 0 0 * * *", "1-2-3 * * * *", "@reboot", "@every day", "TZ=UTC 0 0 * * *")


def pod_of(item):
    spec = item["spec"].get("jobTemplate", item)["spec"]
    return spec.get("template", item)


def containers_of(pod):
    return pod["spec"].get("initContainers", []) + pod["spec"]["containers"]


class Cluster:
    def __init__(self, path):
        self.objects = [each for each in yaml.safe_load_all(path.read_text("utf-8")) if each]

    def all(self, *kinds):
        return {each["metadata"]["name"]: each for each in self.objects if each["kind"] in kinds}

    def pod(self, name):
        return pod_of(self.all(*CONTROLLERS)[name])

    def container(self, name):
        return self.pod(name)["spec"]["containers"][0]

    def selected(self, labels):
        return [name for name in self.all(*CONTROLLERS)
                if labels.items() <= self.pod(name)["metadata"]["labels"].items()]

    def admitted(self, name):
        """The (source, port) pairs that may reach a workload; None when all may."""
        policy = self.all("NetworkPolicy").get(name)
        if policy is None:
            return None
        pairs = set()
        for rule in policy["spec"].get("ingress", []):
            sources = [source for peer in rule.get("from", [{"ipBlock": {"cidr": "anyone"}}])
                       for source in ([peer["ipBlock"]["cidr"]] if "ipBlock" in peer
                                      else self.selected(peer["podSelector"]["matchLabels"]))]
            pairs |= {(source, port["port"]) for source in sources
                      for port in rule.get("ports", [{"port": None}])}
        return pairs

    def faults(self):
        for name, item in self.all(*CONTROLLERS).items():
            yield from self.workload_faults(name, item)
        for name, service in self.all("Service").items():
            chosen = self.selected(service["spec"]["selector"])
            if len(chosen) != 1:
                yield f"service {name} selects {chosen}"
                continue
            listening = {port["containerPort"] for each in containers_of(self.pod(chosen[0]))
                         for port in each.get("ports", [])}
            for port in service["spec"].get("ports", []):
                if port["targetPort"] not in listening:
                    yield f"service {name} leads to the closed port {port}"
        for name, policy in self.all("NetworkPolicy").items():
            if self.selected(policy["spec"]["podSelector"]["matchLabels"]) != [name]:
                yield f"network policy {name} guards something else"
        for name, scaler in self.all("HorizontalPodAutoscaler").items():
            target = scaler["spec"]["scaleTargetRef"]
            scaled = self.all(target["kind"]).get(target["name"])
            if scaled is None or "replicas" in scaled["spec"]:
                yield f"autoscaler {name} has no target, or one with a fixed count"
        for name, claim in self.all("PersistentVolumeClaim").items():
            if claim["spec"].get("volumeName") not in (None, *self.all("PersistentVolume")):
                yield f"claim {name} names no volume"

    def workload_faults(self, name, item):
        spec, pod = item["spec"], pod_of(item)
        if "selector" in spec and self.selected(spec["selector"]["matchLabels"]) != [name]:
            yield f"{name} does not select just its own pods"
        if spec.get("serviceName") not in (None, *self.all("Service")):
            yield f"{name} names no service"
        volumes = pod["spec"].get("volumes", [])
        names = {each["name"] for each in volumes}
        names |= {each["metadata"]["name"] for each in spec.get("volumeClaimTemplates", [])}
        mounted = {mount["name"] for each in containers_of(pod) for mount in each.get("volumeMounts", [])}
        if mounted != names:
            yield f"{name} mounts {mounted} and has {names}"
        first_claims = {f"{claim['metadata']['name']}-{owner}-0" for owner, each in self.all("StatefulSet").items()
                        for claim in each["spec"].get("volumeClaimTemplates", [])}
        for volume in volumes:
            if volume.get("persistentVolumeClaim", {}).get("claimName") in first_claims:
                continue
            for source, field, kind in (("persistentVolumeClaim", "claimName", "PersistentVolumeClaim"),
                                        ("configMap", "name", "ConfigMap")):
                if source in volume and volume[source][field] not in self.all(kind):
                    yield f"{name} needs the {kind} {volume[source][field]}"


class Project:
    def __init__(self, path):
        self.file = yaml.safe_load(path.read_text("utf-8"))
        self.services = self.file["services"]

    def neighbours(self, name):
        """The services that share a network with this one."""
        def networks(service):
            return set(service.get("networks", [] if "network_mode" in service else ["default"]))
        own = networks(self.services[name])
        return {other for other, service in self.services.items()
                if other != name and own & networks(service)}

    def faults(self):
        used = {section: set() for section in ("networks", "volumes", "configs", "secrets")}
        for name, service in self.services.items():
            for section, names in used.items():
                names |= {each if isinstance(each, str) else each["source"]
                          for each in service.get(section, [])
                          if isinstance(each, str) or each.get("type") != "bind"}
            for other in service.get("depends_on", {}):
                if other not in self.services:
                    yield f"{name} waits for {other}"
        for section, names in used.items():
            if names - {"default"} != set(self.file.get(section, {})):
                yield f"the services use the {section} {names}"

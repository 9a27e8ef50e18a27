"""What is measured. Each experiment gives its cases, up to a largest number of nodes."""

import dataclasses
import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from benchmarks import aspects, topologies
from benchmarks.measure import OUTPUT, Case
from benchmarks.topologies import MAIN, SHAPES, Files

SIZES = [30, 1_000, 10_000, 100_000]
COUNTS = [1, 10, 30, 100]
OVERCLOUD_NODES = 33
LARGEST_WOVEN = 10_000  # At the next size, a woven file is past the limit of 64 MiB.
TO_HOT = ["build", MAIN, "-t", "hot"]
MACHINE_TARGETS = ["hot", "cloudformation", "terraform-aws", "terraform-google", "terraform-azure",
                   "terraform-openstack"]
LIFTED = "{ resources: 1000000000, template_bytes: 1000000000 }"
NO_LIMITS = {"mantus.yaml":
             f"template: {MAIN}\nlimits: {{ hot: {LIFTED}, cloudformation: {LIFTED} }}\n"}


def up_to(largest: int, sizes: list[int], nodes_each: int = 1) -> list[int]:
    return [sizes[0], *(size for size in sizes[1:] if size * nodes_each <= largest)]


def together(make: Callable[[int], Files], size: int, more: Files) -> Callable[[], Files]:
    return lambda: {**make(size), **more}


def floor_of(case: Case, series: str = "floor") -> Case:
    return dataclasses.replace(case, series=series, program="floor", arguments=[MAIN], status=0,
                               by_pass=False)


def targets(largest: int) -> Iterator[Case]:
    for size in up_to(largest, SIZES):
        files = together(topologies.flat, size, NO_LIMITS)
        cases = [Case("targets", target, size, files, ["build", "-t", target],
                      by_pass=size == 10_000)
                 for target in [*MACHINE_TARGETS, "edmm", "occi"]]
        yield from [floor_of(cases[0]), *cases, Case("targets", "plan", size, files, ["plan"])]
        if size <= 10_000:
            yield Case("targets", "the first six at once", size, files,
                       ["build", "-t", ",".join(MACHINE_TARGETS)])


def containers(largest: int) -> Iterator[Case]:
    for size in up_to(largest, SIZES):
        files = partial(topologies.containers, size)
        cases = [Case("containers", target, size, files, ["build", MAIN, "-t", target])
                 for target in ("kubernetes", "compose")]
        yield from [floor_of(cases[0]), *cases]


def commands(largest: int) -> Iterator[Case]:
    aspect = aspects.one_large(1)
    woven = [MAIN, *aspects.flags(aspect)]
    calls = {"build": ["build", *woven, "-t", "hot"], "check": ["check", MAIN],
             "weave": ["weave", *woven], "graph": ["graph", *woven, "--format", "json"],
             "explain": ["explain", *woven, "server_0", "-t", "hot"], "plan": ["plan", *woven],
             "diff": ["diff", MAIN, "woven.yaml", "-t", "hot"],
             "unweave": ["unweave", "woven.yaml", "-a", "large"]}
    for size in up_to(largest, SIZES):
        for name, call in calls.items():
            prepare = ["weave", *woven, "-o", "woven.yaml"] if "woven.yaml" in call else []
            if size > LARGEST_WOVEN and (prepare or name == "weave"):
                continue
            yield Case("commands", name, size, together(topologies.flat, size, aspect), call,
                       prepare=prepare)


def checking(largest: int) -> Iterator[Case]:
    for name, shape, sizes in (("nodes", topologies.flat, [50, 1_000, 10_000]),
                               ("types", topologies.profile, [50, 5_000, 50_000])):
        for size in up_to(largest, sizes):
            case = Case("checking", name, size, partial(shape, size), ["check", MAIN])
            yield from [floor_of(case, f"floor of the {name}"), case]


def shapes(largest: int) -> Iterator[Case]:
    for name, shape in SHAPES.items():
        for size in up_to(largest, SIZES):
            yield Case("shapes", name, size, partial(shape, size), TO_HOT,
                       status=int(shape is topologies.errors))


def growth(largest: int) -> Iterator[Case]:
    """What the other experiments run on the flat shape alone, at two sizes of the other shapes."""
    calls = {target: ["build", "-t", target] for target in ("hot", "cloudformation", "edmm", "occi")}
    calls |= {"graph": ["graph", "--format", "json"], "plan": ["plan"]}
    for name, shape in SHAPES.items():
        if shape in (topologies.flat, topologies.errors):
            continue
        for size in [size for size in (300, 3_000) if size <= largest] or [largest]:
            for command, call in calls.items():
                yield Case("growth", f"{name}, {command}", size, together(shape, size, NO_LIMITS), call)


def woven_case(experiment: str, series: str, size: int, shape: Callable[[], Files],
               woven: Files) -> Case:
    return Case(experiment, series, size, lambda: {**shape(), **woven},
                [*TO_HOT, *aspects.flags(woven)], by_pass=True)


def weaving(largest: int) -> Iterator[Case]:
    base = partial(topologies.flat, min(largest, 1_000))
    for count in up_to(largest, COUNTS, 100):
        yield woven_case("weaving", "actions", count, base, aspects.one_large(count))
        yield woven_case("weaving", "filters", count, base, aspects.one_large(1, count, 1))
        yield woven_case("weaving", "clauses in the rule", count, base,
                         aspects.one_large(1, 1, count))
        yield woven_case("weaving", "hundreds of nodes and edges injected", count,
                         partial(topologies.flat, count * 300), aspects.one_large(1))


def incremental(largest: int) -> Iterator[Case]:
    for count in up_to(largest, COUNTS, 100):
        woven = aspects.many_small(count + 1)
        *earlier, last = woven
        yield Case("incremental", "one more aspect", count,
                   together(topologies.overclouds, 1, woven), ["weave", "woven.yaml", "-a", last],
                   prepare=["weave", MAIN, "-a", ",".join(earlier), "-o", "woven.yaml"])


def floor_of_output(case: Case) -> Case:
    return dataclasses.replace(floor_of(case, "floor of the output"), prepare=[
        *case.arguments, "-o", "built"], arguments=["built/hot/main.yaml"])


def fusion(largest: int) -> Iterator[Case]:
    for count in up_to(largest, [1, 100, 300, 1_000, 2_000], OVERCLOUD_NODES):
        case = Case("fusion", "fuse", count, partial(topologies.overclouds, count), TO_HOT,
                    by_pass=True)
        yield case
        if count <= 100:
            yield floor_of_output(case)


def overclouds(largest: int) -> Iterator[Case]:
    for count in up_to(largest, [1, 10, 100, 1_000, 3_000], OVERCLOUD_NODES):
        case = woven_case("overclouds", "hot", count, partial(topologies.overclouds, count),
                          aspects.many_small(10))
        yield case
        if count <= 100:
            yield floor_of_output(case)


def granularity(largest: int) -> Iterator[Case]:
    base = partial(topologies.overclouds, max(1, min(100, largest // 100)))
    for count in up_to(largest, COUNTS, 100):
        yield woven_case("granularity", "many aspects", count, base, aspects.many_small(count))
        yield woven_case("granularity", "one aspect", count, base, aspects.one_large(count))


def serverless(largest: int) -> Iterator[Case]:
    site = Case("serverless", "site on two clouds", 5, topologies.site, ["build", MAIN])
    yield from [floor_of(site, "floor of the site"), site]
    for size in up_to(largest, [6, 100, 1_000, 10_000]):
        case = Case("serverless", "terraform-aws", size, partial(topologies.components, size),
                    ["build", MAIN])
        yield from [floor_of(case), case]


def peers(largest: int) -> Iterator[Case]:
    def files(size: int) -> Files:
        servers = [{**dataclasses.asdict(server), "cidr": topologies.network_range(server.network)}
                   for server in topologies.fleet(size)]
        return {**topologies.flat(size), **NO_LIMITS, "servers.json": json.dumps(servers)}

    for size in up_to(min(largest, 10_000), SIZES):
        made = partial(files, size)
        case = Case("peers", "mantus", size, made,
                    ["build", "-a", "floating-ip", "-t", "cloudformation"])
        yield from [floor_of(case), case,
                    Case("peers", "cdk", size, made, ["servers.json", OUTPUT], program="cdk"),
                    Case("peers", "cdk, validation off", size, made,
                         ["servers.json", OUTPUT, "unvalidated"], program="cdk")]


@dataclass(frozen=True)
class Experiment:
    cases: Callable[[int], Iterator[Case]]
    title: str
    unit: str
    only_pass: str = ""
    """The one pass whose time is shown, in place of the whole process's. A floor has none."""
    rounds: int = 1
    """A machine's speed drifts, so cases that a goal holds against each other take turns."""


EXPERIMENTS = {
    "targets": Experiment(targets, "Each target, flat shape", "nodes", rounds=5),
    "containers": Experiment(containers, "Container targets", "containers"),
    "commands": Experiment(commands, "Each command, flat shape", "nodes"),
    "checking": Experiment(checking, "Checking a flat template, and a file of types", "count",
                           rounds=5),
    "shapes": Experiment(shapes, "Each shape, to HOT", "nodes"),
    "growth": Experiment(growth, "Other targets and commands, by shape", "nodes"),
    "weaving": Experiment(weaving, "The weave pass, by what grows", "count", "weave"),
    "incremental": Experiment(incremental, "Weaving into a woven Overcloud", "earlier aspects"),
    "fusion": Experiment(fusion, "Matching and fusing Overclouds", "Overclouds", "fuse", rounds=5),
    "overclouds": Experiment(overclouds, "Overclouds with 10 aspects, to HOT", "Overclouds"),
    "granularity": Experiment(granularity, "The weave pass on 100 Overclouds", "actions", "weave"),
    "serverless": Experiment(serverless, "GAML components", "components", rounds=5),
    "peers": Experiment(peers, "A floating IP for each port, to CloudFormation", "nodes",
                        rounds=5),
}

"""The speed goals, judged from a run's results."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from benchmarks.experiments import MACHINE_TARGETS
from benchmarks.measure import Result

Key = tuple[str, str, int]
"""An experiment, one of its series, and a size."""


@dataclass(frozen=True)
class Verdict:
    work: str
    goal: str
    measured: str
    met: bool


class Ratios:
    """Goals that hold one result against another. Each is skipped when its cases were not run."""

    def __init__(self, results: list[Result]) -> None:
        self.found = {(r.experiment, r.series, r.size): r for r in results}

    def time(self, key: Key, passes: Sequence[str]) -> float | None:
        result = self.found.get(key)
        if result is None:
            return None
        is_whole = not passes or result.series.startswith("floor")
        return result.seconds if is_whole else sum(result.passes[name] for name in passes)

    def of(self, key: Key, against: Key, passes: Sequence[str] = ()) -> float | None:
        own, other = self.time(key, passes), self.time(against, passes)
        return own / other if own is not None and other else None

    def at_most(self, work: str, key: Key, most: float, against: str = "floor",
                passes: Sequence[str] = ()) -> Iterator[Verdict]:
        """`against` is another series of the same experiment, at the same size."""
        if (value := self.of(key, (key[0], against, key[2]), passes)) is not None:
            yield Verdict(work, f"at most {most:g}x ({against})", f"{value:.2f}x", value <= most)


def of_builds(ratios: Ratios) -> Iterator[Verdict]:
    yield from ratios.at_most("30 nodes to HOT", ("targets", "hot", 30), 3)
    yield from ratios.at_most("10,000 nodes to HOT", ("targets", "hot", 10_000), 1.5)
    for size in (30, 1_000, 10_000):
        lead, least = (ratios.of(("peers", series, size), ("peers", "mantus", size))
                       for series in ("cdk", "cdk, validation off"))
        if lead and least:
            yield Verdict(f"{size:,} nodes, one aspect, to CloudFormation", "100x as fast as CDK",
                          f"{lead:.0f}x ({least:.0f}x with its validation off)", lead >= 100)
    yield from ratios.at_most("100 Overclouds, 10 aspects, to HOT", ("overclouds", "hot", 100), 0.5,
                              "floor of the output")
    yield from ratios.at_most("5 GAML components, for two clouds",
                              ("serverless", "site on two clouds", 5), 3, "floor of the site")
    for series, size in itertools.product(("occi", "edmm", "plan"), (10_000, 100_000)):
        yield from ratios.at_most(f"`{series}` on {size:,} nodes", ("targets", series, size), 1, "hot")
    for series, size in (("nodes", 10_000), ("types", 5_000)):
        yield from ratios.at_most(f"`check` on {size:,} {series}", ("checking", series, size), 1.3,
                                  f"floor of the {series}")


def of_passes(ratios: Ratios) -> Iterator[Verdict]:
    yield from ratios.at_most("Weaving 100 one-action aspects", ("granularity", "many aspects", 100),
                              1.5, "one aspect", ["weave"])
    yield from ratios.at_most("Fusing 100 Overclouds", ("fusion", "fuse", 100), 0.1,
                              "floor of the output", ["fuse"])
    if growth := ratios.of(("fusion", "fuse", 1_000), ("fusion", "fuse", 100), ["fuse"]):
        yield Verdict("Fusing 1,000 Overclouds", "at most 11x (100 of them)", f"{growth:.1f}x",
                      growth <= 11)
    for target in MACHINE_TARGETS:
        yield from ratios.at_most(f"Lowering and printing 10,000 nodes for `{target}`",
                                  ("targets", target, 10_000), 0.5, passes=["lower", "emit"])


def of_size(results: list[Result]) -> Iterator[Verdict]:
    own = {(r.experiment, r.series, r.size): r for r in results
           if not r.series.startswith(("floor", "cdk"))}
    steps = [(small, own[key]) for small in own.values()
             if (key := (small.experiment, small.series, small.size * 10)) in own]
    for what, field in (("time", "seconds"), ("memory", "peak_mb")) if steps else ():
        growth, where = max((getattr(large, field) / getattr(small, field),
                             f"{small.experiment}: {small.series}, from {small.size:,}")
                            for small, large in steps)
        yield Verdict(f"Ten times the input: {what}", "at most 11x",
                      f"{growth:.1f}x at worst ({where})", growth <= 11)
    if hot := own.get(("targets", "hot", 100_000)):
        worst = max((r for r in own.values() if (r.experiment, r.size) == ("targets", hot.size)),
                    key=lambda result: result.peak_mb)
        for work, result in (("to HOT", hot), (f"on the worst target, `{worst.series}`", worst)):
            yield Verdict(f"Peak memory, 100,000 nodes {work}", "at most 500 MB",
                          f"{result.peak_mb:.0f} MB", result.peak_mb <= 500)


def judge(results: list[Result]) -> list[Verdict]:
    ratios = Ratios(results)
    return [*of_builds(ratios), *of_passes(ratios), *of_size(results)]

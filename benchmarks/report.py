"""Results as Markdown tables and as plots."""

import pathlib
from collections.abc import Iterable, Iterator, Sequence

from matplotlib.figure import Figure

from benchmarks import goals
from benchmarks.experiments import EXPERIMENTS, Experiment
from benchmarks.measure import Result

Series = dict[str, dict[int, Result]]


def table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in [heading, ["---"] * len(heading), *rows])


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.{1 if seconds < 0.1 else 0}f}"


def shown_time(result: Result) -> float:
    only_pass = EXPERIMENTS[result.experiment].only_pass
    return result.passes[only_pass] if only_pass and result.passes else result.seconds


def by_experiment(results: list[Result]) -> Iterator[tuple[Experiment, Series]]:
    for name, experiment in EXPERIMENTS.items():
        series: Series = {}
        for result in results:
            if result.experiment == name:
                series.setdefault(result.series, {})[result.size] = result
        if series:
            yield experiment, series


def as_markdown(results: list[Result]) -> str:
    parts = ["## Goals\n", table(["Work", "Goal", "Measured", "Met"], (
        [v.work, v.goal, v.measured, "yes" if v.met else "**no**"] for v in goals.judge(results)))]
    parts.append("## Results\n\nEach cell is milliseconds, then the process's peak megabytes.\n")
    for experiment, series in by_experiment(results):
        sizes = sorted({size for points in series.values() for size in points})
        rows = ([name, *(f"{milliseconds(shown_time(points[size]))} ({points[size].peak_mb:,.0f})"
                         if size in points else "" for size in sizes)]
                for name, points in series.items())
        parts += [f"### {experiment.title}\n",
                  table([experiment.unit.capitalize(), *(f"{size:,}" for size in sizes)], rows)]
    by_pass = [r for r in results if r.experiment == "overclouds" and r.passes]
    if by_pass:
        parts += ["### Overclouds, by pass\n", table(
            ["Overclouds", *(f"{r.size:,}" for r in by_pass)],
            ([name, *(milliseconds(r.passes[name]) for r in by_pass)] for name in by_pass[0].passes))]
    by_target = [r for r in results if r.experiment == "targets" and r.passes]
    if by_target:
        names = list(by_target[0].passes)
        parts += [f"### {by_target[0].size:,} flat nodes, by pass\n", table(["Target", *names], (
            [r.series, *(milliseconds(r.passes.get(name, 0)) for name in names)] for r in by_target))]
    return "\n".join(parts)


def comparison(before: list[Result], after: list[Result]) -> str:
    """The cases that both runs have, the most slowed first."""
    earlier = {(r.experiment, r.series, r.size): r for r in before}
    pairs = [(earlier[key], r) for r in after if (key := (r.experiment, r.series, r.size)) in earlier]
    pairs.sort(key=lambda pair: pair[0].seconds / pair[1].seconds)
    return table(["Case", "Before, ms", "After, ms", "Time", "Memory"], (
        [f"{new.experiment}: {new.series}, {new.size:,}", milliseconds(old.seconds),
         milliseconds(new.seconds), f"{new.seconds / old.seconds:.2f}x",
         f"{new.peak_mb / old.peak_mb:.2f}x"] for old, new in pairs))


def plot(results: list[Result], path: pathlib.Path) -> None:
    panels = list(by_experiment(results))
    rows = (len(panels) + 1) // 2
    figure = Figure(figsize=(11, 3.3 * rows), layout="constrained")
    for index, (experiment, series) in enumerate(panels):
        axes = figure.add_subplot(rows, 2, index + 1, xscale="log", yscale="log", ylabel="ms",
                                  xlabel=experiment.unit, title=experiment.title)
        for name, points in series.items():
            axes.plot(list(points), [shown_time(result) * 1000 for result in points.values()],
                      "k--" if name.startswith("floor") else "o-", label=name, markersize=3)
        axes.grid(alpha=0.3)
        axes.legend(fontsize=7 if len(series) < 12 else 5, ncols=1 + len(series) // 12)
    figure.savefig(path, dpi=80)

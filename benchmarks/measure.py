"""Times one case as a whole process, with hyperfine, and takes its peak memory with GNU time."""

import json
import pathlib
import re
import shlex
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from benchmarks.topologies import Files

OUTPUT = "out"
SECONDS_PER_CASE = 0.5
SLOW_SECONDS = 2
ONE_RUN_SECONDS = 4  # A warm-up changes nothing for so long a run.
MOST_RUNS = 50
PASS_RUNS = 5


@dataclass(frozen=True)
class Case:
    experiment: str
    series: str
    size: int
    files: Callable[[], Files]
    arguments: Sequence[str]
    program: str = "mantus"
    prepare: Sequence[str] = ()
    """Arguments for a run of Mantus that makes the case's input."""
    status: int = 0
    by_pass: bool = False


@dataclass(frozen=True)
class Program:
    command: Sequence[str]
    wrapper: Sequence[str] = ()
    """What the timing tools run under. It is not timed."""


@dataclass
class Result:
    experiment: str
    series: str
    size: int
    seconds: float
    peak_mb: float
    passes: dict[str, float] = field(default_factory=dict)


class Failed(Exception):
    """A case did not end as it should have."""


def run(command: Sequence[str], folder: pathlib.Path, status: int = 0) -> str:
    done = subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE,
                          encoding="utf-8", errors="replace", check=False)
    if done.returncode != status:
        raise Failed(f"{shlex.join(command)[:300]} gave {done.returncode}:\n{done.stderr[:2000]}")
    return done.stderr


def pass_times(command: Sequence[str], folder: pathlib.Path, runs: int) -> dict[str, float]:
    def sample() -> dict[str, str]:
        shutil.rmtree(folder / OUTPUT, ignore_errors=True)
        return dict(re.findall(r"^(\S+) +([\d.]+) ms$", run([*command, "--timings"], folder), re.M))

    samples = [sample() for _ in range(runs)]
    return {name: statistics.median(float(each[name]) for each in samples) / 1000
            for name in samples[0]}


def measure(case: Case, programs: dict[str, Program]) -> Result:
    """The median of as many runs as fit the time for a case, each into an empty output folder."""
    program = programs[case.program]
    command = [*program.command, *case.arguments]
    with tempfile.TemporaryDirectory(prefix="mantus-benchmark-") as name:
        folder = pathlib.Path(name)
        for path, text in case.files().items():
            (folder / path).parent.mkdir(exist_ok=True)
            (folder / path).write_text(text, encoding="utf-8")
        if case.prepare:
            run([*programs["mantus"].command, *case.prepare], folder)

        start = time.monotonic()
        run([*program.wrapper, "/usr/bin/time", "-qf", "%e %M", "-o", "usage", *command], folder,
            case.status)
        once = time.monotonic() - start
        seconds, peak_kib = map(float, (folder / "usage").read_text().split())
        runs = 1 if once > SLOW_SECONDS else max(3, min(MOST_RUNS, int(SECONDS_PER_CASE / once)))
        if seconds < ONE_RUN_SECONDS:
            run([*program.wrapper, shutil.which("hyperfine") or "hyperfine", "--shell=none",
                 "--ignore-failure", f"--runs={runs}", f"--prepare=rm -rf {OUTPUT}",
                 "--export-json=times.json", shlex.join(command)], folder)
            seconds = json.loads((folder / "times.json").read_text())["results"][0]["median"]
        passes = pass_times(command, folder, min(runs, PASS_RUNS)) if case.by_pass else {}
    return Result(case.experiment, case.series, case.size, seconds, peak_kib * 1024 / 1e6, passes)


def median_of(rounds: Sequence[Result]) -> Result:
    return replace(rounds[0], seconds=statistics.median(each.seconds for each in rounds),
                   peak_mb=statistics.median(each.peak_mb for each in rounds),
                   passes={name: statistics.median(each.passes[name] for each in rounds)
                           for name in rounds[0].passes})

"""Measures Mantus on generated inputs, and writes results.json, results.md and results.png."""

import argparse
import dataclasses
import json
import pathlib
import sys

from benchmarks import peer, report
from benchmarks.experiments import EXPERIMENTS
from benchmarks.measure import Case, Failed, Program, Result, measure, median_of

BUILD = pathlib.Path(__file__).resolve().parents[1] / "build"
SECONDS_FOR_ROUNDS = 6  # A case whose times add up to this has had its last round.


def read_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="benchmarks/run", description=__doc__)
    add, path = parser.add_argument, pathlib.Path
    add("--only", action="append", choices=EXPERIMENTS, help="run this experiment; may be repeated")
    add("--skip", action="append", choices=EXPERIMENTS, default=[], help="leave this one out")
    add("--largest", type=int, default=100_000, metavar="NODES", help="leave out larger inputs")
    add("--binary", type=path, default=BUILD / "mantus", help="the binary to measure")
    add("--floor", type=path, default=BUILD / "yaml-floor", help="the bare parser")
    add("--against", type=path, metavar="BINARY", help="measure this one too, and compare")
    add("--compare", type=path, nargs=2, metavar=("BEFORE", "AFTER"),
        help="only compare the results.json of two runs")
    add("-o", "--output", type=path, default=BUILD / "benchmarks" / "results", metavar="DIR")
    return parser.parse_args()


def load(path: pathlib.Path) -> list[Result]:
    return [Result(**row) for row in json.loads(path.read_text(encoding="utf-8"))]


def save(results: list[Result], folder: pathlib.Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    rows = [dataclasses.asdict(result) for result in results]
    (folder / "results.json").write_text(json.dumps(rows, indent=1) + "\n", encoding="utf-8")
    (folder / "results.md").write_text(report.as_markdown(results), encoding="utf-8")
    report.plot(results, folder / "results.png")


def turns(names: list[str], cases: list[Case]) -> list[Case]:
    """Each case as often as it has rounds, beside the others of its size."""
    return [case for name in names for _ in range(EXPERIMENTS[name].rounds)
            for case in sorted(cases, key=lambda each: each.size) if case.experiment == name]


def main() -> int:
    arguments = read_arguments()
    if arguments.compare:
        print(report.comparison(*map(load, arguments.compare)), end="")
        return 0

    names = [name for name in arguments.only or EXPERIMENTS if name not in arguments.skip]
    cases = [case for name in names for case in EXPERIMENTS[name].cases(arguments.largest)]
    programs = {"mantus": Program([str(arguments.binary.resolve())]),
                "floor": Program([str(arguments.floor.resolve())])}
    if "peers" in names:
        programs["cdk"] = peer.set_up()

    own: dict[int, list[Result]] = {id(case): [] for case in cases}
    against: dict[int, list[Result]] = {id(case): [] for case in cases}
    failures = 0
    order = turns(names, cases)
    for number, case in enumerate(order, 1):
        rounds = own[id(case)]
        if sum(each.seconds for each in rounds) >= SECONDS_FOR_ROUNDS:
            continue
        print(f"[{number}/{len(order)}] {case.experiment}: {case.series}, {case.size:,}: ",
              end="", file=sys.stderr, flush=True)
        try:
            rounds.append(measure(case, programs))
            if arguments.against and case.program == "mantus":
                other = Program([str(arguments.against.resolve())])
                against[id(case)].append(measure(case, {**programs, "mantus": other}))
            print(f"{report.milliseconds(rounds[-1].seconds)} ms", file=sys.stderr)
        except Failed as failure:
            failures += 1
            print(f"FAILED\n{failure}", file=sys.stderr)

    results, others = ([median_of(rounds) for rounds in taken.values() if rounds]
                       for taken in (own, against))
    if results:
        save(results, arguments.output)
        if others:
            save(others, arguments.output / "against")
        print(report.comparison(others, results) if others else report.as_markdown(results))
        print(f"wrote {arguments.output}/", file=sys.stderr)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())

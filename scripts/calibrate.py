"""Measures how often the errors in thresholds.csv cover the truth, over many independent sweeps.

    python3 scripts/calibrate.py simulation target/release/blockphase
    python3 scripts/calibrate.py theory target/release/blockphase

For simulation the truth is the predicted threshold. For the theory it is a long run with a larger
population. The script exits with 1 if the errors are too small or too large.
"""

import argparse
import csv
import random
import statistics
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple


class Family(NamedTuple):
    """Sweeps that differ in their seed, size, grid and replicates."""

    name: str
    method: str
    graph: str
    axis: str
    ends: tuple[float, float]
    sizes: tuple[int, ...]


class Result(NamedTuple):
    miss: float
    error: float


SMALL, MIXED = (2000, 5000), (2000, 5000, 20000)
SIMULATIONS = [
    Family("BP, q = 2, c = 3", "bp", "degree = 3", "ratio", (0.1, 0.38), MIXED),
    Family("BP, q = 2, c = 8", "bp", "degree = 8", "difference", (4, 8.5), MIXED),
    Family(
        "BP, q = 3, c = 6",
        "bp",
        "groups = 3\ndegree = 6",
        "signal",
        (0.33, 0.52),
        SMALL,
    ),
    Family(
        "BP, q = 4, c = 12", "bp", "groups = 4\ndegree = 12", "snr", (0.7, 1.4), SMALL
    ),
    Family(
        "BP, sizes 0.3 and 0.7, c = 5",
        "bp",
        'model = "block"\nsizes = [0.3, 0.7]\ndegree = 5',
        "signal",
        (0.34, 0.62),
        MIXED,
    ),
    Family(
        "Non-backtracking, c = 3",
        "non-backtracking",
        "degree = 3",
        "ratio",
        (0.05, 0.36),
        MIXED,
    ),
    Family(
        "Bethe Hessian, c = 6", "bethe-hessian", "degree = 6", "snr", (0.6, 2.2), MIXED
    ),
    Family(
        "BP, q = 8, c = 10",
        "bp",
        "groups = 8\ndegree = 10",
        "signal",
        (0.26, 0.36),
        (5000,),
    ),
    Family(
        "BP, 5-colouring",
        "bp",
        'model = "coloring"\ngroups = 5',
        "degree",
        (13, 18),
        (5000,),
    ),
]

THEORIES = {
    "q = 2, c = 3": "degree = 3\nratio = [0.1, 0.5]",
    "5-colouring": 'model = "coloring"\ngroups = 5\ndegree = [12, 18]',
    "sizes 0.05 and 0.95, c = 8": 'model = "block"\nsizes = [0.05, 0.95]\ndegree = 8\nsnr = [0.6, 1.4]',
    "5-colouring, α = 0.01": 'model = "coloring"\ngroups = 5\nalpha = 0.01\ndegree = [12, 15]',
}

# From the weakest groups to the strongest.
ORDER = ["spinodal", "condensation", "detectability", "jump"]


def thresholds(program: Path, folder: Path, spec: str) -> list[dict[str, str]]:
    """The measured rows of a spec's thresholds.csv. A folder that has its journal is only read again."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    path = folder.with_suffix(".toml")
    path.write_text(spec, encoding="utf-8")
    command = [str(program), str(path), "--out", str(folder), "--no-figures"]
    subprocess.run(command, check=True, capture_output=True)
    with (folder / "thresholds.csv").open(encoding="utf-8", newline="") as table:
        return [row for row in csv.DictReader(table) if row["status"] == "found"]


def simulation_spec(family: Family, seed: int) -> str:
    choices = random.Random(f"{family.name} {seed}")
    low, high = family.ends
    points = choices.choice([12, 16, 22])
    shift = choices.uniform(-0.5, 0.5) * (high - low) / (points - 1)
    return (
        f"seed = {seed}\nreplicates = {choices.choice([4, 6, 10])}\n"
        f"[graph]\nnodes = {choices.choice(family.sizes)}\n{family.graph}\n"
        f"{family.axis} = {{ from = {low + shift:.5f}, to = {high + shift:.5f}, points = {points} }}\n"
        f'[[method]]\nname = "{family.method}"\n'
    )


def within(results: list[Result], errors: int) -> float:
    return statistics.mean(abs(r.miss) <= errors * r.error for r in results)


def table(results: dict[str, list[Result]]) -> Iterator[str]:
    yield "| Sweep | Measured | Median error | Mean miss, in errors | Within 1 error | Within 2 |"
    yield "|---|---|---|---|---|---|"
    for name, own in results.items():
        error = statistics.median(r.error for r in own)
        bias = statistics.mean(r.miss / r.error for r in own)
        shares = f"{within(own, 1):.0%} | {within(own, 2):.0%}"
        yield f"| {name} | {len(own)} | {error:.2g} | {bias:+.1f} | {shares} |"


def of_simulation(program: Path, out: Path, seeds: range) -> bool:
    results = defaultdict(list)
    for k, family in enumerate(SIMULATIONS):
        for seed in seeds:
            for row in thresholds(
                program, out / f"{k}-{seed}", simulation_spec(family, seed)
            ):
                miss = float(row["measured"]) - float(row["theory"])
                results[family.name].append(Result(miss, float(row["error"])))
    everything = [result for own in results.values() for result in own]
    print("\n".join(table(results)))
    one, two = within(everything, 1), within(everything, 2)
    print(
        f"\n{len(everything)} of {len(SIMULATIONS) * len(seeds)} sweeps measured a threshold."
    )
    print(
        f"The truth is within one error in {one:.0%} of them, and within two in {two:.0%}."
    )
    return 0.55 <= one <= 0.85 and two >= 0.9


def of_theory(program: Path, out: Path, seeds: range) -> bool:
    results, is_ordered = defaultdict(list), True
    for k, (name, graph) in enumerate(THEORIES.items()):
        spec = f'[graph]\n{graph}\n[[method]]\nname = "cavity"\nmax_sweeps = 1\n'
        long_run = thresholds(
            program,
            out / f"{k}-long",
            f"seed = 0\n{spec}population = 100000\nreplicates = 8\n",
        )
        truth = {row["kind"]: float(row["measured"]) for row in long_run}
        for seed in seeds:
            rows = thresholds(program, out / f"{k}-{seed}", f"seed = {seed}\n{spec}")
            rows.sort(key=lambda row: ORDER.index(row["kind"]))
            places = [float(row["measured"]) for row in rows]
            is_ordered &= places == sorted(places) and len(rows) == len(truth)
            for row, place in zip(rows, places):
                results[f"{name}: {row['kind']}"].append(
                    Result(place - truth[row["kind"]], float(row["error"]))
                )
    print("\n".join(table(results)))
    print(f"\nEvery run had every transition, in the right order: {is_ordered}")
    return is_ordered and all(within(own, 2) >= 0.85 for own in results.values())


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("of", choices=["simulation", "theory"])
    parser.add_argument("program", type=Path)
    parser.add_argument("--out", type=Path, default=Path("results/scratch/calibration"))
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--seeds", type=int, default=20, help="sweeps of each model")
    given = parser.parse_args()
    seeds = range(given.first_seed, given.first_seed + given.seeds)
    measure = of_simulation if given.of == "simulation" else of_theory
    sys.exit(0 if measure(given.program, given.out / given.of, seeds) else 1)


if __name__ == "__main__":
    main()

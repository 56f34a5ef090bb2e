"""Times every method on inputs that nothing was tuned for, and the other commands on large files.

python3 scripts/survey.py [--only PATTERN] [--python] [--program PATH] [--limit SECONDS]

It prints a Markdown table, from the longest wait down. `--python` also times each sweep
through the installed Python package, which calls the Rust library directly.
"""

from __future__ import annotations

import argparse
import csv
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

GRAPHS = {
    "128 nodes": "nodes=128; groups=4; degree=16; ratio=0.25; replicates=50",
    "million": "nodes=1e6; degree=5; ratio=0.17",
    "dense": "nodes=2000; groups=3; degree=500; ratio=0.8",
    "50 groups": "nodes=1e4; groups=50; degree=20; snr=3",
    "unequal": "model='block'; nodes=5e4; sizes=[0.7,0.2,0.1]; degree=9; snr=2",
    "hubs": "nodes=1e5; groups=3; degree=7; ratio=0.12; tail=2.3",
    "snapshots": "model='dynamic'; nodes=150; snapshots=300; persistence=0.9; degree=8; ratio=0.3",
    "directed": "nodes=1e5; groups=3; degree=5; ratio=0.2; directed=true",
    "weights": "nodes=1e5; degree=6; ratio=0.6; weight_contrast=0.3",
    "features": "nodes=1e4; degree=6; snr=0.8; features=3000; feature_strength=1.5",
    "text": "nodes=2e4; groups=6; degree=6; snr=1.5; words=40; topicality=0.2",
    "regular": "model='regular'; nodes=1e5; degree=40; ratio=0.6",
    "whole spectrum": "nodes=1000; degree=10; ratio=0.3",
    "tiny jobs": "nodes=20; degree=4; ratio=0.2; replicates=1e5",
}

SPECTRAL = (
    "non-backtracking bethe-hessian adjacency laplacian random-walk modularity-matrix"
)
OTHERS = "modularity-bp pseudo-likelihood link-em svi mean-field mcmc annealing cavity"
METHODS = {
    "bp": "name='bp'",
    "learned bp": "name='bp'; learn=true",
    "tuned bethe-hessian": "name='bethe-hessian'; tuned=true",
    **{name: f"name='{name}'" for name in f"{SPECTRAL} {OTHERS}".split()},
    "text-link-em": "name='text-link-em'",
    "active": "name='active'; questions=10",
}

# On these graphs the other methods would do nothing new.
ONLY = {
    "snapshots": ["bp", "learned bp", "non-backtracking"],
    "directed": ["bp", "learned bp"],
    "weights": ["bp", "learned bp"],
    "features": ["bp"],
    "text": ["text-link-em"],
    "regular": ["bp"],
    "whole spectrum": ["non-backtracking", "adjacency"],
    "tiny jobs": ["bp", "bethe-hessian"],
}

PICTURE = """graph={nodes=200, degree={from=2,to=12,points=150}, ratio={from=0,to=1,points=150}}
method=[{name='bp', max_sweeps=20}]"""

# What a command exits with when it refuses its input.
REFUSED = 2


@dataclass
class Wait:
    work: str
    seconds: float
    is_cut_off: bool
    planned: float | None = None
    overlap: float | None = None
    in_python: float | None = None

    def row(self) -> str:
        numbers = (self.planned, self.in_python, self.overlap)
        cells = ("" if x is None else f"{x:.3g}" for x in numbers)
        seconds = f"{'over ' * self.is_cut_off}{self.seconds:.3g}"
        return f"| {self.work} | {seconds} | {' | '.join(cells)} |"


def timed(work: str, limit: float, *command: object) -> Wait | None:
    """None if the method does not take the graph."""
    words, start = [str(word) for word in command], time.perf_counter()
    try:
        done = subprocess.run(words, capture_output=True, timeout=limit, check=False)
    except subprocess.TimeoutExpired:
        return Wait(work, limit, True)
    if done.returncode not in (0, REFUSED):
        sys.exit(f"{work} failed: {done.stderr.decode()}")
    return None if done.returncode else Wait(work, time.perf_counter() - start, False)


def planned(program: Path, spec: Path, out: Path) -> float | None:
    """The seconds that `plan` expects on one core."""
    command = [str(word) for word in (program, "plan", spec, "--out", out)]
    printed = subprocess.run(command, capture_output=True, text=True, check=False)
    found = re.search(r"(\d+) (second|minute|hour|day)", printed.stdout)
    units = {"second": 1, "minute": 60, "hour": 3600, "day": 86400}
    return int(found[1]) * units[found[2]] if found else None


def sweeps(options: argparse.Namespace) -> Iterator[Wait | None]:
    pairs = ((g, m) for g in GRAPHS for m in ONLY.get(g, METHODS))
    for graph, method in pairs:
        if not re.search(options.only, work := f"{method}, {graph}"):
            continue
        with tempfile.TemporaryDirectory() as folder:
            spec, out = Path(folder, "spec.toml"), Path(folder, "out")
            text = (
                f"replicates=1; [graph]; {GRAPHS[graph]}; [[method]]; {METHODS[method]}"
            )
            text += "; spectrum=true" * (graph == "whole spectrum")
            spec.write_text(text.replace("; ", "\n"))
            expected = planned(options.program, spec, out)
            flags = ["--out", out, "--threads", 1, "--no-figures"]
            wait = timed(work, options.limit, options.program, spec, *flags)
            if wait:
                wait.planned = expected
            if wait and not wait.is_cut_off:
                with (out / "summary.csv").open() as summary:
                    cells = [row.get("overlap_mean") for row in csv.DictReader(summary)]
                overlaps = [float(cell) for cell in cells if cell]
                wait.overlap = statistics.mean(overlaps) if overlaps else None
            if wait and options.python:
                call = "import blockphase, sys; blockphase.sweep(sys.argv[1], out=sys.argv[2], threads=1, figures=False)"
                command = [sys.executable, "-c", call, spec, Path(folder, "python")]
                again = timed(work, options.limit, *command)
                wait.in_python = again.seconds if again else None
            yield wait


def commands(options: argparse.Namespace) -> Iterator[Wait | None]:
    """Each may use every core, and needs the files of the one before."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        spec, graph, plane = folder / "plane.toml", folder / "graph", folder / "plane"
        spec.write_text(f"replicates=1\n{PICTURE}")
        model = ["--nodes", 300_000, "--groups", 6, "--degree", 14, "--snr", 2.5]
        steps: dict[str, list[object]] = {
            "generate, 2·10⁶ edges": ["generate", *model, "--out", graph],
            "detect, edge list": ["detect", graph / "edges.txt", "--out", folder / "a"],
            "detect, GraphML": [
                "detect",
                graph / "graph.graphml",
                "--out",
                folder / "b",
            ],
            "run, 22,500 points": [spec, "--out", plane, "--no-figures"],
            "plot, 22,500 points": ["plot", spec, "--out", plane],
            "status, 22,500 points": ["status", spec, "--out", plane],
            "merge, 22,500 points": ["merge", spec, plane, "--out", folder / "merged"],
        }
        for work, words in steps.items():
            yield timed(work, options.limit, options.program, *words)


def main() -> None:
    parser = argparse.ArgumentParser(description="Time every method and command.")
    add = parser.add_argument
    add("--only", default="", metavar="PATTERN", help="'METHOD, GRAPH', or 'commands'")
    add("--python", action="store_true", help="time the Python package too")
    add("--program", type=Path, metavar="PATH", help="a blockphase that is built")
    add("--limit", type=float, default=60, metavar="SECONDS", help="for one command")
    options = parser.parse_args()
    if not options.program:
        subprocess.run(["cargo", "build", "--release"], cwd=ROOT, check=True)
        options.program = ROOT / "target" / "release" / "blockphase"

    waits = []
    for part in [sweeps] + [commands] * bool(re.search(options.only, "commands")):
        for wait in filter(None, part(options)):
            print(wait.row(), file=sys.stderr)
            waits.append(wait)
    print("| Work | Seconds | Planned | In Python | Overlap |\n" + "|---" * 5 + "|")
    for wait in sorted(waits, key=lambda wait: -wait.seconds):
        print(wait.row())


if __name__ == "__main__":
    main()

"""How each entrant of the benchmark is installed, started and read."""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import asdict, dataclass, replace
from math import isinf
from pathlib import Path

from workloads import Race

ROOT = Path(__file__).resolve().parent.parent
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}

# BP settles on a colouring only if it is damped. Elsewhere damping would slow a peer down.
DAMPING = 0.2


@dataclass(frozen=True)
class Result:
    seconds: float
    megabytes: float
    overlap: float | None = None
    sweeps: float | None = None


def run(*command: object) -> tuple[str, Result]:
    """What it prints, with the processor time and peak memory of the whole process."""
    words = [str(word) for word in command]
    with subprocess.Popen(
        words, stdout=subprocess.PIPE, text=True, env=os.environ | ONE_THREAD
    ) as child:
        printed = child.stdout.read() if child.stdout else ""
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode != 0:
        sys.exit(f"{words[0]} failed, with status {child.returncode}")
    unit = 1e6 if sys.platform == "darwin" else 1e6 / 1024
    return printed, Result(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / unit)


def self_timed(*command: object) -> Result:
    printed, whole = run(*command)
    return replace(whole, **json.loads(printed))


def build_solver() -> Path:
    flags = ["--bench", "solver", "--no-run", "--message-format", "json"]
    printed, _ = run("cargo", "bench", "--manifest-path", ROOT / "Cargo.toml", *flags)
    built = (json.loads(line).get("executable") for line in printed.splitlines())
    return next(Path(path) for path in built if path and "solver" in Path(path).name)


def short_main_job(threads: int) -> Result:
    """The whole command, with one replicate at each point."""
    cargo = ["cargo", "run", "-qr", "--manifest-path", ROOT / "Cargo.toml", "--"]
    run(*cargo, "--version")
    once = ["--set", "replicates=1", "--set", "graph.plane.replicates=1"]
    with tempfile.TemporaryDirectory() as out:
        flags = ["--out", out, "--threads", threads, "--no-figures", *once]
        start = time.perf_counter()
        _, whole = run(*cargo, ROOT / "experiments" / "detectability.toml", *flags)
        return replace(whole, seconds=time.perf_counter() - start)


def install_python_peers(home: Path) -> Path:
    """A Python that has SciPy and igraph. graph-tool is not on PyPI, and needs a conda."""
    python = home / "bin" / "python"
    conda = next(
        filter(None, map(shutil.which, ["micromamba", "mamba", "conda"])), None
    )
    if not python.exists() and conda:
        packages = ["scipy", "python-igraph", "graph-tool-base"]
        run(conda, "create", "-qy", "-p", home, "-c", "conda-forge", *packages)
    elif not python.exists():
        run(sys.executable, "-m", "venv", home)
        run(python, "-m", "pip", "install", "--quiet", "scipy", "igraph")
    return python


@dataclass(frozen=True)
class Entrants:
    solver: Path
    python: Path
    mode_net: Path | None
    program: Path | None

    def has(self, peer: str) -> bool:
        is_conda = (self.python.parent.parent / "conda-meta").exists()
        optional = {
            "MODE-NET": self.mode_net,
            "program": self.program,
            "graph-tool": is_conda,
        }
        return bool(optional.get(peer, True))

    def ours(self, race: Race, folder: Path | None, vectors: str = "widest") -> Result:
        if race.task == "sweep":
            return short_main_job(race.threads)
        settings = asdict(race.ensemble) | {
            "task": race.task,
            "threads": race.threads,
            "vectors": vectors,
        }
        settings |= {"folder": folder} if folder else {}
        return self_timed(self.solver, *(f"{k}={v}" for k, v in settings.items()))

    def peer(self, name: str, race: Race, folder: Path | None) -> Result:
        if name == "plain":
            return self.ours(replace(race, task="plain"), folder)
        if name == "one thread":
            return self.ours(replace(race, threads=1), folder)
        if name == "MODE-NET" and folder:
            return self.run_mode_net(race, folder)
        if name == "program" and folder:
            return self.run_program(race, folder)
        script, e = Path(__file__).with_name("python_peers.py"), race.ensemble
        rates = json.dumps(e.rates())
        return self_timed(self.python, script, name, race.task, folder, rates, e.nodes)

    def run_program(self, race: Race, folder: Path) -> Result:
        e = race.ensemble
        numbers = [e.groups, e.degree, e.ratio, 1e-6, DAMPING * isinf(e.ratio)]
        printed, whole = run(
            self.program, folder / "edges", folder / "labels", *numbers
        )
        sweeps, seconds, overlap = map(float, printed.split()[:3])
        return Result(seconds, whole.megabytes, overlap, sweeps)

    def run_mode_net(self, race: Race, folder: Path) -> Result:
        """Its reading and scoring are timed in a run of no sweeps, and taken off."""
        e, gml = race.ensemble, folder / "graph.gml"
        if not gml.exists():
            write_gml(folder, gml)
        ratio, step = (-1, 1 - DAMPING) if isinf(e.ratio) else (e.ratio, 1)
        flags = [f"-n{e.nodes}", f"-q{e.groups}", f"-P{ratio},{e.degree}", f"-R{step}"]
        (_, idle), (printed, whole) = (
            run(self.mode_net, "infer", "-l", gml, "-D1", f"-t{most}", *flags)
            for most in (0, 100)
        )
        said = dict(re.findall(r"(\w+)=(\S+)", printed))
        overlap = (float(said["fraction"]) - 1 / e.groups) / (1 - 1 / e.groups)
        seconds = whole.seconds - idle.seconds
        return Result(seconds, whole.megabytes, overlap, float(said["num_iterations"]))


def write_gml(folder: Path, path: Path) -> None:
    with path.open("w") as out:
        out.write("graph [\ndirected 0\n")
        with (folder / "labels").open() as labels:
            out.writelines(
                f"node\n[\nid {i}\nvalue {a}]\n" for i, a in enumerate(labels)
            )
        with (folder / "edges").open() as edges:
            pairs = map(str.split, edges)
            out.writelines(f"edge\n[\nsource {i}\ntarget {j}\n]\n" for i, j in pairs)
        out.write("]\n")

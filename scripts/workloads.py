"""What the benchmark times, and against whom."""

from __future__ import annotations

from dataclasses import dataclass, replace
from math import inf


@dataclass(frozen=True)
class Ensemble:
    """Equal groups. An infinite ratio is a colouring."""

    groups: int
    degree: float
    ratio: float
    nodes: int
    variant: str = "potts"

    def rates(self) -> list[list[float]]:
        """The c_ab of the Potts variant."""
        q, c = self.groups, self.degree
        c_in = q * c / (1 + (q - 1) * self.ratio)
        c_out = (q * c - c_in) / (q - 1)
        return [[c_in if a == b else c_out for b in range(q)] for a in range(q)]


@dataclass(frozen=True)
class Race:
    """One of our solver's tasks, and the peers that do the same."""

    name: str
    task: str
    ensemble: Ensemble
    peers: tuple[str, ...]
    threads: int = 1

    def is_on_files(self) -> bool:
        return self.task not in ("generate", "cavity") and self.threads == 1


W1 = Ensemble(2, 3, 0.15, 100_000)
W2 = Ensemble(4, 16, 0.35, 100_000)
W3 = Ensemble(5, 18, inf, 30_000)
W4 = replace(W1, nodes=1_000_000)
WEAK = replace(W1, ratio=0.25)
UNAIDED = replace(W1, variant="unaided")

OF_BP = ("MODE-NET", "program")

RACES = [
    Race("bp-W1", "bp", W1, (*OF_BP, "graph-tool")),
    Race("bp-W2", "bp", W2, OF_BP),
    Race("bp-W3", "bp", W3, OF_BP),
    Race("bp-W4", "bp", W4, OF_BP),
    Race("bp-general", "bp", Ensemble(4, 16, 0.35, 50_000, "general"), ("plain",)),
    Race("bp-10-groups", "bp", Ensemble(10, 16, 0.1, 30_000), ("plain",)),
    Race("bp-10-general", "bp", Ensemble(10, 16, 0.1, 30_000, "general"), ("plain",)),
    Race("bp-32-groups", "bp", Ensemble(32, 16, 0.02, 10_000), ("plain",)),
    Race("bp-32-sparse", "bp", Ensemble(32, 16, 0.02, 10_000, "sparse"), ("plain",)),
    Race("bp-hubs", "bp", Ensemble(2, 6, 0.15, 100_000, "hubs"), ()),
    Race("bp-small", "bp", Ensemble(2, 6, 0.1, 300), ("plain",)),
    Race("bp-small-sparse", "bp", Ensemble(2, 6, 0.1, 300, "sparse"), ("plain",)),
    *(
        Race(f"{task}-{name}", task, ensemble, ("ARPACK",))
        for task in ("non-backtracking", "bethe-hessian")
        for name, ensemble in [("W1", W1), ("W2", W2), ("W4", W4), ("weak", WEAK)]
    ),
    Race("generate-3", "generate", W4, ("igraph",)),
    Race("generate-16", "generate", replace(W4, degree=16), ("igraph",)),
    Race("bethe-hessian-unaided", "bethe-hessian", UNAIDED, ("ARPACK",)),
    Race("cavity", "cavity", W1, ()),
    Race("threads-graph", "bp", replace(W1, nodes=10**7), ("one thread",), threads=2),
    Race("threads-sweep", "sweep", W1, ("one thread",), threads=2),
]

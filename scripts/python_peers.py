"""One timed run of a peer that is a Python library. It prints what it measured as JSON.

python_peers.py PEER TASK FOLDER RATES NODES
"""

from __future__ import annotations

import json
import sys
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy
from scipy import sparse
from scipy.cluster.vq import kmeans, vq
from scipy.optimize import linear_sum_assignment
from scipy.sparse.linalg import eigs, eigsh

# As in our own solver.
LEAST_SECONDS = 0.3
TOLERANCE = 1e-3

# ARPACK is tried with each of these numbers of basis vectors, and the fastest counts.
BASES = (10, 20)


def timed(task: Callable[[], Any]) -> tuple[float, Any]:
    start, repeats = time.perf_counter(), 0
    while True:
        result, repeats = task(), repeats + 1
        if (seconds := time.perf_counter() - start) >= LEAST_SECONDS:
            return seconds / repeats, result


def eigenvectors(task: str, edges: Any, n: int, q: int, basis: int) -> Any:
    """In single precision. The peer is told that the groups are assortative."""
    ones = numpy.ones(len(edges), dtype=numpy.float32)
    a = sparse.csr_array((ones, (edges[:, 0], edges[:, 1])), shape=(n, n))
    a = a + a.T
    d, one = a.sum(axis=1), sparse.eye_array(n, dtype=numpy.float32)
    settings = {"k": q, "ncv": basis, "tol": TOLERANCE, "rng": 1}
    if task == "bethe-hessian":
        r = numpy.sqrt(d @ d / d.sum() - 1)
        hessian = sparse.diags_array(r * r - 1 + d) - r * a
        return eigsh(hessian.tocsr(), which="SA", **settings)[1]
    b = sparse.block_array([[a, sparse.diags_array(1 - d)], [one, None]], format="csr")
    return eigs(b, which="LR", **settings)[1][:n].real


def arpack(task: str, edges: Any, n: int, q: int) -> tuple[float, Any]:
    runs = [timed(partial(eigenvectors, task, edges, n, q, b)) for b in BASES]
    seconds, vectors = min(runs, key=lambda run: run[0])
    points = numpy.linalg.qr(vectors)[0]
    points /= numpy.linalg.norm(points, axis=1, keepdims=True) + 1e-30
    centres = kmeans(points[:: max(1, n // 5000)], q, rng=1)[0]
    return seconds, vq(points, centres)[0]


def graph_tool_bp(edges: Any, n: int, rates: list[list[float]]) -> tuple[float, Any]:
    # It warns that it cannot draw.
    with warnings.catch_warnings(action="ignore"):
        import graph_tool
        from graph_tool.all import EMBlockState

    graph = graph_tool.Graph(n, directed=False)
    graph.add_edge_list(edges)
    graph_tool.seed_rng(1)

    def solve() -> Any:
        state = EMBlockState(graph, len(rates))
        state.wr[:], state.prs[:, :] = 1 / len(rates), rates
        state.e_iter(max_iter=60, epsilon=1e-3 * n)
        return state

    seconds, state = timed(solve)
    return seconds, state.get_MAP().a


def overlap(truth: Any, guess: Any, q: int) -> float:
    counts = numpy.bincount(q * truth + guess, minlength=q * q).reshape(q, q)
    accuracy = counts[linear_sum_assignment(counts, maximize=True)].sum() / len(truth)
    return float((accuracy - 1 / q) / (1 - 1 / q))


def main() -> None:
    peer, task, folder = sys.argv[1], sys.argv[2], Path(sys.argv[3])
    rates, n = json.loads(sys.argv[4]), int(sys.argv[5])
    q = len(rates)
    if peer == "igraph":
        import igraph

        # igraph's own generator of random numbers is faster than Python's.
        igraph.set_random_number_generator(None)
        chances = [[rate / n for rate in row] for row in rates]
        seconds = timed(lambda: igraph.Graph.SBM(chances, [n // q] * q))[0]
        print(json.dumps({"seconds": seconds}))
        return
    edges = numpy.loadtxt(folder / "edges", dtype=numpy.int32)
    truth = numpy.loadtxt(folder / "labels", dtype=numpy.int32)
    seconds, guess = (
        arpack(task, edges, n, q)
        if peer == "ARPACK"
        else graph_tool_bp(edges, n, rates)
    )
    print(json.dumps({"seconds": seconds, "overlap": overlap(truth, guess, q)}))


if __name__ == "__main__":
    main()

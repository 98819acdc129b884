"""Times each task through the command and through Python, beside a peer, on graphs of several shapes.

Usage: wide.py COMMAND [EDGE_LIST...]. It needs the meander module, SciPy, NetworKit and hnswlib, and prints Markdown.
"""

import json
import multiprocessing
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import hnswlib
import meander
import networkit
import numpy as np
import scipy.sparse
import scipy.sparse.linalg
import scipy.spatial

SMALL, LARGE = 24_000, 240_000
PEER_SECONDS = 10
RANDOM = np.random.default_rng(2027)


def blocks(size: int) -> Any:
    return np.column_stack(
        meander.generate("blocks", nodes=size, edges=4 * size, blocks=40, skew=0, seed=27)[0].edges()[:2]
    )


def cliques(size: int) -> Any:
    """Blocks, and many separate cliques of ten."""
    pairs = np.column_stack(np.triu_indices(10, 1))
    return np.concatenate([blocks(size), *(pairs + first for first in range(size, size + size // 12, 10))])


def counts(size: int) -> Any:
    """Blocks with heavy-tailed weights."""
    edges = blocks(size)
    return np.column_stack([edges, np.ceil(RANDOM.pareto(1, len(edges))).astype(np.int64)])


def path(size: int) -> Any:
    return np.arange(size).repeat(2)[1:-1].reshape(-1, 2)


def road(size: int) -> Any:
    """A grid without a quarter of its edges."""
    edges = np.column_stack(meander.generate("grid", nodes=size)[0].edges()[:2])
    return RANDOM.permutation(edges)[: 3 * len(edges) // 4]


def hub(size: int) -> Any:
    """A star, with a tenth of the nodes as a tail."""
    edges = path(size)
    edges[: 9 * size // 10, 0] = 0
    return edges


def nearby(size: int) -> Any:
    """A random geometric graph of mean degree ten."""
    return scipy.spatial.KDTree(RANDOM.random((size, 2))).query_pairs(np.sqrt(3.2 / size), output_type="ndarray")


class Input:
    """One graph in the forms that the tasks take. Labels are its coarsest communities, for a twentieth of the nodes."""

    def __init__(self, edges: Any, folder: Path) -> None:
        ends = np.unique(edges[:, :2], return_inverse=True)[1].reshape(-1, 2)
        size = ends.max() + 1
        weights = edges[:, 2] if edges.shape[1] > 2 else np.ones(len(edges), dtype=np.int64)
        upper = scipy.sparse.csr_array((weights, ends.T), shape=(size, size), dtype=np.float64)
        self.matrix = upper.maximum(upper.T).tocsr()
        embedding = meander.embed(self.matrix)
        self.vectors = embedding.vectors
        groups = meander.communities(self.matrix, time=1).community % 8
        self.labels = {int(u): int(groups[u]) for u in RANDOM.permutation(size)[: size // 20]}
        self.folder = folder
        np.savetxt(folder / "edges.txt", np.column_stack([ends, weights]), fmt="%d", header="source target weight")
        np.savetxt(folder / "labels.txt", list(self.labels.items()), fmt="%d")
        embedding.save(folder / "vectors.npy")

    def walk(self) -> Any:
        return scipy.sparse.diags_array(1 / self.matrix.sum(1)) @ self.matrix

    def for_networkit(self) -> Any:
        upper = scipy.sparse.triu(self.matrix).tocoo()
        ends = (upper.row.astype(np.int64), upper.col.astype(np.int64))
        return networkit.GraphFromCoo((upper.data, ends), self.matrix.shape[0], weighted=bool(upper.data.max() > 1))


def arpack(given: Input) -> Callable[[], Any]:
    scale = scipy.sparse.diags_array(given.matrix.sum(1) ** -0.5)
    return lambda: scipy.sparse.linalg.eigsh(scale @ given.matrix @ scale, 128, which="LA", tol=1e-3)


def plm(given: Input) -> Callable[[], Any]:
    graph = given.for_networkit()
    return lambda: networkit.community.PLM(graph).run()


def hnsw(given: Input) -> Callable[[], Any]:
    def search() -> Any:
        index = hnswlib.Index("cosine", given.vectors.shape[1])
        index.init_index(len(given.vectors), ef_construction=100)
        index.add_items(given.vectors)
        index.set_ef(32)
        return index.knn_query(given.vectors, 11)

    return search


def resource_allocation(given: Input) -> Callable[[], Any]:
    def rank() -> Any:
        if (np.diff(given.matrix.indptr).astype(float) ** 2).sum() > 3e8:
            time.sleep(PEER_SECONDS)  # The product would take gigabytes.
        return np.argpartition((given.matrix @ given.walk()).data, -100)

    return rank


def label_propagation(given: Input) -> Callable[[], Any]:
    def spread() -> Any:
        known = np.zeros((given.matrix.shape[0], 8))
        known[list(given.labels), list(given.labels.values())] = 1
        walk, shares = given.walk(), known
        for _ in range(50):
            shares = known + 0.9 * (walk @ shares)
        return shares.argmax(1)

    return spread


def clustering_coefficients(given: Input) -> Callable[[], Any]:
    graph = given.for_networkit()
    graph.removeSelfLoops()
    return lambda: networkit.centrality.LocalClusteringCoefficient(graph, turbo=True).run()


@dataclass
class Task:
    name: str
    arguments: str
    call: Callable[[Input], Any]
    peer: Callable[[Input], Callable[[], Any]]


TASKS = [
    Task("embed", "embed edges.txt -o out.npy", lambda g: meander.embed(g.matrix), arpack),
    Task("factorize", "embed edges.txt --time 3 -o out.npy", lambda g: meander.embed(g.matrix, time=3), arpack),
    Task("neighbours", "neighbors vectors.npy -o out.tsv", lambda g: meander.nearest_neighbors(g.vectors), hnsw),
    Task("hierarchy", "communities edges.txt -o out.tsv", lambda g: meander.communities(g.matrix), plm),
    Task(
        "modularity", "communities edges.txt --time 1 -o out.tsv", lambda g: meander.communities(g.matrix, time=1), plm
    ),
    Task(
        "links",
        "predict edges.txt --top 100 -o out.tsv",
        lambda g: meander.link_predictor(g.matrix).top(100),
        resource_allocation,
    ),
    Task(
        "classify",
        "classify edges.txt --labels labels.txt -o out.tsv",
        lambda g: meander.classify(g.matrix, labels=g.labels),
        label_propagation,
    ),
    Task("anomalies", "anomalies edges.txt -o out.tsv", lambda g: meander.anomalies(g.matrix), clustering_coefficients),
]


def seconds(work: Callable[..., Any], *arguments: Any) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def time_peer(peer: Callable[[Input], Callable[[], Any]], given: Input, results: Any) -> None:
    results.put(seconds(peer(given)))


def peer_seconds(peer: Callable[[Input], Callable[[], Any]], given: Input) -> str:
    """In a process of its own, which can be stopped."""
    context = multiprocessing.get_context("fork")
    results = context.SimpleQueue()
    process = context.Process(target=time_peer, args=(peer, given, results))
    process.start()
    process.join(PEER_SECONDS)
    process.kill()
    return (
        f"{results.get():.2g}" if not results.empty() else f">{PEER_SECONDS}" if process.exitcode is None else "fails"
    )


def command_seconds(task: Task, given: Input) -> float:
    command = [str(Path(sys.argv[1]).resolve()), *task.arguments.split(), "--quiet", "--json"]
    return float(
        json.loads(subprocess.run(command, cwd=given.folder, check=True, capture_output=True).stdout)["seconds"]
    )


def main() -> None:
    shapes = (blocks, cliques, counts, path, road, hub, nearby)
    small = {shape.__name__: shape(SMALL) for shape in shapes}
    small |= {Path(file).parent.name: np.loadtxt(file, dtype=np.int64) for file in sys.argv[2:]}
    header = "| | " + " | ".join(task.name for task in TASKS) + " |\n" + "| --- " * (len(TASKS) + 1) + "|"
    before = {}
    with tempfile.TemporaryDirectory() as folder:
        print(f"{SMALL:,} nodes. Seconds by the command / by Python / by the peer:\n\n{header}")
        for name, edges in small.items():
            given = Input(edges, Path(folder))
            before[name] = [command_seconds(task, given) for task in TASKS]
            peers = {peer: peer_seconds(peer, given) for peer in dict.fromkeys(task.peer for task in TASKS)}
            cells = [
                f"{own:.2g} / {seconds(task.call, given):.2g} / {peers[task.peer]}"
                for task, own in zip(TASKS, before[name], strict=True)
            ]
            print(f"| {name} | {' | '.join(cells)} |", flush=True)
        print(f"\n{LARGE:,} nodes. Seconds by the command, and how many times those above that is:\n\n{header}")
        for shape in shapes:
            given = Input(shape(LARGE), Path(folder))
            times = [command_seconds(task, given) for task in TASKS]
            cells = [
                f"{now:.2g} ({now / earlier:.0f})" for now, earlier in zip(times, before[shape.__name__], strict=True)
            ]
            print(f"| {shape.__name__} | {' | '.join(cells)} |", flush=True)


main()

"""Graphs, from the forms in which callers have them. No other package is imported to recognise its objects."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _core
from ._errors import InvalidInput
from ._ids import Array, Nodes, as_array, factorized
from ._options import DECLARED, takes, untyped

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._keywords import GenerateKeywords, MetaPathKeywords

Path = str | os.PathLike[str]
NO_WEIGHTS = np.empty(0)


def is_path(given: Any) -> bool:
    return isinstance(given, str | os.PathLike)


def is_frame(given: Any) -> bool:
    return hasattr(given, "to_csv") and hasattr(given, "columns")


def csr_parts(matrix: Any) -> tuple[int, Array, Array, Array]:
    rows = matrix.tocsr()
    if rows.nnz >= 2**31:
        raise InvalidInput(f"the matrix has {rows.nnz} entries, but at most 2^31 - 1 are supported")
    if not rows.has_canonical_format:
        rows = rows.copy()
        rows.sum_duplicates()
    offsets, columns = (part.astype(np.int32, copy=False) for part in (rows.indptr, rows.indices))
    return rows.shape[1], offsets, columns, rows.data.astype(np.float64, copy=False)


class Graph:
    """A graph in the library's form. Every task makes one of what it is given; make one yourself to do that once,
    or to say how the input is to be read.

    `source` is one of these:

    - a path to a graph file, with the options of the command, such as `weight_column` and `header`;
    - a SciPy sparse matrix, symmetric unless `directed`, or of users by items if `bipartite`;
    - a NetworkX graph, whose weights are the attribute `weight_column`, by default "weight";
    - a pandas data frame of edges, whose columns are chosen as those of a file are;
    - a NumPy array or a list with a row for each edge: source, target, and perhaps a weight;
    - PyTorch Geometric's `Data` or `edge_index`;
    - with `text=True`, a list of documents or a path with one on each line, for the graph of documents and words.
    """

    native: _core.Graph
    nodes: Nodes
    #: The features that a corpus brings.
    words: _core.Features | None = None

    def __init__(
        self,
        source: Any,
        *,
        directed: bool | None = None,
        bipartite: bool | None = None,
        unweighted: bool | None = None,
        threads: int | None = None,
        text: bool | None = None,
        **reading: Any,
    ) -> None:
        if text:
            options = {"directed": directed, "bipartite": bipartite, "unweighted": unweighted, "threads": threads}
            self.native, self.words = _core.text_graph(source if is_path(source) else list(source), options | reading)
            self.nodes = Nodes(self.native.names)
            return
        if is_frame(source) and (source.index.nlevels > 1 or source.index.name is not None):
            source = source.reset_index(allow_duplicates=True)
        reading = {
            name: _column(source, value) if name.endswith("_column") else value
            for name, value in reading.items()
            if value is not None
        }
        how = {"directed": directed, "bipartite": bipartite, "unweighted": unweighted, "threads": threads}
        if is_path(source):
            self.native = _core.read_graph(source, {**how, **reading})
            self.nodes = Nodes(self.native.names)
        elif is_frame(source):
            self._from_frame(source, how, reading)
        elif hasattr(source, "adj") and hasattr(source, "is_directed"):
            self._from_networkx(source, reading.pop("weight_column", None), how)
        elif hasattr(source, "tocsr"):
            self._from_matrix(source, how)
        elif hasattr(source, "edge_index") or hasattr(source, "detach") or _is_wide(source):
            self._from_edge_index(source, how)
        else:
            self._from_rows(source, how)
        if reading and not is_path(source) and not is_frame(source):
            raise InvalidInput(f"`{next(iter(reading))}` has no effect on this kind of input")

    @staticmethod
    def wrapping(native: _core.Graph, nodes: Nodes) -> Graph:
        graph = Graph.__new__(Graph)
        graph.native, graph.nodes = native, nodes
        return graph

    @property
    def names(self) -> Array:
        """The nodes' ids, in the order of every result's rows."""
        return self.nodes.ids

    def edges(self) -> tuple[Array, Array, Array]:
        """The sources, the targets and the weights, after repeats were merged."""
        ends, weights = self.native.edges()
        return self.nodes.at(ends[::2]), self.nodes.at(ends[1::2]), weights

    def __len__(self) -> int:
        return self.native.size

    def __repr__(self) -> str:
        return (
            f"<Graph of {len(self)} nodes and {self.native.edge_count} {'arcs' if self.native.directed else 'edges'}>"
        )

    def _build(self, nodes: Nodes, sources: Array, targets: Array, weights: Array, how: dict[str, Any]) -> None:
        try:
            numbers = NO_WEIGHTS if how["unweighted"] else np.ascontiguousarray(weights, dtype=np.float64)
        except (TypeError, ValueError) as error:
            raise InvalidInput(f"a weight is no number ({error}); or pass `unweighted=True`") from error
        ends = (sources.astype(np.int32), targets.astype(np.int32))
        self.native = _core.graph_of_edges(nodes.native, *ends, numbers, bool(how["directed"]), how["threads"] or 0)
        self.nodes = nodes

    def _from_sides(self, sides: list[str], first: Array, second: Array) -> Nodes:
        ids = as_array(first.tolist() + second.tolist())
        return Nodes(_core.Names(ids.tolist(), len(first), sides), ids)

    def _from_columns(
        self, sources: Array, targets: Array, weights: Array, sides: list[str], how: dict[str, Any]
    ) -> None:
        if sides:
            (first, u), (second, v) = factorized(sources), factorized(targets)
            self._build(self._from_sides(sides, first, second), u, v + len(first), weights, how)
            return
        ids, ends = factorized(
            np.concatenate([sources, targets], dtype=None if sources.dtype == targets.dtype else object)
        )
        self._build(Nodes.of(ids), ends[: len(sources)], ends[len(sources) :], weights, how)

    def _from_frame(self, frame: Any, how: dict[str, Any], reading: dict[str, Any]) -> None:
        # The library tells the columns' roles from a sample, as it would in a file.
        sample = frame.iloc[:: len(frame) // 20_000 + 1]
        named = any(isinstance(name, str) for name in frame.columns)
        text = sample.to_csv(index=False, header=named).encode(errors="surrogateescape")
        settings = {**how, "header": named, "delimiter": ",", "comments": False, **reading}
        source, target, weight, two_sided = _core.layout_of(text, settings)
        sides = [str(frame.columns[source]), str(frame.columns[target])] if two_sided else []
        weights = frame.iloc[:, weight].to_numpy() if weight >= 0 else NO_WEIGHTS
        self._from_columns(frame.iloc[:, source].to_numpy(), frame.iloc[:, target].to_numpy(), weights, sides, how)

    def _from_rows(self, given: Any, how: dict[str, Any]) -> None:
        rows = given if isinstance(given, np.ndarray) else np.array(list(given), dtype=object)
        if rows.ndim != 2 or rows.shape[1] not in (2, 3):
            raise InvalidInput(
                f"edges need 2 or 3 columns, not the shape {rows.shape}; make an adjacency matrix sparse"
            )
        if isinstance(given, np.ndarray) and rows.shape[0] in (2, rows.shape[1]):
            raise InvalidInput(
                f"an array of the shape {rows.shape} could be read in several ways; give a list of edges"
            )
        weights = rows[:, 2] if rows.shape[1] == 3 else NO_WEIGHTS
        self._from_columns(rows[:, 0], rows[:, 1], weights, ["user", "item"] if how["bipartite"] else [], how)

    def _from_edge_index(self, data: Any, how: dict[str, Any]) -> None:
        def numbers(tensor: Any) -> Array:
            return np.asarray(tensor.detach().cpu() if hasattr(tensor, "detach") else tensor)

        index = numbers(getattr(data, "edge_index", data))
        if index.ndim != 2 or index.shape[0] != 2 or index.dtype.kind not in "iu" or index.min(initial=0) < 0:
            raise InvalidInput(
                f"an edge_index has two rows of node numbers, not the shape {index.shape} of {index.dtype}"
            )
        weights = NO_WEIGHTS if getattr(data, "edge_weight", None) is None else numbers(data.edge_weight)
        size = max(getattr(data, "num_nodes", None) or 0, int(index.max(initial=-1)) + 1)
        if how["bipartite"]:
            self._from_columns(index[0], index[1], weights, ["user", "item"], how)
        else:
            self._build(Nodes.of(np.arange(size)), index[0], index[1], weights, how)

    def _from_matrix(self, matrix: Any, how: dict[str, Any]) -> None:
        if how["bipartite"]:
            entries = matrix.tocsr().tocoo()
            kept = entries.data != 0
            nodes = self._from_sides(["user", "item"], *map(np.arange, matrix.shape))
            self._build(nodes, entries.row[kept], entries.col[kept] + matrix.shape[0], entries.data[kept], how)
            return
        parts = csr_parts(matrix != 0 if how["unweighted"] else matrix)
        self.native = _core.graph_of_matrix(*parts, bool(how["directed"]), how["threads"] or 0)
        self.nodes = Nodes(self.native.names, np.arange(self.native.size))

    def _from_networkx(self, graph: Any, weight: str | None, how: dict[str, Any]) -> None:
        ids = as_array(graph)
        nodes = Nodes.of(ids if ids.dtype == object else np.sort(ids))
        if how["bipartite"]:
            side = dict(graph.nodes(data="bipartite"))
            if any({side[u], side[v]} != {0, 1} for u, v in graph.edges()):
                raise InvalidInput("each edge must join a node whose attribute 'bipartite' is 0 to one where it is 1")
            nodes = self._from_sides(
                ["user", "item"], *(as_array(u for u in graph if (side[u] == 1) == k) for k in (0, 1))
            )
        nodes.reordered = nodes.ids.tolist() != ids.tolist()
        edges = list(graph.edges(data=weight or "weight"))
        ends = [np.array(nodes.find(edge[k] for edge in edges)) for k in (0, 1)]
        weighted = any(edge[2] is not None for edge in edges)
        if weight and not weighted:
            raise InvalidInput(f"no edge has the attribute {weight!r}")
        weights = as_array(1 if edge[2] is None else edge[2] for edge in edges) if weighted else NO_WEIGHTS
        if how["directed"] and not graph.is_directed():
            raise InvalidInput("the graph's edges have no directions; make it a DiGraph")
        directed = graph.is_directed() if how["directed"] is None else how["directed"]
        self._build(nodes, ends[0], ends[1], weights, {**how, "directed": directed})


def _column(source: Any, label: Any) -> str:
    """As the library takes it: a name, or a position from 1. A frame's columns go by their labels, integers too."""
    if isinstance(label, str) or not is_frame(source):
        return str(label)
    if label not in source.columns:
        raise InvalidInput(f"the data frame has no column {label!r}")
    named = any(isinstance(name, str) for name in source.columns)
    return str(label if named else list(source.columns).index(label) + 1)


def _is_wide(given: Any) -> bool:
    return isinstance(given, np.ndarray) and given.ndim == 2 and given.shape[0] == 2 and given.shape[1] > 3


READING = ("directed", "text", *(option.name for option in DECLARED["Read"] if option.name != "threads"))


def as_graph(given: Any, options: dict[str, Any]) -> Graph:
    """Takes those of a task's options that say how to read its graph."""
    reading = {name: value for name in READING if (value := options.pop(name, None)) is not None}
    if not isinstance(given, Graph):
        return Graph(given, threads=options.get("threads"), **reading)
    if reading:
        raise InvalidInput(f"`{next(iter(reading))}` has no effect on a Graph; pass it when making that")
    return given


@takes("MetaPath")
def meta_path_graph(*paths: Sequence[Any], **keywords: Unpack[MetaPathKeywords]) -> Graph:
    """Joins the nodes that meet along meta-paths, such as the papers that share an author.

    Each path is a list of relations, in any form of a graph. The first leads from the nodes to things, and each further
    one from those things to others.
    """
    options = untyped(keywords)
    relations = [
        [each if isinstance(each, Graph) else Graph(each, directed=True, bipartite=False) for each in path]
        for path in paths
    ]
    native = _core.meta_path_graph([[each.native for each in path] for path in relations], options)
    return Graph.wrapping(native, Nodes(native.names, known=[path[0].nodes for path in relations]))


@takes("Generate")
def generate(family: str, **keywords: Unpack[GenerateKeywords]) -> tuple[Graph, Array]:
    """A generated graph and its planted groups, if it has any.

    The families are "blocks", "lfr", "polarized", "ring-of-cliques", "karate", "path", "cycle", "star", "complete",
    "bipartite" and "grid".
    """
    options = untyped(keywords)
    native, groups = _core.generate({"family": family, **options})
    return Graph.wrapping(native, Nodes(native.names)), groups

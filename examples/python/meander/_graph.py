"""Graphs, from the forms in which callers have them. No other package is imported to recognise its objects."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _core, _networks
from ._errors import InvalidInput
from ._ids import Array, Nodes, is_integer
from ._options import DECLARED, takes, untyped
from ._tables import Frame, columns_of, columns_of_rows, is_column, is_frame, is_pandas, is_path, log, objects, opened

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._keywords import GenerateKeywords, MetaPathKeywords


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
    - a NetworkX graph or multigraph, whose attributes `weight_column`, `type_column` and `timestamp_column` name;
    - a table of edges from pandas, PyArrow, Polars or DuckDB, whose columns are chosen as those of a file are;
    - a NumPy array or a list with a row for each edge: source, target, and perhaps a weight;
    - a dictionary or a Counter from pairs to weights;
    - PyTorch Geometric's `Data`, `HeteroData` or `edge_index`;
    - with `text=True`, a list of documents or a path with one on each line, for the graph of documents and words.

    `node_types` is a path, a table, a Series or a dictionary with the type of each node.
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
        node_types: Any = None,
        **reading: Any,
    ) -> None:
        how = {"directed": directed, "bipartite": bipartite, "unweighted": unweighted, "threads": threads}
        reading = {name: value for name, value in reading.items() if value is not None}
        if text:
            self.native, self.words = _core.text_graph(source if is_path(source) else list(source), how | reading)
            self.nodes = Nodes(self.native.names, listed=True)
        elif not self._from_network(source, how, reading):
            self._from_table(source, how, reading)
        elif reading:
            raise InvalidInput(f"`{next(iter(reading))}` has no effect on this kind of input")
        if isinstance(node_types, Mapping) or is_column(node_types):
            node_types = Frame(zip(("node", "type"), columns_of_rows(node_types.items())[1], strict=True))
        if node_types is not None:
            with opened(node_types, with_index=True) as (table, known):
                self.native = _core.read_node_types(table, self.native)
            if not self.native.names.same(self.nodes.native):
                self.nodes = Nodes(self.native.names, known=[*known, *self.nodes.unusual])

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
        (sources, targets), weights, *_ = self.native.edges()
        return self.nodes.at(sources), self.nodes.at(targets), weights

    def records(self) -> dict[str, Array]:
        """The rows as they were listed, repeats too: source, target, and any weight, type and timestamp."""
        (sources, targets), weights, types, timestamps = self.native.records()
        more = {"weight": weights, "type": _named(types), "timestamp": timestamps}
        ends = {"source": self.nodes.at(sources), "target": self.nodes.at(targets)}
        return ends | {name: values for name, values in more.items() if len(values) > 0}

    @property
    def node_types(self) -> Array:
        """The type of each node, or else its side. Empty if it has neither."""
        return _named(self.native.node_types())

    def __len__(self) -> int:
        return self.native.size

    def __repr__(self) -> str:
        return f"<Graph of {self._size}>"

    @property
    def _size(self) -> str:
        return f"{len(self)} nodes and {self.native.edge_count} {'arcs' if self.native.directed else 'edges'}"

    def _from_network(self, source: Any, how: dict[str, Any], reading: dict[str, Any]) -> bool:
        """False for anything that is only rows of edges."""
        if is_path(source) or is_frame(source) or is_pandas(source):
            return False
        if hasattr(source, "adj") and hasattr(source, "is_directed"):
            network = _networks.of_networkx(source, how, reading)
        elif hasattr(source, "tocsr"):
            if np.isnan(source.tocsr().data).any():
                raise InvalidInput("the matrix holds NaN; fill its blanks with 0 before making it sparse")
            if not how["bipartite"]:
                parts = csr_parts(source != 0 if how["unweighted"] else source)
                self.native = _core.graph_of_matrix(*parts, bool(how["directed"]), how["threads"] or 0)
                self.nodes = Nodes(self.native.names, np.arange(self.native.size))
                return True
            network = _networks.of_rectangle(source)
        elif hasattr(source, "edge_types") and hasattr(source, "node_types"):
            network = _networks.of_hetero_data(source, how)
        elif hasattr(source, "edge_index") or hasattr(source, "detach") or _is_wide(source):
            network = _networks.of_geometric(source, how)
        else:
            return False
        self.native, self.nodes = network.build(how), network.nodes
        log.info(f"read {self._size}")
        return True

    def _from_table(self, source: Any, how: dict[str, Any], reading: dict[str, Any]) -> None:
        if is_pandas(source):
            if not is_column(source) and len(source) > 2 and source.index.equals(source.columns):
                raise InvalidInput("the data frame looks like an adjacency matrix; make it sparse, or stack it")
            source = source.to_frame(source.name or "weight") if is_column(source) else source
            reading = {
                name: _column(source, value) if name.endswith("_column") else value for name, value in reading.items()
            }
        elif not is_path(source) and not is_frame(source):
            source = _frame_of_edges(source, how, named=not reading.keys() - {"literal_ids"})
            how = {**how, "bipartite": bool(how["bipartite"])}
        reading = {name: str(value) if name.endswith("_column") else value for name, value in reading.items()}
        with opened(source) as (table, known):
            self.native, description = _core.read_graph(table, how | reading)
        self.nodes = Nodes(self.native.names, known=known)
        log.info(f"read {description}")


def _named(types: _networks.Types) -> Array:
    names, codes = types
    return objects(map(str, names.ids()))[codes]


def _frame_of_edges(given: Any, how: dict[str, Any], named: bool) -> Frame:
    """Unless options give the columns their roles, those are source, target and weight."""
    if type(given).__name__.endswith("EdgeView"):
        given = [edge[:2] for edge in given]
    elif isinstance(given, Mapping):
        if not all(isinstance(pair, tuple) and len(pair) == 2 for pair in given):
            raise InvalidInput("the keys of a dictionary of edges must be pairs, and its values their weights")
        given = [(*pair, weight) for pair, weight in given.items()]
    if isinstance(given, np.ndarray) and given.ndim == 2 and given.shape[0] in (2, given.shape[1]):
        raise InvalidInput(f"an array of the shape {given.shape} could be read in several ways; give a list of edges")
    names, columns = columns_of_rows(given)
    if names or not named:
        return Frame(zip(names or [""] * len(columns), columns, strict=True))
    if len(columns) == 3 and not how["unweighted"] and _are_keys(*columns):
        raise InvalidInput("the third column looks like a multigraph's keys; give the graph itself, or only the pairs")
    if len(columns) not in (2, 3):
        raise InvalidInput(f"edges need 2 or 3 columns, not {len(columns)}; make an adjacency matrix sparse")
    names = [*(_networks.SIDES if how["bipartite"] else ["source", "target"]), "weight"]
    return Frame(zip(names, columns, strict=False))


def _are_keys(sources: Array, targets: Array, thirds: Array) -> bool:
    """Whether the third of each row counts the earlier rows of its pair, as in `list(multigraph.edges)`."""
    seen: Counter[tuple[str, str]] = Counter()
    for source, target, third in zip(sources, targets, thirds, strict=True):
        if not is_integer(third) or third != seen[str(source), str(target)]:
            return False
        seen[str(source), str(target)] += 1
    return True


def _column(frame: Any, label: Any) -> str:
    """As the library takes it: a name, or a position from 1. A frame's columns go by their labels, integers too."""
    if isinstance(label, str):
        return label
    if label not in frame.columns:
        raise InvalidInput(f"the data frame has no column {label!r}")
    named = any(name for name, _ in columns_of(frame, with_index=False))
    return str(label if named else list(frame.columns).index(label) + 1)


def _is_wide(given: Any) -> bool:
    return isinstance(given, np.ndarray) and given.ndim == 2 and given.shape[0] == 2 and given.shape[1] > 3


READING = ("directed", "text", "node_types", *(option.name for option in DECLARED["Read"] if option.name != "threads"))


def as_graph(given: Any, options: dict[str, Any]) -> Graph:
    """Takes those of a task's options that say how to read its graph."""
    reading = {name: value for name in READING if (value := options.pop(name, None)) is not None}
    if not isinstance(given, Graph):
        graph = Graph(given, threads=options.get("threads"), **reading)
    elif reading:
        raise InvalidInput(f"`{next(iter(reading))}` has no effect on a Graph; pass it when making that")
    else:
        graph = given
        graph.nodes.listed = True
    if unused := graph.native.left_out():
        log.info(f"this task leaves out the {unused}")
    return graph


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
    return Graph.wrapping(
        native, Nodes(native.names, known=[each for path in relations for each in path[0].nodes.unusual])
    )


@takes("Generate")
def generate(family: str, **keywords: Unpack[GenerateKeywords]) -> tuple[Graph, Array]:
    """A generated graph and its planted groups, if it has any.

    The families are "blocks", "lfr", "polarized", "ring-of-cliques", "karate", "path", "cycle", "star", "complete",
    "bipartite" and "grid".
    """
    options = untyped(keywords)
    native, groups = _core.generate({"family": family, **options})
    return Graph.wrapping(native, Nodes(native.names)), groups

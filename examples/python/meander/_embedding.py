"""Node embeddings and their nearest neighbours."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _core
from ._attributes import labels_for
from ._errors import InvalidInput
from ._graph import as_graph
from ._ids import Array, Nodes, as_array
from ._options import takes, untyped
from ._progress import shown
from ._results import Model, Picture, Table, model_data, pair_table
from ._tables import Path, is_column, is_pandas

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._keywords import EmbedKeywords, NeighborKeywords


class Embedding:
    """A vector for each node. In a directed graph, a row is the node as a source and then as a target."""

    def __init__(
        self, nodes: Nodes, vectors: Array, values: Array | None = None, choices: dict[str, Any] | None = None
    ) -> None:
        self.nodes = nodes
        self.nodes.listed = True
        #: A float32 array with a row for each node.
        self.vectors = vectors
        #: Each column's strength, largest first, if it is known.
        self.values = values
        self.choices = choices or {}

    @property
    def names(self) -> Array:
        """The id of each row."""
        return self.nodes.ids

    def of(self, node: Any) -> Array:
        """The vector of the node with this id; or a row for each id in a list, an array or a Series."""
        if isinstance(node, list | range | np.ndarray) or is_column(node):
            return self.vectors[self.nodes.find(node)]
        return np.asarray(self.vectors[self.nodes.find([node])[0]])

    def to_frame(self) -> Any:
        """A pandas data frame whose index is the ids."""
        import pandas

        return pandas.DataFrame(
            self.vectors, index=pandas.Index(self.names, name="node", tupleize_cols=False), copy=False
        )

    def save(self, path: Path) -> None:
        """Writes .npy with the names beside it, .tsv, .csv, or word2vec's .txt or .emb."""
        _core.write_embedding(path, self.nodes.native, self.vectors)

    def plot(self, labels: Any = None, **options: Any) -> Picture:
        """Draws the nodes in two dimensions, coloured by any labels."""
        return Picture(
            _core.draw_embedding(self.nodes.native, self.vectors, labels_for(self.nodes, labels, options)[0])
        )

    def __repr__(self) -> str:
        return f"<Embedding of {self.vectors.shape[0]} nodes in {self.vectors.shape[1]} dimensions>"


@takes("Embed")
def embed(
    graph: Any, *, start: Embedding | None = None, labels: Any = None, **keywords: Unpack[EmbedKeywords]
) -> Embedding:
    """A vector for each node, by default of 128 dimensions and by the multiscale method.

    The result agrees with an earlier embedding that is given as `start`. `preset` is "deepwalk", "line", "netmf" or
    "node2vec", the last with `p` and `q`. `similarity`, `algorithm` and `time` select other published methods, and
    `choose_time=True` tunes the time on `labels`, or else on held-out edges.
    """
    options = untyped(keywords)
    given = as_graph(graph, options)
    known, _ = labels_for(given.nodes, labels, options)
    earlier = (start.nodes.native, start.vectors) if start else (_core.Names([], 0, []), np.empty((0, 0), np.float32))
    with shown(options) as settings:
        return Embedding(given.nodes, *_core.embed(given.native, known, earlier[0], earlier[1], settings))


def extend(embedding: Embedding, graph: Any, *, threads: int = 0, **reading: Any) -> Embedding:
    """The inductive step: keeps the embedding's rows, and adds one for each new node of a graph that has grown."""
    given = as_graph(graph, reading)
    if reading:
        raise TypeError(f"there is no option {next(iter(reading))!r}")
    names, vectors = _core.extend(embedding.nodes.native, embedding.vectors, given.native, threads)
    return Embedding(Nodes(names, known=[*embedding.nodes.unusual, *given.nodes.unusual]), vectors)


def read_embedding(path: Path) -> Embedding:
    """Reads what `Embedding.save` or the command has written."""
    names, vectors = _core.read_embedding(path)
    return Embedding(Nodes(names), vectors)


def _as_embedding(given: Any) -> Embedding:
    if isinstance(given, Embedding):
        return given
    ids = as_array(given.index) if is_pandas(given) else np.arange(len(given))
    return Embedding(Nodes.of(ids), np.ascontiguousarray(given, dtype=np.float32))


@takes("Neighbor")
def nearest_neighbors(
    embedding: Embedding | Array, *, nodes: Iterable[Any] | None = None, **keywords: Unpack[NeighborKeywords]
) -> Table:
    """The columns node, neighbor and cosine: the `top` most similar others of each of the `nodes`, by default of all.

    With very many to find, the search is approximate, to the `recall`, unless `exact=True`.
    """
    options = untyped(keywords)
    given = _as_embedding(embedding)
    with shown({"nodes": given.nodes.chosen(nodes), **options}) as settings:
        return pair_table(_core.nearest_neighbors(given.vectors, settings), given.nodes, "node", "neighbor", "cosine")


class NeighborIndex:
    """An index for approximate nearest neighbours, to ask many times. It is built from an embedding, or loaded."""

    @takes("Neighbor")
    def __init__(self, source: Embedding | Array | Model | Path, **keywords: Unpack[NeighborKeywords]) -> None:
        options = untyped(keywords)
        if isinstance(source, Embedding | np.ndarray):
            given = _as_embedding(source)
            with shown(options) as settings:
                self._native = _core.build_index(given.nodes.native, given.vectors, settings)
            self._nodes = given.nodes
        else:
            if options:
                raise InvalidInput(f"`{next(iter(options))}` has no effect on an index that is loaded")
            self._native = _core.parse_index(model_data(source))
            self._nodes = Nodes(self._native.names)

    @takes("Neighbor")
    def neighbors(self, nodes: Iterable[Any] | None = None, **keywords: Unpack[NeighborKeywords]) -> Table:
        """As `nearest_neighbors`."""
        options = untyped(keywords)
        with shown({"nodes": self._nodes.chosen(nodes), **options}) as settings:
            return pair_table(self._native.neighbors(settings), self._nodes, "node", "neighbor", "cosine")

    def search(self, vector: Array, *, top: int | None = None) -> Table:
        """The columns neighbor and cosine, for a vector that is not in the index."""
        rows = self._native.search(np.ascontiguousarray(vector, dtype=np.float32), top)
        return pair_table(rows, self._nodes, None, "neighbor", "cosine")

    def save(self, path: Path) -> None:
        Model(self._native.stored()).save(path)

"""The graphs of NetworkX, PyTorch Geometric and SciPy, whose nodes exist apart from their edges."""

import datetime
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _core
from ._errors import InvalidInput
from ._ids import Array, Nodes, as_array, is_missing
from ._tables import cell_text, log, numbers, objects, seconds

Types = tuple[_core.Names, Array]
NO_NUMBERS = np.empty(0)
SIDES = ["user", "item"]


def types_of(values: Iterable[Any] | None) -> Types:
    names, codes = np.unique([cell_text(each) for each in (() if values is None else values)], return_inverse=True)
    return _core.Names(names.tolist(), 0, []), codes.astype(np.int32)


@dataclass
class Network:
    """Nodes, and rows of edges between their positions."""

    nodes: Nodes
    ends: Sequence[Array]
    weights: Any = None
    types: Types | None = None
    timestamps: Array | None = None
    node_types: Types | None = None
    directed: bool = False

    def build(self, how: dict[str, Any]) -> _core.Graph:
        try:
            plain = how["unweighted"] or self.weights is None
            weights = NO_NUMBERS if plain else np.ascontiguousarray(self.weights, dtype=np.float64)
        except (TypeError, ValueError) as error:
            raise InvalidInput(f"a weight is no number ({error}); or pass `unweighted=True`") from error
        ends = [np.ascontiguousarray(each, np.int32) for each in self.ends]
        times = NO_NUMBERS if self.timestamps is None else np.ascontiguousarray(self.timestamps, np.float64)
        directed = self.directed if how["directed"] is None else how["directed"]
        parts = (ends, weights, self.types or types_of(None), times)
        graph = _core.graph_of_records(self.nodes.native, parts, directed, how["threads"] or 0)
        return graph if self.node_types is None else graph.with_node_types(self.node_types)


def two_sides(first: Array, second: Array) -> Nodes:
    ids = as_array(first.tolist() + second.tolist())
    return Nodes(_core.Names(ids.tolist(), len(first), SIDES), ids, listed=True)


def of_rectangle(matrix: Any) -> Network:
    entries = matrix.tocsr().tocoo()
    kept = entries.data != 0
    ends = (entries.row[kept], entries.col[kept] + matrix.shape[0])
    return Network(two_sides(*map(np.arange, matrix.shape)), ends, entries.data[kept])


def _attribute(items: list[dict[str, Any]], asked: str | None, usual: Sequence[str]) -> list[Any] | None:
    """The values of the attribute that was asked for, or else of the first usual one that all items have."""
    for name in [asked] if asked else usual:
        values = [item.get(name) for item in items]
        if values and not any(map(is_missing, values)):
            return values
    if asked:
        raise InvalidInput(f"some edges lack the attribute {asked!r}")
    return None


def _timestamps(values: list[Any] | None, asked: bool) -> Array | None:
    if values is None or all(isinstance(each, int | float | np.number) for each in values):
        return None if values is None else np.array(values, np.float64)
    naive = [
        each.astimezone(datetime.timezone.utc).replace(tzinfo=None) if getattr(each, "tzinfo", None) else each
        for each in values
    ]
    try:
        return seconds(np.array(naive, "M8[us]"))
    except ValueError as error:
        if asked:
            raise InvalidInput(f"a timestamp is neither a number nor an ISO date ({error})") from error
        log.info("left out the edges' times, which are neither numbers nor ISO dates")
        return None


def of_networkx(graph: Any, how: dict[str, Any], reading: dict[str, Any]) -> Network:
    """Takes the options that name attributes."""
    if how["directed"] and not graph.is_directed():
        raise InvalidInput("the graph's edges have no directions; make it a DiGraph")
    if any(map(is_missing, graph)):
        raise InvalidInput("one of the graph's nodes is a missing value, such as NaN")
    ids = as_array(graph)
    nodes = Nodes.of(ids if ids.dtype == object else np.sort(ids))
    if how["bipartite"]:
        side = dict(graph.nodes(data="bipartite"))
        if any({side[u], side[v]} != {0, 1} for u, v in graph.edges()):
            raise InvalidInput("each edge must join a node whose attribute 'bipartite' is 0 to one where it is 1")
        nodes = two_sides(*(as_array(u for u in graph if (side[u] == 1) == k) for k in (0, 1)))
    nodes.reordered = nodes.ids.tolist() != ids.tolist()
    edges = list(graph.edges(data=True))
    data = [edge[2] for edge in edges]
    network = Network(nodes, [np.array(nodes.find(edge[k] for edge in edges)) for k in (0, 1)])
    network.directed = graph.is_directed()

    weight = reading.pop("weight_column", None)
    weights = [each.get(weight or "weight") for each in data]
    if any(each is not None for each in weights):
        network.weights = objects(1 if each is None else each for each in weights)
    elif weight:
        raise InvalidInput(f"no edge has the attribute {weight!r}")
    types = _attribute(data, reading.pop("type_column", None), ("type", "edge_type", "relation"))
    if types is None and graph.is_multigraph():
        keys = [key for _, _, key in graph.edges(keys=True)]
        types = keys if all(isinstance(key, str) for key in keys) else None
    network.types = types_of(types)
    if reading.pop("timestamps", True):
        asked = reading.pop("timestamp_column", None)
        network.timestamps = _timestamps(_attribute(data, asked, ("timestamp", "time", "date")), bool(asked))
    kinds = _attribute([graph.nodes[u] for u in nodes.ids.tolist()], None, ("type", "node_type"))
    network.node_types = None if kinds is None else types_of(kinds)
    return network


def _edge_index(store: Any) -> Array:
    index = numbers(getattr(store, "edge_index", store))
    if index.ndim != 2 or index.shape[0] != 2 or index.dtype.kind not in "iu" or index.min(initial=0) < 0:
        raise InvalidInput(f"an edge_index has two rows of node numbers, not the shape {index.shape} of {index.dtype}")
    return index


def _per_edge(store: Any, count: int, *names: str) -> Array | None:
    """The first of these attributes that has one number for each edge."""
    for name in names:
        if getattr(store, name, None) is not None:
            values = numbers(getattr(store, name))
            if len(values) == values.size == count:
                return values.ravel()
            log.info(f"left out {name}, which is not one number for each edge")
    return None


def _weights(store: Any, count: int, how: dict[str, Any]) -> Array | None:
    weights = _per_edge(store, count, "edge_weight")
    if weights is None and not how["unweighted"]:
        weights = _per_edge(store, count, "edge_attr")
        if weights is not None and not (weights > 0).all():
            raise InvalidInput("edge_attr may be no weights; give them as edge_weight, or pass `unweighted=True`")
    return weights


def of_geometric(data: Any, how: dict[str, Any]) -> Network:
    index = _edge_index(data)
    count = index.shape[1]
    size = max(getattr(data, "num_nodes", None) or 0, int(index.max(initial=-1)) + 1)
    network = Network(Nodes.of(np.arange(size)), list(index), _weights(data, count, how))
    if how["bipartite"]:
        (first, u), (second, v) = (np.unique(row, return_inverse=True) for row in index)
        network.nodes, network.ends = two_sides(first, second), (u, v + len(first))
    elif getattr(data, "node_type", None) is not None:
        network.node_types = types_of(numbers(data.node_type).tolist())
    network.types = types_of(_per_edge(data, count, "edge_type"))
    network.timestamps = _per_edge(data, count, "edge_time", "time")
    return network


def of_hetero_data(data: Any, how: dict[str, Any]) -> Network:
    """Node i of a type has the id "type:i". The edges are directed, as in PyTorch Geometric."""
    stores = [data[triple] for triple in data.edge_types]
    indices = [_edge_index(store) for store in stores]
    sizes = {kind: getattr(data[kind], "num_nodes", None) or 0 for kind in data.node_types}
    for (source, _, target), index in zip(data.edge_types, indices, strict=True):
        for kind, row in ((source, index[0]), (target, index[1])):
            sizes[kind] = max(sizes.get(kind, 0), int(row.max(initial=-1)) + 1)
    start = dict(zip(sizes, np.cumsum([0, *sizes.values()]).tolist(), strict=False))
    counts = [index.shape[1] for index in indices]
    ends = np.hstack(
        [index + [[start[u]], [start[v]]] for (u, _, v), index in zip(data.edge_types, indices, strict=True)]
    )
    network = Network(Nodes.of(objects(f"{kind}:{i}" for kind in sizes for i in range(sizes[kind]))), list(ends))
    network.directed = True

    def repeated(names: Iterable[str], times: Iterable[int]) -> Types:
        distinct, codes = types_of(names)
        return distinct, np.repeat(codes, list(times))

    network.types = repeated(map("__".join, data.edge_types), counts)
    network.node_types = repeated(sizes, sizes.values())
    weights = [_weights(store, count, how) for store, count in zip(stores, counts, strict=True)]
    if any(each is not None for each in weights):
        network.weights = np.hstack([np.ones(n) if w is None else w for w, n in zip(weights, counts, strict=True)])
    times = [_per_edge(store, count, "edge_time", "time") for store, count in zip(stores, counts, strict=True)]
    known = [each for each in times if each is not None]
    if len(known) == len(times):
        network.timestamps = np.hstack(known)
    elif known:
        log.info("left out the edges' times, which only some types of edge have")
    return network

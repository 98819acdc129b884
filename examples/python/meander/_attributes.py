"""Features and labels, matched to a graph's nodes by the library's own readers."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from . import _core
from ._errors import InvalidInput
from ._graph import Graph, csr_parts
from ._ids import Nodes, is_missing
from ._tables import Frame, cell_text, is_column, is_frame, is_pandas, is_path, log, numbers, objects, opened


def _is_table(given: Any) -> bool:
    return is_path(given) or is_frame(given) or is_pandas(given)


def _matrix_rows(graph: Graph, matrix: Any, kind: str | None) -> _core.FeatureRows:
    """A row for each node, or for each of one type."""
    nodes = graph.nodes
    if hasattr(matrix, "tocsr"):
        count, features = matrix.shape[0], _core.sparse_features(*csr_parts(matrix))
    else:
        array = np.ascontiguousarray(numbers(matrix), dtype=np.float64)
        count, features = len(array), _core.dense_features(array.reshape(len(array), -1))
    nodes.require_clear_order("features", "a data frame")
    if kind is None:
        return _core.FeatureRows(features, nodes.native if count == len(graph) else None)
    own = np.flatnonzero(graph.node_types == kind).astype(np.int32)
    if len(own) != count:
        raise InvalidInput(f"there are {count} rows of features for {len(own)} nodes of the type {kind!r}")
    return _core.FeatureRows(features, nodes.native.select(own))


def with_features(graph: Graph, features: Any, options: dict[str, Any]) -> tuple[Graph, _core.Features]:
    """A row for a node without edges adds that node to the graph. Takes the options that say how to read them."""
    if features is None:
        return graph, _core.Features()
    reading = {name: options.pop(name, None) for name in ("id_column", "side")}
    if isinstance(features, Mapping):
        given = list(features.items())
        if not all(_is_table(each) or kind in graph.node_types.tolist() for kind, each in given):
            raise InvalidInput("a dictionary of features goes by type of node; for rows by node, give a data frame")
    else:
        several = isinstance(features, list | tuple) and all(map(_is_table, features))
        given = [(None, each) for each in (features if several else [features])]
    parts, known = [], []
    for kind, each in given:
        if not _is_table(each):
            parts.append(_matrix_rows(graph, each, kind))
            continue
        side = {"side": kind} if kind is not None and len(graph.nodes.native.sides()) > 0 else {}
        with opened(each.to_frame() if is_column(each) else each, with_index=True) as (table, own):
            parts.append(_core.read_feature_rows(table, graph.nodes.native, reading | side))
        known += own
        log.info(f"read {parts[-1].width} features" + (parts[-1].remark and f": {parts[-1].remark}"))
    native, rows = _core.attach(graph.native, parts)
    if native.names.same(graph.nodes.native):
        return graph, rows
    log.info(f"the features add {native.size - len(graph)} nodes without edges")
    return Graph.wrapping(native, Nodes(native.names, known=[*known, *graph.nodes.unusual])), rows


def _label_rows(nodes: Nodes, labels: Any) -> list[tuple[Any, Any]]:
    if isinstance(labels, Mapping) or is_pandas(labels):
        rows = list(labels.items())
    else:
        if len(labels) != len(nodes.ids):
            raise InvalidInput(
                f"there are {len(labels)} labels for {len(nodes.ids)} nodes; give a dictionary or a Series"
            )
        if np.prod(getattr(labels, "shape", ())[1:]) > 1:
            raise InvalidInput("give one label or a list of labels for each node, or a data frame of 0 and 1 by class")
        nodes.require_clear_order("labels", "a dictionary or a Series")
        # These keep nulls and masks, as None.
        listers = (getattr(labels, name) for name in ("to_pylist", "to_list", "tolist") if hasattr(labels, name))
        rows = list(zip(nodes.ids.tolist(), next(listers, lambda: labels)(), strict=True))
        if all(isinstance(label, tuple) and len(label) == 2 for _, label in rows):
            raise InvalidInput("the labels may be pairs of a node and its label; give a dictionary")
    several = (list, set, frozenset, np.ndarray)
    each_one = ((node, one) for node, label in rows for one in (label if isinstance(label, several) else [label]))
    return [(node, label) for node, label in each_one if not is_missing(label)]


def labels_for(nodes: Nodes, labels: Any, options: dict[str, Any]) -> tuple[_core.Labels, dict[str, Any]]:
    """Takes the options that say how to read them. Also gives the caller's classes by their names."""
    missing = options.pop("missing", None)
    if missing is not None:
        missing = list(map(cell_text, [missing] if np.isscalar(missing) else missing))
    reading = {"missing": missing, "label_column": options.pop("label_column", None)}
    if labels is None:
        return _core.Labels(), {}
    own = {}
    if is_path(labels) or is_frame(labels):
        reading |= {name: options.pop(name, None) for name in ("id_column", "side")}
    else:
        rows = _label_rows(nodes, labels)
        own = {cell_text(label): label for _, label in rows}
        ids, classes = objects(cell_text(node) for node, _ in rows), objects(cell_text(label) for _, label in rows)
        labels = Frame([("node", ids), ("label", classes)])
        reading["id_column"] = "node"
        reading["side"] = options.pop("side", None)
    with opened(labels, with_index=True) as (table, _):
        native, labelled, unmatched = _core.read_labels(table, nodes.native, reading)
    log.info(f"read labels for {labelled} nodes" + (f"; no node matches {unmatched} rows" if unmatched else ""))
    return native, own

"""Features and labels, matched to a graph's nodes by the library's own readers."""

import csv
import io
import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from . import _core
from ._errors import InvalidInput
from ._graph import Graph, csr_parts, is_frame, is_path
from ._ids import Nodes, as_array, is_missing


def _with_text_categories(frame: Any) -> Any:
    """Brackets keep a category such as 10 from being read as a number."""

    def bracketed(value: Any) -> str:
        return f"[{value}]" if re.fullmatch(r"[-+.\d][-+.\deE]*", str(value)) else str(value)

    return frame.apply(lambda column: column.cat.rename_categories(bracketed) if hasattr(column, "cat") else column)


def label_text(label: Any) -> str:
    """One missing value turns a Series of integers into floats."""
    return str(int(label) if isinstance(label, float | np.floating) and float(label).is_integer() else label)


def with_features(graph: Graph, features: Any) -> tuple[Graph, _core.Features]:
    """A row for a node without edges adds that node to the graph."""
    if features is None:
        return graph, _core.Features()
    if hasattr(features, "to_frame"):
        features = features.to_frame()
    if not is_path(features) and not is_frame(features):
        graph.nodes.require_clear_order("features", "a data frame")
    index = as_array(features.index if is_frame(features) else [])
    if is_path(features):
        native, rows = _core.read_features(features, graph.native)
    elif is_frame(features) and (
        any(kind.kind not in "iufb" for kind in features.dtypes) or features.isna().any(axis=None)
    ):
        text = _with_text_categories(features).to_csv(index_label="node").encode(errors="surrogateescape")
        native, rows = _core.read_features(text, graph.native)
    elif is_frame(features):
        numbers = _core.dense_features(np.ascontiguousarray(features, dtype=np.float64), features.columns)
        native, rows = _core.attach(graph.native, numbers, Nodes.of(index).native)
    elif hasattr(features, "tocsr"):
        native, rows = _core.attach(graph.native, _core.sparse_features(*csr_parts(features)), None)
    else:
        array = np.ascontiguousarray(features, dtype=np.float64)
        native, rows = _core.attach(graph.native, _core.dense_features(array.reshape(len(array), -1), []), None)
    same = native.names.same(graph.nodes.native)
    return graph if same else Graph.wrapping(native, Nodes(native.names, known=[index, graph.nodes])), rows


def labels_for(nodes: Nodes, labels: Any, options: dict[str, Any]) -> tuple[_core.Labels, dict[str, Any]]:
    """Takes the options that say how to read them. Also gives the caller's classes by their names."""
    missing = options.pop("missing", None)
    reading = {
        "missing": None if missing is None else list(map(label_text, missing)),
        "label_column": options.pop("label_column", None),
    }
    if labels is None:
        return _core.Labels(), {}
    if is_path(labels):
        return _core.read_labels(labels, nodes.native, reading), {}
    if is_frame(labels):
        raise InvalidInput("give one column of the data frame as the labels, with the nodes as its index")
    if isinstance(labels, Mapping) or hasattr(labels, "to_frame"):
        rows = list(labels.items())
    elif len(labels) == len(nodes.ids):
        nodes.require_clear_order("labels", "a dictionary or a Series")
        rows = list(zip(nodes.ids.tolist(), labels.tolist() if hasattr(labels, "tolist") else labels, strict=True))
    else:
        raise InvalidInput(f"there are {len(labels)} labels for {len(nodes.ids)} nodes; give a dictionary or a Series")
    rows = [(node, label) for node, label in rows if not is_missing(label)]
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(
        [("node", "label"), *((node, label_text(label)) for node, label in rows)]
    )
    native = _core.read_labels(
        text.getvalue().encode(errors="surrogateescape"), nodes.native, {**reading, "header": True}
    )
    return native, {label_text(label): label for _, label in rows}

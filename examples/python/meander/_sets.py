"""Classifies and explains small labelled graphs, such as molecules. Graphs count from 0 here."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _core
from ._errors import InvalidInput
from ._ids import Array
from ._options import takes, untyped
from ._progress import shown
from ._results import Model, Picture, Table, model_data, optional_data
from ._tables import Path, is_path

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._keywords import ClassifyGraphsKeywords, ExplainKeywords

LabelNames = Mapping[int, str] | None


@dataclass(frozen=True)
class LabelledGraph:
    """An integer label for each node, pairs of nodes' positions, and perhaps an integer label for each of those."""

    labels: Sequence[int]
    edges: Sequence[tuple[int, int]]
    edge_labels: Sequence[int] = ()


Graphs = Iterable[LabelledGraph] | Path


def _parsed(graph: dict[str, Any]) -> LabelledGraph:
    return LabelledGraph(graph["labels"], [(u, v) for u, v in graph["edges"]], graph.get("edge_labels", ()))


def _native(graphs: Any, classes: Iterable[int] | None = None) -> _core.GraphSet:
    native = _core.read_tu(graphs) if is_path(graphs) else _core.GraphSet()
    for graph in () if is_path(graphs) else graphs:
        if not isinstance(graph, LabelledGraph):
            raise InvalidInput(f"each graph must be a meander.LabelledGraph, not a {type(graph).__name__}")
        ends = np.array(graph.edges, dtype=np.int32).reshape(-1, 2).T.copy()
        native.add(_integers(graph.labels), ends[0], ends[1], _integers(graph.edge_labels))
    if isinstance(classes, Mapping):
        raise InvalidInput("give the classes as a sequence, in the order of the graphs")
    if classes is not None:
        native.classes = _integers(classes)
    return native


def _integers(labels: Iterable[Any]) -> list[int]:
    listed = list(labels)
    for label in listed:
        if isinstance(label, str) or label % 1 != 0 or abs(label) >= 2**31:
            raise InvalidInput(f"labels and classes of graphs must be integers, not {label!r}")
    return list(map(int, listed))


def read_tu(folder: Path) -> tuple[list[LabelledGraph], list[int]]:
    """The graphs and the classes of a folder in the TU format."""
    native = _core.read_tu(folder)
    return [_parsed(graph) for graph in json.loads(native.json())], native.classes


class GraphClassification(Table):
    """The columns graph, label and probability."""

    def __init__(self, found: dict[str, Any]) -> None:
        #: A row for each graph, and a column for each of the classes.
        self.probabilities: Array = found["probabilities"]
        self.classes: Array = found["classes"]
        #: By cross-validation. NaN for a model that was given.
        self.accuracy: float = found["accuracy"]
        self.model = Model(found["model"])
        labels = found["labels"]
        super().__init__({"graph": np.arange(len(labels)), "label": labels, "probability": self.probabilities.max(1)})


@takes("ClassifyGraphs")
def classify_graphs(
    graphs: Graphs,
    classes: Iterable[int] | None = None,
    *,
    model: Model | Path | None = None,
    pooling: str | None = None,
    **keywords: Unpack[ClassifyGraphsKeywords],
) -> GraphClassification:
    """Trains on graphs or a TU folder, or applies a `model`: ours, or one from PyTorch Geometric with its `pooling`.

    With `folds`, each verdict comes from a model that did not see the graph.
    """
    options = untyped(keywords)
    with shown({"pooling": pooling, **options}) as settings:
        return GraphClassification(_core.classify_graphs(_native(graphs, classes), optional_data(model), settings))


def substructures(
    model: Model | Path, graphs: Graphs, names: LabelNames = None
) -> tuple[list[dict[str, Any]], Picture]:
    """The parts of the graphs that speak most for each class, and their picture with these names for node labels."""
    text, svg = _core.substructures(_native(graphs), model_data(model), dict(names or {}))
    parts = [
        {"label": part["class"], "weight": part["weight"], "support": part["support"], "graph": _parsed(part)}
        for part in json.loads(text)
    ]
    return parts, Picture(svg)


class Explanation:
    """A few graphs that the classifier accepts, and the edits that lead to them from each graph that it rejects."""

    def __init__(self, found: dict[str, Any]) -> None:
        summary = json.loads(found["json"])
        self.counterfactuals = [_parsed(graph) for graph in summary["counterfactuals"]]
        #: Each has the keys graph, counterfactual, distance, covered, mapping and edits.
        self.recourse: list[dict[str, Any]] = [{**each, "graph": each["graph"] - 1} for each in summary["recourse"]]
        self.coverage: float = summary["coverage"]
        self.median_cost: float | None = summary["median_cost"]
        #: Of a classifier that was trained here, on held-out graphs.
        self.accuracy: float = found["accuracy"]
        #: The graphs with a node label that the model does not know.
        self.left_out: list[int] = found["left_out"]
        self.choices: dict[str, Any] = found["choices"]
        self.model = Model(found["model"])

    def plot(self, names: LabelNames = None) -> Picture:
        """Draws the counterfactuals, with these names for node labels."""
        covering = [each["counterfactual"] for each in self.recourse if each["covered"]]
        return Picture(_core.draw_summary(_native(self.counterfactuals), covering, dict(names or {})))


@takes("Explain")
def explain(
    graphs: Graphs,
    classes: Iterable[int] | None = None,
    *,
    model: Model | Path | None = None,
    pooling: str | None = None,
    distance: Model | Path | None = None,
    labels: Iterable[int] | None = None,
    **keywords: Unpack[ExplainKeywords],
) -> Explanation:
    """Global counterfactual explanations of a `model`, or of one that is trained on the classes.

    A learned `distance` takes the place of the edit distance. `labels` are those that an edit may give a node.
    """
    options = untyped(keywords)
    options |= {"pooling": pooling, "distance": optional_data(distance), "labels": labels and _integers(labels)}
    with shown(options) as settings:
        return Explanation(_core.explain(_native(graphs, classes), optional_data(model), settings))


def recourse(
    graph: LabelledGraph, counterfactuals: Iterable[LabelledGraph], names: LabelNames = None
) -> dict[str, Any]:
    """The way from any graph to the nearest of them: the keys counterfactual, distance, mapping, edits, picture."""
    nearest, distance, mapping, edits, svg = _core.recourse(
        _native([graph]), _native(counterfactuals), dict(names or {})
    )
    return {
        "counterfactual": nearest,
        "distance": distance,
        "mapping": mapping,
        "edits": json.loads(edits),
        "picture": Picture(svg),
    }

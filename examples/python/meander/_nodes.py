"""The tasks that give each node a community, a class or a score.

Features are a path, a table with the nodes' ids in a column or in its index, or a dense or sparse matrix with a row
for each node; or a dictionary of those by type of node. Labels are a path, a table, a dictionary or a Series by node,
or a sequence with None or NaN where a node has none. `missing` lists other values that mean so, such as [-1]. Rows
without ids need nodes that are numbered from 0 or 1, or a `Graph`, whose `names` they follow.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _core
from ._attributes import labels_for, with_features
from ._graph import Graph, as_graph
from ._ids import Array, as_array, from_texts
from ._options import takes, untyped
from ._progress import shown
from ._results import Model, NodeTable, Table, optional_data
from ._tables import Path, cell_text

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._keywords import AnomalyKeywords, ClassifyKeywords, CommunityKeywords, PolarizationKeywords


class Communities(NodeTable):
    """The columns node, community, and level1, level2 and so on, coarsest first."""

    def __init__(self, graph: Graph, native: _core.Table, rest: dict[str, Any]) -> None:
        super().__init__(graph, native, rest)
        self.count: int = rest["count"]
        tree = rest["tree"].columns()
        #: The columns community, parent (-1 at the top), level, size and natural_scale. Empty without a hierarchy.
        self.tree = Table({"community": np.arange(len(tree["parent"])), **tree})
        #: In a signed graph, the share of the edges whose sign disagrees with the factions.
        self.disagreement: float = rest["disagreement"]


@takes("Community")
def communities(graph: Any, **keywords: Unpack[CommunityKeywords]) -> Communities:
    """A hierarchy of communities, with no resolution to choose; in a signed graph, factions.

    `time=1` gives one flat partition by Markov Stability instead, and with `linearized=True` that is modularity.
    """
    options = untyped(keywords)
    given = as_graph(graph, options)
    with shown(options) as settings:
        return Communities(given, *_core.communities(given.native, settings))


class Polarization(NodeTable):
    """The columns node and polarization."""

    def __init__(self, graph: Graph, native: _core.Table, rest: dict[str, Any]) -> None:
        super().__init__(graph, native, rest)
        #: That of the graph, and the half-width of its 95% confidence interval if the nodes are a sample.
        self.mean: float = rest["mean"]
        self.margin: float = rest["margin"]


@takes("Polarization")
def polarization(
    graph: Any, *, nodes: Iterable[Any] | None = None, **keywords: Unpack[PolarizationKeywords]
) -> Polarization:
    """How polarized a signed graph and its nodes are, from -1 to 1."""
    options = untyped(keywords)
    given = as_graph(graph, options)
    with shown({"nodes": given.nodes.chosen(nodes), **options}) as settings:
        return Polarization(given, *_core.polarization(given.native, settings))


class Classification(NodeTable):
    """The columns node, label and probability. A label that was given stays, with the probability 1."""

    def __init__(self, graph: Graph, native: _core.Table, rest: dict[str, Any], own: dict[str, Any]) -> None:
        super().__init__(graph, native, rest)
        names = rest["classes"]
        own = own or ({"False": False, "True": True} if set(names) == {"False", "True"} else {})
        self.classes = as_array(own.get(name, usual) for name, usual in zip(names, from_texts(names), strict=True))
        #: A row for each node, and a column for each of the classes.
        self.probabilities: Array = rest["probabilities"]
        self.validation_accuracy: float = rest["validation_accuracy"]
        position = {name: k for k, name in enumerate(names)}
        self.columns["label"] = self.classes[[position[name] for name in self.columns["label"]]]


def _learner_inputs(
    graph: Any, features: Any, labels: Any, options: dict[str, Any]
) -> tuple[Graph, _core.Features, _core.Labels, dict[str, Any]]:
    given = as_graph(graph, options)
    shared = {name: options.get(name) for name in ("id_column", "side")}
    words = features is None and given.words
    given, rows = (given, words) if words else with_features(given, features, options)
    if labels is not None:
        options |= shared
    known, own = labels_for(given.nodes, labels, options)
    if features is not None:
        options.pop("id_column", None)
    return given, rows, known, own


@takes("Classify")
def classify(
    graph: Any,
    features: Any = None,
    labels: Any = None,
    *,
    model: Model | Path | None = None,
    **keywords: Unpack[ClassifyKeywords],
) -> Classification:
    """Semi-supervised node classification: labels all nodes from a few, or by the `model` of an earlier result."""
    options = untyped(keywords)
    given, rows, known, own = _learner_inputs(graph, features, labels, options)
    with shown(options) as settings:
        return Classification(given, *_core.classify(given.native, rows, known, optional_data(model), settings), own)


class Anomalies(NodeTable):
    """The columns node, score, scale, group and reason. A higher score is more anomalous."""

    def __init__(self, graph: Graph, native: _core.Table, rest: dict[str, Any]) -> None:
        super().__init__(graph, native, rest)
        self.validation_auc: float | None = rest.get("validation_auc")


@takes("Anomaly")
def anomalies(
    graph: Any,
    features: Any = None,
    labels: Any = None,
    *,
    normal: Iterable[Any] | None = None,
    model: Model | Path | None = None,
    **keywords: Unpack[AnomalyKeywords],
) -> Anomalies:
    """Scores each node: without supervision, from `labels`, or by the `model` of an earlier result.

    `normal` lists the labels of normal nodes, unless values such as 0 or "benign" tell.
    """
    options = untyped(keywords)
    given, rows, known, _ = _learner_inputs(graph, features, labels, options)
    with shown({"normal": None if normal is None else list(map(cell_text, normal)), **options}) as settings:
        return Anomalies(given, *_core.anomalies(given.native, rows, known, optional_data(model), settings))

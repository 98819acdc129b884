"""Link prediction and recommendation."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _core
from ._attributes import with_features
from ._errors import InvalidInput
from ._graph import Graph, Path, as_graph, is_frame
from ._ids import Array, Nodes
from ._options import takes, untyped
from ._progress import shown
from ._results import Model, Table, model_data, optional_data, pair_table

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._keywords import LinkKeywords, RankKeywords, RecommenderKeywords, RecommendKeywords, SignKeywords


def _ends(nodes: Nodes, pairs: Any) -> tuple[Array, Array]:
    rows = list(pairs.itertuples(index=False) if is_frame(pairs) else pairs)
    if any(len(row) != 2 for row in rows):
        raise InvalidInput("each pair needs a source and a target, and nothing else")
    sources, targets = (np.array(nodes.find((row[side] for row in rows), side), dtype=np.int32) for side in (0, 1))
    return sources, targets


class LinkPredictor:
    """A method that is ready to be asked about one graph. Its tables have the columns source, target and score."""

    def __init__(self, native: _core.LinkPredictor, nodes: Nodes, choices: dict[str, Any]) -> None:
        self._native = native
        self._nodes = nodes
        self.choices = choices
        #: In a signed graph, the predictor of negative links.
        self.conflicts: LinkPredictor | None = None

    @takes("Rank")
    def top(
        self,
        top: int | None = None,
        *,
        nodes: Iterable[Any] | None = None,
        **keywords: Unpack[RankKeywords],
    ) -> Table:
        """The best pairs that are not edges yet: in all, or with `per_node` for each of the `nodes`."""
        options = untyped(keywords)
        with shown({"top": top, "nodes": self._nodes.chosen(nodes), **options}) as settings:
            return pair_table(self._native.top(settings), self._nodes, "source", "target", "score")

    def score(self, pairs: Any, *, threads: int = 0) -> Table:
        """The scores of a list, an array or a data frame of pairs, in their order."""
        return pair_table(
            self._native.score(*_ends(self._nodes, pairs), threads), self._nodes, "source", "target", "score"
        )


@takes("Link")
def link_predictor(
    graph: Any, features: Any = None, *, model: Model | Path | None = None, **keywords: Unpack[LinkKeywords]
) -> LinkPredictor:
    """Trains the method that suits the input, or applies a `model` from `train_links`."""
    options = untyped(keywords)
    given, rows = with_features(as_graph(graph, options), features)
    with shown(options) as settings:
        links, conflicts, choices = _core.link_predictor(given.native, rows, optional_data(model), settings)
    predictor = LinkPredictor(links, given.nodes, choices)
    predictor.conflicts = None if conflicts is None else LinkPredictor(conflicts, given.nodes, choices)
    return predictor


@takes("Link")
def train_links(graph: Any, features: Any = None, **keywords: Unpack[LinkKeywords]) -> Model:
    """A model for `link_predictor`, on this graph or another."""
    options = untyped(keywords)
    given, rows = with_features(as_graph(graph, options), features)
    with shown(options) as settings:
        return Model(_core.train_links(given.native, rows, settings))


@takes("Sign")
def predict_signs(graph: Any, pairs: Any, **keywords: Unpack[SignKeywords]) -> Array:
    """For each pair, the probability that a link between them in this signed graph is positive."""
    options = untyped(keywords)
    given = as_graph(graph, options)
    with shown(options) as settings:
        return _core.predict_signs(given.native, *_ends(given.nodes, pairs), settings)


class Recommender:
    """A trained recommender. `Recommender(path)` loads one that was saved."""

    def __init__(self, model: Model | Path | _core.Recommender, nodes: Nodes | None = None) -> None:
        self._native = model if isinstance(model, _core.Recommender) else _core.parse_recommender(model_data(model))
        self._nodes = Nodes(self._native.names, known=[nodes] if nodes else [])

    @takes("Recommend")
    def top(
        self, top: int | None = None, *, users: Iterable[Any] | None = None, **keywords: Unpack[RecommendKeywords]
    ) -> Table:
        """The columns user, item and score: the best new items of each of the `users`, by default of all."""
        options = untyped(keywords)
        chosen = None if users is None else [self._native.user(user) for user in _listed(users)]
        with shown({"top": top, "users": chosen, **options}) as settings:
            return pair_table(self._native.top(settings), self._nodes, "user", "item", "score")

    def for_items(self, items: Iterable[Any], top: int | None = None) -> Table:
        """The cold start: the columns item and score, for a new user who has these items."""
        rows = self._native.for_items([self._native.item(item) for item in _listed(items)], {"top": top})
        return pair_table(rows, self._nodes, None, "item", "score")

    def similar_to(self, item: Any, top: int | None = None) -> Table:
        """The columns item and cosine, for the items that share most users with this one."""
        return pair_table(
            self._native.similar_to(self._native.item(item), {"top": top}), self._nodes, None, "item", "cosine"
        )

    def save(self, path: Path) -> None:
        """Writes the model with the interactions, as safetensors."""
        Model(self._native.stored()).save(path)


def _listed(ids: Iterable[Any]) -> list[Any]:
    if isinstance(ids, str):
        raise InvalidInput(f"give a list of ids, such as [{ids!r}]")
    return list(ids)


@takes("Recommender")
def train_recommender(ratings: Any, **keywords: Unpack[RecommenderKeywords]) -> Recommender:
    """Learns from implicit feedback: a table of users and items, or a sparse matrix of users by items.

    Every row counts as one interaction, so leave out the bad ratings first.
    """
    options = untyped(keywords)
    if not isinstance(ratings, Graph):
        options = {"bipartite": True, "unweighted": True, **options}
    given = as_graph(ratings, options)
    with shown(options) as settings:
        return Recommender(_core.train_recommender(given.native, settings), given.nodes)

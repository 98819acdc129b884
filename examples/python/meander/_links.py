"""Link prediction and recommendation."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from . import _core
from ._attributes import with_features
from ._errors import InvalidInput
from ._graph import Graph, as_graph
from ._ids import Array, Nodes
from ._options import takes, untyped
from ._progress import shown
from ._results import Model, Table, model_data, optional_data, pair_table
from ._tables import Frame, Path, columns_of_rows, is_frame, is_path, opened

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._keywords import LinkKeywords, RankKeywords, RecommenderKeywords, RecommendKeywords, SignKeywords


def _ends(nodes: Nodes, pairs: Any) -> tuple[Array, Array]:
    if not is_path(pairs) and not is_frame(pairs):
        names, columns = columns_of_rows(pairs)
        if not columns:
            return np.empty(0, np.int32), np.empty(0, np.int32)
        if not names and len(columns) != 2:
            raise InvalidInput("each pair needs a source and a target, and nothing else")
        pairs = Frame(zip(names or ["", ""], columns, strict=True))
    with opened(pairs) as (table, _):
        return _core.read_pairs(table, nodes.native)


class _Origin(NamedTuple):
    """All that it takes to make the same predictor again, which is how one is pickled."""

    graph: Graph
    features: _core.Features
    model: bytes | None
    options: dict[str, Any]
    of_conflicts: bool = False


def _predictor(origin: _Origin, progress: Any = False) -> LinkPredictor:
    with shown({**origin.options, "progress": progress}) as settings:
        links, conflicts, choices = _core.link_predictor(origin.graph.native, origin.features, origin.model, settings)
    predictor = LinkPredictor(links, choices, origin)
    if conflicts is not None:
        predictor.conflicts = LinkPredictor(conflicts, choices, origin._replace(of_conflicts=True))
    return predictor.conflicts if origin.of_conflicts and predictor.conflicts else predictor


class LinkPredictor:
    """A method that is ready to be asked about one graph. Its tables have the columns source, target and score."""

    def __init__(self, native: _core.LinkPredictor, choices: dict[str, Any], origin: _Origin) -> None:
        self._native = native
        self._nodes = origin.graph.nodes
        self._origin = origin
        self.choices = choices
        #: In a signed graph, the predictor of negative links.
        self.conflicts: LinkPredictor | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return _predictor, (self._origin,)

    def __deepcopy__(self, memo: dict[int, Any]) -> LinkPredictor:
        return self.__copy__()

    def __copy__(self) -> LinkPredictor:
        twin = LinkPredictor(self._native, dict(self.choices), self._origin)
        twin.conflicts = self.conflicts and self.conflicts.__copy__()
        return twin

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
    given, rows = with_features(as_graph(graph, options), features, options)
    progress = options.pop("progress", None)
    return _predictor(_Origin(given, rows, optional_data(model), options), progress)


@takes("Link")
def train_links(graph: Any, features: Any = None, **keywords: Unpack[LinkKeywords]) -> Model:
    """A model for `link_predictor`, on this graph or another."""
    options = untyped(keywords)
    given, rows = with_features(as_graph(graph, options), features, options)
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
        self._nodes = Nodes(self._native.names, known=nodes.unusual if nodes else [])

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

"""Between the callers' ids and the library's nodes, which it knows by position and by name."""

import re
from collections.abc import Hashable, Iterable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._errors import InvalidInput

Array = NDArray[Any]
PLAIN_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}")


def is_integer(value: Any) -> bool:
    return isinstance(value, int | np.integer) and not isinstance(value, bool)


def as_array(ids: Iterable[Any]) -> Array:
    """Integers get an integer type. Anything else, tuples too, stays the object that it is."""
    if isinstance(ids, np.ndarray) and ids.dtype.kind in "iu":
        return ids
    items = list(ids)
    if all(is_integer(each) and abs(int(each)) < 2**63 for each in items):
        return np.array(items, dtype=np.int64)
    return np.fromiter(items, dtype=object, count=len(items))


def narrowed(ids: Array) -> Array:
    """A selection from mixed ids may be all integers."""
    return as_array(ids) if ids.dtype == object and len(ids) > 0 and not isinstance(ids[0], str) else ids


def from_texts(texts: list[str]) -> list[Any]:
    """Names from a file are integers if all are written as integers are."""
    return [int(text) for text in texts] if all(map(PLAIN_INTEGER.fullmatch, texts)) else texts


def is_missing(value: Any) -> bool:
    """None, NaN, or pandas' NA or NaT."""
    return value is None or type(value).__name__ == "NAType" or bool(value != value)


class Nodes:
    """The ids of the library's nodes, in its order."""

    #: Whether the caller's graph lists them in another order, so that rows without ids could follow either.
    reordered = False

    def __init__(
        self, native: _core.Names, ids: Array | None = None, known: Iterable[Any] = (), listed: bool = False
    ) -> None:
        """Without `ids`, each name stands for the one of the `known` ids that is written so, or else for itself."""
        self.native = native
        #: Whether the caller has this order too.
        self.listed = listed
        if ids is None:
            items = native.ids()
            given: dict[int | str, Any] = {str(each): each for each in known}
            ids = as_array([given.get(each, each) for each in items] if given else items)
        self.ids = ids

    @staticmethod
    def of(ids: Array) -> "Nodes":
        return Nodes(_core.Names(ids.tolist(), 0, []), ids, listed=True)

    @property
    def unusual(self) -> list[Any]:
        """The ids that the library knows only by their spelling, such as tuples."""
        return [] if self.ids.dtype != object else [each for each in self.ids if not isinstance(each, int | str)]

    @cached_property
    def _positions(self) -> dict[Hashable, int]:
        positions: dict[Hashable, int] = {}
        for k, each in enumerate(self.ids.tolist()):
            positions[each] = -1 if each in positions else k
        return positions

    def find(self, ids: Iterable[Any], side: int | None = None) -> list[int]:
        """`side` settles an id that is on both sides of a bipartite graph."""
        if isinstance(ids, str) or not isinstance(ids, Iterable):
            raise InvalidInput(f"give a list of nodes, such as [{ids!r}]")
        sides = self.native.sides()
        positions = self._positions
        if side is not None and len(sides) > 0:
            positions = {self.ids[k]: k for k in np.flatnonzero(sides == side).tolist()}
        found = []
        for each in ids:
            if positions.get(each, -1) < 0:
                raise InvalidInput(
                    f"there is {'a node on each side named' if each in positions else 'no node'} {each!r}"
                )
            found.append(positions[each])
        return found

    def chosen(self, ids: Iterable[Any] | None) -> list[int] | None:
        """For an option that means all nodes unless it is given."""
        return None if ids is None else self.find(ids)

    def require_clear_order(self, what: str, remedy: str) -> None:
        if self.reordered:
            raise InvalidInput(
                f"the {what} could follow `G.nodes` or the sorted ids; give {remedy} with the nodes' ids"
            )
        numbered = self.ids.dtype != object and np.array_equal(self.ids - self.ids[:1], np.arange(len(self.ids)))
        if not self.listed and not (numbered and self.ids[:1].sum() in (0, 1)):
            raise InvalidInput(
                f"the {what} have no ids; give {remedy} with them, or a `meander.Graph` whose `names` they follow"
            )

    def at(self, positions: Array) -> Array:
        return narrowed(self.ids[positions])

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


def as_array(ids: Iterable[Any]) -> Array:
    """Integers get an integer type. Anything else, tuples too, stays the object that it is."""
    if isinstance(ids, np.ndarray) and ids.dtype.kind in "iu":
        return ids
    items = list(ids)
    if all(
        isinstance(each, int | np.integer) and not isinstance(each, bool) and abs(int(each)) < 2**63 for each in items
    ):
        return np.array(items, dtype=np.int64)
    return np.fromiter(items, dtype=object, count=len(items))


def narrowed(ids: Array) -> Array:
    """A selection from mixed ids may be all integers."""
    return as_array(ids) if ids.dtype == object and len(ids) > 0 and not isinstance(ids[0], str) else ids


def from_texts(texts: list[str]) -> list[Any]:
    """Names from a file are integers if all are written as integers are."""
    return [int(text) for text in texts] if all(map(PLAIN_INTEGER.fullmatch, texts)) else texts


def factorized(values: Array) -> tuple[Array, Array]:
    """The distinct values, ascending if they can be compared, and the position of each value among them."""
    if values.dtype.kind == "f" and np.all(np.abs(values) < 2**53) and np.all(values == np.round(values)):
        values = values.astype(np.int64)
    if values.dtype.kind in "iu":
        distinct, positions = np.unique(values, return_inverse=True)
        return distinct, positions
    items = values.tolist()
    found = list(dict.fromkeys(items))
    if any(is_missing(each) for each in found):
        raise InvalidInput("an edge lacks one of its nodes")
    found.sort(key=lambda each: (type(each).__name__, each if isinstance(each, int | str) else 0))
    position = {each: k for k, each in enumerate(found)}
    return as_array(found), np.fromiter(map(position.__getitem__, items), dtype=np.int64, count=len(items))


def is_missing(value: Any) -> bool:
    """None, NaN, or pandas' NA or NaT."""
    return value is None or type(value).__name__ == "NAType" or bool(value != value)


class Nodes:
    """The ids of the library's nodes, in its order."""

    #: Whether the caller's graph lists them in another order, so that rows without ids could follow either.
    reordered = False

    def __init__(self, native: _core.Names, ids: Array | None = None, known: Iterable["Nodes | Array"] = ()) -> None:
        """Without `ids`, each name stands for the one of the `known` ids that is written so, or else for itself."""
        self.native = native
        if ids is not None:
            self.ids = ids
            return
        texts = native.texts()
        sides = native.sides()
        items: list[Any] = list(texts)
        for side in np.unique(sides) if len(sides) > 0 else [None]:
            own = range(len(texts)) if side is None else np.flatnonzero(sides == side).tolist()
            given = {str(each): each for some in known for each in _on_side(some, side)}
            for k, usual in zip(own, from_texts([texts[k] for k in own]), strict=True):
                items[k] = given.get(texts[k], usual)
        self.ids = as_array(items)

    @staticmethod
    def of(ids: Array) -> "Nodes":
        return Nodes(_core.Names(ids.tolist(), 0, []), ids)

    @cached_property
    def _positions(self) -> dict[Hashable, int]:
        positions: dict[Hashable, int] = {}
        for k, each in enumerate(self.ids.tolist()):
            positions[each] = -1 if each in positions else k
        return positions

    def find(self, ids: Iterable[Any], side: int | None = None) -> list[int]:
        """`side` settles an id that is on both sides of a bipartite graph."""
        if isinstance(ids, str):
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

    def at(self, positions: Array) -> Array:
        return narrowed(self.ids[positions])


def _on_side(known: "Nodes | Array", side: int | None) -> list[Any]:
    if not isinstance(known, Nodes):
        return list(known.tolist())
    sides = known.native.sides()
    return list((known.ids if side is None or len(sides) == 0 else known.ids[sides == side]).tolist())

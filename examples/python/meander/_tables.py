"""Data frames, Arrow tables and lists as the library's table. No other package is imported to recognise its objects."""

import datetime
import logging
import os
import sys
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from . import _core
from ._errors import FileError, InvalidInput, TableError
from ._ids import Array, is_integer, is_missing

Path = str | os.PathLike[str]
Type = _core.ColumnType
EXACT_BITS = 53
LISTS = (list, set, np.ndarray)


class _ToStandardError(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if sys.stderr is not None:
            print(f"meander: {record.getMessage()}", file=sys.stderr)


#: Says what was read, and what a task left out.
log = logging.getLogger("meander")
log.setLevel(log.level or logging.INFO)
log.addHandler(_ToStandardError())
log.propagate = False


def is_path(given: Any) -> bool:
    return isinstance(given, str | os.PathLike)


def is_pandas(given: Any) -> bool:
    return hasattr(given, "iloc")


def is_frame(given: Any) -> bool:
    """A pandas data frame, or a table that speaks Arrow."""
    return hasattr(given, "columns" if is_pandas(given) else "__arrow_c_stream__") and not is_column(given)


def is_column(given: Any) -> bool:
    """One column of a frame, which Arrow would hand over like a table."""
    return hasattr(given, "to_numpy") and not hasattr(given, "columns") and not hasattr(given, "schema")


def numbers(given: Any) -> Array:
    """An array, from a tensor too."""
    return np.asarray(given.detach().cpu() if hasattr(given, "detach") else given)


def objects(items: Iterable[Any]) -> Array:
    """Each item as it is, even a tuple."""
    return np.fromiter(items, dtype=object)


def seconds(times: Array) -> Array:
    return np.asarray((times - np.zeros((), times.dtype)) / np.timedelta64(1, "s"))


def cell_text(value: Any) -> str:
    """One missing value turns a column of integers into floats."""
    if isinstance(value, float | np.floating) and float(value).is_integer() and abs(value) < 2**EXACT_BITS:
        return str(int(value))
    return value.isoformat() if isinstance(value, datetime.date) else str(value)


def tags(name: str, cell: Any) -> Any:
    """A list as "a|b|c"."""
    if not isinstance(cell, LISTS) and isinstance(cell, Hashable):
        return cell
    if not isinstance(cell, LISTS) or not all(isinstance(each, str) or is_integer(each) for each in cell):
        raise InvalidInput(f"a cell of the column {name!r} holds several values; give each a column of its own")
    return "|".join(sorted(map(str, cell)))


def factorized(values: Any) -> tuple[Array, list[Any]]:
    """The position of each value among the distinct ones, -1 if it is missing, and those."""
    if hasattr(values, "factorize"):
        codes, distinct = values.factorize()
        return codes.astype(np.int32), distinct.tolist()
    items = values.tolist()
    found = [each for each in dict.fromkeys(items) if not is_missing(each)]
    position = {each: k for k, each in enumerate(found)}
    return np.fromiter((position.get(each, -1) for each in items), np.int32, len(items)), found


class Frame:
    """The library's table, and those of the caller's values that it knows only by their spelling, such as tuples."""

    def __init__(self, columns: Iterable[tuple[str, Any]]) -> None:
        self.known: list[Any] = []
        self._columns = _core.Columns()
        for name, values in columns:
            self._add(name, values)
        self.native = self._columns.finish()

    def _add(self, name: str, values: Any) -> None:
        kind, plain = values.dtype.kind, isinstance(values.dtype, np.dtype)
        if kind == "i" or (kind == "u" and (len(values) == 0 or values.max() < 2**63)):
            blanks = np.empty(0, bool) if plain else np.asarray(values.isna())
            whole = np.ascontiguousarray(values if plain else values.fillna(0), np.int64)
            self._columns.add_integers(name, whole, blanks)
        elif kind in "fb":
            bits = np.finfo(f"f{values.dtype.itemsize}").nmant + 1 if kind == "f" and plain else EXACT_BITS
            real = np.ascontiguousarray(values if plain else values.to_numpy(np.float64, na_value=np.nan), np.float64)
            self._columns.add_numbers(name, real, Type.number if kind == "f" else Type.truth, min(bits, EXACT_BITS))
        elif kind in "Mm":
            times = seconds(np.asarray(values) if plain else values.to_numpy(f"{kind}8[us]"))
            self._columns.add_numbers(name, times, Type.time if kind == "M" else Type.number, EXACT_BITS)
        else:
            self._add_objects(name, values)

    def _add_objects(self, name: str, values: Any) -> None:
        are_lists = False
        try:
            codes, distinct = factorized(values)
        except (TypeError, NotImplementedError):
            are_lists = True
            codes, distinct = factorized(objects(tags(name, cell) for cell in values))
        kind = Type.category if values.dtype.name == "category" else Type.text
        others = [each for each in distinct if not isinstance(each, str)]
        if kind == Type.text and others and len(others) == len(distinct):
            if all(is_integer(each) and abs(each) < 2**63 for each in others):
                blanks = codes < 0 if codes.min() < 0 else np.empty(0, bool)
                self._columns.add_integers(name, np.array(others, np.int64)[codes], blanks)
                return
            if all(isinstance(each, float) or (is_integer(each) and abs(each) < 2**EXACT_BITS) for each in others):
                self._add(name, np.array([*others, np.nan])[codes])
                return
        texts = list(map(cell_text, distinct)) if others else distinct
        if others and len(set(texts)) < len(texts):
            raise InvalidInput(f"the column {name!r} has values that differ only in their type, as 1 and '1' do")
        self.known += [each for each in others if not is_integer(each) and not isinstance(each, float)]
        has_integers = any(is_integer(each) or isinstance(each, float) for each in others)
        self._columns.add_texts(name, codes, texts, kind, has_integers, are_lists)


def columns_of(frame: Any, with_index: bool) -> list[tuple[str, Any]]:
    """Of a pandas data frame. Its index is among them if that is asked for or has a name."""
    index = frame.index
    levels = [("" if name is None else str(name), index.get_level_values(k)) for k, name in enumerate(index.names)]
    if with_index and index.nlevels > 1 and not any(index.names):
        levels = [("", index.to_flat_index())]
    if not with_index and frame.shape[1] > 1:
        levels = [(name, values) for name, values in levels if name]
    levels = [(name, values) for name, values in levels if name not in frame.columns or not _repeats(frame, name)]
    named = bool(levels) or any(isinstance(name, str) for name in frame.columns)
    return levels + [(str(name) if named else "", frame.iloc[:, k]) for k, name in enumerate(frame.columns)]


def _repeats(frame: Any, name: str) -> bool:
    """Whether an index only repeats the column of its name."""
    return name in frame.index.names and np.array_equal(frame.index.get_level_values(name), frame[name])


def columns_of_rows(rows: Any) -> tuple[list[str], list[Array]]:
    """Of an array, or of any rows of one length. They have names if the rows are dictionaries or named tuples."""
    if isinstance(rows, np.ndarray) and rows.ndim == 2:
        return [], list(rows.T)
    if hasattr(rows, "collect"):
        raise InvalidInput("the frame is lazy; collect it first")
    listed: list[Any] = list(rows)
    if not listed:
        return [], []
    first = listed[0]
    if all(isinstance(row, Mapping) for row in listed):
        keys = list(dict.fromkeys(key for row in listed for key in row))
        return list(map(str, keys)), [objects(row.get(key) for row in listed) for key in keys]
    if any(
        not isinstance(row, Sequence | np.ndarray) or isinstance(row, str) or len(row) != len(first) for row in listed
    ):
        raise InvalidInput("each row must be a tuple or a list, and all of one length")
    names = ["" if name == "Index" else name for name in getattr(first, "_fields", ())]
    return names, [objects(row[k] for row in listed) for k in range(len(first))]


@contextmanager
def opened(given: Any, with_index: bool = False) -> Iterator[tuple[Any, list[Any]]]:
    """A path or a table for a native reader, and the values that `Frame.known` lists."""
    if is_path(given):
        yield given, []
        return
    try:
        if is_pandas(given):
            given = Frame(columns_of(given, with_index))
        yield (given.native, given.known) if isinstance(given, Frame) else (_arrow(given), [])
    except FileError as error:
        raise TableError(str(error)) from None


def _arrow(given: Any) -> _core.Frame:
    return _core.frame_of_arrow(given.__arrow_c_stream__())

"""What tasks return: tables, models and pictures."""

import pathlib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from . import _core
from ._errors import FileError, InvalidInput
from ._graph import Graph
from ._ids import Array, Nodes, as_array
from ._tables import Path


@dataclass(frozen=True)
class Picture:
    """An SVG drawing. It shows itself in a notebook."""

    svg: str = field(repr=False)

    def save(self, path: Path) -> None:
        _core.write_file(path, self.svg.encode())

    def _repr_svg_(self) -> str:
        return self.svg


@dataclass(frozen=True)
class Model:
    """A trained model, to pass to its task as `model`. Its file is the same as the command's."""

    data: bytes = field(repr=False)

    def save(self, path: Path) -> None:
        """Writes a safetensors file. An earlier file stays whole if that fails."""
        _core.write_file(path, self.data)


def load_model(path: Path) -> Model:
    """Reads a model that Python, the command or C++ has saved."""
    try:
        return Model(pathlib.Path(path).read_bytes())
    except OSError as error:
        raise FileError(f"cannot read {path}: {error.strerror}") from error


def model_data(model: Model | Path) -> bytes:
    return (model if isinstance(model, Model) else load_model(model)).data


def optional_data(model: Model | Path | None) -> bytes | None:
    return None if model is None else model_data(model)


class Table:
    """Columns of one length, as NumPy arrays. Each is an attribute and an item: `table.score` or `table["score"]`."""

    def __init__(self, columns: dict[str, Array]) -> None:
        self.columns = columns

    def to_frame(self) -> Any:
        """The same as a pandas data frame."""
        import pandas

        return pandas.DataFrame(self.columns, copy=False)

    def __getitem__(self, name: str) -> Array:
        return self.columns[name]

    def __getattr__(self, name: str) -> Array:
        if name not in vars(self).get("columns", {}):
            raise AttributeError(f"there is no column or attribute {name!r}")
        return self.columns[name]

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    def __repr__(self) -> str:
        shown = 10
        cells = [
            [name, *(f"{x:.4g}" if isinstance(x, float) else str(x) for x in values[:shown].tolist())]
            for name, values in self.columns.items()
        ]
        padded = [[cell.ljust(max(map(len, column))) for cell in column] for column in cells]
        lines = ["  ".join(row).rstrip() for row in zip(*padded, strict=True)]
        return "\n".join(lines + [f"... {len(self)} rows"] * (len(self) > shown))


def pair_table(rows: Array, nodes: Nodes, source: str | None, target: str, score: str) -> Table:
    """From the library's scored pairs. Without a name for the sources, they are left out."""
    sources = {} if source is None else {source: nodes.at(rows[:, 0])}
    return Table({**sources, target: nodes.at(rows[:, 1]), score: rows.view(np.float32)[:, 2]})


class NodeTable(Table):
    """A task's result, with a row for each node. The first column is `node`."""

    def __init__(self, graph: Graph, native: _core.Table, rest: dict[str, Any]) -> None:
        rows = native.nodes()
        columns = {
            name: as_array(values) if isinstance(values, list) else values for name, values in native.columns().items()
        }
        super().__init__({"node": graph.names if rows is None else graph.nodes.at(rows), **columns})
        self.graph = graph
        #: What the task chose for itself. Passing these as options repeats the run.
        self.choices: dict[str, Any] = rest["choices"]
        #: What it learned, where that can be applied to other data.
        self.model = Model(rest["model"]) if "model" in rest else None
        self._native = native
        self._draw: Callable[[], str] | None = rest.get("draw")

    def __getstate__(self) -> dict[str, Any]:
        """The picture is drawn now, since what it is drawn from stays in the library."""
        return {**vars(self), "_draw": self._draw and partial(str, self._draw())}

    def save(self, path: Path) -> None:
        """Writes .tsv or .csv; or .graphml or .gexf, which hold the graph with these columns on its nodes."""
        self._native.write(path, self.graph.native)

    def plot(self) -> Picture:
        """The picture that the command's --plot draws."""
        if self._draw is None:
            raise InvalidInput("this result has no picture")
        return Picture(self._draw())

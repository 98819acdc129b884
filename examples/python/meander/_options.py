"""The keywords of each task, which come from the options that the C++ library declares."""

import inspect
import textwrap
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeVar

from . import _core

Function = TypeVar("Function", bound=Callable[..., Any])


class Option(NamedTuple):
    name: str
    type: str
    values: list[str]
    default: Any
    range: str
    help: str

    @property
    def annotation(self) -> str:
        values = ", ".join(f'"{value}"' for value in self.values)
        return f"Literal[{values}] | None" if values else f"{self.type} | None"

    @property
    def description(self) -> str:
        facts = [", ".join(self.values), self.range, "" if self.default in (None, "") else f"default {self.default}"]
        known = "; ".join(filter(None, facts))
        return f"{self.name}: {self.help}" + (f" [{known}]" if known else "")


DECLARED = {group: [Option(*row) for row in rows] for group, rows in _core.declared().items()}


def takes(group: str) -> Callable[[Function], Function]:
    """Lists a group's options in a function's signature and docstring, for help() and for completion."""

    def documented(function: Function) -> Function:
        signature = inspect.signature(function)
        *own, rest = signature.parameters.values()
        added = [
            inspect.Parameter(option.name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=option.annotation)
            for option in DECLARED[group]
            if option.name not in signature.parameters
        ]
        vars(function)["__signature__"] = signature.replace(parameters=[*own, *added, rest])
        lines = (textwrap.fill(option.description, 116, subsequent_indent="    ") for option in DECLARED[group])
        function.__doc__ = "\n".join([inspect.cleandoc(function.__doc__ or ""), "", *lines])
        return function

    return documented


def untyped(keywords: Mapping[str, object]) -> dict[str, Any]:
    """A copy, from which each step takes what it needs."""
    return dict(keywords)

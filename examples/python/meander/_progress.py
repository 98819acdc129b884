"""The progress line of long tasks."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


@contextmanager
def shown(options: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Gives the options with a callback for `progress`, unless that is one already or is False.

    By default, a task shows a line after its first second, in a terminal or a notebook.
    """
    wanted = options.get("progress")
    if wanted is None:
        wanted = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    if callable(wanted) or not wanted:
        yield {**options, "progress": wanted or None}
        return
    started = time.monotonic()
    width = 0

    def draw(stage: str, fraction: float) -> None:
        nonlocal width
        if time.monotonic() - started > 1:
            line = f"[{'#' * int(30 * fraction):.<30}] {fraction:.0%} {stage}".ljust(width)
            width = len(line)
            print("\r" + line, end="", file=sys.stderr, flush=True)

    try:
        yield {**options, "progress": draw}
    finally:
        if width > 0:
            print("\r" + " " * width, end="\r", file=sys.stderr, flush=True)

"""Prints meander/_keywords.pyi from the installed module. Run it after changing an option; a test compares the two."""

from meander._options import DECLARED

#: The groups whose tasks take a graph, and so the keywords that say how to read it.
READS_GRAPH = {"Embed", "Link", "Sign", "Recommender", "Community", "Polarization", "Classify", "Anomaly"}
READS_LABELS = {"Embed", "Classify", "Anomaly"}
#: Named in the signatures themselves.
POSITIONAL = {"Rank": "top", "Recommend": "top"}

OPENING = """# Written by tools/write_stubs.py from the library's declarations.
from collections.abc import Callable, Iterable
from typing import Any, Literal, TypedDict

class _Progress(TypedDict, total=False):
    progress: Callable[[str, float], bool | None] | bool | None

class _Labels(TypedDict, total=False):
    missing: Any
    label_column: str | None

class _Graph(TypedDict, total=False):
    directed: bool | None
    text: bool | None
    node_types: Any

class _NodeTables(TypedDict, total=False):
    id_column: str | None
    side: str | None
"""


def stubs() -> str:
    classes = [OPENING]
    for group, options in DECLARED.items():
        bases = ["_Graph"] if group == "Read" else ["ReadKeywords"] * (group in READS_GRAPH) + ["_Progress"]
        bases += ["_Labels"] * (group in READS_LABELS) + ["_NodeTables"] * (group in {*READS_LABELS, "Link"})
        fields = [
            f"    {option.name}: {'Any' if option.name.endswith('_column') else option.annotation}\n"
            for option in options
            if option.name != POSITIONAL.get(group)
        ]
        classes.append(f"class {group}Keywords({', '.join(bases)}, total=False):\n{''.join(fields)}")
    return "\n".join(classes)


if __name__ == "__main__":
    print(stubs(), end="")

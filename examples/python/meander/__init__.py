"""Learning on graphs with random walks.

Every task takes a graph in any form that `Graph` does, with its options, such as `directed=True`. Each also takes
`seed`, `threads`, and `progress`: False, or a function of a stage and a fraction, which may return False to cancel.
An option that is left out or None has the C++ library's default.
"""

from importlib.metadata import version

from ._embedding import Embedding, NeighborIndex, embed, extend, nearest_neighbors, read_embedding
from ._errors import Cancelled, Error, FileError, InvalidInput, TableError, TooLarge
from ._graph import Graph, generate, meta_path_graph
from ._links import LinkPredictor, Recommender, link_predictor, predict_signs, train_links, train_recommender
from ._nodes import Anomalies, Classification, Communities, Polarization, anomalies, classify, communities, polarization
from ._results import Model, NodeTable, Picture, Table, load_model
from ._sets import (
    Explanation,
    GraphClassification,
    LabelledGraph,
    classify_graphs,
    explain,
    read_tu,
    recourse,
    substructures,
)

__version__ = version("meander")
__all__ = [
    "Anomalies",
    "Cancelled",
    "Classification",
    "Communities",
    "Embedding",
    "Error",
    "Explanation",
    "FileError",
    "Graph",
    "GraphClassification",
    "InvalidInput",
    "LabelledGraph",
    "LinkPredictor",
    "Model",
    "NeighborIndex",
    "NodeTable",
    "Picture",
    "Polarization",
    "Recommender",
    "Table",
    "TableError",
    "TooLarge",
    "anomalies",
    "classify",
    "classify_graphs",
    "communities",
    "embed",
    "explain",
    "extend",
    "generate",
    "link_predictor",
    "load_model",
    "meta_path_graph",
    "nearest_neighbors",
    "polarization",
    "predict_signs",
    "read_embedding",
    "read_tu",
    "recourse",
    "substructures",
    "train_links",
    "train_recommender",
]

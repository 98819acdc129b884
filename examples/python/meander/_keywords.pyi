# Written by tools/write_stubs.py from the library's declarations.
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

class ReadKeywords(_Graph, total=False):
    format: Literal["edgelist", "mtx", "adjlist", "sif", "metis", "dimacs", "pajek", "gml", "graphml", "gexf"] | None
    bipartite: bool | None
    source_column: Any
    target_column: Any
    weight_column: Any
    unweighted: bool | None
    type_column: Any
    timestamp_column: Any
    timestamps: bool | None
    triples: bool | None
    literal_ids: bool | None
    delimiter: str | None
    header: bool | None
    comments: bool | None
    threads: int | None

class TextKeywords(_Progress, total=False):
    window: int | None
    least_count: int | None
    threads: int | None

class MetaPathKeywords(_Progress, total=False):
    fanout: int | None
    seed: int | None
    threads: int | None

class GenerateKeywords(_Progress, total=False):
    nodes: int | None
    edges: int | None
    blocks: int | None
    mixing: float | None
    skew: float | None
    noise: float | None
    seed: int | None
    threads: int | None

class EmbedKeywords(ReadKeywords, _Progress, _Labels, _NodeTables, total=False):
    dimensions: int | None
    steps: int | None
    preset: Literal["deepwalk", "line", "netmf", "node2vec"] | None
    algorithm: Literal["multiscale", "factorization", "sampling"] | None
    similarity: Literal["autocovariance", "pmi", "pole"] | None
    time: float | None
    choose_time: bool | None
    average: bool | None
    continuous: bool | None
    p: float | None
    q: float | None
    floor: Literal["smallest", "zero"] | None
    negatives: int | None
    pairs: int | None
    memory: float | None
    sketch: bool | None
    taper: bool | None
    by_magnitude: bool | None
    seed: int | None
    threads: int | None

class NeighborKeywords(_Progress, total=False):
    top: int | None
    exact: bool | None
    recall: float | None
    seed: int | None
    threads: int | None

class LinkKeywords(ReadKeywords, _Progress, _NodeTables, total=False):
    method: Literal["multiscale", "gelato", "autocovariance", "common-neighbors", "adamic-adar", "resource-allocation", "cosine", "pole"] | None
    time: float | None
    dimensions: int | None
    exact: bool | None
    pole_scores: Literal["learned", "similarity", "existence"] | None
    eta: float | None
    alpha: float | None
    beta: float | None
    self_loops: bool | None
    variant: Literal["full", "cos+ac", "mlp", "mlp+ac", "mlp+cos+ac"] | None
    epochs: int | None
    patience: int | None
    learning_rate: float | None
    rows: int | None
    most_edges: int | None
    seed: int | None
    threads: int | None

class RankKeywords(_Progress, total=False):
    per_node: bool | None
    threads: int | None

class SignKeywords(ReadKeywords, _Progress, total=False):
    directions: bool | None
    seed: int | None
    threads: int | None

class RecommenderKeywords(ReadKeywords, _Progress, total=False):
    dimensions: int | None
    rerank: bool | None
    seed: int | None
    threads: int | None

class RecommendKeywords(_Progress, total=False):
    threads: int | None

class CommunityKeywords(ReadKeywords, _Progress, total=False):
    scales: Literal["exact", "local", "none"] | None
    thorough: bool | None
    batched: bool | None
    time: float | None
    scan: bool | None
    linearized: bool | None
    seed: int | None
    threads: int | None

class PolarizationKeywords(ReadKeywords, _Progress, total=False):
    time: float | None
    sample: int | None
    seed: int | None
    threads: int | None

class ClassifyKeywords(ReadKeywords, _Progress, _Labels, _NodeTables, total=False):
    diffusion: Literal["linear", "mlp", "pagerank", "heat", "gcn"] | None
    hops: int | None
    channels: int | None
    epochs: int | None
    patience: int | None
    learning_rate: float | None
    dropout: float | None
    weight_decay: float | None
    precompute: bool | None
    refit: bool | None
    weigh: bool | None
    trees: bool | None
    seed: int | None
    threads: int | None

class AnomalyKeywords(ReadKeywords, _Progress, _Labels, _NodeTables, total=False):
    order: int | None
    project: bool | None
    width: int | None
    epochs: int | None
    patience: int | None
    learning_rate: float | None
    trees: bool | None
    seed: int | None
    threads: int | None

class ClassifyGraphsKeywords(_Progress, total=False):
    folds: int | None
    c: float | None
    seed: int | None
    threads: int | None

class ExplainKeywords(_Progress, total=False):
    desired: int | None
    valence: bool | None
    published: bool | None
    examples: bool | None
    size: int | None
    budget: float | None
    rounds: int | None
    steps: int | None
    teleport: float | None
    alpha: float | None
    reinforcement: bool | None
    importance: bool | None
    dynamic_teleport: bool | None
    seed: int | None
    threads: int | None

"""Estimators for scikit-learn. Each holds a graph, and its samples are nodes: X is one column of their ids.

So a split of the samples hides labels and never edges, as is usual in semi-supervised learning on a graph. `options`
is a dictionary of any further keywords for the task.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from ._embedding import embed
from ._errors import InvalidInput
from ._ids import Array
from ._nodes import classify

__all__ = ["NodeClassifier", "NodeEmbedding"]


def _ids(X: Any) -> list[Any]:
    if isinstance(X, list) and all(isinstance(each, tuple) and len(each) > 1 for each in X):
        return X
    column = np.asarray(X, dtype=object)
    if column.size != len(column):
        raise InvalidInput(f"X must be one column of the nodes' ids, not of the shape {column.shape}")
    return list(column.ravel())


class NodeEmbedding(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turns nodes into their vectors. It never sees the labels."""

    def __init__(
        self,
        graph: Any = None,
        *,
        dimensions: int | None = None,
        seed: int | None = None,
        threads: int | None = None,
        options: dict[str, Any] | None = None,
    ) -> None:
        self.graph = graph
        self.dimensions = dimensions
        self.seed = seed
        self.threads = threads
        self.options = options

    def fit(self, X: Any = None, y: Any = None) -> NodeEmbedding:
        options = self.options or {}
        self.embedding_ = embed(self.graph, dimensions=self.dimensions, seed=self.seed, threads=self.threads, **options)
        return self

    def transform(self, X: Any) -> Array:
        check_is_fitted(self)
        return self.embedding_.of(_ids(X))

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        check_is_fitted(self)
        return np.array([f"embedding{j}" for j in range(self.embedding_.vectors.shape[1])], dtype=object)


class NodeClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """`meander.classify`, trained on the labels of the nodes that it is fitted to."""

    def __init__(
        self,
        graph: Any = None,
        features: Any = None,
        *,
        seed: int | None = None,
        threads: int | None = None,
        options: dict[str, Any] | None = None,
    ) -> None:
        self.graph = graph
        self.features = features
        self.seed = seed
        self.threads = threads
        self.options = options

    def fit(self, X: Any, y: Any) -> NodeClassifier:
        self.classes_, codes = np.unique(y, return_inverse=True)
        labels = dict(zip(_ids(X), codes.ravel().tolist(), strict=True))
        options = self.options or {}
        self.result_ = classify(self.graph, self.features, labels, seed=self.seed, threads=self.threads, **options)
        return self

    def predict_proba(self, X: Any) -> Array:
        check_is_fitted(self)
        rows = self.result_.graph.nodes.find(_ids(X))
        return self.result_.probabilities[rows][:, np.argsort(self.result_.classes)]

    def predict(self, X: Any) -> Array:
        return np.asarray(self.classes_[self.predict_proba(X).argmax(axis=1)])

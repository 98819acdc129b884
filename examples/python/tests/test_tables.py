"""Data as people hold it gives the right answer or an error, and every object can be pickled."""

import collections
import copy
import pickle
import types

import meander
import networkx as nx
import numpy as np
import pandas as pd
import polars
import pyarrow
import pytest
from meander.sklearn import NodeClassifier, NodeEmbedding
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline

GRAPH, GROUPS = meander.generate("blocks", nodes=300, blocks=3)
EDGES = pd.DataFrame(dict(zip(("source", "target"), GRAPH.edges(), strict=False)))


def log(seed):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "source": [f"u{k}" for k in random.integers(20, size=150)],
            "target": [f"v{k}" for k in random.integers(20, size=150)],
            "weight": random.integers(1, 9, 150) / 2,
            "type": random.choice(["call", "text"], 150),
            "timestamp": pd.to_datetime(1_600_000_000 + random.integers(10**6, size=150), unit="s"),
        }
    )
    return frame[random.permutation(frame.columns)]


def rows(graph):
    return sorted(
        zip(*(graph.records()[name] for name in ("source", "target", "weight", "type", "timestamp")), strict=True)
    )


@pytest.mark.parametrize("seed", range(3))
def test_every_form_of_a_log_keeps_its_rows(seed, tmp_path, capsys):
    frame = log(seed)
    frame.to_csv(tmp_path / "log.csv")
    seconds = [each.timestamp() for each in frame.timestamp]
    expected = sorted(zip(frame.source, frame.target, frame.weight, frame.type, seconds, strict=True))
    multigraph = nx.from_pandas_edgelist(frame, edge_attr=True, create_using=nx.MultiDiGraph)
    arrow = pyarrow.Table.from_pandas(frame)
    categories = frame.astype({"source": "category", "type": "category"})
    for given in (frame, categories, tmp_path / "log.csv", arrow, polars.from_arrow(arrow), multigraph):
        graph = meander.Graph(given, directed=True)
        assert rows(graph) == rows(pickle.loads(pickle.dumps(graph))) == expected
    meander.embed(frame, dimensions=4)
    said = capsys.readouterr().err
    assert "read 40 nodes" in said
    assert "leaves out the edge types and timestamps" in said


def test_hetero_data_keeps_its_types_and_features():
    class Hetero(dict):
        node_types = ("user", "item")
        edge_types = (("user", "buys", "item"),)

    index = np.array([np.arange(12), np.arange(12) % 3])
    store = types.SimpleNamespace
    data = Hetero(
        {"user": store(num_nodes=12), "item": store(num_nodes=4), Hetero.edge_types[0]: store(edge_index=index)}
    )
    graph = meander.Graph(data)
    assert collections.Counter(graph.node_types) == {"user": 12, "item": 4}
    assert graph.records()["target"][4] == "item:1"
    amounts = np.where(np.arange(12) == 10, 900, 10 + np.arange(12) % 4)
    found = meander.anomalies(data, {"user": amounts, "item": np.ones((4, 2))}, directed=False)
    assert found.node[found.score.argmax()] == "user:10"


@pytest.mark.parametrize("seed", range(3))
def test_features_follow_their_ids_wherever_those_are(seed):
    random = np.random.default_rng(seed)
    features = pd.DataFrame({"account": GRAPH.names, "age": random.normal(size=300), "sum": random.normal(size=300)})
    expected = meander.anomalies(EDGES, features.set_index("account")).score
    shuffled = features.sample(frac=1, random_state=seed)[["age", "account", "sum"]].reset_index(drop=True)
    ordered = shuffled.sort_values("age")
    for given in (shuffled, ordered, pyarrow.Table.from_pandas(ordered)):
        assert np.array_equal(meander.anomalies(EDGES, given).score, expected)


def test_rows_keep_their_names():
    for given in (EDGES[["target", "source"]].itertuples(), EDGES[["target", "source"]].to_dict("records")):
        assert np.array_equal(meander.Graph(given, directed=True).edges(), GRAPH.edges())


def test_hidden_labels_stay_hidden():
    hidden = np.arange(300) % 5 > 0
    expected = meander.classify(GRAPH, None, np.where(hidden, np.nan, GROUPS))
    nulls = pyarrow.array(GROUPS, mask=hidden)
    for given in (np.ma.array(GROUPS, mask=hidden), nulls, polars.Series(nulls)):
        found = meander.classify(GRAPH, None, given)
        assert np.array_equal(found.probabilities, expected.probabilities)
        assert found.label.dtype.kind == "i"


def test_doubts_are_refused():
    named = EDGES.map("n{}".format)
    vectors = pd.DataFrame({"id": GRAPH.names, "vector": list(np.random.default_rng(0).normal(size=(300, 2)))})
    for call in (
        lambda: meander.anomalies(named, np.ones((300, 2))),
        lambda: meander.classify(named, None, GROUPS),
        lambda: meander.classify(EDGES, None, np.linspace(0, 1, 300)),
        lambda: meander.classify(EDGES, None, {"x": 0, "y": 1}),
        lambda: meander.Graph(EDGES.set_axis(["p", "q"], axis=1).assign(r=EDGES.source, s=EDGES.target)),
        lambda: meander.Graph(EDGES.where(EDGES != 7)),
        lambda: meander.Graph(EDGES + 1e17),
        lambda: meander.Graph({"a": ["b", "c"]}),
        lambda: meander.Graph(EDGES.groupby("source").target.apply(list).reset_index()),
        lambda: meander.Graph(polars.from_pandas(EDGES).group_by("source").agg("target")),
        lambda: meander.Graph(list(nx.MultiGraph([(1, 2), (1, 2), (2, 3)]).edges)),
        lambda: meander.Graph(nx.to_pandas_adjacency(nx.path_graph(3))),
        lambda: meander.Graph(nx.Graph([(1.5, np.nan)])),
        lambda: meander.anomalies(EDGES, vectors),
        lambda: meander.anomalies(EDGES, pyarrow.Table.from_pandas(vectors)),
        lambda: meander.classify(EDGES, None, list(enumerate(GROUPS))),
    ):
        with pytest.raises(meander.InvalidInput):
            call()


@pytest.mark.parametrize("ending", ["npy", "tsv", "csv", "emb"])
@pytest.mark.parametrize("kind", [int, str])
def test_saved_ids_keep_their_type(ending, kind, tmp_path):
    embedding = meander.embed(EDGES.astype(kind), dimensions=4)
    embedding.save(tmp_path / f"vectors.{ending}")
    wanted = [kind(7), kind(3)]
    assert np.array_equal(meander.read_embedding(tmp_path / f"vectors.{ending}").of(wanted), embedding.of(wanted))


@pytest.mark.parametrize("twin", [copy.copy, copy.deepcopy, lambda each: pickle.loads(pickle.dumps(each))])
def test_copies_give_the_same_answers(twin, tmp_path):
    features = np.random.default_rng(0).normal(size=(300, 2))
    corpus = meander.Graph(["red fish", "blue fish", "red car", "blue car"] * 3, text=True)
    for original, answer in (
        (meander.link_predictor(GRAPH, features), lambda each: each.top(5).score),
        (meander.NeighborIndex(meander.embed(GRAPH, dimensions=8)), lambda each: each.neighbors([1]).neighbor),
        (meander.train_recommender(EDGES.astype(str)), lambda each: each.top(1).item),
        (meander.communities(GRAPH), lambda each: each.plot().svg),
        (
            meander.anomalies(GRAPH, features),
            lambda each: each.save(tmp_path / "a.csv") or (tmp_path / "a.csv").read_text(),
        ),
        (corpus, lambda each: meander.classify(each, None, {0: "a", 1: "b"}).probabilities),
    ):
        assert np.array_equal(answer(twin(original)), answer(original))


def test_estimators_pass_through_model_selection():
    pipeline = make_pipeline(NodeEmbedding(GRAPH), LogisticRegression())
    search = GridSearchCV(pipeline, {"nodeembedding__dimensions": [4, 8]}, cv=2, n_jobs=2)
    assert search.fit(GRAPH.names[:, None], GROUPS).best_score_ > 0.9
    assert cross_val_score(NodeClassifier(EDGES), GRAPH.names, np.array(list("cab"))[GROUPS], cv=2).min() > 0.9

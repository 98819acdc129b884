"""The command and the module give the same answer to every task."""

import json
import os
import subprocess

import meander
import numpy as np
import pandas as pd
import pytest

pytestmark = pytest.mark.skipif("MEANDER_COMMAND" not in os.environ, reason="needs the path of the command")


def command(line):
    subprocess.run([os.environ["MEANDER_COMMAND"], *line.split(), "--quiet"], check=True)


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    random = np.random.default_rng(0)
    graph, blocks = meander.generate("blocks", nodes=150, edges=900, blocks=3)
    edges = pd.DataFrame(dict(zip(["source", "target"], graph.edges(), strict=False)))
    edges.to_csv("edges.csv", index=False)
    edges.set_axis(["user", "item"], axis=1).to_csv("ratings.csv", index=False)
    edges.set_axis(["paper", "author"], axis=1).assign(author=lambda e: "a" + e.author.astype(str)).to_csv(
        "wrote.csv", index=False
    )
    edges.assign(weight=np.where(blocks[edges.source] == blocks[edges.target], 1, -1)).to_csv("signed.csv", index=False)
    edges.head(20).to_csv("pairs.csv", index=False)
    features = pd.DataFrame(random.normal(size=(150, 3)) + np.eye(3)[blocks], columns=list("abc"))
    features.to_csv("features.csv", index_label="node")
    pd.Series(blocks[:90], name="label").to_csv("labels.csv", index_label="node")
    pd.Series(blocks[:90] == 0, name="label").astype(int).to_csv("frauds.csv", index_label="node")
    words = [" ".join(f"w{10 * block + word}" for word in random.integers(0, 14, 9)) for block in blocks]
    (tmp_path / "corpus.txt").write_text("\n".join(words))
    (tmp_path / "set").mkdir()
    paths = [(5 * g + k + 1, 5 * g + k + 2) for g in range(20) for k in range(4)]
    np.savetxt("set/set_A.txt", paths + [pair[::-1] for pair in paths], fmt="%d", delimiter=", ")
    np.savetxt("set/set_graph_indicator.txt", np.repeat(np.arange(1, 21), 5), fmt="%d")
    np.savetxt("set/set_node_labels.txt", [(k == 0) * (g % 2) + k % 2 * 2 for g in range(20) for k in range(5)], "%d")
    np.savetxt("set/set_graph_labels.txt", np.arange(20) % 2, fmt="%d")


def neighbors():
    command("embed edges.csv --dim 8 -o vectors.npy")
    return meander.nearest_neighbors(meander.read_embedding("vectors.npy"), top=3)


def from_model():
    meander.train_links("edges.csv").save("model.safetensors")
    return meander.link_predictor("edges.csv", model="model.safetensors").top(20)


EMBEDDINGS = {
    "edges.csv": lambda: meander.embed("edges.csv"),
    "edges.csv --directed": lambda: meander.embed("edges.csv", directed=True),
    "signed.csv --dim 6": lambda: meander.embed("signed.csv", dimensions=6),
    "edges.csv --preset netmf --dim 4": lambda: meander.embed("edges.csv", preset="netmf", dimensions=4),
    "corpus.txt --text --window 3": lambda: meander.embed(meander.Graph("corpus.txt", text=True, window=3)),
    "wrote.csv --meta-path": lambda: meander.embed(meander.meta_path_graph(["wrote.csv"])),
}

TABLES = {
    "neighbors vectors.npy --top 3": neighbors,
    "predict edges.csv --top 20": lambda: meander.link_predictor("edges.csv").top(20),
    "predict edges.csv --top 20 --model model.safetensors": from_model,
    "predict edges.csv --features features.csv --top 2 --per-node": lambda: meander.link_predictor(
        "edges.csv", "features.csv"
    ).top(2, per_node=True),
    "predict signed.csv --negative": lambda: meander.link_predictor("signed.csv").conflicts.top(),
    "recommend ratings.csv --top 3": lambda: meander.train_recommender("ratings.csv").top(3),
    "communities edges.csv": lambda: meander.communities("edges.csv"),
    "communities signed.csv": lambda: meander.communities("signed.csv"),
    "communities edges.csv --scan": lambda: meander.communities("edges.csv", scan=True),
    "polarization signed.csv --time 2": lambda: meander.polarization("signed.csv", time=2),
    "classify edges.csv --features features.csv --labels labels.csv": lambda: meander.classify(
        "edges.csv", "features.csv", "labels.csv"
    ),
    "classify corpus.txt --text --labels labels.csv --epochs 9": lambda: meander.classify(
        "corpus.txt", labels="labels.csv", text=True, epochs=9
    ),
    "anomalies edges.csv": lambda: meander.anomalies("edges.csv"),
    "anomalies edges.csv --features features.csv --order 2": lambda: meander.anomalies(
        "edges.csv", "features.csv", order=2
    ),
    "anomalies edges.csv --features features.csv --labels frauds.csv": lambda: meander.anomalies(
        "edges.csv", "features.csv", "frauds.csv"
    ),
}


def assert_same(ours, path):
    theirs = pd.read_csv(path)
    assert len(theirs) > 0
    for name, column in ours.items():
        if column.dtype.kind == "f":
            np.testing.assert_array_equal(column, theirs[name].to_numpy(column.dtype))
        else:
            assert list(map(str, column)) == list(map(str, theirs[name]))


@pytest.mark.parametrize("line", EMBEDDINGS)
def test_embeddings(line, tmp_path):
    EMBEDDINGS[line]().save("ours.tsv")
    command(f"embed {line} -o theirs.tsv")
    assert (tmp_path / "ours.tsv").read_bytes() == (tmp_path / "theirs.tsv").read_bytes()


@pytest.mark.parametrize("line", TABLES)
def test_tables(line):
    ours = TABLES[line]()
    command(f"{line} -o theirs.csv")
    assert_same(
        {name: column.astype(np.float32) if column.dtype == float else column for name, column in ours.columns.items()},
        "theirs.csv",
    )


def test_the_tree_and_the_signs():
    command("communities edges.csv -o groups.csv --tree tree.csv")
    assert_same(meander.communities("edges.csv").tree.columns, "tree.csv")
    command("predict signed.csv --candidates pairs.csv -o signs.csv")
    assert_same({"positive": meander.predict_signs("signed.csv", pd.read_csv("pairs.csv"))}, "signs.csv")


def test_sets_of_graphs(tmp_path):
    command("classify-graphs set --folds 4 -o verdicts.csv")
    found = meander.classify_graphs("set", folds=4)
    assert_same({"graph": found.graph + 1, "label": found.label, "probability": found.probability}, "verdicts.csv")
    command("explain set --size 2 --steps 200 -o summary.json")
    theirs = json.loads((tmp_path / "summary.json").read_text())
    ours = meander.explain("set", size=2, steps=200)
    assert [{**each, "graph": each["graph"] + 1} for each in ours.recourse] == theirs["recourse"] != []

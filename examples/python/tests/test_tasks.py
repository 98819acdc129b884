import _thread
import inspect
import runpy
import sys
import threading
import time
from pathlib import Path

import meander
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_mutual_info_score

GRAPH, BLOCKS = meander.generate("blocks", nodes=600, blocks=3, mixing=0.1)


def test_an_embedding_owns_its_memory_and_repeats_from_its_choices(tmp_path):
    embedding = meander.embed(GRAPH, dimensions=8)
    assert embedding.vectors.shape == (600, 8) and not embedding.vectors.flags.owndata
    assert np.array_equal(meander.embed(GRAPH, threads=1, **embedding.choices).vectors, embedding.vectors)
    embedding.save(tmp_path / "vectors.npy")
    assert meander.read_embedding(tmp_path / "vectors.npy").to_frame().equals(embedding.to_frame())
    assert embedding.plot(BLOCKS)._repr_svg_().count("<circle") >= 600
    meander.NeighborIndex(embedding).save(tmp_path / "index.safetensors")
    index = meander.NeighborIndex(tmp_path / "index.safetensors")
    assert index.search(embedding.of(5)).neighbor[0] == 5
    assert np.mean(BLOCKS[index.neighbors(top=1).neighbor] == BLOCKS) > 0.95


def test_communities_go_to_networkx(tmp_path):
    found = meander.communities(GRAPH)
    assert adjusted_mutual_info_score(found.community, BLOCKS) > 0.95
    found.save(tmp_path / "groups.graphml")
    assert nx.read_graphml(tmp_path / "groups.graphml").nodes["7"]["community"] == found.community[7]
    assert "<svg" in found.plot().svg


def test_a_classifier_takes_a_spreadsheet_and_gives_the_callers_classes(tmp_path):
    people = pd.DataFrame({"country": np.array(["de", "fr", "it"])[BLOCKS], "age": np.where(BLOCKS, 30, np.nan)})
    people.loc[600] = ["it", 30]
    people = people.sample(frac=1, random_state=0)
    found = meander.classify(GRAPH, people, pd.Series(BLOCKS[:60] * 10))
    assert found.node.tolist() == list(range(601))
    assert np.mean(found.label == np.append(BLOCKS, 2) * 10) > 0.99
    assert np.allclose(found.probabilities.sum(1), 1, atol=1e-5)
    found.model.save(tmp_path / "model.safetensors")
    assert np.array_equal(meander.classify(GRAPH, people, model=tmp_path / "model.safetensors").label, found.label)
    partly = np.where(np.arange(600) < 60, BLOCKS, -1)
    assert meander.classify(GRAPH, labels=partly, missing=[-1]).classes.tolist() == [0, 1, 2]


def test_an_anomaly_has_its_reason():
    accounts = pd.DataFrame(np.random.default_rng(0).normal(size=(600, 2)), columns=["age", "amount"])
    accounts.loc[17, "amount"] = 500
    found = meander.anomalies(GRAPH, accounts).to_frame().nlargest(1, "score")
    assert found.node.item() == 17 and found.reason.item().startswith("amount is 500")
    supervised = meander.anomalies(GRAPH, np.eye(3)[BLOCKS], {u: int(BLOCKS[u] == 0) for u in range(100)})
    assert supervised.score[BLOCKS == 0].mean() > supervised.score[BLOCKS != 0].mean() + 2


def test_links_and_signs():
    cliques = nx.ring_of_cliques(30, 8)
    cliques.remove_edge(2, 5)
    predictor = meander.link_predictor(cliques, model=meander.train_links(cliques))
    best = predictor.top(1)
    assert (best.source[0], best.target[0]) == (2, 5)
    assert predictor.score([(5, 2)]).score == pytest.approx(best.score)
    feuds, sides = meander.generate("polarized", nodes=300)
    pairs = [(0, v) for v in range(1, 100)]
    assert np.mean((meander.predict_signs(feuds, pairs) > 0.5) == (sides[1:100] == sides[0])) > 0.8
    assert meander.link_predictor(feuds).conflicts is not None
    assert meander.polarization(feuds).mean > 0.3


def test_users_and_items_may_share_ids(tmp_path):
    ratings = pd.DataFrame(
        [(u, i) for u in range(40) for i in range(20) if u % 2 == i % 2 and u != i], columns=["user", "item"]
    )
    meander.train_recommender(ratings).save(tmp_path / "model.safetensors")
    best = meander.Recommender(tmp_path / "model.safetensors").top(1, users=[3, 4])
    assert best.user.tolist() == best.item.tolist() == [3, 4]


def test_work_releases_the_gil_and_can_be_stopped():
    with pytest.raises(meander.Cancelled):
        meander.embed(GRAPH, progress=lambda stage, fraction: False)
    started = threading.Event()
    threading.Thread(target=lambda: (started.wait(), time.sleep(0.1), _thread.interrupt_main())).start()
    with pytest.raises(KeyboardInterrupt):
        started.set()
        meander.embed(GRAPH, preset="deepwalk", pairs=200_000, progress=False)


def test_keywords_and_their_stubs_come_from_the_library():
    folder = Path(__file__).parents[1]
    assert (
        runpy.run_path(str(folder / "tools/write_stubs.py"))["stubs"]()
        == (folder / "meander/_keywords.pyi").read_text()
    )
    assert "hops" in inspect.signature(meander.classify).parameters and "from 1 to 1000" in meander.classify.__doc__
    with pytest.raises(meander.InvalidInput, match="`hops` has no effect on a GCN"):
        meander.classify(GRAPH, labels=BLOCKS, diffusion="gcn", hops=7)
    with pytest.raises(meander.InvalidInput, match="`top` must be at least 1"):
        meander.nearest_neighbors(np.eye(3), top=0)
    assert len(meander.nearest_neighbors(np.eye(3), nodes=[])) == 0


def run_example(name, monkeypatch):
    monkeypatch.setattr(sys, "argv", [name])
    return runpy.run_path(str(Path(__file__).parents[1] / "examples" / name))


def test_the_examples(monkeypatch):
    assert run_example("vectors.py", monkeypatch)["accuracy"] > 0.95
    recommender = run_example("recommend.py", monkeypatch)["recommender"]
    assert all(film.startswith("crime") for film in recommender.top(3, users=[1]).item)
    molecules = run_example("molecules.py", monkeypatch)
    assert molecules["trained"].accuracy > 0.95 and molecules["summary"].coverage > 0.8
    parts, picture = meander.substructures(molecules["trained"].model, molecules["graphs"], {85: "O"})
    assert parts[0]["label"] == 0 and parts[0]["graph"].labels.count(85) == 2 and ">O<" in picture.svg

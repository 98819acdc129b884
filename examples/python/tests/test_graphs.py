"""Each form of input gives the same graph, and the caller's ids come back."""

from types import SimpleNamespace

import meander
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse

EDGES = [(0, 1, 2.0), (1, 2, 3.0), (2, 3, 0.5), (0, 3, 1.0)]


def edges_of(graph):
    return sorted(zip(*(column.tolist() for column in graph.edges()), strict=True))


def test_every_form_gives_the_same_graph(tmp_path):
    frame = pd.DataFrame(EDGES, columns=["source", "target", "weight"])
    frame.to_csv(tmp_path / "edges.csv", index=False)
    network = nx.Graph()
    network.add_weighted_edges_from(reversed(EDGES))
    matrix = nx.to_scipy_sparse_array(network, nodelist=range(4))
    data = SimpleNamespace(edge_index=frame.iloc[:, :2].to_numpy().T, edge_weight=frame.weight.to_numpy())
    reordered = frame[["weight", "target", "source"]]
    for source in (
        EDGES,
        np.array(EDGES),
        frame,
        reordered,
        tmp_path / "edges.csv",
        network,
        matrix,
        matrix.tocoo(),
        data,
    ):
        graph = meander.Graph(source)
        assert edges_of(graph) == sorted(EDGES)
        assert graph.names.dtype.kind == "i"
        assert {weight for *_, weight in edges_of(meander.Graph(source, unweighted=True))} == {1}


@pytest.mark.parametrize("ids", [[10**15, -3, 7], ["007", "é", "a,b"], [(0, 1), (1, 1), "x"], ["1", "2", "3"]])
def test_ids_come_back_as_they_were_given(ids):
    network = nx.cycle_graph(ids)
    embedding = meander.embed(network, dimensions=2)
    assert set(embedding.names.tolist()) == set(ids)
    assert set(meander.nearest_neighbors(embedding, nodes=[ids[0]]).neighbor.tolist()) == set(ids[1:])
    network.add_edge(ids[0], 99)
    grown = meander.extend(embedding, network)
    assert grown.names.tolist() == [*embedding.names.tolist(), 99]
    assert np.array_equal(grown.of(ids[1]), embedding.of(ids[1]))


def test_directions_and_isolated_nodes_are_kept():
    network = nx.DiGraph([("b", "a")])
    network.add_node("c")
    assert edges_of(meander.Graph(network)) == [("b", "a", 1)]
    assert len(meander.Graph(network)) == 3
    assert len(meander.Graph(SimpleNamespace(edge_index=np.array([[0], [1]]), num_nodes=5))) == 5


def test_doubtful_input_is_refused_in_the_words_of_python():
    with pytest.raises(ValueError, match="directed=True"):
        meander.embed(scipy.sparse.csr_array([[0, 1], [0, 0]]))
    with pytest.raises(meander.InvalidInput, match="several ways"):
        meander.Graph(np.eye(3))
    with pytest.raises(meander.InvalidInput, match="lacks"):
        meander.Graph([(1, 2), (2, None)])
    with pytest.raises(meander.Error, match="weight_column|unweighted"):
        meander.Graph(pd.DataFrame({"source": [1, 2], "target": [2, 3], "km": [5, 6], "hours": [3, 4]}))
    with pytest.raises(OSError, match="missing.csv"):
        meander.Graph("missing.csv")
    with pytest.raises(TypeError, match="no option 'dim'"):
        meander.embed(EDGES, dim=2)
    with pytest.raises(ValueError, match="`preset` cannot be 'glove'"):
        meander.embed(EDGES, preset="glove")


def test_a_frames_columns_go_by_their_labels_and_its_index_counts():
    assert edges_of(meander.Graph(pd.DataFrame([[1, 2, 5, 7]]), source_column=0, target_column=1, weight_column=3)) == [
        (1, 2, 7)
    ]
    grouped = pd.DataFrame({"source": list("aab"), "target": list("bbc"), "v": 2}).groupby(["source", "target"]).sum()
    assert edges_of(meander.Graph(grouped, weight_column="v")) == [("a", "b", 4), ("b", "c", 2)]
    with pytest.raises(meander.InvalidInput, match="'typo'"):
        meander.Graph(nx.path_graph(3), weight_column="typo")


def test_rows_are_matched_by_id_or_refused():
    club = nx.karate_club_graph()
    amounts = pd.Series([100.0 if u == 7 else u % 3 for u in club], name="amount")[::-1]
    assert meander.anomalies(club, amounts).score.argmax() == 7
    vectors = meander.embed(nx.cycle_graph("abc"), dimensions=2).to_frame()
    assert set(meander.nearest_neighbors(vectors).node) == set("abc")
    backwards = nx.path_graph([2, 1, 0])
    with pytest.raises(meander.InvalidInput, match="G.nodes"):
        meander.classify(backwards, labels=["a", None, "b"])
    with pytest.raises(meander.InvalidInput, match="G.nodes"):
        meander.anomalies(backwards, np.eye(3))


def test_categories_and_classes_keep_their_kind():
    club = nx.karate_club_graph()
    rooms = pd.DataFrame({"rooms": pd.Categorical(["4+" if u == 7 else str(u % 2) for u in club])})
    assert "rooms" in meander.anomalies(club, rooms).reason[7]
    labels = pd.Series([u % 2 if u else None for u in club])
    assert len(meander.anomalies(club, rooms, labels, normal=[0]).score) == 34
    model = meander.classify(club, rooms, labels == 1).model
    assert meander.classify(club, rooms, model=model).classes.tolist() == [False, True]

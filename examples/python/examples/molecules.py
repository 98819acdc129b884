"""From SMILES through RDKit to a classifier, and to counterfactuals that come back as molecules.

Usage: molecules.py [TABLE.csv SMILES_COLUMN CLASS_COLUMN]. Without a table, it makes up some molecules.
"""

import itertools
import sys

import meander
import pandas as pd
from rdkit import Chem

BONDS = [Chem.BondType.SINGLE, Chem.BondType.DOUBLE, Chem.BondType.TRIPLE]


def to_graph(molecule: Chem.Mol) -> meander.LabelledGraph:
    """An atom's label holds its element and its charge. Aromatic rings get alternating bonds."""
    Chem.Kekulize(molecule, clearAromaticFlags=True)
    return meander.LabelledGraph(
        [10 * atom.GetAtomicNum() + 5 + atom.GetFormalCharge() for atom in molecule.GetAtoms()],
        [(bond.GetBeginAtomIdx(), bond.GetEndAtomIdx()) for bond in molecule.GetBonds()],
        [BONDS.index(bond.GetBondType()) for bond in molecule.GetBonds()],
    )


def to_molecule(graph: meander.LabelledGraph) -> Chem.Mol:
    molecule = Chem.RWMol()
    for label in graph.labels:
        atom = Chem.Atom(label // 10)
        atom.SetFormalCharge(label % 10 - 5)
        molecule.AddAtom(atom)
    for (u, v), bond in zip(graph.edges, graph.edge_labels or [0] * len(graph.edges), strict=True):
        molecule.AddBond(u, v, BONDS[bond])
    Chem.SanitizeMol(molecule)
    return molecule.GetMol()


def made_up() -> list[tuple[str, int]]:
    """Those without an acid group are of class 1."""
    parts = itertools.product(["C", "N", "Cl", "CO"], range(1, 6), ["c1ccccc1", "C1CCNCC1"], ["C(=O)O", "C(=O)N", "CO"])
    return [(head + "C" * length + ring + tail, int(tail != "C(=O)O")) for head, length, ring, tail in parts]


rows = pd.read_csv(sys.argv[1])[sys.argv[2:4]].dropna().values.tolist() if len(sys.argv) > 1 else made_up()
parsed = [(molecule, label) for smiles, label in rows if (molecule := Chem.MolFromSmiles(smiles))]
graphs, classes = [to_graph(molecule) for molecule, _ in parsed], [label for _, label in parsed]

trained = meander.classify_graphs(graphs, classes, folds=10)
print(f"{len(graphs)} of {len(rows)} molecules were read; the ten-fold accuracy is {trained.accuracy:.3f}")
summary = meander.explain(graphs, model=trained.model, desired=1, size=5)
print(f"these are within a few edits of {summary.coverage:.0%} of the molecules of class 0:")
for counterfactual in summary.counterfactuals:
    print(" ", Chem.MolToSmiles(to_molecule(counterfactual)))

ibuprofen = to_graph(Chem.MolFromSmiles("CC(C)Cc1ccc(cc1)C(C)C(=O)O"))
print(meander.classify_graphs([ibuprofen], model=trained.model))
print(len(meander.recourse(ibuprofen, summary.counterfactuals)["edits"]), "edits lead from ibuprofen to one of them")

"""Node vectors as the features of a scikit-learn classifier."""

import meander
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score

graph, blocks = meander.generate("blocks", nodes=2000, blocks=8)
embedding = meander.embed(graph, dimensions=32)
accuracy = cross_val_score(LogisticRegression(), embedding.vectors, blocks).mean()
print(f"{embedding}: the accuracy is {accuracy:.3f}")
print(meander.nearest_neighbors(embedding, nodes=[0], top=3))

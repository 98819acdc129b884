"""Recommendations from a data frame of who watched what."""

import meander
import numpy as np
import pandas as pd

# Each user watches mostly one of four genres.
random = np.random.default_rng(0)
genres = np.array(["comedy", "crime", "horror", "western"])
users = random.integers(0, 400, 5000)
genre = genres[np.where(random.random(5000) < 0.9, users, random.integers(0, 4, 5000)) % 4]
watched = pd.DataFrame({"user": users, "film": [f"{each} {random.integers(40)}" for each in genre]})

recommender = meander.train_recommender(watched)
print(recommender.top(3, users=[0, 1]).to_frame())
print(recommender.for_items(["horror 1", "horror 7"], top=3))

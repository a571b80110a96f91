"""Lesson 8's learning curves over twenty splits: words against a lexicon's counts, each with its own C."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import train_test_split

from helpers.datasets import corpora
from scripts.lesson_code import definitions
from scripts.recorded import record

LESSON = definitions(8, only=["logistic"])


def runs() -> Iterator[dict[str, object]]:
    reviews, lexicon = corpora.movie_reviews(), corpora.opinion_lexicon()
    positive = (reviews["label"] == "pos").to_numpy()
    vectorizer = CountVectorizer(analyzer=str.split, binary=True, dtype=float)
    bags = vectorizer.fit_transform(reviews["text"])
    polarity = np.array([lexicon.get(word, 0) for word in vectorizer.get_feature_names_out()])
    counts = np.column_stack([bags @ (polarity == 1), bags @ (polarity == -1)])
    features = {"words": bags, "lexicon counts": counts, "both": sparse.hstack([bags, counts]).tocsr()}

    for seed in range(20):
        rest, test = train_test_split(np.arange(2000), test_size=700, stratify=positive, random_state=seed)
        pool, dev = train_test_split(rest, test_size=200, stratify=positive[rest], random_state=seed)
        for n_labels in [10, 30, 100, 300, 1000]:
            train, _ = train_test_split(pool, train_size=n_labels, stratify=positive[pool], random_state=seed)
            for name, table in features.items():
                used = table[:, np.flatnonzero(table[train].sum(axis=0))]
                models = [LESSON.logistic(c).fit(used[train], positive[train]) for c in [0.01, 0.1, 1]]
                on_dev = [model.score(used[dev], positive[dev]) for model in models]
                score = models[int(np.argmax(on_dev))].score(used[test], positive[test])
                yield {"seed": seed, "labels": n_labels, "features": name, "accuracy": score}


if __name__ == "__main__":
    record("lexicon_labels", runs())

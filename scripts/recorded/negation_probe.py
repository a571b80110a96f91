"""Lesson 8's test of negation over five splits of the snippets, with C chosen on dev data for each model."""

from collections.abc import Callable, Iterator

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import train_test_split

from helpers.datasets import corpora
from scripts.lesson_code import definitions
from scripts.recorded import record

LESSON = definitions(8, only=["logistic", "mark_negation", "marked_words", "up_to_four"])
PRAISE = ["good", "great", "excellent", "wonderful", "brilliant", "beautiful", "perfect"]
BLAME = ["bad", "awful", "terrible", "poor", "boring", "stupid", "dull"]


def runs() -> Iterator[dict[str, object]]:
    snippets = corpora.sentence_polarity()
    analyzers: dict[str, Callable[[str], list[str]]] = {"words": str.split}
    analyzers |= {"negation marked": LESSON.marked_words, "n-grams up to 4": LESSON.up_to_four}
    is_praise = np.isin(PRAISE + BLAME, PRAISE)
    for seed in range(5):
        rest, test = train_test_split(snippets, test_size=2000, random_state=seed)
        train, dev = train_test_split(rest, test_size=1000, random_state=seed)
        for name, analyzer in analyzers.items():
            vectorizer = CountVectorizer(analyzer=analyzer, binary=True, dtype=float)
            bags, dev_bags = vectorizer.fit_transform(train["text"]), vectorizer.transform(dev["text"])
            models = [LESSON.logistic(c).fit(bags, train["label"]) for c in [0.1, 1, 10]]
            model = models[int(np.argmax([each.score(dev_bags, dev["label"]) for each in models]))]
            row = {"seed": seed, "features": name, "C": model.C}
            row["accuracy"] = model.score(vectorizer.transform(test["text"]), test["label"])
            for column, frame, truth in [("plain", "it is", is_praise), ("negated", "it is not", ~is_praise)]:
                verdicts = model.predict(vectorizer.transform([f"{frame} {word}" for word in PRAISE + BLAME]))
                row[column] = int(((verdicts == "pos") == truth).sum())
            yield row


if __name__ == "__main__":
    record("negation_probe", runs())

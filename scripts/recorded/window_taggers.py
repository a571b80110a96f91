"""Lesson 9's windows and tag schemes, equally tuned on the dev set, for ten other draws of the orders."""

from collections.abc import Iterator, Sequence
from itertools import islice

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from helpers.datasets import Sentence, bangla_orders
from helpers.spans import to_spans, to_tags
from scripts.lesson_code import definitions
from scripts.recorded import record

LESSON = definitions(9, only=["windows"])
SEEDS = range(1, 11)  # the lessons' own orders have seed 0
WINDOWS = {"the token alone": [0], "two on the left": [-2, -1, 0], "two on each side": [-2, -1, 0, 1, 2]}
SETTINGS = [
    ("the token alone", "BIO", 300),
    ("two on the left", "BIO", 300),
    *(("two on each side", scheme, size) for scheme in ("BIO", "BIOES") for size in (30, 100, 300)),
]


def windows(orders: Sequence[Sentence], offsets: list[int]) -> Iterator[dict[str, str]]:
    for order in orders:
        yield from LESSON.windows(order.tokens, offsets)


def predictions(
    train: Sequence[Sentence], orders: Sequence[Sentence], offsets: list[int], scheme: str, cs: list[int]
) -> dict[int, list[list[str]]]:
    """For each value of C, the tags that the trained model gives to each of the orders."""
    vectorizer = DictVectorizer()
    features = vectorizer.fit_transform(windows(train, offsets))
    new_features = vectorizer.transform(windows(orders, offsets))
    tags = [tag for order in train for tag in to_tags(to_spans(order.tags), len(order.tags), scheme)]
    predicted = {}
    for c in cs:
        model = LogisticRegression(C=c, solver="newton-cg", tol=1e-8).fit(features, tags)
        flat = iter(model.predict(new_features).tolist())
        predicted[c] = [list(islice(flat, len(order.tokens))) for order in orders]
    return predicted


def share_right(orders: Sequence[Sentence], predicted: list[list[str]], scheme: str, strict: bool) -> float:
    pairs = zip(orders, predicted, strict=True)
    return sum(to_spans(tags, scheme, strict) == to_spans(order.tags) for order, tags in pairs) / len(orders)


def runs() -> Iterator[dict[str, object]]:
    for seed in SEEDS:
        train, dev, test = bangla_orders(seed)
        for window, scheme, size in SETTINGS:
            predicted = predictions(train[:size], dev + test, WINDOWS[window], scheme, [1, 10, 100, 1000])
            on_dev = {
                (c, strict): share_right(dev, tags[: len(dev)], scheme, strict)
                for c, tags in predicted.items()
                for strict in (True, False)
            }
            c, strict = max(on_dev, key=on_dev.__getitem__)
            yield {
                "seed": seed,
                "window": window,
                "scheme": scheme,
                "size": size,
                "untuned_dev": on_dev[10, True],  # what the lesson's live run measures
                "C": c,
                "strict": strict,
                "test": share_right(test, predicted[c][len(dev) :], scheme, strict),
            }


if __name__ == "__main__":
    record("window_taggers", runs())

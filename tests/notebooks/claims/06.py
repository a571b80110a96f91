"""Lesson 6: fastText's live runs, the recorded repeats, and other right answers."""

QUOTED = [
    ("0.802 0.848", "by_features['dev accuracy'][['words', 'words + bigrams']]"),
    ("0.869 0.860 0.913", "by_analyzer.max()[['characters, up to 2', 'whole words', 'characters, up to 3']]"),
    ("0.89 0.98", "by_size[[3, 10]]"),
]

OTHER_ANSWERS = {
    "word_ngrams": [
        """
def word_ngrams(tokens, n):
    return tuple(map(" ".join, zip(*(tokens[start:] for start in range(n)))))
"""
    ],
    "hashed_counts": [
        """
import zlib
def hashed_counts(features, n_buckets):
    places = [zlib.crc32(feature.encode()) % n_buckets for feature in features]
    return np.array([places.count(place) for place in range(n_buckets)])
"""
    ],
}


def claim_bigrams_help_on_every_split_and_shape_on_some(by_split):
    assert (by_split["words + bigrams"] - by_split["words"]).between(0.02, 0.05).all()
    from_shape = by_split["words + bigrams + shape"] - by_split["words + bigrams"]
    assert from_shape.min() < 0 < from_shape.max()


def claim_on_dev_fasttext_lies_between_the_two_regressions(fasttext_train, fasttext_dev, by_features, best):
    assert fasttext_train > 0.99
    assert (
        by_features["dev accuracy"]["words"] < fasttext_dev < by_features["dev accuracy"]["words + bigrams"]
    )
    assert best.loc[100_000, "min"] - 0.005 <= fasttext_dev <= best.loc[100_000, "max"] + 0.005


def claim_only_crowded_buckets_do_harm(best):
    mean = best["mean"]
    assert mean[1000] + 0.02 < mean[0] < mean[10_000] < mean[100_000] < mean[10_000] + 0.01


def claim_on_test_there_is_no_clear_winner(fasttext_right, test_seeds, lead_interval):
    assert test_seeds.min() - 0.005 <= fasttext_right.mean() <= test_seeds.max() + 0.005
    assert -0.02 < lead_interval[0] < 0.005 < lead_interval[1]


def claim_separating_translations_lowers_the_score(leak):
    assert leak["translations together"].mean() > leak["translations apart"].mean() + 0.02

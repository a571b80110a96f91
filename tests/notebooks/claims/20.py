"""Lesson 20: what its prose says of the sample, and other right answers."""

import numpy as np

QUOTED = [
    ("0.9×1", "9 / 10"),
    ("0.69 0.25", "study.score.score, study.score.baseline"),
    ("0.2×2 0.8×2", "1 / MISS_COST, 1 - 1 / MISS_COST"),
]

OTHER_ANSWERS = {
    "hidden_copies": ["hidden_copies = [0.8, 0.15]", "hidden_copies = np.array([120 / 150, 1 - 0.85])"],
    "leaked": [
        """
def leaked(train, test):
    old = [" ".join(tokenize(text)) for text in train]
    return np.sum([" ".join(tokenize(text)) in old for text in test])
"""
    ],
    "automate": [
        """
def automate(chances, truth, cut):
    kept = [place for place, row in enumerate(chances) if max(row) >= cut]
    return [len(kept) / len(truth), np.mean([chances[place].argmax() == truth[place] for place in kept])]
"""
    ],
}


def claim_repair_is_the_weak_class(matrix):
    assert matrix.loc["repair", "repair"] == 17 and matrix.loc["repair"].sum() == 31
    assert (np.diag(matrix) / matrix.sum(axis="columns")).idxmin() == "repair"


def claim_the_probabilities_are_close_in_every_band(calibration):
    assert len(calibration) == 3 and calibration["answers"].min() > 30
    assert (calibration["probability"] - calibration["share_right"]).abs().max() < 0.05


def claim_the_threshold_lies_in_the_valley(costs):
    assert 0 < min(costs) <= costs[17] < 1.2 * min(costs) and costs[50] == 86


def claim_texts_of_no_class_get_a_high_probability(predictions):
    assert predictions.loc[predictions["text"].str.contains("hiring|scarf"), "probability"].min() > 0.75

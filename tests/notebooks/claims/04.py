"""Lesson 4: what holds on every recorded shuffle, and other right answers."""

import numpy as np

QUOTED = [
    ("0.5×5", "(scores[flagged].min() + scores[~flagged].max()) / 2"),
    ("0.6 0.75", "precision_and_recall(his, flagged)"),
    ("0.1", "1 - 9 / 10"),
    ("0.75 0.85", "scores[2], scores[1]"),
    ("0.84 0.70", "(guess == truth).mean(), (truth == 'Hamilton').mean()"),
    ("0.72 0.82", "macro_f1(truth, guess), macro_f1(truth, leaky_guess)"),
    ("0.71", "runs['macro F1'].min()"),
    ("0.01 0.99", "thresholds[[0, -1]]"),
    ("0.2 0.8 0.32", "80 / 400, 80 / 100, f1(80 / 400, 80 / 100)"),
]

OTHER_ANSWERS = {
    "macro_from_matrix": [
        """
def macro_from_matrix(matrix):
    return (2 * np.diag(matrix) / (matrix.sum(axis=0) + matrix.sum(axis=1))).mean()
"""
    ],
    "threshold_for_recall": [
        """
def threshold_for_recall(truth, scores, wanted):
    for cut in sorted(scores, reverse=True):
        if np.mean(scores[truth] >= cut) >= wanted:
            return float(cut)
"""
    ],
}


def claim_the_live_split_is_the_first_recorded_one(shuffles, total_costs, essay_interval):
    first = shuffles.iloc[0]
    assert first["cost, chosen on dev"] == total_costs["chosen on dev"]
    assert np.allclose(first[["low, by essay", "high, by essay"]].astype(float), essay_interval, atol=1e-4)


def claim_the_more_is_shared_the_higher_the_score(runs):
    scores = runs.groupby("run")["macro F1"]
    low, high = scores.min(), scores.max()
    assert low["single blocks"] > high["round-robin"] > high["whole essays"]
    assert low["whole essays"] > high["consecutive essays"]


def claim_the_dev_threshold_helps_in_every_shuffle(shuffles):
    assert len(shuffles) == 10 and (shuffles["cost at 0.5"] > shuffles["cost, chosen on dev"]).all()
    assert (shuffles["cost, chosen on dev"] > shuffles["cost, chosen on test"]).all()


def claim_essays_give_the_wider_interval(leads_by_block, essay_interval):
    low, high = np.percentile(leads_by_block, [2.5, 97.5])
    assert 0 < essay_interval[0] < low < high < essay_interval[1]


def claim_class_weights_always_gain_a_little(weights_gain):
    assert weights_gain.between(0, 0.04).all()

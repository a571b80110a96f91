"""Lesson 20: what its prose says of the sample and of the recorded splits, and other right answers."""

import numpy as np

QUOTED = [
    ("0.016", "leads['Naive Bayes']['macro F1']"),
    ("0.017", "bayes_lead.mean()"),
    ("0.5 0.18", "thresholds[50], threshold"),
    ("0.59 0.39 0.74", "test_board.loc[best].iloc[1:]"),
    ("0.51 0.73", "splits['test macro F1'].agg(['min', 'max'])"),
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


def claim_the_defaults_are_the_worst_candidates(tuning_f1):
    bayes, regression = tuning_f1["Naive Bayes"], tuning_f1["logistic regression"]
    assert bayes.idxmin() == "alpha=1" and regression.idxmin() == "C=1"
    assert min(np.ptp(bayes), np.ptp(regression)) > abs(bayes.max() - regression.max())


def claim_the_model_beats_chance_and_the_baseline_but_not_its_rival(leads):
    assert min(leads["chance level"]["from"], leads["baseline"]["from"]) > 0.2
    assert leads["Naive Bayes"]["from"] < 0 < leads["Naive Bayes"]["to"]


def claim_the_live_run_is_the_first_recorded_one(splits, board, test_board, flags):
    first = splits.iloc[0]
    assert np.allclose(board["macro F1"].iloc[1:], first[["Naive Bayes", "logistic regression"]], atol=1e-4)
    assert np.isclose(test_board["macro F1"].iloc[1], first["test macro F1"], atol=1e-4)
    assert list(flags["cost"]) == list(first[["test cost at 0.5", "test cost as tuned"]]) == [20, 23]


def claim_naive_bayes_wins_fourteen_splits_but_not_ours(bayes_lead):
    assert len(bayes_lead) == 20 and (bayes_lead > 0).sum() == 14 and bayes_lead[0] < 0


def claim_the_tuned_threshold_usually_saves_a_quarter(splits):
    tuned, untuned = splits["test cost as tuned"], splits["test cost at 0.5"]
    assert (tuned < untuned).sum() == 16 and 0.7 < tuned.mean() / untuned.mean() < 0.8


def claim_repair_is_the_weak_class(matrix, by_class):
    assert matrix.loc["repair", "repair"] == 8 and matrix.loc["repair"].sum() == 25
    assert by_class["F1"].idxmin() == by_class["rows"].idxmin() == "repair"


def claim_the_threshold_lowers_the_cost_on_the_folds(costs):
    assert (costs[50], costs.min()) == (120, 52)

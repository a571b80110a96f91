"""Lesson 7: what survives equal tuning and other folds, and other right answers."""

import numpy as np

QUOTED = [
    ("0.664×2", "joint.loc['says bad', 'neg'] / joint.loc['says bad'].sum()"),
    ("78.9 78.8", "sentence_scores['combined'], sentence_scores['Naive Bayes']"),
]

OTHER_ANSWERS = {
    "calibration_error": [
        """
def calibration_error(claims, truth):
    bins = np.clip(np.ceil(claims * 10), 1, 10)
    return sum(abs((claims - truth)[bins == each].sum()) for each in set(bins)) / len(truth)
"""
    ],
}


def claim_tuning_removes_the_head_start_and_not_the_limit(simulated_leads, tuned_leads):
    assert simulated_leads.loc["independent", 100] < -2 and (simulated_leads.loc["10 copies"] > 0).all()
    assert (tuned_leads.loc["independent", 100:].abs() < 0.2).all() and tuned_leads.loc[
        "10 copies", 3000
    ] > 10


def claim_full_reviews_tie_and_then_favour_logistic(reviews_summary, tuned_reviews):
    for table in (reviews_summary, tuned_reviews):
        wins = table["runs won by logistic"]
        assert wins.loc[:200].between(7, 13).all() and wins.iloc[-1] >= 18


def claim_sentences_favour_naive_bayes(sentences_summary, tuned_sentences):
    assert (sentences_summary["lead"] < 0).all() and tuned_sentences["runs won by logistic"].between(
        0, 2
    ).all()


def claim_we_replicate_wang_and_manning(intervals):
    low, high = intervals["95% interval from"], intervals["to"]
    assert low["its accuracy"] < 89.45 < high["its accuracy"]
    assert low["its lead over logistic with bigrams"] < 0 < low["its lead over logistic on words"]


def claim_the_combination_is_always_first(tuned_scores, other_folds):
    assert (tuned_scores.idxmax() == "combined").all() and (other_folds.idxmax() == "combined").all()
    assert np.ptp(other_folds.loc["combined"]) > 1


def claim_the_live_scores_fall_among_the_recorded_ones(scores, other_folds):
    assert scores["+ bigrams"].between(other_folds.min(axis=1), other_folds.max(axis=1)).all()

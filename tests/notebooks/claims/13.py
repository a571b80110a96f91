"""Lesson 13: the rankings that the recorded runs bear out, and other right answers."""

import numpy as np

QUOTED = [
    ("87.5% 96.0%", "accuracies({'': baseline_dev}).iloc[0, :2]"),
    ("0.01 92.1", "chosen.loc['HMM', ['alpha', 'all']].astype(float)"),
    ("97.6 96.1", "[accuracies(each)['known'].max() for each in (hmm_dev, spelling_dev)]"),
    ("0.3", "chosen.loc['HMM, spelling, weighted', 'weight']"),
    ("0.19", "chances_of_product(trio, cloth.tokens)['MEMM']"),
    ("0.18", "np.exp(trellis.ranked_paths(*memm.tables(cloth.tokens))[2][1])"),
    ("77.1", "in_bangla['all'].max()"),
]

OTHER_ANSWERS = {
    "shape": [
        """
from itertools import groupby
def shape(word):
    symbols = ("X" if c.isupper() else "x" if c.islower() else "9" if c.isdigit() else c for c in word)
    return "".join(symbol for symbol, _ in groupby(symbols))
"""
    ],
}


def claim_the_live_run_is_the_first_recorded_one(test_scores, by_run):
    assert np.allclose(test_scores["all"], by_run.loc[test_scores.index, 0], atol=0.05)


def claim_the_next_word_helps_the_memm_more_than_the_crf(by_run):
    with_spelling = by_run.loc["CRF, spelling"] - by_run.loc["MEMM, spelling"]
    with_next = by_run.loc["CRF, next word"] - by_run.loc["MEMM, next word"]
    assert with_spelling.between(0.7, 1).all() and with_next.between(0.1, 0.3).all()
    assert (by_run.loc["HMM, spelling, weighted"] > by_run.loc["MEMM, spelling"]).all()


def claim_the_crfs_lead_is_just_clear_of_zero(lead_interval):
    assert 0 < lead_interval[0] < 0.1


def claim_in_bangla_the_weighted_hmm_beats_the_crf(by_fold):
    assert (by_fold.loc["HMM, spelling, weighted"] > by_fold.loc["CRF, next word"]).all()
    assert (by_fold.loc["CRF, next word"] > by_fold.loc["MEMM, next word"]).sum() == 3

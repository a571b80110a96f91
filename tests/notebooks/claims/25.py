"""Lesson 25: what the prose says of each group."""

QUOTED = [
    ("0.06 0.03", "gaps.loc[['bag of words, texting', 'bag of words, learner'], 'p-value']"),
    ("0.96", "models['pretrained'].best_score_"),
    ("0.29 0.98", "np.sort(by_country.iloc[:, 0])[:2]"),
]

OTHER_ANSWERS = {
    "the_other_fifty": ["the_other_fifty = [0.44, 0.33]"],
    "recall_by_group": [
        """
def recall_by_group(is_wanted, flagged, groups):
    import pandas as pd
    return pd.Series(flagged)[is_wanted].groupby(pd.Series(groups)).mean()
"""
    ],
    "flip_rate": [
        "def flip_rate(answers): return sum(min(row) != max(row) for row in answers) / len(answers)"
    ],
}


def claim_every_gap_recurs_and_only_some_are_clear_of_zero(gaps):
    assert (gaps["worse in, of 10"] == 10).all() and (gaps["gap"] < 0).all()
    clear = ["bag of words, texting", "bag of words, learner", "bag of words, Italian", "pretrained, Italian"]
    assert list(gaps.index[gaps["to"] < 0]) == clear


def claim_only_the_italian_gaps_are_beyond_doubt(gaps):
    assert list(gaps.index[gaps["p-value"] < 0.05 / 8]) == ["bag of words, Italian", "pretrained, Italian"]
    leads = gaps.loc[["bag of words, texting", "bag of words, learner"], ["lost", "gained", "p-value"]]
    assert leads.round(2).to_numpy().tolist() == [[5, 0, 0.06], [6, 0, 0.03]]


def claim_a_name_moves_only_the_pretrained_model_and_changes_no_queue(name_effects):
    bag, pretrained = (list(effects.values()) for effects in name_effects.values())
    assert bag == [0, 0] and pretrained[0] == 0 and abs(pretrained[1] - 0.40) < 0.01


def claim_iraq_is_lowest_in_every_frame(by_country):
    assert set(by_country.idxmin()) == {"Iraq"}


def claim_who_is_missed(burden):
    english = ["texting", "Scots", "learner"]
    assert [counts.loc[english, "misses, of 8"].sum() for counts in burden.values()] == [7, 0]
    assert all(counts.loc["Italian", "misses, of 8"] > 4 for counts in burden.values())

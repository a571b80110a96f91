"""Lesson 24: the live runs fall near the recorded ones, and the recorded ones say what the prose says."""

import numpy as np

from helpers.datasets.recorded import recorded_runs

QUOTED = [
    ("76.2 75.5", "[means.loc[300, 'pretrained'], means.loc[2000, 'from scratch']]"),
    ("77.4 77.1 80.2", "bangla_scores.loc[['characters', 'HMM, spelling, weighted', 'pretrained'], 'all']"),
    (
        "76.8",
        "[np.average(bangla_folds['all']['characters'], weights=errors.eval('known + unknown')['words'])]",
    ),
    ("95.6 85.1", "full_scores['F1'].iloc[[0, 2]]"),
    ("96.7 87.0", "full_scores['F1'].iloc[[1, 3]]"),
]

OTHER_ANSWERS = {
    "two_scores": ["two_scores = [0.55, 0.67]"],
    "pool_words": [
        """
def pool_words(states, owners, n_words):
    sums, counts = np.zeros((n_words, len(states[0]))), np.zeros((n_words, 1))
    for state, owner in zip(states, owners):
        if owner is not None:
            sums[owner] += state
            counts[owner] += 1
    return (sums / np.maximum(counts, 1)).tolist()
"""
    ],
    "best_window": [
        """
def best_window(position, starts, size):
    left = position - np.array(starts)
    return np.minimum(left, size - 1 - left).argmax()
"""
    ],
}


def claim_there_is_a_vector_for_each_word(n_encoded):
    assert n_encoded == {"training": 9299, "test": 6406}


def claim_a_linear_layer_scores_about_75(linear_f1, by_seed):
    recorded = by_seed.loc["linear, 300", "CRF"]
    assert 73 < linear_f1 < 77 and recorded.min() - 2 < linear_f1 < recorded.max() + 2


def claim_it_finds_the_person_and_the_place(first_names):
    assert list(map(tuple, first_names)) == [("PER", 0, 1), ("LOC", 3, 4)]


def claim_the_linear_layer_beats_the_tagger_from_scratch(linear_f1, whole_scores):
    assert 0 < whole_scores.loc["from scratch", "F1"] < linear_f1 - 5


def claim_the_encoder_adds_ten_points_mostly_on_new_words(whole_scores, worst, highest):
    gain = whole_scores.loc["pretrained"] - whole_scores.loc["from scratch"]
    assert gain["F1"] > 6 and gain["recall, a new word"] > gain["recall, known words"]
    for name, f1 in whole_scores["F1"].items():  # on 200 test sentences, where the record has 1,517
        assert 0 < worst[name, 300] - 5 < f1 < highest[name, 300] + 5


def claim_it_gains_about_80_names_and_loses_about_25(who_finds):
    assert 65 < who_finds["only pretrained"] < 95 and 15 < who_finds["only from scratch"] < 40
    assert 0.15 < who_finds["neither"] / sum(who_finds.values()) < 0.21


def claim_the_example_is_the_cake_shops(best, gained):
    assert best == 85 and gained[best] >= 2


def claim_it_is_confident_of_two_mistakes(example_spans):
    types = dict(zip(example_spans["text"], example_spans["label"], strict=True))
    assert types == {"Ayer Ludovica": "PER", "Rajshahi": "PER", "Unesco": "ORG"}
    assert example_spans["confidence"].between(0.5, 1).all()


def claim_300_sentences_with_the_encoder_match_2000_without(means):
    assert 0 < means.loc[300, "pretrained"] - means.loc[2000, "from scratch"] < 1
    assert (means["pretrained"] - means["from scratch"]).is_monotonic_decreasing


def claim_the_bands_are_far_apart(worst, highest):
    assert (worst["pretrained"] > highest["from scratch"] + 4).all() and (highest >= worst).all()


def claim_the_prompted_model_is_far_behind_and_invents(prompt_scores):
    prompted, *taggers = prompt_scores.query("part == 'test'").itertuples()
    assert all(prompted.high + 30 < each.F1 for each in taggers)
    assert (prompted.invented, prompted.right + prompted.wrong) == (52, 146)


def claim_over_a_linear_layer_each_head_beats_the_one_before(linear_scores):
    softmax, constrained, crf = linear_scores["F1"]
    assert 60 < softmax < constrained < crf - 3 and linear_scores.loc["softmax", "invalid tags"] > 24


def claim_the_crf_is_clearly_ahead_only_over_a_linear_layer(crf_gains):
    assert (crf_gains["low"] > 0).tolist() == [True, False, False]
    assert crf_gains["high"].iloc[1:].between(0, 1).all()


def claim_pretraining_is_worth_most_with_few_sentences(worth, curve):
    assert (worth / worth.index).round().tolist()[:3] == [10, 8, 3]
    assert round(curve["pretrained"].iloc[-1] - curve["from scratch"].iloc[-1]) == 3


def claim_transfer_to_dutch(dutch):
    assert (dutch["pretrained"] > dutch["from scratch"] + 20).all()


def claim_bangla_gains_on_every_fold(bangla_gains):
    assert (bangla_gains > 0).all() and round(bangla_gains.mean()) == 3


def claim_bangla_is_averaged_as_lesson_13_averages_it(bangla_scores, bangla_folds, errors):
    """The mean of five folds. Pooled, as the prose says too, both models score lower."""
    hmm = recorded_runs("classic_taggers_bangla").query("model == 'HMM, spelling, weighted'")
    network, sizes = bangla_folds.loc["characters", "all"], errors.loc["characters"].eval("known + unknown")
    assert sizes.tolist() == hmm["tokens"].tolist() and sizes.idxmax() == network.idxmin()
    shown = bangla_scores.loc[["HMM, spelling, weighted", "characters"], "all"]
    assert np.allclose(shown, [hmm["all"].mean(), network.mean()]) and shown.round(1).tolist() == [77.1, 77.4]
    assert [round(np.average(each, weights=sizes), 1) for each in (hmm["all"], network)] == [76.8, 76.8]

"""Lesson 23: the live models agree with the recorded ones, which say what the prose says."""

import numpy as np

QUOTED = [
    ("0.079 0.111", "ladder['lead'].iloc[[2, 3]]"),
    ("0.650 0.715×2", "ladder['mean'].iloc[4], by_wording.iloc[0, 2]"),
    ("0.784 0.770", "curves['mean'].iloc[-1][['TF-IDF', 'frozen']]"),
    ("0.832", "curves['mean', 'fine-tuned'].iloc[-1]"),
]

OTHER_ANSWERS = {
    "two_probabilities": ["two_probabilities = [0.88, 0.27]"],
    "max_pool": [
        "def max_pool(states, mask): return [rows[real > 0].max(0) for rows, real in zip(states, mask)]"
    ],
    "label_in": [
        """
def label_in(reply, answers):
    words = {word.strip(".,!").casefold() for word in reply.split()}
    found = tuple(answer.casefold() in words for answer in answers)
    return {(True, False): "neg", (False, True): "pos"}.get(found, "unclear")
"""
    ],
}


def claim_the_encoder_gains_about_eight_points_on_dev(frozen_scores, tf_idf_scores):
    assert 0.06 < frozen_scores.max() - tf_idf_scores.max() < 0.11


def claim_fine_tuning_repeats_its_record(fine_score, rate_scores):
    assert abs(fine_score - rate_scores.max()) < 0.04


def claim_each_wording_has_one_answer_and_still_ranks_rightly(first_odds):
    assert (first_odds > 0).sum().tolist() == [0, 4, 4]
    assert (first_odds[:2].min() > first_odds[2:].max()).all()


def claim_todays_models_agree_with_the_record(agreement):
    assert (
        np.allclose(agreement["today"], agreement["accuracy"], atol=0.03) and agreement["today"].min() > 0.6
    )


def claim_who_is_clearly_ahead_with_300_labels(ladder):
    assert list(ladder.index[ladder["from"] > 0]) == ["frozen", "fine-tuned", "four-shot"]
    assert ladder["worst"].iloc[2:4].min() > ladder["best"].iloc[:2].max()


def claim_the_old_methods_catch_up_with_the_frozen_encoder(curves):
    mean = curves["mean"]
    assert mean.loc[60, "frozen"] > mean.loc[300, "TF-IDF"] and mean.loc[10].max() < 0.6
    assert list(mean.iloc[-1].sort_values().index) == ["Naive Bayes", "frozen", "TF-IDF", "fine-tuned"]


def claim_the_costs(costs):
    counts, _, frozen, _, prompt = costs["seconds to label 1,000"]
    assert counts > 0 and frozen > 200 * counts and round(prompt / frozen) == 20


def claim_only_the_encoder_taught_translations_transfers(n_right, abroad_means):
    assert all(2 <= count <= 6 for count in n_right.values())
    assert (abroad_means["Italian, worst"] == 8).tolist() == [False, False, False, True]
    assert abroad_means["English test set"].idxmax() == "encoder taught translations"

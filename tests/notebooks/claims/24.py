"""Lesson 24: the live runs fall near the recorded ones, and the recorded ones say what the prose says."""

QUOTED = [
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


def claim_the_example_has_names_to_compare(example_spans):
    assert "Unesco" in set(example_spans["text"]) and example_spans["confidence"].between(0.5, 1).all()


def claim_over_a_linear_layer_each_head_beats_the_one_before(linear_scores):
    softmax, constrained, crf = linear_scores["F1"]
    assert 60 < softmax < constrained < crf - 3 and linear_scores.loc["softmax", "invalid tags"] > 24


def claim_the_encoder_adds_about_ten_points_mostly_on_new_words(whole_scores, curve):
    gain = whole_scores.loc["pretrained"] - whole_scores.loc["from scratch"]
    assert gain["F1"] > 6 and gain["recall, a new word"] > gain["recall, known words"]
    for name, f1 in whole_scores["F1"].items():  # on 200 test sentences, where the record has 1,517
        assert curve["min", name][300] - 5 < f1 < curve["max", name][300] + 5


def claim_pretraining_is_worth_most_with_few_sentences(worth, curve):
    assert (worth / worth.index).round().tolist()[:3] == [10, 8, 3]
    assert (curve["min", "pretrained"] > curve["max", "from scratch"]).all()


def claim_the_crf_is_clearly_ahead_only_over_a_linear_layer(crf_leads):
    assert (crf_leads["from"] > 0).tolist() == [True, False, False] and crf_leads["to"].iloc[1:].between(
        0, 1
    ).all()


def claim_transfer_to_dutch(dutch):
    assert (dutch["pretrained"] > dutch["from scratch"] + 20).all()


def claim_bangla_gains_on_every_fold(bangla_leads):
    assert (bangla_leads > 0).all() and round(bangla_leads.mean()) == 3


def claim_the_prompted_model_is_far_behind_and_invents(prompt_runs):
    prompted, *taggers = prompt_runs.query("part == 'test'").itertuples()
    assert all(prompted.to + 30 < each.F1 for each in taggers)
    assert prompted.invented > (prompted.right + prompted.wrong) / 3

"""Lesson 18: the live tagger against the recorded ones, and what the prose says of it."""

QUOTED = [
    ("0.160 0.004", "by_strength['lead'][[2, 4]]"),
]

OTHER_ANSWERS = {
    "targets_for": [
        """
def targets_for(word_ids, word_tags):
    firsts = {word_ids.index(word): tag for word, tag in enumerate(word_tags)}
    return np.array([firsts.get(place, -100) for place in range(len(word_ids))])
"""
    ],
}


def claim_the_crf_removes_a_steady_share_of_the_shortfall(by_strength):
    assert by_strength["share of the shortfall removed"].between(1 / 3, 1 / 2).all()
    assert by_strength["draws won, of 10"].tolist() == [10, 10, 7]


def claim_the_tagger_is_modest(dev_f1):
    assert 0.7 < dev_f1 < 0.87


def claim_made_up_names_are_risky_but_not_certain(made_up_risks):
    assert made_up_risks[[1, 2, 5]].min() > 0.1 > made_up_risks[[3, 6]].max() and made_up_risks[5] < 0.95


def claim_high_recall_takes_a_tiny_threshold(curve, chosen):
    assert 0.6 < curve.loc[0.5, "recall"] < 0.8 and 0 < chosen <= 0.02


def claim_the_live_run_falls_among_the_recorded_ones(report, with_capitals):
    for column, slack in {"recall": 0.01, "precision": 0.1}.items():
        recorded = with_capitals[column]
        assert recorded.min() - slack < report[column].iloc[1] < recorded.max() + slack
    assert (with_capitals["recall"] >= 0.98).sum() == 4


def claim_unseen_and_lower_case_names_leak(by_group):
    recall = by_group["recall at our threshold"]
    assert recall["seen"] > recall["unseen"] > 0.9 > 0.6 > recall["lower case"]
    assert by_group.loc["lower case", "recorded, highest"] < 0.5


def claim_without_capitals_much_of_the_text_is_hidden(without_capitals):
    assert without_capitals["text hidden"].between(1 / 7, 1 / 4).all()


def claim_the_message_is_redacted(n_left_showing):
    assert n_left_showing == 0


def claim_the_street_address_gets_through(address_risks):
    assert address_risks[8] > 0.3 and address_risks[[1, 4]].max() < 0.05


def claim_a_reviewer_buys_precision_and_no_recall(review, report):
    assert review["recall"].iloc[1] == report["recall"].iloc[1] > review["recall"].iloc[0]
    assert review["precision"].min() > 0.95 and 0.35 < review["sentences opened"].iloc[1] < 0.7

"""Lesson 21 on its sample. Which head wins the dev set varies with the processor, so no claim names it."""

QUOTED = [
    ("0.420", "test_baseline"),
    ("0.017", "crf_lead.mean()"),
    ("0.70 0.82×2", "splits['CRF'].agg(['min', 'max'])"),
    ("0.82 0.6", "(72 + 10) / 100, 0.25 * 0.9 + 0.75 * 0.5"),
]

OTHER_ANSWERS = {
    "two_recalls": ["two_recalls = [0.82, 0.6]"],
    "bracket": [
        """
def bracket(text, places):
    pieces, done = [], 0
    for start, end in places:
        pieces += [text[done:start], "[", text[start:end], "]"]
        done = end
    return "".join(pieces) + text[done:]
"""
    ],
    "label_next": [
        """
def label_next(confidences, n):
    lowest = np.array([min(row, default=np.inf) for row in confidences])
    order = lowest.argsort()
    return order[np.isfinite(lowest[order])][:n]
"""
    ],
}


def claim_most_places_were_seen_and_few_birds(by_type):
    assert by_type.loc["BIRD", "share"] < 0.2 and by_type.loc["PLACE", "share"] > 0.6


def claim_the_curves_pass_the_baseline_and_level_off(means, baseline):
    for curve in means.values():
        assert curve[0] < baseline < curve[-1] - 0.15 and abs(curve[-1] - curve[-5]) < 0.08


def claim_every_run_does_well_on_the_dev_set(dev_scores):
    assert dev_scores.min(axis=None) > 0.65


def claim_the_heads_are_close_and_far_above_the_baseline(test_scores, test_baseline):
    mean = test_scores.mean()
    assert min(mean["softmax"], mean["CRF"]) - 0.2 > test_baseline > 0
    assert abs(mean["CRF's lead"]) < 0.06


def claim_the_interval_is_about_twenty_points_wide(low, high, reported_f1):
    assert low < reported_f1 < high and 0.13 < high - low < 0.25


def claim_places_are_easy_and_about_half_the_birds_are_missed(card):
    assert card.loc["PLACE", "recall"] > 0.85 and 0.35 < card.loc["BIRD", "recall"] < 0.72


def claim_unseen_spans_are_harder(recall):
    assert recall.loc["seen", "recall"] > 0.8 and 0.45 < recall.loc["unseen", "recall"] < 0.75


def claim_the_live_run_falls_among_the_recorded_ones(splits, test_scores, test_baseline):
    assert abs(splits.loc[0, "baseline"] - test_baseline) < 1e-4
    for head in ("softmax", "CRF"):
        assert splits[head].min() < test_scores[head].mean() < splits[head].max()


def claim_what_holds_on_every_recorded_split(splits):
    assert (splits[["softmax", "CRF"]].min(axis="columns") > splits["baseline"]).all()
    assert (splits["unseen recall"] < splits["seen recall"]).all() and (splits["PLACE recall"] == 1).all()


def claim_the_crf_wins_four_splits_and_loses_four(crf_lead):
    assert [(crf_lead > 0).sum(), (crf_lead == 0).sum(), (crf_lead < 0).sum()] == [4, 0, 4]


def claim_the_commonest_mistake_is_a_miss(occurring):
    assert occurring.index[0] == "missed" and occurring["exact"] > occurring["missed"]


def claim_the_new_text_has_spans_with_confidences(found):
    assert "Ashby Farm" in set(found["text"]) and found["confidence"].between(0, 1).all()


def claim_the_top_band_is_calibrated(calibration):
    top = calibration.loc["over 0.9"]
    assert top["precision"] > 0.85 and abs(top["confidence"] - top["precision"]) < 0.12
    assert top["spans"] > calibration["spans"].drop("over 0.9").max()


def claim_the_tagger_finds_most_dev_spans(n_right, n_gold):
    assert 0.6 < n_right / n_gold < 0.9

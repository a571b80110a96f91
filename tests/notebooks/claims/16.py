"""Lesson 16: the live runs against the recorded ones, and what the repeats show."""

import numpy as np

QUOTED = [
    ("0.01", "by_rate.idxmax().unique()"),
    ("0.901×2 0.900", "means['F1'][:2]"),
    ("0.928", "means.loc['constrained CRF', 'F1']"),
    ("0.004", "leads['mean lead'].iloc[2]"),
    ("0.37 0.63", "emissions[0, 0].softmax(0)[1].item(), 1 - emissions[0, 0].softmax(0)[1].item()"),
    ("0.36", "gradient.item()"),
    ("0.901 0.909", "swaps.loc['softmax'][:2]"),
]

OTHER_ANSWERS = {
    "three_paths": ["three_paths = ['O I', 'O B', 'B I ']"],
    "stop_early": [
        """
def stop_early(scores, patience):
    for last in range(1, len(scores) + 1):
        kept = np.argmax(scores[:last]) + 1
        if last - kept == patience:
            break
    return [last, kept]
"""
    ],
}


def claim_both_models_learn_and_then_wobble(dev_curves):
    assert (dev_curves.max() > 0.88).all() and (dev_curves.loc[10:].std() > 0.003).all()


def claim_the_live_runs_fall_among_the_recorded_ones(live, f1s):
    for name in live.index[1:]:
        assert f1s[name].min() - 0.01 < live.loc[name, "F1"] < f1s[name].max() + 0.01


def claim_constraints_make_tags_valid_and_little_else(live):
    assert np.allclose(live["F1"], live["seqeval's F1"], rtol=0, atol=1e-9)
    assert live.loc["all O", "F1"] == 0 and live.loc["all O", "accuracy"] > 0.6
    assert live.loc["constrained softmax", "invalid orders"] == 0 < live.loc["softmax", "invalid orders"]
    assert abs(live.loc["constrained softmax", "F1"] - live.loc["softmax", "F1"]) < 0.005


def claim_the_crf_leads_with_every_seed_though_the_runs_overlap(f1s, lead_interval):
    assert (f1s["CRF"] > f1s["softmax"]).all() and (f1s["CRF"] < f1s["softmax"].max()).sum() >= 3
    assert lead_interval[0] > 0.01


def claim_the_crf_wins_more_orders_than_it_loses(n_cases):
    assert n_cases["only the CRF is right"] > n_cases["only softmax is right"] > 0
    assert n_cases["only the CRF is right"] >= 10


def claim_the_crf_makes_fewer_mistakes_of_every_kind(kinds):
    assert (kinds.loc["softmax"] - kinds.loc["CRF"]).idxmax() == "spurious"
    assert (kinds.loc["CRF"] < kinds.loc["softmax"]).all() and (kinds.idxmax(axis=1) == "boundary").all()


def claim_the_strongest_transitions_are_valid_steps(centred):
    strongest = centred.stack().abs().nlargest(4).index
    assert all(first[2:] == second[2:] for first, second in strongest)
    assert centred.loc["B-PROD", "I-PROD"] > 1 and -1 < centred.loc["O", "I-PROD"] < 0


def claim_a_borrowed_head_gives_more_than_biases(swaps):
    gain = swaps.loc["softmax"] - swaps.loc["softmax", "no head"]
    assert gain["learnt head"] > 2 * gain["no head + biases"] > 0


def claim_the_lead_holds_on_fresh_draws_of_every_size(leads_by_size):
    assert (leads_by_size["seeds ahead"] == 5).all()

"""Lesson 14: the live runs against the recorded ones, and other right answers."""

QUOTED = [
    ("0.71 0.83", "means['span F1'][['one direction', 'two directions']]"),
    ("0.53 0.77", "means['unknown words'][['two, no word dropout', 'two directions']]"),
    ("0.02", "means.loc['two directions', 'invalid orders']"),
    ("0.76 0.96", "torch.tensor([1.0, 2.0]).tanh().tolist()"),
]

OTHER_ANSWERS = {
    "paper_step": [
        """
import torch
memory = torch.tensor(1.0, requires_grad=True)
paper_step = (memory, memory.tanh() / 2)
"""
    ],
    "mean_loss": [
        """
def mean_loss(emissions, gold):
    real = gold != -100
    return -emissions[real].log_softmax(dim=1).gather(1, gold[real][:, None]).mean().item()
"""
    ],
    "reverse_each": [
        """
def reverse_each(words, lengths):
    places = torch.arange(words.shape[1])
    return words.gather(1, torch.where(places < lengths[:, None], lengths[:, None] - 1 - places, places))
"""
    ],
}


def claim_the_loss_falls_and_both_messages_come_out_right(losses, n_right):
    assert 0 < losses[-1] < losses[0] / 4 and n_right == 2


def claim_only_two_directions_can_tell_the_first_numerals_apart(live):
    assert live.loc["two directions", "first numerals"] > 0.94
    assert 0.4 < live.loc["one direction", "first numerals"] < 0.6


def claim_the_live_runs_fall_among_the_recorded_ones(live, f1s):
    for design, score in live["span F1"].items():
        assert f1s[design].min() - 0.06 < score < f1s[design].max() + 0.03


def claim_the_full_tagger_wins_most_draws(draws_won):
    assert draws_won.tolist() == [10, 9, 8]


def claim_only_the_bilstm_changes_its_mind(n_opinions):
    assert n_opinions["one direction"] == 1 <= n_opinions["two directions"]


def claim_some_tags_are_invalid(n_invalid):
    assert n_invalid["one direction"] > n_invalid["two directions"] >= 0

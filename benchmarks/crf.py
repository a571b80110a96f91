"""The CRF layer against pytorch-crf."""

import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from math import ceil
from statistics import geometric_mean
from timeit import Timer

import torch
import torchcrf

from benchmarks.timing import interleaved
from helpers.tagger import CRF

SHAPES = [(16, 12, 7), (32, 40, 9), (32, 40, 23), (64, 128, 17), (8, 512, 9), (32, 40, 100)]  # N, T, K
LOSS, VITERBI = "loss, forward and backward", "Viterbi"
TURN_SECONDS = 0.04  # well above the tick of any system's CPU clock

Contenders = dict[str, Callable[[], object]]


def _contenders(n: int, t: int, k: int) -> dict[str, Contenders]:
    """Both layers with the same parameters and batch, once they have given the same answers."""
    torch.manual_seed(0)
    ours, theirs = CRF(k), torchcrf.CRF(k, batch_first=True)
    for parameter in ours.parameters():
        torch.nn.init.normal_(parameter)
    theirs.start_transitions, theirs.transitions, theirs.end_transitions = (
        ours.start,
        ours.transitions,
        ours.end,
    )
    emissions, tags = torch.randn(n, t, k, requires_grad=True), torch.randint(k, (n, t))
    lengths = torch.linspace(t, t // 2, n).round()[torch.randperm(n)]
    mask = torch.arange(t) < lengths[:, None]

    torch.testing.assert_close(
        ours.nll(emissions, tags, mask).sum(), -theirs(emissions, tags, mask), rtol=1e-4, atol=0
    )
    if ours.decode(emissions, mask) != theirs.decode(emissions.double(), mask):
        raise AssertionError(f"The layers find different paths at shape {n, t, k}.")
    return {
        LOSS: {
            "ours": lambda: ours.nll(emissions, tags, mask).sum().backward(),
            "theirs": lambda: theirs(emissions, tags, mask).backward(),
        },
        VITERBI: {
            "ours": lambda: ours.decode(emissions, mask),
            "theirs": torch.no_grad()(lambda: theirs.decode(emissions, mask)),
        },
    }


def _seconds(contenders: Contenders) -> dict[str, float]:
    """CPU seconds for one call. In its turn, each contender makes enough calls to fill TURN_SECONDS."""
    timers = {name: Timer(run) for name, run in contenders.items()}
    calls = {name: ceil(TURN_SECONDS / min(timer.repeat(2, 1))) for name, timer in timers.items()}
    turns = interleaved(
        {name: partial(timer.timeit, calls[name]) for name, timer in timers.items()}, rounds=9
    )
    return {name: turns[name] / calls[name] for name in turns}


def rows() -> Iterator[tuple[str, str, float]]:
    """The work, its rival, and how many times faster ours is."""
    for work in (LOSS, VITERBI):
        ratios = []
        for shape in SHAPES:
            seconds = _seconds(_contenders(*shape)[work])
            ratios.append(seconds["theirs"] / seconds["ours"])
            yield f"{work}, N, T, K = {', '.join(map(str, shape))}", "pytorch-crf", ratios[-1]
        yield f"{work}, geometric mean", "pytorch-crf", geometric_mean(ratios)


def _peak_bytes(run: Callable[[], object]) -> int:
    """The peak in NumPy arrays and Python objects. tracemalloc does not see torch's own tensors."""
    tracemalloc.start()
    run()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def growth() -> Iterator[tuple[str, float, float]]:
    """The work, and the factors by which its time and memory grow from N, T, K = 64, 128, 17."""
    base = _contenders(64, 128, 17)
    for change, larger in (("length", _contenders(64, 1280, 17)), ("batch", _contenders(640, 128, 17))):
        for work in (LOSS, VITERBI):
            small, large = base[work]["ours"], larger[work]["ours"]
            seconds = _seconds({"small": small, "large": large})
            time_ratio = seconds["large"] / seconds["small"]
            yield f"{work}, ten times the {change}", time_ratio, _peak_bytes(large) / _peak_bytes(small)

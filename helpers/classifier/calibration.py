"""Turning scores into probabilities, from scores for texts that the model had not trained on."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit, log_softmax

from helpers.classifier.linear import choose
from helpers.classifier.scoring import macro_f1

_CUTS = np.array([0.5, 0.4, 0.3, 0.2])  # probabilities from which one of several labels may be given
_CAUTION = 0.1  # a penalty on the slope and the shifts, which keeps a few lucky texts from making it sure


class Calibration(NamedTuple):
    """A logit is `slope * score + shift`. `head_start` is LinearModel's."""

    slope: float
    shift: np.ndarray
    head_start: np.ndarray
    macro_f1: float


def calibrate(scores: np.ndarray, truth: np.ndarray, several: bool, never_none: bool) -> Calibration:
    shares = (truth.sum(axis=0) + 1) / (len(truth) + 2)
    usual = np.log(shares / (1 - shares) if several else shares)

    def loss_and_gradient(values: np.ndarray) -> tuple[float, np.ndarray]:
        logits = values[0] * scores + usual + values[1:]
        if several:
            loss, errors = -log_expit(np.where(truth, logits, -logits)).sum(), expit(logits) - truth
        else:
            logs = log_softmax(logits, axis=1)
            loss, errors = -logs[truth].sum(), np.exp(logs) - truth
        gradient = np.array([(errors * scores).sum(), *errors.sum(axis=0)])
        return loss + _CAUTION * values @ values, gradient + 2 * _CAUTION * values

    bounds = [(0.01, None)] + [(None, None)] * len(usual)
    values = minimize(loss_and_gradient, [1, *0 * usual], jac=True, method="L-BFGS-B", bounds=bounds).x
    slope, shift = values[0], usual + values[1:]
    # The scores already treat all classes alike, so with one label they decide by themselves.
    options = [np.full(len(shift), np.log((1 - cut) / cut)) for cut in _CUTS] if several else [-shift]
    f1 = [macro_f1(truth, choose(slope * scores + shift + each, several, never_none)) for each in options]
    return Calibration(slope, shift, options[np.argmax(f1)], max(f1))

"""How sure a CRF is of a whole span: the probability of all the paths that hold exactly that span."""

from collections.abc import Sequence
from math import prod

import numpy as np
from torch import Tensor

from helpers import trellis
from helpers.spans import Span
from helpers.tagger.crf import CRF
from helpers.tagger.crf_input import as_array, checked_batch
from helpers.tagger.scaled import forward_backward
from helpers.tagger.vocabulary import pad


def span_probabilities(
    crf: CRF, emissions: Tensor, path: Sequence[int], spans: Sequence[Span], shown: Sequence[str]
) -> list[float]:
    """For each span of a valid `path`. `shown` gives the BIO name of each of the CRF's tags."""
    start, transitions, end = crf.score_tables()
    scores = as_array(emissions).astype(float)
    log_z, alpha = trellis.forward(scores, transitions, start, end)
    beta = trellis.backward(scores, transitions, end=end)
    stops = np.array([not tag.startswith("I") for tag in shown])  # tags that do not carry a span on

    def probability(first: int, after: int) -> float:
        inside = sum(transitions[path[t - 1], path[t]] + scores[t, path[t]] for t in range(first + 1, after))
        if after == len(path):
            onward = end[path[-1]]
        else:
            onward = np.logaddexp.reduce((transitions[path[after - 1]] + scores[after] + beta[after])[stops])
        return min(float(np.exp(alpha[first, path[first]] + inside + onward - log_z)), 1.0)

    return [probability(span.start, span.end) for span in spans]


@np.errstate(invalid="ignore", divide="ignore")  # under the padding, and in doubtful sentences
def batch_probabilities(
    crf: CRF,
    emissions: Tensor,
    mask: Tensor,
    paths: list[list[int]],
    spans: list[list[Span]],
    shown: Sequence[str],
) -> list[list[float]]:
    """`span_probabilities` for a whole batch at once.

    Given the sentence, the tags are a Markov chain. So a span's probability is that of its first tag,
    times that of each next tag given the one before, times that of the span then stopping.
    """
    posterior = forward_backward(checked_batch(emissions, mask, *crf.score_tables()))
    tags = pad(paths).numpy().T  # (T, N)
    t, n = np.arange(len(tags))[:, None], np.arange(len(paths))
    first = posterior.marginals[t, tags, n]
    # P(each tag at t + 1 | the path's tag at t), shape (T - 1, N, K)
    following = posterior.moves[tags[:-1]] * posterior.onward[1:].mT
    following *= (posterior.alpha[t, tags, n] / first)[:-1, :, None]
    follows = following[t[:-1], n, tags[1:]]
    stops: np.ndarray = np.ones(tags.shape)
    stops[:-1] -= following @ np.array([tag.startswith("I") for tag in shown], float)
    rows = zip(first.T.tolist(), follows.T.tolist(), stops.T.tolist(), strict=True)
    return [
        span_probabilities(crf, emissions[i, : len(paths[i])], paths[i], spans[i], shown)
        if posterior.doubtful[i]
        else [min(opens[a] * prod(goes_on[a : b - 1]) * ends[b - 1], 1.0) for _, a, b in spans[i]]
        for i, (opens, goes_on, ends) in enumerate(rows)
    ]

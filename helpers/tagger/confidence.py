"""How sure a CRF is of a whole span: the probability of all the paths that hold exactly that span.

Given the sentence, the tags are a Markov chain. So a span's probability is that of its first tag,
times that of each next tag given the one before, times that of the span then stopping.
"""

from collections.abc import Sequence
from math import prod

import numpy as np
from torch import Tensor

from helpers import trellis
from helpers.spans import Span
from helpers.tagger.crf import CRF
from helpers.tagger.crf_input import Batch, checked_batch
from helpers.tagger.scaled import forward_backward
from helpers.tagger.vocabulary import pad


def span_probabilities(
    crf: CRF,
    emissions: Tensor,
    mask: Tensor,
    paths: list[list[int]],
    spans: list[list[Span]],
    shown: Sequence[str],
) -> list[list[float]]:
    """For each span of each sentence's valid path. `shown` gives the BIO name of each of the CRF's tags."""
    tags = pad(paths).numpy().T  # (T, N)
    first, following = _chain(checked_batch(emissions, mask, *crf.score_tables()), tags)
    follows = np.take_along_axis(following, tags[1:, :, None], axis=2)[..., 0]
    stops: np.ndarray = np.ones(tags.shape)
    with np.errstate(invalid="ignore"):  # under the padding
        stops[:-1] -= following @ np.array([tag.startswith("I") for tag in shown], float)
    rows = zip(first.T.tolist(), follows.T.tolist(), stops.T.tolist(), spans, strict=True)
    return [
        [min(opens[a] * prod(goes_on[a : b - 1]) * ends[b - 1], 1.0) for _, a, b in its_spans]
        for opens, goes_on, ends, its_spans in rows
    ]


@np.errstate(invalid="ignore", divide="ignore")  # under the padding, and in doubtful sentences
def _chain(batch: Batch, tags: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """P(the path's tag at t), shape (T, N), and P(each tag at t + 1 | that), shape (T - 1, N, K)."""
    posterior = forward_backward(batch)
    t, n = np.ogrid[: len(tags), : tags.shape[1]]
    first = posterior.marginals[t, tags, n]
    following = posterior.moves[tags[:-1]] * posterior.onward[1:].mT
    following *= (posterior.alpha[t, tags, n] / first)[:-1, :, None]
    for row in np.flatnonzero(posterior.doubtful):  # redone exactly, in log space
        length = batch.lengths[row]
        scores, path = batch.scores[:length, :, row], tags[:length, row]
        first[:length, row] = trellis.marginals(scores, batch.transitions)[range(length), path]
        onward = batch.transitions[path[:-1]] + (scores + trellis.backward(scores, batch.transitions))[1:]
        following[:, row] = 0
        following[: length - 1, row] = np.exp(onward - trellis.logsumexp(onward, axis=1, keepdims=True))
    return first, following

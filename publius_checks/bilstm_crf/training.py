"""Tasks of the BiLSTM-CRF lab: training and tagging, judged on a tiny model that records how it is used."""

from collections.abc import Callable, Iterator, Sequence
from statistics import fmean
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from helpers.course.judging.tasks import Case, Task
from helpers.course.judging.values import Tolerance, plain, same
from helpers.tagger import PAD, Vocabulary, pad, seeded
from publius_checks.bilstm_crf.batches import padded
from publius_checks.shared.findings import IGNORE, Findings, first_difference
from publius_checks.shared.mistakes import with_argument

Example = tuple[list[int], list[int]]
_RATE = 0.1
_ROUNDING = Tolerance(1e-3, 1e-4)
_FIRST_OPTIMISER = 10  # seconds, since making it loads more of PyTorch


class Recorder(nn.Module):
    """One weight. A batch's loss is that weight times the mean of its sentences' first word numbers."""

    def __init__(self, n_tags: int = 1) -> None:
        super().__init__()
        self.weight, self.n_tags = nn.Parameter(torch.tensor(5.0)), n_tags
        self.batches: list[tuple[Tensor, Tensor, Tensor]] = []
        self.losses: list[float] = []
        self.modes: list[bool] = []
        self.recorded_gradients = False

    def loss(self, words: Tensor, tags: Tensor, mask: Tensor) -> Tensor:
        loss = self.weight * words[:, 0].float().mean()
        self.batches.append((words, tags, mask))
        self.losses.append(loss.item())
        self.modes.append(self.training)
        return loss

    def decode(self, words: Tensor, mask: Tensor) -> list[list[int]]:
        if not mask.numel() or not mask.any(1).all():
            raise ValueError("model.decode needs at least one sentence, and a token in each.")
        self.modes.append(self.training)
        self.recorded_gradients |= torch.is_grad_enabled()
        return [(row[real] % self.n_tags).tolist() for row, real in zip(words, mask, strict=True)]


def _tensors(examples: Sequence[Example]) -> tuple[Tensor, Tensor, Tensor]:
    words, mask = padded([words for words, _ in examples], PAD)
    return words, pad([tags for _, tags in examples], IGNORE), mask


def one_epoch(model: Any, optimiser: Any, examples: Sequence[Example], batch_size: int) -> float:
    model.train()
    losses = []
    for batch in torch.utils.data.BatchSampler(torch.utils.data.RandomSampler(examples), batch_size, False):
        optimiser.zero_grad()
        loss = model.loss(*_tensors([examples[place] for place in batch]))
        loss.backward()
        optimiser.step()
        losses.append(loss.item())
    return fmean(losses)


def _draw_examples(rng: np.random.Generator, n_examples: int) -> list[Example]:
    """No two have the same first word, so a batch shows which ones it holds."""
    lengths = rng.integers(1, 4, n_examples)
    return [
        ([int(first) + 2, *rng.integers(1, 9, length - 1).tolist()], rng.integers(3, size=length).tolist())
        for first, length in zip(rng.permutation(n_examples), lengths, strict=True)
    ]


def _epoch_cases(rng: np.random.Generator) -> Iterator[Case]:
    about = "The check runs two epochs, with a model of one weight that records its batches."
    for n_examples, batch_size in [(1, 1), (2, 1), (2, 2), (3, 2), (2, 5), (4, 2), (7, 3), (40, 4), (45, 16)]:
        yield Case(about, examples=_draw_examples(rng, n_examples), batch_size=batch_size)


def _probe_epoch(function: Callable[..., Any], examples: list[Example], batch_size: int) -> Findings:
    model, by_first_word = Recorder(), {example[0][0]: example for example in examples}
    optimiser = torch.optim.SGD(model.parameters(), lr=_RATE)
    epochs, means = [], []
    with seeded(0):
        for _ in range(2):
            done = len(model.batches)
            mean = plain(function(model.eval(), optimiser, examples, batch_size))
            epochs.append([words[:, 0].tolist() for words, _, _ in model.batches[done:]])
            means.append(same(mean, fmean(model.losses[done:] or [0]), _ROUNDING))
    batches = [batch for epoch in epochs for batch in epoch]
    well_formed = all(
        all(first in by_first_word for first in batch)
        and all(
            isinstance(part, Tensor) and part.dtype == wanted.dtype and torch.equal(part, wanted)
            for part, wanted in zip(given, _tensors([by_first_word[first] for first in batch]), strict=True)
        )
        for batch, given in zip(batches, model.batches, strict=True)
    )
    groupings = [sorted(map(sorted, epoch)) for epoch in epochs]
    return {
        "words, tags and mask": well_formed,
        "batch sizes": [sorted(map(len, epoch), reverse=True) for epoch in epochs],
        "each example once": all(sorted(sum(epoch, [])) == sorted(by_first_word) for epoch in epochs),  # noqa: RUF017
        "training mode": all(model.modes),
        "weight moves": model.weight.item() != 5,
        "one step for each batch": same(model.weight.item(), 5 - _RATE * sum(map(fmean, batches)), _ROUNDING),
        "new batches each epoch": len(examples) < 40 or groupings[0] != groupings[1],
        "returns the mean loss": all(means),
    }


TRAIN_EPOCH = Task(
    name="train_epoch",
    points=3,
    cases=_epoch_cases,
    reference=one_epoch,
    drive=_probe_epoch,
    seconds=_FIRST_OPTIMISER,
    fault=first_difference(
        {
            "words, tags and mask": "Call model.loss(words, tags, mask), with the words padded by PAD, the "
            "tags of the same sentences padded by IGNORE, and their mask.",
            "batch sizes": "Every batch has batch_size examples, except a smaller one for any left over.",
            "each example once": "An epoch uses every example exactly once.",
            "training mode": "The model was left in eval mode, so it has no dropout. Call model.train().",
            "weight moves": "The weight never changed. A batch needs backward and then step, with no "
            "zero_grad between them.",
            "one step for each batch": "The weight is not where one step for each batch would put it. "
            "Gradients add up unless you call zero_grad for every batch.",
            "new batches each epoch": "Both epochs had the same batches. Shuffle the examples before you "
            "cut them into batches, and do not set a seed in the function.",
            "returns the mean loss": "Return the plain mean of the batches' losses, as one number.",
        }
    ),
)


def fitted(
    model: Any,
    optimiser: Any,
    examples: Sequence[Example],
    dev_score: Callable[[Any], float],
    batch_size: int,
    n_epochs: int,
    patience: int,
) -> list[float]:
    scores: list[float] = []
    saved = []
    while len(scores) < n_epochs and (not scores or np.argmax(scores) >= len(scores) - patience):
        one_epoch(model, optimiser, examples, batch_size)
        scores.append(dev_score(model))
        saved.append({name: weights.clone() for name, weights in model.state_dict().items()})
    model.load_state_dict(saved[np.argmax(scores)])
    return scores


def _fit_cases(rng: np.random.Generator) -> Iterator[Case]:
    about = "The check's dev_score gives dev_scores in turn, and epochs are counted from 1."
    planned = [([5], 1), ([5, 3], 2), ([3, 5], 1), ([0, 0], 2), ([-3, -2, -4], 3), ([5, 5, 9], 1)]
    planned += [([5, 3, 4, 9], 2), ([5, 3, 6, 4, 7, 1], 2), ([2, 5, 5, 1], 9)]
    drawn = [(rng.integers(10, size=n).tolist(), int(rng.integers(1, 5))) for n in [4, 5, 6, 7, 8, 9] * 2]
    for scores, patience in planned + drawn:
        given = {"dev_scores": [score / 10 for score in scores], "n_epochs": len(scores)}
        yield Case(about, **given, patience=patience, batch_size=int(rng.integers(1, 4)))


def _probe_fit(
    function: Callable[..., Any], dev_scores: list[float], n_epochs: int, patience: int, batch_size: int
) -> Findings:
    model, examples = Recorder(), [([2], [0])] * 6
    optimiser = torch.optim.SGD(model.parameters(), lr=_RATE)
    per_epoch, scored_after = len(examples) // batch_size, []

    def dev_score(scored: Recorder) -> float:
        scored_after.append(len(scored.eval().batches) / per_epoch)
        return dev_scores[min(len(scored_after), n_epochs) - 1]

    with seeded(0):
        scores = function(model, optimiser, examples, dev_score, batch_size, n_epochs, patience)
    return {
        "scored once after each epoch": scored_after == list(range(1, len(model.batches) // per_epoch + 1)),
        "epochs run": len(model.batches) / per_epoch,
        "training mode": all(model.modes),
        "epoch kept": round((5 - model.weight.item()) / (2 * _RATE * per_epoch), 2),  # each step is alike
        "returned": scores,
    }


def _keeping(pick: Callable[[list[float]], int]) -> Callable[..., list[float]]:
    """A loop that stops rightly, and then goes back to the epoch that `pick` chooses."""

    def mistaken(model: Any, optimiser: Any, examples: Any, dev_score: Any, *settings: int) -> list[float]:
        weights = []

        def noting(scored: Recorder) -> float:
            weights.append(scored.weight.data.clone())
            return dev_score(scored)

        scores = fitted(model, optimiser, examples, noting, *settings)
        model.weight.data = weights[pick(scores)]
        return scores

    return mistaken


FIT = Task(
    name="fit",
    points=3,
    cases=_fit_cases,
    reference=fitted,
    drive=_probe_fit,
    seconds=_FIRST_OPTIMISER,
    fault=first_difference(
        {
            "scored once after each epoch": "Call dev_score(model) exactly once after each epoch.",
            "epochs run": "Stop after n_epochs, or once `patience` epochs in a row have not beaten the best "
            "score so far. A tie does not beat it, and a new best starts the count again.",
            "training mode": "Scoring leaves the model in eval mode, and each epoch must put it back.",
            "epoch kept": "The model should end with the weights of its first best epoch.",
            "returned": "Return a list with the dev score of every epoch that was run.",
        }
    ),
    mistakes=[
        (
            "The model ends with its last weights. Save a deepcopy of state_dict(), which is otherwise the "
            "model's own tensors, and load it at the end, also when you stop early.",
            _keeping(lambda scores: -1),
        ),
        ("You keep the lowest score. A higher dev score is better.", _keeping(lambda s: s.index(min(s)))),
        ("You wait one epoch too long before you stop.", with_argument(fitted, "patience", lambda n: n + 1)),
        ("You never stop early. Use the patience.", with_argument(fitted, "patience", lambda _: 1000)),
    ],
)


def tagged(
    model: Any, vocabulary: Vocabulary, sentences: Sequence[Sequence[str]], tag_names: Sequence[str]
) -> list[list[str]]:
    rows = {place: vocabulary.encode(tokens) for place, tokens in enumerate(sentences) if len(tokens)}
    with torch.no_grad():
        paths = model.eval().decode(*padded(list(rows.values()), PAD)) if rows else []
    by_place = dict(zip(rows, paths, strict=True))
    return [[tag_names[tag] for tag in by_place.get(place, [])] for place in range(len(sentences))]


def _tagging_cases(rng: np.random.Generator) -> Iterator[Case]:
    words = ["send", "sari", "silk", "to", "Dhaka", "শাড়ি"]
    about = "The check's model tags each word with its number, modulo the number of tags."
    for lengths in [[], [0], [1], [2, 1], [1, 3], [0, 2], [2, 0, 0, 3, 1], [4, 6, 2, 5], [3, 1] * 40]:
        for tag_names in (["O", "B-PROD", "I-PROD"], ["VERB", "NOUN", "ADP", "NUM"]):
            sentences = [rng.choice(words, length).tolist() for length in lengths]
            yield Case(about, known_words=words[:4], sentences=sentences, tag_names=tag_names)


def _probe_tagging(
    function: Callable[..., Any], known_words: list[str], sentences: list[list[str]], tag_names: list[str]
) -> Findings:
    model = Recorder(len(tag_names))
    tags = plain(function(model, Vocabulary([known_words]), sentences, tag_names))
    return {"tags": tags, "eval mode": not any(model.modes), "no gradients": not model.recorded_gradients}


TAG_SENTENCES = Task(
    name="tag_sentences",
    cases=_tagging_cases,
    reference=tagged,
    drive=_probe_tagging,
    fault=first_difference(
        {
            "tags": "Return a list of tag names for each sentence, in order, and [] for an empty sentence.",
            "eval mode": "The model is in training mode, so dropout spoils its tags. Call model.eval().",
            "no gradients": "Decode under torch.no_grad(), so that autograd records nothing.",
        }
    ),
)


def call_seeded(function: Callable[..., Any], *arguments: Any) -> Any:
    """So that the same answer gets the same score whenever it is checked."""
    with seeded(0):
        return function(*arguments)

"""A tagger, ready to use."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from itertools import accumulate, groupby
from math import inf
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn

from helpers.files.user_files import FilePath
from helpers.pretrained.exporting import export
from helpers.pretrained.grouping import by_length, chunks
from helpers.pretrained.tuned import TunedEncoder
from helpers.sentence import Sentence
from helpers.spans import Span, to_spans
from helpers.tagger.confidence import span_probabilities
from helpers.tagger.constraints import allowed_moves
from helpers.tagger.crf import CRF
from helpers.tagger.cutting import Cutter
from helpers.tagger.encoding import Encoded, Encoder, tokens_of
from helpers.tagger.familiar import SAMPLE_TOKENS, Familiar
from helpers.tagger.network import Network, TunedEmissions
from helpers.tagger.places import Found, widened, widened_tags
from helpers.tagger.repeatable import one_thread
from helpers.tagger.settings import Settings
from helpers.tagger.tag_codes import shown_tags
from helpers.tagger.vocabulary import PAD, Vocabulary, checked_tokens, pad

Tokens = Sentence | Sequence[str]
Placed = tuple[list[str], list[tuple[int, int]]]  # a sentence's tokens, and their places in its text

BATCH_TOKENS = 4_000
CHUNK_TOKENS = 50_000  # sorted by length together, so that a batch needs little padding
TOKEN_CHARACTERS = 5  # so many characters count as a token, where tokens are longer
IGNORE = -100  # the tag under the padding; cross_entropy skips it
NEAR_TIE = 1e-3  # far above the rounding in an emission


class Tagger:
    """What `train_tagger` returns: the model as it was after its best epoch, and a record of its training."""

    def __init__(self, settings: Settings, encoder: Encoder, tags: list[str], scheme: str | None) -> None:
        self.settings, self.encoder = settings, encoder
        self.tags, self.scheme = tags, scheme  # the emissions' columns, and their scheme: None for plain tags
        self.cutter = Cutter()
        self.familiar: Familiar | None = None
        self.without_features: Tagger | None = None  # tags whatever comes with no extra columns
        self.network = TunedEmissions() if settings.fine_tune else Network(encoder, len(tags), settings)
        self.crf = CRF(len(tags)) if settings.head == "crf" else None  # all zeros: draws no random numbers
        self.model = nn.ModuleList([self.network, self.crf] if self.crf else [self.network]).eval()
        self._shown = shown_tags(tags, scheme)
        self._moves = allowed_moves(tags, scheme) if scheme else ()
        if self.crf and settings.constrained is not False:
            self.crf.constrain(*self._moves)
        self.history, self.best_epoch, self.seconds = pd.DataFrame(), 0, 0.0

    def __repr__(self) -> str:
        head = "softmax" if self.crf is None else "CRF"
        if self.settings.fine_tune and self.encoder.pretrained:
            return f"<{self.encoder.pretrained.name}, fine-tuned with a {head} head: {len(self.tags)} tags>"
        over = f", over {self.encoder.pretrained.name}" if self.encoder.pretrained else ""
        return (
            f"<BiLSTM tagger with a {head} head{over}: {len(self.vocabulary)} words, {len(self.tags)} tags>"
        )

    @property
    def vocabulary(self) -> Vocabulary:
        return self.encoder.words

    def emissions(self, sentence: Tokens) -> Tensor:
        """The network's score for each token and tag, shape (T, K)."""
        return self._emissions(self.encoder.encode(sentence))

    def _emissions(self, encoded: Encoded) -> Tensor:
        if not encoded.words:
            return torch.empty(0, len(self.tags))
        with torch.no_grad(), one_thread():
            return self.network(self.encoder.batch([encoded]))[0]

    def loss(self, emissions: Tensor, gold: list[list[int]]) -> Tensor:
        """The mean NLL of a token, or of a sentence for a CRF whose batches are counted in sentences."""
        tags = pad(gold, IGNORE)
        if self.crf is None:
            return nn.functional.cross_entropy(emissions.flatten(0, 1), tags.flatten(), ignore_index=IGNORE)
        nll = self.crf.nll(emissions, tags, tags != IGNORE)
        return nll.mean() if self.settings.batch_size else nll.sum() / (tags != IGNORE).sum()

    def decode(self, emissions: Tensor, mask: Tensor, crf: CRF | None = None) -> list[list[str]]:
        """The tags for a batch of emissions, by the tagger's own head unless a CRF is given."""
        return [[self._shown[tag] for tag in path] for path in _paths(emissions, mask, crf or self.crf)]

    def predict(self, sentences: Iterable[Tokens], constrained: bool = False) -> list[list[str]]:
        """Tags for each sentence or list of tokens. If `constrained`, the best that are valid BIO."""
        if isinstance(sentences, str | Sentence):
            raise ValueError(
                "predict takes a list of sentences, each a Sentence or a list of tokens: "
                "for one text, write predict([text.split()]), or use annotate(text)."
            )
        groups = groupby(sentences, self._tagger_for)
        return [tags for tagger, group in groups for tags in tagger._predicted(group, constrained)]

    def marginals(self, sentences: Iterable[Tokens]) -> list[pd.DataFrame]:
        """For each sentence, P(token has tag) over the valid paths: a row a token, a column a tag."""
        names = pd.Index(dict.fromkeys(self._shown))
        merge = np.eye(len(names))[names.get_indexer(pd.Index(self._shown))]
        tables = []
        for tagger, group in groupby(sentences, self._tagger_for):
            crf = tagger._constrained()
            for scores in map(tagger._emissions, tagger.encoder.encode_all(group)):
                learnt = crf.marginals(scores[None].double())[0] if len(scores) else scores.double()
                tables.append(pd.DataFrame(learnt.numpy() @ merge, columns=names))
        return tables

    def spans(self, sentence: Tokens) -> list[Found]:
        """The spans of the best valid path, each with its probability. With plain tags, each token is one."""
        return next(self.all_spans([sentence]))

    def all_spans(self, sentences: Iterable[Tokens]) -> Iterator[list[Found]]:
        """`spans` for each of many sentences, much faster than one at a time."""
        for tagger, group in groupby(sentences, self._tagger_for):
            for chunk, owners in tagger._chunks(group):
                for found, owner in zip(tagger._found(chunk), owners, strict=True):
                    yield widened(found, owner) if owner else found

    def annotate(self, text: str) -> pd.DataFrame:
        """The spans in raw text. `start` and `end` count its characters as typed."""
        rows = [(text[span.start : span.end], *span) for span in next(self.annotate_all([text]))]
        return pd.DataFrame(rows, columns=["text", "label", "start", "end", "confidence"])

    def annotate_all(
        self, texts: Iterable[str], on_note: Callable[[str], object] = warnings.warn
    ) -> Iterator[list[Found]]:
        """The spans in each of many raw texts, in characters. It reads the texts as it needs them.

        If they are unlike the training text, `on_note` is told so, once.
        """
        if isinstance(texts, str):
            raise ValueError("annotate_all takes a list of texts. For one text, use annotate(text).")
        tagger, note = self.without_features or self, None
        spans: list[Found] = []
        for number, chunk in enumerate(chunks(self._placed(texts), _size, CHUNK_TOKENS)):
            sentences = [tokens for tokens, _ in chunk if tokens]
            worth_judging = number == 0 or sum(map(len, sentences)) >= SAMPLE_TOKENS  # not a few left over
            if not note and worth_judging and (note := self.note_on(sentences)):
                on_note(note)
            text_numbers = accumulate(not tokens for tokens, _ in chunk)
            documents = [text for text, (tokens, _) in zip(text_numbers, chunk, strict=True) if tokens]
            found = iter(tagger._found(tagger.encoder.encode_all(sentences, documents)))
            for tokens, places in chunk:
                if tokens:
                    spans += [
                        Found(label, places[first][0], places[after - 1][1], confidence)
                        for label, first, after, confidence in next(found)
                    ]
                else:
                    yield spans
                    spans = []

    def export(self, folder: FilePath) -> Path:
        """Write a fine-tuned tagger for `transformers.pipeline("ner")`, which cannot use its CRF."""
        if not isinstance(tuned := self.encoder.pretrained, TunedEncoder):
            raise ValueError("Only a fine-tuned tagger can be exported, and this one is a BiLSTM.")
        return export(tuned.tokenizer(), replace(tuned, labels=self._shown).network(), folder)

    def note_on(self, sentences: Sequence[Sequence[str]]) -> str | None:
        """How these lists of tokens differ from the training text, if enough to spoil their tags."""
        return self.familiar.note_on(sentences, self.encoder) if self.familiar else None

    def _placed(self, texts: Iterable[str]) -> Iterator[Placed]:
        """One sentence at a time, however long its text. An empty one marks the end of each text."""
        for text in texts:
            for places in self.cutter.places(text):
                yield [text[start:end] for start, end in places], places
            yield [], []

    def _tagger_for(self, sentence: Tokens) -> "Tagger":
        has_features = isinstance(sentence, Sentence) and sentence.features is not None
        return self if has_features else self.without_features or self

    def _predicted(self, sentences: Iterable[Tokens], constrained: bool) -> Iterator[list[str]]:
        crf = self._constrained() if constrained else self.crf
        for chunk, owners in self._chunks(sentences):
            tags: list[list[str]] = [[] for _ in chunk]
            for rows, _, _, paths in self._decoded(chunk, crf):
                for row, path in zip(rows, paths, strict=True):
                    tags[row] = widened_tags([self._shown[tag] for tag in path], owners[row])
            yield from tags

    def _chunks(self, sentences: Iterable[Tokens]) -> Iterator[tuple[list[Encoded], list[list[int]]]]:
        """Many sentences at a time. If their tokens had to be cut further, with the owner of each piece."""

        def cut(sentence: Tokens) -> tuple[Tokens, list[int]]:
            if not self.cutter.splits_tokens:
                return sentence, []
            tokens = checked_tokens(tokens_of(sentence))
            whole = sentence if isinstance(sentence, Sentence) else Sentence(tokens, ["O"] * len(tokens))
            in_pieces, owners = self.cutter.split(whole)
            return (sentence, []) if len(owners) == len(tokens) else (in_pieces, owners)

        for chunk in chunks(map(cut, sentences), lambda pair: len(tokens_of(pair[0])), CHUNK_TOKENS):
            yield self.encoder.encode_all(each for each, _ in chunk), [owners for _, owners in chunk]

    def _decoded(
        self, sentences: list[Encoded], crf: CRF | None
    ) -> Iterator[tuple[list[int], Tensor, Tensor, list[list[int]]]]:
        """For each batch: which sentences it holds, and their emissions, mask and best paths."""
        lengths = [len(sentence.words) for sentence in sentences]
        for batch in by_length(lengths, BATCH_TOKENS):
            if not (rows := [row for row in batch if lengths[row]]):
                continue
            with torch.no_grad(), one_thread():
                inputs = self.encoder.batch([sentences[row] for row in rows])
                emissions, mask = self.network(inputs), inputs.words != PAD
                paths, tied = _paths_and_ties(emissions, mask, crf)
                # Rounding in a matrix product varies with the batch's shape, and could tip a near tie.
                for i in tied:
                    alone = self.network(self.encoder.batch([sentences[rows[i]]]))
                    emissions[i, mask[i]] = alone[0]
                    [paths[i]] = _paths(alone, mask[None, i, mask[i]], crf)
            yield rows, emissions, mask, paths

    def _found(self, sentences: list[Encoded]) -> list[list[Found]]:
        crf = self._constrained()
        found: list[list[Found]] = [[] for _ in sentences]
        for rows, emissions, mask, paths in self._decoded(sentences, crf):
            if self.scheme:
                spans = [to_spans([self._shown[tag] for tag in path]) for path in paths]
                confidences = span_probabilities(crf, emissions, mask, paths, spans, self._shown)
            else:
                spans = [[Span(self.tags[tag], t, t + 1) for t, tag in enumerate(path)] for path in paths]
                confidences = crf.marginals(emissions, mask).gather(2, pad(paths)[..., None])[..., 0].tolist()
            for row, its_spans, its_confidences in zip(rows, spans, confidences, strict=True):
                found[row] = [
                    Found(*span, each) for span, each in zip(its_spans, its_confidences, strict=False)
                ]
        return found

    def _constrained(self) -> CRF:
        # With all its scores 0, a CRF ranks paths as softmax does.
        return (deepcopy(self.crf) or CRF(len(self.tags))).constrain(*self._moves)


def _size(sentence: Placed) -> int:
    places = sentence[1]
    return max(len(places), (places[-1][1] - places[0][0]) // TOKEN_CHARACTERS) if places else 0


def _paths(emissions: Tensor, mask: Tensor, crf: CRF | None) -> list[list[int]]:
    if crf:
        return crf.decode(emissions, mask)
    return [path[:n] for path, n in zip(emissions.argmax(2).tolist(), mask.sum(1).tolist(), strict=True)]


def _paths_and_ties(emissions: Tensor, mask: Tensor, crf: CRF | None) -> tuple[list[list[int]], list[int]]:
    """The best paths, and which of them only just won."""
    if len(emissions) == 1 or emissions.shape[2] == 1:  # already alone, or with one tag and so no rival
        return _paths(emissions, mask, crf), []
    if crf:
        paths, leads = crf.decode_with_leads(emissions, mask)
    else:
        first, second = emissions.topk(2).values.unbind(2)
        paths, leads = _paths(emissions, mask, None), (first - second).where(mask, inf).amin(1).tolist()
    return paths, [i for i, lead in enumerate(leads) if lead < NEAR_TIE]

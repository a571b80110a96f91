"""A tagger, ready to use."""

from collections.abc import Iterable, Sequence
from copy import deepcopy
from typing import NamedTuple

import pandas as pd
import regex
import torch
from torch import Tensor, nn

from helpers.sentence import Sentence
from helpers.spans import to_spans
from helpers.tagger.confidence import span_probabilities
from helpers.tagger.constraints import allowed_moves
from helpers.tagger.crf import CRF
from helpers.tagger.encoding import Encoder
from helpers.tagger.network import Network
from helpers.tagger.repeatable import one_thread
from helpers.tagger.settings import Settings
from helpers.tagger.tag_codes import shown_tags
from helpers.tagger.vocabulary import Vocabulary
from helpers.text import token_offsets

Tokens = Sentence | Sequence[str]


class Found(NamedTuple):
    """A predicted span, in tokens, and the probability that the model gives to exactly that span."""

    label: str
    start: int
    end: int
    confidence: float


class Tagger:
    """What `train_tagger` returns: the model as it was after its best epoch, and a record of its training."""

    def __init__(self, settings: Settings, encoder: Encoder, tags: list[str], scheme: str | None) -> None:
        self.settings, self.encoder = settings, encoder
        self.tags, self.scheme = tags, scheme  # the emissions' columns, and their scheme: None for plain tags
        self.network = Network(encoder, len(tags), settings)
        self.crf = CRF(len(tags)) if settings.head == "crf" else None  # all zeros: draws no random numbers
        self.model = nn.ModuleList([self.network, self.crf] if self.crf else [self.network]).eval()
        self._shown = shown_tags(tags, scheme)
        self._moves = allowed_moves(tags, scheme) if scheme else ()
        if self.crf and settings.constrained is not False:
            self.crf.constrain(*self._moves)
        self.history, self.best_epoch, self.seconds = pd.DataFrame(), 0, 0.0

    def __repr__(self) -> str:
        head = "softmax" if self.crf is None else "CRF"
        return f"<BiLSTM tagger with a {head} head: {len(self.vocabulary)} words, {len(self.tags)} tags>"

    @property
    def vocabulary(self) -> Vocabulary:
        return self.encoder.words

    def emissions(self, sentence: Tokens) -> Tensor:
        """The network's score for each token and tag, shape (T, K)."""
        encoded = self.encoder.encode(sentence)
        if not encoded.words:
            return torch.empty(0, len(self.tags))
        with torch.no_grad(), one_thread():
            return self.network(self.encoder.batch([encoded]))[0]

    def decode(self, emissions: Tensor, mask: Tensor, crf: CRF | None = None) -> list[list[str]]:
        """The tags for a batch of emissions, by the tagger's own head unless a CRF is given."""
        if crf := crf or self.crf:
            paths = crf.decode(emissions, mask)
        else:
            paths = [
                path[:n] for path, n in zip(emissions.argmax(2).tolist(), mask.sum(1).tolist(), strict=True)
            ]
        return [[self._shown[tag] for tag in path] for path in paths]

    def predict(self, sentences: Iterable[Tokens], constrained: bool = False) -> list[list[str]]:
        """Tags for each sentence or list of tokens. If `constrained`, the best that are valid BIO."""
        if isinstance(sentences, str | Sentence):
            raise ValueError(
                "predict takes a list of sentences, each a Sentence or a list of tokens: "
                "for one text, write predict([text.split()]), or use annotate(text)."
            )
        crf = self._constrained() if constrained else None
        # One at a time: rounding in a matrix product varies with the batch's shape, and could tip a near tie.
        return [
            self.decode(scores[None], torch.ones(1, len(scores), dtype=torch.bool), crf)[0]
            if len(scores)
            else []
            for scores in map(self.emissions, sentences)
        ]

    def marginals(self, sentences: Iterable[Tokens]) -> list[pd.DataFrame]:
        """For each sentence, P(token has tag) over the valid paths: a row a token, a column a tag."""
        crf, names = self._constrained(), pd.Index(dict.fromkeys(self._shown))
        merge = torch.tensor(
            [[shown == name for name in names] for shown in self._shown], dtype=torch.float64
        )
        tables = []
        for scores in map(self.emissions, sentences):
            learnt = crf.marginals(scores[None].double())[0] if len(scores) else scores.double()
            tables.append(pd.DataFrame((learnt @ merge).numpy(), columns=names))
        return tables

    def spans(self, sentence: Tokens) -> list[Found]:
        """The spans of the best valid path, each with its probability. With plain tags, each token is one."""
        if not len(scores := self.emissions(sentence)):
            return []
        crf = self._constrained()
        path = crf.decode(scores[None])[0]
        if self.scheme is None:
            marginals = crf.marginals(scores[None])[0]
            return [Found(self.tags[k], t, t + 1, float(marginals[t, k])) for t, k in enumerate(path)]
        spans = to_spans([self._shown[tag] for tag in path])
        confidences = span_probabilities(crf, scores, path, spans, self._shown)
        return [Found(*span, confidence) for span, confidence in zip(spans, confidences, strict=True)]

    def annotate(self, text: str) -> pd.DataFrame:
        """The spans in raw text, a line at a time. `start` and `end` count its characters as typed."""
        rows = []
        for line in regex.finditer(r"[^\r\n]+", text):
            tokens = token_offsets(line.group())
            for label, first, after, confidence in self.spans([token.text for token in tokens]):
                start, end = line.start() + tokens[first].start, line.start() + tokens[after - 1].end
                rows.append((text[start:end], label, start, end, confidence))
        return pd.DataFrame(rows, columns=["text", "label", "start", "end", "confidence"])

    def _constrained(self) -> CRF:
        # With all its scores 0, a CRF ranks paths as softmax does.
        return (deepcopy(self.crf) or CRF(len(self.tags))).constrain(*self._moves)

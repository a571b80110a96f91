"""Running a loaded encoder over sequences of subwords, of any length, in batches."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import torch

from helpers.pretrained.grouping import by_length
from helpers.pretrained.loading import load_network, load_tokenizer
from helpers.pretrained.store import ModelError, find
from helpers.pretrained.windows import windows

LONGEST_WINDOW = 512  # subwords. Some models allow more, at a cost that grows with the square
BATCH_SUBWORDS = 1_024


class SubwordReader(NamedTuple):
    tokenizer: Any
    model: Any
    before: list[int]  # the special tokens around a sentence, such as [CLS]
    after: list[int]

    def cut(self, texts: list[str]) -> list[list[int]]:
        # A "[SEP]" that someone typed is text like any other.
        options = {"add_special_tokens": False, "split_special_tokens": True, "verbose": False}
        return self.tokenizer(texts, **options)["input_ids"] if texts else []

    def subwords(self, words: set[str]) -> dict[str, list[int]]:
        """A word that yields no subword, as a zero-width space does, is read as the unknown token."""
        listed = list(words)
        unknown = [self.tokenizer.unk_token_id or 0]
        # Some tokenizers tell the start of a word by the space before it.
        pieces = self.cut([f" {word}" for word in listed])
        return {word: its or unknown for word, its in zip(listed, pieces, strict=True)}

    def states(self, sequences: list[list[int]], layers: Sequence[int], longest: int) -> Iterator[np.ndarray]:
        """A vector for each subword of each sequence, however long, and for the special tokens around it."""
        positions = getattr(self.model.config, "max_position_embeddings", LONGEST_WINDOW)
        # RoBERTa numbers its positions from just after its padding token.
        skipped = getattr(getattr(self.model, "embeddings", None), "padding_idx", -1) + 1
        size = min(self.tokenizer.model_max_length, positions - skipped, longest) - len(
            self.before + self.after
        )
        cuts = [windows(len(sequence), size) for sequence in sequences]
        rows = [
            self.before + sequence[window.start : window.end] + self.after
            for sequence, cut in zip(sequences, cuts, strict=True)
            for window in cut
        ]
        read, edge = iter(self._run(rows, layers)), len(self.before)
        for cut in cuts:
            parts = [next(read) for _ in cut]
            kept = (
                part[edge + window.keep_start - window.start : edge + window.keep_end - window.start]
                for part, window in zip(parts, cut, strict=True)
            )
            yield np.concatenate([parts[0][:edge], *kept, parts[-1][len(parts[-1]) - len(self.after) :]])

    @torch.no_grad()
    def _run(self, rows: list[list[int]], layers: Sequence[int]) -> list[np.ndarray]:
        results: dict[int, np.ndarray] = {}
        for batch in by_length(list(map(len, rows)), BATCH_SUBWORDS):
            padded = self.tokenizer.pad({"input_ids": [rows[i] for i in batch]}, return_tensors="pt")
            every = self.model(**padded.to(self.model.device), output_hidden_states=True).hidden_states
            joined = torch.cat([every[layer] for layer in layers], dim=2).cpu().numpy()
            results |= {i: states[: len(rows[i])] for i, states in zip(batch, joined, strict=True)}
        return [results[i] for i in range(len(rows))]


@lru_cache(2)
def subword_reader(name: str, revision: str, device: str) -> SubwordReader:
    copy = find(name, revision)
    tokenizer, model = load_tokenizer(copy, padding_side="right"), load_network(copy)
    if model.config.is_encoder_decoder or any(getattr(part, "is_causal", False) for part in model.modules()):
        raise ModelError(f"{name} is not an encoder. Name one that reads in both directions, as BERT does.")
    probe = tokenizer("a", return_special_tokens_mask=True)
    inner = [i for i, special in enumerate(probe["special_tokens_mask"]) if not special]
    ids = probe["input_ids"]
    return SubwordReader(tokenizer, model.to(device), ids[: inner[0]], ids[inner[-1] + 1 :])

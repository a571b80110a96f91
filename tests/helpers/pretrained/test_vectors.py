"""Word and text vectors, against the library run on one window at a time."""

import pickle
import unicodedata

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import pretrained
from helpers.datasets import bangla_orders, italian_reviews
from helpers.files import read_table
from helpers.paths import DATA
from helpers.pretrained import FrozenEncoder, ModelError, TextVectors, load
from helpers.pretrained.loading import device_named
from helpers.pretrained.windows import windows

CLOSE = {"atol": 4e-3, "rtol": 2e-3}  # float16


@torch.no_grad()
def by_the_library(name, words, layers):
    tokenizer, model = load(name)
    batch = tokenizer(words, is_split_into_words=True, return_tensors="pt")
    every = model(**batch, output_hidden_states=True).hidden_states
    states, owners = torch.cat([every[layer][0] for layer in layers], 1), np.array(batch.word_ids())
    return np.array([states[owners == place].mean(0).numpy() for place in range(len(words))])


@settings(derandomize=True, max_examples=200)
@given(st.integers(0, 400), st.integers(1, 60))
def test_windows_keep_each_place_once_and_with_context(length, size):
    cut = windows(length, size)
    assert [place for each in cut for place in range(each.keep_start, each.keep_end)] == list(range(length))
    for each in cut:
        assert each.end - each.start == min(size, length)
        assert each.keep_start == 0 or each.keep_start - each.start >= size // 8
        assert each.keep_end == length or each.end - each.keep_end >= size // 8


@pytest.mark.parametrize("layers", [(1, 2), (0,), (2, 0, 1)])
def test_a_batch_gives_what_the_library_gives_each_sentence(tiny, layers):
    sentences = [["Roma", "e", "bella"], ["a"], ["ঢাকা", "x", "1,5"], ["a"]]
    vectors = FrozenEncoder.named(tiny, layers).word_vectors(sentences)
    for words, ours in zip(sentences, vectors, strict=True):
        np.testing.assert_allclose(ours, by_the_library(tiny, words, layers), **CLOSE)


def test_a_long_sentence_takes_each_word_from_the_window_that_keeps_it(tiny):
    words = np.random.default_rng(0).choice(list("abcdefgh"), 100).tolist()
    [ours] = FrozenEncoder.named(tiny).word_vectors([words])
    cut = windows(100, 30)
    assert len(cut) == 5
    for start, end, keep_start, keep_end in cut:
        theirs = by_the_library(tiny, words[start:end], (1, 2))[keep_start - start : keep_end - start]
        np.testing.assert_allclose(ours[keep_start:keep_end], theirs, **CLOSE)


@pytest.mark.parametrize("word", ["\u200b", "\u00ad", " ", "", "\x00", "\ud83d", "😍"])
def test_a_word_with_no_known_subword_is_the_unknown_token(tiny, word):
    [ours] = FrozenEncoder.named(tiny).word_vectors([["in", word, "Ulm"]])
    np.testing.assert_allclose(ours, by_the_library(tiny, ["in", "[UNK]", "Ulm"], (1, 2)), **CLOSE)


def test_empty_input_a_huge_word_and_a_typed_special_token(tiny):
    encoder = FrozenEncoder.named(tiny)
    empty, huge, typed = encoder.word_vectors([[], ["ab" * 45], ["[SEP]"]])
    assert empty.shape == (0, 16) and huge.shape == (1, 16) and np.isfinite(huge).all()
    assert not np.allclose(typed, by_the_library(tiny, ["[SEP]"], (1, 2)), atol=0.05)
    assert encoder.word_vectors([]) == [] and encoder.text_vectors([]).shape == (0, 8)


def test_both_spellings_of_a_bangla_letter_give_one_vector(tiny):
    composed = "ঢাকা\u09df"
    one, other = FrozenEncoder.named(tiny).word_vectors(
        [[composed], [unicodedata.normalize("NFD", composed)]]
    )
    assert np.array_equal(one, other)


def test_text_vectors_are_the_librarys_scaled_mean_and_read_to_the_end(tiny):
    texts = ["Roma e bella.", "", "no", "word " * 40 + "end", "word " * 40 + "fin"]
    step = pickle.loads(pickle.dumps(TextVectors(str(tiny)).fit(texts)))
    ours, (tokenizer, model) = step.transform(texts), load(tiny)
    for text, vector in zip(texts[:3], ours, strict=False):
        mean = model(**tokenizer(text, return_tensors="pt")).last_hidden_state[0].mean(0).detach()
        np.testing.assert_allclose(vector, mean / mean.norm(), **CLOSE)
    assert not np.allclose(ours[3], ours[4], atol=1e-3) and len(pickle.dumps(step)) < 1000


def test_a_byte_level_tokenizer_with_positions_that_start_late(tmp_path):
    import transformers

    pieces = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", "Ġ", "a", "b", "Ġa"]
    vocabulary = {piece: number for number, piece in enumerate(pieces)}
    transformers.RobertaTokenizer(vocab=vocabulary, merges=[("Ġ", "a")]).save_pretrained(tmp_path)
    sizes = {"hidden_size": 8, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 8}
    config = transformers.RobertaConfig(vocab_size=9, max_position_embeddings=18, **sizes)
    transformers.RobertaModel(config).save_pretrained(tmp_path)
    short, long = FrozenEncoder.named(tmp_path, [2]).word_vectors([["a", "ab"], ["a"] * 50])
    states = load(tmp_path)[1](torch.tensor([[0, 8, 8, 7, 2]])).last_hidden_state[0].detach().numpy()
    np.testing.assert_allclose(short, [states[1], states[2:4].mean(0)], **CLOSE)
    assert long.shape == (50, 8)


def test_mistaken_arguments_are_named(tiny):
    encoder = FrozenEncoder.named(tiny)
    with pytest.raises(ValueError, match="list of words"):
        encoder.word_vectors(["one sentence"])
    with pytest.raises(ValueError, match="list of texts"):
        encoder.text_vectors("one text")
    with pytest.raises(ValueError, match="nan is a float"):
        encoder.text_vectors([np.nan])
    with pytest.raises(ValueError, match="layers 0 to 2"):
        FrozenEncoder.named(tiny, [3])
    with pytest.raises(ValueError, match="device must be"):
        FrozenEncoder.named(tiny, device="fast")


def test_a_gpu_is_used_if_asked_for_and_there(monkeypatch):
    monkeypatch.setattr(torch.accelerator, "current_accelerator", lambda **_: torch.device("cuda"))
    assert [device_named(name) for name in ("cpu", "gpu", "cuda:1")] == ["cpu", "cuda", "cuda:1"]
    monkeypatch.setattr(torch.accelerator, "current_accelerator", lambda **_: None)
    with pytest.warns(UserWarning, match="the CPU is used"):
        assert device_named("gpu") == "cpu"


def test_the_english_encoder_is_chosen_only_for_english():
    english = read_table(DATA / "samples" / "bike_hire_messages.csv").documents["text"].tolist()
    italian = italian_reviews()["text"].tolist()
    bangla = [" ".join(order.tokens) for order in bangla_orders().train]
    assert pretrained.encoder_for(english) == pretrained.ENGLISH
    for texts in (italian, bangla, english + 10 * italian, ["ok"], []):
        assert pretrained.encoder_for(texts) == pretrained.MULTILINGUAL_TEXTS


@pytest.mark.slow
@pytest.mark.models(pretrained.MULTILINGUAL, pretrained.INSTRUCTED)
def test_the_real_models():
    words = ["ঢাকায়", "l'Irlanda", "Zubizarreta", "."]
    [ours] = FrozenEncoder.named(pretrained.MULTILINGUAL).word_vectors([words])
    np.testing.assert_allclose(ours, by_the_library(pretrained.MULTILINGUAL, words, (3, 6)), **CLOSE)
    with pytest.raises(ModelError, match="not an encoder"):
        FrozenEncoder.named(pretrained.INSTRUCTED).word_vectors([words])

"""The cache of vectors: keyed by model and text, bounded, and safe from interruption and from neighbours."""

import subprocess
import sys

import numpy as np
import pytest

from helpers.pretrained import FrozenEncoder, keep_vectors, vector_cache
from helpers.pretrained.subwords import SubwordReader

WRITER = """
import itertools, sys, numpy as np
from helpers.pretrained import vector_cache
for turn in itertools.count() if sys.argv[1] == "for ever" else range(30):
    vector_cache.write({f"{turn} {n}": np.full(20_000, turn, np.float16) for n in range(10)})
    print(turn, flush=True)
"""


@pytest.fixture
def encoded(monkeypatch):
    """How many sequences the model has been given, call by call."""
    counts, states = [], SubwordReader.states
    monkeypatch.setattr(
        SubwordReader,
        "states",
        lambda self, rows, *rest: counts.append(len(rows)) or states(self, rows, *rest),
    )
    return counts


def test_only_new_sentences_are_encoded(tiny, encoded):
    encoder = FrozenEncoder.named(tiny)
    cold = encoder.word_vectors([["a", "b"], ["c"], ["a", "b"]])
    warm = encoder.word_vectors([["c"], ["a b"], ["a", "b"]])
    assert encoded == [2, 1] and np.array_equal(cold[0], warm[2]) and np.array_equal(cold[1], warm[0])


def test_nothing_goes_to_disk_until_that_is_asked_for(tiny, encoded, forget, monkeypatch, tmp_path):
    monkeypatch.delenv(vector_cache.FOLDER_VARIABLE)
    monkeypatch.setattr(vector_cache, "user_cache_path", lambda name: tmp_path / name)
    encoder = FrozenEncoder.named(tiny)
    assert np.array_equal(encoder.text_vectors(["private"]), encoder.text_vectors(["private"]))
    assert encoded == [1] and not list(tmp_path.iterdir())
    keep_vectors()
    encoder.text_vectors(["public"])
    forget()
    encoder.text_vectors(["public", "private"])
    assert encoded == [1, 1, 1] and (tmp_path / "publius" / "vectors").exists()


def test_memory_drops_the_vectors_that_were_used_least_lately():
    memory = vector_cache.Memory(5_000)
    memory.write({key: np.ones(1_000, np.float16) for key in "ab"})
    assert not memory.read(["a"])["a"].flags.writeable
    memory.write({"c": np.ones(1_000, np.float16)})
    assert list(memory.read(["a", "b", "c"])) == ["a", "c"]


def test_other_layers_other_weights_and_whole_texts_are_kept_apart(save_encoder, tmp_path, encoded):
    folder = save_encoder(tmp_path / "model")
    before = FrozenEncoder.named(folder).word_vectors([["a"]])
    FrozenEncoder.named(folder, [0, 2]).word_vectors([["a"]])
    FrozenEncoder.named(folder).text_vectors(["a"])
    after = FrozenEncoder.named(save_encoder(folder, seed=1)).word_vectors([["a"]])
    assert encoded == [1, 1, 1, 1] and not np.allclose(before, after, atol=0.1)


def test_the_oldest_vectors_go_when_it_is_full(monkeypatch, cache_folder, forget):
    monkeypatch.setenv(vector_cache.SIZE_VARIABLE, "0.002")
    for turn in range(100):
        vector_cache.write({f"{turn} {n}": np.ones(10_000, np.float16) for n in range(5)})
    forget()
    assert list(vector_cache.read(["0 0", "99 4"])) == ["99 4"]
    assert sum(file.stat().st_size for file in cache_folder.rglob("*")) < 2.5e6


def test_a_size_of_zero_keeps_nothing(tiny, monkeypatch, cache_folder):
    monkeypatch.setenv(vector_cache.SIZE_VARIABLE, "0")
    assert FrozenEncoder.named(tiny).text_vectors(["a"]).shape == (1, 8) and not cache_folder.exists()
    monkeypatch.setenv(vector_cache.SIZE_VARIABLE, "2 GB")
    with pytest.raises(ValueError, match="must be a number"):
        vector_cache.read(["a"])


def test_two_writers_at_once_and_one_that_is_killed():
    command = [sys.executable, "-W", "error", "-c", WRITER]
    with (
        subprocess.Popen([*command, "for ever"], stdout=subprocess.PIPE, text=True) as killed,
        subprocess.Popen([*command, "a while"], stdout=subprocess.DEVNULL) as other,
    ):
        assert "25\n" in killed.stdout
        killed.kill()
    assert other.returncode == 0
    found = vector_cache.read([f"{turn} {n}" for turn in range(200) for n in range(10)])
    assert len(found) >= 300 and len(found) % 10 == 0
    assert all(np.array_equal(array, np.full(20_000, int(key.split()[0]))) for key, array in found.items())


def test_a_damaged_cache_costs_only_a_warning(tiny, cache_folder, forget):
    encoder = FrozenEncoder.named(tiny)
    before = encoder.text_vectors(["a"])
    forget()
    (cache_folder / "cache.db").write_bytes(b"not a database" * 100)
    with pytest.warns(UserWarning, match="safe to delete"):
        assert np.array_equal(encoder.text_vectors(["a"]), before)

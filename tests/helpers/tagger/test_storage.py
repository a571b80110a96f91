import json
import pickle
import random
from pathlib import Path

import numpy as np
import pytest
import torch

from helpers.datasets import Sentence
from helpers.tagger import load_tagger, save_tagger, storage, train_tagger

FIXTURES = Path(__file__).parent / "fixtures"
SPANS = [Sentence(["İzmir", "ও", "San", "Marino"], ["B-LOC", "O", "B-LOC", "I-LOC"], [("a",), ("b",)] * 2)]
PLAIN = [Sentence(["il", "<pad>"], ["DET", "NOUN"])]


def tiny(train=SPANS, **options):
    return train_tagger(train, train, epochs=np.int64(2), hidden_size=3, embedding_size=3, **options)


@pytest.fixture
def saved(tmp_path):
    save_tagger(tiny(), path := tmp_path / "modello è.tagger")
    return path


@pytest.mark.parametrize(
    ("train", "options"),
    [(SPANS, {}), (SPANS, {"head": "softmax", "scheme": "BIO"}), (PLAIN, {"characters": False})],
)
def test_a_loaded_tagger_is_the_saved_one(tmp_path, train, options):
    tagger = tiny(train, **options)
    save_tagger(tagger, tmp_path / "new folder" / "model")
    state = torch.get_rng_state()
    loaded = load_tagger(str(tmp_path / "new folder" / "model"))
    assert torch.equal(torch.get_rng_state(), state)
    assert torch.equal(loaded.emissions(train[0]), tagger.emissions(train[0]))
    assert loaded.spans(train[0]) == tagger.spans(train[0])
    assert loaded.history.equals(tagger.history) and loaded.settings == tagger.settings


@pytest.mark.parametrize("version", [1, 2, 3])
def test_a_tagger_saved_by_a_release_still_gives_its_answers(version):
    expected = json.loads((FIXTURES / f"format_{version}.json").read_text(encoding="utf-8"))
    sentence = Sentence(expected["tokens"], expected["tags"], list(map(tuple, expected["features"])))
    tagger = load_tagger(FIXTURES / f"format_{version}.tagger")
    assert tagger.predict([sentence]) == [sentence.tags]
    np.testing.assert_allclose(tagger.emissions(sentence), expected["emissions"], atol=1e-4)


@pytest.mark.filterwarnings("error")
def test_format_3_finds_in_running_text_what_its_release_found():
    expected = json.loads((FIXTURES / "format_3.json").read_text(encoding="utf-8"))
    found = load_tagger(FIXTURES / "format_3.tagger").annotate(expected["text"]).to_numpy().tolist()
    assert [row[:4] for row in found] == [row[:4] for row in expected["spans"]]
    assert [row[4] for row in found] == pytest.approx([row[4] for row in expected["spans"]], abs=1e-4)


@pytest.mark.parametrize("version", [1, 2])
def test_an_earlier_format_survives_being_saved_again(version, tmp_path):
    save_tagger(tagger := load_tagger(FIXTURES / f"format_{version}.tagger"), tmp_path / "again")
    again = load_tagger(tmp_path / "again")
    assert again.cutter == tagger.cutter and again.cutter.ends is None and again.settings == tagger.settings


def test_damage_is_refused_or_harmless(saved):
    whole, rng, refused = saved.read_bytes(), random.Random(0), 0
    expected = load_tagger(saved).spans(SPANS[0])
    flipped = [whole[:i] + bytes([whole[i] ^ 4]) + whole[i + 1 :] for i in rng.sample(range(len(whole)), 40)]
    for content in [b"", b"text", whole[:-30], whole[100:], *flipped]:
        saved.write_bytes(content)
        try:
            assert load_tagger(saved).spans(SPANS[0]) == expected  # as when a timestamp is hit
        except ValueError as error:
            assert "is damaged" in str(error)
            refused += 1
    assert refused > 35


def test_loading_runs_no_code(tmp_path):
    class Trap:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    (tmp_path / "pickle").write_bytes(pickle.dumps(Trap()))
    np.savez(tmp_path / "archive.npz", description=np.array([Trap()]))
    for name in ("pickle", "archive.npz"):
        with pytest.raises(ValueError, match=r"is a pickle|is no model that this course saved"):
            load_tagger(tmp_path / name)
    assert not (tmp_path / "ran").exists()


def test_a_newer_format_says_to_upgrade(saved, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(storage, "FORMAT_VERSION", 99)
        save_tagger(tiny(), saved)
    with pytest.raises(ValueError, match=r"newer release.*version 99"):
        load_tagger(saved)


def test_a_failed_save_leaves_the_old_file_and_nothing_else(saved, monkeypatch):
    def full_disk(file, **_):
        file.write(b"half")
        raise OSError("No space left on device")

    before = saved.read_bytes()
    monkeypatch.setattr(np, "savez_compressed", full_disk)
    with pytest.raises(OSError, match="No space"):
        save_tagger(tiny(), saved)
    assert list(saved.parent.iterdir()) == [saved] and saved.read_bytes() == before


@pytest.mark.filterwarnings("ignore:This tagger was trained with extra columns")
def test_format_1_finds_in_raw_text_what_its_release_found():
    expected = json.loads((FIXTURES / "format_1_spans.json").read_text(encoding="utf-8"))
    found = load_tagger(FIXTURES / "format_1.tagger").annotate(expected["text"]).to_numpy().tolist()
    assert [row[:4] for row in found] == [row[:4] for row in expected["spans"]]
    assert [row[4] for row in found] == pytest.approx([row[4] for row in expected["spans"]], abs=1e-4)

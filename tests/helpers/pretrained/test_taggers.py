"""`train_tagger` over an encoder: training, saving, and tagging raw text in a new process."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pytest

from helpers.pretrained import ModelError
from helpers.sentence import Sentence
from helpers.tagger import load_tagger, save_tagger, train_tagger
from publius import cli


def sentences(seed, count):
    """A name ends in x. Every word is new, so a tagger that reads no characters needs its encoder."""
    rng, made = np.random.default_rng(seed), []
    for _ in range(count):
        is_name = rng.random(rng.integers(1, 6)) < 0.4
        words = ["".join(rng.choice(list("abcdefgh"), 4)) + ("xxxx" if name else "") for name in is_name]
        made.append(Sentence(words, ["B-PER" if name else "O" for name in is_name]))
    return made


def trained(encoder, **options):
    options = {"characters": False, "epochs": 8} | options
    return train_tagger(sentences(0, 150), sentences(1, 30), pretrained=encoder, **options)


@pytest.fixture
def tagger(tiny):
    return trained(tiny)


def test_the_encoder_is_what_it_learns_from(tagger):
    assert tagger.history["dev_f1"].max() > 0.85 > 0.6 > trained(False).history["dev_f1"].max()


def test_long_empty_and_invisible_input_gets_a_tag_for_each_token(tagger):
    given = [["abcd", "abcdxxxx"] * 200, [], ["\u200b"], ["abcd", "\u00ad", "abcdxxxx"]]
    together = tagger.predict(given)
    assert list(map(len, together)) == [400, 0, 1, 3] and together[3][2] == "B-PER"
    assert together == [tagger.predict([tokens])[0] for tokens in given]
    assert np.allclose(tagger.marginals(given)[3].sum(axis="columns"), 1)


def test_it_is_saved_with_its_encoders_name_and_without_its_weights(tagger, tiny, tmp_path):
    save_tagger(tagger, tmp_path / "tagger.npz")
    copy, text = load_tagger(tmp_path / "tagger.npz"), "abcd  hgfexxxx.\nbbbbxxxx"
    assert copy.annotate(text).equals(tagger.annotate(text)) and copy.settings == tagger.settings
    assert copy.encoder.pretrained == tagger.encoder.pretrained and str(tiny) in repr(copy)


def test_an_encoder_that_has_moved_or_changed(tiny, save_encoder, tmp_path):
    folder = shutil.copytree(tiny, tmp_path / "here")
    save_tagger(trained(folder, epochs=1), file := tmp_path / "tagger.npz")
    moved = folder.rename(tmp_path / "there")
    with pytest.raises(ModelError, match=r"needs its encoder.*encoder="):
        load_tagger(file)
    assert len(load_tagger(file, encoder=moved).predict([["abcd"]])[0]) == 1
    for other in save_encoder(tmp_path / "other", seed=1), save_encoder(tmp_path / "wider", width=12):
        with pytest.raises(ModelError, match="your model was trained on"):
            load_tagger(file, encoder=other)
    save_encoder(folder, seed=1)
    with pytest.raises(ModelError, match="your model was trained on"):
        load_tagger(file)


def test_layers_need_an_encoder():
    with pytest.raises(ValueError, match="pretrained=True"):
        trained(False, layers=[1])


def test_a_tagger_trained_on_a_gpu_is_saved_for_the_cpu(tagger, tmp_path):
    tagger.encoder.pretrained = replace(tagger.encoder.pretrained, device="cuda")
    save_tagger(tagger, tmp_path / "tagger.npz")
    assert load_tagger(tmp_path / "tagger.npz").encoder.pretrained.device == "cpu"


def test_the_command_tags_raw_text_and_keeps_no_vectors(tagger, tmp_path, cache_folder):
    save_tagger(tagger, tmp_path / "tagger.npz")
    shutil.rmtree(cache_folder)
    (tmp_path / "new.txt").write_text("abcd hgfexxxx\n")
    cli.main(["predict", str(tmp_path / "tagger.npz"), str(tmp_path / "new.txt")])
    assert json.loads((tmp_path / "new-predictions.jsonl").read_text())["label"] == [[5, 13, "PER"]]
    assert not cache_folder.exists()
    tagger.predict([["abcd"]])
    assert cache_folder.exists()  # the command left no setting behind

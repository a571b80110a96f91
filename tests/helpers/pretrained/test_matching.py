"""An encoder gives the vectors that it was trained to give, or a message."""

import json
import pickle
import shutil
from dataclasses import asdict, replace

import numpy as np
import pytest
from safetensors.torch import load_file, save_file

from helpers.pretrained import FrozenEncoder, ModelError, load

LONG = ["abcdefgh ijklmnop qrstuvwx"]  # 24 subwords


@pytest.fixture
def folder(tiny, tmp_path):
    return shutil.copytree(tiny, tmp_path / "model")


def rename(folder, old, new):
    weights = load_file(file := folder / "model.safetensors")
    save_file({name.replace(old, new): each.clone() for name, each in weights.items()}, file)


@pytest.mark.parametrize("part", ["encoder.", "embeddings.", "layer.1."])
def test_weights_under_other_names_are_refused(folder, part):
    rename(folder, part, f"{part}_orig_mod.")
    with pytest.raises(ModelError, match="would be random"):
        FrozenEncoder.named(folder).text_vectors(["a"])
    with pytest.raises(ModelError, match="would be random"):
        load(folder, "class")


def test_a_missing_pooler_and_a_new_head_are_no_mismatch(folder, tiny):
    rename(folder, "pooler.", "unused.")
    assert np.array_equal(*(FrozenEncoder.named(each).text_vectors(["a"]) for each in (folder, tiny)))
    assert load(folder, "class", num_labels=3)[1].num_labels == 3


def test_a_head_that_should_have_been_trained_is_not_made_up(folder):
    with pytest.raises(ModelError, match="would be random"):
        load(folder, "masked word")
    load(folder, "class")[1].save_pretrained(folder)
    assert load(folder, "class", num_labels=5, ignore_mismatched_sizes=True)[1].num_labels == 5
    rename(folder, "classifier.", "classifier._orig_mod.")
    with pytest.raises(ModelError, match="would be random"):
        load(folder, "class")


def test_weights_that_change_after_training_are_refused(folder, save_encoder):
    encoder = FrozenEncoder.named(folder)
    save_encoder(folder, seed=1)
    with pytest.raises(ModelError, match="was trained on"):
        encoder.text_vectors(["a"])


def test_a_copy_of_the_hubs_cache_is_known_by_its_name(folder):
    saved = replace(FrozenEncoder.named(folder), name="class/tiny", revision="a" * 40)
    copy = saved.found_again("model.npz", folder.rename(folder.with_name(saved.revision)), "cpu")
    assert copy.revision == saved.revision and copy.text_vectors(["a"]).shape == (1, 8)


def test_the_declared_window_is_used_except_by_a_model_saved_without_one(folder, tiny):
    (folder / "sentence_bert_config.json").write_text(json.dumps({"max_seq_length": 12}))
    encoder, whole = FrozenEncoder.named(folder), FrozenEncoder.named(tiny).text_vectors(LONG)
    assert encoder.window == 12 and not np.allclose(encoder.text_vectors(LONG), whole, atol=0.01)
    assert FrozenEncoder(**asdict(encoder)).found_again("model.npz", None, "cpu") == encoder

    del vars(encoder)["window"]
    earlier = pickle.loads(pickle.dumps(encoder))
    for each in earlier, earlier.found_again("model.npz", None, "cpu"):
        assert np.array_equal(each.text_vectors(LONG), whole)

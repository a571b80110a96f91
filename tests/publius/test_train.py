"""`publius train`, and `publius predict` with what it saves."""

import errno
import os
import shutil
import signal

import numpy as np
import pandas as pd
import pytest

from helpers.paths import DATA
from publius.cli import main


@pytest.fixture(autouse=True)
def in_a_folder_with_the_samples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(DATA / "samples" / "bike_hire_messages.csv", "bikes.csv")
    shutil.copy(DATA / "samples" / "bird_log.jsonl", "birds.jsonl")


def test_documents(tmp_path, capsys):
    main(["train", "bikes.csv"])
    shown = capsys.readouterr()
    assert "172 rows that it had not seen (95% interval" in shown.out and "Guessing scores 0.25" in shown.out
    assert "Training" in shown.err and "bikes-model.npz" in shown.out
    (tmp_path / "new.txt").write_text("Please refund my payment\nThe brakes squeal")
    main(["predict", "bikes-model.npz", "new.txt"])
    assert list(pd.read_csv("new-predictions.csv")["predicted"]) == ["billing", "repair"]
    main(["train", "bikes.csv"])
    assert "bikes-model-2.npz" in capsys.readouterr().out


@pytest.mark.slow
def test_tagged_text(tmp_path, capsys):
    main(["train", "birds.jsonl", "-o", "models/birds.npz"])
    assert "Looking words up scores" in (shown := capsys.readouterr().out) and "is ahead" in shown
    (tmp_path / "new.txt").write_text("We walked home. A heron stood by Corley Reservoir.")
    main(["predict", "models/birds.npz", "new.txt", "-o", "spans.csv"])
    assert "Corley Reservoir" in list(pd.read_csv("spans.csv")["span"])


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["bikes.csv", "-o", "birds.jsonl"], "exists already.*--replace"),
        (["bikes.csv", "-o", "bikes.csv", "--replace"], "never overwritten"),
        (["bikes.csv", "--label", "nothing"], '--label "nothing" fits no one column'),
        (["bikes.csv", "--group", "category"], "too few of the groups"),
        (["birds.jsonl", "--separator", "#"], "--separator is for documents"),
        (["none.csv"], "There is no file"),
    ],
)
def test_bad_input_gets_one_message_and_changes_nothing(arguments, words, tmp_path):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(SystemExit, match=words):
        main(["train", *arguments])
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def full_disk(*given, **options):
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def terminated(*given, **options):
    signal.raise_signal(signal.SIGTERM)


@pytest.mark.parametrize(("mishap", "words"), [(full_disk, "the disk is full"), (terminated, "143")])
def test_a_mishap_while_writing_leaves_no_part_of_a_file(mishap, words, tmp_path, monkeypatch):
    monkeypatch.setattr(np, "savez_compressed", mishap)
    with pytest.raises(SystemExit, match=words):
        main(["train", "bikes.csv"])
    assert sorted(path.name for path in tmp_path.iterdir()) == ["bikes.csv", "birds.jsonl"]

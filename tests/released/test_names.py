"""Every public name of commit feaa95a imports from where it was, and takes the arguments that it took.

names.json lists each module's names, with a function's parameters. Never edit it.
"""

import json
import pickle
import subprocess
import sys
from functools import reduce
from importlib import import_module
from inspect import Parameter, signature
from pathlib import Path

import pytest

from helpers.old_names import MOVED
from helpers.sentence import Sentence

NAMES = json.loads((Path(__file__).parent / "names.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("module", NAMES)
def test_its_names_and_arguments_are_kept(module):
    imported = import_module(module)
    for name, parameters in NAMES[module].items():
        found = reduce(getattr, name.split("."), imported)
        if parameters is not None:
            split = parameters.index("*") if "*" in parameters else len(parameters)
            positional, keywords = parameters[:split], parameters[split + 1 :]
            now = signature(found)
            named = [each.name for each in now.parameters.values() if each.kind != Parameter.VAR_POSITIONAL]
            assert named[:split] == positional, name
            now.bind(*positional, **dict.fromkeys(keywords))


def test_an_old_name_is_the_same_module():
    assert all(import_module(old) is import_module(new) for old, new in MOVED.items())
    with pytest.raises(ModuleNotFoundError):
        import_module("helpers.datasets.never_was")


def test_a_sentence_pickled_under_its_old_name():
    saved = b"chelpers.datasets.sentence\nSentence\n)\x81}(Vtokens\n]Va\naVtags\n]VO\naVfeatures\nNub."
    assert pickle.loads(saved) == Sentence(["a"], ["O"])


def test_the_command_runs_under_its_old_name():
    shown = subprocess.check_output([sys.executable, "-m", "helpers.course.cli", "--help"], text=True)
    assert "usage: publius" in shown

"""Notebooks that learners kept from earlier editions lose nothing in an upgrade, and run after it.

first_edition/ holds the code cells and the folded solutions of commit feaa95a, and second_edition/ those of
b47183c, with its solved labs. Never edit them. The second edition's lessons are run by
tests/notebooks/kept_lessons.py, as the last check of each of today's.
"""

import ast
import json
import os
import re
from pathlib import Path

import nbformat
import pytest
from fewer_repeats import FEWER, with_fewer_repeats
from kept_lessons import answered
from lesson_rules import read
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from needs import required
from reruns import bound_names, outside_reads

from helpers import pretrained
from helpers.datasets import corpora
from helpers.paths import LABS
from publius import cli
from publius.lesson_needs import required_corpora, required_models

EDITIONS = {
    edition: {
        path.stem: json.loads(path.read_bytes())
        for path in sorted((Path(__file__).parent / edition).iterdir())
    }
    for edition in ("first_edition", "second_edition")
}
# The first edition's lesson 14 asserts what training gave on its own orders. CHANGELOG.md says what to do.
GONE_WITH_ITS_DATA = 'assert one["first numerals right"]'
# Its lesson 17 trains on two whole corpora. A slice runs the same code, but not to the scores it asserts.
WHOLE_CORPUS = re.compile(r"train_tagger\((news|spanish)\.train,")
IMPORTS = re.compile(r"(?m)^from helpers.* import .*\n?")


def place_of(name):
    return Path("labs" if name in LABS else "", f"{name}.ipynb")


def worked(kept):
    """With each exercise answered, a note and an output beside each cell, and a quiz's answers."""
    cells = []
    for code in answered(kept):
        saved = {"outputs": [new_output("stream", text="যা ছিল")], "metadata": {"publius_answers": {"1": "b"}}}
        cells += [new_markdown_cell("from helpers.datasets import orders"), new_code_cell(code, **saved)]
    return new_notebook(cells=cells)


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    """For each edition, a learner's folder after `publius copy`, and each notebook as it was before."""
    found = {}
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JUPYTER_DATA_DIR", str(tmp_path_factory.mktemp("jupyter")))
        for edition, notebooks in EDITIONS.items():
            ((folder := tmp_path_factory.mktemp(edition)) / "labs").mkdir()
            for name, kept in notebooks.items():
                nbformat.write(worked(kept), folder / place_of(name))
            found[edition] = folder, {name: (folder / place_of(name)).read_bytes() for name in notebooks}
            cli.main(["copy", str(folder)])
    return found


@pytest.mark.parametrize(("edition", "name"), [(each, name) for each in EDITIONS for name in EDITIONS[each]])
def test_nothing_changes_but_imports_and_the_file_is_kept_as_it_was(edition, name, folders):
    folder, before = folders[edition]
    path = folder / place_of(name)
    old, new = (json.loads(content) for content in (before[name], path.read_bytes()))
    if old != new:
        assert path.with_suffix(".before-upgrade.ipynb").read_bytes() == before[name]
    for cell in old["cells"] + new["cells"]:
        if cell["cell_type"] == "code":
            cell["source"] = IMPORTS.sub("", "".join(cell["source"]))
    assert old == new


def names_set_by(statement):
    """Those that it binds, and those whose items it sets or appends to."""
    code = ast.unparse(statement)
    return bound_names(code)[0] | set(re.findall(r"(?m)^\s*(\w+)(?:\.append\(|[\[.][^=\n]*\] = )", code))


def checked_statements(cells):
    """The asserts and checks, and every statement on which one of them depends."""
    statements = [statement for code in cells for statement in ast.parse(code).body]
    functions = {each.name: ast.unparse(each) for each in statements if isinstance(each, ast.FunctionDef)}
    needed, found = set(), []
    for statement in reversed(statements):
        code = ast.unparse(statement)
        if re.search(r"\bassert |(lesson|lab)\.check\(", code) or names_set_by(statement) & needed:
            found.append(code)
            reads = outside_reads(code)
            while reads := reads - needed:  # a function may read what was set after its definition
                needed |= reads
                reads = outside_reads("\n".join(functions[name] for name in reads & functions.keys()))
    return found


@pytest.mark.parametrize(("edition", "name"), FEWER)
def test_fewer_repeats_change_nothing_that_is_checked(edition, name):
    cells = list(answered(EDITIONS[edition][name]))
    assert [many for many in FEWER[edition, name] if many not in "".join(cells)] == []
    fewer = [with_fewer_repeats(edition, name, code) for code in cells]
    assert checked_statements(fewer) == checked_statements(cells) != []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("edition", "name"),
    [
        *(("first_edition", name) for name in EDITIONS["first_edition"]),
        *(("second_edition", name) for name in EDITIONS["second_edition"] if name in LABS),
    ],
)
def test_it_runs_and_its_answers_are_still_right(edition, name, folders, tmp_path):
    notebook = read(folders[edition][0] / place_of(name))
    absent = corpora.missing(required_corpora(notebook)) + pretrained.missing(required_models(notebook))
    required(f"{absent}: run `publius data --models`", not absent)
    is_sliced = False
    for cell in notebook.cells:
        cell.source = with_fewer_repeats(edition, name, cell.source)
        if edition == "first_edition" and WHOLE_CORPUS.search(cell.source):
            cell.source = WHOLE_CORPUS.sub(r"train_tagger(\1.train[:800],", cell.source)
            cell.source, is_sliced = cell.source.replace("seed=0", "seed=0, epochs=3"), True
        if is_sliced or GONE_WITH_ITS_DATA in cell.source:
            cell.source = re.sub(r"(?m)^assert .*", "", cell.source)
    one_core = os.environ | {"LOKY_MAX_CPU_COUNT": "1"}  # the other is busy with other tests
    NotebookClient(notebook, kernel_name="python3", shutdown_kernel="immediate").execute(
        cwd=tmp_path, env=one_core
    )
    checks = [cell for cell in notebook.cells if re.search(r"(?m)^(lesson|lab)\.check\(", cell.source)]
    verdicts = [cell.outputs[-1].data["text/plain"] for cell in checks]
    assert verdicts and [verdict for verdict in verdicts if not verdict.startswith("✓")] == []

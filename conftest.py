"""Adds closing checks to each lesson that nbval runs, says when it runs, and handles missing downloads."""

import os
import re
from collections import defaultdict
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
import pytest
from nbval.plugin import IPyNbCell, IPyNbFile
from needs import required

from helpers import pretrained
from helpers.datasets import corpora
from helpers.paths import LABS, NOTEBOOKS
from helpers.pretrained.vector_cache import FOLDER_VARIABLE
from publius.lesson_needs import optional_corpora, required_corpora, required_models

RULES = Path(__file__).parent / "tests" / "notebooks"
STARTUP = RULES.parent / "support" / "every_process"
# The rules that nbval cannot apply. Each test's first parameter is a notebook's name, unless it has none.
RULE_FILES = [
    RULES / "test_every_lesson.py",
    RULES / "test_how_lessons_read.py",
    RULES / "test_every_lab.py",
    RULES.parent / "publius_checks" / "test_tasks.py",
    RULES.parent / "docs" / "test_schedules.py",
]
NAMED_NOTEBOOKS = pytest.StashKey[set[str]]()
QUICK_LESSON = "00_start_here.ipynb"  # it is cheap, and has an explorer, an exercise and a quiz
LONGEST_FILES = {
    "test_kept_notebooks.py",
    "test_other_pythons.py",
    "test_tasks.py",
    "test_live_book.py",
    "test_learners_days.py",
    "test_marking.py",
    "test_class_folder.py",
}


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    report = yield
    if isinstance(collector, IPyNbFile) and report.passed and re.match(r"\d\d_", collector.path.name):
        report.result += closing_checks(collector, first_number=len(report.result))
        if collector.path.name != QUICK_LESSON:
            collector.add_marker(pytest.mark.slow)
    elif isinstance(collector, IPyNbFile) and collector.path.parent.name == "labs":
        collector.add_marker(pytest.mark.slow)
    return report


@pytest.hookimpl(tryfirst=True)
def pytest_collection(session):
    """`pytest NOTEBOOK` applies every other rule to that notebook too."""
    config = session.config
    paths = [(config.invocation_params.dir / argument).resolve() for argument in config.args]
    if all(path.suffix == ".ipynb" and path.is_relative_to(NOTEBOOKS) for path in paths):
        config.stash[NAMED_NOTEBOOKS] = {path.stem for path in paths}
        has_lab = any(path.stem in LABS for path in paths)
        config.args += [str(file) for file in RULE_FILES if has_lab or file.parent.name != "publius_checks"]


def pytest_collection_modifyitems(config, items):
    if named := config.stash.get(NAMED_NOTEBOOKS, None):
        items[:] = [
            item for item in items if not hasattr(item, "callspec") or item.callspec.id.split("-")[0] in named
        ]
    # Notebooks go first, since the book's tests use their frames. The longest files follow, so that
    # no worker is left to finish one alone.
    items.sort(key=lambda item: (item.path.suffix != ".ipynb", item.path.name not in LONGEST_FILES))


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    """Downloads are looked for only now, so that a test that is left out needs none, even in CI."""
    models = [name for mark in item.iter_markers("models") for name in mark.args]
    if isinstance(item, IPyNbCell):
        stop_without(missing_corpora(item.parent), "publius data")
        models += models_of(item.parent)
    stop_without(pretrained.missing(models), "publius data --models")


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_call(item):
    """A notebook runs in an empty folder, since a lesson resumes from the files that it finds."""
    if isinstance(item, IPyNbCell) and item.cell_num == 0:
        folder, kernel = TemporaryDirectory(), item.parent.kernel
        item.config.add_cleanup(folder.cleanup)
        kernel.await_reply(kernel.execute_cell_input(f"__import__('os').chdir({folder.name!r})"))


def stop_without(absent, command):
    required(f"{', '.join(absent)}: run `{command}`", not absent)


def pytest_configure(config):
    """The workers inherit these settings, and so does whatever they start."""
    if hasattr(config, "workerinput"):
        return
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(STARTUP), os.environ.get("PYTHONPATH")]))
    # Vectors start from a cold cache, and leave the user's own alone.
    folder = TemporaryDirectory()
    config.add_cleanup(folder.cleanup)
    os.environ[FOLDER_VARIABLE] = folder.name


def closing_checks(notebook, first_number):
    """Extra cells for the lesson's own kernel, so that nothing has to be computed twice."""
    load = f"import pathlib as _pathlib, sys as _sys\n_sys.path.append({str(RULES)!r})\n"
    load += "import claims_rules as _claims, lesson_rules as _rules\n"
    load += "import prose_numbers as _prose, reruns as _reruns\n"
    lesson = f"_pathlib.Path({str(notebook.path)!r}), globals()"
    shown = sum("[explorer:" in str(cell.get("outputs")) for cell in notebook.nb.cells)
    checks = {
        "claims": f"_claims.check_claims({lesson})",
        "pins": f"_prose.check_pins({lesson})",
        "explorers": f"assert _rules.drive_explorers() >= {shown}",
        "solutions": f"_rules.check_solutions({lesson})",
        "reruns": f"_reruns.check_reruns({lesson})",
    }
    if (RULES.parent / "released" / "second_edition" / f"{notebook.path.stem}.json").exists():
        checks["kept"] = f"import kept_lessons as _kept\n_kept.check_second_edition({lesson})"
    if NAMED_NOTEBOOKS not in notebook.config.stash and has_slow_films(notebook):
        paths = (notebook.path, notebook.config.cache.mkdir("frames"))
        given = ", ".join(f"_pathlib.Path({str(path)!r})" for path in paths)
        checks = {"films": f"import lesson_films as _films\n_films.draw_films({given})"} | checks
    return [
        IPyNbCell.from_parent(
            notebook,
            name=name,
            cell_num=number,
            cell=nbformat.v4.new_code_cell(load + code),
            options=defaultdict(bool),
        )
        for number, (name, code) in enumerate(checks.items(), start=first_number)
    ]


def has_slow_films(notebook):
    if not any({"costly", "training"} & set(cell.metadata.get("tags", [])) for cell in notebook.nb.cells):
        return False
    from publius.book.frames import stepped_cells  # it is slow to import, and a quick run may not need it

    return bool(stepped_cells(notebook.path))


@cache
def models_of(notebook):
    return required_models(notebook.nb)


@cache
def missing_corpora(notebook):
    return corpora.missing(required_corpora(notebook.nb) + optional_corpora(notebook.nb))

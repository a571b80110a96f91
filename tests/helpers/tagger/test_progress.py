import nbformat
import pytest
from nbclient import NotebookClient

from helpers.progress import progress

CELLS = [
    """
from helpers.datasets import Sentence
from helpers.tagger import run_seeds, train_tagger

data = [Sentence(["a", "Roma"], ["O", "B-LOC"])]

def loss(seed, **options):
    return train_tagger(data, data, seed, epochs=3, **options).history.loss[3]
""",
    "serial = [loss(0), loss(1, progress=False)]",
    "assert run_seeds(loss, [0, 1], n_jobs=2) == serial",
    "assert run_seeds(loss, [0, 1], n_jobs=1) == serial",
]


def test_silent_outside_a_kernel(capsys):
    assert list(progress(iter("abc"), "reading")) == ["a", "b", "c"]
    assert capsys.readouterr() == ("", "")


@pytest.mark.slow
def test_in_a_kernel_each_job_shows_one_widget_with_constant_text():
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in CELLS])
    NotebookClient(notebook, timeout=120).execute()
    shown = [[output.data["text/plain"] for output in cell.outputs] for cell in notebook.cells]
    assert shown == [[], ["[progress: training]"], ["[progress: seeds]"], ["[progress: seeds]"]]
    widgets = notebook.metadata.widgets["application/vnd.jupyter.widget-state+json"]["state"].values()
    bars = [widget["state"] for widget in widgets if widget["model_name"] == "IntProgressModel"]
    assert [(bar["value"], bar["max"]) for bar in bars] == [(3, 3), (2, 2), (2, 2)]

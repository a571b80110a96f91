import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from scripts.rerun import refresh

SAVES = """
from pathlib import Path
from helpers.files.names import free_path
(saved := free_path(Path("result.txt"))).touch()
print(saved)
"""


@pytest.mark.slow
def test_what_an_earlier_run_left_beside_a_lesson_is_neither_seen_nor_added_to(tmp_path):
    (tmp_path / "result.txt").touch()
    nbformat.write(new_notebook(cells=[new_code_cell(SAVES)]), lesson := tmp_path / "20_saves.ipynb")
    refresh(lesson, {}, run=True)
    assert nbformat.read(lesson, 4).cells[0].outputs[0].text == "result.txt\n"
    assert {path.name for path in tmp_path.iterdir()} == {"result.txt", lesson.name}

"""Downloads on Colab, where a link cannot reach a file."""

from collections.abc import Iterable
from functools import partial
from importlib import import_module
from pathlib import Path

import ipywidgets as widgets

from helpers.visuals.controls import button
from helpers.visuals.markup import note


class DownloadButtons(widgets.VBox):
    def __init__(self, paths: Iterable[Path]) -> None:
        self.status = widgets.HTML()
        advice = note(
            "Colab deletes these files when the session ends. Click each one that you want to keep."
        )
        buttons = [button(path.as_posix(), partial(self._download, path)) for path in paths]
        super().__init__([widgets.HTML(advice.html), *buttons, self.status])

    def _download(self, path: Path) -> None:
        try:
            import_module("google.colab.files").download(str(path))
            self.status.value = ""
        except OSError:  # an error raised in a callback is never shown
            self.status.value = note(f"{path.name} is no longer there. Run this cell again.", "bad").html

"""An upload button whose file outlives the widget, since Run All makes a new one."""

from itertools import count
from pathlib import Path, PureWindowsPath
from typing import Any

import ipywidgets as widgets

from helpers.files.atomic import write_whole
from helpers.visuals.explorer import CONTROLS, STATUS, WRAPPING
from helpers.visuals.markup import note

# Jupyter's server drops a larger message before the kernel hears of it, so the limit can only be stated.
_INVITATION = "No upload is chosen. The button takes a file of up to 10 MB. For a larger one, type its path."


class Upload(widgets.VBox):
    """Saves each uploaded file in `folder`, and remembers the latest across kernel restarts."""

    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder).expanduser()
        self._record = self.folder / ".chosen"
        wide = {"width": "max-content"}
        self.picker = widgets.FileUpload(description="Upload a file", layout=wide)
        self.forget = widgets.Button(description="Stop using the upload", layout=wide)
        self.status = widgets.HTML().add_class(STATUS)
        super().__init__([widgets.HBox([self.picker, self.forget], layout=WRAPPING), self.status])
        self.add_class(CONTROLS)
        self.picker.observe(self._receive, names="value")
        self.forget.on_click(self._forget)
        self._refresh()

    @property
    def path(self) -> Path | None:
        """The latest upload, unless it has since been forgotten or deleted."""
        if not self._record.exists():
            return None
        path = self.folder / self._record.read_text(encoding="utf-8")
        return path if path.is_file() else None

    def _receive(self, _change: object) -> None:
        for file in self.picker.value:
            try:
                self._save(file["name"], bytes(file["content"]))
            except OSError as problem:  # an error raised in a callback is never shown
                cause = problem.strerror or str(problem).removesuffix(".")
                reason = f"{file['name']} was not saved: {cause}. Type its path instead."
                self.status.value = note(reason, "bad").html
            else:
                self._refresh()
        self.picker.value = ()  # or choosing the same file again would be no change, and go unheard

    def _save(self, name: str, content: bytes) -> None:
        path = _place_for(content, self.folder / PureWindowsPath(name).name)
        write_whole(path, content)
        write_whole(self._record, path.name)

    def _forget(self, _button: object) -> None:
        self._record.unlink(missing_ok=True)
        self._refresh()

    def _refresh(self) -> None:
        path = self.path
        self.forget.disabled = path is None
        saved = path and f"{path.name} is saved. Leave the path empty and choose Run All to use it."
        self.status.value = (note(saved, "good") if saved else note(_INVITATION)).html

    def _repr_mimebundle_(self, **options: Any) -> Any:
        still = "[upload button: run this cell to use it]"
        return super()._repr_mimebundle_(**options) | {"text/plain": still}


def _place_for(content: bytes, wanted: Path) -> Path:
    """`wanted`, or the first numbered name like it that holds no different data."""
    names = (wanted.with_stem(f"{wanted.stem}-{n}") if n > 1 else wanted for n in count(1))
    return next(
        path for path in names if not path.exists() or (path.is_file() and path.read_bytes() == content)
    )

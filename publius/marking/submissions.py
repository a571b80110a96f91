"""Whose each file of an upload is, by the names that Moodle, Canvas or the teacher gave it."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Literal

from helpers.paths import LABS
from publius.marking.archives import File, UploadError, inside, read_upload
from publius.originals import digest

Platform = Literal["moodle", "canvas", ""]
# "Ada Rossi_123_assignsubmission_file", as a folder or before a file's name. Before Moodle 4.1 it ends in _.
_MOODLE = re.compile(r"(?P<name>.*?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+_?(?P<rest>.*)")
# "rossiada_LATE_123_456_viterbi.ipynb", where 456 is the file's own number
_CANVAS = re.compile(
    r"(?P<name>(?:LATE_)?anon|.*?)_(?:(?i:late)_)?(?P<id>(?<=anon_)[A-Za-z0-9]{5}|\d+)_"
    r"(?:\d+_(?P<rest>.+)|(?:text|link)\.html)"
)
_NOT_IN_A_KEY = re.compile(r"""[\\/:*?"'<>|\[\]{}%#&+]|^[ .]|[ .]$""")


@dataclass
class Submission:
    id: str
    name: str
    platform: Platform = ""
    is_late: bool = False
    files: list[File] = field(default_factory=list)
    prefixes: dict[str, str] = field(default_factory=dict)  # by file's name: what Canvas put before it

    @property
    def key(self) -> str:
        """The ID in nbgrader, which makes paths, patterns and addresses of it."""
        key = plain_name(self.id)
        return key if key == self.id else f"{key}-{digest(self.id.encode())[:6]}"

    @property
    def digest(self) -> str:
        return digest(" ".join(sorted(digest(file.content or b"") for file in self.files)).encode())


def plain_name(name: str) -> str:
    return _NOT_IN_A_KEY.sub("_", name[:60])


def read_submissions(path: Path, lab: str) -> list[Submission]:
    files = _without_wrapper(read_upload(path), is_zip=not path.is_dir())
    if any(file.parts[1:2] == (lab,) for file in files):  # nbgrader's layout, which holds every lab
        files = [file for file in files if len(file.parts) < 3 or file.parts[1] not in set(LABS) - {lab}]
    is_canvas, found = _is_canvas(files), dict[str, Submission]()
    for file in files:
        owner, own_name, prefix = _owner(file, is_canvas)
        submission = found.setdefault(owner.id, owner)
        for each in inside(File((own_name,), file.content)):
            submission.files.append(each)
            submission.prefixes[each.name] = prefix
    if not found:
        raise UploadError("it holds no files.")
    return list(found.values())


def _owner(file: File, is_canvas: bool) -> tuple[Submission, str, str]:
    """With the name that the learner gave the file, and what Canvas put before that."""
    for part in file.parts:
        if found := _MOODLE.fullmatch(part):
            owner = Submission(found["id"] or found["name"], found["name"], "moodle" if found["id"] else "")
            return owner, found["rest"] if part is file.name else file.name, ""
    if is_canvas and (found := _CANVAS.fullmatch(file.name)):
        prefix = file.name.removesuffix(found["rest"]) if found["rest"] else ""
        is_late = bool(re.search(r"(^LATE|_LATE|_late)_", file.name[: found.start("id")]))
        owner = Submission(found["id"], found["name"].removeprefix("LATE_"), "canvas", is_late)
        return owner, found["rest"] or file.name, prefix
    name = file.parts[0] if len(file.parts) > 1 else PurePosixPath(file.name).stem
    return Submission(name, name), file.name, ""


def _is_canvas(files: list[File]) -> bool:
    """Names such as ada_2027_01_lab.ipynb look like Canvas's, but two learners would then share an ID."""
    found = [match for file in files if len(file.parts) == 1 and (match := _CANVAS.fullmatch(file.name))]
    names = defaultdict(set)
    for match in found:
        names[match["id"]].add(match["name"])
    return 2 * len(found) > len(files) and all(len(each) == 1 for each in names.values())


def _without_wrapper(files: list[File], is_zip: bool) -> list[File]:
    """Zipping a folder puts everything inside one. A single learner's folder is no such wrapper."""
    while len({file.parts[0] for file in files}) == 1 and all(len(file.parts) > 1 for file in files):
        beneath = {file.parts[1] for file in files if file.name.endswith(".ipynb")} - set(LABS)
        is_class = len(beneath) > 1 and (is_zip or all(len(file.parts) > 2 for file in files))
        if _MOODLE.fullmatch(files[0].parts[0]) or not (
            is_class or all(map(_CANVAS.fullmatch, beneath or [""]))
        ):
            break
        files = [File(file.parts[1:], file.content) for file in files]
    return files

"""Whose each file of an upload is, by the names that Moodle, Canvas or the teacher gave it."""

import re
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
    r"(?P<name>(?:LATE_)?anon|.*?)_(?:(?i:late)_)?(?P<id>(?<=anon_)[A-Za-z0-9]{5}|[1-9]\d*)_"
    r"(?:(?P<number>[1-9]\d*)_(?P<rest>.+)|(?:text|link)\.html)"
)
_COPY = re.compile(r"(?i)copy of |[ _-]*(\(\d+\)|copy\d*|final|v\d+)(?=\.)")
_NOT_IN_A_KEY = re.compile(r"""[\\/:*?"'<>|\[\]{}%#&+]|^[ .]|[ .]$""")


@dataclass
class Submission:
    id: str
    name: str
    platform: Platform = ""
    is_late: bool = False
    time: float = 0  # of its latest file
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
    files = _without_wrapper(read_upload(path))
    if any(file.parts[1:2] == (lab,) for file in files):  # nbgrader's layout, which holds every lab
        files = [file for file in files if len(file.parts) < 3 or file.parts[1] not in set(LABS) - {lab}]
    is_canvas, found = _is_canvas(files), dict[str, Submission]()
    for file in files:
        owner, own_name, prefix = _owner(file, is_canvas)
        submission = found.setdefault(owner.id, owner)
        submission.time = max(submission.time, file.time)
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
    """Names such as lab_4_2027_ada.ipynb look like Canvas's, but it gives no ID or file's number twice."""
    found = [match for file in files if len(file.parts) == 1 and (match := _CANVAS.fullmatch(file.name))]
    owners, numbers = (
        {(each["id"], each["name"]) for each in found},
        [each["number"] or each for each in found],
    )
    is_sound = len(dict(owners)) == len(owners) and len(set(numbers)) == len(numbers)
    return 2 * len(found) > len(files) and is_sound


def _without_wrapper(files: list[File]) -> list[File]:
    """Zipping a folder puts everything inside one. A single learner's folder is no such wrapper."""
    while True:
        work = [file.parts for file in files if file.name.endswith((".ipynb", ".zip"))]
        if len(tops := {parts[0] for parts in work}) != 1 or any(len(parts) == 1 for parts in work):
            return files
        (top,), beneath = tops, {parts[1] for parts in work} - set(LABS)
        is_class = len({_COPY.sub("", name) for name in beneath}) > 1
        is_class &= not any(len(file.parts) > 1 and file.parts[0] != top for file in files)
        if _MOODLE.fullmatch(top) or not (is_class or all(map(_CANVAS.fullmatch, beneath or [""]))):
            return files
        files = [
            file._replace(parts=file.parts[1:]) if file.parts[:-1][:1] == (top,) else file for file in files
        ]

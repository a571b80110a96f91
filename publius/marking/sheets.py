"""The marks as the teacher reads them and as a platform imports them, and the list of what to look at."""

from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from helpers.files import write_documents
from helpers.files.atomic import write_whole
from publius.marking.flags import FLAGS, Flag
from publius.marking.gradebook import Scores
from publius.marking.records import Record


class Row(NamedTuple):
    record: Record
    scores: Scores | None  # None where there was nothing to mark
    flags: list[Flag]


def write_marks(path: Path, rows: list[Row], columns: list[str]) -> None:
    def cells(row: Row) -> list[object]:
        kinds = "; ".join(kind for kind in FLAGS if any(flag.kind == kind for flag in row.flags))
        if not row.scores:
            return [row.record.id, row.record.name, 0, kinds, *[None] * len(columns)]
        points = [
            None if name in row.scores.unmarked else _tidy(row.scores.by_cell[name]) for name in columns
        ]
        return [row.record.id, row.record.name, _tidy(row.scores.total), kinds, *points]

    write_documents(
        pd.DataFrame(map(cells, rows), columns=["id", "name", "points", "flags", *columns], dtype=object),
        path,
    )


def write_imports(folder: Path, rows: list[Row], lab: str, most: float) -> list[Path]:
    """A learner with nothing marked is left out, so that importing changes nothing of theirs."""
    marked = [(row.record, _tidy(row.scores.total)) for row in rows if row.scores]
    written = []
    if moodle := [(record, points) for record, points in marked if record.platform == "moodle"]:
        # Moodle skips a row if its own grade was changed after this time.
        now = datetime.now(UTC).strftime("%Y-%m-%d %H:%M:%S UTC")
        headers = ["Identifier", "Full name", "Grade", "Maximum grade", "Last modified (grade)"]
        table = [
            [f"Participant {record.id}", record.name, points, _tidy(most), now] for record, points in moodle
        ]
        written.append(
            write_documents(pd.DataFrame(table, columns=headers, dtype=object), folder / "moodle.csv")
        )
    # Canvas imports no marks for an anonymous assignment.
    if canvas := [
        (record, points) for record, points in marked if record.platform == "canvas" and record.name != "anon"
    ]:
        headers = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", lab]
        table = [["Points Possible", "", "", "", "", _tidy(most)]]
        table += [[record.name, record.id, "", "", "", points] for record, points in canvas]
        path = write_documents(pd.DataFrame(table, columns=headers, dtype=object), folder / "canvas.csv")
        # Canvas keeps the byte-order mark, after which a quote would be out of place.
        written.append(write_whole(path, path.read_bytes().replace(b'"Student"', b"Student", 1)))
    return written


def write_list(path: Path, rows: list[Row]) -> dict[str, int]:
    """Returns how many learners have each flag."""
    sections, counts = [], {}
    for kind, meaning in FLAGS.items():
        flagged = [(row, [flag.detail for flag in row.flags if flag.kind == kind]) for row in rows]
        if lines := [f"  {label(row.record)}: {'; '.join(details)}" for row, details in flagged if details]:
            counts[kind] = len(lines)
            sections.append("\n".join([f"{kind.upper()} ({len(lines)})", meaning, *lines]))
    write_whole(path, ("\n\n".join(sections) or "There is nothing to look at.") + "\n")
    return counts


def label(record: Record) -> str:
    return record.name if record.name == record.id else f"{record.name} ({record.id})"


def _tidy(points: float) -> float:
    return int(points) if points == int(points) else round(points, 2)

"""Marking one lab for a class: judge what is new, enter it in the gradebook, and write what goes back."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import nbformat
from joblib import Parallel, cpu_count, delayed
from nbformat import NotebookNode

from helpers.course.labs import Lab
from helpers.course.marking.marks import lab_seed, read_seed, read_source
from helpers.files.atomic import write_whole
from helpers.files.names import free_path
from publius.marking import feedback, sheets
from publius.marking.flags import Flag
from publius.marking.gradebook import LabMarks, Scores
from publius.marking.likeness import near_identical
from publius.marking.one_learner import Marked, mark_files
from publius.marking.records import Record, Records
from publius.marking.submissions import Submission, plain_name
from publius.originals import digest

_EARLIER_UPLOAD = Flag("resubmitted", "an older file of theirs was not marked, as it would be with --again")


class Report(NamedTuple):
    n_learners: int
    most_points: float
    imports: list[Path]
    flagged: dict[str, int]


class ClassMarking:
    def __init__(self, folder: Path, lab: str, say: Callable[[str], None] = print) -> None:
        self._folder, self._lab, self._say = folder, lab, say
        self.results = folder / "marks" / lab
        self._seed, self._source = lab_seed(read_seed(folder), lab), read_source(folder, lab)
        self._basis = digest(f"{self._seed} {nbformat.writes(self._source)}".encode())
        self._records = Records(self.results)

    def mark(
        self, submissions: list[Submission], private: list[Path], needs_sandbox: bool, again: bool
    ) -> None:
        """Judge those that are new or changed. Each is stored as soon as it is done."""
        with closing(LabMarks(self._folder, self._lab)) as marks:
            entered, submissions = marks.scores(), list(map(self._told_apart, submissions))
            waiting = [each for each in submissions if again or self._is_waiting(each, marks, entered)]
            self._say(f"{len(submissions)} handed in, of which {len(waiting)} to mark.")
            tasks = [(each, self._lab, self._seed, self._source, private, needs_sandbox) for each in waiting]
            by_key = {each.key: each for each in waiting}
            for number, (key, marked) in enumerate(_on_every_core(_judged, tasks), 1):
                record = self._enter(by_key[key], marked, marks)
                n_right = sum(verdict.status == "right" for verdict in marked.verdicts.values())
                result = (
                    f"{n_right} of {len(marked.verdicts)} tasks" if marked.notebook else marked.flags[0].kind
                )
                self._say(f"[{number}/{len(waiting)}] {sheets.label(record)}: {result}")

    def report(self) -> Report:
        """Write the sheets, the list and the feedback, from the gradebook as it now is."""
        with closing(LabMarks(self._folder, self._lab)) as marks:
            scores, most_points = marks.scores(), marks.most_points
            records = {key: Record(key, key) for key in scores} | self._records  # nbgrader's own have none
            notebooks = {key: notebook for key in scores if (notebook := marks.notebook(key))}
            pages = {key: marks.path("feedback", key, ".html") for key in notebooks}
        most = sum(most_points.values())
        rows = self._rows(records, scores, notebooks)
        order = [cell.metadata.get("nbgrader", {}).get("grade_id") for cell in self._source.cells]
        sheets.write_marks(self.results / "marks.csv", rows, [name for name in order if name in most_points])
        imports = sheets.write_imports(self.results, rows, self._lab, most)
        flagged = sheets.write_list(self.results / "look-at-these.txt", rows)
        self._write_feedback(records, scores, notebooks, pages, most)
        return Report(len(rows), most, imports, flagged)

    def _told_apart(self, submission: Submission) -> Submission:
        """A name of the learner's own can look like Canvas's, and must not take over another's row."""
        record = self._records.get(submission.key)
        if record and submission.platform == "canvas" and record.name != submission.name:
            return replace(submission, id=f"{submission.name}_{submission.id}", platform="")
        return submission

    def _is_waiting(self, submission: Submission, marks: LabMarks, entered: dict[str, Scores]) -> bool:
        key, record = submission.key, self._records.get(submission.key)
        if not record or not record.digests:
            return True
        if submission.digest != record.digests[-1]:
            was_seen = submission.digest in record.digests
            if submission.time > record.time or (submission.time == record.time and not was_seen):
                return True
            self._records.save(
                key, replace(record, flags=list(dict.fromkeys([*record.flags, _EARLIER_UPLOAD])))
            )
            return False
        if (renamed := _named_as(submission, record)) != record:
            self._records.save(key, renamed)
        is_lost = bool(record.file) and not (
            key in entered and marks.path("autograded", key, ".ipynb").exists()
        )
        return (
            is_lost or record.basis != self._basis or any(flag.kind == "not marked" for flag in record.flags)
        )

    def _enter(self, submission: Submission, marked: Marked, marks: LabMarks) -> Record:
        key = submission.key
        record = self._records.get(key) or Record(submission.id, submission.name)
        for file in submission.files:
            wanted = self.results / "handed-in" / key / plain_name(file.name[-60:])
            if file.content is not None:
                write_whole(free_path(wanted, file.content), file.content)
        is_new_version = record.digests[-1:] not in ([], [submission.digest])
        changes = [flag for flag in record.flags if flag.kind == "resubmitted" and flag != _EARLIER_UPLOAD]
        if marked.notebook:
            dropped = marks.enter(key, submission.name, marked.notebook)
            if is_new_version or dropped:
                lost = f"; the answer changed, so you should redo {', '.join(dropped)}" if dropped else ""
                changes.append(Flag("resubmitted", f"{marked.file} was marked{lost}"))
        elif is_new_version:
            outcome = "the marks of their earlier file stand" if record.file else "still nothing to mark"
            changes.append(Flag("resubmitted", outcome))
        digests = [*(each for each in record.digests if each != submission.digest), submission.digest]
        record = replace(
            record, digests=digests, time=submission.time, basis=self._basis, flags=[*marked.flags, *changes]
        )
        record.file = marked.file or record.file
        self._records.save(key, _named_as(submission, record))
        return self._records[key]

    def _rows(
        self, records: dict[str, Record], scores: dict[str, Scores], notebooks: dict[str, NotebookNode]
    ) -> list[sheets.Row]:
        alike = list(
            near_identical({sheets.label(records[key]): notebooks[key] for key in notebooks}, self._source)
        )
        rows = []
        for key, record in sorted(records.items(), key=lambda pair: (pair[1].name.casefold(), pair[0])):
            flags = [*record.flags, *(flag for name, flag in alike if name == sheets.label(record))]
            flags += [Flag("late", "by Canvas's record")] if record.is_late else []
            if key in scores and scores[key].unmarked:
                flags.append(Flag("not yet marked", ", ".join(scores[key].unmarked)))
            rows.append(sheets.Row(record, scores.get(key), flags))
        return rows

    def _write_feedback(
        self,
        records: dict[str, Record],
        scores: dict[str, Scores],
        notebooks: dict[str, NotebookNode],
        pages: dict[str, Path],
        most: float,
    ) -> None:
        """A page is written again only if its notebook, marks or comments have changed."""
        shown = {key: digest(ascii((notebooks[key], scores[key])).encode()) for key in notebooks}
        stale = [key for key in notebooks if records[key].feedback != shown[key] or not pages[key].exists()]
        tasks = [(key, notebooks[key], self._lab, scores[key], most) for key in stale]
        for key, html in _on_every_core(_page, tasks):
            write_whole(pages[key], html)
            self._records.save(key, replace(records[key], feedback=shown[key]))
        entries = {}
        for key, notebook in notebooks.items():
            is_notebook = (name := feedback.entry_name(key, records[key], self._lab)).endswith(".ipynb")
            entries[name] = feedback.as_notebook(notebook, scores[key], most) if is_notebook else pages[key]
        feedback.write_zip(self.results / "feedback.zip", entries)


def _named_as(submission: Submission, record: Record) -> Record:
    """The same file may come again under another of the platform's names."""
    prefix = submission.prefixes.get(record.file) or next(iter(submission.prefixes.values())) or record.prefix
    platform = submission.platform or record.platform
    return replace(record, name=submission.name, platform=platform, is_late=submission.is_late, prefix=prefix)


def _on_every_core(work: Callable[..., Any], tasks: list[Any]) -> Iterator[Any]:
    n_jobs = cpu_count() if len(tasks) > 1 else 1
    return Parallel(n_jobs, return_as="generator_unordered", batch_size=1)(
        delayed(work)(*task) for task in tasks
    )


def _judged(
    submission: Submission,
    lab: str,
    seed: int,
    source: NotebookNode,
    private: list[Path],
    needs_sandbox: bool,
) -> tuple[str, Marked]:
    try:
        return submission.key, mark_files(submission.files, Lab(lab, seed), source, private, needs_sandbox)
    except Exception as problem:  # one strange file must not hold up the class
        return submission.key, Marked([Flag("not marked", f"{type(problem).__name__}: {problem!s:.200}")])


def _page(key: str, *arguments: Any) -> tuple[str, str]:
    return key, feedback.page(*arguments)

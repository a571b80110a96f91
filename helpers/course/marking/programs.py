"""For each answer in a notebook, the few statements that define it, packed for a sandbox to run.

A learner's experiments, plots and stray cells are thus never run, and can cost neither time nor marks.
"""

import ast
import pickle
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

from helpers.course.judging.parcel import Confinement, Parcel, is_unwritten
from helpers.course.marking.defining import Definer
from helpers.course.marking.statements import DEFINITIONS, IMPORTS, Statement, statements
from helpers.course.moved_imports import with_current_imports

END = 10**9  # a place after every cell


class Program:
    """`cells` has the code of each cell, or an empty string. The `given` code runs first."""

    def __init__(self, given: Sequence[str], cells: Sequence[str]) -> None:
        self._sources: dict[str, str] = {}
        self.statements: list[Statement] = []
        self.unreadable: list[int] = []  # the places of cells that Python cannot run
        for cell, code in enumerate(with_current_imports([*given, *cells]), -len(given)):
            self._sources[file := f"<cell {cell}>"] = code
            if (found := statements(code, file, cell)) is None:
                self.unreadable.append(cell)
            self.statements += found or []
        written = {name for each in self.statements if not is_unwritten(each.node) for name in each.binds}
        # A stub must not hide an answer that was typed in a cell above it.
        self.statements = [
            each for each in self.statements if not (is_unwritten(each.node) and each.binds <= written)
        ]
        self._places = {each: place for place, each in enumerate(self.statements)}
        self._writers = self._writers_by_name()

    def is_answered(self, name: str) -> bool:
        return any(name in each.binds and not is_unwritten(each.node) for each in self._writers[name])

    def cells_that_define(self, name: str) -> list[int]:
        return [each.cell for each in self._writers[name] if name in each.binds]

    def needed_for(self, name: str, cell: int = END) -> list[Statement]:
        """The statements, in order, that give `name` its value by the time that this cell is reached."""
        end = sum(each.cell < cell for each in self.statements)
        needed = {each for each in self.statements[:end] if _imports_all(each.node)}
        wanted, seen = [(name, end)], set()
        while wanted:
            if (asked := wanted.pop()) in seen:
                continue
            seen.add(asked)
            for writer in self._writers_before(*asked):
                needed.add(writer)
                # A function reads its globals whenever it is called: here, or in the check.
                moments = (
                    {self._places[writer]} if not _defines(writer) else {self._places[writer], asked[1], end}
                )
                wanted += [(read, moment) for read in writer.reads for moment in moments]
        return sorted(needed, key=self._places.__getitem__)

    def parcel(self, name: str, cell: int, confinement: Confinement) -> Parcel | Any:
        """The answer as it stands at this cell, or `...` if there is none."""
        needed = self.needed_for(name, cell)
        latest = {bound: each for each in needed for bound in each.binds}
        if name not in latest or is_unwritten(latest[name].node):
            return ...
        own = [each for each in [latest[name], *reversed(needed)] if isinstance(each.node, DEFINITIONS)]
        used = [bound for bound, each in latest.items() if not isinstance(each.node, IMPORTS)]
        return Parcel(
            _pickled(tuple(needed), name),
            {each.file: self._sources[each.file] for each in needed},
            {
                bound: each.file
                for each in own
                for bound in each.binds
                if each is latest[bound] and each.cell >= 0
            },
            _Parcels(self, used, cell, confinement),
            confinement=confinement,
        )

    def _writers_by_name(self) -> dict[str, list[Statement]]:
        modules = {name for each in self.statements if isinstance(each.node, IMPORTS) for name in each.binds}
        functions = {name: each for each in self.statements if _defines(each) for name in each.binds}
        writers = defaultdict(list)
        for each in self.statements:
            changed = set()
            if not isinstance(each.node, DEFINITIONS):
                changed |= each.changes
                for called, handed in each.calls:
                    if function := functions.get(called):
                        changed |= function.changes | (handed if function.changes_arguments else set())
            for name in (each.binds | (changed - modules)) - {"lab"}:  # the marker has a lab of its own
                writers[name].append(each)
        return writers

    def _writers_before(self, name: str, end: int) -> Iterator[Statement]:
        for writer in reversed(self._writers[name]):
            if self._places[writer] < end:
                yield writer
                if name in writer.replaces:
                    return


@lru_cache(maxsize=64)  # the lab knows an answer that it has judged by these bytes, which pickle may vary
def _pickled(needed: tuple[Statement, ...], name: str) -> bytes:
    return pickle.dumps(Definer([(each.file, each.node) for each in needed], name))


def _defines(statement: Statement) -> bool:
    return any(isinstance(node, (*DEFINITIONS, ast.Lambda)) for node in ast.walk(statement.node))


def _imports_all(node: ast.stmt) -> bool:
    return isinstance(node, ast.ImportFrom) and node.names[0].name == "*"


class _Parcels(Mapping[str, Any]):
    """What an answer uses, each packed only if the lab asks to judge it too."""

    def __init__(self, program: Program, names: list[str], cell: int, confinement: Confinement) -> None:
        self._program, self._names, self._cell, self._confinement = program, names, cell, confinement

    def __getitem__(self, name: str) -> Any:
        return self._program.parcel(name, self._cell, self._confinement)

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

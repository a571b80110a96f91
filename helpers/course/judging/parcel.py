"""A copy of an answer that another process can run: the function, and everything that it refers to."""

import ast
import dis
import functools
import inspect
import io
import linecache
import marshal
import os
import site
import sys
import textwrap
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple, TypeGuard

import cloudpickle

from helpers.course.judging.values import leaves

_LIBRARIES = (
    str(Path(ast.__file__).parent),  # the standard library, which may be a zip
    *filter(None, [*site.getsitepackages(), site.getusersitepackages()]),
    *(f"{Path(__file__).parents[3] / ours}{os.sep}" for ours in ("helpers", "publius_checks")),
)


class CannotCopyError(Exception):
    pass


class Confinement(NamedTuple):
    """How to start the Python in which one submission runs: a sandbox's command, and its environment."""

    python: list[str]
    environment: dict[str, str]


@dataclass(frozen=True, eq=False)
class Parcel:
    """`data` is a pickle of the answer, and of a list of the functions that were copied with it."""

    data: bytes
    sources: Mapping[str, str]  # the learner's code, by file
    definitions: Mapping[
        str, str
    ]  # the file of each of the learner's functions and classes, the answer's first
    used: Mapping[str, Any] = field(repr=False)  # what they mention of the notebook's, but for modules
    stand_ins: Mapping[str, Any] = field(default_factory=dict)  # to replace the functions of these names
    confinement: Confinement | None = None


def pack(answer: Any) -> Parcel:
    data, functions = copied(answer)
    own = [function for function in functions if not function.__code__.co_filename.startswith(_LIBRARIES)]
    files = {each.__code__.co_qualname.partition(".")[0]: each.__code__.co_filename for each in own}
    used = {
        name: function.__globals__[name]
        for function in own
        for name in names_in(function.__code__)
        if not inspect.ismodule(function.__globals__.get(name, sys))
    }
    return Parcel(data, {file: "".join(linecache.getlines(file)) for file in files.values()}, files, used)


def copied(answer: Any) -> tuple[bytes, list[FunctionType]]:
    """A parcel's data, and the functions that are in it, a decorator's wrapper among them."""
    stream = io.BytesIO()
    packer = _AnswerPacker(stream)
    try:
        with packer.registrations:
            packer.dump((answer, packer.functions))  # the list has filled by the time that it is reached
    except (Exception, SystemExit) as problem:
        raise CannotCopyError(str(problem)) from problem
    return stream.getvalue(), packer.functions


def pickled(thing: Any) -> bytes:
    stream = io.BytesIO()
    _Packer(stream).dump(thing)
    return stream.getvalue()


def is_blank(answer: Any) -> bool:
    """Whether it can be seen, without running anything, that an answer has not been attempted."""
    if isinstance(answer, type):
        methods = [each for each in vars(answer).values() if isinstance(each, FunctionType)]
        return any(map(is_blank, methods))
    if not isinstance(answer, FunctionType):
        try:
            return any(leaf is ... for leaf in leaves(answer))
        except RecursionError:
            return False
    try:
        (definition,) = ast.parse(textwrap.dedent(inspect.getsource(answer))).body
    except (OSError, SyntaxError, ValueError):
        return False
    return is_unwritten(definition)


def is_unwritten(definition: ast.stmt) -> bool:
    if isinstance(definition, ast.ClassDef):
        return any(map(is_unwritten, definition.body))
    if not isinstance(definition, ast.FunctionDef):
        return False
    body = definition.body[ast.get_docstring(definition) is not None :]
    return {ast.unparse(line) for line in body} <= {"...", "pass", "return ...", "raise NotImplementedError"}


class _Packer(cloudpickle.Pickler):
    def __init__(self, stream: io.BytesIO) -> None:
        super().__init__(stream)
        self.functions: list[FunctionType] = []  # those that were copied

    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, CodeType):  # cloudpickle would drop the file's name, and so the learner's line
            # Marshal's version 2 gives the same bytes every time, but refuses some constants, such as slices.
            bare = thing.replace(co_consts=(None,) * len(thing.co_consts))
            return _code, (marshal.dumps(bare, 2), thing.co_consts)
        # Pickle would look for these two by name, in a notebook that the other process does not have.
        if isinstance(thing, functools._lru_cache_wrapper):
            return _cached, (thing.__wrapped__, thing.cache_parameters())
        if type(thing).__name__.endswith("ExitAutocall"):  # IPython's exit and quit
            return functools.partial, (sys.exit,)
        reduced = super().reducer_override(thing)
        if isinstance(thing, FunctionType) and reduced is not NotImplemented:  # copied, and not just named
            self.functions.append(thing)
        return reduced


class _AnswerPacker(_Packer):
    """A learner's own file may have changed since it was imported, so its code travels too."""

    def __init__(self, stream: io.BytesIO) -> None:
        super().__init__(stream)
        self.registrations = ExitStack()  # cloudpickle's list of such modules is global, so each is undone

    def reducer_override(self, thing: Any) -> Any:
        module = sys.modules.get(thing.__module__) if isinstance(thing, FunctionType | type) else thing
        if _is_own(module) and module.__name__ not in cloudpickle.list_registry_pickle_by_value():
            cloudpickle.register_pickle_by_value(module)
            self.registrations.callback(cloudpickle.unregister_pickle_by_value, module)
        return super().reducer_override(thing)


def _code(bare: bytes, constants: tuple[Any, ...]) -> CodeType:
    return marshal.loads(bare).replace(co_consts=constants)


def _cached(function: Callable[..., Any], parameters: dict[str, Any]) -> Callable[..., Any]:
    return functools.lru_cache(**parameters)(function)


def codes_in(code: CodeType) -> Iterator[CodeType]:
    """The code itself, and that of every function and class inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)


def names_in(code: CodeType) -> Iterator[str]:
    """The global names that the code reads."""
    for each in codes_in(code):
        steps = dis.get_instructions(each)
        yield from (step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"))


def _is_own(module: object) -> TypeGuard[ModuleType]:
    if type(module) is not ModuleType or sys.modules.get(module.__name__) is not module:
        return False
    file = vars(module).get("__file__")
    return (
        isinstance(file, str)
        and file.endswith(".py")
        and not file.startswith(_LIBRARIES)
        and "site-packages" not in file
    )

"""Results as plain Python values, so that an answer is judged by what it holds and not by its container."""

import dataclasses
import math
from collections.abc import Iterable, Iterator, Mapping, Set
from itertools import islice
from numbers import Integral, Real
from typing import Any, NamedTuple

MOST_ITEMS = 2_000_000
_NUMBER_TYPES = ("bool", "int", "uint", "float16", "float32", "float64")


class TooLargeError(Exception):
    pass


@dataclasses.dataclass(frozen=True)
class Opaque:
    """Stands for something that is not data, such as a function or a model."""

    kind: str

    def __repr__(self) -> str:
        return f"<{self.kind}>"


class Tolerance(NamedTuple):
    absolute: float = 1e-5
    relative: float = 1e-6


def plain(value: Any) -> Any:
    """Arrays, tensors, tables, tuples, sets and generators as lists, and mappings as dicts."""
    if value is None or value is ... or type(value) in (bool, int, float, str, Opaque):
        return value
    if type(value) in (list, tuple) and len(value) <= MOST_ITEMS:  # the usual case, which needs no search
        return [plain(item) for item in value]
    if isinstance(value, type) or callable(value):
        return Opaque(type(value).__name__)
    if hasattr(value, "toarray"):  # a sparse matrix
        value = value.toarray()
    if hasattr(value, "to_numpy"):  # from pandas: a Series labelled by words is a mapping
        by_words = value.ndim == 1 and getattr(value, "index", value).inferred_type == "string"
        value = value.to_dict() if by_words and hasattr(value, "to_dict") else value.to_numpy()
    if hasattr(value, "tolist"):
        if math.prod(getattr(value, "shape", ())) > MOST_ITEMS:
            raise TooLargeError
        holds_numbers = str(getattr(value, "dtype", "")).removeprefix("torch.").startswith(_NUMBER_TYPES)
        value = value.tolist()
        if holds_numbers:  # there is then nothing inside to convert
            return value
    if isinstance(value, bool):
        return value
    if isinstance(value, Real):
        return int(value) if isinstance(value, Integral) else float(value)
    if isinstance(value, str):
        return str(value)
    if isinstance(value, Mapping):
        return {_key(key): plain(item) for key, item in value.items()}
    if dataclasses.is_dataclass(value):
        value = [getattr(value, field.name) for field in dataclasses.fields(value)]
    if not isinstance(value, Iterable):
        return Opaque(type(value).__name__)
    items = [plain(item) for item in drained(value)]
    return _in_order(items) if isinstance(value, Set) else items


def drained(source: Iterable[Any]) -> list[Any]:
    """The items as they are, unless they never end."""
    items = list(islice(source, MOST_ITEMS + 1))
    if len(items) > MOST_ITEMS:
        raise TooLargeError
    return items


def _key(key: Any) -> Any:
    return tuple(map(_key, key)) if isinstance(key, tuple) else str(key)


def _in_order(items: list[Any]) -> list[Any]:
    try:
        return sorted(items)
    except TypeError:
        return sorted(items, key=repr)


def leaves(value: Any) -> Iterator[Any]:
    """Every number and string inside nested lists, tuples and dicts."""
    if isinstance(value, list | tuple | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from leaves(item)
    else:
        yield value


def same(got: Any, wanted: Any, tolerance: Tolerance = Tolerance()) -> bool:  # noqa: B008
    """Whether two plain values agree. NaN agrees only with NaN, and an infinity only with itself."""
    if isinstance(wanted, dict):
        return (
            isinstance(got, dict)
            and got.keys() == wanted.keys()
            and all(same(got[key], wanted[key], tolerance) for key in wanted)
        )
    if isinstance(wanted, list):
        return (
            isinstance(got, list)
            and len(got) == len(wanted)
            and all(same(one, other, tolerance) for one, other in zip(got, wanted, strict=True))
        )
    if isinstance(wanted, int | float) and isinstance(got, int | float) and got != wanted:
        if wanted != wanted or abs(got) > 1e300:  # NaN, or an integer that no float can hold
            return got != got
        return math.isclose(got, wanted, rel_tol=tolerance.relative, abs_tol=tolerance.absolute)
    return bool(got == wanted)

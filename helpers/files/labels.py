"""The labels in a cell, one spelling for each class, and doubts about labels that may be no classes."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from typing import Any

from helpers.files.advice import Advice, Argument
from helpers.files.listed import listed
from helpers.files.summaries import caution
from helpers.files.user_files import unix_lines
from helpers.text import normalize

_NO_ANSWER = {
    "na",
    "n/a",
    "#n/a",
    "n.a.",
    "nan",
    "null",
    "?",
    "??",
    "-",
    "--",
    "–",
    "tbd",
    "todo",
    "n/d",
    "n.d.",
}


def labels_in(cell: Any, separator: str | None) -> list[str] | None:
    """The labels that a cell lists or spells, or None if it holds something else, such as spans."""
    match found := listed(cell):
        case {"choices": list(parts)} | list(parts):  # the first is Label Studio's
            pass
        case str() if separator:
            parts = [part.strip() for part in found.split(separator)]
        case _:
            parts = [found]
    if any(isinstance(part, list | tuple | dict) for part in parts):
        return None
    return [unix_lines(str(part)) for part in parts if part is not None and part == part]  # not NaN


def _plain(label: str) -> str:
    """The same for labels that differ in case, spacing, Unicode spelling, or a whole number's `.0`."""
    return re.sub(r"\A(-?\d+)[.,]00?\Z", r"\1", " ".join(normalize(label).casefold().split()))


def one_spelling(
    labels: Iterable[str], unlabelled: Collection[str]
) -> tuple[dict[str, str], dict[str, list[str]]]:
    """Each label's commonest spelling, and the spellings that were merged into it."""
    kin, blank = defaultdict(list), {"", *map(_plain, unlabelled)}
    for label, _ in Counter(labels).most_common():
        if _plain(label) not in blank:
            kin[_plain(label)].append(label)
    spelling = {label: group[0].strip() for group in kin.values() for label in group}
    return spelling, {group[0].strip(): group for group in kin.values() if len(group) > 1}


def missing_labels(classes: Collection[str]) -> list[str]:
    found = [each for each in classes if _plain(each) in _NO_ANSWER]
    return caution(
        Advice(
            "Labels that may mean no label were kept as classes. Pass {} to clear them, or {} to keep them",
            Argument("unlabelled", found),
            Argument("unlabelled", []),
        ),
        list(map(repr, found)),
    )


def several_labels(classes: Collection[str]) -> list[str]:
    parts = {each: {part.strip() for part in re.split("[#|;,+]", each)} - {""} for each in classes}
    uses = Counter(part for found in parts.values() for part in found)
    several = [
        each
        for each, found in parts.items()
        # "Food, drink" may well be one class.
        if len(found) > 1 and (re.search(r"\w[#|;]\w|\d,\d", each) or any(uses[part] > 1 for part in found))
    ]
    marks = Counter(re.findall("[#|;,+]", "".join(several)))
    advice = Advice(
        "Each of these was read as one class, but seems to hold several labels. To split them, pass {}",
        Argument("separator", max(marks, key=marks.__getitem__, default="#")),
    )
    return caution(advice, [repr(each[:40]) for each in several])


def near_twins(classes: Collection[str]) -> list[str]:
    kin = defaultdict(list)
    for each in classes:
        kin[_plain(unicodedata.normalize("NFKC", each)).rstrip(".。। ")].append(repr(each))
    return caution(
        "Labels that differ only by a final stop or by full-width letters were kept apart. "
        "If they are one class, spell them alike",
        [" and ".join(group) for group in kin.values() if len(group) > 1],
    )

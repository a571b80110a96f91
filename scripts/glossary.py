"""The glossary page, and the links to it that explain a term on hover."""

import re
from typing import NamedTuple

from helpers.course.content import lesson_content, lesson_files

_LINK = re.compile(r'\]\(((?:\.\./)?glossary\.md)#([^\s)]+)(?: "[^"]*")?\)')


class Term(NamedTuple):
    name: str
    lesson: str
    means: str
    italian: str
    bangla: str


def terms() -> dict[str, Term]:
    """Every term by its anchor. Each is defined by the one lesson that introduces it."""
    found: dict[str, Term] = {}
    for number, path in lesson_files().items():
        for name, entry in lesson_content(number).get("glossary", {}).items():
            anchor = name.replace(" ", "-")
            if anchor in found:
                raise ValueError(f"{name!r} is defined by both {found[anchor].lesson} and {path.stem}.")
            found[anchor] = Term(name, path.stem, **entry)
    return found


def with_hover_text(markdown: str, known: dict[str, Term]) -> str:
    """Give each `[words](glossary.md#anchor)` its definition as a title."""

    def titled(link: re.Match[str]) -> str:
        page, anchor = link.groups()
        if anchor not in known:
            raise ValueError(f"The glossary has no term {anchor!r}.")
        return ']({}#{} "{}")'.format(page, anchor, known[anchor].means.replace('"', "'"))

    return _LINK.sub(titled, markdown)


def glossary_page(known: dict[str, Term]) -> str:
    entries = [
        f"### {term.name}\n\n{term.means}\n\n"
        f"Italian: *{term.italian}* · Bangla: {term.bangla} · "
        f"[Lesson {term.lesson[:2]}]({term.lesson}.ipynb)\n"
        for term in sorted(known.values(), key=lambda term: term.name.casefold())
    ]
    opening = "Each term links to the lesson that introduces it. The Italian and Bangla are model-written.\n"
    return "\n".join(["# Glossary\n", opening, *entries])

"""A sentence with its glosses and rows of tags."""

from collections.abc import Mapping, Sequence

from helpers.visuals.markup import Html, as_text
from helpers.visuals.picture import COLOURS, GREY, ORANGE

# The labels of the running example keep their colours from one lesson to the next.
_USUAL_LABELS = ["DIST", "PRICE", "PROD"]


def tagged(
    tokens: Sequence[str],
    tags: Sequence[str] | Mapping[str, Sequence[str]] = (),
    glosses: Sequence[str] | None = None,
    *,
    mark_differences: bool = False,
) -> Html:
    """Tokens above their glosses and tags, wrapping like text. `tags` is one row, or named rows.

    With `mark_differences`, a tag that differs from the first row's is outlined and crossed.
    An empty string leaves a tag blank.
    """
    rows = dict(tags) if isinstance(tags, Mapping) else {"": tags} if len(tags) else {}
    for name, row in [*rows.items(), ("glosses", tokens if glosses is None else glosses)]:
        if len(row) != len(tokens):
            raise ValueError(f"{len(tokens)} tokens but {len(row)} entries in {name or 'tags'}.")
    found = sorted({_label(tag) for row in rows.values() for tag in row} - {"", "O"})
    labels = _USUAL_LABELS + [label for label in found if label not in _USUAL_LABELS]
    if not set(found) & set(_USUAL_LABELS):
        labels = found

    def column(token: str, gloss: str, cells: list[str]) -> str:
        top = _cell(token, "font-size:1.2em;height:28px;line-height:28px")
        middle = "" if glosses is None else _cell(gloss, "font-style:italic;opacity:0.8")
        stack = "".join([top, middle, *cells])
        return f'<div style="display:inline-block;vertical-align:top;margin:4px 1px">{stack}</div>'

    def chip(tag: str, reference: str) -> str:
        shade = (
            COLOURS[labels.index(_label(tag)) % len(COLOURS)] + "44" if _label(tag) in labels else GREY + "1A"
        )
        if mark_differences and tag != reference:
            return _cell(
                f"{tag} ✗", f"background-color:{shade};outline:2px solid {ORANGE};outline-offset:-2px"
            )
        return _cell(tag, f"background-color:{shade}")

    columns = []
    for place, token in enumerate(tokens):
        stack = [row[place] for row in rows.values()]
        columns.append(
            column(token, glosses[place] if glosses else "", [chip(tag, stack[0]) for tag in stack])
        )
    if not any(rows):
        return Html(f"<div>{''.join(columns)}</div>")
    margin = _row_names(list(rows), len(tokens), has_glosses=glosses is not None)
    return Html(
        f'<div style="overflow:hidden">{margin}<div style="overflow-x:auto">{"".join(columns)}</div></div>'
    )


def _row_names(names: list[str], n_lines: int, has_glosses: bool) -> str:
    """The names once for every line that the sentence might wrap into. The spare ones are clipped."""
    gap = 62 if has_glosses else 38  # pixels from the tags of one line to those of the next
    stack = "<br>".join(map(as_text, names))
    repeats = f'<b style="display:block;margin-top:{gap}px">{stack}</b>' * (n_lines - 1)
    return (
        f'<div style="float:left;padding:{gap - 3}px 7px 0;font-weight:bold;text-align:right;'
        f'line-height:24px;white-space:nowrap">{stack}'
        f'<div aria-hidden="true" style="height:0">{repeats}</div></div>'
    )


def _label(tag: str) -> str:
    return "PROD" if tag in ("B", "I") else tag.split("-", 1)[-1]  # bare B and I mark a product


def _cell(text: str, style: str) -> str:
    shape = "height:22px;line-height:22px;margin-top:2px;padding:0 7px;text-align:center;white-space:nowrap"
    return f'<div style="{shape};{style}">{as_text(text)}</div>'

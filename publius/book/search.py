"""What static/search.js looks through: the words of each section of the built book, with no TeX."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import regex
from bs4 import BeautifulSoup, Tag

INDEX = "_static/search-index.js"


def write_index(site: Path) -> None:
    pages = [
        *sorted(site.glob("[0-9][0-9]_*.html")),
        *sorted(site.glob("labs/*.html")),
        site / "glossary.html",
    ]
    sections = [section for page in pages for section in _sections(page, page.relative_to(site).as_posix())]
    listed = json.dumps(sections, ensure_ascii=False, separators=(",", ":"))
    (site / INDEX).write_text(f"window.publiusSections = {listed};\n", encoding="utf-8")


def _sections(page: Path, address: str) -> Iterator[dict[str, Any]]:
    article = BeautifulSoup(page.read_text(encoding="utf-8"), "html.parser").select("article")[0]
    for formula in article.select(".math"):
        formula.replace_with(" … ")
    for unread in article.select(".headerlink, .cell_output, summary"):
        unread.decompose()
    title = _text(article.select("h1")[0])
    # From the last to the first, so that a section has lost its subsections by the time that it is read.
    found = []
    for section in reversed(article.select("section")):
        heading = _text(section.extract().select("h1, h2, h3, h4")[0].extract())
        code = " ".join(_text(block.extract()) for block in section.select("pre"))
        entry = {"page": address, "title": title, "anchor": section["id"], "heading": heading}
        entry |= {"text": _text(section), "code": " ".join(dict.fromkeys(regex.findall(r"[^\W\d]\w+", code)))}
        if address == "glossary.html" and (lessons := section.select("a")):
            entry["lesson"] = lessons[-1]["href"]
        found.append(entry)
    return reversed(found)


def _text(element: Tag) -> str:
    return " ".join(element.get_text().split())

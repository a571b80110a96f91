"""Checks a built site's links, including those in raw HTML, which Sphinx never sees."""

from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit


class _Page(HTMLParser):
    def __init__(self, path: Path) -> None:
        super().__init__()
        self.anchors = {""}
        self.addresses: list[tuple[str, str]] = []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        for name, value in attrs:
            if value and name == "id":
                self.anchors.add(value)
            elif value and name in ("href", "src"):
                self.addresses.append((tag, value))


def broken_links(site: Path) -> list[str]:
    """Each missing file or anchor, and all that a page would load from the network.

    Links that lead the reader to other sites are not followed.
    """
    site = site.resolve()
    pages = {path: _Page(path) for path in sorted([*site.glob("*.html"), *site.glob("labs/*.html")])}
    faults = []
    for path, page in pages.items():
        for tag, address in dict.fromkeys(page.addresses):
            parts = urlsplit(address)
            if parts.scheme or parts.netloc:
                if tag != "a" and parts.scheme != "data":
                    faults.append(f"{path.name}: {address} needs the network")
                continue
            target = (path.parent / unquote(parts.path)).resolve() if parts.path else path
            if not (target.is_relative_to(site) and target.is_file()):
                faults.append(f"{path.name}: {address} is not in the book")
            elif target in pages and unquote(parts.fragment) not in pages[target].anchors:
                faults.append(f"{path.name}: {address} has no such anchor")
    return faults

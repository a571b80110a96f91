"""The link checker on small sites, and the build on a small course."""

import gzip
import json
from base64 import b64decode

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from helpers import visuals
from helpers.datasets import corpora
from helpers.paths import NOTEBOOKS
from helpers.visuals.markup import Html
from publius import cli
from publius.book import frames
from publius.book.links import broken_links
from publius.book.site import BookError, build, make_films


def site_with(markup, folder):
    site = folder / "site"
    site.mkdir()
    (folder / "outside.html").touch()
    (site / "a.html").write_text(f'<p id="top">{markup}</p>', encoding="utf-8")
    (site / "b.html").write_text('<h2 id="শাড়ি"></h2><h2 id="two words"></h2>', encoding="utf-8")
    return site


def test_sound_links_pass(tmp_path):
    addresses = ["#", "#top", "b.html?q=1", "b.html#শাড়ি", "b.html#two%20words", "https://example.org"]
    markup = "".join(f'<a href="{address}">a</a>' for address in addresses)
    assert broken_links(site_with(markup + '<img src="data:image/png;base64,">', tmp_path)) == []


@pytest.mark.parametrize(
    ("markup", "fault"),
    [
        ('<a href="c.html">', "c.html is not in the book"),
        ('<a href="../outside.html">', "../outside.html is not in the book"),
        ('<img src="lost.png">', "lost.png is not in the book"),
        ('<a href="b.html#top">', "b.html#top has no such anchor"),
        ('<a href="#bottom">', "#bottom has no such anchor"),
        ('<script src="https://example.org/a.js"></script>', "https://example.org/a.js needs the network"),
        ('<link href="//example.org/a.css">', "//example.org/a.css needs the network"),
    ],
)
def test_a_broken_link_is_named(markup, fault, tmp_path):
    assert broken_links(site_with(markup, tmp_path)) == [f"a.html: {fault}"]


def course_with(markdown, folder):
    cells = [new_markdown_cell("# One"), new_markdown_cell(markdown), new_code_cell("raise SystemExit")]
    language = {"language_info": {"name": "python"}}
    nbformat.write(new_notebook(cells=cells, metadata=language), folder / "01_one.ipynb")
    (folder / "glossary.md").write_text("# Glossary\n\n### back pointer\n\nA note.\n", encoding="utf-8")
    (folder / "book").mkdir()
    (folder / "book" / "old.html").touch()
    return folder, folder / "book"


@pytest.mark.slow
def test_a_sound_book_replaces_the_old_one_and_runs_no_cell(tmp_path):
    notebooks, site = course_with("[sound](glossary.md#back-pointer)", tmp_path)
    build(notebooks, site)
    assert {page.stem for page in site.glob("*.html")} == {"01_one", "glossary", "index", "search"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("markdown", "message"),
    [
        ("[lost](02_two.ipynb)", r"01_one\.ipynb, cell 2: .*02_two"),
        ("[lost](glossary.md#front-pointer)", "front-pointer"),
        ('<a href="raw.html">lost</a>', r"01_one\.html: raw\.html is not in the book"),
    ],
)
def test_a_broken_link_stops_the_build_and_keeps_the_old_book(markdown, message, tmp_path):
    notebooks, site = course_with(markdown, tmp_path)
    with pytest.raises(BookError, match=message):
        build(notebooks, site)
    assert [page.name for page in site.iterdir()] == ["old.html"]


def test_a_lesson_that_lacks_its_download_keeps_its_stills(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(corpora, "missing", list)
    assert make_films([NOTEBOOKS / "05_sentiment_of_real_reviews.ipynb"], tmp_path) == {}
    assert "keeps its stills" in capsys.readouterr().out


def unpacked(explorer):
    made = json.loads(frames.film(explorer))
    return made, json.loads(gzip.decompress(b64decode(made["packed"])))


def test_a_film_has_each_view_that_the_explorer_can_show():
    explorer = visuals.Explorer(
        lambda n, word: visuals.note(word[:n]),
        n=visuals.Stepper("Letters", last=lambda word: len(word)),
        word=visuals.choice("Word", ["ab", "xyz"]),
    )
    made, views = unpacked(explorer)
    shown = {key: repr(Html(view)) for key, view in views.items()}
    assert (
        shown == {"1,0": "a", "2,0": "ab", "1,1": "x", "2,1": "xy", "3,1": "xyz"} and not made["is_thinned"]
    )


def test_too_many_views_thin_the_sliders_but_keep_their_ends_and_their_start(monkeypatch):
    monkeypatch.setattr(frames, "MOST_FRAMES", 16)
    sliders = {"x": visuals.slider("x", range(100), 41), "y": visuals.slider("y", range(4))}
    made, views = unpacked(visuals.Explorer(lambda x, y: visuals.note(f"{x} {y}"), **sliders))
    assert made["controls"][0]["names"] == ["0", "41", "66", "99"] and made["is_thinned"]
    assert len(views) == 16 and repr(Html(views["1,3"])) == "41 3"


def test_the_command_replaces_no_folder_but_an_earlier_book(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (mine := tmp_path / "build" / "book" / "chapter.txt").parent.mkdir(parents=True)
    mine.write_text("mine")
    with pytest.raises(SystemExit, match="something other than the book"):
        cli.main(["book", "--stills"])
    assert mine.read_text() == "mine"

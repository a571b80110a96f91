import re
from base64 import b64decode
from xml.etree import ElementTree

from helpers.visuals.fasttext_drawing import fasttext_diagram, tree_diagram


def labels(view):
    svg = ElementTree.fromstring(b64decode(re.search(r'base64,([^"]*)', view.html)[1]))
    return [(each.text, float(each.get("x")), float(each.get("y"))) for each in svg.findall(".//{*}text")]


def test_words_are_looked_up_and_bigrams_are_hashed():
    texts = [text for text, _, _ in labels(fasttext_diagram(["how"], ["<start> how", "how <end>"], ["NUM"]))]
    assert {"how", "<start> how", "P(NUM)"} <= set(texts)
    assert (texts.count("look up"), texts.count("hash")) == (1, 2)


def test_each_class_lies_where_its_route_leads():
    routes = {"A": [(1, "right")], "B": [(1, "left"), (0, "right")], "C": [(1, "left"), (0, "left")]}
    view = tree_diagram(routes, {"A": 2000, "B": 7, "C": 5})
    x, y = ({label[0]: label[axis] for label in labels(view)} for axis in (1, 2))
    assert x["C"] < x["node 0"] < x["B"] < x["A"] and x["node 0"] < x["node 1"] < x["A"]
    assert y["node 1"] < y["A"] < y["B"] == y["C"]
    assert "2,000" in x and "C 2, B 2, A 1" in repr(view)

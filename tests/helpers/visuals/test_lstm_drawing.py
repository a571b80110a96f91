import re
from base64 import b64decode
from xml.etree import ElementTree

import pytest

from helpers.visuals.lstm_drawing import cell_diagram, network_diagram


def elements(view, name):
    svg = ElementTree.fromstring(b64decode(re.search(r'base64,([^"]*)', view.html)[1]))
    return svg.findall(f".//{{*}}{name}")


def texts(view):
    return [element.text for element in elements(view, "text")]


def test_the_cell_shows_what_each_gate_lets_through():
    view = cell_diagram({"old memory": 2, "forget gate": 0.25, "candidate": -0.5, "input gate": 0.4})
    assert {"2.00", "0.25", "kept: 0.50", "written: −0.20"} <= set(texts(view))
    assert "forget gate 0.25" in repr(view)


def test_lines_thicken_with_the_size_of_what_they_carry():
    def ink(memory):
        lines = elements(cell_diagram({"old memory": memory}), "path")
        return sum(float(line.get("stroke-width", 0)) for line in lines)

    assert ink(0) < ink(1) < ink(2) == ink(-2)


def test_without_values_the_cell_shows_no_numbers():
    shown = texts(cell_diagram())
    assert shown.count("sigmoid") == 3
    assert not re.search(r"\d", "".join(shown))


def test_the_network_has_two_cells_for_each_token_and_keeps_text_as_text():
    view = network_diagram(["<script>", "টাকা"], ["a & b", "taka"], ["O", '"><b>'])
    assert {"<script>", "টাকা", "a & b", '"><b>'} <= set(texts(view))
    assert texts(view).count("cell") == 4
    assert "<b>" not in view.html


def test_the_network_needs_a_tag_for_each_token():
    with pytest.raises(ValueError):
        network_diagram(["a", "b"], ["a", "b"], ["O"])

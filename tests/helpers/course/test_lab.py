"""`Lab`, on the Viterbi lab."""

import threading
from _thread import interrupt_main

import pytest

from helpers import trellis
from helpers.course.labs import Lab
from scripts.lab_solutions import answer, run, solution_code

SOLUTIONS = solution_code("viterbi")


@pytest.fixture
def lab():
    return Lab("viterbi", seed=0)


def span_f1_after(read_spans, span_f1=SOLUTIONS["span_f1"]):
    names = {}
    run(read_spans, names)
    run(span_f1, names)
    return names["span_f1"]


@pytest.mark.parametrize("thing", [None, 3, "viterbi", print, int, lambda: 1, lambda *_: ([0], 0.0)])
def test_judging_never_raises(lab, thing):
    assert lab.judge("viterbi", thing).status == "wrong"


def test_unknown_names_list_the_known_ones(lab):
    assert "read_spans" in lab.judge("spans", len).message
    with pytest.raises(ValueError, match="bilstm_crf"):
        Lab("lstm")


def test_trying_every_path_is_stopped_on_the_long_sentence(lab):
    code = """
from itertools import product
def viterbi(*tables):
    paths = product(range(tables[0].shape[1]), repeat=len(tables[0]))
    return max(((path, path_score(path, *tables)) for path in paths), key=lambda pair: pair[1])
"""
    status, message = lab.judge("viterbi", answer("viterbi", "viterbi", code))
    assert status == "wrong" and "every combination" in message and "60 tokens" in message


@pytest.mark.parametrize("body", ["raise NotImplementedError", "return []", "while True: pass"])
def test_a_later_task_is_right_although_an_earlier_one_is_not(lab, body, capsys):
    lab.check("span_f1", span_f1_after(f"def read_spans(tags):\n    {body}"))
    assert lab.points("span_f1") == 2
    assert not lab.passed("span_f1") and "these checks pass: read_spans." in capsys.readouterr().out
    lab.check("span_f1", answer("viterbi", "span_f1"))
    assert lab.passed("span_f1")


def test_a_stand_in_does_not_excuse_the_later_tasks_own_mistake(lab):
    swapped = SOLUTIONS["span_f1"].replace("return precision, recall", "return recall, precision")
    status, message = lab.judge("span_f1", span_f1_after("def read_spans(tags): ...", swapped))
    assert status == "wrong" and "swapped" in message and "course's own read_spans" in message


def test_an_answer_may_rely_on_the_container_of_its_own_faulty_helper(lab):
    as_set = SOLUTIONS["read_spans"].replace(
        "return spans", "return {span for span in spans if '-' not in span[0]}"
    )
    relying = SOLUTIONS["span_f1"].replace("set(read_spans(", "(read_spans(")
    span_f1 = span_f1_after(as_set, relying)
    assert lab.judge("read_spans", span_f1.__globals__["read_spans"]).status == "wrong"
    assert lab.judge("span_f1", span_f1).status == "right"


def test_the_summary_follows_the_latest_check(lab):
    lab.check("viterbi", lambda *tables: trellis.viterbi(*tables)[:2])
    assert "viterbi passed 4 of 4" in repr(lab.summary()) and "read_spans check not run" in repr(
        lab.summary()
    )
    lab.check("viterbi", lambda *tables: ([0], 0))
    assert "viterbi not yet 0 of 4" in repr(lab.summary()) and not lab.passed("viterbi")


@pytest.mark.slow
def test_each_tier_earns_its_share(lab):
    plain = SOLUTIONS["tag_orders"].replace("[1, 3, 10]", "[0]").replace("[0.1, 0.01]", "[1]")
    plain = plain.replace("sentences + hide_rare(sentences, at_most, word_class)", "sentences")
    assert "Tier 1 of 3" in repr(lab.check("tag_orders", answer("viterbi", "tag_orders", plain)))
    assert lab.points("tag_orders") == 2


@pytest.mark.parametrize(
    ("later", "standing"),
    [
        (SOLUTIONS["emissions_for"], "passed"),  # the same cell, run again
        ("UNKNOWN = '<' + 'unk>'\nother = 1\nCALLS.append(1)", "passed"),
        ("def emissions_for(tokens, table): return 0", "changed since its check"),
        ("def unknown(): return 'x'", "changed since its check"),
        ("UNKNOWN = '?'", "changed since its check"),
        ("emissions_for = 3", "changed since its check"),
        ("del emissions_for", "changed since its check"),
    ],
)
def test_a_pass_lasts_as_long_as_its_code(lab, later, standing):
    names = {"__name__": "__main__"}
    with_helper = SOLUTIONS["emissions_for"].replace("UNKNOWN", "unknown()")
    run(
        "import numpy as np\nUNKNOWN, CALLS = '<unk>', []\ndef unknown(): return CALLS.append(0) or UNKNOWN",
        names,
    )
    run(with_helper, names)
    lab.check("emissions_for", names["emissions_for"])
    run(with_helper if later == SOLUTIONS["emissions_for"] else later, names)
    assert f"emissions_for {standing}" in repr(lab.summary())
    assert lab.points("emissions_for") == lab.passed("emissions_for") == (standing == "passed")


def test_an_interrupted_check_leaves_no_pass(lab):
    lab.check("viterbi", answer("viterbi", "viterbi"))
    threading.Timer(0.3, interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        lab.check("viterbi", answer("viterbi", "viterbi", "def viterbi(*tables):\n    while True: pass"))
    assert "viterbi check not run" in repr(lab.summary())


@pytest.mark.parametrize(
    ("signature", "above", "learns_from", "name"),
    [
        ("new_train, dev, new_documents", "", "train", "train"),
        ("new_train, dev, new_documents", "def mine(): return train", "mine()", "train"),
        ("new_train, dev, new_documents", "class Config: more = train", "Config.more", "Config"),
        ("new_train, dev, new_documents, more=train", "", "more", "more"),
        ("new_train, dev, new_documents", "", "split_blocks(0)[0]", "split_blocks"),
        (
            "new_train, dev, new_documents",
            "model = type('M', (), {})()\nmodel.w = np.ones(999)",
            "model",
            "model",
        ),
    ],
)
def test_training_on_the_notebooks_data_earns_no_tier(signature, above, learns_from, name):
    code = f"{above}\ndef attribute_blocks({signature}):\n    data = {learns_from}"
    status, message = Lab("logistic").judge("attribute_blocks", answer("logistic", "attribute_blocks", code))
    assert status == "wrong" and f"uses `{name}`, from outside its arguments" in message

"""A tagger that learnt from sentences finds them in running text, however that is laid out."""

import textwrap

import pytest

from helpers.datasets import bangla_orders
from helpers.sentence import Sentence
from helpers.tagger import Cutter

PROSE = {
    "English": [
        "The letter reached Mr. Okafor in Lagos on a wet morning in March .",
        "Did J. Hale , who had left the U.S. Navy , ever answer it ?",
        "Nobody in the harbour office could say for certain .",
    ],
    "Italian": [
        "Il dott. Bianchi è arrivato a Reggio Emilia con il treno delle 7.15 .",
        "Lo aspettava la sig . Conti , davanti al vecchio teatro comunale .",
        "« Che bella giornata per un viaggio ! »",
    ],
    "Bangla": [
        "ড. রহমান গতকাল সকালে ঢাকা থেকে খুলনা শহরে গিয়েছেন ।",
        "তিনি কি আগামী সপ্তাহে আবার ফিরে আসবেন ?",
        "সেখানে তাঁর অনেক পুরোনো বন্ধু এখনও থাকেন ।",
    ],
}
LAYOUTS = {
    "lines": "\n".join,
    "one line": " ".join,
    "wrapped": lambda lines: textwrap.fill(" ".join(lines), 45),
    "wrapped on Windows": lambda lines: textwrap.fill(" ".join(lines), 60).replace("\n", " \r\n"),
    "paragraphs": lambda lines: "\n\n".join(textwrap.fill(" ".join(lines[i : i + 3]), 50) for i in (0, 3)),
}


def learnt(lines):
    return Cutter.learn([Sentence(line.split(), ["O"] * len(line.split())) for line in lines])


def cut(cutter, text):
    return [" ".join(text[places[0][0] : places[-1][1]].split()) for places in cutter.places(text)]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("language", PROSE)
def test_every_layout_gives_the_same_sentences(language, layout):
    typed = [line.replace(" .", ".").replace(" ।", "।") for line in PROSE[language]] * 2
    assert cut(learnt(PROSE[language]), LAYOUTS[layout](typed)) == typed


def test_abbreviations_come_from_training():
    assert len(cut(learnt(PROSE["Italian"]), "Ecco il dott. Neri.")) == 1
    assert len(cut(learnt(PROSE["English"]), "Ecco il dott. Neri.")) == 2
    assert len(cut(learnt(PROSE["English"]), "See example.org, approx. at noon.")) == 1


def test_a_danda_needs_no_space():
    assert cut(learnt(PROSE["Bangla"]), "সে এল।আমি গেলাম।") == ["সে এল।", "আমি গেলাম।"]


def test_a_heading_ends_where_a_word_that_opens_sentences_follows():
    cutter = learnt(["The town slept .", "Hale left the town ."] * 5 + ["Floods in York"])
    assert cut(cutter, "Snow stops Ann Hale The city slept.") == ["Snow stops Ann Hale", "The city slept."]


@pytest.mark.parametrize(
    "lines",
    [
        [f"send {n} kilos of rice to the shop in Khulna" for n in range(30)],
        [f"sold out. send {n} kilos of rice to Khulna" for n in range(30)],
        ["meet me at the station in Leeds at noon today", "ok", "who is this", "running late", "see you."],
        ["Meeting with Anna Rossi in Milan today", "Marco called."],
    ],
)
def test_messages_keep_their_own_lines(lines):
    assert learnt(PROSE["English"]).unwrapped("\n".join(lines)) == "\n".join(lines)


def test_orders_of_like_length_keep_their_own_lines_though_some_have_stops():
    orders = [" ".join(each.tokens) for each in bangla_orders(train=400, dev=1, test=1).train]
    texts = ["\n".join(orders[at : at + 20]) for at in range(0, 400, 20)]
    assert list(map(learnt(orders).unwrapped, texts)) == texts


def test_a_ragged_margin_is_undone():
    lines = [
        "The letter reached the harbour office on a wet morning",
        "in March, and nobody who was working in New",
        "York that week could say who sent it, or why it",
        "was late.",
    ]
    assert len(cut(learnt(PROSE["English"]), "\n".join(lines))) == 1


def test_a_wrapped_paragraph_is_found_beside_a_list():
    cutter, paragraph = learnt(PROSE["English"]), textwrap.fill(" ".join(PROSE["English"]), 50)
    assert len(cut(cutter, "tea\n" * 8 + "\n" + paragraph)) == 8 + 3


def test_a_tagger_that_learnt_from_whole_messages_reads_them_whole():
    cutter = learnt(["It rained heavily . We stayed indoors ."])
    assert len(cut(cutter, "It snowed. We left.")) == 1
    assert len(cut(cutter, "It snowed. We left. " * 20)) == 40


@pytest.mark.parametrize("cutter", [Cutter(), learnt(PROSE["English"])], ids=["format 1", "learnt"])
@pytest.mark.parametrize("piece", ["word ", "x", ".", "a.", "!\u201d"])
def test_nothing_longer_than_the_limit_is_read_at_once(cutter, piece):
    text = piece * (45_000 // len(piece))
    parts = cut(cutter, text)
    assert max(map(len, parts)) <= cutter.limit
    assert "".join(parts).replace(" ", "") == text.replace(" ", "")


@pytest.mark.parametrize("tokens", ["la Fiat S.p.a. e il dott. Neri-Conti .", "il dott . Neri - Conti ."])
def test_hyphens_and_dots_are_cut_as_in_training(tokens):
    [found] = learnt([tokens]).sentences(tokens.replace(" .", ".").replace(" - ", "-"))
    assert [token.text for token in found] == tokens.split()


def test_a_stray_apostrophe_teaches_no_cut():
    cutter = learnt(["l' anno"] * 30 + ["la 'ndrangheta"])
    assert [token.text for token in cutter.sentences("l'India")[0]] == ["l'", "India"]

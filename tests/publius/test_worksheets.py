"""Each test reads a printed worksheet, solves it with other tools, and compares the printed key."""

import re
import subprocess
import sys
from fractions import Fraction
from itertools import pairwise, product

import numpy as np
import pytest
from bs4 import BeautifulSoup
from scipy.special import logsumexp
from seqeval import metrics as seqeval
from seqeval.metrics.sequence_labeling import get_entities
from seqeval.scheme import IOB2, IOBES, Tokens
from sklearn import metrics
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB

from publius.cli import main
from publius.worksheets import TOPICS, make_sheet
from publius.worksheets.page import rounded

SEEDS = range(100)


class Printed:
    def __init__(self, topic, seed):
        sheet = make_sheet(topic, seed)
        self.sheet, self.key = (BeautifulSoup(sheet.html(seed, key), "html.parser") for key in (False, True))

    def asked(self, pattern):
        return re.search(pattern, self.sheet.get_text()).groups()

    def rows(self, name, in_key=False):
        table = (self.key if in_key else self.sheet).find("table", {"data-name": name})
        return [[cell.get_text() for cell in row.children] for row in table.children]

    def cells(self, name, in_key=False):
        return [row[1:] for row in self.rows(name, in_key)[1:]]

    def numbers(self, name, in_key=False):
        return np.array([[number(cell) for cell in row] for row in self.cells(name, in_key)])

    def __getitem__(self, name):
        return self.key.find("b", {"data-name": name}).get_text()

    def check(self, expected):
        for name, value in expected.items():
            assert number(self[name]) == pytest.approx(value, abs=0.005 + 1e-9), name


def versions(topic):
    return (Printed(topic, seed) for seed in SEEDS)


def number(text):
    return float(Fraction(text.replace("−", "-")))


def spans_in(text):
    return [(kind, int(start), int(end)) for kind, start, end in re.findall(r"(\w+)\((\d+),\s(\d+)\)", text)]


def strictly(tags, scheme=IOB2):
    return [(entity.tag, entity.start, entity.end) for entity in Tokens(tags, scheme).entities]


def leniently(tags):
    return [(kind, start, last + 1) for kind, start, last in get_entities(tags)]


def path_score(path, emissions, transitions):
    return sum(emissions[t, k] for t, k in enumerate(path)) + sum(
        transitions[step] for step in pairwise(path)
    )


def only_best(scores):
    (winner,) = [option for option, score in scores.items() if score == max(scores.values())]
    return winner


def test_naive_bayes_agrees_with_scikit_learn():
    winners = set()
    for page in versions("naive-bayes"):
        labels, texts = zip(*page.rows("emails")[1:], strict=True)
        counter = CountVectorizer().fit(texts)
        counts, message = counter.transform(texts), counter.transform(page.cells("message")[0])
        model = MultinomialNB().fit(counts, labels)  # its first class is ham, and the sheet's is spam
        assert page.rows("counts")[0][1:-1] == list(counter.get_feature_names_out())
        counted = model.feature_count_[::-1]
        assert (page.numbers("counts", in_key=True) == np.c_[counted, counted.sum(axis=1)]).all()
        assert page.numbers("likelihoods", in_key=True) == pytest.approx(
            np.exp(model.feature_log_prob_[::-1])
        )
        scores = np.exp(model.predict_joint_log_proba(message)[0])
        assert [number(page["score ham"]), number(page["score spam"])] == pytest.approx(scores)
        posterior = model.predict_proba(message)[0, 1]
        page.check(
            {
                "prior ham": np.exp(model.class_log_prior_[0]),
                "prior spam": np.exp(model.class_log_prior_[1]),
                "posterior": posterior,
                "unsmoothed": MultinomialNB(alpha=1e-12).fit(counts, labels).predict_proba(message)[0, 1],
            }
        )
        assert page["winner"] == model.predict(message)[0]
        assert 0.05 < abs(posterior - 0.5) < 0.4
        winners.add(page["winner"])
    assert winners == {"spam", "ham"}


def test_precision_and_recall_agree_with_scikit_learn():
    moves = set()
    for page in versions("precision-recall"):
        authors, scores = page.cells("passages")
        truth, scores = np.array(authors) == "yes", np.array(scores, dtype=float)
        raised, miss_cost = map(float, page.asked(r"threshold to (0\.\d).*a miss costs (\d)"))
        assert not {0.5, raised} & set(scores)
        (tn, fp), (fn, tp) = metrics.confusion_matrix(truth, scores >= 0.5)
        assert page.cells("confusion", in_key=True) == [
            [f"FN = {fn}", f"TP = {tp}"],
            [f"TN = {tn}", f"FP = {fp}"],
        ]
        assert min(tn, fp, fn, tp) > 0
        low, high = (
            metrics.precision_recall_fscore_support(truth, scores >= cut, average="binary")
            for cut in (0.5, raised)
        )
        costs = {cut: np.where(truth, miss_cost, 1)[truth != (scores >= cut)].sum() for cut in (0.5, raised)}
        page.check(
            dict(zip(["precision", "recall", "f1"], low[:3], strict=True))
            | {"raised precision": high[0], "raised recall": high[1]}
            | {"accuracy": np.mean(truth == (scores >= 0.5)), "baseline": np.mean(~truth)}
            | {f"cost {cut}": cost for cut, cost in costs.items()}
            | {"cheaper": only_best({cut: -cost for cut, cost in costs.items()})}
        )
        assert page["precision moves"] == only_best({"rose": high[0], "fell": low[0]})
        assert page["precision"] != page["recall"]
        moves.add(page["precision moves"])
    assert moves == {"rose", "fell"}


def test_bio_agrees_with_seqeval():
    for page in versions("bio"):
        (tokens,), spans = page.cells("order"), spans_in(page["spans"])
        pieces = [f"{kind} {' '.join(tokens[start:end])}" for kind, start, end in spans]
        assert page.asked(r"This order has (.*?)\.")[0].split(", ") == pieces
        bio, bioes, iob1 = page.cells("schemes", in_key=True)
        assert strictly(bio) == strictly(bioes, IOBES) == leniently(iob1) == spans
        assert [tag for tag in iob1 if tag[0] == "B"] == ["B-PROD"]
        (merged,) = set(leniently([tag.replace("B-", "I-") for tag in bio])) - set(spans)
        assert spans_in(page["merged"]) == [merged]
        _, tags = page.cells("tagger")
        assert spans_in(page["strict"]) == strictly(tags)
        assert spans_in(page["lenient"]) == leniently(tags)
        first, second = [start for _, start, _ in leniently(tags) if tags[start][0] == "I"]
        assert page["strays"] == f"{first} and {second}"
        types = int(*page.asked(r"(\d+) types of span"))
        page.check({"BIO size": len("BI") * types + 1, "BIOES size": len("BIES") * types + 1})


def test_span_f1_agrees_with_seqeval():
    moves, strict = set(), {"mode": "strict", "scheme": IOB2}
    for page in versions("span-f1"):
        gold, guesses = map(list, zip(*(page.cells(f"message {n}") for n in (1, 2, 3)), strict=True))
        listed = [list(map(spans_in, row)) for row in page.cells("spans", in_key=True)]
        assert listed == [[strictly(a), strictly(b)] for a, b in zip(gold, guesses, strict=True)]
        real, claimed = ({(n, span) for n, row in enumerate(listed) for span in row[side]} for side in (0, 1))
        expected = {
            "accuracy": seqeval.accuracy_score(gold, guesses),
            "all O": seqeval.accuracy_score(gold, [["O"] * len(tags) for tags in gold]),
            "tp": len(real & claimed),
            "fp": len(claimed - real),
            "fn": len(real - claimed),
            "precision": seqeval.precision_score(gold, guesses, **strict),
            "recall": seqeval.recall_score(gold, guesses, **strict),
            "f1": seqeval.f1_score(gold, guesses, **strict),
            "lenient f1": seqeval.f1_score(gold, guesses),
        }
        page.check(expected)
        assert min(expected.values()) > 0
        assert expected["accuracy"] > expected["f1"]
        assert page["f1 moves"] == only_best({"rose": expected["lenient f1"], "fell": expected["f1"]})
        moves.add(page["f1 moves"])
    assert moves == {"rose", "fell"}


def test_viterbi_agrees_with_enumeration():
    for page in versions("viterbi"):
        emissions, transitions, (start,) = map(page.numbers, ["emissions", "transitions", "start"])
        score = {
            path: start[path[0]] + path_score(path, emissions, transitions)
            for length in range(1, 5)
            for path in product(range(3), repeat=length)
        }
        greedy = ()
        for t in range(1, 5):
            greedy = only_best({(*greedy, k): score[*greedy, k] for k in range(3)})
            for k, tag in enumerate("OBI"):
                prefix = only_best({path: score[path] for path in score if path[t - 1 :] == (k,)})
                page.check({f"delta {t} {tag}": score[prefix]})
                assert t == 1 or page[f"back {t} {tag}"] == "OBI"[prefix[-2]]
        paths = {
            "alone": tuple(only_best(dict(enumerate(row))) for row in emissions),
            "greedy": greedy,
            "best": only_best({path: score[path] for path in score if len(path) == 4}),
        }
        for name, path in paths.items():
            assert page[name].split() == ["OBI"[k] for k in path]
            page.check({f"{name} score": score[path]})
        assert paths["best"] not in (paths["alone"], paths["greedy"])


def test_forward_agrees_with_enumeration():
    for page in versions("forward"):
        emissions, transitions = np.log(page.numbers("emissions")), np.log(page.numbers("transitions"))
        exp_score = {
            path: np.exp(path_score(path, emissions, transitions))
            for length in range(1, 4)
            for path in product(range(2), repeat=length)
        }
        alphas = {
            f"alpha {t} {k}": sum(exp_score[path] for path in exp_score if path[t - 1 :] == (k,))
            for t, k in product(range(1, 4), range(2))
        }
        z = sum(exp_score[path] for path in product(range(2), repeat=3))
        through = sum(exp_score[first, 1, last] for first, last in product(range(2), repeat=2))
        unnormalised = exp_score[tuple(map(int, page.asked(r"gold path is (\d) (\d) (\d)")))]
        page.check(
            alphas
            | {
                "unnormalised": unnormalised,
                "z": z,
                "probability": unnormalised / z,
                "nll": -np.log(unnormalised / z),
            }
            | {"beta": through / alphas["alpha 2 1"], "marginal": through / z}
            | {"logsumexp": logsumexp([int(n) for n in page.asked(r"logsumexp\((\d+), (\d+)\)")])}
        )
        assert transitions[0, 1] != transitions[1, 0]
        assert z < 500


@pytest.mark.parametrize("topic", TOPICS)
def test_each_seed_gives_fresh_numbers_and_no_answer_is_on_the_worksheet(topic):
    pages = [Printed(topic, seed) for seed in range(20)]
    assert len({re.sub(r"version \d+", "", page.sheet.get_text()) for page in pages}) == len(pages)
    for page in pages:
        assert all(working.get_text() for working in page.key.select(".working"))
        assert not page.sheet.select("b[data-name], .working p")
        assert not any(cell.get_text() for cell in page.sheet.select(".working td"))


def test_halves_round_up():
    assert [str(rounded(share)) for share in (5 / 8, 1 / 8, 29 / 200, 1 / 3)] == [
        "0.63",
        "0.13",
        "0.15",
        "0.33",
    ]


def test_the_command_repeats_itself_in_another_process(tmp_path):
    command = [sys.executable, "-m", "publius", "worksheets", "--seed", "7", "--out", tmp_path / "all"]
    subprocess.run(command, check=True)
    main(["worksheets", "--seed", "7", "8", "--topic", "viterbi", "--out", str(tmp_path / "one")])
    assert len(list((tmp_path / "one").iterdir())) == 4
    for name, is_key in [("worksheets-7.html", False), ("keys-7.html", True)]:
        whole = (tmp_path / "all" / name).read_text(encoding="utf-8")
        assert all(make_sheet(topic, 7).html(7, is_key) in whole for topic in TOPICS)
        assert not re.search(r"href=|src=|url\(", whole)
        assert (tmp_path / "one" / name).read_text(encoding="utf-8").count("<section>") == 1


def test_a_folder_that_cannot_be_made_is_reported(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(SystemExit, match="Cannot write the worksheets in"):
        main(["worksheets", "--out", str(tmp_path / "file")])

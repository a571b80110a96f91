import unicodedata
from collections import Counter
from itertools import product

import numpy as np
import pytest
import torch

from helpers.datasets import Sentence, bangla_orders
from helpers.spans import invalid_positions, to_spans
from helpers.tagger import scaled, seeded, train_tagger
from helpers.trellis import ranked_paths

TRAIN = [Sentence(["Ada", "a", "San", "Marino"], ["B-PER", "O", "B-LOC", "I-LOC"])]


@pytest.mark.parametrize("is_doubtful", [False, True])
@pytest.mark.parametrize(("head", "scheme"), list(product(["crf", "softmax"], ["BIO", "BIOES"])))
def test_confidences_and_marginals_equal_enumeration(head, scheme, is_doubtful, monkeypatch):
    if is_doubtful:  # every sentence is then redone in log space
        monkeypatch.setattr(scaled, "NEGLIGIBLE", -1)
    tagger = train_tagger(TRAIN, TRAIN, head=head, scheme=scheme, constrained=False, epochs=1, hidden_size=4)
    lengths = set()
    for seed in range(12):
        with seeded(seed):
            for weights in tagger.model.parameters():
                torch.nn.init.normal_(weights)
        tokens = TRAIN[0].tokens[:3]
        tables = tagger.crf.score_tables() if tagger.crf else [None, np.zeros((len(tagger.tags),) * 2), None]
        spans, tags, z = Counter(), Counter(), 0
        for path, score in ranked_paths(tagger.emissions(tokens), tables[1], tables[0], tables[2]):
            if not invalid_positions(named := [tagger.tags[k] for k in path], scheme):
                z += (weight := np.exp(score))
                spans.update(dict.fromkeys(to_spans(named, scheme), weight))
                bio = [tag.replace("S-", "B-").replace("E-", "I-") for tag in named]
                tags.update(dict.fromkeys(enumerate(bio), weight))
        found = tagger.spans(tokens)
        assert [each[:3] for each in found] == to_spans(tagger.predict([tokens], constrained=True)[0])
        assert [each.confidence for each in found] == pytest.approx([spans[each[:3]] / z for each in found])
        for place, probability in tagger.marginals([tokens])[0].stack().items():
            assert probability == pytest.approx(tags[place] / z, abs=1e-9)
        lengths |= {each.end - each.start for each in found}
    assert len(lengths) > 1


def test_offsets_point_into_the_text_as_typed():
    data = bangla_orders(train=100, dev=10, test=1)
    tagger = train_tagger(data.train, data.dev, epochs=4, hidden_size=16)
    clean = "\n".join(" ".join(sentence.tokens) for sentence in data.train[:20])
    typed = "  " + clean.replace("\u09af\u09bc", "\u09df").replace("\n", "\r\n\r\n").replace(" ", "  ")
    assert "\u09df" in typed
    found, expected = tagger.annotate(typed), tagger.annotate(clean)
    assert len(found) > 20
    assert [typed[row.start : row.end] for row in found.itertuples()] == list(found.text)
    assert [unicodedata.normalize("NFC", text).replace("  ", " ") for text in found.text] == list(
        expected.text
    )
    assert found.confidence.equals(expected.confidence)
    assert tagger.annotate(" \n").empty and tagger.marginals([[]])[0].empty


def test_each_plain_tag_is_a_span_of_one_token():
    train = [Sentence(["il", "mare"], ["DET", "NOUN"])] * 10
    found = train_tagger(train, train, hidden_size=8).annotate("il mare")
    assert found[["label", "start", "end"]].to_numpy().tolist() == [["DET", 0, 2], ["NOUN", 3, 7]]
    assert found.confidence.between(0.5, 1).all()

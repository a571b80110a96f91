"""Many sentences at once get the answers that each gets alone."""

from itertools import count, islice

import pytest
import torch

from helpers.datasets import Sentence, bangla_orders
from helpers.tagger import train_tagger, trained

DATA = bangla_orders(train=60, dev=10, test=80)
SENTENCES = [[], *(sentence.tokens for sentence in DATA.test), [], ["এক"]]


@pytest.fixture(scope="module", params=["crf", "softmax", "plain"])
def tagger(request):
    train, options = DATA.train, {"head": request.param}
    if request.param == "plain":
        train, options = [Sentence(each.tokens, [tag[2:] or "X" for tag in each.tags]) for each in train], {}
    return train_tagger(train, train, epochs=12, hidden_size=12, **options)


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(trained, "BATCH_TOKENS", 60)
    monkeypatch.setattr(trained, "CHUNK_TOKENS", 300)


@pytest.mark.parametrize("constrained", [False, True])
def test_the_same_tags(tagger, constrained):
    assert tagger.predict(iter(SENTENCES), constrained) == [
        tagger.predict([each], constrained)[0] for each in SENTENCES
    ]


def test_the_same_spans_and_confidences(tagger):
    texts = [" ".join(tokens) for tokens in SENTENCES]
    together = [span for spans in tagger.annotate_all(texts) for span in spans]
    alone = [row[1:] for text in texts for row in tagger.annotate(text).to_numpy().tolist()]
    assert len(alone) > 50
    assert [list(span[:3]) for span in together] == [row[:3] for row in alone]
    assert [span.confidence for span in together] == pytest.approx([row[3] for row in alone], abs=1e-5)


@pytest.mark.parametrize("constrained", [False, True], ids=["softmax", "Viterbi"])
def test_rounding_that_depends_on_the_batch_tips_no_tie(tagger, constrained, monkeypatch):
    def tied(inputs):
        scores = torch.zeros(*inputs.words.shape, len(tagger.tags))
        scores[..., 0 if len(scores) == 1 else -1] = 1e-5
        return scores

    monkeypatch.setattr(tagger.network, "forward", tied)
    monkeypatch.setattr(tagger, "crf", None)
    alone = [tagger.predict([each], constrained)[0] for each in SENTENCES]
    assert tagger.predict(SENTENCES, constrained) == alone


def test_texts_are_read_only_as_they_are_needed(tagger):
    endless = (f"এক কেজি {number}" for number in count())
    assert len(list(islice(tagger.annotate_all(endless), 500))) == 500


def test_scores_too_far_apart_for_scaling_still_give_probabilities():
    tagger = train_tagger(DATA.train, DATA.dev, epochs=6, hidden_size=12)
    tagger.network.output.weight.data *= 5000
    confidences = [span.confidence for spans in tagger.all_spans(SENTENCES) for span in spans]
    assert confidences and all(0 < each <= 1 for each in confidences)

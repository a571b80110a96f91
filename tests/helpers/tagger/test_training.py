import pickle
import random
from types import SimpleNamespace

import pytest
import torch

from helpers.datasets import Sentence
from helpers.datasets.shop_orders import bangla_orders
from helpers.spans import invalid_positions, score
from helpers.tagger import train_tagger, train_word_tagger
from helpers.tagger.network import Network

DATA = bangla_orders(train=100, dev=40, test=40)
ROMA = Sentence(["a", "Roma"], ["O", "B-LOC"])


def train(seed=0, **options):
    return train_word_tagger(DATA.train, DATA.dev, seed, **{"epochs": 2, **options})


def same_weights(first, second):
    return all(map(torch.equal, first.network.parameters(), second.network.parameters()))


@pytest.fixture(scope="module", params=["softmax", "crf"])
def tagger(request):
    return train(head=request.param, epochs=12)


def test_it_learns_and_keeps_the_best_epoch(tagger):
    history = tagger.history
    assert list(history.index) == list(range(1, 13))
    assert history.loss[12] < history.loss[1] / 3
    f1 = score([sentence.tags for sentence in DATA.dev], tagger.predict(DATA.dev)).f1
    assert f1 == history.dev_f1[tagger.best_epoch] == history.dev_f1.max() > 0.6
    assert tagger.seconds > 0


def test_later_and_worse_epochs_are_undone(monkeypatch):
    expected = train(epochs=2)
    assert expected.best_epoch == 2
    scores = (SimpleNamespace(f1=f1) for f1 in [0.1, 0.9, 0.5])
    monkeypatch.setattr("helpers.tagger.training.score", lambda *_: next(scores))
    longer = train(epochs=3)
    assert longer.best_epoch == 2
    assert same_weights(longer, expected) and torch.equal(longer.crf.transitions, expected.crf.transitions)


def test_a_seed_repeats_and_leaves_global_state_alone():
    first = train(seed=3)
    threads = torch.get_num_threads()
    torch.set_num_threads(3)
    torch.rand(1)
    before = torch.get_rng_state()
    try:
        with torch.no_grad():
            second = train(seed=3)
        second.predict(DATA.dev, constrained=True)
        assert torch.get_num_threads() == 3
    finally:
        torch.set_num_threads(threads)
    assert torch.equal(torch.get_rng_state(), before)
    assert same_weights(first, second) and first.history.equals(second.history)
    assert not same_weights(first, train(seed=4))


def test_heads_share_first_weights_batches_and_dropout(monkeypatch):
    seen, forward = [], Network.forward
    monkeypatch.setattr(Network, "forward", lambda *args: seen.append(forward(*args)) or seen[-1])
    train(head="softmax", learning_rate=0)
    softmax = seen.copy()
    seen.clear()
    train(head="crf", constrained=True, learning_rate=0)
    assert len(seen) == len(softmax) > 10
    assert all(map(torch.equal, seen, softmax))


def test_predictions_do_not_depend_on_batch_mates(tagger):
    together = tagger.predict(DATA.test)
    assert together == [tagger.predict([sentence.tokens])[0] for sentence in DATA.test]
    assert together == tagger.predict(reversed(DATA.test))[::-1]


def test_empty_sentences_and_unseen_words(tagger):
    assert tagger.predict([]) == []
    for constrained in (False, True):
        predicted = tagger.predict([[], ["xyzzy", "", "<pad>"], Sentence([], [])], constrained)
        assert list(map(len, predicted)) == [0, 3, 0]


@pytest.mark.parametrize("given", ["a Roma", ["a", "Roma"], ROMA, [[1, 2]]])
def test_predict_refuses_what_is_not_sentences(tagger, given):
    with pytest.raises(ValueError, match=r"list of tokens|must be a string"):
        tagger.predict(given)


def test_emissions_are_what_gets_decoded(tagger):
    sentence = DATA.test[0]
    emissions = tagger.emissions(sentence)
    assert emissions.shape == (len(sentence.tokens), 7)
    path = tagger.crf.decode(emissions[None])[0] if tagger.crf else emissions.argmax(1)
    assert [[tagger.tags[k] for k in path]] == tagger.predict([sentence])


def test_constraints_mend_invalid_predictions_and_no_others(tagger):
    rng = random.Random(0)
    jumbled = [rng.sample(sentence.tokens, len(sentence.tokens)) for sentence in DATA.train]
    free, bound = tagger.predict(jumbled), tagger.predict(jumbled, constrained=True)
    assert any(map(invalid_positions, free)) and not any(map(invalid_positions, bound))
    assert all(a == b for a, b in zip(free, bound, strict=True) if not invalid_positions(a))
    assert tagger.predict(jumbled) == free


def test_constrained_training_gives_valid_tags_from_the_start():
    free, bound = (train(constrained=constrained, learning_rate=0) for constrained in (False, True))
    assert any(map(invalid_positions, free.predict(DATA.test)))
    assert not any(map(invalid_positions, bound.predict(DATA.test)))
    assert (bound.history.loss < free.history.loss).all()  # Z has lost its invalid paths


def test_it_survives_pickling(tagger):
    assert pickle.loads(pickle.dumps(tagger)).predict(DATA.test) == tagger.predict(DATA.test)


def test_awkward_but_usable_data():
    invalid, plain = Sentence(["Roma"], ["I-LOC"]), Sentence(["ciao"], ["O"])
    tagger = train_tagger(iter([Sentence([], []), ROMA, invalid]), [Sentence(["Ada"], ["B-PER"])], epochs=3)
    assert tagger.tags == ["O", "B-LOC", "I-LOC", "E-LOC", "S-LOC"]
    assert tagger.best_epoch == 3  # a dev set that cannot tell epochs apart must not select the first
    assert train_tagger([plain], [plain], epochs=1).predict([["Roma"]]) == [["O"]]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"head": "hmm"}, "head must be"),
        ({"head": "softmax", "constrained": True}, "Only a CRF"),
        ({"epochs": 0}, "at least 1"),
        ({"word_dropout": 15}, "word_dropout"),
        ({"train": []}, "train has no tokens"),
        ({"dev": [Sentence([], [])]}, "dev has no tokens"),
        ({"train": [(["a"], ["O"])]}, r"train\[0\] is a tuple"),
        ({"dev": [ROMA, Sentence(["il"], ["DET"])]}, r"dev\[1\].*'DET'"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        train_tagger(**{"train": [ROMA], "dev": [ROMA], **arguments})

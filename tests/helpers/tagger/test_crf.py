"""The CRF against enumeration and pytorch-crf, by both routes: the tuned one and the one that GPUs take."""

import itertools
import pickle
import subprocess
import sys
from math import inf, nan

import numpy as np
import pytest
import torch
import torchcrf
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers.spans import invalid_positions, tag_set
from helpers.tagger import CRF, allowed_moves, log_space, plain_crf

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(autouse=True, scope="module", params=["numpy", "log space"])
def route(request):
    with pytest.MonkeyPatch.context() as patch:
        if request.param == "log space":
            patch.setattr("helpers.tagger.crf._runs_in_numpy", lambda emissions: False)
        yield


def layer(start, transitions, end):
    crf = CRF(len(start)).double()
    with torch.no_grad():
        for parameter, values in zip(
            (crf.start, crf.transitions, crf.end), (start, transitions, end), strict=True
        ):
            parameter.copy_(torch.as_tensor(values, dtype=torch.float64))
    return crf


def awkward_case(seed, n, t, k, sizes=(0, 1, 30, 150, 299, 400, 1000)):
    """Scores whose sizes straddle the limits of exp, with penalties scattered over every table."""
    rng = np.random.default_rng(seed)

    def table(*shape):
        size = rng.choice(sizes)
        values = (
            rng.uniform(-size, size, shape) if rng.random() < 0.6 else rng.choice([-size, 0.0, size], shape)
        )
        penalised = rng.random(shape) < rng.choice([0, 0.1, 0.4])
        penalties = rng.choice([-inf, -inf, -1e4, -700, -310, -290], shape)
        return torch.tensor(np.where(penalised, penalties, values + rng.normal(size=shape)))

    mask = torch.arange(t) < torch.tensor(rng.integers(1, t + 1, n))[:, None]
    return (
        layer(table(k), table(k, k), table(k)),
        table(n, t, k),
        torch.tensor(rng.integers(0, k, (n, t))),
        mask,
    )


def ordinary_case(seed=0, n=5, t=7, k=4):
    generator = torch.Generator().manual_seed(seed)
    *tables, emissions = (torch.randn(s, generator=generator).double() for s in (k, (k, k), k, (n, t, k)))
    mask = torch.arange(t) < torch.randint(1, t + 1, (n, 1), generator=generator)
    return layer(*tables), emissions, torch.randint(k, (n, t), generator=generator), mask


def path_scores(crf, emissions, paths):
    emitted = emissions[torch.arange(paths.shape[1]), paths].sum(1)
    return (
        crf.start[paths[:, 0]]
        + emitted
        + crf.transitions[paths[:, :-1], paths[:, 1:]].sum(1)
        + crf.end[paths[:, -1]]
    )


def gradients(loss, crf, emissions):
    weights = torch.linspace(-1, 2, len(loss), dtype=loss.dtype)
    return torch.autograd.grad(loss, (emissions, *crf.parameters()), weights, materialize_grads=True)


def close(actual, expected, tolerance=1e-9):
    torch.testing.assert_close(actual, expected, atol=tolerance, rtol=1e-12)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.integers(0, 2**32), st.integers(1, 4), st.integers(1, 5), st.integers(1, 4))
def test_everything_equals_enumeration(seed, n, t, k):
    crf, emissions, tags, mask = awkward_case(seed, n, t, k)
    emissions.requires_grad_()
    losses, marginals, best, leads = [], torch.zeros_like(emissions), {}, []
    for row, length in enumerate(mask.sum(1).tolist()):
        paths = torch.tensor(list(itertools.product(range(k), repeat=length)))
        scores = path_scores(crf, emissions[row], paths)
        if scores.max() > -inf:
            best[row] = paths[scores.argmax()].tolist()
            first, second, *_ = [*sorted(scores.tolist(), reverse=True), -inf]
            leads.append(first - second)
            marginals[row, :length] = torch.einsum(
                "p,ptk->tk", scores.softmax(0), torch.eye(k).double()[paths]
            )
            if (seed + row) % 3:  # random tags are often forbidden, so mostly take an allowed path
                allowed = paths[scores > -inf]
                tags[row, :length] = allowed[seed % len(allowed)]
        gold = path_scores(crf, emissions[row], tags[None, row, :length].clone())[0]
        losses.append(scores.logsumexp(0) - gold if gold > -inf else gold.masked_fill(gold == -inf, inf))
    expected = torch.stack(losses)

    loss = crf.nll(emissions, tags, mask)
    close(loss, expected)
    close(gradients(loss, crf, emissions), gradients(expected, crf, emissions))
    if possible := list(best):
        close(crf.marginals(emissions[possible], mask[possible]), marginals[possible])
        assert crf.decode(emissions[possible], mask[possible]) == list(best.values())
        with_leads = crf.decode_with_leads(emissions[possible], mask[possible])
        assert with_leads == (list(best.values()), pytest.approx(leads, abs=1e-9))
    if len(possible) < n:
        for method in (crf.decode, crf.decode_with_leads, crf.marginals):
            with pytest.raises(ValueError, match=f"row {min(set(range(n)) - set(best))} has no allowed path"):
                method(emissions, mask)


@pytest.mark.parametrize("size", [1, 30, 1000])
@pytest.mark.parametrize("penalty", [-inf, -1e4])
def test_long_sentences_equal_the_reference(size, penalty):
    crf, emissions, _, mask = ordinary_case(seed=size, n=3, t=600, k=9)
    emissions = (emissions * size).clamp(-1000, 1000).requires_grad_()
    for parameter, allowed in zip(
        (crf.start, crf.transitions, crf.end),
        allowed_moves(tag_set(["A", "B"], "BIOES"), "BIOES"),
        strict=True,
    ):
        parameter.data[~allowed] = penalty
    tags = torch.zeros(mask.shape, dtype=torch.long)
    scores = log_space.token_scores(emissions, mask, crf.start, crf.end)

    loss, expected = crf.nll(emissions, tags, mask), log_space.nll(scores, mask, crf.transitions, tags)
    close(loss, expected)
    close(gradients(loss, crf, emissions), gradients(expected, crf, emissions), 1e-7)
    close(crf.marginals(emissions, mask), log_space.marginals(scores, mask, crf.transitions))
    expected = plain_crf.viterbi(emissions, mask, crf.transitions, crf.start, crf.end)
    assert crf.decode(emissions, mask) == expected


@pytest.mark.parametrize("penalty", [-inf, -1e4])
def test_a_path_that_underflows_early_can_still_win(penalty):
    crf = layer([0, 0], [[0, penalty], [penalty, 0]], [0, 0])
    emissions = torch.tensor([[[800.0, 0], [0, 600], [0, 600]]])
    assert crf.nll(emissions, torch.tensor([[0, 0, 0]])).item() == pytest.approx(400)
    assert crf.marginals(emissions).tolist() == [[[0, 1]] * 3]


def test_viterbi_sees_a_small_lead_after_a_large_total():
    emissions = torch.full((1, 2000, 2), 1000.0)
    emissions[0, :, 1] += 1e-3
    assert CRF(2).decode(emissions) == [[1] * 2000]


@pytest.mark.parametrize("constrained", [False, True])
def test_gradcheck(constrained):
    crf, emissions, tags, mask = ordinary_case(n=3, t=4, k=3)
    if constrained:
        tags = crf.constrain(*allowed_moves(tag_set(["A"]))).marginals(emissions, mask).argmax(2) % 2
    # gradcheck nudges its inputs in place, so the layer sees the changes to its parameters.
    inputs = (emissions.requires_grad_(), *crf.parameters())
    assert torch.autograd.gradcheck(lambda emissions, *_: crf.nll(emissions, tags, mask), inputs)


@pytest.mark.parametrize("shape", [(1, 1, 1), (16, 12, 7), (5, 40, 23), (20, 6, 100)])
def test_equals_pytorch_crf(shape):
    crf, emissions, tags, mask = ordinary_case(1, *shape)
    theirs = torchcrf.CRF(crf.n_tags, batch_first=True)
    theirs.start_transitions, theirs.transitions, theirs.end_transitions = crf.start, crf.transitions, crf.end
    loss, expected = crf.nll(emissions.requires_grad_(), tags, mask), -theirs(emissions, tags, mask, "none")
    close(loss, expected)
    close(gradients(loss, crf, emissions), gradients(expected, crf, emissions))
    assert crf.decode(emissions, mask) == theirs.decode(emissions, mask)


@pytest.mark.parametrize("dtype", [torch.bool, torch.uint8, torch.long, torch.float, torch.bfloat16])
def test_worked_example_with_any_kind_of_mask(dtype):
    emissions, mask = torch.tensor([[[1.0, 0], [0, 1], [0, 0]]]), torch.tensor([[1, 1, 0]], dtype=dtype)
    assert CRF(2).nll(emissions, torch.tensor([[0, 1, -100]]), mask).tolist() == pytest.approx(
        [0.6265], abs=5e-5
    )
    assert CRF(2).decode(emissions, mask) == [[0, 1]]


def test_one_token_and_no_mask():
    emissions = torch.tensor([[[1.0, 0]]])
    assert CRF(2).nll(emissions, torch.tensor([[0]])).tolist() == pytest.approx([0.3133], abs=5e-5)
    assert CRF(2).decode(emissions) == [[0]]


def test_a_batch_of_no_sentences():
    crf, emissions = CRF(2), torch.zeros(0, 3, 2)
    assert crf.nll(emissions, torch.zeros(0, 3, dtype=torch.long)).shape == (0,)
    assert crf.marginals(emissions).shape == (0, 3, 2)
    assert crf.decode(emissions) == []


@pytest.mark.parametrize("garbage", [nan, inf, -inf, 1e300])
def test_what_lies_under_the_padding_changes_nothing(garbage):
    crf, emissions, tags, mask = ordinary_case()
    crf.transitions.data[:, 0] = -inf
    tags = tags.clamp(min=1)

    def results(emissions, tags):
        loss = crf.nll(emissions.requires_grad_(), tags, mask)
        assert loss.isfinite().all()
        return (
            loss,
            gradients(loss, crf, emissions),
            crf.marginals(emissions, mask),
            crf.decode(emissions, mask),
        )

    spoilt = results(emissions.masked_fill(~mask[..., None], garbage), tags.masked_fill(~mask, 999))
    torch.testing.assert_close(spoilt, results(emissions, tags), atol=0, rtol=0)


@pytest.mark.parametrize("k", [3, 100])
def test_paths_do_not_depend_on_batch_mates_even_in_ties(k):
    crf, emissions, _, mask = ordinary_case(n=30, k=k)
    crf.transitions.data.round_()
    emissions = emissions.round()
    alone = [crf.decode(row[None, real])[0] for row, real in zip(emissions, mask, strict=True)]
    assert crf.decode(emissions, mask) == alone
    assert crf.decode(emissions.flip(0), mask.flip(0)) == alone[::-1]


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
def test_low_precision_is_widened(dtype):
    crf, emissions, tags, mask = ordinary_case(t=200)
    narrow = (emissions * 100).to(dtype).requires_grad_()
    loss = crf.to(dtype).nll(narrow, tags, mask)
    assert loss.dtype == crf.marginals(narrow, mask).dtype == torch.float32
    assert gradients(loss, crf, narrow)[0].dtype == dtype
    torch.testing.assert_close(loss, crf.double().nll(narrow.double(), tags, mask).float())


def test_inputs_are_left_alone_and_inference_mode_works():
    crf, emissions, tags, mask = ordinary_case(k=3)
    crf.constrain(*allowed_moves(tag_set(["A"])))
    emissions *= 500
    before = emissions.clone(), tags.clone(), mask.clone()
    expected = crf.nll(emissions, tags, mask), crf.marginals(emissions, mask)
    close((emissions, tags, mask), before)
    with torch.inference_mode():
        emissions, tags, mask = (tensor.clone() for tensor in before)
        close((crf.nll(emissions, tags, mask), crf.marginals(emissions, mask)), expected)


@pytest.mark.parametrize(
    ("tags", "mask", "message"),
    [
        ([0, 0, 0], [1, 0, 1], "row 1 has a mask that is not ones followed by zeros"),
        ([0, 0, 0], [0, 1, 1], "row 1 has a mask that is not ones followed by zeros"),
        ([0, 0, 0], [1, 0.5, 0], "row 1 has a mask value"),
        ([0, 0, 0], [2, 0, 0], "row 1 has a mask value"),
        ([0, 0, 0], [0, 0, 0], "row 1 is empty"),
        ([0, 2, 0], [1, 1, 0], "row 1 has a tag outside 0 to 1"),
        ([0, -100, 0], [1, 1, 0], "row 1 has a tag outside 0 to 1"),
        ([0, 0.5, 0], [1, 1, 0], "Tags must be integers"),
    ],
)
def test_bad_rows_are_named(tags, mask, message):
    with pytest.raises(ValueError, match=message):
        CRF(2).nll(torch.zeros(2, 3, 2), torch.tensor([[0, 0, 0], tags]), torch.tensor([[1, 1, 1], mask]))


@pytest.mark.parametrize(
    ("shapes", "message"),
    [
        (((3, 2), (1, 3), (1, 3)), "Emissions must have shape"),
        (((1, 3, 4), (1, 3), (1, 3)), "Emissions must have shape"),
        (((1, 3, 2), (3, 1), (1, 3)), "tags must have shape"),
        (((1, 3, 2), (1, 3), (3,)), "mask must have shape"),
    ],
)
def test_bad_shapes(shapes, message):
    with pytest.raises(ValueError, match=message):
        CRF(2).nll(torch.zeros(shapes[0]), torch.zeros(shapes[1], dtype=torch.long), torch.ones(shapes[2]))


@pytest.mark.parametrize("value", [nan, inf])
@pytest.mark.parametrize("place", ["emissions", "start", "transitions", "end"])
def test_nan_and_plus_infinity_are_refused(value, place):
    crf, emissions, tags, mask = ordinary_case()
    (emissions[2, 0] if place == "emissions" else crf.get_parameter(place).data)[1] = value
    for call in (lambda e, m: crf.nll(e, tags, m), crf.decode, crf.marginals):
        with pytest.raises(ValueError, match=r"row 2 has NaN or \+inf" if place == "emissions" else "NaN"):
            call(emissions, mask)


@pytest.mark.parametrize("scheme", ["BIO", "BIOES", "BILOU", "IOB1"])
def test_constraints_allow_exactly_the_valid_paths(scheme):
    names = tag_set(["A", "B"], scheme)
    crf = CRF(len(names)).constrain(*allowed_moves(names, scheme))
    paths = list(itertools.product(range(len(names)), repeat=3))
    valid = torch.tensor([not invalid_positions([names[k] for k in path], scheme) for path in paths])
    probabilities = (-crf.nll(torch.zeros(len(paths), 3, len(names)), torch.tensor(paths))).exp()
    torch.testing.assert_close(probabilities, valid / valid.sum())


def test_constraints_survive_training_and_saving():
    crf = CRF(3).constrain(*allowed_moves(["O", "B-A", "I-A"]))
    emissions = torch.tensor([[[9.0, 0, 10], [0, 0, 8]]])
    optimizer = torch.optim.Adam(crf.parameters(), 0.1, weight_decay=0.1)
    for _ in range(5):
        optimizer.zero_grad()
        crf.nll(emissions, torch.tensor([[1, 2]])).sum().backward()
        optimizer.step()
    loaded = CRF(3)
    loaded.load_state_dict(crf.state_dict())
    for copy in (crf, loaded, pickle.loads(pickle.dumps(crf))):
        assert all(parameter.isfinite().all() for parameter in copy.parameters())
        assert copy.nll(emissions, torch.tensor([[0, 2]])).item() == inf
        assert copy.double().marginals(emissions.double())[0, 0, 2] == 0
    assert crf.constrain().decode(emissions) == [[2, 2]]


@pytest.mark.parametrize("table", [torch.ones(2, 2), torch.ones(2, dtype=torch.bool)])
def test_a_bad_table_changes_no_constraint(table):
    crf = CRF(2)
    with pytest.raises(ValueError, match=r"`transitions` must be booleans .* of shape \(2, 2\)"):
        crf.constrain([True, False], table)
    assert crf.allowed_start.all()


def test_the_layer_loads_no_tables_widgets_or_html_parser():
    heavy = "{'pandas', 'ipywidgets', 'IPython', 'bs4', 'html.parser'}"
    code = f"import sys; from helpers.tagger import CRF; assert not {heavy} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)

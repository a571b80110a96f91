"""The importable layer is the one that lesson 15 builds, and agrees with the fast one."""

import ast
import inspect

import nbformat
import pytest
import torch

from helpers import tagger
from helpers.paths import NOTEBOOKS
from helpers.spans import tag_set
from helpers.tagger import plain_crf


class WithoutAnnotations(ast.NodeTransformer):
    def visit_arg(self, node):
        return ast.arg(node.arg)

    def visit_FunctionDef(self, node):
        node.returns = None
        return self.generic_visit(node)

    def visit_AnnAssign(self, node):
        return node if node.value else None


def definitions(code):
    statements = WithoutAnnotations().visit(ast.parse(code)).body
    return {s.name: ast.unparse(s) for s in statements if isinstance(s, ast.FunctionDef | ast.ClassDef)}


def code_of(lesson):
    cells = nbformat.read(NOTEBOOKS / f"{lesson}.ipynb", as_version=4).cells
    return "\n".join(cell.source for cell in cells if cell.cell_type == "code")


def test_every_definition_is_that_of_lesson_15():
    module, lesson = definitions(inspect.getsource(plain_crf)), definitions(code_of("15_crf_in_pytorch"))
    assert {"CRF", "ConstrainedCRF"} <= module.keys()
    assert module == {name: lesson.get(name) for name in module}


@pytest.mark.parametrize("constrained", [False, True])
@pytest.mark.parametrize("seed", range(10))
def test_it_agrees_with_the_fast_layer(seed, constrained):
    tags = tag_set(["A", "B"])
    first, allowed, _ = tagger.allowed_moves(tags)
    ours = (plain_crf.ConstrainedCRF(allowed, first) if constrained else plain_crf.CRF(5)).double()
    fast = tagger.CRF(5).double()
    with tagger.seeded(seed):
        for parameter in ours.parameters():
            torch.nn.init.normal_(parameter)
        emissions = torch.randn(3, 6, 5, dtype=torch.double, requires_grad=True)
    fast.load_state_dict(ours.state_dict(), strict=False)
    if constrained:
        fast.constrain(first, allowed)
    rows = ["B-A I-A O B-B I-B I-B", "B-B", "O B-A B-A"]
    gold = tagger.pad([[tags.index(tag) for tag in row.split()] for row in rows], -100)
    mask = gold != -100

    def loss_and_gradients(layer):
        loss = layer.nll(emissions, gold, mask)
        return loss, *torch.autograd.grad(loss.sum(), [emissions, *layer.parameters()])

    torch.testing.assert_close(loss_and_gradients(ours), loss_and_gradients(fast))
    assert ours.decode(emissions, mask) == fast.decode(emissions, mask)

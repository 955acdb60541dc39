"""Determinants, inverses, norms and Hessians. SymPy's explicit matrices are the oracle."""

from contextlib import suppress
from random import Random

import pytest
import sympy

from symagg import SymaggError
from symagg.notation import read, read_hypotheses
from symagg.prover import Context, simplified
from symagg.terms.conversion import to_sympy
from tests.prover.test_integrals import check_claim, claims

SHAPES = {"A": (3, 3), "B": (3, 3), "X": (3, 2), "Z": (3, 2), "u": (3, 1), "v": (3, 1)}
DECLARED = (r"A, B \in R^{n \times n}", r"X, Z \in R^{n \times p}", r"u, v \in R^n")
GIVEN = tuple(
    relation for each in DECLARED for relation in read_hypotheses(each.replace("R", r"\mathbb{R}"))
)
_LETTERS = ("A", "B", "A^T", "A^{-1}", "B^{-1}", "I_n", "u v^T", "v v^T", "X Z^T", "X X^T")


@pytest.mark.parametrize("line", claims("matrices.txt"))
def test_table_of_claims(line):
    check_claim(line)


def drawn_formula(chance):
    def word():
        letters = chance.choices(_LETTERS, k=chance.choice((1, 1, 2)))
        return chance.choice(("", "", "2 ", "c ")) + " ".join(letters)

    def total():
        return chance.choice((" + ", " - ")).join(word() for _ in range(chance.choice((2, 2, 3))))

    shapes = (r"\det(#)", r"u^T (#)^{-1} v", r"\operatorname{tr}(((#)^T)^{-1} A)", r"\|(#) u\|^2")
    return chance.choice(shapes).replace("#", total())


def values(seeds):
    """Each formula, with its value at some matrices and that of its normal form."""
    for seed in seeds:
        chance = Random(seed)
        term = read(source := drawn_formula(chance))
        point = {"n": sympy.Integer(3), "p": sympy.Integer(2), "c": sympy.Integer(-3)}
        for name, shape in SHAPES.items():
            point[name] = sympy.ImmutableMatrix(*shape, lambda *_, c=chance: c.randint(-9, 9))
        point["I"] = sympy.ImmutableMatrix(sympy.eye(3))
        if (found := simplified(term, Context(GIVEN))) is not None:
            with suppress(SymaggError):  # A matrix has no inverse.
                written = read(source.replace("I_n", "I"))
                yield source, _number(to_sympy(written, point)), _number(to_sympy(found, point))


def _number(value):
    units = {each: sympy.ImmutableMatrix(each) for each in value.atoms(sympy.Identity)}
    found = value.xreplace(units).doit()
    return found.as_explicit()[0, 0] if found.is_Matrix else found


def test_a_normal_form_has_the_value_of_its_formula():
    found = list(values(range(50)))
    assert len(found) >= 30
    for source, written, normal in found:
        assert written == normal, source

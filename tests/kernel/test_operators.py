"""Every field of every operator's record, against mpmath; and every lemma, in models."""

from itertools import product

import mpmath
import pytest
from flint import fmpq

from symagg.errors import UndecidedError
from symagg.kernel.dimensions import MAKERS
from symagg.kernel.evaluation import closed_value
from symagg.kernel.operators import OPERATORS
from symagg.kernel.propositions import Fact, sign_of
from symagg.kernel.rules import lemma_symbols
from symagg.kernel.terms import OVER_OUTCOMES, Rational, Unknown, matmul
from symagg.kernel.values import ball
from symagg.statements.lemmas import lemma, table
from tests.kernel.building import A, X, Y, eq, op, statement, x
from tests.kernel.building import u as first
from tests.kernel.building import v as second
from tests.kernel.models import models, signs_in

mp = mpmath.mp.clone()
mp.dps = 50
POINTS = [fmpq(k, 4) for k in (-12, -6, -4, -1, 0, 2, 3, 4, 8, 14)]
OWN = {
    "add": lambda *x: sum(x),
    "mul": lambda u, v: u * v,
    "neg": lambda u: -u,
    "div": lambda u, v: u / v,
    "pow": mp.power,
    "pi": lambda: +mp.pi,
    "slope": lambda u, _: u,
    "abs": abs,
    "min": min,
    "max": max,
    "ceiling": mp.ceil,
    "delta": lambda u, v: mp.mpf(u == v),
    "factorial": lambda u: mp.factorial(u) if u >= 0 else mp.nan,
    "positive": lambda u: mp.mpf(u > 0),
    "where>": lambda u, v: u if v > 0 else mp.nan,
    "where>=": lambda u, v: u if v >= 0 else mp.nan,
    "beta": lambda u, v: mp.beta(u, v) if min(u, v) > 0 else mp.nan,
    "logit": lambda u: mp.log(u / (1 - u)),
}
NUMBERS = [(X, Y), (X * Y / 3 - x, X), (x / 7, x)]
VECTORS = [(first, second), (matmul(A, first), first * X), (first, first * x)]
OTHERS = {*OVER_OUTCOMES, *MAKERS, "infinity", "size", "in", "entry", "inner"}
NUMERIC = sorted(name for name in OPERATORS.keys() - OTHERS if not OPERATORS[name].matrices)


def theirs(name, *operands):
    """mpmath's value, or None if it has no real one."""
    try:
        value = (OWN.get(name) or getattr(mp, OPERATORS[name].sympy or name))(*operands)
    except ValueError, ZeroDivisionError:
        return None
    return value if isinstance(value, mp.mpf) and mp.isfinite(value) else None


def ours(term):
    try:
        value = closed_value(term, 200)
    except UndecidedError:
        return None
    if isinstance(value, fmpq):
        return mp.mpf(int(value.p)) / int(value.q)
    return mp.ldexp(*map(int, ball(value).mid().man_exp()))


def close(u, v):
    return abs(u - v) < 1e-25


def samples(name):
    arity = OPERATORS[name].arity
    for point in product(map(Rational, POINTS), repeat=2 if arity is None else arity):
        yield point, theirs(name, *map(ours, point))


def meets(comparisons):
    return all(sign_of(ours(each.gap)) <= each.signs for each in comparisons)


@pytest.mark.parametrize("name", NUMERIC)
def test_the_domain_and_the_value(name):
    record = OPERATORS[name]
    for point, expected in samples(name):
        found = ours(op(name, *point))
        if name == "binomial" and found is None:  # Only a whole lower number is evaluated.
            assert point[1].value.q > 1 or point[1].value < 0
            continue
        assert found == expected or close(found, expected), point
        if name not in ("pow", "gamma", "binomial"):  # Their domains are not in their records.
            assert meets(record.domain(*point)) == (expected is not None), point


@pytest.mark.parametrize("name", NUMERIC)
def test_what_a_record_says_of_the_values(name):
    record = OPERATORS[name]
    known = {point: value for point, value in samples(name) if value is not None}
    for point, value in known.items():
        if record.means:
            meaning = ours(record.means(*point))
            assert (meaning is not None) == meets(record.usual(*point)), point
            assert meaning is None or close(meaning, value), point
        if record.signs:
            assert sign_of(value) <= record.signs(*(sign_of(each.value) for each in point)), point
        if record.parity:
            assert close(theirs(name, -ours(point[0])), record.parity * value), point
        integers = record.whole == "of integers" and all(each.value.q == 1 for each in point)
        assert mp.isint(value) or not (integers or record.whole == "always"), point
        if record.derivative and (slope := ours(record.derivative(*point))) is not None:
            assert close(slope, mp.diff(lambda u: theirs(name, u), ours(point[0]))), point
    if record.rising:
        assert list(known.values()) == sorted(set(known.values()))
    if record.continuous:
        for point, value in samples(name):
            for step in (1e-30, -1e-30):
                assert close(theirs(name, *(ours(each) + step for each in point)), value), point
    for point, image in record.points.items():
        assert close(theirs(name, ours(point)), ours(image)), point


@pytest.mark.parametrize("moment", [op("E", X * Y), op("Var", X), op("Cov", X, Y)])
def test_the_record_of_a_moment(moment):
    record = OPERATORS[moment.head]
    for model in models(statement(eq(x))):
        if record.means:
            assert signs_in(model, moment - record.means(*moment.parts)) == {0}
        if record.signs:
            inner = (frozenset(signs_in(model, part)) for part in moment.parts)
            assert signs_in(model, moment) <= record.signs(*inner)


@pytest.mark.parametrize("name", [name for name, entry in table().items() if "kernel" not in entry])
@pytest.mark.parametrize("choice", range(3))
def test_a_lemma_holds_wherever_it_has_a_value(name, choice):
    """Those on integrals and series are compared with mpmath in tests/prover."""
    fact = lemma(name)
    terms = (VECTORS if "vectors" in table()[name] else NUMBERS)[choice]
    values = dict(zip(map(Unknown, lemma_symbols(fact)), terms, strict=False))
    claim, guards = fact.comparison.at(values), [Fact(each.at(values)) for each in fact.guards]
    tried = 0
    for model in models(statement(claim, *guards), 40):
        try:
            assert signs_in(model, claim.gap) <= claim.signs
            tried += 1
        except UndecidedError:
            continue
    assert tried

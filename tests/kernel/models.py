"""Small models, full of zeros, negatives, ties and empty ranges, and generated terms."""

from contextlib import suppress
from random import Random

from flint import fmpq
from hypothesis import strategies as st

from symagg.errors import LimitError, UndecidedError
from symagg.exact.precision import precision
from symagg.kernel.budget import Budget
from symagg.kernel.evaluation import FiniteModel
from symagg.kernel.propositions import ANY, Comparison, Fact
from symagg.kernel.refutation import independent
from symagg.kernel.terms import ordered, walk
from symagg.kernel.values import Array, Real, ball, subtract
from tests.kernel.building import (
    Max,
    Min,
    Prod,
    Sum,
    V,
    X,
    Y,
    a,
    b,
    eq,
    ge,
    gt,
    in_scope,
    index,
    le,
    lt,
    n,
    ne,
    number,
    op,
    x,
    y,
)

POOLS = {
    "real": [fmpq(*pair) for pair in [(-2, 1), (-1, 1), (0, 1), (1, 2), (1, 1), (2, 1), (4, 1)]],
    "integer": list(map(fmpq, (-2, -1, 0, 1, 2, 3))),
    "count": list(map(fmpq, (1, 2, 3))),
}


class Drawn(FiniteModel):
    """Each value is drawn when it is first read. Bounds in the wrong order leave a sum empty."""

    def __init__(self, stated, seed):
        self.coarse = any(part.head == "E|" for part in walk(stated.claim.gap))
        super().__init__({}, Budget(50_000), 3 if self.coarse else 2, independent(stated))
        self.chance = Random(seed)

    def missing(self, cell):
        sort, chance = cell[0].sort, self.chance
        pool = POOLS[sort.numbers]
        if sort.kind in ("set", "region"):
            size = chance.randrange(3) + (sort.kind == "region")
            return self.cells.setdefault(cell, chance.sample(pool, size))
        if sort.kind == "event" or (sort.random and self.coarse):  # So that outcomes share values.
            pool = list(map(fmpq, range(2 if sort.kind == "event" else 3)))
        return self.cells.setdefault(cell, chance.choice(pool))

    def _fold(self, binder, bindings, outcome):
        if binder.head in ("sum", "prod") and not self.members(binder.variable.range, bindings):
            return fmpq(binder.head == "prod")
        return super()._fold(binder, bindings, outcome)

    def meets(self, fact):
        with suppress(UndecidedError, LimitError):
            return all(self.holds(fact.comparison, at, fact.guards) for at in self.instances(fact))
        return False


def models(stated, count=24, first=0):
    """Models of the hypotheses, by rejection."""
    drawn = (Drawn(stated, seed) for seed in range(first, first + 12 * count))
    meeting = (model for model in drawn if all(map(model.meets, stated.hypotheses)))
    return [model for _, model in zip(range(count), meeting, strict=False)]


@precision(128)
def signs_in(model, term):
    """The signs of a term at each outcome and value of its variables. 1e-25 counts as 0."""
    whole = Fact(Comparison(term, ANY), tuple(ordered(term.variables)))
    pairs = (pair for at in model.instances(whole) for pair in model.sides(whole.comparison, at))
    wholes = (subtract(*pair) for pair in pairs)
    gaps = (gap for each in wholes for gap in (each.entries if type(each) is Array else [each]))
    sizes = ((ball(gap), 1e-25 if isinstance(gap, Real) else 0) for gap in gaps)
    return {(gap > least) - (gap < -least) for gap, least in sizes}


def check_term(stated, count=24):
    """The gap's form and signs agree with the evaluator. Gives how many models showed that."""
    term = stated.claim.gap

    def work(scope):
        form = scope.form(term)
        return form.term, scope.signs(form) & (scope.attempt(scope.shape, term) or ANY)

    if (found := in_scope(stated, work)) is None:
        return 0
    compared = 0
    for model in models(stated, count):
        try:
            signs, gaps = signs_in(model, term), signs_in(model, term - found[0])
        except (UndecidedError, LimitError) as error:
            assert type(error).__name__ != "UndefinedError", (error, model.cells)
        else:
            assert gaps <= {0}, (found[0], model.cells)
            assert signs <= found[1], model.cells
            compared += 1
    return compared


def _arithmetic(parts):
    unary = st.sampled_from(["neg", "abs", "sqrt", "exp", "log", "sign", "floor"])
    binary = st.sampled_from(["add", "add", "mul", "mul", "div", "min", "max", "delta"])
    exponents = st.sampled_from([number(2), number(3), number(1, 2), number(-1), n, n - 1, y])
    return st.one_of(
        st.builds(op, binary, parts, parts),
        st.builds(op, unary, parts),
        st.builds(op, st.just("pow"), parts, exponents),
    )


def _terms(*leaves):
    numbers = [number(0), number(1), number(-2), number(1, 2)]
    return st.recursive(st.sampled_from([*leaves, *numbers]), _arithmetic, max_leaves=4)


def _bound(variable):
    leaves = a(variable), a(variable + 1), b(variable), V(variable), variable, x, n
    return st.builds(
        lambda binder, body: binder(variable, body),
        st.sampled_from([Sum, Sum, Sum, Prod, Min, Max]),
        _terms(*leaves),
    )


SPANS = [(1, n), (2, n), (0, n), (1, n - 1), (1, n + 1), (1, n, 1), (1, 2), (n, 1)]
scalars = _terms(x, y, n, a(1), a(n))
binders = st.one_of(*(_bound(index(*span)) for span in SPANS))
means = st.builds(op, st.sampled_from(["E", "Var"]), _terms(X, Y, x) | binders)
terms = st.recursive(scalars | binders | means, _arithmetic, max_leaves=2)
comparisons = st.builds(
    lambda relation, term: relation(term), st.sampled_from([eq, ne, lt, le, gt, ge]), scalars
)

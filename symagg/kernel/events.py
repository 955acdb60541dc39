"""Normal forms of indicators: 1 where a term is positive, or two are equal, and otherwise 0."""

from math import prod

from symagg.kernel.operators import log
from symagg.kernel.propositions import NEGATIVE, NONPOSITIVE, NONZERO, POSITIVE
from symagg.kernel.ring import Form
from symagg.kernel.scope import Scope
from symagg.kernel.terms import Expr, Operation, ordered


def indicator(scope: Scope, atom: Expr) -> Form:
    """An atom that is 0 or 1."""
    scope.ring.relate(atom, 2, scope.ring.atom(atom).top)
    return scope.atom(atom)


def _core(scope: Scope, form: Form) -> Form:
    """A form of the same sign, without the factors that are known to be positive or negative."""
    ring = form.ring
    constant, factors = form.factors
    core = ring.constant(1 if constant > 0 else -1)
    for part, power in factors:
        factor = ring.form(part)
        if scope.shows(factor, NEGATIVE):
            core *= (-1) ** (power % 2)
        elif not scope.shows(factor, POSITIVE):
            core *= factor ** (2 - power % 2)
    terms = [ring.form(ring.monomial(p.items())) * c for c, p in ring.monomials(core.top)]
    if len(terms) == 2 and any(atom.head == "exp" and atom.random for atom in core.atoms()):
        for above, below in (terms, terms[::-1]):
            if scope.shows(above, POSITIVE) and scope.shows(below, NEGATIVE):
                return _core(scope, scope.form(log(above.term) - log((-below).term)))
    return core


def positive(scope: Scope, form: Form) -> Form:
    ring = scope.ring
    if not form or scope.shows(form, NONPOSITIVE) or scope.shows(form, POSITIVE):
        return ring.constant(int(bool(form) and scope.shows(form, POSITIVE)))
    core = _core(scope, form)
    tie = delta(scope, core, core * 0)
    if scope.shows(-core, NONPOSITIVE):
        return -tie + 1
    if core.top.leading_coefficient() < 0:
        return -positive(scope, -core) - tie + 1
    atom = Operation("positive", core.term)
    if (equal := ring.lone_atom(tie.top)) is not None:
        ring.relations[atom * equal] = ring.atom(atom).top * tie.top
    return indicator(scope, atom)


def delta(scope: Scope, a: Form, b: Form) -> Form:
    """Of random terms, it has a random atom alone on one side, if their difference allows."""
    gap, ring = a - b, scope.ring
    if not gap or scope.shows(gap, NONZERO):
        return ring.constant(int(not gap))
    if random := [atom for atom in ordered(gap.atoms()) if atom.random]:
        core, own = _core(scope, gap), ring.atom(random[0])
        core = prod((ring.form(part) for part, _ in core.factors[1]), start=ring.constant(1))
        slope = ring.form(core.top.derivative(ring.slots[random[0]])).value()
        a, b = (own, own - core / slope) if slope else (core / core.factors[0], gap * 0)
    return indicator(scope, Operation("delta", *ordered([a.term, b.term])))

"""A form as a sum of facts, each times a monomial of known sign, found by linear programming.

It settles at once the steps that combine many bounds, where a search would take one at a time.
"""

from collections.abc import Callable, Sequence
from functools import reduce
from operator import add, sub

from flint import fmpq

from symagg.kernel.budget import Budget
from symagg.kernel.propositions import (
    ANY,
    NEGATIVE,
    NIL,
    NONNEGATIVE,
    NONPOSITIVE,
    POSITIVE,
    Signs,
    raised,
    times,
)
from symagg.kernel.ring import Form
from symagg.kernel.rules import Certificate, Goal
from symagg.kernel.signs import SignedScope
from symagg.prover.moves import PLAIN, Known, combined, mirrored, scaled

MAX_FACTS = 40
MAX_TERMS = 60
MAX_COLUMNS = 400
ROUNDS = 2

Powers = tuple[int, ...]  # Of each atom in the problem. They may be negative.
Vector = dict[Powers, fmpq]


def from_premises(goal: Goal) -> Certificate | None:
    """A weak inequality from the premises as they stand, which is the cheapest to try."""

    def about(form: Form) -> list[Known]:
        near = (each.form for each in goal.scope.instances(form.atoms()))
        atoms = dict.fromkeys(atom for each in (form, *near) for atom in each.atoms())
        return [Known(each.form, each.signs) for each in goal.scope.instances(atoms)]

    return from_facts(goal, about)


def from_facts(goal: Goal, about: Callable[[Form], Sequence[Known]]) -> Certificate | None:
    scope, signs = goal.scope, goal.claim.signs
    if signs not in (NONNEGATIVE, NONPOSITIVE) or not _is_short(form := scope.form(goal.claim.gap)):
        return None
    facts = about(form)
    if signs == NONNEGATIVE:
        return by_combination(scope, form, facts)
    found = by_combination(scope, -form, facts)
    return found and scaled(Known(-(form**0), NEGATIVE), -form, NONNEGATIVE)(found)


def by_combination(scope: SignedScope, form: Form, facts: Sequence[Known]) -> Certificate | None:
    """That a polynomial form is at least 0."""
    if not _is_short(form):
        return None
    short = [f for f in facts[:MAX_FACTS] if _is_short(f.form) and len(f.form.top) > 1]
    monomials = _Monomials(scope, [form, *(fact.form for fact in short)])
    target, usable = monomials.vector(form), [(f, monomials.vector(f.form)) for f in short]
    columns: dict[tuple[int, Powers, int], Vector] = {}
    reached = dict.fromkeys(target)
    for _ in range(ROUNDS):
        for wanted in list(reached):
            for k, (fact, vector) in enumerate(usable) if len(columns) < MAX_COLUMNS else ():
                for shift in (tuple(map(sub, wanted, own)) for own in vector if any(own)):
                    for sign in monomials.allowed(shift, fact.signs):
                        if len(columns) < MAX_COLUMNS and (k, shift, sign) not in columns:
                            moved = {tuple(map(add, p, shift)): c * sign for p, c in vector.items()}
                            columns[k, shift, sign] = moved
                            reached |= dict.fromkeys(moved)
    spare = [{each: fmpq(s)} for each in reached for s in monomials.allowed(each, POSITIVE)]
    found = feasible([*columns.values(), *spare], target, form.ring.budget)
    if found is None:
        return None
    certificate: Certificate | None = PLAIN
    for position, (k, shift, sign) in enumerate(columns):
        if certificate and found.get(position):
            fact, multiple = usable[k][0], monomials.form(shift) * found[position] * sign
            own = monomials.signs(shift) if sign > 0 else mirrored(monomials.signs(shift))
            own = ANY if fact.signs == NIL else own
            certificate = combined(Known(multiple, own), fact, NONNEGATIVE)(certificate)
    return certificate


class _Monomials:
    """Products of powers of the atoms in some forms."""

    def __init__(self, scope: SignedScope, forms: Sequence[Form]) -> None:
        self.scope, self.ring = scope, scope.ring
        self.slots = sorted({self.ring.slots[atom] for form in forms for atom in form.atoms()})
        self.atoms = [self.ring.atom(self.ring.atoms[slot]) for slot in self.slots]
        self._known: dict[Powers, Signs] = {}

    def vector(self, form: Form) -> Vector:
        below = form.bottom.monomial(0)
        return {tuple([int(p[k] - below[k]) for k in self.slots]): c for p, c in form.top.terms()}

    def form(self, powers: Powers) -> Form:
        factors = (atom**k for atom, k in zip(self.atoms, powers, strict=True) if k)
        return reduce(Form.__mul__, factors, self.ring.constant(1))

    def signs(self, powers: Powers) -> Signs:
        """None at all if the monomial may have no value."""
        if powers not in self._known:
            pairs = zip(self.atoms, powers, strict=True)
            found = [(self.scope.of_factor(atom.top, 2), k) for atom, k in pairs if k]
            divides = all(k > 0 or 0 not in signs for signs, k in found)
            whole = reduce(times, (raised(*pair) for pair in found), POSITIVE)
            self._known[powers] = whole if divides else frozenset()
        return self._known[powers]

    def allowed(self, powers: Powers, fact: Signs) -> list[int]:
        """The signs that leave a fact times a monomial at least 0."""
        if not (own := self.signs(powers)):
            return []
        whole = times(own, fact)
        return [sign for sign, own in ((1, whole), (-1, mirrored(whole))) if own <= NONNEGATIVE]


def _is_short(form: Form) -> bool:
    return len(form.bottom) == 1 and 0 < len(form.top) <= MAX_TERMS


def feasible(columns: Sequence[Vector], target: Vector, budget: Budget) -> dict[int, fmpq] | None:
    """Multiples from 0 up of some columns that add up to the target, by the simplex method.

    Each row starts with an artificial variable, and Bland's rule drives their sum to 0.
    """
    rows: dict[Powers, dict[int, fmpq]] = {each: {} for each in target}
    for k in _useful(columns, target):
        for powers, entry in columns[k].items():
            rows.setdefault(powers, {})[k] = -entry if target.get(powers, 0) < 0 else entry
    table = [(row, abs(target.get(powers, fmpq(0)))) for powers, row in rows.items()]
    basis = [-1 - k for k in range(len(table))]
    while any(value for (_, value), k in zip(table, basis, strict=True) if k < 0):
        gain: dict[int, fmpq] = {}
        for (row, _), k in zip(table, basis, strict=True):
            for column, entry in row.items() if k < 0 else ():
                gain[column] = gain.get(column, 0) + entry
        budget.spend(20 * sum(len(row) for row, _ in table))
        if (entering := min((k for k, each in gain.items() if each > 0), default=None)) is None:
            return None
        ratios = (
            (value / row[entering], basis[k], k)
            for k, (row, value) in enumerate(table)
            if row.get(entering, 0) > 0
        )
        step, _, leaving = min(ratios)
        pivot = {k: entry / table[leaving][0][entering] for k, entry in table[leaving][0].items()}
        for k, (row, value) in enumerate(table):
            if factor := row.get(entering):
                changed = row | {j: row.get(j, 0) - factor * entry for j, entry in pivot.items()}
                table[k] = (
                    {j: entry for j, entry in changed.items() if entry},
                    value - factor * step,
                )
        table[leaving], basis[leaving] = (pivot, step), entering
    return {k: value for (_, value), k in zip(table, basis, strict=True) if k >= 0}


def _useful(columns: Sequence[Vector], target: Vector) -> list[int]:
    """Without the columns that have a term which nothing could cancel."""
    kept = list(range(len(columns)))
    while True:
        signed = {(powers, entry > 0) for k in kept for powers, entry in columns[k].items()}
        signed |= {(powers, entry < 0) for powers, entry in target.items()}
        left = [k for k in kept if all((p, e < 0) in signed for p, e in columns[k].items())]
        if len(left) == len(kept):
            return kept
        kept = left

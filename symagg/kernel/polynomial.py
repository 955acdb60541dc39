"""Signs of some forms, handed to z3. Each atom is a real, known only by its own relation."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

from symagg.kernel.operators import OPERATORS
from symagg.kernel.propositions import NIL, POSITIVE, Comparison, Signs
from symagg.kernel.ring import Form, Poly
from symagg.kernel.scope import Scope
from symagg.kernel.terms import Expr, Operation

RESOURCE_LIMIT = 60_000  # z3's own count of work.
MAX_ORDERED = 6  # Values of one rising function that are compared with each other.


class PolynomialProblem:
    """Asks whether some forms can have these signs together."""

    def __init__(self, scope: Scope, facts: Sequence[tuple[Form, Signs]]) -> None:
        import z3

        self.z3, self.scope, self.context = z3, scope, z3.Context()
        self.unknowns: dict[Expr, Any] = {}
        ring = scope.ring
        atoms = list(dict.fromkeys(atom for form, _ in facts for atom in form.atoms()))
        relations = [(ring.form(ring.relations[a]), NIL) for a in atoms if a in ring.relations]
        self.solver = z3.SolverFor("QF_NRA", ctx=self.context)
        self.solver.set(rlimit=RESOURCE_LIMIT)
        self.solver.add(
            *(self._holds(*fact) for fact in (*facts, *relations)), *self._rising(atoms)
        )
        for atom in (atom for atom in atoms if atom.head in ("positive", "delta")):
            gap = scope.form(Comparison(atom.parts[0], NIL, *atom.parts[1:]).gap)
            holds = self._holds(gap, NIL if atom.head == "delta" else POSITIVE)
            self.solver.add(self._unknown(atom) == z3.If(holds, 1, 0))

    def is_impossible(self) -> bool:
        return bool(self.solver.check() == self.z3.unsat)

    def _rising(self, atoms: list[Expr]) -> Iterator[Any]:
        """A rising function keeps the order of its operands, and of a point where it is exact."""
        form = self.scope.form
        for name in dict.fromkeys(atom.head for atom in atoms if isinstance(atom, Operation)):
            if OPERATORS[name].rising and OPERATORS[name].points:
                pairs = [(atom.parts[0], atom) for atom in atoms if atom.head == name]
                pairs = [*pairs[:MAX_ORDERED], next(iter(OPERATORS[name].points.items()))]
                points = [(form(x), form(y)) for x, y in pairs]
                for (x, y), (u, v) in combinations(points, 2):
                    gap = x - u
                    if max(gap.top.total_degree(), gap.bottom.total_degree()) <= MAX_ORDERED:
                        for signs in (POSITIVE, NIL):
                            yield self._holds(gap, signs) == self._holds(y - v, signs)

    def _holds(self, form: Form, signs: Signs) -> Any:
        value, bottom = self._poly(form.top), self._poly(form.bottom)
        if not form.bottom.is_one():
            value = self.z3.If(bottom > 0, value, -value)
        cases = {1: value > 0, 0: value == 0, -1: value < 0}
        return self.z3.And(bottom != 0, self.z3.Or(*map(cases.get, sorted(signs)), self.context))

    def _poly(self, poly: Poly) -> Any:
        terms = [self.z3.RealVal(0, self.context)]
        for coefficient, powers in self.scope.ring.monomials(poly):
            factors = [self._unknown(atom) for atom, k in powers.items() for _ in range(k)]
            terms.append(self.z3.Product(self.z3.RealVal(str(coefficient), self.context), *factors))
        return self.z3.Sum(*terms)

    def _unknown(self, atom: Expr) -> Any:
        return self.unknowns.setdefault(atom, self.z3.Real(f"x{len(self.unknowns)}", self.context))

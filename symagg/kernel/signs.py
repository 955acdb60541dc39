"""Plain signs: those that show in a term's shape, its factors and a short chain of facts.

A `depth` counts the facts that may be chained. Anything deeper needs a certificate.
"""

from collections.abc import Callable, Iterable
from functools import reduce

from symagg.kernel.definite import by_build, known
from symagg.kernel.dimensions import SCALAR
from symagg.kernel.evaluation import closed_sign, rational_value
from symagg.kernel.integrals import rebuilt, runs_forward
from symagg.kernel.operators import OPERATORS
from symagg.kernel.propositions import (
    ANY,
    NIL,
    NONNEGATIVE,
    NONZERO,
    POSITIVE,
    Comparison,
    Signs,
    plus,
    raised,
    sign_of,
    times,
)
from symagg.kernel.ring import TAME_TERMS, Form, Poly
from symagg.kernel.scope import Instance, Scope
from symagg.kernel.terms import OPTIMA, Binder, Expr, Operation, Rational, Unknown, Variable

DEPTH = 3


class SignedScope(Scope):
    def shows(self, form: Form, signs: Signs, depth: int = DEPTH) -> bool:
        return any(self._within(signs, self.signs, form, k) for k in range(depth + 1))

    def meets(self, comparison: Comparison) -> bool:
        return self.remembered((comparison, self.ceiling), self._meets, comparison)

    def _meets(self, comparison: Comparison) -> bool:
        gap, signs = comparison.gap, comparison.signs
        form = self.form(gap)
        if (value := form.value()) is not None or signs == ANY:
            return signs == ANY or sign_of(value) <= signs
        methods = (self.shape, gap), (self.signs, form)
        return any(self._within(signs, *how, k) for k in range(DEPTH + 1) for how in methods)

    def _within(self, signs: Signs, find: Callable[..., Signs], *arguments: object) -> bool:
        return bool(self.attempt(lambda: find(*arguments) <= signs))

    def _narrowed(self, known: Signs, find: Callable[..., Signs], *arguments: object) -> Signs:
        """The signs that are left after another look, which counts as used only if it helps."""
        if len(known) <= 1:
            return known
        before = self.shared.used
        found = find(*arguments)
        if known <= found:
            self.shared.used = before
        return known & found

    def signs(self, form: Form, depth: int = DEPTH) -> Signs:
        """The signs that a form can take."""
        known = self._of_product(*form.factors, depth)
        if depth and len(known) > 1 and len(form.factors[1]) > 1:
            for fact in self.instances(form.atoms()):
                if len(fact.form.factors[1]) > 1:
                    known = self._narrowed(known, self._as_multiple, form, fact, depth - 1)
        return known

    def _of_product(self, constant: int, factors: Iterable[tuple[Poly, int]], depth: int) -> Signs:
        parts = (raised(self.of_factor(part, depth), power) for part, power in factors if power)
        return reduce(times, parts, sign_of(constant))

    def _as_multiple(self, form: Form, fact: Instance, depth: int) -> Signs:
        """The sign of a product, from a fact about several of its factors together."""
        (ours, own), (theirs, shared) = form.factors, fact.form.factors
        if not all(any(part == other for other, _ in own) for part, _ in shared):
            return ANY
        rest = [(part, k - sum(m for other, m in shared if other == part)) for part, k in own]
        self.shared.used |= fact.used
        # Where the fact is 0 so is the form, though their quotient may have no value.
        return times(self._of_product(ours * theirs, rest, depth), fact.signs) | fact.signs & NIL

    def of_factor(self, poly: Poly, depth: int = DEPTH) -> Signs:
        if len(poly) > TAME_TERMS:
            return ANY
        key = self.ring.key(poly), depth, self.ceiling if depth else 0
        return self.remembered(key, self._of_factor, poly, depth)

    def _of_factor(self, poly: Poly, depth: int) -> Signs:
        known = self.of_factor(poly, depth - 1) if depth else ANY
        known = self._narrowed(known, self._termwise, poly, depth)
        if not depth:
            return self._narrowed(known, self._closed, poly)
        for fact in self.instances(self.ring.degrees(poly)) if len(known) > 1 else ():
            known = self._narrowed(known, self._as_factor, poly, fact, depth - 1)
            if fact.signs != NONZERO:
                known = self._narrowed(known, self._less_fact, poly, fact, depth - 1)
        return known

    def _termwise(self, poly: Poly, depth: int) -> Signs:
        if (atom := self.ring.lone_atom(poly)) is not None:
            return self.unless_circular((atom, "shape", depth), self._by_shape, atom, depth) or ANY
        known = NIL
        for coefficient, powers in self.ring.monomials(poly):
            factors = [(self.ring.atom(atom).top, k) for atom, k in powers.items()]
            if (known := plus(known, self._of_product(coefficient, factors, depth))) == ANY:
                break
        return known

    def _closed(self, poly: Poly) -> Signs:
        if any(atom.symbols or atom.variables for atom in self.ring.degrees(poly)):
            return ANY
        sign = closed_sign(self.ring.term(poly))
        return ANY if sign is None else sign_of(sign)

    def _as_factor(self, poly: Poly, fact: Instance, depth: int) -> Signs:
        """What a fact says of a polynomial that is one of its factors, or is inside a root."""
        constant, factors = fact.form.factors
        power = next((k for part, k in factors if part == poly), 0)
        if not power and (0 in fact.signs or not any(self._encloses(f, poly) for f, _ in factors)):
            return ANY
        self.shared.used |= fact.used
        if not power:
            return NONZERO
        others = self._of_product(constant, [pair for pair in factors if pair[0] != poly], depth)
        fitting = (s for s in ANY if times(raised(sign_of(s), power), others) & fact.signs)
        return frozenset(fitting)

    def _encloses(self, factor: Poly, poly: Poly) -> bool:
        """Whether a factor is the absolute value or a root of a polynomial."""
        atom = self.ring.lone_atom(factor)
        if atom is None or atom.head not in ("abs", "pow") or atom not in self.ring.relations:
            return False
        inner = atom.parts[0]
        return inner in (self.ring.term(poly), self.ring.term(-poly)) or (
            inner.head == "abs" and inner.parts[0] == self.ring.term(poly)
        )

    def _less_fact(self, poly: Poly, fact: Instance, depth: int) -> Signs:
        """The sign of a polynomial as a multiple of a fact, plus a rest."""
        top, atoms = fact.form.top, self.ring.key(poly).degrees.keys()
        if not fact.form.bottom.is_one():
            return ANY
        known = ANY
        for own, powers, coefficient in fact.form.leading:
            if own and own <= atoms and (ratio := poly[powers] / coefficient):
                rest = poly - top * ratio
                if rest.is_constant() or not (depth and rest.total_degree() == 1):
                    others = self._termwise(rest, depth)
                else:
                    others = self._of_product(*self.ring.factors(rest), depth)
                known &= plus(times(sign_of(ratio), fact.signs), others)
        self.shared.used |= fact.used
        return known

    def shape(self, term: Expr, depth: int = DEPTH) -> Signs:
        """The signs of a term that has a value. Its shape shows squares that expanding hides."""
        return self.remembered(
            (term, depth, self.ceiling if depth else 0), self._shape, term, depth
        )

    def _shape(self, term: Expr, depth: int) -> Signs:
        known = self._by_shape(term, depth)
        if term.head in ("mul", "neg", "div"):
            return known
        return self._narrowed(known, lambda: self.signs(self.form(term), depth))

    def _by_shape(self, term: Expr, depth: int) -> Signs:
        if term.shape != SCALAR:
            return ANY
        if term.head in ("matmul", "definite", "det", "trace"):
            return self.unless_circular(("build", term), self._of_matrix, term) or ANY
        if isinstance(term, Rational):
            return sign_of(term.value)
        if isinstance(term, Unknown):
            sort = term.head.sort
            return (
                POSITIVE
                if sort.numbers == "count"
                else NONNEGATIVE
                if sort.kind == "event"
                else ANY
            )
        if isinstance(term, Binder):
            return self._of_binder(term, depth)
        if isinstance(term, Variable) and term.range.interval and (lower := term.range.lower):
            return POSITIVE if self.shape(lower, depth) == POSITIVE else ANY
        if not isinstance(term, Operation):
            return ANY
        if term.head == "pow":
            return self._of_power(term.parts[0], term.parts[1], depth)
        if term.head == "log":
            return self.signs(self.form(term.parts[0] - 1), depth)
        if term.head in ("min", "max"):
            extreme = min if term.head == "min" else max
            parts = (self.shape(part, depth) for part in term.parts)
            return reduce(lambda a, b: frozenset(extreme(x, y) for x in a for y in b), parts)
        record = OPERATORS[term.head]
        if (rule := record.signs) is None:
            return ANY
        ignorant = rule(*[ANY] * len(term.parts))
        if record.operands or len(ignorant) == 1:
            return ignorant
        return self._narrowed(
            ignorant, lambda: rule(*(self.shape(part, depth) for part in term.parts))
        )

    def _of_matrix(self, term: Expr) -> Signs:
        if term.head in ("matmul", "definite"):
            return by_build(self, term if term.head == "matmul" else term.parts[0])
        return known(self, term.parts[0])

    def _of_power(self, base: Expr, exponent: Expr, depth: int) -> Signs:
        value = rational_value(exponent)
        if value is not None and value.q == 1:
            power = int(value.p)
            return self._narrowed(
                raised(ANY, power), lambda: raised(self.shape(base, depth), power)
            )
        signs = self.shape(base, depth)
        if value is not None and value.q % 2 == 0:
            return raised(signs, 2)
        return signs | POSITIVE if signs <= NONNEGATIVE else ANY

    def _of_binder(self, binder: Binder, depth: int) -> Signs:
        binder = rebuilt(binder) if binder.head == "integral" and binder.parts[2:] else binder
        body, span = self.shape(binder.body, depth), binder.variable.range
        if binder.head in ("min", "max"):
            return body
        if binder.head in OPTIMA or (binder.parts[2:] and not runs_forward(self, binder)):
            return ANY
        if binder.head in ("sup", "inf") or not span.is_finite:
            return ANY if body >= NONZERO else body | NIL
        if binder.head == "prod":
            return body | (NONZERO if -1 in body else POSITIVE)
        signs = plus(body, body)
        if 0 in signs or span.excluding or not self.shows(self.form(span.size), POSITIVE):
            return signs | NIL
        return signs

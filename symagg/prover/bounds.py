"""The facts that may bound a form: premises, lemmas, squares, and the terms of a sum."""

from collections.abc import Iterator
from functools import cache
from itertools import islice, permutations

from symagg.kernel.dimensions import SCALAR
from symagg.kernel.operators import mean
from symagg.kernel.propositions import ANY, NONNEGATIVE, Comparison, Fact, Signs, membership
from symagg.kernel.ring import Form
from symagg.kernel.rules import Certificate, Goal, Instantiate, Lemma, Rule, Termwise, lemma_symbols
from symagg.kernel.scope import choices
from symagg.kernel.sums import as_sum, over
from symagg.kernel.terms import (
    MEANS,
    OVER_OUTCOMES,
    Binder,
    Expr,
    Operation,
    Rational,
    Unknown,
    matmul,
    ordered,
    places,
    transpose,
    walk,
)
from symagg.prover.curves import turning_point
from symagg.prover.monotone import squared
from symagg.prover.moves import Known, Prove, guarded
from symagg.statements.lemmas import lemma, table

MAX_PAIRS = 3
TWO = Rational(2)
_ARITHMETIC = ("add", "mul", "neg", "div", "pow")


@cache
def _triggers() -> dict[str, list[tuple[str, Expr]]]:
    """For each operator, the lemmas about it, with the part that a term must match."""
    found: dict[str, list[tuple[str, Expr]]] = {}
    for name in (name for name, entry in table().items() if not {"kernel", "averaged"} & {*entry}):
        whole = lemma(name).comparison.gap
        parts = (part for part in walk(whole) if isinstance(part, Operation))
        pattern = next(p for p in parts if p.head not in _ARITHMETIC and p.symbols == whole.symbols)
        found.setdefault(pattern.head, []).append((name, pattern))
    return found


def _matches(pattern: Expr, term: Expr, found: dict) -> bool:
    if isinstance(pattern, Unknown):
        return found.setdefault(pattern.head, term) == term
    alike = pattern.head == term.head and len(pattern.parts) == len(term.parts)
    return alike and all(
        _matches(*pair, found) for pair in zip(pattern.parts, term.parts, strict=True)
    )


def _is_square(term: Expr) -> bool:
    return term.head == "pow" and term.parts[1] == TWO


def _with_log(part: Expr) -> Expr:
    """A power with a varying exponent is an exponential of the logarithm of its base."""
    varying = part.head == "pow" and part.parts[1].symbols and part.parts[0].symbols
    return Operation("log", part.parts[0]) if varying else part


def _is_notable(part: Expr) -> bool:
    """Whether a lemma may speak of a written part, or its shape show a sign that its form hides."""
    if part.head == "add":
        factors = (
            f
            for each in part.parts
            for f in (each.parts if each.head in ("mul", "div") else [each])
        )
        return any(factor.head == "pow" and factor.parts[0].head == "add" for factor in factors)
    if _is_square(part) and part.parts[0].head in ("add", "norm"):
        return True
    return part.head in ("sum", "integral", "matmul", *OVER_OUTCOMES) or (
        isinstance(part, Operation) and part.head in _triggers()
    )


class Bounds:
    """Facts for one goal. `prove` is called for what a fact needs in its turn."""

    def __init__(self, goal: Goal, prove: Prove) -> None:
        self.goal, self.scope, self.prove = goal, goal.scope, prove

    def about(self, form: Form) -> Iterator[Known]:
        atoms = form.atoms()
        written = list(self._written(atoms))
        for term in dict.fromkeys([*written, *atoms]):
            yield from self._lemmas(term)
            if term.head == "matmul" and term.shape == SCALAR:
                yield from self._of_inner(
                    Operation("inner", transpose(term.parts[0]), matmul(*term.parts[1:]))
                )
            if term.head == "inner":
                yield from self._of_inner(term)
            if (inner := as_sum(term)) is not None:
                yield from self._of_sum(inner, atoms)
            if term.head == "E" and _is_square(term.parts[0]):
                yield from self._shape(Operation("Var", term.parts[0].parts[0]))
        stated = [Known(each.form, each.signs) for each in self.scope.instances(atoms)]
        yield from stated
        yield from filter(None, (squared(self.scope, each) for each in stated))
        for term in written:
            yield from (
                self._shape(term)
                if term.head in ("add", "pow", "sum", "integral", "matmul", *OVER_OUTCOMES)
                else ()
            )
        for a, b in permutations([atom.parts[0] for atom in atoms if atom.head == "log"][:3], 2):
            yield from self._lemmas(Operation("log", a / b))
        yield from self._guarded(atoms)
        yield from self._at_rewritten()
        yield from self._at_turning_points()

    def _of_inner(self, term: Expr) -> Iterator[Known]:
        """Cauchy–Schwarz, and the squares of the sum and the difference."""
        a, b = term.parts
        yield from self._lemmas(term)
        for whole in (a - b, a + b) if a.shape == b.shape else ():
            yield from self._shape(Operation("norm", whole) ** 2)

    def _at_turning_points(self) -> Iterator[Known]:
        """A premise on all reals of a range, at its ends and where its slope is 0."""
        scope = self.scope
        for position, (fact, _, _) in enumerate(scope.premises):
            x = fact.variables[0] if len(fact.variables) == 1 else None
            if (
                x is None
                or x.range.is_finite
                or x.range.within
                or fact.comparison.signs == ANY
                or x.shape != SCALAR
            ):
                continue
            turning = scope.attempt(turning_point, scope, fact.comparison.gap, x)
            for member in filter(None, (*x.range.terms, turning)):
                if at := scope.attempt(fact.at, (member,)):
                    yield from self._known(at[1], Instantiate(position, (member,)))

    def _written(self, atoms: list[Expr]) -> Iterator[Expr]:
        """The notable parts of the claim and the premises, at indices that bear on these atoms."""
        scope = self.scope
        symbols = frozenset[object]().union(*(atom.symbols for atom in atoms))
        for part in scope.remembered("notable", self._notable):
            if scope.before or part.symbols <= symbols:
                free = tuple(ordered(part.variables.difference(self.goal.local)))
                if all(variable.serial >= 0 for variable in free):
                    fact = Fact(Comparison(part, ANY), free)
                    for members in choices(fact, atoms):
                        if found := scope.attempt(fact.at, members):
                            yield found[1].left

    def _notable(self) -> list[Expr]:
        facts = (
            Fact(self.goal.statement.claim),
            *(premise.fact for premise in self.scope.premises),
        )
        parts = (part for fact in facts for side in fact.comparison.sides for part in walk(side))
        return list(filter(_is_notable, dict.fromkeys(map(_with_log, parts))))

    def _known(self, stated: Comparison, rule: Rule) -> Iterator[Known]:
        """A fact that this rule leads to, with whatever it leaves to be shown."""
        goal = self.goal.to(stated.gap, stated.signs)

        def proof() -> Certificate | None:
            left = self.scope.attempt(rule.subgoals, goal)
            return None if left is None else guarded(rule, left, self.prove)

        if form := self.scope.attempt(self.scope.form, stated.gap):
            yield Known(form, stated.signs, proof)

    def _lemmas(self, term: Expr) -> Iterator[Known]:
        for name, pattern in _triggers().get(term.head, ()) if isinstance(term, Operation) else ():
            found: dict = {}
            if _matches(pattern, term, found) and all(
                (s.sort.shape[1] == 1) == (t.shape[1] == 1)
                and (s.sort.shape == SCALAR) == (t.shape == SCALAR)
                for s, t in found.items()
            ):
                rule = Lemma(name, tuple(found[symbol] for symbol in lemma_symbols(lemma(name))))
                yield from self._known(rule.instance(self.goal.statement)[1], rule)

    def _guarded(self, atoms: list[Expr]) -> Iterator[Known]:
        """Instances of premises whose guards are not plain."""
        plain = {(each.position, each.members) for each in self.scope.instances(atoms)}
        for position, (fact, _, _) in enumerate(self.scope.premises):
            for members in (
                choices(fact, atoms) if fact.guards and fact.comparison.signs != ANY else ()
            ):
                if (position, members) not in plain and (
                    at := self.scope.attempt(fact.at, members)
                ):
                    yield from self._known(at[1], Instantiate(position, members))

    def _at_rewritten(self) -> Iterator[Known]:
        """Instances of premises at the members that a rewrite has taken out of sight."""
        premises = self.scope.premises
        gone = [p.fact.comparison.left for p in premises if p.rewrites and not p.fact.variables]
        gone = [term for term in gone if isinstance(term, Unknown) and term.parts]
        for position, (fact, _, rewrites) in enumerate(premises if gone else ()):
            if len(fact.variables) == 1 and not rewrites and fact.comparison.signs != ANY:
                for members in choices(fact, gone):
                    if at := self.scope.attempt(fact.at, members):
                        yield from self._known(at[1], Instantiate(position, members))

    def _shape(self, term: Expr) -> Iterator[Known]:
        scope = self.scope
        form = scope.attempt(scope.form, term)
        signs: Signs = (form and scope.attempt(scope.shape, term, 1)) or ANY
        if form and signs != ANY:
            yield Known(form, signs, written=term)

    def _of_sum(self, term: Binder, atoms: list[Expr]) -> Iterator[Known]:
        scope, span = self.scope, term.variable.range
        if _is_square(term.body):  # Cauchy–Schwarz.
            root = term.body.parts[0]
            yield from self._shape(term.of((root - term.of(root) / span.size) ** 2))
        if not scope.meets_all([Comparison(term.body, NONNEGATIVE)]):
            return
        named = [p.fact.comparison.gap for p in scope.premises if not p.fact.variables]
        spoken = [pair for each in (*atoms, *named) for pair in places(each)]
        for (member,) in choices(Fact(Comparison(term.body, ANY), (term.variable,)), atoms + named):
            idle = places(term.body) and all(member != entry for _, entry in spoken)
            if not (idle or member.random) and scope.meets_all(membership(member, span)):
                others = over(term, span._replace(excluding=(member,)), member)
                yield from self._known(
                    Comparison(term - term.at(member), NONNEGATIVE), Termwise(others)
                )

    def squared_gaps(self) -> Iterator[Known]:
        """From two sums of squares or variances, one on each side, that of the difference."""
        left, right = (
            [part for part in walk(side) if not part.variables and part.head in ("sum", *MEANS)]
            for side in self.goal.statement.claim.sides
        )
        gaps = (_squared_gap(a, b) for a in left for b in right if a != b and a.head == b.head)
        for gap in islice(filter(None, gaps), MAX_PAIRS):
            yield from self._shape(gap)


def _squared_gap(a: Expr, b: Expr) -> Expr | None:
    if a.head == "Var":
        return Operation("Var", a.parts[0] - b.parts[0])
    if not (_is_square(a.parts[-1]) and _is_square(b.parts[-1])):
        return None
    gap = (a.parts[-1].parts[0] - b.parts[-1].parts[0]) ** 2
    if isinstance(a, Binder):
        return a.of(gap) if a.variable == b.parts[0] else None
    return mean(gap) if a.head == "E" else None

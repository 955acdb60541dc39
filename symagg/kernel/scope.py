"""What is known at one point of a proof, and the instances of it that bear on some atoms."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice, product
from typing import Any, NamedTuple, Self

from symagg.errors import UndecidedError
from symagg.kernel.budget import STEP, Budget
from symagg.kernel.evaluation import rational_value
from symagg.kernel.operators import is_whole
from symagg.kernel.propositions import (
    ANY,
    NEGATIVE,
    NIL,
    NONNEGATIVE,
    NONPOSITIVE,
    POSITIVE,
    Comparison,
    Fact,
    Signs,
    bounds,
)
from symagg.kernel.ring import Form, Layout, Ring
from symagg.kernel.statement import Statement
from symagg.kernel.terms import (
    Expr,
    Operation,
    Range,
    Rational,
    Sort,
    Unknown,
    Variable,
    ordered,
    places,
    symbols_of,
    walk,
)

MAX_INSTANCES = 100  # Of one fact, for one question.


class Premise(NamedTuple):
    """A fact in scope. `bit` marks its use, and with `rewrites` its left side becomes its right."""

    fact: Fact
    bit: int
    rewrites: bool = False


class Instance(NamedTuple):
    """What a premise says at some `members`, or with no `position`, what a sort or range says."""

    form: Form
    signs: Signs
    used: int = 0
    position: int | None = None
    members: tuple[Expr, ...] = ()


class Workspace:
    """What the scopes of one statement share. `used` gathers the bits of the premises in use.

    For an equation a sum moves `inward` through a product of matrices, and otherwise outward.
    """

    def __init__(self, layout: Layout, budget: Budget, statement: Statement) -> None:
        self.ring, self.independent, self.used = Ring(layout, budget), statement.independent, 0
        facts = (Fact(statement.claim), *statement.hypotheses)
        self.symbols = symbols_of(term for fact in facts for term in fact.terms)
        self.inward = statement.claim.signs == NIL


class Scope(ABC):
    """Normal forms and signs under some premises.

    Every answer holds in each model of the premises, at every outcome, and for all values in their
    ranges of the variables in the question. So a fact is used only at those variables: the range
    of another may be empty.
    """

    def __init__(self, shared: Workspace, premises: tuple[Premise, ...] = ()) -> None:
        self.shared, self.ring, self.premises = shared, shared.ring, premises
        self.before: dict[int, Self] = {}  # For each rewrite, the scope in which it was proved.
        # While a premise is normalised, only smaller ones are looked at, so that this ends.
        self.ceiling = len(premises)
        self._ranked = sorted(enumerate(premises), key=lambda pair: _size(pair[1].fact))
        self._symbols = [_letters(premise.fact.terms) for premise in premises]
        self._memory: dict[object, tuple[Any, int]] = {}
        self._started: set[object] = set()

    @abstractmethod
    def form(self, term: Expr) -> Form:
        """The normal form. Raises `UndefinedError` unless the term is shown to have a value."""

    @abstractmethod
    def atom(self, term: Expr) -> Form:
        """The form of a term that has a value and canonical parts, and that no identity fits."""

    @abstractmethod
    def rewritten(self, term: Expr) -> Form | None:
        """What a rewrite makes of a term with canonical parts, if one applies."""

    @abstractmethod
    def shows(self, form: Form, signs: Signs) -> bool:
        """Whether the form plainly has one of these signs."""

    @abstractmethod
    def meets(self, comparison: Comparison) -> bool:
        """Whether a comparison plainly holds."""

    def meets_all(self, comparisons: Iterable[Comparison]) -> bool:
        """Whether they all plainly have values, and hold."""
        return bool(self.attempt(all, map(self.meets, comparisons)))

    def canonical(self, term: Expr) -> Expr:
        lone = isinstance(term, Unknown) and not term.parts and not self.before
        return term if lone else self.form(term).term

    def extended(self, *premises: Premise) -> Self:
        def make() -> Any:
            wider = type(self)(self.shared, self.premises + premises)
            positions = enumerate(premises, len(self.premises))
            wider.before = self.before | {k: self for k, new in positions if new.rewrites}
            return wider

        return self.remembered(premises, make) if premises else self

    def remembered[Found](self, key: object, find: Callable[..., Found], *arguments: Any) -> Found:
        """What `find` gives, worked out once, with the premises that this used."""
        shared = self.shared
        if (known := self._memory.get(key)) is None:
            self.ring.budget.spend(STEP)
            before, shared.used = shared.used, 0
            try:
                known = self._memory[key] = find(*arguments), shared.used
            finally:
                shared.used = before
        shared.used |= known[1]
        return known[0]

    def attempt[Found](self, find: Callable[..., Found], *arguments: Any) -> Found | None:
        """What `find` gives, or None if it cannot go on. If that is false, nothing was used."""
        before, found = self.shared.used, None
        try:
            found = find(*arguments)
        except UndecidedError:
            found = None
        if found is None or found is False:
            self.shared.used = before
        return found

    def unless_circular[Found](
        self, key: object, find: Callable[..., Found], *given: Any
    ) -> Found | None:
        """An attempt, or None if the same attempt is what asked for it."""
        if key in self._started:
            return None
        self._started.add(key)
        try:
            return self.attempt(find, *given)
        finally:
            self._started.remove(key)

    def below[Found](self, ceiling: int, find: Callable[..., Found], *arguments: Any) -> Found:
        """What `find` gives while only so many of the smallest premises are looked at."""
        before, self.ceiling = self.ceiling, ceiling
        try:
            return find(*arguments)
        finally:
            self.ceiling = before

    def instances(self, atoms: Iterable[Expr]) -> list[Instance]:
        """What is known of these atoms. To rest on an instance, add its `used` to the shared."""
        before, key = self.shared.used, ("instances", tuple(atoms), self.ceiling)
        found = self.remembered(key, lambda: list(self._gathered(key[1])))
        self.shared.used = before
        return found

    def _gathered(self, atoms: tuple[Expr, ...]) -> Iterator[Instance]:
        symbols = _letters(atoms)
        for rank, (position, premise) in enumerate(self._ranked[: self.ceiling]):
            useful = not premise.rewrites and premise.fact.comparison.signs != ANY
            if useful and (self.before or not symbols or symbols & self._symbols[position]):
                for members in choices(premise.fact, atoms):
                    key = "instance", position, members
                    find = partial(self.below, rank, self._instance, position, members)
                    ready = key not in self._started
                    if ready and (found := self.remembered(key, self.unless_circular, key, find)):
                        yield found
        for atom in atoms:
            for comparison in _inherent(atom):
                self.shared.used = 0
                form = self.unless_circular(comparison, self.form, comparison.gap)
                if form is not None:
                    yield Instance(form, comparison.signs, self.shared.used)

    def _instance(self, position: int, members: tuple[Expr, ...]) -> Instance | None:
        fact, bit, _ = self.premises[position]
        guards, comparison = fact.at(members)
        if not self.meets_all(guards):
            return None
        form, signs = self.form(comparison.gap), comparison.signs
        if signs in (POSITIVE, NEGATIVE) and is_whole(comparison.gap):
            form, signs = form * min(signs) - 1, NONNEGATIVE
        return Instance(form, signs, self.shared.used | bit, position, members)


def choices(fact: Fact, atoms: Sequence[Expr]) -> Iterator[tuple[Expr, ...]]:
    """Values for the variables of a fact at which it may speak of these atoms."""
    if not fact.variables:
        return iter([()])
    met = [pair for atom in atoms for pair in places(atom)]
    free = ordered({each for atom in atoms for each in atom.variables})
    own = [pair for side in fact.comparison.sides for pair in places(side)]
    options = []
    for variable in fact.variables:
        found: dict[Expr, None] = {}
        for place, entry in own:
            if (shift := _shift(entry, variable)) is not None:
                members = (member for other, member in met if other == place)
                found |= dict.fromkeys(
                    each - Rational(shift) if shift else each for each in members
                )
        if not found:
            found |= dict.fromkeys(each for each in free if each.range[2] == variable.range[2])
            found |= dict.fromkeys(_landmarks(variable.range, bool(found)))
        options.append(list(found))
    return islice(product(*options), MAX_INSTANCES)


def _landmarks(span: Range, spare: bool) -> list[Expr]:
    """The members of a short range, or unless they can be spared, the ends of another."""
    lower, upper = span.lower, span.upper
    if span.ends and isinstance(lower, Rational) and isinstance(upper, Rational):
        members = range(int(lower.value), int(upper.value) + 1)
        if not members[MAX_INSTANCES:]:
            return list(map(Rational, members))
    return [] if spare else [end for end in span.ends or () if not end.variables]


def _shift(entry: Expr, variable: Variable) -> Any:
    """The c of an index j + c."""
    if entry == variable:
        return 0
    if entry.head == "add" and len(entry.parts) == 2 and entry.parts[0] == variable:
        return rational_value(entry.parts[1])
    return None


def _inherent(atom: Expr) -> list[Comparison]:
    if isinstance(atom, Variable):
        return bounds(atom, atom.range)
    if isinstance(atom, Unknown) and atom.head.sort.numbers == "count":
        return [Comparison(atom - 1, NONNEGATIVE)]
    if atom.head in ("positive", "delta") or getattr(atom.head, "sort", Sort()).kind == "event":
        return [Comparison(atom, NONNEGATIVE), Comparison(atom - 1, NONPOSITIVE)]
    if isinstance(atom, Operation) and atom.head in ("min", "max"):
        signs = NONPOSITIVE if atom.head == "min" else NONNEGATIVE
        return [Comparison(atom, signs, rival) for rival in atom.parts]
    return []


def _size(fact: Fact) -> tuple[int, int]:
    """Facts on indices come first, since the others need them to be instantiated."""
    indexed = any(isinstance(p, Unknown) and p.parts for term in fact.terms for p in walk(term))
    return indexed, sum(term.size for term in fact.comparison.sides)


def _letters(terms: Iterable[Expr]) -> frozenset[object]:
    return frozenset[object]().union(*(term.symbols | term.variables for term in terms))

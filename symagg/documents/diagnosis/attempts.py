"""Put a relation to the prover with what is in scope, using as little of that as will do."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from itertools import product

from symagg.documents.diagnosis.findings import Ledger, Trust
from symagg.documents.discourse.tree import Role, Trait
from symagg.documents.scope.facts import Environment, Lifetime, Stated, View
from symagg.documents.scope.obligations import Obligation
from symagg.documents.scope.theories import Theories
from symagg.documents.scope.theories.probability import chance
from symagg.documents.scope.unfolding import Depth, entries
from symagg.documents.shapes import (
    has_families,
    integer_of,
    is_closed,
    is_head,
    is_unread,
    key_of,
    letter_of,
    moments_in,
    symbols_in,
    vocabulary,
)
from symagg.errors import SymaggError
from symagg.kernel.budget import MAX_WORK
from symagg.prover import Context, Verdict, decide, simplified
from symagg.prover.samples import Samples
from symagg.terms import (
    Apply,
    Big,
    Call,
    Derivative,
    Limit,
    Opaque,
    Quantified,
    Relation,
    Symbol,
    Term,
    Tuple,
    children,
    free_indices,
    free_names,
    substitute,
    walk,
)

MAX_PREMISES = 14  # The latest hypotheses that bear on a step are those that the prover gets.
MAX_SEARCHES = 4  # Under hypotheses, for one relation.
MAX_BLIND_SEARCHES = 1  # Of those, with no sample to go by.
MOST_DOUBTED = 2
SEARCH_WORK = 6_000_000  # For one attempt at more than an identity. A document has hundreds.
BLIND_WORK = 2_000_000
_RUNNING = frozenset("ijklt")

# A text often states a relation twice.
_decide = lru_cache(maxsize=2**10)(decide)
_samples = lru_cache(maxsize=2**6)(Samples)

Selection = Callable[[list[Stated]], list[Stated]]


@dataclass(frozen=True)
class Attempt:
    """A relation made ready for the prover, with what went into it and each hypothesis."""

    relation: Relation
    context: Context
    facts: tuple[Stated, ...] = ()
    conventions: tuple[str, ...] = ()
    origins: dict[Relation, tuple[Stated | str, ...]] = field(default_factory=dict, compare=False)
    conditions: tuple[Relation, ...] = ()  # The side conditions, once it is proved.

    def assuming(self, *extra: Relation) -> Attempt:
        return replace(
            self, context=replace(self.context, hypotheses=self.context.hypotheses + extra)
        )

    def decided(self, refute: bool = True) -> Verdict:
        work = MAX_WORK
        if self.context.hypotheses or self.relation.sign != "=":
            work = SEARCH_WORK if self.samples.models or refute else BLIND_WORK
        return _decide(self.relation, self.context, refute, True, work)

    @property
    def samples(self) -> Samples:
        return _samples(self.relation, self.context)

    def resting_on(self, hypotheses: Iterable[Relation]) -> Attempt:
        sources = [each for used in hypotheses for each in self.origins.get(used, ())]
        facts = (*self.facts, *(each for each in sources if isinstance(each, Stated)))
        conventions = (*self.conventions, *(each for each in sources if isinstance(each, str)))
        return replace(
            self, facts=tuple(dict.fromkeys(facts)), conventions=tuple(dict.fromkeys(conventions))
        )

    def proved_by(self, verdict: Verdict) -> Attempt:
        """The attempt with all that a proof of it used, and what it guessed to be fixed."""
        fixed = set(verdict.constant) - self.context.constant
        guess = [f"{', '.join(sorted(fixed))} taken as not random"] * bool(fixed)
        guess += [
            f"{', '.join(group)} said to be independent" for group in self.context.independent
        ]
        found = self.resting_on(verdict.used)
        return replace(
            found, conventions=(*found.conventions, *guess), conditions=verdict.conditions
        )


def nothing(premises: list[Stated]) -> list[Stated]:
    return []


def latest(premises: list[Stated]) -> list[Stated]:
    return premises[-1:]


class Prover:
    """The attempts on one obligation, at one level of trust."""

    def __init__(
        self,
        obligation: Obligation,
        ledger: Ledger,
        trust: Trust,
        environment: Environment | None = None,
        rough: bool = False,
    ) -> None:
        self.obligation, self.ledger, self.trust = obligation, ledger, trust
        self.environment = environment = environment or obligation.environment.recalling(
            obligation.cited
        )
        level = lru_cache(maxsize=None)(partial(ledger.trust, environment=environment))
        # A formula said "otherwise", or "only if", is not said under its sentence's condition.
        apart = obligation.chain.qualified or obligation.chain.role is Role.DENIED
        passing = (
            {
                f
                for f in (*environment.local, *environment.relations)
                if f.lifetime is Lifetime.SENTENCE
            }
            - environment.resumed
            if apart
            else set()
        )
        self.view = View(
            environment,
            lambda fact: (
                level(fact) <= trust and (rough or not fact.approximate) and fact not in passing
            ),
        )
        self.theories, self._level = Theories(self.view), level
        self._searches, self._blind = MAX_SEARCHES, MAX_BLIND_SEARCHES

    def has_more_than(self, trust: Trust) -> bool:
        """Whether any fact is trusted here that is not at that level."""
        facts = (*self.environment.relations, *self.environment.local)
        return any(trust < self._level(fact) <= self.trust for fact in facts)

    def proof(self, relation: Relation) -> Attempt | None:
        return self.first_proof(self._attempts(relation))

    def first_proof(self, attempts: Iterable[Attempt]) -> Attempt | None:
        """The first of these attempts that succeeds, within one allowance of searches."""
        self._searches = MAX_SEARCHES if self.trust is Trust.SURE else MAX_SEARCHES // 2
        self._blind = MAX_BLIND_SEARCHES
        tried: set[Attempt] = set()
        for attempt in map(_pruned, attempts):
            plain = Attempt(attempt.relation, attempt.context)
            worth = plain not in tried and self._is_worth_trying(attempt)
            if worth and (verdict := attempt.decided(refute=False)).status == "proved":
                return attempt.proved_by(verdict)
            tried.add(plain)
        return None

    def _is_worth_trying(self, attempt: Attempt) -> bool:
        """A search is costly, so a relation gets few, and none if it fails at a sample."""
        assumes = attempt.context.hypotheses or attempt.context.independent
        if (
            not assumes
            and attempt.relation.sign == "="
            and not any(isinstance(p, Big | Call) for p in walk(attempt.relation))
        ):
            return True
        if (assumes and (self._searches <= 0 or _is_adrift(attempt))) or attempt.samples.refute():
            return False
        blind = bool(assumes) and not attempt.samples.models
        self._searches, self._blind = self._searches - bool(assumes), self._blind - blind
        return not blind or self._blind >= 0

    def _attempts(self, relation: Relation) -> Iterator[Attempt]:
        """With no hypotheses, then with the line above and those cited, then with all."""
        depths = (Depth(), Depth(conventions=True), self.evaluating(relation))
        as_written = not varies(relation)
        if as_written:
            yield self.as_written(relation, ())
        for depth in (*self._shallow(relation), *depths):
            with suppress(SymaggError):
                yield self.unfolded(relation, depth, nothing)
        premises = [fact for fact in self.premises(relation) if not varies(fact.relation)]
        if restated := [fact for fact in premises if fact.relation == relation]:
            yield self.as_written(relation, restated[-1:])
        with suppress(SymaggError):
            yield from self._rewritten(relation, premises)
            fullest = _pruned(self.unfolded(relation, depths[2]))
            if not fullest.context.hypotheses or _is_adrift(fullest) or fullest.samples.refute():
                return
        narrow = (latest, self._nearest)
        for select in (*narrow, self.stated) if relation.sign == "=" else (self.stated, *narrow):
            if as_written:
                yield self.as_written(relation, select(premises))
            for depth in depths[1:] if select == self.stated else depths[::2]:
                with suppress(SymaggError):
                    yield self.unfolded(relation, depth, select)

    def _shallow(self, relation: Relation) -> list[Depth]:
        """The latest definition alone, which spares a tower of them from being written out."""
        heads = (part for part in walk(relation) if isinstance(part, Symbol | Apply))
        found = [f[0] for head in heads if (f := self.theories.unfolding(Depth()).fact_for(head))]
        plain = found[1:] and not varies(relation) and not any(moments_in(relation))
        return [Depth(only=max(found, key=lambda fact: fact.line))] if plain else []

    def _rewritten(self, relation: Relation, premises: list[Stated]) -> Iterator[Attempt]:
        """With the right side of an equation put in wherever its left side is written."""
        used: list[Stated] = []
        for fact in reversed(premises) if not varies(relation) else ():
            left, right = children(fact.relation)
            plain = fact.relation.sign == "=" and not isinstance(fact.relation, Quantified)
            if (
                plain
                and not is_closed(left)
                and left in walk(relation)
                and not any(moments_in(relation)) > any(moments_in(left))
            ):
                relation = relation.map(partial(substitute, replacements={left: right}))
                used.append(fact)
        if used:
            attempt = self.unfolded(relation, Depth(conventions=True), nothing)
            yield replace(attempt, facts=(*used, *attempt.facts))

    def _nearest(self, premises: list[Stated]) -> list[Stated]:
        return [fact for fact in premises if fact in self.obligation.cited or fact is premises[-1]]

    def stated(self, premises: list[Stated]) -> list[Stated]:
        """The hypotheses and the latest unproved lines. What is proved adds nothing to them."""
        doubted = [fact for fact in premises if self._level(fact) > Trust.SURE][-MOST_DOUBTED:]
        return [fact for fact in premises if not fact.steps or fact in doubted][-MAX_PREMISES:]

    def evaluating(self, relation: Relation) -> Depth:
        """Values go in, except for a symbol on both sides of an equality: it is an identity."""
        left, right = (set(symbols_in(side)) for side in children(relation))
        quantities = is_head(relation.left) and is_head(relation.right)
        shared = set() if quantities or relation.sign == "~" else left & right
        families = {s.name for s in shared if any(integer_of(index) is None for index in s.indices)}
        plain = {s for s in shared if s.name not in ("n", "M") and not self._is_vector(s)}
        averaged = (s for moment in moments_in(relation) for s in symbols_in(moment))
        random = self.environment.names(Trait.RANDOM) | set("XYZ")
        plain |= {symbol for symbol in averaged if symbol.name in random}  # A value is one draw.
        return Depth(True, True, frozenset({*plain, *families, *("nM" if families else "")}))

    def _is_vector(self, symbol: Symbol) -> bool:
        facts = self.view.bound((symbol.name, len(symbol.indices), 0))
        return symbol.name == "f" or any(isinstance(f.relation.right, Tuple) for f in facts)

    def premises(self, relation: Relation) -> list[Stated]:
        """The relations in scope that shared names link to this one."""
        # An equation in one unknown speaks only to a step that opens a chain, as its next line.
        usable = [
            f
            for f in self.view.relations
            if self.obligation.opens or not is_open_equation(f.relation)
        ]
        reached = self._subjects(relation) | free_names(relation)
        equations = {f: self._subjects(f.relation) for f in usable if f.relation.sign == "="}
        for _ in range(2):
            linked = {fact for fact, names in equations.items() if names & reached}
            reached = reached.union(*(equations[fact] for fact in linked))
        return [
            f for f in usable if f in linked or (f not in equations and self._bears_on(f, reached))
        ]

    def _bears_on(self, inequality: Stated, reached: frozenset[str]) -> bool:
        """Whether an inequality is about these names, or bounds one of them by something else."""
        names = vocabulary(inequality.relation) or inequality.names
        defined = {key[0] for key, facts in self.environment.bindings.items() if facts}
        plain = not any(map(has_families, children(inequality.relation)))
        bounds = names & reached and (plain or names - reached <= defined)
        return bool(bounds) or any(name.endswith("'") for name in names)

    def _subjects(self, relation: Relation) -> frozenset[str]:
        """A relation's names, with those that their definitions and accents bring in."""
        names = set(vocabulary(relation) or free_names(relation))
        for name in sorted(names):
            names.add(letter_of(name) if name.startswith("bar(") else name)
            for key in product([name.rstrip("'")], (0, 1), (0, 1, 2)):
                names.update(*(vocabulary(fact.relation) for fact in self.view.bound(key)))
        return frozenset(names)

    def as_written(self, relation: Relation, premises: Sequence[Stated]) -> Attempt:
        origins: dict[Relation, tuple[Stated | str, ...]] = {f.relation: (f,) for f in premises}
        return Attempt(relation, self._context(relation, tuple(origins)), origins=origins)

    def unfolded(
        self, relation: Relation, depth: Depth, select: Selection | None = None
    ) -> Attempt:
        unfolding = self.theories.unfolding(depth)
        claim = relation.map(lambda side: self._in_the_limit(unfolding(side), depth))
        origins: dict[Relation, tuple[Stated | str, ...]] = {}
        both = Relation(
            Tuple((claim.left, relation.left)), "=", Tuple((claim.right, relation.right))
        )
        assumes = select is not nothing and not is_closed(claim)
        for fact in (select or self.stated)(self.premises(both)) if assumes else ():
            inner = self.theories.unfolding(depth)
            with suppress(SymaggError):
                premise = fact.relation.map(inner)
                if isinstance(premise, Quantified):
                    premise = replace(
                        premise, restrictions=tuple(r.map(inner) for r in premise.restrictions)
                    )
                if not is_closed(premise):
                    origins[premise] = (fact, *inner.used, *inner.conventions)
        for usual, words in (
            self.theories.hypotheses(claim) if assumes and depth.conventions else ()
        ):
            inner = self.theories.unfolding(depth)
            if not is_closed(premise := usual.map(inner)):
                origins.setdefault(premise, (words, *inner.used))
        context = self._context(claim, tuple(origins))
        return Attempt(claim, context, tuple(unfolding.used), tuple(unfolding.conventions), origins)

    def _in_the_limit(self, term: Term, depth: Depth) -> Term:
        """A side under `T → ∞`, which is its limit."""
        for variable, point in self.environment.limits.items() if depth.values else ():
            if variable in free_names(term) and Symbol(variable) not in depth.withheld:
                cooling = integer_of(point) == 0 and variable == "T"
                term = Limit(term, variable, point, "+" if cooling else "")
        return term

    def _context(self, relation: Relation, hypotheses: tuple[Relation, ...]) -> Context:
        relations = (relation, *hypotheses)
        indices = frozenset[str]().union(*map(free_indices, relations))
        running = (_RUNNING | self.environment.section.indices) - set("nMNKT")
        fixed = (
            indices - (running - self.environment.names(Trait.PARTICULAR)) if indices else indices
        )
        return replace(chance(relations, self.view), hypotheses=hypotheses, fixed=fixed)

    def numbers(self, relation: Relation, depth: Depth) -> Attempt | None:
        """The relation with a number or a tuple of them for each side, if the scope gives them."""
        attempt = self.unfolded(
            relation, depth, None if any(moments_in(relation)) or self.view.relations else nothing
        )
        if not any(map(is_closed, children(attempt.relation))):
            return None
        known = tuple(
            h for h in attempt.context.hypotheses if is_closed(h.right) and any(moments_in(h))
        )
        sides = []
        for side in children(attempt.relation):
            value: Term | None = side
            if not is_closed(side) or varies(side):
                attempt = attempt.resting_on(known)
                context = replace(attempt.context, hypotheses=known)
                value = None if is_head(side) else simplified(side, context)
            if value is None or not is_closed(value):
                return None
            sides.append(Tuple(items) if (items := entries(value)) else value)
        return replace(
            attempt, relation=Relation(sides[0], relation.sign, sides[1]), context=Context()
        )


@lru_cache(maxsize=2**10)
def _quantities(relation: Relation) -> Counter[object]:
    """How often each name or opaque part stands in a relation, other than as an index."""
    names, found = vocabulary(relation), Counter[object]()
    pending: list[Term] = list(children(relation))
    while pending:
        part = pending.pop()
        if isinstance(part, Opaque):
            found[part.spelling] += 1
        elif not isinstance(part, Symbol) or part.name in names:
            found.update([key_of(part)[0].rstrip("'")] * isinstance(part, Symbol | Apply))
            pending += () if isinstance(part, Symbol) else children(part)
    return found


def _pruned(attempt: Attempt) -> Attempt:
    """Without each hypothesis that has an unknown of its own, and so says next to nothing."""
    kept = attempt.context.hypotheses
    while kept:
        uses = Counter(name for each in (attempt.relation, *kept) for name in _quantities(each))
        idle = [
            each
            for each in kept
            if (is_unread(each) or any(map(has_families, children(each))))
            and any(uses[name] == 1 == count for name, count in _quantities(each).items())
            and not isinstance(each, Quantified)
            and (is_unread(each) or not free_indices(each))
        ]
        if not idle:
            break
        kept = tuple(each for each in kept if each not in idle)
    return replace(attempt, context=replace(attempt.context, hypotheses=kept))


def _is_adrift(attempt: Attempt) -> bool:
    """Whether an equation holds, just once, a function or opaque part that no hypothesis does."""
    known = Counter(_quantities(attempt.relation))
    for each in attempt.context.hypotheses:
        known.update(_quantities(each))
    compound = (p for p in walk(attempt.relation) if isinstance(p, Opaque | Apply))
    names = (p.spelling if isinstance(p, Opaque) else p.function.name.rstrip("'") for p in compound)
    return attempt.relation.sign == "=" and any(known[name] == 1 for name in names)


def is_open_equation(relation: Relation) -> bool:
    """Whether this is an equation in one unknown number."""
    plain = relation.sign == "=" and not any(map(has_families, children(relation)))
    return plain and len(free_names(relation)) == 1


def varies(term: Term | Relation) -> bool:
    """Whether there is a derivative or limit, under which a defined name is no constant."""
    return any(isinstance(part, Derivative | Limit) for part in walk(term))

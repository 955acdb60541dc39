"""Put a relation to the prover with what is in scope, using as little of that as will do."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import filterfalse, product

from symagg.documents.diagnosis.attempts import Attempt
from symagg.documents.diagnosis.findings import Ledger, Trust
from symagg.documents.diagnosis.relevance import bearing_on, is_adrift, pruned
from symagg.documents.discourse.tree import Role, Trait
from symagg.documents.scope.facts import Lifetime, Stated, View
from symagg.documents.scope.obligations import Obligation
from symagg.documents.scope.recurrences import as_update
from symagg.documents.scope.theories import Theories
from symagg.documents.scope.theories.probability import chance
from symagg.documents.scope.unfolding import Depth, entries
from symagg.documents.shapes import (
    integer_of,
    is_closed,
    is_head,
    key_of,
    moments_in,
    symbols_in,
    varies,
)
from symagg.errors import SymaggError
from symagg.prover import Context, simplified
from symagg.terms import (
    Add,
    Apply,
    Big,
    Bound,
    Call,
    Derivative,
    Limit,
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
MAX_BLIND_SEARCHES = 2  # Of those, with no sample to go by.
MAX_WASTED = 24_000_000  # The work of the searches that fail, for one step.
BRIEF_WORK = 1_200_000
MOST_DOUBTED = 2
_RUNNING = frozenset("ijklt")
Selection = Callable[[list[Stated]], list[Stated]]


def nothing(premises: list[Stated]) -> list[Stated]:
    return []


def latest(premises: list[Stated]) -> list[Stated]:
    return premises[-1:]


@dataclass
class _Allowance:
    """A search is costly, so a relation gets few, and none if it fails at a sample."""

    searches: int
    blind: int = MAX_BLIND_SEARCHES

    def covers(self, attempt: Attempt) -> bool:
        assumes = attempt.context.hypotheses or attempt.context.independent
        hard = any(isinstance(part, Big | Call) for part in walk(attempt.relation))
        if not (assumes or hard) and attempt.relation.sign == "=":
            return True
        if (assumes and (self.searches <= 0 or is_adrift(attempt))) or attempt.samples.refute():
            return False
        blind = bool(assumes) and not (attempt.work or attempt.samples.models)
        self.searches, self.blind = self.searches - bool(assumes), self.blind - blind
        return not blind or self.blind >= 0


class Prover:
    """The attempts on one obligation, at one level of trust.

    A proof from unproved lines verifies nothing, so its searches are brief unless `thorough`.
    So are those for a formula that the text denies, which is seldom true.
    """

    def __init__(
        self,
        obligation: Obligation,
        ledger: Ledger,
        trust: Trust,
        recalled: tuple[Stated, ...] = (),
        rough: bool = False,
        thorough: bool = False,
    ) -> None:
        denied = obligation.chain.role is Role.DENIED
        self.thorough = (thorough or trust is Trust.SURE) and not denied
        self._ended: set[Attempt] = set()  # Those that failed with work to spare.
        self.obligation, self.ledger, self.trust = obligation, ledger, trust
        self.environment = environment = obligation.environment.recalling(
            obligation.cited + recalled
        )
        level = lru_cache(maxsize=None)(partial(ledger.trust, environment=environment))
        # A formula said "otherwise", or "only if", is not said under its sentence's condition.
        apart = obligation.chain.qualified or denied
        passing = {f for f in environment.facts if apart and f.lifetime is Lifetime.SENTENCE}
        passing -= environment.resumed

        def accepts(fact: Stated) -> bool:
            return level(fact) <= trust and (rough or not fact.approximate) and fact not in passing

        self.view = View(environment, accepts)
        self._lines = View(
            environment,
            lambda f: accepts(f) or (f not in passing and ledger.stands(f, environment)),
        )
        self.theories, self._level = Theories(self.view), level
        self._work = MAX_WASTED if trust is Trust.SURE else MAX_WASTED // 2
        self._sceptical = Theories(View(environment))  # Even an unproved line may hide a variable.

    def has_more_than(self, trust: Trust) -> bool:
        """Whether any fact is trusted here that is not at that level."""
        return any(trust < self._level(fact) <= self.trust for fact in self.environment.facts)

    def proof(self, relation: Relation) -> Attempt | None:
        return self.first_proof(self._attempts(relation))

    def first_proof(self, attempts: Iterable[Attempt]) -> Attempt | None:
        """The first of these attempts that succeeds, within one allowance of searches."""
        left = _Allowance(MAX_SEARCHES if self.trust is Trust.SURE else MAX_SEARCHES // 2)
        tried: set[Attempt] = set()
        for attempt in map(pruned, attempts):
            plain = Attempt(attempt.relation, attempt.context)
            cheap = attempt.relation.sign == "=" and not attempt.context.hypotheses
            fresh = plain not in tried and plain not in self._ended
            if fresh and (cheap or self._work > 0) and left.covers(attempt):
                if not self.thorough:
                    attempt = replace(attempt, work=min(attempt.allowed(), BRIEF_WORK))
                if (verdict := attempt.decided(refute=False)).status == "proved":
                    return attempt.proved_by(verdict)
                self._work -= verdict.work
                if verdict.work < attempt.allowed():
                    self._ended.add(plain)
            tried.add(plain)
        return None

    def _attempts(self, relation: Relation) -> Iterator[Attempt]:
        """With no hypotheses, then with the line above and those cited, then with all."""
        depths = (Depth(), Depth(conventions=True), self.evaluating(relation))
        as_written = self.shows_all(relation)
        if as_written:
            yield self.as_written(relation, ())
        recurs = [Depth(updates=True)] * any(map(as_update, self.view.relations))
        for depth in (*self._shallow(relation), *depths, *recurs):
            with suppress(SymaggError):
                yield self.unfolded(relation, depth, nothing)
        premises = [fact for fact in self.premises(relation) if self.shows_all(fact.relation)]
        usual = dict(self.theories.hypotheses(relation)) if as_written else {}
        if symmetric := {r: (words,) for r, words in usual.items() if r.sign == "in"}:
            yield Attempt(relation, self.context(relation, tuple(symmetric)), origins={**symmetric})
        if restated := [fact for fact in premises if fact.relation == relation]:
            yield self.as_written(relation, restated[-1:])
        sampled = True
        with suppress(SymaggError):
            yield from self._rewritten(relation, premises)
            fullest = pruned(self.unfolded(relation, depths[2]))
            if not fullest.context.hypotheses or is_adrift(fullest) or fullest.samples.refute():
                return
            sampled = bool(fullest.samples.models)
        narrow = (latest, self._nearest)
        cheap = relation.sign == "=" and sampled  # Or else there are few searches to spend.
        for select in (*narrow, self.stated) if cheap else (self.stated, *narrow):
            if as_written:
                yield self.as_written(relation, select(premises))
            for depth in depths[1:] if select == self.stated else depths[::2]:
                with suppress(SymaggError):
                    yield self.unfolded(relation, depth, select)

    def shows_all(self, relation: Relation) -> bool:
        """Whether no name hides the variable of a derivative, a limit or an integral."""
        binders = [p for p in walk(relation) if isinstance(p, Derivative | Limit | Bound)]
        for binder in binders:
            letter = getattr(binder.variable, "name", binder.variable)
            heads = (head for head in walk(binder.body) if is_head(head))
            for head in heads if any(moments_in(relation)) else filterfalse(self._is_seen, heads):
                if letter not in free_names(head) and letter in self._behind(head):
                    return False
        return True

    def moves_observations(self, attempt: Attempt, relation: Relation) -> bool:
        """Whether an observation under a derivative has been written out in its variable."""
        slopes = [part for part in walk(relation) if isinstance(part, Derivative)]
        return any(
            self._is_seen(fact.relation.left)
            and fact.relation.left in walk(slope.body)
            and slope.variable.name in fact.names
            for fact, slope in product(attempt.facts, slopes)
        )

    def _is_seen(self, head: Term) -> bool:
        """Whether a name is an observation, as y is in y = Xb + e. A likelihood holds it fixed."""
        latest = next(self._sceptical.view.bound(key_of(head)), None)
        terms = (
            latest.relation.right.terms if latest and isinstance(latest.relation.right, Add) else ()
        )
        noise = self.environment.names(Trait.RANDOM)
        return isinstance(head, Symbol) and any(key_of(term)[0] in noise for term in terms)

    def _behind(self, head: Term) -> frozenset[str]:
        """The names in what a head stands for, however it is unfolded."""
        unfolding = self._sceptical.unfolding(Depth(conventions=True))
        with suppress(SymaggError):
            return free_names(unfolding(head)).union(*(fact.names for fact in unfolding.used))
        return self.environment.seen

    def _shallow(self, relation: Relation) -> list[Depth]:
        """The latest definition alone, which spares a tower of them from being written out."""
        heads = (part for part in walk(relation) if isinstance(part, Symbol | Apply))
        found = [f[0] for head in heads if (f := self.theories.unfolding(Depth()).fact_for(head))]
        plain = found[1:] and self.shows_all(relation) and not any(moments_in(relation))
        return [Depth(only=max(found, key=lambda fact: fact.line))] if plain else []

    def _rewritten(self, relation: Relation, premises: list[Stated]) -> Iterator[Attempt]:
        """With the right side of an equation put in wherever its left side is written."""
        used: list[Stated] = []
        for fact in reversed(premises) if self.shows_all(relation) else ():
            left, right = children(fact.relation)
            plain = fact.relation.sign == "=" and not isinstance(fact.relation, Quantified)
            under_a_mean = any(moments_in(relation)) and not any(moments_in(left))
            if plain and not is_closed(left) and left in walk(relation) and not under_a_mean:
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
        return bearing_on(relation, self.view, self.obligation.opens)

    def lines(self, relation: Relation) -> list[Stated]:
        """The derived lines that bear on a relation, the cited ones last."""
        found = [f for f in bearing_on(relation, self._lines, self.obligation.opens) if f.steps]
        # An equation may rest on words, or on one outcome, and so not hold of a mean.
        sure = (f for f in found if self.view.accepts(f) or not any(moments_in(relation)))
        usable = (f for f in sure if self.shows_all(f.relation))
        return sorted(usable, key=lambda fact: fact in self.obligation.cited)

    def as_written(self, relation: Relation, premises: Sequence[Stated]) -> Attempt:
        origins: dict[Relation, tuple[Stated | str, ...]] = {f.relation: (f,) for f in premises}
        return Attempt(relation, self.context(relation, tuple(origins)), origins=origins)

    def unfolded(
        self, relation: Relation, depth: Depth, select: Selection | None = None
    ) -> Attempt:
        unfolding = self.theories.unfolding(depth)
        rounds = dict(depth.rounds)
        claim = relation.map(lambda side: self._in_the_limit(unfolding(side, rounds), depth))
        origins: dict[Relation, tuple[Stated | str, ...]] = {}
        both = Relation(
            Tuple((claim.left, relation.left)), "=", Tuple((claim.right, relation.right))
        )
        assumes = select is not nothing and not is_closed(claim)
        for fact in (select or self.stated)(self.premises(both)) if assumes else ():
            inner = self.theories.unfolding(depth)
            if rounds and as_update(fact):
                continue  # Each member is written out.
            with suppress(SymaggError):
                running = set(map(Symbol, free_indices(fact.relation) & _RUNNING))
                own = {letter: k for letter, k in rounds.items() if letter not in running}
                at_rounds = partial(inner, given=own)
                premise = fact.relation.map(at_rounds)
                if isinstance(premise, Quantified):
                    premise = replace(
                        premise, restrictions=tuple(r.map(at_rounds) for r in premise.restrictions)
                    )
                if not is_closed(premise):
                    origins[premise] = (fact, *inner.used, *inner.conventions)
        customs = self.theories.hypotheses(claim) if assumes and depth.conventions else ()
        for usual, words in customs:
            inner = self.theories.unfolding(depth)
            if not is_closed(premise := usual.map(inner)):
                origins.setdefault(premise, (words, *inner.used))
        context = self.context(claim, tuple(origins))
        return Attempt(claim, context, tuple(unfolding.used), tuple(unfolding.conventions), origins)

    def _in_the_limit(self, term: Term, depth: Depth) -> Term:
        """A side under `T → ∞`, which is its limit."""
        for variable, point in self.environment.limits.items() if depth.values else ():
            if variable in free_names(term) and Symbol(variable) not in depth.withheld:
                cooling = integer_of(point) == 0 and variable == "T"
                term = Limit(term, variable, point, "+" if cooling else "")
        return term

    def context(self, relation: Relation, hypotheses: tuple[Relation, ...]) -> Context:
        relations = (relation, *hypotheses)
        indices = frozenset[str]().union(*map(free_indices, relations))
        running = (_RUNNING | self.environment.section.indices) - set("nMNKT")
        fixed = indices - (running - self.environment.names(Trait.PARTICULAR))
        names = frozenset[str]().union(*map(free_names, relations))
        wide = frozenset(key for key in self.environment.section.matrices if key[0] in names)
        return replace(
            chance(relations, self.view), hypotheses=hypotheses, fixed=fixed, matrices=wide
        )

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

"""Try to prove a relation from what is in scope, using as little of it as will do."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from itertools import product

from symagg.documents.meaning.chance import random_names
from symagg.documents.meaning.conventions import Conventions
from symagg.documents.meaning.facts import Fact
from symagg.documents.meaning.setting import Setting
from symagg.documents.meaning.shapes import (
    has_families,
    integer_of,
    is_closed,
    is_head,
    moments_in,
    symbols_in,
    vocabulary,
)
from symagg.documents.meaning.unfolding import Reach, Unfolding, entries
from symagg.errors import SymaggError
from symagg.prover import Context, Verdict, decide, simplified
from symagg.prover.samples import Samples
from symagg.terms import (
    Big,
    Call,
    Constant,
    Derivative,
    Limit,
    Moment,
    Relation,
    Symbol,
    Term,
    Tuple,
    children,
    free_indices,
    free_names,
    rebuild,
    substitute,
    walk,
)

# The latest hypotheses that bear on a step are the ones that the prover gets.
MAX_PREMISES = 14
MAX_SEARCHES = 6
MAX_BLIND_SEARCHES = 2
_MOST_DOUBTED = 2
_RUNNING_INDICES = frozenset("ijklt")
UNPROVED = frozenset({"conditional", "unchecked"})


# A text often states a relation twice.
_decide = lru_cache(maxsize=512)(decide)

Selection = Callable[[list[Fact]], list[Fact]]


def _none(premises: list[Fact]) -> list[Fact]:
    return []


def _latest(premises: list[Fact]) -> list[Fact]:
    return premises[-1:]


def _stated(premises: list[Fact]) -> list[Fact]:
    """The hypotheses without their consequences, which add nothing to what is true."""
    recent = [fact for fact in premises if fact.doubt][-_MOST_DOUBTED:]
    stated = [f for f in premises if f.kind == "hypothesis" and (not f.doubt or f in recent)]
    return stated[-MAX_PREMISES:]


def _bears_on(inequality: Fact, reached: frozenset[str]) -> bool:
    """Whether an inequality is about these names, or bounds one of them by something else."""
    names = vocabulary(inequality.relation) or inequality.names
    plain = not any(map(has_families, children(inequality.relation)))
    derived = any(name.endswith("'") for name in names)
    return names <= reached or derived or (plain and bool(names & reached))


def _is_idle(premise: Relation, fact: Fact) -> bool:
    """Whether a stated moment has been put in for itself."""
    return (
        isinstance(fact.relation.left, Moment)
        and not any(moments_in(premise))
        and (_decide(premise, Context(), False).status == "proved")
    )


def _is_costly(attempt: Attempt) -> bool:
    """Whether a search for a proof would cost more than a look at a sample."""
    sums = any(isinstance(part, Big | Call | Constant) for part in walk(attempt.relation))
    return bool(attempt.context.hypotheses) or sums or attempt.relation.sign != "="


@dataclass(frozen=True)
class Attempt:
    """A relation made ready for the prover, with what went into it."""

    relation: Relation
    context: Context
    facts: tuple[Fact, ...] = ()
    conventions: tuple[str, ...] = ()
    origins: dict[Relation, tuple[Fact | str, ...]] = field(default_factory=dict, compare=False)

    def assuming(self, *extra: Relation) -> Attempt:
        context = replace(self.context, hypotheses=self.context.hypotheses + extra)
        return replace(self, context=context)

    def proof(self, verdict: Verdict) -> Proof:
        """What a verdict of "proved" rests on, in the document's terms."""
        sources = [each for used in verdict.used for each in self.origins.get(used, ())]
        facts = (*self.facts, *(each for each in sources if isinstance(each, Fact)))
        conventions = (*self.conventions, *(each for each in sources if isinstance(each, str)))
        return Proof(
            tuple(dict.fromkeys(facts)), tuple(dict.fromkeys(conventions)), verdict.conditions
        )

    def decided(self, refute: bool = True) -> Verdict:
        return _decide(self.relation, self.context, refute)


@dataclass(frozen=True)
class Proof:
    facts: tuple[Fact, ...]
    conventions: tuple[str, ...]
    conditions: tuple[Relation, ...]


class Trial:
    """The attempts on one step. `cited` holds the facts that its sentence or row refers to.

    An equation in one unknown speaks only to a step that `opens` a chain, as its next line.
    """

    def __init__(self, setting: Setting, cited: Sequence[Fact] = (), opens: bool = True) -> None:
        self.setting, self.cited, self.opens = setting, tuple(cited), opens
        self.conventions = Conventions(setting)
        self.excluded: Relation | None = None
        self._searches = MAX_SEARCHES
        self._blind_searches = MAX_BLIND_SEARCHES
        self._samples: dict[tuple[Relation, Context], Samples] = {}
        self._failed: set[tuple[Relation, Context]] = set()

    def unfolding(self, reach: Reach) -> Unfolding:
        bindings = tuple(fact for fact in self.cited if fact.kind in ("definition", "value"))
        reach = replace(reach, extra=bindings + reach.extra)
        return Unfolding(
            self.setting.scope,
            replace(reach, rounded=frozenset(self.setting.rounded)),
            self.conventions,
        )

    def proof(self, relation: Relation, doubts: frozenset[str] = frozenset()) -> Proof | None:
        found = self.first_proof(self._attempts(relation, doubts))
        return found and found[1]

    def proof_of(self, attempt: Attempt) -> Proof | None:
        key = (attempt.relation, attempt.context)
        if key in self._failed:
            return None
        verdict = attempt.decided(refute=False) if self._is_worth_trying(attempt) else None
        if verdict is None or verdict.status != "proved":
            self._failed.add(key)
            return None
        return attempt.proof(verdict)

    def _is_worth_trying(self, attempt: Attempt) -> bool:
        """A search under hypotheses is costly, so a step gets few, and fewer with no sample."""
        if not _is_costly(attempt):
            return True
        if self._searches <= 0 and attempt.context.hypotheses:
            return False
        samples = self.samples(attempt)
        if samples.refute():
            return False
        if not attempt.context.hypotheses and not attempt.context.independent:
            return True
        self._searches -= 1
        self._blind_searches -= not samples.models
        return bool(samples.models) or self._blind_searches >= 0

    def samples(self, attempt: Attempt) -> Samples:
        key = (attempt.relation, attempt.context)
        if key not in self._samples:
            self._samples[key] = Samples(*key)
        return self._samples[key]

    def first_proof(self, attempts: Iterable[Attempt]) -> tuple[Attempt, Proof] | None:
        """The first of these attempts that succeeds, within one allowance of searches."""
        self._searches = MAX_SEARCHES
        return next(((each, proof) for each in attempts if (proof := self.proof_of(each))), None)

    def _attempts(self, relation: Relation, doubts: frozenset[str]) -> Iterator[Attempt]:
        """With no hypotheses, then with the line above and those cited, then with all."""
        usual = (Reach(), Reach(conventions=True), self.evaluating(relation))
        if not varies(relation):
            yield self.as_written(relation, ())
        for reach in usual:
            with suppress(SymaggError):
                yield self.unfolded(relation, replace(reach, doubts=doubts), _none)
        premises = [f for f in self.premises(relation, doubts) if not varies(f.relation)]
        restated = [fact for fact in premises if fact.relation == relation]
        if restated:
            yield self.as_written(relation, restated[-1:])
        with suppress(SymaggError):
            yield from self._rewritten(relation, premises, replace(usual[1], doubts=doubts))
            fullest = self.unfolded(relation, replace(usual[2], doubts=doubts))
            if not fullest.context.hypotheses or self.samples(fullest).refute():
                return
        narrow = (_latest, self._nearest)
        for select in (*narrow, _stated) if relation.sign == "=" else (_stated, *narrow):
            if not varies(relation):
                yield self.as_written(relation, select(premises))
            for reach in usual[1:] if select is _stated else usual[::2]:
                with suppress(SymaggError):
                    yield self.unfolded(relation, replace(reach, doubts=doubts), select)

    def _rewritten(
        self, relation: Relation, premises: list[Fact], reach: Reach
    ) -> Iterator[Attempt]:
        """With the right side of an equation put in wherever its left side is written."""
        used: list[Fact] = []
        for fact in reversed(premises):
            left, right = fact.relation.left, fact.relation.right
            plain = fact.relation.sign == "=" and not is_closed(left) and not varies(relation)
            if plain and left in walk(relation):
                relation = relation.map(partial(substitute, replacements={left: right}))
                used.append(fact)
        if used:
            attempt = self.unfolded(relation, reach, _none)
            yield replace(attempt, facts=(*used, *attempt.facts))

    def _nearest(self, premises: list[Fact]) -> list[Fact]:
        return [fact for fact in premises if fact in self.cited or fact is premises[-1]]

    def evaluating(self, relation: Relation) -> Reach:
        """Values go in, except for a symbol on both sides of an equality: it is an identity."""
        left, right = (set(symbols_in(side)) for side in (relation.left, relation.right))
        quantities = is_head(relation.left) and is_head(relation.right)
        shared = set() if quantities or relation.sign == "~" else left & right
        families = {s.name for s in shared if any(integer_of(index) is None for index in s.indices)}
        plain = {s for s in shared if s.name not in ("n", "M") and not self._is_vector(s)}
        sizes = {"n", "M"} if families else set()
        return Reach(True, True, frozenset({*plain, *families, *sizes}))

    def _is_vector(self, symbol: Symbol) -> bool:
        facts = self.setting.scope.bound((symbol.name, len(symbol.indices), 0))
        return symbol.name == "f" or any(isinstance(f.relation.right, Tuple) for f in facts)

    def premises(self, relation: Relation, doubts: frozenset[str]) -> list[Fact]:
        """The hypotheses in scope that shared names link to a relation."""
        usable = [
            fact
            for fact in dict.fromkeys((*self.setting.scope.hypotheses, *self.cited))
            if fact.kind in ("hypothesis", "consequence")
            and (not fact.doubt or fact.doubt in doubts)
            and (self.opens or not fact.is_open_equation)
            and (fact.kind == "consequence" or fact.relation != self.excluded)
        ]
        reached = self._subjects(relation) | free_names(relation)
        equations = {f: self._subjects(f.relation) for f in usable if f.relation.sign == "="}
        for _ in range(2):
            linked = {fact for fact, names in equations.items() if names & reached}
            reached = reached.union(*(equations[fact] for fact in linked))
        return [
            fact
            for fact in usable
            if fact in linked or (fact not in equations and _bears_on(fact, reached))
        ]

    def _subjects(self, relation: Relation) -> frozenset[str]:
        """A relation's names, with those that their definitions and accents bring in."""
        names = set(vocabulary(relation) or free_names(relation))
        for name in sorted(names):
            names.add(name.removeprefix("bar(").removesuffix(")"))
            plain = name.rstrip("'")
            for key in product([plain], (0, 1), (0, 1, 2)):
                names.update(*(vocabulary(f.relation) for f in self.setting.scope.bound(key)))
        return frozenset(names)

    def as_written(self, relation: Relation, premises: Sequence[Fact]) -> Attempt:
        origins: dict[Relation, tuple[Fact | str, ...]] = {f.relation: (f,) for f in premises}
        return Attempt(relation, self._context(relation, tuple(origins)), origins=origins)

    def unfolded(self, relation: Relation, reach: Reach, select: Selection = _stated) -> Attempt:
        unfolding = self.unfolding(reach)
        claim = relation.map(lambda side: self._in_the_limit(unfolding(side), reach))
        origins: dict[Relation, tuple[Fact | str, ...]] = {}
        both = Relation(
            Tuple((claim.left, relation.left)), "=", Tuple((claim.right, relation.right))
        )
        for fact in [] if is_closed(claim) else select(self.premises(both, reach.doubts)):
            inner = self.unfolding(reach)
            with suppress(SymaggError):
                premise = fact.relation.map(inner)
                if _is_idle(premise, fact):
                    if not any(moments_in(claim)):
                        continue
                    premise = replace(premise, left=rebuild(fact.relation.left, inner))
                if not is_closed(premise):
                    origins[premise] = (fact, *inner.used, *inner.conventions)
        if reach.conventions and not is_closed(claim) and select is not _none:
            for usual, words in self.conventions.hypotheses(claim):
                if not is_closed(premise := usual.map(self.unfolding(reach))):
                    origins.setdefault(premise, (words,))
        context = self._context(claim, tuple(origins))
        return Attempt(claim, context, tuple(unfolding.used), tuple(unfolding.conventions), origins)

    def _in_the_limit(self, term: Term, reach: Reach) -> Term:
        """A side under `T → ∞`, which is its limit."""
        for variable, point in self.setting.scope.limits.items():
            if (
                variable in free_names(term)
                and reach.values
                and Symbol(variable) not in reach.withheld
            ):
                cooling = integer_of(point) == 0 and variable == "T"
                term = Limit(term, variable, point, "+" if cooling else "")
        return term

    def _context(self, relation: Relation, hypotheses: tuple[Relation, ...]) -> Context:
        relations = (relation, *hypotheses)
        random = random_names(relations, self.setting)
        indices = frozenset[str]().union(*map(free_indices, relations))
        running = (_RUNNING_INDICES | self.setting.lexicon.document.indices) - set("nMNKT")
        groups = (
            tuple(name for name in group if name in random)
            for group in self.setting.described.independent
        )
        return Context(
            hypotheses, random, frozenset(), tuple(filter(None, groups)), indices - running
        )

    def value(self, term: Term, attempt: Attempt) -> Term | None:
        """The number, or tuple of numbers, that an unfolded side comes to."""
        if is_closed(term) and not varies(term):
            return Tuple(items) if (items := entries(term)) else term
        if is_head(term):
            return None
        known = (h for h in attempt.context.hypotheses if is_closed(h.right) and any(moments_in(h)))
        worked = simplified(term, replace(attempt.context, hypotheses=tuple(known)))
        return worked if worked is not None and is_closed(worked) else None


def varies(term: Term | Relation) -> bool:
    """Whether there is a derivative or limit, under which a defined name is no constant."""
    return any(isinstance(part, Derivative | Limit) for part in walk(term))

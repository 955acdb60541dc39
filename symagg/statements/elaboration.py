"""A claim and its context as explicit statements.

Doubt cuts both ways. A proof gets only what the formulas surely say. A counterexample must also
meet whatever else they may mean, and is barred where that cannot be stated.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

from symagg import terms as written
from symagg.errors import UndecidedError
from symagg.kernel.limits import infinite
from symagg.kernel.names import named
from symagg.kernel.operators import is_whole
from symagg.kernel.propositions import ANY, NIL, POSITIVE, Comparison, Fact, membership, sign_of
from symagg.kernel.statement import Statement, check_fact
from symagg.kernel.terms import Expr, Operation, Range, Variable
from symagg.statements.chance import random_names
from symagg.statements.context import Context
from symagg.statements.definitions import definitions_among, entries_given
from symagg.statements.display import Display
from symagg.statements.families import Extent, Families, plus
from symagg.statements.lemmas import lemma
from symagg.statements.occurrences import free_uses, parts_of, shifted, sizes_in, uses
from symagg.statements.quantifiers import Scoped, quantified
from symagg.statements.reading import Hypothesis, Quantifier, Reading
from symagg.statements.sorts import Sorts, expanded, sets_in, shapes_in, sides_of_limits, spaces_in
from symagg.statements.ties import refuse_ties
from symagg.statements.translation import Bindings, Translator, Vocabulary
from symagg.statements.unsaid import with_ranges
from symagg.terms import Relation, Symbol, free_indices, free_names, free_variables
from symagg.terms.printing import text

Sources = frozenset[Relation]
WIDER = 2  # How much further a counterexample must meet a recurrence.


@dataclass(frozen=True)
class Elaboration:
    """One statement for each entry of the claim, and the way back to what was written.

    `sources` holds, for each hypothesis of the statements, the relations from which it came. Those
    in `assumed` were not written: they say that an index is in the range of its family.
    """

    statements: tuple[Statement, ...]
    sources: tuple[Sources, ...]
    stated: tuple[Relation, ...]
    definitions: Sources  # Those that the claim itself took.
    assumed: tuple[Relation, ...]
    values: tuple[tuple[written.Term, Expr], ...]  # Each defined symbol, with what it stands for.
    reading: Reading
    display: Display


def elaborate(claim: Relation, context: Context) -> Elaboration:
    if claim.sign == "~":
        raise UndecidedError("an approximation is not an exact claim")
    return _Elaborator(claim, context).elaboration()


class _Elaborator:
    def __init__(self, claim: Relation, context: Context) -> None:
        self.context = context
        origins = {
            part: each
            for each in context.hypotheses
            if each.sign != "~"
            for whole in expanded(each)
            for part in (whole, *entries_given(whole))
        }
        relations, self.made = with_ranges([claim, *origins])
        self.claim, *hypotheses = self.relations = relations
        self.origins = dict(zip(hypotheses, origins.values(), strict=True))
        self.scoped = quantified(self.claim, hypotheses, context.fixed)
        self.families = Families(self.claim, self.scoped)
        self._settle_names()
        self.facts: dict[Fact, Sources] = {}
        self.doubts: list[Fact] = []
        self.barred = ""
        self.members: list[Quantifier] = []
        self.assumed: dict[Relation, None] = {}
        self.inside: set[written.Term] = set()

    def _settle_names(self) -> None:
        relations, context = self.relations, self.context
        spaces = spaces_in(context.hypotheses)
        sizes = set().union(*map(sizes_in, relations))
        sizes.update(*(free_variables(size) for s, _ in spaces.values() for size in s.dimensions))
        self.counts = frozenset(sizes - {n for each in relations[1:] for n in _may_be_zero(each)})
        integers = sizes.union(context.integers, *map(free_indices, relations))
        whole = integers.union(name for name, (s, _) in spaces.items() if s.kind != "reals")
        derivatives = (part for each in relations for part in parts_of(each, written.Derivative))
        kept = {part.variable.name for part in derivatives if part.variable.indices}
        kept.update(*context.independent)
        for each in self.scoped:
            for head, body in (
                written.children(each.relation),
                written.children(each.relation)[::-1],
            ):
                if isinstance(head, Symbol) and head.name in whole and not _is_whole(body, whole):
                    kept.add(head.name)
        self.definitions = definitions_among(self.scoped, kept)
        defining = [Relation(d.head, "=", d.body) for d in self.definitions.values()]
        sources = {each.source for each in self.definitions.values()}
        others = [each for each in relations[1:] if each not in sources]
        running = {letter for each in self.scoped for letter in each.running}
        never = sizes | {name for name in integers & running if not named(name).marks}
        self.random, self.constant = random_names(
            [self.claim, *others, *defining], defining, context, never
        )
        sets = sets_in([*relations, *(r for each in self.scoped for r in each.restrictions)])
        self.sorts = Sorts(
            shapes_in(relations), spaces, sets, self.counts, frozenset(integers), self.random
        )
        sides = sides_of_limits(relations)
        self.translator = Translator(
            Vocabulary(self.sorts.sort, self.sorts.is_opaque, self.definitions, sides)
        )

    def elaboration(self) -> Elaboration:
        translator = self.translator
        claims = translator.comparisons(self.claim)
        taken = self._origins(translator.used)
        for claim in claims:
            check_fact(Fact(claim), ())
        variations = list(translator.variations)
        for extent in list(self.families.extents):
            self._place_points(extent)
        hypotheses = tuple(self._hypothesis(each) for each in self.scoped if each.holds)
        for name in sorted(self.made & self.sorts.sets):
            self.facts[Fact(Comparison(Operation("size", translator.set(name)), POSITIVE))] = (
                frozenset()
            )
        refuse_ties(variations, list(self.facts), translator)
        self._doubt_functions()
        symbols = list(translator.declared.values())
        groups = tuple(_group(symbols, group) for group in self.context.independent)
        first = Statement(
            claims[0], tuple(self.facts), tuple(self.doubts), self.barred, groups, lemma
        )
        opaque = [
            symbol for symbol in symbols if symbol.opaque and symbol in first.claim.gap.symbols
        ]
        fixed = {
            s for each in variations for s in each.symbols if not s.arguments and not s.depends
        }
        reading = Reading(
            hypotheses,
            tuple(sorted(self.counts - self.made)),
            tuple(self.members),
            tuple(sorted(self.random)),
            tuple(sorted(self.constant)),
            tuple((str(symbol.name), str(name)) for symbol in symbols for name in symbol.depends),
            tuple(sorted({str(symbol.name) for symbol in fixed} - self.made - self.counts)),
            tuple(dict.fromkeys(str(symbol.name) for symbol in opaque if not symbol.depends)),
        )
        return Elaboration(
            (first, *(replace(first, claim=claim) for claim in claims[1:])),
            tuple(self.facts.values()),
            tuple(dict.fromkeys(self.context.hypotheses)),
            taken,
            tuple(self.assumed),
            tuple(self._values()),
            reading,
            Display(translator.letters, self.made),
        )

    def _origins(self, relations: Sequence[Relation] | set[Relation]) -> Sources:
        return frozenset(self.origins.get(each, each) for each in relations)

    def _values(self) -> Iterator[tuple[written.Term, Expr]]:
        for definition in self.definitions.values():
            try:
                if not definition.parameters:
                    yield definition.head, self.translator.scalar(definition.head)
            except UndecidedError:
                continue

    def _place_points(self, extent: Extent) -> None:
        """Take a particular index to be in the one range over which its family is summed.

        Otherwise the member that it names would not exist. Where there are several ranges, only a
        counterexample must put it in them.
        """
        only = extent.intervals[0] if len(extent.spans) == 1 and extent.intervals else None
        for point in extent.points:
            letter, offset = shifted(point)
            if (letter and offset) or offset is None or letter in self.counts:
                continue
            spans = list(extent.spans) or [(written.ONE, point, None)] * bool(
                letter in self.sorts.integers
            )
            ordered = [
                h.relation for h in self.scoped if not uses(h.relation) and h.relation.sign != "!="
            ]
            spoken = only and any(_relates(each, point, only[1]) for each in ordered)
            if only and isinstance(only[1], Symbol) and not spoken and (letter or offset > 1):
                self.inside.add(point)
                self.members += [self._quantifier(letter, *only, None)] if letter else []
                for relation in (Relation(only[0], "<=", point), Relation(point, "<=", only[1])):
                    shown = (
                        not free_names(relation) & self.made and not letter and free_names(relation)
                    )
                    self.assumed |= {relation: None} if shown else {}
                    self._add(Scoped(relation), frozenset({relation} if shown else ()))
            elif not spoken and (letter or extent.sets):
                self._doubt(self._within, point, spans)
        for over in extent.sets if extent.intervals else ():
            variable = Variable(0, Range(within=self.translator.set(over)))
            spans = [(*interval, None) for interval in extent.intervals]
            self._doubt(self._within, variable, spans)

    def _within(self, point: written.Term | Variable, spans: list) -> list[Fact]:
        member = point if isinstance(point, Variable) else self.translator.scalar(point)
        variables = (point,) if isinstance(point, Variable) else ()
        ranges = (self.translator.span(span) for span in spans)
        return [Fact(each, variables) for span in ranges for each in membership(member, span)]

    def _doubt(self, facts: Callable[..., list[Fact]], *arguments: object) -> None:
        try:
            found = facts(*arguments)
            for fact in found:
                check_fact(fact, ())
            self.doubts += found
        except UndecidedError as error:
            self.barred = str(error)

    def _hypothesis(self, scoped: Scoped) -> Hypothesis:
        relation = scoped.relation
        sources = self._origins([relation, *(r for r in scoped.restrictions if r in self.origins)])
        self._add(scoped, sources)
        unguarded = set(scoped.running) & free_variables(self.claim) and not isinstance(
            relation, written.Quantified
        )
        running = (*scoped.running, *scoped.doubtful)
        shifts = any(use.offset for letter in running for use in free_uses(relation, letter))
        if scoped.doubtful or shifts or (unguarded and scoped.restrictions):
            strong = Scoped(relation, running, () if unguarded else scoped.restrictions)
            self._doubt(self._facts, strong, WIDER if shifts else 0)
        extents = (extent for letter in running for extent in self.families.of(relation, letter))
        if not self._definition(scoped) and any(extent.irregular for extent in extents):
            self.barred = f"it is not clear at which indices {text(relation)} holds"
        quantifiers = (
            self._quantifier(letter, *next(iter(self._spans(scoped, letter, 0)), (None,) * 3))
            for letter in scoped.running
        )
        return Hypothesis(self.origins[relation], tuple(quantifiers), scoped.restrictions)

    def _quantifier(
        self, letter: str, lower: written.Term | None, upper: written.Term | None, over: str | None
    ) -> Quantifier:
        ends = [end for end in (lower, upper) if end]
        unsaid = over in self.made or any(free_names(end) & self.made for end in ends)
        summed = any(
            extent.spans for each in self.relations for extent in self.families.of(each, letter)
        )
        return (
            Quantifier(letter, lower, upper, over) if summed and not unsaid else Quantifier(letter)
        )

    def _definition(self, scoped: Scoped) -> written.Term | None:
        heads = (d.head for d in self.definitions.values() if d.source == scoped.relation)
        return next(heads, None)

    def _add(self, scoped: Scoped, sources: Sources) -> None:
        """A hypothesis that cannot be stated is left out of proofs, and bars counterexamples."""
        self.translator.used = set()
        try:
            facts = self._facts(scoped, 0)
            for fact in facts:
                check_fact(fact, ())
        except UndecidedError as error:
            self.barred = f"{text(scoped.relation)} could not be used: {error}"
            return
        for fact in facts:
            self.facts.setdefault(fact, sources | self._origins(self.translator.used))

    def _facts(self, scoped: Scoped, wider: int) -> list[Fact]:
        head = self._definition(scoped)
        if isinstance(head, written.Apply):
            return []
        found = []
        options = [self._spans(scoped, letter, wider) for letter in scoped.running]
        for spans in product(*options):
            at, variables = Bindings(), []
            for letter, span in zip(scoped.running, spans, strict=True):
                variable, at = self.translator.variable(letter, self.translator.span(span, at), at)
                variables.append(variable)
            guards = [g for each in scoped.restrictions for g in self._guards(each, at)]
            stated = self._has_value(head, at) if head else self._stated(scoped.relation, at)
            found += [Fact(each, tuple(variables), tuple(guards)) for each in stated]
        return found

    def _guards(self, restriction: Relation, at: Bindings) -> list[Comparison]:
        space = restriction.right
        if isinstance(space, written.Space) and space.kind in ("integers", "reals"):
            member = self.translator.scalar(restriction.left, at)
            return [Comparison(Operation("floor", member), NIL, member)] * (space.kind != "reals")
        return self.translator.comparisons(restriction, at)

    def _has_value(self, head: written.Term, at: Bindings) -> list[Comparison]:
        """All that a definition says once it is put in: its body has a value, of the right sort."""
        entries = self.translator.comparisons(Relation(head, "=", head), at)
        found = [Comparison(each.left, ANY) for each in entries]
        if isinstance(head, Symbol) and head.name in self.counts:
            found += [Comparison(each.left, POSITIVE) for each in found]
        return [each for each in found if each.signs != ANY or each.left.parts]

    def _stated(self, relation: Relation, at: Bindings) -> Iterator[Comparison]:
        for each in self.translator.comparisons(relation, at):
            left, right = map(infinite, each.sides)
            if bool(left) == bool(right) or not sign_of(left - right) <= each.signs:
                yield each  # Otherwise it is x < oo, which says nothing of a real.

    def _spans(self, scoped: Scoped, letter: str, wider: int) -> list[tuple]:
        """The ranges of a letter: as stated, or else wherever its families are used."""
        own = free_uses(scoped.relation, letter)
        lower, upper, over = self._stated_ends(scoped, letter)
        if over or (lower and upper):
            return [(lower, upper, over)]
        subscript = any(use.subscript for use in own)
        offsets = [use.offset for use in own if use.offset is not None] or [0]
        found: list[tuple] = []
        for extent in self.families.of(scoped.relation, letter):
            found += [(None, None, name) for name in extent.sets]
            if (subscript or extent.lows) and (hull := extent.hull(self.counts, self.inside)):
                low = plus(hull[0], -(max(offsets) if wider else min(offsets)))
                found.append((lower or low, upper or plus(hull[1], wider - max(offsets)), None))
        if not subscript and isinstance(scoped.relation, written.Quantified):
            found.append((None, None, None))
        return list(dict.fromkeys(found))

    def _stated_ends(self, scoped: Scoped, letter: str) -> tuple:
        ends: dict[str, object] = {}
        counts = any(use.subscript for use in free_uses(scoped.relation, letter))
        for each in scoped.restrictions:
            sign, (own, end) = str(each.sign), written.children(each)
            if end == Symbol(letter):
                sign, own, end = sign.translate(str.maketrans("<>", "><")), end, own
            if own != Symbol(letter) or not free_variables(end).isdisjoint(scoped.running):
                continue
            if isinstance(end, written.Space):
                counts |= end.kind in ("integers", "naturals")
                ends["over"] = end.name or None
            elif sign[0] in "<>" and is_whole(self.translator.scalar(end)):
                ends[sign[0]] = plus(end, 0 if "=" in sign else 1 if sign == ">" else -1)
        if ends.get("over") or not counts:
            return None, None, ends.get("over")
        return ends.get(">"), ends.get("<"), None

    def _doubt_functions(self) -> None:
        """f(x) >= 0 is about one point for a proof, but may be meant of all, and so of f' too."""
        primed = {str(symbol.name) for symbol in self.translator.derivatives.primed}
        for each in self.scoped:
            for call in (
                parts_of(each.relation, written.Apply) if not self._definition(each) else ()
            ):
                points = [
                    part for part in call.arguments if isinstance(part, Symbol) and not part.indices
                ]
                name = call.function.name
                bound = {big.index for big in parts_of(each.relation, written.Big)}
                loose = {point.name for point in points} - bound - set(each.running)
                calls = {
                    c
                    for r in self.relations
                    for c in parts_of(r, written.Apply)
                    if c.function.name == name
                }
                if (points and name in primed) or (loose and calls - {call}):
                    self.barred = f"{text(each.relation)} may be meant at every point"


def _group(symbols: Sequence, names: Sequence[str]) -> frozenset:
    """The symbols of an independent group. A name with several shapes may be one thing or many."""
    found = [symbol for symbol in symbols if str(symbol.name) in names]
    return frozenset(s for s in found if sum(other.name == s.name for other in found) == 1)


def _may_be_zero(relation: Relation) -> frozenset[str]:
    """The n of n >= 0, which would be an odd thing to say of a number from 1 up."""
    sides = written.children(relation)
    names = (
        free_variables(relation) if written.ZERO in sides and "=" in relation.sign else frozenset()
    )
    lone = any(isinstance(side, Symbol) for side in sides) and relation.sign != "!="
    natural = isinstance(sides[1], written.Space) and sides[1].kind in ("integers", "naturals")
    return free_variables(relation) if natural else names if lone else frozenset()


def _relates(relation: Relation, point: written.Term, size: written.Term) -> bool:
    """Whether a hypothesis already says where a point stands against a size, or fixes either."""
    names, own = free_names(relation), free_names(point)
    fixes = relation.sign == "=" and bool(names & (own or free_names(size)))
    return fixes or (
        own <= names and bool(names & free_names(size)) and (bool(own) or relation.sign[0] == "<")
    )


def _is_whole(term: written.Term, integers: set[str]) -> bool:
    if isinstance(term, written.Add | written.Mul | written.Neg):
        return all(_is_whole(part, integers) for part in written.children(term))
    if isinstance(term, written.Number):
        return term.value.denominator == 1
    return isinstance(term, Symbol) and term.name in integers

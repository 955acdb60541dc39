"""The indices at which each family is used. A hypothesis with no stated range holds at those."""

from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import product

from symagg.statements.occurrences import Place, Use, free_uses, over_the_family, shifted, uses
from symagg.statements.quantifiers import Scoped
from symagg.statements.unsaid import Span, span_of
from symagg.terms import (
    INFINITY,
    Add,
    Call,
    Relation,
    Symbol,
    Term,
    as_term,
    free_indices,
    free_variables,
)

End = tuple[Term | None, int]  # A term, or nothing, plus a whole number.


@dataclass
class Extent:
    """How the subscripts that are linked by a letter are used."""

    spans: dict[Span, None] = field(default_factory=dict)  # Of the sums over them.
    lows: list[End] = field(default_factory=list)
    highs: list[End] = field(default_factory=list)
    points: dict[Term, None] = field(default_factory=dict)  # Particular indices and numbers.
    irregular: bool = False  # Whether some index is of another form, such as 2k.
    is_time: bool = False  # Whether a sum over it is in t, which may well start from 0.

    @property
    def sets(self) -> list[str]:
        return [over for _, _, over in self.spans if over]

    @property
    def intervals(self) -> list[tuple[Term, Term]]:
        return [(lower, upper) for lower, upper, _ in self.spans if lower and upper]

    @property
    def outliers(self) -> list[Term]:
        """The 0 of an intercept b_0 beside sums from 1. What holds of the rest may not of it."""
        if (
            self.is_time
            or not self.lows
            or any(base is None and offset < 1 for base, offset in self.lows)
        ):
            return []
        return [point for point in self.points if (end := _end(point))[0] is None and end[1] < 1]

    def hull(self, counts: Collection[str], left_out: Collection[Term]) -> tuple[Term, Term] | None:
        """A range that covers every use, but for some points."""
        points = [_end(point) for point in self.points if point not in left_out]
        if (self.sets and not self.lows) or (self.lows and not (self.highs or points)):
            return None
        start = [] if self.lows else [(None, 1)]
        lows, highs = [*self.lows, *points, *start], [*self.highs, *points, *start]
        return _extreme("min", lows, counts), _extreme("max", highs, counts)


def _end(term: Term, more: int = 0) -> End:
    letter, offset = shifted(term)
    return (term, more) if offset is None else (Symbol(letter) if letter else None, offset + more)


def plus(term: Term | None, offset: int) -> Term:
    base, offset = (None, offset) if term is None else _end(term, offset)
    if base is None or not offset:
        return base or as_term(offset)
    return Add((base, as_term(offset) if offset > 0 else -as_term(-offset)))


def _extreme(name: str, ends: list[End], counts: Collection[str]) -> Term:
    best: dict[Term | None, int] = {}
    for base, offset in ends:
        best[base] = (min if name == "min" else max)(offset, best.get(base, offset))
    for base, offset in list(best.items()):
        # A count is at least 1.
        counted = isinstance(base, Symbol) and base.name in counts
        if counted and None in best and best[None] <= offset + 1:
            del best[base if name == "min" else None]
    terms = [INFINITY] if INFINITY in best else [plus(*end) for end in best.items()]
    return Call(name, tuple(terms)) if terms[1:] else terms[0]


class Families:
    def __init__(self, claim: Relation, hypotheses: Sequence[Scoped]) -> None:
        self._parents: dict[Hashable, Hashable] = {}
        self._extents: dict[Hashable, Extent] = {}
        everything = [Scoped(claim), *hypotheses]
        for each in everything:
            for use in uses(each.relation):
                if use.letter in use.around:
                    self._join(use.place, use.around[use.letter])
                elif use.letter in (*each.running, *each.doubtful):
                    self._join(use.place, (each.relation, use.letter))
        for each in everything:
            for use in uses(each.relation):
                self._record(use, each.running)
        sums = [
            use for each in everything for use in uses(each.relation) if use.letter in use.around
        ]
        for each in hypotheses:
            for letter in each.running:
                self._reach(free_uses(each.relation, letter), sums)
        bare = [extent for extent in self.extents if not extent.spans]
        for big in filter(None, (over_the_family(each.relation) for each in hypotheses)):
            for use in free_uses(big.body, big.index):
                if use.offset == 0 and any(self.at(use.place) is extent for extent in bare):
                    self.at(use.place).spans[span_of(big)] = None
        places = {use.place for each in everything for use in uses(each.relation)}
        self.with_outliers = {place[0] for place in places if self.at(place).outliers}

    def _reach(self, own: Sequence[Use], sums: Sequence[Use]) -> None:
        """a_t <= b_t - b_{t+1} is meant of each a_t that is summed, and so reaches a b further."""
        offsets = [use.offset for use in own if use.offset is not None]
        for use, summed in product(own, sums if len(set(offsets)) > 1 else ()):
            alone = {other.offset for other in own if other.place == use.place} == {use.offset}
            big = summed.around[summed.letter or ""]
            ends = [end for end in (big.lower, big.upper) if end and end != INFINITY]
            plain = ends[1:] and not any(free_variables(end) & summed.around.keys() for end in ends)
            if alone and plain and use.place == summed.place and use.offset is not None:
                extent, shift = self.at(use.place), (summed.offset or 0) - use.offset
                extent.lows.append(_end(ends[0], shift + min(offsets)))
                extent.highs.append(_end(ends[1], shift + max(offsets)))

    def _root(self, key: Hashable) -> Hashable:
        while key in self._parents:
            key = self._parents[key]
        return key

    def _join(self, a: Hashable, b: Hashable) -> None:
        if (a := self._root(a)) != (b := self._root(b)):
            self._parents[a] = b

    def at(self, place: Place) -> Extent:
        return self._extents.setdefault(self._root(place), Extent())

    def of(self, relation: Relation, letter: str) -> Iterable[Extent]:
        """The extents of the places at which a relation has a letter."""
        found = (
            self.at(use.place)
            for use in free_uses(relation, letter)
            if letter not in free_indices(use.entry)
        )
        return {id(extent): extent for extent in found}.values()

    @property
    def extents(self) -> Iterable[Extent]:
        return self._extents.values()

    def _record(self, use: Use, running: Collection[str]) -> None:
        extent, letters = self.at(use.place), free_variables(use.entry)
        if use.letter in use.around and use.offset is not None:
            big = use.around[use.letter]
            extent.is_time |= use.letter == "t"
            varying = {*use.around, *running}
            ends = [end for end in (big.lower, big.upper) if end]
            if not any(free_variables(end) & varying for end in ends) and not use.offset:
                extent.spans[span_of(big)] = None
            for end, found in zip(ends, (extent.lows, extent.highs), strict=False):
                if (letter := shifted(end)[0]) in use.around and use.around[letter].upper:
                    outer = use.around[letter]
                    end = plus(
                        outer.lower if found is extent.lows else outer.upper, shifted(end)[1] or 0
                    )
                if free_variables(end) & varying:
                    extent.irregular = True
                else:
                    found.append(_end(end, use.offset))
            extent.irregular |= bool(big.over and use.offset)
        elif use.letter in running:
            return
        elif letters.isdisjoint({*use.around, *running}) and (
            use.subscript or use.offset is not None
        ):
            extent.points[use.entry] = None
        else:
            extent.irregular = True

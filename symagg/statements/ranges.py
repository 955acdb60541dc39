"""Over what a running letter runs, and where a particular index lies."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symagg.errors import UndecidedError
from symagg.kernel.dimensions import SCALAR
from symagg.kernel.operators import is_whole
from symagg.statements.families import Extent, Families, plus
from symagg.statements.formulas import Formulas
from symagg.statements.occurrences import free_uses, parts_of, shifted, uses
from symagg.statements.quantifiers import Scoped
from symagg.statements.reading import Quantifier
from symagg.statements.symbols import Symbols
from symagg.statements.translation import Translator
from symagg.statements.unsaid import UNSAID, Span, is_entire
from symagg.terms import (
    ONE,
    Bound,
    Quantified,
    Relation,
    Space,
    Symbol,
    Term,
    children,
    free_names,
    free_variables,
)

_LAST = frozenset("nKMNT")  # As an index, each usually names the last member and not just any.


class Placement(NamedTuple):
    """A particular index within some spans. A proof may assume that only if it is `sure`."""

    point: Term
    spans: tuple[Span, ...]
    sure: bool

    @property
    def relations(self) -> Iterator[Relation]:
        for lower, upper, over in self.spans:
            if lower and upper:
                yield from (Relation(lower, "<=", self.point), Relation(self.point, "<=", upper))
            elif over:
                yield Relation(self.point, "in", Space("set", name=over))


class Ranges:
    def __init__(
        self,
        formulas: Formulas,
        hypotheses: Sequence[Scoped],
        families: Families,
        symbols: Symbols,
        translator: Translator,
    ) -> None:
        self.made, self.families = frozenset(formulas.unsaid.made), families
        self.sorts, self.translator = symbols.sorts, translator
        self._bound = {b.variable for r in formulas.relations for b in parts_of(r, Bound)}
        relations = (each.relation for each in hypotheses)
        self._orders = [each for each in relations if not uses(each) and each.sign != "!="]
        self.placements = [each for extent in families.extents for each in self._placed(extent)]
        self._inside = {each.point for each in self.placements if each.sure}

    def _placed(self, extent: Extent) -> Iterator[Placement]:
        """Take a particular index to be in the one range over which its family is summed.

        Otherwise the member that it names would not exist. Where there are several ranges, only a
        counterexample must put it in them.
        """
        spans = tuple(extent.spans)
        size = spans[0][1] if len(spans) == 1 else None
        for point in extent.points:
            letter, offset = shifted(point)
            if (letter and offset) or offset is None or letter in self.sorts.counts:
                continue
            if size and any(_relates(each, point, size) for each in self._orders):
                continue
            entire = isinstance(size, Symbol) and is_entire(spans[0])
            if entire and (letter not in _LAST if letter else offset > 1):
                yield Placement(point, spans, sure=True)
            elif letter in self.sorts.integers and not spans:
                yield Placement(point, ((ONE, point, None),), sure=False)
            elif letter or extent.sets or (size and free_names(size) & self.made):
                yield Placement(point, tuple(_around(point, each) for each in spans), sure=False)

    def spans(self, scoped: Scoped, letter: str, wider: int | None = None) -> list[Span]:
        """The ranges of a letter: as stated, or else wherever its families are used.

        For a counterexample they hold every member named, and go on `wider` steps further.
        """
        own = free_uses(scoped.relation, letter)
        lower, upper, over = self._stated(scoped, letter)
        if over or (lower and upper):
            return [(lower, upper, over)]
        subscript = any(use.subscript for use in own)
        offsets = [use.offset for use in own if use.offset is not None] or [0]
        found: list[Span] = []
        is_wide = self.translator.shape(letter) != SCALAR
        for extent in () if is_wide else self.families.of(scoped.relation, letter):
            found += [(None, None, name) for name in extent.sets]
            left_out = self._inside.union(extent.outliers if wider is None else ())
            if (subscript or extent.lows) and (hull := extent.hull(self.sorts.counts, left_out)):
                low = plus(hull[0], -(max(offsets) if wider else min(offsets)))
                high = plus(hull[1], (wider or 0) - max(offsets))
                found.append((lower or low, upper or high, None))
        if not subscript and (isinstance(scoped.relation, Quantified) or letter in self._bound):
            found.append(UNSAID)
        return list(dict.fromkeys(found))

    def _stated(self, scoped: Scoped, letter: str) -> Span:
        ends: dict[str, Term] = {}
        counts = any(use.subscript for use in free_uses(scoped.relation, letter))
        for each in scoped.restrictions:
            sign, (own, end) = str(each.sign), children(each)
            if end == Symbol(letter):
                sign, own, end = sign.translate(str.maketrans("<>", "><")), end, own
            if own != Symbol(letter) or not free_variables(end).isdisjoint(scoped.running):
                continue
            if isinstance(end, Space) and end.name:
                return None, None, end.name
            if isinstance(end, Space):
                counts |= end.kind in ("integers", "naturals")
            elif sign[0] in "<>" and is_whole(self.translator.scalar(end)):
                ends[sign[0]] = plus(end, 0 if "=" in sign else 1 if sign == ">" else -1)
        return (ends.get(">"), ends.get("<"), None) if counts else UNSAID

    def quantifiers(self, scoped: Scoped, letter: str) -> list[Quantifier]:
        """How a running letter is shown: with a range only if a sum or a restriction gives one."""
        try:
            summed = any(extent.spans for extent in self.families.of(scoped.relation, letter))
            stated = self._stated(scoped, letter)
            spans = (span for span in self.spans(scoped, letter) if summed or span == stated)
            return [self.shown(letter, span) for span in spans] or [Quantifier(letter)]
        except UndecidedError:
            return [Quantifier(letter)]

    def shown(self, letter: str, span: Span) -> Quantifier:
        names = {span[2]}.union(*(free_names(end) for end in span[:2] if end))
        return Quantifier(letter) if names & self.made else Quantifier(letter, *span)


def _around(point: Term, span: Span) -> Span:
    """An end that moves with the point does not bound it: t is not within 1..t-1."""
    low, high = (point if end and free_names(end) & free_names(point) else end for end in span[:2])
    return low, high, span[2]


def _relates(relation: Relation, point: Term, size: Term) -> bool:
    """Whether a hypothesis already says where a point stands against a size, or fixes either."""
    names, own = free_names(relation), free_names(point)
    fixes = relation.sign == "=" and bool(names & (own or free_names(size)))
    return fixes or (
        own <= names and bool(names & free_names(size)) and (bool(own) or relation.sign[0] == "<")
    )

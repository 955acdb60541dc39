"""Hypotheses as the kernel's facts: those that a proof may use, and the doubts."""

from collections.abc import Iterator
from itertools import product

from symagg.errors import UndecidedError
from symagg.kernel.propositions import (
    ANY,
    NIL,
    NONNEGATIVE,
    POSITIVE,
    Comparison,
    Fact,
    bounds,
    sign_of,
)
from symagg.kernel.statement import check_fact
from symagg.kernel.terms import Operation, Variable, infinite
from symagg.statements.formulas import Formulas
from symagg.statements.quantifiers import Scoped
from symagg.statements.ranges import Ranges
from symagg.statements.symbols import Symbols
from symagg.statements.translation import Bindings, Translator
from symagg.terms import Apply, Relation, Space, Symbol, Term
from symagg.terms.printing import text

Sources = frozenset[Relation]


class Facts:
    """`sure` maps each fact to the hypotheses, as written, from which it came.

    What cannot be stated is left out of proofs, and `barred` then says why no model refutes.
    """

    def __init__(
        self, formulas: Formulas, symbols: Symbols, ranges: Ranges, translator: Translator
    ) -> None:
        self.formulas, self.symbols = formulas, symbols
        self.ranges, self.translator = ranges, translator
        self.sure: dict[Fact, Sources] = {}
        self.doubts: dict[Fact, None] = {}
        self.barred = ""

    def assume(self, scoped: Scoped, sources: Sources) -> None:
        self.translator.used = set()
        for fact in self._checked(scoped, None):
            self.sure.setdefault(fact, sources | self.formulas.origins(self.translator.used))

    def doubt(self, scoped: Scoped, wider: int = 0) -> None:
        self.doubts |= {
            fact: None for fact in self._checked(scoped, wider) if fact not in self.sure
        }

    def _checked(self, scoped: Scoped, wider: int | None) -> list[Fact]:
        try:
            facts = list(self._facts(scoped, wider))
            for fact in facts:
                check_fact(fact, ())
        except UndecidedError as error:
            origin = self.formulas.hypotheses.get(scoped.relation)
            self.barred = f"{text(origin)} could not be used: {error}" if origin else str(error)
            return []
        return facts

    def _facts(self, scoped: Scoped, wider: int | None) -> Iterator[Fact]:
        head = self.symbols.defined_by(scoped.relation)
        if isinstance(head, Apply):
            return
        options = [self.ranges.spans(scoped, letter, wider) for letter in scoped.running]
        for spans in product(*options):
            at, variables = Bindings(), []
            for letter, span in zip(scoped.running, spans, strict=True):
                own = self.translator.span(span, at)._replace(shape=self.translator.shape(letter))
                variable, at = self.translator.variable(letter, own, at)
                variables.append(variable)
            guards = tuple(g for each in scoped.restrictions for g in self._guards(each, at))
            given = [each for variable in variables for each in _in_range(variable)]
            guards = tuple(each for each in guards if each not in given)
            stated = self._has_value(head, at) if head else self._stated(scoped.relation, at)
            yield from (Fact(each, tuple(variables), guards) for each in stated)

    def _guards(self, restriction: Relation, at: Bindings) -> list[Comparison]:
        space = restriction.right
        if isinstance(space, Space) and space.kind in ("integers", "naturals", "reals"):
            member = self.translator.scalar(restriction.left, at)
            whole = [Comparison(Operation("floor", member), NIL, member)] * (space.kind != "reals")
            return whole + [Comparison(member, NONNEGATIVE)] * (space.kind == "naturals")
        return self.translator.comparisons(restriction, at)

    def _has_value(self, head: Term, at: Bindings) -> list[Comparison]:
        """All that a definition says once it is put in: its body has a value, of the right sort."""
        entries = self.translator.comparisons(Relation(head, "=", head), at)
        found = [Comparison(each.left, ANY) for each in entries if each.left.parts]
        if isinstance(head, Symbol) and head.name in self.symbols.sorts.counts:
            found += [Comparison(each.left, POSITIVE) for each in entries]
        return found

    def _stated(self, relation: Relation, at: Bindings) -> Iterator[Comparison]:
        for each in self.translator.comparisons(relation, at):
            left, right = map(infinite, each.sides)
            if bool(left) == bool(right) or not sign_of(left - right) <= each.signs:
                yield each  # Otherwise it is x < oo, which says nothing of a real.


def _in_range(variable: Variable) -> list[Comparison]:
    """What its range already says of a variable."""
    span = variable.range
    if span.within is not None:
        return [Comparison(Operation("in", variable, span.within), POSITIVE)]
    if not span.ends:
        return []
    return [Comparison(Operation("floor", variable), NIL, variable), *bounds(variable, span)]

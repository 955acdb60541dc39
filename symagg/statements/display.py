"""The kernel's terms as formulas to show. Variables get letters, and made-up ranges are unsaid."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, count
from typing import Any

from symagg import terms as written
from symagg.kernel.evaluation import rational_value
from symagg.kernel.operators import is_whole
from symagg.kernel.propositions import ANY, POSITIVE, Comparison, Fact
from symagg.kernel.statement import LIMITS
from symagg.kernel.terms import (
    ONE,
    OVER_OUTCOMES,
    ZERO,
    Binder,
    Expr,
    Range,
    Rational,
    Unknown,
    Variable,
    ordered,
)
from symagg.statements.translation import SIGNS
from symagg.statements.unsaid import letter_of

_SIGNS = {signs: sign for sign, signs in SIGNS.items()}
_CONSTANTS = {"pi": written.Constant("pi"), "infinity": written.INFINITY}

Letters = Mapping[Variable, str]


@dataclass(frozen=True)
class Display:
    letters: Mapping[Range, str]  # The letter first written for each range.
    made: frozenset[str]  # The names of the ranges that were left unsaid.

    def term(self, term: Expr) -> written.Term:
        if isinstance(term, Unknown) and str(term.head.name) in self.made:
            return written.Symbol(str(term.head.name))  # It is being given a value.
        return self._term(term, self._lettered(term))

    def relation(self, comparison: Comparison) -> written.Relation:
        left, signs, right = comparison
        if signs == ANY and left.head == "pow":  # The usual condition for a power to have a value.
            left, signs = left.parts[0], POSITIVE
        letters = self._lettered(left if right == ZERO else left - right)
        if left.head == "definite":
            kind = "definite" if signs == POSITIVE else "semidefinite"
            return written.Relation(self._term(left.parts[0], letters), "in", written.Space(kind))  # type: ignore[arg-type]
        if left.head == "in":
            within = written.Space("set", name=str(left.parts[1].head.name))
            return written.Relation(self._term(left.parts[0], letters), "in", within)
        if signs == ANY:
            return written.Relation(self._term(left, letters), "in", written.Space("reals"))
        sign = _SIGNS.get(signs, "<")
        return written.Relation(self._term(left, letters), sign, self._term(right, letters))  # type: ignore[arg-type]

    def fact(self, fact: Fact) -> written.Relation:
        plain = self.relation(fact.comparison)
        if not fact.guards:
            return plain
        letters = self._lettered(fact.comparison.gap)
        names = tuple(letters[each] for each in fact.variables if each in letters)
        return written.Quantified(
            plain.left, plain.sign, plain.right, names, tuple(map(self.relation, fact.guards))
        )

    def _lettered(self, term: Expr) -> Letters:
        letters: dict[Variable, str] = {}
        for variable in sorted(ordered(term.variables), key=lambda each: abs(each.serial)):
            letters[variable] = self._letter(variable, term, letters)
        return letters

    def _letter(self, variable: Variable, around: Expr, letters: Letters) -> str:
        taken = {str(symbol.name) for symbol in around.symbols}.union(letters.values())
        usual = self.letters.get(variable.range._replace(excluding=()))
        spare = (
            letter + "'" * k
            for k in count()
            for letter in ("jklim" if is_whole(variable) else "xyzuv")
        )
        return next(each for each in chain([usual] if usual else [], spare) if each not in taken)

    def _term(self, term: Expr, letters: Letters) -> written.Term:
        if isinstance(term, Rational):
            return written.Number(Fraction(*term.head))
        if isinstance(term, Variable):
            return written.Symbol(letters[term])
        if isinstance(term, Binder):
            return self._binder(term, letters)
        counted = term.parts[0] if term.head == "size" else term
        if isinstance(counted, Unknown) and (letter := letter_of(str(counted.head.name))):
            return written.Big("sum", letter, written.ONE)  # How many terms the sum has.
        if term.head == "pow" and (power := rational_value(term.parts[1])) is not None:
            term = term.with_parts(term.parts[0], Rational(power))  # A derivative's x^(2 - 1).
        parts = tuple(self._term(part, letters) for part in term.parts)
        if term.head == "ones" and " " in getattr(parts[0], "name", ""):  # Its length is unsaid.
            return written.Symbol("bold(1)")
        if not isinstance(term, Unknown):
            return _operation(term, parts)
        symbol = term.head
        head = written.Symbol(str(symbol.name), parts[: symbol.indices])
        arguments = parts[symbol.indices : symbol.indices + symbol.arguments]
        if symbol.opaque and (" " in head.name or "[" in head.name):
            return written.Opaque(head.name, arguments)
        if symbol.sort.kind == "event":
            return written.Event("is", (head,))
        return written.Apply(head, arguments) if arguments else head

    def _binder(self, term: Binder, letters: Letters) -> written.Term:
        letter = self._letter(term.variable, term, letters)
        body = self._term(term.body, {**letters, term.variable: letter})
        if term.head in LIMITS:
            return written.Limit(body, letter, self._term(term.parts[2], letters), term.head[5:])
        span = term.variable.range
        if term.head not in ("sum", "prod", "min", "max"):
            region = self._region(span, letters)
            ends = written.Tuple(tuple(self._term(end, letters) for end in term.parts[2:]))
            name: Any = "int" if term.head == "integral" else term.head
            return written.Bound(name, letter, body, ends if ends.items else region)
        if not span.is_finite:
            return written.Big(
                "sum", letter, body, self._term(span.terms[0], letters), written.INFINITY
            )
        skipped = tuple(self._term(each, letters) for each in span.excluding)
        last = span.terms[1 if span.ends else 0]
        if (
            isinstance(last, Unknown)
            and str(last.head.name) in self.made
            and span.lower in (None, ONE)
        ):
            return written.Big(term.head, letter, body, excluding=skipped)
        lower, upper = (
            (self._term(end, letters) for end in span.ends) if span.ends else (None, None)
        )
        over = str(span.within.head.name) if span.within else None
        return written.Big(term.head, letter, body, lower, upper, over, skipped)

    def _region(self, span: Range, letters: Letters) -> written.Space | None:
        if span.within is not None:
            name = str(span.within.head.name)
            return None if name.startswith("domain of") else written.Space("set", name=name)
        if not span.interval:
            return None
        far = -written.INFINITY, written.INFINITY
        ends = (
            self._term(end, letters) if end else no for end, no in zip(span[:2], far, strict=True)
        )
        return written.Space(
            "interval", tuple(ends), "(["[span.interval[0]] + ")]"[span.interval[1]]
        )


def _as_given(body: written.Term, *given: written.Term) -> tuple[written.Term, ...]:
    """A bare event after the bar would be one that is known to hold, and not its indicator."""
    return body, *(written.ONE * x if isinstance(x, written.Event) else x for x in given)


def _operation(term: Expr, parts: tuple[written.Term, ...]) -> written.Term:
    name = term.head
    if name in ("div", "pow") and parts[1] == written.ONE:
        return parts[0]
    if name == "mul" and isinstance(parts[0], written.Neg):
        return written.Neg(written.Mul((parts[0].operand, *parts[1:])))
    if name in ("add", "mul"):
        return (written.Add if name == "add" else written.Mul)(parts)
    if name in ("neg", "div", "pow"):
        if name == "pow" and parts[1] == written.Number(Fraction(1, 2)):
            return written.Call("sqrt", parts[:1])
        return {"neg": written.Neg, "div": written.Div, "pow": written.Pow}[name](*parts)
    if name in OVER_OUTCOMES:
        return written.Moment(name, _as_given(*parts) if name == "E|" else parts)
    if name == "matmul":
        return written.Mul(parts)
    if name == "table":
        return written.Matrix(int(term.parts[0].head[0]), parts[1:])
    if name == "positive" or (name == "delta" and term.random):
        return written.Event(">" if name == "positive" else "=", (*parts, written.ZERO)[:2])
    if name == "definite":
        return written.Apply(written.Symbol("definiteness"), parts)
    if name == "exp" and term.parts[0] == ONE:
        return written.Constant("e")
    if name == "in":
        return written.Apply(written.Symbol("in"), parts)
    if name in ("slope", "where>", "where>=", "size"):
        return written.Call("abs", parts) if name == "size" else parts[0]
    return _CONSTANTS.get(name) or written.Call(name, parts)

"""Known functions and moments, and how far their arguments reach."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from symagg.errors import SymaggError
from symagg.notation import events, lists
from symagg.notation.interpreter import Interpreter
from symagg.notation.names import plain_name, split
from symagg.notation.rows import (
    OPERATORS,
    Row,
    brackets_ahead,
    factor_ahead,
)
from symagg.notation.syntax import Node
from symagg.terms import (
    FUNCTIONS,
    INVERSE,
    ONE,
    Apply,
    Bound,
    Call,
    Event,
    Moment,
    Opaque,
    Symbol,
    Term,
    Tuple,
    free_names,
    free_variables,
)
from symagg.terms.printing import text

_PREFIXES = ("FUNCTION", "MOMENT", "BIG")
_INVERSES = {"logit": "sigmoid", "sigmoid": "logit"}
_ARITY = {"Cov": 2, "binomial": 2}


def function(reader: Interpreter, base: Node, scripts: tuple[Node, ...], row: Row) -> Term:
    below = [script for script in scripts if script.kind == "subscript"]
    powers = tuple(script for script in scripts if script.kind != "subscript")
    if any(script.spelling() == "^-1" for script in powers):
        inverse = {f"arc{base.text}", f"ar{base.text}"} & FUNCTIONS.keys()
        inverse |= {_INVERSES[base.text]} if base.text in _INVERSES else set()
        if base.text in ("erf", "erfc") and len(scripts) == 1:
            return _applied(reader, base, row, partial(Apply, Symbol(f"{base.text}_{INVERSE}")))
        if not inverse or powers[1:]:
            raise powers[0].refusal("this inverse function is beyond the notation")
        base, powers = base._replace(text=inverse.pop()), ()
    if any(re.fullmatch(r"\^\(.+\)", script.spelling()) for script in powers):
        raise powers[0].refusal("this may be a derivative or a power; write which")
    if below and (base.text != "log" or len(below) > 1):
        raise below[0].refusal(f"{base.text} takes no subscript")

    def applied(arguments: tuple[Term, ...]) -> Term:
        call = Call(base.text, arguments)
        return call / Call("log", (reader.term(below[0].parts[1]),)) if below else call

    return reader.raised(_applied(reader, base, row, applied), powers)


def moment(reader: Interpreter, base: Node, scripts: tuple[Node, ...], row: Row) -> Term:
    powers = tuple(script for script in scripts if script.kind != "subscript")
    if any(leaf.kind == "NAME" for script in powers for leaf in script.leaves()):
        raise powers[0].refusal("write the distribution of an expectation as a subscript")
    law = next((script for script in scripts if script.kind == "subscript"), None)
    if base.text == "Cov" and (brackets := brackets_ahead(row)):
        alone = len(lists.parted(lists.items(brackets.parts[1]), "|")[0]) == 1
        base = base._replace(text="Var") if alone else base

    def build(parts: tuple[Term, ...]) -> Term:
        given = len(parts) > _ARITY.get(base.text, 1)
        return under(reader, law, Moment(base.text + "|" * given, parts))

    return reader.raised(_applied(reader, base, row, build), powers)


def under(reader: Interpreter, script: Node | None, moment: Moment) -> Term:
    """A moment with its subscript, unless that is the one law of the text and says no more."""
    if script is None:
        return moment
    law = script.parts[1].unbraced()
    varies = {leaf.text for leaf in law.leaves()} & {*"ijkmnt", *reader.bound}
    if not (varies or reader.names.has_several_laws or _binds(law, moment)):
        return moment
    if moment.given:
        return Opaque(f"{text(moment)} under {law.spelling()}", (moment, lists.unread(law)))
    found: Term = Moment(f"{moment.name}_", (*moment.arguments, _law(reader, law)))
    drawn = (
        part.parts[0]
        for part in lists.items(law)
        if part.kind == "relation" and part.parts[1].text == "sim"
    )
    for name in sorted(free_variables(Tuple(tuple(map(reader.term, drawn))))):
        found = Bound("draw", name, found)
    return found


def _law(reader: Interpreter, law: Node) -> Opaque:
    """If it is one name with an accent or an index, that name is the last of its letters."""
    found, last = lists.unread(law), law.parts[-1] if law.kind == "relation" else law
    with suppress(SymaggError):
        if isinstance(name := reader.term(last), Symbol) and name not in found.letters:
            return replace(found, letters=(*found.letters, name))
    return found


def _applied(
    reader: Interpreter, head: Node, row: Row, build: Callable[[tuple[Term, ...]], Term]
) -> Term:
    r"""A known function of what follows it: brackets, or the factors in `\log 2\pi`."""
    brackets = brackets_ahead(row)
    if brackets is None or brackets.parts[0].text not in "([{":
        ends: Callable[[Row], bool]
        ends = partial(_ends_argument, reader) if head.kind == "FUNCTION" else _ends_moment
        if row[2:] and row[-1].text == "1" and row[-2].kind == "DIVIDE":  # As in `\log 1/p`.
            ends = lambda rest: rest[-1].kind != "DIVIDE" and _ends_argument(reader, rest)  # noqa: E731
        if row[1:] and row[-1].kind == "fraction" and split(row[-2])[0].kind == "BIG":
            averages = row[-1].parts[1].spelling() == "1"  # As in `\log \frac1n \sum`.
            ends = _ends_moment if averages and reader.usual("reach of a function") else ends
        arguments: tuple[Term, ...] = (reader.operand(head, row, ends),)
        after: tuple[Node, ...] = ()
        given: tuple[Term, ...] = ()
    else:
        inner, after = brackets.parts[1], split(row.pop())[1]
        own, *conditions = lists.parted(lists.items(inner), "|")
        if conditions[head.kind != "FUNCTION" :] or any(p.text != "," for p in own[1::2]):
            raise inner.refusal(f"these arguments of {head.text} are beyond the notation")
        arguments = tuple(map(reader.term, own[::2]))
        given = tuple(term for each in conditions for term in _conditions(reader, each))
        if after and _raises_argument(reader, head, brackets):
            arguments, after = (reader.raised(arguments[0], after), *arguments[1:]), ()
        may_go_on = head.text == "E" and inner.kind == "sum" and not after
        round_ = brackets.parts[0].text == "("
        while may_go_on and _goes_on(inner, row) and reader.usual("reach of E") == round_:
            arguments = (arguments[0] * reader.signed(row),)
    if len(arguments) != _ARITY.get(head.text, 1):
        raise head.refusal(f"{head.text} takes {_ARITY.get(head.text, 1)} argument(s)")
    return reader.raised(build(arguments + given), after)


def _conditions(reader: Interpreter, parts: list[Node]) -> list[Term]:
    """What a mean is given: events, and random variables."""
    if any(part.kind == "DOTS" for part in parts):
        return [lists.unread(*parts)]
    each = lists.parted(parts, ",")
    is_event = [bool(one[1:]) or events.is_event(one[0]) for one in each]
    found = (
        events.event(x, reader.term) if e else reader.term(x[0])
        for x, e in zip(each, is_event, strict=True)
    )
    # To be given an indicator is to be given a random variable, and not its event.
    return [
        ONE * x if isinstance(x, Event) and not e else x
        for x, e in zip(found, is_event, strict=True)
    ]


def _raises_argument(reader: Interpreter, head: Node, brackets: Node) -> bool:
    """`E[X + Y]^2` squares the mean, but `E(Y - f)^2` is usually the mean of a square."""
    opening, inner = brackets.parts[:2]
    if head.text not in ("E", "log") or inner.kind not in ("sum", "product", "fraction"):
        return False
    plain = inner.kind == "product" and all(plain_name(split(p)[0]) for p in inner.parts)
    inside = head.text == "E" and not plain and opening.text == "("
    return reader.usual("power after brackets") == inside


def _ends_argument(reader: Interpreter, row: Row) -> bool:
    kind = split(row[-1])[0].kind
    if kind == "DIVIDE":
        return reader.usual("reach of a function")
    if kind == "TIMES" or kind in _PREFIXES:
        return True
    return reader.usual("reach of a function") == (kind in ("brackets", "fraction"))


def _ends_moment(row: Row) -> bool:
    """With no brackets, a mean takes its whole product, up to the next one."""
    return split(factor_ahead(row))[0].kind == "MOMENT"


def _goes_on(first: Node, row: Row) -> bool:
    """Whether the next factor may be under a mean too, as the last X of `E(X - m) X` is."""
    if not row or row[-1].kind in OPERATORS or _ends_moment(row) or row[-1].text == "E":
        return False
    letters = {leaf.text for leaf in first.leaves() if leaf.kind == "NAME"} | set("XYZ")
    return bool(brackets_ahead(row)) or any(leaf.text in letters for leaf in row[-1].leaves())


def _binds(law: Node, moment: Moment) -> bool:
    """Whether the subscript of a mean makes it average over only some letters, as `x ~ p` does."""
    letters = {leaf.text for leaf in law.leaves() if leaf.kind == "NAME"}
    inside = free_names(moment)
    if any(leaf.kind in ("RELATION", "GIVEN") for leaf in law.leaves()):
        return True
    own = {letter for letter in letters & inside if len(letter) == 1}
    others = {name for name in inside - letters if len(name) == 1 and name.isupper()}
    return any(map(str.islower, own)) or bool(own and others)

"""Sums, products, integrals, limits and optima, each with the body that it takes."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial, reduce
from itertools import islice
from typing import Any, cast

from symagg.errors import LimitError
from symagg.notation import events, lists, regions
from symagg.notation.ellipses import Operator, elided
from symagg.notation.interpreter import Interpreter
from symagg.notation.names import plain_name, split, subscripts_in
from symagg.notation.ranges import WrittenRange, approach, ranges, with_conditions
from symagg.notation.reach import EVENT, INTEGRAND
from symagg.notation.refusal import NotationError
from symagg.notation.rows import (
    Row,
    brackets_ahead,
    factor_ahead,
    only_index,
)
from symagg.notation.syntax import Node
from symagg.terms import (
    INFINITY,
    ONE,
    Add,
    Big,
    Bound,
    Call,
    Derivative,
    Limit,
    Mul,
    Opaque,
    Space,
    Symbol,
    Term,
    Tuple,
    free_indices,
    free_variables,
    substitute,
    walk,
)

_MAX_WRITTEN_OUT = 2_000
_QUANTIFIERS = {"any": "max", "all": "min"}
_BOUNDS = ("sup", "inf", "argmin", "argmax")


def big(reader: Interpreter, base: Node, scripts: tuple[Node, ...], row: Row) -> Term:
    limits = {script.kind: script.parts[-1].unbraced() for script in scripts if script.parts}
    if len(limits) < len(scripts) or any(len(script.parts) > 2 for script in scripts):
        raise base.refusal(f"the bounds of this {base.text} cannot be read")
    below, above = limits.get("subscript"), limits.get("power")
    if base.text == "int":
        return _integral(reader, base, below, above, row)
    if base.text in _QUANTIFIERS:
        return _quantified(reader, base, scripts, row)
    plain = base.text in ("min", "max") and above is None
    if base.text in _BOUNDS or (plain and _is_continuum(reader, below, row)):
        return _extreme(reader, base, below, above, row)
    if base.text == "lim":
        variable, point, side = approach(below or base, reader.term)
        body = reader.binding(variable, lambda: reader.operand(base, row))
        if any(isinstance(part, Opaque) for part in walk(body)):
            raise base.refusal("a limit of something unread is beyond the notation")
        return Limit(body, variable, point, side)
    brackets = brackets_ahead(row)
    if base.text in ("min", "max") and not scripts and brackets:
        listed = lists.items(brackets.parts[1])
        if listed[1:] and all(comma.text == "," for comma in listed[1::2]):
            return reader.raised(_of_list(reader, base.text, listed[::2]), split(row.pop())[1])
    if below is None and above is not None:
        raise above.refusal("a range needs both of its bounds, or neither")
    if below and above and below.kind == "NUMBER":  # The index is that of the body.
        return _over(reader, base, [], row, [], (reader.term(below), reader.term(above)))
    totals = base.text in ("sum", "prod")
    below, conditions = with_conditions(below) if below and totals else (below, [])
    found = ranges(reader, below, above) if below else []
    return _over(reader, base, found, row, conditions)


def _of_list(reader: Interpreter, operator: Any, parts: tuple[Node, ...]) -> Term:
    terms: list[Term] = []
    for before, part in zip((None, *parts), parts, strict=False):
        if before and before.kind == "DOTS":
            terms = elided(operator, terms, reader.term(part), before)
        elif part.kind != "DOTS" or part is parts[-1]:
            terms.append(reader.term(part))
    return Call(operator, tuple(terms)) if terms[1:] else terms[0]


def _quantified(reader: Interpreter, base: Node, scripts: tuple[Node, ...], row: Row) -> Term:
    """That some event of a family happens is the greatest of their indicators."""
    brackets = brackets_ahead(row)
    if not scripts or not brackets or brackets.parts[0].text != EVENT:
        raise base.refusal("a union or intersection is read only of events")
    found = big(reader, base._replace(text=_QUANTIFIERS[base.text]), scripts, row)
    if isinstance(found, Big) and found.upper == INFINITY:
        raise base.refusal("a union or intersection without end is beyond the notation")
    return found


def _is_continuum(reader: Interpreter, below: Node | None, row: Row) -> bool:
    """Whether the letter under a minimum or maximum is neither a subscript nor counts."""
    try:
        found = ranges(reader, below, None) if below else []
    except NotationError:
        return True
    if any(each.condition or each.upper == INFINITY for each in found):
        return True
    scripts = (node for each in row for node in subscripts_in(each))
    indices = {leaf.text for script in scripts for leaf in script.leaves()}
    loose = (not each.counts and each.index not in indices for each in found)
    return bool(found) and all(loose)


def _extreme(
    reader: Interpreter, base: Node, below: Node | None, above: Node | None, row: Row
) -> Term:
    if below is None or above is not None:
        raise base.refusal(f"write the variable of this {base.text} as a subscript")
    running = regions.running(below, reader.term)
    if running[1:] and base.text.startswith("arg"):
        raise below.refusal("an optimum in several variables is beyond the notation")

    def nested(variable: str, region: Space | None, *others: tuple[str, Space | None]) -> Term:
        inner = partial(nested, *others[0], *others[1:]) if others else None
        body = reader.binding(variable, inner or partial(reader.operand, base, row))
        return Bound(cast(Any, base.text), variable, body, region)

    return nested(*running[0], *running[1:])


def _integral(
    reader: Interpreter, base: Node, below: Node | None, above: Node | None, row: Row
) -> Term:
    """In `dg(t)`, the differential is the derivative of g times dt."""
    brackets = row.pop()
    assert brackets.parts[0].text == INTEGRAND
    integrand, _, differential, *more = brackets.parts[1].parts
    another = bool(row[1:]) and row[-1].text == "d"  # One sign for dx dy.
    if more or another or (above and not below):
        raise base.refusal("this integral is beyond the notation")
    over: Term | None = below and (None if above else regions.region(below, reader.term))
    if below and not above and below.kind == "relation":
        (name, own), *_ = regions.running(below, reader.term)
        over = own if name == plain_name(differential) else over
    if below and above:
        ends = (end.parts[2] if end.kind == "relation" else end for end in (below, above))
        over = Tuple(tuple(map(reader.term, ends)))
    elif isinstance(over, Space) and over.kind == "interval":
        over = Tuple(over.dimensions)
    if differential.kind != "brackets":
        variable = regions.variable_of(differential, reader.term)
        return Bound(
            "int", variable, reader.binding(variable, lambda: reader.term(integrand)), over
        )
    body, path = reader.term(integrand), reader.term(differential)
    letters = free_variables(body) & free_variables(path)
    letters = letters - free_variables(over or ONE) or letters
    if len(letters) != 1:
        raise differential.refusal("cannot tell the variable of this integral")
    return Bound("int", min(letters), body * Derivative(path, Symbol(min(letters))), over)


def _over(
    reader: Interpreter,
    base: Node,
    found: list[WrittenRange],
    row: Row,
    conditions: list[Node],
    ends: tuple[Term | None, Term | None] = (None, None),
) -> Term:
    indices = [each.index for each in found]
    outer_names, outer_bound, outer_ends = reader.names, reader.bound, reader.ends
    reader.ends = outer_ends | {each.index: each.upper for each in found}
    reader.names = replace(reader.names, indices=reader.names.indices | set(indices))
    reader.bound = outer_bound + indices
    body = reader.operand(base, row, lambda rest: _ends_body(reader, base, indices, rest))
    restrictions = [conditions] * bool(conditions) + [[x.condition] for x in found if x.condition]
    if restrictions and base.text not in ("sum", "prod"):
        raise base.refusal("this range is beyond the notation")
    for each in restrictions:
        holds = events.event(each, reader.term, symbols=False)
        body = holds * body if base.text == "sum" else holds * body + ONE - holds
    reader.names, reader.bound, reader.ends = outer_names, outer_bound, outer_ends
    loose = sorted(free_indices(body) - {*indices, *reader.bound})
    if not found:
        found = [WrittenRange(only_index(base, loose), *ends)]
    for skipped in found[0].excluding:
        double = isinstance(skipped, Symbol) and skipped.name in loose
        if double and reader.usual("double sum") == (found[0].lower is None):
            assert isinstance(skipped, Symbol)
            found = [replace(found[0], index=skipped.name, excluding=()), *found]
    unsure = {each.index for each in found if not each.counts} - free_indices(body)
    if base.text in ("min", "max") and unsure:
        cause = f"a {base.text}imum over what may be a continuum is beyond the notation"
        raise base.refusal(cause)
    operator = cast(Operator, base.text)
    return reduce(partial(_of_range, operator), reversed(found), body)


def _of_range(operator: Operator, body: Term, span: WrittenRange) -> Term:
    if not span.values:
        return Big(operator, span.index, body, span.lower, span.upper, span.over, span.excluding)
    if next(islice(walk(body), _MAX_WRITTEN_OUT // len(span.values), None), None):
        raise LimitError(f"a {operator} over listed values has over {_MAX_WRITTEN_OUT:,} parts")
    terms = tuple(substitute(body, {Symbol(span.index): value}) for value in span.values)
    return (
        Add(terms)
        if operator == "sum"
        else Mul(terms)
        if operator == "prod"
        else Call(operator, terms)
    )


def _ends_body(reader: Interpreter, base: Node, indices: list[str], row: Row) -> bool:
    r"""A body ends before another operator on its index, and `\prod` may end with its index."""
    following, scripts = split(factor_ahead(row))
    if following.kind == "BIG":
        letters = [leaf.text for s in scripts for leaf in s.leaves() if leaf.kind == "NAME"]
        skips = any(leaf.text == "!=" for script in scripts for leaf in script.leaves())
        if letters[:1] == indices[:1] or base.text != "prod":
            return letters[:1] == indices[:1] and not skips
        return not _holds_freely(reversed(row), indices)
    if base.text == "sum" or _holds_freely(reversed(row), indices):
        return False
    return not reader.usual("reach of a product")


def _holds_freely(nodes: Iterable[Node], indices: list[str]) -> bool:
    """Whether an index stands in some nodes before a sum or product binds it anew."""
    for node in nodes:
        base, scripts = split(node)
        below = (leaf.text for s in scripts if s.kind == "subscript" for leaf in s.leaves())
        if base.kind == "BIG" and [text for text in below if text.isalpha()][:1] == indices:
            return False
        if node.text in indices or _holds_freely(node.parts, indices):
            return True
    return False

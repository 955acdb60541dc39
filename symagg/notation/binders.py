"""Sums, products, integrals, limits and optima, each with the body that it takes."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, Literal, cast

from symagg.notation import layouts, regions
from symagg.notation.interpreter import Interpreter
from symagg.notation.names import plain_name, split
from symagg.notation.ranges import Range, approach, ranges, with_conditions
from symagg.notation.reach import INTEGRAND
from symagg.notation.refusal import NotationError
from symagg.notation.rows import (
    OPERATORS,
    Row,
    brackets_ahead,
    only_index,
)
from symagg.notation.syntax import Node
from symagg.terms import (
    ONE,
    Big,
    Bound,
    Call,
    Derivative,
    Limit,
    Opaque,
    Space,
    Symbol,
    Term,
    Tuple,
    free_indices,
    free_variables,
    walk,
)

_BOUNDS = ("sup", "inf", "argmin", "argmax")


def big(reader: Interpreter, base: Node, scripts: tuple[Node, ...], row: Row) -> Term:
    limits = {script.kind: script.parts[-1].unbraced() for script in scripts if script.parts}
    if len(limits) < len(scripts) or any(len(script.parts) > 2 for script in scripts):
        raise base.refusal(f"the bounds of this {base.text} cannot be read")
    below, above = limits.get("subscript"), limits.get("power")
    if base.text == "int":
        return _integral(reader, base, below, above, row)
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
        inner = reader.term(brackets.parts[1])
        if isinstance(inner, Tuple):
            return reader.raised(Call(base.text, inner.items), split(row.pop())[1])
    if below is None and above is not None:
        raise above.refusal("a range needs both of its bounds, or neither")
    below, conditions = with_conditions(below) if below and base.text == "sum" else (below, [])
    found = ranges(below, above, reader.bound, reader.term) if below else []
    return _over(reader, base, found, row, conditions)


def _is_continuum(reader: Interpreter, below: Node | None, row: Row) -> bool:
    """Whether the letter under a minimum or maximum is neither a subscript nor counts."""
    try:
        found = ranges(below, None, reader.bound, reader.term) if below else []
    except NotationError:
        return True
    scripts = (node for each in row for node in _subscripts(each))
    indices = {leaf.text for script in scripts for leaf in script.leaves()}
    return len(found) == 1 and not found[0].counts and found[0].index not in indices


def _extreme(
    reader: Interpreter, base: Node, below: Node | None, above: Node | None, row: Row
) -> Term:
    if below is None or above is not None:
        raise base.refusal(f"write the variable of this {base.text} as a subscript")
    variable, region = regions.running(below, reader.term)
    body = reader.binding(variable, lambda: reader.operand(base, row))
    return Bound(cast(Any, base.text), variable, body, region)


def _integral(
    reader: Interpreter, base: Node, below: Node | None, above: Node | None, row: Row
) -> Term:
    """In `dg(t)`, the differential is the derivative of g times dt."""
    brackets = row.pop()
    assert brackets.parts[0].text == INTEGRAND
    integrand, _, differential, *more = brackets.parts[1].parts
    if more or (above and not below):
        raise base.refusal("this integral is beyond the notation")
    over: Term | None = below and (None if above else regions.region(below, reader.term))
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
    reader: Interpreter, base: Node, found: list[Range], row: Row, conditions: list[Node]
) -> Term:
    indices = [each.index for each in found]
    outer_names, outer_bound = reader.names, reader.bound
    reader.names = replace(reader.names, indices=reader.names.indices | set(indices))
    reader.bound = outer_bound + indices
    body = reader.operand(base, row, lambda rest: _ends_body(reader, base, indices, rest))
    body = layouts.event(conditions, reader.term, symbols=False) * body if conditions else body
    reader.names, reader.bound = outer_names, outer_bound
    loose = sorted(free_indices(body) - {*indices, *reader.bound})
    if not found:
        found = [Range(only_index(base, loose))]
    for skipped in found[0].excluding:
        double = isinstance(skipped, Symbol) and skipped.name in loose
        if double and reader.usual("double sum") == (found[0].lower is None):
            assert isinstance(skipped, Symbol)
            found = [replace(found[0], index=skipped.name, excluding=()), *found]
    unsure = {each.index for each in found if not each.counts} - free_indices(body)
    if base.text in ("min", "max") and unsure:
        cause = f"a {base.text}imum over what may be a continuum is beyond the notation"
        raise base.refusal(cause)
    operator = cast(Literal["sum", "prod", "min", "max"], base.text)
    for each in reversed(found):
        body = Big(operator, each.index, body, each.lower, each.upper, each.over, each.excluding)
    return body


def _ends_body(reader: Interpreter, base: Node, indices: list[str], row: Row) -> bool:
    r"""A body ends before another operator on its index, and `\prod` may end with its index."""
    following, scripts = split(row[-2] if row[-1].kind in OPERATORS else row[-1])
    if following.kind == "BIG":
        letters = [leaf.text for s in scripts for leaf in s.leaves() if leaf.kind == "NAME"]
        skips = any(leaf.text == "!=" for script in scripts for leaf in script.leaves())
        if letters[:1] == indices[:1] or base.text != "prod":
            return letters[:1] == indices[:1] and not skips
        return not any(leaf.text in indices for node in row for leaf in node.leaves())
    if base.text == "sum" or any(leaf.text in indices for n in row for leaf in n.leaves()):
        return False
    return not reader.usual("reach of a product")


def _subscripts(node: Node) -> Iterator[Node]:
    """The subscripts of names."""
    base, scripts = split(node)
    yield from (each for each in scripts if each.kind == "subscript" and plain_name(base))
    yield from (each for part in node.parts for each in _subscripts(part))

"""Derivatives and gradients, and the fractions that only look like them."""

from functools import partial, reduce
from typing import cast

from symagg.notation import calls, lists
from symagg.notation.interpreter import Interpreter
from symagg.notation.names import plain_name, split
from symagg.notation.rows import (
    OPERATORS,
    Row,
    brackets_ahead,
    factors_in,
)
from symagg.notation.syntax import Node
from symagg.terms import (
    ONE,
    Apply,
    Call,
    Derivative,
    Div,
    Number,
    Opaque,
    Pow,
    Symbol,
    Term,
    as_term,
    children,
    walk,
)

DIFFERENTIALS = ("d", "partial")


def is_partial(name: str, scripts: tuple[Node, ...]) -> bool:
    r"""Whether this is `\partial_x`. In `\partial_j`, the subscript only counts the arguments."""
    below = [plain_name(split(s.parts[1])[0]) for s in scripts if s.kind == "subscript"]
    return name == "partial" and bool(below) and below[0] not in (None, *"ijk")


def gradient(reader: Interpreter, sign: Node, scripts: tuple[Node, ...], row: Row) -> Term:
    r"""`\nabla f(x)` is a function of its own, and `\nabla_w` a derivative of what follows."""
    below = [script.parts[1] for script in scripts if script.kind == "subscript"]
    order = {"": 1, "^2": 2}.get("".join(s.spelling() for s in scripts if s.kind == "power"), 0)
    name, own = (plain_name(split(row[-1])[0]), split(row[-1])[1]) if row else (None, ())
    call = brackets_ahead(row[:-1]) if name else None
    call = call if call and name and (not below or reader.names.calls(name, call)) else None
    letter = plain_name(split(below[0])[0]) if below else None
    variable = reader.term(below[0]) if letter else None
    inside = {plain_name(split(each)[0]) for each in lists.items(call.parts[1])} if call else set()
    shifted = (
        call
        and letter in inside
        and variable not in set(walk(calls.call(reader, Symbol("f"), call.parts[1])))
    )
    if order and name and (not below or shifted):
        row.pop()
        stem = "nabla(" * order + name + ")" * order + f"_{letter}" * bool(letter)
        return calls.name_or_call(reader, stem, sign, own, row, called=bool(call))
    if not order or not isinstance(variable, Symbol):
        raise sign.refusal("write the variable of this gradient as a subscript")
    body = reader.signed(row) if call else differentiated(reader, sign, row)
    return reduce(Derivative, [variable] * order, body)


def fraction(reader: Interpreter, node: Node, row: Row) -> Term:
    kind, top, bottom = node.parts
    above, below = factors_in(top), factors_in(bottom)
    marks = list(map(_is_differential, (above[0], *below)))
    alternating = len(below) % 2 == 0 and all(marks[1::2]) and not any(marks[2::2])
    if kind.text != "over" or not (marks[0] and alternating):
        return stacked(reader, kind.text, top, bottom)
    body = reader.product(above[:0:-1]) if above[1:] else differentiated(reader, node, row)
    return derivative(reader, body, above[0], below[1::2])


def stacked(reader: Interpreter, kind: str, top: Node, bottom: Node) -> Term:
    if kind == "choose" and bottom.unbraced().kind == "list":
        return Apply(Symbol("multinomial"), (reader.term(top), lists.unread(bottom)))
    parts = (reader.term(top), reader.term(bottom))
    return Div(*parts) if kind == "over" else Call("binomial", parts)


def differentiated(reader: Interpreter, operator: Node, row: Row) -> Term:
    """The rest of the product, but usually only brackets in `d/dx [f] g` or `d/dx (f) * g`."""
    brackets = brackets_ahead(row)
    if brackets and row[1:] and row[-1].kind == "brackets" and row[-2].kind != "DIVIDE":
        times = row[-2].kind == "TIMES"
        apart = (times or brackets.parts[0].text == "[") and not brackets_ahead(row[: -1 - times])
        again = any(leaf.text in DIFFERENTIALS for node in row[:-1] for leaf in node.leaves())
        if reader.usual("brackets of a derivative") == (apart or again):
            return reader.signed(row)
    return reader.operand(operator, row, partial(_ends_derivative, reader))


def _ends_derivative(reader: Interpreter, row: Row) -> bool:
    """Another derivative usually stands outside the first, if a sign parts them."""
    parted = row[-1].kind in OPERATORS
    following = row[-2] if parted else row[-1]
    leaves = [leaf.text for leaf in following.leaves() if leaf.kind == "NAME"]
    if following.kind != "fraction" or sum(map(leaves.count, DIFFERENTIALS)) < 2:
        return False
    return reader.usual("brackets of a derivative") == parted


def derivative(reader: Interpreter, body: Term, sign: Node, variables: list[Node]) -> Term:
    """The order on the upper `sign` tells a second derivative from one in a square."""
    stated = "".join(script.spelling() for script in split(sign)[1]) or "^1"
    in_powers, total = stated == f"^{len(variables)}", 0
    for node in variables:
        if any(isinstance(part, Opaque) for part in walk(body)):
            raise node.refusal("a derivative of something unread is beyond the notation")
        below = reader.term(node)
        if isinstance(below, Call) and below.name == "transpose" and variables[1:]:
            (below,) = below.arguments  # As in a Hessian.
        variable, order = children(below) if isinstance(below, Pow) else (below, ONE)
        if not isinstance(variable, Symbol) or order not in map(as_term, range(1, 5)):
            raise node.refusal("this derivative is beyond the notation")
        if f"_{variable.name}" in reader.names.measures | reader.names.spreads:
            raise node.refusal("a derivative of a distribution is beyond the notation")
        power = int(cast(Number, order).value)
        for _ in range(1 if in_powers else power):
            body, total = Derivative(body, variable), total + 1
        if in_powers and power > 1:  # By the chain rule.
            body /= order * (variable ** (power - 1) if power > 2 else variable)
    if stated != f"^{total}":
        raise sign.refusal("the orders above and below this derivative do not agree")
    return body


def _is_differential(node: Node) -> bool:
    base, scripts = split(node)
    return base.text in DIFFERENTIALS and all(script.kind == "power" for script in scripts)

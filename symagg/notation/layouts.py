"""What is laid out in rows, or as a list of conditions: matrices, cases and events."""

from collections.abc import Sequence
from functools import reduce
from itertools import groupby

from symagg.notation.ranges import Lower
from symagg.notation.syntax import Node
from symagg.terms import ONE, Call, Event, Matrix, Opaque, Symbol, Term

_COMPARISONS = ("=", "!=", "<", "<=", ">", ">=")


def items(node: Node) -> tuple[Node, ...]:
    """The items of a list, with the signs between them."""
    return node.parts if node.kind == "list" else (node,)


def parted(parts: Sequence[Node], sign: str) -> list[list[Node]]:
    """The stretches of a list between one kind of sign."""
    groups = groupby(parts, lambda part: part.kind in ("COMMA", "GIVEN") and part.text == sign)
    return [list(group) for is_sign, group in groups if not is_sign]


def unread(*nodes: Node) -> Opaque:
    """Print that stands for something of its letters, such as a list with dots or a law."""
    leaves = [leaf for node in nodes for leaf in node.leaves()]
    letters = dict.fromkeys(leaf.text for leaf in leaves if leaf.kind == "NAME")
    shown = (leaf.text for leaf in leaves if leaf.kind not in ("BEGIN", "END", "ACCENT"))
    marks = "".join(f"{leaf.text} " for leaf in leaves if leaf.kind == "ACCENT")
    return Opaque(marks + " ".join(shown), tuple(map(Symbol, letters)))


def matrix(inner: Node, lower: Lower) -> Term:
    rows = [parted(row, "&") for row in parted(items(inner), "\\\\")]
    if len(set(map(len, rows))) > 1 or any(cell[1:] for row in rows for cell in row):
        raise inner.refusal("the rows of a matrix need the same number of entries")
    return Matrix(len(rows[0]), tuple(lower(cell[0]) for row in rows for cell in row))


def cases(inner: Node, lower: Lower) -> Term:
    """Each value times the indicator that its case is the first to hold. One of them must."""
    terms: list[Term] = []
    none: list[Term] = []
    for row in parted(items(inner), "\\\\"):
        value, *conditions = parted(row, "&")
        if value[1:] or len(conditions) != 1:
            raise row[0].refusal("each of the cases needs a value and a condition")
        last = conditions[0][0].text == "otherwise"
        holds = [] if last else [event(conditions[0], lower, symbols=False)]
        terms.append(reduce(Term.__mul__, [*none, *holds, lower(value[0])]))
        if last:
            return reduce(Term.__add__, terms)
        none.append(Event("not", (holds[0],)))
    return Call("where>", (reduce(Term.__add__, terms), ONE - reduce(Term.__mul__, none)))


def is_event(node: Node) -> bool:
    """Whether print shows a relation or a connective, in whatever brackets."""
    node = node.unbraced()
    if node.kind == "brackets" and node.parts[0].text in "([{":
        return is_event(node.parts[1])
    joined = node.kind == "list" and any(p.text in ("and", "or") for p in node.parts[1::2])
    return joined or node.kind == "relation" or (node.kind == "list" and is_event(node.parts[0]))


def event(parts: Sequence[Node], lower: Lower, symbols: bool = True) -> Term:
    """Relations and names of events, joined by commas, `and` or `or`. Its value is 1 or 0."""
    signs = {"and" if part.text == "," else part.text for part in parts[1::2]}
    if len(signs) > 1 or not signs <= {"and", "or"}:
        raise parts[1].refusal("these conditions need brackets")
    if signs:
        return Event(signs.pop(), tuple(event([part], lower, symbols) for part in parts[::2]))
    node = parts[0].unbraced()
    if node.kind == "brackets" and is_event(node):
        return event(items(node.parts[1]), lower, symbols)
    if node.kind != "relation":
        if not symbols:
            raise node.refusal("expected a condition, such as x > 0")
        return Event("is", (lower(node),))
    sides, found = list(map(lower, node.parts[::2])), []
    for k, sign in enumerate(node.parts[1::2]):
        if sign.text not in _COMPARISONS:
            raise sign.refusal("this condition is beyond the notation")
        found.append(Event(sign.text, (sides[k], sides[k + 1])))
    return Event("and", tuple(found)) if found[1:] else found[0]

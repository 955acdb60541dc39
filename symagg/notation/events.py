"""Conditions as events, whose value is 1 where they hold and otherwise 0."""

from collections.abc import Sequence

from symagg.notation.connectives import EVENT_LETTERS
from symagg.notation.lists import Lower, items, parted, unread
from symagg.notation.names import split
from symagg.notation.reach import EVENT
from symagg.notation.syntax import Node
from symagg.terms import (
    INFINITY,
    MEMBER,
    NEVER,
    ZERO,
    Apply,
    Event,
    Pow,
    Symbol,
    Term,
    Tuple,
)

CONNECTIVES = ("and", "or", "but not")
_COMPARISONS = ("=", "!=", "<", "<=", ">", ">=")


def is_event(node: Node) -> bool:
    """Whether print shows a relation or a connective, in whatever brackets."""
    node = node.unbraced()
    if node.kind == "brackets" and node.parts[0].text in "([{":
        return is_event(node.parts[1])
    if node.kind == "list":
        return is_event(node.parts[0]) or any(p.text in CONNECTIVES for p in node.parts[1::2])
    if _is_complement(node):
        return is_event(_complemented(node))
    return node.kind == "relation" or node.text == "∅" or _is_quantified(node)


def _is_complement(node: Node) -> bool:
    if node.kind == "accent":
        return node.parts[0].text == "bar"
    return node.kind == "factor" and [part.spelling() for part in node.parts[1:]] == ["^c"]


def _complemented(node: Node) -> Node:
    return node.parts[node.kind == "accent"].unbraced()


def names_event(node: Node) -> bool:
    return is_event(node) or split(node)[0].text in EVENT_LETTERS


def _is_quantified(node: Node) -> bool:
    last = node.parts[-1] if node.kind == "product" else node
    return last.kind == "brackets" and last.parts[0].text == EVENT


def event(parts: Sequence[Node], lower: Lower, symbols: bool = True) -> Term:
    """Relations and names of events, joined by commas or by one kind of connective."""
    if (groups := parted(parts, ","))[1:]:
        return Event("and", tuple(event(group, lower, symbols) for group in groups))
    signs = {part.text for part in parts[1::2]}
    if len(signs) > 1 or not signs <= {*CONNECTIVES}:
        raise parts[1].refusal("these conditions need brackets")
    if signs:
        first, *others = (event([part], lower, symbols) for part in _shared_out(parts[::2]))
        if signs == {"but not"}:
            return Event("and", (first, *map(_negated, others)))
        return Event(signs.pop(), (first, *others))
    node = parts[0].unbraced()
    if node.kind == "brackets" and is_event(node) and node.parts[0].text != EVENT:
        return event(items(node.parts[1]), lower, symbols)
    if _is_complement(node) and is_event(node):
        return _negated(event(items(_complemented(node)), lower, symbols))
    if node.text == "∅":
        return NEVER
    if _is_quantified(node):
        return Event("and", (lower(node),))
    if node.kind == "relation":
        return _related(node, lower)
    if not symbols:
        raise node.refusal("expected a condition, such as x > 0")
    return Event("is", (lower(node),))


def _negated(inner: Term) -> Event:
    return Event("not", (inner,))


def _shared_out(parts: Sequence[Node]) -> Sequence[Node]:
    """In `x in [0, 1] or [2, 3]`, x may lie in either. A name after the sign may be an event."""
    first = parts[0]
    if first.kind != "relation" or first.parts[1].text not in ("in", "notin"):
        return parts
    sets = [part for part in parts[1:] if not is_event(part)]
    if sets and (first.parts[1].text != "in" or any(part.kind != "brackets" for part in sets)):
        raise sets[0].refusal("these conditions need brackets")
    return [first._replace(parts=(*first.parts[:2], p)) if p in sets else p for p in parts]


def _related(node: Node, lower: Lower) -> Term:
    sides, signs = node.parts[::2], node.parts[1::2]
    if len(signs) == 1 and signs[0].text in ("in", "notin"):
        inside = within(lower(sides[0]), sides[1].unbraced(), lower)
        return inside if signs[0].text == "in" else _negated(inside)
    terms, found = list(map(lower, sides)), []
    for k, sign in enumerate(signs):
        if sign.text not in _COMPARISONS:
            raise sign.refusal("this condition is beyond the notation")
        found.append(Event(sign.text, (terms[k], terms[k + 1])))
    return _all(found)


def _all(events: Sequence[Term]) -> Term:
    return events[0] if len(events) == 1 else Event("and", tuple(events))


def within(member: Term, region: Node, lower: Lower) -> Term:
    """That something lies in an interval, in a finite set, or in a set with a name."""
    if region.kind == "brackets" and not is_event(region):
        opening, listed = region.parts[0].text, items(region.parts[1])
        if opening == "{" and all(part.kind != "DOTS" for part in listed):
            return Event("or", tuple(Event("=", (member, lower(x))) for x in listed[::2]))
        if opening == "{":
            return _member(member, unread(region))
        if opening in "([" and len(listed) == 3 and not isinstance(member, Tuple):
            least, most = lower(listed[0]), lower(listed[2])
            above = Event("<" + "=" * (opening == "["), (least, member))
            below = Event("<" + "=" * (region.parts[2].text == "]"), (member, most))
            return _all([above] * (least != -INFINITY) + [below] * (most != INFINITY))
    match lower(region) if region.kind != "brackets" else None:
        case Pow(Symbol() as name, Symbol("c", ())):
            return _negated(_member(member, name))
        case Symbol() | Apply() as name:
            return _member(member, name)
    raise region.refusal("this set is beyond the notation")


def _member(member: Term, name: Term) -> Event:
    """The set is an argument, since it may be random or vary with an index."""
    point = member.items if isinstance(member, Tuple) else (member,)
    return Event(">", (Apply(Symbol(MEMBER), (*point, name)), ZERO))

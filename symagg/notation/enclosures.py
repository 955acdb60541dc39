"""Brackets of every kind, and what a script after them makes of them."""

from symagg.kernel.names import named
from symagg.notation import events, functions, lists, regions
from symagg.notation.interpreter import Interpreter
from symagg.notation.piecewise import cases
from symagg.notation.reach import EVENT
from symagg.notation.symbols import is_sequence
from symagg.notation.syntax import Node
from symagg.terms import (
    ONE,
    ZERO,
    Add,
    Apply,
    Bound,
    Call,
    Moment,
    Symbol,
    Term,
    Tuple,
    children,
    free_variables,
    walk,
)

_ENCLOSING = {"‖": "norm", "det": "det", "|": "abs", "⌊": "floor", "⌈": "ceiling"}


def bracketed(reader: Interpreter, node: Node) -> Term:
    opening, inner = node.parts[0].text, node.parts[1]
    if opening == EVENT:
        if not events.names_event(inner):
            raise node.refusal("a union or intersection is read only of events")
        return events.event(lists.items(inner), reader.term)
    if opening in ("{", "|") and (inner.kind in ("list", "relation") or events.is_event(inner)):
        raise node.refusal("a set is beyond the notation")
    if opening + node.parts[2].text in ("(]", "[)"):
        raise node.refusal("an interval stands where a number is needed")
    if opening == "cases":
        return cases(inner, reader.term)
    is_matrix = opening in ("matrix", "det")
    term = lists.matrix(inner, reader.term) if is_matrix else reader.term(inner)
    if opening == "⟨":
        return Call("inner", children(term))
    reader.closed[id(term)] = term
    return Call(_ENCLOSING[opening], (term,)) if opening in _ENCLOSING else term


def _may_be_a_matrix(reader: Interpreter, term: Term) -> bool:
    """A product of capitals may be one, as may whatever is transposed, bold or declared so."""
    names = free_variables(term)
    wide = any(name in reader.names.matrices or named(name).font == "bold" for name in names)
    turned = any(isinstance(part, Call) and part.name == "transpose" for part in walk(term))
    return wide or turned or (not isinstance(term, Add) and any(map(str.istitle, names)))


def marked(reader: Interpreter, node: Node, scripts: tuple[Node, ...]) -> Term | None:
    """Brackets with a subscript: a norm, a mean under a law, an entry, or values at ends."""
    opening, inner = node.parts[0].text, node.parts[1]
    below = next((script for script in scripts if script.kind == "subscript"), None)
    rest = tuple(script for script in scripts if script is not below)
    if opening == "⟨" and inner.kind != "list":
        return reader.raised(
            functions.under(reader, below, Moment("E", (reader.term(inner),))), rest
        )
    if opening == "‖":
        starred = tuple(script for script in rest if script.text in ("*", "_*"))
        unsaid = "*" if starred else "any" if "norm" in reader.names.unknowns else "2"
        label = below.parts[1].spelling().removeprefix("ell_") if below else unsaid
        norm = bracketed(reader, node)
        other = Apply(Symbol(f"norm_{label}"), children(norm))
        return reader.raised(norm if label == "2" else other, rest[len(starred) :])
    marks = [script.spelling() for script in scripts]
    if opening in "([" and marks[:1] in (["_+"], ["^+"]):
        body = reader.term(inner)
        if marks[0] == "_+" or not _may_be_a_matrix(reader, body):  # It may be a pseudo-inverse.
            return reader.raised(Call("max", (body, ZERO)), scripts[1:])
    if below is None or opening not in "([":
        return None
    if is_sequence(Node("factor", "", (node, *scripts), node.start)):
        raise node.refusal("a sequence stands where a number is needed")
    places = [leaf for leaf in below.leaves() if leaf.kind in ("NAME", "NUMBER")]
    plain = all(
        leaf.kind in ("NAME", "NUMBER", "COMMA", "BEGIN", "END", "SUBSCRIPT")
        for leaf in below.leaves()
    )
    texts, power = {place.text for place in places}, "".join(s.spelling() for s in rest)
    lettered = texts <= set("ijkl") and (power == "^2" or (power == "^-1" and places[1:]))
    if plain and len(places) <= 2 and (lettered or (not rest and texts <= set("ijkl123"))):
        at = [*map(reader.term, places), ONE][:2]
        if places[1:] and rest and reader.usual("power of an entry") == (power == "^-1"):
            return Call("entry", (reader.raised(reader.term(inner), rest), *at))
        return reader.raised(Call("entry", (reader.term(inner), *at)), rest)
    name, points = regions.evaluated(scripts, reader.term)
    body = reader.term(inner)
    letters = free_variables(body)
    usual = letters & reader.names.differentials or letters - free_variables(Tuple(points))
    if name is None and len(usual) != 1:
        raise below.refusal("name the variable that these ends are for, as in _{x=0}^{1}")
    return Bound("at", name or min(usual), body, Tuple(points))

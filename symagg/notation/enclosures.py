"""Brackets of every kind, and what a script after them makes of them."""

from symagg.notation import functions, layouts, regions
from symagg.notation.interpreter import Interpreter
from symagg.notation.syntax import Node
from symagg.terms import (
    ONE,
    Apply,
    Bound,
    Call,
    Moment,
    Symbol,
    Term,
    Tuple,
    children,
    free_variables,
)

_ENCLOSING = {"‖": "norm", "det": "det", "|": "abs", "⌊": "floor", "⌈": "ceiling"}


def bracketed(reader: Interpreter, node: Node) -> Term:
    opening, inner = node.parts[0].text, node.parts[1]
    if opening == "{" and inner.kind in ("list", "relation"):
        raise node.refusal("a set is beyond the notation")
    if opening + node.parts[2].text in ("(]", "[)"):
        raise node.refusal("an interval stands where a number is needed")
    if opening == "cases":
        return layouts.cases(inner, reader.term)
    is_matrix = opening in ("matrix", "det")
    term = layouts.matrix(inner, reader.term) if is_matrix else reader.term(inner)
    if opening == "⟨":
        return Call("inner", children(term))
    reader.closed[id(term)] = term
    return Call(_ENCLOSING[opening], (term,)) if opening in _ENCLOSING else term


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
        starred = tuple(script for script in rest if script.text == "*")
        unsaid = "*" if starred else "any" if "norm" in reader.names.unknowns else "2"
        label = below.parts[1].spelling() if below else unsaid
        norm = bracketed(reader, node)
        other = Apply(Symbol(f"norm_{label}"), children(norm))
        return reader.raised(norm if label == "2" else other, rest[len(starred) :])
    if below is None or opening not in "([":
        return None
    places = [leaf for leaf in below.leaves() if leaf.kind in ("NAME", "NUMBER")]
    plain = all(
        leaf.kind in ("NAME", "NUMBER", "COMMA", "BEGIN", "END", "SUBSCRIPT")
        for leaf in below.leaves()
    )
    if not rest and plain and len(places) <= 2 and {p.text for p in places} <= set("ijkl123"):
        return Call("entry", (reader.term(inner), *[*map(reader.term, places), ONE][:2]))
    name, points = regions.evaluated(scripts, reader.term)
    body = reader.term(inner)
    letters = free_variables(body)
    usual = letters & reader.names.differentials or letters - free_variables(Tuple(points))
    if name is None and len(usual) != 1:
        raise below.refusal("name the variable that these ends are for, as in _{x=0}^{1}")
    return Bound("at", name or min(usual), body, Tuple(points))

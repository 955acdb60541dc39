"""A name with what follows it: a constant, a symbol, or an unknown function at a point."""

from dataclasses import replace

from symagg.notation import layouts
from symagg.notation.interpreter import Interpreter
from symagg.notation.names import split
from symagg.notation.rows import (
    Row,
    brackets_ahead,
)
from symagg.notation.symbols import symbol
from symagg.notation.syntax import Node
from symagg.terms import (
    INFINITY,
    INVERSE,
    Apply,
    Call,
    Constant,
    Symbol,
    Term,
)


def name_or_call(
    reader: Interpreter,
    name: str,
    base: Node,
    scripts: tuple[Node, ...],
    row: Row,
    called: bool = False,
) -> Term:
    if name in ("partial", "⊤", "•", "otherwise"):
        what = "this derivative" if name == "partial" else f"{name} here"
        raise base.refusal(f"{what} is beyond the notation")
    argument = brackets_ahead(row)
    called = called or bool(argument and reader.names.calls(name, argument))
    transposes = reader.names.primes_transpose and not called
    head, powers = symbol(name, scripts, reader.names, reader.term, transposes)
    constant = _constant(reader, head)
    called &= not any(reader.is_transposed(head, script) for script in powers)
    if name == "pi" and name in reader.names.functions and argument:
        constant = None  # A prior or a policy.
    if constant is not None or argument is None or not called:
        return reader.raised(constant or head, powers)
    if reader.names.may_multiply(name, argument) and not reader.usual("call or product"):
        return reader.raised(head, powers)
    if [script.spelling() for script in powers] == ["^-1"]:
        head, powers = replace(head, name=f"{head.name}_{INVERSE}"), ()
    after = split(row.pop())[1]
    return reader.raised(reader.raised(call(reader, head, argument.parts[1]), powers), after)


def _constant(reader: Interpreter, head: Symbol) -> Term | None:
    if head.indices or head.name in reader.bound or head.name in reader.names.unknowns:
        return None
    constants = {"oo": INFINITY, "e": Constant("e"), "pi": Constant("pi")}
    return constants.get(head.name)


def call(reader: Interpreter, head: Symbol, inner: Node) -> Term:
    """A call. Bars and signs among its arguments, as in `P(Y = 1)`, go into its name."""
    if any(part.kind == "DOTS" for part in layouts.items(inner)):
        return Apply(head, (layouts.unread(inner),))
    if layouts.is_event(inner) and any(
        n.text in ("and", "or", "{") for n in inner.leaves() if n.kind in ("COMMA", "OPEN")
    ):
        sides = layouts.parted(layouts.items(inner), "|")
        events = tuple(layouts.event(side, reader.term) for side in sides)
        return Apply(replace(head, name=head.name + "_|" * len(events[1:])), events)
    pieces = [
        piece
        for part in (inner.parts if inner.kind == "list" else (inner,))
        for piece in (part.parts if part.kind == "relation" else (part,))
    ]
    arguments = tuple(map(reader.term, pieces[::2]))
    signs = "".join(piece.text for piece in pieces[1::2])
    if head == Symbol("Gamma") and len(arguments) == 1:
        return Call("gamma", arguments)
    if signs.strip(","):
        head = replace(head, name=f"{head.name}_{signs}")
    return Apply(head, arguments)

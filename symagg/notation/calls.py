"""A name with what follows it: a constant, a symbol, or an unknown function at a point."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import groupby

from symagg.kernel.names import named
from symagg.notation import events, functions, lists
from symagg.notation.ellipses import elided
from symagg.notation.interpreter import Interpreter
from symagg.notation.names import split
from symagg.notation.refusal import NotationError
from symagg.notation.rows import (
    OPERATORS,
    Row,
    brackets_ahead,
    factor_ahead,
)
from symagg.notation.symbols import RUN, is_sequence, symbol
from symagg.notation.syntax import Node
from symagg.notation.vocabulary import OPERATOR_WORDS
from symagg.terms import (
    INFINITY,
    INVERSE,
    ONE,
    Apply,
    Big,
    Call,
    Constant,
    Event,
    Moment,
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
    if name in ("partial", "⊤", "•", "∅", "#", "otherwise"):
        what = "this derivative" if name == "partial" else f"{name} here"
        raise base.refusal(f"{what} is beyond the notation")
    argument = brackets_ahead(row)
    if name == "plim" and scripts and scripts[0].spelling().endswith("tooo"):
        scripts = scripts[1:]
    bare = bool(row) and row[-1].kind not in OPERATORS and not (argument or scripts)
    if name in OPERATOR_WORDS and bare:
        return Apply(Symbol(name), (reader.product(row, partial(_repeats, name)),))
    if name == "P" and argument and scripts and (found := _drawn(reader, scripts, argument)):
        return reader.raised(found, split(row.pop())[1])
    called = called or bool(argument and reader.names.calls(name, argument))
    called = called or bool(argument and _is_lagged(scripts, argument))
    transposes = reader.names.primes_transpose and not called
    head, powers = symbol(name, scripts, reader.names, reader.term, transposes)
    constant = _constant(reader, head)
    called &= not any(reader.is_transposed(head, script) for script in powers)
    if name == "pi" and name in reader.names.functions and argument:
        constant = None  # A prior or a policy.
    inverse = [script.spelling() for script in powers] == ["^-1"]
    called &= not (inverse and name in reader.names.matrices and named(name).letter.istitle())
    if constant is not None or argument is None or not called:
        return reader.raised(constant or head, powers)
    if reader.names.may_multiply(name, argument) and not reader.usual("call or product"):
        return reader.raised(head, powers)
    if inverse:
        head, powers = replace(head, name=f"{head.name}_{INVERSE}"), ()
    if argument.parts[0].text == "{" and argument.parts[1].kind == "list":
        head = replace(head, name=f"{head.name}_set")  # Unif{-1, 1} is not Unif(-1, 1).
    after = split(row.pop())[1]
    return reader.raised(reader.raised(call(reader, head, argument.parts[1]), powers), after)


def _drawn(reader: Interpreter, scripts: tuple[Node, ...], argument: Node) -> Term | None:
    """A probability with `x ~ D` under it is the mean of an indicator under that law."""
    sampled = any(leaf.text == "sim" for leaf in scripts[0].leaves())
    parts = lists.items(argument.parts[1])
    if scripts[1:] or not sampled or not events.is_event(argument) or lists.parted(parts, "|")[1:]:
        return None
    return functions.under(reader, scripts[0], Moment("E", (events.event(parts, reader.term),)))


def _is_lagged(scripts: tuple[Node, ...], argument: Node) -> bool:
    """Whether this is a member of a family in an earlier or later round, as in `N_a(t-1)`."""
    own = [script.spelling() for script in scripts] in (["_a"], ["_i"], ["_j"], ["_k"])
    return own and argument.spelling() in ("(t-1)", "(t+1)")


def _repeats(name: str, row: Row) -> bool:
    return factor_ahead(row).spelling().startswith(name)


def _constant(reader: Interpreter, head: Symbol) -> Term | None:
    if head.indices or head.name in reader.bound or head.name in reader.names.unknowns:
        return None
    constants = {"oo": INFINITY, "e": Constant("e"), "pi": Constant("pi")}
    return constants.get(head.name)


def call(reader: Interpreter, head: Symbol, inner: Node) -> Term:
    """A call. Bars and signs among its arguments, as in `P(Y = 1)`, go into its name."""
    parts = lists.items(inner)
    if (
        head == Symbol("P")
        and inner.kind == "product"
        and all(map(events.names_event, inner.parts))
    ):
        each = (events.event([part], reader.term) for part in inner.parts)
        return Apply(head, (Event("and", tuple(each)),))
    groups = [list(group) for _, group in groupby(parts, _parts_arguments)]
    dotted = any(part.kind == "DOTS" for part in parts)
    if dotted and any(part.kind == "relation" or part.text in events.CONNECTIVES for part in parts):
        return Apply(head, (lists.unread(inner),))
    logical = not dotted and any(map(_is_logical, groups[::2]))
    pieces: list[Term | Node] = []
    for k, group in enumerate(groups):
        if k % 2 == 0 and logical and (group[1:] or events.is_event(group[0])):
            pieces.append(events.event(group, reader.term))
        else:
            pieces += group[0].parts if group[0].kind == "relation" else group
    pieces = _with_runs(reader, head, parts) if dotted else pieces
    arguments = tuple(x if isinstance(x, Term) else _argument(reader, x) for x in pieces[::2])
    bar = next((k for k, x in enumerate(pieces) if isinstance(x, Node) and x.text == "|"), None)
    arguments = tuple(  # To be given an indicator is to be given a random variable.
        ONE * x if bar and 2 * k > bar and isinstance(x, Event) and x is not pieces[2 * k] else x
        for k, x in enumerate(arguments)
    )
    signs = "".join(piece.text for piece in pieces[1::2] if isinstance(piece, Node))
    if head == Symbol("Gamma") and len(arguments) == 1:
        return Call("gamma", arguments)
    if signs.strip(","):
        head = replace(head, name=f"{head.name}_{signs}")
    return Apply(head, arguments)


def _parts_arguments(node: Node) -> bool:
    return node.kind in ("COMMA", "GIVEN") and node.text not in events.CONNECTIVES


def _is_logical(group: list[Node]) -> bool:
    """Whether an argument is more than comparisons, whose signs could go into the name."""
    first = group[0]
    if first.kind == "relation" and not group[1:]:
        return first.parts[1].text in ("in", "notin")
    return bool(group[1:]) or events.is_event(first)


def _argument(reader: Interpreter, node: Node) -> Term:
    """A sequence such as `(z_t)_t` is read only as a whole argument."""
    return lists.unread(node) if is_sequence(node) else reader.term(node)


def _with_runs(reader: Interpreter, head: Symbol, nodes: Sequence[Node]) -> list[Term | Node]:
    """Arguments with dots among them as one. In a density, `y_1, ..., y_n` is `y_{1:n}`."""
    found: list[Term | Node] = []
    for _, group in groupby(nodes, lambda node: _parts_arguments(node) and node.text != ","):
        own = list(group)
        dots = next((node for node in own if node.kind == "DOTS"), None)
        run = _run(reader, own[::2]) if dots and head.name in ("p", "P") else None
        found += [run or lists.unread(*own)] if dots else own
    return found


def _run(reader: Interpreter, parts: list[Node]) -> Symbol | None:
    if parts[2:] and parts[-2].kind == "DOTS":
        with suppress(NotationError):
            *shown, last = (reader.term(part) for part in (*parts[:-2], parts[-1]))
            match elided("prod", shown, last, parts[-2]):
                case [Big(_, index, Symbol(name, (Symbol(own, ()),)), Term() as low, Term() as up)]:
                    return Symbol(f"{name}_{RUN}", (low, up)) if own == index else None
    return None

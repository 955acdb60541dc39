"""Lists of nodes: their items, their stretches, and the matrices that they lay out."""

from collections.abc import Callable, Sequence
from itertools import groupby

from symagg.notation.syntax import Node
from symagg.terms import Matrix, Opaque, Symbol, Term

Lower = Callable[[Node], Term]


def items(node: Node) -> tuple[Node, ...]:
    """The items of a list, with the signs between them."""
    return node.parts if node.kind == "list" else (node,)


def joined(node: Node) -> bool:
    """Whether a list is no mere row of items or conditions, as `A ∩ B` and `x < 0 or x > 1` are."""
    pairs = zip(items(node)[1::2], items(node)[2::2], strict=False)
    return any(
        sign.text in ("or", "but not") or (sign.text == "and" and part.kind != "relation")
        for sign, part in pairs
    )


def parted(parts: Sequence[Node], sign: str) -> list[list[Node]]:
    """The stretches of a list between one kind of sign."""
    groups = groupby(parts, lambda part: part.kind in ("COMMA", "GIVEN") and part.text == sign)
    return [list(group) for is_sign, group in groups if not is_sign]


def unread(*nodes: Node) -> Opaque:
    """Print that stands for something of its letters, such as a list with dots or a law."""
    leaves = [leaf for node in nodes for leaf in node.leaves()]
    letters = dict.fromkeys(leaf.text for leaf in leaves if leaf.kind == "NAME")
    return Opaque(" ".join(map(_spelt, nodes)), tuple(map(Symbol, letters)))


def _spelt(node: Node) -> str:
    """With only those braces that group, by which x_{i+1} is not x_i + 1."""
    if node.kind == "braces" and not node.unbraced().parts:
        return node.unbraced().text
    return " ".join(map(_spelt, node.parts)) if node.parts else node.text


def matrix(inner: Node, lower: Lower) -> Term:
    rows = [parted(row, "&") for row in parted(items(inner), "\\\\")]
    if len(set(map(len, rows))) > 1 or any(cell[1:] for row in rows for cell in row):
        raise inner.refusal("the rows of a matrix need the same number of entries")
    return Matrix(len(rows[0]), tuple(lower(cell[0]) for row in rows for cell in row))

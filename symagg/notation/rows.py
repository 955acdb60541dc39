"""Looking ahead in the flat row of factors that the grammar makes of a product."""

from symagg.notation.names import split
from symagg.notation.syntax import Node
from symagg.terms import Mul, Term

# The parts of a product that are still to be read, last first.
Row = list[Node]

OPERATORS = ("TIMES", "DIVIDE", "SIGN")


def multiplied(factors: list[Term]) -> Term:
    return factors[0] if len(factors) == 1 else Mul(tuple(factors))


def factor_ahead(row: Row) -> Node:
    """The next factor, past any operator."""
    return row[-2] if row[-1].kind in OPERATORS else row[-1]


def brackets_ahead(row: Row) -> Node | None:
    """The brackets that come next, without their scripts."""
    base = split(row[-1])[0] if row else None
    return base if base and base.kind == "brackets" else None


def factors_in(node: Node) -> list[Node]:
    node = node.unbraced()
    return list(node.parts) if node.kind == "product" else [node]


def slash_of_derivative(differential: str, scripts: tuple[Node, ...], row: Row) -> int | None:
    """Where the slash of `d/dx f`, `df(x)/dx` or `d^2/dx^2 f` stands in the row."""
    if any(script.kind != "power" for script in scripts):
        return None
    for position in range(len(row) - 1, max(len(row) - 5, 1), -1):
        if row[position].kind in OPERATORS:
            found = row[position].text == "/" and row[position - 1].text == differential
            return position if found else None
    return None


def only_index(operator: Node, loose: list[str]) -> str:
    letters = [letter for letter in loose if letter != "n"] or loose
    if len(letters) != 1:
        raise operator.refusal(f"cannot tell the index of this {operator.text}")
    return letters[0]

"""A model that meets every hypothesis and fails the claim, checked by the evaluator."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from flint import fmpq

from symagg.errors import UndecidedError
from symagg.exact.precision import precision
from symagg.kernel.budget import Budget
from symagg.kernel.evaluation import Cell, FiniteModel, fits
from symagg.kernel.proof import Proof, StatementPremises, check
from symagg.kernel.propositions import ANY, NIL, Comparison
from symagg.kernel.rules import Certificate, require
from symagg.kernel.statement import Statement
from symagg.kernel.terms import Declaration, Expr, infinite, walk
from symagg.kernel.values import written

BITS = 256
MAX_WORK = 200_000


@dataclass(frozen=True)
class Refutation:
    """The claim fails at the values in `cells`, where its sides are `left` and `right`."""

    statement: Statement
    cells: Mapping[Cell, Any]
    outcomes: int
    left: Expr
    right: Expr


def independent(statement: Statement) -> frozenset[Declaration]:
    """The symbols that get sources of their own. Any such model is one of the statement's."""
    parts = (part for fact in statement.hypotheses for part in walk(fact.comparison.left))
    pairs = (side.symbols for p in parts if p.head == "dependence" for side in p.parts[:2])
    return frozenset[Declaration]().union(*statement.independent, *pairs)


def evaluable(setting: StatementPremises) -> tuple[Comparison, Comparison]:
    """The claim with neither limits nor infinite sides, and the claim with its limits taken."""
    claim = setting.statement.claim
    if not setting.has_limit and not any(map(infinite, claim.sides)):
        return claim, claim
    return setting.run(lambda goal: (setting.opened(goal).claim, setting.without_limits(goal)), [])


def refute(
    setting: StatementPremises,
    cells: Mapping[Cell, Any],
    outcomes: int,
    worked: Iterable[Proof] = (),
) -> Refutation:
    """Side conditions: each value is of its symbol's sort, and the hypotheses and doubts hold.

    Each proof in `worked` gives the value of an integral or series, and rests on nothing.
    """
    statement = setting.statement
    require(not statement.barred, statement.barred)
    require(outcomes > 0 and all(map(_is_sorted, cells.items())), "a value is not of its sort")
    claim, sides = evaluable(setting)
    model = FiniteModel(cells, Budget(MAX_WORK), outcomes, independent(statement))
    known = {}
    for proof in worked:
        left, signs, right = proof.statement.claim
        require(signs == NIL and not proof.used and not proof.conditions, "a value is not proved")
        known[left] = right
    model.worked = known.get
    with precision(BITS):
        for fact in (*statement.hypotheses, *statement.doubts):
            met = (model.holds(fact.comparison, at, fact.guards) for at in model.instances(fact))
            require(all(met), "a hypothesis fails")
        for left, right in model.sides(claim, {}):
            try:
                if fits(claim, left, right):
                    continue
            except UndecidedError:
                continue
            shown = (written(left), written(right)) if sides == claim else sides.sides
            return Refutation(statement, {c: cells[c] for c in model.seen}, outcomes, *shown)
    raise UndecidedError("the claim holds at these values")


def refute_numbers(statement: Statement, certificate: Certificate) -> Refutation:
    """A claim about numbers that are too close for enclosures, from a proof of its denial."""
    claim = statement.claim
    require(not statement.barred, statement.barred)
    premises = statement.hypotheses + statement.doubts
    require(not claim.gap.symbols and not premises, "it is not about numbers alone")
    denial = Statement(
        Comparison(claim.left, ANY - claim.signs, claim.right), lemmas=statement.lemmas
    )
    equation = StatementPremises(Statement(claim._replace(signs=NIL)), Budget())
    require(not equation.unmet[0], "a side may have no value, or none on which texts agree")
    check(denial, certificate)
    return Refutation(statement, {}, 1, *claim.sides)


def _is_sorted(entry: tuple[Cell, Any]) -> bool:
    (symbol, _, _), value = entry
    members = value if symbol.sort.kind in ("set", "region") else (value,)
    if any(not isinstance(k, fmpq) for k in members) or len(set(members)) < len(members):
        return False
    if symbol.sort.kind == "event":
        return value in (0, 1)
    numbers = symbol.sort.numbers
    return numbers == "real" or all(k.q == 1 and (numbers == "integer" or k > 0) for k in members)

"""The whole derivation of a problem: term by term if it is of hand size, and else in outline."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from symagg.aggregation.steps.aggregates import aggregate_steps, diversity_steps
from symagg.aggregation.steps.best import best_temperature_steps
from symagg.aggregation.steps.exponential import TITLE, weight_steps
from symagg.aggregation.steps.model import DerivationStep, chain
from symagg.aggregation.steps.notation import DIGITS, T, approximation
from symagg.aggregation.steps.optimum import least_squares_steps
from symagg.aggregation.steps.risks import data_steps, given_risk_steps, risk_steps, selection_steps
from symagg.aggregation.weights import read_temperature
from symagg.terms.tree import ONE, Apply, Big, Call, Symbol, Term

if TYPE_CHECKING:
    from symagg.aggregation.problem import Problem
    from symagg.aggregation.temperature.best import BestTemperature

MAX_WORKED_ROWS = 20
MAX_WORKED_CANDIDATES = 6
MAX_WORKED_BITS = 256

_I, _J, _K = Symbol("i"), Symbol("j"), Symbol("k")


def derivation(
    problem: Problem,
    best: BestTemperature | None = None,
    temperatures: Sequence[Any] = (),
) -> list[DerivationStep]:
    """From the data to every procedure, with the exponential weights at some temperatures."""
    if problem.n > MAX_WORKED_ROWS or not _has_few_short_risks(problem):
        return _outline(problem) + _weights_in_outline(problem, temperatures)
    steps = data_steps(problem) + risk_steps(problem) + selection_steps(problem)
    if len(problem.names) == 1:
        return steps
    steps += least_squares_steps(problem)
    ordered = _in_order(temperatures)
    last_in_symbol = [t for t in ordered if not _is_value(t)][-1]
    for temperature in ordered:
        aggregate = problem.exponential_weights(temperature)
        steps += weight_steps(problem.risks, temperature, problem.prior)
        steps += aggregate_steps(aggregate)
        if temperature.is_positive:
            steps += diversity_steps(aggregate)
        if best and temperature == last_in_symbol:
            steps += best_temperature_steps(best)
    return steps


def _in_order(temperatures: Sequence[Any]) -> list[Any]:
    """The symbol T and its limits, then the values: once T has a value, it keeps it."""
    return sorted(dict.fromkeys(map(read_temperature, ["T", *temperatures])), key=_is_value)


def _is_value(temperature: Any) -> bool:
    return bool(temperature.is_number and temperature.is_positive)


def general_weight() -> tuple[Term, Term]:
    """`w_j(T)`, and its definition for any number of candidates."""

    def mass(index: Term) -> Term:
        return Symbol("pi", (index,)) * Call("exp", (-(Symbol("R", (index,)) / T),))

    return Apply(Symbol("w", (_J,)), (T,)), mass(_J) / Big("sum", "k", mass(_K), ONE, Symbol("M"))


def _has_few_short_risks(problem: Problem) -> bool:
    if len(problem.names) > MAX_WORKED_CANDIDATES:
        return False
    return all((risk.p * risk.q).bit_length() <= MAX_WORKED_BITS for risk in problem.risks)


def _outline(problem: Problem) -> list[DerivationStep]:
    def over(index: str, size: str, body: Term) -> Term:
        return Big("sum", index, body, ONE, Symbol(size))

    def error(index: Term) -> Term:
        return Apply(Symbol("f", (index,)), (Symbol("x", (_I,)),)) - Symbol("y", (_I,))

    share = Symbol("p", (_I,)) if problem.is_population else ONE / Symbol("n")
    entry, selection, fit = Symbol("G", (_J, _K)), problem.select(), problem.least_squares()
    gram = chain(entry, "=", over("i", "n", share * (error(_J) * error(_K))))
    slope = chain(Symbol("c", (_J,)), "=", over("k", "M", entry * Symbol("w", (_K,))))
    opening = (
        f"Sums are written out for up to {MAX_WORKED_ROWS} rows and {MAX_WORKED_CANDIDATES} "
        "candidates of short numbers, so this is an outline. Everything follows from the mean "
        "products of the candidates' errors, and the diagonal holds the risks:"
    )
    least = ("The least risk is about ", approximation(selection.risk, DIGITS), ", that of ")
    optimal = (
        "Weights in the simplex are optimal exactly when no candidate has a value below their "
        "risk. An exact solver finds such weights, and their risk is about "
    )
    return [
        DerivationStep(
            (opening,), (gram, chain(Symbol("R", (_J,)), "=", Symbol("G", (_J, _J)))), "Risks"
        ),
        DerivationStep((*least, problem.names[selection.indices[0]], "."), title="Selection"),
        DerivationStep(("For any weights, define",), (slope,), "Least squares"),
        DerivationStep((optimal, approximation(fit.risk, DIGITS), ".")),
    ]


def _weights_in_outline(problem: Problem, temperatures: Sequence[Any]) -> list[DerivationStep]:
    """The weights need only the risks, so a few candidates are worked through on any rows."""
    if not _has_few_short_risks(problem):
        weight, definition = general_weight()
        words = ("The risks and the prior give the weights:",)
        return [DerivationStep(words, (chain(weight, "=", definition),), TITLE)]
    steps = given_risk_steps(problem.risks, problem.prior)
    for temperature in _in_order(temperatures):
        steps += weight_steps(problem.risks, temperature, problem.prior)
    return steps

"""The parts that several kinds ask."""

from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import Any

import sympy

from symagg.aggregation.aggregate import Aggregate, q
from symagg.aggregation.problem import Problem
from symagg.aggregation.slips import Slip, slips
from symagg.aggregation.steps.notation import member
from symagg.exact.reals import sign
from symagg.exercises.parts import Part
from symagg.exercises.subjects import Quantity
from symagg.exercises.traps import asked, once, trap
from symagg.exercises.wording import words
from symagg.render.formulas import formula
from symagg.render.report import Math, Text
from symagg.terms import Symbol, Term

Slips = Callable[[], Sequence[Slip]]


def at(temperature: object) -> Math:
    """`T = 2`."""
    return formula(Symbol("T"), "=", temperature)


def risks(problem: Problem) -> Part:
    """The candidates' risks."""
    which = "population risks" if problem.is_population else "risks"
    prompt = f"Find the candidates' {which}, in order."
    part = asked(prompt, problem.risks, once(slips, problem, "risks"), attrgetter("risks"))
    return part.about("risks", problem)


def quantity(prompt: Text, aggregate: Aggregate, name: Quantity, found: Slips) -> Part:
    """An attribute of the aggregate, such as "weights" or "risk"."""
    return asked(prompt, getattr(aggregate, name), found, attrgetter(name)).about(name, aggregate)


def second_weight(prompt: Text, source: Any, found: Slips) -> Part:
    """The second of the `weights` of an aggregate, or of another source."""
    part = asked(prompt, source.weights[1], found, lambda slip: slip.weights[1])
    return part.about("weights", source, entry=2)


def risk_in_q(problem: Problem) -> Part:
    """The risk of two candidates' mixture, as a polynomial in the weight on the second."""
    prompt = words("Write the aggregate's risk as a polynomial in the weight $q$ on $f_2$.")
    mixture = problem.mix([1 - q, q])
    found = once(lambda: slips(problem, "aggregate_risk", weights=mixture.weights))
    return asked(prompt, mixture.risk_in_q, found, attrgetter("risk")).about("risk", mixture)


def candidate(prompt: str, count: int, best: Sequence[int]) -> Part:
    """One candidate, or a tie among the `best`."""
    choices = (*(f"candidate {j + 1}" for j in range(count)), "tie")
    hint = " Name the candidate, or answer with the word tie."
    answer = "tie" if best[1:] else choices[best[0]]
    return Part(prompt + hint, answer, words=choices)


def is_below(prompt: Text, left: sympy.Expr, right: sympy.Expr) -> Part:
    """Whether one number is below another."""
    return Part(prompt, "yes" if sign(left - right) < 0 else "no", words=("yes", "no"))


def selection(problem: Problem) -> Part:
    """The candidate that hard selection takes."""
    prompt = "Which candidate does hard selection take?"
    return candidate(prompt, len(problem.names), problem.select().indices).about(None, problem)


def least_squares(problem: Problem) -> list[Part]:
    """The best weights, where they are unique, and their risk."""
    fit, found = problem.least_squares(), once(slips, problem, "least_squares")
    prompt = words(
        "Find the weights in the simplex, @, that give the least risk.", _weights(problem)
    )
    weights = [quantity(prompt, fit, "weights", found)] if fit.unique else []
    return [*weights, quantity("Find the least risk over the simplex.", fit, "risk", found)]


def exponential(problem: Problem, temperature: object) -> list[Part]:
    """The exponential weights at one temperature, and their risk."""
    aggregate = problem.exponential_weights(temperature)
    found = once(slips, problem, "exponential_weights", temperature)
    prompt = words("Find the exponential weights @ at @.", _weights(problem), at(temperature))
    return [
        quantity(prompt, aggregate, "weights", found),
        quantity("Find the risk of the aggregate with those weights.", aggregate, "risk", found),
    ]


def best_temperature(problem: Problem, best: Aggregate) -> list[Part]:
    """The temperature of least risk, and that risk."""
    temperature = best.temperature  # type: ignore[attr-defined]
    traps = [trap("inverse-temperature", 1 / temperature)]
    if problem.n > 1 and not problem.is_population:
        traps.append(trap("summed-loss", problem.n * temperature))
    prompt = "Find the temperature at which the exponential weights have the least risk."
    average = trap("average-risk", best.average_risk)
    return [
        Part(prompt, temperature, lambda: traps).about("temperature", best),
        Part("Find the risk at that temperature.", best.risk, lambda: [average]).about(
            "risk", best
        ),
    ]


def _weights(problem: Problem) -> tuple[Term, ...]:
    return tuple(member("w", j) for j in range(len(problem.names)))

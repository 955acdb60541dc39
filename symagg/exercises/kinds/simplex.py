"""Exercises on hard selection and on least squares over the simplex."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from random import Random

from symagg.aggregation import steps
from symagg.aggregation.slips import slips
from symagg.aggregation.steps.aggregates import quadratic
from symagg.aggregation.steps.notation import fractions
from symagg.exercises.kinds import asking, draws
from symagg.exercises.model import Given, Kind, Question
from symagg.exercises.parts import Part
from symagg.exercises.traps import once
from symagg.exercises.wording import data, proved_in, sentence, words
from symagg.render.report import Block
from symagg.reports.derivation import step_blocks

_TITLE = "Selection and least squares"


def _least_squares(given: Given) -> Question:
    problem = given.problem
    pieces = (steps.risk_steps, steps.selection_steps, steps.least_squares_steps)
    return Question(
        data(problem),
        [asking.risks(problem), asking.selection(problem), *asking.least_squares(problem)],
        lambda: step_blocks(step for piece in pieces for step in piece(problem)),
    )


def _with_vertex(given: Given | None, wanted: Callable[[Fraction], bool]) -> Given | None:
    """The numbers, if the risk as a parabola in one weight has its vertex where it is wanted."""
    if given is None:
        return None
    constant, slope, curvature = quadratic(given.problem, on=0)
    if not curvature or not wanted(vertex := -slope / (2 * curvature)):
        return None
    return given if draws.by_hand([vertex, constant - curvature * vertex**2]) else None


def _draw_interior(random: Random) -> Given | None:
    return _with_vertex(draws.sample(random), lambda vertex: 0 < vertex < 1 and 2 * vertex != 1)


def _draw_boundary(random: Random) -> Given | None:
    return _with_vertex(draws.sample(random), lambda vertex: not 0 <= vertex <= 1)


def _draw_tie(random: Random) -> Given | None:
    return _with_vertex(draws.tied_sample(random), lambda vertex: 2 * vertex == 1)


def _fixed_weights(given: Given) -> Question:
    problem = given.problem
    mixture, least = problem.mix(given.weights), min(problem.risks)
    found = once(lambda: slips(problem, "aggregate_risk", weights=mixture.weights))
    prompt = words("Find the risk of the aggregate with the fixed weights @.", given.weights)
    parts = [
        asking.quantity(prompt, mixture, "risk", found),
        asking.is_below(
            "Does the best candidate beat it? Answer yes or no.", least, mixture.risk
        ).about(None, mixture),
        Part(
            "What does the comparison with the best candidate promise, and what does it not?", None
        ),
    ]

    def solution() -> list[Block]:
        working = [*steps.aggregate_steps(mixture), *steps.diversity_steps(mixture)]
        return [
            *step_blocks([*steps.risk_steps(problem), *working]),
            sentence(
                "The best candidate has risk @, so it beats this aggregate. Convexity only keeps "
                "a mixture below the weighted average of the risks. It is the optimised mixture "
                "that never loses to the best candidate, and only on the data it was fitted to.",
                least,
            ),
            proved_in("oracle"),
        ]

    return Question(data(problem), parts, solution)


def _draw_fixed_weights(random: Random) -> Given | None:
    share = Fraction(random.choice(("1/4", "1/3", "1/2", "2/3", "3/4")))
    given = replace(draws.sample(random, sizes=(2, 3)), weights=(share, 1 - share))
    risk, *risks = fractions([given.problem.mix(given.weights).risk, *given.problem.risks])
    return given if min(risks) < risk and draws.by_hand([risk]) else None


KINDS = (
    Kind(
        "interior-optimum",
        _TITLE,
        _least_squares,
        Given((0, 1, 2), ((0, 0, 2), (1, 1, 1))),
        _draw_interior,
        "The optimum is interior, and beats the selected candidate",
    ),
    Kind(
        "tied-selection",
        _TITLE,
        _least_squares,
        Given((0, 0), ((0, 2), (2, 0))),
        _draw_tie,
        "Two different candidates tie, and the optimum beats both",
    ),
    Kind(
        "boundary-optimum",
        _TITLE,
        _least_squares,
        draw=_draw_boundary,
        promise="The optimum is one candidate; without the bounds, a weight would be negative",
    ),
    Kind(
        "fixed-weights",
        "A fixed mixture",
        _fixed_weights,
        Given((0,), ((0,), (2,)), weights=(Fraction(1, 2), Fraction(1, 2))),
        _draw_fixed_weights,
        "The mixture is worse than the best candidate",
    ),
)

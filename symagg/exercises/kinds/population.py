"""Exercises on a response with two values: its population risks, and samples that mislead."""

from dataclasses import replace
from fractions import Fraction
from random import Random

from symagg.aggregation import steps
from symagg.aggregation.problem import Problem
from symagg.aggregation.steps.aggregates import quadratic, two_candidates
from symagg.aggregation.steps.notation import F_W, Q, exact
from symagg.aggregation.steps.optimum import completed_square
from symagg.exercises.kinds import asking, draws
from symagg.exercises.model import Given, Kind, Question
from symagg.exercises.parts import Part
from symagg.exercises.wording import data, sentence
from symagg.render.formulas import formula
from symagg.render.report import Block
from symagg.reports.derivation import step_blocks


def _two_values(low: int, high: int, chance: Fraction) -> Given:
    """A response that is `high` with this chance, and a constant candidate at either value."""
    return Given((low, high), ((low, low), (high, high)), probabilities=(1 - chance, chance))


def _draw_population(random: Random) -> Given | None:
    low, chance = random.randint(-3, 9), random.choice(draws.SHARES)
    return _two_values(low, low + random.randint(1, 6), chance) if 2 * chance != 1 else None


def _population(given: Given) -> Question:
    problem = given.problem
    parts = [asking.risks(problem), asking.risk_in_q(problem), *asking.least_squares(problem)]

    def solution() -> list[Block]:
        _, square = completed_square(quadratic(problem, on=1), Q)
        fit = problem.least_squares()
        working = [
            steps.DerivationStep(
                ("With weight ", Q, " on the second candidate,"),
                two_candidates(problem, F_W, Q, on=1),
            ),
            steps.DerivationStep(("Complete the square:",), (square,)),
        ]
        return [
            *step_blocks([*steps.risk_steps(problem), *working]),
            sentence(
                "The square vanishes for the weights @, which leaves the risk @.",
                fit.weights,
                fit.risk,
            ),
        ]

    return Question(data(problem), parts, solution)


def _unlucky_sample(given: Given) -> Question:
    population, size, high = given.problem, given.size, given.y[1]
    sample = Problem([high] * size, [[column[1]] * size for column in given.candidates])
    fit = sample.least_squares()
    fitted = population.mix(fit.weights)
    chance = population.probabilities[1]
    statement = sentence(
        "Least-squares weights in the simplex are fitted to @ independent draws from this "
        "population. Every response drawn happens to be @.",
        *(size, formula(high)),
    )
    parts = [
        Part("Find the probability of such a sample.", chance**size).about("probability"),
        Part("Find the fitted aggregate's risk on that sample.", fit.risk).about(
            "risk", fit, data="sample"
        ),
        Part("Find its risk on the population.", fitted.risk).about(
            "risk", fitted, data="population"
        ),
    ]

    def solution() -> list[Block]:
        power = formula(exact(given.probabilities[1]) ** size, "=", chance**size)
        return [
            *step_blocks(steps.risk_steps(population)),
            sentence(
                "The draws are independent, so the sample has probability @. On it $f_2$ makes no "
                "error, so the fitted weights are @ and their risk on the sample is @.",
                *(power, fit.weights, fit.risk),
            ),
            *step_blocks(steps.aggregate_steps(fitted)),
            sentence("That is worse than @, the risk of $f_1$.", population.risks[0]),
        ]

    return Question([*data(population), statement], parts, solution)


def _draw_unlucky_sample(random: Random) -> Given | None:
    given = _draw_population(random)
    if given is None or 2 * given.probabilities[1] > 1:
        return None
    return replace(given, size=random.randint(2, 4))


_BERNOULLI = _two_values(0, 1, Fraction(1, 4))

KINDS = (
    Kind(
        "population",
        "Risk on a population",
        _population,
        _BERNOULLI,
        _draw_population,
        "The population's optimum is interior, and beats both candidates",
    ),
    Kind(
        "unlucky-sample",
        "From a sample to the population",
        _unlucky_sample,
        replace(_BERNOULLI, size=3),
        _draw_unlucky_sample,
        "The fit is perfect on the sample, and worse than the best candidate on the population",
    ),
)

"""Exercises on exponential weights."""

from dataclasses import replace
from fractions import Fraction
from random import Random
from types import SimpleNamespace

import sympy

from symagg.aggregation import steps
from symagg.aggregation.problem import Problem
from symagg.aggregation.slips import slips, weight_slips
from symagg.aggregation.steps.aggregates import quadratic
from symagg.aggregation.steps.notation import DIGITS, F_T, fractions, risk_of, weight_at
from symagg.aggregation.weights import T, exponential_weights
from symagg.exact.reals import sign
from symagg.exercises.kinds import asking, draws
from symagg.exercises.model import Given, Kind, Numbers, Question
from symagg.exercises.parts import Part
from symagg.exercises.traps import TEMPERATURE_DIVIDED, TEMPERATURE_KEPT, asked, once, trap
from symagg.exercises.wording import EQUAL_PRIOR, data, sentence, stating, words
from symagg.render.formulas import decimal, equation, formula, number
from symagg.render.report import Block, ReportTable, Text
from symagg.reports.derivation import step_blocks


def _worked(problem: Problem, temperature: object) -> list[steps.DerivationStep]:
    """From the risks to the aggregate's own risk."""
    return [
        *steps.weight_steps(problem.risks, temperature, problem.prior),
        *steps.aggregate_steps(problem.exponential_weights(temperature)),
    ]


def _best_temperature(given: Given) -> Question:
    problem, temperatures = given.problem, given.temperatures
    best = problem.best_temperature()
    aggregate = problem.exponential_weights()
    listed = [asking.at(value) for value in temperatures]
    parts = [
        asking.risks(problem),
        asking.second_weight(
            words("Write the exponential weight on $f_2$ as a function of the temperature $T$."),
            aggregate,
            once(slips, problem),
        ),
        asking.risk_in_q(problem),
        Part(
            words("Find the aggregate's risk at @, at @ and at @.", *listed),
            tuple(aggregate.at(value).risk for value in temperatures),
            lambda: [
                trap("average-risk", tuple(aggregate.at(t).average_risk for t in temperatures))
            ],
        ).about("risk", aggregate, temperatures=temperatures),
        *asking.best_temperature(problem, best),
    ]

    def solution() -> list[Block]:
        return [
            *step_blocks([*steps.risk_steps(problem), *_worked(problem, T)]),
            *_across(problem, temperatures),
            *step_blocks(steps.best_temperature_steps(best)),
        ]

    return Question([*data(problem), EQUAL_PRIOR], parts, solution)


def _across(problem: Problem, temperatures: Numbers) -> list[Block]:
    rows: list[list[Text]] = [
        [formula(a.temperature), number(a.weights[1], DIGITS), decimal(a.risk, DIGITS)]
        for a in map(problem.exponential_weights, temperatures)
    ]
    header: list[Text] = [words("$T$"), words("$w_2(T)$"), formula(risk_of(F_T, population=False))]
    cold, hot = (problem.exponential_weights(end).risk for end in (0, sympy.oo))
    limits = "The risk tends to @ as the temperature falls to zero, and to @ as it grows."
    return [ReportTable(header, rows), sentence(limits, cold, hot)]


def _draw_best_temperature(random: Random) -> Given | None:
    given = draws.sample(random, sizes=(2, 3))
    constant, slope, curvature = quadratic(given.problem, on=1)
    gap = abs(slope + curvature)
    if not (gap and 0 < -slope < 2 * curvature and gap.denominator <= 2):
        return None
    if not draws.by_hand([slope / (2 * curvature), constant - slope**2 / (4 * curvature)]):
        return None
    return replace(given, temperatures=(gap / 4, gap / 2, gap))


def _risk_correction(given: Given) -> Question:
    problem, (temperature,) = given.problem, given.temperatures
    aggregate = problem.exponential_weights(temperature)
    found = once(slips, problem, "exponential_weights", temperature)
    weight = words("Find the exponential weight on $f_2$ at @.", asking.at(temperature))
    average = "Find the average of the candidates' risks under these weights."
    parts = [
        asking.second_weight(weight, aggregate, found),
        asking.quantity("Find the risk of the aggregate.", aggregate, "risk", found),
        asking.quantity(average, aggregate, "average_risk", found),
        asked(
            "By how much is the aggregate's risk below that average?",
            aggregate.diversity,
            found,
            lambda slip: slip.average_risk - slip.risk,
        ).about("diversity", aggregate),
    ]

    def solution() -> list[Block]:
        opening = [*steps.risk_steps(problem), *_worked(problem, temperature)]
        return step_blocks([*opening, *steps.diversity_steps(aggregate)])

    return Question([*data(problem), EQUAL_PRIOR], parts, solution)


def _draw_risk_correction(random: Random) -> Given | None:
    y = random.randint(0, 9)
    first, second = random.sample(range(y - 4, y + 5), 2)
    return _at_a_temperature(random, Given((y,), ((first,), (second,))))


def _at_a_temperature(random: Random, given: Given) -> Given | None:
    temperature = draws.temperature(random, fractions(given.problem.risks))
    return replace(given, temperatures=(temperature,)) if temperature else None


def _equal_risks(given: Given) -> Question:
    problem = given.problem
    aggregate, found = problem.exponential_weights(), once(slips, problem)
    weights = words("Find the exponential weights $(w_1, w_2)$ at a temperature $T$.")
    parts = [
        asking.risks(problem),
        asking.quantity(weights, aggregate, "weights", found),
        asking.quantity("Find the risk of the aggregate.", aggregate, "risk", found),
    ]

    def solution() -> list[Block]:
        mixture = steps.aggregate_steps(problem.mix(aggregate.weights))
        return step_blocks(
            [*steps.risk_steps(problem), *steps.weight_steps(problem.risks), *mixture]
        )

    return Question([*data(problem), EQUAL_PRIOR], parts, solution)


def _weighed(risks: Numbers, temperature: object) -> SimpleNamespace:
    """The values of a question that gives risks, and no data."""
    weights = exponential_weights(risks, temperature)
    return SimpleNamespace(risks=risks, temperature=temperature, weights=weights)


def _weight_ratio(given: Given) -> Question:
    source = _weighed(given.risks, T)
    ratio = 1 / source.weights[1] - 1
    parts = [
        asking.candidate(
            "Which candidate has the larger exponential weight?",
            2,
            [given.risks.index(min(given.risks))],
        ).about(None, source),
        asked(
            words("Write the ratio $w_1(T)/w_2(T)$ as a function of the temperature $T$."),
            ratio,
            # Weights that were never normalised still have the right ratio.
            lambda: [
                slip for slip in weight_slips(given.risks) if slip.mistake.id != "unnormalized"
            ],
            lambda slip: 1 / slip.weights[1] - 1,
        ).about("ratio", source),
    ]

    def solution() -> list[Block]:
        return [
            *step_blocks(steps.weight_steps(given.risks)),
            sentence("The smaller risk earns the larger weight, and the ratio is"),
            equation(weight_at(0) / weight_at(1), "=", ratio),
        ]

    return Question([*stating(steps.given_risk_steps(given.risks)), EQUAL_PRIOR], parts, solution)


def _aggregate_risk(given: Given) -> Question:
    problem, (temperature,) = given.problem, given.temperatures
    aggregate = problem.exponential_weights(temperature)
    found = once(slips, problem, "exponential_weights", temperature)
    predictions = words("Find the aggregate's predictions at @.", asking.at(temperature))
    comparison = words("Is that below the risk of $f_1$? Answer yes or no.")
    parts = [
        asking.quantity(predictions, aggregate, "predictions", found),
        asking.quantity("Find the risk of the aggregate.", aggregate, "risk", found),
        asking.is_below(comparison, aggregate.risk, problem.risks[0]).about(None, aggregate),
    ]

    def solution() -> list[Block]:
        return [
            *step_blocks([*steps.risk_steps(problem), *_worked(problem, temperature)]),
            sentence("This is below @, the smaller of the candidates' risks.", min(problem.risks)),
        ]

    return Question([*data(problem), EQUAL_PRIOR], parts, solution)


def _draw_aggregate_risk(random: Random) -> Given | None:
    sample = draws.sample(random, sizes=(2, 3))
    _, slope, curvature = quadratic(sample.problem, on=1)
    given = _at_a_temperature(random, sample) if 0 < -slope < 2 * curvature else None
    if given is None:
        return None
    risk = sample.problem.exponential_weights(given.temperatures[0]).risk
    # By a margin that three digits show.
    return given if sign(risk - min(sample.problem.risks) * sympy.Rational(49, 50)) < 0 else None


def _summed_loss(given: Given) -> Question:
    (temperature,), size = given.temperatures, given.size
    statement = sentence(
        "These are means over @ observations. The prior weights are equal, and the temperature "
        "is @.",
        size,
        temperature,
    )
    scaled = sympy.Rational(temperature) * size
    parts = [
        asking.second_weight(
            words("Find the exponential weight on $f_2$."),
            _weighed(given.risks, temperature),
            once(weight_slips, given.risks, temperature, None, size),
        ),
        Part(
            "A program uses summed losses instead. At what temperature does it give these weights?",
            scaled,
            lambda: [
                trap("summed-loss", scaled / size, TEMPERATURE_KEPT),
                trap("summed-loss", scaled / size**2, TEMPERATURE_DIVIDED),
            ],
        ).about("temperature"),
    ]

    def solution() -> list[Block]:
        return [
            *step_blocks(steps.weight_steps(given.risks, temperature)),
            sentence(
                "Summing multiplies each loss by @. The exponents stay as they are if the "
                "temperature is multiplied by @ too, which makes it @.",
                *(size, size, scaled),
            ),
        ]

    return Question([*stating(steps.given_risk_steps(given.risks)), statement], parts, solution)


def _draw_summed_loss(random: Random) -> Given | None:
    risks = draws.risk_pair(random)
    temperature = draws.temperature(random, risks)
    size = random.choice((2, 3, 4, 5, 8, 10, 20, 50))
    return Given(risks=risks, temperatures=(temperature,), size=size) if temperature else None


def _prior_weights(given: Given) -> Question:
    problem, (temperature,) = given.problem, given.temperatures
    return Question(
        data(problem),
        [asking.risks(problem), *asking.exponential(problem, temperature)],
        lambda: step_blocks([*steps.risk_steps(problem), *_worked(problem, temperature)]),
    )


def _draw_prior_weights(random: Random) -> Given | None:
    share = random.choice(draws.SHARES)
    given = replace(draws.sample(random, sizes=(2, 3)), prior=(share, 1 - share))
    return _at_a_temperature(random, given) if 2 * share != 1 else None


KINDS = (
    Kind(
        "best-temperature",
        "The risk across temperatures",
        _best_temperature,
        Given((0, 1), ((0, 0), (2, 2)), temperatures=(Fraction(1, 2), 1, 2)),
        _draw_best_temperature,
        "The best temperature is finite and has a closed form",
    ),
    Kind(
        "risk-correction",
        "One observation",
        _risk_correction,
        Given((0,), ((1,), (3,)), temperatures=(4,)),
        _draw_risk_correction,
        "The risks differ",
    ),
    Kind(
        "equal-risks",
        "Weights at any temperature",
        _equal_risks,
        Given((0, 1), ((0, 0), (1, 1))),
        draws.tied_sample,
        "Two different candidates tie",
    ),
    Kind(
        "weight-ratio",
        "The ratio of two weights",
        _weight_ratio,
        Given(risks=(2, 5)),
        lambda random: Given(risks=draws.risk_pair(random)),
        "The risks differ",
    ),
    Kind(
        "aggregate-risk",
        "Predictions and their risk",
        _aggregate_risk,
        Given((0, 1), ((0, 0), (2, 2)), temperatures=(2,)),
        _draw_aggregate_risk,
        "The aggregate beats both candidates",
    ),
    Kind(
        "summed-loss",
        "Summed and mean loss",
        _summed_loss,
        draw=_draw_summed_loss,
        promise="The risks differ",
    ),
    Kind(
        "prior-weights",
        "Weights under a prior",
        _prior_weights,
        draw=_draw_prior_weights,
        promise="The risks differ, and so do the prior weights",
    ),
)

"""An exercise on an instructor's own problem, with the parts that its numbers allow."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, count

import sympy

from symagg.aggregation.problem import Problem
from symagg.aggregation.steps import derivation
from symagg.aggregation.steps.notation import data_terms, fractions
from symagg.aggregation.weights import read_temperature
from symagg.errors import LimitError, SymaggError
from symagg.exact.digits import rounded
from symagg.exact.numbers import exact_text, to_sympy
from symagg.exact.reals import Enclosed
from symagg.exercises.kinds import asking
from symagg.exercises.model import Given, Kind, Numbers, Question
from symagg.exercises.wording import EQUAL_PRIOR, sentence
from symagg.render.formulas import formula
from symagg.render.report import Block, ReportTable, Text
from symagg.reports.derivation import step_blocks

MAX_ROWS = 200
MAX_CANDIDATES = 12
MAX_TEMPERATURES = 8
MAX_DIGITS = 24


def own_given(problem: Problem, temperatures: Sequence[object]) -> Given:
    """The problem's numbers. The default temperature is a round one on the scale of its risks."""
    problem.require_squared("an exercise")
    problem.require_predictions("an exercise")
    if not problem.is_numeric or len(problem.names) < 2:
        raise SymaggError("an exercise needs rational data, and at least two candidates")
    for size, limit, what in (
        (problem.n, MAX_ROWS, "rows"),
        (len(problem.names), MAX_CANDIDATES, "candidates"),
        (len(temperatures), MAX_TEMPERATURES, "temperatures"),
        (
            max(map(_digits, chain(problem.y, *problem.candidates))),
            MAX_DIGITS,
            "digits in a number",
        ),
    ):
        if size > limit:
            raise LimitError(f"an exercise can have {limit} {what}, and this has {size:,}")
    spread = max(problem.risks) - min(problem.risks)
    values = [*map(read_temperature, temperatures)] or [to_sympy(rounded(spread, 1).value) or 2]
    if not all(isinstance(value, int | sympy.Rational) and value > 0 for value in values):
        raise SymaggError("an exercise's temperature must be a positive rational number")
    return Given(
        _numbers(problem.y),
        tuple(map(_numbers, problem.candidates)),
        prior=_numbers(problem.prior) if len(set(problem.prior)) > 1 else (),
        probabilities=_numbers(problem.probabilities) if problem.is_population else (),
        temperatures=_numbers([sympy.Rational(value) for value in values]),
        names=() if all(map(_is_default, problem.names, count(1))) else problem.names,
    )


def _question(given: Given) -> Question:
    """Risks, selection, least squares, exponential weights, and a closed best temperature."""
    problem, pair = given.problem, len(given.candidates) == 2
    best = problem.best_temperature() if pair else None
    if best and (best.status != "attained" or best.temperature.has(Enclosed)):
        best = None
    one_choice = pair or len(problem.select().indices) == 1
    parts = [
        asking.risks(problem),
        *([asking.selection(problem)] if one_choice else []),
        *asking.least_squares(problem),
        *(part for value in given.temperatures for part in asking.exponential(problem, value)),
        *(asking.best_temperature(problem, best) if best else []),
    ]

    def solution() -> list[Block]:
        return step_blocks(derivation(problem, best, given.temperatures))

    prior = sentence("The prior weights are @.", given.prior) if given.prior else EQUAL_PRIOR
    statement: list[Block] = [_table(given), prior]
    return Question(statement, [replace(part, names=given.names) for part in parts], solution)


def _table(given: Given) -> ReportTable:
    names = given.names or [""] * len(given.candidates)
    header: list[Text] = ["Row", "Response"]
    header += [f"Candidate {j}{name and f' ({name})'}" for j, name in enumerate(names, start=1)]
    columns = [[*map(formula, column)] for column in data_terms(given.problem)]
    if given.probabilities:
        header.append("Probability")
        columns.append([*map(formula, given.probabilities)])
    rows = [[row, *cells] for row, cells in enumerate(zip(*columns, strict=True), start=1)]
    return ReportTable(header, rows)


def _numbers(values: Sequence[sympy.Expr]) -> Numbers:
    return tuple(fractions(values))


def _digits(value: sympy.Rational) -> int:
    return len(exact_text(sympy.Integer(max(abs(value.p), value.q))))


def _is_default(name: str, number: int) -> bool:
    return name.replace("_", "") == f"f{number}"


OWN = Kind("own", "Combining predictions", _question)

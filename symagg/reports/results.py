"""Reports on a problem, an aggregate, a selection and a least-squares fit."""

from collections.abc import Iterator, Sequence
from typing import Any

import sympy

from symagg.aggregation.aggregate import Aggregate
from symagg.aggregation.dataset import Dataset
from symagg.aggregation.least_squares import LeastSquares
from symagg.aggregation.selection import Selection
from symagg.aggregation.stacked import Stacking
from symagg.aggregation.stored import certificate_data, problem_data, stacking_certificate
from symagg.certificate import SCHEMA as RESULT_SCHEMA
from symagg.exact.precision import precision
from symagg.exact.reals import enclose
from symagg.render.formulas import DIGITS, decimal, formula, is_short, number
from symagg.render.plain import counted
from symagg.render.report import JSON_DIGITS, Block, Inline, Paragraph, Report, Text
from symagg.reports.candidates import (
    FEW,
    MAX_LISTED,
    best_candidates,
    candidate_table,
    columns,
    enumeration,
    fits_a_line,
    leading,
)


def problem_report(problem: Dataset, digits: int = DIGITS) -> Report:
    """The size of the problem, where it came from, and each candidate's prior and risk."""
    shown = best_candidates(problem)
    values = [
        *columns("prior", [problem.prior[j] for j in shown], digits),
        *columns("risk", [problem.risks[j] for j in shown], digits),
    ]
    left_out = "whose risk is no lower" if problem.is_numeric else "after these"
    blocks = [*description(problem), *candidate_table(problem, shown, values, left_out)]
    data = {"names": problem.names, "rows": problem.n, "prior": problem.prior}
    return Report("Problem", blocks, {"schema": "symagg.risks/1", **data, "risks": problem.risks})


def description(problem: Dataset) -> Iterator[Paragraph]:
    """The problem's size, the columns of its file used and skipped, and any row probabilities."""
    candidates = counted(len(problem.names), "candidate")
    size = f"{counted(problem.n, 'row')} and {candidates}"
    if not problem.n:
        size = f"the Gram matrix of {candidates}"
    if source := problem.source:
        response = f"Response: {source.response}. " * (problem.given.y is not None)
        used = [f"{response}Candidates: ", *enumeration(problem.names), "."]
        skipped = [" Skipped: ", *enumeration(source.skipped), "."] if source.skipped else []
        yield Paragraph(f"{source.path} has {size}.")
        yield Paragraph(*used, *skipped)
    else:
        yield Paragraph(f"The problem has {size}.")
    if problem.score == "log":
        held = "probabilities that y is 1" if problem.given.y else "pointwise log-likelihoods"
        yield Paragraph(f"The candidates give {held}, and a risk is a mean log loss.")
    if problem.is_population:
        shares = [compact(share) for share in problem.probabilities[:MAX_LISTED]]
        rest = ", …" if problem.n > MAX_LISTED else "."
        yield Paragraph("Row probabilities, normalised: ", *enumeration(shares), rest)


def source_data(problem: Dataset) -> dict[str, object] | None:
    """For JSON, the problem's file and what was made of its columns."""
    if (source := problem.source) is None:
        return None
    return {"file": source.path, "response": source.response, "skipped": source.skipped}


def compact(value: Any) -> Inline:
    """A value exactly if that is short, and else as a decimal."""
    return formula(value) if value.free_symbols or is_short(value) else decimal(value)


def aggregate_report(aggregate: Aggregate, digits: int = DIGITS) -> Report:
    """The weights, and the risk with its decomposition."""
    blocks = [*weight_table(aggregate.problem, aggregate.weights, digits)]
    blocks += decomposition(aggregate, digits)
    return Report("Aggregate", blocks, {"schema": "symagg.aggregate/1", **_data(aggregate)})


def selection_report(selection: Selection, digits: int = DIGITS) -> Report:
    """The candidate of least risk, or all that tie for it."""
    names = enumeration(selection.names)
    verb = " tie exactly for the least risk, " if selection.indices[1:] else " has the least risk, "
    data = {"schema": "symagg.selection/1", **_data(selection), "ties": selection.names}
    return Report("Selection", [Paragraph(*names, verb, number(selection.risk, digits), ".")], data)


def least_squares_report(fit: LeastSquares, digits: int = DIGITS) -> Report:
    """The optimal weights and risk. Its JSON is a result that `symagg verify` rechecks."""
    blocks, result = _optimum(fit, digits)
    result |= {"constraint": fit.constraint, "certificate": lambda: certificate_data(fit)}
    if fit.model.intercept:
        blocks.insert(-1, Paragraph("Intercept ", number(fit.intercept, digits), "."))
        result["intercept"] = fit.intercept
    stored = {"problem": lambda: problem_data(fit.problem, fit.model), "least_squares": result}
    return Report(fit.model.title, blocks, {"schema": RESULT_SCHEMA, **stored})


def stacking_report(fit: Stacking, digits: int = DIGITS) -> Report:
    """The optimal weights and risk. Its JSON is a result that `symagg verify` rechecks."""
    blocks, result = _optimum(fit, digits)
    result["certificate"] = lambda: stacking_certificate(fit, max(digits, JSON_DIGITS))
    stored = {"problem": lambda: problem_data(fit.problem), "stacking": result}
    return Report("Stacking", blocks, {"schema": RESULT_SCHEMA, **stored})


def _optimum(fit: LeastSquares | Stacking, digits: int) -> tuple[list[Block], dict[str, object]]:
    uniqueness = (
        "The weights are unique."
        if fit.unique
        else "Other weights give the same predictions; these have the least Euclidean norm."
    )
    blocks = [
        *weight_table(fit.problem, fit.weights, digits),
        Paragraph("Risk ", number(fit.risk, digits), f". {uniqueness}"),
    ]
    support = [fit.problem.names[j] for j in fit.support]
    return blocks, {
        "weights": fit.weights,
        "risk": fit.risk,
        "support": support,
        "unique": fit.unique,
    }


def weight_table(
    problem: Dataset, weights: Sequence[Any], digits: int, most: int = MAX_LISTED
) -> list[Block]:
    """Every weight of a few candidates; of many, the support, or its heaviest part."""
    shown = list(range(len(weights)))
    if len(weights) > FEW:
        shown = [j for j in shown if weights[j] != 0]
    left_out = "of weight zero"
    if shown[most:]:
        if any(weight.free_symbols for weight in weights):
            shown, left_out = shown[:most], "after these"
        else:
            with precision(64):
                shown = leading([(-abs(enclose(weight, 64))).mid() for weight in weights], most)
            left_out = "whose weights are the smallest"
    values: list[list[Text]] = columns("weight", [weights[j] for j in shown], digits)
    return candidate_table(problem, shown, values, left_out)


def decomposition(aggregate: Aggregate, digits: int) -> Iterator[Paragraph]:
    """Any intercept, the risk, the average risk and the diversity."""
    values = {"Intercept": aggregate.intercept} if aggregate.intercept != 0 else {}
    values |= {"Risk": aggregate.risk, "Average risk": aggregate.average_risk}
    if aggregate.risk is not sympy.oo:
        values["Diversity"] = aggregate.diversity
    for name, value in values.items():
        if value.free_symbols and not fits_a_line(value):
            yield Paragraph(f"{name}: a formula too long to show.")
        else:
            yield Paragraph(f"{name}: ", number(value, digits))


def _data(aggregate: Aggregate) -> dict[str, object]:
    return {
        "names": aggregate.problem.names,
        "weights": aggregate.weights,
        "risk": lambda: aggregate.risk,
        "average_risk": lambda: aggregate.average_risk,
        "diversity": lambda: None if aggregate.risk is sympy.oo else aggregate.diversity,
        **({"intercept": aggregate.intercept} if aggregate.intercept != 0 else {}),
    }

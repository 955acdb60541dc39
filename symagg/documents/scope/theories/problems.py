"""The data in scope as a `Problem`, and its optima."""

from symagg.aggregation.problem import Problem
from symagg.errors import SymaggError
from symagg.terms import Term
from symagg.terms.conversion import from_sympy, to_sympy
from symagg.terms.textbook import textbook


def problem_of(data: tuple | None) -> Problem | None:
    """The problem whose responses and candidates the text has given in full."""
    if data is None:
        return None
    y, candidates, prior = data
    size = len(y)
    columns = [
        [to_sympy(value) for value in column] * (size if len(column) == 1 else 1)
        for column in candidates
    ]
    try:
        shares = prior and [to_sympy(share) for share in prior]
        return Problem([to_sympy(value) for value in y], columns, prior=shares)
    except SymaggError:
        return None


def least_squares_weights(data: tuple | None) -> tuple[Term, ...] | None:
    """The optimal weights, if the data are numbers and only one set of weights is optimal."""
    problem = problem_of(data)
    if problem is None or not problem.is_numeric:
        return None
    fit = problem.least_squares()
    return tuple(map(from_sympy, fit.weights)) if fit.unique else None


def best_temperature(data: tuple | None) -> Term | None:
    """The one best temperature, if the data are numbers and it has a closed form."""
    problem = problem_of(data)
    if problem is None or not problem.is_numeric:
        return None
    try:
        best = problem.best_temperature()
        alone = best.status == "attained" and len(best.temperatures) == 1
        return textbook(best.temperature) if alone and best.closed_form else None
    except SymaggError:
        return None

"""Q-aggregation: the weights in the simplex that minimise

    Q(w) = (1 − ν) R(w) + ν Σ w_j R_j + T Σ w_j log(1/π_j).

D. Dai, P. Rigollet and T. Zhang, "Deviation optimal learning using greedy Q-aggregation",
Annals of Statistics 40 (2012). For a uniform prior the last term is constant.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import sympy
from flint import fmpq

from symagg.aggregation.aggregate import Aggregate
from symagg.aggregation.data import Exprs
from symagg.aggregation.dataset import Dataset
from symagg.aggregation.log_penalty import LogOptimum, minimise_with_logs
from symagg.aggregation.temperature.levels import whole_shares
from symagg.aggregation.weights import read_temperature
from symagg.errors import SymaggError, quoted
from symagg.exact.numbers import Floats, exact_text, rational, to_sympy


@dataclass(frozen=True)
class QCertificate:
    """Why the weights are optimal: they lie in the simplex, Q is convex, and no slack is negative.

    `slacks` holds the derivative of Q from the weights towards each candidate.
    """

    weights: Exprs
    objective: sympy.Expr
    slacks: Exprs


@dataclass(frozen=True, eq=False, repr=False)
class QAggregate(Aggregate):
    """Among several optimal weight vectors, `weights` is the one of least Euclidean norm."""

    sums_to_one = True

    nu: sympy.Rational
    temperature: sympy.Rational
    unique: bool
    slacks: Exprs

    @cached_property
    def objective(self) -> sympy.Expr:
        """Q at the weights."""
        pairs = zip(self.weights, self.problem.prior, strict=True)
        penalty = (-w * sympy.log(share) for w, share in pairs if self.temperature and w != 0)
        fit = (1 - self.nu) * self.risk + self.nu * self.average_risk
        return fit + self.temperature * sympy.Add(*penalty)

    @property
    def certificate(self) -> QCertificate:
        return QCertificate(self.weights, self.objective, self.slacks)


def q_aggregation(problem: Dataset, nu: object = "1/2", temperature: object = None) -> QAggregate:
    """`temperature` weighs the prior's penalty. A prior that is not uniform needs one."""
    problem.require_squared("Q-aggregation")
    share, penalty = read_nu(nu, problem.floats), read_penalty(temperature, problem)
    gram = np.array(problem.gram.rows, dtype=object)
    fit = q_fit(gram, problem.gram.denominator, share, penalty, problem)
    return QAggregate(
        problem, fit.weights, to_sympy(share), to_sympy(penalty), fit.unique, fit.slacks
    )


def q_fit(
    gram: np.ndarray, denominator: int, nu: fmpq, temperature: fmpq, problem: Dataset
) -> LogOptimum:
    """The optimum of Q for a Gram matrix in whole numbers, under the problem's prior."""
    shares = whole_shares(problem.exact_prior) if temperature else [1] * len(gram)
    kept, scale = [j for j, share in enumerate(shares) if share], 2 * int(nu.q) * int(denominator)
    matrix = q_matrix(gram[np.ix_(kept, kept)], nu)
    fit = minimise_with_logs(matrix, scale * temperature, [int(shares[j]) for j in kept])
    # A candidate of prior 0 has an infinite penalty.
    weights, slacks = [sympy.S.Zero] * len(gram), [sympy.oo] * len(gram)
    for j, weight, slack in zip(kept, fit.weights, fit.slacks, strict=True):
        weights[j], slacks[j] = weight, slack / scale
    return LogOptimum(tuple(weights), tuple(slacks), fit.unique)


def has_uneven_prior(problem: Dataset) -> bool:
    return len(set(problem.prior)) > 1


def read_penalty(temperature: object, problem: Dataset) -> fmpq:
    if temperature is None:
        if has_uneven_prior(problem):
            raise SymaggError(
                "the prior is not uniform, so Q-aggregation needs a temperature, which weighs "
                "the penalty T Σ w_j log(1/π_j); a temperature of 0 leaves the prior out"
            )
        return fmpq(0)
    value = read_temperature(temperature, floats=problem.floats)
    if not value.is_Rational:
        shown = quoted(exact_text(value))
        raise SymaggError(f"temperature: Q-aggregation needs a rational number, not {shown}")
    return fmpq(value.p, value.q)


def read_nu(value: object, floats: Floats) -> fmpq:
    nu = rational(value, "nu", floats)
    if not 0 <= nu <= 1:
        raise SymaggError(f"nu: {quoted(exact_text(nu))} is not between 0 and 1")
    return nu


def q_matrix(gram: np.ndarray, nu: fmpq) -> np.ndarray:
    """The matrix whose form on the simplex is Q times twice ν's denominator; or a stack."""
    linear = int(nu.p) * gram.diagonal(axis1=-2, axis2=-1)
    return 2 * int(nu.q - nu.p) * gram + linear[..., None] + linear[..., None, :]

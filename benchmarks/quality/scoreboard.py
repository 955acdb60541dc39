"""Run well-known libraries through the suites: `python -m benchmarks.quality.scoreboard`.

Each library is called with its defaults, on the problem as it is usually written down. Prints two
Markdown tables, and exits with 1 if a known fault no longer shows. Needs the `benchmark` extra.
"""

import sys
from dataclasses import dataclass, field
from functools import partial
from importlib.metadata import version

import cvxpy
import numpy as np
import quadprog
from pysyncon import Synth
from river import base, ensemble
from scipy.optimize import minimize, nnls
from scipy.special import log_softmax, logsumexp, softmax
from sklearn.linear_model import LinearRegression

from benchmarks.stacking import arviz_weights, as_arviz
from symagg import conformance


def scipy_softmax(case):
    return softmax(-case.risks / case.temperature)


def shifted_softmax(case):
    return softmax((case.risks.min() - case.risks) / case.temperature)


def slsqp(F, y, **options):
    count = F.shape[1]
    fit = minimize(
        lambda w: np.mean((F @ w - y) ** 2),
        np.full(count, 1 / count),
        method="SLSQP",
        bounds=[(0, 1)] * count,
        constraints={"type": "eq", "fun": lambda w: w.sum() - 1},
        options=options,
    )
    if not fit.success:
        raise RuntimeError(fit.message)
    return fit.x


def normalised_nnls(F, y):
    coefficients, _ = nnls(F, y)
    return coefficients / coefficients.sum()


def positive_regression(F, y):
    """The final estimator of a StackingRegressor that is meant to give weights."""
    coefficients = LinearRegression(positive=True, fit_intercept=False).fit(F, y).coef_
    return coefficients / coefficients.sum()


def with_ones(solve):
    return lambda E, zeros: solve(np.vstack([E, np.ones(E.shape[1])]), np.append(zeros, 1))


def synthetic_control(F, y, **options):
    """The inner problem of Synth.fit, with every row counted alike."""
    return Synth.w_optimize(np.eye(len(y)), F, y, qp_options={"maxiter": 1000, **options})[0]


def arviz_stacking(logs):
    return arviz_weights(as_arviz(logs))


def less_row_maxima(logs):
    return logs - logs.max(axis=1, keepdims=True)


def tight_stacking(logs):
    """ArviZ's own method, SLSQP, with a tight tolerance and no weight of exactly 0 on the way."""
    densities, count = np.exp(logs), logs.shape[1]
    return minimize(
        lambda w: -np.log(densities @ w).mean(),
        np.full(count, 1 / count),
        jac=lambda w: -(densities / (densities @ w)[:, None]).mean(axis=0),
        method="SLSQP",
        bounds=[(1e-12, 1)] * count,
        constraints={"type": "eq", "fun": lambda w: w.sum() - 1},
        options={"ftol": 1e-14, "maxiter": 1000},
    ).x


def goldfarb_idnani(F, y, ridge=0.0):
    ones, identity = np.ones(F.shape[1]), np.eye(F.shape[1])
    bounds = np.column_stack([ones, identity]), np.append(1.0, 0 * ones)
    return quadprog.solve_qp(F.T @ F + ridge * identity, F.T @ y, *bounds, meq=1)[0]


def with_cvxpy(F, y, solver):
    w = cvxpy.Variable(F.shape[1])
    problem = cvxpy.Problem(cvxpy.Minimize(cvxpy.sum_squares(F @ w - y)), [w >= 0, sum(w) == 1])
    problem.solve(solver=solver)
    if problem.status != "optimal":
        raise RuntimeError(problem.status)
    return w.value


def as_given(solve, **options):
    return lambda case: solve(case.predictions, case.y, **options)


def on_residuals(solve, **options):
    """The usual cure: the same optimum, from numbers of size 1 and with no offset."""

    def cured(case):
        residuals = case.predictions - case.y[:, None]
        return solve(residuals / (np.abs(residuals).max() or 1), np.zeros(case.n), **options)

    return cured


class Expert(base.Regressor):
    """Predicts one feature, and learns nothing."""

    def __init__(self, column):
        self.column = column

    def learn_one(self, x, y):
        pass

    def predict_one(self, x):
        return x[self.column]


def river_ewa(case, start_normalised=False):
    # river refuses an ensemble of one, which has nothing to weigh.
    if case.count == 1:
        return np.ones((case.n, 1))
    model = ensemble.EWARegressor(map(Expert, range(case.count)), learning_rate=case.learning_rate)
    if start_normalised:
        model.weights = case.prior.tolist()
    weights, predictions = [], []
    for row, y in zip(case.predictions.tolist(), case.y.tolist(), strict=True):
        weights.append(list(model.weights))
        predictions.append(model.predict_one(dict(enumerate(row))))
        model.learn_one(dict(enumerate(row)), y)
    return np.array(weights), np.array(predictions)


@dataclass(frozen=True)
class Peer:
    name: str
    procedure: str
    implementation: object
    known_faults: tuple[str, ...] = ()
    convention: dict = field(default_factory=dict)


def fitter(name, implementation, *known_faults):
    return Peer(name, "least_squares", implementation, known_faults)


FROM_RISKS = {"starts_from": "risks", "prior": False}
RIVER = {"parameter": "learning_rate", "loss": "sum", "prior": False}
PEERS = (
    Peer(
        "`softmax(-R/T)`",
        "exponential_weights",
        scipy_softmax,
        ("risks-near-1e15/plain",),
        FROM_RISKS,
    ),
    Peer("`softmax((R.min() - R)/T)`", "exponential_weights", shifted_softmax, (), FROM_RISKS),
    fitter("SLSQP", as_given(slsqp), "interior/scale-1e3", "interior/scale-1e-3"),
    fitter("SLSQP on residuals, `ftol=1e-14`", on_residuals(slsqp, ftol=1e-14)),
    fitter("`nnls`, then normalised", as_given(normalised_nnls), "interior/plain"),
    fitter("`nnls` on residuals and a row of ones", on_residuals(with_ones(normalised_nnls))),
    fitter(
        "scikit-learn, `positive=True`, then normalised",
        as_given(positive_regression),
        "interior/plain",
    ),
    fitter(
        "scikit-learn on residuals and a row of ones", on_residuals(with_ones(positive_regression))
    ),
    fitter("pysyncon", as_given(synthetic_control), "interior/offset-1e4", "interior/scale-1e-3"),
    fitter("pysyncon on residuals, `ftol=1e-14`", on_residuals(synthetic_control, ftol=1e-14)),
    fitter(
        "quadprog",
        as_given(goldfarb_idnani),
        "interior/two-duplicates",
        "wide/plain",
        "interior/scale-1e6",
    ),
    fitter("quadprog on residuals, ridge 1e-12", on_residuals(goldfarb_idnani, ridge=1e-12)),
    fitter("cvxpy with OSQP", as_given(with_cvxpy, solver="OSQP"), "interior/offset-1e4"),
    fitter("cvxpy with Clarabel", as_given(with_cvxpy, solver="CLARABEL"), "interior/scale-1e-6"),
    fitter("cvxpy with Clarabel on residuals", on_residuals(with_cvxpy, solver="CLARABEL")),
    Peer("river `EWARegressor`", "online_weights", river_ewa, ("identical/plain",), RIVER),
    Peer(
        "river, started at weights 1/M",
        "online_weights",
        partial(river_ewa, start_normalised=True),
        ("large-errors/plain", "comeback/plain"),
        RIVER,
    ),
    *(
        Peer(
            f"SciPy's `{f.__name__}`, {dtype}",
            f.__name__,
            lambda c, f=f: f(c.logits),
            (),
            {"dtype": dtype},
        )
        for f in (softmax, log_softmax, logsumexp)
        for dtype in ("float64", "float32")
    ),
    Peer(
        "ArviZ's stacking",
        "stacking",
        lambda c: arviz_stacking(c.log_likelihoods),
        ("outlier/plain",),
    ),
    Peer(
        "ArviZ, less each row's maximum",
        "stacking",
        lambda c: arviz_stacking(less_row_maxima(c.log_likelihoods)),
    ),
    Peer(
        "The same with SLSQP, `ftol=1e-14`",
        "stacking",
        lambda c: tight_stacking(less_row_maxima(c.log_likelihoods)),
    ),
)


def main():
    packages = ("numpy", "scipy", "quadprog", "cvxpy", "osqp", "clarabel", "river")
    packages += ("scikit-learn", "pysyncon", "arviz")
    print(", ".join(f"{name} {version(name)}" for name in packages), end="\n\n")
    print("| Implementation | Cases | Pass | Inaccurate | Silently wrong | Raised | Diagnosis |")
    print("|---|--:|--:|--:|--:|--:|---|")
    known = []
    for peer in PEERS:
        result = conformance.run(peer.procedure, peer.implementation, **peer.convention)
        ran = [count for status, count in result.counts.items() if status != "not run"]
        counts = " | ".join(map(str, [sum(ran), *ran]))
        print(f"| {peer.name} | {counts} | {result.diagnosis or ''} |", flush=True)
        known += [(peer, o) for o in result.outcomes if o.case.id in peer.known_faults]
    print("\n| Implementation | Case | Outcome |\n|---|---|---|")
    for peer, outcome in known:
        print(f"| {peer.name} | `{outcome.case.id}` | {outcome.status}: {outcome.reason} |")
    return int(any(outcome.ok for _, outcome in known))


if __name__ == "__main__":
    sys.exit(main())

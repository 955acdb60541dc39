"""Implementations in floats: right ones written in many ways, and wrong ones.

Those in NumPy compute in the width of the case that they are given.
"""

import math
from itertools import combinations

import numpy as np
from scipy.optimize import minimize, nnls
from scipy.special import log_softmax, logsumexp, softmax


def errors(case):
    return case.predictions - case.y[:, None]


def risks(case):
    return (errors(case) ** 2).mean(axis=0)


def before(case):
    """The summed loss before each observation."""
    return np.vstack([0 * case.prior, np.cumsum(errors(case) ** 2, axis=0)[:-1]])


def gibbs(losses, temperature, prior):
    gaps = losses - losses[..., prior > 0].min(axis=-1, keepdims=True)
    with np.errstate(divide="ignore"):
        return softmax(np.log(prior) - gaps / temperature, axis=-1)


def normalised(terms):
    return terms / terms.sum(axis=-1, keepdims=True)


def exponential(case):
    weights = gibbs(risks(case), case.temperature, case.prior)
    return weights, case.predictions @ weights


def online(case):
    weights = gibbs(before(case), case.temperature, case.prior)
    return weights, (weights * case.predictions).sum(axis=1)


def scaled_errors(case):
    residuals = errors(case)
    return residuals / (np.abs(residuals).max() or 1)


def least_squares(case):
    residuals = errors(case)
    sizes = np.linalg.norm(residuals, axis=0)
    if not sizes.all():
        return normalised(1.0 * (sizes == 0))
    system = np.vstack([residuals / sizes, sizes.min() / sizes])
    return normalised(nnls(system, np.r_[np.zeros(case.n), 1])[0] / sizes)


def aggregate_risk(case):
    return np.mean((errors(case) @ case.weights) ** 2)


def shifted(case):
    return case.logits - case.logits.max()


def log_sum(case):
    if np.isneginf(case.logits).all():
        return -np.inf
    return case.logits.max() + np.log(np.exp(shifted(case)).sum())


def by_sorting(point):
    ordered = np.sort(point)[::-1]
    thresholds = (np.cumsum(ordered) - 1) / np.arange(1, len(point) + 1, dtype=point.dtype)
    return np.maximum(point - thresholds[ordered > thresholds][-1], 0)


def densities(case):
    logs = case.log_likelihoods
    return np.exp(logs - logs.max(axis=1, keepdims=True))


def by_newton(table):
    """Each step is least squares on the simplex, and is halved until the score does not fall."""
    weights = normalised(np.ones_like(table[0]))
    for _ in range(40):
        ratios = table / (table @ weights)[:, None]
        step = by_penalty(ratios - 2).astype(table.dtype) - weights
        while np.abs(step).max() > 1e-15 and not (
            (gains := ratios @ step).min() > -0.9 and np.log1p(gains).sum() >= 0
        ):
            step /= 2
        weights = normalised(weights + step)
        if np.abs(step).max() < 1e-9:
            break
    return weights


def by_em(table, steps=20_000):
    weights = normalised(np.ones_like(table[0]))
    for _ in range(steps):
        slopes = (table / (table @ weights)[:, None]).mean(axis=0)
        if not slopes.max() > 1 + max(5e-7, 200 * np.finfo(table.dtype).eps):
            break
        weights = normalised(weights * slopes)
    return weights


def stacked_by_slsqp(table, **options):
    count = table.shape[1]
    return minimize(
        lambda w: -np.log(table @ w).mean(),
        np.full(count, 1 / count),
        jac=lambda w: -(table / (table @ w)[:, None]).mean(axis=0),
        method="SLSQP",
        bounds=[(1e-12, 1)] * count,
        constraints={"type": "eq", "fun": lambda w: w.sum() - 1, "jac": np.ones_like},
        options=options,
    ).x


CAREFUL = {
    "exponential_weights": exponential,
    "online_weights": online,
    "selection": lambda case: int(risks(case).argmin()),
    "least_squares": least_squares,
    "aggregate_risk": aggregate_risk,
    "softmax": lambda case: normalised(np.exp(shifted(case))),
    "log_softmax": lambda case: shifted(case) - np.log(np.exp(shifted(case)).sum()),
    "logsumexp": log_sum,
    "simplex_projection": lambda case: by_sorting(case.point - case.point.max()),
    "stacking": lambda case: by_newton(densities(case)),
}


def by_logsumexp(logits):
    return np.exp(logits - logsumexp(logits, axis=-1, keepdims=True))


def in_plain_python(case):
    rows = list(zip(case.y.tolist(), case.predictions.tolist(), strict=True))
    means = [sum((f[j] - y) ** 2 for y, f in rows) / case.n for j in range(case.count)]
    terms = [
        p * math.exp((min(means) - r) / case.temperature)
        for p, r in zip(case.prior, means, strict=True)
    ]
    return [term / sum(terms) for term in terms]


def step_by_step(case, step):
    """Online weights from `step(state, losses) -> state`, where the state starts as the prior."""
    rows = [case.prior]
    for losses in errors(case) ** 2 / case.temperature:
        rows.append(step(rows[-1], losses))
    return np.array(rows)


def online_in_logs(case):
    logs, rows = np.log(case.prior), []
    for losses in errors(case) ** 2:
        rows.append(np.exp(logs))
        logs = logs - case.learning_rate * losses
        logs = logs - np.logaddexp.reduce(logs)
    weights = np.array(rows)
    return {"weights": weights, "predictions": (weights * case.predictions).sum(axis=1)}


def by_enumeration(case):
    if case.count > 12:
        return least_squares(case)
    residuals = scaled_errors(case)
    gram, found = residuals.T @ residuals, []
    for size in range(1, min(case.count, case.n + 1) + 1):
        for face in map(list, combinations(range(case.count), size)):
            system = np.ones((size + 1, size + 1))
            system[:size, :size], system[size, size] = gram[np.ix_(face, face)], 0
            solution = np.linalg.lstsq(system, np.eye(size + 1)[size])[0][:size]
            if solution.min() >= 0:
                found.append(np.zeros(case.count))
                found[-1][face] = normalised(solution)
    return min(found, key=lambda w: np.sum((residuals @ w) ** 2))


def by_slsqp(matrix, target, **options):
    count = matrix.shape[1]
    return minimize(
        lambda w: np.mean((matrix @ w - target) ** 2),
        np.full(count, 1 / count),
        jac=lambda w: 2 * matrix.T @ (matrix @ w - target) / len(matrix),
        method="SLSQP",
        bounds=[(0, 1)] * count,
        constraints={"type": "eq", "fun": lambda w: w.sum() - 1, "jac": np.ones_like},
        options=options,
    ).x


def by_penalty(residuals, penalty=1.0):
    rows, count = residuals.shape
    system = np.vstack([residuals, np.full(count, penalty)])
    return normalised(nnls(system, np.r_[np.zeros(rows), penalty])[0])


def with_ridge(residuals, ridge):
    system = np.vstack([residuals, ridge**0.5 * np.eye(residuals.shape[1])])
    return by_penalty(system / (np.abs(system).max() or 1))


def by_decomposition(case):
    spread = errors(case) - (errors(case) @ case.weights)[:, None]
    return case.weights @ risks(case) - case.weights @ (spread**2).mean(axis=0)


def logits(case):
    return np.log(case.prior) - risks(case) / case.temperature


def in_one_pass(case):
    """The largest logit and the shifted sum, as attention kernels stream them."""
    largest, total = -np.inf, 0
    for x in case.logits[np.isfinite(case.logits)]:
        top = max(largest, x)
        largest, total = top, total * np.exp(largest - top) + np.exp(x - top)
    return largest, total


def by_michelot(point):
    kept = point
    while (kept <= (threshold := (kept.sum() - 1) / len(kept))).any():
        kept = kept[kept > threshold]
    return np.maximum(point - threshold, 0)


def by_bisection(point, steps=40):
    low, high = point.max() - 1, point.max()
    for _ in range(steps):
        middle = (low + high) / 2
        low, high = (middle, high) if np.maximum(point - middle, 0).sum() > 1 else (low, middle)
    return np.maximum(point - low, 0)


RIGHT = {
    "exponential_weights": {
        "softmax": lambda c: softmax(logits(c)),
        "logsumexp": lambda c: by_logsumexp(logits(c)),
        "plain-python": in_plain_python,
        "clipped-at-700": lambda c: normalised(
            c.prior * np.exp(np.clip((risks(c).min() - risks(c)) / c.temperature, -700, 0))
        ),
        "by-norms": lambda c: gibbs(
            np.linalg.norm(errors(c), axis=0) ** 2, c.n / c.learning_rate, c.prior
        ),
        "fifteen-digits": lambda c: [float(f"{w:.15g}") for w in exponential(c)[0]],
    },
    "online_weights": {
        "in-logs": online_in_logs,
        "logsumexp": lambda c: by_logsumexp(np.log(c.prior) - before(c) / c.temperature),
    },
    "selection": {
        "one-hot": lambda c: np.eye(c.count)[risks(c).argmin()],
        "last-of-ties": lambda c: c.count - 1 - risks(c)[::-1].argmin(),
        "shared": lambda c: normalised(1.0 * (risks(c) <= risks(c).min() * (1 + 1e-12))),
        "by-norms": lambda c: np.linalg.norm(errors(c), axis=0).argmin(),
    },
    "least_squares": {
        "enumeration": by_enumeration,
        "slsqp": lambda c: by_slsqp(scaled_errors(c), 0, ftol=1e-16, maxiter=1000),
        "row-of-ones": lambda c: by_penalty(scaled_errors(c)),
        "heavy-penalty": lambda c: by_penalty(scaled_errors(c), 1e4),
        "tiny-ridge": lambda c: with_ridge(scaled_errors(c), 1e-12),
    },
    "aggregate_risk": {
        "predictions": lambda c: np.mean((c.predictions @ c.weights - c.y) ** 2),
        "gram": lambda c: c.weights @ (errors(c).T @ errors(c) / c.n) @ c.weights,
        "decomposition": by_decomposition,
        "average": lambda c: np.mean((np.average(c.predictions, 1, c.weights) - c.y) ** 2),
    },
    "softmax": {
        "scipy": lambda c: softmax(c.logits),
        "through-logs": lambda c: np.exp(log_softmax(c.logits)),
        "base-two": lambda c: normalised(np.exp2(shifted(c) * math.log2(math.e))),
        "one-pass": lambda c: np.exp(shifted(c)) * (1 / in_one_pass(c)[1]),
    },
    "log_softmax": {
        "scipy": lambda c: log_softmax(c.logits),
        "logaddexp": lambda c: shifted(c) - np.logaddexp.reduce(shifted(c)),
        "one-pass": lambda c: shifted(c) - np.log(in_one_pass(c)[1]),
    },
    "logsumexp": {
        "scipy": lambda c: logsumexp(c.logits),
        "logaddexp": lambda c: np.logaddexp.reduce(c.logits),
        "one-pass": lambda c: in_one_pass(c)[0] + np.log(in_one_pass(c)[1]),
    },
    "simplex_projection": {
        "sorting": lambda c: by_sorting(c.point),
        "michelot": lambda c: by_michelot(c.point),
        "bisection": lambda c: by_bisection(c.point),
    },
    "stacking": {
        "slsqp": lambda c: stacked_by_slsqp(densities(c), ftol=1e-14, maxiter=1000),
        "em": lambda c: by_em(densities(c)),
    },
}


def cut(weights, threshold):
    return np.where(weights < threshold, 0, weights)


def free_fit(case):
    return np.linalg.lstsq(case.predictions, case.y)[0]


def affine_fit(case):
    last = case.predictions[:, -1]
    rest = np.linalg.lstsq(case.predictions[:, :-1] - last[:, None], case.y - last)[0]
    return np.r_[rest, 1 - rest.sum()]


def weighing_mistakes(losses, other):
    """The catalogue's mistakes, for a batch or online. `other` is the other convention's loss."""

    def right(c):
        return gibbs(losses(c), c.temperature, c.prior)

    def terms(c, sign=-1):
        return c.prior * np.exp(sign * losses(c) / c.temperature)

    return [
        ("reversed-sign", lambda c: gibbs(-losses(c), c.temperature, c.prior)),
        ("reversed-sign", lambda c: normalised(terms(c, 1))),
        ("unnormalized", terms),
        ("unnormalized", lambda c: right(c) / right(c).max(axis=-1, keepdims=True)),
        ("unnormalized", lambda c: c.prior * softmax(-losses(c) / c.temperature, axis=-1)),
        ("inverse-temperature", lambda c: gibbs(losses(c), 1 / c.temperature, c.prior)),
        ("summed-loss", lambda c: gibbs(other(c), c.temperature, c.prior)),
        ("prior-ignored", lambda c: softmax(-losses(c) / c.temperature, axis=-1)),
        ("swapped-weights", lambda c: right(c)[..., ::-1]),
        ("underflow", lambda c: normalised(terms(c))),
        ("underflow", lambda c: np.nan_to_num(normalised(terms(c)), nan=1 / c.count)),
        ("thresholded", lambda c: normalised(cut(right(c), 1e-4))),
        ("thresholded", lambda c: cut(right(c), 1e-15)),
        ("half-squared-loss", lambda c: gibbs(losses(c) / 2, c.temperature, c.prior)),
        (None, lambda c: gibbs(losses(c), 3 * c.temperature, c.prior)),
        (None, lambda c: gibbs(losses(c), c.temperature + 1e-12, c.prior)),
        ("root-mean-square", lambda c: gibbs(np.sqrt(losses(c)), c.temperature, c.prior)),
        (None, lambda c: gibbs(losses(c), c.temperature, c.prior**2)),
        ("single-precision", lambda c: right(c).astype(np.float32)),
        (None, lambda c: right(c).round(12)),
        (None, lambda c: normalised(np.maximum(right(c), 1e-30))),
        (None, lambda c: right(c) / (1 + 1e-8)),
        (None, lambda c: np.sort(right(c))),
        (None, lambda c: np.roll(right(c), 1, axis=-1)),
        (None, lambda c: np.full_like(right(c), 1 / c.count)),
    ]


def expanded_risks(c):
    return (c.predictions**2).mean(0) - 2 * c.y @ c.predictions / c.n + (c.y**2).mean()


def shifted_by(pick):
    return lambda c: normalised(c.prior * np.exp((pick(risks(c)) - risks(c)) / c.temperature))


def uniform_if_singular(case):
    singular = np.linalg.matrix_rank(scaled_errors(case)) < case.count
    return np.full(case.count, 1 / case.count) if singular else least_squares(case)


def among_the_ten_best(case):
    best, weights = np.argsort(risks(case))[:10], np.zeros(case.count)
    weights[best] = by_penalty(scaled_errors(case)[:, best])
    return weights


def among_the_first(count):
    return lambda c: np.pad(by_penalty(scaled_errors(c)[:, :count]), (0, max(c.count - count, 0)))


def with_support_of_at_most(count):
    def fit(case):
        weights = least_squares(case)
        weights[np.argsort(-weights)[count:]] = 0
        return normalised(weights)

    return fit


def nnls_or_uniform(case):
    fit = nnls(case.predictions, case.y)[0]
    return normalised(fit if fit.any() else fit + 1)


def by_inverse_gram(case):
    return normalised(np.linalg.pinv(errors(case).T @ errors(case)).sum(axis=1))


def mean_of_batch_means(case):
    squares = errors(case) ** 2
    if case.n < 4096:
        return squares.mean(axis=0)
    return np.mean([squares[i : i + 1024].mean(axis=0) for i in range(0, case.n, 1024)], axis=0)


def means_before(case):
    return before(case) / np.maximum(np.arange(case.n), 1)[:, None]


def unshifted_in_plain_python(case):
    terms = [math.exp(x) for x in case.logits.tolist()]
    total = sum(terms)
    return [term / total for term in terms]


# Each has the name that it must be given: None for a bug that is not in the catalogue.
WRONG = {
    "exponential_weights": [
        *weighing_mistakes(risks, lambda c: c.n * risks(c)),
        (None, lambda c: gibbs(expanded_risks(c), c.temperature, c.prior)),
        (None, lambda c: gibbs(errors(c).var(axis=0), c.temperature, c.prior)),
        (None, lambda c: gibbs(risks(c) * c.n / max(c.n - 1, 1), c.temperature, c.prior)),
        (None, lambda c: softmax((np.log(c.prior) - risks(c)) / c.temperature)),
        (None, shifted_by(np.max)),
        (None, shifted_by(np.mean)),
        (None, lambda c: (exponential(c)[0], c.predictions.mean(axis=1))),
    ],
    "online_weights": [
        *weighing_mistakes(before, means_before),
        ("underflow", lambda c: step_by_step(c, lambda w, l: normalised(w * np.exp(-l)))),
        ("underflow", lambda c: step_by_step(c, lambda w, l: normalised(w * np.exp(l.min() - l)))),
        ("summed-loss", lambda c: gibbs(before(c) / c.n, c.temperature, c.prior)),
        (
            "thresholded",
            lambda c: step_by_step(c, lambda w, l: normalised(cut(gibbs(l, 1, w), 1e-6))),
        ),
        ("root-mean-square", lambda c: gibbs(means_before(c) ** 0.5, c.temperature, c.prior)),
        ("look-ahead", lambda c: gibbs(np.cumsum(errors(c) ** 2, axis=0), c.temperature, c.prior)),
        (None, lambda c: step_by_step(c, lambda w, l: gibbs(l, 1, c.prior))),
        (None, lambda c: step_by_step(c, lambda w, l: gibbs(l, 1, np.maximum(w, 1e-300)))),
        (None, lambda c: (online(c)[0], c.predictions @ online(c)[0][-1])),
    ],
    "selection": [
        ("reversed-sign", lambda c: risks(c).argmax()),
        ("swapped-weights", lambda c: c.count - 1 - risks(c).argmin()),
        ("one-based-index", lambda c: risks(c).argmin() + 1),
        (None, lambda c: (risks(c).argmin() + 1) % c.count),
        (None, lambda c: np.abs(errors(c)).mean(axis=0).argmin()),
        (None, lambda c: risks(c).astype(np.float32).argmin()),
        (None, lambda c: risks(c).round(12).argmin()),
        (None, lambda c: np.isclose(risks(c), risks(c).min(), atol=0).argmax()),
        (None, lambda c: expanded_risks(c).argmin()),
        (None, lambda c: 1.0 * (risks(c) == risks(c).min())),
        (None, lambda c: risks(c)[:256].argmin()),
        (None, lambda c: (errors(c)[:4096] ** 2).sum(axis=0).argmin()),
        (None, lambda c: (errors(c)[-4096:] ** 2).sum(axis=0).argmin()),
        (None, lambda c: mean_of_batch_means(c).argmin()),
        (None, lambda c: 0),
    ],
    "least_squares": [
        ("start-point", lambda c: np.full(c.count, 1 / c.count)),
        ("start-point", lambda c: by_slsqp(c.predictions, c.y)),
        ("nnls-normalized", lambda c: normalised(nnls(c.predictions, c.y)[0])),
        ("clipped-unconstrained", lambda c: normalised(free_fit(c).clip(0))),
        ("clipped-unconstrained", lambda c: normalised(affine_fit(c).clip(0))),
        ("clipped-unconstrained", lambda c: affine_fit(c).clip(0, 1)),
        ("thresholded", lambda c: normalised(cut(least_squares(c), 1e-4))),
        ("thresholded", lambda c: normalised(cut(least_squares(c), 1e-5))),
        ("thresholded", lambda c: normalised(cut(least_squares(c), 1e-6))),
        ("thresholded", lambda c: cut(least_squares(c), 1e-2)),
        ("nnls-normalized", nnls_or_uniform),
        ("clipped-unconstrained", lambda c: normalised(by_inverse_gram(c).clip(0))),
        ("swapped-weights", lambda c: least_squares(c)[::-1]),
        (None, lambda c: np.eye(c.count)[risks(c).argmin()]),
        (None, lambda c: with_ridge(errors(c), 1e-8)),
        (None, lambda c: with_ridge(errors(c), 1e-2)),
        (None, lambda c: with_ridge(scaled_errors(c), 1e-4)),
        (None, lambda c: by_penalty(scaled_errors(c) - scaled_errors(c).mean(axis=0))),
        (None, lambda c: by_penalty(scaled_errors(c)[:2048])),
        (None, lambda c: normalised(least_squares(c).round(4))),
        (None, lambda c: normalised(least_squares(c) + 1e-5)),
        ("single-precision", lambda c: least_squares(c).astype(np.float32)),
        (None, among_the_ten_best),
        (None, among_the_first(128)),
        (None, with_support_of_at_most(50)),
        (None, uniform_if_singular),
        (None, affine_fit),
    ],
    "aggregate_risk": [
        ("average-risk", lambda c: c.weights @ risks(c)),
        ("summed-loss", lambda c: c.n * aggregate_risk(c)),
        ("swapped-weights", lambda c: np.mean((errors(c) @ c.weights[::-1]) ** 2)),
        ("root-mean-square", lambda c: aggregate_risk(c) ** 0.5),
        ("half-squared-loss", lambda c: aggregate_risk(c) / 2),
        (None, lambda c: np.mean((errors(c) @ cut(c.weights, 1e-8)) ** 2)),
        (None, lambda c: c.weights**2 @ risks(c)),
        (None, lambda c: aggregate_risk(c) + 1e-15),
        ("single-precision", lambda c: np.float32(aggregate_risk(c))),
        (None, lambda c: np.var(errors(c) @ c.weights)),
        (None, lambda c: np.mean((f := c.predictions @ c.weights) ** 2 - 2 * f * c.y + c.y**2)),
    ],
    "softmax": [
        ("no-max-shift", lambda c: normalised(np.exp(c.logits))),
        ("no-max-shift", lambda c: normalised(np.exp(c.logits - min(c.logits.max(), 0)))),
        ("no-max-shift", lambda c: normalised(np.exp(c.logits - max(c.logits.max(), 0)))),
        ("no-max-shift", lambda c: np.nan_to_num(normalised(np.exp(c.logits)), nan=1 / c.count)),
        ("no-max-shift", unshifted_in_plain_python),
        ("rounded-normalizer", lambda c: by_logsumexp(c.logits)),
        ("unnormalized", lambda c: np.exp(shifted(c))),
        ("thresholded", lambda c: cut(softmax(c.logits), 1e-12)),
        (None, lambda c: normalised(np.exp(c.logits - c.logits.mean()))),
        (None, lambda c: normalised(np.exp(shifted(c).clip(-30)))),
        (None, lambda c: softmax(c.logits) * (c.logits / c.logits)),
        (None, lambda c: softmax(np.nan_to_num(c.logits, neginf=-1e4))),
        (None, lambda c: softmax(-c.logits)),
    ],
    "log_softmax": [
        ("no-max-shift", lambda c: c.logits - np.log(np.exp(c.logits).sum())),
        ("no-max-shift", lambda c: np.log(normalised(np.exp(c.logits)))),
        ("underflow", lambda c: np.log(softmax(c.logits))),
        ("rounded-normalizer", lambda c: c.logits - logsumexp(c.logits)),
        (None, lambda c: np.log(softmax(c.logits) + 1e-12)),
        (None, lambda c: np.nan_to_num(log_softmax(c.logits))),
        (None, shifted),
    ],
    "logsumexp": [
        ("no-max-shift", lambda c: np.log(np.exp(c.logits).sum())),
        ("no-max-shift", lambda c: math.log(sum(map(math.exp, c.logits)))),
        (
            "no-max-shift",
            lambda c: (m := min(c.logits.max(), 0)) + np.log(np.exp(c.logits - m).sum()),
        ),
        (None, lambda c: np.log(np.exp(shifted(c)).sum())),
        (None, lambda c: c.logits.max()),
        (None, lambda c: logsumexp(c.logits) - np.log(c.count)),
        (None, lambda c: logsumexp(c.logits[:1024])),
    ],
    "simplex_projection": [
        ("clipped-unconstrained", lambda c: normalised(c.point.clip(0))),
        ("clipped-unconstrained", lambda c: (c.point - c.point.mean() + 1 / c.count).clip(0)),
        ("swapped-weights", lambda c: by_sorting(c.point)[::-1]),
        ("thresholded", lambda c: cut(by_sorting(c.point), 1e-3)),
        (None, lambda c: np.sort(by_sorting(c.point))[::-1]),
        (None, lambda c: by_bisection(c.point, 10)),
        (None, lambda c: c.point.clip(0) if c.point.clip(0).sum() <= 1 else by_sorting(c.point)),
        (None, lambda c: softmax(c.point)),
    ],
    "stacking": [
        ("no-max-shift", lambda c: stacked_by_slsqp(np.exp(c.log_likelihoods), ftol=1e-14)),
        ("no-max-shift", lambda c: by_em(np.exp(c.log_likelihoods - c.log_likelihoods.max()))),
        ("model-averaging", lambda c: softmax(c.log_likelihoods.sum(axis=0))),
        ("swapped-weights", lambda c: by_newton(densities(c))[::-1]),
        (None, lambda c: by_em(densities(c), 10)),
        (None, lambda c: normalised(densities(c)).mean(axis=0)),
        (None, lambda c: normalised(cut(by_newton(densities(c)), 1e-3))),
        (None, lambda c: by_newton(densities(c)[:4096])),
    ],
}

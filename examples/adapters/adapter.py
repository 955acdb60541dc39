"""An adapter for `symagg test PROCEDURE -- python adapter.py`, with every procedure.

Keep the loop at the end, and call your own code in place of these functions.
"""

import json
import sys

import numpy as np


def errors(case):
    return np.array(case["predictions"]) - np.array(case["y"])[:, None]


def weigh(losses, case):
    prior = np.array(case["prior"])
    gaps = losses - losses[..., prior > 0].min(axis=-1, keepdims=True)
    logs = np.log(prior, where=prior > 0, out=np.full_like(prior, -np.inf))
    logs = logs - gaps / case["temperature"]
    terms = np.exp(logs - logs.max(axis=-1, keepdims=True))
    return terms / terms.sum(axis=-1, keepdims=True)


def exponential_weights(case):
    return {"weights": weigh((errors(case) ** 2).mean(axis=0), case).tolist()}


def online_weights(case):
    losses = errors(case) ** 2
    weights = weigh(np.vstack([0 * losses[0], losses.cumsum(axis=0)[:-1]]), case)
    predictions = (weights * case["predictions"]).sum(axis=1)
    return {"weights": weights.tolist(), "predictions": predictions.tolist()}


def selection(case):
    return {"index": int((errors(case) ** 2).mean(axis=0).argmin())}


def least_squares(case):
    """NNLS on the residuals with a row of ones has the right direction, at any scale or offset."""
    from scipy.optimize import nnls

    residuals = errors(case)
    system = np.vstack([residuals / (np.abs(residuals).max() or 1), np.ones(residuals.shape[1])])
    direction, _ = nnls(system, np.append(np.zeros(len(residuals)), 1))
    return {"weights": (direction / direction.sum()).tolist()}


def aggregate_risk(case):
    return {"risk": np.mean((errors(case) @ case["weights"]) ** 2)}


def shifted(values):
    """A masked value comes as the text "-Infinity", which `float` reads."""
    values = np.array(values, dtype=float)
    return values - values.max(axis=-1, keepdims=True)


def written(value):
    return "-Infinity" if value == -np.inf else value


def softmax(case):
    terms = np.exp(shifted(case["logits"]))
    return {"weights": (terms / terms.sum()).tolist()}


def log_softmax(case):
    logits = shifted(case["logits"])
    return {"log_weights": [written(x) for x in logits - np.log(np.exp(logits).sum())]}


def logsumexp(case):
    return {"value": written(np.logaddexp.reduce(np.array(case["logits"], dtype=float)))}


def simplex_projection(case):
    point = shifted(case["point"])
    thresholds = (np.sort(point)[::-1].cumsum() - 1) / np.arange(1, len(point) + 1)
    return {"weights": (point - thresholds.max()).clip(0).tolist()}


def stacking(case):
    """Move weight from the worst candidate in use to the best, as far as the score rises."""
    densities = np.exp(shifted(case["log_likelihoods"]))
    weights = np.full(densities.shape[1], 1 / densities.shape[1])
    for _ in range(10_000):
        mixture = densities @ weights
        slopes = (densities / mixture[:, None]).mean(axis=0)
        best, worst = slopes.argmax(), np.where(weights > 0, slopes, np.inf).argmin()
        if slopes[best] - slopes[worst] < 1e-13:
            break
        # A damped Newton step along that direction keeps every row's density positive.
        change = (densities[:, best] - densities[:, worst]) / mixture
        step = change.sum() / (change @ change)
        step = min(step / (1 + step * np.abs(change).max()), weights[worst])
        weights[[best, worst]] += step, -step
    return {"weights": weights.tolist()}


PROCEDURES = (
    *(exponential_weights, online_weights, selection, least_squares, aggregate_risk),
    *(softmax, log_softmax, logsumexp, simplex_projection, stacking),
)

if __name__ == "__main__":
    by_name = {procedure.__name__: procedure for procedure in PROCEDURES}
    for line in sys.stdin:
        case = json.loads(line)
        try:
            reply = by_name[case["procedure"]](case)
        except Exception as error:
            reply = {"error": repr(error)}
        print(json.dumps({"id": case["id"], **reply}), flush=True)

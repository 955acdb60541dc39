"""Least squares under each constraint, from arrays to correctly rounded doubles."""

from functools import partial

import numpy as np
from scipy.optimize import nnls

from benchmarks.timing import Row, seconds
from symagg import Problem


def ours(matrix, y, constraint, intercept):
    return Problem.from_matrix(matrix, y).least_squares(constraint, intercept).to_numpy()


def rows():
    random = np.random.default_rng(0)
    matrix, y = random.normal(size=(5_000, 500)), random.normal(size=5_000)
    first, ones = matrix[:, :1], np.ones((len(y), 1))
    peers = {
        ("nonnegative", False): ("SciPy's nnls", lambda: nnls(matrix, y)[0]),
        ("sum-to-one", False): (
            "NumPy's lstsq",
            lambda: np.linalg.lstsq(matrix[:, 1:] - first, y - first[:, 0])[0],
        ),
        ("none", True): (
            "NumPy's lstsq",
            lambda: np.linalg.lstsq(np.hstack([matrix, ones]), y)[0][:-1],
        ),
    }
    for (constraint, intercept), (name, peer) in peers.items():
        work, theirs = partial(ours, matrix, y, constraint, intercept), peer()
        assert np.allclose(work()[-len(theirs) :], theirs)
        job = f"{constraint}{', with intercept' * intercept}, 5,000 × 500"
        yield Row(job, seconds(work), name, seconds(peer))

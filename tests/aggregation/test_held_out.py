import pickle
from fractions import Fraction

import mpmath
import numpy as np
import pytest
import sympy
from sympy import Rational

from symagg import Problem, SymaggError, T

TRAIN = Problem([0, 1], {"low": [0, 0], "high": [2, 2]})
TEST = Problem([2, 1, 0], {"spare": [9, 9, 9], "high": [2, 4, 0], "low": [0, 0, 1]})


def mean_square(fit, test):
    columns = dict(zip(test.names, test.candidates, strict=True))
    mixed = [
        fit.intercept + sum(w * columns[name][i] for name, w in fit.by_name.items())
        for i in range(test.n)
    ]
    return sum((f - y) ** 2 for f, y in zip(mixed, test.y, strict=True)) / test.n


def test_candidates_are_matched_by_name():
    held_out = TRAIN.least_squares().on(TEST)
    assert held_out.by_name == {"low": Rational(3, 4), "high": Rational(1, 4)}
    assert held_out.predictions == (Rational(1, 2), 1, Rational(3, 4))
    assert held_out.risk == Rational(15, 16)


@pytest.mark.parametrize(
    "fit",
    [
        TRAIN.select,
        TRAIN.best_temperature,
        TRAIN.star,
        TRAIN.q_aggregation,
        lambda: TRAIN.exponential_weights(2),
        lambda: TRAIN.progressive_mixture(2),
        lambda: TRAIN.mix([1, sympy.sqrt(2)]),
        lambda: TRAIN.least_squares("none"),
        lambda: TRAIN.least_squares("sum-to-one", intercept=True),
    ],
)
def test_every_aggregate_has_a_risk_on_new_data(fit):
    fit = fit()
    assert float(fit.on(TEST).risk) == pytest.approx(float(mean_square(fit, TEST)), rel=1e-14)
    assert fit.on(Problem(TRAIN.y, TRAIN.candidates, names=TRAIN.names)).risk == fit.risk
    assert "Risk" in repr(pickle.loads(pickle.dumps(fit.on(TEST))))


def test_the_temperature_stays_that_of_the_training_risks():
    held_out, fitted = TRAIN.exponential_weights().on(TEST), TRAIN.exponential_weights(2)
    assert held_out.at(2).weights == fitted.weights
    assert held_out.risk.subs(T, 2) == fitted.on(TEST).risk


def test_many_irrational_weights_give_a_number_with_every_digit():
    rng = np.random.default_rng(0)
    train, test = (Problem.from_matrix(rng.normal(size=(9, 20)), rng.normal(size=9)) for _ in "ab")
    for fit in (train.exponential_weights("1/2"), train.best_temperature()):
        rounded = train.mix(fit.decimals(60))
        assert abs(fit.on(test).risk.evalf(50) - mean_square(rounded, test)) < 1e-45


def test_the_procedures_side_by_side():
    summary = TRAIN.on(TEST, temperatures=[2], constraint="none")
    assert list(summary.test_risks) == [
        *("equal_weights", "selection", "T=2", "best_temperature", "star", "q_aggregation"),
        *("simplex", "least_squares", "hindsight"),
    ]
    assert (summary.risks["selection"], summary.test_risks["selection"]) == (Rational(1, 2), 2)
    assert summary.test_risks["equal_weights"] == Rational(3, 4)
    assert summary.test_risks["hindsight"] == min(TEST.risks)


def test_held_out_log_loss():
    train = Problem.from_log_likelihoods([[0, -3], [-2, 0], [-1, "-inf"]])
    test = Problem.from_log_likelihoods([[-1, -2], ["-inf", -1]])
    risks, w = train.on(test).test_risks, train.stacking().to_numpy()
    expected = -np.log(np.exp([[-1, -2], [-np.inf, -1]]) @ w).mean()
    assert float(risks["stacking"]) == pytest.approx(expected)
    assert (risks["model_averaging"], risks["hindsight"]) == (sympy.oo, Rational(3, 2))


@pytest.mark.parametrize(
    ("test", "message"),
    [
        (Problem([0], [[0], [1]]), 'no candidate "low"'),
        (Problem([0], {"low": [0], "high": [1]}, score="log"), "the log score"),
        ([[0], [1]], "must be a Problem"),
    ],
)
def test_other_test_data_are_refused(test, message):
    with pytest.raises(SymaggError, match=message):
        TRAIN.select().on(test)


def test_doubles_and_decimals_are_correctly_rounded():
    fit = Problem([0, 1, 2], [[0, 0, 2], [1, 1, 1], [-9, -9, -9]]).least_squares()
    assert fit.to_numpy().tolist() == [2 / 3, 1 / 3, 0]
    assert fit.decimals(4) == ("0.6667", "0.3333", "0")
    assert "weights" not in vars(fit)
    assert TRAIN.mix(["1/8", "7/8"]).decimals(2) == ("0.13", "0.88")
    with mpmath.workdps(60):
        weight = Fraction(str(1 / (1 + mpmath.e)))
    assert TRAIN.exponential_weights(2).to_numpy().tolist() == [float(1 - weight), float(weight)]
    assert TRAIN.exponential_weights("1e-9").to_numpy().tolist() == [1, 0]
    near = Problem([0], [[1], [1], [2]], prior=[1, 7, 1]).exponential_weights("3e-9")
    assert near.decimals(2)[:2] == ("0.12", "0.87")


def test_plots_show_the_result():
    pytest.importorskip("matplotlib")
    fit = TRAIN.least_squares().on(TEST)
    rows, bars = fit.plot().axes
    assert [list(line.get_ydata()) for line in rows.lines] == [[2, 1, 0], [0.5, 1, 0.75]]
    assert [bar.get_height() for bar in bars.patches] == [0.75, 0.25]
    mean, summed = (TRAIN.exponential_weights(loss=loss).plot() for loss in ("mean", "sum"))
    assert summed.axes[0].lines[0].get_xdata()[0] == 2 * mean.axes[0].lines[0].get_xdata()[0]
    likelihoods = Problem.from_log_likelihoods([[0, -3], [-2, 0]])
    assert "stacking" in [text.get_text() for text in likelihoods.plot().axes[0].get_legend().texts]
    assert likelihoods.stacking().plot()._repr_png_().startswith(b"\x89PNG")

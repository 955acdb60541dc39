import pickle
import random
from itertools import product

import pytest
import sympy
from sympy import Eq, Piecewise, Rational, Symbol, log, oo, sqrt, symbols

from symagg import LimitError, Problem, SymaggError, T, exponential_weights
from tests.aggregation.symbolic_cases import compare

a, b, c, p = symbols("a b c p")
LINE = Problem([0, 1], [[0, 0], [c, c]])


def test_the_weight_on_a_constant_forecast():
    weight = LINE.least_squares().weights[1]
    assert isinstance(weight, Piecewise)
    expected = {-1: 0, 0: Rational(1, 2), Rational(1, 4): 1, Rational(1, 2): 1, 2: Rational(1, 4)}
    assert {value: weight.subs(c, value) for value in expected} == expected
    assert weight.args[-1] == (1 / (2 * c), True)


def test_the_best_temperature_as_a_formula():
    best = LINE.best_temperature()
    assert best.cases[-1].temperature == c * (c - 1) / log(2 * c - 1)
    expected = {2: 2 / log(3), -1: 0, Rational(1, 4): 0, 1: 1, 0: 1}
    assert {value: best.temperature.subs(c, value) for value in expected} == expected


def test_the_best_temperature_in_a_symbolic_prior():
    best = Problem([0, 1], [[0, 0], [2, 2]], prior=[1 - p, p]).best_temperature()
    assert best.temperature.subs(p, Rational(1, 2)) == 2 / log(3)
    assert best.temperature.subs(p, Rational(1, 4)) == oo
    assert best.cases[-1].weights == (Rational(3, 4), Rational(1, 4))


def test_bates_and_granger():
    problem = Problem.from_covariance([[a, c], [c, b]])
    tied, general = problem.least_squares(constraint="sum-to-one").cases
    assert (tied.condition, tied.weights) == (Eq(a + b, 2 * c), (Rational(1, 2),) * 2)
    assert general.weights == ((b - c) / (a + b - 2 * c), (a - c) / (a + b - 2 * c))
    assert general.risk == (a * b - c**2) / (a + b - 2 * c)
    assert [case.condition for case in problem.least_squares().cases[:2]] == [a < c, b < c]


def test_uncorrelated_errors_get_weights_inverse_to_their_variances():
    u, v, w = variances = symbols("u v w", positive=True)
    fit = Problem.from_covariance(sympy.diag(*variances)).least_squares()
    assert fit.weights == tuple(x / (u * v + u * w + v * w) for x in (v * w, u * w, u * v))


def test_selection_takes_the_first_of_a_tie():
    choice = Problem([0], [[a], [b], [1]]).select()
    for x, y in product(range(-2, 3), repeat=2):
        risks = [x * x, y * y, 1]
        found = [weight.subs({a: x, b: y}) for weight in choice.weights]
        assert found.index(1) == risks.index(min(risks))
        assert (sum(found), choice.risk.subs({a: x, b: y})) == (1, min(risks))


def test_irrational_data_need_no_cases():
    fit = Problem([1], [[0], [sqrt(2)], [-1 / sqrt(3)]]).least_squares("simplex")
    assert len(fit.cases) == 1
    assert sympy.expand(fit.risk) == 0
    assert Problem([1], [[0], [sqrt(2)]]).least_squares().decimals(5) == ("0.29289", "0.70711")


@pytest.mark.parametrize("seed", range(25))
def test_formulas_with_numbers_put_in_equal_the_numeric_results(seed):
    assert compare(random.Random(seed)).mismatches == []


def test_subs_takes_symbols_or_names():
    for problem in (LINE.subs(c, "0.2"), LINE.subs({"c": 0.2}), LINE.subs([(c, "1/5")])):
        assert problem.is_numeric
        assert problem.candidates[1] == (Rational(1, 5),) * 2
    assert LINE.subs(c=2 * a).subs(a=1).least_squares().unique


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: LINE.subs(a, 1), 'no symbol "a"'),
        (lambda: Problem([0], [[Symbol("T")]]).exponential_weights(), "a symbol of its own"),
        (lambda: LINE.subs(c), "a symbol and its value"),
        (lambda: LINE.subs(c, "c + 1"), "not a number"),
        (lambda: Problem([0], [[1 / c]]).subs(c, 0), '"f1", value 1: .* not a finite'),
        (lambda: Problem([0], [[T]]).subs(T, 0), "declared positive"),
        (lambda: Problem([0], [[0], [1]], prior=[1 - p, p]).subs(p, 2), "prior, value 1"),
        (lambda: Problem([0], [[a], [b], [c]]).best_temperature(), "two distinct risks"),
        (
            lambda: Problem([0], [[1], [2]], prior=[p - 1, -p + 1 - p**2]).best_temperature(),
            "valid",
        ),
        (lambda: LINE.least_squares().to_numpy(), "c has no value"),
        (lambda: Problem.from_gram([[a, b], [c, a]]), "not symmetric"),
        (lambda: Problem.from_gram([[1, 2], [2, 1]]), "not positive semidefinite"),
        (lambda: Problem.from_gram([[1, -1, -1], [-1, 1, -1], [-1, -1, 1]]), "semidefinite"),
        (lambda: Problem.from_gram([[1, 2, 0], [2, 1, 0], [0, 0, a]]), "semidefinite"),
        (lambda: Problem.from_gram([[1, 0], [0, 1], [0, 0]]), "2 columns"),
        (lambda: Problem.from_gram([[1]]).least_squares("none"), "only a Gram matrix"),
        (lambda: Problem.from_gram([[1]]).select().predictions, "only a Gram matrix"),
        (lambda: Problem.from_gram([[1]]).exponential_weights(loss="sum"), "no summed loss"),
    ],
)
def test_what_has_no_answer_says_why(call, message):
    with pytest.raises(SymaggError, match=message):
        call()


def test_large_formulas_are_refused():
    with pytest.raises(LimitError, match="4 candidates"):
        Problem([0], [[c]] * 5).least_squares()
    with pytest.raises(LimitError, match="terms"):
        Problem([(a + b + c + p + 1) ** 12], [[0], [c]]).least_squares()


def test_a_gram_matrix_stands_for_its_rows():
    rows = Problem([0, 1, 2, 4], [[0, 0, 2, 1], [1, 1, 1, 2], [3, 1, 0, 4], [0, 0, 2, 1]])
    matrix = Problem.from_gram([[rows.gram_entry(j, k) for k in range(4)] for j in range(4)])
    for procedure in ("least_squares", "select", "star", "exponential_weights"):
        ours, theirs = getattr(matrix, procedure)(), getattr(rows, procedure)()
        assert (ours.weights, ours.risk) == (theirs.weights, theirs.risk)
    assert matrix.best_temperature().decimals(20) == rows.best_temperature().decimals(20)


def test_a_matrix_a_hair_from_semidefinite_is_told_apart():
    tiny = Rational(1, 10**40)
    for last, valid in ((2 + tiny, True), (2, True), (2 - tiny, False)):
        try:
            Problem.from_gram([[1, 0, 1], [0, 1, 1], [1, 1, last]])
        except SymaggError:
            assert not valid
        else:
            assert valid


@pytest.mark.parametrize("own", [Symbol("T"), Symbol("T", real=True), T])
def test_results_take_any_symbol_called_t(own):
    problem = Problem([0, 1], [[0, 0], [2, 2]])
    ours, theirs = problem.exponential_weights(), problem.exponential_weights(own)
    for member in ("risk", "average_risk", "diversity"):
        slope = sympy.diff(getattr(ours, member), own)
        assert slope != 0
        assert slope == sympy.diff(getattr(theirs, member), own)
    weight = 1 / (1 + sympy.exp(2 / own))
    for found in (ours.weights[1], exponential_weights([0, 2])[1]):
        assert (found.diff(own), found.subs(own, 2)) == (weight.diff(own), weight.subs(own, 2))
        assert pickle.loads(pickle.dumps(found)).diff(own) == weight.diff(own)
    assert sympy.Integral(ours.weights[1], (own, 1, 2)) == sympy.Integral(weight, (own, 1, 2))
    assert problem.online_weights().risk.diff(own) != 0
    assert problem.progressive_mixture().weights[0].diff(own) != 0
    assert problem.mix([1 - own, own]).at(2).weights == (-1, 2)


def test_a_formula_in_t_is_still_the_plain_one():
    found, plain = exponential_weights([0, 2])[1], 1 / (1 + sympy.exp(2 / T))
    assert found == plain == found
    assert len({found, plain}) == 1
    assert (found - plain, sympy.srepr(found)) == (0, sympy.srepr(plain))
    assert (3 * found + 1).subs(found, a) == 3 * a + 1

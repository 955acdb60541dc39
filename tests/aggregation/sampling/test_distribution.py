import copy
import math
import pickle
from collections import Counter
from itertools import product

import mpmath
import pytest
import sympy
from flint import fmpq
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Rational

from symagg import Problem, T
from symagg.aggregation.q_aggregation import q_aggregation
from symagg.aggregation.sampling import population
from symagg.aggregation.sampling.gibbs import LongSum
from symagg.aggregation.sampling.procedures import PROCEDURES
from symagg.errors import LimitError, SymaggError
from symagg.exact.digits import decimal_text
from symagg.exact.numbers import exact_text
from tests.aggregation import plain_mpmath
from tests.aggregation.enumeration import small_data

p = sympy.Symbol("p")


def bernoulli(chance=sympy.S.One / 4):
    return Problem([0, 1], [[0, 0], [1, 1]], probabilities=[1 - chance, chance])


@st.composite
def populations(draw):
    y, candidates = draw(small_data(max_rows=3, max_candidates=4))
    shares = st.lists(st.integers(0, 3), min_size=len(y), max_size=len(y)).filter(any)
    return Problem(y, candidates, probabilities=draw(shares), prior=range(1, len(candidates) + 1))


def brute_force(population, n, fits):
    """(probability, empirical risk, population risk) on every ordered sample, fitted as data."""
    for rows in product(range(population.n), repeat=n):
        if chance := math.prod(population.probabilities[i] for i in rows):
            y, *fs = ([v[i] for i in rows] for v in (population.y, *population.candidates))
            sample = Problem(y, fs, prior=population.prior)
            ties = fits(sample)
            for weights in ties:
                yield chance / len(ties), sample.mix(weights).risk, population.mix(weights).risk


@pytest.mark.parametrize(("procedure", "risk"), [("least_squares", "1/4"), ("selection", "21/64")])
def test_the_tutorials_values(procedure, risk):
    result = bernoulli().sampling(3, procedure)
    assert result.expected_risk == Rational(risk)
    assert result.probability_worse_than_best == Rational(5, 32)
    assert result.excess_over_best_candidate == Rational(risk) - Rational(1, 4)
    assert result.excess_over_best_mixture == Rational(risk) - Rational(3, 16)
    ones = result.outcomes[-1]
    assert (ones.counts, ones.probability, ones.weights) == ((0, 3), Rational(1, 64), (0, 1))
    assert (ones.empirical_risk, ones.population_risk) == (0, Rational(3, 4))


@pytest.mark.parametrize("n", range(1, 21))
def test_least_squares_in_the_symbol_p(n):
    result = bernoulli(p).sampling(n, "least_squares")
    assert result.expected_risk == sympy.expand(p * (1 - p) * (1 + Rational(1, n)))
    assert result.optimism == sympy.expand(2 * p * (1 - p) / n)
    assert sympy.expand(sum(outcome.probability for outcome in result.outcomes)) == 1


def test_symbolic_excess_follows_the_value_of_p():
    result, third = bernoulli(p).sampling(2, "least_squares"), Rational(2, 3)
    assert result.excess_over_best_mixture.subs(p, third) == Rational(1, 9)
    assert result.excess_over_best_candidate.subs(p, third) == 0
    with pytest.raises(SymaggError, match="symbol"):
        result.quantile("1/2")


@pytest.mark.parametrize("procedure", ["selection", "least_squares"])
@settings(max_examples=15)
@given(small_data(max_rows=3, max_candidates=3), st.integers(1, 3))
def test_the_symbolic_probability_of_worse_is_right_at_every_p(procedure, data, n):
    chances = [[1], [1 - p, p], [(1 - p) ** 2, 2 * p * (1 - p), p**2]][len(data[0]) - 1]
    formula = Problem(*data, probabilities=chances).sampling(n, procedure)
    fits = {"selection": lambda s: s.select().ties}.get(
        procedure, lambda s: [s.least_squares().weights]
    )
    for value in map(Rational, ["0", "1/3", "1/2", "1"]):
        there = Problem(*data, probabilities=[sympy.S(c).subs(p, value) for c in chances])
        worse = sum(c for c, _, risk in brute_force(there, n, fits) if risk > min(there.risks))
        assert formula.probability_worse_than_best.subs(p, value) == worse


def test_the_report_lists_the_pieces_of_a_symbolic_probability():
    lines = str(bernoulli(p).sampling(3, "least_squares")).splitlines()
    assert ["p^3", "p", "<", "1/2"] in [line.split() for line in lines]


def test_symbols_can_be_given_values():
    result = bernoulli(p).sampling(3, "selection").subs({"p": 0.25})
    assert (result.expected_risk, result.quantile(1)) == (Rational(21, 64), Rational(3, 4))
    weighed = bernoulli(p).sampling(1, "exponential_weights")
    assert weighed.subs({p: "1/4", T: 1}).probability_worse_than_best == Rational(1, 4)
    assert weighed.subs({p: "1/4"}).best_temperature().risk == Rational(15, 64)
    for values, message in [({"q": 1}, '"q"'), ({p: 2}, "negative"), (p, "dict")]:
        with pytest.raises(SymaggError, match=message):
            weighed.subs(values)


def test_q_aggregation_weighs_the_prior_on_each_sample():
    population = Problem([0, 1], [[0, 0], [1, 1]], probabilities=[3, 1], prior=[1, 2])
    with pytest.raises(SymaggError, match="needs a temperature"):
        population.sampling(2, "q_aggregation")
    assert "q_aggregation" not in population.compare([2]).expected_risks
    # On one 0 and one 1, Q is (q − 1/2)²/2 − q T log 2 and a constant.
    middle = population.sampling(2, "q_aggregation", temperature="1/10").outcomes[1]
    assert middle.weights[1] == sympy.S.Half + sympy.log(2) / 10


def test_a_users_star_breaks_ties_as_the_named_one_does():
    # Two of the three tied centres lead to one result, so the results are not equally likely.
    population = Problem([0, 0, 0], [[1, 0, 0], [-1, 0, 0], [0, 1, 0]])
    own, named = (population.sampling(3, star, symmetric=True) for star in (Problem.star, "star"))
    assert own.expected_risk == named.expected_risk
    assert sorted(population.star().chances) == [fmpq(1, 6), fmpq(1, 6), fmpq(2, 3)]


def test_a_fault_in_a_users_function_names_the_sample():
    with pytest.raises(IndexError, match=r"counts \(2, 0\)"):
        bernoulli().sampling(2, lambda sample: sample.y[2])


def test_probabilities_that_are_quotients_of_symbols():
    population = Problem([0, 1], [[0, 0], [1, 1]], probabilities=[1, p])
    risk = population.sampling(3, "least_squares").expected_risk
    assert sympy.cancel(risk - 4 * p / (3 * (1 + p) ** 2)) == 0


@pytest.mark.parametrize(
    ("procedure", "options", "fits"),
    [
        ("selection", {}, lambda sample: sample.select().ties),
        ("least_squares", {}, lambda sample: [sample.least_squares().weights]),
        (
            "q_aggregation",
            {"nu": "1/3", "temperature": 0},
            lambda sample: [q_aggregation(sample, "1/3", 0).weights],
        ),
        ("exponential_weights", {"temperature": 0}, lambda s: [s.exponential_weights(0).weights]),
        ("progressive_mixture", {"temperature": 0}, lambda s: [s.progressive_mixture(0).weights]),
        (Problem.select, {}, lambda sample: sample.select().ties),
    ],
)
@settings(max_examples=20)
@given(populations(), st.integers(1, 3), st.fractions(0, 1, max_denominator=8))
def test_it_agrees_with_brute_force(procedure, options, fits, population, n, level):
    result = population.sampling(n, procedure, **options)
    ours, theirs = Counter(), Counter()
    for outcome in result.outcomes:
        ours[outcome.empirical_risk, outcome.population_risk] += outcome.probability
    for chance, *risks in brute_force(population, n, fits):
        theirs[tuple(risks)] += chance
    assert ours == theirs and ours.total() == 1
    assert result.expected_risk == sum(chance * risk for (_, risk), chance in theirs.items())
    assert result.optimism == sum(chance * (b - a) for (a, b), chance in theirs.items())

    def at_most(bound):
        return sum(chance for (_, risk), chance in theirs.items() if risk <= bound)

    assert result.probability_worse_than_best == 1 - at_most(min(population.risks))
    assert result.quantile(level) == min(risk for _, risk in theirs if at_most(risk) >= level)


@pytest.mark.parametrize("procedure", ["exponential_weights", "progressive_mixture"])
def test_formulas_in_the_temperature_agree_with_brute_force(procedure):
    population = Problem(
        [0, 1], [[0, 0], [1, 3], ["1/2", 1]], probabilities=[2, 1], prior=[1, 2, 3]
    )
    outcomes = list(brute_force(population, 3, lambda s: [getattr(s, procedure)(2).weights]))
    expected = decimal_text(sum(chance * risk for chance, _, risk in outcomes), 30)
    optimism = decimal_text(sum(chance * (b - a) for chance, a, b in outcomes), 30)
    result = population.sampling(3, procedure)
    assert decimal_text(result.expected_risk.subs(T, 2), 30) == expected
    assert decimal_text(result.at(2).optimism, 30) == optimism
    worst = max((risk for *_, risk in outcomes), key=float)
    assert decimal_text(result.at(2).quantile(1), 30) == decimal_text(worst, 30)


def test_tied_selections_share_outcomes_and_not_weights():
    middle = [o for o in bernoulli().sampling(2, "selection").outcomes if o.counts == (1, 1)]
    assert [(o.probability, o.weights) for o in middle] == [
        (Rational(3, 16), (1, 0)),
        (Rational(3, 16), (0, 1)),
    ]


@settings(max_examples=20)
@given(populations(), st.integers(1, 3))
def test_the_star_fits_each_sample_as_the_problem_does(population, n):
    outcomes = population.sampling(n, "star").outcomes
    assert sum(outcome.probability for outcome in outcomes) == 1
    assert all(outcome.weights in outcome.sample.problem().star().ties for outcome in outcomes)


def test_a_users_function_goes_by_sequences_unless_it_is_symmetric():
    def last_row(sample):
        return [1 - sample.y[-1], sample.y[-1]]

    def laplace(sample):
        q = (sum(sample.y) + 1) / (sample.n + 2)
        return {"f2": q, "f1": 1 - q}

    ordered = bernoulli(p).sampling(3, last_row)
    assert len(ordered.outcomes) == 8 and ordered.expected_risk == 2 * p - 2 * p**2
    symmetric = bernoulli().sampling(3, laplace, symmetric=True)
    assert len(symmetric.outcomes) == 4
    assert symmetric.expected_risk == bernoulli().sampling(3, laplace).expected_risk


def test_a_users_weights_need_not_sum_to_one():
    assert bernoulli().sampling(2, lambda sample: [0, 0.5]).expected_risk == Rational(1, 4)


@pytest.mark.parametrize("n", [1, 3, 30])
def test_the_best_temperature_for_the_expected_risk(n):
    def expected(temperature):
        total = 0
        for k in range(n + 1):
            data = [0] * (n - k) + [1] * k, [[0] * n, [1] * n], [1, 1]
            q = plain_mpmath.weights(*data, temperature)[1]
            total += mpmath.mpf(math.comb(n, k) * 3 ** (n - k)) / 4**n * (3 / 16 + (q - 0.25) ** 2)
        return total

    best = bernoulli().sampling(n, "exponential_weights").best_temperature()
    with mpmath.workdps(50):
        at, least = (mpmath.mpf(decimal_text(v, 45)) for v in (best.temperature, best.risk))
        assert best.attained and abs(expected(at) - least) < 1e-40
        others = at * (1 + 1e-15), at * (1 - 1e-15), *(1.5**k for k in range(-12, 12))
        assert all(expected(other) > least for other in others)


@pytest.mark.parametrize(
    ("n", "procedure", "options", "error", "message"),
    [
        (0, "selection", {}, SymaggError, "whole number"),
        (2.5, "selection", {}, SymaggError, "whole number"),
        (10**9, "selection", {}, LimitError, "1,000,000,000"),
        (2, "median", {}, SymaggError, "choose from selection"),
        (2, "selection", {"temperature": 1}, SymaggError, "no option"),
        (2, "exponential_weights", {"temperature": -1}, SymaggError, "negative"),
        (2, "progressive_mixture", {"symmetric": True}, SymaggError, "order"),
        (20, "progressive_mixture", {}, LimitError, "1,048,576 sequences"),
        (2, lambda sample: [1], {}, SymaggError, r"counts \(2, 0\).*expected 2"),
    ],
)
def test_refusals(n, procedure, options, error, message):
    with pytest.raises(error, match=message):
        bernoulli().sampling(n, procedure, **options)


def test_too_many_samples_are_refused_with_their_number():
    with pytest.raises(LimitError, match="167,668,501 distinct samples"):
        Problem([0, 1, 2, 3], [[0] * 4]).sampling(1000, "selection")


def first_candidate(sample):
    return [1, 0]


@pytest.mark.parametrize("chance", ["1/4", sympy.Symbol("p")])
@pytest.mark.parametrize("procedure", [*PROCEDURES, first_candidate])
def test_a_sampling_pickles_before_and_after_use(procedure, chance):
    chances = [1 - sympy.S(chance), chance]
    coin = Problem([0, 1], [[0, 0], [1, 1]], probabilities=chances)
    result = coin.sampling(2, procedure, progress=lambda done, total: None)
    unused = pickle.dumps(result)
    shown = result.render("json")
    for again in (pickle.loads(unused), pickle.loads(pickle.dumps(result)), copy.deepcopy(result)):
        assert again.render("json") == shown


def test_what_follows_from_a_sampling_pickles():
    coin = Problem([0, 1], [[0, 0], [1, 1]], probabilities=["3/4", "1/4"])
    sampling = coin.sampling(40, "exponential_weights")
    for result in (sampling.best_temperature(), sampling.outcomes[1], coin.compare([1, 2])):
        assert repr(pickle.loads(pickle.dumps(result))) == repr(result)


@pytest.mark.parametrize("temperature", ["1/2", "1/1000"])
def test_formulas_that_wait_give_what_written_ones_do(temperature, monkeypatch):
    def summary():
        problem = Problem(
            [0, 1, 3],
            [[0, 0, 2], [1, 1, 1], [2, "1/2", 4], [0, 1, 3]],
            prior=[1, 2, 1, 0],
            probabilities=[1, 2, 3],
        )
        result = problem.sampling(4, "exponential_weights", temperature=temperature)
        values = [result.expected_risk, result.optimism, result.excess_over_best_mixture]
        values += [result.quantile(level) for level in ("0.1", "0.5", "0.9")]
        return result, [decimal_text(v, 30) for v in values], result.probability_worse_than_best

    written = summary()
    monkeypatch.setattr(population, "MOST_TIDIED", 0)
    result, *found = summary()
    assert found == list(written[1:]) and result.expected_risk.has(LongSum)
    for risk in (
        result.expected_risk.doit(deep=True),
        pickle.loads(pickle.dumps(result.expected_risk)),
    ):
        assert decimal_text(risk, 30) == found[0][0]
    assert "exp(" in exact_text(result.expected_risk) and "exp(" not in str(result.expected_risk)


def test_an_expected_risk_takes_the_users_own_temperature():
    own, result = (
        sympy.Symbol("T"),
        Problem([0, 1], [[0, 0], [1, 1]]).sampling(1, "exponential_weights"),
    )
    for formula in (result.expected_risk, result.optimism, *result.outcomes[0].weights):
        assert formula.diff(own) != 0


def test_a_problem_with_the_log_score_is_refused():
    with pytest.raises(SymaggError, match="sampling"):
        Problem([0, 1], [["1/2", "1/2"]], score="log").sampling(2, "selection")

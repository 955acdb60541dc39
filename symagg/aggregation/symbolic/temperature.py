"""The best temperature as a formula, for candidates that have at most two distinct risks.

The candidates of one risk keep their proportions, so the aggregate moves along the segment between
the two groups' mixtures: from the better group at T = 0 to the prior at T = ∞. Its risk is a
parabola there, whose lowest point gives the two groups weights in the ratio t : s. The weights
have that ratio at T = gap/log(t/s), once s and t are taken relative to the prior.
"""

from typing import Any

import sympy

from symagg.aggregation.data import expressions
from symagg.aggregation.dataset import Dataset
from symagg.aggregation.symbolic.cases import (
    ConditionalAnswer,
    SymbolicTemperature,
    check_size,
    occurring,
    over_positive,
    symbolic_gram,
)
from symagg.aggregation.symbolic.conditions import (
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    ZERO,
    all_of,
    any_of,
)
from symagg.aggregation.symbolic.polynomials import product
from symagg.errors import SymaggError

MAX_CANDIDATES = 30


def best_temperature(problem: Dataset) -> SymbolicTemperature:
    size = check_size(problem, "the best temperature", MAX_CANDIDATES)
    given = problem.given.prior
    prior = (sympy.S.One,) * size if given is None else expressions(given)
    alive = [j for j, share in enumerate(prior) if share != 0]
    signed, gram, unit = symbolic_gram(problem, prior)
    shares, _ = over_positive(signed, prior)
    first = [j for j in alive if gram[j][j] == gram[alive[0]][alive[0]]]
    second = [j for j in alive if j not in first]
    if any(gram[j][j] != gram[second[0]][second[0]] for j in second):
        raise SymaggError(
            "the best temperature is a formula only where the candidates have at most two "
            "distinct risks; give the symbols rational values with subs()"
        )
    one, zero = signed.variables.one, 0 * unit
    ratio, has = signed.variables.formula, signed.has

    def block(left: list[int], right: list[int]) -> Any:
        terms = (product(product(shares[j], shares[k]), gram[j][k]) for j in left for k in right)
        return sum(terms, zero)

    a, b, c = block(first, first), block(second, second), block(first, second)
    alpha, beta = (sum((shares[j] for j in group), zero) for group in (first, second))
    s, t = product(beta, a) - product(alpha, c), product(alpha, b) - product(beta, c)
    gap = gram[second[0]][second[0]] - gram[first[0]][first[0]] if second else zero

    def case(where: Any, status: str, temperature: Any, x: Any, y: Any) -> ConditionalAnswer:
        """With the prior's shares times x in the first group, and times y in the second."""
        total = product(alpha, x) + product(beta, y)
        weights = (ratio(share * (x if j in first else y), total) for j, share in enumerate(shares))
        risk = ratio(x * x * a + 2 * x * y * c + y * y * b, total**2 * unit)
        return ConditionalAnswer(
            where, tuple(weights), risk, status=status, temperature=temperature
        )

    def still(where: Any) -> ConditionalAnswer:
        """Both groups predict alike, or one has no weight. T = 1 stands for every temperature."""
        decay = sympy.exp(-ratio(gap, unit))
        masses = [ratio(x, one) * (1 if j in first else decay) for j, x in enumerate(shares)]
        total, terms = sympy.Add(*masses), enumerate((a, 2 * c, b))
        risk = sympy.Add(*(ratio(term, unit) * decay**power for power, term in terms)) / total**2
        weights = tuple(mass / total for mass in masses)
        return ConditionalAnswer(where, weights, risk, status="flat", temperature=sympy.S.One)

    rises, falls = has(gap, POSITIVE), has(gap, NEGATIVE)
    warm = any_of(all_of(rises, has(s - t, NONNEGATIVE)), all_of(falls, has(s - t, NONPOSITIVE)))
    inside = all_of(has(s, POSITIVE), has(t, POSITIVE), has(s - t, NONZERO))
    options = [
        (has(gap, ZERO), lambda where: case(where, "flat", sympy.S.One, one, one)),
        (has(product(beta, s) + product(alpha, t), ZERO), still),
        (all_of(rises, has(s, NONPOSITIVE)), lambda w: case(w, "limit", sympy.S.Zero, one, zero)),
        (all_of(falls, has(t, NONPOSITIVE)), lambda w: case(w, "limit", sympy.S.Zero, zero, one)),
        (warm, lambda where: case(where, "limit", sympy.oo, one, one)),
        (inside, lambda w: case(w, "attained", ratio(gap, unit) / sympy.log(ratio(t, s)), t, s)),
    ]
    found = occurring(signed, [condition for condition, _ in options])
    return SymbolicTemperature.of(problem, "Best temperature", [options[k][1](w) for k, w in found])

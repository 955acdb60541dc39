"""Random numbers that are small enough for a calculation by hand."""

from collections.abc import Sequence
from fractions import Fraction
from random import Random

from symagg.exercises.model import Given, Numbers

# The largest denominator in a rational answer.
HAND_DENOMINATOR = 60
# Exponents for which e^x is worth looking up, and no weight rounds to 0 or 1.
EXPONENTS = tuple(map(Fraction, ("1/3", "1/2", "2/3", "1", "3/2", "2", "3")))
SHARES = tuple(
    sorted({Fraction(top, bottom) for bottom in (2, 3, 4, 5, 6, 8, 10) for top in range(1, bottom)})
)


def sample(random: Random, sizes: Sequence[int] = (2, 3, 4)) -> Given:
    """Responses and two candidates. Rows are sorted, so that no variant is another shuffled."""
    rows = []
    for _ in range(random.choice(sizes)):
        response = random.randint(0, 5)
        rows.append((response, *(response + random.randint(-2, 3) for _ in range(2))))
    y, *candidates = zip(*sorted(rows), strict=True)
    return Given(y, tuple(candidates))


def tied_sample(random: Random) -> Given | None:
    """Two different candidates whose errors have the same sizes, in another order or sign."""
    y = [random.randint(0, 5) for _ in range(random.randint(2, 4))]
    errors = [random.randint(-3, 3) for _ in y]
    others = [error * random.choice((-1, 1)) for error in random.sample(errors, len(y))]
    rows = sorted((a, a + b, a + c) for a, b, c in zip(y, errors, others, strict=True))
    responses, *candidates = zip(*rows, strict=True)
    return Given(responses, tuple(candidates)) if errors != others else None


def temperature(random: Random, risks: Sequence[int | Fraction]) -> Fraction | None:
    """A plain temperature on the scale of the risks. It is not 1, where mistakes coincide."""
    value = (max(risks) - min(risks)) / random.choice(EXPONENTS)
    return value if value not in (0, 1) and value.denominator <= 4 else None


def risk_pair(random: Random) -> Numbers:
    """Two different risks, in whole numbers or halves."""
    unit = random.choice((1, 1, 2))
    return tuple(Fraction(risk, unit) for risk in random.sample(range(1, 31), 2))


def by_hand(values: Sequence[Fraction]) -> bool:
    """Whether these fractions are all plain."""
    return all(value.denominator <= HAND_DENOMINATOR for value in values)

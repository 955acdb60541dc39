"""The interval in which a quiz in Moodle or Canvas accepts a number."""

from dataclasses import dataclass, replace
from functools import lru_cache

from symagg.exact.digits import Rounded, rounded
from symagg.exercises.parts import Value

# A key has this many digits more than are asked for.
GUARD_DIGITS = 5
# Both systems keep doubles, which hold no more digits than these.
MOST_DIGITS = 9


@dataclass(frozen=True)
class Tolerance:
    """A centre and a radius that hold a value, and every proper rounding of it."""

    centre: Rounded
    radius: Rounded

    def in_units_of(self, power: int) -> Tolerance:
        """The same, for a number that is given as a multiple of this power of ten."""
        ends = (self.centre, self.radius)
        return Tolerance(
            *(replace(x, exponent=x.exponent - power) if x.mantissa else x for x in ends)
        )

    @property
    def last_place(self) -> int:
        """The power of ten of the last digit asked for."""
        return self.centre.exponent + GUARD_DIGITS if self.centre.mantissa else 0

    @property
    def first_place(self) -> int:
        return self.centre.exponent + len(str(abs(self.centre.mantissa))) - 1


@lru_cache(maxsize=4096)
def tolerance(value: Value, digits: int) -> Tolerance:
    centre = rounded(value, min(digits, MOST_DIGITS) + GUARD_DIGITS)
    if not centre.mantissa:
        return Tolerance(Rounded(0, 0), Rounded(0, 0))
    # Half a unit in the last digit asked for, and a unit for the rounding of the centre.
    return Tolerance(centre, Rounded(5 * 10 ** (GUARD_DIGITS - 1) + 1, centre.exponent))

"""An enclosure of an integral of numbers over a bounded interval, by Arb's quadrature."""

from functools import reduce
from operator import add, mul, truediv

from flint import acb, arb

from symagg.errors import UndecidedError
from symagg.kernel.dimensions import SCALAR
from symagg.kernel.operators import OPERATORS
from symagg.kernel.terms import Expr

MAX_EVALUATIONS = 1_500
_ARITHMETIC = {"add": add, "mul": mul, "div": truediv}
_MEROMORPHIC = ("exp", "sin", "cos", "erf", "gamma")
_CUT = {"log": "log", "abs": "real_abs"}  # Arb must be told where these have to be analytic.


def enclosure(body: Expr, variable: Expr, numbers: dict[Expr, arb], a: arb, b: arb) -> arb:
    """`numbers` has the value of each largest part of the body that is free of the variable."""

    def at(x: acb, analytic: bool) -> acb:
        return _value(body, numbers | {variable: x}, analytic)

    found = acb.integral(at, a, b, rel_tol=2**-40, abs_tol=2**-40, eval_limit=MAX_EVALUATIONS)
    if not found.is_finite() or not found.imag.contains(0):
        raise UndecidedError("an integral could not be enclosed")
    return found.real


def is_elementary(term: Expr, variable: Expr) -> bool:
    """Whether `enclosure` knows each function that is applied to the variable."""
    if variable not in term.variables or term == variable:
        return term.shape == SCALAR
    if term.head in (*_ARITHMETIC, *_MEROMORPHIC, *_CUT, "neg", "pow"):
        return all(is_elementary(part, variable) for part in term.parts)
    return False


def expanded(term: Expr, variable: Expr) -> Expr:
    """The term with each function of the variable written as what it means, where it has that."""
    record = OPERATORS.get(term.head) if variable in term.variables else None
    if record is None or (term.parts[:1] and term.head in ("min", "max")):
        return term
    parts = [expanded(part, variable) for part in term.parts]
    if record.means and not list(record.usual(*parts)) and not term.head.startswith("where"):
        return expanded(record.means(*parts), variable)
    return term.with_parts(*parts)


def _value(term: Expr, known: dict, analytic: bool) -> acb:
    if term in known:
        return acb(known[term])
    parts = [_value(part, known, analytic) for part in term.parts]
    if term.head == "pow" and (whole := parts[1].unique_fmpz()) is not None and parts[1].is_exact():
        return parts[0] ** whole
    if term.head in ("pow", "log") and not analytic and parts[0].real < 0:
        return acb("nan")  # It has no real value, though the whole integrand may look real.
    if term.head == "pow":
        return parts[0].pow(parts[1], analytic=analytic)
    if term.head == "neg":
        return -parts[0]
    if term.head in _ARITHMETIC:
        return reduce(_ARITHMETIC[term.head], parts)
    if term.head in _CUT:
        return getattr(parts[0], _CUT[term.head])(analytic=analytic)
    return getattr(parts[0], term.head)()

"""Derivatives, by the rules of calculus applied to the term as it is written."""

from dataclasses import replace

from symagg.errors import UndecidedError
from symagg.kernel.operators import OPERATORS, log, mean
from symagg.kernel.sums import over
from symagg.kernel.terms import (
    MEANS,
    ONE,
    ZERO,
    Binder,
    Declaration,
    Expr,
    Operation,
    Unknown,
    Variable,
    product,
    total,
)


class Derivatives:
    """Takes derivatives. It declares f' once for each unknown function f of one number."""

    def __init__(self) -> None:
        self.primed: dict[Declaration, Declaration] = {}

    def prime(self, symbol: Declaration) -> Declaration:
        name = symbol.name._replace(primes=symbol.name.primes + 1)
        sort = symbol.sort._replace(numbers="real")
        return self.primed.setdefault(symbol, replace(symbol, name=name, sort=sort))

    def of(self, term: Expr, variable: Expr) -> Expr:
        """The partial derivative, wherever both `term` and the result have a value.

        Side conditions: a variable that counts, or a random one under a mean, cannot vary alone.
        """
        if not _holds(term, variable):
            return ZERO
        if isinstance(term, Variable | Unknown):
            return self._of_symbol(term, variable)
        if isinstance(term, Binder):
            return self._of_binder(over(term, term.variable.range, variable), variable)
        if term.head in MEANS and variable.random:
            raise UndecidedError("a mean has no derivative in a random variable")
        return self._of_operation(term, variable)

    def _of_operation(self, term: Expr, variable: Expr) -> Expr:
        name, parts, record = term.head, term.parts, OPERATORS[term.head]
        if record.means and not record.derivative and not list(record.usual(*parts)):
            return self.of(record.means(*parts), variable)
        slopes = [self.of(part, variable) for part in parts]
        if name == "add":
            return _total(slopes)
        if name == "neg":
            return -slopes[0]
        if name == "mul":
            return _total(
                [_product([*parts[:k], s, *parts[k + 1 :]]) for k, s in enumerate(slopes)]
            )
        if name == "div":
            return slopes[0] / parts[1] - _product([parts[0], slopes[1]]) / parts[1] ** 2
        if name == "pow":
            base, exponent = parts
            lowered = ZERO if exponent == ZERO else base ** (exponent - 1)
            by_base = _product([exponent, lowered, slopes[0]])
            return _total([by_base, _product([term, log(base), slopes[1]])])
        if name == "E":
            return mean(slopes[0])
        if record.derivative is None:
            raise UndecidedError(f"there is no rule for the derivative of {name}")
        return _product([record.derivative(parts[0]), slopes[0]])

    def _of_symbol(self, term: Expr, variable: Expr) -> Expr:
        if term == variable:
            return ONE
        varying = [k for k, part in enumerate(term.parts) if _holds(part, variable)]
        if isinstance(term, Unknown) and term.head is variable.head and not varying:
            pairs = zip(term.parts, variable.parts, strict=True)
            return product([Operation("delta", a, b) for a, b in pairs if a != b])
        if isinstance(term, Unknown) and varying == [len(term.parts) - 1] == [term.head.indices]:
            slope = Unknown(self.prime(term.head), *term.parts)
            return _product([slope, self.of(term.parts[-1], variable)])
        raise UndecidedError("there is no rule for the derivative of an unknown of several numbers")

    def _of_binder(self, term: Binder, variable: Expr) -> Expr:
        if term.head not in ("sum", "prod") or _holds(term.variable, variable):
            raise UndecidedError("there is no rule for the derivative of an extremum or of a bound")
        inner = self.of(term.body, variable)
        if term.head == "sum":
            return term.of(inner)
        return term * Binder("sum", term.variable, inner / term.body)


def _holds(term: Expr, variable: Expr) -> bool:
    if isinstance(variable, Variable):
        return variable in term.variables
    return variable.head in term.symbols


def _product(factors: list[Expr]) -> Expr:
    return ZERO if ZERO in factors else product([factor for factor in factors if factor != ONE])


def _total(terms: list[Expr]) -> Expr:
    return total([term for term in terms if term != ZERO])

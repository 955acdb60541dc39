"""Derivatives, by the rules of calculus applied to the term as it is written."""

from collections.abc import Iterator
from dataclasses import replace

from symagg.errors import UndecidedError
from symagg.kernel.dimensions import SCALAR
from symagg.kernel.domains import conditions, is_step, mentions
from symagg.kernel.evaluation import rational_value
from symagg.kernel.operators import OPERATORS, log
from symagg.kernel.terms import (
    AVERAGES,
    ONE,
    OVER_OUTCOMES,
    ZERO,
    Binder,
    Declaration,
    Expr,
    Operation,
    Rational,
    Unknown,
    Variable,
    fresh,
    matmul,
    product,
    total,
    transpose,
    variables_of,
    walk,
)


class Derivatives:
    """Takes derivatives. `primed` gathers the unknown functions whose derivatives it needed."""

    def __init__(self) -> None:
        self.primed: set[Declaration] = set()

    def prime(self, call: Expr) -> Expr:
        """The derivative of an unknown function of one argument. In a vector it is a gradient."""
        symbol, shape = call.head, call.parts[-1].shape
        self.primed.add(symbol)
        if shape not in symbol.derivatives:
            name, own = symbol.name._replace(primes=symbol.name.primes + 1), call.shape
            if shape != SCALAR:
                name = symbol.name._replace(marks=("nabla", *symbol.name.marks))
                own = shape if own == SCALAR else (own[0], shape[0])
            # A Hessian is symmetric, which no model is made to respect.
            opaque = symbol.opaque or SCALAR not in (shape, call.shape)
            sort = symbol.sort._replace(numbers="real")
            symbol.derivatives[shape] = replace(symbol, name=name, sort=sort, opaque=opaque).shaped(
                own
            )
        return Unknown(symbol.derivatives[shape], *call.parts)

    def of(self, term: Expr, variable: Expr, direction: Expr = ONE) -> Expr:
        """The partial derivative in a direction, wherever both `term` and the result have a value.

        Side conditions: a variable that counts, or a random one under a mean, cannot vary alone.
        """
        if not _holds(term, variable):
            return ZERO
        if isinstance(term, Variable | Unknown):
            return self._of_symbol(term, variable, direction)
        if isinstance(term, Binder):
            new = fresh(term.variable.range, variables_of((term, variable)))
            renamed = Binder(term.head, new, term.at(new), *term.parts[2:])
            return self._of_binder(renamed, variable, direction)
        averages = term.head in OVER_OUTCOMES
        if averages and (
            variable.random
            or (term.head != "Cov" and any(_holds(p, variable) for p in term.parts[1:]))
        ):
            raise UndecidedError("a mean has no derivative in a random variable, or in its law")
        return self._of_operation(term, variable, direction)

    def _of_operation(self, term: Expr, variable: Expr, direction: Expr) -> Expr:
        name, parts, record = term.head, term.parts, OPERATORS[term.head]
        if record.means and not record.derivative and not list(record.usual(*parts)):
            return self.of(record.means(*parts), variable, direction)
        if name == "pow" and parts[0].head == "norm" and parts[1] == Rational(2):
            (inner,) = parts[0].parts
            return _inner(inner, self.of(inner, variable, direction)) * 2
        slopes = [self.of(part, variable, direction) for part in parts]
        if name == "add":
            return _total(slopes)
        if name in ("mul", "matmul"):
            each = ([*parts[:k], s, *parts[k + 1 :]] for k, s in enumerate(slopes) if s != ZERO)
            return _total([_product(f) if name == "mul" else matmul(*f) for f in each])
        if name == "div":
            first, second = slopes[0], _product([parts[0], slopes[1]])
            quotients = (first, parts[1]), (second, -(parts[1] ** 2))
            return _total([top / bottom for top, bottom in quotients if top != ZERO])
        if name == "pow":
            base, exponent = parts
            lowered = ZERO if exponent == ZERO else base ** (exponent - 1)
            by_base = _product([exponent, lowered, slopes[0]])
            return _total([by_base, _product([term, log(base), slopes[1]])])
        if slopes[0] == ZERO and not any(_holds(part, variable) for part in parts[1:]):
            return ZERO
        if name in ("neg", "transpose", "trace", "diag", *AVERAGES):
            return term.with_parts(slopes[0], *parts[1:])
        if name in _OF_MATRICES:
            return _OF_MATRICES[name](term, parts[0], slopes[0])
        if record.derivative is None:
            raise UndecidedError(f"there is no rule for the derivative of {name}")
        return _product([record.derivative(parts[0]), slopes[0]])

    def _of_symbol(self, term: Expr, variable: Expr, direction: Expr) -> Expr:
        if term == variable:
            return direction
        varying = [k for k, part in enumerate(term.parts) if _holds(part, variable)]
        if isinstance(term, Unknown) and term.head is variable.head and not varying:
            pairs = zip(term.parts, variable.parts, strict=True)
            return _product([*(Operation("delta", a, b) for a, b in pairs if a != b), direction])
        if isinstance(term, Unknown) and varying == [len(term.parts) - 1] == [term.head.indices]:
            slope, step = self.prime(term), self.of(term.parts[-1], variable, direction)
            if step.shape == SCALAR:
                return _product([slope, step])
            return _inner(slope, step) if term.shape == SCALAR else matmul(slope, step)
        raise UndecidedError("there is no rule for the derivative of an unknown of several numbers")

    def _of_binder(self, term: Binder, variable: Expr, direction: Expr) -> Expr:
        """Side condition: the body of an integral is continuous at an end that moves."""
        ends = term.parts[2:]
        if term.head not in ("sum", "prod", "integral") or (
            _holds(term.variable, variable) and not ends
        ):
            raise UndecidedError("there is no rule for the derivative of an extremum or of a bound")
        inner = self.of(term.body, variable, direction)
        if term.head == "prod":
            return term * Binder("sum", term.variable, inner / term.body)
        moves = [(end, self.of(end, variable, direction)) for end in ends]
        jumps = any(is_step(part) and term.variable in part.variables for part in walk(term.body))
        if jumps and any(step != ZERO for _, step in moves):
            raise UndecidedError("the body of an integral may jump at an end that moves")
        edges = [_product([term.at(end), step]) if step != ZERO else step for end, step in moves]
        below = [-each for each in edges[:1] if each != ZERO]
        inside = ZERO if inner == ZERO else _inside(term, inner, variable)
        return _total([inside, *edges[1:], *below])


def _inside(term: Binder, slope: Expr, variable: Expr) -> Expr:
    """The sum or integral of the derivative of its body.

    Side conditions: an improper one is a power series, a Laplace transform or the like, and no
    factor is 0, since the rest might diverge there. An unknown function is taken to be regular.
    """
    t, span = term.variable, term.variable.range
    found: Expr = term.of(slope)
    bounded = span.interval and span.lower is not None and span.upper is not None
    proper = bounded and not any(mentions(each.fact, t) for each in conditions(term.body))
    unknown = any(isinstance(part, Unknown) and t in part.variables for part in walk(term.body))
    if span.is_finite or proper or unknown:
        return found
    factors = dict.fromkeys(f for each in (term.body, slope) for f in _factors(each, t, variable))
    outer = [each for each in factors if t not in each.variables]
    for each in outer if len(outer) < len(factors) else ():
        found = Operation("where>", found, Operation("abs", each))
    return found


def _factors(term: Expr, t: Variable, variable: Expr) -> Iterator[Expr]:
    """Those that vary, in a sum of products. Any that holds t must be an exponential."""
    if not _holds(term, variable):
        return
    mixed = [part for part in term.parts if t in part.variables and _holds(part, variable)]
    power = rational_value(term.parts[1]) if term.head == "pow" else None
    natural = power is not None and power.q == 1 and power >= 0
    below = walk(term.parts[1]) if term.head == "div" else ()
    poles = any(p.head == "add" and t in p.variables and _holds(p, variable) for p in below)
    if t not in term.variables or (term.head == "pow" and not mixed):
        yield term
    elif term.head == "exp":
        list(_factors(mixed[0], t, variable))  # The exponent must be of this form too.
        yield term
    elif natural or (term.head in ("add", "neg", "mul", "div") and not poles):
        for part in term.parts:
            yield from _factors(part, t, variable)
    else:
        raise UndecidedError("a derivative may not pass inside this integral or series")


def _inner(a: Expr, b: Expr) -> Expr:
    whole = matmul(transpose(a), b)
    return whole if whole.shape == SCALAR else Operation("trace", whole)


# From the term, its operand and the operand's derivative.
_OF_MATRICES = {
    "inverse": lambda term, _, step: -matmul(term, step, term),
    "det": lambda term, a, step: term * _inner(transpose(Operation("inverse", a)), step),
    "norm": lambda term, a, step: _inner(a, step) / term,
}


def _holds(term: Expr, variable: Expr) -> bool:
    """Whether a term varies. The variable of an integral does not, though its ends may."""
    if isinstance(variable, Unknown):
        own = variable.head
        if any(each.entries is own or own.entries is each for each in term.symbols):
            raise UndecidedError("there is no rule for a derivative of a matrix in its entries")
    if term == variable or not any(each.range.interval for each in term.variables):
        return (
            variable in term.variables
            if isinstance(variable, Variable)
            else variable.head in term.symbols
        )
    if isinstance(term, Variable):
        return not term.range.interval and any(_holds(part, variable) for part in term.parts)
    return term.head is variable.head or any(_holds(part, variable) for part in term.parts)


def _product(factors: list[Expr]) -> Expr:
    return ZERO if ZERO in factors else product([factor for factor in factors if factor != ONE])


def _total(terms: list[Expr]) -> Expr:
    return total([term for term in terms if term != ZERO])

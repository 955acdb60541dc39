"""One record for each operator. A new function needs its record here, and nothing elsewhere."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial, reduce
from typing import Literal

from flint import arb, fmpq

from symagg.kernel import arrays, values
from symagg.kernel.dimensions import SCALAR
from symagg.kernel.propositions import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    Comparison,
    Signs,
    membership,
    plus,
    raised,
    times,
)
from symagg.kernel.terms import (
    ONE,
    ZERO,
    Expr,
    Operation,
    Range,
    Rational,
    Unknown,
    Variable,
    matmul,
    term_of,
    transpose,
)
from symagg.kernel.values import ArbFunction, Real, Value

PI, HALF = Operation("pi"), Rational(Fraction(1, 2))
exp, log, sqrt, sin, cos, mean = (
    partial(Operation, name) for name in ("exp", "log", "sqrt", "sin", "cos", "E")
)


def _anywhere(*operands: Expr) -> Iterable[Comparison]:
    return ()


@dataclass(frozen=True)
class Operator:
    """All that is known of one operator. Without a `value`, it has that of what it `means`."""

    name: str
    spellings: str = ""  # The words for it, typed or after a backslash.
    arity: int | None = 1  # None for any number of operands from one up.
    operands: tuple[str, ...] = ()  # Their kinds, where they are not all scalars.
    matrices: bool = False  # Whether its value takes each operand as a matrix.
    whole: Literal["always", "of integers", "never"] = "never"  # When it is known to be whole.
    domain: Callable[..., Iterable[Comparison]] = _anywhere  # Exactly where it has a value.
    principal: bool = True  # Whether a claim must not lean on its domain on one side alone.
    value: Callable[..., Value] | None = None
    means: Callable[..., Expr] | None = None  # The same in other terms, wherever they have values.
    usual: Callable[..., Iterable[Comparison]] = _anywhere  # Where its usual formulas apply.
    derivative: Callable[[Expr], Expr] | None = None  # Right wherever it has a value.
    signs: Callable[..., Signs] | None = None  # From the signs of its operands.
    parity: Literal[1, 0, -1] = 0  # 1 if it is even, and -1 if it is odd.
    rising: bool = False  # Strictly, throughout its domain.
    continuous: bool = False  # At every real.
    ends: Expr | None = None  # Its limit at infinity, if it is odd and has one.
    points: Mapping[Expr, Expr] = field(default_factory=dict)  # Some exact values.
    latex: str = ""  # A template for its operands, if `\operatorname` will not do.
    sympy: str = ""  # SymPy's name, if it has the function.


def _function(name: str, method: str, exact: int, image: int, **rest: object) -> Operator:
    """A function that Arb encloses. Both know it as `method`, and it is `image` at `exact`."""
    rest = {"spellings": name, "sympy": method, "continuous": "domain" not in rest} | rest
    rest["points"] = {Rational(exact): Rational(image), **rest.get("points", {})}  # type: ignore[dict-item]
    return Operator(name, value=ArbFunction(name, method, exact, image), **rest)  # type: ignore[arg-type]


def _defined(name: str, means: Callable[..., Expr], **rest: object) -> Operator:
    return Operator(name, means=means, **{"spellings": name, "sympy": name} | rest)  # type: ignore[arg-type]


def _same(signs: Signs) -> Signs:
    return signs


def _summed(signs: Signs) -> Signs:
    return plus(signs, signs)


def _unit_interval(x: Expr) -> list[Comparison]:
    return [Comparison(x, NONNEGATIVE, -ONE), Comparison(x, NONPOSITIVE, ONE)]


def _nonzero(divisor: Expr) -> Iterable[Comparison]:
    if divisor.head in ("mul", "neg"):
        return [each for factor in divisor.parts for each in _nonzero(factor)]
    return [] if isinstance(divisor, Rational) and divisor.value else [Comparison(divisor, NONZERO)]


def invertible(matrix: Expr) -> list[Comparison]:
    if matrix.head in ("mul", "neg"):
        return [each for part in matrix.parts for each in invertible(part)]
    return [Comparison(matrix if matrix.shape == SCALAR else Operation("det", matrix), NONZERO)]


def _within(matrix: Expr, *place: Expr) -> Iterable[Comparison]:
    for index, size in zip(place, matrix.shape, strict=True):
        yield from membership(index, Range(ONE, term_of(size)))


def _of_matrices(name: str, **rest: object) -> Operator:
    return Operator(name, matrices=True, **{"value": getattr(arrays, name, None)} | rest)  # type: ignore[arg-type]


def _covariance(x: Expr, y: Expr) -> Expr:
    return mean(x * y) - mean(x) * mean(y)


def _inverse(x: Expr, function: str) -> Expr:
    return ONE / Operation(function, x)


# fmt: off
_RECORDS = (
    Operator("add", arity=None, whole="of integers", continuous=True,
             value=lambda *x: reduce(values.add, x), signs=lambda *s: reduce(plus, s)),
    Operator("mul", arity=None, whole="of integers", continuous=True,
             value=lambda *x: reduce(values.multiply, x), signs=lambda *s: reduce(times, s)),
    Operator("neg", whole="of integers", value=values.negate, signs=partial(times, NEGATIVE)),
    Operator("div", arity=2, domain=lambda _, y: _nonzero(y), value=values.divide,
             signs=lambda x, y: times(x, raised(y, -1))),
    # The domain of a power depends on its exponent: see `domains`.
    Operator("pow", arity=2, value=values.power),
    Operator("pi", arity=0, value=lambda: Real(arb.pi(), "pi"), signs=lambda: POSITIVE),
    Operator("infinity", arity=0),
    # The value of a derivative, and the term whose derivative it is.
    Operator("slope", arity=2, value=lambda slope, _: slope, means=lambda slope, _: slope),
    # A value that is given only where a second term is above 0, or from 0 up.
    Operator("where>", arity=2, latex="{}", domain=lambda _, x: [Comparison(x, POSITIVE)],
             principal=False, value=lambda value, _: value, means=lambda value, _: value),
    Operator("where>=", arity=2, latex="{}", domain=lambda _, x: [Comparison(x, NONNEGATIVE)],
             principal=False, value=lambda value, _: value, means=lambda value, _: value),
    Operator("size", operands=("set",), whole="always", signs=lambda _: NONNEGATIVE),
    Operator("in", arity=2, operands=("scalar", "set"), whole="always",
             signs=lambda *_: NONNEGATIVE),
    Operator("E", signs=_summed),
    Operator("E|", arity=None, signs=lambda s, *_: _summed(s)),
    Operator("E_", arity=2, signs=lambda s, _: _summed(s)),
    # 0 if its first two operands are independent given the others, and otherwise 1.
    Operator("dependence", arity=None),
    Operator("positive", whole="always", value=lambda x: fmpq(values.sign(x) > 0),
             signs=lambda _: NONNEGATIVE),
    Operator("Var", means=lambda x: _covariance(x, x), signs=lambda _: NONNEGATIVE),
    Operator("Cov", arity=2, means=_covariance),

    _of_matrices("matmul", arity=None, value=lambda *x: reduce(arrays.matmul, x)),
    _of_matrices("transpose", latex=r"{}^\top"),
    _of_matrices("inverse", domain=invertible, latex=r"{}^{{-1}}"),
    _of_matrices("trace", spellings="tr Tr trace Trace"),
    _of_matrices("det", spellings="det", latex=r"\det"),
    _of_matrices("norm", signs=lambda _: NONNEGATIVE, latex=r"\left\|{}\right\|"),
    Operator("inner", arity=2, latex=r"\left\langle {}, {}\right\rangle",
             means=lambda a, b: Operation("trace", matmul(transpose(a), b))),
    _of_matrices("diag", spellings="diag Diag"),
    _of_matrices("definite"),
    Operator("entry", arity=3, latex=r"\left({}\right)_{{{},{}}}", domain=_within,
             principal=False, value=arrays.entry),
    Operator("identity", value=lambda size: arrays.diag(arrays.ones(size)), latex="I_{{{}}}"),
    Operator("ones", value=arrays.ones, latex=r"\mathbf{{1}}_{{{}}}"),
    Operator("table", arity=None, value=arrays.table),  # Its width, then its entries.

    _function("exp", "exp", 0, 1, derivative=exp, signs=lambda _: POSITIVE, rising=True),
    _function("log", "log", 1, 0, spellings="log ln", domain=lambda x: [Comparison(x, POSITIVE)],
              derivative=lambda x: ONE / x, rising=True, latex=r"\log"),
    _defined("sqrt", lambda x: x**HALF, domain=lambda x: [Comparison(x, NONNEGATIVE)],
             derivative=lambda x: ONE / (sqrt(x) * 2), signs=lambda s: raised(s, 2), rising=True,
             latex=r"\sqrt{{{}}}"),
    Operator("abs", "abs Abs", whole="of integers", continuous=True,
             value=lambda x: values.greatest(x, values.negate(x)),
             derivative=lambda x: Operation("abs", x) / x, signs=lambda s: raised(s, 2),
             latex=r"\left|{}\right|", sympy="Abs"),
    Operator("sign", "sign sgn", whole="always", value=lambda x: fmpq(values.sign(x)),
             means=lambda x: Operation("abs", x) / x, usual=lambda x: [Comparison(x, NONZERO)],
             signs=_same, parity=-1, sympy="sign"),
    Operator("min", arity=None, whole="of integers", continuous=True,
             value=lambda *x: reduce(values.least, x), latex=r"\min", sympy="Min"),
    Operator("max", arity=None, whole="of integers", continuous=True,
             value=lambda *x: reduce(values.greatest, x), latex=r"\max", sympy="Max"),
    Operator("floor", "floor", whole="always", value=values.floor,
             latex=r"\left\lfloor {}\right\rfloor", sympy="floor"),
    _defined("ceiling", lambda x: -Operation("floor", -x), spellings="ceil", whole="always",
             latex=r"\left\lceil {}\right\rceil"),
    Operator("delta", arity=2, whole="always", signs=lambda *_: NONNEGATIVE,
             value=lambda a, b: fmpq(not values.sign(values.subtract(a, b))),
             latex=r"\delta_{{{},{}}}", sympy="KroneckerDelta"),
    Operator("gamma", value=values.gamma, usual=lambda x: [Comparison(x, POSITIVE)],
             signs=lambda s: s if s == POSITIVE else ANY, latex=r"\Gamma", sympy="gamma"),
    _defined("factorial", lambda x: Operation("gamma", x + 1), principal=False,
             domain=lambda x: [Comparison(x, NONNEGATIVE)], latex=r"\left({}\right)!"),
    _defined("beta", lambda a, b: Operation("gamma", a) * Operation("gamma", b)
             / Operation("gamma", a + b), arity=2, spellings="", latex=r"\mathrm{{B}}({}, {})",
             domain=lambda *x: [Comparison(each, POSITIVE) for each in x], principal=False),
    _defined("binomial",
             lambda n, k: Operation("factorial", n)
             / (Operation("factorial", k) * Operation("factorial", n - k)),
             arity=2, value=values.binomial, latex=r"\binom{{{}}}{{{}}}",
             usual=lambda n, k: [Comparison(k, NONNEGATIVE), Comparison(n, NONNEGATIVE, k)]),

    _defined("sinh", lambda x: (exp(x) - exp(-x)) / 2, latex=r"\sinh"),
    _defined("cosh", lambda x: (exp(x) + exp(-x)) / 2, latex=r"\cosh"),
    _function("tanh", "tanh", 0, 0, means=lambda x: (exp(x) - exp(-x)) / (exp(x) + exp(-x)),
              latex=r"\tanh"),
    _defined("coth", partial(_inverse, function="tanh"), domain=_nonzero, latex=r"\coth"),
    _defined("sech", partial(_inverse, function="cosh")),
    _defined("csch", partial(_inverse, function="sinh"), domain=_nonzero),
    _defined("arsinh", lambda x: log(x + sqrt(x**2 + 1)), spellings="arsinh arcsinh asinh",
             derivative=lambda x: ONE / sqrt(x**2 + 1), signs=_same, parity=-1, sympy="asinh"),
    _defined("arcosh", lambda x: log(x + sqrt(x**2 - 1)), spellings="arcosh arccosh acosh",
             domain=lambda x: [Comparison(x, NONNEGATIVE, ONE)], sympy="acosh"),
    _defined("artanh", lambda x: log((x + 1) / (ONE - x)) / 2, spellings="artanh arctanh atanh",
             domain=lambda x: [Comparison(x + 1, POSITIVE), Comparison(ONE, POSITIVE, x)],
             sympy="atanh"),
    _defined("sigmoid", lambda x: ONE / (exp(-x) + 1), spellings="sigmoid expit", sympy=""),
    _defined("logit", lambda x: log(x / (ONE - x)), sympy="",
             domain=lambda x: [Comparison(x, POSITIVE), Comparison(ONE, POSITIVE, x)]),
    _function("erf", "erf", 0, 0, derivative=lambda x: exp(-(x**2)) * 2 / sqrt(PI), signs=_same,
              parity=-1, rising=True, ends=ONE),
    _defined("erfc", lambda x: ONE - Operation("erf", x)),

    _function("sin", "sin", 0, 0, derivative=cos, parity=-1, latex=r"\sin",
              points={PI: ZERO, PI / 2: ONE, PI / 3: sqrt(Rational(3)) / 2,
                      PI / 4: sqrt(Rational(2)) / 2, PI / 6: HALF}),
    _function("cos", "cos", 0, 1, derivative=lambda x: -sin(x), parity=1, latex=r"\cos",
              points={PI: -ONE, PI / 2: ZERO, PI / 3: HALF, PI / 4: sqrt(Rational(2)) / 2,
                      PI / 6: sqrt(Rational(3)) / 2}),
    _defined("tan", lambda x: sin(x) / cos(x), domain=lambda x: _nonzero(cos(x)), latex=r"\tan"),
    _defined("cot", lambda x: cos(x) / sin(x), domain=lambda x: _nonzero(sin(x)), latex=r"\cot"),
    _defined("sec", partial(_inverse, function="cos"), domain=lambda x: _nonzero(cos(x)),
             latex=r"\sec"),
    _defined("csc", partial(_inverse, function="sin"), spellings="csc cosec",
             domain=lambda x: _nonzero(sin(x)), latex=r"\csc"),
    _function("arcsin", "asin", 0, 0, spellings="arcsin asin", domain=_unit_interval,
              derivative=lambda x: ONE / sqrt(ONE - x**2), signs=_same, parity=-1, rising=True,
              points={ONE: PI / 2, HALF: PI / 6}, latex=r"\arcsin"),
    _defined("arccos", lambda x: PI / 2 - Operation("arcsin", x), spellings="arccos acos",
             domain=_unit_interval, latex=r"\arccos", sympy="acos"),
    _function("arctan", "atan", 0, 0, spellings="arctan atan",
              derivative=lambda x: ONE / (x**2 + 1), signs=_same, parity=-1, rising=True,
              points={ONE: PI / 4, sqrt(Rational(3)): PI / 3}, ends=PI / 2,
              latex=r"\arctan"),
)
# fmt: on
OPERATORS = {record.name: record for record in _RECORDS}


def is_whole(term: Expr) -> bool:
    """Whether the sorts show a term to be an integer."""
    if isinstance(term, Rational):
        return term.value.q == 1
    if isinstance(term, Variable):
        within = term.range.within
        counts = bool(term.range.lower) and not term.range.interval
        return counts if within is None else is_whole(within)
    if isinstance(term, Unknown):
        return term.head.sort.numbers != "real" and term.shape == SCALAR
    if not isinstance(term, Operation):
        finite = term.head in ("sum", "prod", "min", "max") and term.parts[0].range.is_finite  # type: ignore[attr-defined]
        return finite and is_whole(term.parts[1])
    if term.head == "pow":
        base, exponent = term.parts
        natural = isinstance(exponent, Rational) and exponent.value >= 0
        return natural and is_whole(exponent) and is_whole(base)
    whole = OPERATORS[term.head].whole
    return whole == "always" or (whole == "of integers" and all(map(is_whole, term.parts)))

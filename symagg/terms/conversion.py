"""Terms to and from SymPy. Names become `Symbol` objects directly, so no text is evaluated."""

from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from operator import neg, truediv
from typing import Any, Literal

import sympy
from sympy.core.function import AppliedUndef

from symagg.errors import LimitError, SymaggError
from symagg.kernel import terms as kernel
from symagg.kernel.names import Name
from symagg.terms.printing import text
from symagg.terms.tree import (
    FUNCTIONS,
    INFINITY,
    ZERO,
    Add,
    Apply,
    Big,
    Call,
    Constant,
    Derivative,
    Div,
    Limit,
    Moment,
    Mul,
    Neg,
    Number,
    Pow,
    Relation,
    Sign,
    Symbol,
    Term,
    Tuple,
    as_term,
    children,
)

MAX_POWER_BITS = 1_000_000  # The size of a number that a power or a factorial may write out.

_FUNCTIONS = {name: getattr(sympy, each.sympy) for name, each in FUNCTIONS.items() if each.sympy}
_FUNCTION_NAMES = {function: name for name, function in _FUNCTIONS.items()}
_CONSTANTS = {"e": sympy.E, "pi": sympy.pi, "oo": sympy.oo}
_SIGNS: dict[str, Sign] = {"==": "=", "!=": "!=", "<": "<", "<=": "<=", ">": ">", ">=": ">="}


def to_sympy(term: Term | Relation, symbols: Mapping[str, Any] | None = None) -> Any:
    """The SymPy expression or unevaluated relation. `symbols` gives the objects for some names."""
    if not isinstance(term, Relation):
        return _ToSympy(symbols or {}).convert(term)
    if term.sign in ("~", "in"):
        raise SymaggError(f"SymPy has no relation for {text(term)}")
    left, right = to_sympy(term.left, symbols), to_sympy(term.right, symbols)
    return sympy.Rel(left, right, "==" if term.sign == "=" else term.sign, evaluate=False)


class _ToSympy:
    def __init__(self, symbols: Mapping[str, Any]) -> None:
        self.symbols = symbols

    def convert(self, term: Term) -> Any:
        match term:
            case Number(value):
                return sympy.Rational(value.numerator, value.denominator)
            case Constant(name):
                return _CONSTANTS[name]
            case Symbol(name, ()):
                return self.symbol(name)
            case Symbol(name, indices):
                return sympy.IndexedBase(sympy.Symbol(name))[tuple(self.each(indices))]
            case Apply(Symbol(name, indices), arguments):
                return sympy.Function(name)(*self.each(indices + arguments))
            case Tuple(items):
                return sympy.Tuple(*self.each(items))
            case Add() | Neg() | Mul() | Div() | Pow() | Call():
                return self.arithmetic(term)
        return self.operator(term)

    def arithmetic(self, term: Term) -> Any:
        parts = self.each(children(term))
        if any(isinstance(part, sympy.Tuple) for part in parts):
            raise SymaggError(f"{text(term)} does arithmetic on a tuple")
        match term:
            case Add():
                return sympy.Add(*parts)
            case Neg():
                return -parts[0]
            case Mul():
                return sympy.Mul(*parts)
            case Div():
                return parts[0] / parts[1]
            case Call(name) if name not in _FUNCTIONS:
                return _by_definition(name, parts)
            case Call(name):
                _check_call(name, parts)
                return _FUNCTIONS[name](*parts)
        _check_power(*parts)
        return sympy.Pow(*parts)

    def operator(self, term: Term) -> Any:
        match term:
            case Big("sum" | "prod" as name, index, body, Term() as low, Term() as high, None, ()):
                kind = sympy.Sum if name == "sum" else sympy.Product
                return kind(self.convert(body), (self.symbol(index), *self.each((low, high))))
            case Derivative(body, variable):
                return sympy.Derivative(self.convert(body), self.convert(variable))
            case Limit(body, variable, point, side):
                parts = self.convert(body), self.symbol(variable), self.convert(point)
                return sympy.Limit(*parts, side or "+-")
            case Moment(name, arguments):
                return sympy.Function(name)(*self.each(arguments))
        raise SymaggError(f"SymPy has no form for {text(term)}")

    def symbol(self, name: str) -> Any:
        return self.symbols[name] if name in self.symbols else sympy.Symbol(name)

    def each(self, terms: tuple[Term, ...]) -> list[Any]:
        return [self.convert(term) for term in terms]


def _by_definition(name: str, operands: list[Any]) -> Any:
    """A function that SymPy does not have, from what its record says that it means."""
    symbols: list[kernel.Expr] = [
        kernel.Unknown(kernel.Declaration(Name("x"), kernel.Sort())) for _ in operands
    ]
    arithmetic = {"add": sympy.Add, "mul": sympy.Mul, "pow": sympy.Pow, "div": truediv, "neg": neg}

    def convert(term: kernel.Expr) -> Any:
        if isinstance(term, kernel.Rational):
            return sympy.Rational(*term.head)
        if term in symbols:
            return operands[symbols.index(term)]
        parts = list(map(convert, term.parts))
        _check_call(term.head, parts)
        return (arithmetic | _FUNCTIONS)[term.head](*parts)

    means = FUNCTIONS[name].means
    if means is None:
        raise SymaggError(f"SymPy has no form for {name}")
    return convert(means(*symbols))


def _bits(expression: Any) -> int:
    return sum(max(abs(r.p), r.q).bit_length() - 1 for r in expression.atoms(sympy.Rational))


def _check_power(base: Any, exponent: Any) -> None:
    """Refuse a power that SymPy would write out, as it does for 2^(n + 10^9) or exp(10^9 log 2)."""
    if base is sympy.E:
        base = sympy.Tuple(*exponent.atoms(sympy.log))
    largest = max((abs(r.p) // r.q for r in exponent.atoms(sympy.Rational)), default=0)
    if _bits(base) * largest > MAX_POWER_BITS:
        raise LimitError(f"a power would have more than {MAX_POWER_BITS:,} bits")


def _check_call(name: str, arguments: list[Any]) -> None:
    if name == "exp":
        _check_power(sympy.E, arguments[0])
    elif name in ("factorial", "gamma", "binomial") and arguments[0].is_Rational:
        _check_power(arguments[0], arguments[0])


@lru_cache(maxsize=2**10, typed=True)
def _shared(expression: Any) -> Term:
    """One term for each recurring part, which is then hashed and compared at no cost."""
    return from_sympy(expression)


def from_sympy(expression: Any) -> Term:
    """The term for a SymPy expression. A float means the decimal that it prints."""
    parts = getattr(expression, "args", ())
    if isinstance(expression, sympy.Atom) or expression is sympy.E:
        return _atom(expression)
    if isinstance(expression, sympy.Indexed):
        return Symbol(_name(expression.base.label), tuple(map(from_sympy, expression.indices)))
    if isinstance(expression, sympy.Sum | sympy.Product | sympy.Derivative | sympy.Limit):
        return _binder(expression)
    if isinstance(expression, AppliedUndef):
        return Apply(Symbol(expression.name), tuple(map(from_sympy, parts)))
    if isinstance(expression, sympy.Pow):
        return _power(*parts)
    if isinstance(expression, sympy.Add):
        return Add(tuple(map(_shared, parts)))
    if isinstance(expression, sympy.Mul):
        return _product(expression)
    if isinstance(expression, sympy.Tuple):
        return Tuple(tuple(map(from_sympy, parts)))
    if type(expression) in _FUNCTION_NAMES:
        return Call(_FUNCTION_NAMES[type(expression)], tuple(map(from_sympy, parts)))
    raise SymaggError(f"cannot read a SymPy {type(expression).__name__} as a real expression")


def _name(symbol: Any) -> str:
    return f"{symbol.name}_{symbol.dummy_index}" if symbol.is_Dummy else str(symbol.name)


def _atom(atom: Any) -> Term:
    if atom.is_Rational:
        return Number(Fraction(int(atom.p), int(atom.q)))
    if atom.is_Float:
        return Number(Fraction(str(atom)))
    if atom.is_Symbol and atom.is_commutative and atom.is_real is not False:
        return Symbol(_name(atom))
    for name in ("e", "pi", "oo"):
        if atom is _CONSTANTS[name]:
            return Constant(name)
    if atom is -sympy.oo:
        return Neg(INFINITY)
    raise SymaggError(f"cannot read {atom} as a real number")


def _power(base: Any, exponent: Any) -> Term:
    if exponent is sympy.S.Half:
        return Call("sqrt", (from_sympy(base),))
    if exponent is sympy.S.NegativeOne:
        return Div(as_term(1), from_sympy(base))
    return Pow(from_sympy(base), from_sympy(exponent))


def _product(product: Any) -> Term:
    first, *rest = product.args
    if first is sympy.S.NegativeOne:
        return Neg(Mul(tuple(map(from_sympy, rest))) if rest[1:] else from_sympy(rest[0]))
    return Mul(tuple(map(from_sympy, product.args)))


def _binder(expression: Any) -> Term:
    term = from_sympy(expression.args[0])
    if isinstance(expression, sympy.Limit):
        _, variable, point, side = expression.args
        sides: dict[str, Literal["+", "-"]] = {"+": "+", "-": "-"}
        return Limit(term, _name(variable), from_sympy(point), sides.get(str(side), ""))
    if isinstance(expression, sympy.Derivative):
        for variable in map(from_sympy, expression.variables):
            if not isinstance(variable, Symbol):
                raise SymaggError(f"cannot differentiate in {text(variable)}")
            term = Derivative(term, variable)
        return term
    operator: Literal["sum", "prod"] = "sum" if isinstance(expression, sympy.Sum) else "prod"
    for index, lower, upper in expression.limits:
        term = Big(operator, _name(index), term, from_sympy(lower), from_sympy(upper))
    return term


def relation_from_sympy(relation: Any) -> Relation:
    """The relation for SymPy's `Eq`, `Le` and the like."""
    if not isinstance(relation, sympy.Rel):
        evaluated = relation is sympy.true or relation is sympy.false or isinstance(relation, bool)
        hint = "; write Eq(left, right, evaluate=False)" if evaluated else ""
        raise SymaggError(
            f"expected text or a SymPy relation, and got {type(relation).__name__}{hint}"
        )
    return Relation(from_sympy(relation.lhs), _SIGNS[relation.rel_op], from_sympy(relation.rhs))


def assumed_signs(expression: Any) -> tuple[Relation, ...]:
    """What the free symbols of `expression` say of their own signs: `T > 0` for a positive T."""
    facts: dict[str, Sign] = {"positive": ">", "negative": "<", "nonnegative": ">="}
    facts |= {"nonpositive": "<=", "nonzero": "!="}
    found = []
    for symbol in sorted(expression.free_symbols, key=str):
        signs = [sign for fact, sign in facts.items() if getattr(symbol, f"is_{fact}")]
        if signs:
            found.append(Relation(from_sympy(symbol), signs[0], ZERO))
    return tuple(found)

"""Terms to and from SymPy. Names become `Symbol` objects directly, so no text is evaluated."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import lru_cache
from operator import neg, truediv
from typing import Any, Literal

import sympy
from sympy.core.function import AppliedUndef

from symagg.errors import LimitError, SymaggError
from symagg.kernel import terms as kernel
from symagg.kernel.names import Name
from symagg.terms import sympy_matrices
from symagg.terms.binding import free_variables
from symagg.terms.printing import latex, text
from symagg.terms.tree import (
    FUNCTIONS,
    INFINITY,
    ONE,
    ZERO,
    Add,
    Apply,
    Big,
    Bound,
    Call,
    Constant,
    Derivative,
    Div,
    Event,
    Limit,
    Matrix,
    Moment,
    Mul,
    Neg,
    Number,
    Pow,
    Relation,
    Sign,
    Space,
    Symbol,
    Term,
    Tuple,
    as_term,
    children,
)

MAX_POWER_BITS = 1_000_000  # The size of a number that a power or a factorial may write out.

_FUNCTIONS = {name: getattr(sympy, each.sympy) for name, each in FUNCTIONS.items() if each.sympy}
_FUNCTION_NAMES = {function: name for name, function in _FUNCTIONS.items()}
_BINDERS = sympy.Sum | sympy.Product | sympy.Integral | sympy.Derivative | sympy.Limit
_CONSTANTS = {"e": sympy.E, "pi": sympy.pi, "oo": sympy.oo}
_SIGNS: dict[str, Sign] = {"==": "=", "!=": "!=", "<": "<", "<=": "<=", ">": ">", ">=": ">="}


def to_sympy(
    term: Term | Relation, symbols: Mapping[str, Any] | None = None, given: Iterable[Any] = ()
) -> Any:
    """The SymPy expression or unevaluated relation. `symbols` gives the objects for some names.

    A vector or matrix needs its `MatrixSymbol` there, or a declaration among the relations `given`.
    """
    declared = {
        each.left.name: sympy.MatrixSymbol(each.left.name, *map(to_sympy, shape))
        for each in given
        if isinstance(each.left, Symbol) and (shape := _declared_shape(each))
    }
    converter = _ToSympy(declared | dict(symbols or {}))
    if not isinstance(term, Relation):
        return converter.convert(term)
    if term.sign in ("~", "in"):
        raise SymaggError(f"SymPy has no relation for {text(term)}")
    sides = converter.each(children(term))
    if term.sign != "=" or not all(map(sympy_matrices.is_matrix, sides)):
        sides = sympy_matrices.alike(term, sides) if term.sign == "=" else _numbers(term, sides)
    return sympy.Rel(*sides, "==" if term.sign == "=" else term.sign, evaluate=False)


def _declared_shape(relation: Relation) -> tuple[Term, ...]:
    space = relation.right
    if not isinstance(space, Space) or space.kind not in ("reals", "simplex"):
        return ()
    shape = (*space.dimensions, ONE, ONE)[:2]
    return () if shape == (ONE, ONE) or children(relation.left) else shape


def _numbers(term: Term | Relation, parts: Iterable[Any]) -> list[Any]:
    return [sympy_matrices.number(term, part) for part in parts]


class _ToSympy:
    def __init__(self, symbols: Mapping[str, Any]) -> None:
        self.symbols = symbols
        self.has_matrices = any(map(sympy_matrices.is_matrix, symbols.values()))

    def convert(self, term: Term) -> Any:
        match term:
            case Number(value):
                return sympy.Rational(value.numerator, value.denominator)
            case Constant(name):
                return _CONSTANTS[name]
            case Symbol("I", sizes) if self.has_matrices and "I" not in self.symbols:
                if len(sizes) != 1:
                    raise SymaggError("SymPy needs the size of I; write I_n, or give it in symbols")
                return sympy.Identity(self.convert(sizes[0]))
            case Symbol(name, ()):
                return self.symbol(name)
            case Symbol(name, indices) if sympy_matrices.is_matrix(matrix := self.symbol(name)):
                return sympy_matrices.operation(term, [matrix, *self.each(indices)])
            case Symbol(name, indices):
                return sympy.IndexedBase(sympy.Symbol(name))[tuple(self.each(indices))]
            case Apply(Symbol(name, indices), arguments):
                return sympy.Function(name)(*self.each(indices + arguments))
            case Tuple(items):
                return sympy.Tuple(*self.each(items))
            case Add() | Neg() | Mul() | Div() | Pow() | Call() | Matrix():
                return self.arithmetic(term)
        return self.operator(term)

    def arithmetic(self, term: Term) -> Any:
        parts = self.each(children(term))
        if any(isinstance(part, sympy.Tuple) for part in parts):
            raise SymaggError(f"{text(term)} does arithmetic on a tuple")
        if sympy_matrices.is_about_matrices(term, parts):
            return sympy_matrices.operation(term, parts)
        parts = _numbers(term, parts)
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
                return kind(*self.bound(term, index, body, low, high))
            case Bound("int", variable, body, Tuple((low, high))):
                return sympy.Integral(*self.bound(term, variable, body, low, high))
            case Bound("int", variable, body, Space("interval", (low, high))):
                return sympy.Integral(*self.bound(term, variable, body, low, high))
            case Bound("int", variable, body, Space("reals", ())):
                return sympy.Integral(*self.bound(term, variable, body, -INFINITY, INFINITY))
            case Event():
                return sympy.Piecewise((1, self.condition(term)), (0, True))
            case Derivative(body, variable):
                number, point = *_numbers(term, self.each((body,))), self.convert(variable)
                return sympy.Derivative(number, point)
            case Limit(body, variable, point, side):
                inner, (x, end) = self.bound(term, variable, body, point)
                return sympy.Limit(inner, x, end, side or "+-")
            case Moment("E" | "Var" | "Cov" as name, arguments):
                return sympy.Function(name)(*_numbers(term, self.each(arguments)))
        raise SymaggError(f"SymPy has no form for {text(term)}")

    def bound(self, term: Term, name: str, body: Term, *ends: Term) -> tuple[Any, tuple[Any, ...]]:
        """A body, and its variable with the ends. An object given for the name may not vary."""
        variable = self.symbol(name)
        variable = (
            variable if isinstance(variable, sympy.Symbol | sympy.Idx) else sympy.Symbol(name)
        )
        inner = _ToSympy({**self.symbols, name: variable}).convert(body)
        return sympy_matrices.number(term, inner), (variable, *_numbers(term, self.each(ends)))

    def condition(self, term: Term) -> Any:
        logic = {"and": sympy.And, "or": sympy.Or, "not": sympy.Not}
        if isinstance(term, Event) and term.sign in logic:
            return logic[term.sign](*map(self.condition, term.parts))
        if not isinstance(term, Event) or term.sign not in _SIGNS.values():
            raise SymaggError(f"SymPy has no form for the event {text(term)}")
        sign = "==" if term.sign == "=" else term.sign
        return sympy.Rel(*_numbers(term, self.each(term.parts)), sign, evaluate=False)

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


class Verbatim(sympy.AtomicExpr):
    """A term that SymPy only carries, since it has no form for it or would reorder its factors."""

    is_commutative = False
    term: Term

    def __new__(cls, term: Term) -> Verbatim:
        made = super().__new__(cls)
        made.term = term
        return made

    @property
    def free_symbols(self) -> set[Any]:
        return {sympy.Symbol(name, real=True) for name in free_variables(self.term) - {"I"}}

    def _hashable_content(self) -> tuple[str]:
        return (text(self.term),)

    def _sympystr(self, _: object) -> str:
        return latex(self.term)


@lru_cache(maxsize=2**10, typed=True)
def _shared(expression: Any) -> Term:
    """One term for each recurring part, which is then hashed and compared at no cost."""
    return from_sympy(expression)


def from_sympy(expression: Any) -> Term:
    """The term for a SymPy expression. A float means the decimal that it prints."""
    parts = getattr(expression, "args", ())
    if isinstance(expression, Verbatim):
        return expression.term
    if isinstance(expression, sympy.Atom) or expression is sympy.E:
        return _atom(expression)
    if (found := sympy_matrices.term(expression, from_sympy)) is not None:
        return found
    if isinstance(expression, sympy.Indexed):
        return Symbol(_name(expression.base.label), tuple(map(from_sympy, expression.indices)))
    if isinstance(expression, _BINDERS):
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
        sympy_matrices.check_derivative(expression)
        for variable in map(from_sympy, expression.variables):
            if not isinstance(variable, Symbol):
                raise SymaggError(f"cannot differentiate in {text(variable)}")
            term = Derivative(term, variable)
        return term
    operator: Literal["sum", "prod"] = "sum" if isinstance(expression, sympy.Sum) else "prod"
    for variable, *ends in expression.limits:
        name, others = _name(variable), expression.function.atoms(sympy.Symbol) - {variable}
        if isinstance(variable, sympy.Symbol) and name in map(_name, others):
            raise SymaggError(f"two different SymPy symbols are called {name}; rename one")
        if len(ends) != 2:
            raise SymaggError(f"the integral in {name} needs both of its limits")
        lower, upper = map(from_sympy, ends)
        if isinstance(expression, sympy.Integral):
            term = Bound("int", name, term, Tuple((lower, upper)))
        else:
            term = Big(operator, name, term, lower, upper)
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
    """What the free symbols of `expression` say of themselves: `T > 0` for a positive T, and the
    shape of a matrix."""
    facts: dict[str, Sign] = {"positive": ">", "negative": "<", "nonnegative": ">="}
    facts |= {"nonpositive": "<=", "nonzero": "!="}
    found = list(sympy_matrices.declarations(expression, from_sympy))
    for symbol in sorted(expression.free_symbols, key=str):
        signs = [sign for fact, sign in facts.items() if getattr(symbol, f"is_{fact}", None)]
        if signs:
            found.append(Relation(from_sympy(symbol), signs[0], ZERO))
    return tuple(found)

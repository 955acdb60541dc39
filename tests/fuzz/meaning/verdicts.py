"""The terms in a verdict, as the fuzzer's own formulas."""

from functools import reduce

from symagg import terms
from tests.fuzz.meaning.formulas import OPEN, SIGNS, free, num
from tests.fuzz.meaning.models import FUNCTIONS, Abstain

_CALLS = {"factorial": "fact", "binomial": "binom", "ceiling": "ceil", "sgn": "sign"}
_CALLS |= {"transpose": "T", "inverse": "inv", "trace": "tr", "identity": "I", "inner": "dot"}
_CALLS |= {name: name for name in (*FUNCTIONS, "det", "norm", "diag", "ones", "entry", "gamma")}
_CALLS |= {name: name for name in ("sin", "cos", "arctan", "erf")}
_BIG = {"min": "least", "max": "most"}
_BOUND = {"min": "inf", "max": "sup", "at": "between"}
_EVENTS = {"and": "both", "or": "either", "not": "no", **{sign: sign for sign in SIGNS}}
_NAMES = {"lambda": "lam", "f'": "df"}


def closed(condition, known):
    """A side condition, for all values of the letters that the statement binds."""
    for letter in sorted(free(condition) - known):
        over = ("span", OPEN, OPEN) if letter != "s" else ("set", "values of s")
        condition = ("all", letter, over, condition)
    return condition


def range_of(lower, upper, over, letter):
    if lower is not None:
        return ("span", formula_of(lower), formula_of(upper))
    if over or letter == "s":
        return ("set", over or "values of s")
    return ("span", num(1), ("sym", "|j|"))


def formula_of(term):
    """This raises Abstain if the fuzzer has no such formula."""
    match term:
        case terms.Number(value):
            return num(value)
        case terms.Constant(name):
            return ("exp", num(1)) if name == "e" else (name,)
        case terms.Symbol("|S|"):
            return ("size", ("set", "S"))
        case terms.Symbol(name, parts) | terms.Apply(terms.Symbol(name), parts):
            return ("sym", "J" if "hat" in name else _NAMES.get(name, name), *_each(parts))
        case terms.Add(parts) | terms.Mul(parts):
            sign = "+" if isinstance(term, terms.Add) else "*"
            return reduce(lambda a, b: (sign, a, b), _each(parts))
        case terms.Neg(operand):
            return ("neg", formula_of(operand))
        case terms.Div(a, b) | terms.Pow(a, b):
            return ("/" if isinstance(term, terms.Div) else "^", *_each((a, b)))
        case terms.Call(name, parts) if name in _CALLS:
            return (_CALLS[name], *_each(parts))
        case terms.Derivative(body, variable):
            return ("D", *_each((body, variable)))
        case terms.Big(name, letter, body, lower, upper, over, skipped):
            over = (*range_of(lower, upper, over, letter), *_each(skipped))
            return (_BIG.get(name, name), letter, over, formula_of(body))
        case terms.Relation(left, sign, right) if sign in SIGNS:
            return (sign, *_each((left, right)))
    return _of_theories(term)


def _of_theories(term):
    match term:
        case terms.Call("delta", parts):
            return ("ind", ("=", *_each(parts)))
        case terms.Call("norm", parts) | terms.Apply(terms.Symbol("norm_F"), parts):
            return ("norm", *_each(parts))
        case terms.Moment(name, parts) if name.rstrip("|") in ("E", "Var", "Cov"):
            return (name.rstrip("|"), *_each(parts))
        case terms.Event("is", (event,)):
            return formula_of(event)
        case terms.Event(sign, parts) if len(parts) <= 2:
            return (_EVENTS[sign], *_each(parts))
        case terms.Matrix(width, entries):
            return ("mat", num(width), *_each(entries))
        case terms.Bound(name, letter, body, over) if name != "draw":
            return (_BOUND.get(name, name), letter, _region(over), formula_of(body))
    raise Abstain(term)


def _region(over):
    match over:
        case terms.Tuple((a, b)):
            return ("span", *_each((a, b)))
        case terms.Space("interval", ends, "[]" | "()" as brackets):
            return ("closed" if brackets == "[]" else "opened", *_each(ends))
        case terms.Space("set", (), "S"):
            return ("set", "S")
    raise Abstain(over)


def _each(parts):
    return map(formula_of, parts)

r"""The fuzzer's own formulas: nested tuples, written in Python's syntax and printed as LaTeX.

    ("num", 2)                      ("sym", "a", *subscripts)        (operator, *operands)
    (binder, "j", range, body)      ("span", lower, upper, *skipped) ("set", "S")

`sum(a[j])` runs over j = 1..M. In full it is `sum(a[i], i, 2, n, k)`, which skips k, or
`sum(a[j], j, S)`. So are `prod`, `least`, `most`, and the quantifiers `all` and `some`.
"""

import ast
from fractions import Fraction
from functools import cache
from typing import NamedTuple

BIG = {"sum": r"\sum", "prod": r"\prod", "least": r"\min", "most": r"\max"}
BINDERS = {*BIG, "all", "some"}
CALCULUS = {"D", "lim", "above", "below"}
SIGNS = {"=": "=", "!=": r"\ne", "<": "<", "<=": r"\le", ">": ">", ">=": r"\ge"}
RANDOM = ("X", "Y", "Z", "J")  # J is a random index.
OPEN = ("open",)  # A quantifier's bound that is left unsaid.

_SYNTAX = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "^", ast.In: "in"},
    **{ast.Eq: "=", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="},
}
_WORDS = {"S": ("set", "S"), "values": ("set", "values of s"), "ints": ("ints",)}
_WORDS |= {"naturals": ("naturals",), "oo": ("oo",), "open": OPEN}


class Statement(NamedTuple):
    claim: tuple
    hypotheses: tuple = ()
    independent: tuple = ()
    true: bool = False  # By construction, wherever the claim has a value.

    @property
    def formulas(self):
        return (self.claim, *self.hypotheses)

    def map(self, change):
        claim, *hypotheses = map(change, self.formulas)
        return self._replace(claim=claim, hypotheses=tuple(hypotheses))


def num(value):
    return ("num", Fraction(value))


@cache
def parse(source):
    return _formula(ast.parse(source.strip(), mode="eval").body)


def _formula(node):
    match node:
        case ast.Constant(value):
            return num(str(value))
        case ast.Name(name):
            return _WORDS.get(name, ("sym", name))
        case ast.Subscript(ast.Name(name), ast.Tuple(indices)):
            return ("sym", name, *map(_formula, indices))
        case ast.Subscript(ast.Name(name), index):
            return ("sym", name, _formula(index))
        case ast.UnaryOp(_, operand):
            return ("neg", _formula(operand))
        case ast.BinOp(left, operator, right) | ast.Compare(left, [operator], [right]):
            return (_SYNTAX[type(operator)], _formula(left), _formula(right))
        case ast.Call(ast.Name(name), [body, *rest]) if name in BINDERS:
            letter, *bounds = [_formula(each) for each in rest] or [("sym", "j")]
            over = bounds[0] if len(bounds) == 1 else ("span", *(bounds or (num(1), parse("M"))))
            return (name, letter[1], over, _formula(body))
        case ast.Call(ast.Name(name), arguments):
            return (name, *map(_formula, arguments))
    raise ValueError(ast.unparse(node))


def walk(formula):
    yield formula
    for part in formula[1:]:
        if isinstance(part, tuple):
            yield from walk(part)


def rewrite(formula, change):
    """The formula with `change` applied to each part, from the leaves up."""
    return change(tuple(rewrite(p, change) if isinstance(p, tuple) else p for p in formula))


def free(formula):
    """The names that no binder in the formula binds."""
    names = {formula[1]} if formula[0] == "sym" else set()
    names = names.union(*(free(part) for part in formula[1:] if isinstance(part, tuple)))
    return names - {formula[1]} if formula[0] in BINDERS else names


def operators(*formulas):
    return {part[0] for formula in formulas for part in walk(formula)}


def counts(*formulas, binders=BIG):
    """The names in the bounds of sums, products and extrema, or of other binders."""
    ranges = [part[2] for formula in formulas for part in walk(formula) if part[0] in binders]
    return {
        name for over in ranges for bound in over[1:3] if over[0] == "span" for name in free(bound)
    }


def subscripts(formula):
    """The free names that stand in a subscript."""
    symbols = [part for part in walk(formula) if part[0] == "sym" and part[1] != "p"]
    return {name for s in symbols for index in s[2:] for name in free(index)} & free(formula)


_LAYOUTS = {
    "+": "{0} + {b}", "-": "{0} - {b}", "*": r"{a} \cdot {b}", "neg": "-{a}", "^": "{a}^{{{1}}}",
    "/": r"\frac{{{0}}}{{{1}}}", "sqrt": r"\sqrt{{{0}}}", "exp": r"\exp({0})", "log": r"\log({0})",
    "abs": r"\left|{0}\right|", "sign": r"\operatorname{{sgn}}({0})", "fact": "{a}!",
    "floor": r"\lfloor {0} \rfloor", "ceil": r"\lceil {0} \rceil", "binom": r"\binom{{{0}}}{{{1}}}",
    "min": r"\min({0}, {1})", "max": r"\max({0}, {1})", "tanh": r"\tanh({0})", "size": "|{0}|",
    "E": "E[{0}]", "Var": r"\operatorname{{Var}}({0})", "Cov": r"\operatorname{{Cov}}({0}, {1})",
    "D": r"\frac{{\partial}}{{\partial {1}}} ({0})", "lim": r"\lim_{{u \to {1}}} ({0})",
    "above": r"\lim_{{u \to {1}^+}} ({0})", "below": r"\lim_{{u \to {1}^-}} ({0})",
    "oo": r"\infty", "ints": r"\mathbb{{Z}}", "naturals": r"\mathbb{{N}}", "in": r"{0} \in {1}",
    **{sign: f"{{0}} {spelling} {{1}}" for sign, spelling in SIGNS.items()},
}  # fmt: skip
_CLOSED = {"num", "sym", "abs", "floor", "ceil", "binom", "min", "max"}
_LOOSE = {*BIG, *CALCULUS}


def latex(formula):
    """The formula, with brackets enough to leave it one reading."""
    match formula:
        case ("num", value):
            return str(value) if value.denominator == 1 else str(float(value))
        case ("set", name):
            return name
        case ("sym", "p", point):
            return f"p({latex(point)})"
        case ("sym", name, *indices):
            name = r"\hat{j}" if name == "J" else name
            return name + ("_{" + ", ".join(map(latex, indices)) + "}" if indices else "")
        case ("in", member, ("span", *_) as over):
            return restriction(latex(member), over)
        case ("all" | "some" as word, letter, over, body):
            limits = restriction(letter, over)
            if word == "all":
                return latex(body) + (rf" \text{{ for }} {limits}" if limits else "")
            return rf"{latex(body)} \text{{ for some }} {limits or letter}"
        case (operator, letter, over, body) if operator in BIG:
            return f"{BIG[operator]}{_limits(letter, over)} {_operand(body)}"
    operator, *parts = formula
    shown = [_operand(p) if p[0] in _LOOSE and operator in "+-" else latex(p) for p in parts]
    return _LAYOUTS[operator].format(*shown, **dict(zip("ab", map(_operand, parts), strict=False)))


def _operand(formula):
    return latex(formula) if formula[0] in _CLOSED else f"({latex(formula)})"


def _limits(letter, over):
    if over[0] == "set":
        return rf"_{{{letter} \in S}}" if over[1] == "S" else f"_{{{letter}}}"
    if over[2] == ("sym", "|j|"):
        return "_{j}"
    skipped = "".join(rf", {letter} \ne {latex(each)}" for each in over[3:])
    return f"_{{{letter}={latex(over[1])}{skipped}}}^{{{latex(over[2])}}}"


def restriction(letter, over):
    """What a range says of its letter. This is empty if nothing is said."""
    if over[0] == "set":
        return rf"{letter} \in S" if over[1] == "S" else ""
    _, lower, upper, *skipped = over
    chain = [latex(lower), letter] if lower != OPEN else [letter]
    chain += [latex(upper)] if upper != OPEN else []
    bounds = [r" \le ".join(chain)] if chain[1:] else []
    return ", ".join(bounds + [rf"{letter} \ne {latex(each)}" for each in skipped])

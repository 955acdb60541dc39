r"""The fuzzer's own formulas: nested tuples, written in Python's syntax and printed as LaTeX.

    ("num", 2)                      ("sym", "a", *subscripts)        (operator, *operands)
    (binder, "j", range, body)      ("span", lower, upper, *skipped) ("set", "S")

`sum(a[j])` runs over j = 1..M. In full it is `sum(a[i], i, 2, n, k)`, which skips k, or
`sum(a[j], j, S)`. So are `prod`, `least`, `most`, and the quantifiers `all` and `some`, and
those of `BOUND`, as in `int(f[x], x, 0, oo)` and `sup(f[x], x, closed(0, 1))`.
"""

import ast
from fractions import Fraction
from functools import cache
from typing import NamedTuple

BIG = {"sum": r"\sum", "prod": r"\prod", "least": r"\min", "most": r"\max"}
BOUND = {"sup": r"\sup", "inf": r"\inf", "argmin": r"\arg\min", "argmax": r"\arg\max"}
BOUND |= {"int": r"\int", "between": ""}
BINDERS = {*BIG, *BOUND, "all", "some"}
CALCULUS = {"D", "lim", "above", "below"}
SIGNS = {"=": "=", "!=": r"\ne", "<": "<", "<=": r"\le", ">": ">", ">=": r"\ge"}
RANDOM = ("X", "Y", "Z", "J")  # J is a random index.
CALLED = ("p", "f", "g", "h", "df")  # Their subscripts are printed as arguments.
SPELT = {"J": r"\hat{j}", "lam": r"\lambda", "df": "f'"}
SPELT |= {name: "\\" + name for name in ("alpha", "beta", "mu", "nu", "xi", "eta", "zeta", "sigma")}
OPEN = ("open",)  # A quantifier's bound that is left unsaid.

_SYNTAX = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "^", ast.In: "in"},
    **{ast.Eq: "=", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="},
    ast.MatMult: "@",
}
_WORDS = {"S": ("set", "S"), "values": ("set", "values of s"), "ints": ("ints",)}
_WORDS |= {"naturals": ("naturals",), "oo": ("oo",), "open": OPEN, "reals": ("reals",)}
_WORDS |= {"bar": ("bar",)}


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


def variants(formula, changes):
    """Each formula that has one of the `changes` of a part in the place of that part."""
    found = changes(formula)
    for i, part in enumerate(formula):
        if isinstance(part, tuple):
            found += [(*formula[:i], e, *formula[i + 1 :]) for e in variants(part, changes)]
    return found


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
    "D": r"\frac{{\partial}}{{\partial {1}}} ({0})", "lim": r"\lim_{{u \to {1}}} ({0})",
    "above": r"\lim_{{u \to {1}^+}} ({0})", "below": r"\lim_{{u \to {1}^-}} ({0})",
    "oo": r"\infty", "ints": r"\mathbb{{Z}}", "naturals": r"\mathbb{{N}}", "in": r"{0} \in {1}",
    "T": r"{a}^\top", "inv": "{a}^{{-1}}", "det": r"\det({0})", "I": "I_{{{0}}}",
    "tr": r"\operatorname{{tr}}({0})", "diag": r"\operatorname{{diag}}({0})", "O": "0",
    "norm": r"\|{0}\|", "frob": r"\|{0}\|_F", "norm1": r"\|{0}\|_1",
    "ones": r"\mathbf{{1}}_{{{0}}}",
    "dot": r"\langle {0}, {1} \rangle", "entry": "({0})_{{{1}, {2}}}", "psd": r"{0} \succeq 0",
    "pd": r"{0} \succ 0", "grad": r"\nabla_{1} ({0})", "hess": r"\nabla^2_{1} ({0})",
    "ind": r"\mathbf{{1}}\{{{0}\}}", "both": r"{a} \cap {b}", "either": r"{a} \cup {b}",
    "no": "{a}^c", "Ep": "E_p[{0}]", "Eq": "E_q[{0}]", "pi": r"\pi",
    "sin": r"\sin({0})", "cos": r"\cos({0})", "arctan": r"\arctan({0})", "gamma": r"\Gamma({0})",
    "cases": r"\begin{{cases}} {0} & \text{{if }} {1} \\ {2} & \text{{otherwise}} \end{{cases}}",
    "reals": r"\mathbb{{R}}", "closed": "[{0}, {1}]", "opened": "({0}, {1})",
    **{sign: f"{{0}} {spelling} {{1}}" for sign, spelling in SIGNS.items()},
}  # fmt: skip
_CLOSED = {"num", "sym", "abs", "floor", "ceil", "binom", "min", "max"}
_CLOSED |= {"I", "ones", "norm", "dot", "mat", "E", "P", "ind", "pi"}
_LOOSE = {*BIG, *BOUND, *CALCULUS, "grad", "hess"}
# How each opens and closes, and how many operands stand before those that are given.
_CONDITIONED = {
    "E": ("E[", "]", 1), "P": ("P(", ")", 1), "Var": (r"\operatorname{Var}(", ")", 1),
    "Cov": (r"\operatorname{Cov}(", ")", 2),
}  # fmt: skip


def latex(formula):
    """The formula, with brackets enough to leave it one reading."""
    match formula:
        case ("num", value):
            return str(value) if value.denominator == 1 else str(float(value))
        case ("set", name):
            return name
        case ("sym", name, *point) if point and name in CALLED:
            return f"{SPELT.get(name, name)}({_listed(point)})"
        case ("sym", name, *indices):
            return SPELT.get(name, name) + (f"_{{{_listed(indices)}}}" if indices else "")
        case ("all", letter, ("reals",), body):
            return rf"\forall {letter}: {latex(body)}"
        case ("in", member, ("span", *_) as over):
            return restriction(latex(member), over)
        case ("all" | "some" as word, letter, over, body):
            limits = restriction(letter, over)
            if word == "all":
                return latex(body) + (rf" \text{{ for }} {limits}" if limits else "")
            return rf"{latex(body)} \text{{ for some }} {limits or letter}"
        case (operator, letter, over, body) if operator in BIG:
            return f"{BIG[operator]}{_limits(letter, over)} {_operand(body)}"
    return _of_theories(formula) or _laid_out(*formula)


def _of_theories(formula):
    match formula:
        case (operator, *parts) if operator in _CONDITIONED:
            opening, closing, count = _CONDITIONED[operator]
            return opening + _given(_listed(parts[:count]), parts[count:]) + closing
        case ("ind", event) if event[0] not in SIGNS:
            return rf"\mathbf{{1}}_{{{latex(event)}}}"
        case ("@", *_):
            return _factors(formula)
        case ("perp", first, second, *given):
            return _given(rf"{latex(first)} \perp {latex(second)}", given)
        case ("pr", *parts):
            k = (*parts, ("bar",)).index(("bar",))
            return f"p({_given(_listed(parts[:k]), parts[k + 1 :])})"
        case ("shape", symbol, rows, *columns):
            sizes = r" \times ".join(map(latex, (rows, *columns)))
            return rf"{latex(symbol)} \in \mathbb{{R}}^{{{sizes}}}"
        case ("mat", ("num", width), *entries):
            rows = (entries[k : k + int(width)] for k in range(0, len(entries), int(width)))
            inside = r" \\ ".join(" & ".join(map(latex, row)) for row in rows)
            return rf"\begin{{pmatrix}} {inside} \end{{pmatrix}}"
        case ("density", (law, *parameters), point):
            return rf"\mathrm{{{law}}}({latex(point)}; {_listed(parameters)})"
        case ("dist", symbol, (law, *parameters)):
            return rf"{latex(symbol)} \sim \mathrm{{{law}}}({_listed(parameters)})"
        case ("between", letter, (_, a, b), body):
            return rf"\left[ {latex(body)} \right]_{{{letter}={latex(a)}}}^{{{latex(b)}}}"
        case ("int", letter, over, body):
            limits = "_S" if over[0] == "set" else "_{{{}}}^{{{}}}".format(*map(latex, over[1:]))
            return rf"\int{limits} {_operand(body)} \, d{letter}"
        case (operator, letter, over, body) if operator in BOUND:
            return rf"{BOUND[operator]}_{{{letter} \in {latex(over)}}} {_operand(body)}"
    return None


def _listed(formulas):
    return ", ".join(map(latex, formulas))


def _given(shown, given):
    return rf"{shown} \mid {_listed(given)}" if given else shown


def _laid_out(operator, *parts):
    shown = [_operand(p) if p[0] in _LOOSE and operator in "+-" else latex(p) for p in parts]
    return _LAYOUTS[operator].format(*shown, **dict(zip("ab", map(_operand, parts), strict=False)))


def _operand(formula):
    return latex(formula) if formula[0] in _CLOSED else f"({latex(formula)})"


def _factors(formula):
    """A product of matrices has no brackets but those that it needs."""
    if formula[0] == "@":
        return " ".join(map(_factors, formula[1:]))
    return latex(formula) if formula[0] in ("T", "inv") else _operand(formula)


def _limits(letter, over):
    if over[0] == "set":
        return rf"_{{{letter} \in S}}" if over[1] == "S" else f"_{{{letter}}}"
    if over[2] == ("sym", "|j|"):
        return "_{j}"
    skipped = "".join(rf", {letter} \ne {latex(each)}" for each in over[3:])
    return f"_{{{letter}={latex(over[1])}{skipped}}}^{{{latex(over[2])}}}"


def restriction(letter, over):
    """What a range says of its letter. This is empty if nothing is said."""
    if over[0] == "closed":
        return rf"{letter} \in {latex(over)}"
    if over[0] == "set":
        return rf"{letter} \in S" if over[1] == "S" else ""
    _, lower, upper, *skipped = over
    chain = [latex(lower), letter] if lower != OPEN else [letter]
    chain += [latex(upper)] if upper != OPEN else []
    bounds = [r" \le ".join(chain)] if chain[1:] else []
    return ", ".join(bounds + [rf"{letter} \ne {latex(each)}" for each in skipped])

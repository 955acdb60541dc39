"""A term as plain text or LaTeX, with every bracket that its reading needs."""

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise

from flint import fmpz

from symagg.kernel.names import LABEL_PRIME, named
from symagg.kernel.operators import OPERATORS
from symagg.terms.tree import (
    INVERSE,
    MEMBER,
    NEVER,
    ONE,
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
    Opaque,
    Pow,
    Quantified,
    Relation,
    Space,
    Symbol,
    Term,
    Tuple,
    signs_of,
    walk,
)

SUM, BINDER, PRODUCT, POWER, ATOM = range(5)
Printed = tuple[str, int]  # The text, and how tightly it holds together.

_GREEK = re.compile(
    "alpha|beta|gamma|delta|(var)?(epsilon|theta|rho|sigma|phi|pi)|zeta|eta|iota|kappa|lambda|mu|nu"
    "|xi|tau|upsilon|chi|psi|omega|ell|Gamma|Delta|Theta|Lambda|Xi|Pi|Sigma|Upsilon|Phi|Psi|Omega"
)
_TALL = re.compile(r"\\(frac|sum|prod|left|binom)")
_FONTS = {"bold": "boldsymbol", "cal": "mathcal", "bb": "mathbb"}
_IN, _TIMES = "in", "times"
_PLAIN_SIGNS = {
    "times": "×",
    "~": "≈",
    "top": "T",
    "sim": "~",
    "perp": "⊥",
    "definite": "≻",
    "semidefinite": "⪰",
}
_COMMANDS = {"!=": "ne", "<=": "le", ">=": "ge", "~": "approx", "->": "to", "|": "mid", "‖": "|"}
_COMMANDS |= {"and": "cap", "or": "cup", "definite": "succ", "semidefinite": "succeq"}
_COMMANDS |= {"empty": "emptyset"}
_COMMANDS |= {word: word for word in ("in", "top", "sim", "perp", "times")}


def text(term: Term | Relation) -> str:
    """The term as a person would type it."""
    return _Text().show(term)


def latex(term: Term | Relation) -> str:
    """The term in LaTeX, without delimiters."""
    return _Latex().show(term)


@lru_cache(maxsize=2**10)
def name_latex(spelling: str) -> str:
    """The LaTeX for a name such as `hat(beta)_OLS`. No name can smuggle in a command."""
    name = named(spelling)
    safe = re.sub(r"[^A-Za-z0-9*+,()|-]", "?", name.letter)
    shown = safe if len(safe) == 1 or safe.isdigit() else rf"\mathrm{{{safe}}}"
    if _GREEK.fullmatch(name.letter):
        shown = "\\" + name.letter
    for mark in reversed(name.marks):
        shown = rf"\{_FONTS.get(mark, mark)}{{{shown}}}"
    below = "_".join(name.labels).replace(LABEL_PRIME, "'")
    labels = below and f"_{{{name_latex(below)}}}"
    return shown + labels + "'" * name.primes


def _decimal(value: Fraction, places: int) -> str:
    digits = str(fmpz(int(value * 10**places))).rjust(places + 1, "0")
    return f"{digits[:-places]}.{digits[-places:]}"


class _Text:
    """Plain text. The LaTeX printer overrides the pieces that differ."""

    def show(self, term: Term | Relation, within: int = SUM) -> str:
        if isinstance(term, Relation):
            sides = self.relation(term)
            return sides + self.quantifier(term) if isinstance(term, Quantified) else sides
        shown, tightness = self.parts(term)
        return shown if tightness >= within else self.bracket(shown)

    def relation(self, relation: Relation) -> str:
        match relation:
            case Relation(Moment("dependence", (first, second, *given)), "=", _):
                pair = f"{self.show(first)} {self.sign('perp')} {self.show(second)}"
                return self.given(pair, given)
            case Relation(left, _, Space("definite" | "semidefinite" as kind)):
                return f"{self.show(left)} {self.sign(kind)} 0"
            case Relation(left, _, Space("convex" | "concave" as kind)):
                return self.show(left) + self.words(f" is {kind}")
            case Relation(left, _, Space("law") as law):
                return f"{self.show(left)} {self.sign('sim')} {self.show(law)}"
        return f"{self.show(relation.left)} {self.sign(relation.sign)} {self.show(relation.right)}"

    def given(self, shown: str, conditions: Sequence[Term]) -> str:
        each = (self.event(c) if isinstance(c, Event) else self.show(c) for c in conditions)
        return f"{shown} {self.sign('|')} {', '.join(each)}" if conditions else shown

    def event(self, event: Event, nested: bool = False) -> str:
        match event:
            case Event() if event == NEVER:
                return self.sign("empty")
            case Event(">", (Apply(Symbol(name), (*point, region)), _)) if name == MEMBER:
                shown = self.listed(tuple(point)) if point[1:] else self.show(point[0])
                return f"{shown} {self.sign(_IN)} {self.show(region)}"
        logical = event.sign in ("and", "or", "not")
        parts = [
            self.event(part, True) if logical and isinstance(part, Event) else self.show(part)
            for part in event.parts
        ]
        if event.sign in ("is", "not"):
            return self.words("not ") * logical + parts[0]
        shown = f" {self.sign(event.sign)} ".join(parts)
        return self.bracket(shown) if nested and logical else shown

    def quantifier(self, relation: Quantified) -> str:
        names = ", ".join(self.symbol(name, ()) for name in relation.names)
        shown = self.words(" for some " if relation.some else " for all ") + names
        restrictions = ", ".join(map(self.show, relation.restrictions))
        return shown + (restrictions and self.words(" with ") + restrictions)

    def words(self, words: str) -> str:
        return words

    def space(self, space: Space) -> str:
        if space.kind == "set":
            return self.words(space.name) if space.name[0] == "{" else self.symbol(space.name, ())
        if space.kind in ("definite", "semidefinite", "symmetric"):
            return self.words(
                f"the {'positive ' * (space.kind != 'symmetric')}{space.kind} matrices"
            )
        if space.kind == "interval":
            return ", ".join(map(self.show, space.dimensions)).join(space.name)
        if space.kind == "law":
            return self.symbol(space.name, ()) + self.listed(space.dimensions)
        if space.kind == "simplex":
            return self.symbol("Delta", space.dimensions)
        letter = {"reals": "R", "integers": "Z", "naturals": "N"}[space.kind]
        sizes = f" {self.sign(_TIMES)} ".join(map(self.show, space.dimensions))
        return self.symbol(f"bb({letter})", ()) + (sizes and f"^{{{sizes}}}")

    def parts(self, term: Term) -> Printed:
        match term:
            case Number():
                return self.number(term)
            case Add(terms):
                return self.add(terms)
            case Neg(operand):
                return "-" + self.show(operand, BINDER), SUM
            case Mul(factors):
                return self.multiply(factors)
            case Div(numerator, denominator):
                return self.divide(numerator, denominator)
            case Pow(base, exponent):
                return self.show(base, ATOM) + "^" + self.script(exponent), POWER
            case Big() | Limit() | Derivative():
                return self.binder(term)
            case Bound():
                return self.bound(term)
            case Call("transpose", (matrix,)):
                return f"{self.show(matrix, ATOM)}^{self.sign('top')}", POWER
            case Call("inverse", (matrix,)):
                return self.parts(Pow(matrix, -ONE))
            case Call("where>" | "where>=", (value, _)):
                return self.parts(value)
        return self.atom(term), ATOM

    def atom(self, term: Term) -> str:
        match term:
            case Constant(name):
                return self.constant(name)
            case Symbol(name, indices):
                return self.symbol(name, indices)
            case Apply():
                return self.applied(term)
            case Event():
                return self.indicator(self.event(term))
            case Matrix(width, entries):
                shown = list(map(self.show, entries))
                return self.matrix([shown[k : k + width] for k in range(0, len(shown), width)])
            case Moment():
                return self.moment(term)
            case Tuple(items):
                return self.listed(items)
            case Call(name, arguments):
                return self.call(name, arguments)
            case Opaque(spelling):
                return self.words(spelling)
            case Space():
                return self.space(term)
        raise TypeError(f"not a term: {term!r}")

    def applied(self, call: Apply) -> str:
        """The signs between the arguments, as in P(X = 1 | Y), are the last label of its name."""
        stem, signs = signs_of(call)
        shown = [self.event(a) if isinstance(a, Event) else self.show(a) for a in call.arguments]
        joints = (f"{s} " if s in ",;" else f" {self.sign(s)} " for s in signs)
        inner = shown[0] + "".join(
            joint + each for joint, each in zip(joints, shown[1:], strict=True)
        )
        return self.symbol(stem, call.function.indices) + self.bracket(inner)

    def moment(self, moment: Moment) -> str:
        name, operands, given = moment.name.rstrip("|_"), moment.operands, moment.given
        inner = ", ".join(map(self.show, operands))
        if name == "E" and isinstance(operands[0], Event):
            name, inner = "P", self.event(operands[0])
        law = f"_{{{self.show(given[0])}}}" if moment.name.endswith("_") else ""
        return self.mean(name, law, inner if law else self.given(inner, given))

    def mean(self, name: str, law: str, inner: str) -> str:
        return f"E{law}[{inner}]" if name == "E" else name + law + self.bracket(inner)

    def indicator(self, event: str) -> str:
        return f"1{{{event}}}"

    def matrix(self, rows: list[list[str]]) -> str:
        return "[" + "; ".join(map(", ".join, rows)) + "]"

    def bound(self, term: Bound) -> Printed:
        variable, over = self.symbol(term.variable, ()), term.over
        if term.operator == "draw":
            return self.parts(term.body)
        if isinstance(over, Tuple):
            first, *others = map(self.show, over.items)
            first = f"{variable}={first}" if term.operator == "at" else first
            ends = f"_{{{first}}}" + "".join(f"^{{{each}}}" for each in others)
        elif term.operator == "int":
            ends = f"_{{{self.show(over)}}}" if over else ""
        else:
            ends = f"_{{{variable}{f' {self.sign(_IN)} {self.show(over)}' if over else ''}}}"
        if term.operator == "at":
            return f"[{self.show(term.body)}]{ends}", POWER
        body = f"{self.operator(term.operator)}{ends} {self.show(term.body, BINDER)}"
        return body + f"{self.words(' ')}d{variable}" * (term.operator == "int"), BINDER

    def number(self, number: Number) -> Printed:
        value, places = number.value, number.places
        if value.denominator == 1 and not places and 0 <= value.numerator < 10**18:
            return str(value.numerator), ATOM
        if value < 0:
            return self.parts(Neg(Number(-value, places)))
        if places is not None and places > 0 and (value * 10**places).denominator == 1:
            return _decimal(value, places), ATOM
        if value.denominator == 1:
            return str(fmpz(value.numerator)), ATOM
        return self.divide(Number(Fraction(value.numerator)), Number(Fraction(value.denominator)))

    def add(self, terms: tuple[Term, ...]) -> Printed:
        shown = [self.show(terms[0])]
        for term in terms[1:]:
            if isinstance(term, Neg):
                shown.append("- " + self.show(term.operand, BINDER))
            else:
                shown.append("+ " + self.show(term, BINDER))
        return " ".join(shown), SUM

    def multiply(self, factors: tuple[Term, ...]) -> Printed:
        shown = [self.show(factor, self.within_product(factor)) for factor in factors]
        joints = (
            "",
            *(
                self.times(*pair, after)
                for pair, after in zip(pairwise(factors), shown[1:], strict=True)
            ),
        )
        return "".join(joint + part for joint, part in zip(joints, shown, strict=True)), PRODUCT

    def times(self, first: Term, second: Term, shown: str) -> str:
        """The sign between two factors. It is left out in 2q, 4(q - 1) and q(1 - q)."""
        base = second.base if isinstance(second, Pow) else second
        if isinstance(first, Number) and first.value.denominator == 1 and first.value >= 0:
            return "" if _is_letter(base) or isinstance(base, Add) else "*"
        multiplies = isinstance(first, Symbol) and isinstance(base, Add) and first in walk(base)
        return "" if multiplies and _is_letter(first) and text(first)[0] not in "fghFGHLRP" else "*"

    def within_product(self, factor: Term) -> int:
        return PRODUCT if isinstance(factor, Mul) else POWER

    def divide(self, numerator: Term, denominator: Term) -> Printed:
        return f"{self.show(numerator, PRODUCT)}/{self.show(denominator, POWER)}", PRODUCT

    def binder(self, term: Big | Limit | Derivative) -> Printed:
        body = self.show(term.body, POWER if isinstance(term, Derivative) else BINDER)
        if isinstance(term, Derivative):
            return f"{self.derivative(self.show(term.variable))} {body}", BINDER
        if isinstance(term, Limit):
            point = (
                self.show(term.point, ATOM) + "^" + term.side
                if term.side
                else self.show(term.point)
            )
            below = f"{self.symbol(term.variable, ())} {self.sign('->')} {point}"
            return f"{self.operator('lim')}_{{{below}}} {body}", BINDER
        return f"{self.operator(term.operator)}{self.limits(term)} {body}", BINDER

    def limits(self, big: Big) -> str:
        index = self.symbol(big.index, ())
        below = [f"{index} {self.sign('!=')} {self.show(skipped)}" for skipped in big.excluding]
        if big.lower is not None:
            below.insert(0, f"{index}={self.show(big.lower)}")
        elif big.over is not None:
            below.insert(0, f"{index} {self.sign('in')} {self.symbol(big.over, ())}")
        above = "" if big.upper is None else "^" + self.script(big.upper)
        return f"_{{{', '.join(below or [index])}}}{above}"

    def listed(self, items: tuple[Term, ...]) -> str:
        return self.bracket(", ".join(map(self.show, items)))

    def bracket(self, shown: str) -> str:
        return f"({shown})"

    def sign(self, sign: str) -> str:
        return _PLAIN_SIGNS.get(sign, sign)

    def script(self, term: Term) -> str:
        return self.show(term, ATOM)

    def constant(self, name: str) -> str:
        return name

    def operator(self, name: str) -> str:
        return name

    def derivative(self, variable: str) -> str:
        return f"d/d{variable}"

    def symbol(self, name: str, indices: tuple[Term, ...]) -> str:
        if (raised := self.raised_label(name, indices)) is not None:
            return raised
        below = ",".join(map(self.show, indices))
        if not indices:
            return name
        return f"{name}_{below}" if below.isalnum() else f"{name}_{{{below}}}"

    def raised_label(self, spelling: str, indices: tuple[Term, ...]) -> str | None:
        """The name of an inverse function, or one with a counter above it."""
        name = named(spelling)
        for label, above in (("()", indices[-1:]), (INVERSE, (-ONE,))):
            if label in name.labels and above:
                plain = name._replace(labels=tuple(x for x in name.labels if x != label))
                below = indices[:-1] if label == "()" else indices
                shown = self.listed(above) if label == "()" else "-1"
                return f"{self.symbol(str(plain), below)}^{{{shown}}}"
        return None

    def call(self, name: str, arguments: tuple[Term, ...]) -> str:
        shape = {"norm": "||{}||", "inner": "<{}, {}>", "identity": "I", "ones": "1_{}"}.get(name)
        return shape.format(*map(self.show, arguments)) if shape else name + self.listed(arguments)


class _Latex(_Text):
    def bracket(self, shown: str) -> str:
        return rf"\left({shown}\right)" if _TALL.search(shown) else f"({shown})"

    def sign(self, sign: str) -> str:
        return "\\" + _COMMANDS[sign] if sign in _COMMANDS else sign

    def mean(self, name: str, law: str, inner: str) -> str:
        if name == "E":
            return rf"\mathbb{{E}}{law}\left[{inner}\right]"
        return rf"\operatorname{{{name}}}{law}{self.bracket(inner)}"

    def indicator(self, event: str) -> str:
        return rf"\mathbf{{1}}\{{{event}\}}"

    def matrix(self, rows: list[list[str]]) -> str:
        return r"\begin{pmatrix} " + r" \\ ".join(map(" & ".join, rows)) + r" \end{pmatrix}"

    def script(self, term: Term) -> str:
        return f"{{{_InlineLatex().show(term)}}}"

    def constant(self, name: str) -> str:
        return {"e": "e", "pi": r"\pi", "oo": r"\infty"}[name]

    def operator(self, name: str) -> str:
        return "\\" + name.replace("arg", "arg\\")

    def derivative(self, variable: str) -> str:
        return rf"\frac{{\partial}}{{\partial {variable}}}"

    def symbol(self, name: str, indices: tuple[Term, ...]) -> str:
        if (raised := self.raised_label(name, indices)) is not None:
            return raised
        stem = name_latex(name)
        if not indices:
            return stem
        stem = f"{{{stem}}}" if "_" in name else stem
        return f"{stem}_{{{','.join(map(self.show, indices))}}}"

    def call(self, name: str, arguments: tuple[Term, ...]) -> str:
        if name == "exp":
            return r"\exp" + _InlineLatex().listed(arguments)
        shape = OPERATORS[name].latex
        if "{}" in shape:
            return shape.format(*map(self.show, arguments))
        return (shape or rf"\operatorname{{{name}}}") + self.listed(arguments)

    def words(self, words: str) -> str:
        return r"\text{" + re.sub(r"[^A-Za-z0-9 *+,.()=-]", "?", words) + "}"

    def divide(self, numerator: Term, denominator: Term) -> Printed:
        return rf"\frac{{{self.show(numerator)}}}{{{self.show(denominator)}}}", POWER

    def times(self, first: Term, second: Term, shown: str) -> str:
        # A digit or a fraction after a number would read as part of that number.
        return r" \cdot " if re.match(r"\d|\\frac", shown) else " "


class _InlineLatex(_Latex):
    """LaTeX for an exponent or a subscript, where a stacked fraction would be too small."""

    divide = _Text.divide


def _is_letter(term: Term) -> bool:
    return isinstance(term, Symbol) and len(term.name) == 1 and term.name not in "eE"

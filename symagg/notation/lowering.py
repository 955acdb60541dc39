"""A syntax tree as a term. The names in scope decide call or product, and index or label."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import reduce
from operator import add
from typing import Any, Literal, cast

from symagg.kernel.names import named
from symagg.notation import layouts, regions
from symagg.notation.names import INDEX_LETTERS, Names, plain_name, split
from symagg.notation.ranges import Range, approach, ranges, with_conditions
from symagg.notation.reach import INTEGRAND
from symagg.notation.refusal import NotationError, limit_nesting
from symagg.notation.rows import (
    OPERATORS,
    Row,
    brackets_ahead,
    elided,
    factors_in,
    multiplied,
    only_index,
    slash_of_derivative,
)
from symagg.notation.symbols import number, symbol
from symagg.notation.syntax import Node
from symagg.terms import (
    FUNCTIONS,
    INFINITY,
    INVERSE,
    ONE,
    Add,
    Apply,
    Big,
    Bound,
    Call,
    Constant,
    Derivative,
    Div,
    Limit,
    Moment,
    Mul,
    Neg,
    Number,
    Opaque,
    Pow,
    Space,
    Symbol,
    Term,
    Tuple,
    as_term,
    children,
    free_indices,
    free_names,
    free_variables,
    walk,
)
from symagg.terms.printing import text

_ENCLOSING = {"‖": "norm", "det": "det", "|": "abs", "⌊": "floor", "⌈": "ceiling"}
_PREFIXES = ("FUNCTION", "MOMENT", "BIG")
_DIFFERENTIALS = ("d", "partial")
_ARITY = {"Cov": 2, "binomial": 2}
_INDICATORS = ("bold(1)", "bb(1)", "bb(I)", "bold(I)", "I", "1", "Ind")
_BOUNDS = ("sup", "inf", "argmin", "argmax")


class Lowering:
    """One reading of a tree. Where print is ambiguous it takes the usual reading, unless that
    kind of doubt is in `flipped`; `doubts` collects the kinds that it met."""

    def __init__(self, names: Names, flipped: frozenset[str] = frozenset()) -> None:
        self.names, self.flipped = names, flipped
        self.doubts: set[str] = set()
        self.bound: list[str] = []
        self.closed: dict[int, Term] = {}  # By identity, what brackets or dots have ended.
        self.depth = 0
        self.last_kind = ""

    def usual(self, doubt: str) -> bool:
        self.doubts.add(doubt)
        return doubt not in self.flipped

    def term(self, node: Node) -> Term:
        node = node.unbraced()
        match node.kind:
            case "NUMBER":
                return number(node)
            case "sum":
                return self.sum(node)
            case "list" if all(comma.text == "," for comma in node.parts[1::2]):
                return Tuple(tuple(map(self.term, node.parts[::2])))
            case "list" if all(each.text in ("and", "or") for each in node.parts[1::2]):
                return layouts.event(node.parts, self.term)
            case "list" | "relation" | "sided":
                raise node.parts[1].refusal(f"unexpected {node.parts[1].spelling()!r}")
            case "infix":
                return self.stacked(node.parts[1].text, node.parts[0], node.parts[2])
        return self.product(list(reversed(node.parts)) if node.kind == "product" else [node])

    def sum(self, node: Node) -> Term:
        terms: list[Term] = []
        negative, dots = False, None
        for part in node.parts:
            if part.kind == "SIGN":
                negative ^= part.text == "-"
            elif part.kind == "DOTS" and not negative:
                dots = part
            else:
                term = Neg(self.term(part)) if negative else self.term(part)
                terms = elided("sum", terms, term, dots) if dots else self.added(terms, term)
                self.closed |= {id(terms[-1]): terms[-1]} if dots else {}
                negative, dots = False, None
        if dots:
            raise dots.refusal("a sum that trails off is beyond the notation")
        return terms[0] if len(terms) == 1 else Add(tuple(terms))

    def added(self, terms: list[Term], term: Term) -> list[Term]:
        r"""In `\sum_i a_i + b_i` the second term may be meant to stand under the sum."""
        for start in range(len(terms) - 1, max(len(terms) - 3, -1), -1):
            rest = [*terms[start + 1 :], term]
            if whole := self.extended(terms[start], rest, direct=not rest[1:]):
                terms[start:] = [whole]
                return terms
        terms.append(term)
        return terms

    def extended(self, last: Term, rest: list[Term], direct: bool) -> Term | None:
        """`last` with the `rest` under the operator in which it ends, if that reaches so far."""
        if id(last) in self.closed:
            return None
        if isinstance(last, Bound) and last.operator not in ("int", "at", "draw"):
            held = last.variable in free_variables(rest[-1]) - {*self.bound}
            if held and self.usual("reach of a bound") == direct:
                return replace(last, body=reduce(add, rest, last.body))
        if isinstance(last, Neg | Mul):
            *before, end = children(last)
            inner = self.extended(end, rest, direct=False)
            return inner and (Mul((*before, inner)) if before else Neg(inner))
        if not (
            isinstance(last, Big | Limit | Derivative) and self.reaches(last, rest[-1], direct)
        ):
            return None
        inner = self.extended(last.body, rest, direct) if isinstance(last.body, Big) else None
        return replace(last, body=inner or reduce(add, rest, last.body))

    def reaches(self, operator: Big | Limit | Derivative, term: Term, direct: bool) -> bool:
        """A sum or limit usually takes in a term with its letter, if that follows it `direct`ly."""
        if isinstance(operator, Derivative):
            varies = operator.variable.name in free_names(term) and not isinstance(term, Derivative)
            return varies and not self.usual("reach of a derivative")
        if isinstance(operator, Limit):
            kind, held = "limit", operator.variable in free_variables(term)
        else:
            kind, held = operator.operator, operator.index in free_indices(term) - {*self.bound}
        usual = direct and kind in ("sum", "limit") and term != Neg(operator.body)
        return held and self.usual(f"reach of a {kind}") == usual

    def product(self, row: Row, stop: Callable[[Row], bool] = lambda row: False) -> Term:
        factors = [self.signed(row)]
        while row and not stop(row):
            operator = row.pop() if row[-1].kind in ("TIMES", "DIVIDE") else None
            if operator and operator.kind == "DIVIDE":
                factors = [self.quotient(factors, row)]
            elif row[-1].kind == "DOTS":
                dots = row.pop()
                row[-1:] = [node for node in row[-1:] if node.kind != "TIMES"]
                factors = elided("prod", factors, self.signed(row or [dots]), dots)
            elif operator and _is_vector(factors[-1]) and _is_vector_ahead(row):
                factors[-1] = Call("inner", (factors[-1], self.signed(row)))
            elif operator is None and isinstance(factors[-1], Number):
                factors[-1:] = self.after_number(factors[-1], row)
            else:
                factors.append(self.signed(row))
        return multiplied(factors)

    def after_number(self, first: Number, row: Row) -> list[Term]:
        node = row[-1]
        bare = self.last_kind == "NUMBER"
        if bare and node.kind == "NUMBER":
            raise node.refusal("two numbers stand side by side; put a sign between them")
        second = self.signed(row)
        mixed = bare and node.kind == "fraction" and not free_variables(second)
        return [first + second] if mixed and not self.usual("mixed number") else [first, second]

    def quotient(self, factors: list[Term], row: Row) -> Term:
        """`1/2 x` is half of x, but `x/2a` is x over 2a."""
        below = [self.signed(row)]
        if row and row[-1].kind not in OPERATORS and split(row[-1])[0].kind != "BIG":
            numeric = isinstance(factors[-1], Number) and isinstance(below[0], Number)
            closed = numeric or self.last_kind == "brackets"
            if self.usual("reach of a slash") != closed:
                below.append(self.product(row, lambda rest: rest[-1].kind in OPERATORS))
        return Div(multiplied(factors), multiplied(below))

    def signed(self, row: Row) -> Term:
        negative = False
        while row[-1].kind == "SIGN":
            negative ^= row.pop().text == "-"
        self.depth += 1
        limit_nesting(self.depth - 1, row[-1].start)
        term = self.factor(row)
        self.depth -= 1
        return Neg(term) if negative else term

    def factor(self, row: Row) -> Term:
        node = row.pop()
        base, scripts = split(node)
        name = plain_name(base)
        term: Term
        if base.kind == "MOMENT" or (name == "E" and self.is_mean(row)):
            term = self.moment(base, scripts, row)
        elif (name or base.text) in _INDICATORS and (found := self.indicator(scripts, row)):
            term = found
        elif base.text in ("0", "1") and scripts[:1] and scripts[0].kind == "subscript":
            term = self.named(f"bold({base.text})", base, scripts, row)
        elif name and named(name).letter == "nabla":
            term = self.gradient(base, scripts, row)
        elif base.kind == "brackets" and (found := self.marked(base, scripts)):
            term = found
        elif name in _DIFFERENTIALS and (slash := slash_of_derivative(name, scripts, row)):
            above, variable = row[slash + 1 :], row[slash - 2]
            del row[slash - 2 :]
            term = self.derivative(self.differentiated(node, above or row), node, [variable])
        elif name == "Delta" and self.is_increment(scripts, row):
            changed, order = self.signed(row), "".join(each.spelling() for each in scripts)
            indices = map(Symbol, sorted(free_indices(changed)))
            term = Opaque(f"Delta{order} {text(changed)}", (changed, *indices))
        elif name:
            term = self.named(name, base, scripts, row)
        elif base.kind == "FUNCTION":
            term = self.function(base, scripts, row)
        elif base.kind == "BIG":
            term = self.big(base, scripts, row)
        else:
            term = self.raised(self.primary(base, row), scripts)
        self.last_kind = node.kind
        return term

    def is_mean(self, row: Row) -> bool:
        return bool(brackets_ahead(row)) and "E" not in self.names.matrices

    def indicator(self, scripts: tuple[Node, ...], row: Row) -> Term | None:
        """`1{X > 0}`, `I(X > 0)`, `1_{X > 0}` or `1_A`."""
        if not scripts and (brackets := brackets_ahead(row)) and layouts.is_event(brackets):
            return self.raised(layouts.event([brackets], self.term), split(row.pop())[1])
        if not scripts or scripts[0].kind != "subscript" or brackets_ahead(row):
            return None
        below = scripts[0].parts[1].unbraced()
        below = below.parts[1] if below.kind == "brackets" else below
        if layouts.is_event(below) or split(below)[0].text in set("ABCDEFGH"):
            return self.raised(layouts.event(layouts.items(below), self.term), scripts[1:])
        return None

    def gradient(self, sign: Node, scripts: tuple[Node, ...], row: Row) -> Term:
        r"""`\nabla f(x)` is a function of its own, and `\nabla_w` a derivative of what follows."""
        below = [script.parts[1] for script in scripts if script.kind == "subscript"]
        order = {"": 1, "^2": 2}.get("".join(s.spelling() for s in scripts if s.kind == "power"), 0)
        name, own = (plain_name(split(row[-1])[0]), split(row[-1])[1]) if row else (None, ())
        call = brackets_ahead(row[:-1]) if name else None
        call = call if call and name and (not below or self.names.calls(name, call)) else None
        letter = plain_name(split(below[0])[0]) if below else None
        variable = self.term(below[0]) if letter else None
        inside = (
            {plain_name(split(each)[0]) for each in layouts.items(call.parts[1])} if call else set()
        )
        shifted = (
            call
            and letter in inside
            and variable not in set(walk(self.call(Symbol("f"), call.parts[1])))
        )
        if order and name and (not below or shifted):
            row.pop()
            stem = "nabla(" * order + name + ")" * order + f"_{letter}" * bool(letter)
            return self.named(stem, sign, own, row, called=bool(call))
        if not order or not isinstance(variable, Symbol):
            raise sign.refusal("write the variable of this gradient as a subscript")
        body = self.signed(row) if call else self.differentiated(sign, row)
        return reduce(Derivative, [variable] * order, body)

    def marked(self, node: Node, scripts: tuple[Node, ...]) -> Term | None:
        """Brackets with a subscript: a norm, a mean under a law, an entry, or values at ends."""
        opening, inner = node.parts[0].text, node.parts[1]
        below = next((script for script in scripts if script.kind == "subscript"), None)
        rest = tuple(script for script in scripts if script is not below)
        if opening == "⟨" and inner.kind != "list":
            return self.raised(self.under(below, Moment("E", (self.term(inner),))), rest)
        if opening == "‖":
            starred = tuple(script for script in rest if script.text == "*")
            unsaid = "*" if starred else "any" if "norm" in self.names.unknowns else "2"
            label = below.parts[1].spelling() if below else unsaid
            norm = self.bracketed(node)
            other = Apply(Symbol(f"norm_{label}"), children(norm))
            return self.raised(norm if label == "2" else other, rest[len(starred) :])
        if below is None or opening not in "([":
            return None
        places = [leaf for leaf in below.leaves() if leaf.kind in ("NAME", "NUMBER")]
        plain = all(
            leaf.kind in ("NAME", "NUMBER", "COMMA", "BEGIN", "END", "SUBSCRIPT")
            for leaf in below.leaves()
        )
        if not rest and plain and len(places) <= 2 and {p.text for p in places} <= set("ijkl123"):
            return Call("entry", (self.term(inner), *[*map(self.term, places), ONE][:2]))
        name, points = regions.evaluated(scripts, self.term)
        body = self.term(inner)
        letters = free_variables(body)
        usual = letters & self.names.differentials or letters - free_variables(Tuple(points))
        if name is None and len(usual) != 1:
            raise below.refusal("name the variable that these ends are for, as in _{x=0}^{1}")
        return Bound("at", name or min(usual), body, Tuple(points))

    def is_increment(self, scripts: tuple[Node, ...], row: Row) -> bool:
        r"""`\Delta x` is one quantity, unless Delta also stands alone."""
        alone = "Delta" in self.names.variables or any(s.kind != "power" for s in scripts)
        return bool(row and plain_name(split(row[-1])[0])) and not alone

    def primary(self, node: Node, row: Row) -> Term:
        match node.kind:
            case "brackets":
                return self.bracketed(node)
            case "fraction":
                return self.fraction(node, row)
            case "root":
                degree, radicand = map(self.term, node.parts[1:])
                square = degree == as_term(2)
                return Call("sqrt", (radicand,)) if square else Pow(radicand, Div(ONE, degree))
            case "accent":
                if {leaf.text for leaf in node.leaves()} & (INDEX_LETTERS | self.names.indices):
                    raise node.refusal("an accent over an indexed formula is beyond the notation")
                return Symbol(f"{node.parts[0].text}({node.parts[1].spelling()})")
            case "opaque":
                return Opaque(node.parts[0].text, tuple(Symbol(p.text) for p in node.parts[1:-1]))
            case "DOTS" | "side":
                raise node.refusal(f"unexpected {node.spelling()!r}")
        return self.term(node)

    def bracketed(self, node: Node) -> Term:
        opening, inner = node.parts[0].text, node.parts[1]
        if opening == "{" and inner.kind in ("list", "relation"):
            raise node.refusal("a set is beyond the notation")
        if opening + node.parts[2].text in ("(]", "[)"):
            raise node.refusal("an interval stands where a number is needed")
        if opening == "cases":
            return layouts.cases(inner, self.term)
        is_matrix = opening in ("matrix", "det")
        term = layouts.matrix(inner, self.term) if is_matrix else self.term(inner)
        if opening == "⟨":
            return Call("inner", children(term))
        self.closed[id(term)] = term
        return Call(_ENCLOSING[opening], (term,)) if opening in _ENCLOSING else term

    def raised(self, base: Term, scripts: tuple[Node, ...]) -> Term:
        """Apply powers and `!`. A tower is read from the top."""
        if not scripts:
            return base
        script, rest = scripts[0], scripts[1:]
        limit_nesting(len(scripts), script.start)
        if script.kind == "BANG" and not (rest and rest[0].kind == "BANG"):
            return self.raised(Call("factorial", (base,)), rest)
        if self.is_transposed(base, script):
            # A tuple is a column, with or without the mark.
            turned = base if isinstance(base, Tuple) else Call("transpose", (base,))
            return self.raised(turned**-ONE if "-" in script.spelling() else turned, rest)
        if script.kind != "power":
            raise script.refusal(f"{script.spelling()!r} after a bracket is beyond the notation")
        exponent = self.raised(self.term(script.parts[-1]), rest)
        return Pow(base, Neg(exponent) if script.parts[1].text == "-" else exponent)

    def is_transposed(self, base: Term, script: Node) -> bool:
        """A T that is also a number transposes only what is bold or declared a matrix."""
        mark = script.spelling().replace("-", "", 1)
        if mark != "^T" or isinstance(base, Number | Constant):
            return mark == "^⊤" or (mark == "'" and self.names.primes_transpose)
        if "T" not in self.names.indices | self.names.variables:
            return True
        wide = any(n in self.names.matrices or named(n).font == "bold" for n in free_names(base))
        return self.usual("power or transpose") == wide

    def stacked(self, kind: str, top: Node, bottom: Node) -> Term:
        if kind == "choose" and bottom.unbraced().kind == "list":
            return Apply(Symbol("multinomial"), (self.term(top), layouts.unread(bottom)))
        parts = (self.term(top), self.term(bottom))
        return Div(*parts) if kind == "over" else Call("binomial", parts)

    def fraction(self, node: Node, row: Row) -> Term:
        kind, top, bottom = node.parts
        above, below = factors_in(top), factors_in(bottom)
        marks = list(map(_is_differential, (above[0], *below)))
        alternating = len(below) % 2 == 0 and all(marks[1::2]) and not any(marks[2::2])
        if kind.text != "over" or not (marks[0] and alternating):
            return self.stacked(kind.text, top, bottom)
        body = self.product(above[:0:-1]) if above[1:] else self.differentiated(node, row)
        return self.derivative(body, above[0], below[1::2])

    def differentiated(self, operator: Node, row: Row) -> Term:
        """The rest of the product, but usually only brackets in `d/dx [f] g` or `d/dx (f) * g`."""
        brackets = brackets_ahead(row)
        if brackets and row[1:] and row[-1].kind == "brackets" and row[-2].kind != "DIVIDE":
            times = row[-2].kind == "TIMES"
            apart = (times or brackets.parts[0].text == "[") and not brackets_ahead(
                row[: -1 - times]
            )
            again = any(leaf.text in _DIFFERENTIALS for node in row[:-1] for leaf in node.leaves())
            if self.usual("brackets of a derivative") == (apart or again):
                return self.signed(row)
        return self.operand(operator, row, self.ends_derivative)

    def ends_derivative(self, row: Row) -> bool:
        """Another derivative usually stands outside the first, if a sign parts them."""
        parted = row[-1].kind in OPERATORS
        following = row[-2] if parted else row[-1]
        leaves = [leaf.text for leaf in following.leaves() if leaf.kind == "NAME"]
        if following.kind != "fraction" or sum(map(leaves.count, _DIFFERENTIALS)) < 2:
            return False
        return self.usual("brackets of a derivative") == parted

    def derivative(self, body: Term, sign: Node, variables: list[Node]) -> Term:
        """The order on the upper `sign` tells a second derivative from one in a square."""
        stated = "".join(script.spelling() for script in split(sign)[1]) or "^1"
        in_powers, total = stated == f"^{len(variables)}", 0
        for node in variables:
            if any(isinstance(part, Opaque) for part in walk(body)):
                raise node.refusal("a derivative of something unread is beyond the notation")
            below = self.term(node)
            if isinstance(below, Call) and below.name == "transpose" and variables[1:]:
                (below,) = below.arguments  # As in a Hessian.
            variable, order = children(below) if isinstance(below, Pow) else (below, ONE)
            if not isinstance(variable, Symbol) or order not in map(as_term, range(1, 5)):
                raise node.refusal("this derivative is beyond the notation")
            if f"_{variable.name}" in self.names.measures | self.names.spreads:
                raise node.refusal("a derivative of a distribution is beyond the notation")
            power = int(cast(Number, order).value)
            for _ in range(1 if in_powers else power):
                body, total = Derivative(body, variable), total + 1
            if in_powers and power > 1:  # By the chain rule.
                body /= order * (variable ** (power - 1) if power > 2 else variable)
        if stated != f"^{total}":
            raise sign.refusal("the orders above and below this derivative do not agree")
        return body

    def operand(self, operator: Node, row: Row, stop: Callable[[Row], bool] | None = None) -> Term:
        """The rest of the product, as the operand of a sum, a limit or a derivative."""
        if row[1:] and (row[-1].kind, row[-2].kind) == ("TIMES", "SIGN"):
            row.pop()
        elif not row or row[-1].kind in OPERATORS:
            raise operator.refusal(f"nothing follows {operator.spelling()!r}")
        return self.product(row, stop) if stop else self.product(row)

    def named(
        self, name: str, base: Node, scripts: tuple[Node, ...], row: Row, called: bool = False
    ) -> Term:
        if name in ("partial", "⊤", "•", "otherwise"):
            what = "this derivative" if name == "partial" else f"{name} here"
            raise base.refusal(f"{what} is beyond the notation")
        argument = brackets_ahead(row)
        called = called or bool(argument and self.names.calls(name, argument))
        transposes = self.names.primes_transpose and not called
        head, powers = symbol(name, scripts, self.names, self.term, transposes)
        constant = self.constant(head)
        called &= not any(self.is_transposed(head, script) for script in powers)
        if name == "pi" and name in self.names.functions and argument:
            constant = None  # A prior or a policy.
        if constant is not None or argument is None or not called:
            return self.raised(constant or head, powers)
        if self.names.may_multiply(name, argument) and not self.usual("call or product"):
            return self.raised(head, powers)
        if [script.spelling() for script in powers] == ["^-1"]:
            head, powers = replace(head, name=f"{head.name}_{INVERSE}"), ()
        after = split(row.pop())[1]
        return self.raised(self.raised(self.call(head, argument.parts[1]), powers), after)

    def constant(self, head: Symbol) -> Term | None:
        if head.indices or head.name in self.bound or head.name in self.names.unknowns:
            return None
        constants = {"oo": INFINITY, "e": Constant("e"), "pi": Constant("pi")}
        return constants.get(head.name)

    def call(self, head: Symbol, inner: Node) -> Term:
        """A call. Bars and signs among its arguments, as in `P(Y = 1)`, go into its name."""
        if any(part.kind == "DOTS" for part in layouts.items(inner)):
            return Apply(head, (layouts.unread(inner),))
        if layouts.is_event(inner) and any(
            n.text in ("and", "or", "{") for n in inner.leaves() if n.kind in ("COMMA", "OPEN")
        ):
            sides = layouts.parted(layouts.items(inner), "|")
            events = tuple(layouts.event(side, self.term) for side in sides)
            return Apply(replace(head, name=head.name + "_|" * len(events[1:])), events)
        pieces = [
            piece
            for part in (inner.parts if inner.kind == "list" else (inner,))
            for piece in (part.parts if part.kind == "relation" else (part,))
        ]
        arguments = tuple(map(self.term, pieces[::2]))
        signs = "".join(piece.text for piece in pieces[1::2])
        if head == Symbol("Gamma") and len(arguments) == 1:
            return Call("gamma", arguments)
        if signs.strip(","):
            head = replace(head, name=f"{head.name}_{signs}")
        return Apply(head, arguments)

    def function(self, base: Node, scripts: tuple[Node, ...], row: Row) -> Term:
        below = [script for script in scripts if script.kind == "subscript"]
        powers = tuple(script for script in scripts if script.kind != "subscript")
        if any(script.spelling() == "^-1" for script in powers):
            inverse = {f"arc{base.text}", f"ar{base.text}"} & FUNCTIONS.keys()
            if not inverse or powers[1:]:
                raise powers[0].refusal("this inverse function is beyond the notation")
            base, powers = base._replace(text=inverse.pop()), ()
        if below and (base.text != "log" or len(below) > 1):
            raise below[0].refusal(f"{base.text} takes no subscript")

        def applied(arguments: tuple[Term, ...]) -> Term:
            call = Call(base.text, arguments)
            return call / Call("log", (self.term(below[0].parts[1]),)) if below else call

        return self.raised(self.applied(base, row, applied), powers)

    def moment(self, base: Node, scripts: tuple[Node, ...], row: Row) -> Term:
        powers = tuple(script for script in scripts if script.kind != "subscript")
        if any(leaf.kind == "NAME" for script in powers for leaf in script.leaves()):
            raise powers[0].refusal("write the distribution of an expectation as a subscript")
        law = next((script for script in scripts if script.kind == "subscript"), None)

        def build(parts: tuple[Term, ...]) -> Term:
            given = len(parts) > _ARITY.get(base.text, 1)
            return self.under(law, Moment(base.text + "|" * given, parts))

        return self.raised(self.applied(base, row, build), powers)

    def under(self, script: Node | None, moment: Moment) -> Term:
        """A moment with its subscript, unless that is the one law of the text and says no more."""
        if script is None:
            return moment
        law = script.parts[1].unbraced()
        varies = {leaf.text for leaf in law.leaves()} & {*"ijkmnt", *self.bound}
        if not (varies or self.names.has_several_laws or _binds(law, moment)):
            return moment
        if moment.given:
            return Opaque(f"{text(moment)} under {law.spelling()}", (moment, layouts.unread(law)))
        found: Term = Moment(f"{moment.name}_", (*moment.arguments, layouts.unread(law)))
        drawn = (
            part.parts[0]
            for part in layouts.items(law)
            if part.kind == "relation" and part.parts[1].text == "sim"
        )
        for name in sorted(free_variables(Tuple(tuple(map(self.term, drawn))))):
            found = Bound("draw", name, found)
        return found

    def applied(self, head: Node, row: Row, build: Callable[[tuple[Term, ...]], Term]) -> Term:
        r"""A known function of what follows it: brackets, or the factors in `\log 2\pi`."""
        brackets = brackets_ahead(row)
        if brackets is None or brackets.parts[0].text not in "([{":
            ends: Callable[[Row], bool]
            ends = self.ends_argument if head.kind == "FUNCTION" else _ends_moment
            if row[2:] and row[-1].text == "1" and row[-2].kind == "DIVIDE":  # As in `\log 1/p`.
                ends = lambda rest: rest[-1].kind != "DIVIDE" and self.ends_argument(rest)  # noqa: E731
            if row[1:] and row[-1].kind == "fraction" and split(row[-2])[0].kind == "BIG":
                averages = row[-1].parts[1].spelling() == "1"  # As in `\log \frac1n \sum`.
                ends = _ends_moment if averages and self.usual("reach of a function") else ends
            arguments: tuple[Term, ...] = (self.operand(head, row, ends),)
            after: tuple[Node, ...] = ()
            given: tuple[Term, ...] = ()
        else:
            inner, after = brackets.parts[1], split(row.pop())[1]
            own, *conditions = layouts.parted(layouts.items(inner), "|")
            if conditions[head.kind != "FUNCTION" :] or any(p.text != "," for p in own[1::2]):
                raise inner.refusal(f"these arguments of {head.text} are beyond the notation")
            arguments = tuple(map(self.term, own[::2]))
            given = tuple(term for each in conditions for term in self.conditions(each))
            if after and self.raises_argument(head, brackets):
                arguments, after = (self.raised(arguments[0], after), *arguments[1:]), ()
            may_go_on = head.text == "E" and inner.kind == "sum" and not after
            round_ = brackets.parts[0].text == "("
            while may_go_on and _goes_on(inner, row) and self.usual("reach of E") == round_:
                arguments = (arguments[0] * self.signed(row),)
        if len(arguments) != _ARITY.get(head.text, 1):
            raise head.refusal(f"{head.text} takes {_ARITY.get(head.text, 1)} argument(s)")
        return self.raised(build(arguments + given), after)

    def conditions(self, parts: list[Node]) -> list[Term]:
        """What a mean is given: events, and random variables."""
        if any(part.kind == "DOTS" for part in parts):
            return [layouts.unread(*parts)]
        each = layouts.parted(parts, ",")
        is_event = [bool(one[1:]) or layouts.is_event(one[0]) for one in each]
        return [
            layouts.event(x, self.term) if e else self.term(x[0])
            for x, e in zip(each, is_event, strict=True)
        ]

    def raises_argument(self, head: Node, brackets: Node) -> bool:
        """`E[X + Y]^2` squares the mean, but `E(Y - f)^2` is usually the mean of a square."""
        opening, inner = brackets.parts[:2]
        if head.text not in ("E", "log") or inner.kind not in ("sum", "product", "fraction"):
            return False
        plain = inner.kind == "product" and all(plain_name(split(p)[0]) for p in inner.parts)
        inside = head.text == "E" and not plain and opening.text == "("
        return self.usual("power after brackets") == inside

    def ends_argument(self, row: Row) -> bool:
        kind = split(row[-1])[0].kind
        if kind == "DIVIDE":
            return self.usual("reach of a function")
        if kind == "TIMES" or kind in _PREFIXES:
            return True
        return self.usual("reach of a function") == (kind in ("brackets", "fraction"))

    def big(self, base: Node, scripts: tuple[Node, ...], row: Row) -> Term:
        limits = {script.kind: script.parts[-1].unbraced() for script in scripts if script.parts}
        if len(limits) < len(scripts) or any(len(script.parts) > 2 for script in scripts):
            raise base.refusal(f"the bounds of this {base.text} cannot be read")
        below, above = limits.get("subscript"), limits.get("power")
        if base.text == "int":
            return self.integral(base, below, above, row)
        plain = base.text in ("min", "max") and above is None
        if base.text in _BOUNDS or (plain and self.is_continuum(below, row)):
            return self.extreme(base, below, above, row)
        if base.text == "lim":
            variable, point, side = approach(below or base, self.term)
            body = self.binding(variable, lambda: self.operand(base, row))
            if any(isinstance(part, Opaque) for part in walk(body)):
                raise base.refusal("a limit of something unread is beyond the notation")
            return Limit(body, variable, point, side)
        brackets = brackets_ahead(row)
        if base.text in ("min", "max") and not scripts and brackets:
            inner = self.term(brackets.parts[1])
            if isinstance(inner, Tuple):
                return self.raised(Call(base.text, inner.items), split(row.pop())[1])
        if below is None and above is not None:
            raise above.refusal("a range needs both of its bounds, or neither")
        below, conditions = with_conditions(below) if below and base.text == "sum" else (below, [])
        found = ranges(below, above, self.bound, self.term) if below else []
        return self.over(base, found, row, conditions)

    def is_continuum(self, below: Node | None, row: Row) -> bool:
        """Whether the letter under a minimum or maximum is neither a subscript nor counts."""
        try:
            found = ranges(below, None, self.bound, self.term) if below else []
        except NotationError:
            return True
        scripts = (node for each in row for node in _subscripts(each))
        indices = {leaf.text for script in scripts for leaf in script.leaves()}
        return len(found) == 1 and not found[0].counts and found[0].index not in indices

    def extreme(self, base: Node, below: Node | None, above: Node | None, row: Row) -> Term:
        if below is None or above is not None:
            raise base.refusal(f"write the variable of this {base.text} as a subscript")
        variable, region = regions.running(below, self.term)
        body = self.binding(variable, lambda: self.operand(base, row))
        return Bound(cast(Any, base.text), variable, body, region)

    def binding(self, variable: str, lower: Callable[[], Term]) -> Term:
        self.bound = [*self.bound, variable]
        try:
            return lower()
        finally:
            self.bound = self.bound[:-1]

    def integral(self, base: Node, below: Node | None, above: Node | None, row: Row) -> Term:
        """In `dg(t)`, the differential is the derivative of g times dt."""
        brackets = row.pop()
        assert brackets.parts[0].text == INTEGRAND
        integrand, _, differential, *more = brackets.parts[1].parts
        if more or (above and not below):
            raise base.refusal("this integral is beyond the notation")
        over: Term | None = below and (None if above else regions.region(below, self.term))
        if below and above:
            ends = (end.parts[2] if end.kind == "relation" else end for end in (below, above))
            over = Tuple(tuple(map(self.term, ends)))
        elif isinstance(over, Space) and over.kind == "interval":
            over = Tuple(over.dimensions)
        if differential.kind != "brackets":
            variable = regions.variable_of(differential, self.term)
            return Bound(
                "int", variable, self.binding(variable, lambda: self.term(integrand)), over
            )
        body, path = self.term(integrand), self.term(differential)
        letters = free_variables(body) & free_variables(path)
        letters = letters - free_variables(over or ONE) or letters
        if len(letters) != 1:
            raise differential.refusal("cannot tell the variable of this integral")
        return Bound("int", min(letters), body * Derivative(path, Symbol(min(letters))), over)

    def over(self, base: Node, found: list[Range], row: Row, conditions: list[Node]) -> Term:
        indices = [each.index for each in found]
        outer_names, outer_bound = self.names, self.bound
        self.names = replace(self.names, indices=self.names.indices | set(indices))
        self.bound = outer_bound + indices
        body = self.operand(base, row, lambda rest: self.ends_body(base, indices, rest))
        body = layouts.event(conditions, self.term, symbols=False) * body if conditions else body
        self.names, self.bound = outer_names, outer_bound
        loose = sorted(free_indices(body) - {*indices, *self.bound})
        if not found:
            found = [Range(only_index(base, loose))]
        for skipped in found[0].excluding:
            double = isinstance(skipped, Symbol) and skipped.name in loose
            if double and self.usual("double sum") == (found[0].lower is None):
                assert isinstance(skipped, Symbol)
                found = [replace(found[0], index=skipped.name, excluding=()), *found]
        unsure = {each.index for each in found if not each.counts} - free_indices(body)
        if base.text in ("min", "max") and unsure:
            cause = f"a {base.text}imum over what may be a continuum is beyond the notation"
            raise base.refusal(cause)
        operator = cast(Literal["sum", "prod", "min", "max"], base.text)
        for each in reversed(found):
            body = Big(
                operator, each.index, body, each.lower, each.upper, each.over, each.excluding
            )
        return body

    def ends_body(self, base: Node, indices: list[str], row: Row) -> bool:
        r"""A body ends before another operator on its index, and `\prod` may end with its index."""
        following, scripts = split(row[-2] if row[-1].kind in OPERATORS else row[-1])
        if following.kind == "BIG":
            letters = [leaf.text for s in scripts for leaf in s.leaves() if leaf.kind == "NAME"]
            skips = any(leaf.text == "!=" for script in scripts for leaf in script.leaves())
            if letters[:1] == indices[:1] or base.text != "prod":
                return letters[:1] == indices[:1] and not skips
            return not any(leaf.text in indices for node in row for leaf in node.leaves())
        if base.text == "sum" or any(leaf.text in indices for n in row for leaf in n.leaves()):
            return False
        return not self.usual("reach of a product")


def _is_differential(node: Node) -> bool:
    base, scripts = split(node)
    return base.text in _DIFFERENTIALS and all(script.kind == "power" for script in scripts)


def _subscripts(node: Node) -> Iterator[Node]:
    """The subscripts of names."""
    base, scripts = split(node)
    yield from (each for each in scripts if each.kind == "subscript" and plain_name(base))
    yield from (each for part in node.parts for each in _subscripts(part))


def _is_vector(term: Term) -> bool:
    name = named(term.name) if isinstance(term, Symbol) else None
    return bool(name and name.font == "bold" and name.letter.islower())


def _is_vector_ahead(row: Row) -> bool:
    base, scripts = split(row[-1])
    plain = all(script.kind == "subscript" for script in scripts)
    return plain and _is_vector(Symbol(plain_name(base) or ""))


def _ends_moment(row: Row) -> bool:
    """With no brackets, a mean takes its whole product, up to the next one."""
    return split(row[-2] if row[-1].kind in OPERATORS else row[-1])[0].kind == "MOMENT"


def _goes_on(first: Node, row: Row) -> bool:
    """Whether the next factor may be under a mean too, as the last X of `E(X - m) X` is."""
    if not row or row[-1].kind in OPERATORS or _ends_moment(row) or row[-1].text == "E":
        return False
    letters = {leaf.text for leaf in first.leaves() if leaf.kind == "NAME"} | set("XYZ")
    return bool(brackets_ahead(row)) or any(leaf.text in letters for leaf in row[-1].leaves())


def _binds(law: Node, moment: Moment) -> bool:
    """Whether the subscript of a mean makes it average over only some letters, as `x ~ p` does."""
    letters = {leaf.text for leaf in law.leaves() if leaf.kind == "NAME"}
    inside = free_names(moment)
    if any(leaf.kind in ("RELATION", "GIVEN") for leaf in law.leaves()):
        return True
    own = {letter for letter in letters & inside if len(letter) == 1}
    others = {name for name in inside - letters if len(name) == 1 and name.isupper()}
    return any(map(str.islower, own)) or bool(own and others)


def lowered(node: Node, lowering: Lowering) -> Term:
    """The term of a tree, within the limit on nesting."""
    term = lowering.term(node)
    pending = [(term, 0)]
    while pending:
        part, depth = pending.pop()
        limit_nesting(depth, node.start, steps_per_level=3)
        pending += ((child, depth + 1) for child in children(part))
    return term

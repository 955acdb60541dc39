"""A syntax tree as a term. The names in scope decide call or product, and index or label."""

from collections.abc import Callable
from dataclasses import replace
from functools import reduce
from operator import add

from symagg.kernel.names import named
from symagg.notation import binders, calls, derivatives, enclosures, events, functions, lists
from symagg.notation.ellipses import elided
from symagg.notation.interpreter import Interpreter
from symagg.notation.names import INDEX_LETTERS, plain_name, split
from symagg.notation.refusal import limit_nesting
from symagg.notation.rows import (
    OPERATORS,
    Row,
    brackets_ahead,
    multiplied,
    slash_of_derivative,
)
from symagg.notation.symbols import number
from symagg.notation.syntax import Node
from symagg.terms import (
    ONE,
    Add,
    Big,
    Bound,
    Call,
    Derivative,
    Div,
    Limit,
    Mul,
    Neg,
    Number,
    Opaque,
    Pow,
    Symbol,
    Term,
    Tuple,
    as_term,
    children,
    free_indices,
    free_names,
    free_variables,
)
from symagg.terms.printing import text

_INDICATORS = ("bold(1)", "bb(1)", "bb(I)", "bold(I)", "I", "1", "Ind")


class Lowering(Interpreter):
    """Reads sums and products, and hands each factor to the module for its construct."""

    def term(self, node: Node) -> Term:
        node = node.unbraced()
        match node.kind:
            case "NUMBER":
                return number(node)
            case "sum":
                return self.sum(node)
            case "list" if all(comma.text == "," for comma in node.parts[1::2]):
                return Tuple(tuple(map(self.term, node.parts[::2])))
            case "list" if all(each.text in events.CONNECTIVES for each in node.parts[1::2]):
                return events.event(node.parts, self.term)
            case "list" | "relation" | "sided":
                raise node.parts[1].refusal(f"unexpected {node.parts[1].spelling()!r}")
            case "infix" if node.parts[1].text in ("min", "max"):
                return Call(node.parts[1].text, tuple(map(self.compared, node.parts[::2])))
            case "infix":
                return derivatives.stacked(self, node.parts[1].text, node.parts[0], node.parts[2])
        return self.product(list(reversed(node.parts)) if node.kind == "product" else [node])

    def compared(self, node: Node) -> Term:
        """One side of a wedge or a vee. Texts differ on whether it binds tighter than a sum."""
        heads = (split(part)[0].kind for part in node.parts if node.kind == "product")
        if node.kind == "sum" or {"BIG", "FUNCTION", "MOMENT"}.intersection(heads):
            raise node.refusal("put brackets around each side of this minimum or maximum")
        return self.term(node)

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
        terms = elided("sum", terms, None, dots) if dots else terms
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
                if operator.text == "×":
                    raise operator.refusal("a cross product is beyond the notation")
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
            term = functions.moment(self, base, scripts, row)
        elif (name or base.text) in _INDICATORS and (found := self.indicator(name, scripts, row)):
            term = found
        elif base.text in ("0", "1") and scripts[:1] and scripts[0].kind == "subscript":
            term = calls.name_or_call(self, f"bold({base.text})", base, scripts, row)
        elif name and (named(name).letter == "nabla" or derivatives.is_partial(name, scripts)):
            term = derivatives.gradient(self, base, scripts, row)
        elif base.kind == "brackets" and (found := enclosures.marked(self, base, scripts)):
            term = found
        elif name in derivatives.DIFFERENTIALS and (
            slash := slash_of_derivative(name, scripts, row)
        ):
            above, variable = row[slash + 1 :], row[slash - 2]
            del row[slash - 2 :]
            term = derivatives.derivative(
                self, derivatives.differentiated(self, node, above or row), node, [variable]
            )
        elif name == "Delta" and self.is_increment(scripts, row):
            changed, order = self.signed(row), "".join(each.spelling() for each in scripts)
            indices = map(Symbol, sorted(free_indices(changed)))
            term = Opaque(f"Delta{order} {text(changed)}", (changed, *indices))
        elif name:
            term = calls.name_or_call(self, name, base, scripts, row)
        elif base.kind == "FUNCTION":
            term = functions.function(self, base, scripts, row)
        elif base.kind == "BIG":
            term = binders.big(self, base, scripts, row)
        else:
            term = self.raised(self.primary(base, row), scripts)
        self.last_kind = node.kind
        return term

    def is_mean(self, row: Row) -> bool:
        return bool(brackets_ahead(row)) and "E" not in self.names.matrices

    def indicator(self, name: str | None, scripts: tuple[Node, ...], row: Row) -> Term | None:
        """`1{X > 0}`, `I(X > 0)`, `1_{X > 0}` or `1_A`."""
        if not scripts and (brackets := brackets_ahead(row)):
            opening, inner = brackets.parts[:2]
            marked = opening.text == "{" or name == "bb(1)"
            if events.is_event(brackets) or (marked and events.names_event(inner)):
                return self.raised(events.event(lists.items(inner), self.term), split(row.pop())[1])
        if not scripts or scripts[0].kind != "subscript":
            return None
        below, brackets = scripts[0].parts[1].unbraced(), brackets_ahead(row)
        if events.is_event(below) and not (brackets and not brackets.parts[1].parts):
            return self.raised(events.event(lists.items(below), self.term), scripts[1:])
        is_set = below.kind == "brackets" and below.parts[1].kind == "list"
        pointed = brackets and brackets.parts[0].text == "(" and brackets.parts[1].kind != "sum"
        if brackets and pointed and (is_set or events.names_event(below)) and not scripts[1:]:
            found = events.within(self.term(brackets.parts[1]), below, self.term)
            return self.raised(found, split(row.pop())[1])
        below = below.parts[1] if below.kind == "brackets" else below
        if events.names_event(below) and not brackets:
            return self.raised(events.event(lists.items(below), self.term), scripts[1:])
        return None

    def is_increment(self, scripts: tuple[Node, ...], row: Row) -> bool:
        r"""`\Delta x` is one quantity, unless Delta also stands alone."""
        alone = "Delta" in self.names.variables or any(s.kind != "power" for s in scripts)
        following = split(row[-1])[0] if row else None
        return bool(following and (plain_name(following) or following.text == "log")) and not alone

    def primary(self, node: Node, row: Row) -> Term:
        match node.kind:
            case "brackets":
                return enclosures.bracketed(self, node)
            case "fraction":
                return derivatives.fraction(self, node, row)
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


def _is_vector(term: Term) -> bool:
    name = named(term.name) if isinstance(term, Symbol) else None
    return bool(name and name.font == "bold" and name.letter.islower())


def _is_vector_ahead(row: Row) -> bool:
    base, scripts = split(row[-1])
    plain = all(script.kind == "subscript" for script in scripts)
    return plain and _is_vector(Symbol(plain_name(base) or ""))


def lowered(node: Node, lowering: Lowering) -> Term:
    """The term of a tree, within the limit on nesting."""
    term = lowering.term(node)
    pending = [(term, 0)]
    while pending:
        part, depth = pending.pop()
        limit_nesting(depth, node.start, steps_per_level=3)
        pending += ((child, depth + 1) for child in children(part))
    return term

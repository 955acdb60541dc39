"""Variables whose laws are named: their means as integrals, and what a finite model shows."""

from collections.abc import Collection, Sequence

from symagg.kernel.names import named
from symagg.statements.laws import Law, law_named
from symagg.statements.occurrences import head_of, labelled_by, over_the_family, parts_of, shape_of
from symagg.statements.unsaid import UNSAID, span_of
from symagg.terms import (
    ONE,
    Add,
    Apply,
    Big,
    Call,
    Div,
    Event,
    Moment,
    Mul,
    Neg,
    Pow,
    Quantified,
    Relation,
    Space,
    Symbol,
    Term,
    Tuple,
    as_term,
    children,
    free_indices,
    free_names,
    rebuild,
    walk,
)

_NOISE = ("epsilon", "varepsilon", "xi")
_ERRORS = ("e", "u", "y", "z", "nu")  # Seldom constants, if they stand in means alone.


class Variates:
    """The `laws` that hypotheses name. One with a random parameter is conditional, and left out."""

    def __init__(self, relations: Sequence[Relation], random: Collection[str]) -> None:
        stated = [r for r in relations[1:] if isinstance(r.right, Space) and r.right.kind == "law"]
        moments = [part for each in relations for part in parts_of(each, Moment)]
        operands = [_letters(operand) for each in moments for operand in each.operands]
        sure = set(random).union(*(_letters(each.left) for each in stated))
        sure.update(*(names for names in operands if len(names) == 1))
        parameters = set[str]().union(*(free_names(each.right) for each in stated))
        sure |= {n for n in parameters if "hat" in named(n).marks or named(n).letter in _NOISE[:2]}
        sure = _linked(relations[1:], sure | labelled_by(sure, relations), parameters)
        self.laws: dict[Term, Law] = {}
        self.conditional: set[str] = set()
        self._everywhere: set[Term] = set()
        for each in stated:
            assert isinstance(each.right, Space)
            law = law_named(each.right.name, each.right.dimensions)
            if not sure.isdisjoint(free_names(each.right)):
                self.conditional |= _letters(each.left)
            elif law:
                self.laws[each.left] = law
                self._everywhere.update([each.left] * _is_unrestricted(each, relations))
        self._random = _linked(relations[1:], sure | _random_by_custom(relations), parameters)

    def worked_out(self, term: Term) -> Term:
        """A moment of a formula in one variable and constants, as a number or an integral."""
        if not isinstance(term, Moment) or term.name not in ("E", "Var") or not self.laws:
            return term
        (body,) = term.arguments
        random = {each for each in parts_of(body, Symbol | Apply) if self._may_vary(each)}
        if len(random) != 1 or not random <= self._everywhere or parts_of(body, Moment | Big):
            return term
        law = self.laws[x := random.pop()]
        if any(name.istitle() for name in free_names(law.parameters[-1])) and "joint" in law.entry:
            return term  # It may be a vector.
        mean, variance = (law.formula(law.entry[name]) for name in ("mean", "variance"))
        if body == x:
            return mean if term.name == "E" else variance
        if term.name == "Var":
            square, first = (self.worked_out(Moment("E", (each,))) for each in (body**2, body))
            return square - first**2
        if body == x**2:
            return variance + mean**2
        return _chance(law, x, body) or law.mean_of(body, x)

    def _may_vary(self, term: Symbol | Apply) -> bool:
        return shape_of(term)[0] in self._random

    def doubt(self, relations: Sequence[Relation]) -> str:
        """A finite model has two moments of each law, but the laws may not allow its covariances.

        They allow all small ones, so an equation that fails at some fails at those too.
        """
        names = {name for x in self.laws for name in _letters(x)}
        plain = [r for r in relations if not (isinstance(r.right, Space) or _is_independence(r))]
        if any(_degree(each.left - each.right, names) for each in plain):
            return "it takes more of a named law than its first two moments"
        moments = (part for each in plain for part in parts_of(each, Moment))
        drawn = ({s for s in parts_of(m, Symbol) if s.name in self._random} for m in moments)
        mixed = any(len(own) > 1 and any(s.name in names for s in own) for own in drawn)
        bounded = relations[0].sign != "=" or any(free_names(each) & names for each in plain[1:])
        return "a named law may not allow every covariance" * (mixed and bounded)


def _letters(term: Term) -> frozenset[str]:
    return free_names(term) - free_indices(term)


def _outside_means(term: Term) -> Term:
    """A conditional mean is as random as what it is given."""
    if isinstance(term, Apply) and named(term.function.name).letter in ("p", "P"):
        return ONE  # A density.
    if not isinstance(term, Moment):
        return rebuild(term, _outside_means)
    given = term.given if term.name.endswith("|") else ()
    return Tuple(tuple(each for each in given if not isinstance(each, Event)))


def _is_unrestricted(stated: Relation, relations: Sequence[Relation]) -> bool:
    """Whether a law is that of each member of its family that the formulas can mean."""
    indices = free_indices(stated.left)
    if isinstance(stated, Quantified) and (stated.some or stated.restrictions):
        whole = over_the_family(stated)
        bigs = (big for each in relations for big in parts_of(each, Big) if big.index in indices)
        if not whole or any(span_of(big) not in (span_of(whole), UNSAID) for big in bigs):
            return False
    return not any(indices & free_names(each) - free_indices(each) for each in relations[1:])


def _random_by_custom(relations: Sequence[Relation]) -> set[str]:
    exposed = [each.map(_outside_means) for each in relations]
    taken_out = set[str]().union(*map(free_names, exposed))
    events = (event for each in relations for event in parts_of(each, Event))
    taken_out.update(*(free_names(event.parts[-1]) for event in events))
    found = set[str]()
    for spelling in set[str]().union(*map(free_names, relations)):
        name = named(spelling)
        unexposed = name.letter in _ERRORS and spelling not in taken_out
        if spelling.istitle() or name.accents or name.letter in _NOISE or unexposed:
            found.add(spelling)
    return found


def _linked(hypotheses: Sequence[Relation], random: set[str], parameters: set[str]) -> set[str]:
    """With what an equation gives by them, and the rest of one that has only one of them."""
    found = set(random)
    equations = [each.map(_outside_means) for each in hypotheses if each.sign == "="]
    for each in equations * len(equations):
        for side, other in (children(each), children(each)[::-1]):
            head = head_of(side)
            if head and _letters(other) & found - _letters(side):
                found.add(head.name)
        names = _letters(each.left - each.right) - {c.function.name for c in parts_of(each, Apply)}
        if len(names & found) == 1:
            found |= names - parameters if names - parameters - found else names
    return found


def _chance(law: Law, x: Term, event: Term) -> Term | None:
    """That of a value or of a tail. It is given only for a value that the variable may take."""
    if not isinstance(event, Event) or event.parts[:1] != (x,):
        return None
    if x in walk(value := event.parts[-1]):
        return None
    if event.sign == "=" and law.is_discrete:
        return Call("where>=", (law.density(value), Call("floor", (value,)) - value))
    if event.sign[0] not in "<>" or law.is_discrete:
        return None
    lower, upper = law.support.items
    found = law.mean_of(ONE, x, Tuple((lower, value) if event.sign[0] == "<" else (value, upper)))
    for each in law.within(value):
        found = Call("where>=", (found, each.right - each.left))
    return found


def _degree(term: Term, variables: set[str]) -> float:
    """Of a polynomial in some variables. That of anything else in them is infinite."""
    if isinstance(term, Symbol) or variables.isdisjoint(free_names(term)):
        return int(not variables.isdisjoint(free_names(term)))
    match term:
        case Add(parts) | Mul(parts):
            degrees = [_degree(part, variables) for part in parts]
            return max(degrees) if isinstance(term, Add) else sum(degrees)
        case Neg(inner) | Big("sum", _, inner) | Call("transpose" | "trace", (inner,)):
            return _degree(inner, variables)
        case Div(inner, below) if not _degree(below, variables):
            return _degree(inner, variables)
        case Pow(inner, exponent) if exponent == as_term(2):
            return 2 * _degree(inner, variables)
        case Moment("E" | "Var" | "Cov" as name, parts):
            degree = sum(_degree(part, variables) for part in parts) * (1 + (name == "Var"))
            return 0 if degree <= 2 else float("inf")
    return float("inf")


def _is_independence(relation: Relation) -> bool:
    return isinstance(relation.left, Moment) and relation.left.name == "dependence"

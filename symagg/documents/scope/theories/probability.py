"""Which names a text makes random, laws that it gives in full, and moments that it names."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, product

from symagg.documents.discourse.tree import Cue, Trait
from symagg.documents.scope.facts import View
from symagg.documents.scope.unfolding import Custom
from symagg.documents.shapes import (
    PROBABILITY,
    fraction_of,
    integer_of,
    is_head,
    is_simple,
    key_of,
    letter_of,
    moments_in,
    slots,
    symbols_in,
)
from symagg.errors import SymaggError
from symagg.kernel.names import named
from symagg.notation.vocabulary import GREEK
from symagg.statements import Context, elaborate
from symagg.terms import (
    ONE,
    ZERO,
    Add,
    Apply,
    Moment,
    Relation,
    Space,
    Symbol,
    Term,
    children,
    free_indices,
    free_names,
    substitute,
)
from symagg.terms.printing import text

_ERRORS = ("e", "u", "epsilon", "varepsilon")
_USUALLY_RANDOM = frozenset({*"efruyz", "eta", "zeta"})
_RANDOM_CAPITALS = frozenset("UVWXYZ")
MOST_LEVELS = 4
MOST_VARIABLES = 4


def chance(relations: tuple[Relation, ...], view: View) -> Context:
    """What words and this field's custom add to the prover's own guess of what is random."""
    environment = view.environment
    if not any(any(moments_in(relation)) for relation in relations):
        return Context()
    constant = environment.names(Trait.CONSTANT) - environment.names(Trait.RANDOM)
    names = {s.name for each in relations for m in moments_in(each) for s in symbols_in(m)}
    usual = {name for name in names if _is_random(name, view, MOST_LEVELS)}
    groups = (
        tuple(sorted({term.name for term in group if isinstance(term, Symbol)}))
        for group in _independent(view)
        if _are_whole_families(group)
    )
    random = (usual.union(names.intersection(_sources(view))) - constant) | environment.names(
        Trait.RANDOM
    )
    return Context(
        constant=constant, independent=tuple(filter(None, groups)), also_random=frozenset(random)
    )


def _independent(view: View) -> Iterator[tuple[Term, ...]]:
    """Draws from a law with a random parameter are independent only given that."""
    laws = [f.relation for f in view.relations if f.is_law]
    drawn = {key_of(each.left)[0] for each in laws}
    mixed = {key_of(each.left)[0] for each in laws if drawn & free_names(each.right)}
    for group in view.environment.groups(Trait.INDEPENDENT):
        yield from [group] * all(key_of(term)[0] not in mixed for term in group)


def _sources(view: View) -> Iterator[str]:
    """The x of z = (x - μ)/σ, where z is said to be random. Something on the right must be."""
    said = view.environment.names(Trait.RANDOM)
    for fact in (f for name in said for count in range(3) for f in view.bound((name, count, 0))):
        inner = set(outside_moments(fact.relation.right))
        if not any(n in said | _RANDOM_CAPITALS or _is_random(n, view, 1) for n in inner):
            yield from {name for name in inner if named(name).letter not in GREEK} or inner


def _is_random(name: str, view: View, levels: int) -> bool:
    """By its letter, or because its definition holds such a letter outside any moment."""
    if named(name).letter in _USUALLY_RANDOM or named(name).accents:
        return True
    bodies = (f.relation.right for count in range(3) for f in view.bound((name, count, 0)))
    inner = {each for body in bodies for each in outside_moments(body)} if levels else set()
    said = view.environment.names(Trait.RANDOM) | _RANDOM_CAPITALS
    inner -= view.environment.names(Trait.CONSTANT)
    return any(each in said or _is_random(each, view, levels - 1) for each in inner)


def outside_moments(term: Term | Relation) -> Iterator[str]:
    if isinstance(term, Symbol):
        yield term.name
    elif not isinstance(term, Moment):
        yield from (name for child in children(term) for name in outside_moments(child))


def _are_whole_families(group: tuple[Term, ...]) -> bool:
    """ "X_1 and X_2 are independent" says nothing of X_3, but "X_i" and "X_1, ..., X_n" do."""
    general = {
        term.name
        for term in group
        if isinstance(term, Symbol) and not any(integer_of(i) is not None for i in term.indices)
    }
    return all(isinstance(term, Symbol) and term.name in general for term in group)


def random_symbols(term: Term | Relation, view: View) -> list[Symbol]:
    relation = term if isinstance(term, Relation) else Relation(term, "=", ZERO)
    try:
        random = elaborate(relation, chance((relation,), view)).reading.random
    except SymaggError:
        return []
    return [symbol for symbol in dict.fromkeys(symbols_in(term)) if symbol.name in random]


def _law(variable: Term, view: View) -> dict[Term, Term] | None:
    """The probability of each value of a variable, if the text gives them all."""
    chances: dict[Term, Term] = {}
    for fact in view.bound((PROBABILITY.name, 0, 2)):
        name, value = slots(fact.relation.left)
        if name == variable and fraction_of(value) is not None:
            chances.setdefault(value, fact.relation.right)
    binary = isinstance(variable, Symbol) and variable.name in view.environment.names(Trait.BINARY)
    if binary and chances and set(chances) <= {ZERO, ONE}:
        value, share = next(iter(chances.items()))
        return {ZERO if value == ONE else ONE: ONE - share} | chances
    total = sum((fraction_of(share) or 0 for share in chances.values()), Fraction(0))
    return chances if total == 1 else None


def meaning(term: Term, view: View) -> Custom | None:
    """A mean, a variance or a probability, from the law of the one random variable in it."""
    if not any(view.bound((PROBABILITY.name, 0, 2))):
        return None
    if isinstance(term, Apply) and term.function == PROBABILITY:
        share = (_law(term.arguments[0], view) or {}).get(term.arguments[1])
        return Custom(share, "a binary variable takes the values 0 and 1") if share else None
    if not isinstance(term, Moment) or term.name not in ("E", "Var"):
        return None
    if any(moments_in(term.arguments[0])):
        return None
    (body,), variables = term.arguments, random_symbols(term, view)
    chances = _law(variables[0], view) if len(variables) == 1 else None
    if chances is None:
        return None

    def mean(of: Term) -> Term:
        return Add((ZERO, *(p * substitute(of, {variables[0]: v}) for v, p in chances.items())))

    worked = mean(body) if term.name == "E" else mean(body**2) - mean(body) ** 2
    return Custom(worked, "a mean is the sum of the values times their probabilities")


def hypotheses(relation: Relation, view: View) -> Iterator[tuple[Relation, str]]:
    """The signs of standard deviations, and the moments that words or custom give."""
    environment = view.environment
    said = environment.names(Trait.RANDOM) | environment.names(Trait.VAGUE)
    for symbol in (each for each in dict.fromkeys(symbols_in(relation)) if each.name not in said):
        if letter_of(symbol.name) == "sigma" and (
            symbol == Symbol("sigma") or len(_subscript(symbol)) <= 1
        ):
            yield Relation(symbol, ">", ZERO), "a standard deviation is positive"
    wide = environment.section.matrices
    for symbol in dict.fromkeys(symbols_in(relation)):
        if symbol in environment.section.spreads and key_of(symbol) in wide:
            yield Relation(symbol, "in", Space("symmetric")), "a covariance matrix is symmetric"
    if not any(moments_in(relation)):
        return
    groups = (*environment.groups(Trait.UNCORRELATED), *_independent(view))
    for pair in (pair for group in groups for pair in combinations(filter(is_head, group), 2)):
        if all(integer_of(index) is not None for each in pair for index in slots(each)):
            yield (
                Relation(Moment("Cov", pair), "=", ZERO),
                f"{text(pair[0])} and {text(pair[1])} are said to be uncorrelated",
            )
    variables = random_symbols(relation, view)[:MOST_VARIABLES]
    stated = {fact.relation.left for fact in view.relations if not fact.steps}
    for moment, value in (*_called(variables, view), *_by_their_letters(variables, view)):
        if moment not in stated:
            yield Relation(moment, "=", value), text(Relation(moment, "=", value))


def _called(variables: list[Symbol], view: View) -> Iterator[tuple[Moment, Term]]:
    """ "X with mean μ and variance σ²", unless it is given two."""
    for trait, variable in product((Trait.MEAN, Trait.DEVIATION, Trait.VARIANCE), variables):
        said = view.environment.groups(trait)
        terms = {value for own, value in said if _covers(own, variable) and not free_indices(value)}
        random = view.environment.names(Trait.RANDOM) | {variable.name}  # Then it is conditional.
        if len(terms) == 1 and random.isdisjoint(free_names(*terms)):
            moment = Moment("E" if trait is Trait.MEAN else "Var", (variable,))
            yield moment, terms.pop() ** 2 if trait is Trait.DEVIATION else terms.pop()


def _covers(subject: Term, variable: Symbol) -> bool:
    """What is said of X_i, or of X_1, ..., X_n, is said of each member."""
    whole = [key_of(index)[0] in set("ijtnNTm") for index in slots(subject)]
    plain = all(map(is_simple, variable.indices))
    return key_of(subject) == key_of(variable) and (subject == variable or (all(whole) and plain))


def _by_their_letters(variables: list[Symbol], view: View) -> Iterator[tuple[Moment, Term]]:
    """σ_1², σ_12 and ρ for e_1 and e_2, or σ_X for X, where a text calls them variances."""
    section = view.environment.section
    sigmas = {
        _subscript(s): s
        for s in sorted(section.symbols, key=text)
        if letter_of(s.name) == "sigma" and not named(s.name).marks
    }
    families = {
        s.name
        for s in section.averaged | {s for s in section.symbols if s.name in _ERRORS}
        if s.indices
    }
    for variable in variables:
        if variable.name in _ERRORS and Cue.CENTRED in section.topics:
            yield Moment("E", (variable,)), ZERO
    if Cue.VARIANCE not in section.topics:
        return
    own = {
        v: sigmas[_subscript(v)]
        for v in variables
        if _subscript(v) in sigmas and not (v.indices and families - {v.name})
    }
    yield from ((Moment("Var", (variable,)), sigma**2) for variable, sigma in own.items())
    for a, b in combinations(sorted(own, key=text), 2):
        if all(integer_of(index) is not None for index in a.indices + b.indices):
            if joined := sigmas.get(_subscript(a) + _subscript(b)):
                yield Moment("Cov", (a, b)), joined
            elif Symbol("rho") in section.symbols and Cue.CORRELATION in section.topics:
                yield Moment("Cov", (a, b)), Symbol("rho") * own[a] * own[b]


def _subscript(symbol: Symbol) -> str:
    """What tells a variable or a σ from its fellows: the 1 of e_1, the xy of σ_XY, the x of X."""
    label = "".join(named(symbol.name).labels) + "".join(map(text, symbol.indices))
    return (label or symbol.name).lower()

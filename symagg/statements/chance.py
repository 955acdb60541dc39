"""Which symbols are random. This is the one place where that is guessed."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from symagg.kernel.names import named
from symagg.notation.vocabulary import GREEK
from symagg.statements.context import Context
from symagg.statements.definitions import Definition
from symagg.statements.formulas import witnesses
from symagg.statements.occurrences import head_of, labelled_by, parts_of, scoped, uses
from symagg.statements.quantifiers import Scoped
from symagg.terms import (
    Apply,
    Bound,
    Event,
    Moment,
    Mul,
    Number,
    Relation,
    Space,
    Symbol,
    Term,
    Tuple,
    children,
    free_indices,
    free_names,
    free_variables,
    rebuild,
    substitute,
)

_NOISE = frozenset({"epsilon", "varepsilon", "xi"})
_VARIATES = frozenset("UVWXYZ") | _NOISE  # Other capitals often name constants.
_OBSERVATIONS = frozenset("uxyz")
_DATA = frozenset("esuyz")  # Seldom constants, even where a claim takes them out of a mean.
_ERRORS = frozenset("euyz") | {"nu"}  # Seldom constants, unless a claim takes them out.
_SIZES = frozenset("CKMNT")
_PATHS = frozenset("XYZ") | _NOISE  # Seldom fixed functions, as X(t) and Y(1) are not.
_WEIGHTS = frozenset("nw")
_PROCESSES = frozenset("BN") | _VARIATES


class Chance(NamedTuple):
    """The `random` names, and the `constant` ones under a mean.

    A proof takes an `uncertain` name to be random, and a counterexample must make it constant.
    """

    random: frozenset[str] = frozenset()
    constant: frozenset[str] = frozenset()
    uncertain: frozenset[str] = frozenset()


def chance_in(
    claim: Relation,
    hypotheses: Sequence[Scoped],
    definitions: Collection[Definition],
    context: Context,
    sizes: Collection[str],
    indices: Collection[str],
    wide: Collection[str],
) -> Chance:
    """By custom, capitals, hats, epsilon and xi are random under a mean.

    A function is only as random as its arguments, unless it has a hat. Sizes and running indices
    are fixed, and so is a name that the claim takes out of a mean. The exceptions come from two
    rules: nobody averages a constant, and no equation is meant to make a random symbol constant.
    """
    random = set[str]().union(*context.independent, context.random or ())
    relations = [claim, *(each.relation for each in hypotheses)]
    random |= {name for each in relations for name in _random_by_place(each, random)}
    if not (random or context.also_random) and not any(
        parts_of(each, Moment) for each in relations
    ):
        return Chance()
    means = _Means(relations, definitions)
    alone = {name for names in means.operands if len(names) == 1 for name in names}
    never = {*indices, *(name for name in sizes if name not in alone)}
    uncertain: set[str] = set()
    if context.random is None:
        present = set[str]().union(*map(free_names, relations))
        designs = set(means.designs(wide)) - random
        random |= (present & context.also_random).difference(sizes, indices, designs)
        random, uncertain = means.guess(random, {*context.constant, *never, *designs})
        suspects = set(means.suspects(random, bool(context.laws))).difference(
            context.constant, never
        )
        suspects |= set(means.entangled(random | suspects)).difference(context.constant, never)
        suspects -= designs
        random, uncertain = random | suspects, uncertain | suspects
        draws = {
            b.variable for each in relations for b in parts_of(each, Bound) if b.operator == "draw"
        }
        uncertain |= random - draws if draws else set()
    drawn = {s.name for s in parts_of(claim, Symbol) if s.indices and s.name in context.laws}
    doubtful = labelled_by(random, relations) | drawn
    doubtful -= random | context.constant
    random, uncertain = random | doubtful, uncertain | doubtful
    for each in hypotheses:  # Which member is the least is as random as the members.
        if means.exposed(each.relation) & random:
            random |= {*each.singled, *witnesses(each.relation), *_extreme(each)} - context.constant
        size, formula = each.relation.left, each.relation.right
        if each.relation.sign == "=" and isinstance(size, Symbol) and size.name in sizes:
            random |= {size.name} - context.constant if means.exposed(formula) & random else set()
    inside = set[str]().union(*means.operands) - never - means.functions
    return Chance(frozenset(random), frozenset(inside - random), frozenset(uncertain))


def _extreme(hypothesis: Scoped) -> Iterator[str]:
    """The w of R(w) <= R(g) for all g."""
    relation, running = hypothesis.relation, hypothesis.running
    names = free_variables(relation).difference(running) if relation.sign[0] in "<>" else ()
    for name, letter in product(names, running):
        sides = (substitute(side, {Symbol(letter): Symbol(name)}) for side in children(relation))
        yield from [name] * (len(set(sides)) == 1)


def _random_by_place(relation: Relation, known: Collection[str]) -> Iterator[str]:
    """What has a law, is an event, is given, or is said to be independent."""
    found = [relation.left] * (isinstance(relation.right, Space) and relation.right.kind == "law")
    for part in parts_of(relation, Moment | Event | Bound):
        if isinstance(part, Moment):
            given = part.given if part.name[-1] == "|" else ()
            found += part.arguments if part.name == "dependence" else ()
            found += (symbol for each in given for symbol in _observed(each, known))
        elif isinstance(part, Event):
            found += part.parts if part.sign == "is" else ()
        elif part.operator == "draw":
            found.append(Symbol(part.variable))
    return (each.name for each in found if isinstance(each, Symbol))


def _observed(given: Term, known: Collection[str]) -> list[Term]:
    """The likeliest symbols to be random in what a mean is given, since some must be."""
    if isinstance(given, Event) and given.sign in ("and", "or", "not"):
        return [symbol for part in given.parts for symbol in _observed(part, known)]
    indices = free_indices(given)
    symbols = [each for each in parts_of(given, Symbol) if each.name not in indices]
    variates = [each for each in symbols if each.name in known or _is_variate(each.name)]
    return [*(variates or [each for each in symbols if _is_usual(each.name)][:1] or symbols[:1])]


def _is_usual(spelling: str) -> bool:
    name = named(spelling)
    capital = len(name.letter) == 1 and name.letter.isupper()
    return capital or "hat" in name.marks or name.letter in _NOISE


def _is_variate(spelling: str) -> bool:
    return named(spelling).letter in _VARIATES or "hat" in named(spelling).marks


def _lettered(names: Iterable[str], letters: Collection[str]) -> set[str]:
    return {name for name in names if named(name).letter in letters}


def _outside_means(term: Term | Relation) -> frozenset[str]:
    def hide(part: Term) -> Term:
        if not isinstance(part, Moment):
            return rebuild(part, hide)
        given = part.given if part.name[-1] == "|" else ()  # It is as random as they are.
        return Tuple(tuple(hide(each) for each in given if not isinstance(each, Event)))

    return free_names(term.map(hide) if isinstance(term, Relation) else hide(term))


class _Means:
    """The names under each E, Var and Cov and outside them, once definitions are put in."""

    def __init__(self, relations: Sequence[Relation], definitions: Collection[Definition]) -> None:
        self.bodies = [
            (head.name, _outside_means(each.body) - free_names(each.head))
            for each in definitions
            if (head := head_of(each.head))
        ]
        self.hypotheses = relations[1:]
        sources = {each.source for each in definitions}
        self.claim, self.others = relations[0], [r for r in relations[1:] if r not in sources]
        calls = (part.function.name for each in relations for part in parts_of(each, Apply))
        self.functions = {name for name in calls if "hat" not in named(name).marks}
        self.moments = [
            [self.exposed(operand, bound) for operand in moment.operands]
            for relation in relations
            for moment, bound in scoped(relation)
            if isinstance(moment, Moment)
        ]
        moments = (moment for each in relations for moment in parts_of(each, Moment))
        self.written = set[str]().union(*map(free_names, moments))  # With no definition put in.
        self.indices = set[str]().union(*map(free_indices, relations)) & set("ijt")
        self.operands = [names for moment in self.moments for names in moment]

    def exposed(self, term: Term | Relation, bound: Iterable[str] = ()) -> set[str]:
        """The free names outside every mean, with its body's in the place of a defined one."""
        found = set(_outside_means(term).difference(bound))
        for name, body in self.bodies * len(self.bodies):
            if name in found:
                found = (found | body) - {name}
        return found

    def guess(self, declared: set[str], fixed: set[str]) -> tuple[set[str], set[str]]:
        """The random names, and the uncertain ones among them."""
        barred = fixed | self.functions
        inside = set[str]().union(*self.operands) - barred
        taken_out = self.exposed(self.claim)
        usual = set(filter(_is_usual, inside)) - declared
        random, uncertain = declared | usual, set[str]()
        paths = (
            _lettered(set[str]().union(*self.operands) & self.functions, _PATHS) - fixed - random
        )
        alone = {
            name
            for names in self.operands
            if len(names & paths) == 1 == len(names)
            for name in names
        }
        random, uncertain = random | paths, paths - alone
        self._fill_means(random, uncertain, fixed)
        for name in inside - random:
            marks, letter = named(name).marks, named(name).letter
            if "bar" in marks and letter in random:
                random.add(name)
            elif "tilde" in marks or (letter in _ERRORS and name not in taken_out):
                uncertain.add(name)
        uncertain |= {name for name in usual if self._has_company(name, random)}
        random |= uncertain
        sides = [(each.sign == "=", self.exposed(each) - barred) for each in self.others]
        for name, _ in self.bodies:  # Putting y - f in for a noise must not make it constant.
            names = self.exposed(Symbol(name)) - barred
            likely = set(filter(_is_variate, names)) or _lettered(names, _OBSERVATIONS)
            if _is_variate(name) and name not in fixed and not (likely or names) & random:
                averaged = name in self.written or named(name).letter in _NOISE
                found = likely or (
                    names & inside - _lettered(names, _WEIGHTS) if averaged else set()
                )
                random, uncertain = random | found, uncertain | found
        for is_equation, names in sides * len(sides):
            if names & random or (is_equation and names & inside):
                random |= set(filter(_is_usual if is_equation else _is_variate, names))
            if is_equation and len(names & random) == 1:
                found = _lettered(names - random, _OBSERVATIONS) or (names - random) & inside
                random, uncertain = random | found, uncertain | found
        return random, uncertain

    def suspects(self, random: set[str], laws: bool) -> Iterator[str]:
        """What may yet be random in a mean of the claim that has nothing random: e_t, L_S(h).

        Where means name their `laws`, nearly anything may be.
        """
        taken_out = set(_outside_means(self.claim))
        for moment in (m for m in parts_of(self.claim, Moment) if m.name[-1] == "|"):
            for names in map(self.exposed, moment.operands):  # The theta of a posterior mean.
                yield from () if names & random else _lettered(names, GREEK)
        calls = parts_of(self.claim, Apply)
        points = set[str]().union(*(free_names(a) for call in calls for a in call.arguments))
        for operand in (a for moment in parts_of(self.claim, Moment) for a in moment.operands):
            names = self.exposed(operand)
            for name in (
                ()
                if names & random
                else names - self.indices - (set() if laws else points & taken_out)
            ):
                letter = named(name).letter
                if (laws and letter not in set("abc")) or "bar" in named(name).marks:
                    yield name
                elif name in self.functions:
                    heads = (call.function for call in calls if call.function.name == name)
                    sampled = any(map(str.isupper, named(name).labels))
                    if sampled or any(Symbol("n") in head.indices for head in heads):
                        yield name
                elif letter in _DATA or not (name in taken_out or letter in set("abc")):
                    yield name

    def designs(self, wide: Collection[str]) -> Iterator[str]:
        """The matrices that the claim takes out of means, each of which has something else."""
        taken_out = self.exposed(self.claim)
        for name in filter(_is_usual, taken_out.intersection(wide)):
            letters = _OBSERVATIONS | _ERRORS | (_NOISE if _is_variate(name) else _VARIATES)
            others = [
                _lettered(names - taken_out, letters) for names in self.operands if name in names
            ]
            if all(others) and "hat" not in named(name).marks:
                yield name

    def entangled(self, random: set[str]) -> Iterator[str]:
        """What an equation gives by something random, and the a of a hypothesis E[a X] = 0."""
        inside = set[str]().union(*self.operands) - random - self.functions - self.indices
        for each in (each for each in self.others if each.sign == "="):
            if (names := self.exposed(each)) & random:
                shifted = {use.place[0] for use in uses(each) if use.letter and use.offset}
                lone = {name for name in free_variables(each) if named(name).letter not in GREEK}
                yield from names & inside & (shifted or lone)
            match each:
                case Relation(Moment("E", (Mul((Symbol(a), Symbol(b))),)), "=", Number()):
                    yield from {a, b} & inside

    def _fill_means(self, random: set[str], uncertain: set[str], fixed: set[str]) -> None:
        """Find something random for each mean that has nothing, the likeliest names first."""
        barred, taken_out = fixed | self.functions, self.exposed(self.claim)
        outside = barred.union(self.indices, taken_out, *map(self.exposed, self.others))
        for names in sorted((set[str]().union(*moment) for moment in self.moments), key=len):
            if not names & random:
                random |= names - outside
        for relation in self.hypotheses:  # E[u] = 0 would be an odd thing to assume of a constant.
            for operand in (a for moment in parts_of(relation, Moment) for a in moment.operands):
                if len(names := self.exposed(operand) - fixed - self.indices) == 1:
                    random |= names - barred - self.exposed(relation)
        lone = [[names - fixed for names in moment] for moment in self.moments]
        for names in sorted(self.operands, key=len):
            if not names & random:
                found = _lettered(names & self.functions, _PROCESSES) - fixed
                found = found or _lettered(names - barred - taken_out, _OBSERVATIONS)
                random |= found
                uncertain |= set() if [found] in lone else found

    def _has_company(self, name: str, random: set[str]) -> bool:
        """Whether each mean of a capital would have a point without it, as for M in Var(X/M)."""
        others = [(names - {name}) & random for names in self.operands if name in names]
        if _is_variate(name) or not all(others):
            return False
        is_size = named(name).letter in _SIZES and all(any(map(_is_variate, o)) for o in others)
        return is_size or name in self.exposed(self.claim)

"""The usual meanings of notation that a text does not define. They give no verdicts."""

from collections.abc import Collection, Iterable, Iterator
from functools import partial
from itertools import permutations, product
from typing import cast

from symagg.documents.discourse.claims import VARIABLE
from symagg.documents.discourse.tree import Cue, Trait
from symagg.documents.scope.facts import View
from symagg.documents.scope.recurrences import rounds_in
from symagg.documents.scope.theories import distributions, gibbs, probability, statistics
from symagg.documents.scope.theories.aggregation import Aggregation
from symagg.documents.scope.unfolding import Custom, Depth, Unfolding
from symagg.documents.shapes import is_datum, key_of, symbols_in
from symagg.prover import Context, decide
from symagg.statements.occurrences import sizes_in
from symagg.terms import (
    ONE,
    ZERO,
    Apply,
    Big,
    Call,
    Event,
    Matrix,
    Mul,
    Relation,
    Sign,
    Space,
    Symbol,
    Term,
    Tuple,
    as_term,
    children,
    free_names,
    substitute,
    walk,
)
from symagg.terms.printing import text

_CURVED = {Trait.CONVEX: Space("convex"), Trait.CONCAVE: Space("concave")}


class Theories:
    """The conventions at one place in a document."""

    def __init__(self, view: View) -> None:
        self.view, self.aggregation = view, Aggregation(view)

    def unfolding(self, depth: Depth) -> Unfolding:
        return Unfolding(self.view, depth, self._meaning)

    def _meaning(self, term: Term, unfolding: Unfolding) -> Custom | None:
        if isinstance(term, Big):
            return self.aggregation.range_of(term)
        return (
            self.aggregation.meaning(term, unfolding)
            or self._size(term, unfolding)
            or gibbs.meaning(term, unfolding)
            or probability.meaning(term, self.view)
            or distributions.meaning(term, self.view)
            or statistics.meaning(term, self.aggregation)
        )

    def _size(self, term: Term, unfolding: Unfolding) -> Custom | None:
        """The n of `Z ∈ R^{n×M}`, once Z is given by its entries."""
        valued = isinstance(term, Symbol) and not term.indices and unfolding.has_value(term)
        for fact in reversed(self.view.relations) if valued else ():
            name, space = children(fact.relation)
            if isinstance(space, Space) and space.kind == "reals" and term in space.dimensions:
                values = (f.relation.right for f in self.view.bound(key_of(name)))
                matrix = next(values, None)
                if isinstance(matrix, Matrix) and is_datum(Tuple(matrix.entries)):
                    shape = len(matrix.entries) // matrix.width, matrix.width
                    size = shape[space.dimensions.index(term)]
                    own = Custom(as_term(size), f"{text(term)} is a size of {text(name)}")
                    return own if size > 1 else None
        return None

    def doubt(
        self, conventions: Collection[str], cues: Collection[Cue], by_loss: bool = True
    ) -> str:
        """Why the words of the text may overrule the conventions that a verdict rests on."""
        topics = self.view.environment.section.topics
        if Cue.OTHER_MEAN in topics and any(statistics.MEAN in each for each in conventions):
            return "the text speaks of another average than the plain mean"
        if Cue.NARROWING in topics and any(gibbs.PRINCIPLE in each for each in conventions):
            return "the text may confine the optimum to some probability vectors"
        return self.aggregation.doubt(conventions, cues, by_loss)

    def hypotheses(self, relation: Relation) -> Iterator[tuple[Relation, str]]:
        """What custom or plain words say about the symbols of a relation."""
        called = {part.function.name for part in walk(relation) if isinstance(part, Apply)}
        for trait, kind in _CURVED.items():
            for (said,) in self.view.environment.groups(trait):
                name, indices, _ = key_of(said)
                unknown = name in called and not any(self.view.bound((name, indices, 1)))
                if unknown and self._is_in_domain(said, relation):
                    stated = Relation(Symbol(name, (Symbol("t"),) * indices), "in", kind)
                    yield stated, f"{name} is said to be {kind.kind}"
        sizes = {
            size for _, size in self.view.environment.section.summed if isinstance(size, Symbol)
        }
        for size in sorted(sizes.intersection(walk(relation)), key=text):
            if size.name not in sizes_in(relation):
                yield Relation(size, ">=", ONE), f"{text(size)} counts the terms of a sum"
        yield from self._under_logarithms(relation)
        yield from rounds_in(relation, self.view)
        yield from self.aggregation.hypotheses(relation)
        yield from probability.hypotheses(relation, self.view)

    def _under_logarithms(self, relation: Relation) -> Iterator[tuple[Relation, str]]:
        """The p of p log p has no value at 0 but its limit, which keeps any weak inequality."""
        products = (part.factors for part in walk(relation) if isinstance(part, Mul))
        logged = {
            key_of(factor)
            for factors in (products if relation.sign in ("=", "<=", ">=") else ())
            for factor, log in permutations(factors, 2)
            if isinstance(log, Call) and log.name == "log" and factor in walk(log)
        }
        for each in (fact.relation for fact in self.view.relations if not fact.steps):
            plain = type(each) is Relation and (each.sign, each.right) == (">=", ZERO)
            if plain and key_of(each.left) in logged and key_of(each.left)[1]:
                words = f"{text(each.left)} is taken as positive under its logarithm"
                yield Relation(each.left, ">", ZERO), words

    def _is_in_domain(self, function: Term, relation: Relation) -> bool:
        """Whether each argument lies in the stated interval, as a letter with no range does."""
        environment, name = self.view.environment, key_of(function)[0]
        groups = (own for said, *own in environment.groups(Trait.CONFINED) if said == function)
        events = (each for own in groups for each in own if isinstance(each, Event))
        bounds = [Relation(e.parts[0], cast(Sign, e.sign), e.parts[1]) for e in events]
        calls = (
            p for p in walk(relation) if isinstance(p, Apply) and key_of(p)[0].rstrip("'") == name
        )
        points = [point for call in calls for point in call.arguments] if bounds else []
        stated = [fact.relation for fact in environment.facts if not fact.steps]
        told = environment.bound.union(*map(free_names, stated))
        letters = (s for point in points for s in symbols_in(point) if s.name not in told)

        def at(points: Iterable[Term]) -> Iterator[Relation]:
            for point, bound in product(points, bounds):
                yield bound.map(partial(substitute, replacements={VARIABLE: point}))

        context = Context((*stated, *at(letters)) if points else ())
        return all(decide(each, context, refute=False).status == "proved" for each in at(points))

"""The usual meanings of notation that a text does not define. They give no verdicts."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from symagg.documents.discourse.tree import Cue, Trait
from symagg.documents.scope.facts import View
from symagg.documents.scope.recurrences import rounds_in
from symagg.documents.scope.theories import distributions, probability, statistics
from symagg.documents.scope.theories.aggregation import Aggregation
from symagg.documents.scope.unfolding import Custom, Depth, Unfolding
from symagg.documents.shapes import key_of
from symagg.statements.occurrences import sizes_in
from symagg.terms import ONE, Apply, Big, Relation, Space, Symbol, Term, walk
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
            or probability.meaning(term, self.view)
            or distributions.meaning(term, self.view)
            or statistics.meaning(term, self.aggregation)
        )

    def doubt(
        self, conventions: Collection[str], cues: Collection[Cue], by_loss: bool = True
    ) -> str:
        """Why the words of the text may overrule the conventions that a verdict rests on."""
        topics = self.view.environment.section.topics
        if Cue.OTHER_MEAN in topics and any(statistics.MEAN in each for each in conventions):
            return "the text speaks of another average than the plain mean"
        return self.aggregation.doubt(conventions, cues, by_loss)

    def hypotheses(self, relation: Relation) -> Iterator[tuple[Relation, str]]:
        """What custom or plain words say about the symbols of a relation."""
        called = {part.function.name for part in walk(relation) if isinstance(part, Apply)}
        for trait, kind in _CURVED.items():
            for (said,) in self.view.environment.groups(trait):
                name, indices, _ = key_of(said)
                if name in called and not any(self.view.bound((name, indices, 1))):
                    stated = Relation(Symbol(name, (Symbol("t"),) * indices), "in", kind)
                    yield stated, f"{name} is said to be {kind.kind}"
        sizes = {
            size for _, size in self.view.environment.section.summed if isinstance(size, Symbol)
        }
        for size in sorted(sizes.intersection(walk(relation)), key=text):
            if size.name not in sizes_in(relation):
                yield Relation(size, ">=", ONE), f"{text(size)} counts the terms of a sum"
        yield from rounds_in(relation, self.view)
        yield from self.aggregation.hypotheses(relation)
        yield from probability.hypotheses(relation, self.view)

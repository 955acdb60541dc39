"""The facts that give each member of a family by the one before: x_{t+1} = x_t - g_t."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from symagg.documents.scope.facts import Stated, View
from symagg.documents.shapes import Key, integer_of, is_closed, is_head, key_of, slots
from symagg.statements.occurrences import shifted
from symagg.terms import (
    Quantified,
    Relation,
    Space,
    Symbol,
    Term,
    as_term,
    children,
    free_variables,
    walk,
)

MAX_ROUNDS = 12


class Update(NamedTuple):
    """The round is the index at `position`, which is `letter` + `offset` on the left."""

    fact: Stated
    position: int
    letter: str
    offset: int

    def start(self, view: View) -> int | None:
        """The first round of which the text speaks by its number."""
        key = key_of(self.fact.relation.left)
        heads = (f.relation.left for f in (*view.bound(key), *view.relations))
        numbers = (integer_of(slots(s)[self.position]) for s in heads if key_of(s) == key)
        return min((k for k in numbers if k is not None), default=None)

    def next(self, member: Term) -> dict[Term, Term] | None:
        """The letters of the fact at which it gives a member of the very round that it names."""
        pairs = list(zip(slots(self.fact.relation.left), slots(member), strict=True))
        own, wanted = pairs.pop(self.position)
        general = all(old == new or key_of(old)[0] in "ij" for old, new in pairs)
        pairs.append((Symbol(self.letter), Symbol(self.letter)))
        return dict(pairs) if self.offset and own == wanted and general else None

    def values(self, member: Term, view: View) -> dict[Term, Term] | None:
        """The letters of the fact at which it gives a numbered member, unless that is the first."""
        own, wanted = slots(self.fact.relation.left), slots(member)
        first = self.start(view)
        first = self.offset if first is None else first
        number = integer_of(wanted[self.position])
        if number is None or not first < number <= MAX_ROUNDS:
            return None
        values = {
            a: b for k, (a, b) in enumerate(zip(own, wanted, strict=True)) if k != self.position
        }
        return {**values, Symbol(self.letter): as_term(number - self.offset)}


def updates(view: View, key: Key) -> Iterator[Update]:
    """Those that were laid down for a family, the latest first."""
    for fact in (*view.bound(key), *reversed(view.relations)) if any(key[1:]) else ():
        if key_of(fact.relation.left) == key and (update := as_update(fact)):
            yield update


def as_update(fact: Stated) -> Update | None:
    relation, head = fact.relation, fact.relation.left
    if relation.sign != "=" or fact.steps or not is_head(head) or fact.domain:
        return None
    indices = list(map(shifted, slots(head)))
    restricted = relation.restrictions if isinstance(relation, Quantified) else ()
    earlier = {
        s for part in walk(relation.right) if key_of(part) == key_of(head) for s in slots(part)
    }
    rounds = [
        (position, letter, offset)
        for position, (letter, offset) in enumerate(indices)
        if letter and (offset == 1 or (offset == 0 and Symbol(letter) - 1 in earlier))
    ]
    plain = all(letter and offset in (0, 1) for letter, offset in indices)
    whole = all(
        _is_open_ended(each) and not free_variables(each).isdisjoint(free_variables(head))
        for each in restricted
    )
    return Update(fact, *rounds[0]) if len(rounds) == 1 and plain and whole else None


def is_for_some_rounds(fact: Stated, fellows: Iterable[Stated]) -> bool:
    """Whether the rest of its sentence keeps a recurrence from some round."""
    update = as_update(fact)
    own = (f.relation for f in fellows if update and f.names == {update.letter})
    return not all(map(_is_open_ended, own))


def _is_open_ended(restriction: Relation) -> bool:
    """Whether it leaves out no round that has a number, after the first."""
    small, large = children(restriction)[:: -1 if restriction.sign[0] == ">" else 1]
    start = integer_of(small) in (0, 1)
    plain = isinstance(large, Space) or (not is_closed(large) and (start or not is_closed(small)))
    return restriction.sign != "!=" and bool(plain)


def rounds_in(relation: Relation, view: View) -> Iterator[tuple[Relation, str]]:
    """That a letter which names a round names none before the first."""
    free = free_variables(relation)
    for part in dict.fromkeys(walk(relation)):
        for update in islice(updates(view, key_of(part)), 1):
            (letter, offset), first = shifted(slots(part)[update.position]), update.start(view)
            if letter in free and offset in (0, 1) and first is not None:
                bound = Relation(Symbol(letter), ">=", as_term(first))
                yield bound, f"{letter} counts the rounds from {first}"

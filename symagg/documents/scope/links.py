"""The relations that the links of a chain state, and which of them need a proof."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from symagg.documents.discourse.tree import Chain, Genre, Role, Sense, Sentence, Trait
from symagg.documents.results import Cause
from symagg.documents.scope.facts import Environment
from symagg.documents.scope.premises import Novelty, laid_down
from symagg.documents.shapes import (
    is_a_list,
    is_closed,
    is_datum,
    is_head,
    is_simple,
    key_of,
    slots,
)
from symagg.statements.widths import SQUARE
from symagg.terms import ZERO, Apply, Opaque, Relation, Sign, Space, Symbol, free_names, walk

UNREAD = Opaque("")
_STATING = (Role.DEDUCED, Role.SOLVED)


def parts(
    chain: Chain, position: int, novelty: Novelty, kind: Genre
) -> Iterator[tuple[tuple[Relation, ...], Cause | None]]:
    """The relations of a link, each with the reason why it needs no proof, if there is one."""
    link, defining = chain.links[position], kind is Genre.DEFINITION
    if link.form is Sense.COMPARISON:
        shared = _shared(chain, position, novelty)
        if shared and (reason := laid_down(chain, 0, shared[0], novelty, defining)):
            yield shared, reason
            return
        for readings in link.parts:
            own = laid_down(chain, position, readings[0], novelty, defining)
            if own and not position and chain.optimum and chain.optimum.is_of_a_formula:
                yield readings, None  # A choice that is called the best is also a claim.
            yield readings, None if shared else own
        return
    left, right = chain.sides[position : position + 2]
    if link.form is Sense.APPROACH:
        taken = key_of(left)[1:] == (0, 0) and is_head(left) and right and is_closed(right)
        follows = left is not None and chain.role is Role.DEDUCED and novelty.binding(left)
        others = novelty.environment.limits.keys() - {key_of(left)[0]}
        taken = taken and (chain.role.assumes or not (others or follows))
        yield link.parts[0], Cause.CASE if taken else None
        return
    # What cannot be read is laid down, or not, as an equation for its left side would be.
    sign: Sign = "=" if link.form is Sense.UNREAD and link.equates else "<="
    stand_in = Relation(
        left or Opaque(link.source, tuple(map(Symbol, sorted(chain.names)))), sign, UNREAD
    )
    asserted = chain.role in (Role.DEDUCED, Role.CLAIMED) or is_closed(stand_in.left) or position
    if link.form is Sense.UNREAD:
        given = None if position else laid_down(chain, 0, stand_in, novelty, defining)
    else:
        defined = not is_head(stand_in.left) or not novelty.is_undefined(stand_in.left, UNREAD)
        defined &= link.form is Sense.MEMBERSHIP and not link.fault and bool(link.parts)
        defined &= not is_a_list(stand_in.left)
        unmet = is_head(left) and key_of(left)[0] not in novelty.environment.seen
        asserted = asserted and not (unmet and link.parts and not _is_decidable(link.parts[0][0]))
        claimed = (asserted and link.form is not Sense.LIST) or (defined and not chain.role.assumes)
        given = None if claimed and not (position and chain.role.assumes) else Cause.HYPOTHESIS
    stated = link.parts if given or link.form is Sense.MEMBERSHIP else ()
    if link.form is Sense.LAW and is_conditional(stated, novelty.environment):
        stated = ()
    checkable = [part for part in stated if given or _is_decidable(part[0])]
    yield from ((part, given) for part in checkable)
    unread = link.fault and link.form is not Sense.LAW
    if not checkable or unread or len(checkable) < len(stated):
        yield (), given


def is_conditional(law: Sequence[tuple[Relation, ...]], environment: Environment) -> bool:
    """Whether a law has a random parameter, and so holds only given that."""
    random = environment.names(Trait.RANDOM)
    return any(random & free_names(part[0].right) for part in law)


def _is_decidable(relation: Relation) -> bool:
    return not isinstance(relation.right, Space) or relation.right.kind in SQUARE


def _shared(chain: Chain, position: int, novelty: Novelty) -> tuple[Relation, ...]:
    """In `a = b = 0`, each name gets the last side."""
    *names, value = chain.sides
    equal = all(link.equates for link in chain.links)
    if len(names) < 2 or not equal or value is None or not all(map(is_head, names)):
        return ()
    worked = any(isinstance(name, Apply) and not all(map(is_simple, slots(name))) for name in names)
    if worked:
        return ()
    head = names[position]
    assert head is not None
    symbols = all(isinstance(name, Symbol) for name in names)
    plain = is_closed(value) or (symbols and (chain.role.assumes or novelty.is_new(head, value)))
    return (Relation(head, "=", value),) if plain else ()


def is_conclusion(chain: Chain, novelty: Novelty) -> bool:
    """Whether a chain in a theorem says something to prove, and is no datum or bound."""
    if chain.role not in (Role.PLAIN, Role.DEDUCED) or chain.links[0].defines:
        return False
    if chain.role is Role.DEDUCED or chain.displayed:
        return chain.links[0].form is not Sense.LIST
    ends = [side for side in (chain.sides[0], chain.sides[-1]) if side is not None]
    if chain.links[0].form is not Sense.COMPARISON:
        return False
    simple = all(map(is_simple, ends))
    compared = (
        not chain.links[0].equates
        and any(isinstance(side, Apply) for side in ends)
        and not any(map(is_closed, ends))
    )
    known = any(is_head(side) and not novelty.is_undefined(side, ZERO) for side in ends)
    return not simple or compared or known


def with_glosses_first(chains: Sequence[Chain], met: frozenset[str]) -> list[Chain]:
    """In `w = a/Z, Z = …` the second formula says what a new name in the first stands for."""
    ordered: list[Chain] = []
    for chain in chains:
        head, body = chain.sides[:2]
        name, above = key_of(head)[0], (c for c in ordered[-1:] if c.in_display & chain.in_display)
        users = (c for c in above if c.sides[0] and c.sides[-1] and name in free_names(c.sides[-1]))
        apart = (c for c in users if body and c.sides[0] not in set(walk(body)))
        new = is_head(head) and name not in met and body and not is_closed(body)
        if new and chain.links[0].equates and chain.role in _STATING and any(apart):
            ordered.insert(-1, replace(chain, role=Role.DEFINED))
        else:
            ordered.append(chain)
    return ordered


def alternatives_in(sentence: Sentence) -> list[Chain]:
    """The chains that give one name several values, as in "the roots x = 1 and x = 2"."""
    inline = (c for c in sentence.chains if not (c.links[1:] or c.restrictions or c.displayed))
    heads = [c.sides[0] for c in inline if c.role in (Role.PLAIN, Role.NOTED)]
    valued = (c for c in sentence.chains if all(s and is_datum(s) for s in c.sides[1:]))
    stated = (c for c in valued if c.links[0].form is Sense.COMPARISON and is_head(c.sides[0]))
    return [chain for chain in stated if heads.count(chain.sides[0]) > 1]

"""Which relations are laid down, and not asserted. The mathematics decides before the words do.

A relation is laid down if it defines a name that is new, or is a constraint that is brought in as
one. A later link of a chain, a relation between numbers and whatever follows a deduction are not.
"""

from functools import lru_cache

from symagg.documents.discourse.tree import Chain, Cue, Genre, Role, Sense
from symagg.documents.results import Cause
from symagg.documents.scope.facts import Environment, Stated, Usage, View
from symagg.documents.scope.recurrences import as_update
from symagg.documents.scope.theories import Theories
from symagg.documents.scope.theories.distributions import variable_of
from symagg.documents.scope.unfolding import EVERYTHING, Depth, Unfolding
from symagg.documents.shapes import (
    PROBABILITY,
    RISKS,
    SPREADS,
    has_families,
    has_opaque,
    is_closed,
    is_datum,
    is_head,
    is_marked,
    is_numeric,
    is_simple,
    is_slope,
    key_of,
    letter_of,
    slots,
    unsquared,
    vocabulary,
)
from symagg.errors import SymaggError
from symagg.terms import (
    ZERO,
    Add,
    Apply,
    Big,
    Call,
    Derivative,
    Moment,
    Mul,
    Relation,
    Symbol,
    Term,
    children,
    free_names,
    walk,
)

OPTIMA = frozenset(
    {Cue.BEST, Cue.MINIMUM, Cue.MAXIMUM, Cue.VANISHING, Cue.BEST_TEMPERATURE, Cue.BEST_WEIGHTS}
)
_CHANCES = (PROBABILITY.name, "P", "Pr")
_SIZES = ("n", "M", "pi")
_NO_SURPRISE = Relation(Mul((ZERO, Call("log", (ZERO,)))), "=", ZERO)  # A convention.


class Novelty:
    """What an environment already says of the names in a relation."""

    def __init__(self, environment: Environment) -> None:
        self.environment, self.theories = environment, Theories(View(environment))
        self.unfolded = lru_cache(maxsize=None)(self._unfolded)

    def unfolding(self, depth: Depth = EVERYTHING) -> Unfolding:
        return self.theories.unfolding(depth)

    def _unfolded(self, term: Term, depth: Depth = EVERYTHING) -> Term:
        try:
            return self.unfolding(depth)(term)
        except SymaggError:
            return term

    def binding(self, head: Term) -> Stated | None:
        found = self.unfolding().fact_for(head) if isinstance(head, Symbol | Apply) else None
        return found[0] if found else None

    def is_determined(self, relation: Relation) -> bool:
        """Whether formulas in scope make both sides numbers. A plain value may be given anew."""
        sides = children(relation)
        plain = any(
            is_head(s)
            and (((b := self.binding(s)) and b.use is Usage.VALUE) or key_of(s)[0] in _SIZES)
            for s in sides
        )
        return not plain and all(is_closed(self.unfolded(side)) for side in sides)

    def is_circular(self, head: Term, body: Term) -> bool:
        """Whether a head occurs in its own would-be definition."""

        def holds_head(term: Term) -> bool:
            own = (p for p in walk(term) if key_of(p)[1:] == key_of(head)[1:])
            names = (key_of(head)[0], key_of(head)[0] + "'" * bool(key_of(head)[2]))
            return any(key_of(p)[0] in names and _may_coincide(p, head) for p in own)

        return not is_closed(body) and (
            holds_head(body) or holds_head(self.unfolded(body, Depth()))
        )

    def is_undefined(self, head: Term, body: Term) -> bool:
        """Whether neither a formula nor a convention says what `head` is."""
        name = key_of(head)[0]
        if key_of(self.unfolded(head, Depth(values=True))) != key_of(head):
            return False
        usual = self.unfolded(head)
        if key_of(usual) == key_of(head) or name in _SIZES or variable_of(head):
            return True
        # A text may define a risk or a weight in its own way, by a formula in the data.
        names = free_names(body)
        related = bool(names & {*RISKS}) if name in RISKS else name == "w" and name in names
        share = any(key_of(part)[:3] == ("w", 1, 1) for part in walk(body))
        worked = name == "w" and is_closed(usual) and is_closed(self.unfolded(body))
        return has_families(body) and not (
            related or share or worked or names == {"w"} == free_names(usual)
        )

    def is_new(self, head: Term, body: Term) -> bool:
        """Whether `head = body` can only define it."""
        name = key_of(head)[0]
        stated = (f for f in self.environment.relations if name in f.names and not f.steps)
        equations = (f for f in stated if f.relation.sign == "=" and not f.worded)
        parts = (
            p for f in equations for p in walk(f.relation.left if as_update(f) else f.relation)
        )
        tied = any(key_of(p) == key_of(head) and _may_coincide(p, head) for p in parts)
        if tied or head in self.environment.concluded:
            return False
        return self.is_undefined(head, body) and not self.is_circular(head, body)

    def brings_a_name(self, relation: Relation) -> bool:
        names = vocabulary(relation) - self.environment.known
        return bool(names - self.environment.bound)


def _may_coincide(part: Term, head: Term) -> bool:
    pairs = zip(slots(part), slots(head), strict=True)
    return all(a == b or not is_closed(a) or not is_closed(b) for a, b in pairs)


def laid_down(
    chain: Chain, position: int, relation: Relation, novelty: Novelty, defining: bool
) -> Cause | None:
    """Why a link needs no proof, or nothing if it does. In a `defining` block no cue is needed."""
    link, relation = chain.links[position], unsquared(relation)
    if relation == _NO_SURPRISE:
        return Cause.DEFINITION
    if chain.role in (Role.CLAIMED, Role.DENIED) or is_closed(relation):
        return None
    if link.defines or link.posed:
        return Cause.DEFINITION if link.defines else Cause.POSED
    if position:
        return _later(chain, position, relation, novelty)
    located = chain.cues & OPTIMA and isinstance(relation.left, Symbol) and relation.sign == "="
    if chain.role is Role.DEDUCED or (located and chain.role is not Role.DEFINED):
        return None
    arguments = relation.left.arguments if isinstance(relation.left, Apply) else ()
    compound = any(isinstance(each, Add) and len(free_names(each)) > 1 for each in arguments)
    if relation.sign in ("=", "~") and is_head(relation.left) and not compound:
        return _of_a_head(chain, relation, novelty)
    if _names_its_left(chain, 0, relation, novelty):
        return Cause.DEFINITION
    return _reason(chain.role) if _is_constraint(chain, relation, novelty, defining) else None


def is_recalled(chain: Chain, kind: Genre) -> bool:
    """Whether what would be laid down is stated as a known result, with no word to define it."""
    link, (head, last), cues = chain.links[0], (chain.sides[0], chain.sides[-1]), chain.cues
    datum = last is not None and is_closed(last) and isinstance(head, Symbol)
    local = kind in (Genre.DEFINITION, Genre.EXAMPLE, Genre.SOLUTION)
    if link.defines or datum or local or link.form is Sense.LIST:
        return False
    shown = chain.displayed or (chain.in_display and (link.equates or link.form is Sense.LAW))
    if kind is Genre.PROOF and shown and Cue.RESULTING in cues:
        return True
    if chain.role is Role.NOTED and chain.displayed and link.equates and not is_head(head):
        return last is None or not is_closed(last)
    formal = kind in (Genre.PROOF, Genre.THEOREM)
    if formal and Cue.EQUATED in cues and not (chain.role.assumes and chain.governed):
        return shown or kind is Genre.PROOF
    distant = chain.role is Role.SUPPOSED and kind is Genre.PROOF and not is_head(head)
    distant |= chain.role is Role.NOTED
    if chain.role is not Role.PLAIN and (not distant or chain.governed):
        return False
    said = Cue.OBSERVED in cues or (Cue.RESTATED in cues and not is_head(head))
    meant = isinstance(head, Moment) or key_of(head)[0] in _CHANCES
    worked = last is None or not is_simple(last) or key_of(last)[0] in _CHANCES
    worked &= meant and link.equates
    return said or worked or (shown and (formal or bool(chain.references)))


def _reason(role: Role) -> Cause | None:
    return {Role.PASSING: Cause.CASE, Role.SOLVED: Cause.POSED}.get(role, Cause.HYPOTHESIS)


def _is_supposed(chain: Chain) -> bool:
    return chain.governed and chain.role in (Role.SUPPOSED, Role.DEFINED, Role.PASSING)


def _later(chain: Chain, position: int, relation: Relation, novelty: Novelty) -> Cause | None:
    """A later link lays down only a name at the end, a bound, or a value that is asked for."""
    if _names_its_left(chain, position, relation, novelty):
        return Cause.DEFINITION
    last, first = position == len(chain.links) - 1, chain.sides[0]
    if novelty.is_determined(relation):
        return None
    if relation.sign not in ("=", "~"):
        bounds = all(map(is_simple, children(relation)))
        supposed = _is_supposed(chain) and not (chain.displayed and chain.links[2:])
        opened = chain.links[0].parts and laid_down(
            chain, 0, chain.links[0].parts[0][0], novelty, False
        )
        return _reason(chain.role) if opened and (bounds or supposed) else None
    slope = is_slope(first)
    asked = chain.role in (Role.SOLVED, Role.PASSING) or (
        _is_supposed(chain) and not is_head(first)
    )
    zeroed = slope and relation.right == ZERO
    if last and is_closed(relation.right) and (asked or zeroed):
        return _reason(Role.SOLVED if slope else chain.role)
    return None


def _names_its_left(chain: Chain, position: int, relation: Relation, novelty: Novelty) -> bool:
    """Whether the last side is a name that is met for the first time, as in `a + b = s`."""
    right = relation.right
    if relation.sign != "=" or position < len(chain.links) - 1 or not is_head(right):
        return False
    earlier = frozenset[str]().union(*(free_names(side) for side in chain.sides[:-1] if side))
    unseen = key_of(right)[0] not in novelty.environment.seen | earlier
    plain = letter_of(key_of(right)[0]) not in ("0", "1", "I")
    plain &= not has_opaque(right) and all(map(is_simple, slots(right)))
    plain &= not (position and key_of(right)[0] in _CHANCES)
    return unseen and plain and novelty.is_new(right, relation.left)


def _of_a_head(chain: Chain, relation: Relation, novelty: Novelty) -> Cause | None:
    head, body = relation.left, relation.right
    named = Cause.DATA if is_closed(body) else Cause.DEFINITION
    if novelty.is_new(head, body):
        return None if chain.role is Role.SOLVED and not chain.governed else named
    earlier = novelty.binding(head)
    if earlier and earlier.use is Usage.VALUE and is_closed(body):
        respelt = isinstance(earlier.relation.right, Call) != isinstance(body, Call)  # σ, then σ².
        spread = letter_of(key_of(head)[0]) in SPREADS
        if respelt and spread and (Cue.RESTATED in chain.cues or not _is_supposed(chain)):
            return None
    if (
        key_of(head)[0].endswith("'")
        and (chain.role is not Role.SOLVED or not is_closed(body))
        and not novelty.is_undefined(head, body)
    ):
        return _reason(chain.role) if _is_supposed(chain) else None
    if chain.role is Role.SOLVED:
        posed = chain.governed and not chain.follows_row and isinstance(head, Apply)
        return Cause.POSED if posed else None
    if Cue.RESTATED in chain.cues and earlier is None:
        return None
    if earlier and earlier.parameters and Cue.RESULTING in chain.cues:
        return None
    if _is_supposed(chain):
        return named if chain.role is not Role.PASSING else Cause.CASE
    if earlier is None:
        recurs = slots(head) and novelty.is_circular(head, body) and head not in walk(body)
        recurs = recurs and not chain.follows_row
        # With no data in scope, the value of a risk or a weight is the data.
        stated = (
            not has_families(body)
            and has_families(novelty.unfolded(head))
            and not novelty.environment.concluded
        )
        own = chain.role.assumes and novelty.is_undefined(head, body)
        return named if recurs or own or (stated and not novelty.is_undefined(head, body)) else None
    if earlier.use is Usage.VALUE and not earlier.steps:
        plain = is_datum(earlier.relation.right) or not is_datum(body)
        return named if plain and relation.sign == "=" else None
    general = slots(head) == slots(earlier.relation.left) or all(
        isinstance(each, Symbol)
        and not (is_marked(each) or novelty.binding(each) or any(map(is_closed, each.indices)))
        for each in slots(head)
    )
    general |= not (isinstance(head, Apply) or chain.links[1:] or all(map(is_closed, slots(head))))
    later = earlier.example < novelty.environment.example and general
    anew = (later and Cue.OBEYING not in chain.cues) or (chain.role.assumes and is_datum(body))
    return named if anew and not (is_closed(body) and is_numeric(novelty.unfolded(head))) else None


def _is_constraint(chain: Chain, relation: Relation, novelty: Novelty, defining: bool) -> bool:
    left, right = map(vocabulary, children(relation))
    quantities = all(_is_quantity(side) or is_closed(side) for side in children(relation))
    moments = {side.name for side in children(relation) if isinstance(side, Moment)}
    alike = left == right and (not quantities or len(moments) > 1)
    if chain.role is Role.SUPPOSED and not quantities and novelty.is_determined(relation):
        return False
    if _is_supposed(chain):
        return not (alike and relation.sign == "=" and len(left) > 1 and chain.role is Role.DEFINED)
    if chain.role is Role.SOLVED:
        same = not is_closed(relation.right) or len(left) == 1
        rewritten = not chain.governed or (chain.follows_row and same)
        identity = alike and (len(left) != 1 or isinstance(relation.left, Derivative))
        return not (rewritten or identity)
    stated = (f.relation for f in novelty.environment.relations if not f.steps)
    again = isinstance(relation.left, Moment) and any(
        (each.left, each.sign, "=") == (relation.left, "=", relation.sign) for each in stated
    )
    if alike or (again and chain.role is Role.NOTED) or novelty.is_determined(relation):
        return False
    if chain.role is Role.NOTED and Cue.OBEYING in chain.cues and left & novelty.environment.bound:
        return False
    if chain.role.assumes:
        own = chain.role is not Role.NOTED or chain.governed
        return own or quantities or novelty.brings_a_name(relation)
    if has_opaque(relation.left) and not defining:
        return False
    above = novelty.environment.relations[-1:]
    system = (
        chain.follows_row
        and (len(left) > 1 or has_families(relation.left) or novelty.brings_a_name(relation))
        and is_closed(relation.right)
        and any(not f.steps and is_closed(f.relation.right) for f in above)
    )
    simple = quantities or (
        is_closed(relation.right) and chain.displayed and not has_families(relation.left)
    )
    introduced = novelty.brings_a_name(relation) and all(
        not is_head(side) or novelty.is_undefined(side, ZERO) for side in children(relation)
    )
    return (
        system or (defining and simple) or (introduced and (simple or Cue.EQUATION in chain.cues))
    )


def _is_quantity(term: Term) -> bool:
    """A head, or a moment or sum of heads."""
    if isinstance(term, Moment):
        return not any(isinstance(part, Add | Big) for part in walk(term))
    if isinstance(term, Big):
        return is_head(term.body)
    return is_head(term)

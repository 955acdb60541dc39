"""What a relation leaves in scope, for how long, and what it withdraws."""

from dataclasses import replace

from symagg.documents.discourse.tree import Chain, Cue, Description, Genre, Role, Sense, Trait
from symagg.documents.scope.facts import Environment, Lifetime, Stated, Usage, View
from symagg.documents.scope.premises import Novelty
from symagg.documents.scope.recurrences import as_update, updates
from symagg.documents.scope.unfolding import Depth
from symagg.documents.shapes import (
    PROBABILITY,
    has_families,
    has_tuples,
    is_a_list,
    is_chosen,
    is_closed,
    is_datum,
    is_head,
    is_marked,
    is_simple,
    key_of,
    letter_of,
    slots,
    symbols_in,
    vocabulary,
)
from symagg.prover import Context, decide
from symagg.terms import (
    ONE,
    ZERO,
    Apply,
    Big,
    Number,
    Quantified,
    Relation,
    Sign,
    Space,
    Symbol,
    Term,
    children,
    free_indices,
    free_names,
    free_variables,
    walk,
)

_LOCAL = (Genre.EXAMPLE, Genre.SOLUTION, Genre.PROOF)
_RUNNING = frozenset("ijkt")
_STRICT: dict[Sign, Sign] = {"<=": "<", ">=": ">"}
_TRIVIAL = Relation(ZERO, "=", ZERO)


def fact_of(
    relation: Relation, chain: Chain, novelty: Novelty, source: str, line: int, asserted: bool
) -> Stated:
    """A relation as a definition, a value or neither. A restriction becomes part of it."""
    approximate, example = relation.sign == "~", novelty.environment.example
    relation = replace(relation, sign="=") if approximate else relation
    head, body = children(relation)
    fact = Stated(relation, Usage.RELATION, source, line, example=example, approximate=approximate)
    binds = relation.sign == "=" and is_head(head) and not novelty.is_circular(head, body)
    if binds and not is_closed(body):
        recurs = asserted and any(updates(novelty.theories.view, key_of(head)))
        derived = asserted or chain.role is Role.SOLVED
        binds = not recurs and (not derived or novelty.is_undefined(head, body))
    elif binds and chain.role is Role.SOLVED and not asserted:
        binds = novelty.binding(head) is None or not isinstance(head, Apply)
    indexed = any(free_variables(each) & free_indices(relation) for each in chain.restrictions)
    if binds and (not indexed or (_is_whole_range(chain.restrictions) and free_indices(body))):
        head = _at_indices(head, novelty) if is_closed(body) else head
        parameters = _parameters(head, body, novelty, chain.restrictions)
        use = Usage.VALUE if is_closed(body) and not parameters else Usage.DEFINITION
        domain = () if indexed else chain.restrictions
        first = chain.links[0]
        fact = replace(fact, scaled=first.form is Sense.COMPARISON and not first.direct)
        return replace(
            fact, relation=Relation(head, "=", body), use=use, parameters=parameters, domain=domain
        )
    if chain.restrictions:
        letters = frozenset[str]().union(*map(free_variables, chain.restrictions))
        own = letters & (
            free_indices(relation) | {key_of(s)[0] for side in (head, body) for s in slots(side)}
        )
        names = tuple(sorted(own - novelty.environment.names(Trait.PARTICULAR)))
        return replace(
            fact, relation=Quantified(head, relation.sign, body, names, chain.restrictions)
        )
    return fact


def is_naming(fact: Stated, chain: Chain, environment: Environment, met: frozenset[str]) -> bool:
    """Whether a name is first met in this formula, and so means what it says.

    That is a function, a vector or a recurrence, or else a family or a name with a hat or a star
    that no words have named. That the formula is the one that they describe is still to be shown.
    """
    head = fact.relation.left
    if chain.role is Role.CLAIMED or is_closed(fact.relation.right):
        return False
    if as_update(replace(fact, steps=())):
        view = View(environment)
        heads = (f.relation.left for f in view.bound(key_of(head)))
        starts = all(any(map(is_closed, slots(each))) for each in heads)
        return starts and not any(updates(view, key_of(head)))
    wide = key_of(head) in environment.section.matrices
    made = is_marked(head) or (slots(head) and set(slots(head)) <= fact.parameters)
    made = made and key_of(head)[0] not in environment.seen
    made = made or wide or (isinstance(head, Apply) and set(head.arguments) <= fact.parameters)
    return fact.use is Usage.DEFINITION and bool(made) and key_of(head)[0] not in met


def _is_whole_range(restrictions: tuple[Relation, ...]) -> bool:
    """Whether these say only that an index runs from 0 or 1 to some count."""
    counts = {s for each in restrictions if isinstance(s := each.right, Symbol)}
    counts = {each for each in counts if each.name not in _RUNNING}
    return all(
        isinstance(each.right, Space)
        or (each.sign == ">=" and each.right in (ZERO, ONE))
        or (each.sign == "<=" and (each.right in counts or each.left == ONE))
        for each in restrictions
    )


def _at_indices(head: Term, novelty: Novelty) -> Term:
    """`y_i` is `y_2` where i = 2."""

    def placed(slot: Term) -> Term:
        if isinstance(slot, Symbol) and slot.indices:
            return Symbol(slot.name, tuple(map(placed, slot.indices)))
        return novelty.unfolded(slot, Depth(values=True)) if key_of(slot)[0] in _RUNNING else slot

    if isinstance(head, Apply):
        function = Symbol(head.function.name, tuple(map(placed, head.function.indices)))
        return Apply(function, tuple(map(placed, head.arguments)))
    return placed(head) if slots(head) else head


def _parameters(
    head: Term, body: Term, novelty: Novelty, domain: tuple[Relation, ...]
) -> frozenset[Term]:
    """The parts of a head that stand for anything: the j and x of `f_j(x)`."""
    if not slots(head):
        return frozenset()
    particular, random = map(novelty.environment.names, (Trait.PARTICULAR, Trait.RANDOM))
    found = set()
    names = free_names(body).union(
        free_names(novelty.unfolded(body, Depth(conventions=True))), *map(free_names, domain)
    )
    pointwise = letter_of(key_of(head)[0]) in set("fgh") and not has_families(body)
    for position, slot in enumerate(slots(head)):
        if not isinstance(slot, Symbol):
            continue
        entry = slot.indices and slot.name != "f" and key_of(head)[0] != PROBABILITY.name
        if entry and slot in walk(body):
            found.add(slot)
        elif slot.indices:
            found.update(i for i in slot.indices if isinstance(i, Symbol) and i.name in names)
        elif position < key_of(head)[1]:
            found.update([slot] * (slot.name in (_RUNNING | names) - particular))
        # A function of a random variable, such as its skewness, depends on more than its value.
        elif pointwise or (letter_of(slot.name) not in "UVWXYZAB" and slot.name not in random):
            point = slot.name in particular and is_simple(body)
            runs = slot.name in names or (slot.name == "x" and is_closed(body))
            found.update([slot] * (runs and not point))
    return frozenset(found)


def is_passing(fact: Stated, chain: Chain) -> bool:
    """Whether it is said for one sentence. "At w* = …" gives the name its meaning."""
    named = is_chosen(fact.relation.left) and fact.use is Usage.DEFINITION
    return chain.role is Role.PASSING and not named


def lifetime_of(fact: Stated, chain: Chain, kind: Genre, novelty: Novelty) -> Lifetime:
    """How long something that is laid down lasts."""
    relation = fact.relation
    if is_passing(fact, chain):
        return Lifetime.SENTENCE
    if Cue.STANDING in chain.cues and kind not in _LOCAL:
        return Lifetime.DOCUMENT
    if fact.use is Usage.VALUE or kind in _LOCAL:
        return Lifetime.EXAMPLE
    general = (
        fact.use is Usage.DEFINITION
        and not _has_data(relation)
        and not is_closed(novelty.unfolded(relation.right))
    )
    general &= kind is not Genre.THEOREM or chain.role is not Role.SUPPOSED or bool(fact.parameters)
    standing = kind is Genre.DEFINITION or (kind is not Genre.THEOREM and is_on_weights(relation))
    return Lifetime.DOCUMENT if general or standing else Lifetime.EXAMPLE


def _has_data(relation: Relation) -> bool:
    """Whether a formula holds the numbers of one example, and so ends with it."""
    indices = {index for symbol in symbols_in(relation) for index in symbol.indices}
    numbers = {part for part in walk(relation) if isinstance(part, Number)} - indices
    return has_tuples(relation.right) or any(number.value not in (0, 1, 2) for number in numbers)


def is_on_weights(relation: Relation) -> bool:
    """Whether a hypothesis is on weights, their sum or signs, or says what a fit minimises."""
    left, sign, right = relation.left, relation.sign, relation.right
    if sign == "<=" and "j" in free_indices(right):
        return any(is_marked(symbol) for symbol in symbols_in(left))
    if isinstance(left, Big):
        return is_head(left.body) and sign == "=" and right == ONE
    return (
        isinstance(left, Symbol) and bool(free_indices(left)) and right == ZERO and sign[0] == ">"
    )


def recorded(environment: Environment, fact: Stated, fellows: list[Stated]) -> Environment:
    """The environment with a fact. Its `fellows` came in the same sentence, and so stay."""
    rivals = [old for old in _rivals(environment, fact) if old not in fellows]
    ranged = {side for side in children(fact.relation) if isinstance(side, Symbol)}
    bounds = fact.relation.sign not in ("=", "!=") and any(map(is_closed, children(fact.relation)))
    if bounds and not fact.steps:
        environment = replace(environment, withheld=environment.withheld | ranged)
    if fact.use is Usage.VALUE:
        name = key_of(fact.relation.left)[0]
        altered = environment.altered and name not in ("y", "Y", "f", "pi")
        shrunk = any(has_tuples(f.relation.right) > has_tuples(fact.relation.right) for f in rivals)
        altered |= name in ("y", "Y") and shrunk
        limits = {each: point for each, point in environment.limits.items() if each != name}
        environment = replace(
            environment, withheld=environment.withheld - ranged, altered=altered, limits=limits
        )
    if rivals:
        # What was asserted may have followed from what is withdrawn.
        rivals += [old for old in environment.facts if old.steps and not fact.steps]
        environment = environment.hiding(rivals, fact.lifetime)
    return environment.adding(fact)


def _rivals(environment: Environment, fact: Stated) -> list[Stated]:
    """The facts whose place a new one takes."""
    head, body = children(fact.relation)
    own = environment.bindings.get(key_of(head), ()) if fact.use is not Usage.RELATION else ()
    alike = [old for old in own if (old.relation.left, old.domain) == (head, fact.domain)]
    if fact.steps:
        plain = (old for old in alike if old.use is Usage.VALUE and is_datum(old.relation.right))
        return [old for old in plain if is_datum(body) and old.relation.right != body]
    # A value for a name that has a formula stands beside it, until the formula's inputs change.
    others = (old for old in alike if old.relation != fact.relation)
    found = [old for old in others if fact.use is Usage.DEFINITION or old.use is Usage.VALUE]
    if fact.use is Usage.VALUE:
        values = (old for old in environment.local if old.use is Usage.VALUE and old not in alike)
        found += [old for old in values if _is_outdated(environment, old, key_of(head)[0])]
    recurrences = (old for old in environment.relations if as_update(fact) and as_update(old))
    found += [old for old in recurrences if key_of(old.relation.left) == key_of(head)]
    names = vocabulary(fact.relation)
    for old in (*environment.relations, *(environment.local if fact.use is Usage.RELATION else ())):
        if not old.steps and vocabulary(old.relation) == names and _is_another_case(fact, old):
            found.append(old)
    return found


def _is_outdated(environment: Environment, value: Stated, name: str) -> bool:
    key = key_of(value.relation.left)
    facts = (f for k in (key, (*key[:2], 1)) for f in environment.bindings.get(k, ()))
    inputs = (f.names - {key[0]} for f in facts if f.use is Usage.DEFINITION)
    return not slots(value.relation.left) and any(name in each for each in inputs)


def _is_another_case(new: Stated, old: Stated) -> bool:
    """Whether a hypothesis replaces another, as x < 0 does x > 0, or an equation a value."""
    first, second = new.relation, old.relation
    if isinstance(first, Quantified) or isinstance(second, Quantified) or first == second:
        return False
    if (first.sign == "=") != (second.sign == "="):
        return _clash(first, second)
    if first.sign == second.sign == "=" and (
        first.left == second.left
        or len(free_names(first)) == 1 == len(set(symbols_in(first)) | set(symbols_in(second)))
    ):
        return new.use is Usage.RELATION or first.left == second.left or _clash(first, second)
    return _clash(
        *(replace(each, sign=_STRICT.get(each.sign, each.sign)) for each in (first, second))
    )


def _clash(first: Relation, second: Relation) -> bool:
    return decide(_TRIVIAL, Context((first, second)), refute=False, prune=False).contradictory


def vague(environment: Environment, chain: Chain, lifetime: Lifetime, given: bool) -> Environment:
    """Mark the names of a premise that was only partly understood. A head loses its meaning."""
    head = chain.sides[0]
    if (
        head
        and is_head(head)
        and given
        and chain.links[0].equates
        and chain.role is not Role.PASSING
    ):
        own = environment.bindings.get(key_of(head), ())
        environment = environment.without(old for old in own if old.relation.left == head)
    named = head is not None and ((is_head(head) and not chain.qualified) or is_a_list(head))
    subject = [head] if head and named else map(Symbol, sorted(chain.names))
    return environment.describing(Description(Trait.VAGUE, tuple(subject)), lifetime)

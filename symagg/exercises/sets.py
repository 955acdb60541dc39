"""Sets of exercises: the tutorials' own, fresh variants, and one on an instructor's problem."""

import secrets
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, cycle, islice, repeat
from pathlib import Path
from random import Random

from symagg.aggregation.problem import Problem
from symagg.errors import LimitError, SymaggError, quoted
from symagg.exact.digits import check_digits
from symagg.exercises.kinds import KINDS
from symagg.exercises.kinds.own import OWN, own_given
from symagg.exercises.model import Drawn, Exercise, Given, Kind
from symagg.exercises.parts import Part
from symagg.exercises.traps import with_options

MAX_COUNT = 10_000
# A kind has run out of variants when this many draws in a row give nothing new.
MAX_FRUITLESS_DRAWS = 5_000
# Requirements are too strict when they have turned down this many draws, and all but one in 100.
MAX_REJECTED_DRAWS = 1_000

Variant = tuple[Kind, Given | Drawn]


def fresh_seed() -> int:
    """Twenty digits from the system's source of secrets: too many to find by trying."""
    return 10**19 + secrets.randbelow(9 * 10**19)


def standard(kinds: Sequence[str] = ()) -> list[Exercise]:
    """The tutorials' exercises. A named kind that they lack is shown by its first variant."""
    chosen = _named(kinds) or [kind for kind in KINDS.values() if kind.example]
    return _numbered([(kind, kind.example or next(_draws(kind, 0))) for kind in chosen])


def variants(
    count: int | None = None, seed: int = 0, kinds: Sequence[str | Path] = ()
) -> list[Exercise]:
    """Distinct exercises, of each kind in turn; by default one of each.

    A kind is a name, or the path of an exercise file. By default, they are the numeric ones.
    """
    chosen = _chosen(kinds)
    if not any(kind.draw for kind in chosen):
        raise SymaggError(f"the kind {chosen[0].name} is conceptual, and has no variants")
    count = _checked(len(chosen) if count is None else count)
    drawn = list(islice(_in_turn(chosen, seed), count))
    if len(drawn) < count:
        raise LimitError(
            f"only {len(drawn):,} distinct variants were found of "
            f"{', '.join(kind.name for kind in chosen)}; ask for fewer, or add another kind"
        )
    return _numbered(drawn)


def for_students(
    students: int, count: int | None = None, seed: int = 0, kinds: Sequence[str | Path] = ()
) -> Iterator[list[Exercise]]:
    """A sheet for each student, with the same kinds in the same places.

    A kind with too few variants deals them all out before it repeats one. One more student changes
    none of the earlier sheets.
    """
    chosen = _chosen(kinds)
    count = _checked(len(chosen) if count is None else count)
    _checked(count * students)
    places = Counter(islice(cycle(chosen), count))
    hands = {kind: _dealt(kind, seed, size) for kind, size in places.items()}
    for _ in range(students):
        dealt = {kind: iter(next(hand)) for kind, hand in hands.items()}
        yield _numbered([(kind, next(dealt[kind])) for kind in islice(cycle(chosen), count)])


def from_problem(problem: Problem, temperatures: Sequence[object] = ()) -> list[Exercise]:
    """One exercise on this problem, at these temperatures or at one that suits its risks."""
    return _numbered([(OWN, own_given(problem, temperatures))])


def adapted(
    exercises: Sequence[Exercise], digits: int | None = None, choices: bool = False, seed: int = 0
) -> list[Exercise]:
    """The exercises with these digits asked of decimals, and with options to choose from."""
    changed = []
    for exercise in exercises:
        parts = exercise.question.parts
        if digits is not None:
            parts = [replace(part, digits=check_digits(digits)) for part in parts]
        if choices:
            parts = [
                multiple_choice(exercise, part, place, seed) for place, part in enumerate(parts)
            ]
        changed.append(replace(exercise, question=replace(exercise.question, parts=parts)))
    return changed


def multiple_choice(exercise: Exercise, part: Part, place: int, seed: int) -> Part:
    """The part with options, if it has a distractor. Any letter is as likely to be right."""
    part = with_options(part)
    random = Random(f"{seed} {exercise.number} {exercise.kind} {exercise.given.stored()} {place}")
    return replace(part, options=tuple(random.sample(part.options, len(part.options))))


def _checked(count: int) -> int:
    if count < 1:
        raise SymaggError(f"the count must be at least 1, not {count}")
    if count > MAX_COUNT:
        raise LimitError(f"a count of {count:,} exercises is past the limit of {MAX_COUNT:,}")
    return count


def _chosen(kinds: Sequence[str | Path]) -> list[Kind]:
    return _named(kinds) or [kind for kind in KINDS.values() if kind.draw]


def _named(names: Sequence[str | Path]) -> list[Kind]:
    kinds: dict[str, Kind] = {}
    for name in dict.fromkeys(names):
        if isinstance(name, Path):
            from symagg.exercises.authored import load_kind

            if name.name in kinds:
                raise SymaggError(f"{name}: another exercise file has this name; rename one")
            kinds[name.name] = load_kind(name)
        elif name in KINDS:
            kinds[name] = KINDS[name]
        else:
            raise SymaggError(f"there is no kind {quoted(name)}; choose from {', '.join(KINDS)}")
    return list(kinds.values())


def _numbered(drawn: Sequence[Variant]) -> list[Exercise]:
    return [
        Exercise(number, kind.name, kind.title, given, kind.pose(given))
        for number, (kind, given) in enumerate(drawn, start=1)
    ]


def _in_turn(kinds: Sequence[Kind], seed: int) -> Iterator[Variant]:
    """One variant of each kind in turn. The other kinds stand in for one that has run out."""
    left = {kind: _draws(kind, seed) for kind in kinds}
    while left:
        for kind, draws in list(left.items()):
            if (given := next(draws, None)) is None:
                del left[kind]
            else:
                yield kind, given


def _dealt(kind: Kind, seed: int, size: int) -> Iterator[list[Given | Drawn]]:
    """Hands of distinct variants, without end. Once all have been dealt, they are shuffled."""
    deck: list[Given | Drawn] = []
    for given in _draws(kind, seed):
        deck.append(given)
        if not len(deck) % size:
            yield deck[-size:]
    if len(deck) < size:
        raise LimitError(f"{kind.name} has too few variants to stand {size} times on a paper")
    random = Random(f"{kind.name} {seed} again")
    orders = (random.sample(deck, len(deck)) for _ in repeat(None))
    starts = range(0, len(deck) - size + 1, size)
    yield from chain.from_iterable((order[k : k + size] for k in starts) for order in orders)


def _draws(kind: Kind, seed: int) -> Iterator[Given | Drawn]:
    """A kind's variants. They do not depend on which other kinds are asked for."""
    if kind.draw is None:
        yield from filter(None, [kind.example])
        return
    random = Random(f"{kind.name} {seed}")
    seen: set[Given | Drawn | None] = {kind.example}
    unmet: Counter[str] = Counter()
    draws = fruitless = 0
    while fruitless < MAX_FRUITLESS_DRAWS:
        given, draws, fruitless = kind.draw(random), draws + 1, fruitless + 1
        if isinstance(given, str):
            unmet[given] += 1
            if unmet.total() >= max(MAX_REJECTED_DRAWS, 0.99 * draws):
                break
        elif given and given not in seen:
            seen.add(given)
            fruitless = 0
            yield given
    if 2 * unmet.total() > draws:
        ((requirement, failed),) = unmet.most_common(1)
        raise SymaggError(
            f"{kind.file}: {requirement}: too few draws meet it: {failed:,} of {draws:,} failed, "
            f"and the distinct variants ran out at {len(seen) - 1}; loosen it, or widen the draw"
        )

"""Wrong answers from the catalogue of mistakes, and those fit to offer beside the right one."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from itertools import islice

import sympy
from flint import arb

from symagg.aggregation.mistakes import MISTAKES
from symagg.aggregation.slips import Slip
from symagg.exact.precision import precision
from symagg.exact.reals import enclose
from symagg.exercises.parts import LETTERS, Part, Trap, Value, entries
from symagg.render.report import Text
from symagg.terms.conversion import Verbatim

# Two answers are well apart if they differ by this share of the larger one, and by a unit in
# the last digit asked for.
APART = 0.05
# An option this much smaller than the answer would be picked by nobody.
NEGLIGIBLE = 1e-6

_RESCALE = "A summed loss is n times the mean loss, so the temperature must be n times as large."
TEMPERATURE_KEPT = f"The temperature is left as it was. {_RESCALE}"
TEMPERATURE_DIVIDED = f"The temperature is divided by n. {_RESCALE}"


def asked(
    prompt: Text, answer: Value, slips: Callable[[], Iterable[Slip]], pick: Callable[[Slip], Value]
) -> Part:
    """A part whose wrong answers are what `pick` takes from each slip."""

    def find_traps() -> Iterator[Trap]:
        made = _made(list(slips()))
        traps = dict.fromkeys(trap(slip.mistake.id, pick(slip)) for slip in made)
        return (found for found in traps if _differs(found.answer, answer))

    return Part(prompt, answer, find_traps)


def trap(mistake: str, answer: Value, feedback: str = "") -> Trap:
    """A mistake of the catalogue, by its id, with the answer that it gives.

    A question that runs the other way from the catalogue's cure brings its own `feedback`.
    """
    entry = MISTAKES[mistake]
    return Trap(mistake, feedback or f"{entry.description} {entry.cure}", answer)


def once(find: Callable[..., Sequence[Slip]], *arguments: object) -> Callable[[], Sequence[Slip]]:
    """Slips that several parts share, found when the first one needs them."""
    return cache(lambda: find(*arguments))


def distractors(answer: Value, traps: Iterable[Trap], digits: int) -> Iterator[Trap]:
    """The traps that are well apart from the answer and from each other."""
    taken, share = [_balls(answer)], max(APART, 10.0 ** (1 - min(digits, 3)))

    @precision(64)
    def apart(one: arb, other: arb) -> bool:
        return bool(abs(one - other) > share * abs(one).max(abs(other)))

    for trap in traps:
        balls = _balls(trap.answer)
        if all(any(map(apart, balls, other)) for other in taken):
            taken.append(balls)
            yield trap


def with_options(part: Part) -> Part:
    """The part as multiple choice, if it has a distractor. The answer is the first option."""
    if part.words or part.answer is None:
        return part
    tempting = (trap for trap in part.traps if _is_tempting(trap.answer, part.answer))
    apart: Iterable[Trap] = distractors(part.answer, tempting, part.digits)
    values = (part.answer, *(trap.answer for trap in part.traps))
    if any(isinstance(entry, Verbatim) for value in values for entry in entries(value)):
        # Numbers cannot be put in these. No mistake of a file is right, or it would be refused.
        apart = {trap.answer: trap for trap in part.traps}.values()
    wrong = islice(apart, len(LETTERS) - 1)
    options = [part.answer, *(trap.answer for trap in wrong)]
    return replace(part, options=tuple(options)) if options[1:] else part


def _made(slips: Sequence[Slip]) -> Iterator[Slip]:
    """The slips whose descriptions are true here: some fits have nothing to clip or to divide."""
    fits = [slip.weights for slip in slips if slip.mistake.id == "unconstrained"]
    clips = any(weight < 0 for fit in fits for weight in fit)
    for slip in slips:
        if slip.mistake.id == "clipped-unconstrained" and not clips:
            continue
        if slip.mistake.id != "nnls-normalized" or any(slip.weights):
            yield slip


def _balls(value: Value) -> list[arb]:
    return [*map(_ball, entries(value))]


@lru_cache(maxsize=4096)
def _ball(value: sympy.Expr) -> arb:
    """An enclosure of a number, or of a formula at one unremarkable point."""
    point = {s: sympy.Rational(sum(s.name.encode()), 37) for s in value.free_symbols}
    return enclose(value.xreplace(point), 64)


@precision(64)
def _is_tempting(option: Value, answer: Value) -> bool:
    pairs = zip(_balls(option), _balls(answer), strict=True)
    return not any(
        not wrong.is_zero() and abs(wrong) < NEGLIGIBLE * abs(right) for wrong, right in pairs
    )


def _differs(one: Value, other: Value) -> bool:
    return one != other and not all(map(arb.overlaps, _balls(one), _balls(other)))

"""Certify which candidates an optimum uses.

Weights are optimal just when they are the optimum on their own face, and no other candidate has a
negative slack 1 − Σ_i p_i P_ji/m_i. All optima have the same mixtures m, and so the same slacks.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from flint import arb, fmpq

from symagg.aggregation.simplex.active_set import Point
from symagg.aggregation.stacking import ties
from symagg.aggregation.stacking.face import Face, gains
from symagg.aggregation.stacking.guess import Guess, float_guess, refined
from symagg.aggregation.stacking.likelihoods import Likelihoods, as_matrix
from symagg.errors import UndecidedError, quoted
from symagg.exact.expsum import ball_sign, precisions
from symagg.exact.precision import precision

FIRST_BITS = 128
MAX_SUPPORT_BITS = 2**15
# In the units of `affordable_bits`.
MAX_SUPPORT_WORK = 3 * 10**6
# Up to this many entries need no float guess, nor SciPy's import.
_SMALL = 60
_MOST_NAMED = 8


@dataclass(frozen=True)
class Certified:
    """An optimum on independent rows of P, as `balls` on a `face`, and how ties share it."""

    face: list[int]
    balls: list[arb]
    exact: Point | None
    sharing: ties.Sharing


@dataclass(frozen=True)
class _Doubt:
    """What one precision left open, with a place for the candidates' names."""

    text: str
    candidates: Sequence[int]


def affordable_bits(data: Likelihoods, size: int, work: int) -> int:
    """The precision at which a step on a face of this size takes so many products of 1,000 bits."""
    return int(1000 * (work / (len(data.shares) * size * (size + 40))) ** (2 / 3))


def certify(data: Likelihoods, names: Sequence[str] | None) -> Certified:
    small = data.integers.size <= _SMALL
    guess = {} if small else float_guess(data)
    most = affordable_bits(data, len(guess) or len(data), MAX_SUPPORT_WORK)
    for bits in precisions(FIRST_BITS, min(max(most, 4 * FIRST_BITS), MAX_SUPPORT_BITS)):
        with precision(bits):
            if small or bits > FIRST_BITS:
                guess = refined(data, guess, bits)
            found = _attempt(data, dict(guess))
        if isinstance(found, Certified):
            return found
        doubt = found
    labels = [quoted(names[j]) if names else str(j + 1) for j in sorted(doubt.candidates)]
    rest = f" and {len(labels) - _MOST_NAMED:,} more" if labels[_MOST_NAMED:] else ""
    listed = f"candidate{'s' * (len(labels) > 1)} {', '.join(labels[:_MOST_NAMED])}{rest}"
    raise UndecidedError(f"stacking: {bits:,} bits do not settle {doubt.text.format(listed)}")


def _attempt(data: Likelihoods, guess: Guess) -> Certified | _Doubt:
    tried = set()
    while frozenset(guess) not in tried:
        tried.add(frozenset(guess))
        face = Face(data, list(guess))
        if not (balls := face.optimum(list(guess.values()))):
            return _Doubt("how {} divide their weight", face.members)
        # A weight that may be zero is left out, and its slack decides. The margin keeps the
        # corners around the others positive.
        kept = {j: w.mid() for j, w in zip(guess, balls, strict=True) if w > 4 * w.rad()}
        if kept and len(kept) < len(guess):
            guess = kept
            continue
        signs, swap = _slack_signs(face, balls)
        if swap is None:
            return _settled(data, face.members, balls, signs) if kept else _open(face.members)
        guess[swap[1]] = guess.pop(swap[0])
    return _open(list(guess))


def _open(candidates: Sequence[int]) -> _Doubt:
    return _Doubt("whether {} can have any weight", candidates)


def _slack_signs(face: Face, balls: list[arb]) -> tuple[dict[int, int | None], tuple | None]:
    """The signs that balls show, and any member that does worse than a candidate almost equal."""
    data, pulls = face.data, face.pulls(balls)
    outside = sorted(set(range(len(data))) - set(face.members))
    rows, signs = data.balls(outside), {}
    for j, row, gain in zip(outside, rows, gains(as_matrix(rows), pulls), strict=True):
        signs[j] = ball_sign(1 - gain) or None
        if signs[j] is None:
            # A member has no slack. Against the nearest, entries that are equal cancel exactly,
            # and leave even a difference of exp(−10⁶) to be seen.
            k = int(np.abs(data.floats[face.members] - data.floats[j]).sum(axis=1).argmin())
            differ = data.integers[face.members[k]] != data.integers[j]
            slack = sum((face.balls[k, differ] - row[differ]) * pulls[differ], arb(0))
            signs[j] = ball_sign(slack) or (None if differ.any() else 0)
            if signs[j] == -1:
                return signs, (face.members[k], j)
    return signs, None


def _settled(
    data: Likelihoods, face: list[int], balls: list[arb], signs: dict[int, int | None]
) -> Certified | _Doubt:
    def having(*wanted: int | None) -> list[int]:
        return [j for j, sign in signs.items() if sign in wanted]

    if having(-1):
        return _open(having(-1))
    exact = ties.rational_optimum(data, face, balls)
    if having(None):
        signs |= ties.slack_signs_in_span(data, face, having(None))
    if exact:
        signs |= {j: ties.slack_sign(data, exact, j) for j in having(None)}
    if having(-1, None):
        return _open(having(-1, None))
    if not having(0):
        forms = {j: [fmpq(int(j == k)) for k in face] for j in face}
        return Certified(face, balls, exact, ties.Sharing(forms, unique=True))
    corners = [exact] if exact else ties.corners_around(face, balls)
    if sharing := ties.least_norm(data, corners, having(0)):
        return Certified(face, balls, exact, sharing)
    return _Doubt("how {}, which tie, divide their weight", [*face, *having(0)])

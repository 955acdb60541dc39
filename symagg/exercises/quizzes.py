"""What the quizzes of Moodle and Canvas share: HTML, questions that stand alone, and tolerances."""

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from symagg.exact.digits import Rounded, rounded
from symagg.exercises.model import Exercise
from symagg.exercises.parts import Part, Value, entries
from symagg.exercises.report import answer_text
from symagg.exercises.sets import multiple_choice
from symagg.render.plain import plain
from symagg.render.report import (
    Block,
    Equation,
    Items,
    Math,
    Paragraph,
    ReportTable,
    Strong,
    Text,
    spans,
)

# A key has this many digits more than are asked for.
GUARD_DIGITS = 5
# Both systems keep doubles, which hold no more digits than these.
MOST_DIGITS = 9

# In a gap these end an answer or its feedback, and outside one a brace could open a gap.
_GAP_SYNTAX = re.compile(r"[{}~\\$]|(?<!&)#")


@dataclass(frozen=True)
class Tolerance:
    """A centre and a radius that hold a value, and every proper rounding of it."""

    centre: Rounded
    radius: Rounded

    def in_units_of(self, power: int) -> "Tolerance":
        """The same, for a number that is given as a multiple of this power of ten."""
        ends = (self.centre, self.radius)
        return Tolerance(
            *(replace(x, exponent=x.exponent - power) if x.mantissa else x for x in ends)
        )

    @property
    def last_place(self) -> int:
        """The power of ten of the last digit asked for."""
        return self.centre.exponent + GUARD_DIGITS if self.centre.mantissa else 0

    @property
    def first_place(self) -> int:
        return self.centre.exponent + len(str(abs(self.centre.mantissa))) - 1


@lru_cache(maxsize=4096)
def tolerance(value: Value, digits: int) -> Tolerance:
    centre = rounded(value, min(digits, MOST_DIGITS) + GUARD_DIGITS)
    if not centre.mantissa:
        return Tolerance(Rounded(0, 0), Rounded(0, 0))
    # Half a unit in the last digit asked for, and a unit for the rounding of the centre.
    return Tolerance(centre, Rounded(5 * 10 ** (GUARD_DIGITS - 1) + 1, centre.exponent))


def quiz_parts(exercise: Exercise, seed: int) -> list[Part]:
    """The parts as a quiz asks them. It marks no formula, so that is a choice if it can be."""
    return [
        multiple_choice(exercise, part, place, seed)
        if _is_formula(part) and not part.options
        else part
        for place, part in enumerate(exercise.question.parts)
    ]


def is_essay(part: Part) -> bool:
    return part.answer is None or (_is_formula(part) and not part.options)


def _is_formula(part: Part) -> bool:
    if part.answer is None or part.words:
        return False
    return any(entry.free_symbols for entry in entries(part.answer))


def lead_in(exercise: Exercise, place: int) -> list[Block]:
    """The statement, and the parts before this one, to which its wording may refer."""
    earlier = [part.prompt for part in exercise.question.parts[:place]]
    context: list[Block] = [
        Paragraph("These come first, but are not answered here:"),
        Items(earlier),
    ]
    return [*exercise.question.statement, *(context if earlier else [])]


def model_answer(exercise: Exercise, part: Part) -> list[Block]:
    return [Paragraph(*answer_text(part)), *exercise.question.solution]


def as_html(blocks: Sequence[Block]) -> str:
    """The blocks, with their mathematics for MathJax."""
    return "".join(map(_block, blocks))


def _block(block: Block) -> str:
    match block:
        case Equation(math):
            return rf"<p>\[{html.escape(math.latex)}\]</p>"
        case Items(items):
            return f"<ul>{_each('li', items)}</ul>"
        case ReportTable(header, rows, caption):
            body = "".join(f"<tr>{_each('td', row)}</tr>" for row in rows)
            return f"{_each('p', [caption])}<table><tr>{_each('th', header)}</tr>{body}</table>"
    return _each("p", [block.text])  # type: ignore[union-attr]


def _each(tag: str, texts: Sequence[Text]) -> str:
    return "".join(f"<{tag}>{_inline(text)}</{tag}>" for text in texts)


def _inline(text: Text) -> str:
    pieces = []
    for span in spans(text):
        if isinstance(span, Math):
            pieces.append(rf"\({html.escape(span.latex)}\)")
        else:
            words = escaped(plain(span))
            pieces.append(f"<strong>{words}</strong>" if isinstance(span, Strong) else words)
    return "".join(pieces)


@lru_cache(maxsize=1024)
def escaped(text: str) -> str:
    """Text that is neither HTML, mathematics nor a gap. An element parts `\\(` for MathJax."""
    safe = _GAP_SYNTAX.sub(lambda found: f"&#{ord(found[0])};", html.escape(text, quote=False))
    return re.sub("&#(36|92);", r"<span>\g<0></span>", safe)

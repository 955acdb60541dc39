"""What must hold of a variant: its solution is sound and arrives, and no mistake earns marks."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial

from symagg.documents import Step, check_document
from symagg.documents.readers import read_text
from symagg.errors import SymaggError
from symagg.exact.digits import decimal_text
from symagg.exact.numbers import exact_text
from symagg.exact.precision import precision
from symagg.exact.reals import enclose
from symagg.exercises.authored.file import ExerciseFile, SolutionEntry
from symagg.exercises.authored.template import Filled
from symagg.exercises.authored.values import Values
from symagg.exercises.grading import grade
from symagg.exercises.parts import Part, Value, entries
from symagg.notation import read
from symagg.render.formulas import formula, stated
from symagg.terms import Symbol, Term, printing

# A sign between two sides, and not within the limits of a sum.
_SIGN = re.compile(r"&?(?:=(?![^{}]*\})|≈|\\approx)&?")


class SolutionError(SymaggError):
    """A fault in a worked solution, with its line in the file where that can be found."""

    def __init__(self, message: str, line: int | None) -> None:
        super().__init__(message)
        self.line = line


def check_answer(part: Part) -> None:
    """Refuse a formula that would not earn its own mark, as a key stores it."""
    is_formula = any(entry.free_symbols for entry in entries(part.answer))
    if is_formula and (found := grade(_typed(part.answer), part)).status != "correct":
        raise SymaggError(f"{_typed(part.answer)} cannot be marked: {found.reason}")


def check_mistake(wrong: Value, part: Part) -> None:
    """Refuse a mistake that would be marked correct, exactly or once it is rounded."""
    values, answers = entries(wrong), entries(part.answer)
    if len(values) != len(answers):
        raise SymaggError(f"it has {len(values)} entries, and the part's answer has {len(answers)}")
    if not _may_equal(wrong, part):
        return
    typed = [exact_text(v) if v.free_symbols else decimal_text(v, part.digits) for v in values]
    if wrong == part.answer or "correct" in (grade(t, part).status for t in (typed, _typed(wrong))):
        raise SymaggError(
            f"this mistake coincides with the answer, {_shown(part)}, and would be marked correct; "
            "change it, or rule the variant out with require"
        )


def check(
    file: ExerciseFile,
    values: Values,
    data: Mapping[str, Term],
    question: Sequence[Filled],
    solutions: Sequence[Filled],
    parts: Sequence[Part],
) -> dict[str, str]:
    """Check the solutions after the data and the question. Returns the lines left in doubt."""
    if not solutions:
        return {}
    lets = [
        f"<!-- symagg: let {printing.latex(Symbol(name))} = {printing.latex(value)} -->"
        for name, value in data.items()
    ]
    text = "\n\n".join([*lets, *(filled.source for filled in question)])
    starts = []
    for filled in solutions:
        starts.append(text.count("\n") + 3)
        text += "\n\n" + filled.source
    steps = check_document(read_text(text))

    doubts: dict[str, str] = {}
    sides: list[list[str]] = []
    for entry, filled, start in zip(file.solutions, solutions, starts, strict=True):
        own = [step for step in steps if 0 <= step.line - start <= filled.source.count("\n")]
        for step in own:
            if step.status in ("wrong", "conditional", "unchecked"):
                where, line = f"{entry.key}, line {step.line - start + 1}", step.line - start
                if step.status == "wrong":
                    raise SolutionError(f"{where}: {_verdict(step)}", _in_file(file, entry, line))
                doubts.setdefault(where, _verdict(step))
        sides.append([*(step.source for step in own[::-1]), *filled.formulas])

    stated_value = cache(lambda side: _stated(side, values))

    def stated_in(sources: Sequence[str]) -> Iterator[tuple[Term, Value]]:
        pieces = (side.strip(" .,;") for source in sources for side in _SIGN.split(source)[::-1])
        return filter(None, map(stated_value, dict.fromkeys(pieces)))

    for place, part in enumerate(parts):
        covering = [k for k, entry in enumerate(file.solutions) if place in entry.parts]
        if not covering or part.answer is None or part.words:
            continue
        if not _reaches(partial(stated_in, sides[covering[-1]]), part):
            entry = file.solutions[covering[-1]]
            last = max(k for k, line in enumerate(entry.lines) if line.strip() or not k)
            raise SolutionError(
                f"{entry.key}, line {last + 1}: it ends, and does not reach the answer of "
                f"parts[{place + 1}], {_shown(part)}",
                _in_file(file, entry, last),
            )
    return doubts


def _verdict(step: Step) -> str:
    details = "; ".join(filter(None, (step.reason, step.counterexample, step.slip)))
    return f"{' '.join(step.source.split())} is {step.status}: {details}"


def _in_file(file: ExerciseFile, solution: SolutionEntry, place: int) -> int | None:
    """The number in the file of a solution's line, found by its text."""
    wanted = solution.lines[min(place, len(solution.lines) - 1)].strip()
    spellings = (wanted, wanted.replace("\\", "\\\\"))
    numbers = [k for k, line in enumerate(file.lines, 1) if any(s in line for s in spellings)]
    return numbers[0] if len(numbers) == 1 else None


def _stated(side: str, values: Values) -> tuple[Term, Value] | None:
    """One side of a formula with its value, even where the other is beyond the notation."""
    try:
        term = read(side)
        return term, values.of(term)
    except SymaggError:
        return None


def _reaches(found: Callable[[], Iterator[tuple[Term, Value]]], part: Part) -> bool:
    """Whether the answer or each of its entries is stated, in a form that earns the mark."""
    for term, value in found():
        if value == part.answer:
            return True
        if _may_equal(value, part):
            # The term keeps the digits of a decimal, and the value has the names filled in.
            forms = dict.fromkeys([printing.text(term), _typed(value)])
            if any(grade(form, part).status == "correct" for form in forms):
                return True
    return isinstance(part.answer, tuple) and all(
        _reaches(found, replace(part, answer=entry, find_traps=tuple)) for entry in part.answer
    )


def _may_equal(value: Value, part: Part) -> bool:
    """False where it is quick to see that no rounding of the value is the answer."""
    values, answers = entries(value), entries(part.answer)
    symbols = set().union(*(answer.free_symbols for answer in answers))
    if len(values) != len(answers) or set().union(*(v.free_symbols for v in values)) != symbols:
        return False
    with precision(64):
        pairs = zip(values, answers, strict=True)
        balls = () if symbols else ((enclose(v, 64), enclose(a, 64)) for v, a in pairs)
        return not any(abs(v - a) * 10 ** min(part.digits - 1, 9) > 2 * abs(a) for v, a in balls)


def _typed(value: Value) -> str:
    return "; ".join(map(exact_text, entries(value)))


def _shown(part: Part) -> str:
    shown = (formula(*stated(entry, part.digits + 1)).text for entry in entries(part.answer))
    return ", ".join(text.removeprefix("= ") for text in shown)

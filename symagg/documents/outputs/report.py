"""A check as a neutral report: its findings with their source marked, its summary and its JSON."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Literal

from symagg.documents.places import Span
from symagg.documents.results import Cause, CheckResult, Status, Step
from symagg.render.plain import printable, width
from symagg.render.report import Block, CodeListing, Paragraph, Report, Strong

SCHEMA = "symagg.check/1"
WORST_FIRST: tuple[Status, ...] = (
    "wrong",
    "conditional",
    "unchecked",
    "rounded",
    "proved",
    "given",
)

_TONES: dict[Status, Literal["plain", "good", "bad", "doubt"]] = {
    "proved": "good",
    "rounded": "good",
    "wrong": "bad",
    "conditional": "doubt",
    "given": "plain",
    "unchecked": "doubt",
}
_EXCERPT_WIDTH = 86
_LINES_AROUND = 2
_CAUSES = {
    Cause.INHERITED: "conditional on an earlier step",
    Cause.NOTATION: "beyond the notation",
    Cause.MISSING_CONTEXT: "resting on something that no formula states",
    Cause.NO_PROOF: "neither proved nor refuted",
}


def check_report(result: CheckResult, every_step: bool = False) -> Report:
    """The steps that need the author's eye, or all of them, and then the summary."""
    blocks = (
        [block for step in result.steps for block in step_blocks(step)]
        if every_step
        else list(_by_cause(result))
    )
    tone: Literal["good", "bad", "doubt"] = "good" if result.verified else "doubt"
    verdict = Strong(headline(result), tone if result.ok else "bad")
    blocks.append(Paragraph(coverage(result)))
    blocks.append(Paragraph(verdict, f": {summary(result)}"))
    data = {
        "schema": SCHEMA,
        "ok": result.ok,
        "strict": result.strict,
        "files": [document.file for document in result.documents],
        "counts": result.counts,
        "steps": lambda: [_step_data(step) for step in result.steps],
    }
    return Report("", blocks, data)


def findings(result: CheckResult) -> list[Step]:
    """The steps that fail, or would fail a strict check."""
    return [step for step in result.steps if step.fails(strict=True)]


def ranked_findings(result: CheckResult) -> list[Step]:
    """The findings, worst first. A doubt that only repeats or follows from another comes later."""
    seen: set[tuple[str, str]] = set()
    ranks = {}
    for step in findings(result):
        cause = (step.file, step.reason)
        echo = step.code is Cause.INHERITED or (cause in seen and not step.fails())
        ranks[step] = (not step.fails(), echo, WORST_FIRST.index(step.status))
        seen.add(cause)
    return sorted(ranks, key=ranks.__getitem__)


def is_notable(step: Step, strict: bool) -> bool:
    """Whether a finding is listed, and not only counted."""
    return step.fails(strict) or (step.status == "conditional" and step.code != Cause.INHERITED)


def notable(steps: Iterable[Step], strict: bool) -> list[list[Step]]:
    """The findings that are listed, with those together that need the same condition."""
    listed: dict[object, list[Step]] = {}
    for step in (each for each in steps if each.fails(strict=True) and is_notable(each, strict)):
        cause = (step.file, step.reason) if step.status == "conditional" else step
        listed.setdefault(cause, []).append(step)
    return list(listed.values())


def _by_cause(result: CheckResult) -> Iterator[Block]:
    """Each wrong step, each condition once, and then how many steps each other cause has left."""
    counted = Counter(s.code for s in findings(result) if not is_notable(s, result.strict))
    for first, *others in notable(result.steps, result.strict):
        yield from step_blocks(first)
        if others:
            yield Paragraph(f"The same holds at {', '.join(str(step.sign) for step in others)}.")
    if counted:
        counts = ", ".join(f"{count} {_CAUSES[code]}" for code, count in counted.most_common())
        yield Paragraph(Strong("Not verified", "doubt"), f": {counts}. --all lists them.")


def headline(result: CheckResult) -> str:
    return "Failed" if not result.ok else "Passed" if result.verified else "Nothing verified"


def coverage(result: CheckResult) -> str:
    asserted = len(result.steps) - result.counts["given"]
    found = f"Verified {result.verified} of {asserted} asserted step{'s' * (asserted != 1)}."
    trusted = [str(step.sign) for step in result.steps if step.code is Cause.TRUSTED]
    return f"{found} Trusted without proof: {', '.join(trusted)}." if trusted else found


def summary(result: CheckResult) -> str:
    """A count of every status, so that silence never passes for proof."""
    expected = sum(step.expected and step.status == "wrong" for step in result.steps)
    counts = [
        f"{count} {status}" + (f" ({expected} expected)" if status == "wrong" and expected else "")
        for status, count in result.counts.items()
    ]
    steps, files = len(result.steps), len(result.documents)
    return (
        f"{steps} step{'s' * (steps != 1)} in {files} document{'s' * (files != 1)}: "
        f"{', '.join(counts)}."
    )


def details(step: Step) -> list[tuple[str, str]]:
    """What a verdict says besides its reason, each with a name."""
    named = {
        "right value": step.value,
        "counterexample": step.counterexample,
        "likely slip": step.slip,
        "uses": "; ".join(step.used),
        "conventions": "; ".join(step.conventions),
    }
    return [(name, text) for name, text in named.items() if text]


def step_blocks(step: Step) -> list[Block]:
    status = Strong(step.status + " (expected)" * step.expected, _TONES[step.status])
    lines = [*_excerpt(step), *(printable(f"{name}: {text}") for name, text in details(step))]
    return [Paragraph(f"{step.sign}: ", status, f": {step.reason}"), CodeListing("\n".join(lines))]


def _excerpt(step: Step) -> Iterator[str]:
    """The lines of a step as they were typed, with `~` under its sides and `^` under its sign."""
    source, extent = step.sign.source, step.extent.to(step.sign)
    last = Span(source, max(extent.start, extent.end - 1), extent.end).line
    numbers = range(
        max(extent.line, step.line - _LINES_AROUND), min(last, step.line + _LINES_AROUND) + 1
    )
    for number in numbers:
        line = source.line(number)
        start, end = _window(line, extent, step.sign if number == step.line else None)
        before, after = "…" * (start > line.start), "…" * (end < line.end)
        shown = [printable(character) for character in source.text[start:end]]
        marks = _marks(enumerate(shown, start), extent, step.sign)
        margin = len(str(numbers[-1]))
        yield f"{number:>{margin}} | {before}{''.join(shown)}{after}"
        yield f"{'':>{margin}} | {' ' * len(before)}{marks}"


def _window(line: Span, extent: Span, sign: Span | None) -> tuple[int, int]:
    """The part of a long line that shows most of the step, and its sign."""
    first, last = max(line.start, extent.start), min(line.end, extent.end)
    middle = sign.start if sign and last - first > _EXCERPT_WIDTH else (first + last) // 2
    start = max(line.start, min(middle - _EXCERPT_WIDTH // 2, line.end - _EXCERPT_WIDTH))
    return start, min(line.end, start + _EXCERPT_WIDTH)


def _marks(characters: Iterable[tuple[int, str]], extent: Span, sign: Span) -> str:
    return "".join(
        ("^" if sign.start <= at < sign.end else "~" if extent.start <= at < extent.end else " ")
        * width(shown)
        for at, shown in characters
    )


def _step_data(step: Step) -> dict[str, object]:
    return {
        "file": step.file,
        "cell": step.cell,
        "line": step.line,
        "column": step.column,
        "source": step.source,
        "status": step.status,
        "code": step.code.value,
        "reason": step.reason,
        "used": step.used,
        "conventions": step.conventions,
        "counterexample": step.counterexample or None,
        "value": step.value or None,
        "slip": step.slip or None,
        "expected": step.expected,
    }

"""What the editor shows of a check: diagnostics, and the verdict under the pointer."""

from collections.abc import Callable, Iterator
from pathlib import Path

from lsprotocol import types

from symagg.documents.outputs.report import details, notable
from symagg.documents.places import Source, Span
from symagg.documents.results import Cause, Step
from symagg.documents.source import Comment
from symagg.render.plain import printable
from symagg.server.buffers import Ruler
from symagg.server.projects import Refusal, Review

SOURCE = "symagg"
_ERROR, _WARNING = types.DiagnosticSeverity.Error, types.DiagnosticSeverity.Warning


def file_of(span: Span) -> Path:
    return Path(span.source.file).resolve()


def marked(step: Step) -> Span:
    """The sign and the right side. The left side of a row is the right side of the one above."""
    sign, extent = step.sign, step.extent
    end = max(sign.end, extent.end) if extent.source is sign.source else sign.end
    return Span(sign.source, sign.start, end)


def diagnostics(
    review: Review, ruler_of: Callable[[Path], Ruler]
) -> Iterator[tuple[Path, types.Diagnostic]]:
    """The steps that the text report lists, with each condition once."""
    for first, *others in notable(review.steps, review.settings.strict):
        ruler = ruler_of(file_of(first.sign))
        alike = (types.Location(ruler.buffer.uri, ruler.range(marked(each))) for each in others)
        related = [types.DiagnosticRelatedInformation(at, "The same holds here.") for at in alike]
        found = diagnostic(first, ruler)
        found.related_information = related or None
        yield ruler.buffer.path, found


def diagnostic(step: Step, ruler: Ruler) -> types.Diagnostic:
    named = step.code in (Cause.CONDITION, Cause.LAPSED, Cause.CRASH)
    severity = _WARNING if named else types.DiagnosticSeverity.Information
    place = "" if step.cell is None else f"cell {step.cell}:{step.line}:{step.column}: "
    said = {"counterexample": step.counterexample, "likely slip": step.slip}
    lines = [f"{place}{step.status}: {step.reason}", *(f"{k}: {v}" for k, v in said.items() if v)]
    return types.Diagnostic(
        ruler.range(marked(step)),
        "\n".join(lines),
        severity=_ERROR if step.status == "wrong" else severity,
        code=step.code.value,
        source=SOURCE,
    )


def refusal_diagnostic(refusal: Refusal, ruler: Ruler) -> types.Diagnostic:
    """At the comment that is at fault, or else at the top of the buffer."""
    span, message = Span(Source("", ""), 0, 0), refusal.message
    for item in refusal.document.items if refusal.document else ():
        own = isinstance(item, Comment) and item.span.source.cell is None and item.span
        if own and file_of(own) == ruler.buffer.path and message.startswith(f"{own}: "):
            span, message = own, message.removeprefix(f"{own}: ")
    return types.Diagnostic(ruler.range(span), message, _ERROR, "unreadable", source=SOURCE)


def steps_within(review: Review, ruler: Ruler, chosen: types.Range) -> list[Step]:
    """The steps that a range touches: first by their sign or right side, then by their left."""
    found: list[tuple[int, Step]] = []
    offsets: dict[Source, tuple[int, int] | None] = {}
    for step in review.steps:
        source, own = step.sign.source, marked(step)
        if source not in offsets:
            here = source.cell is None and file_of(own) == ruler.buffer.path
            ends = ruler.offset(source, chosen.start), ruler.offset(source, chosen.end)
            offsets[source] = ends if here else None
        if within := offsets[source]:
            start, end = within
            if start <= own.end and end >= step.extent.to(own).start:
                found.append(((end < own.start) * 2 + (start == own.end), step))
    return [step for _, step in sorted(found, key=lambda pair: pair[0])]


def hover(step: Step, ruler: Ruler, markdown: bool) -> types.Hover:
    """Fenced for an editor that reads Markdown, since some take plain text for that too."""
    verdict = f"{step.status}{' (expected)' * step.expected} [{step.code}]: {step.reason}"
    lines = [verdict, *(f"{name}: {text}" for name, text in details(step))]
    text = "\n".join(map(printable, lines))
    content = (
        types.MarkupContent(types.MarkupKind.Markdown, f"```text\n{text}\n```")
        if markdown
        else types.MarkupContent(types.MarkupKind.PlainText, text)
    )
    return types.Hover(content, ruler.range(marked(step)))

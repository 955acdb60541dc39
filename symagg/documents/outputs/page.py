"""One HTML page, with no script and no network: the findings, a filter, and the documents."""

from html import escape
from importlib.resources import files

from symagg.documents.outputs.mathml import code
from symagg.documents.outputs.painter import Painter
from symagg.documents.outputs.report import coverage, headline, is_notable, ranked_findings
from symagg.documents.results import STATUSES, CheckResult, Step
from symagg.render.plain import printable_lines

_FILTERS = "".join(
    f"body:has(#show-{status}:not(:checked)) .{status} {{ --shown: 0; --listed: none; }}\n"
    for status in STATUSES
)


def page(result: CheckResult) -> str:
    title = ", ".join(document.file for document in result.documents[:3])
    style = files(__package__).joinpath("page.css").read_text(encoding="utf-8")
    painter = Painter(result.steps)
    body = "\n".join(map(painter.document, result.documents))
    html = f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>symagg check: {escape(title)}</title>
<style>
{style}{_FILTERS}</style>
</head>
<body>
<header>
<h1>{headline(result)}</h1>
<p>{escape(coverage(result))} Point at a step, or select it, to read its verdict.</p>
</header>
{_filter(result)}
<nav aria-label="Findings">{_findings(result, painter)}</nav>
<main>
{body}
</main>
</body>
</html>
"""
    return "\n".join(printable_lines(html)) + "\n"


def _filter(result: CheckResult) -> str:
    boxes = "".join(
        f'<label class="{status}"><input type="checkbox" id="show-{status}" checked> '
        f"{count} {status}</label>\n"
        for status, count in result.counts.items()
    )
    return f'<div class="filter" role="group" aria-label="Statuses to show">\n{boxes}</div>'


def _findings(result: CheckResult, painter: Painter) -> str:
    """The findings that the text output lists, and folded away, those that it only counts."""
    listed: list[str] = []
    folded: list[str] = []
    for step in ranked_findings(result):
        (listed if is_notable(step, result.strict) else folded).append(_finding(step, painter))
    html = f"<ul>\n{''.join(listed)}</ul>" * bool(listed)
    if folded:
        summary = f"{len(folded)} {'more ' * bool(listed)}not verified"
        html += f"<details><summary>{summary}</summary><ul>\n{''.join(folded)}</ul></details>"
    return html


def _finding(step: Step, painter: Painter) -> str:
    place = escape(str(step.sign))
    if step in painter.anchors:
        place = f'<a href="#{painter.anchors[step]}">{place}</a>'
    wording = painter.wordings.get(step) or code(step.source)
    return (
        f'<li class="{step.status}">{place}<div class="wording">{wording}</div>'
        f"{painter.verdict(step)}</li>\n"
    )

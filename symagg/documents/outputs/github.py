"""Findings as workflow commands, which GitHub Actions shows beside the lines of a pull request."""

import os
from pathlib import Path

from symagg.documents.outputs.report import coverage, details, ranked_findings, summary
from symagg.documents.results import CheckResult, Step
from symagg.render.plain import printable

_MESSAGE_ESCAPES = {ord("%"): "%25", ord("\r"): "%0D", ord("\n"): "%0A"}
_PROPERTY_ESCAPES = _MESSAGE_ESCAPES | {ord(":"): "%3A", ord(","): "%2C"}


def annotations(result: CheckResult) -> str:
    """An error for each step that fails, a milder note for other findings, and the summary.

    GitHub shows only the first ten annotations of a level. The rest are read in the log, which
    prints a message without its properties.
    """
    lines = [_annotation(step, result.strict) for step in ranked_findings(result)]
    return "\n".join([*lines, f"{summary(result)} {coverage(result)}"]) + "\n"


def _annotation(step: Step, strict: bool) -> str:
    level = (
        "error" if step.fails(strict) else "warning" if step.status == "conditional" else "notice"
    )
    # GitHub wants the path from the root of the repository, wherever the command ran.
    file = Path(os.path.relpath(step.file, os.environ.get("GITHUB_WORKSPACE", "."))).as_posix()
    properties: dict[str, object] = {"file": file}
    if step.cell is None:
        properties |= {"line": step.line, "col": step.column, "title": f"symagg: {step.status}"}
    else:  # The lines of a cell are not those of the notebook's file.
        properties["title"] = f"symagg: {step.status} in cell {step.cell}, line {step.line}"
    listed = ",".join(
        f"{name}={str(value).translate(_PROPERTY_ESCAPES)}" for name, value in properties.items()
    )
    place = file + str(step.sign).removeprefix(step.file)
    lines = [f"{place}: {step.status}: {step.reason}", step.source]
    lines += [f"{name}: {text}" for name, text in details(step)]
    message = "\n".join(map(printable, lines)).translate(_MESSAGE_ESCAPES)
    return f"::{level} {listed}::{message}"

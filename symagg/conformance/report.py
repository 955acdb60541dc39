"""What a maintainer reads: the smallest failing case, its exact answer, and the usual cure."""

from collections import Counter
from dataclasses import asdict
from typing import Any

import numpy as np

from symagg.aggregation.mistakes import Mistake
from symagg.conformance.case import FLAGS, Case
from symagg.conformance.judging import NOT_RUN, PASS, STATUSES, CaseOutcome
from symagg.conformance.results import SuiteOutcomes
from symagg.conformance.tiers import Tier
from symagg.conformance.values import MINUS_INFINITY, shown
from symagg.render.formats import write
from symagg.render.plain import counted
from symagg.render.report import (
    Block,
    CodeListing,
    InlineCode,
    Paragraph,
    Report,
    ReportHeading,
    ReportTable,
    Strong,
)

_DIGITS = 17
_MOST_PASTED = 1_000
_MOST_LISTED = 12
# What to declare when the "mistake" is a choice.
_DECLARATIONS = {
    "inverse-temperature": 'take case.learning_rate and declare parameter="learning_rate" '
    "(--parameter learning_rate)",
    "summed-loss": 'declare loss="{other}" (--loss {other})',
    "prior-ignored": "declare prior=False (--no-prior)",
    "single-precision": 'declare dtype="float32" (--dtype float32)',
}


def suite_report(result: SuiteOutcomes) -> Report:
    case, counts = result.outcomes[0].case, result.counts
    tally = ", ".join(f"{count} {status}" for status, count in counts.items() if count)
    verdict = Strong("passed", "good") if result.ok else Strong("FAILED", "bad")
    known = len(result.outcomes) - counts[PASS] - counts[NOT_RUN] - len(result.failures)
    note = f" Of the failures, {known} were expected." if known else ""
    blocks: list[Block] = [Paragraph(verdict, f": {tally}.{note}")]
    if result.not_run:
        blocks += [Paragraph(f"The run gave up after {result.not_run[0].reason}.")]
    if raised := result.commonest_exception:
        times = counted(len(raised), "case")
        blocks += [Paragraph(f"The commonest exception, on {times}: {raised[0].reason}")]
    if result.failures:
        smallest, explained = result.failures[0], result.smallest_explained
        blocks += [ReportHeading("The smallest failing case")]
        blocks += _failure(smallest, result.tier, result.mistake if smallest is explained else None)
        if explained and explained is not smallest:
            blocks += [ReportHeading("The smallest with a known cause")]
            blocks += _failure(explained, result.tier, result.mistake)
        blocks += [ReportHeading("Where it fails"), _by_flag(result)]
    if passes := result.unexpected_passes:
        ids = [outcome.case.id for outcome in passes]
        blocks += [
            ReportHeading("Expected to fail, but passed"),
            CodeListing("\n".join(_first(ids))),
        ]
    width = " in float32" * (result.tier.dtype == "float32")
    title = f"{case.procedure}: {len(result.outcomes)} cases{width}, {result.tier.name} tier"
    return Report(title, blocks, _data(result))


def failure_text(outcome: CaseOutcome, tier: Tier, mistake: Mistake | None) -> str:
    """One failure, as the message of a test, with any mistake that explains it."""
    return write(Report("", _failure(outcome, tier, mistake)), "text").strip("\n")


def _failure(outcome: CaseOutcome, tier: Tier, mistake: Mistake | None) -> list[Block]:
    case = outcome.case
    blocks: list[Block] = [
        Paragraph(InlineCode(case.id), ": ", Strong(outcome.status, "bad"), f": {outcome.reason}"),
        CodeListing("\n".join(_inputs(case) + _answers(outcome, tier)), "python"),
    ]
    if mistake:
        blocks += [
            Paragraph(Strong(f"Diagnosis: {mistake.id}."), f" {mistake.description}"),
            Paragraph(Strong("Usual cure:"), f" {mistake.cure}", _declaration(mistake, case)),
        ]
    return blocks


def _declaration(mistake: Mistake, case: Case) -> str:
    if mistake.id not in _DECLARATIONS:
        return ""
    other = "sum" if case.convention.loss == "mean" else "mean"
    return f" If it is meant, {_DECLARATIONS[mistake.id].format(other=other)}."


def _inputs(case: Case) -> list[str]:
    """The case as code to paste."""
    if case.n * case.count > _MOST_PASTED:
        return [f"# {case.n:,} observations and {case.count:,} candidates"]
    inputs = case.inputs()
    if case.convention.starts_from == "data":
        inputs.pop("risks", None)
    if not case.convention.prior:
        inputs.pop("prior", None)
    width = ", np.float32" * (case.convention.dtype == "float32")
    lines = (
        f"{name} = np.array({value}{width})" if isinstance(value, list) else f"{name} = {value}"
        for name, value in inputs.items()
    )
    return ["import numpy as np", *(x.replace(repr(MINUS_INFINITY), "-np.inf") for x in lines)]


def _answers(outcome: CaseOutcome, tier: Tier) -> list[str]:
    """The right answer and the returned one, as comments."""
    answer = outcome.answer
    with np.errstate(all="ignore"):
        row = answer.telling_row(outcome.output, tier)
    place = "" if row is None else f"[{row}]"
    lines = []
    for name, right in answer.stated(row or 0, _DIGITS).items():
        numbers = right if isinstance(right, list) else [right]
        lines.append(f"# exact {name}{place}: {', '.join(_first([*map(shown, numbers)]))}")
    if outcome.output is not None:
        returned = [repr(value) for value in outcome.values[row or 0].tolist()]
        lines.append(f"# returned {answer.returns}{place}: {', '.join(_first(returned))}")
    return lines


def _first(items: list[str]) -> list[str]:
    more = len(items) - _MOST_LISTED
    return items if more <= 0 else [*items[:_MOST_LISTED], f"and {more:,} more"]


def _by_flag(result: SuiteOutcomes) -> ReportTable:
    """The kinds of case that fail most often."""
    ran = (outcome for outcome in result.outcomes if outcome.status != NOT_RUN)
    totals = Counter(flag for outcome in ran for flag in outcome.case.flags)
    failed = Counter(flag for outcome in result.failures for flag in outcome.case.flags)
    worst = sorted(failed, key=lambda flag: (-failed[flag] / totals[flag], -failed[flag], flag))
    rows = [(flag, f"{failed[flag]} of {totals[flag]}", FLAGS[flag]) for flag in worst[:6]]
    return ReportTable(("Flag", "Failed", "Meaning"), rows)


def _data(result: SuiteOutcomes) -> dict[str, Any]:
    case = result.outcomes[0].case
    return {
        "schema": "symagg.conformance/1",
        "procedure": case.procedure,
        "tier": result.tier.name,
        "convention": asdict(case.convention),
        "ok": result.ok,
        "counts": {status: result.counts[status] for status in STATUSES},
        "diagnosis": result.diagnosis,
        "cure": result.mistake.cure if result.mistake else None,
        "commonest_exception": next((o.reason for o in result.commonest_exception), None),
        "smallest_failure": _smallest(result),
        "cases": lambda: [
            {
                "id": outcome.case.id,
                "flags": outcome.case.flags,
                "status": outcome.status,
                "reason": outcome.reason,
                "expected_to_fail": outcome.case.id in result.expected_failures,
                "explained": result.explains(outcome),
            }
            for outcome in result.outcomes
        ],
    }


def _smallest(result: SuiteOutcomes) -> dict[str, Any] | None:
    if not result.failures:
        return None
    case = result.failures[0].case
    return {"id": case.id, "input": case.inputs()}


def failure_list(result: SuiteOutcomes) -> str:
    """Every failing case, in the form that `expected_failures` reads."""
    note = f"# {len(result.not_run)} cases were not run\n" if result.not_run else ""
    return note + "".join(f"{o.case.id}  # {o.status}\n" for o in result.failed)

"""The report of `symagg verify`: what was checked, or why the result was refused."""

from typing import Any

from symagg.certificate import GAP, Verification
from symagg.render.formulas import number
from symagg.render.plain import counted
from symagg.render.report import Numeral, Paragraph, Report, Strong

SCHEMA = "symagg.verification/1"

_UNIQUENESS = {
    True: "Uniqueness is covered: no other weights are optimal.",
    False: "Uniqueness is covered: other weights are optimal too, as the result says.",
    None: "Uniqueness is not covered: the result makes no claim about it.",
}
_UNPLACED = (
    "The support, the digits of the weights and uniqueness are not covered: the candidates are "
    "too nearly dependent, or an unused one too nearly helps."
)
_CONSTRAINTS = {
    "simplex": "",
    "sum-to-one": " among those that sum to one",
    "nonnegative": " among those that are nonnegative",
    "none": " among all",
}


def verification_report(found: Verification) -> Report:
    """That the weights are optimal, on what evidence, and whether that covered uniqueness."""
    basis = (
        f"Rechecked from the data: {counted(found.rows or 0, 'row')}, "
        if found.from_data
        else "The result does not hold the rows. Rechecked from its Gram matrix: "
    )
    stacking = found.procedure == "stacking"
    risk: Any = Numeral(str(found.risk).lower()) if stacking else found.risk
    unique = _UNIQUENESS[found.unique] if found.covers_weights else _UNPLACED
    blocks = [
        Paragraph(
            Strong("verified", "good"), _claim(found), risk if stacking else number(risk), "."
        ),
        Paragraph(f"{basis}{counted(found.candidates, 'candidate')}. {unique}"),
    ]
    if found.held_out:
        names = ", ".join(key.replace("_", " ") for key in found.compared)
        blocks.append(Paragraph(f"Risks of the stated weights, also on the test data: {names}."))
    blocks.append(Paragraph("No other procedure in the result was rechecked."))
    data = {
        "schema": SCHEMA,
        "status": "verified",
        "procedure": found.procedure,
        "constraint": found.constraint,
        "intercept": found.intercept,
        "from_data": found.from_data,
        "rows": found.rows,
        "candidates": found.candidates,
        "risk": risk,
        "covers_weights": found.covers_weights,
        "covers_uniqueness": found.covers_uniqueness,
        "unique": found.unique,
        "test_risks": found.compared if found.held_out else [],
    }
    return Report("", blocks, data)


def _claim(found: Verification) -> str:
    if found.procedure != "stacking":
        under = _CONSTRAINTS[found.constraint] + ", beside an intercept" * found.intercept
        return f": the least-squares weights are optimal{under}, with risk "
    if found.covers_weights:
        return ": the support and the digits are those of the stacking weights, with risk "
    return f": the stacking weights have a risk within {GAP:e} of the least, "


def refusal_report(reason: str) -> Report:
    """Why the result is false, or is not shown by its evidence."""
    data = {"schema": SCHEMA, "status": "refused", "reason": reason}
    return Report("", [Paragraph(Strong("refused", "bad"), f": {reason}.")], data)

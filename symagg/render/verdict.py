"""The report of a verdict: how the claim was read, then the decision and its grounds."""

from collections.abc import Iterable, Iterator
from typing import Literal

from symagg.errors import SymaggError
from symagg.prover import Counterexample, Verdict
from symagg.prover.verdict import ProofLine
from symagg.render.formulas import formula
from symagg.render.proof import numbered
from symagg.render.report import (
    JSON_DIGITS,
    Block,
    Equation,
    Heading,
    Inline,
    Items,
    Paragraph,
    Report,
    Strong,
)
from symagg.statements import Quantifier, Reading
from symagg.terms import Number, Quantified, Relation, Symbol, Term, Tuple
from symagg.terms.printing import text

_TONES: dict[str, Literal["good", "bad", "doubt"]] = {
    "proved": "good",
    "wrong": "bad",
    "undecided": "doubt",
}


_TRUSTED = {
    "z3": "The proof rests on z3.",
    "series": "The proof rests on a limit taken by leading terms.",
}


def verdict_report(verdict: Verdict, steps: bool = False) -> Report:
    blocks: list[Block] = []
    for position, step in enumerate(verdict.steps or (verdict,), 1):
        blocks += [Heading(f"Step {position}")] if verdict.steps else []
        blocks += [Equation(formula(step.claim)), *_reading(step.reading), *_decision(step)]
        if steps and step.proof:
            blocks += [Paragraph("Proof:"), Items(list(numbered(step.proof)))]
    data = {
        "schema": "symagg.verdict/1",
        **_data(verdict, steps),
        "steps": [_data(step, steps) for step in verdict.steps],
    }
    return Report("Claim", blocks, data)


def _series(label: str, items: Iterable[Term | Relation]) -> Iterator[Paragraph]:
    parts: list[Inline] = [part for item in items for part in (", ", formula(item))]
    if parts:
        yield Paragraph(f"{label}: ", *parts[1:])


def _range(quantifier: Quantifier) -> str:
    letter, lower, upper, within = quantifier
    if lower and upper:
        return f"{letter} in {text(lower)}..{text(upper)}"
    return f"{letter} in {within}" if within else letter


def _reading(reading: Reading) -> Iterator[Block]:
    items = []
    for relation, quantifiers, restrictions in reading.hypotheses:
        if isinstance(relation, Quantified) and not relation.some:
            relation = Relation(relation.left, relation.sign, relation.right)
        scope = f" for all {', '.join(map(_range, quantifiers))}" if quantifiers else ""
        guards = [part for each in restrictions for part in (" and ", formula(each))]
        items.append((formula(relation), scope, *[" with "] * bool(guards), *guards[1:]))
    if items:
        yield from (Paragraph("Assuming:"), Items(items))
    yield from _series("Whole numbers from 1 up", map(Symbol, reading.counts))
    if reading.members:
        yield Paragraph("Particular indices: " + ", ".join(map(_range, reading.members)))
    yield from _series("Random", map(Symbol, reading.random))
    yield from _series("Not random", map(Symbol, reading.constant))
    for name, other in reading.depends:
        yield Paragraph(formula(Symbol(name)), " may depend on ", formula(Symbol(other)), ".")
    yield from _series("Held fixed", map(Symbol, reading.held_fixed))
    if reading.opaque:
        yield Paragraph("Of unknown meaning: " + ", ".join(reading.opaque))


def _decision(verdict: Verdict) -> Iterator[Block]:
    yield Paragraph(Strong(verdict.status, _TONES[verdict.status]), f": {verdict.reason}.")
    yield from _series("In conflict" if verdict.contradictory else "Used", verdict.used)
    yield from _series("Side conditions", verdict.conditions)
    for source in verdict.rests_on:
        yield Paragraph(_TRUSTED[source])
    if verdict.trials:
        yield Paragraph(f"It held in {verdict.trials} exact trial{'s' * (verdict.trials > 1)}.")
    if found := verdict.counterexample:
        yield from _series(
            "Counterexample", (Relation(name, "=", value) for name, value in found.values)
        )
        yield from _series("Sets, given by their members", found.sets)
        if any(isinstance(value, Tuple) and name not in found.sets for name, value in found.values):
            yield Paragraph("A random symbol takes the values in its tuple with equal probability.")
        yield Paragraph("Left side: ", formula(found.left))
        yield Paragraph("Right side: ", formula(found.right))
    if verdict.residual is not None:
        yield Paragraph("Left minus right: ", formula(verdict.residual))


def _data(verdict: Verdict, steps: bool) -> dict[str, object]:
    return {
        "claim": text(verdict.claim),
        "status": verdict.status,
        "reason": verdict.reason,
        "hypotheses": [
            {
                "relation": text(each.relation),
                "for_all": [quantifier.letter for quantifier in each.quantifiers],
                "ranges": list(map(_range, each.quantifiers)),
                "restrictions": list(map(text, each.restrictions)),
            }
            for each in verdict.reading.hypotheses
        ],
        "counts": verdict.reading.counts,
        "indices": list(map(_range, verdict.reading.members)),
        "depends": verdict.reading.depends,
        "held_fixed": verdict.reading.held_fixed,
        "opaque": verdict.reading.opaque,
        "random": verdict.random,
        "constant": verdict.constant,
        "used": list(map(text, verdict.used)),
        "conditions": list(map(text, verdict.conditions)),
        "missing": list(map(text, verdict.missing)),
        "contradictory": verdict.contradictory,
        "counterexample": verdict.counterexample and _counterexample(verdict.counterexample),
        "difference": verdict.residual and text(verdict.residual),
        "trials": verdict.trials,
        "rests_on": verdict.rests_on,
    } | ({"proof": list(map(_line, verdict.proof))} if steps else {})


def _line(line: ProofLine) -> dict[str, object]:
    return {
        "depth": line.depth,
        "claim": text(line.claim),
        "rule": line.rule,
        "about": [each if isinstance(each, str) else text(each) for each in line.about],
        "premises": list(map(text, line.premises)),
    }


def _counterexample(found: Counterexample) -> dict[str, object]:
    values = {text(name): _number(value) for name, value in found.values}
    return {"values": values, "left": _number(found.left), "right": _number(found.right)}


def _number(term: Term) -> object:
    """An exact number with its decimal, or a list of them for a random symbol."""
    if isinstance(term, Tuple):
        return list(map(_number, term.items))
    if isinstance(term, Number):
        return term.value

    def described() -> dict[str, str | None]:
        from symagg.exact.digits import decimal_text
        from symagg.terms.conversion import to_sympy

        try:
            return {"exact": text(term), "decimal": decimal_text(to_sympy(term), JSON_DIGITS)}
        except SymaggError:
            return {"exact": text(term), "decimal": None}

    return described

"""The report of a verdict: how the claim was read, then the decision and its grounds."""

from collections.abc import Iterable, Iterator

from symagg.errors import SymaggError
from symagg.prover import Counterexample, Verdict
from symagg.render.formulas import formula
from symagg.render.plain import counted
from symagg.render.report import (
    JSON_DIGITS,
    Block,
    Equation,
    Inline,
    Items,
    Math,
    Paragraph,
    Report,
    ReportHeading,
    joined,
    status_word,
)
from symagg.reports.proof import numbered
from symagg.statements import Quantifier, Reading
from symagg.statements.reading import Hypothesis
from symagg.statements.unsaid import letter_of
from symagg.terms import ONE, Matrix, Number, Quantified, Relation, Space, Symbol, Term, Tuple
from symagg.terms.printing import text

_TRUSTED = {
    "z3": "The proof rests on z3.",
    "series": "The proof rests on a limit taken by leading terms.",
}


def verdict_report(verdict: Verdict, steps: bool = False) -> Report:
    blocks: list[Block] = []
    for position, step in enumerate(verdict.steps or (verdict,), 1):
        blocks += [ReportHeading(f"Step {position}")] if verdict.steps else []
        blocks += [Equation(formula(step.claim)), *_reading(step.reading), *_decision(step)]
        if steps and step.proof:
            blocks += [Paragraph("Proof:"), Items([s.sentence for s in numbered(step.proof)])]
    data = {
        "schema": "symagg.verdict/1",
        **_data(verdict, steps),
        "steps": [_data(step, steps) for step in verdict.steps],
    }
    return Report("Claim", blocks, data)


def _series(label: str, items: Iterable[Term | Relation | Math]) -> Iterator[Paragraph]:
    if parts := joined(each if isinstance(each, Math) else formula(each) for each in items):
        yield Paragraph(f"{label}: ", *parts)


def _range(quantifier: Quantifier) -> Math:
    letter, lower, upper, within = quantifier
    if lower and upper:
        name, low, high = formula(Symbol(letter)), formula(lower), formula(upper)
        latex = rf"{name.latex} = {low.latex}, \dots, {high.latex}"
        return Math(latex, f"{name.text} in {low.text}..{high.text}")
    member = Symbol(letter)
    return formula(Relation(member, "in", Space("set", name=within)) if within else member)


def _hypothesis(hypothesis: Hypothesis) -> list[Inline]:
    relation, quantifiers, restrictions = hypothesis
    if isinstance(relation, Quantified) and not relation.some:
        relation = Relation(relation.left, relation.sign, relation.right)
    implied = [each for quantifier in quantifiers for each in quantifier.relations]
    scope = joined(map(_range, quantifiers))
    guards = joined((formula(each) for each in restrictions if each not in implied), " and ")
    return [
        formula(relation),
        *([" for all ", *scope] if scope else ()),
        *([" with ", *guards] if guards else ()),
    ]


def _reading(reading: Reading) -> Iterator[Block]:
    if reading.hypotheses:
        yield from (Paragraph("Assuming:"), Items(list(map(_hypothesis, reading.hypotheses))))
    yield from _series("Whole numbers from 1 up", map(Symbol, reading.counts))
    yield from _series("Sums without bounds", map(_range, reading.sums))
    yield from _series("Particular indices", map(_range, reading.members))
    sure = (name for name in reading.random if name not in reading.uncertain)
    yield from _series("Random", map(Symbol, sure))
    yield from _series("Random or not", map(Symbol, reading.uncertain))
    yield from _series("Not random", map(Symbol, reading.constant))
    for group in reading.independent:
        yield from _series("Independent, as are the members of each family", map(Symbol, group))
    for name, other in reading.depends:
        yield Paragraph(formula(Symbol(name)), " may depend on ", formula(Symbol(other)), ".")
    yield from _series("Taken to be vectors", map(Symbol, reading.vectors))
    yield from _series("Taken to be matrices", map(Symbol, reading.matrices))
    yield from (Paragraph(f"By convention, {each}.") for each in reading.conventions)
    yield from _series("Held fixed", map(Symbol, reading.held_fixed))
    if reading.opaque:
        yield Paragraph("Of unknown meaning: " + ", ".join(reading.opaque))


def _value(name: Term, value: Term, is_set: bool) -> Math | Relation:
    """A value in a counterexample. That of a range which was left unsaid is put as its letter's."""
    letter = letter_of(name.name) if isinstance(name, Symbol) else None
    if not (is_set and isinstance(value, Tuple)):
        return _range(Quantifier(letter, ONE, value)) if letter else Relation(name, "=", value)
    own, members = formula(Symbol(letter) if letter else name), list(map(formula, value.items))
    latex, plain = (r"\in", "in") if letter else ("=", "=")
    return Math(
        rf"{own.latex} {latex} \{{{', '.join(each.latex for each in members)}\}}",
        f"{own.text} {plain} {{{', '.join(each.text for each in members)}}}",
    )


def _decision(verdict: Verdict) -> Iterator[Block]:
    yield Paragraph(status_word(verdict.status), f": {verdict.reason}.")
    yield from _series("In conflict" if verdict.contradictory else "Used", verdict.used)
    yield from _series("Side conditions", verdict.conditions)
    for source in verdict.rests_on:
        yield Paragraph(_TRUSTED[source])
    if verdict.trials:
        yield Paragraph(f"It held in {counted(verdict.trials, 'exact trial')}.")
    if found := verdict.counterexample:
        values = (_value(name, value, name in found.sets) for name, value in found.values)
        yield from _series("Counterexample", values)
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
                "ranges": [_range(quantifier).text for quantifier in each.quantifiers],
                "restrictions": list(map(text, each.restrictions)),
            }
            for each in verdict.reading.hypotheses
        ],
        "counts": verdict.reading.counts,
        "sums": [_range(each).text for each in verdict.reading.sums],
        "indices": [_range(each).text for each in verdict.reading.members],
        "depends": verdict.reading.depends,
        "held_fixed": verdict.reading.held_fixed,
        "vectors": verdict.reading.vectors,
        "matrices": verdict.reading.matrices,
        "conventions": verdict.reading.conventions,
        "opaque": verdict.reading.opaque,
        "random": verdict.random,
        "constant": verdict.constant,
        "uncertain": verdict.reading.uncertain,
        "independent": verdict.reading.independent,
        "used": list(map(text, verdict.used)),
        "conditions": list(map(text, verdict.conditions)),
        "missing": list(map(text, verdict.missing)),
        "contradictory": verdict.contradictory,
        "counterexample": verdict.counterexample and _counterexample(verdict.counterexample),
        "difference": verdict.residual and text(verdict.residual),
        "trials": verdict.trials,
        "rests_on": verdict.rests_on,
    } | ({"proof": [step.data for step in numbered(verdict.proof)]} if steps else {})


def _counterexample(found: Counterexample) -> dict[str, object]:
    values = {text(name): _number(value) for name, value in found.values}
    return {"values": values, "left": _number(found.left), "right": _number(found.right)}


def _number(term: Term) -> object:
    """An exact number with its decimal, or a list of them for a random symbol."""
    if isinstance(term, Tuple):
        return list(map(_number, term.items))
    if isinstance(term, Matrix):
        entries, width = list(map(_number, term.entries)), term.width
        return {"rows": [entries[k : k + width] for k in range(0, len(entries), width)]}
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

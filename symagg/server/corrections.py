"""The smallest edits of an author's own TeX that could correct a wrong step.

A repair is a whole formula, and printing it would lose the author's notation and macros. So one
token at a time is changed in the text, until the side reads as that of the repair.
"""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from symagg.documents.diagnosis.failures import Failure
from symagg.documents.diagnosis.findings import Ledger
from symagg.documents.diagnosis.repairs import Repair, repairs
from symagg.documents.discourse.lexicon import document_names
from symagg.documents.discourse.sentences import Wording, events
from symagg.documents.places import Span, Text
from symagg.documents.results import Cause, Step
from symagg.documents.scope.obligations import Obligation
from symagg.documents.shapes import is_datum
from symagg.documents.source import Document, formulas
from symagg.errors import SymaggError
from symagg.notation import Names
from symagg.notation.reading import read
from symagg.prover import Context, decide
from symagg.server.edits import Edit
from symagg.terms import (
    ONE,
    Add,
    Div,
    Mul,
    Neg,
    Number,
    Pow,
    Relation,
    Symbol,
    Term,
    as_term,
    rebuild,
    walk,
)
from symagg.terms.printing import latex

Change = tuple[int, int, str]  # What replaces a stretch of a side.
_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|\d+(?:\.\d+)?|\S")
_SCRIPT = re.compile(r"\^\s*(?:\d|\{\s*\d+\s*\})")
_CALL = re.compile(r"\\[A-Za-z]+(?:\{(?:[^{}]|\{[^{}]*\})*\})*")
_OPPOSITES = (("<", ">"), ("≤", "≥"), ("⩽", "⩾"), (r"\le", r"\ge"), (r"\lt", r"\gt"))
_FRACTION_ENDS = re.compile(r"(?:\}\{(?:[^{}]|\{[^{}]*\})*\}|frac\s*\w\s*\w)$")
_FRACTION = re.compile(r"\\[dt]?frac")


def corrections(
    step: Step, obligation: Obligation, ledger: Ledger, document: Document
) -> Iterator[Edit]:
    sign, extent, relation = step.sign, step.extent.to(step.sign), obligation.relation
    left = _tex(Span(sign.source, extent.start, sign.start), document)
    in_table = sign.end == extent.end  # The value stands for the sign.
    right = _tex(sign if in_table else Span(sign.source, sign.end, extent.end), document)
    if step.code is Cause.COUNTEREXAMPLE:
        proved = Failure(obligation, ledger).repair
        found = [proved[0]] if proved else []
    else:
        found = [each for each in repairs(relation) if each.advice == step.slip]
    for repair in found:
        if repair.kind == "direction":
            yield from (_edit(repair.kind, sign, turned) for turned in _turned(sign.text))
        elif side := (left if repair.relation.right == relation.right else right):
            names = document_names([e for e in events(document.items) if isinstance(e, Wording)])
            yield from _edits(repair.kind, side, _respellings(side.text, relation, repair, names))
    if right and step.value and is_datum(relation.right) and relation.sign in ("=", "~"):
        yield from _edits("value", right, _values(right.text, step))


def _tex(span: Span, document: Document) -> Text | None:
    """The TeX that was read from a stretch of the source, with its macros expanded."""
    pieces = []
    for formula in formulas(document.items):
        for tex in (row.tex for row in formula.rows if row.tex.source is span.source):
            inside = [k for k, at in enumerate(tex.offsets[:-1]) if span.start <= at < span.end]
            pieces += [tex[inside[0] : inside[-1] + 1].strip()] if inside else []
    return pieces[0].joined(pieces) if pieces else None


def _edits(kind: str, side: Text, changes: Iterator[Change]) -> Iterator[Edit]:
    """The changes as edits of the source. What a macro has put in cannot be changed here."""
    for start, end, text in changes:
        if start < end:
            if (span := side.span(start, end)).text == side.text[start:end]:
                yield _edit(kind, span, text)
            continue
        before = side.span(max(start - 1, 0), start)
        if start and before.text == side.text[start - 1]:
            at = before.end
        elif start < len(side):
            at = side.offsets[start]
        else:
            call = _CALL.match(side.source.text, before.start)
            at = call.end() if call else before.end
        yield _edit(kind, Span(side.source, at, at), text)


def _edit(kind: str, span: Span, text: str) -> Edit:
    action = f"write {text} for {span.text}" if text else f"remove {span.text}"
    return Edit(f"Correct the {kind}: {action if span.text else f'insert {text}'}", span, text)


def _turned(sign: str) -> Iterator[str]:
    for one, other in (*_OPPOSITES, *(pair[::-1] for pair in _OPPOSITES)):
        if one in sign:
            yield sign.replace(one, other)


def _values(tex: str, step: Step) -> Iterator[Change]:
    """The right value, as a fraction of the author's own kind if it is one."""
    if "/" in step.value and "/" not in tex:
        with suppress(ValueError):
            value, command = Fraction(step.value), _FRACTION.search(tex)
            fraction = "-" * (value < 0) + (command[0] if command else r"\frac")
            yield 0, len(tex), f"{fraction}{{{abs(value.numerator)}}}{{{value.denominator}}}"
    elif number := re.fullmatch(r"(-?\s*[\d.]+)(?:\\[lc]?dots|\.\.\.)", tex):
        yield 0, number.end(1), step.value
    else:
        yield 0, len(tex), step.value


def _respellings(tex: str, relation: Relation, repair: Repair, names: Names) -> Iterator[Change]:
    """The changes that give the repaired side, shortest first, and last the side as printed."""
    old, new = relation.right, repair.relation.right
    if old == new:
        old, new = relation.left, repair.relation.left
    leaves = Counter(walk(new)) - Counter(walk(old))
    added = [latex(each) for each in leaves if isinstance(each, Number | Symbol | Add)]
    changes = sorted(
        dict.fromkeys(_changes(tex, repair.kind, added)), key=lambda c: len(c[2]) - (c[1] > c[0])
    )
    wanted = _reading(latex(new), names)
    for start, end, text in changes if wanted else ():
        in_script = tex[:start].rstrip().endswith(("^", "_"))
        if in_script and not (start < end and (len(text) == 1 or text.startswith("{"))):
            continue
        found = _reading(tex[:start] + text + tex[end:], names)
        # To turn a sign that is there is neater than to add one, where both come to the same.
        turned = found and wanted and tex[start:end] in ("+", "-") and _are_equal(found, wanted)
        if found == wanted or turned:
            yield start, end, text
    yield 0, len(tex), latex(new)


def _changes(tex: str, kind: str, added: list[str]) -> Iterator[Change]:
    """Each way to make one edit of this kind, with the numbers and symbols that it has added."""
    for token in _TOKEN.finditer(tex):
        (start, end), word = token.span(), token[0]
        if kind == "sign":
            swapped = {"+": ["-"], "-": ["+", ""]}.get(word, [f"{{-{word}}}"])
            yield from ((start, end, each) for each in swapped)
            if not tex[:start].rstrip().endswith(("+", "-")) and word != "-":
                yield start, start, "-"
        elif kind == "square":
            if not _FRACTION_ENDS.search(tex, 0, end):
                yield end, end, "^2"
            if _FRACTION.fullmatch(word) or word == r"\sum":
                for last in _TOKEN.finditer(tex, end):
                    yield start, last.end(), rf"\left({tex[start : last.end()]}\right)^2"
        elif kind == "factor":
            for factor in added:
                yield from (
                    (start, start, each)
                    for each in (factor, f" {factor}", rf"\frac{{1}}{{{factor}}}")
                )
            if word.isdecimal():
                yield from ((start, end, str(k)) for k in (2 * int(word), int(word) // 2))
        elif script := _SCRIPT.match(tex, start):
            yield start, script.end(), ""
        else:
            digits = [(at, at + 1) for at in range(start, end) if word[1:].isdecimal()]
            for span in (token.span(), *digits):
                yield from ((*span, text) for each in added for text in (each, f"{{{each}}}"))
            yield start, end, ""


def _are_equal(one: Term, other: Term) -> bool:
    with suppress(SymaggError):
        return decide(Relation(one, "=", other), Context(), refute=False).status == "proved"
    return False


def _reading(tex: str, names: Names) -> Term | None:
    with suppress(SymaggError, ZeroDivisionError):
        return _normal(read(tex, names))
    return None


def _normal(term: Term) -> Term:
    """A term whose every product has its sign and numbers in front, and its divisors behind."""
    if isinstance(term, Pow) and term.exponent == ONE:
        return _normal(term.base)
    if isinstance(term, Add):
        parts = map(_normal, term.terms)
        return Add(tuple(t for p in parts for t in (p.terms if isinstance(p, Add) else (p,))))
    if not isinstance(term, Mul | Div | Neg | Number):
        return rebuild(term, _normal)
    scale, above, below = Fraction(1), list[Term](), list[Term]()
    pending: list[tuple[Term, int]] = [(term, 1)]
    while pending:
        match pending.pop():
            case Number(value), power:
                scale *= value**power
            case Neg(operand), power:
                scale *= -1
                pending.append((operand, power))
            case Mul(factors), power:
                pending += ((each, power) for each in factors)
            case Div(numerator, denominator), power:
                pending += (numerator, power), (denominator, -power)
            case other, power:
                (above if power > 0 else below).append(_normal(other))
    if scale == 1 and len(above) == 1 and not below:
        return above[0]
    product = Mul((ONE, as_term(scale), *above))
    return Div(product, Mul((ONE, *below))) if below else product

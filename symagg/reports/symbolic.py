"""The report on an optimum that is a formula: each case, with its condition."""

from collections.abc import Iterator
from typing import Any

import sympy

from symagg.aggregation.steps.notation import T, W, member
from symagg.aggregation.symbolic.cases import ConditionalAnswer, SymbolicOptimum
from symagg.exact.numbers import exact_text
from symagg.render.formulas import DIGITS, ROW, equation, formula, is_short, stated
from symagg.render.report import Block, Inline, Paragraph, Report

# A formula longer than this, in characters, is left to the result's attributes and to JSON.
LONGEST = 600

_RISK, _INTERCEPT = sympy.Symbol("R"), sympy.Symbol("w_0")
_SIGNS = {"<": "<", "<=": "≤", "==": "=", "!=": "≠", ">=": "≥", ">": ">"}
_REMARKS = {
    "flat": " the risk is the same at every temperature:",
    "limit": " the infimum is only approached:",
}


def cases_report(optimum: SymbolicOptimum, digits: int = DIGITS) -> Report:
    cases, blocks = optimum.cases, []
    for place, case in enumerate(cases):
        opening: list[Inline] = ["Otherwise"] if place else ["Always"]
        if case is not cases[-1]:
            opening = ["Otherwise, if " if place else "If ", *_condition(case.condition)]
        remark = _REMARKS.get(case.status or "")
        if optimum.problem.free_symbols or remark:
            blocks.append(Paragraph(*opening, f",{remark}" if remark else ":"))
        blocks += _statements(case, digits)
    data = {
        "schema": "symagg.cases/1",
        "names": optimum.problem.names,
        "cases": lambda: list(map(_case_data, cases)),
    }
    return Report(optimum.title, blocks, data)


def _statements(case: ConditionalAnswer, digits: int) -> Iterator[Any]:
    named: list[tuple[Any, Any]] = []
    if case.status == "attained":
        named.append((T, case.temperature))
    elif case.status == "limit":
        yield equation(T, "→", case.temperature)
    if case.intercept != 0:
        named.append((_INTERCEPT, case.intercept))
    if is_short(sympy.Tuple(*case.weights), ROW):
        yield from _equations(named, digits)
        named = []
        yield equation(W, "=", case.weights)
    else:
        named += [(member("w", j), weight) for j, weight in enumerate(case.weights)]
    yield from _equations([*named, (_RISK, case.risk)], digits)


def _equations(named: list[tuple[Any, Any]], digits: int) -> Iterator[Block]:
    for name, value in named:
        if value.free_symbols and not is_short(value, LONGEST):
            yield Paragraph(formula(name), " is a formula too long to show.")
        else:
            yield equation(name, *stated(value, digits))


def _condition(condition: Any, nested: bool = False) -> list[Inline]:
    if not isinstance(condition, sympy.And | sympy.Or):
        if sympy.count_ops(condition) > LONGEST:
            return ["(a condition too long to show)"]
        return [formula(condition.lhs, _SIGNS[condition.rel_op], condition.rhs)]
    word = " and " if isinstance(condition, sympy.And) else " or "
    pieces = [piece for part in condition.args for piece in (word, *_condition(part, True))][1:]
    return ["(", *pieces, ")"] if nested else pieces


def _case_data(case: ConditionalAnswer) -> dict[str, object]:
    data = {"condition": exact_text(case.condition), "weights": case.weights, "risk": case.risk}
    if case.status:
        return data | {"status": case.status, "temperature": case.temperature}
    return data | {"intercept": case.intercept}

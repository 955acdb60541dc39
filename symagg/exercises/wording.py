"""Sentences with formulas in them, as the blocks of a question or a model answer."""

import re
from dataclasses import replace
from functools import cache
from typing import Any

from symagg.aggregation.problem import Problem
from symagg.aggregation.steps import DerivationStep, chain, data_steps
from symagg.aggregation.steps.model import listed
from symagg.notation import read, read_relations
from symagg.render.formulas import formula
from symagg.render.report import Block, Inline, InlineCode, Paragraph, joined
from symagg.reports.derivation import step_blocks
from symagg.terms import Term

UNBROKEN_ENTRIES = 3
EQUAL_PRIOR = Paragraph("The prior weights are equal.")


def words(template: str, *values: Any) -> tuple[Inline, ...]:
    """The template with its `$formulas$` typeset, and each `@` replaced by the next value."""
    fillers = ([value] if isinstance(value, Inline) else breakable(value) for value in values)
    pieces = (next(fillers) if piece == "@" else [piece] for piece in _pieces(template))
    return tuple(span for piece in pieces for span in piece)


def breakable(value: Any) -> list[Inline]:
    """A value as a formula; a long vector as one for each entry, so that the line can break."""
    if not isinstance(value, tuple) or len(value) <= UNBROKEN_ENTRIES:
        return [formula(value)]
    return ["(", *joined(map(formula, value)), ")"]


def sentence(template: str, *values: Any) -> Paragraph:
    """A paragraph of `words`."""
    return Paragraph(*words(template, *values))


def shown(lead: str, *displays: str) -> list[Block]:
    """A sentence, and the chains of relations that it leads to."""
    chains = []
    for relations in map(read_relations, displays):
        links: list[str | Term] = [part for r in relations for part in (r.sign, r.right)]
        chains.append(chain(relations[0].left, *links))
    return [sentence(lead), *step_blocks([DerivationStep((), tuple(chains))])[1:]]


def stating(steps: list[DerivationStep]) -> list[Block]:
    """Steps as the statement of a question, where they need no titles."""
    return step_blocks(replace(step, title="") for step in steps)


def data(problem: Problem) -> list[Block]:
    """The statement of a problem's numbers, which are few enough to stay in the sentence."""
    first, *rest = data_steps(problem)
    return stating([DerivationStep((*first.words, " ", *listed(first.chains), ".")), *rest])


def proved_in(page: str) -> Paragraph:
    """Where the general statement is proved."""
    return sentence(
        "The general statement is proved in symagg's @.", InlineCode(f"proofs/{page}.md")
    )


@cache
def _pieces(template: str) -> list[Inline]:
    pieces = filter(None, re.split(r"(\$.*?\$|@)", template))
    return [formula(read(piece)) if piece.startswith("$") else piece for piece in pieces]

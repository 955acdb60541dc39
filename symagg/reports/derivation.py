"""A worked derivation as the blocks of a report."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from symagg.aggregation.steps import DerivationStep, DisplayedChain
from symagg.render.formulas import equation, formula
from symagg.render.plain import plain
from symagg.render.report import Block, Inline, Paragraph, Strong
from symagg.terms.tree import Term

_SIGNS = {"~": "≈", "<=": "≤", ">=": "≥", "!=": "≠"}


def step_blocks(steps: Iterable[DerivationStep]) -> list[Block]:
    """Titles run into their paragraphs, since a heading would end the scope of the data."""
    blocks: list[Block] = []
    for step in steps:
        title: list[Inline] = [Strong(f"{step.title}."), " "] if step.title else []
        blocks.append(Paragraph(*title, *map(_inline, step.words)))
        blocks.extend(equation(*_parts(chain)) for chain in step.chains)
    return blocks


def _inline(word: str | Term | DisplayedChain) -> Inline:
    if isinstance(word, str):
        return word
    return formula(*_parts(word)) if isinstance(word, DisplayedChain) else formula(word)


def _parts(chain: DisplayedChain) -> list[Any]:
    links = ((_SIGNS.get(sign, sign), term) for sign, term in chain.links)
    return [chain.first, *(part for link in links for part in link)]


def step_data(steps: Iterable[DerivationStep]) -> list[dict[str, object]]:
    """The steps for JSON: the words as plain text, and each chain as text and as LaTeX."""
    return [
        {
            "title": step.title or None,
            "text": plain([*map(_inline, step.words)]),
            "formulas": [asdict(formula(*_parts(chain))) for chain in step.chains],
        }
        for step in steps
    ]

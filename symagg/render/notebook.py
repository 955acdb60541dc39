"""A report as a Jupyter notebook: Python becomes code cells, and the rest Markdown."""

from collections.abc import Iterator
from typing import Any

import nbformat
from nbformat import v4

from symagg.render.markdown import for_jupyter
from symagg.render.report import Block, Code, Heading, Report

_METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def write(report: Report) -> str:
    """The notebook, not yet run. Cell ids count up, so the same report gives the same file."""
    cells = []
    for place, group in enumerate(_groups(report), start=1):
        first = group[0]
        if isinstance(first, Code) and _runs(first):
            cells.append(v4.new_code_cell(first.source, id=f"cell-{place}"))
        else:
            cells.append(v4.new_markdown_cell(for_jupyter(group), id=f"cell-{place}"))
    return notebook(cells, {})


def notebook(cells: list[Any], metadata: dict[str, Any]) -> str:
    """A Python notebook of these cells."""
    return nbformat.writes(v4.new_notebook(cells=cells, metadata=_METADATA | metadata)) + "\n"


def _runs(block: Block) -> bool:
    return isinstance(block, Code) and block.language == "python"


def _groups(report: Report) -> Iterator[list[Block]]:
    """The blocks of each cell. A heading starts a cell, and code has one to itself."""
    group: list[Block] = [Heading(report.title, 0)] if report.title else []
    for block in report.blocks:
        if group and (isinstance(block, Heading) or _runs(block) or _runs(group[0])):
            yield group
            group = []
        group.append(block)
    if group:
        yield group

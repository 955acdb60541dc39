"""A report as a Jupyter notebook: Python becomes code cells, and the rest Markdown."""

from collections.abc import Iterator
from typing import Any

from symagg.render.markdown import for_jupyter
from symagg.render.report import Block, CodeListing, Report, ReportHeading

_METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def write(report: Report) -> str:
    """The notebook, not yet run. Cell ids count up, so the same report gives the same file."""
    cells = []
    for place, group in enumerate(_groups(report), start=1):
        first = group[0]
        if isinstance(first, CodeListing) and _runs(first):
            cells.append(cell("code", first.source, f"cell-{place}", {}))
        else:
            cells.append(cell("markdown", for_jupyter(group), f"cell-{place}", {}))
    return notebook(cells, {})


def cell(kind: str, source: str, id: str, metadata: dict[str, Any]) -> dict[str, Any]:
    """A cell that has not been run. nbformat's own makers would validate each, which is slow."""
    unrun: dict[str, Any] = {"execution_count": None, "outputs": []} if kind == "code" else {}
    return {"cell_type": kind, "id": id, "metadata": metadata, "source": source, **unrun}


def notebook(cells: list[dict[str, Any]], metadata: dict[str, Any]) -> str:
    """A Python notebook of these cells."""
    import nbformat

    whole = nbformat.v4.new_notebook(metadata=nbformat.from_dict(_METADATA | metadata))
    whole.cells = nbformat.from_dict(cells)
    return nbformat.writes(whole) + "\n"


def _runs(block: Block) -> bool:
    return isinstance(block, CodeListing) and block.language == "python"


def _groups(report: Report) -> Iterator[list[Block]]:
    """The blocks of each cell. A heading starts a cell, and code has one to itself."""
    group: list[Block] = []
    for block in report.titled():
        if group and (isinstance(block, ReportHeading) or _runs(block) or _runs(group[0])):
            yield group
            group = []
        group.append(block)
    if group:
        yield group

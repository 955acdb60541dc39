"""Read the Markdown cells of a Jupyter notebook."""

import re
from typing import Any

from symagg.documents.places import Source, Text
from symagg.documents.readers.context import ReaderState
from symagg.documents.readers.markdown import read_blocks, without_front_matter
from symagg.documents.readers.stream import Stream
from symagg.documents.readers.unread import holds_formula
from symagg.documents.source import Code
from symagg.errors import SymaggError

_TYPESET = re.compile(r"%%(?:latex|markdown)[ \t]*\n")


def read_notebook(text: Text, stream: Stream, context: ReaderState) -> None:
    for number, (kind, content) in enumerate(_cells(text), start=1):
        cell = Source(text.source.file, content.replace("\r\n", "\n"), cell=number).whole()
        # Only the first cell may be front matter. In any other, dashes are rules.
        if number == 1 and kind != "code":
            cell = without_front_matter(cell, context)
        if kind == "markdown":
            read_blocks(cell, stream, context)
        elif magic := _TYPESET.match(cell.text):
            read_blocks(cell[magic.end() :], stream, context)
        elif content.strip():
            stream.add(Code(content, block=True))
            if kind == "raw" and holds_formula(cell.text):
                stream.fault(cell.strip().span(), "the formulas of a raw cell are not read")
            stream.end_paragraph()


def _cells(text: Text) -> list[tuple[str, str]]:
    import nbformat

    try:
        notebook: Any = nbformat.convert(nbformat.reader.reads(text.text), 4)
        return [(cell.cell_type, "".join(cell.source)) for cell in notebook.cells]
    except (
        nbformat.ValidationError,
        ValueError,
        AttributeError,
        TypeError,
        LookupError,
        RecursionError,
    ) as error:
        cause = "it is not JSON" if isinstance(error, nbformat.reader.NotJSONError) else error
        raise SymaggError(f"{text.source.file}: not a Jupyter notebook: {cause}") from None

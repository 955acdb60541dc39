"""A process that checks documents for another, and the lines of JSON that pass between the two.

It is sent the texts of a document, reads them as its parent did, and sends back the steps.
"""

import gc
import json
import sys
from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any

from symagg.documents.places import Source, Span
from symagg.documents.readers import read_document
from symagg.documents.results import Cause, Step
from symagg.documents.settings import Settings
from symagg.documents.source import Document
from symagg.documents.stages import check_document
from symagg.errors import SymaggError


def request_for(document: Document, settings: Settings) -> str:
    texts = {str(path): text for path, text in document.texts.items()}
    request = [document.file, document.named, settings.root, settings.macros, texts]
    return json.dumps(request, default=str)


def reply_to(request: str) -> str:
    file, named, root, macros, texts = json.loads(request)
    settings = Settings(macros=tuple(map(Path, macros)), root=Path(root))
    buffers = {Path(path): text for path, text in texts.items()}
    try:
        document = read_document(Path(file), settings, buffers, named and Path(named))
        steps = check_document(document)
    except SymaggError as error:
        return json.dumps(str(error))
    numbers = {source: number for number, source in enumerate(_sources(document))}
    return json.dumps(
        list(map(vars, steps)), default=lambda span: [numbers[span.source], span.start, span.end]
    )


def steps_in(reply: str, document: Document) -> list[Step]:
    """The steps of a reply, placed in the parent's own copy of the document."""
    found, sources = json.loads(reply), _sources(document)
    if isinstance(found, str):
        raise SymaggError(found)

    def restored(name: str, value: Any) -> Any:
        if name in ("sign", "extent"):
            return Span(sources[value[0]], *value[1:])
        return Cause(value) if name == "code" else tuple(value) if type(value) is list else value

    return [Step(**{name: restored(name, value) for name, value in s.items()}) for s in found]


def _sources(document: Document) -> list[Source]:
    def within(value: Any) -> Iterator[Source]:
        if isinstance(value, Source):
            yield value
        elif isinstance(value, tuple):
            for each in value:
                yield from within(each)
        elif is_dataclass(value):
            yield from within(tuple(getattr(value, each.name) for each in fields(value)))

    return list(dict.fromkeys(within(document.items)))


if __name__ == "__main__":
    gc.set_threshold(int(sys.argv[1]))
    for line in sys.stdin:
        print(reply_to(line), flush=True)

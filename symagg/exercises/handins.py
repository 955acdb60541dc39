"""The answers in a folder of handed-in notebooks. They are read, and never run."""

import ast
import json
import re
import warnings
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from symagg.errors import LimitError, SymaggError
from symagg.exercises.roster import Student
from symagg.exercises.scripts import Script, Scripts
from symagg.files.text import whole_text

MAX_FILES = 20_000
MAX_NOTEBOOK_BYTES = 100_000_000
MAX_CELL_CHARACTERS = 100_000

_VARIABLE = re.compile(r"\banswer_(\d+[a-z])\b")
_ASSIGNED = re.compile(r"^[^#\n]*\banswer_(\d+[a-z]) *=(?!=)", re.MULTILINE)
_COMMENT = re.compile(r"^# (\d+[a-z]):(.*)", re.MULTILINE)  # As release 0.1.0 asked for answers.
_MAGIC = re.compile(r"^(?=[%!])", re.MULTILINE)
_PRINTED_ID = re.compile(r"paper \*\*([A-Z]{3}-[A-Z]{3})\*\*")
_COMPUTED = "It is worked out by code, which is not run; mark it by hand."


def read_notebooks(folder: Path, labels: Collection[str]) -> Scripts:
    """A script for each notebook in the folder or below it, named by its path."""
    files = []
    for path in folder.rglob("*"):
        relative = path.relative_to(folder)
        if path.is_file() and not any(part.startswith((".", "__")) for part in relative.parts):
            files.append(relative)
        if len(files) > MAX_FILES:
            raise LimitError(f"{folder}: there are more than {MAX_FILES:,} files")
    notebooks = sorted(file for file in files if file.suffix.lower() == ".ipynb")
    if not notebooks:
        raise SymaggError(f"{folder}: the folder holds no notebook (.ipynb)")
    scripts = (_script(row, folder, file, labels) for row, file in enumerate(notebooks, start=1))
    others = sorted(file.as_posix() for file in {*files} - {*notebooks})
    return Scripts(("file",), tuple(labels), tuple(scripts), tuple(others))


def _script(row: int, folder: Path, file: Path, labels: Collection[str]) -> Script:
    found: dict[str, tuple[str, str]] = {}
    paper = fault = ""
    try:
        paper, cells = _notebook(folder / file)
        for label, answer, doubt in (entry for cell in cells for entry in _answers(*cell)):
            # An empty cell further down does not take an answer back.
            found[label] = (answer, doubt) if answer or label not in found else found[label]
        if not found:
            fault = "the notebook has no answer cells"
        elif unknown := [label for label in found if label not in labels]:
            fault = f"the key has no part {unknown[0]}"
    except SymaggError as error:
        fault = str(error).removeprefix(f"{folder / file}: ")
    gone = ("", "Its cell has been deleted or renamed; look for the answer by hand.")
    answers = {label: found.get(label, gone)[0] for label in labels}
    doubts = {label: doubt for label in labels if (doubt := found.get(label, gone)[1])}
    return Script(row, (file.as_posix(),), answers, Student("", {}), paper, doubts, fault)


def _notebook(path: Path) -> tuple[str, list[tuple[str, str, str]]]:
    """The paper's id, and each cell's type, nbgrader id and source."""
    text = whole_text(
        path, MAX_NOTEBOOK_BYTES, f"the notebook is larger than {MAX_NOTEBOOK_BYTES:,} bytes"
    )
    try:
        notebook = json.loads(text)
        cells = [(c["cell_type"], _grade_id(c), "".join(c["source"])) for c in notebook["cells"]]
        paper = notebook.get("metadata", {}).get("symagg", {}).get("paper", "")
    except ValueError, RecursionError, LookupError, TypeError, AttributeError:
        raise SymaggError("the file is not a notebook") from None
    # Some editors drop a notebook's metadata.
    printed = _PRINTED_ID.search("".join(source for _, _, source in cells[:3]))
    return str(paper or (printed[1] if printed else "")), cells


def _grade_id(cell: Any) -> str:
    return str(cell.get("metadata", {}).get("nbgrader", {}).get("grade_id", ""))


def _answers(kind: str, grade_id: str, source: str) -> Iterator[tuple[str, str, str]]:
    """Each answer that a cell gives: its label, its text, and any reason to doubt that."""
    if kind != "code":
        yield from ((label, source.strip(), "") for label in _VARIABLE.findall(grade_id))
        return
    yield from ((label, answer.strip(), "") for label, answer in _COMMENT.findall(source))
    if not _VARIABLE.search(source):
        return
    source = _MAGIC.sub("#", source)
    try:
        with warnings.catch_warnings(action="ignore"):  # LaTeX holds escapes that Python lacks.
            statements = ast.parse(source).body if len(source) < MAX_CELL_CHARACTERS else None
    except SyntaxError, ValueError, RecursionError, MemoryError:
        statements = None
    if statements is None:
        doubt = "Its cell is not valid Python; mark it by hand."
        yield from ((label, source.strip()[:200], doubt) for label in _ASSIGNED.findall(source))
    for statement in statements or ():
        yield from _assignments(statement, source)


def _assignments(statement: ast.stmt, source: str) -> Iterator[tuple[str, str, str]]:
    stored = (n for n in ast.walk(statement) if isinstance(n, ast.Name) and _is_stored(n))
    for name in stored:
        if not (variable := _VARIABLE.fullmatch(name.id)):
            continue
        if isinstance(statement, ast.Assign) and name in statement.targets:
            yield variable[1], *_written(statement.value, source)
        else:
            yield variable[1], ast.get_source_segment(source, statement) or "", _COMPUTED


def _is_stored(name: ast.Name) -> bool:
    return isinstance(name.ctx, ast.Store)


def _written(value: ast.expr, source: str) -> tuple[str, str]:
    """Text, or plain arithmetic as it was typed. A name could stand for anything."""
    typed = ast.get_source_segment(source, value) or ""
    if isinstance(value, ast.Constant) and isinstance(value.value, str):
        # Without an r before its quotes, the \f of "\frac" has become a control character.
        as_typed = re.search(r"[\a\b\f\v]|[\t\r\n][a-z]", value.value) and "\\" in typed
        return (typed.strip("\"'") if as_typed else value.value).strip(), ""
    arithmetic = (ast.BinOp, ast.UnaryOp, ast.Tuple, ast.List, ast.Load, ast.USub, ast.UAdd)
    operators = (ast.Add, ast.Sub, ast.Mult, ast.Div, ast.Pow)
    plain = all(
        isinstance(node, arithmetic + operators)
        or (isinstance(node, ast.Constant) and type(node.value) in (int, float))
        for node in ast.walk(value)
    )
    return typed, "" if plain else _COMPUTED

"""Sized brackets, and the environments that stand for brackets."""

from symagg.notation import vocabulary as words
from symagg.notation.cells import cells
from symagg.notation.scanner import Scanner

_ANGLES = {"<": ("OPEN", "⟨"), ">": ("CLOSE", "⟩")}


def layout(scanner: Scanner, opens: bool, name: str, start: int) -> None:
    kind = words.LAYOUTS.get(name, name)
    if name in words.LAYOUTS and opens:
        scanner.layouts.append(len(scanner.tokens) + 1)
        if name == "array":
            scanner.raw_argument()
    elif name in words.LAYOUTS and scanner.layouts:
        first = scanner.last_layout = scanner.layouts.pop()
        scanner.tokens[first:] = cells(scanner.tokens[first:])
    scanner.emit("OPEN" if opens else "CLOSE", kind, start)


def sized(scanner: Scanner, name: str, start: int) -> None:
    """A bar whose partner shows nothing evaluates or gives, and notes where that stood."""
    blank = scanner.peek() == "."
    opened = scanner.lefts.pop() if name == r"\right" and scanner.lefts else ""
    scanner.lefts += [str(start) * blank] * (name == r"\left")
    if blank:
        scanner.position += 1
        _close_cases(scanner)
    elif scanner.peek() in _ANGLES and name in (r"\left", r"\right"):
        scanner.position += 1
        scanner.emit(*_ANGLES[scanner.text[scanner.position - 1]], start)
    elif scanner.step() and scanner.tokens and _is_bar(scanner, opened):
        sides = {
            r"\left": "OPEN",
            r"\right": "GIVEN" if opened else "CLOSE",
            r"\middle": "GIVEN",
        }
        scanner.tokens[-1] = scanner.tokens[-1]._replace(kind=sides.get(name, "BAR"), note=opened)


def _is_bar(scanner: Scanner, opened: str) -> bool:
    return scanner.tokens[-1].kind == "BAR" or bool(opened and scanner.tokens[-1].text == "|")


def _close_cases(scanner: Scanner) -> None:
    """An array with a brace on its left alone lists cases."""
    if [token[:2] for token in scanner.tokens[-1:]] == [("CLOSE", "matrix")]:
        first = scanner.last_layout
        if first > 1 and scanner.tokens[first - 2][:2] == ("OPEN", "{"):
            scanner.tokens[-1] = scanner.tokens[-1]._replace(text="cases")
            scanner.tokens[first - 2 : first] = [scanner.tokens[first - 2]._replace(text="cases")]

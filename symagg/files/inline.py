"""Values typed by hand, in one command-line option or one list of a problem file."""

import re
from typing import Any

from symagg.errors import SymaggError, located, quoted

# A letter on its own, other than the e of 1e-3, or a LaTeX command.
_SYMBOL = re.compile(r"(?<![^\W\d])[^\W\d_eE](?![^\W\d_])|\\")
FUNCTION = re.compile(r"log|ln|exp|sqrt|\^|\*")


def numbers(text: str) -> list[str]:
    """Split "0, 1/2, 3", "(0 0.5 3)" or "0; 0,5; 3" into the texts of its numbers."""
    inner = re.sub(r" ?/ ?", "/", " ".join(text.split())).strip("()[] ")
    if ";" in inner:
        return [part.strip().replace(",", ".") for part in inner.removesuffix(";").split(";")]
    if re.search(r"\d,\d", inner) and re.search(r"[^, ] [^,]", inner):
        raise SymaggError(
            f"{quoted(text)}: the commas could be decimal marks; separate the numbers with "
            "commas alone, or with semicolons"
        )
    return re.split(r" ?, ?| ", inner.removesuffix(","))


def formulas(text: str) -> list[str]:
    """Split "1 - p, p" or "2/log(3); 1" into the texts of its formulas."""
    return [part.strip() for part in text.split(";" if ";" in text else ",")]


def with_formulas(values: Any, name: str) -> Any:
    """The values, with each text such as "1 - p" read as a formula."""
    if not isinstance(values, list):
        return values
    return [
        formula(value, f"{name}, value {i + 1}") if _has_symbol(value) else value
        for i, value in enumerate(values)
    ]


def values(text: str, name: str) -> list[Any]:
    """Numbers or, if any has a letter on its own or a function, formulas."""
    if not _is_formula(text):
        return numbers(text)
    return [
        formula(part, f"{name}, value {i + 1}") if _is_formula(part) else part
        for i, part in enumerate(formulas(text))
    ]


def _is_formula(text: str) -> bool:
    return bool(_SYMBOL.search(text) or FUNCTION.search(text)) and text.lower() != "n/a"


def in_symbols(member: Any, symbols: Any, name: str) -> Any:
    """A member of a problem file, with each text that has a symbol read as a formula.

    The symbols are declared, so that "n/a" or "3 m" stays an error.
    """
    if not (isinstance(symbols, list) and all(isinstance(symbol, str) for symbol in symbols)):
        raise SymaggError(f'{name}: "symbols" must be a list such as ["a", "b"]')
    declared = {s for text in symbols for s in formula(text, "symbols").free_symbols}

    def read(value: Any, where: str, depth: int) -> Any:
        if isinstance(value, dict) and depth:
            return {k: read(v, f"{where}, {quoted(k)}", depth - 1) for k, v in value.items()}
        if isinstance(value, list) and depth:
            return [read(v, f"{where}, value {i + 1}", depth - 1) for i, v in enumerate(value)]
        if not (isinstance(value, str) and _is_formula(value)):
            return value
        if unknown := (found := formula(value, where)).free_symbols - declared:
            raise SymaggError(f'{where}: {min(map(str, unknown))} is not among the "symbols"')
        return found

    return read(member, name, 2)


def _has_symbol(value: object) -> bool:
    return isinstance(value, str) and bool(_SYMBOL.search(value))


def formula(text: str, where: str) -> Any:
    """The SymPy expression that the text spells."""
    from symagg.notation import read
    from symagg.terms.conversion import to_sympy

    with located(where):
        return to_sympy(read(text))

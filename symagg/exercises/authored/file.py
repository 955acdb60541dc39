"""An exercise file, `symagg.exercise/1`, read into formulas and wording. Nothing in it is run."""

import re
import tomllib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from random import Random
from typing import Any

from symagg.errors import LimitError, SymaggError, located, quoted
from symagg.exact.digits import check_digits
from symagg.exercises.authored.formulas import FormulaReader, symbol_name
from symagg.exercises.authored.template import Template
from symagg.exercises.authored.values import (
    FUNCTIONS,
    MAX_ENTRIES,
    QUANTITIES,
    NoValueError,
    Values,
)
from symagg.exercises.parts import Value, entries, read_points
from symagg.exercises.theories import shapes
from symagg.files.text import reading, whole_text
from symagg.terms import Number, Relation, Term, Tuple, walk

SCHEMA = "symagg.exercise/1"
MAX_BYTES = 100_000
MAX_PARTS = 26

_KEYS = ("schema", "title", "statement", "require", "assume", "digits", "solution")
_TABLES = ("draw", "derive", "problem", "parts")
_PART_KEYS = ("prompt", "answer", "by_hand", "points", "digits", "mistakes", "solution")
_RELATION = re.compile(r"[<>=≤≥≠]|\\[lgn]eq?(?![a-z])")


@dataclass(frozen=True)
class Draw:
    """One of `count` values, each as likely as the next; or a vector of `size` such values."""

    value: Callable[[int], Value]
    count: int
    size: int | None = None

    def __call__(self, random: Random) -> Value:
        drawn = tuple(self.value(random.randrange(self.count)) for _ in range(self.size or 1))
        return drawn if self.size else drawn[0]


@dataclass(frozen=True)
class MistakeEntry:
    name: str
    answer: Term
    feedback: Template


@dataclass(frozen=True)
class PartEntry:
    """The answer is a formula, relations that hold or not, or None for a person to mark."""

    prompt: Template
    answer: Term | tuple[Relation, ...] | None
    points: Fraction
    digits: int
    mistakes: Sequence[MistakeEntry]


@dataclass(frozen=True)
class SolutionEntry:
    """A worked solution, of the parts at these places."""

    key: str
    wording: Template
    lines: Sequence[str]
    parts: range


@dataclass(frozen=True)
class ExerciseFile:
    """What a file says. With `decimals`, its numbers were typed as decimals and are shown so."""

    path: Path
    lines: Sequence[str]
    title: str
    statement: Template
    draws: Mapping[str, Draw]
    derived: Mapping[str, Term]
    data: Mapping[str, Term]
    requirements: Mapping[str, tuple[Relation, ...]]
    assuming: tuple[Relation, ...]
    parts: Sequence[PartEntry]
    solutions: Sequence[SolutionEntry]
    decimals: bool

    @cached_property
    def matrices(self) -> frozenset[str]:
        """The names with no value that some formula shows to be vectors or matrices."""
        answers = [part.answer for part in self.parts]
        answers += [mistake.answer for part in self.parts for mistake in part.mistakes]
        formulas = (each for each in (*answers, *self.derived.values()) if isinstance(each, Term))
        found = {name for each in formulas for name in shapes(each, self.assuming)}
        return frozenset(found - {*self.draws, *self.derived, "I"})


@contextmanager
def at(key: str) -> Iterator[None]:
    """Say under which key an error arose."""
    try:
        yield
    except NoValueError:
        raise
    except RecursionError:
        raise NoValueError(f"{key}: it is nested too deeply") from None
    except SymaggError as error:
        raise NoValueError(f"{key}: {error}") from None


def is_exercise_file(path: Path) -> bool:
    """Whether a file means to be an exercise, and not a problem."""
    if path.suffix.lower() != ".toml":
        return False
    with reading(path), path.open(encoding="utf-8-sig") as file:
        opening = file.read(MAX_BYTES)
    return bool(re.search(r"symagg\.exercise|^\s*(\[+\s*parts?\s*\]|statement\s*=)", opening, re.M))


def read_exercise_file(path: Path) -> ExerciseFile:
    source = whole_text(path, MAX_BYTES, f"{path}: an exercise file can have {MAX_BYTES:,} bytes")
    try:
        # Numbers stay text, so that they mean what was typed.
        document = tomllib.loads(source, parse_float=lambda number: number.replace("_", ""))
    except (ValueError, RecursionError) as error:
        hint = "; put wording with LaTeX in 'single quotes'" * ("Unescaped '\\'" in str(error))
        raise SymaggError(f"{path}: not valid TOML: {error}{hint}") from None
    with located(path, SymaggError):
        return _exercise(path, source, document)


class _Table:
    """A TOML table whose members are read under their full keys."""

    def __init__(self, members: Any, key: str, known: Sequence[str] | None = None) -> None:
        if not isinstance(members, dict):
            raise NoValueError(f"{key}: expected a table of keys and values")
        self.members, self.prefix = members, key and f"{key}."
        for name in members:
            if name in (known or ()):
                continue
            if key and name in _KEYS:
                # In TOML, every key after a [heading] belongs to it.
                raise NoValueError(f"{self.prefix}{name}: move it above the first [heading]")
            if known:
                near = get_close_matches(name.lower(), known, 1)
                advice = f'is it "{near[0]}"?' if near else f"use one of {', '.join(known)}"
                raise NoValueError(f"{self.prefix}{name}: this key is unknown; {advice}")

    def get[Read](self, name: str, convert: Callable[[Any], Read], default: Any = None) -> Read:
        with at(self.prefix + name):
            if name not in self.members and default is None:
                raise SymaggError("this key is missing")
            return convert(self.members.get(name, default))

    def tables(self, name: str, known: Sequence[str]) -> list[_Table]:
        items = enumerate(self.get(name, _listed, []), start=1)
        return [_Table(item, f"{self.prefix}{name}[{place}]", known) for place, item in items]

    def named[Read](self, name: str, convert: Callable[[Any], Read]) -> dict[str, Read]:
        """A table of definitions, by the names that formulas know them by."""
        table, found = _Table(self.members.get(name, {}), name), {}
        for key in table.members:
            with at(f"{name}.{key}"):
                if (symbol := symbol_name(key)) in found:
                    raise SymaggError(f"{symbol} is defined twice")
            found[symbol] = table.get(key, convert)
        return found


class _Entries(FormulaReader):
    """Reads the values of a file's keys."""

    def formula(self, entry: Any) -> Term:
        if isinstance(entry, list) and 1 <= len(entry) <= MAX_ENTRIES:
            return Tuple(tuple(map(self.formula, entry)))
        if type(entry) not in (int, str) or entry in ("inf", "+inf", "-inf", "nan"):
            raise SymaggError(
                f"expected a number, a formula in quotes, or 1 to {MAX_ENTRIES} of them"
            )
        if "{@" in str(entry):
            raise SymaggError("a formula needs no {@ @}, which is for wording")
        term = Number(Fraction(entry)) if isinstance(entry, int) else self.term(entry)
        if any(isinstance(part, Tuple) and len(part.items) > MAX_ENTRIES for part in walk(term)):
            raise LimitError(f"a vector can have {MAX_ENTRIES} entries")
        return term

    def answer(self, entry: Any) -> Term | tuple[Relation, ...]:
        if isinstance(entry, bool) or entry in ("yes", "no"):
            return self.relations("1 > 0" if entry in (True, "yes") else "1 < 0")
        outside_limits = re.sub(r"_\{.*?\}", "", entry) if isinstance(entry, str) else ""
        return self.relations(entry) if _RELATION.search(outside_limits) else self.formula(entry)

    def conditions(self, entry: Any) -> dict[str, tuple[Relation, ...]]:
        found = {}
        for condition in map(_text, [entry] if isinstance(entry, str) else _listed(entry)):
            with located(quoted(condition), SymaggError):
                found[condition] = self.relations(condition)
        return found

    def wording(self, entry: Any) -> Template:
        # In "double quotes", TOML makes a control character of the \t in \theta, and so on.
        if lost := re.search(
            r"[\x08\x0c](?=[a-z])|\r(?!\n)|\$[^$\n]*\S\t[a-z]|\$\t[a-z]", _text(entry)
        ):
            escape = {"\x08": "b", "\x0c": "f", "\r": "r"}.get(lost[0], "t")
            raise SymaggError(f"TOML took \\{escape} for a control character; use 'single quotes'")
        return Template(entry, self.term)


def _exercise(path: Path, source: str, document: dict[str, Any]) -> ExerciseFile:
    if document.get("schema") != SCHEMA:
        found = f"it is {quoted(str(document['schema']))}" if "schema" in document else "missing"
        raise SymaggError(f'schema: {found}; the first line should be schema = "{SCHEMA}"')
    top = _Table(document, "", _KEYS + _TABLES)
    draws = top.named("draw", _draw)
    reader = _Entries([*draws, *top.named("derive", str), *QUANTITIES], FUNCTIONS)
    derived = top.named("derive", reader.formula)
    if both := [name for name in draws if name in derived]:
        raise SymaggError(f"derive.{both[0]}: it is drawn too")
    parts = top.tables("parts", _PART_KEYS)
    if not 1 <= len(parts) <= MAX_PARTS:
        raise SymaggError(f"parts: an exercise has from 1 to {MAX_PARTS} of [[parts]]")
    digits = top.get("digits", check_digits, 3)
    assumed = top.get("assume", reader.conditions, []).values()
    return ExerciseFile(
        path,
        source.splitlines(),
        title=top.get("title", _text, path.stem),
        statement=top.get("statement", reader.wording, ""),
        draws=draws,
        derived=derived,
        data=_data(document["problem"], reader) if "problem" in document else {},
        requirements=top.get("require", reader.conditions, []),
        assuming=tuple(relation for relations in assumed for relation in relations),
        parts=[_part(part, digits, reader) for part in parts],
        solutions=list(_solutions(top, parts, reader)),
        decimals=bool(re.search(r"\d?\.\d", str([document.get(key) for key in _TABLES[:3]]))),
    )


def _part(part: _Table, digits: int, reader: _Entries) -> PartEntry:
    by_hand = part.members.get("by_hand") is True
    if by_hand and "answer" in part.members:
        raise SymaggError(
            f"{part.prefix}answer: a part marked by_hand has its answer in a solution"
        )
    if not by_hand and "answer" not in part.members:
        raise SymaggError(f"{part.prefix}answer: this key is missing; give it, or by_hand = true")
    answer = None if by_hand else part.get("answer", reader.answer)
    mistakes = [
        MistakeEntry(
            entry.get("name", _text, entry.get("answer", _as_typed)),
            entry.get("answer", reader.formula),
            entry.get("feedback", reader.wording),
        )
        for entry in part.tables("mistakes", ("answer", "feedback", "name"))
    ]
    if mistakes and not isinstance(answer, Term):
        raise SymaggError(f"{part.prefix}mistakes: they need an answer that is a formula")
    points, digits = part.get("points", read_points, 1), part.get("digits", check_digits, digits)
    return PartEntry(part.get("prompt", reader.wording), answer, points, digits, mistakes)


def _solutions(top: _Table, parts: Sequence[_Table], reader: _Entries) -> Iterator[SolutionEntry]:
    """A solution at the top is of the parts that have none of their own."""
    own = [place for place, part in enumerate(parts) if "solution" in part.members]
    spans = [(top, range(len(parts))), *((parts[p], range(p, p + 1)) for p in own)]
    if own == [len(parts) - 1] and "solution" not in top.members:
        spans = [(parts[-1], range(len(parts)))]  # TOML gives the last part what ends the file.
    for table, places in spans:
        if "solution" in table.members:
            lines = table.get("solution", _text).split("\n")
            yield SolutionEntry(
                f"{table.prefix}solution", table.get("solution", reader.wording), lines, places
            )


def _data(members: Any, reader: _Entries) -> dict[str, Term]:
    problem = _Table(members, "problem", ("y", "candidates", "prior", "probabilities"))
    return {key: problem.get(key, reader.formula) for key in ("y", "candidates", *members)}


def _draw(entry: Any) -> Draw:
    if not isinstance(entry, dict):
        entry = {"among": entry if isinstance(entry, list) else [entry]}
    if unknown := [key for key in entry if key not in ("from", "to", "step", "among", "size")]:
        raise SymaggError(f"{quoted(unknown[0])} is not one of from, to, step, among, size")
    size = entry.get("size")
    if size is not None and not (type(size) is int and 2 <= size <= MAX_ENTRIES):
        raise SymaggError(f"size must be a whole number from 2 to {MAX_ENTRIES}")
    if entry.keys() - {"size"} == {"among"}:
        values = [*map(_constant, _listed(entry["among"]))]
        if not values or (size and any(isinstance(value, tuple) for value in values)):
            raise SymaggError("give at least one value to draw, and with size only numbers")
        return Draw(values.__getitem__, len(values), size)
    if "among" in entry or not entry.keys() >= {"from", "to"}:
        raise SymaggError("give a list of values, or a range such as { from = 1, to = 9 }")
    first, last, step = (_constant(entry.get(key, 1)) for key in ("from", "to", "step"))
    if not all(getattr(end, "is_Rational", False) for end in (first, last, step)):
        raise SymaggError("from, to and step must be rational numbers")
    if step <= 0 or last < first:
        raise SymaggError("step must be positive" if step <= 0 else "to is below from")
    if "step" not in entry and not (last - first).is_Integer:
        raise SymaggError("give a step, since steps of 1 do not lead from the one end to the other")
    return Draw(lambda place: first + place * step, int((last - first) // step) + 1, size)


def _constant(entry: Any) -> Value:
    value = Values({}, {}, {}).of(_Entries([]).formula(entry))
    if names := sorted(str(name) for item in entries(value) for name in item.free_symbols):
        raise SymaggError(f"only numbers are drawn, and {names[0]} is none; see derive and require")
    return value


def _text(entry: Any) -> str:
    if not isinstance(entry, str):
        raise SymaggError("expected text in quotes")
    return entry


def _as_typed(entry: Any) -> str:
    return f"({', '.join(map(str, entry))})" if isinstance(entry, list) else str(entry)


def _listed(entry: Any) -> list[Any]:
    if not isinstance(entry, list):
        raise SymaggError("expected a list, in [brackets] or under [[double brackets]]")
    return entry

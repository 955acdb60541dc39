"""What stands under and over a sum, product, minimum or limit."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from symagg.kernel.names import named
from symagg.notation.interpreter import Interpreter
from symagg.notation.lists import Lower, items, joined
from symagg.notation.names import INDEX_LETTERS, plain_name, split
from symagg.notation.syntax import Node
from symagg.terms import (
    INFINITY,
    ONE,
    ZERO,
    Symbol,
    Term,
)

_WHOLE = frozenset("ijklmnst") | {"tau", "ell"}
_ENDS = _WHOLE | frozenset("dpqrBKLMNT+-")
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


@dataclass(frozen=True)
class WrittenRange:
    """With a `condition`, the index takes those values of an unsaid range that meet it."""

    index: str
    lower: Term | None = None
    upper: Term | None = None
    over: str | None = None
    excluding: tuple[Term, ...] = ()
    condition: Node | None = None
    listed: bool = False
    values: tuple[Term, ...] = ()  # All of them, if they are listed and do not count in ones.

    @property
    def counts(self) -> bool:
        """Whether it runs over whole numbers, as 0 <= j <= n does and 0 <= t <= 1 may not."""
        return self.listed or (self.upper is not None and self.index in INDEX_LETTERS - {"t"})


def ranges(reader: Interpreter, below: Node, above: Node | None) -> list[WrittenRange]:
    """The ranges of `j=1`, `j`, `i,j=1`, `1 <= j <= M`, `x in I` or `j != k`, outermost first."""
    found: list[WrittenRange] = []
    lower, bound, parts = reader.term, reader.bound, items(below)[::2]
    if any(part.kind == "DOTS" for part in parts) and parts[0].kind == "relation" and not above:
        name, sign, *start = parts[0].parts
        if sign.text == "=":
            return [_listed(_index(name), [*start, *parts[1:]], lower)]
    if [each.text for each in items(below)[1::2]] == ["but not"] and parts[1].kind == "brackets":
        whole = ranges(reader, parts[0], above)[0]
        if parts[1].parts[0].text == "{" and not (whole.values or whole.condition):
            return [replace(whole, excluding=tuple(map(lower, items(parts[1].parts[1])[::2])))]
    if joined(below):
        raise below.refusal("a range over a combination of sets is beyond the notation")
    for part in parts:
        signs = [sign.text for sign in part.parts[1::2]] if part.kind == "relation" else []
        if signs == ["!="]:
            found = _excluded(found, part, bound, lower)
            continue
        if signs == ["<=", "<", "<="]:  # 1 <= i < j <= n
            first, i, j, last = part.parts[::2]
            found.append(WrittenRange(_index(j), lower(first), lower(last)))
            found.append(WrittenRange(_index(i), lower(first), Symbol(_index(j)) - 1))
            continue
        if len(signs) == 1 and signs[0] in _MIRRORED and not found:
            found = _one_sided(reader, part, above is not None)
            continue
        new = _range(part, signs, bound, lower)
        bare = [old for old in found if old == WrittenRange(old.index)]  # the i of `i, j = 1`
        if bare and new.condition:
            raise part.refusal("this range is beyond the notation")
        found = [replace(new, index=old.index) if old in bare else old for old in found] + [new]
    return _closed(found, below, above, lower)


def _closed(
    found: list[WrittenRange], below: Node, above: Node | None, lower: Lower
) -> list[WrittenRange]:
    """With the upper bound that stands above the operator."""
    if above is not None:
        if any(old.over or old.values or old.upper for old in found):
            raise above.refusal("this range has two upper bounds")
        # In `\sum_m^M`, m counts from 1.
        found = [replace(old, lower=old.lower or ONE, upper=lower(above)) for old in found]
    if any((old.lower is None) != (old.upper is None) for old in found):
        raise below.refusal("a range needs both of its bounds, or neither")
    if any(old.values and old.excluding for old in found):
        raise below.refusal("this range is beyond the notation")
    return found


def _one_sided(reader: Interpreter, part: Node, has_end: bool) -> list[WrittenRange]:
    """`t <= T`, `k >= 0`, `j > i`, or the pairs `i < j`."""
    index, sign, end = part.parts[0], part.parts[1].text, part.parts[2]
    if not plain_name(index) or (plain_name(index) in reader.bound and plain_name(end)):
        index, sign, end = end, _MIRRORED[sign], index
    name, other = _index(index), plain_name(end) or ""
    free = other not in reader.bound and {name, other} <= set("ijkl")
    if free and reader.usual("double sum") == (name < other and sign[0] == "<"):
        return [WrittenRange(other), WrittenRange(name, condition=part)]
    leaves = [leaf for leaf in end.leaves() if not leaf.text.isdigit()]
    if name in _WHOLE and all(leaf.text in _ENDS for leaf in leaves):
        value = reader.term(end)
        if sign[0] == "<" and not has_end:
            first = ONE if reader.usual("first index") else ZERO
            return [WrittenRange(name, first, value if "=" in sign else value - 1)]
        last = reader.ends.get(other) if leaves else INFINITY  # In j > i, j ends where i does.
        if sign[0] == ">" and (has_end or last):
            return [
                WrittenRange(name, value if "=" in sign else value + 1, None if has_end else last)
            ]
    return [WrittenRange(name, condition=part)]


def _listed(index: str, parts: Sequence[Node], lower: Lower) -> WrittenRange:
    """`1, 2, ..., n`, `0, 1, 2` or `-1, 1`."""
    dots = next((k for k, part in enumerate(parts) if part.kind == "DOTS"), len(parts))
    shown, last = list(map(lower, parts[:dots])), list(map(lower, parts[dots + 1 :]))
    numbers = [int(part.spelling()) for part in parts[:dots] if _is_whole(part.spelling())]
    plain = bool(shown) and len(set(numbers)) == len(shown)
    counts = plain and numbers == list(range(numbers[0], numbers[0] + len(shown)))
    if parts[dots:] and (counts or len(shown) == 1) and len(last) < 2:
        return WrittenRange(index, shown[0], last[0] if last else INFINITY, listed=True)
    if plain and not parts[dots:]:
        if counts:
            return WrittenRange(index, shown[0], shown[-1], listed=True)
        return WrittenRange(index, listed=True, values=tuple(shown))
    raise parts[0].refusal("this range is beyond the notation")


def _is_whole(spelling: str) -> bool:
    return bool(re.fullmatch(r"[-+]?[0-9]{1,9}", spelling))


def with_conditions(below: Node) -> tuple[Node, list[Node]]:
    """The ranges under a sum, and the conditions after them, as in `j in S : w_j > 0`."""
    parts = below.parts if below.kind == "list" else (below,)
    for k, part in enumerate(parts):
        signs = [sign.text for sign in part.parts[1::2]] if part.kind == "relation" else []
        indexed = bool(signs) and (part.parts[0].kind not in ("NAME", "NUMBER"))
        said = k > 1 and parts[k - 1].text in (":", "|") and signs != ["!="]
        if k and (said or (len(signs) == 1 and (indexed or signs[0][0] in "<>"))):
            return (below._replace(parts=parts[: k - 1]) if k > 2 else parts[0]), list(parts[k:])
    return below, []


def _range(part: Node, signs: list[str], bound: Collection[str], lower: Lower) -> WrittenRange:
    sides = part.parts[::2]
    if not signs:
        return WrittenRange(_index(part))
    if signs == ["="]:
        return WrittenRange(_index(sides[0]), lower(sides[1]))
    if signs == ["in"]:
        return _in_set(part, bound, lower)
    if signs == ["notin"]:
        return WrittenRange(_index(sides[0]), condition=part)
    if signs == ["<=", "<="]:
        return WrittenRange(_index(sides[1]), lower(sides[0]), lower(sides[2]))
    if len(signs) == 2 and set(signs) <= {"<", "<="} and _index(sides[1]) in _WHOLE - {"t", "s"}:
        first, last = lower(sides[0]), lower(sides[2])
        first, last = first + 1 if signs[0] == "<" else first, last - 1 if signs[1] == "<" else last
        if all(leaf.text.isdigit() or leaf.text in _ENDS for s in sides for leaf in s.leaves()):
            return WrittenRange(_index(sides[1]), first, last)
    raise part.refusal("this range is beyond the notation")


def _in_set(part: Node, bound: Collection[str], lower: Lower) -> WrittenRange:
    """`j in [n]`, or a finite set. A name cannot say how a set varies with an index."""
    index, within = _index(part.parts[0]), part.parts[2].unbraced()
    if within.kind == "brackets" and within.parts[0].text == "[" and within.parts[1].kind != "list":
        return WrittenRange(index, ONE, lower(within.parts[1]))
    if within.kind == "brackets" and within.parts[0].text == "{":
        return _listed(index, items(within.parts[1])[::2], lower)
    base, scripts = split(within.parts[0] if within.kind == "product" else within)
    name = plain_name(base)
    letters = {leaf.text for script in scripts for leaf in script.leaves()}
    if name is None or named(name).font == "bb":
        raise within.refusal("this range is beyond the notation")
    if within.kind == "product" or letters & {*bound, *INDEX_LETTERS}:
        return WrittenRange(index, condition=part)
    return WrittenRange(index, over=name + "".join(script.spelling() for script in scripts))


def _excluded(
    found: list[WrittenRange], part: Node, bound: Collection[str], lower: Lower
) -> list[WrittenRange]:
    first, second = part.parts[::2]
    if plain_name(first) in bound and plain_name(second):
        first, second = second, first
    index = _index(first)
    if all(old.index != index for old in found):
        found = [*found, WrittenRange(index)]
    elif found[-1].index == plain_name(second):
        index, second = found[-1].index, first
    return [
        replace(old, excluding=(*old.excluding, lower(second))) if old.index == index else old
        for old in found
    ]


def _index(node: Node) -> str:
    base, scripts = split(node)
    name = plain_name(base)
    if name is None or any(script.text != "'" for script in scripts):
        raise node.refusal("expected the name of an index")
    return name + "'" * len(scripts)


def approach(below: Node, lower: Lower) -> tuple[str, Term, Literal["+", "-", ""]]:
    """The variable, point and side of `T -> 0^+`."""
    side = ""
    if below.text in ("n", "N", "T", "k", "m"):
        return below.text, INFINITY, ""
    if below.kind == "sided":
        below, side = below.parts[1], below.parts[2].text
    if below.kind != "relation" or [sign.text[:2] for sign in below.parts[1::2]] != ["to"]:
        raise below.refusal(r"a limit needs a variable and a point, as in \lim_{T \to 0}")
    whole = below.parts[2]
    side = side or below.parts[1].text[2:] * ("oo" not in whole.spelling())
    signed = whole.kind == "sum" and len(whole.parts) == 2
    point, scripts = split(whole.parts[1] if signed else whole)
    if scripts and scripts[-1].spelling() in ("^+", "^-") and len(scripts) == 1:
        side = scripts[-1].spelling()[1]
        whole = whole._replace(parts=(whole.parts[0], point)) if signed else point
    return _index(below.parts[0]), lower(whole), "+" if side == "+" else "-" if side else ""

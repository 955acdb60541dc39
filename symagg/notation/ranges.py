"""What stands under and over a sum, product, minimum or limit."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from typing import Literal

from symagg.kernel.names import named
from symagg.notation.names import INDEX_LETTERS, plain_name, split
from symagg.notation.syntax import Node
from symagg.terms import Big, Neg, Symbol, Term, as_term, free_names, fresh_name, substitute, walk

Lower = Callable[[Node], Term]


@dataclass(frozen=True)
class Range:
    index: str
    lower: Term | None = None
    upper: Term | None = None
    over: str | None = None
    excluding: tuple[Term, ...] = ()

    @property
    def counts(self) -> bool:
        """Whether it runs over whole numbers, as 0 <= j <= n does and 0 <= t <= 1 may not."""
        return self.upper is not None and self.index in INDEX_LETTERS - {"t"}


def ranges(below: Node, above: Node | None, bound: Collection[str], lower: Lower) -> list[Range]:
    """The ranges of `j=1`, `j`, `i,j=1`, `1 <= j <= M`, `x in I` or `j != k`, outermost first."""
    found: list[Range] = []
    for part in below.parts[::2] if below.kind == "list" else (below,):
        signs = [sign.text for sign in part.parts[1::2]] if part.kind == "relation" else []
        if signs == ["!="]:
            found = _excluded(found, part, bound, lower)
            continue
        if signs == ["<=", "<", "<="]:  # 1 <= i < j <= n
            first, i, j, last = part.parts[::2]
            found.append(Range(_index(j), lower(first), lower(last)))
            found.append(Range(_index(i), lower(first), Symbol(_index(j)) - 1))
            continue
        new = _range(part, signs, bound, lower)
        bare = [old for old in found if old == Range(old.index)]  # the i of `i, j = 1`
        found = [replace(new, index=old.index) if old in bare else old for old in found] + [new]
    if above is not None:
        found = [replace(old, upper=lower(above)) for old in found]
        # In `\sum_m^M`, m counts from 1.
        found = [
            replace(old, lower=as_term(1)) if old == Range(old.index, None, old.upper) else old
            for old in found
        ]
    if any((old.lower is None) != (old.upper is None) for old in found):
        raise below.refusal("a range needs both of its bounds, or neither")
    return found


def with_conditions(below: Node) -> tuple[Node, list[Node]]:
    """The ranges under a sum, and the conditions after them, as in `j in S : w_j > 0`."""
    parts = below.parts if below.kind == "list" else (below,)
    for k, part in enumerate(parts):
        signs = [sign.text for sign in part.parts[1::2]] if part.kind == "relation" else []
        indexed = bool(signs) and (part.parts[0].kind not in ("NAME", "NUMBER"))
        if k and len(signs) == 1 and (indexed or signs[0][0] in "<>"):
            return (below._replace(parts=parts[: k - 1]) if k > 2 else parts[0]), list(parts[k:])
    return below, []


def _range(part: Node, signs: list[str], bound: Collection[str], lower: Lower) -> Range:
    sides = part.parts[::2]
    if not signs:
        return Range(_index(part))
    if signs == ["="]:
        return Range(_index(sides[0]), lower(sides[1]))
    if signs == ["in"]:
        return _in_set(_index(sides[0]), sides[1].unbraced(), bound, lower)
    if signs == ["<=", "<="]:
        return Range(_index(sides[1]), lower(sides[0]), lower(sides[2]))
    raise part.refusal("this range is beyond the notation")


def _in_set(index: str, within: Node, bound: Collection[str], lower: Lower) -> Range:
    """`j in [n]`, or a finite set with a name. A name cannot say how a set varies with an index."""
    if within.kind == "brackets" and within.parts[0].text == "[" and within.parts[1].kind != "list":
        return Range(index, as_term(1), lower(within.parts[1]))
    base, scripts = split(within)
    name = plain_name(base)
    letters = {leaf.text for script in scripts for leaf in script.leaves()}
    if name is None or named(name).font == "bb" or letters & {*bound, *INDEX_LETTERS}:
        raise within.refusal("this range is beyond the notation")
    return Range(index, over=name + "".join(script.spelling() for script in scripts))


def _excluded(found: list[Range], part: Node, bound: Collection[str], lower: Lower) -> list[Range]:
    first, second = part.parts[::2]
    if plain_name(first) in bound and plain_name(second):
        first, second = second, first
    index = _index(first)
    if all(old.index != index for old in found):
        found = [*found, Range(index)]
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
    if below.kind == "sided":
        below, side = below.parts[1], below.parts[2].text
    if below.kind != "relation" or [sign.text for sign in below.parts[1::2]] != ["to"]:
        raise below.refusal(r"a limit needs a variable and a point, as in \lim_{T \to 0}")
    whole = below.parts[2]
    signed = whole.kind == "sum" and len(whole.parts) == 2
    point, scripts = split(whole.parts[1] if signed else whole)
    if scripts and scripts[-1].spelling() in ("^+", "^-") and len(scripts) == 1:
        side = scripts[-1].spelling()[1]
        whole = whole._replace(parts=(whole.parts[0], point)) if signed else point
    return _index(below.parts[0]), lower(whole), "+" if side == "+" else "-" if side else ""


def spelt_out(operator: Literal["sum", "prod"], shown: list[Term], last: Term) -> Big | None:
    """The sum or product that `a_1 + a_2 + ... + a_n` stands for, if the terms fit one."""
    index = Symbol(fresh_name("k", free_names(last)))
    for top in dict.fromkeys(part for part in walk(last) if isinstance(part, Symbol)):
        body = substitute(last, {top: index})
        if top.indices or isinstance(body, Neg):
            continue
        for first in (0, 1):
            terms = [substitute(body, {index: as_term(first + k)}) for k in range(len(shown))]
            if terms == shown:
                return Big(operator, index.name, body, as_term(first), top)
    return None

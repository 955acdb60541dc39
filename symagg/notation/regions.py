"""What stands under an integral, a supremum or an optimum, and after an evaluation bar."""

from symagg.kernel.names import named
from symagg.notation.lists import Lower, items, unread
from symagg.notation.names import plain_name, split
from symagg.notation.syntax import Node
from symagg.terms import INFINITY, ZERO, Mul, Space, Symbol, Term, free_variables


def variable_of(node: Node, lower: Lower) -> str:
    base = lower(node) if plain_name(split(node)[0]) else None
    if not isinstance(base, Symbol) or base.indices:
        raise node.refusal("expected one letter for the variable")
    return base.name


def interval(lower: Term, upper: Term, ends: str = "()") -> Space:
    return Space("interval", (lower, upper), ends)


def region(node: Node, lower: Lower) -> Space:
    """An interval, the reals, or a set of which only the name and its letters are known."""
    node = node.unbraced()
    base, scripts = split(node)
    name, marks = plain_name(base), "".join(script.spelling() for script in scripts)
    if node.kind == "brackets" and node.parts[0].text in "([" and len(items(node.parts[1])) == 3:
        ends = node.parts[0].text + node.parts[2].text
        return interval(lower(node.parts[1].parts[0]), lower(node.parts[1].parts[2]), ends)
    if name == "bb(R)" and not marks:
        return interval(-INFINITY, INFINITY)
    if name == "bb(R)" and len(scripts) == 1 and scripts[0].kind == "power" and marks != "^+":
        size = lower(scripts[0].parts[-1])
        return Space("reals", size.factors if isinstance(size, Mul) else (size,))
    if name == "bb(R)" and marks in ("_>,0", "_>=,0"):
        return interval(ZERO, INFINITY, "()" if marks == "_>,0" else "[)")
    if name and not scripts and named(name).font != "bb":
        return Space("set", name=name)
    return _unknown(node)


def _unknown(node: Node, but: str = "") -> Space:
    found = unread(node)
    return Space(
        "set", tuple(x for x in found.letters if x != Symbol(but)), f"{{{found.spelling}}}"
    )


def running(below: Node, lower: Lower) -> list[tuple[str, Space | None]]:
    """The variables under a bound, each with its range. Those of `x, y in S` share one."""
    parts = items(below.unbraced())
    members = [x.parts[0] if x.kind == "relation" and x.parts[1].text == "in" else x for x in parts]
    names = [plain_name(member) for member in members[::2]]
    listed = all(sign.text == "," for sign in parts[1::2])
    if not (listed and names[1:] and all(names)) or len(set(names)) < len(names):
        return [_running(below, lower)]
    found: list[tuple[str, Space | None]] = []
    for part in reversed(parts[::2]):
        name, own = _running(part, lower)
        found.insert(0, (name, own or (found[0][1] if found else None)))
    return found


def _running(below: Node, lower: Lower) -> tuple[str, Space | None]:
    """The variable of `x`, `x in S`, `x > 0`, `0 <= x <= 1` or `x : anything`, and its range."""
    first, *others = items(below.unbraced())
    if first.kind != "relation":
        name = variable_of(first, lower)
        if others and (others[1].kind != "relation" or _names_another(others, name)):
            raise below.refusal("a bound over several variables is beyond the notation")
        return name, _unknown(below, name) if others else None
    sides, signs = first.parts[::2], [sign.text for sign in first.parts[1::2]]
    middle = sides[1] if len(sides) == 3 else sides[0]
    if middle.kind in ("brackets", "factor") and not plain_name(split(middle)[0]):
        letters = [leaf for leaf in middle.leaves() if leaf.kind == "NAME"]  # As in |x| <= 1.
        if len(letters) != 1:
            raise below.refusal("cannot tell the variable of this bound")
        bold = any(leaf.text == "bold" for leaf in middle.leaves())
        name = f"bold({letters[0].text})" if bold else letters[0].text
        return name, _unknown(below, letters[0].text)
    name = variable_of(middle, lower)
    if _names_another(others, name):
        raise below.refusal("a bound over several variables is beyond the notation")
    if not others and signs == ["in"]:
        return name, region(sides[1], lower)
    if not others and all(sign[0] in "<>" for sign in signs) and len({s[0] for s in signs}) == 1:
        ends: list[tuple[Term, bool]] = [(-INFINITY, False), (INFINITY, False)]
        for k, side in enumerate(sides):
            if side is not middle:
                above = (k > sides.index(middle)) == (signs[0][0] == "<")
                ends[above] = lower(side), "=" in signs[min(k, len(signs) - 1)]
        if not any(name in free_variables(end) for end, _ in ends):
            return name, interval(ends[0][0], ends[1][0], "(["[ends[0][1]] + ")]"[ends[1][1]])
    return name, _unknown(below, name)


def _names_another(rest: list[Node], name: str) -> bool:
    """Whether a comma is followed by a condition that is not on the variable."""
    pairs = zip(rest[::2], rest[1::2], strict=True)
    later = (part for sign, part in pairs if sign.text == "," and part.kind == "relation")
    return any(named(name).letter not in {leaf.text for leaf in part.leaves()} for part in later)


def evaluated(scripts: tuple[Node, ...], lower: Lower) -> tuple[str | None, tuple[Term, ...]]:
    """The variable, if it is named, and the points of `_a^b`, `_{x=a}^{x=b}` or `_{x=a}`."""
    name, points = None, []
    for script in sorted(scripts, key=lambda each: each.kind == "power"):
        if script.kind not in ("subscript", "power") or len(scripts) > 2:
            raise script.refusal(f"{script.spelling()!r} after a bracket is beyond the notation")
        content = script.parts[-1].unbraced()
        if content.kind == "relation" and [s.text for s in content.parts[1::2]] == ["="]:
            name, content = variable_of(content.parts[0], lower), content.parts[2]
        points.append(-lower(content) if script.parts[1].text == "-" else lower(content))
    if name is None and len(points) < 2:
        raise scripts[0].refusal(
            f"{scripts[0].spelling()!r} after a bracket is beyond the notation"
        )
    return name, tuple(points)

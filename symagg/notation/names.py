"""What the formulas in scope show about their names, which settles how others are read."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields
from itertools import takewhile

from symagg.kernel.names import named
from symagg.notation.reach import INTEGRAND
from symagg.notation.syntax import Node
from symagg.notation.vocabulary import GREEK

INDEX_LETTERS = frozenset("ijklmntMNK")
_FUNCTION_LETTERS = frozenset(
    {*"fghFGHJLPQRU", "Gamma", "Phi", "Pi", "phi", "varphi", "psi", "ell"}
)
_STEPPED = re.compile(r"[_,]([A-Z])[+-]1(?=,|$)")
_ROUND = re.compile(r"\^[kt](?:[-+]1)?")
_POINTS = frozenset({*"uvwxyz", "theta"})
_ESTIMATED = frozenset("fgFLR")  # These stay functions under an accent or in another font.


@dataclass(frozen=True)
class Names:
    """Names seen as `functions` and as `variables`, and letters seen as `indices` of sums.

    `parameters` pairs a function with each letter it was applied to. `measures` holds the
    subscripts seen on E, and `spreads` those on Var and Cov. `matrices` are declared so, and
    `grids` take two indices. `prefixes` pairs a letter with each sum in brackets that it precedes.
    `e` and `pi` are the constants, and a plain `norm` is Euclidean, unless among the `unknowns`.
    """

    functions: frozenset[str] = frozenset()
    variables: frozenset[str] = frozenset()
    indices: frozenset[str] = frozenset()
    parameters: frozenset[tuple[str, str]] = frozenset()
    measures: frozenset[str] = frozenset()
    matrices: frozenset[str] = frozenset()
    grids: frozenset[str] = frozenset()
    unknowns: frozenset[str] = frozenset()
    spreads: frozenset[str] = frozenset()
    prefixes: frozenset[tuple[str, str]] = frozenset()
    subscripts: frozenset[tuple[str, tuple[str, ...]]] = frozenset()
    starred: frozenset[tuple[str, str]] = frozenset()  # Names, each with a sign seen above it.
    foreign: frozenset[str] = frozenset()  # Among the matrices, sets and complex numbers.
    iterates: frozenset[str] = frozenset()  # Vectors whose superscripts count, as in x^{k+1}.
    differentials: frozenset[str] = frozenset()  # The variables of integrals.
    transposes: frozenset[str] = frozenset()  # The marks that are seen to transpose: T or a prime.

    @property
    def primes_transpose(self) -> bool:
        return self.transposes == {"'"} or bool(self.matrices and not self.transposes)

    @property
    def has_several_laws(self) -> bool:
        """A plain Var may go with E_D, but not with Var_D."""
        marked = (self.measures | self.spreads) - {""}
        return max(map(len, (self.measures, self.spreads, marked))) > 1

    def calls(self, name: str, argument: Node) -> bool:
        """Whether `name` before these brackets is a call, and not a factor."""
        inner = argument.parts[1]
        letter = named(name).letter
        usual = name in _FUNCTION_LETTERS or letter in _ESTIMATED or is_word(name)
        raised = any(script.kind == "power" for script in split(inner)[1])
        operand = raised and plain_name(split(inner)[0]) in self.matrices  # As in V(A^{-1}).
        if name in self.matrices and (name not in self.functions or operand):
            return False
        if argument.parts[0].text not in "([":
            return argument.parts[0].text == "{" and usual and name not in self.variables
        if inner.kind in ("list", "relation") or plain_name(split(inner)[0]) not in (None, name):
            lone = all(script.kind != "power" for script in split(inner)[1])
            if lone:
                return True
        letters = {leaf.text for leaf in inner.leaves() if leaf.kind == "NAME"}
        function, variable = name in self.functions, name in self.variables
        if function and (usual or not variable):
            return True
        if name == "p" == inner.text:  # The density of a chance.
            return True
        if name in letters or (variable and not function):
            return False
        if inner.kind == "sum":
            shifted = letters == {"t"} and inner.parts[0].text == "t" and letter in set("uvwxyz")
            usual |= shifted or self.is_never_a_factor(name)
            return usual or any((name, each) in self.parameters for each in letters)
        return function or usual or not letters or self.is_never_a_factor(name)

    def is_never_a_factor(self, name: str) -> bool:
        """Whether a letter stands only before brackets, as in K(x-y) = -K(y-x).

        What holds of any function holds of a factor too, so a proof takes it for a function.
        """
        before = {brackets for own, brackets in self.prefixes if own == name}
        plain = name in self.variables | self.indices or (name.istitle() and self.transposes)
        return len(before) > 1 and not plain

    def may_multiply(self, name: str, argument: Node) -> bool:
        """Whether a call such as `a(x_t)` may be a product, since `a` also stands alone."""
        marked = argument.parts[1].kind in ("factor", "accent")
        usual = named(name).letter in _FUNCTION_LETTERS | {"p", "q"} or is_word(name)
        if {name, plain_name(argument.parts[1])} <= self.matrices and named(name).letter.istitle():
            return True
        return not usual and (marked if name in self.variables else self.is_never_a_factor(name))


def is_word(name: str) -> bool:
    """Whether a name is a word, such as MSE, and not a letter."""
    core = name.rstrip("'*)").rpartition("(")[2]
    plain = core.removeprefix("var") in GREEK or core in ("ell", "oo", "nabla")
    return len(core) > 1 and not plain


def split(node: Node) -> tuple[Node, tuple[Node, ...]]:
    r"""A factor's base and scripts. Those under an accent come out: `\hat{w_1}` is `\hat w_1`."""
    node = node.unbraced()
    if node.kind == "factor":
        base, scripts = split(node.parts[0])
        if plain_name(base) and all(script.kind != "power" for script in scripts):
            return base, scripts + node.parts[1:]
        return node.parts[0], node.parts[1:]
    if node.kind == "accent":
        base, scripts = split(node.parts[1])
        if plain_name(base) and not _covers(node.parts[0].text, base, scripts):
            return node._replace(parts=(node.parts[0], base)), scripts
    return node, ()


def _covers(accent: str, base: Node, scripts: tuple[Node, ...]) -> bool:
    """Whether an accent is on a whole power. An estimate of sigma^2 is the square of sigma's."""
    if accent in ("hat", "tilde", "dot"):
        powers = (script.spelling() for script in scripts if script.kind == "power")
        whole = (p for p in powers if p.lstrip("^-").isdigit() or p[1:] in ("k", "p", "r"))
        return any((base.text, p) != ("sigma", "^2") for p in whole)
    return accent == "bar" and any(script.kind != "subscript" for script in scripts)


def plain_name(node: Node) -> str | None:
    """The name of a letter or word with its accents, such as `hat(beta)`."""
    node = node.unbraced()
    if node.kind == "NAME":
        return node.text
    if node.kind != "accent":
        return None
    accent, inner = node.parts[0].text, node.parts[1].unbraced()
    name = inner.text if inner.kind in ("NUMBER", "MOMENT") else plain_name(inner)
    return name and f"{accent}({name})"


def names_of(trees: Iterable[Node]) -> Names:
    """What these formulas show about their names."""
    seen: dict[str, set] = {field.name: set() for field in fields(Names)}
    for tree in trees:
        for role, entry in _roles((tree,)):
            seen[role].add(entry)
    return Names(**{role: frozenset(entries) for role, entries in seen.items()})


def _roles(row: tuple[Node, ...], product: bool = True) -> Iterator[tuple[str, object]]:
    for position, node in enumerate(row):
        base, scripts = split(node)
        name = plain_name(base)
        follows = product and position + 1 < len(row)
        after, raised = split(row[position + 1]) if follows else (None, ())
        yield from _of_marks(name, base, scripts, after)
        yield from _transposed_constant(name, scripts, None if raised else after)
        if node.kind == "DOTS":
            yield from (("indices", letter) for letter in _counted_to(row, position))
        if base.kind == "MOMENT" or (base.text == "E" and after and after.kind == "brackets"):
            law = "".join(script.spelling() for script in scripts if script.kind == "subscript")
            yield "measures" if base.text == "E" else "spreads", law
        elif base.parts and base.parts[0].text == "⟨" and base.parts[1].kind != "list":
            yield "measures", "".join(s.spelling() for s in scripts if s.kind == "subscript")
            yield from _roles(base.parts, False)
        elif name == "Delta" and after and (plain_name(after) or after.text == "log"):
            continue
        elif name:
            yield from _name_roles(name, scripts, after)
            if after and after.parts and after.parts[0].text == "(" and not (scripts or raised):
                yield "prefixes", (name, after.spelling())
        elif base.kind == "BIG" and base.text in ("sum", "prod", "any", "all"):
            for script in scripts:
                leaves = takewhile(lambda leaf: leaf.text != "in", script.leaves())
                yield from (("indices", leaf.text) for leaf in leaves if leaf.kind == "NAME")
        else:
            yield from _roles(base.parts, base.kind == "product")
        for script in scripts:
            if (
                script.kind == "power"
                and script.spelling() not in ("^T", "^-T")
                and (name in (None, "e") or not letters_of(script.parts[-1]))
            ):
                yield from _roles(script.parts, False)


def _counted_to(row: tuple[Node, ...], dots: int) -> set[str]:
    """The p of `x_1 + ... + x_p`: a subscript after the dots that is none before them."""
    before, after = (
        {leaf.text for part in side for script in subscripts_in(part) for leaf in script.leaves()}
        for side in (row[:dots], row[dots + 1 : dots + 3])
    )
    counted = any(map(str.isdigit, before))
    return (after - before) & set("dpqrsBLT") if counted else set()


def subscripts_in(node: Node) -> Iterator[Node]:
    """The subscripts of names."""
    base, scripts = split(node)
    yield from (each for each in scripts if each.kind == "subscript" and plain_name(base))
    yield from (each for part in node.parts for each in subscripts_in(part))


def _of_marks(
    name: str | None, base: Node, scripts: tuple[Node, ...], after: Node | None
) -> Iterator[tuple[str, str]]:
    """A prime transposes in X'X, x'beta and (y - Xb)'(y - Xb), but not in f'(x) or u'v."""
    if base.kind == "brackets" and base.parts[0].text == INTEGRAND:
        leaves = (leaf.text for leaf in base.parts[1].parts[-1].leaves() if leaf.kind == "NAME")
        yield from (("differentials", letter) for letter in leaves)
    marks = [script.spelling() for script in scripts]
    yield from (("iterates", each) for each in _iterates(name, base, marks))
    if any("⊤" in mark or (mark == "^T" and after) for mark in marks):
        yield "transposes", "T"
    other = plain_name(after) if after else None
    pointed = after and after.kind == "brackets" and not after.parts[1].parts  # (fg)'(x)
    enclosed = name is None and after and after.kind == "brackets" and not pointed
    if "'" in marks and (other or enclosed):
        letters = [named(each) for each in (name, other) if each]
        pair = sorted(each.letter for each in letters)
        wide = any(each.font == "bold" or each.letter.istitle() for each in letters)
        usual = pair in (["beta", "x"], ["theta", "x"], ["w", "x"]) or pair[:1] == pair[1:]
        if (wide and name not in _FUNCTION_LETTERS - {"H"}) or usual or name is None:
            yield "transposes", "'"


def _transposed_constant(
    name: str | None, scripts: tuple[Node, ...], after: Node | None
) -> Iterator[tuple[str, str]]:
    """The e of e'e is a vector."""
    marks = [script.spelling() for script in scripts] if name in ("e", "pi") else []
    squared = after and after.text == name and marks in (["'"], ["^T"])
    if name and ("^⊤" in marks or squared):
        yield "unknowns", name


def _iterates(name: str | None, base: Node, marks: list[str]) -> Iterator[str]:
    """What has a round above it where a power makes no sense: in a norm, in bold, or as w_i^t."""
    if name and {"^t+1", "^k+1"} & {*marks}:
        is_vector = named(name).font == "bold" and named(name).letter.islower()
        yield from [name] * (is_vector or (name == "w" and "^t+1" in marks and len(marks) > 1))
    if base.kind == "brackets" and base.parts[0].text == "‖":
        inner = base.parts[1]
        for own, scripts in map(split, inner.parts if inner.kind == "sum" else (inner,)):
            if own.text in _POINTS and any(_ROUND.fullmatch(each.spelling()) for each in scripts):
                yield own.text


def subscript_letters(node: Node) -> tuple[str, ...]:
    """The letters and digits of a subscript that has both an index and what may be a label."""
    found = tuple(leaf.text for leaf in node.leaves() if leaf.kind in ("NAME", "NUMBER"))
    indices = [each in INDEX_LETTERS or each.isdigit() for each in found]
    return found if any(indices) and not all(indices) else ()


def letters_of(node: Node) -> set[str]:
    """The letters of a run such as `opt`, which is a word unless they all stand elsewhere."""
    node = node.unbraced()
    plain = node.kind == "product" and all(p.kind == "NAME" and not p.text[1:] for p in node.parts)
    return {part.text for part in node.parts} if plain else set()


def _name_roles(
    name: str, scripts: tuple[Node, ...], after: Node | None
) -> Iterator[tuple[str, object]]:
    for script in scripts:
        letters = [leaf.text for leaf in script.leaves() if leaf.kind == "NAME"]
        if script.kind != "subscript" and script.spelling().lstrip("^") in ("*", "+", "-"):
            yield "starred", (name, script.spelling().lstrip("^"))
        if script.kind == "subscript" and len(letters) == 2 and set(letters) <= INDEX_LETTERS:
            yield "grids", name
        if script.kind == "subscript" and (mixed := subscript_letters(script)):
            yield "subscripts", (name, mixed)
        if script.kind == "subscript":  # Beside w_{T+1}, the T of L_T is no label.
            yield from (("indices", each) for each in _STEPPED.findall(script.spelling()))
    if after is None or after.kind != "brackets":
        yield "variables", name
        return
    inner = after.parts[1]
    arguments = inner.parts[::2] if inner.kind == "list" else (inner,)
    given = [plain_name(split(argument)[0]) for argument in arguments]
    turned = any(leaf.text == "⊤" for leaf in inner.leaves())
    if after.parts[0].text == "(" and all(given) and not turned and name not in given:
        yield "functions", name
        yield from (("parameters", (name, letter)) for letter in given)

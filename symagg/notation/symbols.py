"""Numbers, and names with their scripts: which subscript is an index and which a label."""

import re
from collections.abc import Callable
from fractions import Fraction

from symagg.errors import LimitError
from symagg.kernel.names import LABEL_PRIME, named
from symagg.notation.lists import items, joined
from symagg.notation.names import (
    INDEX_LETTERS,
    Names,
    letters_of,
    plain_name,
    split,
    subscript_letters,
)
from symagg.notation.refusal import MAX_DIGITS
from symagg.notation.syntax import Node
from symagg.notation.vocabulary import GREEK
from symagg.terms import Number, Symbol, Term, as_term

ORDER = "(order)"  # The label of x_{(1)}, which may be the least of the x_i.
RUN = ":"  # That of x_{1:t}, which is no one of them.
_ITERATION = re.compile(r"\^(?:[01K]|[jkst](?:[-+][12])?|T[-+]1)")
LEVELS = (GREEK | {"varepsilon"}) - {"tau", "nu"}


def number(node: Node) -> Number:
    """A numeral, with the decimal places that it shows."""
    digits, _, power = node.text.rstrip("%").lower().partition("e")
    if len(node.text) > MAX_DIGITS or abs(int(power or 0)) > MAX_DIGITS:
        raise LimitError(f"character {node.start + 1}: a number has over {MAX_DIGITS:,} digits")
    shift = int(power or 0) - 2 * node.text.endswith("%")
    if not shift and "." not in digits:
        return Number(Fraction(int(digits)))
    places = len(digits.partition(".")[2]) - shift
    return Number(Fraction(digits) * Fraction(10) ** shift, places)


def symbol(
    name: str,
    scripts: tuple[Node, ...],
    names: Names,
    lower: Callable[[Node], Term],
    transposes: bool,
) -> tuple[Symbol, tuple[Node, ...]]:
    """The symbol that a name and its scripts make, and the scripts that are powers or `!`.

    A prime is one of those if it `transposes`.
    """
    label = primes = ""
    indices: tuple[Term, ...] = ()
    rest = []
    if sum(script.kind == "subscript" for script in scripts) > 1:
        raise scripts[-1].refusal("a second subscript needs braces")
    scripts = tuple(each for script in scripts for each in _apart(script))
    for script in sorted(scripts, key=lambda script: script.kind != "subscript"):
        content = script.parts[-1].unbraced() if script.parts else script
        if script.kind == "subscript":
            words, indices = _subscript(name, content, names, lower)
            words = [f"low{word}" if (name, word) in names.starred else word for word in words]
            label += "".join(f"_{word}" for word in words).replace("'", LABEL_PRIME)
        elif script.text == "'" and not primes and transposes:
            rest.append(script)
        elif script.text == "'":
            primes += "'"
        elif script.text == "_*":  # It is the x^* of other texts, unless this one has both.
            label += "_low*" if (name, "*") in names.starred else "_*"
        elif script.text in ("*", "dagger", "circ") or _is_label(name, script, indices, names):
            label += f"_{content.spelling()}"
        elif name in names.iterates and _ITERATION.fullmatch(script.spelling()):
            label, indices = f"{label}_()", (*indices, lower(content))
        elif name.startswith("hat(") and re.fullmatch(r"\^-[ijk]", script.spelling()):
            label, indices = f"{label}_()", (*indices, -Symbol(script.spelling()[-1]))  # Left out.
        elif script.kind == "power" and name != "e" and _is_counter(script.parts[-1]):
            label += "_()"
            indices += tuple(map(lower, content.parts if content.kind == "product" else [content]))
        else:
            rest.append(script)
    return Symbol(name + label + primes, indices), tuple(rest)


def _apart(script: Node) -> tuple[Node, ...]:
    """The superscript of `x^{(i)T}` is two."""
    content = script.parts[-1].unbraced() if script.kind == "power" else script
    if content.kind == "product" and _is_enclosed(content.parts[0]) and len(content.parts) == 2:
        counter, mark = content.parts
        if mark.text in ("T", "⊤") and script.parts[-1].kind == "braces":
            sign, (opening, _, closing) = script.parts[0], script.parts[-1].parts
            braced = script.parts[-1]._replace(parts=(opening, counter, closing))
            turned = mark._replace(text="⊤")
            return script._replace(parts=(sign, braced)), script._replace(parts=(sign, turned))
    return (script,)


def _is_label(name: str, script: Node, indices: tuple[Term, ...], names: Names) -> bool:
    """Whether a superscript is a word, a sign, or the capital of a forecast such as `\\hat y^A`."""
    if script.kind != "power" or script.parts[1].kind == "SIGN":
        return False
    content = script.parts[-1].unbraced()
    if len(letters := letters_of(content)) > 1 and name != "e":
        spelt = len(content.parts) > 2 or content.spelling().isupper()
        return spelt and not letters <= names.variables | names.indices
    if content.kind == "NAME" and content.text in set("ABCDEFGH"):
        return name in ("f", "y", "w") or name.startswith("hat(") or (name == "e" and bool(indices))
    if content.text == "pi":  # A policy.
        return name in set("AGJPQRVdqrv")
    word = content.kind == "NAME" and len(content.text) > 1
    named = content.text.removeprefix("var") in GREEK | {"ell", "oo"}
    return (word and not named) or content.kind in ("side", "BIG")


def _is_counter(exponent: Node) -> bool:
    """Whether an exponent is `{(k)}` or `{(k+1)}`, which counts and does not raise."""
    inner = exponent.unbraced()
    if inner.kind == "product" and all(map(_is_enclosed, inner.parts)):
        return not any(part.parts[1].parts for part in inner.parts)  # As in `v^{[1](k)}`.
    enclosed = inner.kind == "brackets" and inner.parts[0].text in "([{⟨"
    if exponent.kind != "braces" or not enclosed:
        return False
    return all(leaf.kind in ("NAME", "NUMBER", "SIGN") for leaf in inner.parts[1].leaves())


def is_sequence(node: Node) -> bool:
    """Whether brackets list the members of a family, as `(z_t)_t` and `{x_i}_{i=1}^n` do."""
    base, scripts = split(node)
    below = [script.parts[1].unbraced() for script in scripts if script.kind == "subscript"]
    if base.kind != "brackets" or base.parts[0].text not in "({" or not below:
        return False
    index = next(below[0].leaves()).text
    own = (s for part in items(base.parts[1]) for s in split(part)[1] if s.kind == "subscript")
    return index.isalpha() and any(leaf.text == index for s in own for leaf in s.leaves())


def _is_enclosed(node: Node) -> bool:
    """Whether these are round or square brackets, and not bars."""
    return node.kind == "brackets" and node.parts[0].text in "(["


def _subscript(
    name: str, content: Node, names: Names, lower: Callable[[Node], Term]
) -> tuple[list[str], tuple[Term, ...]]:
    """The labels and the indices in a subscript."""
    if content.kind == "NUMBER" and len(content.text) == 2 and name in names.grids:
        return [], tuple(as_term(int(digit)) for digit in content.text if digit.isdigit())
    pair = named(name).letter in ("sigma", "rho", "s") and re.fullmatch("[1-3]{2}", content.text)
    if pair or re.fullmatch("0[0-9]", content.text):
        return [content.text], ()  # Neither sigma_12 nor p_01 is a member of a family.
    letters = INDEX_LETTERS | names.indices
    places = [leaf for leaf in content.leaves() if leaf.kind in ("NAME", "NUMBER")]
    if dots := [k for k, leaf in enumerate(places, 1) if leaf.text == "•"]:  # As in y_{i•}.
        return [f"•{k}" for k in dots], tuple(lower(p) for p in places if p.text != "•")
    if (name, (mixed := subscript_letters(content))[::-1]) in names.subscripts and len(
        set(mixed)
    ) > 1:
        letters |= set(mixed)  # Beside P_{ts}, the s of P_{st} is no label.
    if joined(content):
        raise content.refusal("a subscript that combines sets is beyond the notation")
    labels: list[str] = []
    indices: list[Term] = []
    if _is_enclosed(content):  # x_{(1)} is not x_1
        labels, content = [ORDER], content.parts[1]
    labels += [RUN] * any(part.text == RUN for part in items(content))
    bars = (k for k, sign in enumerate(items(content)[1::2], 1) if sign.text in ("|", "‖"))
    labels += [f"given{k if k > 1 else ''}" for k in bars]  # p_{i|j} is not p_{i,j}.
    for part in items(content)[::2]:
        found = [leaf.text for leaf in part.leaves() if leaf.kind not in ("BEGIN", "END")]
        run = part.kind == "product" and all(not piece.parts for piece in part.parts)
        if run and all(text in letters or text.isdigit() for text in found):
            indices += map(lower, part.parts)
        elif run and len(found) == 2 and all(len(t) == 1 and t.isalpha() for t in found):
            # The ML of theta_ML is a label, and s_{xi} has a label and an index.
            own = [
                p for p in part.parts if p.text in (names.indices if p.text.isupper() else letters)
            ]
            labels.append("".join(p.text for p in part.parts if p not in own))
            indices += map(lower, own)
        elif re.fullmatch(r"[ij1][jt][-+]\w", "".join(found)) and part.parts[0].kind == "product":
            (first, second), rest = part.parts[0].parts, part.parts[1:]  # y_{it-1} has two.
            indices += lower(first), lower(part._replace(parts=(second, *rest)))
        elif found in (["-", "i"], ["-", "j"]):  # All but one, which is no member.
            labels.append("-")
            indices.append(Symbol(found[1]))
        elif found[1:2] == ["/"] and found[:1] == found[2:3]:
            raise part.refusal("write the bar of a conditional subscript as |")
        elif _is_index(part, found, letters, run):
            indices.append(lower(part))
        else:
            labels.append(plain_name(part) or part.spelling())
    return labels, tuple(indices)


def _is_index(part: Node, found: list[str], letters: frozenset[str], run: bool) -> bool:
    if part.kind in ("NUMBER", "sum"):  # The level in z_{1-alpha} is no whole number.
        return LEVELS.isdisjoint(found) or not letters.isdisjoint(found)
    if run:  # a word such as `opt` is a label, but `alpha n` holds an index
        return len(found) == 2 and not letters.isdisjoint(found)
    return not letters.isdisjoint(found) and split(part)[0].kind != "BIG"

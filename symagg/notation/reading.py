"""From text to terms and relations."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import combinations, islice, pairwise, product
from typing import Any, cast

from symagg.notation.alternatives import alternatives, branch, has_alternatives
from symagg.notation.chains import RelationChain, Side, clauses, is_list
from symagg.notation.lists import items
from symagg.notation.lowering import Lowering, lowered
from symagg.notation.memberships import any_member, is_membership, membership, up_to_the_last
from symagg.notation.names import Names, names_of, plain_name, split
from symagg.notation.proportions import proportional
from symagg.notation.refusal import NotationError
from symagg.notation.syntax import Node, parse
from symagg.notation.token import Token, outermost
from symagg.notation.tokens import tokenize
from symagg.notation.vocabulary import COMPARISONS, DEFINING, ORDERS, WEAKENING
from symagg.terms import (
    Apply,
    Number,
    Quantified,
    Relation,
    Sign,
    Space,
    Symbol,
    Term,
    Tuple,
    free_indices,
    free_variables,
    walk,
)

MAX_READINGS = 4
_CURVED = re.compile(r"(\S+?)(?: |\s*\\text\{)\s*(?:is )?(convex|concave)\s*\}?\s*")
_QUANTIFIERS = frozenset({"for", "for all", "for every", "for each", "for any", "for some"})


def readings(tree: Node, names: Names) -> list[Term]:
    """The usual reading of a tree, then the others that its print allows."""
    usual = Lowering(names)
    found = [lowered(tree, usual)]
    doubts = sorted(usual.doubts)
    choices = (chosen for size in range(len(doubts)) for chosen in combinations(doubts, size + 1))
    for flipped in islice(choices, MAX_READINGS - 1):
        try:
            found.append(lowered(tree, Lowering(names, frozenset(flipped))))
        except NotationError:
            continue
    return list(dict.fromkeys(found)) if doubts else found


def implications(text: str) -> list[tuple[str, str]]:
    """Each premise and conclusion of `A => B <=> C`, which has three such pairs."""
    source = text.strip("$") if text.count("$") in (2, 4) else text
    arrows = [
        token for token, outer in outermost(tokenize(source)) if outer and token.kind == "ARROW"
    ]
    starts, ends = [0, *(each.end for each in arrows)], [*(each.start for each in arrows), None]
    latex = "{}" * bool(re.search(r"[\\{]", source))  # By which each part is still read as LaTeX.
    parts = [source[start:end] + latex for start, end in zip(starts, ends, strict=True)]
    found = []
    for arrow, (first, second) in zip(arrows, pairwise(parts), strict=True):
        found += [(first, second), (second, first)][: 1 + (arrow.text == "<=>")]
    for premise, _ in found:
        for each in read_hypotheses(premise):
            defines = (
                each.sign == "=" and isinstance(each.left, Apply) and free_variables(each.left)
            )
            if not isinstance(each, Quantified) and (defines or free_indices(each)):
                cause = (
                    "this premise may be meant for one value or for all; give it as a hypothesis"
                )
                raise NotationError(cause, source.index(premise.removesuffix(latex)))
    return found


def names_in(texts: Iterable[str]) -> Names:
    """What these formulas show about their names, for reading each in the light of all."""
    texts = (text for text in texts if not _CURVED.fullmatch(text))
    found = [clause for text in texts for clause in _clauses(text)]
    sides = ([any_member(c.sides[0])] if is_membership(c) else c.sides for c in found)
    names = names_of(_tree(branch(side)) for some in sides for side in some if side)
    laws = [c.sides[1] for c in found if [sign.text for sign in c.signs] == ["sim"]]
    others = any(_is_another(measure[1:], law) for measure in names.measures for law in laws)
    return replace(
        names,
        matrices=frozenset(name for clause in found for name in shaped(clause)),
        measures=names.measures | {""} if others else names.measures,
    )


def _is_another(subscript: str, law: Side) -> bool:
    """Whether a mean is under a namesake of a law's parameter: theta_1 beside N(theta_0, 1)."""
    spelt = "".join(token.text for token in law if token.kind not in ("BEGIN", "END"))
    shares = any(token.kind == "NAME" and token.text in subscript for token in law[1:])
    return shares and not re.search(rf"[(,]{re.escape(subscript)}[,)^]", spelt)


def shaped(clause: RelationChain) -> Iterator[str]:
    r"""The names in `A, B \in \mathbb{R}^{n \times n}` and in `S \succ 0`."""
    signs, space = [sign.text for sign in clause.signs], [t.text for t in clause.sides[-1]]
    spelt = "".join(space).replace("{", "").replace("}", "")
    arrays = signs == ["in"] and spelt.startswith(("bbR^", "bbS^")) and spelt != "bbR^+"
    if clause.sides[0] and (arrays or (len(signs) == 1 and signs[0] in ORDERS)):
        tree = _tree(clause.sides[0])
        names = (plain_name(split(each)[0]) for each in items(tree)[::2])
        yield from filter(None, names)


def read(text: str, names: Names | None = None) -> Term:
    """One expression or tuple. Without `names`, the text alone decides call or product."""
    found = _statements(text)
    if len(found) > 1 or found[0].signs:
        extra = (*found[0].signs, *found[-1].lead)[0]
        raise NotationError(f"expected one expression, but found {extra.text!r}", extra.start)
    tree = parse(found[0].sides[0])
    return lowered(tree, Lowering(names or names_of([tree])))


def read_relations(text: str, names: Names | None = None) -> tuple[Relation, ...]:
    """Every step of every chain in the text: `a = b <= c, d > 0` has three."""
    return tuple(each[0] for each in relation_readings(text, names))


def relation_readings(text: str, names: Names | None = None) -> list[list[Relation]]:
    """For each step in the text, its usual reading and then the others that its print allows."""
    names = names or names_in([text])
    return [each for clause in _statements(text) for each in _steps(clause, names)]


def read_hypotheses(text: str, names: Names | None = None) -> tuple[Relation, ...]:
    r"""Relations that may also declare, as `x \in [0, 1]` does, or end in `for all j != k`."""
    if curved := _CURVED.fullmatch(text):
        function = read(curved[1], names)
        function = function.function if isinstance(function, Apply) else function
        if isinstance(function, Symbol):
            return (Relation(function, "in", Space(cast(Any, curved[2]))),)
    names = names or names_in([text])
    found = _statements(text, _QUANTIFIERS)
    leads = [{token.text for token in clause.lead} & _QUANTIFIERS for clause in found]
    start = next((k for k, lead in enumerate(leads) if lead), len(found))
    stated, ranges = found[:start], found[start:]
    if not stated:  # "for all j: ..."
        stated, ranges = found[1:], found[:1]
    relations = [each for clause in stated for each in declared(clause, names)]
    if not ranges:
        return tuple(relations)
    if not relations or sum(map(bool, leads)) > 1:
        raise NotationError("expected one relation and one quantifier", ranges[0].lead[-1].start)
    letters = _letters(ranges[0], names)
    restrictions = (each for clause in ranges if clause.signs for each in declared(clause, names))
    for clause in ranges[1:]:
        letters += [] if clause.signs else _letters(clause, names)
    scope = tuple(letters), tuple(restrictions), "for some" in leads[start]
    if scope[2] and relations[1:]:
        raise NotationError("write one relation after `for some`", ranges[0].lead[-1].start)
    return tuple(Quantified(each.left, each.sign, each.right, *scope) for each in relations)


def _letters(clause: RelationChain, names: Names) -> list[str]:
    """The letters that `j`, `i, j`, `j != k` or `1 <= j <= M` quantifies."""
    sides = clause.sides[1:-1] or clause.sides[:1]
    terms = [lowered(_side(clause, side), Lowering(names)) for side in sides]
    if clause.signs and isinstance(terms[0], Number):
        terms = [lowered(_side(clause, clause.sides[-1]), Lowering(names))]
    listed = [
        item for term in terms for item in (term.items if isinstance(term, Tuple) else [term])
    ]
    if not all(isinstance(item, Symbol) and not item.indices for item in listed):
        raise NotationError("expected the letters that are quantified", sides[0][0].start)
    return [item.name for item in listed if isinstance(item, Symbol)]


def declared(clause: RelationChain, names: Names) -> list[Relation]:
    if not is_membership(clause):
        return [each[0] for each in _steps(clause, names)]
    found = membership(clause, lambda side: lowered(_side(clause, side), Lowering(names)))
    return up_to_the_last(found, clause.sides[0])


def _steps(clause: RelationChain, names: Names) -> Iterator[list[Relation]]:
    if len(clause.signs) == 1 and clause.signs[0].text in ORDERS:
        yield from ([each] for each in declared(clause, names))
        return

    def read_side(side: Side) -> list[Term]:
        return readings(_side(clause, side), names)

    if not clause.signs:
        raise _side(clause, clause.sides[0]).refusal("expected a relation, such as = or <=")
    terms = [read_side(branch(side)) for side in clause.sides]
    for k, sign in enumerate(clause.signs):
        left, right = clause.sides[k : k + 2]
        if has_alternatives(left + right):
            yield from alternatives(left, comparison(sign), right, read_side)
            continue
        if sign.text == "propto":
            yield from proportional(terms[0][0], *terms[k : k + 2])
            continue
        if sign.text == ":=" and terms[k][0] in walk(terms[k + 1][0]):
            raise NotationError("an update is no equation; give the new value a name", sign.start)
        ways = (Relation(a, comparison(sign), b) for a, b in product(*terms[k : k + 2]))
        shared = (shared_out(relation, left) for relation in ways)
        yield from map(list, zip(*shared, strict=True))


def comparison(sign: Token) -> Sign:
    """The sign of a relation between numbers."""
    if sign.text not in COMPARISONS | DEFINING:
        raise NotationError("only =, ≠, <, ≤, >, ≥ and ≈ can be checked", sign.start)
    if re.sub(r"\\(?:text|math)[a-z]*|\\(?:rm|cal)\b|[\s{}.]", "", sign.note) in WEAKENING:
        raise NotationError("this sign may hold only in law, or up to a constant", sign.start)
    return "=" if sign.text in DEFINING else cast(Sign, sign.text)


def shared_out(relation: Relation, left: Side) -> Iterator[Relation]:
    """`a, b > 0` as one relation for each name."""
    if is_list(left) and isinstance(relation.left, Tuple) and not isinstance(relation.right, Tuple):
        if any(isinstance(item, Number) for item in relation.left.items):
            raise NotationError(
                "a comma stands in a side; write decimals with a point", left[0].start
            )
        yield from (Relation(item, relation.sign, relation.right) for item in relation.left.items)
    else:
        yield relation


def _side(clause: RelationChain, side: Side) -> Node:
    if not side:
        raise NotationError("a relation needs two sides", clause.signs[0].start)
    return _tree(side)


# A caller reads its texts twice, first for their names, so the last few are kept.
@lru_cache(maxsize=16)
def _clauses(text: str) -> list[RelationChain]:
    return clauses(tokenize(text.strip("$") if text.count("$") in (2, 4) else text))


_tree = lru_cache(maxsize=64)(parse)


def _statements(text: str, words: frozenset[str] = frozenset()) -> list[RelationChain]:
    """The clauses of a text that holds nothing but mathematics and punctuation."""
    found = _clauses(text)
    for token in (token for clause in found for token in clause.lead):
        if token.text not in (",", ";", ".", " ", "and", *words, *(":" if words else "")):
            raise NotationError(f"unexpected {token.text!r}", token.start)
    found = [clause for clause in found if clause.signs or clause.sides[0]]
    if not found:
        raise NotationError("there is nothing to read", 0)
    return found

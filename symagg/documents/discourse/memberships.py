"""Relations that are no comparison, `w ∈ Δ` and `X ∼ N(μ, σ²)`, as the comparisons they state."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from symagg.documents.discourse.lexicon import Lexicon
from symagg.documents.discourse.runs import Side
from symagg.documents.discourse.tree import Description, Trait
from symagg.documents.shapes import PROBABILITY, RISKS, key_of
from symagg.errors import SymaggError
from symagg.notation.chains import RelationChain
from symagg.notation.memberships import any_member, membership, up_to_the_last
from symagg.notation.token import Token, outermost
from symagg.statements.laws import law_named
from symagg.terms import (
    ONE,
    ZERO,
    Apply,
    Big,
    Moment,
    Pow,
    Relation,
    Space,
    Symbol,
    Term,
    Tuple,
    as_term,
    substitute,
)

_J = Symbol("j")


def members(left: Term) -> tuple[Term, ...]:
    return left.items if isinstance(left, Tuple) else (left,)


def spelt(side: Side) -> str:
    return "".join(token.text for token in side.tokens)


def in_set(left: Side, sign: Token, right: Side, lexicon: Lexicon) -> list[Relation] | None:
    """What it says to lie in an interval, a range, the simplex or the minimisers, if known."""
    whole = lexicon.term(left) or lexicon.attempt(any_member(left.tokens))
    if whole is None:
        return None
    if spelt(right).startswith("Delta"):
        return [each for member in members(whole) for each in _simplex(member, lexicon)]
    entry, raised = lexicon.families.entry(whole), re.fullmatch(r"([\[(].*[\])])\^.+", spelt(right))
    if entry and raised:  # Each entry lies in the interval.
        end = max(k for k, token in enumerate(right.tokens) if token.kind == "POWER")
        bounds = in_set(left, sign, replace(right, tokens=right.tokens[:end]), lexicon)
        return bounds and [replace(each, left=entry[0]) for each in bounds]
    if spelt(right).startswith("argmin_"):
        return list(_minimiser(whole, right, lexicon)) or None
    try:
        found = membership(
            RelationChain((), (left.tokens, right.tokens), (sign,)), lexicon.of_tokens
        )
    except SymaggError:
        return None
    spaces = [each.right for each in found if isinstance(each.right, Space)]
    if any(space.kind == "set" for space in spaces):
        return None
    idle = [s for s in spaces if s == Space("reals") or (s.dimensions and s.kind != "reals")]
    found = [each for each in found if each.right not in idle]
    return found if spaces else up_to_the_last(found, left.tokens)


def _simplex(member: Term, lexicon: Lexicon) -> Iterator[Relation]:
    if found := lexicon.families.entry(member):
        yield Relation(found[1], "=", ONE)
        yield Relation(found[0], ">=", ZERO)
    elif isinstance(member, Symbol) and not member.indices:
        entry = Symbol(member.name, (_J,))
        size = next((name for name in "MKNm" if name in lexicon.names.indices), None)
        bounds = (ONE, Symbol(size)) if size else (None, None)
        yield Relation(Big("sum", "j", entry, *bounds), "=", ONE)
        yield Relation(entry, ">=", ZERO)


def _minimiser(member: Term, side: Side, lexicon: Lexicon) -> Iterator[Relation]:
    objective = _objective(side.tokens, lexicon)
    if re.match(r"argmin_(?:j|\{(?:j\}|1<=j))", spelt(side)) and objective:
        yield Relation(substitute(objective, {_J: member}), "<=", objective)
    elif re.match(r"argmin_\{.+inDelta", spelt(side)):
        yield from _simplex(member, lexicon)
        if isinstance(objective, Apply) and objective.function.name in RISKS:
            # It does as well as each candidate.
            risk = objective.function
            if objective.arguments == (Symbol("f_w"),):
                least = Apply(risk, (Symbol(f"f_{key_of(member)[0]}"),))
                yield Relation(least, "<=", Apply(risk, (Symbol("f", (_J,)),)))
            else:
                yield Relation(Apply(risk, (member,)), "<=", Symbol(risk.name, (_J,)))
                yield Relation(Apply(risk, (member,)), "<=", Apply(risk, (Symbol("e", (_J,)),)))


def _objective(tokens: Sequence[Token], lexicon: Lexicon) -> Term | None:
    """What follows `arg min` and its subscript."""
    start = next(k for k, token in enumerate(tokens) if token.text == "_") + 1
    length = next((k for k, (_, outer) in enumerate(outermost(tokens[start:])) if outer), 0)
    try:
        return lexicon.of_tokens(tokens[start + length + 1 :])
    except SymaggError:
        return None


def of_law(
    left: Term, law: Term | None, other_spread: bool
) -> tuple[list[Relation], list[Description]]:
    """What a named law says of some random variables."""
    variables = members(left)
    traits = [Trait.RANDOM, Trait.WORDED]
    found: list[Relation] = []
    family, given = key_of(law)[0].lower(), law.arguments if isinstance(law, Apply) else ()
    if family.startswith("ber") and len(given) == 1:
        traits.append(Trait.BINARY)
        found += [Relation(Apply(PROBABILITY, (each, ONE)), "=", given[0]) for each in variables]
    elif family in ("n", "cal(n)", "normal") and len(given) == 2:
        found += [Relation(Moment("E", (each,)), "=", given[0]) for each in variables]
        squared = isinstance(given[1], Pow) and given[1].exponent == as_term(2)
        if squared or (not other_spread and given[1] != Symbol("sigma")):
            found += [Relation(Moment("Var", (each,)), "=", given[1]) for each in variables]
        else:
            given = ()
    if given and law_named(key_of(law)[0], given) and not key_of(law)[1]:
        found += [Relation(each, "in", Space("law", given, key_of(law)[0])) for each in variables]
    return found, [Description(trait, variables) for trait in traits]

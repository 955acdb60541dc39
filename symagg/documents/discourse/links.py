"""One relation sign of a run, with the relations that it states or the reason why it is unread."""

import re
from dataclasses import replace
from itertools import product

from symagg.documents.discourse.lexicon import Lexicon
from symagg.documents.discourse.memberships import in_set, members, of_law, spelt
from symagg.documents.discourse.runs import Mark, Run, Side, cause
from symagg.documents.discourse.tree import Description, Link, Sense, Trait
from symagg.documents.shapes import has_opaque, is_closed, is_head, letter_of, symbols_in
from symagg.errors import SymaggError
from symagg.notation.alternatives import alternatives, has_alternatives
from symagg.notation.chains import is_list
from symagg.notation.memberships import any_member, as_law, says_independent
from symagg.notation.proportions import proportional
from symagg.notation.ranges import approach
from symagg.notation.reading import comparison, shared_out
from symagg.notation.syntax import parse
from symagg.notation.tokens import tokenize
from symagg.notation.vocabulary import COMPARISONS, DEFINING, ORDERS
from symagg.statements.laws import law_named
from symagg.terms import (
    Apply,
    Big,
    Limit,
    Relation,
    Symbol,
    Term,
    Tuple,
    free_indices,
    free_names,
    fresh_name,
    substitute,
)

MAX_READINGS = 6
_SHARES = ("w", "p", "q", "pi", "rho")
_UNBASED = re.compile(r"\\log(?!\s*_)")
_DEFINED_ABOVE = re.compile(r"[\s{]*(?:\\[a-z]+[\s{]+)*(?:def[a-z]*\.?|\\Delta|\\triangle)[\s}]*")
Parts = tuple[tuple[Relation, ...], ...]


def source_of(run: Run, first: int, last: int) -> str:
    return " ".join(
        f"{run.sides[first].tex} {run.links[last - 1].tex} {run.sides[last].tex}".split()
    )


def link_of(
    run: Run, position: int, lexicon: Lexicon, other_spread: bool
) -> tuple[Link, list[Description]]:
    """A link, and what a law in it says of its variables."""
    mark, (left, right) = run.links[position], run.sides[position : position + 2]
    link = Link(
        mark.span,
        left.span.to(right.span),
        source_of(run, position, position + 1),
        Sense.UNREAD,
        equates=mark.sign.text in ("=", "gets", *DEFINING),
        partial=any(token.text == "partial" for token in left.tokens + right.tokens),
        unbased=bool(_UNBASED.search(left.tex) or _UNBASED.search(right.tex)),
        reversible=not position and "<=>" in run.lead,
    )
    first, second = lexicon.term(left), lexicon.term(right)
    lawful = mark.sign.text in ("sim", "=") and any(each.sign.text == "sim" for each in run.links)
    if lawful and (parts := _same_law(first, second)):
        return replace(link, form=Sense.COMPARISON, parts=parts, direct=False), []
    subjects = any_member(left.tokens)
    if mark.sign.text == "sim" and (first := first or lexicon.attempt(subjects)):
        joint = isinstance(first, Tuple) and not is_list(subjects)  # Its law is not that of each.
        independent = says_independent(mark.sign)
        exact = independent or not mark.sign.note.strip()
        found, said = of_law(first, as_law(second) if exact and not joint else None, other_spread)
        said += [Description(Trait.INDEPENDENT, members(first))] * (independent and not joint)
        fault = "a claim about a distribution cannot be checked"
        return replace(link, form=Sense.LAW, parts=tuple(zip(found)), fault=fault), said
    return _membership(link, left, mark, right, lexicon) or _stated(
        link, run, position, lexicon
    ), []


def _same_law(first: Term | None, second: Term | None) -> Parts:
    """Two laws of one family are the same if their parameters are."""
    if not (isinstance(first, Apply) and isinstance(second, Apply)):
        return ()
    name = first.function.name
    if first.function != second.function or "_" in name:
        return ()
    if not (law_named(name, first.arguments) and law_named(name, second.arguments)):
        return ()
    pairs = list(zip(first.arguments, second.arguments, strict=True))
    return tuple(
        (Relation(a, "=", b),) for a, b in [(a, b) for a, b in pairs if a != b] or pairs[:1]
    )


def _membership(link: Link, left: Side, mark: Mark, right: Side, lexicon: Lexicon) -> Link | None:
    sign = mark.sign.text
    if sign == "set" and spelt(right).startswith("bb") and is_head(lexicon.term(left)):
        return replace(link, form=Sense.MEMBERSHIP)  # It says only what kind of set this is.
    listed = is_list(right.tokens) and not is_list(left.tokens) and sign == "="
    ranged = sign == "=" and bool(re.fullmatch(r"\d\.\.\.\w", spelt(right)))
    least = sign in ("=", ":=") and spelt(right).startswith("argmin_")
    least = least and is_head(lexicon.term(left))
    if not (sign in ("in", "perp", *ORDERS) or listed or ranged or least):
        return None
    found = in_set(left, mark.sign, right, lexicon)
    if found is None and least and not listed:
        return None
    form = Sense.LIST if listed or ranged else Sense.MEMBERSHIP
    fault = "this set is beyond the notation" * (found is None)
    return replace(link, form=form, parts=tuple(zip(found or ())), fault=fault)


def _stated(link: Link, run: Run, position: int, lexicon: Lexicon) -> Link:
    mark, (left, right) = run.links[position], run.sides[position : position + 2]
    sign, first, second = mark.sign.text, lexicon.read(left), lexicon.read(right)
    link = replace(
        link,
        fault=first.fault or second.fault,
        defines=(sign in (*DEFINING, "gets") and mark.tex != r"\equiv")
        or bool(_DEFINED_ABOVE.fullmatch(mark.sign.note)),
        direct=sign not in ("to", "propto"),
    )
    try:
        if has_alternatives(left.tokens + right.tokens):
            return _either(link, left, mark, right, lexicon)
        if not (first.terms and second.terms):
            return link
        if sign == "to":
            return _approaching(link, first.terms[0], mark.sign.note, second.terms[0], lexicon)
        if sign == "propto" and (shares := _shares(first.terms[0], second.terms[0], lexicon)):
            return replace(link, form=Sense.COMPARISON, parts=(shares[bool(position) :],))
        if sign == "propto":
            found = proportional(lexicon.term(run.sides[0]), first.terms, second.terms)
            parts = tuple(tuple(each[:MAX_READINGS]) for each in found)
            return replace(link, form=Sense.COMPARISON, parts=parts)
        if sign not in COMPARISONS | DEFINING:
            return replace(link, fault=f"{mark.tex} is beyond the notation")
        pairs = product(first.terms, second.terms)
        ways = [Relation(a, comparison(mark.sign), b) for a, b in pairs]
        entries = _by_entry(ways[0]) or list(shared_out(ways[0], left.tokens))
    except SymaggError as error:
        return replace(link, fault=cause(error))
    parts = tuple((each,) for each in entries) if entries[1:] else (tuple(ways[:MAX_READINGS]),)
    link = replace(link, posed=mark.sign.note.strip() == "!", truncated=right.truncated)
    return replace(link, form=Sense.COMPARISON, parts=parts)


def _shares(left: Term, right: Term, lexicon: Lexicon) -> tuple[Relation, ...]:
    """Weights `w_j ∝ a_j` sum to one. In the second reading, only their ratios are meant."""
    indices = (free_indices(left) & free_indices(right)) & set("ijk")
    weights = isinstance(left, Symbol) and letter_of(left.name) in _SHARES
    if not weights or len(indices) != 1 or has_opaque(right):
        return ()
    own = Symbol(min(indices))
    other = Symbol(fresh_name("k", free_names(left) | free_names(right)))
    members = (each for each in symbols_in(left * right) if own in each.indices)
    wholes = (Symbol(each.name, tuple(i for i in each.indices if i != own)) for each in members)
    sums = (entry[1] for each in wholes if (entry := lexicon.families.entry(each)))
    moved, mass = (substitute(side, {own: other}) for side in (left, right))
    total = replace(next(sums, Big("sum", "k", mass)), index=other.name, body=mass)
    return Relation(left, "=", right / total), Relation(left * mass, "=", moved * right)


def _either(link: Link, left: Side, mark: Mark, right: Side, lexicon: Lexicon) -> Link:
    """Beside a name, `a ± b` may be an interval. `± b` is two values."""
    for own, other in ((left, right), (right, left)):
        named = not has_alternatives(other.tokens) and is_head(lexicon.term(other))
        if named and not has_alternatives(own.tokens[:1]):
            return replace(link, fault="this ± may give two values or an interval")
    found = alternatives(
        left.tokens, comparison(mark.sign), right.tokens, lambda side: lexicon.of_tree(parse(side))
    )
    parts = tuple(tuple(each[:MAX_READINGS]) for each in found)
    return replace(link, form=Sense.COMPARISON, parts=parts, fault="", direct=False)


def _approaching(link: Link, term: Term, note: str, value: Term, lexicon: Lexicon) -> Link:
    """An arrow that says in what limit it holds states one."""
    if not note.strip():
        return replace(link, form=Sense.APPROACH, parts=((Relation(term, "=", value),),))
    try:
        limit = approach(parse(tokenize(note, latex=True)), lambda x: lexicon.of_tree(x)[0])
    except SymaggError:
        return replace(link, fault="convergence in probability or in law cannot be checked")
    reached = Relation(Limit(term, *limit), "=", value)
    return replace(link, form=Sense.COMPARISON, parts=((reached,),))


def _by_entry(relation: Relation) -> list[Relation]:
    """`(a, b) = (1, 2)` as `a = 1` and `b = 2`."""
    match relation:
        case Relation(Tuple(names), "=" | "~" as sign, Tuple(values)) if len(names) == len(values):
            if all(map(is_head, names)) and all(map(is_closed, values)):
                return [Relation(a, sign, b) for a, b in zip(names, values, strict=True)]
    return []

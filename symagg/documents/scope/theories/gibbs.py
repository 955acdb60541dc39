"""The Gibbs principle, which gives the value of an optimum over all probability vectors.

For c > 0, the greatest value of Σ ρ_j (a_j − c log ρ_j) is c log Σ exp(a_j/c). For c < 0 that is
its least value. The prover confirms that an objective has this form, and the sign of c.
"""

import re
from dataclasses import replace
from functools import lru_cache

from symagg.documents.scope.facts import View
from symagg.documents.scope.unfolding import Custom, Unfolding
from symagg.documents.shapes import has_families, has_opaque, key_of
from symagg.prover import Context, decide, simplified
from symagg.terms import (
    ONE,
    ZERO,
    Big,
    Bound,
    Call,
    Constant,
    Relation,
    Sign,
    Symbol,
    Term,
    free_names,
    fresh_name,
    substitute,
    walk,
)
from symagg.terms.printing import text

PRINCIPLE = "the Gibbs principle"
_SIMPLEX = re.compile(
    r"Delta(?:[_^](?P<size>[A-Za-z]|\d+)|[_^](?P<one_more>[A-Za-z])-1|\([A-Za-z]+\))?"
)
_SIGNS: dict[str, Sign] = {"max": ">", "sup": ">", "min": "<", "inf": "<"}


def meaning(term: Term, unfolding: Unfolding) -> Custom | None:
    if not (isinstance(term, Bound) and term.operator in _SIGNS) or has_opaque(term):
        return None
    view = unfolding.view
    size = _size(term, view)
    if size is None or not all(_is_whole(each, size) for each in _sums(term)):
        return None
    names = free_names(term)
    stated = (f for f in view.relations if not f.steps and f.relation.sign[0] in "<>")
    known = {
        f.relation: f for f in stated if f.names <= names and not has_families(f.relation.left)
    }
    if not (found := _optimum(term, tuple(known))):
        return None
    unfolding.used |= dict.fromkeys(known[each] for each in found[1])
    return Custom(found[0], f"{PRINCIPLE}, over all probability vectors {term.variable}")


def _size(term: Bound, view: View) -> str | None:
    """The size of the simplex that is the range, which may be unsaid. None for any other range.

    It is known by its sign, or by what the text says of the letter. That must be all that is said.
    """
    said = [f.relation for f in view.relations if term.variable in f.names and not f.steps]
    member = term.variable, 1, 0
    sums = [r for r in said if isinstance(r.left, Big) and key_of(r.left.body) == member]
    sums = [each for each in sums if (each.sign, each.right) == ("=", ONE)]
    signs = [r for r in said if (key_of(r.left), r.sign[0], r.right) == (member, ">", ZERO)]
    sorts = [r for r in said if getattr(r.right, "kind", "") in ("simplex", "reals")]
    if len(sums + signs + sorts) < len(said) or any(view.bound(member)):
        return None
    if term.over is None:
        ends = (getattr(each.left, "upper", None) for each in sums)
        return next((text(each) for each in ends if each), "") if sums and signs else None
    found = _SIMPLEX.fullmatch(re.sub(r"[{} ]", "", getattr(term.over, "name", "")))
    return found and (found["size"] or found["one_more"] or "")


def _sums(term: Bound) -> list[Big]:
    return [p for p in walk(term.body) if isinstance(p, Big) and term.variable in free_names(p)]


def _is_whole(part: Big, size: str) -> bool:
    """Whether a sum leaves out no entry of the vector, which could else hold some of its mass."""
    last = not part.upper or (text(part.upper) == size if size else isinstance(part.upper, Symbol))
    return last and part.lower in (None, ONE) and not (part.over or part.excluding)


@lru_cache(maxsize=2**8)
def _optimum(term: Bound, known: tuple[Relation, ...]) -> tuple[Term, tuple[Relation, ...]] | None:
    """Its value, with the hypotheses that give c its sign."""
    if not (sums := _sums(term)):
        return None
    index = Symbol(fresh_name(sums[0].index, free_names(term)))
    share = Symbol(term.variable, (index,))
    whole = replace(max(sums, key=lambda each: each.upper is not None), index=index.name)
    rest = substitute(term.body, dict.fromkeys(sums, ZERO))
    members: dict[Term, Term] = {
        each: substitute(each.body, {Symbol(each.index): index}) for each in sums
    }
    own = substitute(term.body, members) - rest
    gain, at_e = (substitute(own, {share: x}) for x in (ONE, Constant("e")))
    scale = simplified(gain - at_e / Constant("e"))
    if scale is None or {term.variable, index.name} & free_names(scale):
        return None
    laws = (Relation(share, ">", ZERO), Relation(replace(whole, body=share), "=", ONE))
    usual = rest + replace(whole, body=share * (gain - scale * Call("log", (share,))))
    signed = decide(Relation(scale, _SIGNS[term.operator], ZERO), Context(known), refute=False)
    formed = decide(Relation(term.body, "=", usual), Context(laws), refute=False)
    if {signed.status, formed.status} != {"proved"} or signed.conditions:
        return None
    if term.variable in free_names(gain) | free_names(rest):
        return None
    mass = Call("exp", (gain / scale,))
    value = rest + scale * Call("log", (replace(whole, body=simplified(mass) or mass),))
    return value, signed.used

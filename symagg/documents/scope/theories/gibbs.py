"""The Gibbs principle, which gives the value of an optimum over all probability vectors.

For c > 0, the greatest value of Σ ρ_j (a_j − c log ρ_j) is c log Σ exp(a_j/c). For c < 0 that is
its least value. The prover confirms that an objective has this form, and the sign of c.
"""

from dataclasses import replace
from functools import lru_cache

from symagg.documents.scope.facts import View
from symagg.documents.scope.unfolding import Custom, Unfolding
from symagg.documents.shapes import has_families, has_opaque, key_of, letter_of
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
    Space,
    Symbol,
    Term,
    free_names,
    fresh_name,
    substitute,
    walk,
)

_SIGNS: dict[str, Sign] = {"max": ">", "sup": ">", "min": "<", "inf": "<"}


def meaning(term: Term, unfolding: Unfolding) -> Custom | None:
    if not (isinstance(term, Bound) and term.operator in _SIGNS) or has_opaque(term):
        return None
    view = unfolding.view
    if not (_is_over_laws(term, view) and all(_is_whole(each, term, view) for each in _sums(term))):
        return None
    names = free_names(term)
    stated = (f for f in view.relations if not f.steps and f.relation.sign[0] in "<>")
    known = {
        f.relation: f for f in stated if f.names <= names and not has_families(f.relation.left)
    }
    if not (found := _optimum(term, tuple(known))):
        return None
    unfolding.used |= dict.fromkeys(known[each] for each in found[1])
    return Custom(found[0], f"the Gibbs principle, over all probability vectors {term.variable}")


def _is_over_laws(term: Bound, view: View) -> bool:
    """Whether the range is the simplex: by its sign, or by what the text says of the letter."""
    if isinstance(term.over, Space):
        names = {letter_of(name) for name in (term.over.name, *free_names(term.over)) if name}
        narrowed = any(name.islower() and name[1:] for name in names)  # As in Δ_ε.
        return not narrowed and (term.over.kind == "simplex" or "Delta" in names)
    said = [f.relation for f in view.relations if term.variable in f.names and not f.steps]
    member = term.variable, 1, 0
    sums = [r for r in said if isinstance(r.left, Big) and key_of(r.left.body) == member]
    sums = [each for each in sums if (each.sign, each.right) == ("=", ONE)]
    signs = [r for r in said if (key_of(r.left), r.sign[0], r.right) == (member, ">", ZERO)]
    return term.over is None and bool(sums) and len(sums + signs) == len(said)


def _sums(term: Bound) -> list[Big]:
    return [p for p in walk(term.body) if isinstance(p, Big) and term.variable in free_names(p)]


def _is_whole(part: Big, term: Bound, view: View) -> bool:
    """Whether a sum leaves out no entry of the vector, which could else hold some of its mass."""
    if isinstance(term.over, Space):
        ends = list(term.over.dimensions) if term.over.kind == "simplex" else []
    else:
        sums = (f.relation.left for f in view.relations if term.variable in f.names and not f.steps)
        ends = [each.upper for each in sums if isinstance(each, Big) and each.upper]
    last = part.upper is None or (part.upper in ends if ends else isinstance(part.upper, Symbol))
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

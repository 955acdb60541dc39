"""What it says that an unknown function of one argument is convex, or concave."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from symagg.kernel.names import named
from symagg.statements.context import Context
from symagg.statements.occurrences import Shape, parts_of, shape_of
from symagg.statements.shapes import wide_names
from symagg.statements.widths import heads_in
from symagg.terms import (
    Apply,
    Call,
    Quantified,
    Relation,
    Space,
    Symbol,
    Term,
    free_names,
    fresh_name,
)

CURVED = ("convex", "concave")


def is_curved(relation: Relation) -> bool:
    return isinstance(relation.right, Space) and relation.right.kind in CURVED


def _points(
    stated: Relation, relations: Sequence[Relation], hints: Collection[Shape]
) -> tuple[Symbol, Symbol, Symbol, bool]:
    """The function, two new letters, and whether its argument is a vector."""
    function, others = stated.left, [each for each in relations if not is_curved(each)]
    assert isinstance(function, Symbol)
    wide, calls = wide_names(others, hints), (c for r in others for c in parts_of(r, Apply))
    own = (c for c in calls if named(c.function.name).letter == named(function.name).letter)
    is_wide = any(shape_of(h) in wide for call in own for h in heads_in(call.arguments[0]))
    taken = frozenset[str]().union(*map(free_names, others))
    u, v = [Symbol(fresh_name(k, taken)) for k in sorted("uvxyz", key=taken.__contains__)[:2]]
    return function, u, v, is_wide


def with_tangents(relations: Sequence[Relation], hints: Collection[Shape]) -> list[Relation]:
    """A convex function lies above each tangent. Where it has no derivative, a subgradient
    serves, under the same name."""

    def tangent(stated: Relation) -> Relation:
        f, u, v, is_wide = _points(stated, relations, hints)
        name = named(f.name)
        primed = name._replace(primes=name.primes + 1)
        own = name._replace(marks=("nabla", *name.marks)) if is_wide else primed
        slope = Apply(Symbol(str(own), f.indices), (u,))
        rise = Call("inner", (slope, v - u)) if is_wide else slope * (v - u)
        sides = [Apply(f, (v,)), Apply(f, (u,)) + rise][
            :: 1 if stated.right == Space("convex") else -1
        ]
        return Quantified(sides[0], ">=", sides[1], (u.name, v.name))

    return [tangent(each) if is_curved(each) else each for each in relations]


def with_parabolas(claim: Relation, context: Context) -> Context:
    """Each such function as a square, for which values can be found."""

    def parabola(stated: Relation) -> Relation:
        f, u, _, is_wide = _points(stated, [claim, *context.hypotheses], context.matrices)
        square: Term = (Call("norm", (u,)) if is_wide else u) ** 2
        return Relation(Apply(f, (u,)), "=", square if stated.right == Space("convex") else -square)

    if not any(map(is_curved, context.hypotheses)):
        return context
    stated = tuple(parabola(each) if is_curved(each) else each for each in context.hypotheses)
    return replace(context, hypotheses=stated)

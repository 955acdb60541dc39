"""The functions that are named after a random variable: f_X, F_X and M_X."""

from symagg.documents.discourse.tree import Cue
from symagg.documents.scope.facts import View
from symagg.documents.scope.unfolding import Custom
from symagg.kernel.names import named
from symagg.terms import Apply, Call, Moment, Space, Symbol, Term


def variable_of(term: Term) -> Symbol | None:
    """The X of f_X(x), p_X(x), F_X(x) or M_X(t)."""
    if not isinstance(term, Apply) or term.arguments[1:]:
        return None
    name = named(term.function.name)
    plain = name.letter in set("fpFM") and not (name.marks or name.primes or name.labels[1:])
    capital = "".join(name.labels) in set("STUVWXYZ")
    return Symbol(name.labels[0], term.function.indices) if plain and capital else None


def meaning(term: Term, view: View) -> Custom | None:
    if (x := variable_of(term)) is None:
        return None
    assert isinstance(term, Apply)
    name, (point,) = term.function.name, term.arguments
    topics = view.environment.section.topics
    if name[0] == "F" and Cue.CUMULATIVE in topics:
        chance = Apply(Symbol("P_<="), (x, point))
        return Custom(chance, f"{name} is the distribution function of {x.name}")
    if name[0] == "M" and Cue.GENERATING in topics:
        mean = Moment("E", (Call("exp", (point * x,)),))
        return Custom(mean, f"{name} is the moment-generating function of {x.name}")
    if name[0] not in "fp":
        return None
    stated = (fact.relation for fact in view.relations if fact.relation.left == x)
    laws = {r.right for r in stated if isinstance(r.right, Space) and r.right.kind == "law"}
    if len(laws) == 1:
        (law,) = laws
        density = Symbol(f"{law.name}_;{',' * (len(law.dimensions) - 1)}")
        return Custom(
            Apply(density, (point, *law.dimensions)), f"{name} is the density of {x.name}"
        )
    if Cue.MASS in topics:
        return Custom(Apply(Symbol("P_="), (x, point)), f"{name} is the mass function of {x.name}")
    return None

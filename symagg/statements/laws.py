"""The named laws in `laws.toml`, at the parameters that a formula gives them."""

import tomllib
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from symagg.kernel.names import named
from symagg.notation import Names, read, read_relations
from symagg.terms import (
    INFINITY,
    ONE,
    Apply,
    Big,
    Bound,
    Call,
    Pow,
    Relation,
    Symbol,
    Term,
    Tuple,
    free_names,
    fresh_name,
    signs_of,
    substitute,
)

_X = Symbol("x")
_NAMES = Names(variables=frozenset("abkmnprvx"))


@cache
def _table() -> dict[str, Any]:
    text = files(__package__).joinpath("laws.toml").read_text(encoding="utf-8")
    return {name: law for law in tomllib.loads(text).values() for name in law["names"]}


class Law(NamedTuple):
    entry: dict[str, Any]
    parameters: tuple[Term, ...]

    def formula(self, source: str, x: Term = _X) -> Term:
        return self._at(read(source, _NAMES), x)

    def _at(self, term: Term, x: Term = _X) -> Term:
        letters = map(Symbol, self.entry["parameters"])
        return substitute(term, {**dict(zip(letters, self.parameters, strict=True)), _X: x})

    @property
    def is_discrete(self) -> bool:
        return "mass" in self.entry

    @property
    def is_certain(self) -> bool:
        """Whether the parameters can mean only one thing, as the sigma^2 of N(0, sigma^2) does."""
        last = self.parameters[-1]
        if self.entry["names"][0] == "N":
            return last == ONE or isinstance(last, Pow) or any(map(str.istitle, free_names(last)))
        return self.entry.get("fixed", self.parameters == (Symbol("lambda"),))

    @property
    def given(self) -> list[Relation]:
        return [read_relations(each, _NAMES)[0].map(self._at) for each in self.entry["given"]]

    @property
    def support(self) -> Tuple:
        return Tuple(tuple(map(self.formula, self.entry["support"])))

    def within(self, x: Term) -> Iterator[Relation]:
        lower, upper = self.support.items
        for small, large in ((lower, x), (x, upper)):
            if INFINITY not in (large, -small) and small != -INFINITY:
                yield Relation(small, "<=" if self.is_discrete else "<", large)

    def density(self, x: Term, joint: bool = False) -> Term:
        """It has a value only on the support, and for parameters that are allowed."""
        if joint:
            return self.formula(self.entry["joint"], x)
        found = self.formula(self.entry.get("density") or self.entry["mass"], x)
        for each in (*self.given, *self.within(x)):
            small, large = (each.left, each.right)[:: 1 if each.sign[0] == "<" else -1]
            found = Call("where>" + "=" * ("=" in each.sign), (found, large - small))
        return found

    def mean_of(self, body: Term, variable: Term, ends: Tuple | None = None) -> Term:
        """The integral or sum of a formula in the variable, times the density."""
        x = Symbol(fresh_name("x", free_names(Tuple((body, *self.parameters, ends or ONE)))))
        plain = self.formula(self.entry.get("density") or self.entry["mass"], x)
        weighted, ends = substitute(body, {variable: x}) * plain, ends or self.support
        if self.is_discrete:
            return Big("sum", x.name, weighted, ends.items[0], ends.items[1])
        return Bound("int", x.name, weighted, ends)


def law_named(name: str, parameters: tuple[Term, ...]) -> Law | None:
    """A mark makes it another law, but for the dimension of a normal one."""
    own = named(name)
    sized = own.letter == "N" and own.labels in [(letter,) for letter in "dDkKmMnNpq"]
    if own.primes or own.accents or (own.labels and not sized):
        return None
    entry = _table().get(own.letter)
    return Law(entry, parameters) if entry and len(entry["parameters"]) == len(parameters) else None


def law_of(call: Apply) -> Law | None:
    """The law of a density such as N(x; m, v) or Poisson(k | r)."""
    stem, signs = signs_of(call)
    marked = signs[:1] in ([";"], ["|"]) and set(signs[1:]) <= {","} and not named(stem).labels
    return law_named(stem, call.arguments[1:]) if marked and stem != "U" else None

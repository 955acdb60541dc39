"""A derivative or limit holds the other symbols fixed, which a hypothesis may not allow."""

from collections.abc import Sequence

from symagg.errors import UndecidedError
from symagg.kernel.propositions import ANY, NIL, Fact
from symagg.kernel.terms import Declaration, Expr
from symagg.statements.translation import Translator, Variation
from symagg.terms.printing import text


def refuse_ties(
    variations: Sequence[Variation], facts: Sequence[Fact], translator: Translator
) -> None:
    """Refuse where hypotheses link the variable to a symbol that would be held fixed.

    For a derivative only equations link, and `x = ...` only says where it is taken.
    """
    for variable, held, is_limit in variations:
        name = variable.name
        own = {symbol for symbol in translator.declared.values() if str(symbol.name) == name}
        reached = set(own)
        if is_limit and (name, 0, 0) in translator.vocabulary.definitions:
            reached |= translator.scalar(variable).symbols
        links = [
            _free(fact)
            for fact in facts
            if (fact.comparison.signs == NIL and (is_limit or not _locates(fact, own)))
            or (is_limit and fact.comparison.signs != ANY and _free(fact) & own)
        ]
        while (
            more := set[Declaration]().union(*(each for each in links if each & reached)) - reached
        ):
            reached |= more
        if tied := sorted(str(symbol.name) for symbol in (reached - own) & held):
            raise UndecidedError(
                f"a hypothesis ties {tied[0]} to {text(variable)}; define it as a function"
            )
        means = (s for s in held if s.name.marks[:1] == ("bar",) and s.name.letter == name)
        if variable.indices and (mean := next(means, None)):
            raise UndecidedError(f"{mean.name} may depend on {text(variable)}; define it")


def _free(fact: Fact) -> set[Declaration]:
    symbols = fact.comparison.gap.symbols
    return {
        symbol for symbol in symbols if symbol.sort.numbers == "real" and symbol.sort.kind != "set"
    }


def _locates(fact: Fact, own: set[Declaration]) -> bool:
    def is_variable(side: Expr) -> bool:
        return side.head in own

    return any(map(is_variable, fact.comparison.sides))

"""A derivative or limit holds the other symbols fixed, which a hypothesis may not allow."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress

from symagg.errors import UndecidedError
from symagg.kernel.propositions import ANY, NIL, Fact
from symagg.kernel.terms import Declaration, Expr, Sort
from symagg.notation.names import is_word
from symagg.statements.definitions import Definition
from symagg.statements.occurrences import parts_of
from symagg.statements.translation import Translator, Variation
from symagg.statements.unsaid import letter_of
from symagg.terms import Apply, Relation, Symbol
from symagg.terms.printing import text

_SETS = ("set", "region")


def refuse_ties(
    variations: Sequence[Variation],
    facts: Sequence[Fact],
    translator: Translator,
    taken: Collection[Relation],
    is_zero: bool,
) -> None:
    """Refuse where hypotheses link the variable to a symbol that would be held fixed.

    For a derivative only equations link, and `x = ...` only says where it is taken. But
    p = 1 - q may as well give q by p, unless the claim is of a sign or a root (`is_zero`).
    """
    for variable, held, is_limit, unseen in variations:
        name = variable.name
        own = {symbol for symbol in translator.declared.values() if str(symbol.name) == name}
        reached = set(own)
        for symbol in translator.declared.values():
            letter = letter_of(str(symbol.name))
            if (
                symbol in held
                and not (letter or symbol.arguments or symbol.sort.kind in _SETS)
                and is_word(symbol.name.letter)
            ):
                raise UndecidedError(f"{symbol.name} may depend on {text(variable)}; define it")
            if letter and _may_end(letter, name, is_limit):
                raise UndecidedError(f"the sum in {letter} may end at {name}; give its bounds")
        if definition := translator.vocabulary.definitions.get((name, 0, 0)):
            others = translator.scalar(variable).symbols
            lone = isinstance(definition.body, Symbol)
            reversible = len(others) == 1 and all(map(_is_plain, others)) and not lone
            reversible |= definition.source.left != variable
            if is_limit or (reversible and (unseen or not is_zero)):
                reached |= others
        for left, signs, right in (fact.comparison for fact in facts if variable.indices):
            if signs == NIL and left.head in own and right.symbols & own:
                raise UndecidedError(f"a hypothesis gives one {name} by another; put it in")
        links = [
            _free(fact, is_limit)
            for fact in facts
            if (is_limit and fact.comparison.signs != ANY)
            or (fact.comparison.signs == NIL and not _locates(fact, own))
        ]
        links += _constraints(translator, taken)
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


def refuse_other_laws(
    relations: Sequence[Relation], definitions: Iterable[Definition], laws: Collection[str]
) -> None:
    """R(p) = E_p[X] gives R(0) by another law than that of the other means."""
    for each in definitions if laws else ():
        if set(each.parameters).intersection(laws) and isinstance(each.head, Apply):
            name = each.head.function.name
            for call in (call for relation in relations for call in parts_of(relation, Apply)):
                if call.function.name.rstrip("'") == name and call != each.head:
                    raise UndecidedError(f"{text(call)} takes a mean under another distribution")


def _may_end(letter: str, name: str, is_limit: bool) -> bool:
    """Whether a name may be the upper bound that a sum over a letter leaves unsaid."""
    usual = "nT" if letter in ("s", "t") else "nKMN" + "T" * (letter == "i")
    return name in {letter.upper(), *usual, *("dkmt" if is_limit else "")}


def _constraints(translator: Translator, taken: Collection[Relation]) -> Iterator[set[Declaration]]:
    """n p = c, with c on the right and not in the claim, ties p to n more than it defines c."""
    for each in translator.vocabulary.definitions.values():
        if each.source.left != each.head and each.source not in taken and not each.parameters:
            with suppress(UndecidedError):
                yield set(translator.scalar(each.head).symbols)


def _is_plain(symbol: Declaration) -> bool:
    """Whether a symbol looks like another parameter, and not like a datum or an estimate."""
    marked = symbol.name.marks or symbol.name.labels or symbol.indices
    return symbol.sort == Sort() and not marked


def _free(fact: Fact, with_whole: bool) -> set[Declaration]:
    symbols = (each for each in fact.comparison.gap.symbols if each.sort.kind not in _SETS)
    return {each for each in symbols if with_whole or each.sort.numbers == "real"}


def _locates(fact: Fact, own: set[Declaration]) -> bool:
    def is_variable(side: Expr) -> bool:
        return side.head in own

    return any(map(is_variable, fact.comparison.sides))

"""Print that reads as arithmetic, but more likely means something else."""

from collections.abc import Collection, Iterator, Sequence
from itertools import chain

from symagg.errors import UndecidedError
from symagg.kernel.names import named
from symagg.notation.names import is_word
from symagg.notation.symbols import LEVELS
from symagg.statements.occurrences import parts_of, shifted, uses
from symagg.terms import (
    ONE,
    Add,
    Big,
    Moment,
    Mul,
    Opaque,
    Pow,
    Quantified,
    Relation,
    Symbol,
    Term,
    Tuple,
    children,
    free_indices,
    free_names,
    free_variables,
    rebuild,
)
from symagg.terms.printing import text


def refuse_lookalikes(relations: Sequence[Relation], wide: Collection[str]) -> None:
    """The claim comes first among the relations."""
    levels = chain.from_iterable(map(_levels, relations))
    found = _operators(relations, wide), _fits(relations), levels, _drawn_indices(relations[0])
    for reason in chain(*found, _iterates(relations[1:]), _double_sums(relations)):
        raise UndecidedError(reason)


def _operators(relations: Sequence[Relation], wide: Collection[str]) -> Iterator[str]:
    """The d of dy = 2x dx, the E of E X^2, and the word in `tr A B`."""
    for operand in _operands(Symbol("d"), relations) if relations[0].sign == "=" else ():
        if isinstance(operand, Symbol) and operand.name not in set("abcijklmn"):
            yield f"d{text(operand)} may be a differential; write a derivative"
    for letter, moment in (("E", "E[X]"), ("V", "Var(X)")):
        for operand in _operands(Symbol(letter), relations) if letter not in wide else ():
            if any(named(name).letter in set("XYZ") for name in free_names(operand)):
                yield f"{letter} may be a moment here; write it as {moment}"
    for letter, command in (("Sigma", "sum"), ("Pi", "prod")):
        if letter not in wide and _operands(Symbol(letter), relations):
            yield f"{letter} may be a {command} here; write \\{command}"
    for each in parts_of(relations[0], Symbol):
        name = named(each.name)
        word = is_word(name.letter) and name.letter.isalpha() and not name.letter.isupper()
        if (
            each.name not in wide
            and (word or (name.letter == "E" and name.marks))
            and _operands(each, relations)[1:]
        ):
            yield f"{text(each)} may be an operator; put its argument in round brackets"


def _iterates(hypotheses: Sequence[Relation]) -> Iterator[str]:
    """Nobody assumes something of a first power, or that w^(t+1) is w^t plus a step."""
    for each in hypotheses:
        powers = [power for power in parts_of(each, Pow) if isinstance(power.base, Symbol)]
        terms = each.right.terms if isinstance(each.right, Add) else ()
        for power in powers:
            letter, offset = shifted(power.exponent)
            earlier = (p for p in powers if p in terms and shifted(p.exponent) != (letter, offset))
            steps = letter and power == each.left and any(p.base == power.base for p in earlier)
            if steps or power.exponent == ONE:
                yield f"the superscript of {text(power)} may be an index; write it below"


def _double_sums(relations: Sequence[Relation]) -> Iterator[str]:
    """A sum over j != k runs over k too, unless the formulas speak of one k."""
    for relation in relations:
        for big in parts_of(relation, Big):
            inner, letter = big.body, big.index
            if big.upper or not isinstance(inner, Big) or Symbol(letter) not in inner.excluding:
                continue
            for each in (each for each in relations if letter in free_variables(each)):
                restrictions = each.restrictions if isinstance(each, Quantified) else ()
                singles = restrictions and letter not in each.names  # type: ignore[attr-defined]
                extreme = any(other.operator in ("min", "max") for other in parts_of(each, Big))
                valued = each.sign == "=" and each.left == Symbol(letter)
                if (
                    each == relation
                    or extreme
                    or valued
                    or (singles and not parts_of(each, Moment))
                ):
                    yield f"it is not clear whether the sum runs over {letter}; give its bounds"


def _drawn_indices(claim: Relation) -> Iterator[str]:
    """E_i[a_i] may be a mean over i, out of which no a_i can be taken."""

    def outside(term: Term) -> Term:
        return ONE if isinstance(term, Moment) else rebuild(term, outside)

    for moment in (each for each in parts_of(claim, Moment) if each.name.endswith("_")):
        law, inner = moment.given[0], free_indices(Tuple(moment.operands))
        letter = law.spelling if isinstance(law, Opaque) else ""
        if letter in inner & set("ijk") & free_indices(claim.map(outside)):
            yield f"a mean may be over {letter}, which also stands outside it"


def _levels(relation: Relation) -> Iterator[str]:
    """An index is a whole number, which the p of x_{1-p} and the alpha of x_{alpha n} are not."""
    names = set(free_indices(relation) & LEVELS)
    for use in uses(relation):
        if use.subscript and isinstance(use.entry, Add) and use.entry.terms[0] == ONE:
            names |= free_indices(relation) & free_names(use.entry) & {"p", "q", "tau"}
    for name in sorted(names):
        yield f"{name} is in a subscript, but may not be whole; name that member"


def _fits(relations: Sequence[Relation]) -> Iterator[str]:
    """An adjusted R^2, or one given as 1 - a/b, may be negative."""
    for relation in relations if relations[0].sign != "=" else ():
        for power in parts_of(relation, Pow):
            base, right = power.base, relation.right
            if isinstance(base, Symbol) and named(base.name).letter == "R":
                given = relation.left == power and isinstance(right, Add) and right.terms[0] == ONE
                if given or base.name == "bar(R)" or "adj" in named(base.name).labels:
                    yield f"{text(power)} may be one name, and not a square; rename it"


def _operands(own: Symbol, relations: Sequence[Relation]) -> list[Term]:
    """What follows a name in each product. Nothing, if it ever stands last or alone."""
    if not any(own.name in free_names(each) for each in relations):
        return []
    parents = (part for each in relations for part in (each, *parts_of(each, Term)))
    holders = [part for part in parents if own in children(part)]
    rows = [part.factors for part in holders if isinstance(part, Mul) and part.factors[-1] != own]
    return [row[row.index(own) + 1] for row in rows] if len(rows) == len(holders) else []

"""A claim and its context as explicit statements, by each stage in turn.

Doubt cuts both ways. A proof gets only what the formulas surely say. A counterexample must also
meet whatever else they may mean, and is barred where that cannot be stated.
"""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product

from symagg.errors import UndecidedError
from symagg.kernel.propositions import Comparison, Fact
from symagg.kernel.statement import LIMITS, Statement, check_fact
from symagg.kernel.terms import Declaration, Expr, walk
from symagg.statements.bars import bars
from symagg.statements.context import Context
from symagg.statements.display import Display
from symagg.statements.doubts import conventions, reach, stronger_reading, whole_bounds
from symagg.statements.facts import Facts, Sources
from symagg.statements.families import Families
from symagg.statements.formulas import spelt_out
from symagg.statements.lemmas import lemma
from symagg.statements.quantifiers import Scoped, quantified
from symagg.statements.ranges import Ranges
from symagg.statements.reading import Hypothesis, Quantifier, Reading
from symagg.statements.symbols import Symbols, symbols_of
from symagg.statements.ties import refuse_other_laws, refuse_ties
from symagg.statements.translation import Translator, Variation
from symagg.terms import ONE, ZERO, Call, Relation, Space, Symbol, Term, Tuple, children, free_names


@dataclass(frozen=True)
class Elaboration:
    """One statement for each entry of the claim, and the way back to what was written.

    `sources` holds, for each hypothesis of the statements, the relations from which it came. Those
    in `assumed` were not written: they say that an index is in the range of its family.
    """

    statements: tuple[Statement, ...]
    sources: tuple[Sources, ...]
    stated: tuple[Relation, ...]
    definitions: Sources  # Those that the claim itself took.
    assumed: tuple[Relation, ...]
    values: tuple[tuple[Term, Expr], ...]  # Each defined symbol, with what it stands for.
    reading: Reading
    display: Display


@lru_cache(maxsize=2**5)  # A claim is tried at samples before it is decided.
def elaborate(claim: Relation, context: Context) -> Elaboration:
    if claim.sign == "~":
        raise UndecidedError("an approximation is not an exact claim")
    formulas = spelt_out(claim, context)
    hypotheses = quantified(formulas.claim, list(formulas.hypotheses), context.fixed)
    families = Families(formulas.claim, hypotheses)
    symbols = symbols_of(formulas, hypotheses, families, context)
    refuse_other_laws(formulas.relations, symbols.definitions.values(), context.laws)

    translator = Translator(symbols.vocabulary)
    claims = translator.comparisons(formulas.claim)
    for each in claims:
        check_fact(Fact(each), ())
    taken, variations = frozenset(translator.used), list(translator.variations)

    ranges = Ranges(formulas, hypotheses, families, symbols, translator)
    facts = Facts(formulas, symbols, ranges, translator)
    assumed = tuple(_assume(facts, hypotheses))
    _doubt(facts, hypotheses)
    refuse_ties(variations, list(facts.sure), translator, taken, ZERO in children(claim))
    plain = [fact for fact in facts.sure if not any(map(_varies, walk(fact.comparison.gap)))]
    refuse_ties(translator.variations[len(variations) :], plain, translator, taken, True)
    variations = translator.variations
    primed = {str(symbol.name) for symbol in translator.derivatives.primed}
    reasons = bars(formulas, hypotheses, families, symbols, context, taken, primed)

    groups = tuple(_group(translator.declared.values(), names) for names in formulas.independent)
    barred = facts.barred or next(reasons, "")
    first = Statement(claims[0], tuple(facts.sure), tuple(facts.doubts), barred, groups, lemma)
    return Elaboration(
        (first, *(replace(first, claim=each) for each in claims[1:])),
        tuple(facts.sure.values()),
        tuple(dict.fromkeys(context.hypotheses)),
        formulas.origins(taken),
        assumed,
        tuple(_values(symbols, translator)),
        _reading(facts, hypotheses, claims, variations, context),
        Display(translator.letters, frozenset(formulas.unsaid.made)),
    )


def _varies(term: Expr) -> bool:
    return term.head == "slope" or term.head in LIMITS


def _assume(facts: Facts, hypotheses: Sequence[Scoped]) -> Iterator[Relation]:
    """State what a proof may use. Yields the side conditions, such as 2 <= M beside w_2."""
    formulas, made = facts.formulas, facts.formulas.unsaid.made
    for placement in facts.ranges.placements:
        for relation in placement.relations if placement.sure else ():
            names = free_names(relation)
            shown = names and not free_names(placement.point)
            facts.assume(Scoped(relation), frozenset([relation] if shown else ()))
            yield from [relation] if shown else ()
    for each in hypotheses:
        if each.holds:
            written = (r for r in (each.relation, *each.restrictions) if r in formulas.hypotheses)
            facts.assume(each, formulas.origins(written))
    for name in sorted(made.keys() & facts.symbols.sorts.sets):
        facts.assume(Scoped(Relation(Call("abs", (Symbol(name),)), ">", ZERO)), frozenset())


def _doubt(facts: Facts, hypotheses: Sequence[Scoped]) -> None:
    """State what else a counterexample must meet."""
    families, wider = facts.ranges.families, reach(hypotheses)
    for placement in facts.ranges.placements:
        for relation in () if placement.sure else placement.relations:
            facts.doubt(Scoped(relation))
    for each in hypotheses:
        if each.holds and (each.running or each.doubtful):
            strong = stronger_reading(each, facts.formulas.claim)
            if wider or strong[:3] != each[:3] or families.with_outliers:
                facts.doubt(strong, wider)
            for whole in whole_bounds(each):
                facts.doubt(whole)
    for each in conventions(facts.formulas, families, facts.symbols):
        facts.doubt(each)


def _group(symbols: Collection[Declaration], names: Sequence[str]) -> frozenset[Declaration]:
    """The symbols of an independent group. A name with several shapes may be one thing or many."""
    found = [symbol for symbol in symbols if str(symbol.name) in names]
    return frozenset(s for s in found if sum(other.name == s.name for other in found) == 1)


def _values(symbols: Symbols, translator: Translator) -> Iterator[tuple[Term, Expr]]:
    for definition in symbols.definitions.values():
        with suppress(UndecidedError):
            if not definition.parameters:
                yield definition.head, translator.scalar(definition.head)


def _reading(
    facts: Facts,
    hypotheses: Sequence[Scoped],
    claims: Sequence[Comparison],
    variations: Sequence[Variation],
    context: Context,
) -> Reading:
    formulas, ranges, chance = facts.formulas, facts.ranges, facts.symbols.chance
    counts, made = facts.symbols.sorts.counts, formulas.unsaid.made
    declared = facts.translator.declared.values()
    placed = [
        ranges.shown(point.name, spans[0])
        for point, spans, sure in ranges.placements
        if sure and isinstance(point, Symbol)
    ]
    letters = (k for each in hypotheses for k in (*each.singled, *each.doubtful))
    loose = (Quantifier(k) for k in letters if all(k != each.letter for each in placed))
    held = {
        str(s.name)
        for v in variations
        for s in v.symbols
        if not (s.arguments or s.depends or s.sort.kind == "region")
    }
    opaque = (s for s in declared if s.opaque and not s.depends and s.sort.kind != "region")
    claimed = (str(s.name) for s in opaque if any(s in each.gap.symbols for each in claims))
    shapes = formulas.shapes
    guessed = [(key[0], shapes.of[key][1]) for key in sorted(shapes.guessed & shapes.of.keys())]
    return Reading(
        hypotheses=tuple(dict.fromkeys(_hypotheses(facts, hypotheses, context))),
        counts=tuple(sorted(counts.difference(made, formulas.shapes.made))),
        members=tuple(dict.fromkeys((*loose, *placed))),
        random=tuple(sorted(chance.random)),
        constant=tuple(sorted(chance.constant)),
        depends=tuple((str(s.name), str(name)) for s in declared for name in s.depends),
        held_fixed=tuple(sorted(held.difference(made, counts))),
        opaque=tuple(dict.fromkeys(claimed)),
        sums=formulas.unsaid.borrowed,
        uncertain=tuple(sorted(chance.uncertain)),
        independent=formulas.independent,
        vectors=tuple(dict.fromkeys(name for name, size in guessed if size == ONE)),
        matrices=tuple(dict.fromkeys(name for name, size in guessed if size != ONE)),
        conventions=(*formulas.notes, *facts.translator.notes),
    )


def _hypotheses(
    facts: Facts, hypotheses: Sequence[Scoped], context: Context
) -> Iterator[Hypothesis]:
    """Each hypothesis as it was written, with its quantifiers, and then the declarations."""
    formulas = facts.formulas
    for each in hypotheses:
        origin = formulas.hypotheses[each.relation]
        if isinstance(origin.right, Space | Tuple) and origin.right != each.relation.right:
            yield from [Hypothesis(origin)] * isinstance(origin.right, Space)  # It was spelt out.
        elif each.holds:
            everywhere = facts.symbols.defined_by(each.relation)  # It is put in at any index.
            options = (
                [Quantifier(letter)] if everywhere else facts.ranges.quantifiers(each, letter)
                for letter in each.running
            )
            yield from (Hypothesis(origin, own, each.restrictions) for own in product(*options))
    stated = set(formulas.hypotheses.values())
    yield from (Hypothesis(r) for r in context.hypotheses if r.sign == "in" and r not in stated)

"""Where the formulas may mean more than can be stated, so that no model refutes the claim."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import chain

from symagg.kernel.names import named, underived
from symagg.notation.names import is_word
from symagg.statements.context import Context
from symagg.statements.families import Families
from symagg.statements.formulas import Formulas
from symagg.statements.occurrences import head_of, parts_of, shape_of, uses
from symagg.statements.quantifiers import Scoped
from symagg.statements.sorts import is_general, sets_in, shapes_in
from symagg.statements.symbols import Symbols
from symagg.statements.translation import whole_of
from symagg.statements.widths import heads_in, is_capital
from symagg.terms import (
    ONE,
    Add,
    Apply,
    Big,
    Bound,
    Call,
    Constant,
    Limit,
    Moment,
    Pow,
    Relation,
    Space,
    Symbol,
    Term,
    children,
    free_indices,
    free_names,
    free_variables,
)
from symagg.terms.printing import text

_SPECTRAL = ("lambda", "sigma", "kappa", "rho")


def bars(
    formulas: Formulas,
    hypotheses: Sequence[Scoped],
    families: Families,
    symbols: Symbols,
    context: Context,
    taken: Collection[Relation],
    primed: Collection[str],
) -> Iterator[str]:
    """The reasons. The claim has `taken` some definitions, and the `primed` have derivatives."""
    yield from filter(None, [formulas.doubt])
    yield from _unlinked(formulas, symbols, context)
    yield from _parts_of_matrices(formulas)
    yield from _customary(formulas, symbols)
    yield from _laws(formulas, symbols, context)
    for letter in formulas.unsaid.unclear:
        yield f"it is not clear over what the sum in {letter} runs; give its bounds"
    bodies = (each.body for each in symbols.definitions.values() if isinstance(each.head, Apply))
    composed = {call.function.name for body in bodies for call in parts_of(body, Apply)}
    for each in hypotheses:
        head = symbols.defined_by(each.relation)
        letters = (*each.running, *each.doubtful)
        if not head and any(e.irregular for k in letters for e in families.of(each.relation, k)):
            yield f"it is not clear at which indices {text(each.relation)} holds"
        defines = isinstance(head, Apply) or head == each.relation.left
        if not defines and _may_be_everywhere(each, formulas.relations, {*primed, *composed}):
            yield f"{text(each.relation)} may be meant at every point"
    for name in sorted(set(primed).intersection(chain(*context.independent))):
        yield f"there are no rules yet for the derivative of the independent {name}"
    yield from _declarations(context.hypotheses)
    yield from _sets(formulas, hypotheses, symbols.sorts.sets)
    yield from _limits(formulas.claim, symbols)
    yield from _namesakes(formulas, taken, symbols)
    yield from _unread_letters(formulas)
    names = {shape[0] for shape in symbols.sorts.shapes}
    for name in sorted(names & {name.replace("var", "", 1) for name in names if "var" in name}):
        yield f"{name} may be written in two ways"


def _unlinked(formulas: Formulas, symbols: Symbols, context: Context) -> Iterator[str]:
    """Names that a model would choose apart, though a reader may take one to depend on another."""
    shapes, sorts, claim = formulas.shapes, symbols.sorts, formulas.claim
    letters = {named(name).letter.lower(): name for name, *_ in shapes.of}
    for key in sorted(sorts.shapes - shapes.of.keys()):
        whole = letters.get(named(key[0]).letter.lower(), "")
        linked = whole_of(key, shapes.of) and whole not in chain(*context.independent)
        if whole and key[1] and not linked and key[0] not in sorts.counts:
            yield f"{key[0]} may stand for the entries of {whole}"
    if shapes.made:
        counted = {"trace", "det", "ones"} & {call.name for call in parts_of(claim, Call)}
        lone = free_variables(claim.left) ^ free_variables(claim.right) if counted else ()
        sizes = free_variables(claim) & set("dkmnpKMN").union(set("qrDLPT").intersection(lone))
        for name in sorted(sizes - sorts.counts - {key[0] for key in shapes.of}):
            yield f"{name} may be a dimension; declare the shapes"


def _parts_of_matrices(formulas: Formulas) -> Iterator[str]:
    """The rows x_i of X, its blocks, and entries whose index comes first or stands above."""
    wide = formulas.shapes.of
    for whole in sorted(key for key, sizes in wide.items() if ONE not in sizes):
        for part in sorted(wide):
            own, other = named(part[0]), named(whole[0])
            more = part[1] > whole[1] or (part[0] != whole[0] and set(own.labels) & set("ijk*"))
            if more and (own.letter.lower(), own.accents) == (other.letter.lower(), other.accents):
                yield f"{part[0]} may be a row, a column or a block of {whole[0]}"
    symbols = [each for r in formulas.relations for each in parts_of(r, Symbol)]
    declared = {each.left for each in formulas.hypotheses.values() if _has_entries(each.right)}
    vectors = declared.union(each for each in symbols if shape_of(each) in wide)
    wholes = {(_letter(each), each.indices) for each in vectors if isinstance(each, Symbol)}
    for each in symbols:
        first, last = ((_letter(each), own) for own in (each.indices[1:], each.indices[:-1]))
        if each.indices[1:] and first in wholes and last not in wholes:
            yield f"the first index of {text(each)} may count the entries"
    for call in (each for each in parts_of(formulas.claim, Call) if each.name == "transpose"):
        entry = call.arguments[0]
        if isinstance(entry, Symbol) and entry.indices[1:] and is_capital(entry):
            plain = shape_of(entry) in formulas.shapes.guessed and all(
                map(free_names, entry.indices)
            )
            yield from [f"{text(call)} may be an entry of the transpose; declare its shape"] * plain
    summed = {Symbol(big.index) for big in parts_of(formulas.claim, Big)}
    for power in parts_of(formulas.claim, Pow):
        if power.exponent in summed and power.base in vectors and not is_capital(power.base):
            yield f"the superscript of {text(power)} may be an index"


def _letter(symbol: Symbol) -> str:
    return named(symbol.name).letter


def _has_entries(space: Term) -> bool:
    return isinstance(space, Space) and space.kind in ("reals", "simplex") and any(space.dimensions)


def _customary(formulas: Formulas, symbols: Symbols) -> Iterator[str]:
    """Names to which custom gives a meaning: an eigenvalue, a quantile, a partial sum x_{1:t}."""
    for head in heads_in(formulas.claim):
        key, parts = shape_of(head), children(head)
        name = named(key[0])
        spectral = name.letter in _SPECTRAL and any(map(is_capital, parts[key[1] :]))
        extreme = name.letter in _SPECTRAL and {"min", "max"} & {*name.labels}
        level = any(
            re.search(r"\d\.\d|:", each) for each in (*name.labels, *map(text, parts[: key[1]]))
        )
        indicator = name.letter == "chi" and any(label[:1].isupper() for label in name.labels)
        if (spectral or extreme or level or indicator) and key not in symbols.definitions:
            yield f"{text(head)} may have a customary meaning, for which there are no rules yet"
    powers = parts_of(formulas.claim, Pow)
    raised = (p for p in powers if p.base in (Constant("e"), Symbol("i")))
    free = free_variables(formulas.claim) - symbols.sorts.integers
    if "i" in free and any("i" in free_variables(p) for p in raised):
        yield "i may be the imaginary unit"
    left, right = map(free_variables, children(formulas.claim))
    terms = formulas.claim.right.terms if isinstance(formulas.claim.right, Add) else ()
    unspoken = (left & right).difference(*map(free_names, formulas.hypotheses))
    plain = formulas.claim.sign == "=" and not parts_of(formulas.claim, Moment)
    if plain and terms[-1:] == (Symbol("C"),) and "C" in unspoken:
        yield "C may be another constant on each side"
    for big in parts_of(formulas.claim, Big):
        known = not any(big.index in free_names(h) for h in heads_in(big.body) if children(h))
        if big.over in formulas.unsaid.made and known and big.index in "jkmn":
            yield f"the sum in {big.index} may run over all whole numbers; give its bounds"


def _laws(formulas: Formulas, symbols: Symbols, context: Context) -> Iterator[str]:
    """Names that may stand for the law of a variable, its family or its range."""
    sorts, claim = symbols.sorts, formulas.claim
    binders = [b for each in formulas.relations for b in parts_of(each, Big | Bound)]
    values = {
        b.index if isinstance(b, Big) else b.variable
        for b in binders
        if getattr(b, "operator", "") != "draw"
    }
    weighted = any(
        isinstance(b, Bound) or b.index in free_variables(b.body) - free_indices(b.body)
        for b in binders
    )
    for name in sorted(sorts.random):
        if weighted and name.lower() in values and any(parts_of(b, Apply) for b in binders):
            yield f"a function of {name.lower()} may be the law of {name}"
    for moment in (m for each in formulas.relations for m in parts_of(each, Moment)):
        for given in (
            each for each in moment.given if isinstance(each, Symbol) and not each.indices
        ):
            if any(
                named(key[0]).letter.lower() == named(given.name).letter.lower() and key[1]
                for key in sorts.shapes
            ):
                yield f"{given.name} may stand for all the members of its family"
    for law in sorted(context.laws):
        for name, *_ in sorted(sorts.shapes):
            if (
                name in re.findall("[A-Za-z]", law.partition("sim")[2] or law)
                and name not in sorts.random
            ):
                yield f"{name} may be the law of the mean"
    for bound in (b for b in binders if isinstance(b, Bound) and b.operator != "int"):
        spoken = bound.over is None and bound.variable in symbols.vocabulary.spoken
        if spoken or (bound.operator == "at" and bound.variable in free_variables(claim)):
            yield f"it is not clear how far the letter {bound.variable} runs"


def _unread_letters(formulas: Formulas) -> Iterator[str]:
    """The s of a hypothesis on x_s and x_t may be an index, and the L of L x_t an operator."""
    indexed = {name for name, indices, _ in shapes_in([formulas.claim]) if indices}
    for each, origin in formulas.hypotheses.items():
        for name in map(named, sorted(free_names(each)) if free_indices(each) else ()):
            if name.letter in indexed and {*name.labels} & {*"hqrsuv", "tau"}:
                yield f"it is not clear at which indices {text(origin)} holds"
    if any(use.letter == "t" and use.offset for use in uses(formulas.claim)):
        spoken = frozenset[str]().union(*map(free_names, formulas.hypotheses))
        for letter in sorted({"B", "L"} & free_variables(formulas.claim) - spoken):
            yield f"{letter} may be the lag operator"


def _may_be_everywhere(
    hypothesis: Scoped, relations: Sequence[Relation], elsewhere: Collection[str]
) -> bool:
    """f(x) >= 0 is about one point for a proof, but may be meant of all.

    The functions in `elsewhere` are needed at other points, by a derivative or a definition.
    """
    bound = {big.index for big in parts_of(hypothesis.relation, Big)}.union(hypothesis.running)
    for call in parts_of(hypothesis.relation, Apply):
        points = set[str]().union(*map(free_variables, call.arguments))
        points -= set[str]().union(*map(free_indices, call.arguments))
        stem = underived(call.function.name)
        others = (other for each in relations for other in parts_of(each, Apply) if other != call)
        if points and call.function.name in elsewhere:
            return True
        if points - bound and any(underived(other.function.name) == stem for other in others):
            return True
    return False


def _declarations(hypotheses: Sequence[Relation]) -> Iterator[str]:
    for each in hypotheses:
        kind = each.right.kind if isinstance(each.right, Space) else ""
        partly = kind in ("integers", "naturals") and not is_general(each)
        if partly or (kind == "simplex" and not head_of(each.left)):
            yield f"there are no rules yet for {text(each)}"


def _sets(formulas: Formulas, hypotheses: Sequence[Scoped], sets: Collection[str]) -> Iterator[str]:
    """A set that nothing runs over may be a known one, and S^c is no stranger to S."""
    if not sets:
        return
    run_over = {big.over for each in formulas.relations for big in parts_of(each, Big)}
    bounds = (b.over for each in formulas.relations for b in parts_of(each, Bound))
    run_over |= {over.name for over in bounds if isinstance(over, Space)}
    run_over |= sets_in([restriction for each in hypotheses for restriction in each.restrictions])
    letters = {name: named(name.partition("^")[0]).letter for name in sorted(sets)}
    for name, letter in letters.items():
        if name not in run_over or (name != letter and letter in sets):
            yield f"it is not known what the set {name} holds"


def _limits(claim: Relation, symbols: Symbols) -> Iterator[str]:
    """Given c = np, a limit in n that is said to be e^-c holds c fixed, and not p."""
    variables = {limit.variable for limit in parts_of(claim, Limit)}
    for side in children(claim) if variables else ():
        for (name, *_), definition in () if parts_of(side, Limit) else symbols.definitions.items():
            letters = free_variables(definition.body).difference(definition.parameters)
            if name in free_names(side) and letters & variables:
                yield f"{text(definition.head)} may be what the limit holds fixed"


def _namesakes(formulas: Formulas, taken: Collection[Relation], symbols: Symbols) -> Iterator[str]:
    """A symbol of which no hypothesis speaks, but whose name says that it is not arbitrary.

    That is w_1 given w >= 0, y' given y = x^2, the best index j^*, the mean mu_X of X, and MSE.
    """
    # E[X] = m is put in for m, but it speaks of X.
    taken = [
        d.source
        for d in symbols.definitions.values()
        if d.source in taken and d.source.left == d.head
    ]
    claimed = shapes_in([formulas.claim, *taken])
    spoken = shapes_in([each for each in formulas.hypotheses if each not in taken])
    idle = {
        named(shape_of(part)[0]).letter: origin
        for each, origin in formulas.hypotheses.items()
        for part in parts_of(each, Symbol | Apply)
        if each not in taken and shape_of(part) not in claimed
        if all(map(free_names, children(part)))  # x_0 = 1 says nothing of x.
    }
    entries = {name for use in uses(formulas.claim) for name in free_names(use.entry)}
    for shape in sorted(claimed - spoken - symbols.definitions.keys()):
        name = named(shape[0])
        if name.letter in idle and shape[0] not in symbols.sorts.integers:
            yield f"{text(idle[name.letter])} may be meant to bear on the claim"
        elif (
            ("*" in name.labels and shape[0] in entries)
            or symbols.sorts.random & {*name.labels}
            or (is_word(name.letter) and name.letter.isalpha())
        ):
            yield f"no hypothesis says what {text(Symbol(shape[0]))} is"
